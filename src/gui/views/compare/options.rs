//! The Compare view's options. They are saved with the settings.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::catalog::{HEADLINE, Metric, Prop};
use crate::compare::Gauge;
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
    /// The titles of the collapsed groups.
    pub closed_groups: BTreeSet<String>,
    /// The charted properties and gauges. They are names, so that ones which only a later version knows are kept.
    pub charted: Vec<String>,
    pub log_scale: bool,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Default for Options {
    fn default() -> Self {
        let gauges = [Gauge::Figure(Metric::Fp32), Gauge::Figure(Metric::MemoryBandwidth), Gauge::Estimate];
        let props = HEADLINE.iter().chain(&[Prop::CL_DEVICE_MAX_MEM_ALLOC_SIZE]).map(|prop| prop.name.into());
        let charted = gauges.into_iter().map(Gauge::key).chain(props).collect();
        let (closed_groups, extra) = Default::default();
        Self { mode: Mode::Table, differences_only: false, closed_groups, charted, log_scale: true, extra }
    }
}
