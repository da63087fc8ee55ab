//! Tries the layer in a worker, because a loader that cannot use a layer goes on without a word.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::loader::Rules;
use super::opencl::{self, OpenCl};
use super::protocol::{Message, Task};
use super::question::ask;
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
    let answer = |message| if let Message::LayerTrial(trial) = message { Some(trial) } else { None };
    ask(&Task::TryLayer(library.into()), variables, timeout, answer).unwrap_or_else(LayerTrial::Failed)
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
