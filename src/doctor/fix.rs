//! The commands that findings offer to copy. None is ever run.

use std::path::Path;

use super::facts::{Driver, Enclosure, Facts, Os};
use crate::launch::Shell;
use crate::probe::drivers::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Package {
    Loader,
    UnversionedLoader,
    Pocl,
    Rusticl,
    Amd,
    Intel,
    Nvidia,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Distribution {
    Debian,
    Ubuntu,
    Fedora,
    Arch,
    Suse,
    Alpine,
}

/// One word for a POSIX shell.
pub fn quoted(text: &str) -> String {
    let is_plain =
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-,:+".contains(c));
    if is_plain { text.into() } else { Shell::Posix.quoted(text) }
}

pub fn quoted_path(path: &Path) -> String {
    quoted(&path.to_string_lossy())
}

impl Facts {
    /// None inside Flatpak or Snap, where os-release describes the sandbox and nothing can be installed.
    fn distribution(&self) -> Option<Distribution> {
        let is_sandbox = |it: &Enclosure| matches!(it, Enclosure::Flatpak | Enclosure::Snap);
        let known = self.system.distribution.iter().find_map(|id| match id.as_str() {
            "debian" => Some(Distribution::Debian),
            "ubuntu" => Some(Distribution::Ubuntu),
            "fedora" => Some(Distribution::Fedora),
            "arch" => Some(Distribution::Arch),
            "suse" | "opensuse" => Some(Distribution::Suse),
            "alpine" => Some(Distribution::Alpine),
            _ => None,
        });
        known.filter(|_| !self.system.enclosures.iter().any(is_sandbox))
    }

    pub(super) fn as_root(&self, command: &str) -> String {
        match (self.system.is_root, self.distribution()) {
            (true, _) => command.into(),
            (false, Some(Distribution::Alpine)) => format!("doas {command}"),
            (false, _) => format!("sudo {command}"),
        }
    }

    /// None where the distribution is unknown, or is not known to have the package.
    pub(super) fn install(&self, package: Package) -> Option<String> {
        use {Distribution::*, Package::*};
        let distribution = self.distribution()?;
        let branch =
            self.nvidia.module_version.as_ref().and_then(|it| it.split('.').next()?.parse::<u32>().ok());
        let ubuntu_nvidia = branch.map(|branch| format!("libnvidia-compute-{branch}"));
        let name = match (package, distribution) {
            (Loader, Debian | Ubuntu) => "ocl-icd-libopencl1",
            (Loader, Fedora | Arch) | (UnversionedLoader, Arch) => "ocl-icd",
            (Loader, Suse) => "libOpenCL1",
            (Loader, Alpine) => "opencl-icd-loader",
            (UnversionedLoader, Debian | Ubuntu) => "ocl-icd-opencl-dev",
            (UnversionedLoader, Fedora | Suse) => "ocl-icd-devel",
            (Pocl, Debian | Ubuntu) => "pocl-opencl-icd",
            (Pocl, Fedora | Arch | Suse) => "pocl",
            (Rusticl | Amd, Debian | Ubuntu) => "mesa-opencl-icd",
            (Rusticl, Fedora) => "mesa-libOpenCL",
            (Rusticl, Arch) => "opencl-mesa",
            (Rusticl | Amd, Suse) => "Mesa-libRusticlOpenCL",
            (Rusticl | Amd | Intel, Alpine) => "mesa-rusticl",
            (Amd, Fedora) => "rocm-opencl",
            (Amd, Arch) => "rocm-opencl-runtime",
            (Intel, Debian | Ubuntu) => "intel-opencl-icd",
            (Intel, Fedora | Suse) => "intel-opencl",
            (Intel, Arch) => "intel-compute-runtime",
            (Nvidia, Debian) => "nvidia-opencl-icd",
            (Nvidia, Ubuntu) => match &ubuntu_nvidia {
                Some(name) => name,
                None => return Some(self.as_root("ubuntu-drivers install")),
            },
            (Nvidia, Fedora) => "xorg-x11-drv-nvidia-cuda",
            (Nvidia, Arch) => "opencl-nvidia",
            (Nvidia, Suse) => "nvidia-compute-G06",
            (UnversionedLoader | Pocl | Nvidia, Alpine) => return None,
        };
        let manager = match distribution {
            Debian | Ubuntu => "apt install",
            Fedora => "dnf install",
            Arch => "pacman -S",
            Suse => "zypper install",
            Alpine => "apk add",
        };
        Some(self.as_root(&format!("{manager} {name}")))
    }

    /// Asks the package manager which package has a library.
    pub(super) fn look_up(&self, library: &str) -> Option<String> {
        let (search, subject) = match self.distribution().filter(|_| !library.starts_with('-'))? {
            Distribution::Debian | Distribution::Ubuntu => ("apt-file search", library.into()),
            Distribution::Fedora => ("dnf provides", format!("*/{library}")),
            Distribution::Arch => ("pacman -F", library.into()),
            Distribution::Suse => ("zypper search --provides", library.into()),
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
