//! Reads this machine's devices into a profile, and always returns one.
//!
//! Drivers run only in worker processes, which are this program started again. A driver that crashes or
//! hangs costs the call that it was in, and leaves a warning.

mod decode;
pub mod drivers;
mod encode;
mod findings;
mod layer_trial;
mod opencl;
mod os;
mod process;
mod protocol;
mod supervisor;
pub mod trial;
pub mod worker;

use std::time::Duration;

pub use encode::encode;
pub use layer_trial::{LayerTrial, try_layer};
pub use os::describe_end;
pub use supervisor::{probe, try_out};

/// The hidden first argument that turns the program into a worker.
pub const WORKER_ARGUMENT: &str = "--probe-worker";

/// An environment variable for workers, and its value.
pub type Variable = (&'static str, std::ffi::OsString);

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How long a driver may go without progress.
    pub timeout: Duration,
    /// Also create contexts, for image formats and the kernel query. This is the slow part.
    pub contexts: bool,
}
