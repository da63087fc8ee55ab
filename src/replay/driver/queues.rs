//! Command queues, which take the properties that the device has and never hold a command.

use super::api::{self, Handle, NULL, Outcome, Pointer, Status, require, uint, words};
use super::contexts::Held;
use super::errors::*;
use super::explain;
use super::machine::Device;
use super::objects::Objects;

const CL_DEVICE_QUEUE_ON_HOST_PROPERTIES: u32 = 0x102A;
const CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES: u32 = 0x104E;
const CL_QUEUE_CONTEXT: u32 = 0x1090;
const CL_QUEUE_DEVICE: u32 = 0x1091;
const CL_QUEUE_REFERENCE_COUNT: u32 = 0x1092;
const CL_QUEUE_PROPERTIES: u32 = 0x1093;
const CL_QUEUE_SIZE: u32 = 0x1094;
const CL_QUEUE_DEVICE_DEFAULT: u32 = 0x1095;
const CL_QUEUE_PROPERTIES_ARRAY: u32 = 0x1098;
const OUT_OF_ORDER: u64 = 1;
const PROFILING: u64 = 1 << 1;
const ON_DEVICE: u64 = 1 << 2;
/// The properties that come with an extension, and only steer how commands are run.
const HINTS: [(u64, &str); 4] = [
    (0x1096, "cl_khr_priority_hints"),
    (0x1097, "cl_khr_throttle_hints"),
    (0x418C, "cl_intel_command_queue_families"),
    (0x418D, "cl_intel_command_queue_families"),
];

static QUEUES: Objects<Queue> = Objects::new(CL_INVALID_COMMAND_QUEUE);

struct Queue {
    context: Held,
    device: Handle,
    flags: u64,
    properties: Vec<u64>,
}

fn check_flags(device: &Device, flags: u64) -> Outcome {
    // Every device must offer profiling, so that much needs no record.
    let offered = match device.flags(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) {
        None if flags & !PROFILING != 0 => {
            return Err(explain::unknown("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"));
        }
        offered => offered.unwrap_or(PROFILING),
    };
    require(flags & !(offered | OUT_OF_ORDER | PROFILING) == 0, CL_INVALID_VALUE)?;
    require(flags & !offered == 0, CL_INVALID_QUEUE_PROPERTIES)
}

/// Only kernels could use such a queue, so a device that has them fails too, but with another error.
fn refuse_on_device(device: &Device) -> Status {
    match device.flags(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES) {
        None | Some(0) => CL_INVALID_QUEUE_PROPERTIES,
        Some(_) => explain::needs_hardware("clCreateCommandQueueWithProperties", CL_OUT_OF_RESOURCES),
    }
}

pub unsafe extern "system" fn create(
    context: Handle,
    device: Handle,
    flags: u64,
    status: *mut Status,
) -> Handle {
    let create = || {
        let context = Held::new(context)?;
        check_flags(context.device(device)?, flags)?;
        Ok(QUEUES.add(Queue { context, device, flags, properties: Vec::new() }))
    };
    unsafe { api::created(status, create) }
}

pub unsafe extern "system" fn create_with_properties(
    context: Handle,
    device: Handle,
    properties: *const u64,
    status: *mut Status,
) -> Handle {
    let create = || {
        let (context, properties) = (Held::new(context)?, unsafe { api::property_list(properties) });
        let (device, pairs) = (context.device(device)?, api::pairs(&properties).ok_or(CL_INVALID_VALUE)?);
        let is_flags = |name: u64| name == u64::from(CL_QUEUE_PROPERTIES);
        let flags = pairs.iter().find(|[name, _]| is_flags(*name)).map_or(0, |[_, flags]| *flags);
        if flags & ON_DEVICE != 0 {
            return Err(refuse_on_device(device));
        }
        let is_hint = |name| HINTS.iter().any(|(hint, needs)| *hint == name && device.has_extension(needs));
        require(pairs.iter().all(|[name, _]| is_flags(*name) || is_hint(*name)), CL_INVALID_VALUE)?;
        check_flags(device, flags)?;
        Ok(QUEUES.add(Queue { context, device: device.handle, flags, properties }))
    };
    unsafe { api::created(status, create) }
}

pub extern "system" fn retain(queue: Handle) -> Status {
    api::status(|| QUEUES.retain(queue))
}

pub extern "system" fn release(queue: Handle) -> Status {
    api::status(|| QUEUES.release(queue))
}

/// Flushes, finishes or sets a barrier. With no commands, each is done at once.
pub extern "system" fn drain(queue: Handle) -> Status {
    api::status(|| QUEUES.get(queue).map(drop))
}

pub unsafe extern "system" fn info(
    handle: Handle,
    code: u32,
    room: usize,
    value: Pointer,
    size: *mut usize,
) -> Status {
    let reply = || {
        let queue = QUEUES.get(handle)?;
        Ok(match code {
            CL_QUEUE_CONTEXT => words([queue.context.handle.0]),
            CL_QUEUE_DEVICE => words([queue.device.0]),
            CL_QUEUE_REFERENCE_COUNT => uint(QUEUES.references(handle)?),
            CL_QUEUE_PROPERTIES => queue.flags.to_ne_bytes().into(),
            CL_QUEUE_PROPERTIES_ARRAY => queue.properties.iter().flat_map(|it| it.to_ne_bytes()).collect(),
            CL_QUEUE_DEVICE_DEFAULT => words([NULL.0]),
            // Only a queue on the device has a size.
            CL_QUEUE_SIZE => return Err(CL_INVALID_COMMAND_QUEUE),
            _ => return Err(CL_INVALID_VALUE),
        })
    };
    unsafe { api::replied(room, value, size, reply) }
}
