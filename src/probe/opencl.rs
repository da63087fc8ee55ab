//! The calls into OpenCL. Only a worker process makes them.
//!
//! Replies are fetched into buffers of our own, because opencl3's typed getters panic on ill-sized
//! ones. Handles come from the driver and go back to it; what it does with them is at the worker's risk.

use std::error::Error;
use std::ffi::{CStr, c_char, c_void};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use cl3::OpenClRuntime;
use libloading::Library;
use opencl3::error_codes::{CL_DEVICE_NOT_FOUND, CL_PLATFORM_NOT_FOUND_KHR, CL_SUCCESS};
use opencl3::kernel::Kernel;
use opencl3::memory::cl_image_format;
use opencl3::program::Program;
use opencl3::types::cl_int;

pub use super::decode::c_string;
use super::loader::{Rules, open_library};
use super::os;
use super::trial::Opening;
use crate::catalog::Prop;
use crate::layer::table::{IS_TAILORED, TABLES_VARIABLE};
use crate::profile::{Failure, Loader};

pub type Handle = *mut c_void;

/// The largest real replies, lists of versioned names, are a few tens of kilobytes.
const REPLY_LIMIT: usize = 1 << 20;
const COUNT_LIMIT: u32 = 4096;
/// Room for a driver that writes a little past the size that it stated.
const SLACK: usize = 4096;
const ALL_DEVICE_TYPES: u64 = 0xFFFF_FFFF;
const CONTEXT_PLATFORM: isize = 0x1084;

const SYSTEM_LIBRARY: &str = if cfg!(windows) {
    "OpenCL.dll"
} else if cfg!(target_os = "macos") {
    "/System/Library/Frameworks/OpenCL.framework/OpenCL"
} else {
    "libOpenCL.so.1"
};

/// `kernel void`, not `void kernel`, which one vendor's compiler rejects.
const KERNEL_SOURCE: &str = "kernel void twice(global float *x) { x[get_global_id(0)] *= 2.0f; }";

#[derive(Clone, Debug)]
pub enum Fault {
    /// An ordinary OpenCL error.
    Code(cl_int),
    /// Completes "The driver …".
    Misbehaved(String),
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Code(code) => write!(f, "returned {}", Failure::from_code(*code)),
            Self::Misbehaved(how) => f.write_str(how),
        }
    }
}

pub fn check(status: Option<cl_int>) -> Result<(), Fault> {
    match status {
        Some(CL_SUCCESS) => Ok(()),
        Some(code) => Err(Fault::Code(code)),
        None => Err(Fault::Misbehaved("lacks the function".into())),
    }
}

/// Asks for a reply's size, unless it is `known`, and then for the reply.
pub fn fetch(
    known: Option<usize>,
    get: impl Fn(usize, Handle, *mut usize) -> Option<cl_int>,
) -> Result<Vec<u8>, Fault> {
    let mut size = known.unwrap_or(0);
    if known.is_none() {
        check(get(0, null_mut(), &mut size))?;
    }
    if size > REPLY_LIMIT {
        return Err(Fault::Misbehaved(format!("claimed a reply of {size} bytes")));
    }
    // Some drivers refuse to fetch an empty array.
    if size == 0 {
        return Ok(Vec::new());
    }
    // Words, so that the driver's structures are aligned.
    let mut buffer = vec![0u64; (size + SLACK).div_ceil(8)];
    let mut written = size;
    check(get(size, buffer.as_mut_ptr().cast(), &mut written))?;
    if written > size {
        return Err(Fault::Misbehaved(format!("stated {size} bytes and then {written}")));
    }
    Ok(buffer.iter().flat_map(|word| word.to_ne_bytes()).take(written).collect())
}

/// Asks how many items there are, and then for them. `none` is the error that means an empty list.
fn enumerate<T: Copy>(
    blank: T,
    none: cl_int,
    get: impl Fn(u32, *mut T, *mut u32) -> Option<cl_int>,
) -> Result<Vec<T>, Fault> {
    let mut count = 0;
    match get(0, null_mut(), &mut count) {
        Some(status) if status == none && status != CL_SUCCESS => return Ok(Vec::new()),
        status => check(status)?,
    }
    if count > COUNT_LIMIT {
        return Err(Fault::Misbehaved(format!("claimed a list of {count} items")));
    }
    let (mut items, mut written) = (vec![blank; count as usize], count);
    if count > 0 {
        check(get(count, items.as_mut_ptr(), &mut written))?;
    }
    items.truncate(written as usize);
    Ok(items)
}

