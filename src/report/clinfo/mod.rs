//! clinfo's `--json`, `--raw` and `-l`, for the scripts that parse them.
//!
//! Keys, order, shapes and spellings are clinfo's, its slips included. Its formats have no way to say that a
//! value is rounded or cut, so such a value is left out, as an unknown one is.

mod json;
mod keys;
mod raw;
mod words;

use super::Selection;
use crate::catalog::Prop;
use crate::catalog::names::{CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, FP_CONFIG};
use crate::profile::{Certainty, Located, Platform, Reading, Record, Value, bracketed};
use crate::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Json,
    Raw,
    /// The tree of `clinfo -l`.
    List,
}

impl Form {
    pub const ALL: [Self; 3] = [Self::Json, Self::Raw, Self::List];

    /// The command whose output this is.
    pub fn label(self) -> &'static str {
        match self {
            Self::Json => "clinfo --json",
            Self::Raw => "clinfo --raw",
            Self::List => "clinfo -l",
        }
    }

    /// Without the dot.
    pub fn extension(self) -> &'static str {
        if self == Self::Json { "json" } else { "txt" }
    }

    pub fn write(self, selection: Selection) -> String {
        match self {
            Self::Json => json::write(selection),
            Self::Raw => raw::write(selection),
            Self::List => tree(selection),
        }
    }

    /// A sentence for each platform or device that has values too inexact to be written.
    pub fn omissions(self, selection: Selection) -> Vec<String> {
        let sentence = |name: &str, record: &Record| {
            let inexact = readings(selection, record).filter(|entry| !self.can_write(entry));
            let keys: Vec<&str> = inexact.map(|entry| entry.key).collect();
            (!keys.is_empty() && self != Self::List).then(|| {
                format!("left out of {name}, because the source has no exact value: {}", keys.join(", "))
            })
        };
        let platforms =
            platforms(selection).filter_map(|it| sentence(it.platform.name(), &it.platform.properties));
        let devices = selection.chosen().filter_map(|at| sentence(at.device.name(), &at.device.properties));
        platforms.chain(devices).collect()
    }

    fn can_write(self, entry: &Entry) -> bool {
        match entry.reading {
            Reading::Failed(_) | Reading::Known(_, Certainty::Exact) => true,
            // The one flag in doubt is one that the raw form never has.
            Reading::Known(Value::Flags(bits), Certainty::Partial { absent }) => {
                self == Self::Raw
                    && words::hides_correct_rounding(entry.prop)
                    && FP_CONFIG.mask() & !(bits | absent) == CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
            }
            Reading::Known(..) => false,
        }
    }

    fn entries<'a>(self, selection: Selection<'a>, record: &'a Record) -> impl Iterator<Item = Entry<'a>> {
        readings(selection, record).filter(move |entry| self.can_write(entry))
    }
}

/// A reading under clinfo's name for it.
struct Entry<'a> {
    key: &'static str,
    prop: Prop,
    reading: &'a Reading,
}

fn readings<'a>(selection: Selection<'a>, record: &'a Record) -> impl Iterator<Item = Entry<'a>> {
    keys::keys(record)
        .filter(move |(_, prop)| selection.props.is_empty() || selection.props.contains(prop))
        .filter_map(|(key, prop)| Some(Entry { key, prop, reading: record.get(prop)? }))
}

/// A platform with those of its devices that were chosen.
struct Chosen<'a> {
    index: usize,
    platform: &'a Platform,
    devices: Vec<Located<'a>>,
}

fn platforms(selection: Selection<'_>) -> impl Iterator<Item = Chosen<'_>> {
    let mut chosen = selection.chosen().peekable();
    selection.profile.platforms.iter().enumerate().filter_map(move |(index, platform)| {
        let devices: Vec<_> =
            std::iter::from_fn(|| chosen.next_if(|at| at.position.platform == index)).collect();
        (selection.devices.is_empty() || !devices.is_empty()).then_some(Chosen { index, platform, devices })
    })
}

/// What the loader says of itself, which clinfo prints only for the whole machine.
fn loader_entries(selection: Selection<'_>) -> Vec<(&'static str, &str)> {
    let is_whole = selection.devices.is_empty() && selection.props.is_empty();
    let Some(loader) = selection.profile.origin.loader.as_ref().filter(|_| is_whole) else {
        return Vec::new();
    };
    let fields = [
        ("CL_ICDL_NAME", &loader.name),
        ("CL_ICDL_VENDOR", &loader.vendor),
        ("CL_ICDL_VERSION", &loader.version),
        ("CL_ICDL_OCL_VERSION", &loader.opencl_version),
    ];
    fields.into_iter().filter_map(|(key, text)| Some((key, text.as_deref()?))).collect()
}

fn tree(selection: Selection) -> String {
    let name = |record: &Record, prop| match record.get(prop) {
        Some(Reading::Known(Value::Text(name), certainty)) if !name.is_empty() => {
            format!("{}{}", printable(name), if *certainty == Certainty::Exact { "" } else { "..." })
        }
        Some(Reading::Failed(failure)) => printable(&words::failure(prop.name, prop, failure)).into(),
        _ => "(n/a)".into(),
    };
    let mut text = String::new();
    for Chosen { index, platform, devices } in platforms(selection) {
        text += &format!("Platform #{index}: {}\n", name(&platform.properties, Prop::CL_PLATFORM_NAME));
        for at in devices {
            let number = at.position.device;
            let branch = if number + 1 == platform.devices.len() { '`' } else { '+' };
            let (name, marks) = (name(&at.device.properties, Prop::CL_DEVICE_NAME), bracketed(&at.marks()));
            text += &format!(" {branch}-- Device #{number}: {name}{marks}\n");
        }
    }
    text
}

#[cfg(test)]
mod tests;
