//! The one loader. Both front ends get their devices, tailoring sets and needs from here, and every
//! load is entered in the activity log.
//!
//! A command knows what it wants, and asks for a [`Source::profile`], an [`Input::set`] and so on. What it
//! reads is noted in [`inputs`], so that its output cannot destroy it.
//! The window takes whatever it is given, and lets [`Input::open`] tell from the content.

mod folder;
mod machine;
mod references;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

pub use folder::Dumps;
pub use machine::Machine;
pub use references::{reference_tour, references, references_fitting};

use crate::activity::{self, Kind};
use crate::check::needs::{Needs, is_needs};
use crate::import::Held;
use crate::profile::Profile;
use crate::progress::Progress;
use crate::store::inputs;
use crate::tailor::{self, TailoringSet};
use crate::text::{counted, decode};
use crate::{import, probe, store};

/// What can be read: a file, a folder, text or reference devices.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Stdin,
    /// A file or a folder.
    File(PathBuf),
    Pasted(String),
    /// The reference devices that fit these words, as after `ref:`.
    References(String),
}

/// Where devices come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Live,
    Input(Input),
}

/// What an input turned out to hold.
pub enum Content {
    Devices(Box<Profile>),
    Set(TailoringSet),
    Needs(Needs),
    /// Or a file of many dumps.
    Folder(Dumps),
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read {name}: {cause}")]
pub struct Error {
    pub name: String,
    pub cause: import::Error,
}

impl From<OsString> for Input {
    fn from(argument: OsString) -> Self {
        let is_file = || Path::new(&argument).symlink_metadata().is_ok();
        match argument.to_str().and_then(|text| text.strip_prefix(references::PREFIX)) {
            Some(words) if !is_file() => Self::References(words.into()),
            _ if argument == "-" => Self::Stdin,
            _ => Self::File(argument.into()),
        }
    }
}

impl From<OsString> for Source {
    fn from(argument: OsString) -> Self {
        if argument == "live" { Self::Live } else { Self::Input(argument.into()) }
    }
}

/// This machine's devices. `on_update` gets the profile so far, whenever there is more to show.
pub fn live(options: probe::Options, on_update: impl FnMut(Profile)) -> Profile {
    Machine::probe(options, on_update).into_profile()
}

impl Source {
    pub const STDIN: Self = Self::Input(Input::Stdin);

