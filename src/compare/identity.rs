//! Which devices are the same hardware, or the same model.

use serde::Serialize;

use crate::catalog::Prop;
use crate::profile::{Device, Located, Position, Profile};

/// What showed two devices to be one, from the surest to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PairedBy {
    Uuid,
    Pci,
    Name,
}

impl PairedBy {
    pub fn label(self) -> &'static str {
        match self {
            Self::Uuid => "UUID",
            Self::Pci => "PCI address",
            Self::Name => "name",
        }
    }

    pub(super) fn pairs(self, a: &Device, b: &Device) -> bool {
        match self {
            Self::Uuid => uuid(a).is_some() && uuid(a) == uuid(b),
            // Another maker's card in the same slot is another device.
            Self::Pci => {
                let vendor = |device: &Device| {
                    device.properties.int(Prop::CL_DEVICE_VENDOR_ID).filter(|_| !device.tailored)
                };
                let same_vendor = vendor(a).zip(vendor(b)).is_none_or(|(a, b)| a == b);
                // The first address is the host bridge's; drivers give it for devices that are on no bus.
                let address = a.pci_address().filter(|at| (at.domain, at.bus, at.device) != (0, 0, 0));
                same_vendor && address.is_some() && address == b.pci_address()
            }
            Self::Name => model(a) == model(b) && (model(a).is_some() || a.class() == b.class()),
        }
    }
}

/// Drivers that have no UUID to give answer with zeros.
fn uuid(device: &Device) -> Option<&str> {
    device.properties.text(Prop::CL_DEVICE_UUID).filter(|uuid| uuid.contains(|c| c != '0' && c != '-'))
}

/// The name without what the driver adds about itself, which changes with an upgrade: PoCL's
/// `pthread-` or `cpu-`, and Mesa's `(DRM 3.49, LLVM 15.0.6)`.
pub(super) fn model(device: &Device) -> Option<&str> {
    let name = device.properties.text(Prop::CL_DEVICE_NAME).filter(|name| !name.is_empty())?;
    let name =
        ["pthread-", "cpu-", "basic-"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    let about_driver = |(_, tail): &(&str, &str)| tail.contains("LLVM") || tail.contains("DRM");
    Some(name.rsplit_once(" (").filter(about_driver).map_or(name, |(model, _)| model))
}

/// Whether these are one piece of hardware behind two drivers of one machine.
pub(super) fn are_twins(a: Located, b: Located) -> bool {
    // Some drivers derive the UUID from the model, so differing addresses overrule it.
    let apart = a.device.pci_address().zip(b.device.pci_address()).is_some_and(|(a, b)| a != b);
    a.position.platform != b.position.platform
        && (PairedBy::Pci.pairs(a.device, b.device) || !apart && PairedBy::Uuid.pairs(a.device, b.device))
}

/// The sets of two or more devices that are one piece of hardware behind different drivers.
pub fn twins(profile: &Profile) -> Vec<Vec<Position>> {
    let mut sets: Vec<Vec<Located>> = Vec::new();
    for at in profile.devices() {
        let takes = |set: &&mut Vec<Located>| {
            set.iter().any(|other| are_twins(*other, at))
                && set.iter().all(|other| other.position.platform != at.position.platform)
        };
        match sets.iter_mut().find(takes) {
            Some(set) => set.push(at),
            None => sets.push(vec![at]),
        }
    }
    sets.iter().filter(|set| set.len() > 1).map(|set| set.iter().map(|at| at.position).collect()).collect()
}
