//! Keeps the work-group sizes that a driver suggests within the lowered limits.

use std::ffi::{CStr, c_char};
use std::mem::transmute;
use std::slice;

use super::api::*;
use super::guard;
use super::launches::{judge, sizes};
use super::machine::machine;

type Suggest = get_kernel_suggested_local_work_size::Signature;

/// Before OpenCL 3.1 the call was an extension, which programs reach by its address and not through the loader.
const EXTENSIONS: [(&CStr, Suggest); 2] = [
    (c"clGetKernelSuggestedLocalWorkSizeKHR", local_size::<0>),
    (c"clGetKernelSuggestedLocalWorkSizeINTEL", local_size::<1>),
];
/// For [`local_size`]: the core function, not one of [`EXTENSIONS`].
pub const CORE: usize = usize::MAX;

pub unsafe extern "system" fn extension_function(platform: Handle, name: *const c_char) -> Handle {
    let real = unsafe { get_extension_function_address_for_platform::next(platform, name) };
    // SAFETY: the driver found a function, so the name is a C string.
    let is_asked_for = |own: &CStr| real != NULL && own == unsafe { CStr::from_ptr(name) };
    EXTENSIONS.iter().find(|(own, _)| is_asked_for(own)).map_or(real, |(_, hook)| Handle(*hook as usize))
}

/// Suggests what a launch without a local size would get, as the specification asks.
pub unsafe extern "system" fn local_size<const EXTENSION: usize>(
    queue: Handle,
    kernel: Handle,
    dimensions: u32,
    offset: *const usize,
    global: *const usize,
    suggested: *mut usize,
) -> Status {
    guard(|| {
        let status = match EXTENSIONS.get(EXTENSION) {
            Some((name, _)) => drivers_function(queue, name)
                .map_or(CL_INVALID_COMMAND_QUEUE, |suggest| unsafe {
                    suggest(queue, kernel, dimensions, offset, global, suggested)
                }),
            None => unsafe {
                get_kernel_suggested_local_work_size::next(
                    queue, kernel, dimensions, offset, global, suggested,
                )
            },
        };
        let is_answered = status == CL_SUCCESS && !suggested.is_null();
        let verdict = (machine().filter(|_| is_answered).zip(unsafe { sizes(global, dimensions) }))
            .map(|(machine, global)| judge(machine, queue, kernel, global, None));
        match verdict {
            // SAFETY: the caller gave room for a size in each dimension, of which there are at most three.
            Some(Ok(Some(group))) => unsafe { suggested.copy_from(group.as_ptr(), dimensions as usize) },
            Some(Err(refusal)) => return refusal,
            _ => {}
        }
        status
    })
}

fn drivers_function(queue: Handle, name: &CStr) -> Option<Suggest> {
    let device = Handle(ask_word(get_command_queue_info::next, queue, CL_QUEUE_DEVICE)?);
    let platform = Handle(ask_word(get_device_info::next, device, CL_DEVICE_PLATFORM)?);
    // SAFETY: the driver gives null, or the function of that name, which has this signature.
    unsafe {
        transmute::<Handle, Option<Suggest>>(get_extension_function_address_for_platform::next(
            platform,
            name.as_ptr(),
        ))
    }
}

/// Where no work-group within the limits has that many sub-groups, the specification's answer is zeros.
pub unsafe extern "system" fn sub_group_info(
    kernel: Handle,
    device: Handle,
    code: u32,
    input_size: usize,
    input: Pointer,
    room: usize,
    value: Pointer,
    size: *mut usize,
) -> Status {
    guard(|| {
        let status = unsafe {
            get_kernel_sub_group_info::next(kernel, device, code, input_size, input, room, value, size)
        };
        if status == CL_SUCCESS
            && code == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT
            && !value.is_null()
            && let Some(limits) = machine().and_then(|machine| machine.root_for(kernel, device)?.limits)
        {
            // SAFETY: the caller gave `room` bytes, by which it chose the number of dimensions.
            let group =
                unsafe { slice::from_raw_parts_mut(value.cast(), (room / size_of::<usize>()).min(3)) };
            if limits.admit(group).is_err() {
                group.fill(0);
            }
        }
        status
    })
}
