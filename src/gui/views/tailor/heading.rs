//! Draws the top of the Tailor view: a tab for each open set, and the current set's name and buttons.

use egui::{Button, Frame, Id, Label, RichText, TextEdit, Ui};
use lucide_icons::Icon;

use super::draft::Draft;
use super::history;
use super::sets::Sets;
use crate::gui::commands::{Command, View};
use crate::gui::requests::Requests;
use crate::gui::theme::{Palette, font};
use crate::gui::widgets::{Widgets, in_drawing_order, popup_menu};
use crate::text::{printable, shortened};

/// Gives the set that was clicked.
pub fn set_tabs(ui: &mut Ui, sets: &Sets) -> Option<u64> {
    if sets.iter().len() == 1 {
        return None;
    }
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        ui.set_row_height(28.0);
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.weak("Applied in order: ");
        for (number, editor) in (1..).zip(sets.iter()) {
            let title = format!("Set {number}: {}", shortened(&editor.title(), 30));
            let label = if editor.is_unsaved() { format!("{title} ●") } else { title.clone() };
            if ui.tab(editor.id == sets.current().id, &label).accessible_name(title).clicked() {
                chosen = Some(editor.id);
            }
        }
    });
    chosen
}

pub fn show(ui: &mut Ui, sets: &mut Sets, draft: &mut Draft, requests: &mut Requests) {
    let (editor, is_roomy) = (sets.current(), ui.available_width() > 720.0);
    let (id, is_unsaved) = (editor.id, editor.is_unsaved());
    let (stand_in, path) = (editor.stand_in_title(), editor.path.clone());
    let steps = [
        (Command::Redo, Icon::Redo2, editor.history.can_redo()),
        (Command::Undo, Icon::Undo2, editor.history.can_undo()),
    ];
    let Draft { name, rules, .. } = draft;
    let title = |ui: &mut Ui| {
        let palette = Palette::of(ui);
        let shown = if name.is_empty() { stand_in.as_str() } else { name.as_str() };
        let width = ui.painter().layout_no_wrap(shown.into(), font::title(), palette.text).size().x + 8.0;
        let input = (TextEdit::singleline(name).id(Id::unique(("set name", id))).frame(Frame::NONE))
            .font(font::title())
            .hint_text(RichText::new(&stand_in).font(font::title()))
            .desired_width(width.min(ui.available_width() - 90.0));
        let response = ui.add(input).accessible_name("Set name").on_hover_text("Click to name the set");
        history::claim_field(ui.ctx(), response.id);
        if is_unsaved {
            ui.colored_label(palette.caution.text, "● unsaved");
        }
    };
    ui.title_bar(title, |ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        popup_menu(&ui.icon_button(Icon::Ellipsis, "More for this set")).show(|ui| {
            requests.menu_item(ui, View::Tailor, Command::SaveSetAs);
            requests.menu_item(ui, View::Tailor, Command::NewSet);
            if ui.add_enabled(!rules.is_empty(), Button::new("Remove all rules")).clicked() {
                rules.clear();
            }
            ui.separator();
            requests.menu_item(ui, View::Tailor, Command::AddSet);
            requests.menu_item(ui, View::Tailor, Command::AddSavedSet);
            if sets.iter().len() > 1 {
                for (label, step) in [("Apply this set earlier", -1), ("Apply this set later", 1)] {
                    if ui.add_enabled(sets.neighbour(step).is_some(), Button::new(label)).clicked() {
                        sets.shift(step);
                    }
                }
                requests.menu_item(ui, View::Tailor, Command::CloseSet);
            }
        });
        requests.button(
            ui,
            Command::SaveSet,
            if is_unsaved { Ui::primary_button } else { Ui::action_button },
        );
        requests.button(ui, Command::RunProgram, |ui, label| match is_roomy {
            true => ui.action_button(label),
            false => ui.icon_button(Icon::Play, label),
        });
        for (command, icon, enabled) in steps {
            ui.add_enabled_ui(enabled, |ui| {
                requests.button(ui, command, |ui, label| ui.icon_button(icon, label))
            });
        }
    });
    if let Some(path) = path {
        ui.add_space(-6.0);
        let place = format!("Kept in {}", printable(&path.to_string_lossy()));
        ui.add(Label::new(RichText::new(in_drawing_order(&place)).weak()).truncate());
    }
}
