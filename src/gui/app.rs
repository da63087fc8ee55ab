//! The window's state, and its frame.

use std::path::PathBuf;

use egui::{CentralPanel, Context, Event, Frame, Ui, ViewportCommand};

use super::check::Check;
use super::choose_path::Asking;
use super::commands::{Command, Requests, View};
use super::compare::Compare;
use super::doctor::Doctor;
use super::host::Host;
use super::inspect::Inspect;
use super::jobs::Jobs;
use super::library::{LibraryView, Shelf};
use super::notices::Notices;
use super::opening::{Arrival, Input, Load};
use super::palette::CommandPalette;
use super::settings::Keeper;
use super::sidebar::Sidebar;
use super::tailor::{Dropping, Rescue, Tailor, is_typing_in_a_set};
use super::theme::{self, Palette};
use super::workspace::Workspace;
use super::{activity_log, status_bar, top_bar};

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
    pub palette: Option<CommandPalette>,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    /// Where the next file dialog starts.
    pub last_folder: Option<PathBuf>,
    /// Reports leave out what would identify the machine.
    pub anonymous: bool,
    pub sidebar: Sidebar,
    pub inspect: Inspect,
    pub compare: Compare,
    pub tailor: Tailor,
    pub rescue: Rescue,
    pub check: Check,
    pub doctor: Doctor,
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
            rescue: Rescue::within(host.data_folder.as_deref()),
            check: Check::default(),
            doctor: Doctor::default(),
            palette: None,
            recent: Vec::new(),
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
        app.look_for_rescued_sets();
        app.restore_settings();
        app.open(inputs, Arrival::Argument);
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
        if self.ctx.memory(|memory| memory.top_modal_layer().is_none()) {
            self.take_shortcuts(&mut requests);
            self.take_drops_and_pastes();
        }
        top_bar::show(ui, self, &mut requests);
        status_bar::show(ui, self, &mut requests);
        if self.shows_log {
            activity_log::show(ui, &mut requests);
        }
        self.sidebar.show(ui, &self.workspace, self.probing, &mut requests);
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
            self.notices.show_failures(ui);
            self.offer_rescued_sets(ui);
            self.show_view(ui, &mut requests);
        });
        self.show_drop_target(ui);
        self.palette.take_if(|palette| {
            palette.show(&self.ctx, self.view, &self.workspace, &self.recent, &mut requests)
        });
        self.show_unsaved_question();
        self.show_path_question();
        let query_before = self.query.clone();
        for request in requests.take() {
            self.act(request);
            self.ctx.request_repaint();
        }
        // A search of the library means nothing among properties, nor the other way round.
        if was_in_library != (self.view == View::Library) && self.query == query_before {
            self.query.clear();
        }
        self.keep_settings();
        self.copy_unsaved_sets();
    }

    fn show_view(&mut self, ui: &mut Ui, requests: &mut Requests) {
        let Self { workspace, jobs, query, anonymous, .. } = self;
        let scene = Scene { workspace, jobs, query, anonymous, requests };
        match self.view {
            View::Inspect => self.inspect.show(ui, scene),
            View::Compare => self.compare.show(ui, scene),
            View::Tailor => self.tailor.show(ui, scene),
            View::Check => self.check.show(ui, scene),
            View::Doctor => self.doctor.show(ui, scene.requests),
            View::Library => self.library.show(ui, &self.shelf, scene.workspace, scene.query, scene.requests),
        }
    }

    fn take_shortcuts(&self, requests: &mut Requests) {
        let is_typing = self.ctx.text_edit_focused();
        let belongs_to_the_field = |command| match command {
            Command::Close => is_typing,
            Command::Undo | Command::Redo => is_typing && !is_typing_in_a_set(&self.ctx),
            _ => false,
        };
        for (command, shortcut) in
            Command::shortcuts(self.view).filter(|(command, _)| !belongs_to_the_field(*command))
        {
            if self.ctx.input_mut(|input| input.consume_shortcut(&shortcut)) {
                requests.push(command);
            }
        }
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

    // The page's colour. Without a GPU, clearing to it is far cheaper than painting it.
    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        Palette::for_theme(self.ctx.theme()).page.to_normalized_gamma_f32()
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.tailor.runner.stop();
        self.keep_settings_at_exit();
        // Some ways of quitting, such as logging out, do not wait for the question about unsaved sets.
        if !self.has_unsaved_sets() {
            self.rescue.end();
        }
    }
}
