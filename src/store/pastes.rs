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

    /// The file is named after the time and the `subject`, such as the first device.
    pub fn keep(&self, text: &str, subject: &str) -> Result<PathBuf, WriteError> {
        fs::create_dir_all(&self.folder)
            .map_err(|source| WriteError { path: self.folder.clone(), source })?;
        let now = jiff::Zoned::now();
        let name = format!("pasted {} {}", now.strftime("%Y-%m-%d %H.%M"), file_name(subject, "txt"));
        let path = free_path(&self.folder, name.as_ref());
        write(&path, text.as_bytes())?;
        Ok(path)
    }
}
