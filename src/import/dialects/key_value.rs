//! Printers that write `CL_DEVICE_X: value`, such as oclDeviceQuery, and those that spell the same
//! names as words.

use std::sync::LazyLock;

use crate::catalog::Prop::{self, *};
use crate::catalog::Scope;
use crate::import::Progress;
use crate::import::assemble::{Assembled, Layout, assemble};
use crate::import::labels::Meaning::{self, *};
use crate::import::labels::{Found, Vocabulary};
use crate::import::names::first_word;
use crate::import::scan::Place;
use crate::profile::{self, Device, Profile};

pub const SIGNS: &[&str] =
    &["CL_DEVICE_", "COMPUTE_UNITS", "compute units", "Compute Units", "compute_units"];

/// oclDeviceQuery's own rows.
const OTHERS: &[(Meaning, &str)] = &[
    (Nothing, "CL_DEVICE_IMAGE <dim>"),
    (Value(CL_DEVICE_IMAGE2D_MAX_WIDTH), "2D_MAX_WIDTH"),
    (Value(CL_DEVICE_IMAGE2D_MAX_HEIGHT), "2D_MAX_HEIGHT"),
    (Value(CL_DEVICE_IMAGE3D_MAX_WIDTH), "3D_MAX_WIDTH"),
    (Value(CL_DEVICE_IMAGE3D_MAX_HEIGHT), "3D_MAX_HEIGHT"),
    (Value(CL_DEVICE_IMAGE3D_MAX_DEPTH), "3D_MAX_DEPTH"),
    (Split(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, vector_widths), "CL_DEVICE_PREFERRED_VECTOR_WIDTH_<t>"),
    // The same labels when copied from a web page, which drops `<dim>` and `<t>` as if they were HTML tags.
    (Nothing, "CL_DEVICE_IMAGE"),
    (Split(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, vector_widths), "CL_DEVICE_PREFERRED_VECTOR_WIDTH_"),
    (
        Numbers(&[CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV]),
        "CL_DEVICE_COMPUTE_CAPABILITY_NV:",
    ),
    (Nothing, "CL_DEVICE_PLATFORM:"),
    (Nothing, "OpenCL SDK Revision:"),
    (Nothing, "OpenCL Device Info:"),
    (End, "oclDeviceQuery,"),
    (End, "clDeviceQuery,"),
];

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::default().others(OTHERS));

pub fn read(text: &str, progress: &Progress) -> Option<Profile> {
    let read_with = |spelled: &[Scope]| {
        assemble(text, Layout::FreeForm, |text, place| find(text, place, spelled), progress)
    };
    let size = |device: &Device| device.properties.iter().count();
    let values = |read: &Assembled| read.profile.devices().map(|located| size(located.device)).sum::<usize>();
    let named = read_with(if text.contains("CL_PLATFORM_") { &[] } else { &[Scope::Platform] });
    let spelled = read_with(&[Scope::Platform, Scope::Device]);
    if values(&spelled) <= 2 * values(&named) {
        let is_dump = named.profile.devices().any(|located| size(located.device) >= 2)
            && named.unreadable_values < values(&named);
        return is_dump.then_some(named.profile);
    }
    // Words are a weaker sign than registry names, so nearly every line must be understood.
    let is_understood = |device: &Device| {
        [CL_DEVICE_NAME, CL_DEVICE_MAX_COMPUTE_UNITS]
            .iter()
            .all(|prop| device.properties.get(*prop).is_some())
            && device.unread_lines.len() * 8 <= size(device)
            && size(device) >= 12
    };
    let is_dump = spelled.profile.devices().all(|located| is_understood(located.device));
    is_dump.then_some(spelled.profile)
}

fn find(text: &str, place: Place, spelled: &[Scope]) -> Option<Found> {
    VOCABULARY.find(text, None).or_else(|| registry_name(text)).or_else(|| {
        let line = place.starts_line.then(|| text.lines().next()).flatten()?;
        platform_number(line).or_else(|| spelled_name(line, spelled))
    })
}

fn registry_name(text: &str) -> Option<Found> {
    let (name, rest) = text.starts_with("CL_").then(|| first_word(text))?;
    let value = rest.trim_start_matches([' ', '.']).strip_prefix([':', '=']);
    match (Prop::named(name), value) {
        (Some(prop), Some(value)) => {
            Some(Found { unmistakable: true, ..Found::new(Value(prop), text.len() - value.len()) })
        }
        (Some(prop), None) if rest.starts_with(' ') => Some(Found::new(Value(prop), name.len())),
        (None, Some(_)) => Some(Found::new(Unknown, name.len())),
        _ => None,
    }
}

/// `Platform index: 1` and the like, alone on a line.
fn platform_number(line: &str) -> Option<Found> {
    let words = line.strip_suffix(':').unwrap_or(line).trim_end_matches(|c: char| c.is_ascii_digit());
    let heading = words.trim_end_matches([' ', ':', '=', '#']).to_ascii_lowercase();
    let is_heading =
        matches!(heading.as_str(), "platform" | "platform index" | "platform info" | "platform id");
    (is_heading && line[words.len()..].starts_with(|c: char| c.is_ascii_digit()))
        .then(|| Found::new(PlatformNumber, words.len()))
}

/// `device max compute units : 4` or `device[0x1234]: MAX_COMPUTE_UNITS: 4`.
fn spelled_name(line: &str, scopes: &[Scope]) -> Option<Found> {
    let (owner, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic())?);
    let (scope, prefix) = match owner.to_ascii_lowercase().as_str() {
        "platform" => (Scope::Platform, "CL_PLATFORM_"),
        "device" => (Scope::Device, ""),
        _ => return None,
    };
    let rest =
        rest.strip_prefix('[').and_then(|handle| handle.split_once("]:")).map_or(rest, |(_, rest)| rest);
    let (key, value) = rest.split_once([':', '='])?;
    let prop = Prop::typed(&format!("{prefix}{}", key.trim_matches([' ', '_'])))?;
    (scopes.contains(&scope) && prop.scope() == scope)
        .then(|| Found::new(Value(prop), line.len() - value.len()))
}

/// `CHAR 16, SHORT 8, INT 4, LONG 2, FLOAT 4, DOUBLE 2`. A copy of the program that leaves out LONG
/// prints the later numbers under the wrong names, so reading stops where the order breaks.
fn vector_widths(mut text: &str) -> Option<(Vec<(Prop, profile::Value)>, &str)> {
    let mut parts = Vec::new();
    for name in ["CHAR", "SHORT", "INT", "LONG", "FLOAT", "DOUBLE"] {
        let Some((width, rest)) = text.strip_prefix(name).map(|rest| first_word(rest.trim_start())) else {
            break;
        };
        parts.push((
            Prop::typed(&format!("PREFERRED_VECTOR_WIDTH_{name}"))?,
            profile::Value::Int(width.parse().ok()?),
        ));
        text = rest.trim_start_matches([',', ' ']);
    }
    (!parts.is_empty()).then_some((parts, text))
}
