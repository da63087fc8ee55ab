//! Turns Ctrl-C into a cancellation, for a command that has other programs to stop before it ends.

use std::sync::LazyLock;

use crate::progress::Progress;

static PROGRESS: LazyLock<Progress> = LazyLock::new(Progress::default);

/// From now on, Ctrl-C and like signals cancel the progress that this gives, and no longer end the process.
pub fn watch() -> &'static Progress {
    system::watch();
    &PROGRESS
}

pub fn has_come() -> bool {
    PROGRESS.check().is_err()
}

pub use system::end_process;

#[cfg(unix)]
mod system {
    use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

    use crate::store::scratch::signals;

    static SIGNAL: AtomicI32 = AtomicI32::new(libc::SIGINT);

    pub fn watch() {
        let Ok(mut signals) = signals::fatal() else { return };
        std::thread::spawn(move || {
            for signal in signals.forever() {
                SIGNAL.store(signal, SeqCst);
                super::PROGRESS.cancel();
            }
        });
    }

    /// As the signal would have, so that a shell's loop stops too.
    pub fn end_process() -> ! {
        let signal = SIGNAL.load(SeqCst);
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal)
    }
}

#[cfg(windows)]
mod system {
    use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

    /// `STATUS_CONTROL_C_EXIT`.
    const INTERRUPTED: u32 = 0xC000_013A;

    pub fn watch() {
        extern "system" fn cancel(_event: u32) -> i32 {
            super::PROGRESS.cancel();
            1
        }
        // SAFETY: the handler lasts as long as the process, and may run on any thread.
        unsafe { SetConsoleCtrlHandler(Some(cancel), 1) };
    }

    /// As Ctrl-C would have.
    pub fn end_process() -> ! {
        std::process::exit(INTERRUPTED.cast_signed())
    }
}
