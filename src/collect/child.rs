//! A running `ssh` or `srun`. It has no terminal to ask questions on, and does not outlive its [`Child`].

use std::io::{self, Read, Write};
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::Error;
use super::script::FIRST_INPUT;

const POLL: Duration = Duration::from_millis(20);
/// How many polls to wait for its last errors. A connection that `ssh` keeps for later can hold that pipe open.
const LAG: usize = 100;
/// How long it has to end after it is told to. `srun` gives its nodes back in this time.
const GRACE: Duration = Duration::from_secs(5);

pub enum Heard {
    Output(Vec<u8>),
    Errors(Vec<u8>),
    Nothing,
    /// Comes after all the output.
    Ended(ExitStatus),
}

pub struct Child {
    process: process::Child,
    pieces: Receiver<Heard>,
    /// Output is read to its end, however long a busy machine takes over that.
    output_reader: Option<JoinHandle<()>>,
    polls_since_the_end: usize,
}

impl Child {
    pub fn start(program: &'static str, prepare: impl FnOnce(&mut Command)) -> Result<Self, Error> {
        let mut command = Command::new(program);
        prepare(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()));
        detach(&mut command);
        let failed = |source: io::Error| match source.kind() {
            io::ErrorKind::NotFound => Error::NoProgram(program),
            _ => Error::Start { program, source },
        };
        // Bounded, so that a flood waits in the pipe and not in memory.
        let (sender, pieces) = sync_channel(16);
        let mut child = Self {
            process: command.spawn().map_err(failed)?,
            pieces,
            output_reader: None,
            polls_since_the_end: 0,
        };
        child.output_reader =
            Some(pass_on(child.process.stdout.take(), Heard::Output, sender.clone()).map_err(failed)?);
        pass_on(child.process.stderr.take(), Heard::Errors, sender).map_err(failed)?;
        // If this fails it has ended already, which is heard in the usual way.
        let _ = child.process.stdin.as_mut().map(|input| input.write_all(FIRST_INPUT));
        Ok(child)
    }

    /// Waits only a moment, so that the caller can watch the clock.
    pub fn listen(&mut self) -> Heard {
        let are_pipes_closed = match self.pieces.recv_timeout(POLL) {
            Ok(piece) => return piece,
            Err(error) => error == RecvTimeoutError::Disconnected,
        };
        if let Ok(Some(status)) = self.process.try_wait() {
            self.polls_since_the_end +=
                usize::from(self.output_reader.as_ref().is_some_and(JoinHandle::is_finished));
            if are_pipes_closed || self.polls_since_the_end > LAG {
                return Heard::Ended(status);
            }
        } else if are_pipes_closed {
            thread::sleep(POLL / 10);
        }
        Heard::Nothing
    }

    /// Closes its input, which tells the script to stop and tidy up. Gives whether it then ends within `patience`.
    pub fn hang_up(&mut self, patience: Duration) -> bool {
        self.process.stdin = None;
        let started = Instant::now();
        while matches!(self.process.try_wait(), Ok(None)) {
            if started.elapsed() >= patience {
                return false;
            }
            // It cannot end while its output is blocked.
            self.listen();
        }
        true
    }

    /// With the programs that it started, such as a `ProxyCommand`.
    #[cfg(unix)]
    fn stop(&mut self, by_force: bool) {
        let signal = if by_force { libc::SIGKILL } else { libc::SIGTERM };
        // SAFETY: a plain system call. The child is not yet reaped, so its ID still names its group.
        unsafe { libc::killpg(self.process.id().cast_signed(), signal) };
    }

    #[cfg(not(unix))]
    fn stop(&mut self, _by_force: bool) {
        let _ = self.process.kill();
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        for (patience, by_force) in [(Duration::ZERO, false), (GRACE, true)] {
            if self.hang_up(patience) {
                return;
            }
            self.stop(by_force);
        }
        self.hang_up(GRACE);
    }
}

fn pass_on(
    pipe: Option<impl Read + Send + 'static>,
    heard: fn(Vec<u8>) -> Heard,
    sender: SyncSender<Heard>,
) -> io::Result<JoinHandle<()>> {
    let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
    let read = move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            match pipe.read(&mut buffer) {
                Ok(count @ 1..) if sender.send(heard(buffer[..count].into())).is_ok() => {}
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => return,
            }
        }
    };
    thread::Builder::new().spawn(read)
}

/// `BatchMode` does not reach the `ssh` of a jump host, which would ask on the terminal.
#[cfg(unix)]
fn detach(command: &mut Command) {
    let new_session = || {
        // Even a clscope that is killed leaves no job in the queue. A `Child` stays on the thread that started it.
        #[cfg(target_os = "linux")]
        // SAFETY: a plain system call, with a valid signal.
        unsafe {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM as libc::c_ulong);
        }
        // SAFETY: `setsid` is async-signal-safe, and has no preconditions.
        if unsafe { libc::setsid() } < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    };
    // SAFETY: the closure neither allocates nor locks.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, new_session) };
}

#[cfg(windows)]
fn detach(command: &mut Command) {
    use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
}
