//! clscope's files on disk. They are written so that a failure never harms what was there.

pub mod draft;
pub mod inputs;
pub mod library;
pub mod pastes;
pub mod recovery;
pub mod scratch;
mod target;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::import;
use crate::progress::Progress;
use inputs::Spared;
use target::Target;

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

/// Replaces the file in one step, or leaves it as it was. A link stays a link, and a descriptor, pipe or
/// device is written to rather than replaced.
pub fn write(path: &Path, content: &[u8]) -> Result<(), WriteError> {
    put(path, content, &[])
}

/// As [`write`], for a file that the user asked for, which the activity log lists. It is refused where it
/// would destroy one of the command's [`inputs`].
pub fn save(path: &Path, content: &[u8]) -> Result<(), WriteError> {
    save_sparing(path, content, &inputs::noted())
}

/// Fails where [`save`] surely would, for a command that must not learn that at its end.
pub fn check_savable(path: &Path) -> Result<(), WriteError> {
    let checked = Target::find(path).and_then(|target| match target {
        Target::Stream(_) => Ok(()),
        Target::File(file) if file.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Target::File(file) => inputs::check(&file, &[], &inputs::noted()).and_then(|()| {
            let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
            tempfile::tempfile_in(folder.unwrap_or(Path::new("."))).map(drop)
        }),
    });
    checked.map_err(|source| WriteError { path: path.to_owned(), source })
}

/// As [`save`], for the window, whose inputs come and go.
pub fn save_sparing(path: &Path, content: &[u8], spared: &[Spared]) -> Result<(), WriteError> {
    let written = put(path, content, spared);
    crate::activity::saved(path, written.as_ref().map(|()| content.len()).map_err(|error| &error.source));
    written
}

fn put(path: &Path, content: &[u8], spared: &[Spared]) -> Result<(), WriteError> {
    let written = Target::find(path).and_then(|target| match target {
        Target::Stream(stream) => write_stream(stream, content),
        Target::File(file) => inputs::check(&file, content, spared).and_then(|()| replace(&file, content)),
    });
    written.map_err(|source| WriteError { path: path.to_owned(), source })
}

pub fn write_stream(mut stream: impl Write, content: &[u8]) -> io::Result<()> {
    match stream.write_all(content).and_then(|()| stream.flush()) {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if let Some(old) = &old {
        // Renaming would get round the file's own protection.
        let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
        if old.permissions().readonly() || fs::File::options().write(true).open(path).is_err_and(is_denied) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
    }
    draft::put(path, content, |new| old.map_or(Ok(()), |old| take_over_access(new, &old)))
}

fn take_over_access(new: &fs::File, old: &fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, but any member of its group may keep that.
        let _ = fchown(new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(new, None, Some(old.gid())));
    }
    new.set_permissions(old.permissions())
}

/// A name that every system accepts, from a device's or a set's title.
pub fn file_name(title: &str, extension: &str) -> String {
    let title = title.to_lowercase().replace("(r)", "").replace("(tm)", "");
    let words: Vec<&str> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").chars().take(50).collect();
    format!("{}.{extension}", if stem.is_empty() { "untitled" } else { stem.trim_end_matches('-') })
}

/// The file name of `name` in `folder`, or with `-2` and so on where that is taken.
fn free_path(folder: &Path, name: &Path) -> PathBuf {
    let [stem, extension] =
        [name.file_stem(), name.extension()].map(|it| it.unwrap_or_default().to_string_lossy());
    let stems = std::iter::once(stem.to_string()).chain((2..).map(|number| format!("{stem}-{number}")));
    let mut candidates = stems.map(|stem| folder.join(format!("{stem}.{extension}")));
    candidates.find(|path| path.symlink_metadata().is_err()).expect("the numbers never run out")
}

/// Where the library and the settings are kept. `None` for a user without a home.
pub fn data_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("CLSCOPE_DATA_DIR").filter(|folder| !folder.is_empty());
    let usual = || Some(etcetera::base_strategy::choose_native_strategy().ok()?.data_dir().join("clscope"));
    chosen.and_then(|folder| std::path::absolute(folder).ok()).or_else(usual)
}
