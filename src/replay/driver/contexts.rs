//! Contexts, and the image formats that are asked through them.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use super::api::{self, Handle, NULL, Outcome, Pointer, Status, require, uint, words};
use super::errors::*;
use super::explain;
use super::machine::{self, Device, Platform};
use super::objects::Objects;

const CL_DEVICE_IMAGE_SUPPORT: u32 = 0x1016;
const CL_DEVICE_AVAILABLE: u32 = 0x1027;
const CL_CONTEXT_REFERENCE_COUNT: u32 = 0x1080;
const CL_CONTEXT_DEVICES: u32 = 0x1081;
const CL_CONTEXT_PROPERTIES: u32 = 0x1082;
const CL_CONTEXT_NUM_DEVICES: u32 = 0x1083;
const CL_CONTEXT_PLATFORM: usize = 0x1084;
const CL_CONTEXT_INTEROP_USER_SYNC: usize = 0x1085;
const CL_MEM_READ_WRITE: u64 = 1;
const CL_MEM_KERNEL_READ_AND_WRITE: u64 = 1 << 12;
/// `CL_MEM_READ_WRITE`, `CL_MEM_WRITE_ONLY` and `CL_MEM_READ_ONLY`.
const ACCESS: u64 = 0b111;
/// From `CL_MEM_OBJECT_IMAGE2D` to `CL_MEM_OBJECT_IMAGE1D_BUFFER`.
const IMAGE_TYPES: std::ops::RangeInclusive<u32> = 0x10F1..=0x10F6;

static CONTEXTS: Objects<Context> = Objects::new(CL_INVALID_CONTEXT);

type Destructor = unsafe extern "system" fn(Handle, usize);

struct Context {
    devices: Vec<&'static Device>,
    properties: Vec<usize>,
    /// Each with its arguments.
    destructors: Mutex<Vec<(Destructor, Handle, usize)>>,
}

impl Drop for Context {
    fn drop(&mut self) {
        let destructors = self.destructors.get_mut().unwrap_or_else(PoisonError::into_inner);
        for (destructor, context, data) in destructors.drain(..).rev() {
            // SAFETY: the program gave the function for this call.
            unsafe { destructor(context, data) };
        }
    }
}

/// The reference by which a queue or a program keeps its context alive.
pub struct Held {
    pub handle: Handle,
    context: Arc<Context>,
}

impl Held {
    pub fn new(handle: Handle) -> Outcome<Self> {
        let context = CONTEXTS.get(handle)?;
        CONTEXTS.retain(handle).map(|()| Self { handle, context })
    }

    pub fn devices(&self) -> &[&'static Device] {
        &self.context.devices
    }

    pub fn device(&self, handle: Handle) -> Outcome<&'static Device> {
        machine::among(self.devices().iter().copied(), handle)
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        // It fails only if the program released the context once too often.
        let _ = CONTEXTS.release(self.handle);
    }
}

/// The platform that the properties name, if they name one.
fn named_platform(call: &str, properties: &[usize]) -> Outcome<Option<&'static Platform>> {
    let mut platform = None;
    for &[name, value] in api::pairs(properties).ok_or(CL_INVALID_PROPERTY)? {
        match name {
            CL_CONTEXT_PLATFORM if value == NULL.0 => return Err(CL_INVALID_PLATFORM),
            CL_CONTEXT_PLATFORM => platform = Some(machine::platform(Handle(value))?),
            CL_CONTEXT_INTEROP_USER_SYNC => {}
            _ => return Err(explain::needs_hardware(call, CL_INVALID_PROPERTY)),
        }
    }
    Ok(platform)
}

fn add(devices: Vec<&'static Device>, properties: Vec<usize>) -> Handle {
    CONTEXTS.add(Context { devices, properties, destructors: Mutex::default() })
}

