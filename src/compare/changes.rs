//! What changed on a machine between two profiles of it.

use std::collections::BTreeSet;

use super::identity::Hardware;
use super::pairing::{Pair, pair};
use super::{Column, ColumnMaker, Difference, PairedBy};
use crate::catalog::Metric;
use crate::profile::{Position, Profile};
use crate::text::{counted, printable};

#[derive(Clone, Debug, PartialEq)]
pub struct Changes {
    pub old_source: String,
    pub new_source: String,
    /// The new profile's devices in their order, then the removed ones.
    pub devices: Vec<DeviceChange>,
    /// Of the figures that both profiles have for a device, those that do not differ.
    steady_figures: usize,
    busy_figures: usize,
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
        let mut pairs = pair(old, new);
        let kept: BTreeSet<Position> = pairs.values().map(|pair| pair.old.position).collect();
        let (mut steady_figures, mut busy_figures) = (0, 0);
        for (at, pair) in new.devices().filter_map(|at| Some((at, pairs.get(&at.position)?))) {
            for metric in Metric::all() {
                match pair.old.device.measured.rate(metric).zip(at.device.measured.rate(metric)) {
                    Some((old, new)) if old.differs(new, metric) => {}
                    Some((old, new)) if old.busy || new.busy => busy_figures += 1,
                    Some(_) => steady_figures += 1,
                    None => {}
                }
            }
        }
        let (mut maker, mut devices) = (ColumnMaker::default(), Vec::new());
        for (source, profile, is_new) in [(new_source, new, true), (old_source, old, false)] {
            let hardware = Hardware::of(profile);
            for at in profile.devices().filter(|at| is_new || !kept.contains(&at.position)) {
                let fate = match pairs.remove(&at.position) {
                    Some(Pair { old, paired_by, differences }) => {
                        Fate::Kept { old: Box::new(maker.column((old_source, old))), paired_by, differences }
                    }
                    None if is_new => Fate::Added,
                    None => Fate::Removed,
                };
                let twins =
                    hardware.twins_of(at).into_iter().map(|twin| Column::new((source, twin))).collect();
                devices.push(DeviceChange { device: maker.column((source, at)), fate, twins });
            }
        }
        let [old_source, new_source] = [old_source, new_source].map(|name| printable(name).into());
        Self { old_source, new_source, devices, steady_figures, busy_figures }
    }

    /// What became of the measurements that show no change, so that silence is not taken for the same speed.
    pub fn remarks(&self) -> Vec<String> {
        [
            (self.steady_figures, "stayed within noise."),
            (self.busy_figures, "may have changed unseen, because the machine was busy."),
        ]
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, fate)| format!("{} {fate}", counted(count, "measured figure")))
        .collect()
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
