//! Listing devices and answering their queries.

use super::api::{self, Handle, NULL, Pointer, Status, words};
use super::machine;

const CL_DEVICE_PLATFORM: u32 = 0x1031;
const CL_DEVICE_PARENT_DEVICE: u32 = 0x1042;
const CL_DEVICE_GLOBAL_FREE_MEMORY_AMD: u32 = 0x4039;
const CL_DEVICE_PARENT_DEVICE_EXT: u32 = 0x4054;

pub unsafe extern "system" fn list(
    platform: Handle,
    wanted: u64,
    room: u32,
    list: *mut Handle,
    count: *mut u32,
) -> Status {
    api::status(|| {
        let platform = machine::platform(platform)?;
        api::check_listing(room, list, count)?;
        let devices = platform.devices_of_type(wanted);
        // Programs that ignore the status rely on a count of 0.
        let handles: Vec<Handle> = devices.iter().flatten().map(|device| device.handle).collect();
        unsafe { api::list(&handles, room, list, count) };
        devices.map(drop)
    })
}

pub unsafe extern "system" fn info(
    device: Handle,
    code: u32,
    room: usize,
    value: Pointer,
    size: *mut usize,
) -> Status {
    let reply = || {
        let device = machine::device(device)?;
        let platform = device.platform();
        let mut reply = match code {
            CL_DEVICE_PLATFORM => words([platform.handle.0]),
            CL_DEVICE_PARENT_DEVICE => words([NULL.0]),
            CL_DEVICE_PARENT_DEVICE_EXT if device.has_extension("cl_ext_device_fission") => words([NULL.0]),
            _ => platform.reply(&device.recorded.answers, code)?,
        };
        // AMD's driver gives the first of its two figures to a program that has room for only one.
        if code == CL_DEVICE_GLOBAL_FREE_MEMORY_AMD && room == size_of::<usize>() && !value.is_null() {
            reply.truncate(room);
        }
        Ok(reply)
    };
    unsafe { api::replied(room, value, size, reply) }
}

/// Retains or releases. Neither changes a root device, and there are no others.
pub extern "system" fn keep(device: Handle) -> Status {
    api::status(|| machine::device(device).map(drop))
}
