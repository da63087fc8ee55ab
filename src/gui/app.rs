//! The window's state, its frame, and what each request does.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{CentralPanel, Context, Frame, Ui, ViewportCommand};

use super::choose_path::Asking;
use super::commands::{Command, Request, Requests, View};
use super::host::Host;
use super::inspect::Inspect;
use super::jobs::Jobs;
use super::notices::Notices;
use super::opening::{Input, Load};
use super::sidebar::Sidebar;
use super::tailor::{Dropping, Tailor};
use super::theme::{self, Palette};
use super::workspace::{Place, Workspace};
use super::{status_bar, top_bar};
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
    pub loads: Vec<Load>,
    pub asking: Option<Asking>,
    /// Where the next file dialog starts.
    pub last_folder: Option<PathBuf>,
    pub sidebar: Sidebar,
    pub inspect: Inspect,
    pub tailor: Tailor,
}

impl App {
    pub fn new(ctx: &Context, host: Host, inputs: Vec<Input>) -> Self {
        theme::install(ctx);
        let mut app = Self {
            ctx: ctx.clone(),
            host,
            jobs: Jobs::new(ctx.clone()),
            notices: Notices::default(),
            workspace: Workspace::default(),
            view: View::default(),
            query: String::new(),
            probing: false,
            loads: Vec::new(),
            asking: None,
            last_folder: None,
            sidebar: Sidebar::default(),
            inspect: Inspect::default(),
            tailor: Tailor::default(),
        };
        app.refresh();
        app.open(inputs);
        app
    }

    pub fn frame(&mut self, ui: &mut Ui) {
        while let Some(update) = self.jobs.next_update() {
            update(self);
        }
        let mut requests = Requests::default();
        if self.asking.is_none() && !self.tailor.is_asking() {
            self.take_shortcuts(&mut requests);
            self.take_drops_and_pastes();
        }
        top_bar::show(ui, self, &mut requests);
        status_bar::show(ui, self, &mut requests);
        self.sidebar.show(ui, &self.workspace, self.probing, &mut requests);
        CentralPanel::default().frame(Frame::NONE.fill(Palette::of(ui).page)).show(ui, |ui| {
            self.notices.show_failures(ui);
            match self.view {
                View::Inspect => self.inspect.show(ui, &self.workspace, &self.query, &mut requests),
                View::Tailor => self.tailor.show(ui, &self.workspace, &mut requests),
            }
        });
        self.show_drop_target(ui);
        self.show_unsaved_question();
        self.show_path_question();
        for request in requests.take() {
            self.act(request);
            self.ctx.request_repaint();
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
            Request::Close(source) => self.workspace.close(source),
            Request::Copy(what, text) => {
                self.ctx.copy_text(text);
                self.notices.tell(format!("Copied {what}"));
            }
            Request::Keep(title, profile) => {
                let id = self.workspace.put(Place::Made, &title, Arc::unwrap_or_clone(profile));
                self.workspace.reveal(id);
                self.view = View::Inspect;
            }
            Request::SaveProfile(name, profile) => self.save_profile(&name, profile),
        }
    }

    fn run(&mut self, command: Command) {
        match command {
            Command::Show(view) => self.view = view,
            Command::Open => self.ask_what_to_open(),
            Command::Paste => self.ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::SaveDevice => self.save_selected_device(),
            Command::SaveMachine => self.save_selected_source(),
            Command::Refresh => self.refresh(),
            Command::ShowSamples => self.show_samples(true),
            Command::Search => self.ctx.memory_mut(|memory| memory.request_focus(top_bar::search_id())),
            Command::NewSet => self.drop_set(Dropping::ForNew),
            Command::SaveSet => self.save_set(false, None),
            Command::SaveSetAs => self.save_set(true, None),
            Command::Undo => self.tailor.history.undo(),
            Command::Redo => self.tailor.history.redo(),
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
            move || probe(&mut show_early),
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
        if ctx.input(|input| input.viewport().close_requested()) && self.tailor.is_unsaved() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.drop_set(Dropping::ToQuit);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }
}
