//! The shell. [`App`] owns the workspace, the services, the panels and the views, and is the only part
//! that knows them all.
//!
//! A frame has three steps: poll the tasks, draw, and carry out the requests. The third is in
//! `actions.rs`, which hands on to `commands.rs` and `files.rs`.

mod actions;
mod commands;
mod files;

use std::path::PathBuf;

use egui::{CentralPanel, Context, Event, Frame, Ui, ViewportCommand};

use super::commands::{Command, View};
use super::host::Host;
use super::panels::connect::Connect;
use super::panels::help::Help;
use super::panels::notices::Notices;
use super::panels::palette::CommandPalette;
use super::panels::path_dialog::PathDialog;
use super::panels::reference_picker::ReferencePicker;
use super::panels::sidebar::Sidebar;
use super::panels::status_bar::StatusBar;
use super::panels::top_bar::{self, TopBar};
use super::panels::{activity_log, drop_target};
use super::requests::{Request, Requests, Save};
use super::services::live::LiveDevices;
use super::services::opening::{OpenReason, Opener};
use super::services::references::References;
use super::services::settings::{Settings, SettingsStore, storable};
use super::task::{self, Task};
use super::theme::{self, Palette};
use super::views::check::Check;
use super::views::compare::Compare;
use super::views::doctor::Doctor;
use super::views::inspect::Inspect;
use super::views::library::LibraryView;
use super::views::measure::Measure;
use super::views::tailor::{CloseReason, Tailor, is_typing_in_a_set};
use super::workspace::Workspace;
use crate::source::Input;

pub struct App {
    ctx: Context,
    workspace: Workspace,
    view: View,
    /// The text of the search field.
    query: String,
    /// Whether reports leave out what would identify the machine.
    anonymous: bool,
    data_folder: Option<PathBuf>,
    /// One-off work such as saving or merging. Each task gives the request that follows from it.
    tasks: Vec<Task<Request>>,

    live: LiveDevices,
    opener: Opener,
    references: References,
    settings: SettingsStore,

    sidebar: Sidebar,
    notices: Notices,
    path_dialog: PathDialog<PathUse>,
    palette: Option<CommandPalette>,
    reference_picker: Option<ReferencePicker>,
    help: Option<Help>,
    connect: Connect,
    shows_log: bool,

    inspect: Inspect,
    measure: Measure,
    compare: Compare,
    tailor: Tailor,
    check: Check,
    doctor: Doctor,
    library: LibraryView,
}

/// What the user is choosing a path for.
enum PathUse {
    Open(OpenReason),
    Save(Box<Save>),
    Program,
    RunFolder,
    Collection,
}

impl App {
    /// Starts the probe and the library scan, and opens the last run's files and then `inputs`.
    pub fn new(ctx: &Context, host: Host, settings: SettingsStore, inputs: Vec<Input>) -> Self {
        let saved = settings.saved().clone();
        theme::install(ctx);
        ctx.set_theme(saved.theme);
        let mut app = Self {
            ctx: ctx.clone(),
            workspace: Workspace::default(),
            view: saved.view,
            query: String::new(),
            anonymous: saved.anonymous_reports,
            data_folder: host.data_folder.clone(),
            tasks: Vec::new(),
            live: LiveDevices::new(host.probe.clone()),
            opener: Opener::new(saved.recent, host.data_folder.as_deref()),
            references: References::default(),
            settings,
            sidebar: Sidebar::default(),
            notices: Notices::default(),
            connect: Connect::new(&host),
            path_dialog: PathDialog::new(host.dialog, saved.last_folder),
            palette: None,
            reference_picker: None,
            help: None,
            shows_log: false,
            inspect: Inspect::new(saved.open_panels),
            measure: Measure::new(host.measure),
            compare: Compare::new(saved.compare),
            tailor: Tailor::new(ctx, host.data_folder.as_deref(), host.probe, host.launch),
            check: Check::default(),
            doctor: Doctor::new(host.gather),
            library: LibraryView::new(host.data_folder.as_deref(), saved.library),
        };
        app.live.refresh(ctx, &app.workspace);
        app.library.scan(ctx);
        if app.settings.needs_references() {
            app.references.load(ctx);
        }
        app.open_files([saved.open, saved.tailoring_sets].concat(), OpenReason::Restored);
        app.opener.open(ctx, inputs, OpenReason::Argument);
        app
    }

    pub fn frame(&mut self, ui: &mut Ui) {
        let (was_in_library, mut requests) = (self.view == View::Library, Requests::default());
        ui.input(|input| self.notices.note_input(&input.events));
        self.poll_tasks();
        self.draw(ui, &mut requests);
        let query_before = self.query.clone();
        self.act_on_all(&mut requests);
        self.notices.follow((self.view, self.workspace.selection()));
        self.workspace.open_chosen_references();
        if self.offers_references() {
            self.references.load(&self.ctx);
        }
        // The library and the properties share the search field, but not its text.
        if was_in_library != (self.view == View::Library) && self.query == query_before {
            self.query.clear();
        }
        self.settings.save(&self.ctx, self.current_settings(), &mut requests);
        self.tailor.copy_unsaved_sets(&self.ctx, &mut requests);
        self.act_on_all(&mut requests);
    }

    fn offers_references(&self) -> bool {
        matches!(self.view, View::Tailor | View::Library)
            || self.palette.is_some()
            || self.reference_picker.is_some()
    }

