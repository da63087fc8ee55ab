//! The driver's two exported functions, by which a loader finds all the others.
//!
//! Every entry point takes its pointers from the program, which must give them as the specification says.
//! Handles are never followed, only looked up, so a wrong or released one is an ordinary error.

mod api;
mod contexts;
mod devices;
mod dispatch;
mod explain;
mod machine;
mod objects;
mod platforms;
mod programs;
mod queues;

use std::ffi::{CStr, c_char};
use std::ptr::null;

use super::{errors, table};
use api::{Handle, Status};

#[unsafe(export_name = "clIcdGetPlatformIDsKHR")]
unsafe extern "system" fn exported_platforms(room: u32, list: *mut Handle, count: *mut u32) -> Status {
    unsafe { platforms::offer(room, list, count) }
}

/// The loader has a function of this name too, and the dynamic linker may put that one in its place. So nothing
/// in the driver refers to it.
#[unsafe(export_name = "clGetExtensionFunctionAddress")]
unsafe extern "system" fn exported_function(name: *const c_char) -> *const () {
    unsafe { function(name) }
}

unsafe extern "system" fn function(name: *const c_char) -> *const () {
    // SAFETY: the name is a C string.
    match (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_bytes()) {
        Some(b"clIcdGetPlatformIDsKHR") => platforms::offer as _,
        // ocl-icd passes over a driver that does not give this one by name.
        Some(b"clGetPlatformInfo") => platforms::info as _,
        Some(b"clCreateCommandQueueWithPropertiesKHR") => queues::create_with_properties as _,
        _ => null(),
    }
}

unsafe extern "system" fn function_for_platform(_: Handle, name: *const c_char) -> *const () {
    unsafe { function(name) }
}
