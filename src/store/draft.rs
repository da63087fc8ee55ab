//! Puts a file in place in one step, by way of a draft beside it.
//!
//! On Linux the draft has no name until it is complete, so a killed process takes it along. Elsewhere, and on
//! network file systems, it stays behind. Its name says that it is clscope's, and the next write to that
//! folder removes it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use super::scratch::is_abandoned;
use super::target::folder_of;

const MARK: &str = "clscope-draft-";

/// Whatever is at `path` is replaced, even a link. `prepare` sets the new file's permissions.
pub fn put(path: &Path, content: &[u8], prepare: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let folder = folder_of(path);
    remove_abandoned(folder);
    // Not straight to `path`: the library's own draft of `x` is `.x.??????`, as a user's `.x.backup` is.
    let draft = folder.join(format!(".{MARK}{:016x}", fastrand::u64(..)));
    let mut file = AtomicWriteFile::open(&draft).map_err(|error| match error.kind() {
        io::ErrorKind::PermissionDenied => {
            io::Error::new(error.kind(), "Permission denied, as its folder is read-only")
        }
        _ => error,
    })?;
    let in_use = file.as_file().try_clone()?;
    // Where there are no locks, nobody takes a draft for abandoned either.
    let _ = in_use.try_lock();
    prepare(file.as_file())?;
    file.write_all(content)?;
    file.commit().and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))
}

fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_draft = name
            .to_string_lossy()
            .strip_prefix('.')
            .is_some_and(|it| it.trim_start_matches('.').starts_with(MARK));
        if is_draft && entry.file_type().is_ok_and(|kind| kind.is_file()) && is_abandoned(&entry.path()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_removes_abandoned_drafts_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let abandoned = [".clscope-draft-01", "..clscope-draft-02.Ab3dE9"];
        let others = [".clscope-draft-in-use", ".out.backup", "clscope-draft-notes"];
        abandoned.iter().chain(&others).for_each(|name| fs::write(folder.path().join(name), "half").unwrap());
        let in_use = File::open(folder.path().join(others[0])).unwrap();
        in_use.lock().unwrap();
        put(&folder.path().join("out"), b"whole", |_| Ok(())).unwrap();
        let mut left: Vec<_> =
            fs::read_dir(folder.path()).unwrap().map(|it| it.unwrap().file_name()).collect();
        left.sort();
        assert_eq!(left, [others[0], others[1], others[2], "out"]);
    }
}
