//! What a path that is to be written turns out to be.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub enum Target {
    /// A descriptor, pipe or device. What it has taken already stays.
    Stream(File),
    /// A plain file or a free name, at the end of any links.
    File(PathBuf),
}

impl Target {
    pub fn find(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        // One link at a time, since the last may dangle, and one on the way may stand for a descriptor.
        for _ in 0..MOST_LINKS {
            #[cfg(unix)]
            if let Some(stream) = unix::descriptor_named(&path) {
                return stream.map(Self::Stream);
            }
            match fs::read_link(&path) {
                Ok(next) => path = folder_of(&path).join(next),
                Err(_) => return Self::at(path),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }

    fn at(path: PathBuf) -> io::Result<Self> {
        let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        if names_a_folder || path.is_dir() {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "it names a folder, not a file"));
        }
        let Ok(found) = fs::metadata(&path) else { return Ok(Self::File(path)) };
        #[cfg(unix)]
        if let Some(stream) = unix::standard_stream_into(&found) {
            return Ok(Self::Stream(stream));
        } else if std::os::unix::fs::FileTypeExt::is_block_device(&found.file_type()) {
            return Err(io::Error::other("it is a disk, whose content would be lost"));
        }
        if found.is_file() {
            Ok(Self::File(path))
        } else {
            File::options().write(true).open(path).map(Self::Stream)
        }
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, File, Metadata};
    use std::io;
    use std::os::fd::{FromRawFd, RawFd};
    use std::os::unix::fs::MetadataExt;
    use std::path::Path;

    /// For `/dev/fd/N` and `/proc/PID/fd/N`. Opening our own anew would give it a position of its own, and the
    /// shell's next line would land on top of ours.
    pub fn descriptor_named(path: &Path) -> Option<io::Result<File>> {
        let number: RawFd = path.file_name()?.to_str()?.parse().ok()?;
        let folder = fs::canonicalize(super::folder_of(path)).ok()?;
        let is_own = folder == Path::new("/dev/fd")
            || fs::canonicalize("/proc/self").is_ok_and(|own| folder.starts_with(own));
        let holds_descriptors = folder.ends_with("fd") && (is_own || folder.starts_with("/proc"));
        holds_descriptors
            .then(|| if is_own { duplicate(number) } else { File::options().append(true).open(path) })
    }

    /// Standard output or error, where the shell has pointed it at this file. Replacing the file would lose
    /// all that goes there before and after.
    pub fn standard_stream_into(file: &Metadata) -> Option<File> {
        let is_same = |other: Metadata| (other.dev(), other.ino()) == (file.dev(), file.ino());
        let mut streams = [libc::STDOUT_FILENO, libc::STDERR_FILENO].into_iter().flat_map(duplicate);
        streams.find(|stream| stream.metadata().is_ok_and(is_same))
    }

    fn duplicate(number: RawFd) -> io::Result<File> {
        // SAFETY: any number may be asked for, and a new descriptor belongs to nobody else.
        match unsafe { libc::fcntl(number, libc::F_DUPFD_CLOEXEC, 0) } {
            -1 => Err(io::Error::last_os_error()),
            copy => Ok(unsafe { File::from_raw_fd(copy) }),
        }
    }
}
