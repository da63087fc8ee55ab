//! Tries the layer in a worker, because a loader that cannot use a layer goes on without a word.

use std::ffi::OsString;
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::loader::Rules;
use super::opencl::{self, OpenCl};
use super::os;
use super::process::Process;
use super::protocol::{Heard, Message, Task};
use super::trial::Opening;
use crate::layer::table::ROLL_CALL;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LayerTrial {
    /// For each entry of the layer's table, whether its device was found.
    AtWork(Vec<bool>),
    /// The system cannot load the library, for this reason.
    Unloadable(String),
    /// The library loads, but the OpenCL loader does not use it.
    Ignored,
    NoPlatform,
    /// Completes "The trial …".
    Failed(String),
}

/// The worker loads all drivers together, as a program with these variables would.
pub fn try_layer(library: &str, variables: &[(&str, OsString)], timeout: Duration) -> LayerTrial {
    let (sender, receiver) = mpsc::channel();
    let task = Task::TryLayer(library.into());
    let prepare = |worker: &mut Command| _ = worker.envs(variables.iter().cloned());
    let hear = move |heard| matches!(heard, Heard::Chatter(_)) || sender.send(heard).is_ok();
    let mut process = match Process::start(&task, prepare, hear) {
        Ok(process) => process,
        Err(error) => return LayerTrial::Failed(format!("could not be started: {error}")),
    };
    match receiver.recv_timeout(timeout) {
        Ok(Heard::Message(Message::LayerTrial(trial))) => trial,
        Ok(_) => {
            let how = process.end(Duration::from_secs(1)).map_or("gave no answer".into(), os::describe_end);
            LayerTrial::Failed(
                how + &process.last_words().map(|words| format!(": {words}")).unwrap_or_default(),
            )
        }
        Err(_) => LayerTrial::Failed(format!("hung (no answer in {} s)", timeout.as_secs_f32())),
    }
}

/// The worker's side.
pub(super) fn carry_out(library: &str) -> LayerTrial {
    let first = OpenCl::load().ok().and_then(|cl| Some((cl, *cl.platforms().ok()?.first()?)));
    let Some((cl, platform)) = first else { return LayerTrial::NoPlatform };
    match cl.platform_info(platform, ROLL_CALL) {
        Ok(found) => LayerTrial::AtWork(found.iter().map(|found| *found == 1).collect()),
        Err(_) => match opencl::open(&Rules::of(Some(&cl.describe_loader())), library) {
            Opening::Failed(error) => LayerTrial::Unloadable(error),
            _ => LayerTrial::Ignored,
        },
    }
}
