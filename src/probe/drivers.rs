//! Finds the installed drivers without loading any, the way the loaders do.

use std::env;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::text;

pub const SYSTEM_FOLDER: &str = "/etc/OpenCL/vendors";
const NO_DRIVER: &str = "/dev/null/no-driver";

/// What tells the loader of one driver.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub place: Place,
    /// The error completes "The driver entry …".
    pub library: Result<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    File(PathBuf),
    Variable(String),
    /// A value under one of Khronos's keys in the Windows registry.
    Registry {
        key: String,
        enabled: bool,
    },
    /// The registry key of the Windows device with this name.
    Adapter(String),
}

impl Entry {
    fn read(path: PathBuf) -> Self {
        Self { library: library_of(&path), place: Place::File(std::path::absolute(&path).unwrap_or(path)) }
    }

    fn from_variable(name: &str, library: &str) -> Self {
        Self { place: Place::Variable(name.into()), library: Ok(library.into()) }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Variable(name) | Self::Registry { key: name, .. } => f.write_str(name),
            Self::Adapter(name) => write!(f, "OpenCLDriverName of {name}"),
        }
    }
}

/// The entries in force for a loader that reads `own_folders` unless a variable says otherwise.
///
/// Windows and macOS give none here: their loaders cannot be told to load one driver alone.
pub fn entries(own_folders: &[PathBuf]) -> Vec<Entry> {
    if cfg!(any(windows, target_os = "macos")) {
        return Vec::new();
    }
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let folders = variable("OPENCL_VENDOR_PATH").map_or_else(|| own_folders.into(), |it| vec![it.into()]);
    let mut entries = match variable("OCL_ICD_VENDORS").map(PathBuf::from) {
        None => folders.iter().flat_map(|folder| entries_in(folder)).collect(),
        Some(chosen) if chosen.is_dir() => entries_in(&chosen),
        Some(chosen) if is_entry(&chosen) => {
            let in_folder = folders.iter().map(|folder| folder.join(&chosen)).find(|entry| entry.exists());
            vec![Entry::read(in_folder.unwrap_or(chosen))]
        }
        Some(library) => vec![Entry::from_variable("OCL_ICD_VENDORS", &library.to_string_lossy())],
    };
    let added = variable("OCL_ICD_FILENAMES").unwrap_or_default().to_string_lossy().into_owned();
    let added = added.split(':').filter(|name| !name.is_empty());
    entries.extend(added.map(|library| Entry::from_variable("OCL_ICD_FILENAMES", library)));
    entries
}

/// The libraries that the driver entries name, and a warning for each entry that names none.
pub(super) fn installed() -> (Vec<String>, Vec<String>) {
    let (mut libraries, mut warnings) = (Vec::new(), Vec::new());
    for entry in entries(&[SYSTEM_FOLDER.into()]) {
        match entry.library {
            Ok(library) => libraries.push(library),
            Err(why) => warnings.push(format!("The driver entry {} {why}.", entry.place)),
        }
    }
    (libraries, warnings)
}

/// Which drivers a worker loads.
#[derive(Clone, Debug)]
pub enum Load {
    /// Those that any other program would get.
    Installed,
    /// The same, without the layers.
    WithoutLayers,
    Nothing,
    Alone(String),
    /// Those with an entry in this folder.
    Folder(PathBuf),
    /// Only opens the library, for where the loader cannot be told what to load.
    WithoutLoader(String),
}

impl Load {
    pub(super) fn library(&self) -> Option<String> {
        if let Self::Alone(library) | Self::WithoutLoader(library) = self {
            Some(library.clone())
        } else {
            None
        }
    }

    pub fn instruct(&self, worker: &mut Command) {
        match self {
            Self::Installed | Self::WithoutLoader(_) => {}
            Self::WithoutLayers => {
                worker.env_remove("OPENCL_LAYERS");
            }
            Self::Nothing => isolate(worker, NO_DRIVER),
            Self::Alone(library) => isolate(worker, library),
            Self::Folder(folder) => {
                worker.env("OCL_ICD_VENDORS", folder).env_remove("OCL_ICD_FILENAMES");
            }
        }
    }
}

/// Has the worker's loader load this library and no other.
///
/// ocl-icd takes a library in `OCL_ICD_VENDORS`. The Khronos loader finds no folder there, and takes
/// the library from `OCL_ICD_FILENAMES`. Neither needs a file to be written.
fn isolate(worker: &mut Command, library: &str) {
    worker.env("OCL_ICD_VENDORS", library).env("OCL_ICD_FILENAMES", library);
    // To sort platforms ocl-icd asks for their devices, and a crash there would cost the whole driver.
    worker.env("OCL_ICD_PLATFORM_SORT", "none");
}

fn is_entry(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "icd")
}

pub fn entries_in(folder: &Path) -> Vec<Entry> {
    let listing = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<PathBuf> = listing.map(|entry| entry.path()).filter(|path| is_entry(path)).collect();
    entries.sort();
    entries.into_iter().map(Entry::read).collect()
}

fn library_of(entry: &Path) -> Result<String, String> {
    if !entry.is_file() {
        return Err("is missing or is not a file".into());
    }
    let mut bytes = Vec::new();
    (File::open(entry).and_then(|file| file.take(4096).read_to_end(&mut bytes)))
        .map_err(|error| format!("cannot be read: {error}"))?;
    // Spaces and carriage returns stay: the loaders keep them too, and then fail to find the library.
    match text::decode(&bytes).split(['\n', '\0']).next() {
        Some(library) if !library.trim().is_empty() => Ok(library.to_owned()),
        _ => Err("names no library".into()),
    }
}