/// Opens a library as the loader does, only to learn what it is, or why it cannot be loaded.
pub fn open(rules: &Rules, path: &str) -> Opening {
    // SAFETY: this runs the library's initialisers, which is what a worker is for.
    let library = match unsafe { open_library(rules, path) } {
        Ok(library) => ManuallyDrop::new(library),
        Err(error) => return Opening::Failed(error),
    };
    // SAFETY: the symbol is only looked up. Every loader asks for it first.
    let is_driver = unsafe { library.get::<*const c_void>(b"clGetExtensionFunctionAddress") }.is_ok();
    if is_driver { Opening::Driver } else { Opening::OtherLibrary }
}

/// Why a program cannot open this library.
fn load_error(path: &str) -> Option<String> {
    // SAFETY: as in `open`.
    let error = unsafe { Library::new(path) }.map(ManuallyDrop::new).err()?;
    // On Windows the reason is in the source.
    Some(error.source().unwrap_or(&error).to_string())
}

fn chosen_libraries() -> Vec<String> {
    let chosen = std::env::var("OPENCL_DYLIB_PATH").unwrap_or_default();
    chosen.split(';').filter(|path| !path.is_empty()).map(String::from).collect()
}

/// opencl3 falls back to the system's library without a word.
pub fn ignored_choice() -> Option<String> {
    let errors: Option<Vec<String>> = chosen_libraries().iter().map(|path| load_error(path)).collect();
    errors?.first().map(|error| format!("OPENCL_DYLIB_PATH was passed over: {error}."))
}

