//! What each request and command does.

use std::sync::Arc;

use egui::ViewportCommand;

use super::app::App;
use super::commands::{Command, Request, View};
use super::export::{Destination, Subject};
use super::host::Wanted;
use super::library::LibraryRequest;
use super::opening::{Arrival, Input};
use super::palette::CommandPalette;
use super::tailor::Dropping;
use super::top_bar;
use super::workspace::{DeviceKey, Place, Selection};
use crate::compare::merge;
use crate::profile::Profile;

impl App {
    pub fn act(&mut self, request: Request) {
        match request {
            Request::Run(command) => self.run(command),
            Request::Select(selection) => self.workspace.select(selection),
            Request::Visit(selection) => {
                self.workspace.select(selection);
                if ![View::Tailor, View::Check].contains(&self.view) {
                    self.view = View::Inspect;
                }
            }
            Request::Open(path) => self.open(vec![Input::File(path)], Arrival::Asked),
            Request::Find(prop) => {
                self.query = prop.name.into();
                if self.view != View::Compare {
                    self.view = View::Inspect;
                }
            }
            Request::Reveal(source) => self.workspace.reveal(source),
            Request::Tick(key, ticked) => {
                self.keeper.stop_restoring();
                self.workspace.tick(key, ticked);
            }
            Request::Close(source) => self.workspace.close(source),
            Request::CloseFolder(folder) => self.workspace.close_folder(folder),
            Request::Library(request) => self.change_library(request),
            Request::ChangesSince(source) => {
                self.compare.show_changes_since(source);
                self.view = View::Compare;
            }
            Request::Override(prop) => {
                if let Some(at) = self.selected_or_complain().and_then(|key| self.workspace.device(key)) {
                    self.tailor.override_property(at, prop);
                    self.view = View::Tailor;
                }
            }
            Request::Runner(request) => self.act_on_runner(request),
            Request::Merge(bound) => {
                let devices = self.workspace.ticked_devices();
                self.jobs.run(
                    move || merge(&devices.labelled(), bound),
                    move |app, merged| app.keep(bound.title(), merged),
                );
            }
            Request::Export(subject, destination) => self.export(subject, destination),
            Request::SavePicture(part) => self.save_picture(part),
            Request::Copy(what, text) => self.copy(what, text),
            Request::Keep(title, profile) => self.keep(&title, Arc::unwrap_or_clone(profile)),
            Request::SaveProfile(name, profile) => self.save_profile(&name, profile),
        }
    }

    pub fn copy(&mut self, what: &str, text: String) {
        self.ctx.copy_text(text);
        self.notices.tell(format!("Copied {what}"));
    }

    fn keep(&mut self, title: &str, profile: Profile) {
        let id = self.workspace.put(Place::Made, title, profile);
        self.workspace.reveal(id);
        self.view = View::Inspect;
    }

    fn run(&mut self, command: Command) {
        match command {
            Command::Show(view) => self.view = view,
            Command::Open => {
                self.ask_what_to_open("Open a profile, dump or tailoring set", Wanted::Files, Arrival::Asked)
            }
            Command::OpenFolder => {
                self.ask_what_to_open("Open a folder of dumps", Wanted::Folder, Arrival::Asked)
            }
            Command::TickAll => {
                for key in self.sidebar.listed_devices(&self.workspace) {
                    self.act(Request::Tick(key, true));
                }
            }
            Command::TickNone => {
                self.keeper.stop_restoring();
                self.workspace.ticked.clear();
            }
            Command::Paste => self.ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::SaveDevice => self.save_selected_device(),
            Command::SaveMachine => self.save_selected_source(),
            Command::Refresh => {
                self.refresh();
                self.scan_library();
                if self.doctor.has_examined() {
                    self.examine();
                }
            }
            Command::Examine => {
                self.examine();
                self.view = View::Doctor;
            }
            Command::SaveNeeds => self.save_needs_of_selected_device(),
            Command::Palette => self.palette = Some(CommandPalette::default()),
            Command::NextDevice => self.step_through_devices(1),
            Command::PreviousDevice => self.step_through_devices(-1),
            Command::Tick => {
                self.with_selected(|app, key| Some(Request::Tick(key, !app.workspace.ticked.contains(&key))))
            }
            Command::AddToLibrary => {
                self.with_selected(|_, key| Some(LibraryRequest::Add(Selection::Device(key)).into()))
            }
            Command::CopyBugReport => self.with_selected(|app, key| {
                let subject = Subject::Device(app.workspace.source(key.source)?.clone(), key.position);
                Some(Request::Export(subject, Destination::Clipboard))
            }),
            Command::Close => self.close_selected(),
            Command::ShowSamples => self.show_samples(true),
            Command::Search => self.ctx.memory_mut(|memory| memory.request_focus(top_bar::search_id())),
            Command::NewSet => self.drop_set(Dropping::ForNew),
            Command::AddSet => self.add_set(Default::default(), None),
            Command::AddSavedSet => {
                self.ask_what_to_open("Add a tailoring set", Wanted::Files, Arrival::Added)
            }
            Command::CloseSet => self.drop_set(Dropping::ToClose),
            Command::RunProgram => {
                self.tailor.runner.open();
                self.view = View::Tailor;
            }
            Command::ActivityLog => self.shows_log = !self.shows_log,
            Command::SaveSet => self.save_set(false, None),
            Command::SaveSetAs => self.save_set(true, None),
            Command::Undo | Command::Redo => {
                let history = &mut self.tailor.sets.current_mut().history;
                if command == Command::Undo {
                    history.undo()
                } else {
                    history.redo()
                }
                self.view = View::Tailor;
            }
            Command::Theme(theme) => self.ctx.set_theme(theme),
            Command::Quit => self.ctx.send_viewport_cmd(ViewportCommand::Close),
        }
    }

    pub fn selected_or_complain(&mut self) -> Option<DeviceKey> {
        let selected = self.workspace.selected_device();
        if selected.is_none() {
            self.notices.fail("Select a device in the sidebar first.");
        }
        selected
    }

    fn with_selected(&mut self, request: impl FnOnce(&Self, DeviceKey) -> Option<Request>) {
        if let Some(request) = self.selected_or_complain().and_then(|key| request(self, key)) {
            self.act(request);
        }
    }

    fn step_through_devices(&mut self, step: isize) {
        let devices = self.sidebar.listed_devices(&self.workspace);
        let now = devices.iter().position(|key| Some(*key) == self.workspace.selected_device());
        if let Some(key) = devices.get(now.map_or(0, |index| index.saturating_add_signed(step))) {
            self.workspace.select(Selection::Device(*key));
        }
    }

    fn close_selected(&mut self) {
        match (self.workspace.selection(), self.workspace.selected_source()) {
            (Some(Selection::Folder(id)), _) => self.workspace.close_folder(id),
            (_, Some(source)) if source.place.can_be_closed() => self.workspace.close(source.id),
            _ => self.notices.tell("Only opened files and folders can be closed"),
        }
    }
}
