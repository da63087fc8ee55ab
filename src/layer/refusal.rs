//! Why a strict layer refused a call, as one line that people read and clscope reads back.

use std::fmt;

/// Names a file to which the layer adds each line, beside printing it on standard error.
pub const LOG_VARIABLE: &str = "CLSCOPE_LAYER_REFUSALS";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// Such as `clCreateBuffer`.
    pub call: String,
    /// The error's name, or `null` for a call that has no error to give.
    pub result: String,
    /// Completes "It asked for …".
    pub asked: String,
    /// Completes "but …".
    pub limit: String,
}

impl Refusal {
    pub fn parse(line: &str) -> Option<Self> {
        let (call, rest) = line.strip_prefix("clscope: refused ")?.split_once(" with ")?;
        let (result, rest) = rest.split_once(": it asked for ")?;
        let (asked, limit) = rest.strip_suffix('.')?.rsplit_once(", but ")?;
        Some(Self { call: call.into(), result: result.into(), asked: asked.into(), limit: limit.into() })
    }

    /// Whether both are for one call and one limit, and differ at most in figures. Only the first is explained.
    pub fn repeats(&self, other: &Self) -> bool {
        self.call == other.call && self.limit == other.limit && self.names().eq(other.names())
    }

    /// The functions, extensions and constants that were asked for.
    fn names(&self) -> impl Iterator<Item = &str> {
        self.asked.split(' ').filter(|word| word.starts_with("cl") || word.starts_with("CL_"))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { call, result, asked, limit } = self;
        write!(f, "clscope: refused {call} with {result}: it asked for {asked}, but {limit}.")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::profile::tests::seeded;

    #[test]
    fn another_size_repeats_a_refusal_and_another_name_does_not() {
        let [small, large, query] = ["4 GiB", "5 bytes", "CL_DEVICE_UUID"].map(|asked| Refusal {
            call: "clCall".into(),
            result: "null".into(),
            asked: asked.into(),
            limit: "there is none".into(),
        });
        assert!(small.repeats(&large) && !small.repeats(&query));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_line_reads_back(asked in "(a|é|, but | with |: |\\.){0,6}", limit in "(a|é| with |: |\\.){0,6}") {
            let refusal = Refusal { call: "clSVMAlloc".into(), result: "null".into(), asked, limit };
            prop_assert_eq!(Refusal::parse(&refusal.to_string()), Some(refusal));
        }
    }
}
