//! The conditions that a rule of a program's needs is made of, and their wording for people.

use std::fmt;

use super::derived::spell_figure;
use crate::catalog::{Metric, Prop};
use crate::profile::badges::Badge;
use crate::profile::{Class, Value};
use crate::text::printable;

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Property(Prop, Test),
    Badge(&'static Badge),
    Class(Class),
    /// A part of the name that people know or of the driver's, in any letter case.
    Name(String),
    /// A part of the vendor's text or usual name, in any letter case.
    Vendor(String),
    /// Measured, or for FP32 else estimated. The limit is in the metric's unit.
    Figure(Metric, Side, f64),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    IfThen(Box<Condition>, Box<Condition>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    AtLeast,
    AtMost,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Is(Value),
    AtLeast(Threshold),
    AtMost(Threshold),
    /// Every one of these members or flags. The names in a versioned list are given as words.
    Has(Value),
    /// A part of a text or of a list's member, in any letter case.
    Contains(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Threshold {
    Number(u64),
    /// One size for each dimension.
    Extent(Vec<u64>),
    /// A version, compared only in as many parts as are given. In a text, the first version counts, or the
    /// first one that follows the word `after`.
    Version {
        parts: Vec<u64>,
        after: Option<String>,
    },
}

pub fn dotted(parts: &[u64]) -> String {
    parts.iter().map(u64::to_string).collect::<Vec<_>>().join(".")
}

impl Threshold {
    fn words(&self, prop: Prop) -> String {
        match self {
            Self::Number(number) => Value::Int(*number).human(prop),
            Self::Extent(sizes) => Value::Ints(sizes.clone()).human(prop),
            Self::Version { parts, after: None } => dotted(parts),
            Self::Version { parts, after: Some(word) } => {
                format!("{} {}", printable(word.trim()), dotted(parts))
            }
        }
    }
}

/// The members joined with commas; a long list is shortened to `a, b, c, d and 7 more`.
pub(super) fn some_of(members: &[String]) -> String {
    const SHOWN: usize = 4;
    match members.len() {
        count if count > SHOWN + 1 => format!("{} and {} more", members[..SHOWN].join(", "), count - SHOWN),
        _ => members.join(", "),
    }
}

/// Worded to follow "needs".
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let nested = |part: &Self| match part {
            Self::All(_) | Self::Any(_) | Self::IfThen(..) => format!("({part})"),
            _ => part.to_string(),
        };
        let joined = |parts: &[Self], word| parts.iter().map(nested).collect::<Vec<_>>().join(word);
        match self {
            Self::Property(prop, test) => {
                let (verb, object) = match test {
                    Test::Is(value) => ("equal to", value.human(*prop)),
                    Test::AtLeast(threshold) => ("of at least", threshold.words(*prop)),
                    Test::AtMost(threshold) => ("of at most", threshold.words(*prop)),
                    Test::Has(value) => ("with", some_of(&value.members(*prop))),
                    Test::Contains(part) => ("containing", format!("“{}”", printable(part))),
                };
                write!(f, "{} {verb} {object}", prop.name)
            }
            Self::Badge(badge) => f.write_str(badge.label),
            Self::Class(class) => write!(f, "the class {class}"),
            Self::Name(part) => write!(f, "a name containing “{}”", printable(part)),
            Self::Vendor(part) => write!(f, "a vendor containing “{}”", printable(part)),
            Self::Figure(metric, side, limit) => {
                let side = if *side == Side::AtLeast { "least" } else { "most" };
                write!(f, "{} of at {side} {}", metric.label, spell_figure(*limit, metric.unit()))
            }
            Self::All(parts) => f.write_str(&joined(parts, " and ")),
            Self::Any(parts) => f.write_str(&joined(parts, " or ")),
            Self::Not(part) => write!(f, "not ({part})"),
            Self::IfThen(premise, demand) => write!(f, "{}, given {}", nested(demand), nested(premise)),
        }
    }
}
