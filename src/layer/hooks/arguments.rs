//! Holds a kernel's arguments to the limits on constant memory, images, samplers and their total size.
//!
//! The sums are made as arguments are set, so that a launch has nothing to do while no kernel is over a limit.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::api::*;
use super::explain::{Bytes, refuse};
use super::machine::{Device, machine};
use super::session::is_strict;
use super::versions::{self, Owner};
use super::{create, guard, locked, record};

/// Each limit's query, with what is counted against it.
pub const LIMITS: [(u32, &str); 7] = [
    (CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, "in one constant buffer"),
    (CL_DEVICE_MAX_PARAMETER_SIZE, "of arguments"),
    (CL_DEVICE_MAX_CONSTANT_ARGS, "constant arguments"),
    (CL_DEVICE_MAX_READ_IMAGE_ARGS, "images to read"),
    (CL_DEVICE_MAX_WRITE_IMAGE_ARGS, "images to write"),
    (CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, "images to read and write"),
    (CL_DEVICE_MAX_SAMPLERS, "samplers"),
];
/// So many of them are sizes.
const SIZES: usize = 2;

/// In the order of [`LIMITS`].
pub type Amounts = [u64; LIMITS.len()];

#[derive(Clone, Copy, Default)]
struct Argument {
    /// The query of the limit that counts such arguments.
    counted_by: Option<u32>,
    size: usize,
    constant_bytes: usize,
}

#[derive(Clone, Default)]
struct Kernel {
    arguments: Vec<Argument>,
    amounts: Amounts,
    is_over: bool,
}

static KERNELS: Mutex<BTreeMap<usize, Kernel>> = Mutex::new(BTreeMap::new());
/// How many of them are over some device's limit.
static OVER: AtomicUsize = AtomicUsize::new(0);

pub fn limits_of(device: &Device) -> Amounts {
    LIMITS.map(|(code, _)| device.ceiling(code).filter(|_| is_strict()).unwrap_or(u64::MAX))
}

/// A driver knows this only for programs that it built from source.
fn describe(kernel: Handle, index: u32) -> Argument {
    // SAFETY: `ask_for` gives a buffer of the stated size.
    let info = |code, room, value, size| unsafe {
        get_kernel_arg_info::next(kernel, index, code, room, value, size)
    };
    let qualifier = |code| ask_for::<u32>(|room, value, size| info(code, room, value, size));
    let name = ask_for::<[u8; 32]>(|room, value, size| info(CL_KERNEL_ARG_TYPE_NAME, room, value, size));
    let name = text(&name.unwrap_or_default());
    let counted_by =
        match (qualifier(CL_KERNEL_ARG_ADDRESS_QUALIFIER), qualifier(CL_KERNEL_ARG_ACCESS_QUALIFIER)) {
            (Some(CL_KERNEL_ARG_ADDRESS_CONSTANT), _) => Some(CL_DEVICE_MAX_CONSTANT_ARGS),
            _ if name == "sampler_t" => Some(CL_DEVICE_MAX_SAMPLERS),
            _ if !name.starts_with("image") => None,
            (_, Some(CL_KERNEL_ARG_ACCESS_READ_ONLY)) => Some(CL_DEVICE_MAX_READ_IMAGE_ARGS),
            (_, Some(CL_KERNEL_ARG_ACCESS_WRITE_ONLY)) => Some(CL_DEVICE_MAX_WRITE_IMAGE_ARGS),
            (_, Some(CL_KERNEL_ARG_ACCESS_READ_WRITE)) => Some(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS),
            _ => None,
        };
    Argument { counted_by, ..Argument::default() }
}

impl Kernel {
    fn of(kernel: Handle) -> Self {
        // SAFETY: `ask_for` gives a buffer of the stated size.
        let count = ask_for(|room, value, size| unsafe {
            get_kernel_info::next(kernel, CL_KERNEL_NUM_ARGS, room, value, size)
        });
        Self {
            arguments: (0..count.unwrap_or(0)).map(|index| describe(kernel, index)).collect(),
            ..Self::default()
        }
    }

    fn add_up(&mut self) {
        let arguments = || self.arguments.iter();
        self.amounts = LIMITS.map(|(code, _)| match code {
            CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE => {
                arguments().map(|it| it.constant_bytes).max().unwrap_or(0) as u64
            }
            CL_DEVICE_MAX_PARAMETER_SIZE => arguments().map(|it| it.size as u64).fold(0, u64::saturating_add),
            _ => arguments().filter(|it| it.counted_by == Some(code)).count() as u64,
        });
        let is_over = machine()
            .is_some_and(|it| self.amounts.iter().zip(it.tightest_arguments).any(|(a, most)| *a > most));
        self.set_over(is_over);
    }

    fn set_over(&mut self, is_over: bool) {
        match (std::mem::replace(&mut self.is_over, is_over), is_over) {
            (false, true) => drop(OVER.fetch_add(1, Relaxed)),
            (true, false) => drop(OVER.fetch_sub(1, Relaxed)),
            _ => {}
        }
    }
}

