//! Loads a command's sources, and tells their warnings on standard error.

use super::{Error, warn};
use crate::probe::Options;
use crate::profile::Profile;
use crate::source::{Dumps, Input, Source};
use crate::tailor::TailoringSet;

pub fn load(source: &Source, options: Options) -> Result<Profile, Error> {
    let profile = source.profile(options)?;
    profile.warnings.iter().for_each(|warning| warn(None, warning));
    Ok(profile)
}

/// The source's profile under its name, or one for each dump in a folder or in a file of many.
pub fn load_all(source: &Source, options: Options) -> Result<Dumps, Error> {
    let dumps = source.dumps(options)?;
    for (path, cause) in &dumps.skipped {
        warn(None, &format!("cannot read {}: {cause}", path.display()));
    }
    if dumps.read.is_empty() {
        return Err(Error::Usage(format!("the folder {} holds no dump that can be read", source.name())));
    }
    for (path, profile) in &dumps.read {
        profile.warnings.iter().for_each(|warning| warn(Some(&path.display().to_string()), warning));
    }
    Ok(dumps)
}

/// A set without a name goes by its file's.
pub fn load_set(input: &Input) -> Result<TailoringSet, Error> {
    let mut set = input.set()?;
    if let (None, Input::File(path)) = (&set.name, input) {
        set.name = path.file_stem().map(|stem| stem.to_string_lossy().into());
    }
    Ok(set)
}

pub fn one_standard_input<'a>(
    sources: impl IntoIterator<Item = &'a Source>,
    inputs: &[Input],
) -> Result<(), Error> {
    let uses = sources.into_iter().filter(|source| **source == Source::STDIN).count()
        + inputs.iter().filter(|input| **input == Input::Stdin).count();
    if uses > 1 { Err(Error::Usage("standard input can stand for only one file".into())) } else { Ok(()) }
}
