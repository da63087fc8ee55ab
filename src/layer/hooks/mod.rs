//! The layer's entry points, and the hooks that it puts in the loader's dispatch table.
//!
//! A hook trusts its pointers as far as the driver would: each is null, or as the specification says.

mod api;
mod arguments;
#[cfg(unix)]
mod children;
mod codes;
mod compiler;
mod device;
mod explain;
mod extensions;
mod features;
mod formats;
mod launches;
mod ledger;
mod machine;
mod memory;
mod queries;
mod read;
mod record;
mod session;
mod suggestions;
mod versions;

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::table::{Call, Table};
use super::usage;
use api::*;
use session::Session;

const CL_LAYER_API_VERSION: u32 = 0x4240;
const CL_LAYER_NAME: u32 = 0x4241;
const CL_LAYER_API_VERSION_100: u32 = 100;

/// Keeps a panic from crossing into C.
fn guard(body: impl FnOnce() -> Status) -> Status {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(CL_OUT_OF_HOST_MEMORY)
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// As [`guard`], for a call that makes an object and reports its error through a pointer.
unsafe fn create(status: *mut Status, body: impl FnOnce() -> Result<Handle, Status>) -> Handle {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(CL_OUT_OF_HOST_MEMORY)).unwrap_or_else(|error| {
        unsafe { put(status, error) };
        NULL
    })
}

#[unsafe(export_name = "clGetLayerInfo")]
unsafe extern "system" fn layer_info(code: u32, room: usize, value: Pointer, size: *mut usize) -> Status {
    match code {
        CL_LAYER_API_VERSION => unsafe { reply(&CL_LAYER_API_VERSION_100.to_ne_bytes(), room, value, size) },
        CL_LAYER_NAME => unsafe { reply(b"clscope tailoring\0", room, value, size) },
        _ => CL_INVALID_VALUE,
    }
}

/// The Khronos loader calls only this from its release of May 2026. No property is defined yet.
#[unsafe(export_name = "clInitLayerWithProperties")]
unsafe extern "system" fn init_layer_with_properties(
    entries: u32,
    next: *const usize,
    own_entries: *mut u32,
    own: *mut *const usize,
    _properties: *const u64,
) -> Status {
    unsafe { init_layer(entries, next, own_entries, own) }
}

#[unsafe(export_name = "clDeinitLayer")]
extern "system" fn deinit_layer() -> Status {
    Session::close();
    CL_SUCCESS
}

#[unsafe(export_name = "clInitLayer")]
unsafe extern "system" fn init_layer(
    entries: u32,
    next: *const usize,
    own_entries: *mut u32,
    own: *mut *const usize,
) -> Status {
    guard(|| {
        let entries = SLOTS.min(entries as usize);
        if next.is_null()
            || own_entries.is_null()
            || own.is_null()
            || entries <= enqueue_nd_range_kernel::SLOT
        {
            return CL_INVALID_VALUE;
        }
        #[cfg(unix)]
        children::restore_list();
        let tables = match read::tables() {
            Ok(tables) => tables,
            Err(why) => return refuse_to_load(&why),
        };
        // SAFETY: the loader's table has `entries` entries.
        let next = std::array::from_fn(|slot| if slot < entries { unsafe { *next.add(slot) } } else { 0 });
        let strict = tables.iter().any(|table| table.strict);
        let usage_log = std::env::var_os(usage::LOG_VARIABLE);
        let hooks = hooks(&tables, strict || usage_log.is_some());
        let session = Session { next, hooks, tables, strict, usage_log, machine: OnceLock::new() };
        let Some(session) = session.open() else {
            return refuse_to_load("it already serves another OpenCL loader in this process");
        };
        unsafe {
            put(own_entries, entries as u32);
            put(own, session.hooks.as_ptr());
        }
        CL_SUCCESS
    })
}

/// Prints why the layer is not loading, because the loader skips a failed layer silently.
fn refuse_to_load(why: &str) -> Status {
    let _ = writeln!(io::stderr(), "clscope layer: the devices are NOT tailored: {why}");
    CL_INVALID_VALUE
}

