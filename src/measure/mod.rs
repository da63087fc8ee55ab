//! Runs kernels on one device, to learn whether it works and how fast. `docs/measuring.md` has the method.
//!
//! [`measure`] hands the steps of a [`Plan`] to a worker process, and starts another after a crash or a
//! hang, which so costs one step. Every timed launch is checked, and wrong work gives no figure.

mod bandwidth;
mod busy;
mod compute;
mod latency;
mod local;
mod memory_test;
mod plan;
mod programs;
mod protocol;
mod self_test;
mod session;
mod shapes;
mod supervisor;
mod timing;
mod transfer;
mod worker;

pub use memory_test::SHARE_IN_PERCENT as MEMORY_TEST_PERCENT;
pub use plan::{Effort, Plan, Step};
pub use protocol::Task;
pub use supervisor::{Target, Update, measure};
