//! Carries the window's state from one run to the next.
//!
//! The app hands [`SettingsStore::save`] its current settings in every frame, and the store writes them
//! when they have changed. A settings file that cannot be read is never overwritten.

mod bookmarks;
mod file;
mod typed;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use egui::Context;

use crate::gui::requests::{Request, Requests};
use crate::gui::task::{Failure, Task};
use crate::gui::workspace::{DeviceKey, Place, Selection, Workspace};
use crate::store::{self, WriteError};
use bookmarks::Bookmark;
pub use bookmarks::storable;
pub use file::Settings;

/// The shortest time between writes. Dragging the window's edge changes the settings in every frame.
const LEAST_PAUSE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct SettingsStore {
    /// `None` if there is no data folder, or the file there must be left alone.
    file: Option<SettingsFile>,
    /// What could not be read in the file, until the user has been told.
    load_error: Option<String>,
    saved: Settings,
    written_at: Option<Instant>,
    writing: Task<()>,
    /// The last run's devices are still being loaded, and the user has not ticked others.
    restoring: bool,
    restored_at_revision: u64,
}

#[derive(Clone)]
struct SettingsFile {
    path: PathBuf,
    /// When the settings on disk were taken, so that a slow write cannot undo the one at exit.
    newest: Arc<Mutex<Option<Instant>>>,
}

impl SettingsFile {
    fn write(&self, settings: &Settings, taken: Instant) -> Result<(), WriteError> {
        let mut newest = self.newest.lock().unwrap_or_else(PoisonError::into_inner);
        if *newest >= Some(taken) {
            return Ok(());
        }
        *newest = Some(taken);
        // If this fails, so does the write, with a better message.
        let _ = self.path.parent().map(std::fs::create_dir_all);
        store::write(&self.path, settings.to_json().as_bytes())
    }
}

impl SettingsStore {
    pub fn load(data_folder: Option<&Path>) -> Self {
        let Some(path) = data_folder.map(file::path_within) else { return Self::default() };
        match Settings::load(&path) {
            Ok(saved) => {
                let complaints: Vec<_> =
                    saved.unknown_words.iter().map(|it| it.complaint.to_string()).collect();
                let load_error = (!complaints.is_empty())
                    .then(|| format!("In {}, {}.", path.display(), complaints.join("; ")));
                let file = Some(SettingsFile { path, newest: Arc::default() });
                Self { file, load_error, saved, restoring: true, ..Self::default() }
            }
            Err(why) => {
                let message =
                    format!("Settings are not kept until {} is mended or removed: {why}", path.display());
                Self { load_error: Some(message), ..Self::default() }
            }
        }
    }

    /// As they were last read or written.
    pub fn saved(&self) -> &Settings {
        &self.saved
    }

    /// Whether the last run ended with a reference device selected or ticked.
    pub fn needs_references(&self) -> bool {
        self.saved.ticked.iter().chain(&self.saved.selected).any(Bookmark::is_of_a_reference)
    }

    pub fn stop_restoring(&mut self) {
        self.restoring = false;
    }

    /// Selects and ticks the last run's devices as their sources arrive, until nothing more is loading.
    pub fn restore_choices(&mut self, workspace: &mut Workspace, is_loading: bool) {
        let revision = workspace.revision();
        if self.restoring && std::mem::replace(&mut self.restored_at_revision, revision) != revision {
            let find = |bookmark: &Bookmark| bookmark.find(workspace);
            let selected = self.saved.selected.as_ref().and_then(find);
            let baseline = self.saved.baseline.as_ref().and_then(find);
            let ticked: Vec<DeviceKey> = self.saved.ticked.iter().filter_map(find).collect();
            workspace.ticked.clear();
            ticked.into_iter().for_each(|key| workspace.tick(key, true));
            workspace.baseline = baseline;
            if let Some(key) = selected.filter(|_| !workspace.has_choice()) {
                workspace.select(Selection::Device(key));
            }
        }
        self.restoring &= is_loading;
    }

    /// The saved settings, brought up to date with the window, the workspace and the files that views have
    /// open. While the last run's files are being reopened, the saved lists stay, so that none is forgotten.
    pub fn current<'p>(
        &self,
        ctx: &Context,
        workspace: &'p Workspace,
        needs_files: impl Iterator<Item = &'p Path>,
        set_files: impl Iterator<Item = &'p Path>,
        is_reopening: bool,
    ) -> Settings {
        let mut now = self.saved.clone();
        now.theme = ctx.options(|options| options.theme_preference).into();
        now.window_size = window_size(ctx).unwrap_or(now.window_size);
        if !self.restoring {
            let bookmark = |key| Bookmark::of(workspace, key);
            now.selected = workspace.selected_device().and_then(bookmark);
            now.ticked = workspace.ticked.iter().copied().filter_map(bookmark).collect();
            now.baseline = workspace.baseline.and_then(bookmark);
        }
        if !self.restoring && !is_reopening {
            let files = workspace.sources().filter(|it| matches!(it.place, Place::File(_)));
            let folders = workspace.folders().filter_map(|(_, folder)| folder.path.as_deref());
            let open = files.filter_map(|it| it.place.path()).chain(folders).chain(needs_files);
            now.open = open.filter_map(storable).collect();
            now.tailoring_sets = set_files.filter_map(storable).collect();
        }
        now
    }

    /// Writes the settings soon after each change, so that a crash or a power cut loses little.
    pub fn save(&mut self, ctx: &Context, mut settings: Settings, requests: &mut Requests) {
        if let Some(message) = self.load_error.take() {
            requests.push(if self.file.is_none() {
                Request::FailForGood(message)
            } else {
                Request::Fail(message)
            });
        }
        if let Some(Err(failure)) = self.writing.outcome() {
            // A disk that refused once would bring the same message back with every change.
            self.file.take_if(|_| matches!(failure, Failure::Error(_)));
            requests.push(Request::FailForGood(failure.to_string()));
        }
        settings.forget_replaced_words();
        let is_due = settings != self.saved && !self.writing.is_pending();
        let Some(file) = self.file.clone().filter(|_| is_due) else { return };
        if let Some(wait) = self.written_at.and_then(|at| LEAST_PAUSE.checked_sub(at.elapsed())) {
            return ctx.request_repaint_after(wait.max(LEAST_PAUSE / 2));
        }
        let now = Instant::now();
        (self.saved, self.written_at) = (settings.clone(), Some(now));
        self.writing = Task::start(ctx, "Saving the settings", move |_| {
            file.write(&settings, now).map_err(|error| format!("Settings are not kept: {error}"))
        });
    }

    /// Writes at once, but only if this run has a change that is not on disk yet. That way, quitting an
    /// untouched window leaves the settings of another running copy alone.
    pub fn save_at_exit(&self, settings: &Settings) {
        let taken = if *settings == self.saved { self.written_at } else { Some(Instant::now()) };
        if let Some(Err(error)) =
            self.file.as_ref().zip(taken).map(|(file, taken)| file.write(settings, taken))
        {
            eprintln!("clscope: settings are not kept: {error}");
        }
    }
}

/// `None` while the window fills the screen, since that is not the size to come back to.
fn window_size(ctx: &Context) -> Option<[u16; 2]> {
    let size = ctx.input(|input| {
        let fills_screen =
            input.viewport().maximized == Some(true) || input.viewport().fullscreen == Some(true);
        (!fills_screen).then(|| input.viewport_rect().size())
    })? * ctx.zoom_factor();
    Some([size.x.round() as u16, size.y.round() as u16])
}
