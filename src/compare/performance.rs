//! The rows that no driver reports: the estimated peak, measured figures and self-tests.
//!
//! An estimate shares a row with measurements only in the headline. It never differs, since the values that
//! it is made from have rows of their own. A device that was not measured differs from none.

use super::{Cell, Number, Quantity, Row, Topic};
use crate::catalog::{Better, Metric, MetricUnit, SelfTest};
use crate::profile::display::amount;
use crate::profile::measured::{Figure, Rate, TestOutcome, TestResult};
use crate::profile::{Device, Estimate, Measured};
use crate::text::printable;

/// What a row without a query shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gauge {
    Estimate,
    Figure(Metric),
    /// FP32, measured on some devices and estimated for the others.
    MixedFp32,
    Test(SelfTest),
}

impl Gauge {
    /// It says by itself that the figure is not a reported one.
    pub fn label(self) -> String {
        match self {
            Self::Estimate => "FP32 (estimated peak)".into(),
            Self::MixedFp32 => "FP32 (measured, or ≈ estimated)".into(),
            Self::Figure(metric) => format!("{} (measured)", metric.label),
            Self::Test(test) => format!("Self-test: {}", test.label),
        }
    }

    /// The path of keys to it in a device's JSON.
    pub fn key(self) -> String {
        match self {
            Self::Estimate => "estimates.fp32".into(),
            Self::MixedFp32 => "fp32".into(),
            Self::Figure(metric) => format!("measurements.{}", metric.key),
            Self::Test(test) => format!("self_test.{}", test.key),
        }
    }

    pub fn basis(self) -> &'static str {
        match self {
            Self::Estimate => "estimated",
            Self::MixedFp32 => "mixed",
            Self::Figure(_) | Self::Test(_) => "measured",
        }
    }

    pub fn topic(self) -> Topic {
        if let Self::Test(_) = self { Topic::SelfTests } else { Topic::Performance }
    }

    pub fn unit(self) -> Option<MetricUnit> {
        match self {
            Self::Estimate | Self::MixedFp32 => Some(Metric::Fp32.unit()),
            Self::Figure(metric) => Some(metric.unit()),
            Self::Test(_) => None,
        }
    }

    fn row(self, differs: bool, cells: Vec<Cell>) -> Row {
        let help = match self {
            Self::Estimate => "Worked out from the reported units and clock. Nothing was run.",
            Self::MixedFp32 => {
                "Measured where it was. With ≈, the peak that the reported units and clock allow."
            }
            Self::Figure(metric) => metric.help,
            Self::Test(test) => test.help,
        };
        let (label, member) = (self.label(), Some(self.key()));
        Row { label, prop: None, gauge: Some(self), member, help, differs, cells }
    }
}

/// A measured value, with what says how far to trust it.
#[derive(Clone, Debug, PartialEq)]
pub struct Measurement {
    pub value: f64,
    pub spread: Option<f64>,
    pub busy: bool,
    pub tailored: bool,
    pub other_program: Option<&'static str>,
}

impl Measurement {
    pub fn new(rate: &Rate, results: Results) -> Self {
        let (tailored, other_program) = (results.is_tailored(), results.measured.other_program());
        Self { value: rate.value, spread: rate.spread, busy: rate.busy, tailored, other_program }
    }

    pub fn marks(&self) -> Vec<&'static str> {
        [self.busy.then_some("busy"), self.tailored.then_some("tailored"), self.other_program]
            .into_iter()
            .flatten()
            .collect()
    }
}

/// A device with the results that its column shows: its own, or its group's.
#[derive(Clone, Copy)]
pub struct Results<'a> {
    pub device: &'a Device,
    pub measured: &'a Measured,
}

impl<'a> Results<'a> {
    pub fn of(device: &'a Device) -> Self {
        Self { device, measured: &device.measured }
    }

    pub fn is_tailored(self) -> bool {
        self.device.tailored || self.measured.run.as_ref().is_some_and(|run| run.tailored)
    }
}

/// `≈ 13.4 TFLOPS`.
pub fn estimate_text(estimate: &Estimate) -> String {
    format!("≈ {}", amount(estimate.gflops, Metric::Fp32.unit()))
}

/// One device's estimate, figures and self-tests, as rows of one cell.
pub fn results_of(device: &Device) -> Vec<Row> {
    let column = &[Results::of(device)];
    estimate_row(column, 0).into_iter().chain(figure_rows(column, 0)).chain(test_rows(column)).collect()
}

/// Here and below, a row is there only if some device has something to show in it.
pub(super) fn figure_rows(columns: &[Results], baseline: usize) -> Vec<Row> {
    Metric::all().filter_map(|metric| figure_row(metric, columns, baseline)).collect()
}

pub(super) fn test_rows(columns: &[Results]) -> Vec<Row> {
    SelfTest::all().filter_map(|test| test_row(test, columns)).collect()
}

pub(super) fn estimate_row(columns: &[Results], baseline: usize) -> Option<Row> {
    let estimates: Vec<_> = columns.iter().map(|column| column.device.estimated_fp32()).collect();
    let largest = estimates.iter().flatten().map(|estimate| estimate.gflops).reduce(f64::max)?;
    let base = estimates[baseline].as_ref().map(|estimate| estimate.gflops);
    let number = |estimate: Estimate| Number {
        text: estimate_text(&estimate),
        approximate: true,
        implausible: false,
        bar: Some((estimate.gflops / largest) as f32),
        ratio_is_rough: true,
        ratio: base.filter(|base| *base != estimate.gflops).map(|base| estimate.gflops / base),
        best: false,
        value: Quantity::Estimated(estimate.into()),
    };
    let cells = estimates.into_iter().map(|it| it.map(number).map_or(Cell::Unknown, Cell::Number));
    Some(Gauge::Estimate.row(false, cells.collect()))
}

