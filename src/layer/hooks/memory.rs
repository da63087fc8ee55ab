//! Holds buffers, shared virtual memory and images to lowered limits.

use std::ptr::null_mut;

use super::api::*;
use super::explain::{Bytes, refuse};
use super::formats::{self, Format};
use super::machine::{Device, machine};
use super::versions::{self, Owner};
use super::{create, features, ledger, record};

const IMAGE_2D: u32 = 0x10F1;
const IMAGE_3D: u32 = 0x10F2;
const IMAGE_2D_ARRAY: u32 = 0x10F3;
const IMAGE_1D: u32 = 0x10F4;
const IMAGE_1D_ARRAY: u32 = 0x10F5;
const IMAGE_1D_BUFFER: u32 = 0x10F6;

/// For each device of the context, whether `needed` exceeds one of its limits. Empty if it exceeds no
/// tailored limit on any device, which saves asking the driver.
fn refusals(context: Handle, needed: &[(u32, usize)]) -> Vec<bool> {
    let exceeds = |limit: Option<u64>, need: usize| limit.is_some_and(|most| need as u64 > most);
    let refuses =
        |device: &Device| needed.iter().any(|(code, need)| exceeds(device.answers.integer(*code), *need));
    let Some(machine) = machine().filter(|machine| machine.devices().any(refuses)) else { return Vec::new() };
    let devices = ask_handles(get_context_info::next, context, CL_CONTEXT_DEVICES);
    let refuses_too = |device: Handle| {
        let real = |code| ask(get_device_info::next, device, code).and_then(|reply| integer(&reply));
        machine.root_of(device).is_some_and(refuses)
            || needed.iter().any(|(code, need)| exceeds(real(*code), *need))
    };
    devices.into_iter().map(refuses_too).collect()
}

/// Names the first tailored limit that is exceeded.
fn explained(call: &str, context: Handle, needed: &[(u32, usize)], error: Status) -> Status {
    let exceeded = |device: &Device| {
        needed.iter().find_map(|(code, need)| {
            Some((*code, *need as u64, device.answers.integer(*code).filter(|most| *need as u64 > *most)?))
        })
    };
    match machine().and_then(|machine| machine.devices_of(context).find_map(exceeded)) {
        Some((CL_DEVICE_IMAGE_SUPPORT, ..)) => {
            refuse(call, error, "an image", "the device has no image support")
        }
        Some((CL_DEVICE_MAX_MEM_ALLOC_SIZE, need, most)) => refuse(
            call,
            error,
            Bytes(need),
            format_args!("the device's largest allocation is {}", Bytes(most)),
        ),
        Some((_, need, most)) => refuse(
            call,
            error,
            format_args!("an image of {need} along one side"),
            format_args!("the device allows {most} there"),
        ),
        None => error,
    }
}

/// A memory object needs only one device of its context that can hold it.
fn require(call: &str, context: Handle, needed: &[(u32, usize)], error: Status) -> Result<(), Status> {
    let refusals = refusals(context, needed);
    if refusals.is_empty() || refusals.contains(&false) {
        Ok(())
    } else {
        Err(explained(call, context, needed, error))
    }
}

/// What is kept in the host's memory does not fill the device's.
fn on_device(flags: u64, size: usize) -> usize {
    if flags & CL_MEM_ALLOC_HOST_PTR == 0 { size } else { 0 }
}

