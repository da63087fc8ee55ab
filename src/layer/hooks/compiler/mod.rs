//! Makes the driver's compiler follow the tailored device.
//!
//! Build options cannot take a feature away on every driver, but lines before the source can. They also make it
//! another source, so a driver's cache of kernels cannot hide them.

mod capabilities;
mod lacks;
mod source;
mod trials;

use std::ffi::{CStr, c_char};
use std::ptr::{null, null_mut};
use std::slice;

use capabilities::{MISSING, NO_HALF};
pub use lacks::Lacks;
use lacks::asked_language;

use super::api::*;
use super::explain::refuse;
use super::machine::{Device, Machine, machine};
use super::session::is_strict;
use super::versions::{self, Owner};
use super::{create, guard, record};

pub unsafe extern "system" fn program(
    context: Handle,
    count: u32,
    texts: *const *const c_char,
    sizes: *const usize,
    status: *mut Status,
) -> Handle {
    let make = || unsafe {
        let devices: Vec<&Device> =
            machine().into_iter().flat_map(|machine| machine.devices_of(context)).collect();
        let block =
            |device: &&Device| (!device.lacks.is_empty()).then(|| (device.place, device.lacks.directives()));
        let blocks: Vec<(usize, String)> = devices.iter().filter_map(block).collect();
        let pieces = items(texts, count);
        if blocks.is_empty() || pieces.is_empty() || pieces.contains(&null()) {
            return Ok(create_program_with_source::next(context, count, texts, sizes, status));
        }
        // SAFETY: each text has its stated size, or else ends with a 0.
        let piece = |(index, text): (usize, &*const c_char)| match items(sizes, count).get(index) {
            Some(size @ 1..) => slice::from_raw_parts(text.cast(), *size),
            _ => CStr::from_ptr(*text).to_bytes(),
        };
        let own = pieces.iter().enumerate().map(piece).collect::<Vec<_>>().concat();
        let whole = source::prefixed(&own, &blocks, devices.iter().all(|device| device.lacks.has_no_half()));
        Ok(create_program_with_source::next(context, 1, &whole.as_ptr().cast(), &whole.len(), status))
    };
    unsafe { create(status, make) }
}

/// A call of `clBuildProgram` or `clCompileProgram`.
struct Build {
    program: Handle,
    options: Vec<u8>,
    /// Only for compiling: their number, the programs and their names.
    headers: Option<(u32, Pointer, Pointer)>,
}

impl Build {
    /// Makes the same kind of call, with the same headers. `options` ends with a 0.
    unsafe fn repeat(
        &self,
        program: Handle,
        devices: &[Handle],
        options: &[u8],
        notify: Pointer,
        data: Pointer,
    ) -> Status {
        let (count, list) =
            (devices.len() as u32, if devices.is_empty() { null() } else { devices.as_ptr() });
        let options = options.as_ptr().cast();
        match self.headers {
            Some((headers, programs, names)) => unsafe {
                compile_program::next(program, count, list, options, headers, programs, names, notify, data)
            },
            None => unsafe { build_program::next(program, count, list, options, notify, data) },
        }
    }

