//! What differs between OpenCL loaders: where each finds drivers and layers, and which variables it heeds.
//!
//! The probe, the Doctor and the launcher all ask [`Rules`]. Those are read from the loader's own file, since
//! some loaders do not say who they are, and each build has its folder compiled in. `docs/probing.md` has a
//! table of them.

mod entries;
#[cfg(windows)]
mod windows;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use entries::Misreading;
use serde::{Deserialize, Serialize};
#[cfg(windows)]
pub use windows::{open_library, spelling, user_entries};

use super::Variable;
use super::drivers::SYSTEM_FOLDER;
use crate::layer::table::LAYERS_VARIABLE;
use crate::profile::Loader;

/// Between the paths in a variable.
pub const SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };
/// No folder and no library, on any machine.
pub(super) const NOWHERE: &str = "/dev/null/nothing";
/// Loaders are a few hundred kilobytes. A larger file is a driver that stands in for one.
const FILE_LIMIT: u64 = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    OclIcd,
    /// ocl-icd as conda-forge builds it, which also reads subfolders.
    Conda,
    Khronos,
    /// The Khronos loader as it was until 2020, and as NVIDIA ships it with CUDA. It puts nothing between a
    /// folder and a file's name.
    EarlyKhronos,
    /// `OpenCL.dll`, which is the Khronos loader with the registry in place of folders.
    Windows,
    /// Apple's framework, or a driver that programs link to directly. Only loading it shows what it offers,
    /// though the system's entries are a fair guess.
    Other,
}

/// A variable that some loaders read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    /// Another folder of entries. ocl-icd also takes one entry, or one library.
    Vendors,
    /// The same, where `Vendors` is not set.
    VendorPath,
    /// Drivers' libraries, loaded before those with an entry.
    Filenames,
    /// Layers' libraries, which go nearer the program than those with an entry.
    Layers,
    /// Another folder of layers' entries.
    LayerPath,
}

impl Setting {
    pub const ALL: [Self; 5] =
        [Self::Vendors, Self::VendorPath, Self::Filenames, Self::Layers, Self::LayerPath];

    pub fn name(self) -> &'static str {
        match self {
            Self::Vendors => "OCL_ICD_VENDORS",
            Self::VendorPath => "OPENCL_VENDOR_PATH",
            Self::Filenames => "OCL_ICD_FILENAMES",
            Self::Layers => LAYERS_VARIABLE,
            Self::LayerPath => "OPENCL_LAYER_PATH",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub kind: Kind,
    /// Those that it reads.
    pub settings: BTreeSet<Setting>,
    /// The folder of drivers' entries that is compiled in.
    pub vendors: PathBuf,
    /// The same for layers. ocl-icd has one from 2.3.2, and the Khronos loader from September 2022.
    pub layers: Option<PathBuf>,
}

/// The commonest loader on Linux.
impl Default for Rules {
    fn default() -> Self {
        let settings = [Setting::Vendors, Setting::VendorPath, Setting::Layers].into();
        Self { kind: Kind::OclIcd, settings, vendors: SYSTEM_FOLDER.into(), layers: None }
    }
}

impl Rules {
    /// For the loader that a worker described, or else for the usual one on this system.
    pub fn of(loader: Option<&Loader>) -> Self {
        #[cfg(windows)]
        return windows::rules(loader);
        #[cfg(not(windows))]
        match loader {
            _ if cfg!(target_os = "macos") => Self::other(),
            Some(loader) => Self::of_file(&contents(loader)).unwrap_or_else(Self::other),
            None => Self::default(),
        }
    }

    /// The environment that conda's loader belongs to.
    pub fn conda_prefix(&self) -> Option<&Path> {
        self.vendors.ancestors().nth(3).filter(|_| self.kind == Kind::Conda)
    }

    #[cfg(not(windows))]
    fn other() -> Self {
        Self { kind: Kind::Other, settings: BTreeSet::new(), ..Self::default() }
    }

