//! Draws the inputs of a rule. Each field gets the input that suits its kind of value, with any error under
//! it.

use egui::text::{CCursor, CCursorRange};
use egui::{Align, Button, Frame, Label, Layout, Margin, Response, RichText, ScrollArea, TextEdit, Ui, vec2};
use lucide_icons::Icon;

use super::draft::{Entry, FieldDraft};
use super::lists;
use crate::catalog::vendors::{VENDORS, vendor_id};
use crate::catalog::{Kind, Prop, Unit};
use crate::gui::theme::{CONTROL_HEIGHT, Palette, font};
use crate::gui::widgets::{Widgets, choice, field, popup_menu};
use crate::profile::{Class, Located, Value};
use crate::tailor::{Field, Override};

const LABEL_WIDTH: f32 = 158.0;
const BUTTON_WIDTH: f32 = 32.0;

/// A label, an editor and perhaps a button to clear the row. Returns whether that was clicked.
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
            cell(ui, label_width(ui), Box::new(|ui| drop(ui.add(Label::new(label).truncate()))));
            cell(ui, (ui.available_width() - BUTTON_WIDTH).max(0.0), Box::new(editor));
            ui.add_space(4.0);
            cleared = clear.is_some_and(|verb| ui.icon_button(Icon::X, &format!("{verb} {label}")).clicked());
        });
        if let Some(fault) = fault {
            ui.add_space(4.0);
            let text = RichText::new(crate::text::printable(&fault))
                .font(font::CHIP)
                .color(Palette::of(ui).bad.text);
            ui.horizontal(|ui| {
                ui.add_space(label_width(ui));
                ui.add(Label::new(text).wrap());
            });
        }
    });
    cleared
}

/// A few small words under a row's editor.
pub fn remark(ui: &mut Ui, text: &str) -> Response {
    let margin = Margin { left: 10, right: 0, top: 0, bottom: 3 };
    let line = |ui: &mut Ui| {
        ui.add_space(label_width(ui));
        ui.add(Label::new(RichText::new(text).font(font::SMALL).weak()).wrap())
    };
    Frame::NONE.inner_margin(margin).show(ui, |ui| ui.horizontal_top(line).inner).inner
}

fn label_width(ui: &Ui) -> f32 {
    (ui.max_rect().width() * 0.32).min(LABEL_WIDTH)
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
    let response = ui.add(input).accessible_name(name);
    super::history::claim_field(ui.ctx(), response.id);
    response
}

pub fn class(ui: &mut Ui, name: &str, none: &str, chosen: &mut Option<Class>) {
    choice(ui, name, none, chosen, Class::all(), |class| class.to_string(), ui.available_width());
}

/// Returns whether the row stays.
pub fn field_row(ui: &mut Ui, draft: &mut FieldDraft, device: Option<Located>, focus: bool) -> bool {
    let (label, value) = (draft.label(), draft.value());
    let clear = match draft.is_always_offered() {
        true => (draft.entry != Entry::Unchanged).then_some("Reset"),
        false => Some("Remove"),
    };
    let cleared = form_row(ui, label, value.clone().err(), clear, |ui| {
        if let Some(entry) = ui.push_id(draft.field, |ui| editor(ui, draft, value, device, focus)).inner {
            draft.entry = entry;
        }
        if focus {
            ui.scroll_to_cursor(Some(Align::Center));
        }
    });
    if cleared {
        draft.entry = Entry::Unchanged;
    }
    !cleared || draft.is_always_offered()
}