    /// `None` where there is nothing to add to the program's call.
    unsafe fn run(&self, call: &str, listed: &[Handle], notify: Pointer, data: Pointer) -> Option<Status> {
        let (machine, whole) = (machine()?, source_of(self.program)?);
        let handles = if listed.is_empty() {
            &ask_handles(get_program_info::next, self.program, CL_PROGRAM_DEVICES)
        } else {
            listed
        };
        let devices: Vec<(Handle, &Device)> =
            handles.iter().filter_map(|it| Some((*it, machine.root_of(*it)?))).collect();
        if is_strict() && devices.iter().any(|(_, device)| device.has_lost(CL_DEVICE_COMPILER_AVAILABLE)) {
            return Some(refuse(
                call,
                CL_COMPILER_NOT_AVAILABLE,
                "a build from source",
                "the device has no compiler",
            ));
        }
        let own = String::from_utf8_lossy(&self.options);
        let lacking = devices.iter().map(|(_, device)| *device).filter(|device| !device.lacks.is_empty());
        let mut added: String = lacking.clone().map(|device| source::switch(device.place)).collect();
        added += &Lacks::options(lacking.clone().map(|device| &device.lacks), &own);
        // Only so does every driver say which arguments are constant.
        if devices.iter().all(|(_, device)| device.real(CL_DEVICE_LINKER_AVAILABLE).is_some()) {
            added += "-cl-kernel-arg-info ";
        }
        let error =
            if self.headers.is_some() { CL_COMPILE_PROGRAM_FAILURE } else { CL_BUILD_PROGRAM_FAILURE };
        if let Some(asked) = asked_language(&own)
            && let Some((major, minor)) =
                lacking.clone().find_map(|device| device.lacks.refuses_language(asked))
        {
            let limit =
                format!("the device does not have that version; its newest is OpenCL C {major}.{minor}");
            refuse(call, error, format_args!("-cl-std={asked}"), limit);
            added += source::NO_LANGUAGE;
        }
        if !notify.is_null() {
            added += if self.headers.is_some() { source::COMPILED_LATER } else { source::BUILT_LATER };
        }
        // The callback may release the program, which is still asked about below.
        unsafe { retain_program::next(self.program) };
        let status = unsafe {
            self.repeat(self.program, listed, &source::with_options(&added, &self.options), notify, data)
        };
        for (handle, device) in devices {
            if status == error {
                explain_log(call, error, device, &build_info_of(self.program, handle, CL_PROGRAM_BUILD_LOG));
            } else if status == CL_SUCCESS && record::is_on() {
                trials::note_needs(
                    self,
                    handle,
                    device,
                    source::own_source(&whole).as_ref().unwrap_or(&whole),
                );
            }
        }
        unsafe { release_program::next(self.program) };
        Some(status)
    }
}

/// A build with a callback may fail after its call has returned. The program then reads the log.
fn explain_late_failure(program: Handle, handle: Handle) {
    let Some(device) = machine().and_then(|machine| machine.root_of(handle)) else { return };
    let options = text(&build_info_of(program, handle, CL_PROGRAM_BUILD_OPTIONS));
    for (mark, call, error) in [
        (source::BUILT_LATER, "clBuildProgram", CL_BUILD_PROGRAM_FAILURE),
        (source::COMPILED_LATER, "clCompileProgram", CL_COMPILE_PROGRAM_FAILURE),
    ] {
        // SAFETY: `ask_for` gives a buffer of the stated size.
        let outcome = |room, value, size| unsafe {
            get_program_build_info::next(program, handle, CL_PROGRAM_BUILD_STATUS, room, value, size)
        };
        if options.contains(mark) && ask_for(outcome) == Some(CL_BUILD_ERROR) {
            explain_log(call, error, device, &build_info_of(program, handle, CL_PROGRAM_BUILD_LOG));
        }
    }
}

/// As the driver has it. `None` for a program that was not made from source.
fn source_of(program: Handle) -> Option<Vec<u8>> {
    // SAFETY: `ask_long` gives a buffer of the stated size.
    let source = ask_long(|room, value, size| unsafe {
        get_program_info::next(program, CL_PROGRAM_SOURCE, room, value, size)
    });
    source.filter(|source| !source.is_empty())
}

fn build_info_of(program: Handle, device: Handle, code: u32) -> Vec<u8> {
    // SAFETY: as above.
    ask_long(|room, value, size| unsafe {
        get_program_build_info::next(program, device, code, room, value, size)
    })
    .unwrap_or_default()
}

/// A text of any length, without its final 0.
fn ask_long(call: impl Fn(usize, Pointer, *mut usize) -> Status) -> Option<Vec<u8>> {
    let mut size = 0;
    (call(0, null_mut(), &mut size) == CL_SUCCESS).then_some(())?;
    let mut text = vec![0u8; size];
    (size == 0 || call(size, text.as_mut_ptr().cast(), null_mut()) == CL_SUCCESS).then_some(())?;
    text.pop_if(|last| *last == 0);
    Some(text)
}

/// The names in a failed build's log tell what the source asked for.
fn explain_log(call: &str, error: Status, device: &Device, log: &[u8]) {
    let log = String::from_utf8_lossy(log);
    for capability in &device.lacks.capabilities {
        let is_half = capability.key == capabilities::FP16
            && log.contains("half")
            && (log.contains(NO_HALF) || log.contains("fp16"));
        let names_a_constant = capability.constants().any(|name| log.contains(&format!("'{name}'")));
        if is_half || names_a_constant || log.contains(&format!("{MISSING}{}__", capability.key)) {
            let lacked = capability.macros[0].replace("__IMAGE_SUPPORT__", "image support");
            refuse(call, error, capability.words, format_args!("the device has no {lacked}"));
        }
    }
}

