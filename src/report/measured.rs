//! A device's self-tests and measured figures in words.

use crate::catalog::Metric;
use crate::profile::display::{amount, bytes};
use crate::profile::measured::{Figure, Rate};
use crate::profile::{Located, Measured, Profile, bracketed};
use crate::text::{joined, printable};

/// `± 1.2 %`, with the warning where the machine was busy.
pub fn spread(rate: &Rate) -> String {
    let spread = rate.spread.map(|spread| format!("± {:.1} %", 100.0 * spread));
    joined([spread, rate.busy.then(|| "too busy to trust".into())])
}

fn figure_row(metric: Metric, figure: &Figure) -> Vec<String> {
    let cells = match figure {
        Figure::Measured(rate) => [
            amount(rate.value, metric.unit()),
            spread(rate),
            joined([rate.shape.clone(), rate.detail.clone()]),
        ],
        Figure::Failed(reason) => ["failed".into(), String::new(), reason.detail.clone()],
        Figure::Skipped(reason) => ["skipped".into(), String::new(), reason.detail.clone()],
    };
    [metric.label.into()].into_iter().chain(cells.map(|cell| printable(&cell).into())).collect()
}

fn tables(measured: &Measured) -> [Vec<Vec<String>>; 3] {
    let tests = measured.tests.iter().map(|(test, result)| {
        let detail = printable(result.detail.as_deref().unwrap_or_default()).into();
        vec![test.label.into(), result.outcome.word().into(), detail]
    });
    let figures = measured.figures.iter().map(|(metric, figure)| figure_row(*metric, figure));
    let curve = measured.rate(Metric::MemoryLatency).into_iter().flat_map(|rate| &rate.curve);
    let points =
        curve.map(|point| vec![bytes(point.bytes), amount(point.value, Metric::MemoryLatency.unit())]);
    [tests.collect(), figures.collect(), points.collect()]
}

/// Only the measured devices, and of those only what was measured.
pub fn text(profile: &Profile) -> String {
    let device = |at: Located| {
        let heading = format!("{}  {}{}\n", at.position, printable(at.device.name()), bracketed(&at.marks()));
        heading + &tables(&at.device.measured).map(|rows| super::text::table(&rows, "  ")).join("\n")
    };
    profile.devices().filter(|at| !at.device.measured.is_empty()).map(device).collect::<Vec<_>>().join("\n")
}