/// Gives the new entry once the user has changed it.
fn editor(
    ui: &mut Ui,
    draft: &FieldDraft,
    change: Result<Option<Override>, String>,
    device: Option<Located>,
    focus: bool,
) -> Option<Entry> {
    let (prop, label, faulty, change) =
        (draft.field.prop(), draft.label(), change.is_err(), change.ok().flatten());
    let value = if let Some(Override::Value(_, value)) = &change { Some(value) } else { None };
    let typing = |ui: &mut Ui| {
        let (mut typed, aside) = (
            draft.text(),
            value
                .and_then(|value| value.exact(prop))
                .filter(|_| ui.available_width() > if draft.field == Field::ID { 170.0 } else { 240.0 }),
        );
        let response = text(ui, label, &mut typed, faulty, example(prop), aside);
        if focus {
            response.request_focus();
            // So that typing replaces the old value.
            let mut state = TextEdit::load_state(ui.ctx(), response.id).unwrap_or_default();
            let all = CCursorRange::two(CCursor::new(0), CCursor::new(typed.chars().count()));
            state.cursor.set_char_range(Some(all));
            state.store(ui.ctx(), response.id);
        }
        response.changed().then_some(if typed.is_empty() { Entry::Unchanged } else { Entry::Typed(typed) })
    };
    let of_prop = |value| Override::Value(prop, value);
    match (draft.field, prop.kind) {
        (Field::Type, _) => one_of(ui, label, change, Class::all().map(Override::Type).collect()),
        (Field::ID, _) => with_button(ui, Icon::ChevronDown, label, typing, vendors),
        (_, Kind::Bool) => one_of(ui, label, change, [true, false].map(Value::Bool).map(of_prop).into()),
        (_, Kind::Choice(names)) => {
            one_of(ui, label, change, names.0.iter().map(|it| of_prop(Value::Choice(it.value))).collect())
        }
        (_, Kind::Flags(names) | Kind::BoolStruct(names) | Kind::Choices(names, _)) => {
            lists::constants(ui, prop, names, value).map(of_prop).map(Entry::Chosen)
        }
        (_, Kind::Words(_) | Kind::WordPointers) => {
            with_button(ui, Icon::ListChecks, label, typing, |button| {
                lists::words(button, prop, change.as_ref(), device).map(Entry::Chosen)
            })
        }
        _ if versions(prop).next().is_some() => with_button(ui, Icon::ChevronDown, label, typing, |button| {
            let menu = popup_menu(button)
                .show(|ui| versions(prop).filter(|version| ui.button(version).clicked()).last());
            menu?.inner.map(Entry::Typed)
        }),
        _ => typing(ui),
    }
}

fn one_of(ui: &mut Ui, label: &str, change: Option<Override>, mut options: Vec<Override>) -> Option<Entry> {
    // A file may hold a constant that has no name.
    options.extend(change.clone().filter(|change| !options.contains(change)));
    let before = options.iter().position(|option| Some(option) == change.as_ref());
    let mut chosen = before;
    choice(
        ui,
        label,
        "unchanged",
        &mut chosen,
        0..options.len(),
        |index| options[index].typed(),
        ui.available_width(),
    );
    (chosen != before)
        .then(|| chosen.map_or(Entry::Unchanged, |index| Entry::Chosen(options.swap_remove(index))))
}

/// A text field with a button for choosing in place of typing.
fn with_button(
    ui: &mut Ui,
    icon: Icon,
    label: &str,
    typing: impl FnOnce(&mut Ui) -> Option<Entry>,
    choosing: impl FnOnce(&Response) -> Option<Entry>,
) -> Option<Entry> {
    let typed =
        ui.allocate_ui(vec2((ui.available_width() - BUTTON_WIDTH).max(0.0), CONTROL_HEIGHT), typing).inner;
    ui.add_space(4.0);
    choosing(&ui.icon_button(icon, &format!("Choose {label}"))).or(typed)
}

fn vendors(button: &Response) -> Option<Entry> {
    let mut chosen = None;
    popup_menu(button).show(|ui| {
        ScrollArea::vertical().max_height(260.0).min_scrolled_height(260.0).show(ui, |ui| {
            for (id, name) in VENDORS.iter().filter(|(id, name)| vendor_id(name) == Some(*id)) {
                let number = RichText::new(format!("{id:#x}")).font(font::SMALL).weak();
                if ui.add(Button::new(*name).right_text(number)).accessible_name(*name).clicked() {
                    chosen = Some(Entry::Chosen(Override::Value(Field::ID.prop(), Value::Int(*id))));
                }
            }
        });
    });
    chosen
}

/// The released versions, as this property spells them.
fn versions(prop: Prop) -> impl Iterator<Item = String> {
    let spelling = match prop {
        Prop::CL_DEVICE_VERSION | Prop::CL_PLATFORM_VERSION => Some(("OpenCL ", "")),
        Prop::CL_DEVICE_OPENCL_C_VERSION => Some(("OpenCL C ", "")),
        _ => (prop.unit == Unit::Version).then_some(("", ".0")),
    };
    let numbers = ["1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0", "3.1"];
    spelling
        .into_iter()
        .flat_map(move |(before, after)| numbers.map(|number| format!("{before}{number}{after}")))
}

fn example(prop: Prop) -> &'static str {
    match (prop.kind, prop.unit) {
        (Kind::Words(_) | Kind::WordPointers, _) => "+name adds, -name removes",
        (Kind::Versioned, _) => "name 1.0.0, other 2.1.0",
        (Kind::QueueFamilies, _) => r#"[{"name": "copy", "count": 1, "properties": []}]"#,
        _ if prop == Field::ID.prop() => "A vendor, or a number such as 0x1002",
        (_, Unit::Hex) => "4098, 0x1002 or 1002h",
        (_, Unit::Bytes) => "65536, 64 KiB or 2 GiB",
        (_, Unit::Megahertz) => "1500 MHz or 1.5 GHz",
        (_, Unit::Extent) => "256 × 256 × 64",
        _ => "unchanged",
    }
}
