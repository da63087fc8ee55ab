//! Keeps the workspace in step with the library's folder, and changes that folder. All disk access happens
//! in tasks, and each change is followed by a scan.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use egui::Context;

use super::editing::Editing;
use crate::gui::requests::Requests;
use crate::gui::task::Task;
use crate::gui::workspace::{LoadedSource, Place, Workspace};
use crate::profile::Profile;
use crate::source::file_title;
use crate::store::library::{Error, Library, Scan, Stamp};

#[derive(Default)]
pub struct LibraryFolder {
    /// `None` if there is no data folder.
    library: Option<Library>,
    stamps: HashMap<PathBuf, Stamp>,
    /// Files that cannot be read, and why. They are left alone.
    damaged: BTreeMap<PathBuf, String>,
    /// Newest last.
    deleted: Vec<Deleted>,
    scanning: Task<Scan>,
    /// A scan was asked for during another, which may have missed the change.
    scan_again: bool,
    changes: Vec<Change>,
}

struct Deleted {
    title: String,
    moved_to: PathBuf,
}

/// A change under way.
struct Change {
    task: Task<Option<Deleted>>,
    /// What the status bar says if it succeeds.
    notice: String,
    /// What the user typed, to give back if it fails.
    typed: Option<Editing>,
}

impl LibraryFolder {
    pub fn within(data_folder: Option<&Path>) -> Self {
        Self { library: data_folder.map(Library::within), ..Self::default() }
    }

    pub fn path(&self) -> Option<&Path> {
        self.library.as_ref().map(Library::folder)
    }

    pub fn damaged(&self) -> &BTreeMap<PathBuf, String> {
        &self.damaged
    }

    /// The title of what [`Self::undo_delete`] would restore.
    pub fn last_deleted(&self) -> Option<&str> {
        self.deleted.last().map(|deleted| deleted.title.as_str())
    }

    pub fn is_scanning(&self) -> bool {
        self.scanning.is_pending()
    }

    /// Reads the files that are new or have changed, including those written by other running copies.
    pub fn scan(&mut self, ctx: &Context) {
        self.scan_again = self.is_scanning();
        let Some(library) = self.library.clone().filter(|_| !self.scan_again) else { return };
        let mut known = self.stamps.clone();
        // Damaged files are always read again, since mending a file's permissions does not change its stamp.
        known.retain(|path, _| !self.damaged.contains_key(path));
        self.scanning = Task::start(ctx, "Reading the library", move |_| {
            library.scan(&known).map_err(|error| {
                format!("Cannot read the library in {}: {error}", library.folder().display())
            })
        });
    }

    /// Polls the tasks. Gives back an edit that could not be written, so that the typing is not lost.
    pub fn update(
        &mut self,
        ctx: &Context,
        workspace: &mut Workspace,
        requests: &mut Requests,
    ) -> Option<Editing> {
        match self.scanning.outcome() {
            Some(Ok(scan)) => self.apply_scan(scan, workspace),
            Some(Err(failure)) => requests.fail(failure),
            None => {}
        }
        let mut unsaved = None;
        self.changes.retain_mut(|change| {
            match change.task.outcome() {
                None => return true,
                Some(Ok(deleted)) => {
                    self.deleted.extend(deleted);
                    requests.tell(&change.notice);
                }
                Some(Err(failure)) => {
                    unsaved = change.typed.take().or(unsaved.take());
                    requests.fail(failure);
                }
            }
            self.scan_again = true;
            false
        });
        if self.scan_again {
            self.scan(ctx);
        }
        unsaved
    }

    fn apply_scan(&mut self, scan: Scan, workspace: &mut Workspace) {
        let known = std::mem::replace(&mut self.stamps, scan.stamps);
        let mut gone: Vec<PathBuf> =
            known.into_keys().filter(|path| !self.stamps.contains_key(path)).collect();
        self.damaged.retain(|path, _| self.stamps.contains_key(path));
        for (path, read) in scan.read {
            match read {
                Ok(profile) => {
                    self.damaged.remove(&path);
                    let title = profile.name.clone().filter(|name| !name.trim().is_empty());
                    let title = title.unwrap_or_else(|| file_title(&path));
                    workspace.put(Place::Library(path), &title, profile);
                }
                Err(error) => {
                    self.damaged.insert(path.clone(), error.to_string());
                    gone.push(path);
                }
            }
        }
        for path in gone {
            if let Some(source) = workspace.at(&Place::Library(path)) {
                workspace.close(source.id);
            }
        }
    }

    pub fn add(&mut self, ctx: &Context, profile: Profile) {
        let notice = format!("Added “{}” to the library", profile.name.as_deref().unwrap_or_default());
        self.change(ctx, notice, None, move |library| library.add(&profile).map(|_| None));
    }

    pub fn edit(&mut self, ctx: &Context, source: &LoadedSource, editing: Editing) {
        let Some(path) = source.place.path().map(Path::to_owned) else { return };
        let [name, notes] = editing.changes();
        let edit = |profile: &mut Profile| {
            profile.name = name.or(profile.name.take());
            profile.notes = notes.or(profile.notes.take()).filter(|notes| !notes.is_empty());
        };
        let notice = "Saved the name and notes".into();
        self.change(ctx, notice, Some(editing), move |library| library.edit(&path, edit).map(|()| None));
    }

    pub fn delete(&mut self, ctx: &Context, source: &LoadedSource) {
        let Some(path) = source.place.path().map(Path::to_owned) else { return };
        let title = source.title.clone();
        self.change(ctx, format!("Deleted “{title}”"), None, move |library| {
            Ok(Some(Deleted { title, moved_to: library.delete(&path)? }))
        });
    }

    pub fn undo_delete(&mut self, ctx: &Context) {
        let Some(Deleted { title, moved_to }) = self.deleted.pop() else { return };
        self.change(ctx, format!("Restored “{title}”"), None, move |library| {
            library.restore(&moved_to).map(|_| None)
        });
    }

    fn change(
        &mut self,
        ctx: &Context,
        notice: String,
        typed: Option<Editing>,
        change: impl FnOnce(&Library) -> Result<Option<Deleted>, Error> + Send + 'static,
    ) {
        const NO_FOLDER: &str =
            "There is no home folder to keep a library in. Set CLSCOPE_DATA_DIR to a folder.";
        let library = self.library.clone();
        let task = Task::start(ctx, "Changing the library", move |_| {
            change(&library.ok_or(NO_FOLDER)?).map_err(|error| format!("The library is unchanged: {error}"))
        });
        self.changes.push(Change { task, notice, typed });
    }
}
