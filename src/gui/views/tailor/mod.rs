//! The Tailor view. It holds the open tailoring sets, and shows the current set's rules at the left and what
//! they do to the selected source at the right. `files.rs` opens, saves and closes the sets.

mod conflict;
mod draft;
mod editors;
mod files;
mod heading;
mod history;
mod identity;
mod lists;
mod new_rule;
mod preview;
mod recovery;
mod rule;
mod run;
mod sets;
mod slots;

use std::path::Path;
use std::sync::Arc;

use egui::{Context, Ui};

use crate::catalog::Prop;
use crate::gui::cached::Cached;
use crate::gui::commands::{Command, View};
use crate::gui::host::{Prepare, Probe};
use crate::gui::requests::Requests;
use crate::gui::widgets::Widgets;
use crate::gui::workspace::{DeviceKey, SourceId, Workspace};
use crate::profile::{Located, Profile};
use crate::tailor::TailoringSet;
use draft::Draft;
pub use history::is_typing_in_a_set;
use identity::{Answer, IdentityChange};
use preview::Preview;
use recovery::RecoveryCopies;
use rule::{Move, RuleCard};
pub use run::Original;
use run::Runner;
pub use sets::CloseReason;
use sets::{Editor, Sets};

const ADVICE: &str = "\
    A tailoring set changes what devices report, from their ID and TYPE to any property, and other \
    programs can be run under it. Start with the selected device, or open a set that you saved.";
/// In a narrower view the preview goes below the rules.
const ROOM_FOR_TWO_COLUMNS: f32 = 820.0;

pub struct Tailor {
    sets: Sets,
    /// Set while the user is being asked about the current set's unsaved changes.
    question: Option<CloseReason>,
    /// The set about whose changed file the user is being asked.
    conflict: Option<u64>,
    identity: Option<IdentityChange>,
    recovery: RecoveryCopies,
    runner: Runner,
    slots: slots::Slots,
    preview: Cached<(u64, SourceId, Vec<TailoringSet>), Preview>,
}

impl Tailor {
    pub fn new(ctx: &Context, data_folder: Option<&Path>, probe: Arc<Probe>, prepare: Arc<Prepare>) -> Self {
        Self {
            sets: Sets::default(),
            question: None,
            conflict: None,
            identity: None,
            recovery: RecoveryCopies::new(ctx, data_folder),
            runner: Runner::new(probe, prepare),
            slots: slots::Slots::default(),
            preview: Cached::default(),
        }
    }

    #[cfg(test)]
    pub fn sets_in_order(&self) -> Vec<TailoringSet> {
        self.sets.in_order()
    }

    pub fn undo(&mut self) {
        self.sets.current_mut().history.undo();
    }

    pub fn redo(&mut self) {
        self.sets.current_mut().history.redo();
    }

    /// Programs then run as `original`, or without one under the open sets.
    pub fn open_run_panel(&mut self, original: Option<Original>) {
        self.runner.open(original);
    }

    pub fn set_run_folder(&mut self, path: &Path) {
        self.runner.set_folder(path);
    }

    pub fn set_program(&mut self, path: &Path) {
        self.runner.set_program(path);
    }

    pub fn update(&mut self, requests: &mut Requests) {
        self.runner.update(requests);
    }

    /// Call it at the end of every frame, so that the copies have that frame's changes.
    pub fn copy_unsaved_sets(&mut self, ctx: &Context, requests: &mut Requests) {
        self.recovery.update(ctx, &self.sets, requests);
    }

    /// Draws a banner if a crashed run left unsaved sets. It is shown above every view.
    pub fn offer_recovered_sets(&mut self, ui: &mut Ui, requests: &mut Requests) {
        for set in self.recovery.offer(ui) {
            let id = self.sets.append(Editor::new(set, None));
            self.sets.turn_to(id);
            requests.push(Command::Show(View::Tailor));
        }
    }

    pub fn on_exit(&mut self) {
        self.runner.stop();
        // Some ways of quitting, such as logging out, do not wait for the question about unsaved sets.
        if !self.has_unsaved_sets() {
            self.recovery.remove_all();
        }
    }

    /// Adds a field for the property to the rule for this device alone, with the device's value in it.
    pub fn override_property(&mut self, at: Located, prop: Prop) {
        let editor = self.sets.current_mut();
        let mut draft = editor.history.now().clone();
        let rule = draft.rule_for(at, &[prop]);
        editor.focus = Some((rule.key, rule.offer(prop, Some(at))));
        editor.closed_rules.remove(&rule.key);
        editor.history.record(draft, None);
        self.runner.make_way_for_the_sets();
    }

    pub fn ask_for_identity(&mut self, device: DeviceKey, at: Located) {
        self.identity = Some(IdentityChange::new(device, at, &self.sets));
    }

    pub fn show_identity_dialog(&mut self, ctx: &Context, workspace: &Workspace, requests: &mut Requests) {
        let Some(answer) = self.identity.as_mut().and_then(|it| it.show(ctx, workspace, &mut self.sets))
        else {
            return;
        };
        self.identity = None;
        if answer != Answer::Cancel {
            self.runner.make_way_for_the_sets();
            requests.push(Command::Show(View::Tailor));
        }
        if answer == Answer::Save {
            requests.push(Command::SaveSet);
        }
    }

    /// `live` is this machine, for running a program, unless it is being probed.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        live: Option<&Arc<Profile>>,
        requests: &mut Requests,
    ) {
        if let Some(action) = self.runner.show(ui, requests) {
            self.runner.act(ui.ctx(), action, &self.sets, live.cloned());
            ui.ctx().request_repaint();
        }
        if self.runner.runs_as_a_device() {
            return;
        }
        let is_strict = self.runner.is_strict();
        let (editing, mut draft) = (self.sets.current().id, self.sets.current().history.now().clone());
        let preview = workspace.selected_source().map(|source| {
            let sets = self.sets.in_order();
            let key = (workspace.revision(), source.id, sets.clone());
            (source, self.preview.get(key, || Preview::new(&source.profile, &sets)))
        });
        let show_preview = |ui: &mut Ui, requests: &mut Requests| {
            if let Some((source, preview)) = preview {
                preview.show(
                    ui,
                    source,
                    workspace.selected_device().map(|key| key.position),
                    is_strict,
                    requests,
                );
            }
        };
        let mut chosen = None;
        ui.page(editing, |ui| {
            chosen = heading::set_tabs(ui, &self.sets);
            heading::show(ui, &mut self.sets, &mut draft, requests);
            ui.add_space(2.0);

            let editor = self.sets.get_mut(editing).expect("moving a set keeps it");
            if draft.rules.is_empty() && preview.is_none_or(|(_, preview)| preview.is_empty()) {
                ui.empty_state("No rules yet", ADVICE, |ui| {
                    requests.button(ui, Command::ChangeIdentity, Ui::primary_button);
                    new_rule::menu(&ui.text_button("Add a rule"), &mut draft, workspace);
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
