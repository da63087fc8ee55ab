//! When two results really differ, and when it is only noise. Nothing else decides this.
//!
//! A figure stands for a range of values. Its spread shows only how one run's samples scatter, so the range
//! is widened by what a sound device drifts from run to run. Two figures differ if their ranges do not meet.

use std::ops::RangeInclusive;

use super::{Figure, Rate, TestOutcome};
use crate::catalog::{Better, Metric};

/// The quartiles hold half of the samples, and twice their distance nearly all.
const SPREADS: f64 = 2.0;
/// Another guest on the same core halves a rate, steadily and without a sign. This multiplies the margin.
const NEIGHBOURS: f64 = 2.2;

/// The factor by which two steady runs on one device may be apart.
fn margin(metric: Metric) -> f64 {
    match metric {
        // These follow the clock, and so the temperature.
        Metric::Fp32 | Metric::Fp64 | Metric::Fp16 | Metric::Int32 => 1.2,
        Metric::MemoryBandwidth | Metric::LocalBandwidth => 1.3,
        // These depend on which pages the host gave, and on which of its cores.
        Metric::ToDevice | Metric::FromDevice | Metric::MemoryLatency => 1.5,
        // This is mostly the time that the host takes to wake a thread.
        Metric::LaunchLatency => 3.0,
    }
}

impl Rate {
    /// Other work can only make a figure worse, so a busy one says that the device is at least this good.
    fn range(&self, metric: Metric) -> RangeInclusive<f64> {
        let margin = margin(metric) * if self.shared { NEIGHBOURS } else { 1.0 };
        let slack = margin.sqrt() * (1.0 + SPREADS * self.spread.unwrap_or(0.0));
        let (low, high) = (self.value / slack, self.value * slack);
        match (self.busy, metric.better()) {
            (false, _) => low..=high,
            (true, Better::Less) => 0.0..=high,
            (true, _) => low..=f64::INFINITY,
        }
    }

    /// Whether noise cannot explain the gap. This is not transitive.
    pub fn differs(&self, other: &Self, metric: Metric) -> bool {
        Self::any_differ([self, other], metric)
    }

    /// Whether any two of them differ.
    pub fn any_differ<'a>(rates: impl IntoIterator<Item = &'a Self>, metric: Metric) -> bool {
        let rates: Vec<&Self> = rates.into_iter().collect();
        let working_set = |rate: &Self| rate.curve.last().map(|point| point.bytes);
        let largest = rates.iter().map(|rate| working_set(rate)).max().flatten();
        // A latency curve that ends sooner might have gone on rising.
        let range = |rate: &&Self| match rate.range(metric) {
            range if working_set(rate) < largest => *range.start()..=f64::INFINITY,
            range => range,
        };
        let common =
            (rates.iter().map(range)).reduce(|a, b| a.start().max(*b.start())..=a.end().min(*b.end()));
        common.is_some_and(|common| common.is_empty())
    }
}

impl TestOutcome {
    /// Whether one passed and another failed. A skipped test says nothing.
    pub fn any_differ(outcomes: impl Iterator<Item = Self> + Clone) -> bool {
        [Self::Passed, Self::Failed].iter().all(|wanted| outcomes.clone().any(|outcome| outcome == *wanted))
    }
}

impl Figure {
    /// Whether the timed work was right.
    pub fn outcome(&self) -> TestOutcome {
        match self {
            Self::Measured(_) => TestOutcome::Passed,
            Self::Failed(_) => TestOutcome::Failed,
            Self::Skipped(_) => TestOutcome::Skipped,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::measured::CurvePoint;

    fn rate(value: f64, spread: f64, busy: bool) -> Rate {
        Rate { value, spread: Some(spread), busy, ..Rate::default() }
    }

    #[test]
    fn a_gap_counts_beyond_the_margin_and_both_spreads() {
        let differ = |a, b, spread, metric| rate(a, spread, false).differs(&rate(b, spread, false), metric);
        assert!(!differ(100.0, 118.0, 0.0, Metric::Fp32) && differ(100.0, 122.0, 0.0, Metric::Fp32));
        assert!(!differ(100.0, 140.0, 0.05, Metric::Fp32) && differ(100.0, 150.0, 0.05, Metric::Fp32));
        assert!(!differ(8.0, 20.0, 0.0, Metric::LaunchLatency));
        // A link that runs on half its lanes.
        assert!(differ(12.1, 6.2, 0.02, Metric::ToDevice));
    }

    #[test]
    fn a_busy_figure_differs_only_by_being_better() {
        let differ = |busy, quiet, metric| rate(busy, 0.0, true).differs(&rate(quiet, 0.0, false), metric);
        assert!(!differ(1.0, 100.0, Metric::Fp32) && differ(100.0, 1.0, Metric::Fp32));
        assert!(!differ(100.0, 1.0, Metric::LaunchLatency) && differ(1.0, 100.0, Metric::LaunchLatency));
        assert!(!rate(1.0, 0.0, true).differs(&rate(100.0, 0.0, true), Metric::Fp32));
    }

    #[test]
    fn a_latency_over_a_smaller_working_set_differs_only_by_being_worse() {
        let over =
            |bytes, value| Rate { curve: vec![CurvePoint { bytes, value }], ..rate(value, 0.0, false) };
        let differ = |bytes, value| over(bytes, value).differs(&over(1 << 30, 200.0), Metric::MemoryLatency);
        assert!(!differ(1 << 20, 20.0) && differ(1 << 30, 20.0) && differ(1 << 20, 900.0));
    }

    #[test]
    fn a_virtual_machines_processor_may_lose_half_its_rate_to_a_neighbour() {
        let shared = |value| Rate { shared: true, ..rate(value, 0.0, false) };
        assert!(!shared(439.0).differs(&shared(200.0), Metric::Fp32));
        assert!(shared(439.0).differs(&shared(100.0), Metric::Fp32));
    }

    #[test]
    fn the_ends_of_a_chain_differ_though_no_neighbours_do() {
        let chain = [100.0, 115.0, 130.0].map(|value| rate(value, 0.0, false));
        assert!(chain.windows(2).all(|pair| !Rate::any_differ(pair, Metric::Fp32)));
        assert!(Rate::any_differ(&chain, Metric::Fp32));
    }
}
