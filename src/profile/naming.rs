//! The short texts by which lists and headings know a device.

use super::{Device, Located, VersionPair, bracketed};
use crate::catalog::{Prop, Scope};
use crate::text::{printable, shortened};

/// `Falcon 900 [tailored]`, for a place with room for one short line.
pub fn compact_marked_name(at: Located) -> String {
    compact_name(&printable(at.device.name())) + &bracketed(&at.marks())
}

/// For narrow places: without trademark signs, and without the prefix that PoCL puts on every name.
pub fn compact_name(name: &str) -> String {
    let name = name.strip_prefix("pthread-").or(name.strip_prefix("cpu-")).unwrap_or(name);
    let name = ["(R)", "(TM)", "(tm)"]
        .iter()
        .fold(shortened(name, 120).into_owned(), |name, sign| name.replace(sign, " "));
    name.split_whitespace().collect::<Vec<_>>().join(" ").replace(" -", "-")
}

/// One property in brief, or `unknown`.
pub fn figure(device: &Device, prop: Prop) -> String {
    device.properties.get(prop).map_or_else(|| "unknown".into(), |reading| reading.brief(prop))
}

pub fn opencl_version(device: &Device) -> Option<String> {
    device.properties.version(Scope::Device).map(|version| VersionPair::DEVICE.spell(version))
}
