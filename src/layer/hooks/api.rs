//! The part of the OpenCL API that the layer touches, and the calls on to the driver.

use std::ffi::{c_char, c_void};
use std::mem::transmute;
use std::ptr::null_mut;

use super::session::Session;

pub type Status = i32;
pub type Pointer = *mut c_void;

/// An OpenCL object. The layer only compares these and hands them on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Handle(pub usize);

pub const NULL: Handle = Handle(0);

pub const CL_SUCCESS: Status = 0;

macro_rules! errors {
    ($($name:ident = $code:literal,)+) => {
        $(pub const $name: Status = $code;)+

        pub fn error_name(status: Status) -> &'static str {
            match status {
                $($name => stringify!($name),)+
                _ => "null",
            }
        }
    };
}

errors! {
    CL_DEVICE_NOT_FOUND = -1,
    CL_COMPILER_NOT_AVAILABLE = -3,
    CL_MEM_OBJECT_ALLOCATION_FAILURE = -4,
    CL_OUT_OF_RESOURCES = -5,
    CL_OUT_OF_HOST_MEMORY = -6,
    CL_IMAGE_FORMAT_NOT_SUPPORTED = -10,
    CL_BUILD_PROGRAM_FAILURE = -11,
    CL_MISALIGNED_SUB_BUFFER_OFFSET = -13,
    CL_COMPILE_PROGRAM_FAILURE = -15,
    CL_LINKER_NOT_AVAILABLE = -16,
    CL_LINK_PROGRAM_FAILURE = -17,
    CL_INVALID_VALUE = -30,
    CL_INVALID_DEVICE_TYPE = -31,
    CL_INVALID_PLATFORM = -32,
    CL_INVALID_QUEUE_PROPERTIES = -35,
    CL_INVALID_COMMAND_QUEUE = -36,
    CL_INVALID_IMAGE_SIZE = -40,
    CL_INVALID_BUILD_OPTIONS = -43,
    CL_INVALID_WORK_GROUP_SIZE = -54,
    CL_INVALID_WORK_ITEM_SIZE = -55,
    CL_INVALID_OPERATION = -59,
    CL_INVALID_BUFFER_SIZE = -61,
    CL_INVALID_GLOBAL_WORK_SIZE = -63,
    CL_INVALID_COMPILER_OPTIONS = -66,
    CL_INVALID_LINKER_OPTIONS = -67,
    CL_INVALID_PIPE_SIZE = -69,
}

pub const CL_DEVICE_TYPE: u32 = 0x1000;
pub const CL_DEVICE_MAX_COMPUTE_UNITS: u32 = 0x1002;
pub const CL_DEVICE_MAX_WORK_GROUP_SIZE: u32 = 0x1004;
pub const CL_DEVICE_MAX_WORK_ITEM_SIZES: u32 = 0x1005;
pub const CL_DEVICE_MAX_MEM_ALLOC_SIZE: u32 = 0x1010;
pub const CL_DEVICE_IMAGE2D_MAX_WIDTH: u32 = 0x1011;
pub const CL_DEVICE_IMAGE2D_MAX_HEIGHT: u32 = 0x1012;
pub const CL_DEVICE_IMAGE3D_MAX_WIDTH: u32 = 0x1013;
pub const CL_DEVICE_IMAGE3D_MAX_HEIGHT: u32 = 0x1014;
pub const CL_DEVICE_IMAGE3D_MAX_DEPTH: u32 = 0x1015;
pub const CL_DEVICE_IMAGE_SUPPORT: u32 = 0x1016;
pub const CL_DEVICE_LOCAL_MEM_SIZE: u32 = 0x1023;
pub const CL_DEVICE_VERSION: u32 = 0x102F;
pub const CL_DEVICE_EXTENSIONS: u32 = 0x1030;
pub const CL_DEVICE_PLATFORM: u32 = 0x1031;
pub const CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: u32 = 0x1040;
pub const CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: u32 = 0x1041;
pub const CL_DEVICE_PARENT_DEVICE: u32 = 0x1042;
pub const CL_DEVICE_PARTITION_MAX_SUB_DEVICES: u32 = 0x1043;
pub const CL_DEVICE_PARTITION_TYPE: u32 = 0x1046;
pub const CL_DEVICE_REFERENCE_COUNT: u32 = 0x1047;
pub const CL_DEVICE_GLOBAL_FREE_MEMORY_AMD: u32 = 0x4039;
pub const CL_DEVICE_PARENT_DEVICE_EXT: u32 = 0x4054;
pub const CL_DEVICE_REFERENCE_COUNT_EXT: u32 = 0x4057;
pub const CL_DEVICE_PARTITION_STYLE_EXT: u32 = 0x4058;
pub const CL_CONTEXT_DEVICES: u32 = 0x1081;
pub const CL_CONTEXT_PLATFORM: usize = 0x1084;
pub const CL_QUEUE_DEVICE: u32 = 0x1091;
pub const CL_MEM_SIZE: u32 = 0x1102;
pub const CL_PROGRAM_DEVICES: u32 = 0x1163;
pub const CL_KERNEL_PROGRAM: u32 = 0x1194;
pub const CL_KERNEL_WORK_GROUP_SIZE: u32 = 0x11B0;
pub const CL_KERNEL_COMPILE_WORK_GROUP_SIZE: u32 = 0x11B1;
pub const CL_KERNEL_LOCAL_MEM_SIZE: u32 = 0x11B2;
pub const CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: u32 = 0x11B3;
pub const CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: u32 = 0x11B8;

