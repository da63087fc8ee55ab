//! The library: a folder of plain profile files, which several running copies may share.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;

use super::{WriteError, file_name, free_path, save};
use crate::import;
use crate::profile::Profile;
use crate::progress::Progress;
use crate::text::decode;

/// Deleted profiles wait here, so that a deletion can always be undone.
const DELETED: &str = "deleted";

#[derive(Clone)]
pub struct Library {
    folder: PathBuf,
}

/// Tells whether a file has changed since it was read.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp(Option<SystemTime>, u64);

#[derive(Default)]
pub struct Scan {
    pub stamps: HashMap<PathBuf, Stamp>,
    /// The files that are new or have changed.
    pub read: Vec<(PathBuf, Result<Profile, import::Error>)>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: import::Error },
    #[error(transparent)]
    Write(#[from] WriteError),
}

fn read(path: &Path) -> Result<Profile, import::Error> {
    Ok(Profile::from_json(&decode(&super::read(path, &Progress::default())?))?)
}

fn failed(path: &Path) -> impl FnOnce(io::Error) -> WriteError {
    move |source| WriteError { path: path.to_owned(), source }
}

impl Library {
    pub fn within(data_folder: &Path) -> Self {
        Self { folder: data_folder.join("library") }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Lists the library, and reads the files whose stamps are not among `known`.
    pub fn scan(&self, known: &HashMap<PathBuf, Stamp>) -> io::Result<Scan> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Scan::default()),
            entries => entries?,
        };
        let mut stamps = HashMap::new();
        for entry in entries {
            let path = entry?.path();
            let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
            if let Some(file) = fs::metadata(&path).ok().filter(|found| is_json && found.is_file()) {
                stamps.insert(path, Stamp(file.modified().ok(), file.len()));
            }
        }
        let mut changed: Vec<&PathBuf> =
            stamps.keys().filter(|path| known.get(*path) != stamps.get(*path)).collect();
        changed.sort();
        let read = changed.into_par_iter().map(|path| (path.clone(), read(path))).collect();
        Ok(Scan { stamps, read })
    }

    /// Keeps other copies of clscope out until the file is dropped.
    fn lock(&self) -> Result<File, WriteError> {
        let path = self.folder.join(".lock");
        fs::create_dir_all(&self.folder).map_err(failed(&self.folder))?;
        let file = File::options().create(true).append(true).read(true).open(&path).map_err(failed(&path))?;
        match file.lock() {
            // Some network file systems have no locks; working without is better than not working.
            Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(failed(&path)(error)),
            _ => Ok(file),
        }
    }

    pub fn add(&self, profile: &Profile) -> Result<PathBuf, Error> {
        let _lock = self.lock()?;
        let name = file_name(profile.name.as_deref().unwrap_or("profile"), "json");
        let path = free_path(&self.folder, name.as_ref());
        save(&path, profile.to_json().as_bytes())?;
        Ok(path)
    }

    /// Changes the profile as it is on disk now, so that another copy's changes stay.
    pub fn edit(&self, path: &Path, change: impl FnOnce(&mut Profile)) -> Result<(), Error> {
        let _lock = self.lock()?;
        let mut profile = read(path).map_err(|cause| Error::Read { path: path.to_owned(), cause })?;
        change(&mut profile);
        Ok(save(path, profile.to_json().as_bytes())?)
    }

    /// Gives the path to [`Self::restore`] it from.
    pub fn delete(&self, path: &Path) -> Result<PathBuf, Error> {
        self.move_into(&self.folder.join(DELETED), path)
    }

    pub fn restore(&self, deleted: &Path) -> Result<PathBuf, Error> {
        self.move_into(&self.folder, deleted)
    }

    fn move_into(&self, folder: &Path, path: &Path) -> Result<PathBuf, Error> {
        let _lock = self.lock()?;
        fs::create_dir_all(folder).map_err(failed(folder))?;
        let target = free_path(folder, path);
        fs::rename(path, &target).map_err(failed(path))?;
        Ok(target)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(name: &str) -> Profile {
        Profile { name: Some(name.into()), ..Profile::default() }
    }

    #[test]
    fn copies_that_write_at_once_lose_nothing() {
        let data = tempfile::tempdir().unwrap();
        let shared = Library::within(data.path()).add(&named("shared")).unwrap();
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    let library = Library::within(data.path());
                    library.add(&named("node")).unwrap();
                    library.edit(&shared, |profile| profile.notes.get_or_insert_default().push('x')).unwrap();
                });
            }
        });
        assert_eq!(Library::within(data.path()).scan(&HashMap::new()).unwrap().read.len(), 9);
        assert_eq!(read(&shared).unwrap().notes.as_deref(), Some("xxxxxxxx"));
    }

    #[test]
    fn restoring_never_replaces_a_newer_profile_of_the_same_name() {
        let data = tempfile::tempdir().unwrap();
        let library = Library::within(data.path());
        let deleted = library.delete(&library.add(&named("../node")).unwrap()).unwrap();
        let newer = library.add(&named("Node")).unwrap();
        assert_eq!(newer, library.folder().join("node.json"));
        let restored = library.restore(&deleted).unwrap();
        assert_eq!([read(&restored).unwrap(), read(&newer).unwrap()], [named("../node"), named("Node")]);
    }

    #[test]
    fn a_second_scan_reads_only_what_changed() {
        let data = tempfile::tempdir().unwrap();
        let library = Library::within(data.path());
        let [_, second] = ["a", "b"].map(|name| library.add(&named(name)).unwrap());
        let known = library.scan(&HashMap::new()).unwrap().stamps;
        library.edit(&second, |profile| profile.notes = Some("moved to rack 4".into())).unwrap();
        let scan = library.scan(&known).unwrap();
        assert_eq!((scan.stamps.len(), scan.read.len(), &scan.read[0].0), (2, 1, &second));
    }
}
