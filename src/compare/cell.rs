//! One device's answer in one row of a comparison.

use std::collections::HashSet;

use super::{Measurement, Row};
use crate::profile::{Estimate, Support, bracketed};

const IMPLAUSIBLE: &str = "implausible";

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// With an extension's version or an image format's access, where known.
    Yes(Option<String>),
    No,
    Number(Number),
    Text(String),
    Unknown,
    /// The driver's error, or what a test found. May be empty.
    Failed(String),
    NotApplicable,
    /// Of a self-test.
    Passed,
    /// Why a test or a figure was left out. May be empty.
    Skipped(String),
    NotMeasured,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub value: Quantity,
    pub text: String,
    /// It is an estimate, or the source gave only a rounded figure.
    pub approximate: bool,
    /// It is a figure that no hardware has.
    pub implausible: bool,
    /// The length of the cell's bar: the value as a fraction of the row's largest. A number without one is not
    /// ranked, and has no ratio and no best either.
    pub bar: Option<f32>,
    /// The value divided by the baseline's, where both are above zero and differ.
    pub ratio: Option<f64>,
    /// The ratio rests on an estimate.
    pub ratio_is_rough: bool,
    /// Whether this is the row's best value, by the row's direction. Never set where all are equal.
    pub best: bool,
}

/// A value in the unit of its row, by where it came from.
#[derive(Clone, Debug, PartialEq)]
pub enum Quantity {
    Reported(u64),
    Estimated(Box<Estimate>),
    Measured(Box<Measurement>),
}

impl Quantity {
    pub fn as_f64(&self) -> f64 {
        match self {
            Self::Reported(value) => *value as f64,
            Self::Estimated(estimate) => estimate.gflops,
            Self::Measured(measurement) => measurement.value,
        }
    }
}

impl Number {
    /// What has to stand beside the figure wherever it is shown.
    pub fn marks(&self) -> Vec<&'static str> {
        match &self.value {
            Quantity::Measured(measurement) => measurement.marks(),
            _ => self.implausible.then_some(IMPLAUSIBLE).into_iter().collect(),
        }
    }

    /// `2.7×`, or `≈ 2.7×`.
    pub fn ratio_text(&self) -> Option<String> {
        self.ratio.map(|ratio| ratio_text(ratio, self.ratio_is_rough))
    }

    pub fn is_estimate(&self) -> bool {
        matches!(self.value, Quantity::Estimated(_))
    }

    /// `548 GB/s [busy]`.
    pub fn marked_text(&self) -> String {
        self.text.clone() + &bracketed(&self.marks())
    }

    /// An estimate's formula, or a measurement's spread.
    pub fn aside(&self) -> Option<String> {
        match &self.value {
            Quantity::Reported(_) => None,
            Quantity::Estimated(estimate) => Some(estimate.formula.clone()),
            Quantity::Measured(measurement) => measurement.spread.map(spread_text),
        }
    }
}

impl Cell {
    /// The cell's main words, without a note, mark, ratio or error.
    pub fn text(&self) -> &str {
        match self {
            Self::Yes(_) => "yes",
            Self::No => "no",
            Self::Number(Number { text, .. }) | Self::Text(text) => text,
            Self::Unknown => "unknown",
            Self::Failed(_) => "failed",
            Self::NotApplicable => "does not apply",
            Self::Passed => "passed",
            Self::Skipped(_) => "skipped",
            Self::NotMeasured => "not measured",
        }
    }

    /// The main words with the note, marks or error, as in `yes (r w)`.
    pub fn describe(&self) -> String {
        match self {
            Self::Yes(Some(note)) | Self::Failed(note) | Self::Skipped(note) if !note.is_empty() => {
                format!("{} ({note})", self.text())
            }
            Self::Number(number) => number.marked_text(),
            _ => self.text().into(),
        }
    }

    pub fn number(&self) -> Option<&Number> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

impl From<Support> for Cell {
    fn from(support: Support) -> Self {
        match support {
            Support::Yes => Self::Yes(None),
            Support::No => Self::No,
            Support::Unknown => Self::Unknown,
        }
    }
}

/// A sentence for each mark that a figure of these rows has, and that does not explain itself.
pub fn meanings_of_marks<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<String> {
    let meanings = [
        (
            "busy",
            "A busy figure was taken beside other work: the device is at least that good, and may be better.",
        ),
        (
            IMPLAUSIBLE,
            "An implausible figure is one that no hardware has. It is shown as reported, and not ranked.",
        ),
    ];
    let used: HashSet<&str> =
        rows.flat_map(|row| &row.cells).filter_map(Cell::number).flat_map(Number::marks).collect();
    meanings.into_iter().filter(|(mark, _)| used.contains(mark)).map(|(_, meaning)| meaning.into()).collect()
}

/// `± 1.2 %`.
pub fn spread_text(spread: f64) -> String {
    format!("± {:.1} %", 100.0 * spread)
}

/// `16×`, `2.7×` or `0.031×`, with more digits where fewer would round to 1.
pub fn ratio_text(ratio: f64, is_rough: bool) -> String {
    let places = match (ratio - 1.0).abs() {
        0.0..0.0005 => return "≈ 1×".into(),
        0.0005..0.005 => 3,
        0.005..0.05 => 2,
        _ => (1.0 - ratio.log10().floor()).clamp(0.0, 20.0) as usize,
    };
    let figure = format!("{ratio:.places$}");
    let figure = if places == 0 { &figure } else { figure.trim_end_matches('0').trim_end_matches('.') };
    format!("{}{figure}×", if is_rough { "≈ " } else { "" })
}