pub const CL_DEVICE_TYPE_DEFAULT: u64 = 1;
pub const CL_DEVICE_TYPE_CUSTOM: u64 = 1 << 4;
pub const CL_DEVICE_TYPE_ALL: u64 = 0xFFFF_FFFF;

/// The length of `cl_icd_dispatch` in OpenCL 3.1.
pub const SLOTS: usize = 150;
/// No reply that the layer reads is near this size, and no list near this length.
const REPLY_LIMIT: usize = 1 << 16;

/// Makes a module for each function, with its `SLOT` in the dispatch table, its `Signature`, and `next`,
/// which calls the next layer or the driver. A hook passes on the program's own arguments, so their validity
/// is the program's responsibility.
macro_rules! dispatch {
    ($($slot:literal $name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)+) => {$(
        pub mod $name {
            use super::*;

            pub const SLOT: usize = $slot;
            pub type Signature = unsafe extern "system" fn($($kind),*) -> $result;

            #[allow(clippy::too_many_arguments, reason = "the signatures are OpenCL's")]
            pub unsafe fn next($($argument: $kind),*) -> $result {
                let address = Session::latest().map_or(0, |session| session.next[SLOT]);
                // SAFETY: the loader put a function of this signature in this slot, or nothing.
                match unsafe { transmute::<usize, Option<Signature>>(address) } {
                    Some(function) => unsafe { function($($argument),*) },
                    None => Failure::failure(),
                }
            }
        }
    )+};
}

dispatch! {
    0 get_platform_ids(room: u32, list: *mut Handle, count: *mut u32) -> Status;
    1 get_platform_info(platform: Handle, code: u32, room: usize, value: Pointer, size: *mut usize) -> Status;
    2 get_device_ids(platform: Handle, kind: u64, room: u32, list: *mut Handle, count: *mut u32) -> Status;
    3 get_device_info(device: Handle, code: u32, room: usize, value: Pointer, size: *mut usize) -> Status;
    4 create_context(properties: *const usize, count: u32, devices: *const Handle, notify: Pointer,
        data: Pointer, status: *mut Status) -> Handle;
    5 create_context_from_type(properties: *const usize, kind: u64, notify: Pointer, data: Pointer,
        status: *mut Status) -> Handle;
    8 get_context_info(context: Handle, code: u32, room: usize, value: Pointer, size: *mut usize) -> Status;
    12 get_command_queue_info(queue: Handle, code: u32, room: usize, value: Pointer, size: *mut usize) -> Status;
    14 create_buffer(context: Handle, flags: u64, size: usize, host: Pointer, status: *mut Status) -> Handle;
    15 create_image_2d(context: Handle, flags: u64, format: Pointer, width: usize, height: usize,
        row_pitch: usize, host: Pointer, status: *mut Status) -> Handle;
    16 create_image_3d(context: Handle, flags: u64, format: Pointer, width: usize, height: usize, depth: usize,
        row_pitch: usize, slice_pitch: usize, host: Pointer, status: *mut Status) -> Handle;
    18 release_mem_object(memory: Handle) -> Status;
    20 get_mem_object_info(memory: Handle, code: u32, room: usize, value: Pointer, size: *mut usize) -> Status;
    32 get_program_info(program: Handle, code: u32, room: usize, value: Pointer, size: *mut usize) -> Status;
    39 get_kernel_info(kernel: Handle, code: u32, room: usize, value: Pointer, size: *mut usize) -> Status;
    40 get_kernel_work_group_info(kernel: Handle, device: Handle, code: u32, room: usize, value: Pointer,
        size: *mut usize) -> Status;
    59 enqueue_nd_range_kernel(queue: Handle, kernel: Handle, dimensions: u32, offset: *const usize,
        global: *const usize, local: *const usize, waits: u32, wait_list: Pointer, event: Pointer) -> Status;
    96 create_image(context: Handle, flags: u64, format: Pointer, shape: *const ImageShape, host: Pointer,
        status: *mut Status) -> Handle;
    107 get_extension_function_address_for_platform(platform: Handle, name: *const c_char) -> Handle;
    126 svm_alloc(context: Handle, flags: u64, size: usize, alignment: u32) -> Handle;
    142 get_kernel_sub_group_info(kernel: Handle, device: Handle, code: u32, input_size: usize, input: Pointer,
        room: usize, value: Pointer, size: *mut usize) -> Status;
    146 create_buffer_with_properties(context: Handle, properties: Pointer, flags: u64, size: usize,
        host: Pointer, status: *mut Status) -> Handle;
    147 create_image_with_properties(context: Handle, properties: Pointer, flags: u64, format: Pointer,
        shape: *const ImageShape, host: Pointer, status: *mut Status) -> Handle;
    149 get_kernel_suggested_local_work_size(queue: Handle, kernel: Handle, dimensions: u32, offset: *const usize,
        global: *const usize, suggested: *mut usize) -> Status;
}

