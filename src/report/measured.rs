//! A device's self-tests, measured figures and estimated peak in words, for the terminal and for a [`Page`].
//!
//! The estimate always stands under a title of its own, apart from what was measured.

use super::overview::{self, byline};
use super::page::{Block, Page, Table};
use super::text::{heading, table};
use crate::catalog::{Metric, SelfTest};
use crate::compare::{Cell, Gauge, Row, estimate_text, results_of, spread_text};
use crate::profile::display::{amount, bytes};
use crate::profile::measured::{CurvePoint, Figure, MemoryFault, Rate, TestOutcome};
use crate::profile::{Device, Located, Measured, Profile};
use crate::text::{counted, joined, printable};

const TESTS: &str = "Self-tests";
pub const FROM_ANOTHER_PROGRAM: &str = "These figures were read from that program's output. Its kernels differ from clscope's, and nothing has checked their results.";
const FIGURES: &str = "Measured";
const CURVE: &str = "Measured memory latency by working set";
const FAULTS: &str = "First wrong words of the memory test";
const ESTIMATE: &str = "Estimated peak";
const BAR_WIDTH: f64 = 32.0;

pub const SHARED: &str =
    "This processor is a virtual machine's. Other guests can halve its figures without a sign.";

/// `± 1.2 %`, with the warning where the machine was busy.
pub fn spread(rate: &Rate) -> String {
    joined([rate.spread.map(spread_text), rate.busy.then(|| "too busy to trust".into())])
}

/// How a figure came about, or what a test said.
pub(super) fn detail(device: &Device, gauge: Gauge) -> String {
    let detail = match gauge {
        Gauge::Estimate | Gauge::MixedFp32 => device.estimated_fp32().map(|estimate| estimate.formula),
        Gauge::Test(test) => device.measured.tests.get(&test).and_then(|result| result.detail.clone()),
        Gauge::Figure(metric) => device.measured.figures.get(&metric).map(|figure| match figure {
            Figure::Measured(rate) => joined([rate.shape.clone(), rate.detail.clone()]),
            Figure::Failed(reason) | Figure::Skipped(reason) => reason.detail.clone(),
        }),
    };
    printable(&detail.unwrap_or_default()).into()
}

pub(super) fn curve(measured: &Measured) -> &[CurvePoint] {
    measured.rate(Metric::MemoryLatency).map_or(&[], |rate| &rate.curve)
}

/// When and how the device was measured, what came of it, and what the marks mean.
fn notes(device: &Device) -> Vec<String> {
    let measured = &device.measured;
    if measured.is_empty() {
        return Vec::new();
    }
    let run = measured.run.iter().map(|run| {
        let parts = [
            Some("Measured".into()),
            run.time.map(|time| time.strftime("on %Y-%m-%d at %H:%M UTC").to_string()),
            run.seconds.map(|seconds| format!("in {seconds:.1} s")),
            run.program.as_deref().map(|program| format!("by {}", printable(program))),
        ];
        let how = if run.full { ", in a full run." } else { "." };
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ") + how
    });
    let rows = results_of(device);
    let is_marked =
        |mark| rows.iter().filter_map(|row| row.cells[0].number()).any(|it| it.marks().contains(&mark));
    let meanings = [
        (
            "busy",
            "other work was in the way, so the device may well be faster. Measure again when it is quiet.",
        ),
        ("tailored", "the figure is the real hardware's, which is not the device that the set describes."),
    ];
    let marks =
        meanings.iter().filter(|(mark, _)| is_marked(mark)).map(|(mark, it)| format!("[{mark}]: {it}"));
    let shared = measured.is_shared().then(|| SHARED.into());
    run.chain([verdict(measured)]).chain(marks).chain(shared).collect()
}

