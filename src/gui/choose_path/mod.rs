//! Asking for a path: the system's dialog where there is one, else the window's own.

mod chooser;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::app::App;
use super::host::{PathAnswer, PathQuestion, Wanted};
use super::widgets::{Widgets, dialog};
use chooser::Chooser;

type Then = Box<dyn FnOnce(&mut App, Vec<PathBuf>)>;

pub struct Asking {
    question: Arc<PathQuestion>,
    then: Then,
    /// `None` while the system's dialog has its turn.
    chooser: Option<Chooser>,
}

impl App {
    pub fn ask_path(
        &mut self,
        title: &'static str,
        wanted: Wanted,
        then: impl FnOnce(&mut App, Vec<PathBuf>) + 'static,
    ) {
        // A program started by double-click is often given the root as its folder.
        let current = || std::env::current_dir().ok().filter(|folder| folder.parent().is_some());
        let folder =
            self.last_folder.clone().or_else(current).or_else(std::env::home_dir).unwrap_or_default();
        let question = Arc::new(PathQuestion { title, wanted, folder });
        self.asking = Some(Asking { question: question.clone(), then: Box::new(then), chooser: None });
        let dialog = self.host.dialog.clone();
        self.jobs.run(
            move || (dialog(&question), question),
            |app, (answer, question)| {
                let is_awaited = |asking: &Asking| Arc::ptr_eq(&asking.question, &question);
                let gave_up = app.asking.as_ref().is_some_and(|asking| asking.chooser.is_some());
                if app.asking.as_ref().is_some_and(is_awaited)
                    && (!gave_up || matches!(answer, PathAnswer::Chosen(_)))
                {
                    app.answer(answer);
                }
            },
        );
    }

    fn answer(&mut self, answer: PathAnswer) {
        let Some(mut asking) = self.asking.take() else { return };
        match answer {
            PathAnswer::Chosen(paths) => {
                self.last_folder = paths.first().and_then(|path| path.parent()).map(Path::to_owned);
                (asking.then)(self, paths);
            }
            PathAnswer::Cancelled if matches!(asking.question.wanted, Wanted::NewFile(_)) => {
                self.notices.tell("Not saved: no file was chosen");
            }
            PathAnswer::Cancelled => {}
            PathAnswer::NoDialog => {
                asking.chooser = Some(Chooser::new(&asking.question, &mut self.jobs));
                self.asking = Some(asking);
            }
        }
    }

    fn chooser(&mut self) -> Option<&mut Chooser> {
        self.asking.as_mut()?.chooser.as_mut()
    }

    pub fn show_path_question(&mut self) {
        let Some(Asking { question, chooser, .. }) = &mut self.asking else { return };
        let width = if chooser.is_some() { 600.0 } else { 420.0 };
        let shown = dialog(&self.ctx, question.title, width, |ui| match chooser {
            Some(chooser) => chooser.show(ui, &mut self.jobs),
            None => waiting_for_the_system(ui),
        });
        let closed = shown.should_close().then_some(PathAnswer::Cancelled);
        if let Some(answer) = shown.inner.or(closed) {
            self.answer(answer);
        }
    }
}

/// A desktop's dialog service can hang for good, so there is always a way round it.
fn waiting_for_the_system(ui: &mut egui::Ui) -> Option<PathAnswer> {
    let mut answer = None;
    ui.weak("Waiting for the system's file dialog. If none appears, choose the path here.");
    ui.button_row(|ui| {
        if ui.action_button("Choose here").clicked() {
            answer = Some(PathAnswer::NoDialog);
        }
        if ui.action_button("Cancel").clicked() {
            answer = Some(PathAnswer::Cancelled);
        }
    });
    answer
}