    #[cfg(not(windows))]
    fn of_file(file: &[u8]) -> Option<Self> {
        let folder = |end: &str| {
            let stop = memchr::memmem::find(file, format!("{end}\0").as_bytes())? + end.len();
            // Other bytes may come before the text with no zero between, as they do in NVIDIA's.
            let start = file[..stop].iter().rposition(u8::is_ascii_control).map_or(0, |before| before + 1);
            let text = file[start..stop].utf8_chunks().last()?.valid();
            Some(PathBuf::from(&text[text.find('/')?..]))
        };
        let (with_slash, settings) = (folder("OpenCL/vendors/"), settings_in(file));
        let vendors = with_slash.clone().or_else(|| folder("OpenCL/vendors"))?;
        let is_in_conda = || vendors.ancestors().nth(3).is_some_and(|it| it.join("conda-meta").is_dir());
        let kind = match has_text(file, "OCL Icd free software") {
            true if is_in_conda() => Kind::Conda,
            true => Kind::OclIcd,
            false if !settings.contains(&Setting::Filenames) => return None,
            false if with_slash.is_some() => Kind::EarlyKhronos,
            false => Kind::Khronos,
        };
        Some(Self { kind, settings, vendors, layers: folder("OpenCL/layers") })
    }

    pub fn reads(&self, setting: Setting) -> bool {
        self.settings.contains(&setting)
    }

    /// ocl-icd sorts platforms, binds symbols lazily, and lists a library once for each entry that names it.
    pub fn is_ocl_icd(&self) -> bool {
        matches!(self.kind, Kind::OclIcd | Kind::Conda)
    }

    /// The variable's value in this process, if the loader heeds it. To ocl-icd an empty one is unset.
    fn value(&self, setting: Setting) -> Option<OsString> {
        let value = std::env::var_os(setting.name()).filter(|_| self.reads(setting));
        value.filter(|value| !(value.is_empty() && self.is_ocl_icd()))
    }

    /// Whether platforms come by most GPUs, then most CPUs, then most devices. Otherwise, and in a tie, they
    /// come in the order of their entries.
    pub fn sorts_platforms(&self) -> bool {
        let (name, none) = unsorted();
        self.is_ocl_icd() && std::env::var_os(name) != Some(none)
    }

    /// Whether [`only_driver`] makes the loader load this library.
    pub fn can_load_alone(&self, library: &str) -> bool {
        let is_exact = !library.contains(char::REPLACEMENT_CHARACTER);
        match self.kind {
            Kind::OclIcd | Kind::Conda => is_exact,
            Kind::Khronos | Kind::EarlyKhronos => is_exact && !library.contains(SEPARATOR),
            Kind::Windows | Kind::Other => false,
        }
    }

    /// A name for a loader that gives none, or one that says little.
    pub fn label(&self) -> Option<&'static str> {
        match self.kind {
            Kind::OclIcd => Some("ocl-icd"),
            Kind::Conda => Some("conda's ocl-icd"),
            Kind::Khronos => Some("Khronos OpenCL ICD Loader"),
            Kind::EarlyKhronos => Some("An early Khronos loader, as in CUDA"),
            Kind::Windows | Kind::Other => None,
        }
    }

    /// What to do about this loader, at this path, when it does not load a layer.
    pub fn advice_on_layers(&self, library: Option<&str>) -> String {
        let folder = library.and_then(|library| Path::new(library).parent()?.to_str());
        match self.kind {
            Kind::EarlyKhronos => format!(
                "It is the kind that comes with CUDA. Take {} off the library path (LD_LIBRARY_PATH, or a \
                 file in /etc/ld.so.conf.d), so that programs get the system's loader.",
                folder.filter(|it| !it.is_empty()).unwrap_or("its folder")
            ),
            Kind::Windows if self.settings.is_empty() => {
                "It ignores its variables in a program that runs as administrator.".into()
            }
            Kind::Windows => {
                "An OpenCL.dll from before 2021 has none. A newer one comes with GPU drivers.".into()
            }
            _ if cfg!(target_os = "macos") => "Apple's OpenCL framework has none.".into(),
            _ => "Layers need ocl-icd 2.3.0 or later, or a Khronos loader built with them.".into(),
        }
    }
}

fn contents(loader: &Loader) -> Vec<u8> {
    let mut bytes = Vec::new();
    // A file that cannot be read matches no loader.
    let _ = loader.library.as_ref().map(|path| File::open(path)?.take(FILE_LIMIT).read_to_end(&mut bytes));
    bytes
}

fn has_text(file: &[u8], text: &str) -> bool {
    memchr::memmem::find(file, format!("{text}\0").as_bytes()).is_some()
}

fn settings_in(file: &[u8]) -> BTreeSet<Setting> {
    Setting::ALL.into_iter().filter(|setting| has_text(file, setting.name())).collect()
}

/// Variables under which any loader that can do so loads this driver and no other.
///
/// ocl-icd takes a library in `OCL_ICD_VENDORS`. The Khronos loaders find no folder there, and take the
/// library from `OCL_ICD_FILENAMES`. Neither needs a file to be written.
pub fn only_driver(library: &str) -> [Variable; 2] {
    [Setting::Vendors, Setting::Filenames].map(|setting| (setting.name(), library.into()))
}

