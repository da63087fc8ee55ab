//! Reads this machine's devices in a task, and keeps them in the workspace. The first time, they are
//! listed as they arrive.

use std::sync::Arc;

use egui::Context;

use crate::gui::host::Probe;
use crate::gui::requests::{Request, Requests};
use crate::gui::task::{Task, Update};
use crate::gui::workspace::{Place, Workspace};
use crate::profile::Profile;

pub struct LiveDevices {
    probe: Arc<Probe>,
    task: Task<Profile, Profile>,
    /// Whether the workspace had no live profile when the task started.
    is_first: bool,
}

impl LiveDevices {
    pub fn new(probe: Arc<Probe>) -> Self {
        Self { probe, task: Task::default(), is_first: true }
    }

    pub fn is_probing(&self) -> bool {
        self.task.is_pending()
    }

    /// The live profile, unless a probe is under way and it may be partial or stale.
    pub fn settled<'w>(&self, workspace: &'w Workspace) -> Option<&'w Arc<Profile>> {
        workspace.at(&Place::Live).filter(|_| !self.is_probing()).map(|source| &source.profile)
    }

    /// Does nothing while a probe is under way.
    pub fn refresh(&mut self, ctx: &Context, workspace: &Workspace) {
        if !self.is_probing() {
            let probe = self.probe.clone();
            self.is_first = workspace.at(&Place::Live).is_none();
            self.task = Task::start(ctx, "Asking the drivers", move |reporter| {
                Ok(probe(&mut |so_far| reporter.send(so_far)))
            });
        }
    }

    pub fn update(&mut self, workspace: &mut Workspace, requests: &mut Requests) {
        let has_devices = |profile: &Profile| profile.devices().next().is_some();
        while let Some(update) = self.task.poll() {
            match update {
                Update::Partial(profile) if self.is_first && has_devices(&profile) => {
                    workspace.put_live(profile)
                }
                // On a refresh the old list stays until the new one is whole, so that the page does not jump.
                Update::Partial(_) => {}
                Update::Done(profile) => {
                    if !self.is_first {
                        requests.tell("This machine's devices were read again");
                    } else if !has_devices(&profile) {
                        requests.push(Request::TourReferences);
                    }
                    workspace.put_live(profile);
                }
                Update::Failed(failure) => requests.fail(failure),
            }
        }
    }
}
