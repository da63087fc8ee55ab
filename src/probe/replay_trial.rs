//! Tries the replay driver in a worker, because a loader may ignore it, or list real drivers beside it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Variable;
use super::loader::Rules;
use super::opencl::{self, OpenCl, c_string};
use super::protocol::{Message, Task};
use super::question::ask;
use super::trial::Opening;
use crate::catalog::Prop::CL_PLATFORM_NAME;
use crate::replay::table::PLACE_IN_TABLE;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ReplayTrial {
    /// The platforms, in the loader's order.
    Listed(Vec<Listed>),
    NoLoader,
    /// The system cannot load the library, for this reason.
    Unloadable(String),
    /// Completes "The trial …".
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Listed {
    /// By its place in the table.
    Replayed(usize),
    /// By its name.
    Real(String),
}

/// The worker lists the platforms as a program with these variables would.
pub fn try_replay(library: &str, variables: &[Variable], timeout: Duration) -> ReplayTrial {
    let answer = |message| if let Message::ReplayTrial(trial) = message { Some(trial) } else { None };
    ask(&Task::TryReplay(library.into()), variables, timeout, answer).unwrap_or_else(ReplayTrial::Failed)
}

/// The worker's side.
pub(super) fn carry_out(library: &str) -> ReplayTrial {
    let cl = OpenCl::load().ok();
    let platforms = match cl.map(OpenCl::platforms).transpose() {
        Ok(platforms) => platforms.unwrap_or_default(),
        Err(fault) => return ReplayTrial::Failed(format!("failed: clGetPlatformIDs {fault}")),
    };
    if let Opening::Failed(error) = opencl::open(&Rules::of(None), library) {
        return ReplayTrial::Unloadable(error);
    }
    let Some(cl) = cl else { return ReplayTrial::NoLoader };
    let listed = |platform| {
        let ask = |code| cl.platform_info(platform, code).ok();
        match ask(PLACE_IN_TABLE).and_then(|reply| reply.try_into().ok()) {
            Some(place) => Listed::Replayed(usize::from_ne_bytes(place)),
            None => Listed::Real(ask(CL_PLATFORM_NAME.code).map_or("a platform".into(), |it| c_string(&it))),
        }
    };
    ReplayTrial::Listed(platforms.into_iter().map(listed).collect())
}
