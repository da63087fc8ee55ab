//! Queries about platforms and devices, and the calls that list them.

use std::ptr::null_mut;

use super::super::table::ROLL_CALL;
use super::api::*;
use super::explain::refuse;
use super::machine::{Device, Machine, Platform, machine};
use super::session::is_strict;
use super::{create, guard};

pub unsafe extern "system" fn platform_ids(room: u32, list: *mut Handle, count: *mut u32) -> Status {
    guard(|| match machine().filter(|machine| !machine.platforms.is_empty()) {
        Some(machine) => {
            // The machine that a strict run imitates has none of the drivers whose devices are hidden.
            let has_devices = |platform: &&Platform| platform.shown().next().is_some();
            let hides_empty = is_strict() && machine.platforms.iter().any(|it| has_devices(&it));
            let listed = machine.platforms.iter().filter(|platform| !hides_empty || has_devices(platform));
            let handles: Vec<Handle> = listed.map(|platform| platform.handle).collect();
            unsafe { reply_with_list(&handles, room, list, count) }
        }
        None => unsafe { get_platform_ids::next(room, list, count) },
    })
}

pub unsafe extern "system" fn platform_info(
    handle: Handle,
    code: u32,
    room: usize,
    value: Pointer,
    size: *mut usize,
) -> Status {
    guard(|| {
        let machine = machine();
        let platform = machine.and_then(|machine| machine.platform(handle));
        let answer = match code {
            ROLL_CALL => machine.map(|machine| machine.roll_call.as_slice()),
            _ => platform.and_then(|platform| platform.answers.get(code)),
        };
        if let Some(why) = platform.and_then(|platform| platform.withheld.get(code)) {
            return withhold("clGetPlatformInfo", why);
        }
        let handle = platform.map_or(handle, |platform| platform.handle);
        match answer {
            Some(answer) => unsafe { reply(answer, room, value, size) },
            None => unsafe { get_platform_info::next(handle, code, room, value, size) },
        }
    })
}

pub unsafe extern "system" fn device_info(
    handle: Handle,
    code: u32,
    room: usize,
    value: Pointer,
    size: *mut usize,
) -> Status {
    guard(|| {
        let root = machine().and_then(|machine| machine.root_of(handle));
        if let Some(why) = root.and_then(|root| root.withheld.get(code)) {
            return withhold("clGetDeviceInfo", why);
        }
        let answer = root.and_then(|root| {
            root.answers
                .get(code)
                .filter(|answer| root.handle == handle || is_inherited(handle, code, answer))
        });
        match answer {
            // AMD's driver gives the total alone where there is no room for the largest block too.
            Some(answer) if code == CL_DEVICE_GLOBAL_FREE_MEMORY_AMD && room < answer.len() => unsafe {
                reply(answer.get(..size_of::<usize>()).unwrap_or(answer), room, value, size)
            },
            Some(answer) => unsafe { reply(answer, room, value, size) },
            None => unsafe { get_device_info::next(handle, code, room, value, size) },
        }
    })
}

fn withhold(call: &str, why: &[u8]) -> Status {
    let why = text(why);
    let (query, reason) = why.split_once(' ').unwrap_or_default();
    refuse(call, CL_INVALID_VALUE, query, reason)
}

/// Whether a sub-device gives its root's tailored answer. It keeps its own partition and reference count, and
/// its own number of units or sub-devices unless the tailored one is lower.
fn is_inherited(sub_device: Handle, code: u32, answer: &[u8]) -> bool {
    match code {
        CL_DEVICE_MAX_COMPUTE_UNITS | CL_DEVICE_PARTITION_MAX_SUB_DEVICES => {
            integer(answer) < ask(get_device_info::next, sub_device, code).and_then(|own| integer(&own))
        }
        CL_DEVICE_PARTITION_TYPE
        | CL_DEVICE_PARTITION_STYLE_EXT
        | CL_DEVICE_REFERENCE_COUNT
        | CL_DEVICE_REFERENCE_COUNT_EXT => false,
        _ => true,
    }
}

pub unsafe extern "system" fn device_ids(
    platform: Handle,
    kind: u64,
    room: u32,
    list: *mut Handle,
    count: *mut u32,
) -> Status {
    guard(|| match machine().and_then(|machine| tailored_list(machine, platform, kind)) {
        Some(Ok(handles)) => unsafe { reply_with_list(&handles, room, list, count) },
        Some(Err(status)) => status,
        None => unsafe { get_device_ids::next(platform, kind, room, list, count) },
    })
}