/// A driver uses its handles again, so what is known of one ends when the next is made.
fn forget(kernel: Handle) {
    if let Some(mut earlier) = locked(&KERNELS).remove(&kernel.0) {
        earlier.set_over(false);
    }
}

fn update(kernel: Handle, index: u32, change: impl FnOnce(&mut Argument)) {
    let mut kernels = locked(&KERNELS);
    let known = kernels.entry(kernel.0).or_insert_with(|| Kernel::of(kernel));
    known.arguments.get_mut(index as usize).map(change);
    known.add_up();
}

/// For a launch.
pub fn check(call: &str, queue: Handle, kernel: Handle) -> Result<(), Status> {
    if OVER.load(Relaxed) == 0 {
        return Ok(());
    }
    let amounts = locked(&KERNELS).get(&kernel.0).filter(|known| known.is_over).map(|known| known.amounts);
    let device =
        || machine()?.root_of(Handle(ask_word(get_command_queue_info::next, queue, CL_QUEUE_DEVICE)?));
    let Some((amounts, limits)) = amounts.and_then(|amounts| Some((amounts, limits_of(device()?)))) else {
        return Ok(());
    };
    let Some(over) = (0..LIMITS.len()).find(|index| amounts[*index] > limits[*index]) else { return Ok(()) };
    let words = |amount: u64| if over < SIZES { Bytes(amount).to_string() } else { amount.to_string() };
    let asked = format!("{} {}", words(amounts[over]), LIMITS[over].1);
    let limit = format!("the device allows {} {}", words(limits[over]), LIMITS[over].1);
    Err(refuse(call, CL_OUT_OF_RESOURCES, asked, limit))
}

pub fn note_launch(kernel: Handle) {
    let amounts = locked(&KERNELS).get(&kernel.0).map(|known| known.amounts).unwrap_or_default();
    LIMITS.iter().zip(amounts).for_each(|((code, _), amount)| record::amount(*code, amount));
}

pub unsafe extern "system" fn set(kernel: Handle, index: u32, size: usize, value: *const Handle) -> Status {
    guard(|| {
        let status = unsafe { set_kernel_arg::next(kernel, index, size, value) };
        if status == CL_SUCCESS {
            update(kernel, index, |argument| {
                // Without a value it is local memory or no buffer, and the kernel gets a pointer.
                argument.size = if value.is_null() { size_of::<usize>() } else { size };
                if argument.counted_by == Some(CL_DEVICE_MAX_CONSTANT_ARGS) {
                    // SAFETY: the driver has accepted it as a buffer's handle.
                    let buffer = (!value.is_null())
                        .then(|| unsafe { value.read_unaligned() })
                        .filter(|it| *it != NULL);
                    let bytes =
                        buffer.and_then(|buffer| ask_word(get_mem_object_info::next, buffer, CL_MEM_SIZE));
                    argument.constant_bytes = bytes.unwrap_or(0);
                }
            });
        }
        status
    })
}

pub unsafe extern "system" fn set_shared(kernel: Handle, index: u32, address: Pointer) -> Status {
    guard(|| {
        let required = versions::require(
            "clSetKernelArgSVMPointer",
            Owner::Kernel(kernel),
            (2, 0),
            CL_INVALID_OPERATION,
        );
        let status = required
            .err()
            .unwrap_or_else(|| unsafe { set_kernel_arg_svm_pointer::next(kernel, index, address) });
        if status == CL_SUCCESS {
            update(kernel, index, |argument| {
                (argument.size, argument.constant_bytes) = (size_of::<usize>(), 0)
            });
        }
        status
    })
}

pub unsafe extern "system" fn kernel(program: Handle, name: Pointer, status: *mut Status) -> Handle {
    let kernel = unsafe { create_kernel::next(program, name, status) };
    forget(kernel);
    kernel
}

pub unsafe extern "system" fn kernels(
    program: Handle,
    room: u32,
    list: *mut Handle,
    count: *mut u32,
) -> Status {
    let mut made = 0;
    let status = unsafe { create_kernels_in_program::next(program, room, list, &mut made) };
    if status == CL_SUCCESS {
        // SAFETY: the driver has filled in so many.
        unsafe {
            put(count, made);
            items(list, made.min(room)).iter().copied().for_each(forget);
        }
    }
    status
}

pub unsafe extern "system" fn clone(original: Handle, status: *mut Status) -> Handle {
    let make = || {
        versions::require("clCloneKernel", Owner::Kernel(original), (2, 1), CL_INVALID_OPERATION)?;
        let copy = unsafe { clone_kernel::next(original, status) };
        forget(copy);
        let mut kernels = locked(&KERNELS);
        if let Some(known) = kernels.get(&original.0).filter(|_| copy != NULL).cloned() {
            kernels.entry(copy.0).or_insert(Kernel { is_over: false, ..known }).add_up();
        }
        Ok(copy)
    };
    unsafe { create(status, make) }
}
