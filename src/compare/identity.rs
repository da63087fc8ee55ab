//! Which devices are the same hardware, or the same model.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::catalog::Prop;
use crate::profile::{Class, Device, Located, PciAddress, Position, Profile};

/// A UUID or an address that more devices of one profile share does not name a piece of hardware.
const MOST_SHARING: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Identifier<'a> {
    Uuid(&'a str),
    Pci(PciAddress),
    Model(&'a str),
    /// For a device without a name.
    Class(Option<Class>),
}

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

    pub(super) fn identifier(self, device: &Device) -> Option<Identifier<'_>> {
        match self {
            Self::Uuid => uuid(device).map(Identifier::Uuid),
            // The first address is the host bridge's; drivers give it for devices that are on no bus.
            Self::Pci => device
                .pci_address()
                .filter(|at| (at.domain, at.bus, at.device) != (0, 0, 0))
                .map(Identifier::Pci),
            Self::Name => Some(model(device).map_or(Identifier::Class(device.class()), Identifier::Model)),
        }
    }

    pub(super) fn pairs(self, a: &Device, b: &Device) -> bool {
        // Another maker's card in the same slot is another device.
        let vendor = |device: &Device| {
            device.properties.int(Prop::CL_DEVICE_VENDOR_ID).filter(|_| self == Self::Pci && !device.tailored)
        };
        self.identifier(a).is_some_and(|own| Some(own) == self.identifier(b))
            && vendor(a).zip(vendor(b)).is_none_or(|(a, b)| a == b)
    }
}

/// Drivers that have no UUID to give answer with zeros.
fn uuid(device: &Device) -> Option<&str> {
    device.properties.text(Prop::CL_DEVICE_UUID).filter(|uuid| uuid.contains(|c| c != '0' && c != '-'))
}

/// The name without what the driver adds about itself, which changes with an upgrade: PoCL's
/// `pthread-` or `cpu-`, and Mesa's `(DRM 3.49, LLVM 15.0.6)`.
pub fn model(device: &Device) -> Option<&str> {
    let name = device.properties.text(Prop::CL_DEVICE_NAME).filter(|name| !name.is_empty())?;
    let name =
        ["pthread-", "cpu-", "basic-"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    let about_driver = |(_, tail): &(&str, &str)| tail.contains("LLVM") || tail.contains("DRM");
    Some(name.rsplit_once(" (").filter(about_driver).map_or(name, |(model, _)| model))
}

/// Whether all are known to be of one architecture: the tables say so, or they are one model.
pub(super) fn share_an_architecture(devices: &[&Device]) -> bool {
    let Some((first, others @ [_, ..])) = devices.split_first() else { return true };
    let (mut kind, mut all_have_one) = (None, true);
    for device in devices {
        match device.unit_kind() {
            Some(own) if *kind.get_or_insert(own) != own => return false,
            own => all_have_one &= own.is_some(),
        }
    }
    let is_real = |device: &&Device| device.merged.is_none();
    let is_one_model = model(first).is_some() && others.iter().all(|other| model(other) == model(first));
    all_have_one || is_one_model && devices.iter().all(is_real)
}

/// Whether these are one piece of hardware behind two drivers of one machine.
fn are_twins(a: Located, b: Located) -> bool {
    // Some drivers derive the UUID from the model, so differing addresses overrule it.
    let apart = a.device.pci_address().zip(b.device.pci_address()).is_some_and(|(a, b)| a != b);
    a.position.platform != b.position.platform
        && (PairedBy::Pci.pairs(a.device, b.device) || !apart && PairedBy::Uuid.pairs(a.device, b.device))
}

/// A profile's devices by what could show two of them to be twins.
pub(super) struct Hardware<'a>(HashMap<Identifier<'a>, Vec<Located<'a>>>);

impl<'a> Hardware<'a> {
    pub fn of(profile: &'a Profile) -> Self {
        let mut sharing: HashMap<_, Vec<_>> = HashMap::new();
        for at in profile.devices() {
            Self::identifiers(at).for_each(|identifier| sharing.entry(identifier).or_default().push(at));
        }
        sharing.retain(|_, devices| (2..=MOST_SHARING).contains(&devices.len()));
        Self(sharing)
    }

    fn identifiers(at: Located<'a>) -> impl Iterator<Item = Identifier<'a>> {
        [PairedBy::Pci, PairedBy::Uuid].into_iter().filter_map(move |by| by.identifier(at.device))
    }

    /// In the profile's order.
    pub fn twins_of(&self, at: Located<'a>) -> Vec<Located<'a>> {
        let sharing = Self::identifiers(at).filter_map(|identifier| self.0.get(&identifier)).flatten();
        let mut twins: Vec<Located> = sharing.copied().filter(|other| are_twins(at, *other)).collect();
        twins.sort_by_key(|twin| twin.position);
        twins.dedup_by_key(|twin| twin.position);
        twins
    }
}

/// The sets of two or more devices that are one piece of hardware behind different drivers.
pub fn twins(profile: &Profile) -> Vec<Vec<Position>> {
    let hardware = Hardware::of(profile);
    let mut sets: Vec<Vec<Position>> = Vec::new();
    let (mut set_of, mut platforms) = (HashMap::<Position, usize>::new(), HashSet::new());
    for at in profile.devices() {
        let joinable = (hardware.twins_of(at).into_iter())
            .filter_map(|twin| set_of.get(&twin.position).copied())
            .filter(|set| !platforms.contains(&(*set, at.position.platform)));
        let set = joinable.min().unwrap_or(sets.len());
        sets.resize_with(sets.len().max(set + 1), Vec::new);
        sets[set].push(at.position);
        set_of.insert(at.position, set);
        platforms.insert((set, at.position.platform));
    }
    sets.retain(|set| set.len() > 1);
    sets
}
