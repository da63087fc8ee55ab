//! Gives the terminal to another program, so that its signals and its exit status are its own.

use std::io;
use std::process::{Command, ExitStatus};

/// The program takes this process's place.
#[cfg(unix)]
pub fn hand_over(mut program: Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(&mut program)
}

#[cfg(windows)]
pub fn hand_over(program: Command) -> io::Error {
    match wait_for(program) {
        Ok(status) => end_like(status),
        Err(error) => error,
    }
}

/// For when there is work left after the program's end, however that comes.
#[cfg(unix)]
pub fn wait_for(mut program: Command) -> io::Result<ExitStatus> {
    use signal_hook::consts::{SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithRawSiginfo;

    let fatal = [SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGALRM]
        .into_iter()
        .filter(|it| !crate::store::scratch::is_ignored(*it));
    let mut signals = SignalsInfo::<WithRawSiginfo>::new(fatal.chain([SIGCHLD]))?;
    let mut child = program.spawn()?;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        for signal in signals.wait().filter(|signal| signal.si_signo != SIGCHLD) {
            // SAFETY: the field is set for these signals, and the child is not yet reaped.
            unsafe {
                // The terminal, which is no process, has sent its keys' signals to the program too.
                if signal.si_pid() != 0 || ![SIGINT, SIGQUIT].contains(&signal.si_signo) {
                    libc::kill(child.id().cast_signed(), signal.si_signo);
                }
            }
        }
    }
}

#[cfg(windows)]
pub fn wait_for(mut program: Command) -> io::Result<ExitStatus> {
    use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
    // The console sends Ctrl+C to the program too, and it is for the program to decide.
    extern "system" fn wait_on(_: u32) -> i32 {
        1
    }
    // SAFETY: the handler has the documented signature, and lives as long as the process.
    unsafe { SetConsoleCtrlHandler(Some(wait_on), 1) };
    program.status()
}

/// Ends this process with the program's status, or by its signal.
pub fn end_like(status: ExitStatus) -> ! {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        // SAFETY: a plain system call. The core file, if any, is the program's.
        unsafe { libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 }) };
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    std::process::exit(status.code().unwrap_or(1))
}
