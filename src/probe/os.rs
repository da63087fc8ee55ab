//! The calls to the operating system that a worker and its supervisor need and `std` lacks.
//!
//! Each is safe to call, and does the same job on Unix and on Windows.

use std::ffi::c_void;
use std::io::Write;
use std::process::ExitStatus;

/// Pushes out what a driver printed, so that it arrives before the next step begins.
pub fn flush_c_streams() {
    // SAFETY: a null stream means all streams.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// Leaves without running the drivers' exit handlers, which may crash or hang.
pub fn leave() -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(0) }
}

/// Readies a worker for crashes, and gives it a way to standard output that a driver cannot close.
#[cfg(unix)]
pub fn prepare_worker() -> Box<dyn Write> {
    use std::os::fd::AsFd;
    // SAFETY: the limit is a valid structure, and the default action is valid for both signals.
    unsafe {
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
        // Rust's own handler ignores these signals when a driver raises them, and the crash would go unseen.
        libc::signal(libc::SIGSEGV, libc::SIG_DFL);
        libc::signal(libc::SIGBUS, libc::SIG_DFL);
    }
    match std::io::stdout().as_fd().try_clone_to_owned() {
        Ok(copy) => Box::new(std::fs::File::from(copy)),
        Err(_) => Box::new(std::io::stdout()),
    }
}

/// Readies a worker for crashes: no error dialog keeps it waiting.
#[cfg(windows)]
pub fn prepare_worker() -> Box<dyn Write> {
    use windows_sys::Win32::System::Diagnostics::Debug::{
        SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
    };
    // SAFETY: any combination of mode flags is valid.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    Box::new(std::io::stdout())
}

/// The file of the loaded library that holds `address`.
#[cfg(unix)]
pub fn library_at(address: *const c_void) -> Option<String> {
    // SAFETY: `dladdr` only compares the address, and on success its file name is null or a C string.
    let name = unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        let found = libc::dladdr(address, &mut info) != 0 && !info.dli_fname.is_null();
        found.then(|| std::ffi::CStr::from_ptr(info.dli_fname))?
    };
    Some(name.to_string_lossy().into())
}

#[cfg(windows)]
pub fn library_at(address: *const c_void) -> Option<String> {
    use windows_sys::Win32::System::LibraryLoader::{
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
        GetModuleFileNameW, GetModuleHandleExW,
    };
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    let (mut module, mut name) = (std::ptr::null_mut(), [0u16; 1024]);
    // SAFETY: the address is only compared, and the name buffer is as long as stated.
    let length = unsafe {
        (GetModuleHandleExW(flags, address.cast(), &mut module) != 0)
            .then(|| GetModuleFileNameW(module, name.as_mut_ptr(), name.len() as u32))?
    };
    Some(String::from_utf16_lossy(&name[..length as usize]))
}

/// Completes "The driver …" for a worker that ended early.
pub fn describe_end(status: ExitStatus) -> String {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return match signal {
            libc::SIGSEGV => "crashed (segmentation fault)".into(),
            libc::SIGABRT => "crashed (abort)".into(),
            libc::SIGBUS => "crashed (bus error)".into(),
            libc::SIGILL => "crashed (illegal instruction)".into(),
            libc::SIGFPE => "crashed (arithmetic error)".into(),
            other => format!("crashed (signal {other})"),
        };
    }
    match status.code() {
        // Windows reports an unhandled exception as a negative exit status.
        Some(code @ ..0) => format!("crashed (exception {code:#x})"),
        code => format!("ended the process (exit status {})", code.unwrap_or_default()),
    }
}
