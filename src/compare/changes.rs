//! What changed on a machine between two profiles of it.

use std::collections::{BTreeMap, BTreeSet};

use super::difference::Aspect;
use super::identity::are_twins;
use super::{Column, Difference, PairedBy};
use crate::profile::{Located, Position, Profile};
use crate::text::printable;

#[derive(Clone, Debug, PartialEq)]
pub struct Changes {
    pub old_source: String,
    pub new_source: String,
    /// The new profile's devices in their order, then the removed ones.
    pub devices: Vec<DeviceChange>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DeviceChange {
    /// The device in the new profile or, if it was removed, in the old one.
    pub device: Column,
    pub fate: Fate,
    /// The same hardware behind other drivers, in the profile that `device` is from.
    pub twins: Vec<Column>,
}

/// What happened to a device between the old profile and the new.
#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    Added,
    Removed,
    /// It is in both, and altered if there are differences.
    Kept {
        old: Box<Column>,
        paired_by: PairedBy,
        differences: Vec<Difference>,
    },
}

impl DeviceChange {
    pub fn differences(&self) -> &[Difference] {
        if let Fate::Kept { differences, .. } = &self.fate { differences } else { &[] }
    }

    pub fn is_changed(&self) -> bool {
        !matches!(&self.fate, Fate::Kept { differences, .. } if differences.is_empty())
    }

    pub fn status(&self) -> Status {
        match self.fate {
            Fate::Added => Status::Added,
            Fate::Removed => Status::Removed,
            Fate::Kept { .. } if self.is_changed() => Status::Altered,
            Fate::Kept { .. } => Status::Unchanged,
        }
    }
}

/// A [`Fate`] in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Added,
    Removed,
    Altered,
    Unchanged,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Altered => "altered",
            Self::Unchanged => "unchanged",
        }
    }
}

impl Changes {
    /// Each profile comes with the name of its source.
    pub fn new((old_source, old): (&str, &Profile), (new_source, new): (&str, &Profile)) -> Self {
        let entry = |source, at: Located, fate| {
            let twins = at.profile.devices().filter(|other| are_twins(at, *other));
            let twins = twins.map(|twin| Column::new((source, twin))).collect();
            DeviceChange { device: Column::new((source, at)), fate, twins }
        };
        let mut pairs = pair(old, new);
        let kept: BTreeSet<Position> = pairs.values().map(|pair| pair.old.position).collect();
        let present = new.devices().map(|at| {
            let fate =
                pairs.remove(&at.position).map_or(Fate::Added, |Pair { old, paired_by, differences }| {
                    Fate::Kept { old: Box::new(Column::new((old_source, old))), paired_by, differences }
                });
            entry(new_source, at, fate)
        });
        let removed = old.devices().filter(|at| !kept.contains(&at.position));
        Self {
            old_source: printable(old_source).into(),
            new_source: printable(new_source).into(),
            devices: present.chain(removed.map(|at| entry(old_source, at, Fate::Removed))).collect(),
        }
    }

    pub fn any(&self) -> bool {
        self.devices.iter().any(DeviceChange::is_changed)
    }

    /// `1 added, 2 altered`, or `Nothing changed`.
    pub fn tally(&self) -> String {
        let count = |status: Status| {
            let count = self.devices.iter().filter(|device| device.status() == status).count();
            (count > 0).then(|| format!("{count} {}", status.word()))
        };
        match self.any() {
            true => [Status::Added, Status::Removed, Status::Altered, Status::Unchanged]
                .into_iter()
                .filter_map(count)
                .collect::<Vec<_>>()
                .join(", "),
            false => "Nothing changed".into(),
        }
    }
}

struct Pair<'a> {
    old: Located<'a>,
    paired_by: PairedBy,
    differences: Vec<Difference>,
}

/// Finds the old device for each new one, keyed by the position in `new`. A GPU behind two drivers has one
/// address under both, so each identifier is tried within a driver before it is tried across drivers.
fn pair<'a>(old: &'a Profile, new: &Profile) -> BTreeMap<Position, Pair<'a>> {
    use PairedBy::{Name, Pci, Uuid};
    let rounds = [(Uuid, true), (Pci, true), (Uuid, false), (Pci, false), (Name, true), (Name, false)];
    let (mut pairs, mut taken) = (BTreeMap::new(), BTreeSet::new());
    for (paired_by, within_driver) in rounds {
        let mut candidates = Vec::new();
        for after in new.devices().filter(|at| !pairs.contains_key(&at.position)) {
            for before in old.devices().filter(|at| !taken.contains(&at.position)) {
                let driver_fits = !within_driver || before.platform.name() == after.platform.name();
                if driver_fits && paired_by.pairs(before.device, after.device) {
                    let differences =
                        Aspect::all().flat_map(|aspect| aspect.differences(before, after)).collect();
                    candidates.push((after.position, Pair { old: before, paired_by, differences }));
                }
            }
        }
        // Where several devices have the same identifier, pair the most alike, whatever their order.
        candidates.sort_by_key(|(_, pair)| pair.differences.len());
        for (position, pair) in candidates {
            if !pairs.contains_key(&position) && taken.insert(pair.old.position) {
                pairs.insert(position, pair);
            }
        }
    }
    pairs
}
