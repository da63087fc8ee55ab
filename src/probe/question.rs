//! Starts a worker for a task that has a single answer, and waits for it.

use std::ffi::OsString;
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use super::os;
use super::process::Process;
use super::protocol::{Heard, Message, Task};

/// `answer` picks the answer out of the worker's first message. The error completes "The trial …".
pub fn ask<T>(
    task: &Task,
    variables: &[(&str, OsString)],
    timeout: Duration,
    answer: impl FnOnce(Message) -> Option<T>,
) -> Result<T, String> {
    let (sender, receiver) = mpsc::channel();
    let prepare = |worker: &mut Command| _ = worker.envs(variables.iter().cloned());
    let hear = move |heard| matches!(heard, Heard::Chatter(_)) || sender.send(heard).is_ok();
    let mut process =
        Process::start(task, prepare, hear).map_err(|error| format!("could not be started: {error}"))?;
    let heard = (receiver.recv_timeout(timeout))
        .map_err(|_| format!("hung (no answer in {} s)", timeout.as_secs_f32()))?;
    let answer = if let Heard::Message(message) = heard { answer(message) } else { None };
    answer.ok_or_else(|| {
        let how = process.end(Duration::from_secs(1)).map_or("gave no answer".into(), os::describe_end);
        how + &process.last_words().map(|words| format!(": {words}")).unwrap_or_default()
    })
}
