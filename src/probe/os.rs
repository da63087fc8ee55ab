//! The operating system calls that a worker needs.

use std::ffi::c_void;
use std::io::Write;
use std::process::ExitStatus;

unsafe extern "C" {
    fn fflush(stream: *mut c_void) -> i32;
    fn _exit(status: i32) -> !;
}

/// Pushes out what a driver printed, so that it arrives before the next step begins.
pub fn flush_c_streams() {
    // SAFETY: a null stream means all streams.
    unsafe { fflush(std::ptr::null_mut()) };
}

/// Leaves without running the drivers' exit handlers, which may crash or hang.
pub fn leave() -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { _exit(0) }
}

/// Readies a worker for crashes, and gives it a way to standard output that a driver cannot close.
#[cfg(unix)]
pub fn prepare_worker() -> Box<dyn Write> {
    use std::os::fd::AsFd;
    // SAFETY: the limit is a valid structure, and the default action is valid for both signals.
    unsafe {
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
        // Rust's stack overflow handler returns from a signal that was raised, and the driver would go on.
        libc::signal(libc::SIGSEGV, libc::SIG_DFL);
        libc::signal(libc::SIGBUS, libc::SIG_DFL);
    }
    match std::io::stdout().as_fd().try_clone_to_owned() {
        Ok(copy) => Box::new(std::fs::File::from(copy)),
        Err(_) => Box::new(std::io::stdout()),
    }
}

#[cfg(windows)]
pub fn prepare_worker() -> Box<dyn Write> {
    const NO_ERROR_DIALOGS: u32 = 0x0001 | 0x0002;
    unsafe extern "system" {
        fn SetErrorMode(mode: u32) -> u32;
    }
    // SAFETY: any combination of mode flags is valid.
    unsafe { SetErrorMode(NO_ERROR_DIALOGS) };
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
    const FROM_ADDRESS_WITHOUT_REFERENCE: u32 = 0x4 | 0x2;
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut *mut c_void) -> i32;
        fn GetModuleFileNameW(module: *mut c_void, name: *mut u16, size: u32) -> u32;
    }
    let (mut module, mut name) = (std::ptr::null_mut(), [0u16; 1024]);
    // SAFETY: the address is only compared, and the name buffer is as long as stated.
    let length = unsafe {
        (GetModuleHandleExW(FROM_ADDRESS_WITHOUT_REFERENCE, address, &mut module) != 0)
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
