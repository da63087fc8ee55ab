//! What `gather` saw on a machine, as plain data without conclusions. A trial is one attempt to load drivers
//! in a worker process; an entry is the `.icd` file, registry value or variable that names a driver.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::catalog::SelfTest;
use crate::probe::drivers::Entry;
use crate::probe::loader::{Misreading, Rules};
use crate::probe::trial::{Conduct, Incident, Opening, Stage, Trial};
use crate::profile::Platform;
use crate::profile::measured::TestOutcome;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Facts {
    pub system: System,
    /// Only those that bear on OpenCL.
    pub variables: BTreeMap<String, String>,
    /// `None` where the bus cannot be read.
    pub gpus: Option<Vec<Gpu>>,
    /// The device files that exist, of those that drivers open.
    pub nodes: Vec<Node>,
    pub nvidia: Nvidia,
    /// The trial of the loader alone, told to load no driver.
    pub bare: Trial,
    pub rules: Rules,
    pub misreading: Option<Misreading>,
    /// Whether the loader loads just the driver that it is told to.
    pub isolates: bool,
    /// There is `libOpenCL.so.1`, but no `libOpenCL.so`.
    pub lacks_unversioned_loader: bool,
    /// Each is tried alone only after a fault that went away without layers.
    pub layers: Vec<Driver>,
    /// A [`Trial::breakdown`] that comes only with layers. The trials of drivers are then without them.
    pub layer_fault: Option<Incident>,
    /// The layers' libraries that do not exist.
    pub missing_layers: Vec<String>,
    pub conda: Option<Conda>,
    /// The entries in the system's folder, or this user's registry, whether the loader reads them or not.
    pub system_entries: Vec<Entry>,
    pub drivers: Vec<Driver>,
    /// All drivers in one process, as other programs get them.
    pub together: Trial,
    /// Tried only where `together` went worse than the drivers alone.
    pub pairs: Vec<Pair>,
    pub shadows: Vec<Shadow>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct System {
    pub os: Os,
    /// Such as `Debian GNU/Linux 12`.
    pub name: String,
    /// `ID` from os-release, then those of `ID_LIKE`.
    pub distribution: Vec<String>,
    /// Of the Ubuntu or Debian release that it is built on, or else its own.
    pub codename: Option<String>,
    /// The architecture that this program was built for.
    pub architecture: Option<Architecture>,
    pub is_root: bool,
    pub enclosures: Vec<Enclosure>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Os {
    /// And the other systems that have a folder of entries.
    #[default]
    Linux,
    Windows,
    Macos,
}

/// A container, sandbox or subsystem that this program runs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Enclosure {
    Container,
    Flatpak,
    Snap,
    Wsl,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gpu {
    pub address: Option<String>,
    pub vendor: u16,
    pub model: u16,
    pub name: Option<String>,
    pub kernel_driver: Option<String>,
    /// Where the kernel would put it; [`Facts::nodes`] says whether it is there.
    pub render_node: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Node {
    pub path: String,
    /// For reading and writing, by this user.
    pub accessible: bool,
    pub group_id: u32,
    pub group: Option<String>,
    /// The group's list has this user, though this login may not have the group yet.
    pub lists_user: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Nvidia {
    pub module_version: Option<String>,
    /// The OpenCL library with links followed, so that its name ends in its version.
    pub library: Option<PathBuf>,
}

/// A conda environment that has a loader of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Conda {
    pub prefix: PathBuf,
    /// This program got that loader too.
    pub in_use: bool,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Driver {
    pub entry: Entry,
    /// This user may change the entry.
    #[serde(default)]
    pub editable: bool,
    pub file: Option<LibraryFile>,
    /// A file with the name of the dependency that the dynamic linker complained of.
    pub dependency: Option<LibraryFile>,
    #[serde(default)]
    pub alone: Trial,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LibraryFile {
    pub path: PathBuf,
    pub architecture: Option<Architecture>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Architecture {
    X86,
    X86_64,
    Arm,
    Aarch64,
    /// By the number in the file's header.
    Other(u16),
}

impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::X86 => f.write_str("32-bit x86"),
            Self::X86_64 => f.write_str("x86-64"),
            Self::Arm => f.write_str("32-bit Arm"),
            Self::Aarch64 => f.write_str("64-bit Arm"),
            Self::Other(number) => write!(f, "machine type {number}"),
        }
    }
}

/// Two drivers in one process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    /// Indexes into [`Facts::drivers`].
    pub drivers: [usize; 2],
    pub trial: Trial,
}

/// A driver that fails to load, and loads once something is taken out of a variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shadow {
    /// An index into [`Facts::drivers`].
    pub driver: usize,
    pub variable: LinkerVariable,
    /// The items that were taken out, and those that stayed.
    pub culprits: Vec<PathBuf>,
    pub others: Vec<PathBuf>,
    /// The libraries that the driver gets through the culprits.
    pub files: Vec<PathBuf>,
}

/// The variables that put libraries ahead of the system's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LinkerVariable {
    Preload,
    LibraryPath,
}

