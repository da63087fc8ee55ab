//! Temporary folders that never stay for good.
//!
//! One is removed when it is dropped, and when Ctrl-C or a like signal ends the process. One that a kill or a
//! power cut left behind is removed when the next is made.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

#[cfg(unix)]
pub use signals::is_ignored;

const PREFIX: &str = "clscope-scratch-";
const LOCK: &str = ".lock";

/// The folders of this process.
static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub struct Scratch {
    path: PathBuf,
    lock: Option<File>,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        #[cfg(unix)]
        signals::watch();
        Self::within(&std::env::temp_dir())
    }

    fn within(root: &Path) -> io::Result<Self> {
        remove_abandoned(root);
        let mut scratch = {
            let mut live = live();
            let path = tempfile::Builder::new().prefix(PREFIX).tempdir_in(root)?.keep();
            live.push(path.clone());
            Self { path, lock: None }
        };
        let lock = scratch.lock.insert(File::create(scratch.path.join(LOCK))?);
        // Where there are no locks, nobody takes the folder for abandoned either.
        let _ = lock.lock();
        writeln!(lock, "{}", std::process::id())?;
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut live = live();
        // Windows keeps a folder while a file in it is open.
        self.lock = None;
        let _ = fs::remove_dir_all(&self.path);
        live.retain(|path| *path != self.path);
    }
}

fn live() -> MutexGuard<'static, Vec<PathBuf>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a file that its maker locks, then writes to, and holds for as long as it is needed.
pub(super) fn is_abandoned(path: &Path) -> bool {
    let is_locked_by_now =
        fs::metadata(path).is_ok_and(|file| file.is_file() && (file.len() > 0 || is_old(path)));
    is_locked_by_now && File::options().write(true).open(path).is_ok_and(|file| file.try_lock().is_ok())
}

/// Old enough that its maker is not just about to lock it.
fn is_old(path: &Path) -> bool {
    let age = fs::metadata(path).ok().and_then(|it| it.modified().ok()?.elapsed().ok());
    age.is_some_and(|age| age > Duration::from_secs(600))
}

fn remove_abandoned(root: &Path) {
    for entry in fs::read_dir(root).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|it| it.is_dir())
        {
            let (folder, lock) = (entry.path(), entry.path().join(LOCK));
            // A driver that was still at work may have made a removed folder again, without the lock.
            if is_abandoned(&lock) || !lock.exists() && is_old(&folder) {
                let _ = fs::remove_dir_all(folder);
            }
        }
    }
}

#[cfg(unix)]
pub mod signals {
    use std::sync::Once;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;

    /// Takes over Ctrl-C and the like signals that would end this process.
    pub fn fatal() -> std::io::Result<Signals> {
        Signals::new([SIGINT, SIGTERM, SIGHUP].into_iter().filter(|signal| !is_ignored(*signal)))
    }

    /// From now on, these signals first remove the folders, and then end the process as they always do.
    pub(super) fn watch() {
        static WATCHING: Once = Once::new();
        WATCHING.call_once(|| {
            let Ok(mut signals) = fatal() else { return };
            std::thread::spawn(move || {
                if let Some(signal) = signals.forever().next() {
                    // Held to the end, so that the interrupted work cannot finish and report.
                    let live = super::live();
                    live.iter().for_each(|folder| _ = std::fs::remove_dir_all(folder));
                    let _ = signal_hook::low_level::emulate_default_handler(signal);
                }
            });
        });
    }

    /// As under `nohup`.
    pub fn is_ignored(signal: libc::c_int) -> bool {
        // SAFETY: without a new action, the call only fills in the old one, for which zeroes are valid.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_folder_clears_away_abandoned_ones_only() {
        let root = tempfile::tempdir().unwrap();
        let in_use = Scratch::within(root.path()).unwrap();
        let folders = ["clscope-scratch-killed", "clscope-scratch-just-made", "clscope-layer-0"]
            .map(|name| root.path().join(name));
        folders.iter().for_each(|folder| fs::create_dir(folder).unwrap());
        [&folders[0], &folders[2]].iter().for_each(|folder| fs::write(folder.join(LOCK), "1\n").unwrap());
        let dropped = Scratch::within(root.path()).unwrap().path().to_owned();
        assert_eq!(folders.map(|folder| folder.exists()), [false, true, true]);
        assert!(in_use.path().exists() && !dropped.exists());
    }
}
