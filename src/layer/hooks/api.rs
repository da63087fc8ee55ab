//! The part of the OpenCL API that the layer touches, and the calls on to the driver.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

pub use super::codes::*;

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
    CL_INVALID_VALUE = -30,
    CL_INVALID_DEVICE_TYPE = -31,
    CL_INVALID_PLATFORM = -32,
    CL_INVALID_QUEUE_PROPERTIES = -35,
    CL_INVALID_COMMAND_QUEUE = -36,
    CL_INVALID_IMAGE_SIZE = -40,
    CL_INVALID_WORK_GROUP_SIZE = -54,
    CL_INVALID_WORK_ITEM_SIZE = -55,
    CL_INVALID_OPERATION = -59,
    CL_INVALID_BUFFER_SIZE = -61,
    CL_INVALID_GLOBAL_WORK_SIZE = -63,
    CL_INVALID_PIPE_SIZE = -69,
}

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
                let address = next_at(SLOT);
                // SAFETY: the loader put a function of this signature in this slot, or nothing.
                match unsafe { std::mem::transmute::<usize, Option<Signature>>(address) } {
                    Some(function) => unsafe { function($($argument),*) },
                    None => Failure::failure(),
                }
            }
        }
    )+};
}

pub(super) use dispatch;

pub fn next_at(slot: usize) -> usize {
    super::session::Session::latest().map_or(0, |session| session.next[slot])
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
    9 create_command_queue(context: Handle, device: Handle, properties: u64, status: *mut Status) -> Handle;
    12 get_command_queue_info(queue: Handle, code: u32, room: usize, value: Pointer, size: *mut usize) -> Status;
    14 create_buffer(context: Handle, flags: u64, size: usize, host: Pointer, status: *mut Status) -> Handle;
    15 create_image_2d(context: Handle, flags: u64, format: Pointer, width: usize, height: usize,
        row_pitch: usize, host: Pointer, status: *mut Status) -> Handle;
    16 create_image_3d(context: Handle, flags: u64, format: Pointer, width: usize, height: usize, depth: usize,
        row_pitch: usize, slice_pitch: usize, host: Pointer, status: *mut Status) -> Handle;
    18 release_mem_object(memory: Handle) -> Status;
    19 get_supported_image_formats(context: Handle, flags: u64, kind: u32, room: u32, list: *mut [u32; 2],
        count: *mut u32) -> Status;
    20 get_mem_object_info(memory: Handle, code: u32, room: usize, value: Pointer, size: *mut usize) -> Status;
    26 create_program_with_source(context: Handle, count: u32, texts: *const *const c_char, sizes: *const usize,
        status: *mut Status) -> Handle;
    27 create_program_with_binary(context: Handle, count: u32, devices: Pointer, sizes: Pointer, binaries: Pointer,
        statuses: Pointer, status: *mut Status) -> Handle;
    28 retain_program(program: Handle) -> Status;
    29 release_program(program: Handle) -> Status;
    30 build_program(program: Handle, count: u32, devices: *const Handle, options: *const c_char, notify: Pointer,
        data: Pointer) -> Status;
    32 get_program_info(program: Handle, code: u32, room: usize, value: Pointer, size: *mut usize) -> Status;
    33 get_program_build_info(program: Handle, device: Handle, code: u32, room: usize, value: Pointer,
        size: *mut usize) -> Status;
    34 create_kernel(program: Handle, name: Pointer, status: *mut Status) -> Handle;
    35 create_kernels_in_program(program: Handle, room: u32, list: *mut Handle, count: *mut u32) -> Status;
    38 set_kernel_arg(kernel: Handle, index: u32, size: usize, value: *const Handle) -> Status;
    39 get_kernel_info(kernel: Handle, code: u32, room: usize, value: Pointer, size: *mut usize) -> Status;
    40 get_kernel_work_group_info(kernel: Handle, device: Handle, code: u32, room: usize, value: Pointer,
        size: *mut usize) -> Status;
    59 enqueue_nd_range_kernel(queue: Handle, kernel: Handle, dimensions: u32, offset: *const usize,
        global: *const usize, local: *const usize, waits: u32, wait_list: Pointer, event: Pointer) -> Status;
    60 enqueue_task(queue: Handle, kernel: Handle, waits: u32, wait_list: Pointer, event: Pointer) -> Status;
    61 enqueue_native_kernel(queue: Handle, function: Pointer, arguments: Pointer, size: usize, count: u32,
        objects: Pointer, places: Pointer, waits: u32, wait_list: Pointer, event: Pointer) -> Status;
    65 get_extension_function_address(name: *const c_char) -> Handle;
    82 create_sub_buffer(buffer: Handle, flags: u64, kind: u32, region: *const [usize; 2], status: *mut Status) -> Handle;
    83 set_mem_object_destructor_callback(memory: Handle, notify: Pointer, data: Pointer) -> Status;
    93 create_sub_devices(device: Handle, properties: *const usize, room: u32, list: Pointer, count: Pointer) -> Status;
    96 create_image(context: Handle, flags: u64, format: Pointer, shape: *const ImageShape, host: Pointer,
        status: *mut Status) -> Handle;
    98 compile_program(program: Handle, count: u32, devices: *const Handle, options: *const c_char, headers: u32,
        programs: Pointer, names: Pointer, notify: Pointer, data: Pointer) -> Status;
    99 link_program(context: Handle, count: u32, devices: *const Handle, options: *const c_char, inputs: u32,
        programs: Pointer, notify: Pointer, data: Pointer, status: *mut Status) -> Handle;
    101 get_kernel_arg_info(kernel: Handle, index: u32, code: u32, room: usize, value: Pointer,
        size: *mut usize) -> Status;
    107 get_extension_function_address_for_platform(platform: Handle, name: *const c_char) -> Handle;
    123 create_command_queue_with_properties(context: Handle, device: Handle, properties: *const u64,
        status: *mut Status) -> Handle;
    124 create_pipe(context: Handle, flags: u64, packet: u32, packets: u32, properties: Pointer,
        status: *mut Status) -> Handle;
    126 svm_alloc(context: Handle, flags: u64, size: usize, alignment: u32) -> Handle;
    127 svm_free(context: Handle, address: Handle) -> ();
    128 enqueue_svm_free(queue: Handle, count: u32, addresses: *const Handle, free: Pointer, data: Pointer,
        waits: u32, wait_list: Pointer, event: Pointer) -> Status;
    134 set_kernel_arg_svm_pointer(kernel: Handle, index: u32, address: Pointer) -> Status;
    137 clone_kernel(kernel: Handle, status: *mut Status) -> Handle;
    138 create_program_with_il(context: Handle, il: *const u8, size: usize, status: *mut Status) -> Handle;
    142 get_kernel_sub_group_info(kernel: Handle, device: Handle, code: u32, input_size: usize, input: Pointer,
        room: usize, value: Pointer, size: *mut usize) -> Status;
    146 create_buffer_with_properties(context: Handle, properties: Pointer, flags: u64, size: usize,
        host: Pointer, status: *mut Status) -> Handle;
    147 create_image_with_properties(context: Handle, properties: Pointer, flags: u64, format: Pointer,
        shape: *const ImageShape, host: Pointer, status: *mut Status) -> Handle;
    149 get_kernel_suggested_local_work_size(queue: Handle, kernel: Handle, dimensions: u32, offset: *const usize,
        global: *const usize, suggested: *mut usize) -> Status;
}

/// `cl_image_desc`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ImageShape {
    pub kind: u32,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub layers: usize,
    pub pitches: [usize; 2],
    pub levels_and_samples: [u32; 2],
    /// The object whose memory it shares.
    pub parent: Handle,
}

/// What a call gives when the function is missing.
pub trait Failure {
    fn failure() -> Self;
}

impl Failure for Status {
    fn failure() -> Self {
        CL_INVALID_OPERATION
    }
}

impl Failure for () {
    fn failure() -> Self {}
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

/// A reply that is an array of `cl_name_version`.
pub fn named_versions(reply: &[u8]) -> Vec<(String, u32)> {
    let item = |item: &[u8; 68]| (text(&item[4..]), u32::from_ne_bytes(item.as_chunks().0[0]));
    reply.as_chunks().0.iter().map(item).collect()
}

/// # Safety
/// The array is null, or has `count` items.
pub unsafe fn items<'a, T>(array: *const T, count: u32) -> &'a [T] {
    // SAFETY: the caller's promise.
    if array.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(array, count as usize) } }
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
