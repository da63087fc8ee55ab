//! AMD's architectures. From RDNA on, AMD's own drivers count pairs of compute units, while Mesa and macOS
//! count single ones.

use super::{Architecture, Reported};
use crate::catalog::Prop;

const DUAL_ISSUE: &str = "half of this without dual issue";
const PACKED: &str = "half of this without packed arithmetic";

const TERASCALE_2: Architecture = Architecture::new("AMD TeraScale 2", 80, 20);
const NARROW_TERASCALE_2: Architecture = Architecture::new("AMD TeraScale 2", 40, 2);
const TERASCALE_3: Architecture = Architecture::new("AMD TeraScale 3", 64, 24);
// macOS and Clover report the idle clock of some cards, which is 300 MHz or less.
const GCN: Architecture = Architecture::new("AMD GCN", 64, 64).least_mhz(400);
const CDNA: Architecture = Architecture::new("AMD CDNA", 64, 128).least_mhz(800);
const CDNA_2: Architecture = Architecture::new("AMD CDNA 2", 64, 112).least_mhz(800).doubled(PACKED);
const CDNA_3: Architecture = Architecture::new("AMD CDNA 3", 64, 304).least_mhz(800).doubled(PACKED);
const CDNA_4: Architecture = Architecture::new("AMD CDNA 4", 64, 256).least_mhz(800).doubled(PACKED);
const RDNA: Architecture = Architecture::new("AMD RDNA", 64, 40).least_mhz(800);
const RDNA_2: Architecture = Architecture::new("AMD RDNA 2", 64, 80).least_mhz(800);
const RDNA_3: Architecture = Architecture::new("AMD RDNA 3", 64, 96).least_mhz(800).doubled(DUAL_ISSUE);
const RDNA_4: Architecture = Architecture::new("AMD RDNA 4", 64, 64).least_mhz(800).doubled(DUAL_ISSUE);
/// macOS names the card and not its chip. All that it calls a compute engine have 64 lanes.
const ON_MACOS: Architecture = Architecture::new("AMD GCN or RDNA", 64, 80).least_mhz(600).vague();

/// The chips as AMD's older drivers and Mesa name them.
const CHIPS: &[(&str, Architecture)] = &[
    ("tahiti, pitcairn, capeverde, cape verde, verde, oland, hainan, bonaire, hawaii", GCN),
    ("kalindi, kabini, mullins, spectre, spooky, kaveri, iceland, tonga, fiji, carrizo, stoney", GCN),
    ("ellesmere, baffin, polaris10, polaris11, polaris12, vegam", GCN),
    ("vega10, vega12, vega20, raven, raven2, renoir", GCN),
    ("arcturus, mi100", CDNA),
    ("aldebaran, mi200", CDNA_2),
    ("navi10, navi12, navi14", RDNA),
    ("navi21, navi22, navi23, navi24, sienna cichlid, navy flounder, dimgrey cavefish, beige goby", RDNA_2),
    ("vangogh, rembrandt, yellow carp, raphael mendocino", RDNA_2),
    ("navi31, navi32, navi33, phoenix, phoenix2", RDNA_3),
];

/// The chips before GCN. Only AMD's own driver counts their units rightly.
const OLD_CHIPS: &[(&str, Architecture)] = &[
    ("cedar, loveland", NARROW_TERASCALE_2),
    ("redwood, juniper, cypress, caicos, turks, barts, beavercreek, winterpark", TERASCALE_2),
    ("cayman, devastator, scrapper", TERASCALE_3),
];

pub fn architecture(device: &Reported) -> Option<Architecture> {
    if device.is_named("compute engine") {
        return device.is_named("amd, radeon").then_some(ON_MACOS);
    }
    // AMD's own drivers begin the name with the chip's. Mesa puts it after the card's or the vendor's.
    let first_word = device.words.split_whitespace().next()?;
    if let Some(target) = target(first_word) {
        let single = of_target(target)?;
        return Some(if target >= 0x1000 && counts_pairs(device) { in_pairs(single) } else { single });
    }
    if let Some(target) = device.words.split(' ').find_map(target) {
        return of_target(target);
    }
    let before_brackets = device.name.split(['(', '[']).next()?.trim();
    let is_the_name = |(chips, _): &&(&str, _)| {
        chips.contains(before_brackets) && chips.split(", ").any(|chip| chip == before_brackets)
    };
    match OLD_CHIPS.iter().chain(CHIPS).find(is_the_name) {
        Some((_, found)) => Some(*found),
        None => device.is_named("amd, radeon, radeonsi").then(|| device.by_name(CHIPS))?,
    }
}

/// `gfx90a` is 0x90a.
fn target(word: &str) -> Option<u32> {
    u32::from_str_radix(word.strip_prefix("gfx")?, 16).ok()
}

fn of_target(target: u32) -> Option<Architecture> {
    Some(match target {
        0x908 => CDNA,
        0x90a => CDNA_2,
        0x600..=0x90c => GCN,
        0x940..=0x942 => CDNA_3,
        0x950 => CDNA_4,
        0x1010..=0x1013 => RDNA,
        0x1030..=0x1036 => RDNA_2,
        0x1100..=0x1153 => RDNA_3,
        0x1200..=0x1201 => RDNA_4,
        _ => return None,
    })
}

/// `GPU_ENABLE_WGP_MODE=0` makes the driver count single units, which shows as two SIMDs in each.
fn counts_pairs(device: &Reported) -> bool {
    device.int(Prop::CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD) != Some(2)
}

fn in_pairs(single: Architecture) -> Architecture {
    Architecture { lanes: single.lanes * 2, most_units: single.most_units / 2, ..single }
}
