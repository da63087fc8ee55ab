//! A device's class: OpenCL's four types, widened by the 26 processing-unit slots APU to ZPU.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::catalog::names::{
    CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_CUSTOM, CL_DEVICE_TYPE_GPU,
};
use crate::text::shortened;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    /// The slot's upper-case ASCII letter.
    Slot(u8),
    Accelerator,
    Custom,
}

impl Class {
    pub const CPU: Self = Self::Slot(b'C');
    pub const GPU: Self = Self::Slot(b'G');
    const STANDARD: [Self; 4] = [Self::GPU, Self::CPU, Self::Accelerator, Self::Custom];

    /// OpenCL's own four, then the other slots.
    pub fn all() -> impl Iterator<Item = Self> {
        let others = (b'A'..=b'Z').map(Self::Slot).filter(|slot| !Self::STANDARD.contains(slot));
        Self::STANDARD.into_iter().chain(others)
    }

    /// The class for a `CL_DEVICE_TYPE`. A simulator that claims several types counts as a GPU.
    pub fn of_type(bits: u64) -> Option<Self> {
        Self::STANDARD.into_iter().find(|class| bits & class.type_bit() != 0)
    }

    /// What `CL_DEVICE_TYPE` says for this class.
    pub fn type_bit(self) -> u64 {
        match self {
            Self::CPU => CL_DEVICE_TYPE_CPU,
            Self::GPU | Self::Slot(b'A') => CL_DEVICE_TYPE_GPU,
            Self::Slot(_) | Self::Accelerator => CL_DEVICE_TYPE_ACCELERATOR,
            Self::Custom => CL_DEVICE_TYPE_CUSTOM,
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Slot(letter) => f.pad(&format!("{}PU", char::from(*letter))),
            Self::Accelerator => f.pad("ACCELERATOR"),
            Self::Custom => f.pad("CUSTOM"),
        }
    }
}

impl FromStr for Class {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let upper = text.trim().to_ascii_uppercase();
        match upper.strip_prefix("CL_DEVICE_TYPE_").unwrap_or(&upper).as_bytes() {
            b"ACCELERATOR" => Ok(Self::Accelerator),
            b"CUSTOM" => Ok(Self::Custom),
            [letter @ b'A'..=b'Z', b'P', b'U'] => Ok(Self::Slot(*letter)),
            _ => Err(format!(
                "\"{}\" is not a class; use CPU, GPU, ACCELERATOR, CUSTOM or a slot from APU to ZPU",
                shortened(text, 60)
            )),
        }
    }
}

impl Serialize for Class {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
