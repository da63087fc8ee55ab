//! Reads this machine's devices. Drivers run only in worker processes, so none can take clscope down.

mod decode;
mod drivers;
mod encode;
mod findings;
mod opencl;
mod os;
mod process;
mod protocol;
mod supervisor;
mod trial;
pub mod worker;

use std::time::Duration;

pub use encode::encode;
pub use os::describe_end;
pub use supervisor::probe;
pub use trial::{Trial, try_layer};

/// The hidden first argument that turns the program into a worker.
pub const WORKER_ARGUMENT: &str = "--probe-worker";

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How long a driver may go without progress.
    pub timeout: Duration,
    /// Also create contexts, for image formats and the kernel query. This is the slow part.
    pub contexts: bool,
}
