//! Where a program's view of a replay may differ from the real machine.

use std::collections::HashSet;
use std::fmt;

use super::answers::{answer, with_type};
use crate::catalog::Prop::{self, *};
use crate::catalog::Scope;
use crate::profile::{Certainty, Platform, Profile, Reading, Record, Support, Value};
use crate::replay::table::Answer;
use crate::text::printable;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Note {
    /// The loader is told of `cl_khr_icd` or of a suffix that these platforms are not known to have.
    Supplied {
        platforms: Vec<String>,
    },
    UnknownDevices {
        platform: String,
    },
    UnknownType {
        device: String,
    },
    Rounded {
        owner: String,
        props: Vec<Prop>,
    },
    InPart {
        owner: String,
        props: Vec<Prop>,
    },
    Reordered,
    NoLoader,
}

/// Like devices share a note.
pub fn of(profile: &Profile) -> Vec<Note> {
    let supplied = profile.platforms.iter().filter(|platform| lacks_what_loaders_need(platform));
    let platforms = distinct(supplied.map(|platform| platform.name().to_owned()).collect());
    let mut notes = Vec::from_iter((!platforms.is_empty()).then_some(Note::Supplied { platforms }));
    for platform in &profile.platforms {
        notes.extend(inexact(platform.name(), &platform.properties));
        if platform.devices_unknown {
            notes.push(Note::UnknownDevices { platform: platform.name().into() });
        }
        for device in &platform.devices {
            notes.extend(inexact(&device.display_name(), &device.properties));
            if !is_given(&with_type(device), CL_DEVICE_TYPE) {
                notes.push(Note::UnknownType { device: device.display_name() });
            }
        }
    }
    distinct(notes)
}

fn distinct<T: Clone + Eq + std::hash::Hash>(mut items: Vec<T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.clone()));
    items
}

fn is_given(record: &Record, prop: Prop) -> bool {
    !matches!(answer(record, prop), None | Some(Answer::Unknown(_) | Answer::Failed(_)))
}

fn lacks_what_loaders_need(platform: &Platform) -> bool {
    platform.properties.lists(CL_PLATFORM_EXTENSIONS, |name| name == "cl_khr_icd") != Support::Yes
        || !is_given(&platform.properties, CL_PLATFORM_ICD_SUFFIX_KHR)
}

fn inexact(owner: &str, record: &Record) -> Vec<Note> {
    let (mut rounded, mut in_part) = (Vec::new(), Vec::new());
    let given = record.iter().filter(|(prop, _)| prop.scope() != Scope::Kernel && is_given(record, *prop));
    for (prop, reading) in given {
        match reading {
            Reading::Known(_, Certainty::Approximate) => rounded.push(prop),
            Reading::Known(_, Certainty::PossiblyCut | Certainty::Partial { .. }) => in_part.push(prop),
            Reading::Known(Value::QueueFamilies(all), _)
                if all.iter().any(|it| it.capabilities.is_none()) =>
            {
                in_part.push(prop);
            }
            _ => {}
        }
    }
    let rounded = (!rounded.is_empty()).then(|| Note::Rounded { owner: owner.into(), props: rounded });
    let in_part = (!in_part.is_empty()).then(|| Note::InPart { owner: owner.into(), props: in_part });
    rounded.into_iter().chain(in_part).collect()
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names = |props: &[Prop]| props.iter().map(|prop| prop.name).collect::<Vec<_>>().join(", ");
        f.write_str(&printable(&match self {
            Self::Supplied { platforms } => format!(
                "The loader lists only platforms with cl_khr_icd and a suffix, so it is given those for {}. \
                 The program gets what the source has.",
                platforms.join(", ")
            ),
            Self::UnknownDevices { platform } => {
                format!("{platform}: its devices are unknown, so the program gets CL_DEVICE_NOT_FOUND.")
            }
            Self::UnknownType { device } => {
                format!("{device}: its type is unknown, so a program that asks for a GPU or a CPU misses it.")
            }
            Self::Rounded { owner, props } => {
                format!("{owner}: the program gets the source's rounded figure for {}.", names(props))
            }
            Self::InPart { owner, props } => {
                format!("{owner}: the program gets only the known part of {}.", names(props))
            }
            Self::Reordered => "This loader lists the platforms in another order than the source.".into(),
            Self::NoLoader => {
                "This system has no OpenCL loader, so the replay could not be tried. The program \
                must bring its own; otherwise install one, such as ocl-icd."
                    .into()
            }
        }))
    }
}
