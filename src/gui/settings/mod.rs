//! Carries the window's state from one run to the next.

mod file;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use egui::ThemePreference;

use super::app::App;
use super::opening::{Arrival, Input};
use super::workspace::{DeviceKey, Place, Selection, Workspace};
use crate::store::{self, WriteError};
pub use file::Settings;
use file::{Bookmark, Theme};

/// Dragging the window's edge changes the settings in every frame.
const LEAST_PAUSE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Keeper {
    /// `None` where there is no place, or the file there must be left alone.
    file: Option<SettingsFile>,
    complaint: Option<String>,
    pub kept: Settings,
    written_at: Option<Instant>,
    /// The last run's devices are still being loaded, and the user has not chosen others.
    restoring: bool,
    restored_at_revision: u64,
}

#[derive(Clone)]
struct SettingsFile {
    path: PathBuf,
    /// When the settings on disk were current, so that a slow write cannot undo a later one.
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

impl Keeper {
    pub fn load(data_folder: Option<&Path>) -> Self {
        let Some(path) = data_folder.map(file::path_within) else { return Self::default() };
        match Settings::load(&path) {
            Ok(kept) => {
                Self { file: Some(SettingsFile { path, newest: Arc::default() }), kept, ..Self::default() }
            }
            Err(why) => {
                let complaint =
                    format!("Settings are not kept until {} is mended or removed: {why}", path.display());
                Self { complaint: Some(complaint), ..Self::default() }
            }
        }
    }

    pub fn stop_restoring(&mut self) {
        self.restoring = false;
    }
}

/// JSON cannot hold a path that is not Unicode.
fn storable(path: &Path) -> Option<PathBuf> {
    path.to_str().map(PathBuf::from)
}

fn bookmark(workspace: &Workspace, key: DeviceKey) -> Option<Bookmark> {
    let (place, at) = (&workspace.source(key.source)?.place, workspace.device(key)?);
    Some(Bookmark {
        file: if *place == Place::Live { None } else { Some(storable(place.path()?)?) },
        platform: at.platform.name().into(),
        device: at.device.name().into(),
        position: key.position.to_string(),
    })
}

fn find(workspace: &Workspace, bookmark: &Bookmark) -> Option<DeviceKey> {
    let source = match &bookmark.file {
        Some(path) => [Place::File, Place::Library, Place::InFolder]
            .iter()
            .find_map(|place| workspace.at(&place(path.clone()))),
        None => workspace.at(&Place::Live),
    };
    source?.find(&bookmark.device, &bookmark.platform, bookmark.position.parse().unwrap_or_default())
}

impl App {
    pub fn restore_settings(&mut self) {
        let settings = self.keeper.kept.clone();
        self.ctx.set_theme(match settings.theme {
            Theme::Light => ThemePreference::Light,
            Theme::Dark => ThemePreference::Dark,
            Theme::System => ThemePreference::System,
        });
        (self.view, self.last_folder, self.anonymous) =
            (settings.view, settings.last_folder, settings.anonymous_reports);
        (self.inspect.open_panels, self.compare.options) = (settings.open_panels, settings.compare);
        (self.recent, self.keeper.restoring) = (settings.recent, true);

        self.open(
            settings.open.into_iter().chain(settings.tailoring_sets).map(Input::File).collect(),
            Arrival::Restored,
        );
        if let Some(complaint) = self.keeper.complaint.take() {
            self.notices.fail(complaint);
        }
    }

    /// Selects and ticks the last run's devices as their sources arrive.
    pub fn restore_choices(&mut self) {
        let (keeper, workspace) = (&mut self.keeper, &mut self.workspace);
        if keeper.restoring
            && std::mem::replace(&mut keeper.restored_at_revision, workspace.revision())
                != workspace.revision()
        {
            let found = |bookmark: &Bookmark| find(workspace, bookmark);
            let (selected, baseline) = (
                keeper.kept.selected.as_ref().and_then(found),
                keeper.kept.baseline.as_ref().and_then(found),
            );
            let ticked: Vec<DeviceKey> = keeper.kept.ticked.iter().filter_map(found).collect();
            workspace.ticked.clear();
            ticked.into_iter().for_each(|key| workspace.tick(key, true));
            workspace.baseline = baseline;
            if let Some(key) = selected.filter(|_| !workspace.has_choice()) {
                workspace.select(Selection::Device(key));
            }
        }
        keeper.restoring &= self.probing || self.shelf.scanning || !self.loads.is_empty();
    }

