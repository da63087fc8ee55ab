//! Programs, which never build. They exist so that the failure comes where programs expect one, with a log.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::slice;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::api::{self, Handle, Outcome, Pointer, Status, c_string, require, uint, words};
use super::contexts::Held;
use super::errors::*;
use super::explain::{self, ONLY_A_REPLAY};
use super::machine::Device;
use super::objects::Objects;

const CL_DEVICE_COMPILER_AVAILABLE: u32 = 0x1028;
const CL_PROGRAM_REFERENCE_COUNT: u32 = 0x1160;
const CL_PROGRAM_CONTEXT: u32 = 0x1161;
const CL_PROGRAM_NUM_DEVICES: u32 = 0x1162;
const CL_PROGRAM_DEVICES: u32 = 0x1163;
const CL_PROGRAM_SOURCE: u32 = 0x1164;
const CL_PROGRAM_BINARY_SIZES: u32 = 0x1165;
const CL_PROGRAM_BINARIES: u32 = 0x1166;
const CL_PROGRAM_NUM_KERNELS: u32 = 0x1167;
const CL_PROGRAM_KERNEL_NAMES: u32 = 0x1168;
const CL_PROGRAM_IL: u32 = 0x1169;
const CL_PROGRAM_BUILD_STATUS: u32 = 0x1181;
const CL_PROGRAM_BUILD_OPTIONS: u32 = 0x1182;
const CL_PROGRAM_BUILD_LOG: u32 = 0x1183;
const CL_PROGRAM_BINARY_TYPE: u32 = 0x1184;
const CL_PROGRAM_BINARY_TYPE_NONE: u32 = 0;
const CL_BUILD_NONE: i32 = -1;
const CL_BUILD_ERROR: i32 = -2;

static PROGRAMS: Objects<Program> = Objects::new(CL_INVALID_PROGRAM);

type Notify = Option<unsafe extern "system" fn(Handle, Pointer)>;

struct Program {
    context: Held,
    source: Vec<u8>,
    /// The options of the last attempt for each device.
    attempts: Mutex<BTreeMap<Handle, Vec<u8>>>,
}