fn verdict(measured: &Measured) -> String {
    let tests = measured.tests.values().map(|result| result.outcome);
    let outcomes: Vec<_> = tests.chain(measured.figures.values().map(Figure::outcome)).collect();
    match measured.failures() {
        _ if measured.other_program().is_some() => FROM_ANOTHER_PROGRAM.into(),
        failures if !failures.is_empty() => format!("Failed: {}.", failures.join(", ")),
        _ if !outcomes.contains(&TestOutcome::Passed) => "Nothing could be run.".into(),
        _ => "Nothing failed.".into(),
    }
}

/// The label, value, spread and method of each.
fn figure_rows(device: &Device) -> Vec<Vec<String>> {
    let line = |row: Row| {
        let (Some(gauge @ Gauge::Figure(metric)), cell) = (row.gauge, &row.cells[0]) else { return None };
        let (value, spread) = match cell {
            Cell::Number(number) => (number.marked_text(), number.aside().unwrap_or_default()),
            other => (other.text().into(), String::new()),
        };
        Some(vec![metric.label.into(), value, spread, detail(device, gauge)])
    };
    results_of(device).into_iter().filter_map(line).collect()
}

fn estimate_rows(device: &Device) -> Vec<Vec<String>> {
    let Some(estimate) = device.estimated_fp32() else { return Vec::new() };
    let reached = (device.measured.rate(Metric::Fp32))
        .map(|rate| format!("{:.0} % of it was measured", 100.0 * rate.value / estimate.gflops));
    let value = estimate_text(&estimate);
    vec![vec![Metric::Fp32.label.into(), value, joined([Some(estimate.formula), reached])]]
}

fn curve_rows(measured: &Measured) -> Vec<Vec<String>> {
    let row =
        |point: &CurvePoint| vec![bytes(point.bytes), amount(point.value, Metric::MemoryLatency.unit())];
    curve(measured).iter().map(row).collect()
}

fn fault_rows(measured: &Measured) -> Vec<Vec<String>> {
    let row = |MemoryFault { offset, expected, found }: &MemoryFault| {
        vec![format!("{offset:#x}"), format!("{expected:#010x}"), format!("{found:#010x}")]
    };
    measured.tests.get(&SelfTest::Memory).into_iter().flat_map(|result| &result.faults).map(row).collect()
}

impl Page<'_> {
    /// The report of `clscope measure`.
    pub(super) fn of_measurements(profile: &Profile) -> Self {
        let subtitle = counted(measured_devices(profile).count(), "device");
        let mut page = Self { title: "Measurements".into(), subtitle, blocks: Vec::new() };
        page.lines("", overview::why_no_devices(profile).map(String::from).into_iter().collect());
        for at in measured_devices(profile) {
            page.blocks.push(Block::heading(at, joined([Some(at.position.to_string()), Some(byline(at))])));
            page.results(at.device);
        }
        page
    }

    pub(super) fn results(&mut self, device: &Device) {
        let measured = &device.measured;
        let tests = measured.tests.iter().map(|(test, result)| {
            vec![test.label.into(), result.outcome.word().into(), detail(device, Gauge::Test(*test))]
        });
        self.lines("", notes(device));
        self.table(Table::new(TESTS, &["Test", "Result", "Detail"], tests.collect()));
        self.table(Table::new(FAULTS, &["Offset", "Expected", "Found"], fault_rows(measured)));
        self.table(Table::new(FIGURES, &["Figure", "Result", "Spread", "How"], figure_rows(device)));
        self.table(Table::new(CURVE, &["Working set", "Latency"], curve_rows(measured)).folded());
        self.table(Table::new(ESTIMATE, &["Figure", "Estimate", "Formula"], estimate_rows(device)));
    }
}

fn measured_devices(profile: &Profile) -> impl Iterator<Item = Located<'_>> {
    profile.devices().filter(|at| !at.device.measured.is_empty())
}

/// Only the measured devices, and of those only the results.
pub fn text(profile: &Profile) -> String {
    measured_devices(profile).map(|at| heading(at) + &sections(at.device)).collect::<Vec<_>>().join("\n\n")
}

