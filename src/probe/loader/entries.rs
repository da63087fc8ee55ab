//! Finds the drivers and layers that a loader would load, in its order, without loading any.

use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{Kind, Rules, SEPARATOR, Setting};
use crate::probe::drivers::{Entry, Place};

/// The longest path that Linux opens.
const ENTRY_LIMIT: u64 = 4096;

/// A value of `OCL_ICD_VENDORS` that ocl-icd would follow, and in which this loader finds no entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Misreading {
    Empty,
    NotAFolder,
    NoSlash,
}

/// One sentence, without its full stop.
impl fmt::Display for Misreading {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "This loader reads no folder while OCL_ICD_VENDORS is set and empty",
            Self::NotAFolder => "This loader takes only a folder in OCL_ICD_VENDORS",
            Self::NoSlash => "This loader needs a slash at the end of OCL_ICD_VENDORS",
        })
    }
}

impl Rules {
    /// The drivers' entries that are in force. On Windows, display adapters name further drivers.
    pub fn drivers(&self) -> Vec<Entry> {
        let mut entries = self.listed(Setting::Filenames);
        let folder = self.value(Setting::VendorPath).map_or_else(|| self.vendors.clone(), PathBuf::from);
        entries.extend(match self.value(Setting::Vendors).map(PathBuf::from) {
            #[cfg(windows)]
            _ if self.kind == Kind::Windows => super::windows::machine_entries(),
            _ if cfg!(target_os = "macos") => Vec::new(),
            None => self.drivers_in(&folder),
            Some(chosen) if self.lacks_slash(&chosen) => Vec::new(),
            Some(chosen) if chosen.is_dir() || !self.is_ocl_icd() => self.drivers_in(&chosen),
            Some(chosen) if has_extension(&chosen, "icd") => {
                let is_bare = !chosen.as_os_str().as_encoded_bytes().contains(&b'/');
                vec![
                    self.read(
                        Some(folder.join(&chosen)).filter(|it| is_bare && it.exists()).unwrap_or(chosen),
                    ),
                ]
            }
            Some(library) => vec![from_variable(Setting::Vendors, &library.to_string_lossy())],
        });
        entries
    }

    /// In the order that the file system gives them, which is the loaders' too.
    pub fn drivers_in(&self, folder: &Path) -> Vec<Entry> {
        let depth = if self.kind == Kind::Conda { usize::MAX } else { 1 };
        files(folder, "icd", depth).map(|path| self.read(path)).collect()
    }

    /// The layers that are in force, from the driver's side to the program's.
    pub fn layers(&self) -> Vec<Entry> {
        let folder = self.value(Setting::LayerPath).map(PathBuf::from).or_else(|| self.layers.clone());
        let mut paths: Vec<PathBuf> = folder.iter().flat_map(|folder| files(folder, "lay", 1)).collect();
        paths.sort();
        let installed = paths.into_iter().map(|path| self.read(path));
        #[cfg(windows)]
        let installed = installed.chain(super::windows::layer_entries());
        installed.chain(self.listed(Setting::Layers)).collect()
    }

    pub fn misreading(&self) -> Option<Misreading> {
        let chosen = PathBuf::from(self.value(Setting::Vendors).filter(|_| !self.is_ocl_icd())?);
        let is_library = chosen.file_name().is_some_and(|name| name.to_string_lossy().contains(".so"));
        match chosen.is_dir() {
            true => self.lacks_slash(&chosen).then_some(Misreading::NoSlash),
            // This is how one asks such a loader for those libraries alone.
            false if !self.listed(Setting::Filenames).is_empty() => None,
            false if chosen.as_os_str().is_empty() => Some(Misreading::Empty),
            false => (is_library || has_extension(&chosen, "icd")).then_some(Misreading::NotAFolder),
        }
    }

    fn lacks_slash(&self, folder: &Path) -> bool {
        self.kind == Kind::EarlyKhronos && !folder.as_os_str().as_encoded_bytes().ends_with(b"/")
    }

    fn listed(&self, setting: Setting) -> Vec<Entry> {
        let list = self.value(setting).unwrap_or_default();
        let list = list.to_string_lossy();
        list.split(SEPARATOR).filter(|it| !it.is_empty()).map(|it| from_variable(setting, it)).collect()
    }