unsafe fn own_options(options: *const c_char) -> Vec<u8> {
    // SAFETY: they are null, or a C string.
    if options.is_null() { Vec::new() } else { unsafe { CStr::from_ptr(options) }.to_bytes().into() }
}

pub unsafe extern "system" fn build(
    program: Handle,
    count: u32,
    devices: *const Handle,
    options: *const c_char,
    notify: Pointer,
    data: Pointer,
) -> Status {
    guard(|| unsafe {
        let build = Build { program, options: own_options(options), headers: None };
        let is_valid = devices.is_null() == (count == 0);
        (is_valid.then(|| build.run("clBuildProgram", items(devices, count), notify, data)).flatten())
            .unwrap_or_else(|| build_program::next(program, count, devices, options, notify, data))
    })
}

pub unsafe extern "system" fn compile(
    program: Handle,
    count: u32,
    devices: *const Handle,
    options: *const c_char,
    headers: u32,
    programs: Pointer,
    names: Pointer,
    notify: Pointer,
    data: Pointer,
) -> Status {
    const CALL: &str = "clCompileProgram";
    guard(|| unsafe {
        let build =
            Build { program, options: own_options(options), headers: Some((headers, programs, names)) };
        let is_valid = devices.is_null() == (count == 0);
        (versions::require(CALL, Owner::Program(program), (1, 2), CL_INVALID_OPERATION).err())
            .or_else(|| is_valid.then(|| build.run(CALL, items(devices, count), notify, data)).flatten())
            .unwrap_or_else(|| {
                compile_program::next(
                    program, count, devices, options, headers, programs, names, notify, data,
                )
            })
    })
}

pub unsafe extern "system" fn link(
    context: Handle,
    count: u32,
    devices: *const Handle,
    options: *const c_char,
    inputs: u32,
    programs: Pointer,
    notify: Pointer,
    data: Pointer,
    status: *mut Status,
) -> Handle {
    const CALL: &str = "clLinkProgram";
    let has_lost_linker = |machine: &Machine| {
        let lacks = |device: &Device| device.has_lost(CL_DEVICE_LINKER_AVAILABLE);
        match unsafe { items(devices, count) } {
            [] => machine.devices_of(context).any(lacks),
            listed => listed.iter().filter_map(|handle| machine.root_of(*handle)).any(lacks),
        }
    };
    let make = || {
        versions::require(CALL, Owner::Context(context), (1, 2), CL_INVALID_OPERATION)?;
        if is_strict() && machine().is_some_and(has_lost_linker) {
            return Err(refuse(CALL, CL_LINKER_NOT_AVAILABLE, "a link", "the device has no linker"));
        }
        Ok(unsafe {
            link_program::next(context, count, devices, options, inputs, programs, notify, data, status)
        })
    };
    unsafe { create(status, make) }
}

pub unsafe extern "system" fn program_info(
    program: Handle,
    code: u32,
    room: usize,
    value: Pointer,
    size: *mut usize,
) -> Status {
    guard(|| match (code == CL_PROGRAM_SOURCE).then(|| source::own_source(&source_of(program)?)).flatten() {
        Some(own) => unsafe { reply(&[&own[..], &[0]].concat(), room, value, size) },
        None => unsafe { get_program_info::next(program, code, room, value, size) },
    })
}

pub unsafe extern "system" fn build_info(
    program: Handle,
    device: Handle,
    code: u32,
    room: usize,
    value: Pointer,
    size: *mut usize,
) -> Status {
    guard(|| {
        if code == CL_PROGRAM_BUILD_LOG {
            explain_late_failure(program, device);
        }
        let whole =
            if code == CL_PROGRAM_BUILD_OPTIONS { build_info_of(program, device, code) } else { Vec::new() };
        match source::own_options(&whole) {
            Some(own) => unsafe { reply(&[own, &[0]].concat(), room, value, size) },
            None => unsafe { get_program_build_info::next(program, device, code, room, value, size) },
        }
    })
}
