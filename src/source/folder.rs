//! Reads every dump in a folder and its subfolders, such as those collected from the nodes of a cluster.
//!
//! Files are read on all cores. One that cannot be read is listed with its cause, and the others still open.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::fleet::Roster;
use crate::import::{self, Held, MOST_DUMPS, Part};
use crate::profile::Profile;
use crate::progress::Progress;
use crate::store;

/// What a folder holds, in order of name. The parts of a file of many dumps have paths below that file's.
#[derive(Default)]
pub struct Dumps {
    pub read: Vec<(PathBuf, Profile)>,
    pub skipped: Vec<(PathBuf, import::Error)>,
}

impl Dumps {
    pub(super) fn of(path: &Path, parts: Vec<Part>) -> Self {
        let mut dumps = Self::default();
        dumps.add(path.into(), Ok(Held::Many(parts)));
        dumps
    }

    pub fn extend(&mut self, other: Self) {
        self.read.extend(other.read);
        self.skipped.extend(other.skipped);
    }

    /// The machines that they stand for.
    pub fn roster(&self) -> Roster<'_> {
        Roster::new(
            self.read.iter().map(|(path, profile)| (path.as_path(), profile)),
            self.skipped.iter().map(|(path, cause)| (path.as_path(), cause.to_string())),
        )
    }

    fn add(&mut self, path: PathBuf, held: Result<Held, import::Error>) {
        match held {
            Ok(Held::One(profile)) => self.read.push((path, *profile)),
            Ok(Held::Many(parts)) => {
                for Part { name, profile } in parts {
                    self.add(path.join(name), profile.map(|profile| Held::One(profile.into())));
                }
            }
            Err(error) => self.skipped.push((path, error)),
        }
    }
}

pub(super) fn read(folder: &Path, progress: &Progress) -> Result<Dumps, import::Error> {
    let mut dumps = Dumps::default();
    let files = files_in(folder, &mut dumps)?;
    let done = AtomicUsize::new(0);
    let read_one = |path: &PathBuf| {
        progress.check()?;
        progress.set(done.fetch_add(1, Ordering::Relaxed) as f32 / files.len() as f32);
        import::open(&store::read(path, &Progress::default())?, &Progress::default())
    };
    let profiles: Vec<_> = files.par_iter().map(read_one).collect();
    progress.check()?;
    files.into_iter().zip(profiles).for_each(|(path, held)| dumps.add(path, held));
    Ok(dumps)
}

/// Leaves out hidden entries, links to folders, which can form a loop, and pipes, which would block.
/// A subfolder that cannot be listed is noted in `dumps`.
fn files_in(folder: &Path, dumps: &mut Dumps) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !entry.is_hidden()) {
        match entry.map(|entry| entry.into_path()) {
            // A broken link stays in, so that reading it says what is wrong.
            Ok(path) if path.is_file() || !path.exists() => files.push(path),
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let cause = error.into_io_error().unwrap_or_else(|| io::Error::other("it links to itself"));
                if path == folder {
                    return Err(cause);
                }
                dumps.skipped.push((path, cause.into()));
            }
        }
        if files.len() > MOST_DUMPS {
            return Err(io::Error::other(format!("it holds more than {MOST_DUMPS} files")));
        }
    }
    Ok(files)
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn the_walk_is_in_order_and_leaves_out_what_is_hidden_or_loops() {
        let root = tempfile::Builder::new().prefix(".hidden-itself").tempdir().unwrap();
        let at = |name: &str| root.path().join(name);
        ["b", ".git"].iter().for_each(|name| fs::create_dir(at(name)).unwrap());
        ["c", "b/2", "b/1", "a", ".a", ".git/a"].iter().for_each(|name| fs::write(at(name), "").unwrap());
        for (link, target) in [("b/loop", ".."), ("broken", "gone"), ("d", "a")] {
            symlink(target, at(link)).unwrap();
        }
        let found = files_in(root.path(), &mut Dumps::default()).unwrap();
        assert_eq!(found, ["a", "b/1", "b/2", "broken", "c", "d"].map(at));
        let missing = files_in(&at("gone"), &mut Dumps::default()).unwrap_err();
        assert_eq!(missing.kind(), io::ErrorKind::NotFound);
    }
}