fn checked_buffer(
    call: &str,
    context: Handle,
    flags: u64,
    size: usize,
    make: impl Fn() -> Handle,
) -> Result<Handle, Status> {
    require(call, context, &[(CL_DEVICE_MAX_MEM_ALLOC_SIZE, size)], CL_INVALID_BUFFER_SIZE)?;
    let charge = ledger::charge(call, context, on_device(flags, size), CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
    let buffer = make();
    if let Some(charge) = charge.filter(|_| buffer != NULL) {
        charge.keep_with(buffer);
        record::amount(CL_DEVICE_MAX_MEM_ALLOC_SIZE, size as u64);
    }
    Ok(buffer)
}

pub unsafe extern "system" fn buffer(
    context: Handle,
    flags: u64,
    size: usize,
    host: Pointer,
    status: *mut Status,
) -> Handle {
    unsafe {
        create(status, || {
            checked_buffer("clCreateBuffer", context, flags, size, || {
                create_buffer::next(context, flags, size, host, status)
            })
        })
    }
}

pub unsafe extern "system" fn buffer_with_properties(
    context: Handle,
    properties: Pointer,
    flags: u64,
    size: usize,
    host: Pointer,
    status: *mut Status,
) -> Handle {
    unsafe {
        create(status, || {
            const CALL: &str = "clCreateBufferWithProperties";
            versions::require(CALL, Owner::Context(context), (3, 0), CL_INVALID_OPERATION)?;
            checked_buffer(CALL, context, flags, size, || {
                create_buffer_with_properties::next(context, properties, flags, size, host, status)
            })
        })
    }
}

/// Unlike a buffer, shared memory must fit every device of its context.
pub unsafe extern "system" fn shared(context: Handle, flags: u64, size: usize, alignment: u32) -> Handle {
    const CALL: &str = "clSVMAlloc";
    let make = || {
        features::check_shared_memory(context, flags)?;
        let needed = &[(CL_DEVICE_MAX_MEM_ALLOC_SIZE, size)];
        if refusals(context, needed).contains(&true) {
            return Err(explained(CALL, context, needed, CL_SUCCESS));
        }
        let charge = ledger::charge(CALL, context, size, CL_SUCCESS)?;
        let address = unsafe { svm_alloc::next(context, flags, size, alignment) };
        if let Some(charge) = charge.filter(|_| address != NULL) {
            charge.keep_with_shared(address);
            record::amount(CL_DEVICE_MAX_MEM_ALLOC_SIZE, size as u64);
            record::badge(if flags & CL_MEM_SVM_FINE_GRAIN_BUFFER == 0 { "SVM coarse" } else { "SVM fine" });
        }
        Ok(address)
    };
    unsafe { create(null_mut(), make) }
}

/// # Safety
/// `format` is null, or points to one.
unsafe fn checked_image(
    call: &str,
    (context, flags, format): (Handle, u64, Pointer),
    shape: Option<ImageShape>,
    make: impl Fn() -> Handle,
) -> Result<Handle, Status> {
    let Some(ImageShape { kind, width, height, depth, layers, parent, .. }) = shape else {
        return Ok(make());
    };
    let (row, rows) = ((CL_DEVICE_IMAGE2D_MAX_WIDTH, width), (CL_DEVICE_IMAGE2D_MAX_HEIGHT, height));
    let layers = (CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, layers);
    let needed: &[(u32, usize)] = match kind {
        IMAGE_1D => &[row],
        IMAGE_1D_ARRAY => &[row, layers],
        IMAGE_1D_BUFFER => &[(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, width)],
        IMAGE_2D => &[row, rows],
        IMAGE_2D_ARRAY => &[row, rows, layers],
        IMAGE_3D => &[
            (CL_DEVICE_IMAGE3D_MAX_WIDTH, width),
            (CL_DEVICE_IMAGE3D_MAX_HEIGHT, height),
            (CL_DEVICE_IMAGE3D_MAX_DEPTH, depth),
        ],
        _ => &[],
    };
    require(call, context, &[(CL_DEVICE_IMAGE_SUPPORT, 1)], CL_INVALID_OPERATION)?;
    require(call, context, needed, CL_INVALID_IMAGE_SIZE)?;
    // SAFETY: the caller's promise.
    if let Some(format) = unsafe { format.cast::<Format>().as_ref() } {
        formats::require(call, context, kind, flags, *format)?;
    }
    let image = make();
    if image == NULL {
        return Ok(NULL);
    }
    // Only the driver knows an image's size in bytes.
    let size = ask_word(get_mem_object_info::next, image, CL_MEM_SIZE).unwrap_or(0);
    let (error, own) =
        (CL_MEM_OBJECT_ALLOCATION_FAILURE, if parent == NULL { on_device(flags, size) } else { 0 });
    let charge = require(call, context, &[(CL_DEVICE_MAX_MEM_ALLOC_SIZE, size)], error)
        .and_then(|()| ledger::charge(call, context, own, error))
        // SAFETY: the program has not seen this image.
        .inspect_err(|_| _ = unsafe { release_mem_object::next(image) })?;
    if let Some(charge) = charge {
        charge.keep_with(image);
        record::badge("Images");
        for (code, amount) in needed.iter().chain([&(CL_DEVICE_MAX_MEM_ALLOC_SIZE, size)]) {
            record::amount(*code, *amount as u64);
        }
    }
    Ok(image)
}

pub unsafe extern "system" fn image(
    context: Handle,
    flags: u64,
    format: Pointer,
    shape: *const ImageShape,
    host: Pointer,
    status: *mut Status,
) -> Handle {
    unsafe {
        let make = || create_image::next(context, flags, format, shape, host, status);
        create(status, || {
            const CALL: &str = "clCreateImage";
            versions::require(CALL, Owner::Context(context), (1, 2), CL_INVALID_OPERATION)?;
            checked_image(CALL, (context, flags, format), shape.as_ref().copied(), make)
        })
    }
}

pub unsafe extern "system" fn image_with_properties(
    context: Handle,
    properties: Pointer,
    flags: u64,
    format: Pointer,
    shape: *const ImageShape,
    host: Pointer,
    status: *mut Status,
) -> Handle {
    unsafe {
        let make =
            || create_image_with_properties::next(context, properties, flags, format, shape, host, status);
        create(status, || {
            const CALL: &str = "clCreateImageWithProperties";
            versions::require(CALL, Owner::Context(context), (3, 0), CL_INVALID_OPERATION)?;
            checked_image(CALL, (context, flags, format), shape.as_ref().copied(), make)
        })
    }
}

pub unsafe extern "system" fn image_2d(
    context: Handle,
    flags: u64,
    format: Pointer,
    width: usize,
    height: usize,
    row_pitch: usize,
    host: Pointer,
    status: *mut Status,
) -> Handle {
    let shape = ImageShape { kind: IMAGE_2D, width, height, depth: 1, layers: 1, ..ImageShape::default() };
    unsafe {
        let make = || create_image_2d::next(context, flags, format, width, height, row_pitch, host, status);
        create(status, || checked_image("clCreateImage2D", (context, flags, format), Some(shape), make))
    }
}

pub unsafe extern "system" fn image_3d(
    context: Handle,
    flags: u64,
    format: Pointer,
    width: usize,
    height: usize,
    depth: usize,
    row: usize,
    slice: usize,
    host: Pointer,
    status: *mut Status,
) -> Handle {
    let shape = ImageShape { kind: IMAGE_3D, width, height, depth, layers: 1, ..ImageShape::default() };
    unsafe {
        let make =
            || create_image_3d::next(context, flags, format, width, height, depth, row, slice, host, status);
        create(status, || checked_image("clCreateImage3D", (context, flags, format), Some(shape), make))
    }
}
