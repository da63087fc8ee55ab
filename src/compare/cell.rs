//! One device's answer in one row of a comparison.

use super::Measurement;
use crate::profile::{Estimate, Support, bracketed};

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
    /// The length of the cell's bar: the value as a fraction of the row's largest.
    pub bar: f32,
    /// The value divided by the baseline's, where both are above zero and differ. [`ratio_text`] spells it.
    pub ratio: Option<f64>,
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
        if let Quantity::Measured(measurement) = &self.value { measurement.marks() } else { Vec::new() }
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

/// `± 1.2 %`.
pub fn spread_text(spread: f64) -> String {
    format!("± {:.1} %", 100.0 * spread)
}

/// `16×`, `2.7×` or `0.031×`, with more digits where fewer would round to 1.
pub fn ratio_text(ratio: f64) -> String {
    let places = match (ratio - 1.0).abs() {
        0.0..0.0005 => return "≈ 1×".into(),
        0.0005..0.005 => 3,
        0.005..0.05 => 2,
        _ => (1.0 - ratio.log10().floor()).clamp(0.0, 20.0) as usize,
    };
    let figure = format!("{ratio:.places$}");
    format!("{}×", if places == 0 { &figure } else { figure.trim_end_matches('0').trim_end_matches('.') })
}