/// The loader fills the slots that stay 0 with the next layer's functions, so those calls never come here.
fn hooks(tables: &[Table], is_watching: bool) -> [usize; SLOTS] {
    let mut slots = [0; SLOTS];
    macro_rules! hook {
        ($($function:ident => $hook:path),+ $(,)?) => {
            $(slots[$function::SLOT] = $hook as $function::Signature as usize;)+
        };
    }
    hook! {
        get_platform_ids => queries::platform_ids,
        get_platform_info => queries::platform_info,
        get_device_ids => queries::device_ids,
        get_device_info => queries::device_info,
        create_context_from_type => queries::context_from_type,
        get_kernel_work_group_info => launches::work_group_info,
        create_buffer => memory::buffer,
        create_buffer_with_properties => memory::buffer_with_properties,
        svm_alloc => memory::shared,
        create_image => memory::image,
        create_image_with_properties => memory::image_with_properties,
        create_image_2d => memory::image_2d,
        create_image_3d => memory::image_3d,
    }
    let mut answers = tables.iter().flat_map(|table| &table.entries).flat_map(|entry| &entry.answers);
    if is_watching
        || answers.any(|answer| answer.call == Call::Device && launches::LIMITS.contains(&answer.code))
    {
        hook! {
            enqueue_nd_range_kernel => launches::enqueue,
            get_kernel_suggested_local_work_size => suggestions::local_size::<{ suggestions::CORE }>,
            get_extension_function_address_for_platform => suggestions::extension_function,
            get_kernel_sub_group_info => suggestions::sub_group_info,
        }
    }
    if is_watching {
        versions::install(&mut slots);
        hook! {
            create_command_queue => features::queue,
            create_command_queue_with_properties => features::queue_with_properties,
            create_pipe => features::pipe,
            create_program_with_il => features::program_with_il,
            create_program_with_binary => features::program_with_binary,
            create_sub_buffer => features::sub_buffer,
            create_sub_devices => features::sub_devices,
            enqueue_native_kernel => features::native_kernel,
            get_kernel_sub_group_info => features::sub_group_info,
            get_supported_image_formats => formats::supported,
            get_extension_function_address => extensions::function,
            get_extension_function_address_for_platform => extensions::function_for_platform,
            svm_free => ledger::free_shared,
            enqueue_svm_free => ledger::enqueue_free_shared,
            create_program_with_source => compiler::program,
            build_program => compiler::build,
            compile_program => compiler::compile,
            link_program => compiler::link,
            get_program_info => compiler::program_info,
            get_program_build_info => compiler::build_info,
            create_kernel => arguments::kernel,
            create_kernels_in_program => arguments::kernels,
            clone_kernel => arguments::clone,
            set_kernel_arg => arguments::set,
            set_kernel_arg_svm_pointer => arguments::set_shared,
            enqueue_task => launches::enqueue_one,
        }
    }
    slots
}

#[cfg(test)]
mod tests {
    use std::ptr::null_mut;

    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        assert_eq!(guard(|| panic!("a fault")), CL_OUT_OF_HOST_MEMORY);
        let mut status = CL_SUCCESS;
        assert_eq!(unsafe { create(&mut status, || panic!("a fault")) }, NULL);
        assert_eq!(status, CL_OUT_OF_HOST_MEMORY);
    }

    #[test]
    fn the_entry_points_refuse_what_the_specification_says() {
        let mut version = 0u32;
        let place = (&raw mut version).cast();
        unsafe {
            assert_eq!(layer_info(CL_LAYER_API_VERSION, 3, place, null_mut()), CL_INVALID_VALUE);
            assert_eq!(layer_info(0, 4, place, null_mut()), CL_INVALID_VALUE);
            assert_eq!(layer_info(CL_LAYER_API_VERSION, 4, place, null_mut()), CL_SUCCESS);
            assert_eq!(init_layer(149, null_mut(), null_mut(), null_mut()), CL_INVALID_VALUE);
            assert_eq!(init_layer(1, [0].as_ptr(), &mut 0, &mut std::ptr::null()), CL_INVALID_VALUE);
        }
        assert_eq!(version, 100);
    }
}
