//! Splits devices that report the same by what was measured on them.
//!
//! Each figure is held against the median, and not against every other: among thousands of sound devices,
//! some two are always far apart.

use super::Cell;
use super::difference::{Difference, measured_differences};
use super::performance::Results;
use crate::catalog::{Better, Metric, SelfTest};
use crate::profile::measured::{Figure, Rate, TestOutcome};
use crate::profile::{Located, Measured};

pub struct Band {
    /// Indexes into the devices, rising.
    pub members: Vec<usize>,
    /// For each figure the median, and for each test the result.
    pub typical: Measured,
}

/// Largest first. A device without some result joins the largest band that did not fail there.
pub fn bands(devices: &[Located], members: Vec<usize>) -> Vec<Band> {
    let of = |index: usize| &devices[index].device.measured;
    if members.iter().all(|index| of(*index).is_empty()) {
        return vec![Band { members, typical: Measured::default() }];
    }
    let mut parts = vec![members];
    let mut split = |by: &dyn Fn(Vec<usize>) -> Vec<Vec<usize>>| {
        parts = std::mem::take(&mut parts).into_iter().flat_map(by).filter(|part| !part.is_empty()).collect();
    };
    let by_failure = |part: Vec<usize>, outcome: &dyn Fn(&Measured) -> Option<TestOutcome>| {
        let (failed, rest) = part.into_iter().partition(|it| outcome(of(*it)) == Some(TestOutcome::Failed));
        vec![rest, failed]
    };
    for test in SelfTest::all() {
        split(&|part| by_failure(part, &|measured| Some(measured.tests.get(&test)?.outcome)));
    }
    for metric in Metric::all() {
        split(&|part| by_failure(part, &|measured| measured.figures.get(&metric).map(Figure::outcome)));
        split(&|part| around_median(part, metric, &|index| of(index).rate(metric)));
    }
    parts.iter_mut().for_each(|part| part.sort_unstable());
    parts.sort_by_key(|part| (std::cmp::Reverse(part.len()), part[0]));

    // Each split moves the medians a little. A band that no longer differs from the largest goes back into it.
    let device = devices[parts[0][0]].device;
    let mut bands: Vec<Band> = Vec::new();
    for members in parts {
        let typical = typical(&members.iter().map(|index| of(*index)).collect::<Vec<_>>());
        let is_alike = |largest: &&mut Band| {
            let [a, b] = [&largest.typical, &typical].map(|measured| Results { device, measured });
            oddities(a, b).is_empty() && oddities(b, a).is_empty()
        };
        match bands.first_mut().filter(is_alike) {
            Some(largest) => largest.members.extend(members),
            None => bands.push(Band { members, typical }),
        }
    }
    bands[0].members.sort_unstable();
    bands
}

/// How a band's results differ from the usual ones. A failure is odd even among devices that were not tested.
pub fn oddities(usual: Results, odd: Results) -> Vec<Difference> {
    let fails = |cell: &Cell| matches!(cell, Cell::Failed(_));
    measured_differences(usual, odd, |row| row.differs || fails(&row.cells[1]) && !fails(&row.cells[0]))
}

/// Those that do not differ from the median, and the bands of those below and above it.
fn around_median<'a>(
    members: Vec<usize>,
    metric: Metric,
    rate: &impl Fn(usize) -> Option<&'a Rate>,
) -> Vec<Vec<usize>> {
    let Some(middle) = median(metric, members.iter().filter_map(|index| rate(*index))).filter(|it| !it.busy)
    else {
        return vec![members];
    };
    let (mut near, mut below, mut above, mut unknown) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for index in members {
        match rate(index) {
            None => unknown.push(index),
            Some(rate) if !rate.differs(middle, metric) => near.push(index),
            Some(rate) if rate.value < middle.value => below.push(index),
            Some(_) => above.push(index),
        }
    }
    let mut parts: Vec<_> =
        [below, above].into_iter().flat_map(|it| around_median(it, metric, rate)).collect();
    parts.push(near);
    if let Some(largest) = parts.iter_mut().max_by_key(|part| part.len()) {
        largest.extend(unknown);
    }
    parts
}

/// Of the figures that can be trusted, if there are any. Of two in the middle, it is the better.
pub fn median<'a>(metric: Metric, rates: impl Iterator<Item = &'a Rate>) -> Option<&'a Rate> {
    let (busy, quiet): (Vec<&Rate>, Vec<&Rate>) = rates.partition(|rate| rate.busy);
    let mut rates = if quiet.is_empty() { busy } else { quiet };
    rates.sort_by(|a, b| a.value.total_cmp(&b.value));
    if metric.better() == Better::Less {
        rates.reverse();
    }
    rates.get(rates.len() / 2).copied()
}

fn typical(members: &[&Measured]) -> Measured {
    let mut typical = Measured::default();
    for test in SelfTest::all() {
        let results = members.iter().filter_map(|measured| measured.tests.get(&test));
        let telling = results.min_by_key(|result| result.outcome == TestOutcome::Skipped);
        typical.tests.extend(telling.map(|result| (test, result.clone())));
    }
    for metric in Metric::all() {
        let middle = median(metric, members.iter().filter_map(|measured| measured.rate(metric)));
        let any = || members.iter().find_map(|measured| measured.figures.get(&metric)).cloned();
        typical.figures.extend(middle.cloned().map(Figure::Measured).or_else(any).map(|it| (metric, it)));
    }
    let runs = members.iter().filter_map(|measured| measured.run.as_ref());
    typical.run = runs.max_by_key(|run| run.tailored).cloned();
    typical
}
