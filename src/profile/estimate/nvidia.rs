//! NVIDIA's architectures. Every driver counts multiprocessors.

use super::{Architecture, Reported};
use crate::catalog::Prop;

pub fn architecture(device: &Reported) -> Option<Architecture> {
    let major = device.int(Prop::CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV)?;
    let minor = device.int(Prop::CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV)?;
    let (name, lanes, most_units) = match (major, minor) {
        (1, 0..=3) => ("NVIDIA Tesla", 8, 30),
        (2, 0) => ("NVIDIA Fermi", 32, 16),
        (2, 1) => ("NVIDIA Fermi", 48, 8),
        (3, _) => ("NVIDIA Kepler", 192, 15),
        (5, _) => ("NVIDIA Maxwell", 128, 24),
        (6, 0) => ("NVIDIA Pascal", 64, 60),
        (6, 1 | 2) => ("NVIDIA Pascal", 128, 30),
        (7, 0 | 2) => ("NVIDIA Volta", 64, 84),
        (7, 5) => ("NVIDIA Turing", 64, 72),
        (8, 0) => ("NVIDIA Ampere", 64, 128),
        (8, 6 | 7) => ("NVIDIA Ampere", 128, 84),
        (8, 9) => ("NVIDIA Ada", 128, 144),
        (9, 0) => ("NVIDIA Hopper", 128, 144),
        (10..=12, _) => ("NVIDIA Blackwell", 128, 192),
        _ => return None,
    };
    Some(Architecture::new(name, lanes, most_units))
}
