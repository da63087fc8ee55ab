//! Reading every dump in a folder, as collected from the nodes of a cluster.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io};

use crate::import;
use crate::profile::Profile;
use crate::progress::Progress;
use crate::store::{self, in_parallel};

/// Beyond this, the folder was surely chosen by mistake.
const MOST_FILES: usize = 50_000;

/// In order of name. A file that cannot be read is passed over, so that one bad node does not hide a cluster.
#[derive(Default)]
pub struct Dumps {
    pub read: Vec<(PathBuf, Profile)>,
    pub skipped: Vec<(PathBuf, import::Error)>,
}

pub(super) fn read(folder: &Path, progress: &Progress) -> Result<Dumps, import::Error> {
    let (mut files, mut dumps) = (Vec::new(), Dumps::default());
    gather(folder, &mut files, &mut dumps)?;
    if files.len() > MOST_FILES {
        return Err(io::Error::other(format!("it holds more than {MOST_FILES} files")).into());
    }
    let done = AtomicUsize::new(0);
    let profiles = in_parallel(&files, |path| {
        progress.check()?;
        progress.set(done.fetch_add(1, Ordering::Relaxed) as f32 / files.len() as f32);
        import::profile(&store::read(path, &Progress::default())?, &Progress::default())
    });
    progress.check()?;
    for (path, profile) in files.into_iter().zip(profiles) {
        match profile {
            Ok(profile) => dumps.read.push((path, profile)),
            Err(error) => dumps.skipped.push((path, error)),
        }
    }
    Ok(dumps)
}

/// Subfolders included. Hidden entries are passed over, as are links to folders, which can form a loop,
/// and pipes, which would block.
fn gather(folder: &Path, files: &mut Vec<PathBuf>, dumps: &mut Dumps) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    for path in entries.iter().map(fs::DirEntry::path) {
        if files.len() > MOST_FILES {
            break;
        } else if path.is_dir() && !path.is_symlink() {
            if let Err(error) = gather(&path, files, dumps) {
                dumps.skipped.push((path, error.into()));
            }
        } else if path.is_file() || !path.exists() {
            files.push(path);
        }
    }
    Ok(())
}
