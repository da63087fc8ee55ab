//! The inputs of a rule, each fitted to its field, with its error beside it.

use egui::{Align, Frame, Label, Layout, Margin, Response, RichText, Ui, vec2};
use lucide_icons::Icon;

use super::draft::{Entry, FieldDraft};
use crate::gui::theme::{CONTROL_HEIGHT, Palette, font};
use crate::gui::widgets::{Widgets, choice, field};
use crate::profile::{Class, Located};
use crate::tailor::{Field, Override};

const LABEL_WIDTH: f32 = 126.0;
const BUTTON_WIDTH: f32 = 32.0;

/// A label, an editor and perhaps a button to clear the row. Says whether that was clicked.
pub fn form_row(
    ui: &mut Ui,
    label: &str,
    fault: Option<String>,
    clear: Option<&str>,
    editor: impl FnOnce(&mut Ui),
) -> bool {
    let cell = |ui: &mut Ui, width: f32, content: Box<dyn FnOnce(&mut Ui) + '_>| {
        ui.allocate_ui_with_layout(vec2(width, CONTROL_HEIGHT), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(vec2(width, CONTROL_HEIGHT));
            content(ui);
        });
    };
    let mut cleared = false;
    Frame::NONE.inner_margin(Margin { left: 10, right: 0, top: 3, bottom: 3 }).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            cell(ui, LABEL_WIDTH, Box::new(|ui| drop(ui.add(Label::new(label).truncate()))));
            cell(ui, ui.available_width() - BUTTON_WIDTH, Box::new(editor));
            ui.add_space(4.0);
            cleared = clear.is_some_and(|verb| ui.icon_button(Icon::X, &format!("{verb} {label}")).clicked());
        });
        if let Some(fault) = fault {
            let margin = Margin { left: LABEL_WIDTH as i8, right: 0, top: 4, bottom: 2 };
            let text = RichText::new(crate::text::printable(&fault))
                .font(font::CHIP)
                .color(Palette::of(ui).bad.text);
            Frame::NONE.inner_margin(margin).show(ui, |ui| ui.label(text));
        }
    });
    cleared
}

pub fn text(
    ui: &mut Ui,
    name: &str,
    text: &mut String,
    faulty: bool,
    hint: &str,
    aside: Option<String>,
) -> Response {
    let mut input = field(ui, text, ui.scope_id().with(name), faulty).hint_text(hint);
    if let Some(aside) = aside {
        input = input.suffix(RichText::new(aside).weak());
    }
    ui.add(input).accessible_name(name)
}

pub fn class(ui: &mut Ui, name: &str, none: &str, chosen: &mut Option<Class>) {
    choice(ui, name, none, chosen, Class::all(), |class| class.to_string(), ui.available_width());
}

/// Says whether the row stays.
pub fn field_row(ui: &mut Ui, draft: &mut FieldDraft, _device: Option<Located>) -> bool {
    let (label, value) = (draft.label(), draft.value());
    let clear = match draft.is_always_offered() {
        true => (draft.entry != Entry::Unchanged).then_some("Reset"),
        false => Some("Remove"),
    };
    let cleared = form_row(ui, label, value.clone().err(), clear, |ui| match (draft.field, &value) {
        (Field::Type, _) => {
            let before = if let Ok(Some(Override::Type(class))) = value { Some(class) } else { None };
            let mut chosen = before;
            class(ui, label, "unchanged", &mut chosen);
            if chosen != before {
                draft.entry = chosen.map_or(Entry::Unchanged, |class| Entry::Chosen(Override::Type(class)));
            }
        }
        (Field::Property(_), value) => {
            let aside =
                if let Ok(Some(Override::Value(prop, value))) = value { value.exact(*prop) } else { None };
            let hint = if draft.field == Field::ID { "4098, 0x1002 or 1002h" } else { "unchanged" };
            let mut typed = draft.text();
            if text(ui, label, &mut typed, value.is_err(), hint, aside).changed() {
                draft.entry = if typed.is_empty() { Entry::Unchanged } else { Entry::Typed(typed) };
            }
        }
    });
    if cleared {
        draft.entry = Entry::Unchanged;
    }
    !cleared || draft.is_always_offered()
}
