//! Starts other programs so that they see tailored devices.
//!
//! [`prepare`] takes tailoring sets and this machine's profile, writes the layer and its table to a private
//! folder, and tests in a worker that the loader really loads it. The resulting [`Launch`] gives a command or
//! a script's environment lines. Where the layer would not work the result is an [`Error`], so that no
//! program runs untailored without warning. `docs/layer.md` describes it.

mod entries;
mod files;
mod notes;
mod preview;
mod recording;
mod refusals;
pub mod replay;
mod shell;

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

pub use notes::Note;
pub use preview::{Like, Preview};
pub use recording::Recording;
pub use refusals::RefusalLog;
pub use shell::Shell;

pub use crate::layer::refusal::Refusal;
use crate::layer::table::{LAYERS_VARIABLE, TABLES_VARIABLE, Table};
use crate::probe::loader::{Rules, SEPARATOR};
use crate::probe::{self, LayerTrial};
use crate::profile::{Loader, Position, Profile};
use crate::tailor::TailoringSet;

/// Empty where `build.rs` had no linker for the target.
const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/layer.bin"));

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this build of clscope has no layer, so it cannot tailor other programs")]
    NotBuilt,
    #[error("a program would find no OpenCL platform here, so there is nothing to tailor")]
    NoPlatform,
    #[error("this machine has no OpenCL device that could stand in for another")]
    NoHost,
    #[error("this machine has no device {0}")]
    NoSuchHost(Position),
    #[error("there is no private folder to unpack the layer to: {0}")]
    NoFolder(String),
    #[error("the system cannot load the layer: {0}")]
    Unloadable(String),
    #[error("the OpenCL loader{loader} does not load layers, so a program would run untailored. {advice}")]
    NoLayers { loader: String, advice: String },
    #[error("a trial of the layer with all drivers loaded {0}")]
    Trial(String),
}

/// How a program is run, beside the sets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Refuse what the sets take away, and explain each refusal.
    pub strict: bool,
    /// Before the sets, make one device stand in for another and hide the rest. Such a run is always strict.
    pub like: Option<Like>,
}

impl Options {
    pub fn is_strict(&self) -> bool {
        self.strict || self.like.is_some()
    }
}

/// Where a program starts, and what is added to its environment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surroundings {
    pub folder: Option<PathBuf>,
    pub variables: Vec<(OsString, OsString)>,
}

/// A layer that is unpacked and tested, ready to be put in a program's environment.
#[derive(Clone, Debug)]
pub struct Launch {
    library: String,
    /// The paths of the tables. If this process is itself under `clscope run`, that run's tables come first,
    /// since `live` was read through them.
    tables: OsString,
    notes: Vec<Note>,
}

/// Unpacks the layer and tries it in a worker, which takes as long as the drivers take to load, and at
/// most `timeout`. `live` is this machine's profile.
pub fn prepare(
    sets: &[TailoringSet],
    live: &Profile,
    options: &Options,
    timeout: Duration,
) -> Result<Launch, Error> {
    if LIBRARY.is_empty() {
        return Err(Error::NotBuilt);
    }
    let preview = Preview::new(sets, live, options)?;
    crate::activity::applied(preview.receipts());
    let (devices, entries): (Vec<_>, _) = entries::of(&preview).into_iter().unzip();
    let table = Table { strict: preview.is_strict, entries };
    let files::Unpacked { library, table } =
        files::unpack(files::LAYER_STEM, LIBRARY, &table.to_string()).map_err(Error::NoFolder)?;
    let tables = appended(env::var_os(TABLES_VARIABLE), |_| true, &table);
    let mut launch = Launch { library, tables, notes: preview.notes() };
    match probe::try_layer(&launch.library, &launch.variables(), timeout) {
        LayerTrial::AtWork(found) if found.len() == devices.len() => {
            let missing = devices.iter().zip(found).filter(|(_, found)| !found);
            launch.notes.extend(missing.map(|(at, _)| Note::NotFound { device: at.device.display_name() }));
            Ok(launch)
        }
        LayerTrial::AtWork(_) | LayerTrial::Ignored => Err(no_layers(live.origin.loader.as_ref())),
        LayerTrial::NoPlatform => Err(Error::NoPlatform),
        LayerTrial::Unloadable(why) => Err(Error::Unloadable(why)),
        LayerTrial::Failed(how) => Err(Error::Trial(how)),
    }
}

fn no_layers(loader: Option<&Loader>) -> Error {
    let library = loader.and_then(|loader| loader.library.as_deref());
    let version = loader.and_then(|loader| loader.version.as_deref());
    let parts: Vec<&str> = library.into_iter().chain(version).collect();
    Error::NoLayers {
        loader: if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) },
        advice: Rules::of(loader).advice_on_layers(library),
    }
}

/// The paths to `keep` of those in a variable, and then `last`.
fn appended(paths: Option<OsString>, keep: impl Fn(&Path) -> bool, last: &str) -> OsString {
    let mut list = OsString::new();
    for path in env::split_paths(&paths.unwrap_or_default()) {
        if !path.as_os_str().is_empty() && keep(&path) {
            list.extend([path.as_os_str(), SEPARATOR.as_ref()]);
        }
    }
    list.push(last);
    list
}

impl Launch {
    /// The program with the layer in its environment, and all else as [`Command::new`] leaves it.
    pub fn command(
        &self,
        program: impl AsRef<OsStr>,
        args: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> Command {
        let mut command = Command::new(program);
        command.args(args).envs(self.variables());
        command
    }

    /// As [`Self::command`]. Layers that the variables name stay, beneath this one.
    pub fn command_in(
        &self,
        surroundings: &Surroundings,
        program: impl AsRef<OsStr>,
        args: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> Command {
        let mut command = self.command(program, args);
        for (name, value) in surroundings.variables.iter().filter(|(name, _)| name != TABLES_VARIABLE) {
            let value = value.clone();
            command.env(name, if name == LAYERS_VARIABLE { self.after_layers(Some(value)) } else { value });
        }
        if let Some(folder) = &surroundings.folder {
            command.current_dir(folder);
        }
        command
    }

    /// Where the program's view will not be what the sets ask for, or not what the hardware can do.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Lines that put the layer in a script's environment. The files that they name stay when clscope ends.
    pub fn environment_lines(&self, shell: Shell) -> String {
        let [(_, layers), (_, tables)] = self.variables();
        shell.append(LAYERS_VARIABLE, &self.library, &layers.to_string_lossy())
            + &shell.assign(TABLES_VARIABLE, &tables.to_string_lossy())
    }

    fn variables(&self) -> [(&'static str, OsString); 2] {
        let layers = self.after_layers(env::var_os(LAYERS_VARIABLE));
        [(LAYERS_VARIABLE, layers), (TABLES_VARIABLE, self.tables.clone())]
    }

    /// Our layer goes last in the list, which is nearest the program. It then sees the devices through any
    /// other layers, as the probe did.
    fn after_layers(&self, others: Option<OsString>) -> OsString {
        appended(others, |layer| !files::is_own_library(layer), &self.library)
    }
}
