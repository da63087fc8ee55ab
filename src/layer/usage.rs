//! What a recorded program used. The layer adds a line to a file whenever it sees something new, so that a crash
//! loses nothing and child processes count.

use std::fmt;

/// Names the file. The layer records only where this is set.
pub const LOG_VARIABLE: &str = "CLSCOPE_LAYER_USAGE";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Use {
    /// So much of the limit that this device query gives.
    Amount {
        code: u32,
        amount: u64,
    },
    /// So many work-items along one side of a work-group.
    Side {
        dimension: usize,
        length: u64,
    },
    /// What one of clscope's badges stands for, by its label.
    Badge(String),
    Extension(String),
    /// The program looked up one of this extension's functions, and may or may not have called it.
    Lookup(String),
    /// A member of `CL_DEVICE_OPENCL_C_FEATURES` that has no badge.
    Feature(String),
    /// The OpenCL C version that was asked for.
    Language(u32, u32),
    /// Source that builds only as OpenCL C 2.0 or later, and asked for no version that the device lists.
    NewerLanguage,
    /// A function that came with this version of OpenCL.
    Function(u32, u32),
    /// A program came as a binary or as IL, so what its kernels use was not seen.
    Binary,
    /// The layer refused a call, so the program may have gone without something.
    Refused,
}

impl Use {
    pub fn parse(line: &str) -> Option<Self> {
        let (kind, rest) = line.strip_suffix(';')?.split_once(' ')?;
        let pair =
            || rest.split_once(' ').and_then(|(a, b)| Some((a.parse::<u32>().ok()?, b.parse::<u64>().ok()?)));
        Some(match kind {
            "amount" => pair().map(|(code, amount)| Self::Amount { code, amount })?,
            "side" => {
                pair().map(|(dimension, length)| Self::Side { dimension: dimension as usize, length })?
            }
            "badge" => Self::Badge(rest.into()),
            "extension" => Self::Extension(rest.into()),
            "lookup" => Self::Lookup(rest.into()),
            "feature" => Self::Feature(rest.into()),
            "language" if rest == "newer" => Self::NewerLanguage,
            "language" => pair().map(|(major, minor)| Self::Language(major, minor as u32))?,
            "function" => pair().map(|(major, minor)| Self::Function(major, minor as u32))?,
            "call" => Self::Refused,
            "program" => Self::Binary,
            _ => return None,
        })
    }

    /// Whether `other` says nothing that this does not.
    pub fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Amount { code, amount }, Self::Amount { code: same, amount: less }) => {
                code == same && less <= amount
            }
            (Self::Side { dimension, length }, Self::Side { dimension: same, length: less }) => {
                dimension == same && less <= length
            }
            (Self::Function(major, minor), Self::Function(a, b)) => (a, b) <= (major, minor),
            _ => self == other,
        }
    }

    /// Adds it to `uses`, in place of those that it covers. Tells whether it was news.
    pub fn join(&self, uses: &mut Vec<Self>) -> bool {
        let is_news = !uses.iter().any(|earlier| earlier.covers(self));
        if is_news {
            uses.retain(|earlier| !self.covers(earlier));
            uses.push(self.clone());
        }
        is_news
    }
}

/// The semicolon shows that the line is whole.
impl fmt::Display for Use {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Amount { code, amount } => write!(f, "amount {code} {amount};"),
            Self::Side { dimension, length } => write!(f, "side {dimension} {length};"),
            Self::Badge(label) => write!(f, "badge {label};"),
            Self::Extension(name) => write!(f, "extension {name};"),
            Self::Lookup(name) => write!(f, "lookup {name};"),
            Self::Feature(name) => write!(f, "feature {name};"),
            Self::Language(major, minor) => write!(f, "language {major} {minor};"),
            Self::NewerLanguage => f.write_str("language newer;"),
            Self::Function(major, minor) => write!(f, "function {major} {minor};"),
            Self::Refused => f.write_str("call refused;"),
            Self::Binary => f.write_str("program binary;"),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::profile::tests::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_line_reads_back_whole_or_not_at_all(code: u32, amount: u64, name in "[a-z_ 0-9]{1,9}", cut: prop::sample::Index) {
            for used in [
                Use::Amount { code, amount },
                Use::Side { dimension: code as usize, length: amount },
                Use::Badge(name.clone()),
                Use::Extension(name.clone()),
                Use::Lookup(name.clone()),
                Use::Feature(name.clone()),
                Use::Language(code, 2),
                Use::NewerLanguage,
                Use::Function(2, code),
                Use::Binary,
                Use::Refused,
            ] {
                let line = used.to_string();
                prop_assert_eq!(Use::parse(&line[..cut.index(line.len())]), None);
                prop_assert_eq!(Use::parse(&line), Some(used));
            }
        }
    }
}
