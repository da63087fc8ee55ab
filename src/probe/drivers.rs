//! Finds the installed drivers without loading any, the way the loaders do.

use std::env;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::text;

/// The libraries that the driver entries name, and a warning for each entry that names none.
///
/// Windows and macOS give none here: their loaders cannot be told to load one driver alone.
pub fn installed() -> (Vec<String>, Vec<String>) {
    let (mut libraries, mut warnings) = (Vec::new(), Vec::new());
    if cfg!(any(windows, target_os = "macos")) {
        return (libraries, warnings);
    }
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let folder = variable("OPENCL_VENDOR_PATH").map_or_else(|| "/etc/OpenCL/vendors".into(), PathBuf::from);
    let entries = match variable("OCL_ICD_VENDORS").map(PathBuf::from) {
        None => entries_in(&folder),
        Some(chosen) if chosen.is_dir() => entries_in(&chosen),
        Some(chosen) if is_entry(&chosen) => {
            vec![Some(folder.join(&chosen)).filter(|entry| entry.exists()).unwrap_or(chosen)]
        }
        Some(library) => {
            libraries.push(library.to_string_lossy().into());
            Vec::new()
        }
    };
    for entry in entries {
        match library_of(&entry) {
            Ok(library) => libraries.push(library),
            Err(why) => warnings.push(format!("The driver entry {} {why}.", entry.display())),
        }
    }
    let added = variable("OCL_ICD_FILENAMES").unwrap_or_default();
    libraries.extend(added.to_string_lossy().split(':').filter(|name| !name.is_empty()).map(String::from));
    (libraries, warnings)
}

/// Has the worker's loader load this library and no other.
///
/// ocl-icd takes a library in `OCL_ICD_VENDORS`. The Khronos loader finds no folder there, and takes
/// the library from `OCL_ICD_FILENAMES`. Neither needs a file to be written.
pub fn isolate(worker: &mut Command, library: &str) {
    worker.env("OCL_ICD_VENDORS", library).env("OCL_ICD_FILENAMES", library);
    // To sort platforms ocl-icd asks for their devices, and a crash there would cost the whole driver.
    worker.env("OCL_ICD_PLATFORM_SORT", "none");
}

fn is_entry(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "icd")
}

fn entries_in(folder: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<PathBuf> = listing.map(|entry| entry.path()).filter(|path| is_entry(path)).collect();
    entries.sort();
    entries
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
