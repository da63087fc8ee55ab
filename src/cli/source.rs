//! Where a command's devices and sets come from.

use std::ffi::OsString;

use std::io;
use std::path::{Path, PathBuf};

use super::{Error, tell};
use crate::import::{self, Progress};
use crate::probe;
use crate::profile::Profile;
use crate::tailor::TailoringSet;
use crate::text::counted;
use crate::{activity, store, text};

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
            Self::Live => Ok(activity::probing(|| probe::probe(options, |_| {}))),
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
    parse_input(path, |bytes| import::profile(bytes, &Progress::default()), activity::devices_and_warnings)
}

fn read_folder(folder: &Path) -> Result<Vec<(String, Profile)>, Error> {
    let unreadable = |path: &Path, cause| Error::Read { name: path.display().to_string(), cause };
    let dumps = store::folder::read(folder, &Progress::default());
    let outcome = dumps.as_ref().map(|dumps| counted(dumps.read.len(), "dump"));
    activity::record(activity::Kind::Import, &folder.to_string_lossy(), outcome);
    let dumps = dumps.map_err(|cause| unreadable(folder, cause.into()))?;
    for (path, cause) in dumps.skipped {
        tell(&format!("warning: {}", unreadable(&path, cause)));
    }
    match dumps.read.is_empty() {
        true => Err(Error::Usage(format!("the folder {} holds no dump that can be read", folder.display()))),
        false => {
            Ok(dumps.read.into_iter().map(|(path, profile)| (path.display().to_string(), profile)).collect())
        }
    }
}

pub(super) fn load_set(path: &Path) -> Result<TailoringSet, Error> {
    let mut set = parse_input(
        path,
        |bytes| Ok(TailoringSet::from_json(&text::decode(bytes))?),
        |set| counted(set.rules.len(), "rule"),
    )?;
    set.name =
        set.name.or_else(|| Some(path.file_stem().filter(|stem| *stem != "-")?.to_string_lossy().into()));
    Ok(set)
}

pub(super) fn parse_input<T>(
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, import::Error>,
    describe: impl FnOnce(&T) -> String,
) -> Result<T, Error> {
    let (name, bytes) = match path.as_os_str() == "-" {
        true => ("standard input".into(), import::read_stream(io::stdin().lock(), &Progress::default())),
        false => (path.display().to_string(), import::read_file(path, &Progress::default())),
    };
    let parsed = bytes.and_then(|bytes| parse(&bytes));
    activity::record(activity::Kind::Import, &name, parsed.as_ref().map(describe));
    parsed.map_err(|cause| Error::Read { name, cause })
}