pub unsafe extern "system" fn create(
    properties: *const usize,
    count: u32,
    handles: *const Handle,
    notify: Pointer,
    data: Pointer,
    status: *mut Status,
) -> Handle {
    let create = || {
        let (properties, handles) = unsafe { (api::property_list(properties), api::array(handles, count)?) };
        let platform = named_platform("clCreateContext", &properties)?;
        require(!notify.is_null() || data.is_null(), CL_INVALID_VALUE)?;
        let first = machine::device(*handles.first().ok_or(CL_INVALID_VALUE)?)?;
        let platform = platform.unwrap_or(first.platform());
        let (mut devices, mut seen) = (Vec::new(), BTreeSet::new());
        for handle in handles.iter().filter(|handle| seen.insert(**handle)) {
            devices.push(machine::among(&platform.devices, *handle)?);
        }
        require(!devices.iter().any(|device| device.denies(CL_DEVICE_AVAILABLE)), CL_DEVICE_NOT_AVAILABLE)?;
        Ok(add(devices, properties))
    };
    unsafe { api::created(status, create) }
}

pub unsafe extern "system" fn create_from_type(
    properties: *const usize,
    wanted: u64,
    notify: Pointer,
    data: Pointer,
    status: *mut Status,
) -> Handle {
    let create = || {
        let properties = unsafe { api::property_list(properties) };
        let platform = named_platform("clCreateContextFromType", &properties)?;
        require(!notify.is_null() || data.is_null(), CL_INVALID_VALUE)?;
        let mut devices = platform.map_or_else(|| machine::platform(NULL), Ok)?.devices_of_type(wanted)?;
        devices.retain(|device| !device.denies(CL_DEVICE_AVAILABLE));
        require(!devices.is_empty(), CL_DEVICE_NOT_AVAILABLE)?;
        Ok(add(devices, properties))
    };
    unsafe { api::created(status, create) }
}

pub extern "system" fn retain(context: Handle) -> Status {
    api::status(|| CONTEXTS.retain(context))
}

pub extern "system" fn release(context: Handle) -> Status {
    api::status(|| CONTEXTS.release(context))
}

pub unsafe extern "system" fn info(
    handle: Handle,
    code: u32,
    room: usize,
    value: Pointer,
    size: *mut usize,
) -> Status {
    let reply = || {
        let context = CONTEXTS.get(handle)?;
        Ok(match code {
            CL_CONTEXT_REFERENCE_COUNT => uint(CONTEXTS.references(handle)?),
            CL_CONTEXT_DEVICES => words(context.devices.iter().map(|device| device.handle.0)),
            CL_CONTEXT_PROPERTIES => words(context.properties.iter().copied()),
            CL_CONTEXT_NUM_DEVICES => uint(context.devices.len() as u32),
            _ => return Err(CL_INVALID_VALUE),
        })
    };
    unsafe { api::replied(room, value, size, reply) }
}

pub unsafe extern "system" fn on_destruction(
    handle: Handle,
    destructor: Option<Destructor>,
    data: usize,
) -> Status {
    api::status(|| {
        let context = CONTEXTS.get(handle)?;
        let call = (destructor.ok_or(CL_INVALID_VALUE)?, handle, data);
        context.destructors.lock().unwrap_or_else(PoisonError::into_inner).push(call);
        Ok(())
    })
}

/// The union of the devices' formats, as the specification has it. Each is a channel order and a channel type.
pub unsafe extern "system" fn image_formats(
    context: Handle,
    flags: u64,
    image_type: u32,
    room: u32,
    list: *mut [u32; 2],
    count: *mut u32,
) -> Status {
    api::status(|| {
        let context = CONTEXTS.get(context)?;
        let is_valid = IMAGE_TYPES.contains(&image_type) && (flags & ACCESS).count_ones() <= 1;
        require(is_valid && (list.is_null() || room > 0), CL_INVALID_VALUE)?;
        let access = match (flags & CL_MEM_KERNEL_READ_AND_WRITE, flags & ACCESS) {
            (0, 0) => CL_MEM_READ_WRITE,
            (0, access) | (access, _) => access,
        };
        let mut union = BTreeSet::new();
        for device in context.devices.iter().filter(|device| !device.denies(CL_DEVICE_IMAGE_SUPPORT)) {
            let formats = device.recorded.formats.as_ref();
            let formats = formats.ok_or_else(|| explain::unknown("the image formats"))?.iter();
            let fitting = formats.filter(|it| it.image_type == image_type && it.access & access != 0);
            union.extend(fitting.map(|format| [format.order, format.channel_type]));
        }
        unsafe { api::list(&Vec::from_iter(union), room, list, count) };
        Ok(())
    })
}
