//! What a collection reports as it goes, and the sum of it in words.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::PathBuf;

use crate::profile::HostFailure;
use crate::profile::HostFailureKind::{NotReached, Unreadable};
use crate::text::{counted, hosts};

#[derive(Clone, Debug)]
pub enum Event {
    /// How many machines there are. Under Slurm, this is known only once the job has started.
    Expecting(usize),
    /// A line from `srun`, such as that the job is in the queue.
    Note(String),
    Arrived(Arrival),
}

#[derive(Clone, Debug)]
pub struct Arrival {
    pub host: String,
    pub file: PathBuf,
    pub outcome: Outcome,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Collected {
        devices: usize,
        /// It was to be measured, but has only clinfo.
        lacks_clscope: bool,
        fails_a_test: bool,
    },
    Failed {
        failure: HostFailure,
        /// The record went beside an earlier profile.
        keeps_earlier: bool,
    },
    NotSaved(String),
}

impl Outcome {
    pub fn is_collected(&self) -> bool {
        matches!(self, Self::Collected { .. })
    }
}

impl Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Collected { devices, lacks_clscope, fails_a_test } => {
                let unmeasured = if *lacks_clscope { ", not measured, as it has no clscope" } else { "" };
                let failed = if *fails_a_test { ", a test failed" } else { "" };
                write!(f, "{}{unmeasured}{failed}", counted(*devices, "device"))
            }
            Self::Failed { failure, keeps_earlier } => {
                let kept = if *keeps_earlier { " (its earlier file is kept)" } else { "" };
                write!(f, "{}{kept}: {}", failure.kind.label(), failure.message)
            }
            Self::NotSaved(why) => f.write_str(why),
        }
    }
}

#[derive(Default)]
pub struct Tally {
    pub expected: Option<usize>,
    pub arrivals: Vec<Arrival>,
}

impl Tally {
    pub fn collected(&self) -> usize {
        self.arrivals.iter().filter(|arrival| arrival.outcome.is_collected()).count()
    }

    /// From 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.expected.map_or(0.0, |expected| self.arrivals.len() as f32 / expected.max(1) as f32)
    }

    /// `38 of 40 machines`.
    pub fn share(&self, count: usize) -> String {
        format!("{count} of {}", counted(self.expected.unwrap_or(self.arrivals.len()), "machine"))
    }

    /// A line such as `Not reached: n[03,07]` for each kind of trouble that there was.
    pub fn troubles(&self) -> Vec<String> {
        let heading = |outcome: &Outcome| match outcome {
            Outcome::Failed { failure: HostFailure { kind: NotReached, .. }, .. } => Some("Not reached"),
            Outcome::Failed { failure: HostFailure { kind: Unreadable, .. }, .. } => Some("Unreadable"),
            Outcome::NotSaved(_) => Some("Not saved"),
            Outcome::Collected { fails_a_test: true, .. } => Some("Failed a test"),
            Outcome::Collected { lacks_clscope: true, .. } => Some("Not measured, for lack of clscope"),
            Outcome::Collected { .. } => None,
        };
        let mut groups = BTreeMap::<&str, Vec<&str>>::new();
        for Arrival { host, outcome, .. } in &self.arrivals {
            if let Some(heading) = heading(outcome) {
                groups.entry(heading).or_default().push(host);
            }
        }
        groups.into_iter().map(|(heading, names)| format!("{heading}: {}", hosts::fold(names))).collect()
    }
}