/// FP32 as it is best known: measured, else estimated. An estimate is ranked as a measurement would be, so a
/// gap within the margin for noise makes no winner.
pub(super) fn fp32_row(columns: &[Results], baseline: usize) -> Option<Row> {
    let estimate_for = |column: &Results| match column.measured.figures.get(&Metric::Fp32) {
        Some(Figure::Measured(_) | Figure::Failed(_)) => None,
        _ => column.device.estimated_fp32(),
    };
    let estimates: Vec<Option<Estimate>> = columns.iter().map(estimate_for).collect();
    let measured = figure_row(Metric::Fp32, columns, baseline);
    if estimates.iter().all(Option::is_none) {
        return measured;
    }
    let stand_in = |estimate: &Estimate| {
        let mut stand_in = Measured::default();
        stand_in
            .figures
            .insert(Metric::Fp32, Figure::Measured(Rate { value: estimate.gflops, ..Rate::default() }));
        stand_in
    };
    let stand_ins: Vec<Option<Measured>> = estimates.iter().map(|it| it.as_ref().map(stand_in)).collect();
    let filled: Vec<Results> = (columns.iter().zip(&stand_ins))
        .map(|(column, stand_in)| Results {
            measured: stand_in.as_ref().unwrap_or(column.measured),
            ..*column
        })
        .collect();
    let mut cells = figure_row(Metric::Fp32, &filled, baseline)?.cells;
    let (baseline_is_estimate, mut gauge) = (estimates[baseline].is_some(), Gauge::Estimate);
    for (cell, estimate) in cells.iter_mut().zip(estimates) {
        match (&mut *cell, estimate) {
            (Cell::Number(number), Some(estimate)) => {
                (number.text, number.approximate, number.ratio_is_rough) =
                    (estimate_text(&estimate), true, true);
                number.value = Quantity::Estimated(estimate.into());
            }
            (Cell::Number(number), None) => {
                (number.ratio_is_rough, gauge) = (baseline_is_estimate, Gauge::MixedFp32)
            }
            (Cell::Failed(_), _) => gauge = Gauge::MixedFp32,
            _ => *cell = Cell::Unknown,
        }
    }
    Some(gauge.row(measured.is_some_and(|row| row.differs), cells))
}

fn figure_row(metric: Metric, columns: &[Results], baseline: usize) -> Option<Row> {
    let figures = || columns.iter().filter_map(|column| column.measured.figures.get(&metric));
    figures().next()?;
    let rates = || columns.iter().filter_map(|column| column.measured.rate(metric));
    let by_value = |a: &&Rate, b: &&Rate| a.value.total_cmp(&b.value);
    let largest = rates().max_by(by_value);
    let best = if metric.better() == Better::Less { rates().min_by(by_value) } else { largest };
    let rates_differ = Rate::any_differ(rates(), metric);
    // A busy figure that is far behind is not known to differ from the best, but that does not make it one.
    let is_level = |rate: &Rate, best: &Rate| {
        let quiet = Rate { busy: false, spread: rate.spread.filter(|_| !rate.busy), ..rate.clone() };
        !quiet.differs(best, metric)
    };
    let base = columns[baseline].measured.rate(metric);
    let cell = |column: &Results| match column.measured.figures.get(&metric) {
        None => Cell::NotMeasured,
        Some(Figure::Failed(reason)) => Cell::Failed(printable(&reason.detail).into()),
        Some(Figure::Skipped(reason)) => Cell::Skipped(printable(&reason.detail).into()),
        Some(Figure::Measured(rate)) => Cell::Number(Number {
            value: Quantity::Measured(Measurement::new(rate, *column).into()),
            text: amount(rate.value, metric.unit()),
            approximate: false,
            implausible: false,
            bar: largest.map(|largest| (rate.value / largest.value) as f32),
            ratio_is_rough: false,
            ratio: base.filter(|base| rate.differs(base, metric)).map(|base| rate.value / base.value),
            best: rates_differ && best.is_some_and(|best| is_level(rate, best)),
        }),
    };
    let differs = rates_differ || TestOutcome::any_differ(figures().map(Figure::outcome));
    Some(Gauge::Figure(metric).row(differs, columns.iter().map(cell).collect()))
}

fn test_row(test: SelfTest, columns: &[Results]) -> Option<Row> {
    let results = || columns.iter().map(|column| column.measured.tests.get(&test));
    results().flatten().next()?;
    let cell = |result: &TestResult| {
        let detail = printable(result.detail.as_deref().unwrap_or_default()).into();
        match result.outcome {
            TestOutcome::Passed => Cell::Passed,
            TestOutcome::Failed => Cell::Failed(detail),
            TestOutcome::Skipped => Cell::Skipped(detail),
        }
    };
    let differs = TestOutcome::any_differ(results().flatten().map(|result| result.outcome));
    Some(Gauge::Test(test).row(differs, results().map(|it| it.map_or(Cell::NotMeasured, cell)).collect()))
}
