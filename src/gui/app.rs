//! The window's state, its frame, and what each request does.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{CentralPanel, Context, Event, Frame, Ui, ViewportCommand};

use super::choose_path::Asking;
use super::commands::{Command, Request, Requests, View};
use super::compare::Compare;
use super::host::{Host, Wanted};
use super::inspect::Inspect;
use super::jobs::Jobs;
use super::library::{LibraryView, Shelf};
use super::notices::Notices;
use super::opening::{Arrival, Input, Load};
use super::settings::Keeper;
use super::sidebar::Sidebar;
use super::tailor::{Dropping, Tailor};
use super::theme::{self, Palette};
use super::workspace::{Place, Workspace};
use super::{activity_log, status_bar, top_bar};
use crate::activity;
use crate::compare::merge;
use crate::profile::Profile;

pub struct App {
    pub ctx: Context,
    pub host: Host,
    pub jobs: Jobs,
    pub notices: Notices,
    pub workspace: Workspace,
    pub view: View,
    pub query: String,
    pub probing: bool,
    pub shows_log: bool,
    pub loads: Vec<Load>,
    pub asking: Option<Asking>,
    /// Where the next file dialog starts.
    pub last_folder: Option<PathBuf>,
    /// Reports leave out what would identify the machine.
    pub anonymous: bool,
    pub sidebar: Sidebar,
    pub inspect: Inspect,
    pub compare: Compare,
    pub tailor: Tailor,
    pub shelf: Shelf,
    pub library: LibraryView,
    pub keeper: Keeper,
}

/// What a view needs from the app.
pub struct Scene<'a> {
    pub workspace: &'a mut Workspace,
    pub jobs: &'a mut Jobs,
    pub query: &'a str,
    pub anonymous: &'a mut bool,
    pub requests: &'a mut Requests,
}

impl App {
    pub fn new(ctx: &Context, host: Host, keeper: Keeper, inputs: Vec<Input>) -> Self {
        theme::install(ctx);
        let mut app = Self {
            ctx: ctx.clone(),
            shelf: Shelf::within(host.data_folder.as_deref()),
            host,
            keeper,
            anonymous: false,
            compare: Compare::default(),
            library: LibraryView::default(),
            jobs: Jobs::new(ctx.clone()),
            notices: Notices::default(),
            workspace: Workspace::default(),
            view: View::default(),
            query: String::new(),
            probing: false,
            shows_log: false,
            loads: Vec::new(),
            asking: None,
            last_folder: None,
            sidebar: Sidebar::default(),
            inspect: Inspect::default(),
            tailor: Tailor::default(),
        };
        app.refresh();
        app.scan_library();
        app.restore_settings(inputs.is_empty());
        app.open(inputs, Arrival::Asked);
        app
    }

    pub fn frame(&mut self, ui: &mut Ui) {
        let was_in_library = self.view == View::Library;
        while let Some(update) = self.jobs.next_update() {
            update(self);
        }
        self.restore_choices();
        if self.ctx.input(|input| input.events.contains(&Event::WindowFocused(true))) {
            self.scan_library();
        }
        let mut requests = Requests::default();
        if self.asking.is_none() && !self.tailor.is_asking() && !self.library.is_asking() {
            self.take_shortcuts(&mut requests);
            self.take_drops_and_pastes();
        }
        top_bar::show(ui, self, &mut requests);
        status_bar::show(ui, self, &mut requests);
        if self.shows_log {
            activity_log::show(ui, &mut requests);
        }
        self.sidebar.show(ui, &self.workspace, self.probing, &mut requests);
        CentralPanel::default().frame(Frame::NONE.fill(Palette::of(ui).page)).show(ui, |ui| {
            self.notices.show_failures(ui);
            self.show_view(ui, &mut requests);
        });
        self.show_drop_target(ui);
        self.show_unsaved_question();
        self.show_path_question();
        for request in requests.take() {
            self.act(request);
            self.ctx.request_repaint();
        }
        // A search of the library means nothing among properties, nor the other way round.
        if was_in_library != (self.view == View::Library) {
            self.query.clear();
        }
        self.keep_settings();
    }

    fn show_view(&mut self, ui: &mut Ui, requests: &mut Requests) {
        let Self { workspace, jobs, query, anonymous, .. } = self;
        let scene = Scene { workspace, jobs, query, anonymous, requests };
        match self.view {
            View::Inspect => self.inspect.show(ui, scene),
            View::Compare => self.compare.show(ui, scene),
            View::Tailor => self.tailor.show(ui, scene),
            View::Library => self.library.show(ui, &self.shelf, scene.workspace, scene.query, scene.requests),
        }
    }

    fn take_shortcuts(&self, requests: &mut Requests) {
        for (command, shortcut) in Command::shortcuts(self.view) {
            if self.ctx.input_mut(|input| input.consume_shortcut(&shortcut)) {
                requests.push(command);
            }
        }
    }

    fn act(&mut self, request: Request) {
        match request {
            Request::Run(command) => self.run(command),
            Request::Select(selection) => self.workspace.select(selection),
            Request::Visit(selection) => {
                self.workspace.select(selection);
                if self.view != View::Tailor {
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
                if let Some(at) = self.workspace.selected_device().and_then(|key| self.workspace.device(key))
                {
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
            }
            Command::ShowSamples => self.show_samples(true),
            Command::Search => self.ctx.memory_mut(|memory| memory.request_focus(top_bar::search_id())),
            Command::NewSet => self.drop_set(Dropping::ForNew),
            Command::AddSet => self.add_set(Default::default(), None),
            Command::AddSavedSet => {
                self.ask_what_to_open("Add a tailoring set", Wanted::Files, Arrival::Added)
            }
            Command::CloseSet => self.drop_set(Dropping::ToClose),
            Command::RunProgram => (self.view, self.tailor.runner.open) = (View::Tailor, true),
            Command::ActivityLog => self.shows_log = !self.shows_log,
            Command::SaveSet => self.save_set(false, None),
            Command::SaveSetAs => self.save_set(true, None),
            Command::Undo => self.tailor.sets.current_mut().history.undo(),
            Command::Redo => self.tailor.sets.current_mut().history.redo(),
            Command::Theme(theme) => self.ctx.set_theme(theme),
            Command::Quit => self.ctx.send_viewport_cmd(ViewportCommand::Close),
        }
    }

    fn refresh(&mut self) {
        if std::mem::replace(&mut self.probing, true) {
            return;
        }
        let (probe, post) = (self.host.probe.clone(), self.jobs.post());
        // On a refresh the old list stays until the new one is whole, so that the page does not jump.
        let is_first = self.workspace.at(&Place::Live).is_none();
        let mut show_early = move |profile: Profile| {
            if is_first && profile.devices().next().is_some() {
                post.send(|app| app.put_live(profile));
            }
        };
        self.jobs.run(
            move || activity::probing(|| probe(&mut show_early)),
            move |app, profile| {
                app.probing = false;
                if is_first && profile.devices().next().is_none() {
                    app.show_samples(false);
                } else if !is_first {
                    app.notices.tell("Read this machine's devices again");
                }
                app.put_live(profile);
            },
        );
    }

    fn put_live(&mut self, profile: Profile) {
        self.workspace.put(Place::Live, "This machine", profile);
    }
}

impl eframe::App for App {
    // Here, because a minimised window that is asked to close draws no frame.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().close_requested()) && self.has_unsaved_sets() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.drop_set(Dropping::ToQuit);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.tailor.runner.stop();
        self.keep_settings_at_exit();
    }
}