impl LinkerVariable {
    pub const ALL: [Self; 2] = [Self::Preload, Self::LibraryPath];

    pub fn name(self) -> &'static str {
        match self {
            Self::Preload => "LD_PRELOAD",
            Self::LibraryPath => "LD_LIBRARY_PATH",
        }
    }

    pub fn separators(self) -> [char; 2] {
        match self {
            Self::Preload => [':', ' '],
            Self::LibraryPath => [':', ';'],
        }
    }
}

impl Platform {
    /// Whether this, from a trial of several drivers, is the platform that one of them gave alone.
    pub(super) fn is_listing_of(&self, own: &Platform) -> bool {
        self.name() == own.name() && (self.library.is_none() || self.library == own.library)
    }
}

impl Incident {
    /// Whether it came of giving this device a context and a kernel to build.
    pub(super) fn is_at_work_on(&self, (platform, device): (usize, usize)) -> bool {
        (self.stage, self.platform, self.device) == (Stage::Working, Some(platform), Some(device))
    }
}

impl Trial {
    /// Its first crash or hang, or else a kernel that a device failed to run, which is never a fatal incident.
    pub(super) fn breakdown(&self) -> Option<Incident> {
        let mut results = self.devices().filter_map(|device| device.measured.tests.get(&SelfTest::Runs));
        let failed_kernel = results.find(|it| it.outcome == TestOutcome::Failed).map(|result| {
            let why = result.detail.as_deref().unwrap_or("the test failed").trim_end_matches('.');
            Incident {
                conduct: Conduct::Failed,
                stage: Stage::Working,
                platform: None,
                device: None,
                account: format!("failed to run a kernel: {why}"),
                last_words: None,
            }
        });
        self.fatal().cloned().or(failed_kernel)
    }

    /// Whether it went as badly as another trial's breakdown.
    pub(super) fn repeats(&self, breakdown: &Incident) -> bool {
        self.breakdown().is_some_and(|own| own.is_fatal() || !breakdown.is_fatal())
    }
}

impl Driver {
    pub fn library(&self) -> Option<&str> {
        self.entry.library.as_deref().ok()
    }

    pub fn load_error(&self) -> Option<&str> {
        if let Some(Opening::Failed(error)) = &self.alone.opening { Some(error) } else { None }
    }

    /// Whether a trial with other drivers has fewer of this one's devices than it has alone.
    pub fn loses_devices_in(&self, trial: &Trial) -> bool {
        self.alone.platforms.iter().any(|own| {
            let is_same = |other: &&Platform| other.is_listing_of(own);
            trial.platforms.iter().filter(is_same).map(|it| it.devices.len()).sum::<usize>()
                < own.devices.len()
        })
    }
}

impl Facts {
    /// Its value, unless it is unset or empty.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn node(&self, path: &str) -> Option<&Node> {
        self.nodes.iter().find(|node| node.path == path)
    }

    /// Whether the drivers crash or hang in one process, though none does alone.
    pub fn fail_only_together(&self) -> bool {
        self.together.fatal().is_some() && self.drivers.iter().all(|driver| driver.alone.fatal().is_none())
    }

    /// The drivers whose devices go missing in a process that survives loading them all.
    pub fn vanishing(&self) -> Vec<usize> {
        let has_list = self.together.start_error.is_none()
            && (self.together.fatal().is_none() || !self.together.platforms.is_empty());
        let vanishes =
            |driver: &Driver| driver.alone.fatal().is_none() && driver.loses_devices_in(&self.together);
        (0..self.drivers.len()).filter(|index| has_list && vanishes(&self.drivers[*index])).collect()
    }
}