    fn poll_tasks(&mut self) {
        let requests = &mut Requests::default();
        self.live.update(&mut self.workspace, requests);
        self.references.update(&mut self.workspace, requests);
        self.library.update(&self.ctx, &mut self.workspace, requests);
        self.measure.update(&self.ctx, &mut self.workspace, requests);
        self.tailor.update(requests);
        self.doctor.update();
        self.connect.update(requests);
        for outcome in task::take_outcomes(&mut self.tasks) {
            requests.push(outcome.unwrap_or_else(|failure| Request::Fail(failure.to_string())));
        }
        let opened = self.opener.update(requests);
        self.act_on_all(requests);
        opened.into_iter().for_each(|opened| self.receive(opened));

        let is_loading = self.live.is_probing()
            || self.library.is_scanning()
            || self.opener.reading().is_some()
            || self.references.is_loading();
        self.settings.restore_choices(&mut self.workspace, is_loading);
        // Another running copy may have changed the library meanwhile.
        if self.ctx.input(|input| input.events.contains(&Event::WindowFocused(true))) {
            self.library.scan(&self.ctx);
        }
    }

    fn draw(&mut self, ui: &mut Ui, requests: &mut Requests) {
        if self.ctx.memory(|memory| memory.top_modal_layer().is_none()) {
            self.take_shortcuts(requests);
            self.opener.take_drops_and_pastes(&self.ctx, top_bar::search_id());
        }
        let (workspace, recent, probing) = (&self.workspace, self.opener.recent(), self.live.is_probing());
        TopBar { view: self.view, query: &mut self.query, ticks: workspace.ticked.len(), recent }
            .show(ui, requests);
        StatusBar {
            workspace,
            damaged_files: self.library.damaged_files(),
            reading: self.opener.reading(),
            working: self.measure.progress().or_else(|| self.connect.progress()),
            probing,
            notice: self.notices.latest(),
        }
        .show(ui, requests);
        if self.shows_log {
            activity_log::show(ui, requests);
        }
        self.sidebar.show(ui, workspace, probing, requests);
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
            self.notices.show_failures(ui);
            self.tailor.offer_recovered_sets(ui, requests);
            self.show_view(ui, requests);
        });
        drop_target::show(ui);
        self.palette.take_if(|palette| {
            palette.show(&self.ctx, self.view, &self.workspace, self.opener.recent(), requests)
        });
        self.reference_picker.take_if(|picker| picker.show(&self.ctx, self.view, &self.workspace, requests));
        self.help.take_if(|help| help.show(&self.ctx));
        self.connect.show(&self.ctx, requests);
        self.tailor.show_identity_dialog(&self.ctx, &self.workspace, requests);
        self.measure.show_question(&self.ctx, &self.workspace);
        self.tailor.show_questions(&self.ctx, requests);
        if let Some((path_use, paths)) = self.path_dialog.show(&self.ctx, requests) {
            self.use_paths(path_use, paths);
        }
    }

    fn show_view(&mut self, ui: &mut Ui, requests: &mut Requests) {
        let is_probing = self.live.is_probing();
        let Self { workspace, query, anonymous, .. } = self;
        match self.view {
            View::Inspect => self.inspect.show(ui, workspace, is_probing, query, anonymous, requests),
            View::Measure => self.measure.show(ui, workspace, is_probing, requests),
            View::Compare => self.compare.show(ui, workspace, query, anonymous, requests),
            View::Tailor => self.tailor.show(ui, workspace, self.live.settled(workspace), requests),
            View::Check => self.check.show(ui, workspace, requests),
            View::Doctor => self.doctor.show(ui, anonymous, requests),
            View::Library => self.library.show(ui, workspace, query, anonymous, requests),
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

    fn open_files(&mut self, paths: Vec<PathBuf>, reason: OpenReason) {
        self.opener.open(&self.ctx, paths.into_iter().map(Input::File).collect(), reason);
    }

    pub(super) fn current_settings(&self) -> Settings {
        let (needs, sets) = (self.check.files(), self.tailor.files());
        Settings {
            view: self.view,
            recent: self.opener.recent().iter().filter_map(|path| storable(path)).collect(),
            last_folder: self.path_dialog.last_folder.as_deref().and_then(storable),
            open_panels: self.inspect.open_panels().clone(),
            compare: self.compare.options().clone(),
            library: self.library.options().clone(),
            anonymous_reports: self.anonymous,
            ..self.settings.current(&self.ctx, &self.workspace, needs, sets, self.opener.is_restoring())
        }
    }

    pub(super) fn save_settings_at_exit(&self) {
        self.settings.save_at_exit(&self.current_settings());
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }
}

/// What the tests of the window look at, beyond its labels.
#[cfg(test)]
impl App {
    pub fn view(&self) -> View {
        self.view
    }

    pub fn query(&self) -> &str {
        &self.query
    }

    pub fn tailoring_sets(&self) -> Vec<crate::tailor::TailoringSet> {
        self.tailor.sets_in_order()
    }

    pub fn saved_settings(&self) -> &Settings {
        self.settings.saved()
    }

    pub fn set_last_folder(&mut self, folder: PathBuf) {
        self.path_dialog.last_folder = Some(folder);
    }
}

impl eframe::App for App {
    // Not in `ui`, because a minimised window that is asked to close draws no frame.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().close_requested()) && self.tailor.has_unsaved_sets() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            let requests = &mut Requests::default();
            self.tailor.close_set(CloseReason::Quit, requests);
            self.act_on_all(requests);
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
        self.measure.cancel();
        self.tailor.on_exit();
        self.save_settings_at_exit();
        self.connect.on_exit();
    }
}
