//! Worker processes, seen from both ends: how one is started and heard, and how it takes up its task.

use std::cell::RefCell;
use std::io::{self, BufReader, Read, Write};
use std::marker::PhantomData;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::os;
use super::protocol::{self, Heard};

const STDERR_KEPT: usize = 2048;

/// The tasks of one kind of worker.
pub trait WorkerTask: Serialize + DeserializeOwned {
    /// The hidden first argument that turns the program into that worker.
    const ARGUMENT: &str;
    type Message: Serialize + DeserializeOwned;

    fn carry_out(self, outbox: Outbox<Self>);

    /// Where the program was started as this worker, reads the task from standard input, carries it out
    /// and ends the process.
    fn serve_if_asked() {
        if std::env::args_os().nth(1).is_none_or(|argument| argument != Self::ARGUMENT) {
            return;
        }
        let mut line = String::new();
        let task =
            io::stdin().read_line(&mut line).ok().and_then(|_| serde_json::from_str::<Self>(&line).ok());
        // The supervisor holds our input open, so its end means that nobody waits for a hung driver.
        thread::spawn(|| {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            os::leave()
        });
        if let Some(task) = task {
            task.carry_out(Outbox(RefCell::new(os::prepare_worker()), PhantomData));
        }
        os::leave()
    }
}

/// A worker's way to its supervisor.
pub struct Outbox<Task>(RefCell<Box<dyn Write>>, PhantomData<Task>);

impl<Task: WorkerTask> Outbox<Task> {
    /// Ends the process if the supervisor is gone.
    pub fn send(&self, message: Task::Message) {
        if protocol::send(&mut *self.0.borrow_mut(), &message).is_err() {
            os::leave();
        }
    }
}

/// Killed when dropped.
pub struct Process {
    child: Option<Child>,
    stderr: Arc<Mutex<Vec<u8>>>,
    stderr_reader: JoinHandle<()>,
}

impl Process {
    /// `hear` is called on another thread, until it returns false.
    pub fn start<Task: WorkerTask>(
        task: &Task,
        prepare: impl FnOnce(&mut Command),
        hear: impl FnMut(Heard<Task::Message>) -> bool + Send + 'static,
    ) -> io::Result<Self> {
        let mut command = Command::new(own_program()?);
        command.arg(Task::ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        prepare(&mut command);
        #[cfg(windows)]
        {
            use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        let mut child = command.spawn()?;
        let (stdout, mut errors) =
            child.stdout.take().zip(child.stderr.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        thread::spawn(move || protocol::listen(BufReader::new(stdout), hear));
        let stderr = Arc::new(Mutex::new(Vec::new()));
        let tail = Arc::clone(&stderr);
        let stderr_reader = thread::spawn(move || {
            let mut chunk = [0; STDERR_KEPT];
            while let (Ok(count @ 1..), Ok(mut tail)) = (errors.read(&mut chunk), tail.lock()) {
                tail.extend(&chunk[..count]);
                let excess = tail.len().saturating_sub(STDERR_KEPT);
                tail.drain(..excess);
            }
        });
        // If this fails the worker has died, which the supervisor hears of in the usual way.
        let _ = child.stdin.as_mut().map(|input| writeln!(input, "{}", serde_json::json!(task)));
        Ok(Self { child: Some(child), stderr, stderr_reader })
    }

    /// How it ended, if it does so within `patience`.
    pub fn end(&mut self, patience: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            let status = self.child.as_mut()?.try_wait().ok()?;
            if status.is_some() && self.stderr_reader.is_finished() || start.elapsed() >= patience {
                return status;
            }
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// The last line on its standard error, which is where an aborting driver says why.
    pub fn last_words(&self) -> Option<String> {
        let tail = self.stderr.lock().ok()?;
        String::from_utf8_lossy(&tail).lines().map(str::trim).rfind(|line| !line.is_empty()).map(String::from)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill();
            // A process stuck in a kernel driver cannot be killed, so never wait for it here.
            thread::spawn(move || child.wait());
        }
    }
}

fn own_program() -> io::Result<PathBuf> {
    let program = std::env::current_exe()?;
    // An upgrade may have replaced the file while the window was open.
    Ok(if cfg!(target_os = "linux") && !program.exists() { "/proc/self/exe".into() } else { program })
}
