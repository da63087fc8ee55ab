//! The file in which the window's failures can be found later. Nothing is written while all is well.

use std::backtrace::Backtrace;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const NAME: &str = "failures.log";
/// Beyond this the log starts afresh, and the old one is kept beside it.
const MOST_BYTES: u64 = 256 * 1024;

#[derive(Clone)]
pub struct Log(Option<PathBuf>);

impl Log {
    pub fn new(data_folder: Option<PathBuf>) -> Self {
        Self(data_folder.map(|folder| folder.join(NAME)))
    }

    /// Gives the log's path if the entry could be written.
    pub fn append(&self, entry: &str) -> Option<&Path> {
        self.0.as_deref().filter(|path| append(path, entry).is_ok())
    }

    /// From now on and from every thread, including those that the window survives.
    pub fn record_panics(&self) {
        let (log, print) = (self.clone(), std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            log.append(&format!("{panic}\n{}", Backtrace::capture()).replace("\ndisabled backtrace", ""));
            print(panic);
        }));
    }
}

fn append(path: &Path, entry: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    if fs::metadata(path).is_ok_and(|file| file.len() > MOST_BYTES) {
        fs::rename(path, path.with_extension("old.log"))?;
    }
    let heading = format!("{:.0} clscope {}", jiff::Timestamp::now(), env!("CARGO_PKG_VERSION"));
    let mut file = OpenOptions::new().create(true).append(true).open(path)?;
    file.write_all(format!("{heading}\n{entry}\n\n").as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_log_is_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let log = Log::new(Some(folder.path().join("new")));
        log.append("first").unwrap();
        log.append(&"x".repeat(MOST_BYTES as usize)).unwrap();
        let text = fs::read_to_string(log.append("last").unwrap()).unwrap();
        assert!(text.ends_with("\nlast\n\n") && !text.contains("first"));
        assert!(fs::read_to_string(folder.path().join("new/failures.old.log")).unwrap().contains("first"));
    }

    #[test]
    fn a_log_that_cannot_be_written_is_not_named() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert_eq!(Log::new(Some(file.path().to_owned())).append("entry"), None);
        assert_eq!(Log::new(None).append("entry"), None);
    }
}
