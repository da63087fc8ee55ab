//! Opening, saving and closing the sets of the Tailor view. A set with unsaved changes is never closed or
//! replaced without asking the user.

use std::path::{Path, PathBuf};

use egui::Context;

use super::Tailor;
use super::conflict::holds_other_work;
use super::sets::{CloseReason, Editor};
use crate::gui::commands::{Command, View};
use crate::gui::requests::{AfterSave, Request, Requests, Save, SaveTarget};
use crate::gui::widgets::{Widgets, dialog};
use crate::source::file_title;
use crate::store;
use crate::tailor::TailoringSet;
use crate::text::shortened;

enum Answer {
    Save,
    Discard,
    Cancel,
}

impl Tailor {
    pub fn has_unsaved_sets(&self) -> bool {
        self.sets.iter().any(Editor::is_unsaved)
    }

    /// The files of the open sets, in the order that the sets are applied.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.sets.iter().filter_map(|editor| editor.path.as_deref())
    }

    pub fn file_of(&self, id: u64) -> Option<&Path> {
        self.sets.iter().find(|editor| editor.id == id)?.path.as_deref()
    }

    /// Opens the set after the others.
    pub fn add_set(&mut self, set: TailoringSet, path: Option<PathBuf>) {
        let id = self.sets.append(Editor::new(set, path));
        // An open question is about the current set, so that set has to stay current.
        if self.question.is_none() {
            self.sets.turn_to(id);
        }
    }

    /// Opens a set of the last run again.
    pub fn restore_set(&mut self, set: TailoringSet, path: Option<PathBuf>) {
        self.sets.restore(Editor::new(set, path));
    }

    pub fn close_restored_sets(&mut self) {
        self.sets.close_restored();
    }

    /// Closes or replaces the current set, or first asks about its unsaved changes. To quit, it asks about
    /// each unsaved set in turn.
    pub fn close_set(&mut self, reason: CloseReason, requests: &mut Requests) {
        let unsaved = self.sets.iter().find(|editor| editor.is_unsaved()).map(|editor| editor.id);
        if let (CloseReason::Quit, Some(id)) = (&reason, unsaved) {
            self.sets.turn_to(id);
        }
        match reason {
            _ if self.sets.current().is_unsaved() => {
                self.question = Some(reason);
                requests.push(Command::Show(View::Tailor));
            }
            CloseReason::Quit => requests.push(Command::Quit),
            CloseReason::Close => self.sets.close_current(),
            CloseReason::StartAfresh => self.sets.replace_current(Editor::default()),
            CloseReason::Replace(set, path) => {
                requests.tell(format!(
                    "Opened the set {}",
                    path.as_deref().map_or(set.title().into(), file_title)
                ));
                self.sets.replace_current(Editor::new(set, path));
                requests.push(Command::Show(View::Tailor));
            }
        }
    }

    /// Asks for a path only if the set has none yet.
    pub fn save_set(&mut self, requests: &mut Requests) {
        self.save_to(self.sets.current().path.clone(), None, requests);
    }

    pub fn save_set_as(&mut self, requests: &mut Requests) {
        self.save_to(None, None, requests);
    }

    pub(super) fn save_to(
        &mut self,
        path: Option<PathBuf>,
        then_close: Option<CloseReason>,
        requests: &mut Requests,
    ) {
        let Some(mut save) = self.saving(path.clone(), then_close, requests) else { return };
        // A file dialog asks for itself before it replaces anything.
        if let Some(path) = path {
            let editor = self.sets.current();
            let (id, known) = (editor.id, [editor.saved.to_json(), editor.history.now().to_set().to_json()]);
            save.objection =
                Box::new(move || holds_other_work(&path, &known).then_some(Request::SetChangedOnDisk(id)));
        }
        requests.push(save);
    }

    /// The save of the current set, unless the set has errors.
    pub(super) fn saving(
        &mut self,
        path: Option<PathBuf>,
        then_close: Option<CloseReason>,
        requests: &mut Requests,
    ) -> Option<Save> {
        let editor = self.sets.current_mut();
        if editor.history.now().is_faulty() {
            editor.closed_rules.clear();
            requests.fail("Not saved: mend or clear the red fields first.");
            return None;
        }
        editor.close_once_saved = then_close;
        let set = editor.history.now().to_set();
        let file_name =
            editor.path.as_deref().map_or_else(|| store::file_name(set.title(), "json"), file_title);
        let json = set.to_json();
        let save = Save::new("Save tailoring set", file_name, || json.into_bytes());
        Some(Save {
            target: path.map_or(save.target, SaveTarget::Path),
            after: AfterSave::MarkSetSaved(editor.id, set),
            ..save
        })
    }

    /// Records that `set` is now in `path`, and goes on with the closing that waited for it.
    pub fn mark_saved(&mut self, id: u64, set: TailoringSet, path: PathBuf, requests: &mut Requests) {
        let Some(editor) = self.sets.get_mut(id) else { return };
        // A replacement that was read from this same file is older than the save, and would undo it.
        let is_stale =
            |reason: &CloseReason| matches!(reason, CloseReason::Replace(_, Some(from)) if *from == path);
        let then_close = editor.close_once_saved.take().filter(|reason| !is_stale(reason));
        (editor.saved, editor.path) = (set, Some(path));
        if let Some(reason) = then_close {
            self.sets.turn_to(id);
            self.close_set(reason, requests);
        }
    }

    pub fn show_questions(&mut self, ctx: &Context, requests: &mut Requests) {
        self.show_conflict(ctx, requests);
        if self.question.is_none() {
            return;
        }
        let editor = self.sets.current();
        let title = shortened(&editor.title(), 80).into_owned();
        let mut answer = None;
        let shown = dialog(ctx, "Save your changes?", 400.0, |ui| {
            ui.label(format!("“{title}” has changes that are not saved."));
            ui.button_row(|ui| {
                let buttons = [
                    (ui.primary_button("Save"), Answer::Save),
                    (ui.action_button("Cancel"), Answer::Cancel),
                    (ui.action_button("Discard changes"), Answer::Discard),
                ];
                answer = buttons.into_iter().find(|(button, _)| button.clicked()).map(|(_, answer)| answer);
            });
        });
        let Some(answer) = answer.or(shown.should_close().then_some(Answer::Cancel)) else { return };
        match (answer, self.question.take()) {
            (Answer::Save, reason) => self.save_to(editor.path.clone(), reason, requests),
            (Answer::Discard, Some(reason)) => {
                self.sets.replace_current(Editor::new(editor.saved.clone(), editor.path.clone()));
                self.close_set(reason, requests);
            }
            _ => {}
        }
        ctx.request_repaint();
    }
}
