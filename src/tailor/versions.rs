//! Versions that a driver states twice: in words and as a number.

use crate::catalog::Prop::{self, *};
use crate::profile::{Record, Value, Version};

pub struct VersionPair {
    pub text: Prop,
    pub numeric: Prop,
    prefix: &'static str,
}

pub static PAIRS: [VersionPair; 3] = [
    VersionPair { text: CL_DEVICE_VERSION, numeric: CL_DEVICE_NUMERIC_VERSION, prefix: "OpenCL" },
    VersionPair { text: CL_PLATFORM_VERSION, numeric: CL_PLATFORM_NUMERIC_VERSION, prefix: "OpenCL" },
    VersionPair {
        text: CL_DEVICE_OPENCL_C_VERSION,
        numeric: CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR,
        prefix: "OpenCL C",
    },
];

impl VersionPair {
    pub fn of(prop: Prop) -> Option<&'static Self> {
        PAIRS.iter().find(|pair| pair.text == prop || pair.numeric == prop)
    }

    /// Major and minor, from the value of either property.
    pub fn read(&self, value: &Value) -> Option<(u32, u32)> {
        match value {
            Value::Text(text) => self.split(text).map(|(version, _)| version),
            Value::Int(packed) => Some(Version((*packed).try_into().ok()?).major_minor()),
            _ => None,
        }
    }

    pub fn in_record(&self, record: &Record) -> Option<(u32, u32)> {
        [self.text, self.numeric].into_iter().find_map(|prop| self.read(record.value(prop)?))
    }

    /// The text with another version, and the vendor's words as they were.
    pub fn restated(&self, text: &str, (major, minor): (u32, u32)) -> Option<String> {
        self.split(text).map(|(_, rest)| format!("{} {major}.{minor}{rest}", self.prefix))
    }

    fn split<'a>(&self, text: &'a str) -> Option<((u32, u32), &'a str)> {
        let (major, rest) = text.strip_prefix(self.prefix)?.trim_start().split_once('.')?;
        let (minor, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        Some(((major.parse().ok()?, minor.parse().ok()?), rest))
    }
}