/// The start of `cl_image_desc`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ImageShape {
    pub kind: u32,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub layers: usize,
}

/// What a call gives when the function is missing.
trait Failure {
    fn failure() -> Self;
}

impl Failure for Status {
    fn failure() -> Self {
        CL_INVALID_OPERATION
    }
}

impl Failure for Handle {
    fn failure() -> Self {
        NULL
    }
}

pub type InfoCall = unsafe fn(Handle, u32, usize, Pointer, *mut usize) -> Status;

/// A whole reply from the driver.
pub fn ask(call: InfoCall, object: Handle, code: u32) -> Option<Vec<u8>> {
    let mut size = 0;
    // SAFETY: the buffer is aligned, and at least as large as stated.
    unsafe {
        (call(object, code, 0, null_mut(), &mut size) == CL_SUCCESS && size <= REPLY_LIMIT).then_some(())?;
        let mut words = vec![0u64; size / 8 + 1];
        (call(object, code, size, words.as_mut_ptr().cast(), null_mut()) == CL_SUCCESS)
            .then(|| words.iter().flat_map(|word| word.to_ne_bytes()).take(size).collect())
    }
}

/// A reply of a fixed size. `T` is an integer or handle, or an array of them.
pub fn ask_for<T: Default>(call: impl FnOnce(usize, Pointer, *mut usize) -> Status) -> Option<T> {
    let mut value = T::default();
    (call(size_of::<T>(), (&raw mut value).cast(), null_mut()) == CL_SUCCESS).then_some(value)
}

pub fn ask_word(call: InfoCall, object: Handle, code: u32) -> Option<usize> {
    // SAFETY: `ask_for` gives a buffer of the stated size.
    ask_for(|room, value, size| unsafe { call(object, code, room, value, size) })
}

pub fn ask_handles(call: InfoCall, object: Handle, code: u32) -> Vec<Handle> {
    words(&ask(call, object, code).unwrap_or_default()).map(Handle).collect()
}

/// The handles from a call that lists them, and none if it fails.
pub fn list(call: impl Fn(u32, *mut Handle, *mut u32) -> Status) -> Vec<Handle> {
    let mut count = 0;
    if call(0, null_mut(), &mut count) != CL_SUCCESS || !(1..REPLY_LIMIT).contains(&(count as usize)) {
        return Vec::new();
    }
    let mut handles = vec![NULL; count as usize];
    let status = call(count, handles.as_mut_ptr(), null_mut());
    handles.retain(|handle| status == CL_SUCCESS && *handle != NULL);
    handles
}

/// The driver's own devices of a type.
pub fn real_devices(platform: Handle, kind: u64) -> Vec<Handle> {
    // SAFETY: `list` gives as much room as it states.
    list(|room, handles, count| unsafe { get_device_ids::next(platform, kind, room, handles, count) })
}

pub fn words(reply: &[u8]) -> impl Iterator<Item = usize> {
    reply.as_chunks().0.iter().map(|word| usize::from_ne_bytes(*word))
}

/// A reply that is a C string.
pub fn text(reply: &[u8]) -> String {
    String::from_utf8_lossy(reply.split(|byte| *byte == 0).next().unwrap_or_default()).into()
}

/// A reply of four or eight bytes.
pub fn integer(reply: &[u8]) -> Option<u64> {
    let narrow = || Some(u32::from_ne_bytes(reply.try_into().ok()?).into());
    reply.try_into().ok().map(u64::from_ne_bytes).or_else(narrow)
}

/// Answers a query as the specification says: a buffer that is too small is an error, and stays untouched.
pub unsafe fn reply(answer: &[u8], room: usize, value: Pointer, size: *mut usize) -> Status {
    if !value.is_null() {
        if room < answer.len() {
            return CL_INVALID_VALUE;
        }
        // SAFETY: the caller gave `room` bytes.
        unsafe { value.cast::<u8>().copy_from_nonoverlapping(answer.as_ptr(), answer.len()) };
    }
    unsafe { put(size, answer.len()) };
    CL_SUCCESS
}

/// Writes to a result pointer, which may be null.
pub unsafe fn put<T>(place: *mut T, value: T) {
    if !place.is_null() {
        // SAFETY: the caller gave room for a `T`.
        unsafe { place.write_unaligned(value) };
    }
}