    fn settings(&self) -> Settings {
        let (workspace, kept) = (&self.workspace, &self.keeper.kept);
        let files = workspace
            .sources()
            .filter(|it| matches!(it.place, Place::File(_)))
            .filter_map(|it| it.place.path());
        let folders = workspace.folders().map(|(_, folder)| folder.path.as_path());
        let needs = self.check.own.iter().rev().filter_map(|(_, path)| path.as_deref());
        let size = self.ctx.input(|input| {
            let fills_screen =
                input.viewport().maximized == Some(true) || input.viewport().fullscreen == Some(true);
            (!fills_screen).then(|| input.viewport_rect().size())
        });
        let size = size.map(|size| size * self.ctx.zoom_factor());
        let mut now = Settings {
            theme: match self.ctx.options(|options| options.theme_preference) {
                ThemePreference::Light => Theme::Light,
                ThemePreference::Dark => Theme::Dark,
                ThemePreference::System => Theme::System,
            },
            window_size: size.map_or(kept.window_size, |size| [size.x.round() as u16, size.y.round() as u16]),
            view: self.view,
            open: files.chain(folders).chain(needs).filter_map(storable).collect(),
            tailoring_sets: self
                .tailor
                .sets
                .iter()
                .filter_map(|editor| storable(editor.path.as_ref()?))
                .collect(),
            recent: self.recent.iter().filter_map(|path| storable(path)).collect(),
            last_folder: self.last_folder.as_deref().and_then(storable),
            selected: workspace.selected_device().and_then(|key| bookmark(workspace, key)),
            ticked: workspace.ticked.iter().filter_map(|key| bookmark(workspace, *key)).collect(),
            baseline: workspace.baseline.and_then(|key| bookmark(workspace, key)),
            open_panels: self.inspect.open_panels.clone(),
            compare: self.compare.options.clone(),
            anonymous_reports: self.anonymous,
            extra: kept.extra.clone(),
        };
        // What has not arrived yet must not be forgotten.
        if self.keeper.restoring || self.loads.iter().any(|load| load.arrival == Arrival::Restored) {
            (now.open, now.tailoring_sets) = (kept.open.clone(), kept.tailoring_sets.clone());
        }
        if self.keeper.restoring {
            (now.selected, now.ticked, now.baseline) =
                (kept.selected.clone(), kept.ticked.clone(), kept.baseline.clone());
        }
        now
    }

    /// Writes them soon after each change, so that a crash or a power cut loses little.
    pub fn keep_settings(&mut self) {
        let Some(file) = self.keeper.file.clone() else { return };
        let settings = self.settings();
        if settings == self.keeper.kept {
            return;
        }
        if let Some(wait) = self.keeper.written_at.and_then(|at| LEAST_PAUSE.checked_sub(at.elapsed())) {
            return self.ctx.request_repaint_after(wait.max(LEAST_PAUSE / 2));
        }
        let now = Instant::now();
        (self.keeper.kept, self.keeper.written_at) = (settings.clone(), Some(now));
        self.jobs.run(
            move || file.write(&settings, now),
            |app, written| {
                if let Err(error) = written {
                    app.keeper.file = None;
                    app.notices.fail(format!("Settings are not kept: {error}"));
                }
            },
        );
    }

    /// Only what has changed, so that quitting does not undo another copy's settings.
    pub fn keep_settings_at_exit(&self) {
        let (keeper, settings) = (&self.keeper, self.settings());
        let taken = if settings == keeper.kept { keeper.written_at } else { Some(Instant::now()) };
        if let Some(Err(error)) =
            keeper.file.as_ref().zip(taken).map(|(file, taken)| file.write(&settings, taken))
        {
            eprintln!("clscope: settings are not kept: {error}");
        }
    }
}
