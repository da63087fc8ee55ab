//! OpenCL versions, which a driver states twice: as a text and as a packed number. Every reading of
//! such a text goes through [`VersionText`].

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Value;
use super::value::not_a;
use crate::catalog::Prop::{self, *};
use crate::text::parse_integer;

/// Major and minor.
pub type ApiVersion = (u32, u32);

pub const RELEASED_VERSIONS: [ApiVersion; 8] =
    [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1)];

/// A `cl_version`: 10 bits of major, 10 of minor and 12 of patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Version(pub u32);

impl Version {
    pub fn new(major: u32, minor: u32, patch: u32) -> Option<Self> {
        (major < 1 << 10 && minor < 1 << 10 && patch < 1 << 12)
            .then_some(Self(major << 22 | minor << 12 | patch))
    }

    pub fn major_minor(self) -> ApiVersion {
        (self.0 >> 22, self.0 >> 12 & 0x3FF)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (major, minor) = self.major_minor();
        write!(f, "{major}.{minor}.{}", self.0 & 0xFFF)
    }
}

impl FromStr for Version {
    type Err = String;

    /// Reads `3.0`, `3.0.1` or the packed number.
    fn from_str(text: &str) -> Result<Self, String> {
        let parts: Option<Vec<u32>> =
            text.split('.').map(|part| parse_integer(part)?.try_into().ok()).collect();
        let version = match parts.as_deref() {
            // Too large for a major version, so it is the packed number as a float.
            Some(&[packed] | &[packed @ 1024..=u32::MAX, 0]) => Some(Self(packed)),
            Some(&[major, minor]) => Self::new(major, minor, 0),
            Some(&[major, minor, patch]) => Self::new(major, minor, patch),
            _ => None,
        };
        version.ok_or_else(|| not_a(text, "a version such as 3.0 or 1.2.0"))
    }
}

/// The version of an Intel GPU's architecture: 10 bits of architecture, 8 of release, 8 unused and 6 of
/// revision. Older drivers give 8 bits to each part, and so leave the top 10 empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IpVersion(pub u32);

impl IpVersion {
    /// Architecture, release and revision.
    pub fn parts(self) -> [u32; 3] {
        match self.0 >> 22 {
            0 => [self.0 >> 16, self.0 >> 8 & 0xFF, self.0 & 0xFF],
            architecture => [architecture, self.0 >> 14 & 0xFF, self.0 & 0x3F],
        }
    }
}

impl fmt::Display for IpVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [architecture, release, revision] = self.parts();
        write!(f, "{architecture}.{release}.{revision}")
    }
}

impl FromStr for IpVersion {
    type Err = String;

    /// Reads `20.1`, `12.55.8` or the packed number. Parts too large for it are those of a [`Version`].
    fn from_str(text: &str) -> Result<Self, String> {
        let version: Version = text.parse()?;
        let ((architecture, release), revision) = (version.major_minor(), version.0 & 0xFFF);
        let is_dotted =
            text.split_once('.').is_some_and(|(first, _)| parse_integer(first) == Some(architecture.into()));
        Ok(Self(match is_dotted && architecture > 0 && release < 1 << 8 && revision < 1 << 6 {
            true => architecture << 22 | release << 14 | revision,
            false => version.0,
        }))
    }
}

/// The two queries that give one version.
pub struct VersionPair {
    pub text: Prop,
    pub numeric: Prop,
    /// What the text starts with.
    pub prefix: &'static str,
}

/// A text such as `OpenCL 3.0 PoCL`, taken apart.
#[derive(Debug, PartialEq)]
pub struct VersionText<'a> {
    pub version: ApiVersion,
    /// The vendor's words, with the blank before them.
    pub rest: &'a str,
    /// Whether single blanks set the number off, as the specification demands. Dumps are trimmed, so
    /// the text may also end after the number.
    pub is_well_formed: bool,
}

