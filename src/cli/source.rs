//! Where a command's devices and sets come from.

use std::ffi::OsString;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Error, tell};
use crate::import::{self, Progress};
use crate::probe;
use crate::profile::Profile;
use crate::tailor::TailoringSet;
use crate::text;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Live,
    Stdin,
    File(PathBuf),
}

impl From<OsString> for Source {
    fn from(argument: OsString) -> Self {
        match argument.to_str() {
            Some("live") => Self::Live,
            Some("-") => Self::Stdin,
            _ => Self::File(argument.into()),
        }
    }
}

impl Source {
    /// Also tells the source's warnings.
    pub(super) fn load(&self, options: probe::Options) -> Result<Profile, Error> {
        let profile = self.read(options)?;
        profile.warnings.iter().for_each(|warning| tell(&format!("warning: {warning}")));
        Ok(profile)
    }

    fn read(&self, options: probe::Options) -> Result<Profile, Error> {
        match self {
            Self::Live => Ok(probe::probe(options, |_| {})),
            Self::Stdin => read_profile(Path::new("-")),
            Self::File(path) => read_profile(path),
        }
    }

    /// The source's profile with its name, or one for each dump in a folder. Also tells their warnings.
    pub(super) fn load_all(&self, options: probe::Options) -> Result<Vec<(String, Profile)>, Error> {
        let loaded = match self {
            Self::File(folder) if folder.is_dir() => read_folder(folder)?,
            Self::File(path) => vec![(path.display().to_string(), self.read(options)?)],
            Self::Live => vec![("live".into(), self.read(options)?)],
            Self::Stdin => vec![("standard input".into(), self.read(options)?)],
        };
        for (name, profile) in &loaded {
            profile.warnings.iter().for_each(|warning| tell(&format!("warning: {name}: {warning}")));
        }
        Ok(loaded)
    }
}

pub(super) fn one_standard_input(uses: usize) -> Result<(), Error> {
    if uses > 1 { Err(Error::Usage("standard input can stand for only one file".into())) } else { Ok(()) }
}

fn read_profile(path: &Path) -> Result<Profile, Error> {
    parse_input(path, |bytes| import::profile(bytes, &Progress::default()))
}

/// A file that cannot be read is a warning, so that one bad node does not hide a cluster.
fn read_folder(folder: &Path) -> Result<Vec<(String, Profile)>, Error> {
    let files = files_under(folder)?;
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let results: Vec<Result<Profile, Error>> = std::thread::scope(|scope| {
        let share = |files: &[PathBuf]| files.iter().map(|path| read_profile(path)).collect::<Vec<_>>();
        let shares = files.chunks(files.len().div_ceil(threads).max(1));
        let readers: Vec<_> = shares.map(|files| scope.spawn(move || share(files))).collect();
        readers
            .into_iter()
            .flat_map(|reader| reader.join().unwrap_or_else(|panic| resume_unwind(panic)))
            .collect()
    });
    let mut loaded = Vec::new();
    for (path, result) in files.iter().zip(results) {
        match result {
            Ok(profile) => loaded.push((path.display().to_string(), profile)),
            Err(error) => tell(&format!("warning: {error}")),
        }
    }
    match loaded.is_empty() {
        true => Err(Error::Usage(format!("the folder {} holds no dump that can be read", folder.display()))),
        false => Ok(loaded),
    }
}

/// In order of name, subfolders included. Hidden entries are passed over, as are links to folders, which
/// can form a loop, and pipes, which would block.
fn files_under(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries =
        entries.map_err(|cause| Error::Read { name: folder.display().to_string(), cause: cause.into() })?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut files = Vec::new();
    for path in entries.iter().map(fs::DirEntry::path) {
        if path.is_dir() && !path.is_symlink() {
            match files_under(&path) {
                Ok(more) => files.extend(more),
                Err(error) => tell(&format!("warning: {error}")),
            }
        } else if path.is_file() || !path.exists() {
            files.push(path);
        }
    }
    Ok(files)
}

pub(super) fn load_set(path: &Path) -> Result<TailoringSet, Error> {
    let mut set = parse_input(path, |bytes| Ok(TailoringSet::from_json(&text::decode(bytes))?))?;
    set.name =
        set.name.or_else(|| Some(path.file_stem().filter(|stem| *stem != "-")?.to_string_lossy().into()));
    Ok(set)
}

fn parse_input<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, import::Error>) -> Result<T, Error> {
    let (name, bytes) = match path.as_os_str() == "-" {
        true => ("standard input".into(), import::read_stream(io::stdin().lock(), &Progress::default())),
        false => (path.display().to_string(), import::read_file(path, &Progress::default())),
    };
    bytes.and_then(|bytes| parse(&bytes)).map_err(|cause| Error::Read { name, cause })
}
