//! Keeps chosen libraries from `OpenCL.dll`, which has no setting for that.
//!
//! That loader loads every registered driver, and passes over one that fails to open. So in a worker that was
//! told to leave libraries out, its imports of `LoadLibraryA` and `LoadLibraryExA` are pointed at functions
//! that refuse those, and that announce all others. Only this process's copy of the loader changes.

use std::collections::BTreeSet;
use std::ffi::CStr;
use std::ptr::null_mut;
use std::sync::LazyLock;
use std::{env, io};

use libloading::os::windows::Library;
use windows_sys::Win32::Foundation::{ERROR_MOD_NOT_FOUND, HANDLE, HMODULE, SetLastError};
use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar};
use windows_sys::Win32::System::Diagnostics::Debug::IMAGE_DIRECTORY_ENTRY_IAT;
#[cfg(target_pointer_width = "32")]
use windows_sys::Win32::System::Diagnostics::Debug::IMAGE_NT_HEADERS32 as NtHeaders;
#[cfg(target_pointer_width = "64")]
use windows_sys::Win32::System::Diagnostics::Debug::IMAGE_NT_HEADERS64 as NtHeaders;
use windows_sys::Win32::System::LibraryLoader::LoadLibraryExA;
use windows_sys::Win32::System::Memory::{PAGE_EXECUTE_READWRITE, VirtualProtect};
use windows_sys::core::PCSTR;

use super::drivers::LEFT_OUT_VARIABLE;
use super::protocol::{self, Message};

/// Where a module says how far in its headers are.
const PLACE_OF_HEADERS: usize = 60;

static LEFT_OUT: LazyLock<Option<BTreeSet<String>>> =
    LazyLock::new(|| serde_json::from_str(&env::var(LEFT_OUT_VARIABLE).ok()?).ok());

/// Does nothing unless this worker was given `Load::Except`. It must come before the first OpenCL call.
pub fn install(loader: impl FnOnce() -> Option<libloading::Library>) {
    let Some(loader) = LEFT_OUT.as_ref().and_then(|_| loader()) else { return };
    let module = Library::from(loader).into_raw() as HMODULE;
    for (name, gate) in [("LoadLibraryA", load as *const ()), ("LoadLibraryExA", load_ex as *const ())] {
        // An import may lead to either of these.
        for system in ["kernel32.dll", "kernelbase.dll"].into_iter().flat_map(Library::open_already_loaded) {
            // SAFETY: the module stays loaded and no thread is in it yet. Each gate has its function's signature.
            unsafe {
                if let Ok(function) = system.get::<*const ()>(name.as_bytes()) {
                    redirect(module, *function, gate);
                }
            }
        }
    }
}

/// Replaces an address in the table through which a module calls other libraries.
///
/// # Safety
/// The module is loaded and idle, and both addresses are functions of the same signature.
unsafe fn redirect(module: HMODULE, from: *const (), to: *const ()) {
    // SAFETY: a module's handle is its address, and Windows checked its headers when it loaded it.
    unsafe {
        let headers = module.byte_add(module.byte_add(PLACE_OF_HEADERS).cast::<u32>().read() as usize);
        let directories = headers.cast::<NtHeaders>().read_unaligned().OptionalHeader.DataDirectory;
        let table = directories[IMAGE_DIRECTORY_ENTRY_IAT as usize];
        let first = module.byte_add(table.VirtualAddress as usize).cast::<*const ()>();
        for slot in (0..table.Size as usize / size_of::<usize>()).map(|index| first.add(index)) {
            let mut before = 0;
            // The table may share its page with code.
            if slot.read_unaligned() == from
                && VirtualProtect(slot.cast(), size_of::<usize>(), PAGE_EXECUTE_READWRITE, &mut before) != 0
            {
                slot.write_unaligned(to);
                VirtualProtect(slot.cast(), size_of::<usize>(), before, &mut before);
            }
        }
    }
}

/// Loaders from before April 2020 open drivers with this one.
unsafe extern "system" fn load(name: PCSTR) -> HMODULE {
    // SAFETY: the caller's promise is the same.
    unsafe { load_ex(name, null_mut(), 0) }
}

unsafe extern "system" fn load_ex(name: PCSTR, file: HANDLE, flags: u32) -> HMODULE {
    // SAFETY: the loader passes what `LoadLibraryExA` takes, so a name is a C string.
    unsafe {
        if !name.is_null() && !admits(from_code_page(CStr::from_ptr(name.cast()))) {
            SetLastError(ERROR_MOD_NOT_FOUND);
            return null_mut();
        }
        LoadLibraryExA(name, file, flags)
    }
}

fn admits(library: String) -> bool {
    let is_left_out = LEFT_OUT.as_ref().is_some_and(|left_out| left_out.contains(&library));
    if !is_left_out {
        // Only the probe's supervisor knows this message. That of a measuring worker passes over it.
        let _ = protocol::send(&mut io::stdout(), &Message::Loading(library));
    }
    !is_left_out
}

fn from_code_page(text: &CStr) -> String {
    let room = text.count_bytes() as i32;
    let mut wide = vec![0; text.count_bytes()];
    // SAFETY: both buffers are as long as stated.
    let length =
        unsafe { MultiByteToWideChar(CP_ACP, 0, text.as_ptr().cast(), room, wide.as_mut_ptr(), room) };
    String::from_utf16_lossy(&wide[..length as usize])
}
