//! Refuses the optional features of the API that a strict run took away.

use std::slice;

use super::super::usage::Use;
use super::api::*;
use super::explain::{Bytes, refuse};
use super::machine::{Device, machine};
use super::session::is_strict;
use super::versions::{self, Owner};
use super::{create, guard, ledger, record, suggestions};

fn strict_root(device: Handle) -> Option<&'static Device> {
    machine().filter(|_| is_strict())?.root_of(device)
}

/// Whether the run is strict, and every device of the context fits.
fn all_lack(context: Handle, lacks: impl Fn(&Device) -> bool) -> bool {
    machine().is_some_and(|machine| is_strict() && machine.all_of(context, lacks))
}

fn check_queue(call: &str, device: Handle, properties: u64, size: u64) -> Result<(), Status> {
    let refusal =
        |asked: &str| Err(refuse(call, CL_INVALID_QUEUE_PROPERTIES, asked, "the device has no such queues"));
    let is_on_device = properties & CL_QUEUE_ON_DEVICE != 0;
    if let Some(root) = strict_root(device) {
        let lost = root.lost_flags(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) & properties;
        let most = root.lowered(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE).filter(|most| size > *most);
        let lacks_device_queues = root.has_lost(CL_DEVICE_MAX_ON_DEVICE_QUEUES)
            || root.has_lost(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES);
        match (is_on_device, most) {
            (true, _) if lacks_device_queues => return refusal("CL_QUEUE_ON_DEVICE"),
            (true, Some(most)) => {
                let limit = format!("a queue on the device holds at most {}", Bytes(most));
                return Err(refuse(call, CL_INVALID_VALUE, Bytes(size), limit));
            }
            (false, _) if lost & CL_QUEUE_OUT_OF_ORDER != 0 => {
                return refusal("CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
            }
            (false, _) if lost != 0 => return refusal("CL_QUEUE_PROFILING_ENABLE"),
            _ => {}
        }
    }
    Ok(())
}

fn noted_queue(queue: Handle, properties: u64) -> Handle {
    match properties {
        _ if queue == NULL => {}
        _ if properties & CL_QUEUE_ON_DEVICE != 0 => record::badge("Device enqueue"),
        _ if properties & CL_QUEUE_OUT_OF_ORDER != 0 => record::badge("Out-of-order queues"),
        _ => {}
    }
    queue
}

pub unsafe extern "system" fn queue(
    context: Handle,
    device: Handle,
    properties: u64,
    status: *mut Status,
) -> Handle {
    unsafe {
        create(status, || {
            check_queue("clCreateCommandQueue", device, properties, 0)?;
            Ok(noted_queue(create_command_queue::next(context, device, properties, status), properties))
        })
    }
}

pub unsafe extern "system" fn queue_with_properties(
    context: Handle,
    device: Handle,
    list: *const u64,
    status: *mut Status,
) -> Handle {
    const CALL: &str = "clCreateCommandQueueWithProperties";
    let value_of = |wanted: u64| {
        let mut pair = list;
        // SAFETY: the list is null, or pairs of name and value that end with a 0.
        unsafe {
            while *pair.as_ref().filter(|name| **name != 0)? != wanted {
                pair = pair.add(2);
            }
            Some(*pair.add(1))
        }
    };
    unsafe {
        create(status, || {
            let properties = value_of(CL_QUEUE_PROPERTIES).unwrap_or(0);
            versions::require(CALL, Owner::Device(device), (2, 0), CL_INVALID_OPERATION)?;
            check_queue(CALL, device, properties, value_of(CL_QUEUE_SIZE).unwrap_or(0))?;
            Ok(noted_queue(
                create_command_queue_with_properties::next(context, device, list, status),
                properties,
            ))
        })
    }
}

/// Shared memory must suit every device of its context.
pub fn check_shared_memory(context: Handle, flags: u64) -> Result<(), Status> {
    const KINDS: [(u64, u64, &str); 3] = [
        (0, 1, "shared virtual memory"),
        (CL_MEM_SVM_FINE_GRAIN_BUFFER, 2, "CL_MEM_SVM_FINE_GRAIN_BUFFER"),
        (CL_MEM_SVM_ATOMICS, 8, "CL_MEM_SVM_ATOMICS"),
    ];
    let devices =
        machine().filter(|_| is_strict()).into_iter().flat_map(|machine| machine.devices_of(context));
    let lost = devices.fold(0, |lost, device| lost | device.lost_flags(CL_DEVICE_SVM_CAPABILITIES));
    match KINDS.iter().find(|(flag, capability, _)| flags & flag == *flag && lost & capability != 0) {
        Some((.., asked)) => Err(refuse("clSVMAlloc", CL_SUCCESS, asked, "the device has none")),
        None => versions::require("clSVMAlloc", Owner::Context(context), (2, 0), CL_SUCCESS),
    }
}

pub unsafe extern "system" fn pipe(
    context: Handle,
    flags: u64,
    packet: u32,
    packets: u32,
    properties: Pointer,
    status: *mut Status,
) -> Handle {
    const CALL: &str = "clCreatePipe";
    let make = || {
        if all_lack(context, |it| it.has_lost(CL_DEVICE_PIPE_SUPPORT) || it.has_lost(CL_DEVICE_MAX_PIPE_ARGS))
        {
            return Err(refuse(CALL, CL_INVALID_OPERATION, "a pipe", "the device has no pipes"));
        }
        versions::require(CALL, Owner::Context(context), (2, 0), CL_INVALID_OPERATION)?;
        let most = |device: &Device| {
            device.lowered(CL_DEVICE_PIPE_MAX_PACKET_SIZE).filter(|most| *most < packet.into())
        };
        if let Some(most) =
            machine().filter(|_| is_strict()).and_then(|it| it.devices_of(context).find_map(most))
        {
            let limit = format!("a packet has at most {}", Bytes(most));
            return Err(refuse(CALL, CL_INVALID_PIPE_SIZE, Bytes(packet.into()), limit));
        }
        let bytes = (packet as usize).saturating_mul(packets as usize);
        let charge = ledger::charge(CALL, context, bytes, CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
        let pipe = unsafe { create_pipe::next(context, flags, packet, packets, properties, status) };
        if let Some(charge) = charge.filter(|_| pipe != NULL) {
            charge.keep_with(pipe);
            record::badge("Pipes");
            record::amount(CL_DEVICE_PIPE_MAX_PACKET_SIZE, packet.into());
        }
        Ok(pipe)
    };
    unsafe { create(status, make) }
}

/// As `CL_DEVICE_IL_VERSION` spells it.
fn spirv_version(module: &[u8]) -> Option<String> {
    let ([magic, version, ..], _) = module.as_chunks() else { return None };
    let read =
        [u32::from_le_bytes, u32::from_be_bytes].into_iter().find(|read| read(*magic) == 0x0723_0203)?;
    Some(format!("SPIR-V_{}.{}", read(*version) >> 16 & 0xFF, read(*version) >> 8 & 0xFF))
}

pub unsafe extern "system" fn program_with_il(
    context: Handle,
    il: *const u8,
    size: usize,
    status: *mut Status,
) -> Handle {
    const CALL: &str = "clCreateProgramWithIL";
    let make = || {
        let has_lost = |device: &Device, name: &str| {
            let lists = |text: Option<String>| text.is_some_and(|text| text.contains(name));
            lists(device.real_text(CL_DEVICE_IL_VERSION)) && !lists(device.seen_text(CL_DEVICE_IL_VERSION))
        };
        if all_lack(context, |device| has_lost(device, "_")) {
            return Err(refuse(CALL, CL_INVALID_OPERATION, "a program in IL", "the device takes none"));
        }
        versions::require(CALL, Owner::Context(context), (2, 1), CL_INVALID_OPERATION)?;
        // SAFETY: the caller gave `size` bytes.
        let version =
            (!il.is_null()).then(|| spirv_version(unsafe { slice::from_raw_parts(il, size) })).flatten();
        if let Some(version) = version.filter(|version| all_lack(context, |device| has_lost(device, version)))
        {
            return Err(refuse(CALL, CL_INVALID_VALUE, version, "the device does not list that version"));
        }
        let program = unsafe { create_program_with_il::next(context, il, size, status) };
        if program != NULL {
            record::badge("SPIR-V");
            record::note(Use::Binary);
        }
        Ok(program)
    };
    unsafe { create(status, make) }
}

pub unsafe extern "system" fn program_with_binary(
    context: Handle,
    count: u32,
    devices: Pointer,
    sizes: Pointer,
    binaries: Pointer,
    statuses: Pointer,
    status: *mut Status,
) -> Handle {
    record::note(Use::Binary);
    unsafe { create_program_with_binary::next(context, count, devices, sizes, binaries, statuses, status) }
}

pub unsafe extern "system" fn sub_buffer(
    buffer: Handle,
    flags: u64,
    kind: u32,
    region: *const [usize; 2],
    status: *mut Status,
) -> Handle {
    const CALL: &str = "clCreateSubBuffer";
    let make = || {
        let context = ask_word(get_mem_object_info::next, buffer, CL_MEM_CONTEXT).map_or(NULL, Handle);
        versions::require(CALL, Owner::Context(context), (1, 1), CL_INVALID_OPERATION)?;
        // SAFETY: a region is an origin and a size.
        let origin = if kind == CL_BUFFER_CREATE_TYPE_REGION { unsafe { region.as_ref() } } else { None };
        let origin = origin.map_or(0, |[origin, _]| *origin as u64);
        let step = |device: &Device| {
            device.answers.integer(CL_DEVICE_MEM_BASE_ADDR_ALIGN).map_or(1, |bits| (bits / 8).max(1))
        };
        if all_lack(context, |device| !origin.is_multiple_of(step(device))) {
            let step = machine().and_then(|machine| machine.devices_of(context).map(step).min()).unwrap_or(1);
            let limit = format!("a sub-buffer starts at a multiple of {}", Bytes(step));
            return Err(refuse(
                CALL,
                CL_MISALIGNED_SUB_BUFFER_OFFSET,
                format_args!("offset {origin}"),
                limit,
            ));
        }
        Ok(unsafe { create_sub_buffer::next(buffer, flags, kind, region, status) })
    };
    unsafe { create(status, make) }
}

pub unsafe extern "system" fn sub_devices(
    device: Handle,
    properties: *const usize,
    room: u32,
    list: Pointer,
    count: Pointer,
) -> Status {
    const CALL: &str = "clCreateSubDevices";
    guard(|| {
        // SAFETY: the list is null, or starts with the kind of partition.
        let kind = unsafe { properties.as_ref() }.copied().unwrap_or(0);
        let has = |reply: Option<Vec<u8>>| words(&reply.unwrap_or_default()).any(|own| own == kind);
        let code = CL_DEVICE_PARTITION_PROPERTIES;
        match versions::require(CALL, Owner::Device(device), (1, 2), CL_INVALID_OPERATION) {
            Err(status) => status,
            Ok(())
                if strict_root(device).is_some_and(|root| has(root.real(code)) && !has(root.seen(code))) =>
            {
                refuse(
                    CALL,
                    CL_INVALID_VALUE,
                    format_args!("partition type {kind:#06x}"),
                    "the device has no such type",
                )
            }
            Ok(()) => unsafe { create_sub_devices::next(device, properties, room, list, count) },
        }
    })
}

pub unsafe extern "system" fn native_kernel(
    queue: Handle,
    function: Pointer,
    arguments: Pointer,
    size: usize,
    count: u32,
    objects: Pointer,
    places: Pointer,
    waits: u32,
    wait_list: Pointer,
    event: Pointer,
) -> Status {
    guard(|| {
        let root =
            ask_word(get_command_queue_info::next, queue, CL_QUEUE_DEVICE).map(Handle).and_then(strict_root);
        if root.is_some_and(|root| {
            root.lost_flags(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL != 0
        }) {
            return refuse(
                "clEnqueueNativeKernel",
                CL_INVALID_OPERATION,
                "a native kernel",
                "the device runs none",
            );
        }
        unsafe {
            enqueue_native_kernel::next(
                queue, function, arguments, size, count, objects, places, waits, wait_list, event,
            )
        }
    })
}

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
    const CALL: &str = "clGetKernelSubGroupInfo";
    guard(|| {
        let root = machine().filter(|_| is_strict()).and_then(|machine| machine.root_for(kernel, device));
        if root.is_some_and(|root| root.has_lost(CL_DEVICE_MAX_NUM_SUB_GROUPS)) {
            return refuse(CALL, CL_INVALID_OPERATION, "a kernel's sub-groups", "the device has none");
        }
        match versions::require(CALL, Owner::Kernel(kernel), (2, 1), CL_INVALID_OPERATION) {
            Ok(()) => unsafe {
                suggestions::sub_group_info(kernel, device, code, input_size, input, room, value, size)
            },
            Err(status) => status,
        }
    })
}
