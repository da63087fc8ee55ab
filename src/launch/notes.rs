//! What a user should know before a program runs under some sets.

use std::fmt;

use super::Preview;
use crate::profile::{Change, Outcome, Position, Value};
use crate::report::receipt::{caution_remark, field_label};
use crate::tailor::{Shortfall, StandIn};
use crate::text::printable;

/// Displays as one sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    StandsIn {
        host: String,
        position: Position,
        original: String,
    },
    /// What the original has and the real device lacks, and the program therefore does not see.
    Lacks {
        host: String,
        shortfalls: Vec<String>,
    },
    /// What escapes a strict run.
    Uncaught,
    /// The device exists only in the set, so a program will not see it.
    Planned {
        device: String,
    },
    /// A rule used `init`, but the driver still answers for the fields that the rule leaves out.
    Initialised {
        device: String,
    },
    Refused {
        device: String,
        field: String,
        reason: String,
    },
    Caution {
        device: String,
        field: String,
        remark: String,
    },
    Unmatched {
        set: String,
        rule: u64,
    },
    /// The probe, which loads each driver alone, saw a device that the trial did not.
    NotFound {
        device: String,
    },
}

pub fn of(preview: &Preview) -> Vec<Note> {
    let planned = preview.applied.profile.devices().filter(|at| at.device.planned).map(|at| {
        let class = at.device.class().map(|class| format!(" ({class})")).unwrap_or_default();
        Note::Planned { device: format!("{}{class}", at.device.display_name()) }
    });
    let mut notes: Vec<Note> = preview.stand_in.iter().flat_map(of_stand_in).chain(planned).collect();
    // The cautions of a stand-in are about figures such as its clock, on which no result depends.
    for receipt in preview.receipts().iter().skip(preview.stand_in.iter().count()) {
        notes.extend(receipt.changes.iter().filter_map(of_change));
        let unmatched = |rule: &u64| Note::Unmatched { set: receipt.set.clone(), rule: *rule };
        notes.extend(receipt.unmatched_rules.iter().map(unmatched));
    }
    notes.extend(preview.is_strict.then_some(Note::Uncaught));
    notes
}

fn of_stand_in(stand_in: &StandIn) -> Vec<Note> {
    let StandIn { host_name: host, host: position, original_name: original, .. } = stand_in;
    let shortfalls: Vec<String> = stand_in.shortfalls.iter().map(describe).collect();
    let lacks = (!shortfalls.is_empty()).then(|| Note::Lacks { host: host.clone(), shortfalls });
    let stands_in = Note::StandsIn { host: host.clone(), position: *position, original: original.clone() };
    [stands_in].into_iter().chain(lacks).collect()
}

fn describe(Shortfall { prop, original, shown }: &Shortfall) -> String {
    let (label, prop) = (prop.label, *prop);
    match (original, shown) {
        (Value::Words(_) | Value::Versioned(_) | Value::Flags(_) | Value::Choices(_), _) => {
            let kept = shown.as_ref().map(|shown| shown.members(prop)).unwrap_or_default();
            let mut missing = original.members(prop);
            missing.retain(|member| !kept.contains(member));
            format!("{label}: no {}", missing.join(", "))
        }
        (_, Some(shown)) => format!("{label}: {}, not {}", shown.human(prop), original.human(prop)),
        (_, None) => format!("{label}: none, not {}", original.human(prop)),
    }
}

fn of_change(change: &Change) -> Option<Note> {
    let (device, field) = (change.device.clone(), field_label(change));
    match &change.outcome {
        Outcome::Nack { reason } => Some(Note::Refused { device, field, reason: reason.clone() }),
        _ if change.field == "init" => change.position.map(|_| Note::Initialised { device }),
        _ => caution_remark(change).map(|remark| Note::Caution { device, field, remark }),
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&printable(&match self {
            Self::StandsIn { host, position, original } => {
                format!("{host} ({position}) stands in for {original}.")
            }
            Self::Lacks { host, shortfalls } => format!(
                "Where {host} lacks what the original has, the program is told only what is really there. {}.",
                shortfalls.join("; ")
            ),
            Self::Uncaught => "A strict run cannot catch what is inside program binaries and SPIR-V, so clear \
                the program's own kernel cache. Speed, rounding and driver bugs stay the real device's."
                .into(),
            Self::Planned { device } => {
                format!("{device} is planned: it exists only in profiles, and a program will not see it.")
            }
            Self::Initialised { device } => {
                format!("{device}: the driver still answers for the fields that init does not name.")
            }
            Self::Refused { device, field, reason } => format!("{device}, {field}: NACK, {reason}."),
            Self::Caution { device, field, remark } => format!("{device}, {field}: caution, {remark}."),
            Self::Unmatched { set, rule } => format!("{set}: rule {rule} matches no device."),
            Self::NotFound { device } => {
                format!("{device} was not found with all drivers loaded together, so it is not tailored.")
            }
        }))
    }
}
