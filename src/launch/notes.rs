//! What a user should know before a program runs under some sets.

use std::fmt;

use crate::profile::{Change, Outcome, Profile};
use crate::report::receipt::{caution_remark, field_label};
use crate::tailor::Applied;
use crate::text::printable;

/// Displays as one sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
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

pub fn of(live: &Profile, applied: &Applied) -> Vec<Note> {
    let planned = applied.profile.devices().filter(|at| at.device.planned).map(|at| {
        let class = at.device.class().map(|class| format!(" ({class})")).unwrap_or_default();
        Note::Planned { device: format!("{}{class}", at.device.display_name()) }
    });
    let mut notes: Vec<Note> = planned.collect();
    for receipt in &applied.profile.receipts[live.receipts.len()..] {
        notes.extend(receipt.changes.iter().filter_map(of_change));
        let unmatched = |rule: &u64| Note::Unmatched { set: receipt.set.clone(), rule: *rule };
        notes.extend(receipt.unmatched_rules.iter().map(unmatched));
    }
    notes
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
