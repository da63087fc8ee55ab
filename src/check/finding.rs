//! A finding: one value of a device that breaks a rule of the specification, or is surprising.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::catalog::Prop;
use crate::text::counted;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// The specification forbids it, and a conformance test would fail it.
    Violation,
    /// It would pass the conformance tests or is legal, but is likely to trip a program or a reader.
    Note,
}

impl Severity {
    pub fn word(self) -> &'static str {
        match self {
            Self::Violation => "violation",
            Self::Note => "note",
        }
    }
}

/// All text in a finding is safe to print, and on one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// The rule's id, which stays the same in later releases. One rule may concern several properties.
    pub id: &'static str,
    pub severity: Severity,
    #[serde(rename = "property")]
    pub prop: Prop,
    /// As people read it. Of a list, only the part that matters: `lacks cl_khr_fp64`.
    pub value: String,
    /// What the specification requires or, for a note, what would be expected.
    pub required: String,
    pub citation: Citation,
    /// The test of Khronos's suite that fails a violation, as `folder/test`. A note has none.
    pub conformance_test: Option<&'static str>,
}

impl Finding {
    /// The value and the requirement in one line, without the property's name.
    pub fn sentence(&self) -> String {
        let verb = if self.severity == Severity::Violation { "required" } else { "expected" };
        format!("{}; {verb}: {}", self.value, self.required)
    }

    /// Where the demand is written and, for a violation, what enforces it.
    pub fn grounds(&self) -> String {
        match self.conformance_test {
            Some(test) => format!("{}; conformance test {test}", self.citation),
            None => self.citation.to_string(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Citation {
    /// A part of the current edition, which covers every version.
    Unified(&'static str),
    /// A part of the last edition for one version, where that differs from the current one.
    Edition((u32, u32), &'static str),
    Extension(&'static str),
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unified(part) => write!(f, "OpenCL 3.1 unified specification, {part}"),
            Self::Edition((major, minor), part) => write!(f, "OpenCL {major}.{minor} specification, {part}"),
            Self::Extension(name) => write!(f, "{name} extension"),
        }
    }
}

impl Serialize for Citation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// `2 violations, 1 note`, or `no findings`.
pub fn tally(findings: &[Finding]) -> String {
    let part = |severity: Severity| {
        let count = findings.iter().filter(|finding| finding.severity == severity).count();
        (count > 0).then(|| counted(count, severity.word()))
    };
    let parts: Vec<String> = [Severity::Violation, Severity::Note].into_iter().filter_map(part).collect();
    if parts.is_empty() { "no findings".into() } else { parts.join(", ") }
}
