//! Runs a program and gathers its output as it comes. The output is limited in size and safe to display,
//! and the program can be stopped from another thread.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use egui::Context;

use crate::gui::task::Task;
use crate::text::printable;

const MOST_LINES: usize = 20_000;
const LONGEST_LINE: usize = 2000;
/// However fast the program writes, its output is drawn no more often than this.
const REDRAW: Duration = Duration::from_millis(50);
const POLL: Duration = Duration::from_millis(30);
/// How many polls to wait for the rest of the output once the program has ended. The wait needs a limit,
/// because its children can hold the pipe open.
const LAG: usize = 20;

#[derive(Default)]
pub struct Output {
    lines: VecDeque<String>,
    unfinished: Vec<u8>,
    /// The last byte was a carriage return, so further text replaces the line, as progress meters expect.
    returned: bool,
    pub dropped: usize,
}

impl Output {
    fn take(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            match (byte, std::mem::replace(&mut self.returned, byte == b'\r')) {
                (b'\r', _) => {}
                (b'\n', _) => self.end_line(),
                (_, true) => self.unfinished = vec![byte],
                (_, false) => self.unfinished.push(byte),
            }
            if self.unfinished.len() >= LONGEST_LINE {
                self.end_line();
            }
        }
    }

    fn end_line(&mut self) {
        if self.lines.len() == MOST_LINES {
            self.lines.pop_front();
            self.dropped += 1;
        }
        self.lines.push_back(self.line(self.lines.len()));
        self.unfinished.clear();
    }

    pub fn line_count(&self) -> usize {
        self.lines.len() + usize::from(!self.unfinished.is_empty())
    }

    pub fn line(&self, index: usize) -> String {
        let unfinished =
            || printable(&String::from_utf8_lossy(&self.unfinished).replace('\t', "    ")).into();
        self.lines.get(index).cloned().unwrap_or_else(unfinished)
    }
}

#[derive(Default)]
pub struct Process {
    output: Mutex<Output>,
    /// `None` before the start and after the end.
    child: Mutex<Option<Child>>,
    stopped: Mutex<bool>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Process {
    pub fn output(&self) -> MutexGuard<'_, Output> {
        locked(&self.output)
    }

    /// Blocks until the program ends. `None` if it was stopped. `meanwhile` is called often, and once after the end.
    pub fn run(
        self: &Arc<Self>,
        mut command: Command,
        ctx: &Context,
        mut meanwhile: impl FnMut(),
    ) -> io::Result<Option<ExitStatus>> {
        let (mut pipe, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
        );
        {
            let stopped = locked(&self.stopped);
            if *stopped {
                return Ok(None);
            }
            *locked(&self.child) = Some(command.spawn()?);
        }
        // The command holds the pipe's writing end, which would keep the reader from ever finishing.
        drop(command);
        let (process, window) = (self.clone(), ctx.clone());
        let mut reader = Task::start(ctx, "Reading the program's output", move |_| {
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = pipe.read(&mut buffer) {
                process.output().take(&buffer[..count]);
                window.request_repaint_after(REDRAW);
            }
            Ok(())
        });
        let status = loop {
            std::thread::sleep(POLL);
            meanwhile();
            let mut child = locked(&self.child);
            if let Some(status) = child.as_mut().map(Child::try_wait).transpose()?.flatten() {
                *child = None;
                break status;
            }
        };
        for _ in 0..LAG {
            if reader.outcome().transpose().map_err(io::Error::other)?.is_some() {
                break;
            }
            std::thread::sleep(POLL);
        }
        meanwhile();
        Ok(Some(status).filter(|_| !*locked(&self.stopped)))
    }

    /// On Unix, also stops the programs that it started.
    pub fn stop(&self) {
        *locked(&self.stopped) = true;
        if let Some(child) = locked(&self.child).as_mut() {
            #[cfg(unix)]
            // SAFETY: a plain system call. The child is not yet reaped, so its ID still names its group.
            unsafe {
                libc::killpg(child.id().cast_signed(), libc::SIGKILL);
            }
            // It may have ended by itself.
            let _ = child.kill();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_is_split_into_harmless_lines_wherever_the_pipe_cuts_it() {
        let bytes = "é\x1b[2J\r\n10%\r20%\rdone\nrest".as_bytes();
        for cut in 0..bytes.len() {
            let mut output = Output::default();
            [&bytes[..cut], &bytes[cut..]].iter().for_each(|part| output.take(part));
            let lines: Vec<String> = (0..output.line_count()).map(|index| output.line(index)).collect();
            assert_eq!(lines, ["é\\u{1b}[2J", "done", "rest"]);
        }
    }
}
