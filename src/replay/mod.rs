//! The replay driver: an OpenCL driver with no hardware, which lists a recorded machine to other programs.
//!
//! It answers queries from the [`table`] that `launch::replay` wrote. Contexts, queues and source programs can
//! be made, so that code which chooses a device runs to its end. Whatever needs a real device fails.
//! `docs/replay.md` describes it.
//!
//! `build.rs` compiles this folder alone as a shared library, so it uses nothing but `std` and the catalogue's
//! error codes. clscope itself needs only [`table`]; its tests compile the rest.

#[cfg(any(test, replay_library))]
mod driver;
#[cfg(replay_library)]
#[path = "../catalog/errors.rs"]
mod errors;
pub mod table;

#[cfg(test)]
use crate::catalog::errors;
