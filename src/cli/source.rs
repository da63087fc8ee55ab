//! Where a command's devices and sets come from.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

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
        let read = |path| parse_input(path, |bytes| import::profile(bytes, &Progress::default()));
        let profile = match self {
            Self::Live => probe::probe(options, |_| {}),
            Self::Stdin => read(Path::new("-"))?,
            Self::File(path) => read(path)?,
        };
        profile.warnings.iter().for_each(|warning| tell(&format!("warning: {warning}")));
        Ok(profile)
    }
}

pub(super) fn load_set(path: &Path) -> Result<TailoringSet, Error> {
    let mut set = parse_input(path, |bytes| Ok(TailoringSet::from_json(&text::decode(bytes))?))?;
    set.name =
        set.name.or_else(|| Some(path.file_stem().filter(|stem| *stem != "-")?.to_string_lossy().into()));
    Ok(set)
}

fn parse_input<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, import::Error>) -> Result<T, Error> {
    let (name, bytes) = match path.as_os_str() == "-" {
        true => ("standard input".into(), import::read_stream(std::io::stdin().lock(), &Progress::default())),
        false => (path.display().to_string(), import::read_file(path, &Progress::default())),
    };
    bytes.and_then(|bytes| parse(&bytes)).map_err(|cause| Error::Read { name, cause })
}
