//! clscope's files on disk. They are written so that a failure never harms what was there.

pub mod library;
pub mod recovery;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use etcetera::BaseStrategy;

use crate::import;
use crate::progress::Progress;

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {source}", path.display())]
pub struct WriteError {
    pub path: PathBuf,
    pub source: io::Error,
}

/// A file's bytes, within the size limit.
pub fn read(path: &Path, progress: &Progress) -> Result<Vec<u8>, import::Error> {
    let file = fs::File::open(path)?;
    import::read_stream(&file, Some(file.metadata()?.len()), progress)
}

/// Replaces the file in one step, or leaves it as it was.
pub fn write(path: &Path, content: &[u8]) -> Result<(), WriteError> {
    replace(path, content).map_err(|source| WriteError { path: path.to_owned(), source })
}

/// As [`write`], for a file that the user asked for, which the activity log lists.
pub fn save(path: &Path, content: &[u8]) -> Result<(), WriteError> {
    let written = write(path, content);
    crate::activity::saved(path, written.as_ref().map(|()| content.len()).map_err(|error| &error.source));
    written
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    match fs::metadata(path) {
        // A pipe or a device such as /dev/stdout must be written to, not replaced.
        Ok(existing) if !existing.is_file() => return fs::write(path, content),
        // Renaming would get round the file's own protection.
        Ok(existing) if existing.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        _ => {}
    }
    // Through a symbolic link, so that the link stays one.
    let mut file = AtomicWriteFile::open(fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()))?;
    file.write_all(content)?;
    file.commit()
}

/// A name that every system accepts, from a device's or a set's title.
pub fn file_name(title: &str, extension: &str) -> String {
    let title = title.to_lowercase().replace("(r)", "").replace("(tm)", "");
    let words: Vec<&str> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").chars().take(50).collect();
    format!("{}.{extension}", if stem.is_empty() { "untitled" } else { stem.trim_end_matches('-') })
}

/// Where the library and the settings are kept. `None` for a user without a home.
pub fn data_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("CLSCOPE_DATA_DIR").filter(|folder| !folder.is_empty());
    let usual = || Some(etcetera::base_strategy::choose_native_strategy().ok()?.data_dir().join("clscope"));
    chosen.and_then(|folder| std::path::absolute(folder).ok()).or_else(usual)
}
