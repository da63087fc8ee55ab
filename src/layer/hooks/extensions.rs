//! Hides the functions of the extensions that a strict run took away.

use std::ffi::{CStr, c_char};

use super::super::usage::Use;
use super::api::*;
use super::explain::refuse;
use super::machine::{Device, machine};
use super::session::is_strict;
use super::{create, record, suggestions};

/// An extension, the ending of its functions' names, and a part of each name. The first that fits counts.
const FUNCTIONS: [(&str, &str, &[&str]); 19] = [
    ("cl_khr_command_buffer_mutable_dispatch", "KHR", &["MutableCommand"]),
    ("cl_khr_command_buffer_multi_device", "KHR", &["RemapCommandBuffer"]),
    ("cl_khr_command_buffer", "KHR", &["CommandBuffer", "clCommand"]),
    ("cl_khr_create_command_queue", "KHR", &["CreateCommandQueueWithProperties"]),
    ("cl_khr_il_program", "KHR", &["CreateProgramWithIL"]),
    ("cl_khr_subgroups", "KHR", &["GetKernelSubGroupInfo"]),
    ("cl_khr_suggested_local_work_size", "KHR", &["SuggestedLocalWorkSize"]),
    ("cl_khr_external_semaphore", "KHR", &["SemaphoreHandle"]),
    ("cl_khr_semaphore", "KHR", &["Semaphore"]),
    ("cl_khr_external_memory", "KHR", &["ExternalMemObjects"]),
    ("cl_khr_terminate_context", "KHR", &["TerminateContext"]),
    ("cl_khr_gl_sharing", "KHR", &["GetGLContextInfo"]),
    ("cl_khr_gl_event", "KHR", &["FromGLsync"]),
    ("cl_khr_egl_image", "KHR", &["EGLImage", "EGLObjects"]),
    ("cl_ext_device_fission", "EXT", &["SubDevices", "RetainDevice", "ReleaseDevice"]),
    (
        "cl_intel_unified_shared_memory",
        "INTEL",
        &["MemAlloc", "MemFree", "MemBlockingFree", "ArgMemPointer", "EnqueueMem", "EnqueueMigrateMemINTEL"],
    ),
    ("cl_arm_shared_virtual_memory", "ARM", &["SVM", "SetKernelExecInfo"]),
    ("cl_arm_import_memory", "ARM", &["ImportMemory"]),
    ("cl_pocl_content_size", "PoCL", &["ContentSize"]),
];

fn extension_of(function: &str) -> Option<&'static str> {
    let fits = |(_, ending, parts): &&(_, &str, &[&str])| {
        function.ends_with(ending) && parts.iter().any(|part| function.contains(part))
    };
    FUNCTIONS.iter().find(fits).map(|(extension, ..)| *extension)
}

/// A null platform stands for all of them.
unsafe fn address(call: &str, platform: Handle, name: *const c_char, real: Handle) -> Handle {
    // SAFETY: the driver found a function, so the name is a C string.
    let Some(name) = (real != NULL).then(|| unsafe { CStr::from_ptr(name) }.to_string_lossy()) else {
        return NULL;
    };
    let Some((extension, machine)) = extension_of(&name).zip(machine()) else { return real };
    let platforms = machine.platforms.iter().filter(|it| platform == NULL || it.handle == platform);
    let shown: Vec<&Device> = platforms.flat_map(|platform| platform.shown()).collect();
    let was_there = shown.iter().any(|device| device.lost_extensions().iter().any(|lost| lost == extension));
    if is_strict() && was_there && !shown.iter().any(|device| device.has_extension(extension)) {
        refuse(call, CL_SUCCESS, name, format_args!("the device has no {extension}"));
        return NULL;
    }
    record::note(Use::Lookup(extension.into()));
    real
}

pub unsafe extern "system" fn function_for_platform(platform: Handle, name: *const c_char) -> Handle {
    let call = "clGetExtensionFunctionAddressForPlatform";
    unsafe {
        let real = suggestions::extension_function(platform, name);
        create(std::ptr::null_mut(), || Ok(address(call, platform, name, real)))
    }
}

pub unsafe extern "system" fn function(name: *const c_char) -> Handle {
    unsafe {
        let real = get_extension_function_address::next(name);
        create(std::ptr::null_mut(), || Ok(address("clGetExtensionFunctionAddress", NULL, name, real)))
    }
}
