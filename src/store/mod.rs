//! Writing files so that a failure never harms what was there.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {source}", path.display())]
pub struct WriteError {
    pub path: PathBuf,
    pub source: io::Error,
}

/// Replaces the file in one step, or leaves it as it was.
pub fn write(path: &Path, content: &[u8]) -> Result<(), WriteError> {
    replace(path, content).map_err(|source| WriteError { path: path.to_owned(), source })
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
