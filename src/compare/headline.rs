//! The few rows that answer "which is better?" for devices of any architecture.

use super::performance::{Results, fp32_row};
use super::{Cell, Comparison, Gauge, Group, Row, Topic};
use crate::catalog::{Metric, Prop};

/// The reported figures among them.
pub const HEADLINE_MEMORY: [Prop; 2] = [Prop::CL_DEVICE_GLOBAL_MEM_SIZE, Prop::CL_DEVICE_MAX_MEM_ALLOC_SIZE];

pub fn of(groups: &[Group], results: &[Results], baseline: usize) -> Option<Group> {
    let all = || groups.iter().flat_map(|group| &group.rows);
    let bandwidth = all().find(|row| row.gauge == Some(Gauge::Figure(Metric::MemoryBandwidth)));
    let memory = HEADLINE_MEMORY.into_iter().filter_map(|prop| all().find(|row| row.prop == Some(prop)));
    group(fp32_row(results, baseline).into_iter().chain(bandwidth.into_iter().chain(memory).cloned()))
}

fn group(rows: impl Iterator<Item = Row>) -> Option<Group> {
    Some(Group { topic: Topic::Headline, rows: rows.collect() }).filter(|group| !group.rows.is_empty())
}

impl Comparison {
    /// The headline that goes with [`Self::search`]. A search has none, or it would find rows twice. An estimate
    /// is no difference, but a gap between estimates is worth showing among them.
    pub fn headline_for(&self, query: &str, differences_only: bool) -> Option<Group> {
        let has_a_best = |row: &Row| row.cells.iter().filter_map(Cell::number).any(|number| number.best);
        let rows = self.headline.as_ref().filter(|_| query.trim().is_empty())?.rows.iter();
        group(rows.filter(|row| !differences_only || row.differs || has_a_best(row)).cloned())
    }

    /// FP32 as the headline gives it.
    pub fn fp32(&self) -> Option<&Row> {
        self.headline.as_ref()?.rows.iter().find(|row| row.is_fp32())
    }
}

impl Group {
    /// Whether it is the estimate alone, which would stand right under the same row of the headline.
    pub fn only_repeats(&self, headline: Option<&Self>) -> bool {
        let is_estimate = |row: &Row| row.gauge == Some(Gauge::Estimate);
        self.rows.iter().all(is_estimate)
            && headline.is_some_and(|headline| headline.rows.iter().any(is_estimate))
    }
}

impl Row {
    pub(super) fn is_fp32(&self) -> bool {
        matches!(self.gauge, Some(Gauge::Estimate | Gauge::MixedFp32 | Gauge::Figure(Metric::Fp32)))
    }
}
