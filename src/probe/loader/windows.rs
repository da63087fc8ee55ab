//! The ways of `OpenCL.dll`. It reads only the machine's half of the registry, and makes only the ANSI calls,
//! so a path must fit the system's code page.

use std::error::Error;
use std::ffi::OsString;
use std::io;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
use windows_registry::{CURRENT_USER, Key, LOCAL_MACHINE, Type};
use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar, WideCharToMultiByte};
use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;
use windows_sys::Win32::UI::Shell::IsUserAnAdmin;

use super::{Kind, Rules, Setting, contents, settings_in};
use crate::probe::drivers::{Entry, Place};
use crate::profile::Loader;

const VENDORS_KEY: &str = r"SOFTWARE\Khronos\OpenCL\Vendors";
const LAYERS_KEY: &str = r"SOFTWARE\Khronos\OpenCL\Layers";
const OUTSIDE_CODE_PAGE: &str = "the OpenCL loader cannot spell its path in this system's code page";

pub(super) fn rules(loader: Option<&Loader>) -> Rules {
    // SAFETY: it has no preconditions.
    let is_elevated = unsafe { IsUserAnAdmin() } != 0;
    let mut settings =
        loader.map_or([Setting::Filenames, Setting::Layers].into(), |it| settings_in(&contents(it)));
    settings.retain(|setting| !is_elevated && matches!(setting, Setting::Filenames | Setting::Layers));
    Rules { kind: Kind::Windows, settings, ..Rules::default() }
}

pub(super) fn machine_entries() -> Vec<Entry> {
    entries((LOCAL_MACHINE, "HKLM"), VENDORS_KEY, |number| number == 0)
}

/// Drivers that were registered for this user alone, where the loader does not look.
pub fn user_entries() -> Vec<Entry> {
    entries((CURRENT_USER, "HKCU"), VENDORS_KEY, |number| number == 0)
}

/// A layer's number is its priority, so any will do.
pub(super) fn layer_entries() -> Vec<Entry> {
    let mut layers = entries((LOCAL_MACHINE, "HKLM"), LAYERS_KEY, |_| true);
    layers.retain(|layer| matches!(layer.place, Place::Registry { enabled: true, .. }));
    layers
}

fn entries((hive, hive_name): (&Key, &str), path: &str, enables: fn(u32) -> bool) -> Vec<Entry> {
    let Ok(key) = hive.open(path) else { return Vec::new() };
    let values = key.values().into_iter().flatten().filter(|(library, _)| !library.is_empty());
    let entries = values.map(|(library, value)| {
        let enabled = value.ty() == Type::U32 && u32::try_from(value).is_ok_and(enables);
        Entry {
            place: Place::Registry { key: format!(r"{hive_name}\{path}"), enabled },
            library: Ok(library),
        }
    });
    entries.collect()
}

/// Opens a driver or a layer as the loader does, which looks for its dependencies in its own folder.
///
/// # Safety
/// This runs the library's initialisers.
pub unsafe fn open_library(_: &Rules, path: &str) -> Result<libloading::Library, String> {
    if !fits_code_page(Path::new(path)) {
        return Err(OUTSIDE_CODE_PAGE.into());
    }
    // The flag is defined only for a whole path.
    let flags = if Path::new(path).is_absolute() { LOAD_WITH_ALTERED_SEARCH_PATH } else { 0 };
    // SAFETY: the caller's promise.
    let library = unsafe { Library::load_with_flags(path, flags) };
    library.map(Into::into).map_err(|error| error.source().unwrap_or(&error).to_string())
}

/// The name by which the loader can be told of this folder, or why there is none. The short name comes first,
/// since batch files are read in yet another code page.
pub fn spelling(folder: &Path) -> io::Result<PathBuf> {
    let short = (!folder.as_os_str().is_ascii()).then(|| short_name(folder)).flatten();
    let spelling = short.into_iter().chain([folder.into()]).find(|name| fits_code_page(name));
    let advice = "set CLSCOPE_DATA_DIR to a folder with a plain name";
    spelling.ok_or_else(|| io::Error::other(format!("{OUTSIDE_CODE_PAGE} ({advice})")))
}

fn wide(path: &Path) -> Vec<u16> {
    path.as_os_str().encode_wide().chain([0]).collect()
}

fn short_name(path: &Path) -> Option<PathBuf> {
    const LONGEST_PATH: usize = 32_768;
    let mut short = vec![0; LONGEST_PATH];
    // SAFETY: the path ends in a zero, and the buffer is as long as stated.
    let length = unsafe { GetShortPathNameW(wide(path).as_ptr(), short.as_mut_ptr(), LONGEST_PATH as u32) };
    short.get(..length as usize).filter(|it| !it.is_empty()).map(|it| OsString::from_wide(it).into())
}

/// Whether it comes back unchanged, since Windows replaces a missing character by one that looks like it.
fn fits_code_page(path: &Path) -> bool {
    let wide = wide(path);
    let (mut narrow, mut back) = (vec![0; wide.len() * 4], vec![0; wide.len()]);
    // SAFETY: each buffer is as long as stated, and each text that is read ends in a zero.
    unsafe {
        let room = narrow.len() as i32 - 1;
        WideCharToMultiByte(CP_ACP, 0, wide.as_ptr(), -1, narrow.as_mut_ptr(), room, null(), null_mut());
        MultiByteToWideChar(CP_ACP, 0, narrow.as_ptr(), -1, back.as_mut_ptr(), back.len() as i32);
    }
    back == wide
}
