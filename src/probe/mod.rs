//! Reads this machine's devices into a profile, and always returns one.
//!
//! Drivers run only in worker processes, which are this program started again. A driver that crashes or
//! hangs costs the call that it was in, and leaves a warning.

mod decode;
pub mod drivers;
mod encode;
mod findings;
#[cfg(windows)]
mod gate;
mod layer_trial;
pub mod loader;
mod machine;
pub mod opencl;
mod os;
mod process;
mod protocol;
mod question;
mod replay_trial;
mod rescue;
mod supervisor;
pub mod trial;
mod worker;

use std::time::Duration;

pub use encode::encode;
pub use layer_trial::{LayerTrial, try_layer};
pub use machine::probe;
pub use os::describe_end;
pub use process::{Outbox, Process, WorkerTask};
pub use protocol::{Heard, Task};
pub use replay_trial::{Listed, ReplayTrial, try_replay};
pub use rescue::rescue;
pub use supervisor::try_out;

/// An environment variable for workers, and its value.
pub type Variable = (&'static str, std::ffi::OsString);

/// How a worker gets to one platform.
#[derive(Clone, Debug)]
pub struct Address {
    pub load: drivers::Load,
    /// Its index among the platforms that those drivers give.
    pub platform: usize,
}

/// This machine's devices, and the way to each of their platforms.
#[derive(Clone)]
pub struct Probed {
    pub profile: crate::profile::Profile,
    pub addresses: Vec<Address>,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How long a driver may go without progress.
    pub timeout: Duration,
    /// Also create contexts, for image formats and the kernel query. This is the slow part.
    pub contexts: bool,
}

/// To the second, as profiles record it.
pub fn now() -> jiff::Timestamp {
    let now = jiff::Timestamp::now();
    now.round(jiff::Unit::Second).unwrap_or(now)
}
