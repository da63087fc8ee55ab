//! Refuses the functions that came after the tailored platform's version.
//!
//! The platform decides, as it does for programs that ask first: a new platform has them for an old device too.

use super::super::usage::Use;
use super::api::*;
use super::device::Version;
use super::explain::refuse;
use super::machine::{Device, Machine, machine};
use super::session::is_strict;
use super::{create, guard, record};

/// The object by which a call names its platform.
#[derive(Clone, Copy)]
pub enum Owner {
    Device(Handle),
    Context(Handle),
    Queue(Handle),
    Program(Handle),
    Kernel(Handle),
}

impl Owner {
    fn device(self, machine: &Machine) -> Option<&Device> {
        let word = |call, object, code| ask_word(call, object, code).map(Handle);
        match self {
            Self::Device(device) => machine.root_of(device),
            Self::Context(context) => machine.devices_of(context).next(),
            Self::Queue(queue) => {
                machine.root_of(word(get_command_queue_info::next, queue, CL_QUEUE_DEVICE)?)
            }
            Self::Program(it) => {
                Self::Context(word(get_program_info::next, it, CL_PROGRAM_CONTEXT)?).device(machine)
            }
            Self::Kernel(it) => {
                Self::Context(word(get_kernel_info::next, it, CL_KERNEL_CONTEXT)?).device(machine)
            }
        }
    }
}

pub fn require(call: &str, owner: Owner, since: Version, error: Status) -> Result<(), Status> {
    let is_older = |version: &Version| *version < since;
    if let Some(machine) = machine().filter(|_| is_strict())
        && machine.platforms.iter().any(|platform| platform.lowered_version.as_ref().is_some_and(is_older))
        && let Some(platform) = owner.device(machine).and_then(|device| machine.platform_of(device))
        && let Some((major, minor)) = platform.lowered_version.filter(is_older)
    {
        let asked = format!("a function of OpenCL {}.{}", since.0, since.1);
        return Err(refuse(call, error, asked, format_args!("the platform has OpenCL {major}.{minor}")));
    }
    record::note(Use::Function(since.0, since.1));
    Ok(())
}

/// For the functions that need no other check. Each row has the slot, the name, the version, the kind of the
/// first argument, and the other arguments. A function that makes an object has `status` last.
macro_rules! newer {
    ($($slot:literal $name:ident $since:tt $owner:ident($($argument:ident: $kind:ty),*) $($makes:ident)?;)+) => {
        pub fn install(slots: &mut [usize; SLOTS]) {
            $(slots[$slot] = newer!(@hook $slot $name $since $owner($($argument: $kind),*) $($makes)?);)+
        }
    };
    (@hook $slot:literal $name:ident $since:tt $owner:ident($($argument:ident: $kind:ty),*)) => {{
        dispatch! { $slot real(object: Handle $(, $argument: $kind)*) -> Status; }
        unsafe extern "system" fn hook(object: Handle $(, $argument: $kind)*) -> Status {
            guard(|| match require(stringify!($name), Owner::$owner(object), $since, CL_INVALID_OPERATION) {
                Ok(()) => unsafe { real::next(object $(, $argument)*) },
                Err(status) => status,
            })
        }
        hook as real::Signature as usize
    }};
    (@hook $slot:literal $name:ident $since:tt $owner:ident($($argument:ident: $kind:ty),*) makes) => {{
        dispatch! { $slot real(object: Handle $(, $argument: $kind)*, status: *mut Status) -> Handle; }
        unsafe extern "system" fn hook(object: Handle $(, $argument: $kind)*, status: *mut Status) -> Handle {
            let make = || {
                require(stringify!($name), Owner::$owner(object), $since, CL_INVALID_OPERATION)?;
                Ok(unsafe { real::next(object $(, $argument)*, status) })
            };
            unsafe { create(status, make) }
        }
        hook as real::Signature as usize
    }};
}

newer! {
    84 clCreateUserEvent (1, 1) Context() makes;
    97 clCreateProgramWithBuiltInKernels (1, 2) Context(count: u32, devices: Pointer, names: Pointer) makes;
    101 clGetKernelArgInfo (1, 2) Kernel(index: u32, code: u32, room: usize, value: Pointer, size: Pointer);
    102 clEnqueueFillBuffer (1, 2) Queue(buffer: Handle, pattern: Pointer, pattern_size: usize, offset: usize,
        size: usize, waits: u32, wait_list: Pointer, event: Pointer);
    103 clEnqueueFillImage (1, 2) Queue(image: Handle, colour: Pointer, origin: Pointer, region: Pointer,
        waits: u32, wait_list: Pointer, event: Pointer);
    104 clEnqueueMigrateMemObjects (1, 2) Queue(count: u32, objects: Pointer, flags: u64, waits: u32,
        wait_list: Pointer, event: Pointer);
    105 clEnqueueMarkerWithWaitList (1, 2) Queue(waits: u32, wait_list: Pointer, event: Pointer);
    106 clEnqueueBarrierWithWaitList (1, 2) Queue(waits: u32, wait_list: Pointer, event: Pointer);
    129 clEnqueueSVMMemcpy (2, 0) Queue(blocks: u32, to: Pointer, from: Pointer, size: usize, waits: u32,
        wait_list: Pointer, event: Pointer);
    130 clEnqueueSVMMemFill (2, 0) Queue(address: Pointer, pattern: Pointer, pattern_size: usize, size: usize,
        waits: u32, wait_list: Pointer, event: Pointer);
    131 clEnqueueSVMMap (2, 0) Queue(blocks: u32, flags: u64, address: Pointer, size: usize, waits: u32,
        wait_list: Pointer, event: Pointer);
    132 clEnqueueSVMUnmap (2, 0) Queue(address: Pointer, waits: u32, wait_list: Pointer, event: Pointer);
    133 clCreateSamplerWithProperties (2, 0) Context(properties: Pointer) makes;
    135 clSetKernelExecInfo (2, 0) Kernel(code: u32, size: usize, value: Pointer);
    139 clEnqueueSVMMigrateMem (2, 1) Queue(count: u32, addresses: Pointer, sizes: Pointer, flags: u64, waits: u32,
        wait_list: Pointer, event: Pointer);
    140 clGetDeviceAndHostTimer (2, 1) Device(device_time: Pointer, host_time: Pointer);
    141 clGetHostTimer (2, 1) Device(host_time: Pointer);
    143 clSetDefaultDeviceCommandQueue (2, 1) Context(device: Handle, queue: Handle);
    144 clSetProgramReleaseCallback (2, 2) Program(notify: Pointer, data: Pointer);
    145 clSetProgramSpecializationConstant (2, 2) Program(id: u32, size: usize, value: Pointer);
    148 clSetContextDestructorCallback (3, 0) Context(notify: Pointer, data: Pointer);
}
