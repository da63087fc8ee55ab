//! The one type for live, imported, tailored and merged devices, and its file format.
//!
//! A [`Profile`] has platforms, which have devices, and each of those has a [`Record`] of what is known.
//! What a value means is decided here and nowhere else: how far a rounded number may be off, when 0 is
//! no answer, and how a version text is read. Nothing here touches a file, the clock or OpenCL.

pub mod anonymous;
pub mod badges;
mod class;
pub mod display;
mod estimate;
mod file;
mod images;
mod mark;
pub mod measured;
mod merged;
pub mod naming;
mod newer;
mod origin;
mod reading;
mod receipt;
mod record;
mod value;
mod version;

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

pub use class::Class;
pub use estimate::{Estimate, UnitKind};
pub use file::{CAVEAT_NAMES, ESTIMATES, FORMAT, VERSION};
pub use images::{ImageFormat, ImageFormats, access_words};
pub use mark::{Mark, bracketed};
pub use measured::Measured;
pub use merged::{Bound, Limit, Limits, Merged, MergedDevice};
pub use origin::{Dialect, HostFailure, HostFailureKind, Loader, Origin, Provenance};
pub use reading::{Certainty, Failure, Reading, Support};
pub use receipt::{Caution, Change, Outcome, Receipt};
pub use record::Record;
pub use value::{NamedVersion, PciAddress, QueueFamily, Value, spell};
pub use version::{ApiVersion, IpVersion, RELEASED_VERSIONS, Version, VersionPair, VersionText};

use crate::catalog::{Prop, Scope};
use crate::json::Extra;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    pub name: Option<String>,
    pub notes: Option<String>,
    pub origin: Origin,
    pub platforms: Vec<Platform>,
    /// One for each tailoring set that was applied, in order.
    pub receipts: Vec<Receipt>,
    pub warnings: Vec<String>,
    pub extra: Extra,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Platform {
    pub properties: Record,
    /// The driver library that supplied the platform.
    pub library: Option<String>,
    pub devices: Vec<Device>,
    /// The source shows none of its devices, and does not say that it has none.
    pub devices_unknown: bool,
    pub extra: Extra,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Device {
    /// Set only where the class is more than `CL_DEVICE_TYPE` says; read it with [`Device::class`].
    class: Option<Class>,
    pub properties: Record,
    pub image_formats: Option<ImageFormats>,
    /// A tailoring set changed it, so it is not what the hardware reports.
    pub tailored: bool,
    /// A tailoring set gave it a name and left its board name. It follows from the receipts, and is not saved.
    renamed: bool,
    /// A tailoring set made it up; no hardware stands behind it.
    pub planned: bool,
    /// It is the common floor or the union of other devices, and no real one.
    pub merged: Option<Merged>,
    /// For a reference device, where its figures were published.
    pub credit: Option<String>,
    pub measured: Measured,
    pub unread_lines: Vec<UnreadLine>,
    pub extra: Extra,
}

/// A line of a dump that stood inside a device and was not understood.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct UnreadLine {
    pub line: u64,
    pub text: String,
    #[serde(flatten)]
    pub extra: Extra,
}

/// Where a device stands in its profile, written `P:D`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub platform: usize,
    pub device: usize,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{}:{}", self.platform, self.device))
    }
}

impl FromStr for Position {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = text.split_once(':').and_then(|(platform, device)| {
            Some(Self { platform: platform.trim().parse().ok()?, device: device.trim().parse().ok()? })
        });
        parsed.ok_or_else(|| format!("\"{text}\" is not a position; write platform and device, as in 0:1"))
    }
}

impl Serialize for Position {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A device together with what surrounds it.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub profile: &'a Profile,
    pub position: Position,
    pub platform: &'a Platform,
    pub device: &'a Device,
}

impl<'a> Located<'a> {
    /// The platform's record or the device's, whichever answers for `prop`.
    pub fn record(self, prop: Prop) -> &'a Record {
        if prop.scope() == Scope::Platform { &self.platform.properties } else { &self.device.properties }
    }
}

impl Profile {
    pub fn devices(&self) -> impl Iterator<Item = Located<'_>> {
        self.platforms.iter().enumerate().flat_map(move |(p, platform)| {
            platform.devices.iter().enumerate().map(move |(d, device)| Located {
                profile: self,
                position: Position { platform: p, device: d },
                platform,
                device,
            })
        })
    }

    pub fn device(&self, position: Position) -> Option<Located<'_>> {
        let platform = self.platforms.get(position.platform)?;
        Some(Located { profile: self, position, platform, device: platform.devices.get(position.device)? })
    }

    /// A copy with only these devices and their platforms.
    pub fn only(&self, positions: &[Position]) -> Self {
        let mut narrowed = self.clone();
        for (p, platform) in narrowed.platforms.iter_mut().enumerate() {
            let mut position = (0..).map(|d| Position { platform: p, device: d });
            platform
                .devices
                .retain(|_| position.next().is_some_and(|position| positions.contains(&position)));
        }
        narrowed.platforms.retain(|platform| !platform.devices.is_empty());
        narrowed
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

impl Platform {
    pub fn name(&self) -> &str {
        self.properties
            .text(Prop::CL_PLATFORM_NAME)
            .filter(|name| !name.is_empty())
            .unwrap_or("Unnamed platform")
    }
}

impl Device {
    pub fn new(properties: Record) -> Self {
        Self { properties, ..Self::default() }
    }

    pub fn name(&self) -> &str {
        let named = |prop| self.properties.text(prop).filter(|name| !name.is_empty());
        let fallback = if self.planned { "Planned device" } else { "Unnamed device" };
        named(Prop::CL_DEVICE_NAME).or_else(|| named(Prop::CL_DEVICE_BOARD_NAME_AMD)).unwrap_or(fallback)
    }

    pub fn class(&self) -> Option<Class> {
        self.class.or_else(|| self.class_by_type())
    }

    /// Labels the device, leaving `CL_DEVICE_TYPE` alone. Call it once the type is in place.
    pub fn set_class(&mut self, class: Option<Class>) {
        self.class = class.filter(|class| Some(*class) != self.class_by_type());
    }

    fn class_by_type(&self) -> Option<Class> {
        Class::of_type(self.properties.flags(Prop::CL_DEVICE_TYPE)?)
    }

    /// The bus address, from whichever of the three queries the driver has.
    pub fn pci_address(&self) -> Option<PciAddress> {
        let record = &self.properties;
        let number = |prop| record.int(prop).and_then(|number| u32::try_from(number).ok());
        let nvidia = || {
            let (bus, slot) =
                (number(Prop::CL_DEVICE_PCI_BUS_ID_NV)?, number(Prop::CL_DEVICE_PCI_SLOT_ID_NV)?);
            let domain = number(Prop::CL_DEVICE_PCI_DOMAIN_ID_NV).unwrap_or(0);
            Some(PciAddress { domain, bus, device: slot >> 3, function: slot & 7 })
        };
        [Prop::CL_DEVICE_PCI_BUS_INFO_KHR, Prop::CL_DEVICE_TOPOLOGY_AMD]
            .into_iter()
            .find_map(|prop| record.text(prop)?.parse().ok())
            .or_else(nvidia)
    }
}

#[cfg(test)]
pub mod tests;
