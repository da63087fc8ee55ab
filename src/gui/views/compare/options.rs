//! The Compare view's options. They are saved with the settings.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::catalog::Metric;
use crate::compare::{Gauge, HEADLINE_MEMORY};
use crate::json::Extra;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Chart,
    Changes,
    #[default]
    #[serde(other)]
    Table,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub mode: Mode,
    pub differences_only: bool,
    /// Identical devices share a column, or a bar.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub group_identical: bool,
    /// The titles of the collapsed groups.
    pub closed_groups: BTreeSet<String>,
    /// The charted properties and gauges. They are names, so that ones which only a later version knows are kept.
    pub charted: Vec<String>,
    pub log_scale: bool,
    #[serde(flatten)]
    pub extra: Extra,
}

/// What the chart showed by default in earlier versions, which saved it like a choice of the user's.
const OLD_DEFAULT: [&str; 6] = [
    "CL_DEVICE_MAX_COMPUTE_UNITS",
    "CL_DEVICE_MAX_CLOCK_FREQUENCY",
    "CL_DEVICE_GLOBAL_MEM_SIZE",
    "CL_DEVICE_LOCAL_MEM_SIZE",
    "CL_DEVICE_MAX_WORK_GROUP_SIZE",
    "CL_DEVICE_MAX_MEM_ALLOC_SIZE",
];
/// Some of those versions put these first.
const OLD_GAUGES: [&str; 3] = ["measurements.fp32", "measurements.memory_bandwidth", "estimates.fp32"];

impl Default for Options {
    fn default() -> Self {
        let gauges = [Gauge::MixedFp32, Gauge::Figure(Metric::MemoryBandwidth)].map(Gauge::key);
        Self {
            mode: Mode::Table,
            differences_only: false,
            group_identical: false,
            closed_groups: BTreeSet::new(),
            charted: gauges.into_iter().chain(HEADLINE_MEMORY.map(|prop| prop.name.into())).collect(),
            log_scale: false,
            extra: Extra::new(),
        }
    }
}

impl Options {
    /// Gives today's chart to someone who never chose one.
    pub fn replace_old_default(&mut self) {
        if self.charted == OLD_DEFAULT || self.charted == [&OLD_GAUGES[..], &OLD_DEFAULT].concat() {
            Self { charted: self.charted, log_scale: self.log_scale, .. } = Self::default();
        }
    }
}