    pub fn name(&self) -> String {
        match self {
            Self::Live => "live".into(),
            Self::Input(input) => input.name(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Self::Input(Input::File(path)) = self { Some(path) } else { None }
    }

    pub fn profile(&self, options: probe::Options) -> Result<Profile, Error> {
        match self {
            Self::Live => Ok(live(options, |_| {})),
            Self::Input(input) => input.parse(import::profile, activity::devices_and_warnings),
        }
    }

    /// Each dump of a folder, an archive or a log of several senders, or else the one profile under its name.
    pub fn dumps(&self, options: probe::Options) -> Result<Dumps, Error> {
        let name = PathBuf::from(self.name());
        let alone = |profile| Dumps { read: vec![(name.clone(), profile)], skipped: Vec::new() };
        match self {
            Self::Live => self.profile(options).map(alone),
            Self::Input(Input::File(path)) if path.is_dir() => {
                let dumps = folder::read(path, &Progress::default());
                for dumps in dumps.iter() {
                    // A damaged dump is still someone's dump. An earlier report is none.
                    let damaged = dumps
                        .skipped
                        .iter()
                        .filter(|(_, why)| !matches!(why, import::Error::Unrecognised(_)));
                    let paths = dumps.read.iter().map(|(path, _)| path).chain(damaged.map(|(path, _)| path));
                    paths.for_each(|path| inputs::note_file(file_holding(path)));
                }
                logged(self.name(), dumps, describe_dumps)
            }
            Self::Input(input) => Ok(match input.parse(import::open, describe_held)? {
                Held::One(profile) => alone(*profile),
                Held::Many(parts) => Dumps::of(&name, parts),
            }),
        }
    }
}

impl Input {
    /// With the path as it was given.
    pub fn name(&self) -> String {
        match self {
            Self::Stdin => "standard input".into(),
            Self::File(path) => path.display().to_string(),
            Self::Pasted(_) => "pasted text".into(),
            Self::References(words) => format!("{}{words}", references::PREFIX),
        }
    }

    /// As [`Self::name`], but without the folders that lead to a file.
    pub fn title(&self) -> String {
        if let Self::File(path) = self { file_title(path) } else { self.name() }
    }

    /// The absolute path under which it can be opened again. A pipe, as from a shell's `<(…)`, has none.
    pub fn lasting_path(&self) -> Option<PathBuf> {
        let Self::File(path) = self else { return None };
        std::path::absolute(path).ok().filter(|path| path.is_file() || path.is_dir())
    }

    pub fn set(&self) -> Result<TailoringSet, Error> {
        self.parse(|bytes, _| Ok(TailoringSet::from_json(&decode(bytes))?), describe_set)
    }

    pub fn needs(&self) -> Result<Needs, Error> {
        self.parse(|bytes, _| Ok(Needs::from_json(&decode(bytes))?), describe_needs)
    }

    /// Whether it is a file that is meant as a program's needs, well-formed or not.
    pub fn holds_needs(&self) -> bool {
        matches!(self, Self::File(path) if path.is_file())
            && self.bytes(&Progress::default()).is_ok_and(|bytes| is_needs(&decode(&bytes)))
    }

    /// Reads whatever it holds.
    pub fn open(&self, progress: &Progress) -> Result<Content, Error> {
        logged(self.title(), self.content(progress), |content| match content {
            Content::Devices(profile) => activity::devices_and_warnings(profile),
            Content::Set(set) => describe_set(set),
            Content::Needs(needs) => describe_needs(needs),
            Content::Folder(dumps) => describe_dumps(dumps),
        })
    }

    fn content(&self, progress: &Progress) -> Result<Content, import::Error> {
        if let Self::File(path) = self
            && path.is_dir()
        {
            return Ok(Content::Folder(folder::read(&std::path::absolute(path)?, progress)?));
        }
        let bytes = self.bytes(progress)?;
        match import::open(&bytes, progress) {
            Ok(Held::One(profile)) => Ok(Content::Devices(profile)),
            Ok(Held::Many(parts)) => {
                Ok(Content::Folder(Dumps::of(&self.lasting_path().unwrap_or_default(), parts)))
            }
            Err(error) => match decode(&bytes) {
                text if is_needs(&text) => Ok(Content::Needs(Needs::from_json(&text)?)),
                text if tailor::is_set(&text) => Ok(Content::Set(TailoringSet::from_json(&text)?)),
                _ => Err(error),
            },
        }
    }

    fn bytes(&self, progress: &Progress) -> Result<Vec<u8>, import::Error> {
        match self {
            Self::Stdin => import::read_stream(io::stdin().lock(), None, progress),
            Self::File(path) if path.is_dir() => Err(import::Error::Folder),
            Self::File(path) => store::read(path, progress),
            Self::Pasted(text) => Ok(text.as_bytes().into()),
            Self::References(words) => {
                Ok(references::named(words).map_err(io::Error::other)?.to_json().into())
            }
        }
    }

    fn parse<T>(
        &self,
        parse: impl FnOnce(&[u8], &Progress) -> Result<T, import::Error>,
        describe: impl FnOnce(&T) -> String,
    ) -> Result<T, Error> {
        let progress = Progress::default();
        let bytes = self.bytes(&progress).inspect(|bytes| match self {
            Self::Stdin => inputs::note_standard_input(bytes),
            Self::File(path) if path.is_file() => inputs::note_file(path),
            Self::File(_) | Self::Pasted(_) => inputs::note_piped(bytes),
            Self::References(_) => {}
        });
        logged(self.name(), bytes.and_then(|bytes| parse(&bytes, &progress)), describe)
    }
}

pub fn file_title(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}

/// The file itself, or for a part of a file of many dumps, that file.
pub fn file_holding(dump: &Path) -> &Path {
    dump.ancestors().find(|path| path.is_file()).unwrap_or(dump)
}

fn logged<T>(
    name: String,
    read: Result<T, import::Error>,
    describe: impl FnOnce(&T) -> String,
) -> Result<T, Error> {
    activity::record(Kind::Import, &name, read.as_ref().map(describe));
    read.map_err(|cause| Error { name, cause })
}

fn describe_set(set: &TailoringSet) -> String {
    counted(set.rules.len(), "rule")
}

fn describe_needs(needs: &Needs) -> String {
    counted(needs.rules.len(), "rule")
}

fn describe_held(held: &Held) -> String {
    match held {
        Held::One(profile) => activity::devices_and_warnings(profile),
        Held::Many(parts) => counted(parts.len(), "dump"),
    }
}

fn describe_dumps(dumps: &Dumps) -> String {
    counted(dumps.read.len(), "dump")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_past_the_size_limit_is_refused() {
        let sparse = tempfile::NamedTempFile::new().unwrap();
        sparse.as_file().set_len(import::SIZE_LIMIT + 1).unwrap();
        let refusal = Input::File(sparse.path().into()).open(&Progress::default()).err().unwrap();
        assert!(matches!(refusal.cause, import::Error::TooLarge));
    }

    #[test]
    fn a_cancelled_load_gives_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("node.json");
        std::fs::write(&file, Profile::default().to_json()).unwrap();
        for path in [file, folder.path().into()] {
            let (input, progress) = (Input::File(path), Progress::default());
            assert!(input.open(&progress).is_ok());
            progress.cancel();
            assert!(matches!(input.open(&progress).err().unwrap().cause, import::Error::Cancelled(_)));
        }
    }
}
