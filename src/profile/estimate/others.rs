//! The GPUs of Apple, Arm and Moore Threads, which are known by name and whose drivers count cores.

use super::{Architecture, Reported};
use crate::catalog::Prop;

const APPLE: Architecture = Architecture::new("Apple silicon", 128, 80);
/// What macOS reports for every chip.
const APPLE_NOMINAL_MHZ: u64 = 1000;

/// Models that are built with a choice of widths, such as the G31, G52 and G310, are left out.
const MALI: &[(&str, Architecture)] = &[
    ("mali t720, mali t820", Architecture::new("Arm Midgard", 4, 8)),
    ("mali t604, mali t622, mali t624, mali t628", Architecture::new("Arm Midgard", 8, 8)),
    ("mali t760, mali t830, mali t860", Architecture::new("Arm Midgard", 8, 16)),
    ("mali t880", Architecture::new("Arm Midgard", 12, 16)),
    ("mali g71, mali g72", Architecture::new("Arm Bifrost", 12, 32)),
    ("mali g76", Architecture::new("Arm Bifrost", 24, 20)),
    ("mali g57, mali g68, mali g77, mali g78, mali g78ae", Architecture::new("Arm Valhall", 32, 24)),
    // Early drivers call the G610 by its code name.
    ("mali g610, mali lodx, mali g710", Architecture::new("Arm Valhall", 64, 16)),
    ("mali g615, mali g715, immortalis g715", Architecture::new("Arm Valhall", 128, 16)),
    ("mali g620, mali g720, immortalis g720", Architecture::new("Arm 5th generation", 128, 16)),
    (
        "mali g625, mali g725, mali g925, immortalis g925, mali g1",
        Architecture::new("Arm 5th generation", 128, 24),
    ),
];

pub fn architecture(device: &Reported) -> Option<Architecture> {
    if device.is_named("apple m1, apple m2, apple m3, apple m4, apple m5") {
        let is_nominal = device.int(Prop::CL_DEVICE_MAX_CLOCK_FREQUENCY) == Some(APPLE_NOMINAL_MHZ);
        return Some(if is_nominal {
            APPLE.remark("the clock is nominal, and the chip runs faster")
        } else {
            APPLE
        });
    }
    if device.is_named("musa gen1") {
        return Some(Architecture::new("Moore Threads MUSA", 128, 32));
    }
    // Mesa's driver does not ask the chip for its clock.
    device.by_name(MALI).filter(|_| !device.is_named("panfrost"))
}
