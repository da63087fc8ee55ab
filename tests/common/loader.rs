//! Stand-ins for the loaders other than the system's, built from `small_loader.c`.

use std::fs;
use std::path::PathBuf;

use super::Machine;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loader {
    /// The real ocl-icd.
    System,
    Khronos,
    OlderKhronos,
    Nvidia,
    /// Khronos's, except that it crashes when it has no driver.
    Fragile,
}

impl Machine {
    /// The folder to put in `LD_LIBRARY_PATH`. To a stand-in, the machine's `etc` is the system's.
    pub fn loader(&self, loader: Loader) -> Option<PathBuf> {
        let folder = self.path(&format!("{loader:?}"));
        fs::create_dir_all(&folder).unwrap();
        let flavour = match loader {
            Loader::System => return Some(folder),
            Loader::Khronos => "-DCURRENT",
            Loader::OlderKhronos => "-DOLDER",
            Loader::Nvidia => "-DEARLY",
            Loader::Fragile => "-DFRAGILE",
        };
        let root = format!("-DROOT={:?}", self.path("etc"));
        let built =
            self.compile("small_loader.c", &["-shared", "-fPIC", "-pthread", "-ldl", flavour, &root])?;
        fs::rename(built, folder.join("libOpenCL.so.1")).unwrap();
        Some(folder)
    }
}
