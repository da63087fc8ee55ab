//! What is known of one property of one device, and when two such findings conflict.

use std::collections::HashSet;

use crate::catalog::{Better, Prop, Unit};
use crate::profile::{Certainty, Failure, Located, Reading, Support, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Known<'a> {
    Value(&'a Value, Certainty),
    /// The driver's way of saying that it does not know.
    ReportedAsZero,
    Failed(&'a Failure),
    NotApplicable,
    Unknown,
}

impl<'a> Known<'a> {
    pub fn of(at: Located<'a>, prop: Prop) -> Self {
        let record = at.record(prop);
        match record.get(prop) {
            Some(reading) if reading.is_zero_for_unknown(prop) => Self::ReportedAsZero,
            Some(_) if record.is_void(prop) => Self::NotApplicable,
            Some(Reading::Known(value, certainty)) => Self::Value(value, *certainty),
            Some(Reading::Failed(failure)) => Self::Failed(failure),
            None if record.applies(prop) == Support::No => Self::NotApplicable,
            None => Self::Unknown,
        }
    }

    /// As [`Self::of`], but a figure that no hardware has is unknown.
    pub fn plausible(at: Located<'a>, prop: Prop) -> Self {
        match at.record(prop).get(prop) {
            Some(reading) if reading.is_implausible(prop) => Self::Unknown,
            _ => Self::of(at, prop),
        }
    }

    pub fn value(self) -> Option<&'a Value> {
        if let Self::Value(value, _) = self { Some(value) } else { None }
    }

    /// A number that is whole, though perhaps rounded.
    pub fn number(self) -> Option<u64> {
        match self {
            Self::Value(Value::Int(number), Certainty::Exact | Certainty::Approximate) => Some(*number),
            _ => None,
        }
    }

    /// Whether the two cannot both be true of one device.
    pub fn conflicts(self, other: Self, prop: Prop) -> bool {
        match (self, other) {
            _ if prop.better == Better::Varies => false,
            (Self::Value(a, how_a), Self::Value(b, how_b)) => !agree(prop, (a, how_a), (b, how_b)),
            (Self::Value(value, _), Self::NotApplicable) | (Self::NotApplicable, Self::Value(value, _)) => {
                !is_nothing(value)
            }
            _ => false,
        }
    }
}

/// Zero, false or empty: what a driver answers for a feature that it lacks.
pub fn is_nothing(value: &Value) -> bool {
    match value {
        Value::Bool(yes) => !yes,
        Value::Int(number) | Value::Flags(number) | Value::Choice(number) => *number == 0,
        Value::Ints(items) | Value::Choices(items) => items.is_empty(),
        Value::Text(text) => text.is_empty(),
        Value::Words(words) => words.is_empty(),
        Value::Versioned(items) => items.is_empty(),
        Value::QueueFamilies(families) => families.is_empty(),
    }
}

/// Agreement is not transitive, as two sizes can round to the same third, so every pair counts.
pub fn any_conflict(prop: Prop, findings: &[Known]) -> bool {
    if prop.better == Better::Varies {
        return false;
    }
    let says_something = |known: &&Known| matches!(known, Known::Value(..) | Known::NotApplicable);
    let mut seen = HashSet::new();
    let mut distinct: Vec<Known> =
        findings.iter().filter(says_something).copied().filter(|it| seen.insert(*it)).collect();
    // If any two ranges do not meet, the one that starts last and the one that ends first do not.
    let range = |known: &Known| match known {
        Known::Value(_, certainty) => Some(certainty.range(known.number()?, prop.unit)),
        _ => None,
    };
    let ranges = || distinct.iter().filter_map(range);
    if ranges().map(|it| *it.start()).max() > ranges().map(|it| *it.end()).min() {
        return true;
    }
    distinct.sort_by_key(|known| known.number().is_some());
    let others = distinct.iter().enumerate().take_while(|(_, known)| known.number().is_none());
    others
        .into_iter()
        .any(|(index, known)| distinct[index + 1..].iter().any(|later| known.conflicts(*later, prop)))
}

fn agree(prop: Prop, (a, how_a): (&Value, Certainty), (b, how_b): (&Value, Certainty)) -> bool {
    let [open_a, open_b] =
        [how_a, how_b].map(|how| matches!(how, Certainty::PossiblyCut | Certainty::Partial { .. }));
    let start_alike = |a: &str, b: &str| a == b || open_a && b.starts_with(a) || open_b && a.starts_with(b);
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => start_alike(a, b),
        (Value::Int(a), Value::Int(b)) if !open_a && !open_b => {
            let (a, b) = (how_a.range(*a, prop.unit), how_b.range(*b, prop.unit));
            a.start() <= b.end() && b.start() <= a.end()
        }
        // Only a plain count is sure to have been written in decimal digits with no unit after them.
        (Value::Int(a), Value::Int(b))
            if prop.unit == Unit::Plain && how_a != Certainty::PARTIAL && how_b != Certainty::PARTIAL =>
        {
            start_alike(&a.to_string(), &b.to_string())
        }
        _ if open_a || open_b => true,
        (Value::QueueFamilies(a), Value::QueueFamilies(b)) => {
            a.len() == b.len()
                && a.iter().zip(b).all(|(a, b)| {
                    (&a.name, a.count, a.properties) == (&b.name, b.count, b.properties)
                        && a.capabilities.zip(b.capabilities).is_none_or(|(a, b)| a == b)
                })
        }
        _ => a == b,
    }
}
