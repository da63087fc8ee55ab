//! Reads this machine's devices. Drivers run only in worker processes, so none can take clscope down.

mod decode;
mod drivers;
mod findings;
mod opencl;
mod os;
mod process;
mod protocol;
mod supervisor;
pub mod worker;

use std::time::Duration;

pub use supervisor::probe;

/// The hidden first argument that turns the program into a worker.
pub const WORKER_ARGUMENT: &str = "--probe-worker";

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How long a driver may go without progress.
    pub timeout: Duration,
    /// Also create contexts, for image formats and the kernel query. This is the slow part.
    pub contexts: bool,
}
