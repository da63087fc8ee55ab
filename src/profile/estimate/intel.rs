//! Intel's graphics architectures. Its own drivers and macOS count execution units.

use super::{Architecture, Reported};
use crate::catalog::Prop;
use crate::profile::Value;

/// Intel's driver for Windows reported the idle clock of Haswell, which is 400 MHz or less.
const fn row(name: &'static str, lanes: u64, most_units: u64) -> Architecture {
    Architecture::new(name, lanes, most_units).least_mhz(450)
}

const GEN_7_TO_XE_LP: Architecture = row("Intel HD, UHD or Iris", 8, 96);
const XE: Architecture = row("Intel Xe", 8, 512);
/// A card of two tiles can be one device.
const XE_HPC: Architecture = row("Intel Xe-HPC", 16, 1024);
const XE_2: Architecture = row("Intel Xe2", 16, 256);
const XE_3: Architecture = row("Intel Xe3", 16, 96);

/// Plain "Graphics" and "Arc Graphics" are left out, since chips of either width have those names.
const NAMES: &[(&str, Architecture)] = &[
    ("gpu max", XE_HPC),
    ("arc b570, arc b580, arc pro b50, arc pro b60, arc 130v, arc 140v", XE_2),
    ("arc a310, arc a380, arc a580, arc a750, arc a770, arc 130t, arc 140t, gpu flex", XE),
    ("arc a350m, arc a370m, arc a550m, arc a730m, arc a770m, arc pro a40, arc pro a60", XE),
    ("hd graphics, uhd graphics, iris, gen9", GEN_7_TO_XE_LP),
];

pub fn architecture(device: &Reported) -> Option<Architecture> {
    // Beignet says 1000 MHz of every chip, and Mesa does not count execution units.
    if device.driver_says("beignet") || device.is_named("mesa, radeon") {
        return None;
    }
    // Older drivers pack the version in another way, which leaves these bits empty.
    match device.int(Prop::CL_DEVICE_IP_VERSION_INTEL).filter(|packed| packed >> 22 > 0) {
        Some(packed) => by_version(packed >> 22, packed >> 14 & 0xFF),
        None => device.by_name(NAMES).or_else(|| by_sub_groups(device)),
    }
}

fn by_version(generation: u64, release: u64) -> Option<Architecture> {
    Some(match (generation, release) {
        (8 | 9 | 11, _) | (12, 0..=10) => GEN_7_TO_XE_LP,
        (12, 50..=57 | 70..=74) => XE,
        (12, 60 | 61) => XE_HPC,
        (20, _) => XE_2,
        (30, _) => XE_3,
        _ => return None,
    })
}

/// For a chip that the driver has no name for. The narrowest sub-group is as wide as an execution unit.
fn by_sub_groups(device: &Reported) -> Option<Architecture> {
    let sizes = Prop::CL_DEVICE_SUB_GROUP_SIZES_INTEL;
    let is_known = device.is_named("intel") && device.driver_says("neo") && device.is_whole(sizes);
    match device.record.value(sizes).filter(|_| is_known)? {
        Value::Ints(sizes) if *sizes == [8, 16, 32] => Some(row("Intel Xe or earlier", 8, 512).vague()),
        Value::Ints(sizes) if *sizes == [16, 32] => Some(row("Intel Xe-HPC or later", 16, 1024).vague()),
        _ => None,
    }
}
