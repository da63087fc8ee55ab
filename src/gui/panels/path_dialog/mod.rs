//! Asks the user for paths. The system's file dialog is tried first. If there is none, or the user gives
//! up waiting for it, the window's own chooser takes over.

mod chooser;
mod waiting;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Context;

use crate::gui::host::{Dialog, PathAnswer, PathQuestion, Wanted};
use crate::gui::requests::Requests;
use crate::gui::task::Task;
use crate::gui::widgets::dialog;
use chooser::Chooser;
use waiting::Waiting;

/// `Purpose` is what the caller wants the paths for. It is handed back with them.
pub struct PathDialog<Purpose> {
    system_dialog: Arc<Dialog>,
    /// Where the next dialog starts.
    pub last_folder: Option<PathBuf>,
    open: Option<OpenQuestion<Purpose>>,
}

struct OpenQuestion<Purpose> {
    question: PathQuestion,
    purpose: Purpose,
    system_answer: Task<PathAnswer>,
    stage: Stage,
}

enum Stage {
    Waiting(Waiting),
    Choosing(Box<Chooser>),
}

impl<Purpose> PathDialog<Purpose> {
    pub fn new(system_dialog: Arc<Dialog>, last_folder: Option<PathBuf>) -> Self {
        Self { system_dialog, last_folder, open: None }
    }

    /// Replaces any question that is still open.
    pub fn ask(&mut self, ctx: &Context, title: &'static str, wanted: Wanted, purpose: Purpose) {
        // A program started by double-click is often given the root as its folder.
        let current = || std::env::current_dir().ok().filter(|folder| folder.parent().is_some());
        let folder =
            self.last_folder.clone().or_else(current).or_else(std::env::home_dir).unwrap_or_default();
        let question = PathQuestion { title, wanted, folder };
        let (system_dialog, asked) = (self.system_dialog.clone(), question.clone());
        let system_answer = Task::start(ctx, "The file dialog", move |_| Ok(system_dialog(&asked)));
        let stage = Stage::Waiting(Waiting::default());
        self.open = Some(OpenQuestion { question, purpose, system_answer, stage });
    }

    /// Draws the open question, if there is one. Gives the paths once the user has chosen.
    pub fn show(&mut self, ctx: &Context, requests: &mut Requests) -> Option<(Purpose, Vec<PathBuf>)> {
        let open = self.open.as_mut()?;
        let answer = open.take_system_answer(requests).or_else(|| open.show(ctx))?;
        ctx.request_repaint();
        match answer {
            PathAnswer::Chosen(paths) => {
                self.last_folder = paths.first().and_then(|path| path.parent()).map(Path::to_owned);
                return Some((self.open.take()?.purpose, paths));
            }
            PathAnswer::Cancelled => {
                if let Wanted::NewFile(_) = self.open.take()?.question.wanted {
                    requests.tell("Not saved: no file was chosen");
                }
            }
            PathAnswer::NoDialog => open.stage = Stage::Choosing(Box::new(Chooser::new(ctx, &open.question))),
        }
        None
    }
}

impl<Purpose> OpenQuestion<Purpose> {
    /// Once the window's own chooser is up, the system's dialog can still choose, but no longer cancel.
    fn take_system_answer(&mut self, requests: &mut Requests) -> Option<PathAnswer> {
        let answer = self.system_answer.outcome()?.unwrap_or_else(|failure| {
            requests.fail(failure);
            PathAnswer::NoDialog
        });
        match (&self.stage, answer) {
            (_, chosen @ PathAnswer::Chosen(_)) => Some(chosen),
            (Stage::Waiting(waiting), _) if waiting.no_dialog_came() => Some(PathAnswer::NoDialog),
            (Stage::Waiting(_), answer) => Some(answer),
            (Stage::Choosing(_), _) => None,
        }
    }

    fn show(&mut self, ctx: &Context) -> Option<PathAnswer> {
        match &mut self.stage {
            Stage::Waiting(waiting) => waiting.show(ctx, self.question.title),
            Stage::Choosing(chooser) => {
                let shown = dialog(ctx, self.question.title, 600.0, |ui| chooser.show(ui));
                let closed = shown.should_close().then_some(PathAnswer::Cancelled);
                shown.inner.or(closed)
            }
        }
    }
}
