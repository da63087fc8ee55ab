//! The Tailor view: a set's rules at the left, and what they do to the selected source at the right.

mod draft;
mod editors;
mod file;
mod history;
mod lists;
mod new_rule;
mod preview;
mod rescue;
mod rule;
mod run;
mod sets;
mod slots;

use egui::{Button, Frame, Id, RichText, TextEdit, Ui};
use lucide_icons::Icon;

use super::app::Scene;
use super::cached::Cached;
use super::commands::{Command, Requests, View};
use super::theme::{Palette, font};
use super::widgets::{Widgets, popup_menu};
use super::workspace::{SourceId, Workspace};
use crate::catalog::Prop;
use crate::profile::Located;
use crate::tailor::TailoringSet;
use crate::text::{printable, shortened};
use draft::Draft;
pub use file::Dropping;
pub use history::is_typing_in_a_set;
use preview::Preview;
pub use rescue::Rescue;
use rule::{Move, RuleCard};
pub use run::RunRequest;
use sets::{Editor, Sets};

const ADVICE: &str = "\
    A tailoring set changes what devices report, from their ID and TYPE to any property, and other \
    programs can be run under it. Add a rule, or open a set that you saved.";
/// In a narrower view the preview goes below the rules.
const ROOM_FOR_TWO_COLUMNS: f32 = 820.0;

#[derive(Default)]
pub struct Tailor {
    pub sets: Sets,
    pub runner: run::Runner,
    question: Option<Dropping>,
    slots: slots::Slots,
    preview: Cached<(u64, SourceId, Vec<TailoringSet>), Preview>,
}

impl Tailor {
    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    /// Starts from the device's own value, in a rule for that device alone.
    pub fn override_property(&mut self, at: Located, prop: Prop) {
        let editor = self.sets.current_mut();
        let mut draft = editor.history.now().clone();
        let rule = draft.rule_for(at);
        editor.focus = Some((rule.key, rule.offer(prop, Some(at))));
        editor.closed_rules.remove(&rule.key);
        editor.history.record(draft, None);
    }

    pub fn show(&mut self, ui: &mut Ui, Scene { workspace, requests, .. }: Scene) {
        self.runner.show(ui, requests);
        let (editing, mut draft) = (self.sets.current().id, self.sets.current().history.now().clone());
        let preview = workspace.selected_source().map(|source| {
            let sets = self.sets.in_order();
            let key = (workspace.revision(), source.id, sets.clone());
            (source, self.preview.get(key, || Preview::new(&source.profile, &sets)))
        });
        let show_preview = |ui: &mut Ui, requests: &mut Requests| {
            if let Some((source, preview)) = preview {
                preview.show(ui, source, workspace.selected_device().map(|key| key.position), requests);
            }
        };
        let mut chosen = None;
        ui.page(editing, |ui| {
            chosen = set_tabs(ui, &self.sets);
            heading(ui, &mut self.sets, &mut draft, requests);
            ui.add_space(2.0);

            let editor = self.sets.get_mut(editing).expect("moving a set keeps it");
            if draft.rules.is_empty() && preview.is_none_or(|(_, preview)| preview.is_empty()) {
                ui.empty_state("No rules yet", ADVICE, |ui| {
                    new_rule::menu(&ui.primary_button("Add a rule"), &mut draft, workspace);
                    new_rule::look_alike(&ui.text_button("Make it look like…"), &mut draft, workspace);
                });
            } else if ui.available_width() > ROOM_FOR_TWO_COLUMNS {
                ui.columns_const(|[left, right]| {
                    left.vertical(|ui| rules(ui, editor, &mut draft, workspace));
                    right.vertical(|ui| show_preview(ui, requests));
                });
            } else {
                rules(ui, editor, &mut draft, workspace);
                show_preview(ui, requests);
            }
            if let Some((source, preview)) = preview {
                ui.add_space(if draft.rules.is_empty() { 60.0 } else { 4.0 });
                self.slots.show(ui, &source.profile, &preview.applied, &mut draft);
            }
        });
        let typing_in = ui.memory(|memory| memory.focused()).filter(|_| ui.ctx().text_edit_focused());
        let history = &mut self.sets.current_mut().history;
        if draft != *history.now() {
            // The preview is of the draft as it was when this frame began.
            ui.ctx().request_repaint();
        }
        history.record(draft, typing_in);
        if let Some(id) = chosen {
            self.sets.turn_to(id);
        }
    }
}

/// Gives the set that was clicked.
fn set_tabs(ui: &mut Ui, sets: &Sets) -> Option<u64> {
    if sets.iter().len() == 1 {
        return None;
    }
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        ui.set_row_height(28.0);
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.weak("Applied in order: ");
        for (number, editor) in (1..).zip(sets.iter()) {
            let title = format!("Set {number}: {}", shortened(&printable(editor.history.now().title()), 30));
            let label = if editor.is_unsaved() { format!("{title} ●") } else { title.clone() };
            if ui.tab(editor.id == sets.current().id, &label).accessible_name(title).clicked() {
                chosen = Some(editor.id);
            }
        }
    });
    chosen
}

fn heading(ui: &mut Ui, sets: &mut Sets, draft: &mut Draft, requests: &mut Requests) {
    let (editor, is_roomy) = (sets.current(), ui.available_width() > 720.0);
    let (id, is_unsaved) = (editor.id, editor.is_unsaved());
    let steps = [
        (Command::Redo, Icon::Redo2, editor.history.can_redo()),
        (Command::Undo, Icon::Undo2, editor.history.can_undo()),
    ];
    let Draft { name, rules, .. } = draft;
    let title = |ui: &mut Ui| {
        let palette = Palette::of(ui);
        let shown = if name.is_empty() { "Untitled set" } else { name.as_str() };
        let width = ui.painter().layout_no_wrap(shown.into(), font::title(), palette.text).size().x + 8.0;
        let input = (TextEdit::singleline(name).id(Id::unique(("set name", id))).frame(Frame::NONE))
            .font(font::title())
            .hint_text(RichText::new("Untitled set").font(font::title()))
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
        requests.button(ui, Command::SaveSet, Ui::primary_button);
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
}

fn rules(ui: &mut Ui, editor: &mut Editor, draft: &mut Draft, workspace: &Workspace) {
    let (mut moved, count, focus) = (None, draft.rules.len(), editor.focus.take());
    let profile = workspace.selected_source().map(|source| &*source.profile);
    let device = workspace.selected_device().and_then(|key| workspace.device(key));
    for (index, rule) in draft.rules.iter_mut().enumerate() {
        let focus = focus.filter(|(key, _)| *key == rule.key).map(|(_, field)| field);
        let card = RuleCard { index, count, profile, device, focus, editor };
        moved = moved.or(ui.push_id(rule.key, |ui| card.show(ui, rule)).inner.map(|how| (index, how)));
    }
    match moved {
        Some((index, Move::Up)) => draft.rules.swap(index - 1, index),
        Some((index, Move::Down)) => draft.rules.swap(index, index + 1),
        Some((index, Move::Away)) => drop(editor.closed_rules.remove(&draft.rules.remove(index).key)),
        None => {}
    }
    ui.horizontal(|ui| {
        new_rule::menu(&ui.text_button("+ Add a rule"), draft, workspace);
        new_rule::look_alike(&ui.text_button("Make it look like…"), draft, workspace);
    });
}