/// The variable under which ocl-icd, like the other loaders, lists platforms as it finds them.
pub fn unsorted() -> Variable {
    ("OCL_ICD_PLATFORM_SORT", "none".into())
}

/// Variables under which any loader takes its drivers from the entries in this folder.
pub fn only_folder(folder: &Path) -> [Variable; 2] {
    // Joining nothing adds the slash that the early Khronos loader needs.
    [(Setting::Vendors.name(), folder.join("").into()), (Setting::Filenames.name(), OsString::new())]
}

/// Variables under which any loader takes this layer, or none. Layers in the Windows registry stay.
pub fn only_layer(library: Option<&str>) -> [Variable; 2] {
    [
        (Setting::Layers.name(), library.unwrap_or_default().into()),
        (Setting::LayerPath.name(), NOWHERE.into()),
    ]
}

/// Opens a driver or a layer as the loader does. The error is in the system's words.
///
/// # Safety
/// This runs the library's initialisers.
#[cfg(unix)]
pub unsafe fn open_library(rules: &Rules, path: &str) -> Result<libloading::Library, String> {
    use libloading::os::unix::{Library, RTLD_LAZY, RTLD_LOCAL, RTLD_NOW};
    // With all symbols bound at once, one that is undefined keeps the library out.
    let binding = if matches!(rules.kind, Kind::Khronos | Kind::EarlyKhronos) { RTLD_NOW } else { RTLD_LAZY };
    // SAFETY: the caller's promise.
    unsafe { Library::open(Some(path), binding | RTLD_LOCAL) }.map(Into::into).map_err(|it| it.to_string())
}

/// The name by which the loader can be told of this folder, or why there is none.
#[cfg(unix)]
pub fn spelling(folder: &Path) -> std::io::Result<PathBuf> {
    Ok(folder.into())
}

#[cfg(all(test, unix))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn rules(texts: &[&str]) -> Option<Rules> {
        Rules::of_file(format!("\x7fELF\0{}\0", texts.join("\0")).as_bytes())
    }

    #[test]
    fn a_loader_is_known_by_the_texts_in_its_file() {
        let [vendors, vendor_path, filenames, layers, layer_path] = Setting::ALL.map(Setting::name);
        let ocl_icd =
            |folder| rules(&[folder, vendors, vendor_path, layers, "OCL Icd free software"]).unwrap();
        assert_eq!(ocl_icd("/etc/OpenCL/vendors"), Rules::default());
        assert_eq!(ocl_icd("/run/gl/etc/OpenCL/vendors").vendors, Path::new("/run/gl/etc/OpenCL/vendors"));
        let prefix = tempfile::tempdir().unwrap();
        std::fs::create_dir(prefix.path().join("conda-meta")).unwrap();
        let conda = Rules {
            kind: Kind::Conda,
            vendors: prefix.path().join("etc/OpenCL/vendors"),
            ..Rules::default()
        };
        assert_eq!(ocl_icd(conda.vendors.to_str().unwrap()), conda);

        let khronos = [filenames, vendors, "/etc/OpenCL/vendors", layers, layer_path, "/etc/OpenCL/layers"];
        let khronos = rules(&khronos).unwrap();
        assert_eq!((khronos.kind, khronos.reads(Setting::VendorPath)), (Kind::Khronos, false));
        assert_eq!(khronos.layers, Some("/etc/OpenCL/layers".into()));
        let nvidia = rules(&["/etc/OpenCL/vendors/", filenames, vendors]).unwrap();
        assert_eq!((nvidia.kind, nvidia.reads(Setting::Layers)), (Kind::EarlyKhronos, false));

        assert_eq!(rules(&["/etc/OpenCL/vendors/"]), None);
        assert_eq!(rules(&[filenames]), None);
        let after_code = Rules::of_file(b"\x08/H\xC3/\xC3\xA9/OpenCL/vendors/\0OCL_ICD_FILENAMES\0");
        assert_eq!(after_code.unwrap().vendors, Path::new("/é/OpenCL/vendors/"));
    }

    proptest! {
        #![proptest_config(crate::profile::tests::seeded())]

        #[test]
        fn any_file_gives_rules_with_a_whole_path_or_none(file in "(\0|/|é|OpenCL/vendors|OCL_ICD_FILENAMES){0,9}") {
            prop_assert!(Rules::of_file(file.as_bytes()).is_none_or(|rules| rules.vendors.is_absolute()));
        }
    }
}
