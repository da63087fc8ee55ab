//! AMD's architectures.

use super::{Architecture, Reported};

pub fn architecture(device: &Reported) -> Option<Architecture> {
    let target =
        device.words.split(' ').find_map(|word| u32::from_str_radix(word.strip_prefix("gfx")?, 16).ok())?;
    let (name, operations) = match target {
        0x600..=0x90c => return Some(Architecture::new("AMD GCN", 64, 128)).filter(|_| target != 0x90a),
        0x1010..=0x1036 => ("AMD RDNA", 2),
        0x1100..=0x1201 => ("AMD RDNA", 4),
        _ => return None,
    };
    let lanes = if device.driver_says("hsa") || device.driver_says("pal") { 128 } else { 64 };
    Some(Architecture { operations, ..Architecture::new(name, lanes, 96) })
}