#[derive(Clone, Copy)]
pub struct OpenCl(pub &'static OpenClRuntime);

impl OpenCl {
    pub fn load() -> Result<Self, String> {
        let loaded = cl3::load_library().as_ref();
        let runtime = loaded.map_err(|error| load_error(SYSTEM_LIBRARY).unwrap_or(error.to_string()))?;
        #[cfg(windows)]
        super::gate::install(|| Self(runtime).library());
        Ok(Self(runtime))
    }

    fn library(self) -> Option<Library> {
        let mut paths = chosen_libraries().into_iter().chain([SYSTEM_LIBRARY.into()]);
        // SAFETY: this opens again the library that opencl3 holds open.
        paths.find_map(|path| unsafe { Library::new(path) }.ok())
    }

    pub fn describe_loader(self) -> Loader {
        type FindFunction = unsafe extern "system" fn(*const c_char) -> Option<LoaderInfo>;
        type LoaderInfo = unsafe extern "system" fn(u32, usize, Handle, *mut usize) -> cl_int;
        let Some(library) = self.library() else { return Loader::default() };
        // SAFETY: both signatures are the registry's. opencl3's own binding of this function drops its result.
        unsafe {
            let find = library.get::<FindFunction>(b"clGetExtensionFunctionAddress").ok();
            let info = find.and_then(|find| find(c"clGetICDLoaderInfoOCLICD".as_ptr()));
            let [opencl_version, version, name, vendor] = [1, 2, 3, 4].map(|code| {
                let reply = fetch(None, |size, buffer, written| Some(info?(code, size, buffer, written)));
                reply.ok().map(|reply| c_string(&reply))
            });
            let entry_point = library.get::<*const c_void>(b"clGetPlatformIDs").ok();
            let library = entry_point.and_then(|address| os::library_at(*address));
            Loader { name, vendor, version, opencl_version, library, ..Loader::default() }
        }
    }

    pub fn platforms(self) -> Result<Vec<Handle>, Fault> {
        enumerate(null_mut(), CL_PLATFORM_NOT_FOUND_KHR, |room, list, count| {
            self.0.clGetPlatformIDs(room, list, count)
        })
    }

    pub fn devices(self, platform: Handle) -> Result<Vec<Handle>, Fault> {
        enumerate(null_mut(), CL_DEVICE_NOT_FOUND, |room, list, count| {
            self.0.clGetDeviceIDs(platform, ALL_DEVICE_TYPES, room, list, count)
        })
    }

    pub fn platform_info(self, platform: Handle, code: u32) -> Result<Vec<u8>, Fault> {
        fetch(None, |size, buffer, written| self.0.clGetPlatformInfo(platform, code, size, buffer, written))
    }

    pub fn device_info(self, device: Handle, prop: Prop, size: Option<usize>) -> Result<Vec<u8>, Fault> {
        fetch(size, |size, buffer, written| self.0.clGetDeviceInfo(device, prop.code, size, buffer, written))
    }

    /// Whether clscope's own layer answers for the device. A driver is spared the query where it cannot be.
    pub fn is_tailored(self, device: Handle) -> bool {
        std::env::var_os(TABLES_VARIABLE).is_some()
            && self.0.clGetDeviceInfo(device, IS_TAILORED, 0, null_mut(), &mut 0) == Some(CL_SUCCESS)
    }

    pub fn context(self, platform: Handle, device: Handle) -> Result<Context, Fault> {
        let properties = [CONTEXT_PLATFORM, platform as isize, 0];
        opencl3::context::Context::from_devices(&[device], &properties, None, null_mut())
            .map(|context| Context { cl: self, device, context: ManuallyDrop::new(context) })
            .map_err(|error| Fault::Code(error.0))
    }
}

/// The library behind a platform.
///
/// # Safety
/// The platform has `cl_khr_icd`, by which its handle points to the address of its dispatch table.
pub unsafe fn library_of(platform: Handle) -> Option<String> {
    // SAFETY: the extension promises this layout. The table's second entry is `clGetPlatformInfo`.
    let (table, function) = unsafe {
        let table = *platform.cast::<*const *const c_void>().as_ref()?;
        (table, (!table.is_null()).then(|| *table.add(1))?)
    };
    os::library_at(function).or_else(|| os::library_at(table.cast()))
}

/// The text at an address from a reply that is an array of string pointers.
///
/// # Safety
/// The address is 0 or that of a C string.
pub unsafe fn string_at(address: u64) -> Option<String> {
    // SAFETY: the caller's promise.
    (address != 0).then(|| c_string(unsafe { CStr::from_ptr(address as usize as *const c_char) }.to_bytes()))
}

/// Nothing made here is released: opencl3 panics if a release fails, and the worker soon ends.
pub struct Context {
    cl: OpenCl,
    device: Handle,
    context: ManuallyDrop<opencl3::context::Context>,
}

impl Context {
    pub fn handle(&self) -> Handle {
        self.context.get()
    }

    /// Each as channel order and channel type.
    pub fn image_formats(&self, image_type: u64, access: u64) -> Result<Vec<(u64, u64)>, Fault> {
        let blank = cl_image_format { image_channel_order: 0, image_channel_data_type: 0 };
        let formats = enumerate(blank, CL_SUCCESS, |room, list, count| {
            self.cl.0.clGetSupportedImageFormats(
                self.context.get(),
                access,
                image_type as u32,
                room,
                list,
                count,
            )
        })?;
        let pair = |format: cl_image_format| {
            (format.image_channel_order.into(), format.image_channel_data_type.into())
        };
        Ok(formats.into_iter().map(pair).collect())
    }

    pub fn build_kernel(&self) -> Result<Handle, Fault> {
        let code = |error: opencl3::error_codes::ClError| Fault::Code(error.0);
        let program =
            ManuallyDrop::new(Program::create_from_source(&self.context, KERNEL_SOURCE).map_err(code)?);
        cl3::program::build_program(program.get(), &[self.device], c"", None, null_mut())
            .map_err(Fault::Code)?;
        Ok(ManuallyDrop::new(Kernel::create(&program, "twice").map_err(code)?).get())
    }

    pub fn kernel_info(&self, kernel: Handle, prop: Prop) -> Result<Vec<u8>, Fault> {
        fetch(Some(size_of::<usize>()), |size, buffer, written| {
            self.cl.0.clGetKernelWorkGroupInfo(kernel, self.device, prop.code, size, buffer, written)
        })
    }
}
