//! What each request does. Anything slow is started as a task.

use std::sync::Arc;

use super::{App, PathUse};
use crate::compare::merge;
use crate::gui::commands::{Command, View};
use crate::gui::host::Wanted;
use crate::gui::requests::{AfterSave, Request, Requests, SaveTarget};
use crate::gui::services::opening::OpenReason;
use crate::gui::task::Task;
use crate::gui::workspace::Place;

impl App {
    pub(super) fn act_on_all(&mut self, requests: &mut Requests) {
        for request in requests.take() {
            self.act(request);
            self.ctx.request_repaint();
        }
    }

    /// Carries out the request, and then any that follow from it.
    pub fn act(&mut self, request: impl Into<Request>) {
        let further = &mut Requests::default();
        match request.into() {
            Request::Run(command) => self.run(command, further),
            Request::Tell(message) => self.notices.tell(message),
            Request::Fail(message) => self.notices.fail(message),
            Request::FailForGood(message) => self.notices.fail_for_good(message),
            Request::Copy(what, text) => {
                self.ctx.copy_text(text);
                self.notices.tell(format!("Copied {what}"));
            }
            Request::Select(selection) => self.workspace.select(selection),
            Request::Visit(selection) => {
                self.workspace.select(selection);
                if ![View::Measure, View::Tailor, View::Check].contains(&self.view) {
                    self.view = View::Inspect;
                }
            }
            Request::Reveal(source) => self.workspace.reveal(source),
            Request::Tick(key, ticked) => {
                self.settings.stop_restoring();
                self.workspace.tick(key, ticked);
            }
            Request::Find(prop) => {
                self.query = prop.name.into();
                if self.view != View::Compare {
                    self.view = View::Inspect;
                }
            }
            Request::Open(path) => self.open_files(vec![path], OpenReason::Asked),
            Request::Close(source) => self.workspace.close(source),
            Request::CloseFolder(folder) => self.workspace.close_folder(folder),
            Request::TourReferences => self.references.open_tour(&self.ctx),
            Request::AddProfile(title, profile) => {
                let id = self.workspace.put(Place::Made, &title, Arc::unwrap_or_clone(profile));
                self.workspace.reveal(id);
                self.view = View::Inspect;
            }
            Request::AddToLibrary(selection) => self.library.add(&self.ctx, &self.workspace, selection),
            Request::Compare(keys) => {
                self.settings.stop_restoring();
                self.workspace.ticked = keys;
                self.query.clear();
                self.compare.show_ticked();
                self.view = View::Compare;
            }
            Request::CompareWithMine(key) => match self.workspace.rival_of(key) {
                Some(mine) => {
                    self.workspace.baseline = Some(mine);
                    further.push(Request::Compare(vec![mine, key]));
                }
                None if self.live.is_probing() => self.notices.tell("This machine is still being probed"),
                None => self.notices.fail("This machine has no device to compare with. The Doctor says why."),
            },
            Request::ChangesSince(source) => {
                self.compare.show_changes_since(source);
                self.view = View::Compare;
            }
            Request::Override(prop) => {
                if let Some(at) = self.require_device().and_then(|key| self.workspace.device(key)) {
                    self.tailor.override_property(at, prop);
                    self.view = View::Tailor;
                }
            }
            Request::ChooseProgram => {
                self.path_dialog.ask(&self.ctx, "Choose a program", Wanted::Files, PathUse::Program)
            }
            Request::ChooseRunFolder => self.path_dialog.ask(
                &self.ctx,
                "Choose the folder to start in",
                Wanted::Folder,
                PathUse::RunFolder,
            ),
            Request::AskLibrary(query) => {
                self.library.ask(query);
                further.push(Command::Show(View::Library));
            }
            Request::CollectAgain { hosts, measure } => self.connect.open_for(hosts, measure),
            Request::ChooseCollectionFolder => {
                self.path_dialog.ask(&self.ctx, "Choose a folder", Wanted::Folder, PathUse::Collection)
            }
            Request::Merge(bound) => {
                let devices = self.workspace.ticked_devices();
                self.start("Merging the devices", move || {
                    Ok(Request::AddProfile(bound.title().into(), merge(&devices.labelled(), bound).into()))
                });
            }
            Request::Export(subject, destination) => self.export(subject, destination),
            Request::Save(save) => match &save.target {
                SaveTarget::Path(path) => self.write(path.clone(), save),
                SaveTarget::Ask { title, file_name } => {
                    let (title, wanted) = (*title, Wanted::NewFile(file_name.clone()));
                    self.path_dialog.ask(&self.ctx, title, wanted, PathUse::Save(save.into()));
                }
            },
            Request::SetChangedOnDisk(id) => self.tailor.ask_about_conflict(id, further),
            Request::Saved(path, after) => {
                self.notices.tell(format!("Saved {}", path.display()));
                if !matches!(after, AfterSave::Nothing) {
                    self.opener.remember(&path);
                }
                match after {
                    AfterSave::Nothing | AfterSave::Remember => {}
                    AfterSave::ListNeeds(needs) => {
                        self.check.add(needs, Some(path));
                        self.view = View::Check;
                    }
                    AfterSave::MarkSetSaved(id, set) => self.tailor.mark_saved(id, set, path, further),
                }
            }
        }
        self.act_on_all(further);
    }

    /// Does the work in a task, and then carries out the request that it gives.
    pub(super) fn start(
        &mut self,
        name: &'static str,
        work: impl FnOnce() -> Result<Request, String> + Send + 'static,
    ) {
        self.tasks.push(Task::start(&self.ctx, name, |_| work()));
    }
}
