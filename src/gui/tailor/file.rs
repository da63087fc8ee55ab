//! The edited sets and their files: saving, and the question before unsaved work is dropped.

use std::path::PathBuf;

use egui::ViewportCommand;

use super::sets::Editor;
use crate::gui::app::App;
use crate::gui::commands::View;
use crate::gui::opening::{Arrival, file_title};
use crate::gui::widgets::{Widgets, dialog};
use crate::store;
use crate::tailor::TailoringSet;
use crate::text::{printable, shortened};

/// Why the current set has to go.
pub enum Dropping {
    ToQuit,
    ToClose,
    ForNew,
    ForOpened(TailoringSet, Option<PathBuf>),
}

enum Answer {
    Save,
    Discard,
    Cancel,
}

impl App {
    pub fn has_unsaved_sets(&self) -> bool {
        self.tailor.sets.iter().any(Editor::is_unsaved)
    }

    pub fn receive_set(&mut self, set: TailoringSet, path: Option<PathBuf>, arrival: Arrival) {
        match arrival {
            Arrival::Asked => self.drop_set(Dropping::ForOpened(set, path)),
            Arrival::Argument => {
                self.tailor.sets.forget_restored();
                self.add_set(set, path);
            }
            Arrival::Added => self.add_set(set, path),
            Arrival::Restored => self.tailor.sets.restore(Editor::new(set, path)),
        }
    }

    pub fn add_set(&mut self, set: TailoringSet, path: Option<PathBuf>) {
        let id = self.tailor.sets.append(Editor::new(set, path));
        self.view = View::Tailor;
        // An open question is about the current set.
        if !self.tailor.is_asking() {
            self.tailor.sets.turn_to(id);
        }
    }

    pub fn drop_set(&mut self, why: Dropping) {
        let sets = &mut self.tailor.sets;
        let unsaved = sets.iter().find(|editor| editor.is_unsaved()).map(|editor| editor.id);
        if let (Dropping::ToQuit, Some(id)) = (&why, unsaved) {
            sets.turn_to(id);
        }
        match why {
            _ if sets.current().is_unsaved() => (self.view, self.tailor.question) = (View::Tailor, Some(why)),
            Dropping::ToQuit => self.ctx.send_viewport_cmd(ViewportCommand::Close),
            Dropping::ToClose => sets.close_current(),
            Dropping::ForNew => sets.replace_current(Editor::default()),
            Dropping::ForOpened(set, path) => {
                self.notices.tell(format!(
                    "Opened the set {}",
                    path.as_deref().map_or(set.title().into(), file_title)
                ));
                sets.replace_current(Editor::new(set, path));
                self.view = View::Tailor;
            }
        }
    }

    pub fn save_set(&mut self, ask_where: bool, afterwards: Option<Dropping>) {
        let editor = self.tailor.sets.current_mut();
        if editor.history.now().is_faulty() {
            editor.closed_rules.clear();
            return self.notices.fail("Not saved: mend or clear the fields marked in red first.");
        }
        let (id, set, known_path) = (editor.id, editor.history.now().to_set(), editor.path.clone());
        let suggestion =
            known_path.as_deref().map_or_else(|| store::file_name(set.title(), "json"), file_title);
        let json = set.to_json();
        let saved = move |app: &mut App, path| {
            let Some(editor) = app.tailor.sets.get_mut(id) else { return };
            // That text was read before this save, and would take the saved changes back.
            let is_stale =
                |why: &Dropping| matches!(why, Dropping::ForOpened(_, Some(opened)) if *opened == path);
            let afterwards = afterwards.filter(|why| !is_stale(why));
            (editor.saved, editor.path) = (set, Some(path));
            if let Some(why) = afterwards {
                app.tailor.sets.turn_to(id);
                app.drop_set(why);
            }
        };
        let write = |app: &mut App, path| app.write(path, || json.into_bytes(), saved);
        match known_path.filter(|_| !ask_where) {
            Some(path) => write(self, path),
            None => self.ask_new_file("Save tailoring set", suggestion, write),
        }
    }

    pub fn show_unsaved_question(&mut self) {
        if !self.tailor.is_asking() {
            return;
        }
        let title = shortened(&printable(self.tailor.sets.current().history.now().title()), 80).into_owned();
        let mut answer = None;
        let shown = dialog(&self.ctx, "Save your changes?", 400.0, |ui| {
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
        match (answer, self.tailor.question.take()) {
            (Answer::Save, why) => self.save_set(false, why),
            (Answer::Discard, Some(why)) => {
                let editor = self.tailor.sets.current();
                self.tailor.sets.replace_current(Editor::new(editor.saved.clone(), editor.path.clone()));
                self.drop_set(why);
            }
            _ => {}
        }
        self.ctx.request_repaint();
    }
}
