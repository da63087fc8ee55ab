//! The Tailor view: a set's rules at the left, and what they do to the selected source at the right.

mod draft;
mod editors;
mod file;
mod history;
mod preview;
mod rule;

use std::collections::HashSet;
use std::path::PathBuf;

use egui::{Frame, Id, RichText, TextEdit, Ui};
use lucide_icons::Icon;

use super::cached::Cached;
use super::commands::{Command, Requests, View};
use super::theme::{Palette, font};
use super::widgets::{Widgets, popup_menu};
use super::workspace::{SourceId, Workspace};
use crate::profile::{Class, Located};
use crate::tailor::{Rule, Selector, TailoringSet};
use crate::text::{printable, shortened};
use draft::Draft;
pub use file::Dropping;
use history::History;
use preview::Preview;
use rule::{Move, RuleCard};

/// In a narrower view the preview goes below the rules.
const ROOM_FOR_TWO_COLUMNS: f32 = 820.0;

#[derive(Default)]
pub struct Tailor {
    pub history: History,
    saved: TailoringSet,
    pub path: Option<PathBuf>,
    question: Option<Dropping>,
    closed_rules: HashSet<u64>,
    preview: Cached<(u64, SourceId, TailoringSet), Preview>,
}

impl Tailor {
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, requests: &mut Requests) {
        let mut draft = self.history.now().clone();
        let device = workspace.selected_device().and_then(|key| workspace.device(key));
        ui.page("tailor", |ui| {
            self.heading(ui, &mut draft, requests);
            ui.add_space(4.0);
            if draft.rules.is_empty() {
                let advice = "A tailoring set changes what devices report, such as their ID and TYPE. \
                              Add a rule, or open a set that you saved.";
                ui.empty_state("No rules yet", advice, |ui| {
                    popup_menu(&ui.primary_button("Add a rule"))
                        .show(|ui| new_rule_menu(ui, &mut draft, device));
                });
            } else if ui.available_width() > ROOM_FOR_TWO_COLUMNS {
                ui.columns_const(|[left, right]| {
                    left.vertical(|ui| self.rules(ui, &mut draft, workspace, device));
                    right.vertical(|ui| self.preview(ui, &draft, workspace, requests));
                });
            } else {
                self.rules(ui, &mut draft, workspace, device);
                self.preview(ui, &draft, workspace, requests);
            }
        });
        let typing_in = ui.memory(|memory| memory.focused()).filter(|_| ui.ctx().text_edit_focused());
        self.history.record(draft, typing_in);
    }

    fn heading(&self, ui: &mut Ui, draft: &mut Draft, requests: &mut Requests) {
        let name = |ui: &mut Ui| {
            let palette = Palette::of(ui);
            let shown = if draft.name.is_empty() { "Untitled set" } else { &draft.name };
            let width = ui.painter().layout_no_wrap(shown.into(), font::title(), palette.text).size().x + 8.0;
            let input = (TextEdit::singleline(&mut draft.name).id(Id::unique("set name")).frame(Frame::NONE))
                .font(font::title())
                .hint_text(RichText::new("Untitled set").font(font::title()))
                .desired_width(width.min(ui.available_width() - 90.0));
            ui.add(input).accessible_name("Set name").on_hover_text("Click to name the set");
            if self.is_unsaved() {
                ui.colored_label(palette.caution.text, "● unsaved");
            }
        };
        ui.title_bar(name, |ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            popup_menu(&ui.icon_button(Icon::Ellipsis, "More for this set")).show(|ui| {
                requests.menu_item(ui, View::Tailor, Command::SaveSetAs);
                requests.menu_item(ui, View::Tailor, Command::NewSet);
            });
            requests.button(ui, Command::SaveSet, Ui::primary_button);
            for (command, enabled) in
                [(Command::Redo, self.history.can_redo()), (Command::Undo, self.history.can_undo())]
            {
                ui.add_enabled_ui(enabled, |ui| requests.button(ui, command, Ui::action_button));
            }
        });
    }

    fn rules(&mut self, ui: &mut Ui, draft: &mut Draft, workspace: &Workspace, device: Option<Located>) {
        let (mut moved, count) = (None, draft.rules.len());
        let profile = workspace.selected_source().map(|source| &*source.profile);
        for (index, rule) in draft.rules.iter_mut().enumerate() {
            let card = RuleCard { index, count, profile, device, closed: &mut self.closed_rules };
            moved = moved.or(ui.push_id(rule.key, |ui| card.show(ui, rule)).inner.map(|how| (index, how)));
        }
        match moved {
            Some((index, Move::Up)) => draft.rules.swap(index - 1, index),
            Some((index, Move::Down)) => draft.rules.swap(index, index + 1),
            Some((index, Move::Away)) => drop(self.closed_rules.remove(&draft.rules.remove(index).key)),
            None => {}
        }
        popup_menu(&ui.text_button("+ Add a rule")).show(|ui| new_rule_menu(ui, draft, device));
    }

    fn preview(&mut self, ui: &mut Ui, draft: &Draft, workspace: &Workspace, requests: &mut Requests) {
        let Some(source) = workspace.selected_source() else { return };
        let set = draft.to_set();
        let key = (workspace.revision(), source.id, set.clone());
        let preview = self.preview.get(key, || Preview::new(&source.profile, &set));
        preview.show(ui, source, workspace.selected_device().map(|key| key.position), requests);
    }
}

fn new_rule_menu(ui: &mut Ui, draft: &mut Draft, device: Option<Located>) {
    let mut offer = |ui: &mut Ui, label: &str, selector: &dyn Fn() -> Selector| {
        if ui.button(label).clicked() {
            draft.add(Rule { selector: selector(), ..Rule::default() });
        }
    };
    if let Some(at) = device {
        offer(ui, &format!("Only {}", shortened(&printable(at.device.name()), 40)), &|| {
            Selector::for_device(at)
        });
        ui.separator();
    }
    let selected_class = device.and_then(|at| at.device.class());
    for class in
        Class::all().enumerate().filter(|(rank, it)| *rank < 4 || Some(*it) == selected_class).map(|it| it.1)
    {
        offer(ui, &format!("Every {class}"), &|| Selector::for_class(class));
    }
    offer(ui, "Every device", &Selector::default);
}
