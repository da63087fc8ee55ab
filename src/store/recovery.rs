//! Copies of unsaved tailoring sets, which outlive a crash.
//!
//! Each running clscope has a folder of plain set files, and holds a lock on it. A folder whose lock is
//! free was left by a run that did not end properly.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::tailor::TailoringSet;
use crate::text::decode;

const LOCK: &str = ".lock";

pub struct Recovery {
    root: PathBuf,
    state: Mutex<State>,
}

enum State {
    Unused,
    Held(Held),
    Ended,
}

/// A run's folder. While this lives, no other copy takes it for abandoned.
pub struct Held {
    folder: PathBuf,
    _lock: File,
}

impl Held {
    fn take(folder: PathBuf) -> io::Result<Self> {
        let lock = File::options().create(true).append(true).read(true).open(folder.join(LOCK))?;
        lock.try_lock()?;
        Ok(Self { folder, _lock: lock })
    }

    fn file(&self, index: usize) -> PathBuf {
        self.folder.join(format!("set-{}.json", index + 1))
    }

    /// `None` if one of them cannot be read, which is then left for the user.
    fn sets(&self) -> Option<Vec<TailoringSet>> {
        let paths = (0..).map(|index| self.file(index)).take_while(|path| path.exists());
        paths.map(|path| TailoringSet::from_json(&decode(&fs::read(path).ok()?)).ok()).collect()
    }

    /// What cannot be removed is offered again, which does no harm.
    pub fn remove(self) {
        let folder = self.folder.clone();
        drop(self);
        let _ = fs::remove_dir_all(folder);
    }
}

impl Recovery {
    pub fn within(data_folder: &Path) -> Self {
        Self { root: data_folder.join("recovery"), state: Mutex::new(State::Unused) }
    }

    /// Replaces this run's copies.
    pub fn keep(&self, sets: &[TailoringSet]) -> io::Result<()> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if matches!(*state, State::Unused) && !sets.is_empty() {
            fs::create_dir_all(&self.root)?;
            *state = State::Held(Held::take(
                tempfile::Builder::new().prefix("run-").tempdir_in(&self.root)?.keep(),
            )?);
        }
        let State::Held(held) = &*state else { return Ok(()) };
        for (index, set) in sets.iter().enumerate() {
            super::write(&held.file(index), set.to_json().as_bytes()).map_err(io::Error::other)?;
        }
        (sets.len()..)
            .map(|index| held.file(index))
            .take_while(|path| path.exists())
            .try_for_each(fs::remove_file)
    }

    pub fn end(&self) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let State::Held(held) = std::mem::replace(&mut *state, State::Ended) {
            held.remove();
        }
    }

    pub fn abandoned(&self) -> Vec<(Held, Vec<TailoringSet>)> {
        let folders = fs::read_dir(&self.root).into_iter().flatten().flatten().map(|entry| entry.path());
        // A folder without a lock file may be one that another copy is just making.
        let free =
            folders.filter(|folder| folder.join(LOCK).exists()).filter_map(|folder| Held::take(folder).ok());
        let mut found = Vec::new();
        for held in free {
            match held.sets() {
                Some(sets) if sets.is_empty() => held.remove(),
                Some(sets) => found.push((held, sets)),
                None => {}
            }
        }
        found
    }
}
