//! Pasted dumps, kept as files so that they can be opened again.

use std::fs;
use std::path::{Path, PathBuf};

use super::{WriteError, file_name, free_path, write};

#[derive(Clone)]
pub struct Pastes {
    folder: PathBuf,
}

impl Pastes {
    pub fn within(data_folder: &Path) -> Self {
        Self { folder: data_folder.join("pasted") }
    }

    /// The file is named after the time and the `subject`, such as a device. The same text is kept only once.
    pub fn keep(&self, text: &str, subject: &str) -> Result<PathBuf, WriteError> {
        let mut folder = fs::DirBuilder::new();
        // A pasted log may hold more than its dump.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        let made = folder.recursive(true).create(&self.folder).and_then(|()| fs::read_dir(&self.folder));
        let earlier = made.map_err(|source| WriteError { path: self.folder.clone(), source })?;
        let same = (earlier.flatten())
            .filter(|entry| entry.metadata().is_ok_and(|it| it.len() == text.len() as u64))
            .find(|entry| fs::read(entry.path()).is_ok_and(|bytes| bytes == text.as_bytes()));
        if let Some(entry) = same {
            return Ok(entry.path());
        }
        let now = jiff::Zoned::now();
        let name = format!("pasted {} {}", now.strftime("%Y-%m-%d %H.%M"), file_name(subject, "txt"));
        let path = free_path(&self.folder, name.as_ref());
        write(&path, text.as_bytes())?;
        Ok(path)
    }
}
