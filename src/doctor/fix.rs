//! The commands that findings offer to copy. None is ever run.

use std::path::Path;

use super::facts::{Driver, Enclosure, Facts, Gpu, Os};
use super::family::Family;
use super::packages::{Distribution, Package};
use crate::launch::Shell;
use crate::probe::drivers::Place;

/// One word for a POSIX shell.
pub fn quoted(text: &str) -> String {
    let is_plain =
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-,:+".contains(c));
    if is_plain { text.into() } else { Shell::Posix.quoted(text) }
}

pub fn quoted_path(path: &Path) -> String {
    quoted(&path.to_string_lossy())
}

impl Distribution {
    fn installer(self) -> &'static str {
        match self {
            Self::Debian | Self::Ubuntu => "apt install",
            Self::Fedora => "dnf install",
            Self::Arch => "pacman -S",
            Self::OpenSuse => "zypper install",
            Self::Alpine => "apk add",
        }
    }

    fn reinstaller(self) -> &'static str {
        match self {
            Self::Debian | Self::Ubuntu => "apt install --reinstall",
            Self::Fedora => "dnf reinstall",
            Self::Arch => "pacman -S",
            Self::OpenSuse => "zypper install --force",
            Self::Alpine => "apk fix",
        }
    }
}

impl Facts {
    pub(super) fn as_root(&self, command: &str) -> String {
        match (self.system.is_root, self.distribution()) {
            (true, _) => command.into(),
            (false, Some(Distribution::Alpine)) => format!("doas {command}"),
            (false, _) => format!("sudo {command}"),
        }
    }

    /// None where the distribution is unknown, or is not known to have the package.
    pub(super) fn install(&self, package: Package) -> Option<String> {
        self.install_for(package, None)
    }

    /// The same, and None where the package is not known to serve the GPU.
    pub(super) fn install_for(&self, package: Package, gpu: Option<&Gpu>) -> Option<String> {
        self.manage(self.distribution()?.installer(), package, gpu)
    }

    /// Installs the driver's package again.
    pub(super) fn reinstall(&self, family: Family) -> Option<String> {
        let gpu = self.gpus.iter().flatten().find(|gpu| gpu.maker() == Some(family));
        // In a container, NVIDIA's libraries come from the host, whose module they must match.
        if family == Family::Nvidia && gpu.is_some() && self.system.enclosures.contains(&Enclosure::Container)
        {
            return None;
        }
        self.manage(self.distribution()?.reinstaller(), Package::Driver(family), gpu)
    }

    fn manage(&self, command: &str, package: Package, gpu: Option<&Gpu>) -> Option<String> {
        let (_, name) = self.packages(gpu).find(|(offered, _)| *offered == package)?;
        Some(self.as_root(&format!("{command} {name}")))
    }

    /// Has Ubuntu choose NVIDIA's whole driver, where its module is not loaded.
    pub(super) fn choose_nvidia_driver(&self) -> Option<String> {
        (self.distribution()? == Distribution::Ubuntu && self.nvidia.module_version.is_none())
            .then(|| self.as_root("ubuntu-drivers install"))
    }

    /// Asks the package manager which package has a library.
    pub(super) fn look_up(&self, library: &str) -> Option<String> {
        let (search, subject) = match self.distribution().filter(|_| !library.starts_with('-'))? {
            Distribution::Debian | Distribution::Ubuntu => ("apt-file search", library.into()),
            Distribution::Fedora => ("dnf provides", format!("*/{library}")),
            Distribution::Arch => ("pacman -F", library.into()),
            Distribution::OpenSuse => ("zypper search --provides", library.into()),
            Distribution::Alpine => ("apk search", format!("so:{library}")),
        };
        Some(format!("{search} {}", quoted(&subject)))
    }

    pub(super) fn unset(&self, variable: &str) -> String {
        if self.system.os == Os::Windows {
            format!("Remove-Item Env:{variable}")
        } else {
            format!("unset {variable}")
        }
    }

    /// Makes the entry at `path` name this library.
    pub(super) fn write_entry(&self, path: &Path, library: &str, editable: bool) -> String {
        let tee = format!("tee {}", quoted_path(path));
        format!(r"printf '%s\n' {} | {}", quoted(library), if editable { tee } else { self.as_root(&tee) })
    }

    pub(super) fn repoint(&self, driver: &Driver, library: &str) -> Option<String> {
        let Place::File(path) = &driver.entry.place else { return None };
        Some(self.write_entry(path, library, driver.editable))
    }

    /// Keeps the loader from a driver, in a way that can be undone.
    pub(super) fn switch_off(&self, driver: &Driver) -> Option<String> {
        match &driver.entry.place {
            Place::File(path) => {
                let rename =
                    format!("mv -i {} {}", quoted_path(path), quoted(&format!("{}.off", path.display())));
                Some(if driver.editable { rename } else { self.as_root(&rename) })
            }
            Place::Variable(name) => Some(self.unset(name)),
            Place::Registry { .. } => registry(driver, "add", " /t REG_DWORD /d 1"),
            Place::Adapter(_) => None,
        }
    }
}

pub fn enable_in_registry(driver: &Driver) -> Option<String> {
    registry(driver, "add", " /t REG_DWORD /d 0")
}

pub fn remove_from_registry(driver: &Driver) -> Option<String> {
    registry(driver, "delete", "")
}

fn registry(driver: &Driver, verb: &str, data: &str) -> Option<String> {
    let Place::Registry { key, .. } = &driver.entry.place else { return None };
    // PowerShell does not pass a double quote on to a program faithfully.
    let library = driver.library().filter(|library| !library.contains('"'))?;
    Some(format!("reg {verb} {} /v {}{data}", Shell::Pwsh.quoted(key), Shell::Pwsh.quoted(library)))
}
