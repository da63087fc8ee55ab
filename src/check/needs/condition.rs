//! The conditions that a rule of a program's needs is made of, and their wording for people.

use std::fmt;

use crate::catalog::Prop;
use crate::profile::Value;
use crate::text::printable;

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Property(Prop, Test),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    IfThen(Box<Condition>, Box<Condition>),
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

pub(super) fn dotted(parts: &[u64]) -> String {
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
            Self::Property(..) | Self::Not(_) => part.to_string(),
            _ => format!("({part})"),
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
            Self::All(parts) => f.write_str(&joined(parts, " and ")),
            Self::Any(parts) => f.write_str(&joined(parts, " or ")),
            Self::Not(part) => write!(f, "not ({part})"),
            Self::IfThen(premise, demand) => write!(f, "{}, given {}", nested(demand), nested(premise)),
        }
    }
}