impl VersionPair {
    pub const DEVICE: Self =
        Self { text: CL_DEVICE_VERSION, numeric: CL_DEVICE_NUMERIC_VERSION, prefix: "OpenCL" };
    pub const PLATFORM: Self =
        Self { text: CL_PLATFORM_VERSION, numeric: CL_PLATFORM_NUMERIC_VERSION, prefix: "OpenCL" };
    pub const LANGUAGE: Self = Self {
        text: CL_DEVICE_OPENCL_C_VERSION,
        numeric: CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR,
        prefix: "OpenCL C",
    };
    pub const ALL: [Self; 3] = [Self::DEVICE, Self::PLATFORM, Self::LANGUAGE];

    /// The pair that either query belongs to.
    pub fn of(prop: Prop) -> Option<Self> {
        Self::ALL.into_iter().find(|pair| pair.text == prop || pair.numeric == prop)
    }

    pub fn parse<'a>(&self, text: &'a str) -> Option<VersionText<'a>> {
        let digits = |text: &'a str| {
            let (digits, rest) =
                text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
            Some((digits.parse().ok()?, rest))
        };
        let after_prefix = text.strip_prefix(self.prefix)?;
        let number = after_prefix.trim_start();
        let (major, rest) = digits(number)?;
        let (minor, rest) = digits(rest.strip_prefix('.')?)?;
        let is_well_formed =
            after_prefix.strip_prefix(' ') == Some(number) && (rest.is_empty() || rest.starts_with(' '));
        Some(VersionText { version: (major, minor), rest, is_well_formed })
    }

    /// The version in the value of either query.
    pub fn read(&self, value: &Value) -> Option<ApiVersion> {
        match value {
            Value::Text(text) => Some(self.parse(text)?.version),
            Value::Int(packed) => Some(Version((*packed).try_into().ok()?).major_minor()),
            _ => None,
        }
    }

    /// The text for a version, without any vendor's words.
    pub fn spell(&self, (major, minor): ApiVersion) -> String {
        format!("{} {major}.{minor}", self.prefix)
    }

    /// The text with another version, and the vendor's words as they were.
    pub fn restated(&self, text: &str, version: ApiVersion) -> Option<String> {
        Some(self.spell(version) + self.parse(text)?.rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ip_version_is_unpacked_as_intel_packs_it() {
        let prop = CL_DEVICE_IP_VERSION_INTEL;
        let shown = [0x0500_4000, 0x030D_C008, 0x000C_0701].map(|packed| Value::Int(packed).human(prop));
        assert_eq!(shown, ["20.1.0", "12.55.8", "12.7.1"]);
        for typed in ["20.1", "20.1.0", "0x5004000", "83902464", "83902464.0"] {
            assert_eq!(Value::parse(prop, typed), Ok(Value::Int(0x0500_4000)), "{typed}");
        }
        assert_eq!(Value::parse(prop, "12.284.4"), Ok(Value::Int(0x0311_C004)));
    }

    #[test]
    fn a_version_text_is_read_also_where_it_is_ill_formed() {
        let read = |text| VersionPair::DEVICE.parse(text).map(|it| (it.version, it.rest, it.is_well_formed));
        assert_eq!(read("OpenCL 3.0 PoCL 3.1"), Some(((3, 0), " PoCL 3.1", true)));
        assert_eq!(read("OpenCL 1.2"), Some(((1, 2), "", true)));
        assert_eq!(read("OpenCL1.2 x"), Some(((1, 2), " x", false)));
        assert_eq!(read("OpenCL 2.0.1"), Some(((2, 0), ".1", false)));
        for none in ["", "OpenCL", "OpenCL 3", "OpenCL 3 0", "OpenCL C 1.2", "OpenCL +1.2", "coprthr-1.6"] {
            assert_eq!(read(none), None, "{none}");
        }
        assert_eq!(VersionPair::LANGUAGE.restated("OpenCL C 3.0 kit", (1, 2)).unwrap(), "OpenCL C 1.2 kit");
    }
}