pub unsafe extern "system" fn context_from_type(
    properties: *const usize,
    kind: u64,
    notify: Pointer,
    data: Pointer,
    status: *mut Status,
) -> Handle {
    let make = || {
        let platform = unsafe { platform_among(properties) };
        // A platform that is named but null is an error, which the loader reports.
        let machine = machine().filter(|_| platform != Some(NULL));
        let tailored = machine.and_then(|machine| match platform {
            None if properties.is_null() && refuses_null_platform() => list_of_first_platform(machine, kind),
            _ => tailored_list(machine, platform.unwrap_or(NULL), kind),
        });
        match tailored.transpose()? {
            None => Ok(unsafe { create_context_from_type::next(properties, kind, notify, data, status) }),
            Some(devices) if devices.is_empty() => Err(CL_DEVICE_NOT_FOUND),
            Some(devices) => Ok(unsafe {
                create_context::next(properties, devices.len() as u32, devices.as_ptr(), notify, data, status)
            }),
        }
    };
    unsafe { create(status, make) }
}

/// The Khronos loader does, though for a context without properties it takes its first platform.
fn refuses_null_platform() -> bool {
    // SAFETY: only the count is asked for.
    unsafe { get_device_ids::next(NULL, CL_DEVICE_TYPE_ALL, 0, null_mut(), &mut 0) == CL_INVALID_PLATFORM }
}

/// As [`tailored_list`], for the platform that the program sees first, which need not be the loader's first.
fn list_of_first_platform(machine: &Machine, kind: u64) -> Option<Result<Vec<Handle>, Status>> {
    let first = machine.platforms.first()?;
    let has_moved_up = first.handle != machine.loaders_first;
    tailored_list(machine, first.handle, kind).or_else(|| has_moved_up.then(|| of_type(first, kind)))
}

unsafe fn platform_among(mut properties: *const usize) -> Option<Handle> {
    // SAFETY: the list is null, or pairs of name and value that end with a 0.
    unsafe {
        while *properties.as_ref().filter(|name| **name != 0)? != CL_CONTEXT_PLATFORM {
            properties = properties.add(2);
        }
        Some(Handle(*properties.add(1)))
    }
}

/// The devices of a type, or `None` where the driver's own answer stands.
fn tailored_list(machine: &Machine, handle: Handle, kind: u64) -> Option<Result<Vec<Handle>, Status>> {
    let platform = machine.platform(handle)?;
    let is_retyped = |device: &Device| device.answers.get(CL_DEVICE_TYPE).is_some();
    if handle != NULL && !platform.devices.iter().any(|device| device.hidden || is_retyped(device)) {
        return None;
    }
    let mut devices = match of_type(platform, kind) {
        Ok(devices) => devices,
        refusal => return Some(refusal),
    };
    if devices.is_empty() && handle == NULL {
        // The loader chose its default platform by the real types, and might have chosen this one.
        let is_asked_for = |device: &Device| device.answers.integer(CL_DEVICE_TYPE).unwrap_or(0) & kind != 0;
        let other = machine.platforms.iter().find(|platform| platform.shown().any(is_asked_for));
        devices = other.and_then(|platform| of_type(platform, kind).ok()).unwrap_or_default();
    }
    (devices.is_empty() || devices != real_devices(handle, kind)).then_some(Ok(devices))
}

fn of_type(platform: &Platform, kind: u64) -> Result<Vec<Handle>, Status> {
    if kind == CL_DEVICE_TYPE_ALL {
        return Ok(platform.shown().map(|device| device.handle).collect());
    }
    if !(1..CL_DEVICE_TYPE_CUSTOM << 1).contains(&kind) {
        return Err(CL_INVALID_DEVICE_TYPE);
    }
    let default = (kind & CL_DEVICE_TYPE_DEFAULT != 0).then(|| default_device(platform)).flatten();
    let kind = kind & !CL_DEVICE_TYPE_DEFAULT;
    let real = if kind == 0 { Vec::new() } else { real_devices(platform.handle, kind) };
    let fits = |device: &&Device| match device.answers.integer(CL_DEVICE_TYPE) {
        _ if Some(device.handle) == default => true,
        Some(bits) => bits & kind != 0,
        None => real.contains(&device.handle),
    };
    let unsurveyed = real.iter().filter(|handle| platform.devices.iter().all(|it| it.handle != **handle));
    Ok(platform.shown().filter(fits).map(|device| device.handle).chain(unsurveyed.copied()).collect())
}

/// The driver's choice while that is shown, and else the first that is.
fn default_device(platform: &Platform) -> Option<Handle> {
    let real = real_devices(platform.handle, CL_DEVICE_TYPE_DEFAULT);
    let shown = || platform.shown().map(|device| device.handle);
    shown().find(|handle| real.contains(handle)).or_else(|| shown().next())
}

unsafe fn reply_with_list(handles: &[Handle], room: u32, list: *mut Handle, count: *mut u32) -> Status {
    if if list.is_null() { count.is_null() } else { room == 0 } {
        return CL_INVALID_VALUE;
    }
    // SAFETY: the caller gave room for `room` handles.
    unsafe {
        put(count, handles.len() as u32);
        if !list.is_null() {
            list.copy_from_nonoverlapping(handles.as_ptr(), handles.len().min(room as usize));
        }
    }
    if handles.is_empty() { CL_DEVICE_NOT_FOUND } else { CL_SUCCESS }
}
