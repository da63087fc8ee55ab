//! What the supervisor and a measuring worker say to each other.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Effort, Step};
use crate::catalog::Prop;
use crate::profile::Reading;
use crate::profile::measured::{Figure, TestResult};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    /// Indexes among what the worker's drivers give.
    pub(super) platform: usize,
    pub(super) device: usize,
    /// What the probe read, so that no query is made again that may have crashed then.
    pub(super) readings: Vec<(Prop, Reading)>,
    pub(super) steps: Vec<Step>,
    pub(super) effort: Effort,
    /// Build each step's kernels apart from the others', because building them together crashed or hung.
    pub(super) separately: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    /// Sent before each call of another kind than the last, and now and then as a sign of life.
    Calling(Call),
    /// How far the current step has come, from 0 to 1.
    Reached(f32),
    /// Each of these two ends the current step.
    Tested(TestResult),
    /// One for each of the step's metrics.
    Timed(Vec<Figure>),
    /// There is no context or no queue, for this reason, so no step can run.
    Unusable(String),
    /// The step that has just ended took the context with it, so the rest need a new worker.
    ContextLost,
}

/// What a worker is doing, in the terms in which a fault is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Call {
    FindDevice,
    CreateContext,
    CreateQueue,
    Build,
    /// The program has the kernels of other steps too.
    BuildShared,
    Allocate,
    Copy,
    Launch,
}

impl Call {
    pub fn is_setting_up(self) -> bool {
        matches!(self, Self::FindDevice | Self::CreateContext | Self::CreateQueue)
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::FindDevice => "while the device was looked up",
            Self::CreateContext => "in clCreateContext",
            Self::CreateQueue => "in clCreateCommandQueue",
            Self::Build | Self::BuildShared => "while building a kernel",
            Self::Allocate => "while allocating memory",
            Self::Copy => "while copying memory",
            Self::Launch => "while running a kernel",
        })
    }
}
