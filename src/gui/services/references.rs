//! Reads the reference devices into the workspace, in a task, when something first needs them.

use egui::Context;

use crate::gui::requests::Requests;
use crate::gui::task::Task;
use crate::gui::workspace::Workspace;
use crate::profile::Profile;
use crate::source::{reference_tour, references};

#[derive(Default)]
pub struct References {
    task: Task<Vec<Profile>>,
    /// A failure is told once, and not in every frame that needs them.
    was_started: bool,
    wants_tour: bool,
}

impl References {
    pub fn load(&mut self, ctx: &Context) {
        if !std::mem::replace(&mut self.was_started, true) {
            self.task = Task::start(ctx, "Reading the reference devices", |_| Ok(references().to_vec()));
        }
    }

    /// Also opens a few, so that every view has something to show.
    pub fn open_tour(&mut self, ctx: &Context) {
        self.wants_tour = true;
        self.load(ctx);
    }

    pub fn is_loading(&self) -> bool {
        self.task.is_pending()
    }

    pub fn update(&mut self, workspace: &mut Workspace, requests: &mut Requests) {
        match self.task.outcome() {
            Some(Ok(profiles)) => workspace.put_references(profiles),
            Some(Err(failure)) => requests.fail(failure),
            None => {}
        }
        if !self.is_loading() && std::mem::take(&mut self.wants_tour) {
            let tour: Vec<_> =
                reference_tour().filter_map(|it| Some(workspace.references().nth(it)?.id)).collect();
            tour.into_iter().for_each(|id| workspace.open_reference(id));
        }
    }
}
