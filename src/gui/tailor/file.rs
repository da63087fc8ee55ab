//! The edited set and its file: saving it, and the question before unsaved work is dropped.

use std::path::PathBuf;

use egui::ViewportCommand;

use super::draft::Draft;
use super::{History, Tailor};
use crate::gui::app::App;
use crate::gui::commands::View;
use crate::gui::opening::file_title;
use crate::gui::widgets::{Widgets, dialog};
use crate::store;
use crate::tailor::TailoringSet;
use crate::text::{printable, shortened};

/// Why the edited set has to go.
pub enum Dropping {
    ToQuit,
    ForNew,
    ForOpened(TailoringSet, Option<PathBuf>),
}

enum Answer {
    Save,
    Discard,
    Cancel,
}

impl Tailor {
    fn editing(set: TailoringSet, path: Option<PathBuf>) -> Self {
        let draft = Draft::from(set);
        Self { saved: draft.to_set(), history: History::starting_at(draft), path, ..Self::default() }
    }

    /// Takes up the last run's set, unless the user has begun another.
    pub fn resume(&mut self, set: TailoringSet, path: Option<PathBuf>) {
        if self.path.is_none() && *self.history.now() == Draft::default() {
            *self = Self::editing(set, path);
        }
    }

    pub fn is_unsaved(&self) -> bool {
        self.history.now().is_faulty() || self.history.now().to_set() != self.saved
    }

    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }
}

impl App {
    pub fn drop_set(&mut self, why: Dropping) {
        if self.tailor.is_unsaved() {
            self.view = View::Tailor;
            self.tailor.question = Some(why);
        } else {
            self.replace_set(why);
        }
    }

    fn replace_set(&mut self, why: Dropping) {
        self.tailor = Tailor::default();
        match why {
            Dropping::ToQuit => self.ctx.send_viewport_cmd(ViewportCommand::Close),
            Dropping::ForNew => {}
            Dropping::ForOpened(set, path) => {
                self.notices.tell(format!(
                    "Opened the set {}",
                    path.as_deref().map_or(set.title().into(), file_title)
                ));
                (self.tailor, self.view) = (Tailor::editing(set, path), View::Tailor);
            }
        }
    }

    pub fn save_set(&mut self, ask_where: bool, afterwards: Option<Dropping>) {
        if self.tailor.history.now().is_faulty() {
            self.tailor.closed_rules.clear();
            return self.notices.fail("Not saved: mend or clear the fields marked in red first.");
        }
        let set = self.tailor.history.now().to_set();
        let suggestion =
            self.tailor.path.as_deref().map_or_else(|| store::file_name(set.title(), "json"), file_title);
        let write = |app: &mut App, path| {
            let json = set.to_json();
            app.write(
                path,
                || json.into_bytes(),
                |app, path| {
                    (app.tailor.saved, app.tailor.path) = (set, Some(path));
                    if let Some(why) = afterwards {
                        app.drop_set(why);
                    }
                },
            );
        };
        match self.tailor.path.clone().filter(|_| !ask_where) {
            Some(path) => write(self, path),
            None => self.ask_new_file("Save tailoring set", suggestion, write),
        }
    }

    pub fn show_unsaved_question(&mut self) {
        if !self.tailor.is_asking() {
            return;
        }
        let title = shortened(&printable(self.tailor.history.now().to_set().title()), 80).into_owned();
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
            (Answer::Discard, Some(why)) => self.replace_set(why),
            _ => {}
        }
        self.ctx.request_repaint();
    }
}
