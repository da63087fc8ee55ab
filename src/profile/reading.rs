//! One answer to one query, and how far it can be relied on.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Value;
use crate::catalog::{Prop, Unit, errors};
use crate::json::Extra;

/// The answer to a yes-or-no question about a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Support {
    No,
    Unknown,
    Yes,
}

impl Support {
    pub fn or(self, other: Self) -> Self {
        self.max(other)
    }

    pub fn and(self, other: Self) -> Self {
        self.min(other)
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::No => "no",
            Self::Unknown => "unknown",
            Self::Yes => "yes",
        }
    }
}

impl From<Option<bool>> for Support {
    fn from(known: Option<bool>) -> Self {
        known.map_or(Self::Unknown, |yes| if yes { Self::Yes } else { Self::No })
    }
}

/// How far a value can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Certainty {
    Exact,
    /// The source gave only a rounded figure.
    Approximate,
    /// The source ends or was clipped here, so the value may have lost its end.
    PossiblyCut,
    /// A list or flag set whose other members are unknown, but for the flags in `absent`.
    Partial {
        absent: u64,
    },
}

impl Certainty {
    pub const PARTIAL: Self = Self::Partial { absent: 0 };

    /// The numbers that `number` may stand for.
    pub fn range(self, number: u64, unit: Unit) -> RangeInclusive<u64> {
        match self {
            Self::Exact => number..=number,
            Self::Approximate => unrounded(number, unit),
            Self::PossiblyCut | Self::Partial { .. } => number..=u64::MAX,
        }
    }

    pub fn remark(self) -> Option<&'static str> {
        match self {
            Self::Exact => None,
            Self::Approximate => Some("approximate"),
            Self::PossiblyCut => Some("possibly cut"),
            Self::Partial { .. } => Some("known in part"),
        }
    }
}

/// A rounded number is taken to have been printed with no more digits than it needs, and to be within a
/// tenth of the truth: `1 GiB` was more likely `1024 MB` than 1.4 GiB.
fn unrounded(number: u64, unit: Unit) -> RangeInclusive<u64> {
    let scales: &[u64] = match unit {
        Unit::Bytes | Unit::Kibibytes => &[1 << 40, 1 << 30, 1 << 20, 1 << 10],
        _ => &[1000],
    };
    let steps = (scales.iter().filter(|scale| **scale <= number))
        .flat_map(|scale| [1.0, 10.0, 100.0, 1000.0].map(|parts| *scale as f64 / parts));
    let fits = |step: &f64| (((number as f64 / step).round() * step) - number as f64).abs() <= 0.5;
    let step = steps.filter(fits).reduce(f64::max).map_or(number / 100, |step| step.ceil() as u64);
    let slack = step.div_ceil(2).min(number / 10);
    // Some tools cut off the fraction instead of rounding it.
    number - slack..=number.saturating_add(slack.max(step.min(number / 50)))
}

/// Why a driver gave no value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Failure {
    /// The OpenCL error code, where the call returned one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<i32>,
    pub message: String,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self { code: None, message: message.into(), extra: Extra::new() }
    }

    pub fn from_code(code: i32) -> Self {
        Self { code: Some(code), ..Self::new(errors::name(code)) }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.code {
            Some(code) => write!(f, "{} ({code})", self.message),
            None => f.write_str(&self.message),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Reading {
    Known(Value, Certainty),
    Failed(Failure),
}

impl Reading {
    /// Whether it is the 0 by which a driver says that it does not know. It is shown as reported, but
    /// nothing may be concluded from it.
    pub fn is_zero_for_unknown(&self, prop: Prop) -> bool {
        matches!(prop, Prop::CL_DEVICE_MAX_CLOCK_FREQUENCY | Prop::CL_DEVICE_PROFILING_TIMER_RESOLUTION)
            && matches!(self, Self::Known(Value::Int(0), _))
    }

    /// Whether it is a figure that no hardware has, such as a clock of 1 MHz. Drivers give these where they
    /// do not know. It is shown as reported, and sets no scale, ratio or floor, and decides no need.
    pub fn is_implausible(&self, prop: Prop) -> bool {
        let plausible = match prop {
            Prop::CL_DEVICE_MAX_CLOCK_FREQUENCY => 10..=9_000,
            Prop::CL_DEVICE_MAX_COMPUTE_UNITS => 1..=8_192,
            Prop::CL_DEVICE_GLOBAL_MEM_SIZE | Prop::CL_DEVICE_MAX_MEM_ALLOC_SIZE => 1..=1 << 50,
            _ => return false,
        };
        let Self::Known(Value::Int(number), Certainty::Exact | Certainty::Approximate) = self else {
            return false;
        };
        !plausible.contains(number) && !self.is_zero_for_unknown(prop)
    }
}

impl From<Value> for Reading {
    fn from(value: Value) -> Self {
        Self::Known(value, Certainty::Exact)
    }
}
