//! Collects the doctor's facts on Windows: the adapters that are present, and the drivers registered for them.
//!
//! It only reads the registry, in the places where Khronos's loader does.

use std::env;
use std::path::{Path, PathBuf};

use windows_registry::{Key, LOCAL_MACHINE};
use windows_sys::Win32::Devices::DeviceAndDriverInstallation::{
    CM_GETIDLIST_FILTER_CLASS, CM_GETIDLIST_FILTER_PRESENT, CM_Get_Device_ID_List_SizeW,
    CM_Get_Device_ID_ListW, CR_SUCCESS,
};

use crate::doctor::facts::{Facts, Gpu, Os};
use crate::probe::drivers::{Entry, Place};
use crate::probe::loader::{Rules, user_entries};

const DISPLAY_CLASS: &str = "{4d36e968-e325-11ce-bfc1-08002be10318}";
/// Some makers register their driver on a child of the adapter, which is of this class.
const COMPONENT_CLASS: &str = "{5c4c3332-344d-483c-8739-259e934c9cc8}";
const DRIVER_VALUE: &str =
    if cfg!(target_pointer_width = "64") { "OpenCLDriverName" } else { "OpenCLDriverNameWow" };

pub fn inspect(facts: &mut Facts) {
    let version = LOCAL_MACHINE.open(r"SOFTWARE\Microsoft\Windows NT\CurrentVersion");
    let build = version.and_then(|key| key.get_string("CurrentBuild"));
    facts.system.os = Os::Windows;
    facts.system.name = build.map_or_else(|_| "Windows".into(), |build| format!("Windows, build {build}"));
    facts.gpus = present_devices(DISPLAY_CLASS).map(|ids| ids.iter().filter_map(|id| gpu(id)).collect());
}

pub fn entries(rules: &Rules) -> Vec<Entry> {
    let mut entries = Vec::new();
    for id in [DISPLAY_CLASS, COMPONENT_CLASS].into_iter().filter_map(present_devices).flatten() {
        let Some(key) = driver_key(&id) else { continue };
        let first_of_list = key.get_multi_string(DRIVER_VALUE).ok().and_then(|list| list.into_iter().next());
        let library = first_of_list.or_else(|| key.get_string(DRIVER_VALUE).ok()).filter(|it| !it.is_empty());
        let place = Place::Adapter(key.get_string("DriverDesc").unwrap_or(id));
        entries.extend(library.map(|library| Entry { place, library: Ok(library) }));
    }
    entries.extend(rules.drivers());
    entries
}

pub fn system_entries(_: &Rules) -> Vec<Entry> {
    user_entries()
}

/// Every entry that the loader reads is the whole machine's.
pub fn is_editable(_: &Place) -> bool {
    false
}

/// Always true: on Windows, only writing would tell.
pub fn may_write(_folder: &Path) -> bool {
    true
}

pub fn library_folders() -> Vec<PathBuf> {
    let system = env::var_os("SystemRoot").map(|root| PathBuf::from(root).join("System32"));
    system.into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())).collect()
}

/// An adapter's ID reads `PCI\VEN_10DE&DEV_2684&…`. Those of remote desktops are on no bus.
fn gpu(id: &str) -> Option<Gpu> {
    let number = |mark| u16::from_str_radix(id.split_once(mark)?.1.get(..4)?, 16).ok();
    let service = device_key(id).and_then(|key| key.get_string("Service").ok());
    let kernel_driver = service.filter(|service| !service.eq_ignore_ascii_case("BasicDisplay"));
    // Without its maker's driver, the description names Microsoft's basic driver and not the card.
    let name = kernel_driver.as_ref().and_then(|_| driver_key(id)?.get_string("DriverDesc").ok());
    Some(Gpu { vendor: number(r"PCI\VEN_")?, model: number("&DEV_")?, name, kernel_driver, ..Gpu::default() })
}

fn device_key(id: &str) -> Option<Key> {
    LOCAL_MACHINE.open(format!(r"SYSTEM\CurrentControlSet\Enum\{id}")).ok()
}

fn driver_key(id: &str) -> Option<Key> {
    let driver = device_key(id)?.get_string("Driver").ok()?;
    LOCAL_MACHINE.open(format!(r"SYSTEM\CurrentControlSet\Control\Class\{driver}")).ok()
}

/// The registry also remembers cards that were taken out, so ask which are there now.
fn present_devices(class: &str) -> Option<Vec<String>> {
    let flags = CM_GETIDLIST_FILTER_PRESENT | CM_GETIDLIST_FILTER_CLASS;
    let filter: Vec<u16> = class.encode_utf16().chain([0]).collect();
    let mut length = 0;
    // SAFETY: the filter ends in a zero, and the list is as long as stated.
    let list = unsafe {
        (CM_Get_Device_ID_List_SizeW(&mut length, filter.as_ptr(), flags) == CR_SUCCESS).then_some(())?;
        let mut list = vec![0u16; length as usize];
        (CM_Get_Device_ID_ListW(filter.as_ptr(), list.as_mut_ptr(), length, flags) == CR_SUCCESS)
            .then_some(list)?
    };
    Some(list.split(|unit| *unit == 0).filter(|id| !id.is_empty()).map(String::from_utf16_lossy).collect())
}
