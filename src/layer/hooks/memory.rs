//! Holds buffers, shared virtual memory and images to lowered limits.

use std::ptr::null_mut;

use super::api::*;
use super::create;
use super::machine::{Device, machine};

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

/// A memory object needs only one device of its context that can hold it.
fn require(context: Handle, needed: &[(u32, usize)], error: Status) -> Result<(), Status> {
    let refusals = refusals(context, needed);
    if refusals.is_empty() || refusals.contains(&false) { Ok(()) } else { Err(error) }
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
            require(context, &[(CL_DEVICE_MAX_MEM_ALLOC_SIZE, size)], CL_INVALID_BUFFER_SIZE)?;
            Ok(create_buffer::next(context, flags, size, host, status))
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
            require(context, &[(CL_DEVICE_MAX_MEM_ALLOC_SIZE, size)], CL_INVALID_BUFFER_SIZE)?;
            Ok(create_buffer_with_properties::next(context, properties, flags, size, host, status))
        })
    }
}

/// Unlike a buffer, shared memory must fit every device of its context.
pub unsafe extern "system" fn shared(context: Handle, flags: u64, size: usize, alignment: u32) -> Handle {
    unsafe {
        create(null_mut(), || {
            match refusals(context, &[(CL_DEVICE_MAX_MEM_ALLOC_SIZE, size)]).contains(&true) {
                true => Ok(NULL),
                false => Ok(svm_alloc::next(context, flags, size, alignment)),
            }
        })
    }
}

fn checked_image(
    context: Handle,
    shape: Option<ImageShape>,
    make: impl Fn() -> Handle,
) -> Result<Handle, Status> {
    let Some(ImageShape { kind, width, height, depth, layers }) = shape else { return Ok(make()) };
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
    require(context, &[(CL_DEVICE_IMAGE_SUPPORT, 1)], CL_INVALID_OPERATION)?;
    require(context, needed, CL_INVALID_IMAGE_SIZE)?;
    // Only the driver knows an image's size in bytes.
    let image = make();
    let size = (image != NULL).then(|| ask_word(get_mem_object_info::next, image, CL_MEM_SIZE)).flatten();
    require(context, &[(CL_DEVICE_MAX_MEM_ALLOC_SIZE, size.unwrap_or(0))], CL_MEM_OBJECT_ALLOCATION_FAILURE)
        // SAFETY: the program has not seen this image.
        .inspect_err(|_| _ = unsafe { release_mem_object::next(image) })?;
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
        create(status, || checked_image(context, shape.as_ref().copied(), make))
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
        create(status, || checked_image(context, shape.as_ref().copied(), make))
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
    let shape = ImageShape { kind: IMAGE_2D, width, height, depth: 1, layers: 1 };
    unsafe {
        let make = || create_image_2d::next(context, flags, format, width, height, row_pitch, host, status);
        create(status, || checked_image(context, Some(shape), make))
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
    let shape = ImageShape { kind: IMAGE_3D, width, height, depth, layers: 1 };
    unsafe {
        let make =
            || create_image_3d::next(context, flags, format, width, height, depth, row, slice, host, status);
        create(status, || checked_image(context, Some(shape), make))
    }
}
