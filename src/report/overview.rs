//! The few words that introduce a device, a platform or an empty profile.

use crate::catalog::Prop::{self, *};
use crate::catalog::Scope;
use crate::profile::{Bound, Device, Loader, Located, Merged, Origin, Platform, Profile};
use crate::text::{printable, shortened};

const RUSTICL_IS_OFF: &str = "\
    Rusticl keeps devices off until RUSTICL_ENABLE names a Mesa driver, such as radeonsi, iris or \
    llvmpipe.";

/// The figures that people look at first.
pub const HEADLINE: [Prop; 5] = [
    CL_DEVICE_MAX_COMPUTE_UNITS,
    CL_DEVICE_MAX_CLOCK_FREQUENCY,
    CL_DEVICE_GLOBAL_MEM_SIZE,
    CL_DEVICE_LOCAL_MEM_SIZE,
    CL_DEVICE_MAX_WORK_GROUP_SIZE,
];

/// `Falcon 900 [tailored]`, for a place with room for one short line.
pub fn compact_marked_name(at: Located) -> String {
    compact_name(&printable(at.device.name())) + &bracketed(&marks(at))
}

/// Marks as they follow a name: ` [sample] [tailored]`.
pub fn bracketed(marks: &[&str]) -> String {
    marks.iter().map(|mark| format!(" [{mark}]")).collect()
}

/// For narrow places: without trademark signs, and without the prefix that PoCL puts on every name.
pub fn compact_name(name: &str) -> String {
    let name = name.strip_prefix("pthread-").or(name.strip_prefix("cpu-")).unwrap_or(name);
    let name = ["(R)", "(TM)", "(tm)"]
        .iter()
        .fold(shortened(name, 120).into_owned(), |name, sign| name.replace(sign, " "));
    name.split_whitespace().collect::<Vec<_>>().join(" ").replace(" -", "-")
}

pub fn figure(device: &Device, prop: Prop) -> String {
    device.properties.get(prop).map_or_else(|| "unknown".into(), |reading| reading.brief(prop))
}

pub fn opencl_version(device: &Device) -> Option<String> {
    device.properties.version(Scope::Device).map(|(major, minor)| format!("OpenCL {major}.{minor}"))
}

/// What a reader must know before trusting the figures.
pub fn marks(at: Located) -> Vec<&'static str> {
    let bound = at.device.merged.as_ref().map(|merged| merged.bound);
    let marks = [
        (at.profile.origin.is(Origin::SAMPLE), "sample"),
        (at.device.tailored, "tailored"),
        (at.device.planned, "planned"),
        (bound == Some(Bound::Floor), "common floor"),
        (bound == Some(Bound::Union), "union"),
        (bound.is_some(), "not a real device"),
    ];
    marks.into_iter().filter(|(holds, _)| *holds).map(|(_, mark)| mark).collect()
}

/// What a floor or a union is, then one line for each device that went into it.
pub fn merged_lines(merged: &Merged) -> Vec<String> {
    let opening = match merged.bound {
        Bound::Floor => "No real device: what all of these are known to offer.",
        Bound::Union => "No real device: what at least one of these is known to offer.",
    };
    let line = |index: usize| {
        joined([
            Some(merged.name(index)),
            merged.devices[index].source.as_deref().map(|it| printable(it).into()),
        ])
    };
    [opening.into()].into_iter().chain((0..merged.devices.len()).map(line)).collect()
}

/// Vendor, version, driver and platform, as far as they are known.
pub fn byline(at: Located) -> String {
    let text = |prop| {
        at.record(prop).text(prop).filter(|text| !text.is_empty()).map(|text| printable(text).into_owned())
    };
    let parts = [
        text(CL_DEVICE_VENDOR),
        opencl_version(at.device),
        text(CL_DRIVER_VERSION).map(|version| format!("driver {version}")),
        text(CL_PLATFORM_NAME),
    ];
    joined(parts)
}

/// Joins the parts that are there with the dot that summaries use.
pub fn joined(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub fn describe_loader(loader: &Loader) -> String {
    let name = [&loader.name, &loader.version].into_iter().flatten().cloned().collect::<Vec<_>>().join(" ");
    let parts =
        [Some(name).filter(|name| !name.is_empty()), loader.opencl_version.clone(), loader.library.clone()];
    printable(&joined(parts)).into()
}

/// Why a profile has no device, if it has none.
pub fn why_no_devices(profile: &Profile) -> Option<&'static str> {
    let live = profile.origin.is(Origin::LIVE);
    profile.devices().next().is_none().then_some(match (live, &profile.origin.loader, profile.platforms.is_empty()) {
        _ if !profile.receipts.is_empty() => "No device is left after tailoring.",
        (true, None, true) => {
            "No OpenCL library could be loaded. It comes with a GPU driver; on Linux it is the ocl-icd package."
        }
        (true, _, true) => {
            "The OpenCL library found no platform, so no working driver is installed. Install your GPU \
             vendor's OpenCL driver, or PoCL to use the CPU."
        }
        (true, _, false) => "OpenCL drivers are installed, but none of them offers a device.",
        (false, _, true) => "This source lists no OpenCL platform.",
        (false, _, false) => "This source lists platforms, but no device.",
    })
}

pub fn why_platform_is_empty(platform: &Platform) -> &'static str {
    match platform.name().eq_ignore_ascii_case("rusticl") {
        true => RUSTICL_IS_OFF,
        false => {
            "The driver is installed but offers no device: it found no hardware that it supports and may use."
        }
    }
}
