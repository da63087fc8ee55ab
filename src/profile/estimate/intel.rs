//! Intel's graphics architectures.

use super::{Architecture, Reported};
use crate::catalog::Prop;

pub fn architecture(device: &Reported) -> Option<Architecture> {
    match device.int(Prop::CL_DEVICE_IP_VERSION_INTEL)? >> 22 {
        20 => Some(Architecture::new("Intel Xe2", 16, 256)),
        _ => None,
    }
}