/// Each section starts with an empty line. There are none for a device with no results and no estimate.
pub(super) fn sections(device: &Device) -> String {
    let measured = &device.measured;
    let faults = fault_rows(measured).into_iter().map(|row| {
        vec![format!("at {}", row[0]), format!("expected {}", row[1]), format!("found {}", row[2])]
    });
    let titled = |title: &str, rows: Vec<Vec<String>>| {
        if rows.is_empty() { String::new() } else { format!("\n{title}\n{}", table(&rows, "  ")) }
    };
    let notes: String = notes(device).iter().map(|note| format!("{note}\n")).collect();
    [
        titled(TESTS, test_lines(device)),
        titled(FAULTS, faults.collect()),
        titled(FIGURES, numbers_aligned(figure_rows(device), &[1])),
        titled(CURVE, numbers_aligned(with_bars(measured), &[0, 1])),
        if notes.is_empty() { notes } else { format!("\n{notes}") },
        titled(ESTIMATE, estimate_rows(device)),
    ]
    .concat()
}

/// The tests that have nothing to add share a line, and each other has its own.
fn test_lines(device: &Device) -> Vec<Vec<String>> {
    let mut lines = Vec::new();
    for outcome in TestOutcome::ALL {
        let word = if outcome == TestOutcome::Failed { "FAILED" } else { outcome.word() };
        let tests = device.measured.tests.iter().filter(|(_, result)| result.outcome == outcome);
        let (bare, told): (Vec<_>, Vec<_>) = (tests
            .map(|(test, _)| (test.label, detail(device, Gauge::Test(*test)))))
        .partition(|(_, detail)| detail.is_empty());
        let shared =
            (!bare.is_empty()).then(|| bare.iter().map(|(label, _)| *label).collect::<Vec<_>>().join(", "));
        let own = told.iter().map(|(label, detail)| format!("{label}: {detail}"));
        lines.extend(shared.into_iter().chain(own).map(|line| vec![word.into(), line]));
    }
    lines
}

/// The bars are on a log scale, on which each cache is a step.
fn with_bars(measured: &Measured) -> Vec<Vec<String>> {
    let heights = || curve(measured).iter().map(|point| point.value.ln());
    let floor = heights().fold(f64::INFINITY, f64::min);
    // A flat curve must look flat.
    let span = heights().map(|height| height - floor).fold(10f64.ln(), f64::max);
    let bar = |height: f64| "■".repeat(1 + ((BAR_WIDTH - 1.0) * (height - floor) / span).round() as usize);
    curve_rows(measured)
        .into_iter()
        .zip(heights())
        .map(|(row, height)| [row, vec![bar(height)]].concat())
        .collect()
}

/// Pads the numbers in these columns, so that their units start one under the other.
fn numbers_aligned(mut rows: Vec<Vec<String>>, columns: &[usize]) -> Vec<Vec<String>> {
    for &column in columns {
        let width = rows.iter().filter_map(|row| row[column].find(' ')).max().unwrap_or(0);
        for row in &mut rows {
            let digits = row[column].find(' ').unwrap_or(width);
            row[column].insert_str(0, &" ".repeat(width - digits));
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::tests::FROZEN_MEASURED;
    use crate::report::{Format, measurements};

    #[test]
    fn the_report_has_the_results_and_no_properties() {
        let profile = Profile::from_json(FROZEN_MEASURED).unwrap();
        for format in [Format::Text, Format::Markdown, Format::Html] {
            let report = measurements(&profile, format);
            for words in ["on 2026-03-03 at 14:02 UTC", "Failed: FP64 (self-test)", "86.5 ns", "0x000000fb"] {
                assert!(report.contains(words), "{format:?} lacks {words}");
            }
            assert!(!report.contains("Global memory"), "{format:?}");
        }
        let text = text(&profile);
        for line in [
            "  passed   Builds and runs a kernel, FP32\n",
            "\n  Memory bandwidth     548 GB/s [busy]  ± 30.0 %\n",
        ] {
            assert!(text.contains(line), "{text}");
        }
    }
}
