//! The library in the window: kept in step with its folder, and changed off the UI thread.

mod view;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::app::App;
use super::opening::file_title;
use super::workspace::{Place, Selection, SourceId};
use crate::profile::Profile;
use crate::store::library::{Error, Library, Scan, Stamp};
pub use view::LibraryView;

#[derive(Default)]
pub struct Shelf {
    pub library: Option<Library>,
    stamps: HashMap<PathBuf, Stamp>,
    /// Files that cannot be read, and why. They are left alone.
    damaged: BTreeMap<PathBuf, String>,
    /// The titles and new paths of what was deleted, newest last.
    deleted: Vec<(String, PathBuf)>,
    pub scanning: bool,
    scan_again: bool,
}

pub enum LibraryRequest {
    Add(Selection),
    Edit(view::Editing),
    Delete(SourceId),
    UndoDelete,
}

impl Shelf {
    pub fn within(data_folder: Option<&Path>) -> Self {
        Self { library: data_folder.map(Library::within), ..Self::default() }
    }

    pub fn damaged_files(&self) -> usize {
        self.damaged.len()
    }
}

impl App {
    /// Also picks up what other running copies have done.
    pub fn scan_library(&mut self) {
        let Some(library) = self.shelf.library.clone() else { return };
        if std::mem::replace(&mut self.shelf.scanning, true) {
            self.shelf.scan_again = true;
            return;
        }
        let mut known = self.shelf.stamps.clone();
        // Mending a file's permissions does not change its stamp.
        known.retain(|path, _| !self.shelf.damaged.contains_key(path));
        let scan = move || {
            library.scan(&known).map_err(|error| {
                format!("Cannot read the library in {}: {error}", library.folder().display())
            })
        };
        self.jobs.run(scan, |app, scan| {
            app.shelf.scanning = false;
            match scan {
                Ok(scan) => app.take_scan(scan),
                Err(message) => app.notices.fail(message),
            }
            if std::mem::take(&mut app.shelf.scan_again) {
                app.scan_library();
            }
        });
    }

    fn take_scan(&mut self, scan: Scan) {
        let known = std::mem::replace(&mut self.shelf.stamps, scan.stamps);
        let mut gone: Vec<PathBuf> =
            known.into_keys().filter(|path| !self.shelf.stamps.contains_key(path)).collect();
        self.shelf.damaged.retain(|path, _| self.shelf.stamps.contains_key(path));
        for (path, read) in scan.read {
            match read {
                Ok(profile) => {
                    self.shelf.damaged.remove(&path);
                    let title = profile.name.clone().filter(|name| !name.trim().is_empty());
                    let title = title.unwrap_or_else(|| file_title(&path));
                    self.workspace.put(Place::Library(path), &title, profile);
                }
                Err(error) => {
                    self.shelf.damaged.insert(path.clone(), error.to_string());
                    gone.push(path);
                }
            }
        }
        for path in gone {
            if let Some(source) = self.workspace.at(&Place::Library(path)) {
                self.workspace.close(source.id);
            }
        }
    }

    pub fn change_library(&mut self, request: LibraryRequest) {
        let entry = |id| {
            self.workspace.source(id).and_then(|it| Some((it.title.clone(), it.place.path()?.to_owned())))
        };
        match request {
            LibraryRequest::Add(selection) => {
                let Some(profile) = self.profile_to_keep(selection) else { return };
                let notice =
                    format!("Added “{}” to the library", profile.name.as_deref().unwrap_or_default());
                self.in_library(notice, move |library| library.add(&profile), |_, _| {});
            }
            LibraryRequest::Edit(editing) => {
                let Some((_, path)) = entry(editing.source) else { return };
                let [name, notes] = editing.changes();
                let change = |profile: &mut Profile| {
                    profile.name = name.or(profile.name.take());
                    profile.notes = notes.or(profile.notes.take()).filter(|notes| !notes.is_empty());
                };
                self.in_library(
                    "Saved the name and notes".into(),
                    move |library| library.edit(&path, change),
                    // What was typed must outlive a failed write.
                    |app, saved| app.library.editing = saved.is_none().then_some(editing),
                );
            }
            LibraryRequest::Delete(source) => {
                let Some((title, path)) = entry(source) else { return };
                let notice = format!("Deleted “{title}”");
                self.in_library(
                    notice,
                    move |library| library.delete(&path),
                    |app, path| app.shelf.deleted.extend(path.map(|path| (title, path))),
                );
            }
            LibraryRequest::UndoDelete => {
                let Some((title, path)) = self.shelf.deleted.pop() else { return };
                self.in_library(
                    format!("Restored “{title}”"),
                    move |library| library.restore(&path),
                    |_, _| {},
                );
            }
        }
    }

    fn profile_to_keep(&self, selection: Selection) -> Option<Profile> {
        let source = self.workspace.source(selection.source()?)?;
        let (name, profile) = match selection {
            Selection::Device(key) => {
                (self.workspace.device(key)?.device.name().into(), source.profile.only(&[key.position]))
            }
            _ if source.place == Place::Live => {
                (format!("{}, {}", source.title, jiff::Zoned::now().date()), (*source.profile).clone())
            }
            _ => (source.profile.name.clone().unwrap_or(source.title.clone()), (*source.profile).clone()),
        };
        Some(Profile { name: Some(name), ..profile })
    }

    fn in_library<T: Send + 'static>(
        &mut self,
        notice: String,
        change: impl FnOnce(&Library) -> Result<T, Error> + Send + 'static,
        then: impl FnOnce(&mut App, Option<T>) + Send + 'static,
    ) {
        let Some(library) = self.shelf.library.clone() else {
            return self
                .notices
                .fail("There is no home folder to keep a library in. Set CLSCOPE_DATA_DIR to a folder.");
        };
        self.jobs.run(
            move || change(&library),
            |app, changed| {
                match &changed {
                    Ok(_) => app.notices.tell(notice),
                    Err(error) => app.notices.fail(format!("The library is unchanged: {error}")),
                }
                then(app, changed.ok());
                app.scan_library();
            },
        );
    }
}