impl Program {
    fn attempts(&self) -> MutexGuard<'_, BTreeMap<Handle, Vec<u8>>> {
        self.attempts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub unsafe extern "system" fn create_with_source(
    context: Handle,
    count: u32,
    texts: *const *const c_char,
    lengths: *const usize,
    status: *mut Status,
) -> Handle {
    let create = || {
        let (context, texts) = (Held::new(context)?, unsafe { api::array(texts, count)? });
        require(!texts.is_empty() && !texts.iter().any(|text| text.is_null()), CL_INVALID_VALUE)?;
        let mut source = Vec::new();
        for (at, text) in texts.iter().enumerate() {
            // SAFETY: a text has the length that is given for it, or else a terminator.
            source.extend(unsafe {
                match if lengths.is_null() { 0 } else { *lengths.add(at) } {
                    0 => CStr::from_ptr(*text).to_bytes(),
                    length => slice::from_raw_parts(text.cast(), length),
                }
            });
        }
        Ok(PROGRAMS.add(Program { context, source, attempts: Mutex::default() }))
    };
    unsafe { api::created(status, create) }
}

pub unsafe extern "system" fn create_with_binary(
    context: Handle,
    count: u32,
    _devices: Pointer,
    _lengths: Pointer,
    _binaries: Pointer,
    statuses: *mut Status,
    status: *mut Status,
) -> Handle {
    let create = || {
        let most = Held::new(context)?.devices().len();
        unsafe { api::list(&vec![CL_INVALID_BINARY; most], count, statuses, std::ptr::null_mut()) };
        Err(explain::needs_hardware("clCreateProgramWithBinary", CL_INVALID_BINARY))
    };
    unsafe { api::created(status, create) }
}

pub extern "system" fn retain(program: Handle) -> Status {
    api::status(|| PROGRAMS.retain(program))
}

pub extern "system" fn release(program: Handle) -> Status {
    api::status(|| PROGRAMS.release(program))
}

/// Fails as the real device did, if it did, and otherwise with `error`.
unsafe fn attempt(
    (call, error): (&str, Status),
    handle: Handle,
    devices: Outcome<&[Handle]>,
    options: *const c_char,
    notify: Notify,
    data: Pointer,
) -> Outcome {
    let program = PROGRAMS.get(handle)?;
    let devices: Vec<&Device> = match devices? {
        [] => program.context.devices().into(),
        chosen => chosen.iter().map(|device| program.context.device(*device)).collect::<Outcome<_>>()?,
    };
    require(notify.is_some() || data.is_null(), CL_INVALID_VALUE)?;
    // SAFETY: the options are null or a C string.
    let options = if options.is_null() { &[] } else { unsafe { CStr::from_ptr(options) }.to_bytes() };
    program.attempts().extend(devices.iter().map(|device| (device.handle, options.into())));
    let own_error = |device: &&Device| {
        let no_compiler = device.denies(CL_DEVICE_COMPILER_AVAILABLE).then_some(CL_COMPILER_NOT_AVAILABLE);
        device.recorded.build_error.or(no_compiler)
    };
    let error = explain::needs_hardware(call, devices.iter().find_map(own_error).unwrap_or(error));
    if let Some(notify) = notify {
        // SAFETY: the program gave the function for the end of the build, however it ends.
        unsafe { notify(handle, data) };
    }
    Err(error)
}

pub unsafe extern "system" fn build(
    program: Handle,
    count: u32,
    devices: *const Handle,
    options: *const c_char,
    notify: Notify,
    data: Pointer,
) -> Status {
    let failure = ("clBuildProgram", CL_BUILD_PROGRAM_FAILURE);
    api::status(|| unsafe { attempt(failure, program, api::array(devices, count), options, notify, data) })
}

pub unsafe extern "system" fn compile(
    program: Handle,
    count: u32,
    devices: *const Handle,
    options: *const c_char,
    _header_count: u32,
    _headers: Pointer,
    _header_names: Pointer,
    notify: Notify,
    data: Pointer,
) -> Status {
    let failure = ("clCompileProgram", CL_COMPILE_PROGRAM_FAILURE);
    api::status(|| unsafe { attempt(failure, program, api::array(devices, count), options, notify, data) })
}

pub unsafe extern "system" fn info(
    handle: Handle,
    code: u32,
    room: usize,
    value: Pointer,
    size: *mut usize,
) -> Status {
    let reply = || {
        let program = PROGRAMS.get(handle)?;
        let devices = program.context.devices();
        Ok(match code {
            CL_PROGRAM_REFERENCE_COUNT => uint(PROGRAMS.references(handle)?),
            CL_PROGRAM_CONTEXT => words([program.context.handle.0]),
            CL_PROGRAM_NUM_DEVICES => uint(devices.len() as u32),
            CL_PROGRAM_DEVICES => words(devices.iter().map(|device| device.handle.0)),
            CL_PROGRAM_SOURCE => c_string(&program.source),
            CL_PROGRAM_IL => Vec::new(),
            CL_PROGRAM_BINARY_SIZES => words(devices.iter().map(|_| 0)),
            CL_PROGRAM_BINARIES | CL_PROGRAM_NUM_KERNELS | CL_PROGRAM_KERNEL_NAMES => {
                return Err(CL_INVALID_PROGRAM_EXECUTABLE);
            }
            _ => return Err(CL_INVALID_VALUE),
        })
    };
    unsafe { api::replied(room, value, size, reply) }
}

pub unsafe extern "system" fn build_info(
    program: Handle,
    device: Handle,
    code: u32,
    room: usize,
    value: Pointer,
    size: *mut usize,
) -> Status {
    let reply = || {
        let program = PROGRAMS.get(program)?;
        let options = program.attempts().get(&program.context.device(device)?.handle).cloned();
        Ok(match (code, options) {
            (CL_PROGRAM_BUILD_STATUS, None) => CL_BUILD_NONE.to_ne_bytes().into(),
            (CL_PROGRAM_BUILD_STATUS, Some(_)) => CL_BUILD_ERROR.to_ne_bytes().into(),
            (CL_PROGRAM_BUILD_OPTIONS | CL_PROGRAM_BUILD_LOG, None) => c_string(""),
            (CL_PROGRAM_BUILD_OPTIONS, Some(options)) => c_string(options),
            (CL_PROGRAM_BUILD_LOG, Some(_)) => c_string(format!("error: {ONLY_A_REPLAY}\n")),
            (CL_PROGRAM_BINARY_TYPE, _) => uint(CL_PROGRAM_BINARY_TYPE_NONE),
            _ => return Err(CL_INVALID_VALUE),
        })
    };
    unsafe { api::replied(room, value, size, reply) }
}
