//! Starts other programs so that they see a recorded machine, and no real device.
//!
//! [`prepare`] writes the replay driver and a profile's answers to a private folder, and tests in a worker that
//! the loader lists those platforms and no others. The resulting [`Replay`] gives a command or a script's
//! environment lines. `docs/replay.md` describes it.

mod answers;
mod notes;

use std::ffi::{OsStr, OsString};
use std::process::Command;
use std::time::Duration;

pub use notes::Note;

use super::{Shell, Surroundings, files};
use crate::probe::{self, Listed, ReplayTrial, Variable, loader};
use crate::profile::Profile;
use crate::replay::table::{QUIET_VARIABLE, TABLE_VARIABLE};

/// Empty where `build.rs` had no linker for the target.
const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/replay.bin"));

const WHY_IGNORED: &str = if cfg!(windows) {
    "It ignores OCL_ICD_FILENAMES in a program that runs as administrator."
} else if cfg!(target_os = "macos") {
    "Apple's OpenCL framework loads no other drivers."
} else {
    "The library must be a loader that heeds OCL_ICD_VENDORS or OCL_ICD_FILENAMES, such as ocl-icd."
};
const WHY_NOT_HIDDEN: &str = if cfg!(windows) {
    "On Windows it always loads the installed drivers, so a replay needs a machine without any."
} else {
    WHY_IGNORED
};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this build of clscope has no replay driver")]
    NotBuilt,
    #[error("the machine gave no dump ({0}), so there is nothing to replay")]
    NoDump(String),
    #[error("there is no private folder to unpack the replay driver to: {0}")]
    NoFolder(String),
    #[error("the system cannot load the replay driver: {0}")]
    Unloadable(String),
    #[error("the real drivers cannot be hidden: the OpenCL library still lists {}. {WHY_NOT_HIDDEN}", .0.join(", "))]
    NotHidden(Vec<String>),
    #[error("the OpenCL library does not load the replay driver. {WHY_IGNORED}")]
    Ignored,
    #[error("the OpenCL library lists {listed} platforms where the source has {recorded}")]
    Incomplete { listed: usize, recorded: usize },
    #[error("a trial of the replay {0}")]
    Trial(String),
}

/// A recorded machine that is unpacked and tested, ready to be put in a program's environment.
#[derive(Clone, Debug)]
pub struct Replay {
    library: String,
    table: String,
    is_quiet: bool,
    notes: Vec<Note>,
}

/// Unpacks the driver and tries it in a worker, for at most `timeout`.
pub fn prepare(profile: &Profile, timeout: Duration) -> Result<Replay, Error> {
    if LIBRARY.is_empty() {
        return Err(Error::NotBuilt);
    }
    if let Some(failure) = &profile.origin.failure {
        return Err(Error::NoDump(format!("{}: {}", failure.kind.label(), failure.message)));
    }
    let table = answers::table(profile).to_string();
    let files::Unpacked { library, table } =
        files::unpack("clscope-replay", LIBRARY, &table).map_err(Error::NoFolder)?;
    let mut replay = Replay { library, table, is_quiet: false, notes: notes::of(profile) };
    match probe::try_replay(&replay.library, &replay.variables(), timeout) {
        ReplayTrial::Listed(listed) => replay.notes.extend(judge(&listed, profile.platforms.len())?),
        // Python's wheels and conda's packages bring their own.
        ReplayTrial::NoLoader => replay.notes.push(Note::NoLoader),
        ReplayTrial::Unloadable(why) => return Err(Error::Unloadable(why)),
        ReplayTrial::Failed(how) => return Err(Error::Trial(how)),
    }
    Ok(replay)
}

fn judge(listed: &[Listed], recorded: usize) -> Result<Option<Note>, Error> {
    let (mut places, mut real) = (Vec::new(), Vec::new());
    for platform in listed {
        match platform {
            Listed::Replayed(place) => places.push(*place),
            Listed::Real(name) => real.push(name.clone()),
        }
    }
    match places.len() {
        _ if !real.is_empty() => Err(Error::NotHidden(real)),
        listed if listed == recorded => Ok((!places.is_sorted()).then_some(Note::Reordered)),
        0 => Err(Error::Ignored),
        listed => Err(Error::Incomplete { listed, recorded }),
    }
}

impl Replay {
    /// The driver will not name the unknown values that the program asks for.
    pub fn quiet(self) -> Self {
        Self { is_quiet: true, ..self }
    }

    /// The program with the replay in its environment. The surroundings' variables cannot undo that.
    pub fn command_in(
        &self,
        surroundings: &Surroundings,
        program: impl AsRef<OsStr>,
        args: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> Command {
        let mut command = Command::new(program);
        command.args(args).envs(surroundings.variables.iter().cloned()).envs(self.variables());
        if let Some(folder) = &surroundings.folder {
            command.current_dir(folder);
        }
        command
    }

    /// Where the program's view may not be the real machine's.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Lines that put the replay in a script's environment. The files that they name stay when clscope ends.
    pub fn environment_lines(&self, shell: Shell) -> String {
        self.variables().iter().map(|(name, value)| shell.assign(name, &value.to_string_lossy())).collect()
    }

    fn variables(&self) -> Vec<Variable> {
        let quiet = OsString::from(if self.is_quiet { "1" } else { "" });
        let own = [loader::unsorted(), (TABLE_VARIABLE, (&self.table).into()), (QUIET_VARIABLE, quiet)];
        loader::only_driver(&self.library).into_iter().chain(own).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Listed::{Real, Replayed};
    use super::*;

    #[test]
    fn the_loader_must_list_the_recorded_platforms_and_no_others() {
        assert!(matches!(judge(&[], 0), Ok(None)));
        assert!(matches!(judge(&[Replayed(0), Replayed(1)], 2), Ok(None)));
        assert!(matches!(judge(&[Replayed(1), Replayed(0)], 2), Ok(Some(Note::Reordered))));
        assert!(matches!(judge(&[], 1), Err(Error::Ignored)));
        assert!(matches!(judge(&[Replayed(1)], 2), Err(Error::Incomplete { listed: 1, recorded: 2 })));
        assert!(matches!(judge(&[Replayed(0), Real("PoCL".into())], 1), Err(Error::NotHidden(_))));
    }
}
