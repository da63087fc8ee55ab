//! The GPUs of Apple's, Arm's and Qualcomm's systems on a chip.

use super::{Architecture, Reported};

pub fn architecture(device: &Reported) -> Option<Architecture> {
    device.by_name(&[("apple m1, apple m2, apple m3, apple m4", Architecture::new("Apple silicon", 128, 80))])
}