    fn read(&self, path: PathBuf) -> Entry {
        let library = contents(&path).and_then(|bytes| self.library_in(&bytes));
        Entry { library, place: Place::File(std::path::absolute(&path).unwrap_or(path)) }
    }

    /// Blanks, carriage returns and a byte order mark stay: the loaders keep them too, and then fail to find
    /// the library. The Khronos loaders even keep further lines.
    fn library_in(&self, entry: &[u8]) -> Result<String, String> {
        let encoding = Encoding::for_bom(entry).map_or(UTF_8, |(encoding, _)| encoding);
        let (text, _) = encoding.decode_without_bom_handling(entry);
        let text = if self.is_ocl_icd() { text.split('\n').next() } else { text.strip_suffix('\n') }
            .unwrap_or(&text);
        let library =
            text.split('\0').next().filter(|it| !it.trim_start_matches('\u{FEFF}').trim().is_empty());
        library.map(String::from).ok_or_else(|| "names no library".into())
    }
}

fn from_variable(setting: Setting, library: &str) -> Entry {
    Entry { place: Place::Variable(setting.name().into()), library: Ok(library.into()) }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension() == Some(OsStr::new(extension))
}

/// A link to nothing is among them, so that it can be reported.
fn files(folder: &Path, extension: &str, depth: usize) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).follow_links(true).into_iter();
    let paths = walk
        .filter_map(|found| found.map_or_else(|it| it.path().map(PathBuf::from), |it| Some(it.into_path())));
    paths.filter(move |path| path != folder && has_extension(path, extension))
}

fn contents(entry: &Path) -> Result<Vec<u8>, String> {
    if !entry.is_file() {
        return Err("is missing or is not a file".into());
    }
    let mut bytes = Vec::new();
    (File::open(entry).and_then(|file| file.take(ENTRY_LIMIT).read_to_end(&mut bytes)))
        .map_err(|error| format!("cannot be read: {error}"))?;
    Ok(bytes)
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn an_entry_names_what_its_loader_would_try_to_open() {
        let khronos = Rules { kind: Kind::Khronos, ..Rules::default() };
        for (entry, to_ocl_icd, to_khronos) in [
            (&b"a.so"[..], Some("a.so"), Some("a.so")),
            (b"a.so\n", Some("a.so"), Some("a.so")),
            (b"a.so\r\n", Some("a.so\r"), Some("a.so\r")),
            (b"a.so\n\n", Some("a.so"), Some("a.so\n")),
            (b"a.so\n# b.so", Some("a.so"), Some("a.so\n# b.so")),
            (b"a.so\0\n", Some("a.so"), Some("a.so")),
            (b"\xEF\xBB\xBFa.so\n", Some("\u{FEFF}a.so"), Some("\u{FEFF}a.so")),
            (b"\xFF\xFEa\0\n\0", Some("\u{FEFF}a"), Some("\u{FEFF}a")),
            (b"\xEF\xBB\xBF\n", None, None),
        ] {
            assert_eq!(Rules::default().library_in(entry).ok().as_deref(), to_ocl_icd);
            assert_eq!(khronos.library_in(entry).ok().as_deref(), to_khronos);
        }
    }

    #[test]
    fn only_condas_loader_reads_subfolders_and_a_circle_of_links_ends() {
        let prefix = tempfile::tempdir().unwrap();
        let conda = Rules { kind: Kind::Conda, vendors: prefix.path().join("vendors"), ..Rules::default() };
        let (folder, system) = (&conda.vendors, prefix.path().join("system"));
        [folder, &system.join("deep")].iter().for_each(|it| fs::create_dir_all(it).unwrap());
        fs::write(folder.join("own.icd"), "own.so").unwrap();
        fs::write(system.join("deep/linked.icd"), "linked.so").unwrap();
        for (target, name) in [(&system, "system"), (folder, "circle"), (&system.join("gone"), "gone.icd")] {
            symlink(target, folder.join(name)).unwrap();
        }
        let found = |rules: &Rules| {
            let entries = rules.drivers_in(folder).into_iter();
            let mut libraries: Vec<String> = entries.map(|it| it.library.unwrap_or_default()).collect();
            libraries.sort();
            libraries
        };
        assert_eq!(found(&conda), ["", "linked.so", "own.so"]);
        assert_eq!(found(&Rules::default()), ["", "own.so"]);
    }
}
