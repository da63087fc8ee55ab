//! What is selected and ticked. When a source is replaced or closed, these choices follow its devices.

use std::cmp::Reverse;

use super::{DeviceKey, Devices, LoadedSource, Place, Selection, SourceId, Workspace};
use crate::catalog::Metric;
use crate::profile::{Class, Located};

impl Workspace {
    pub fn selection(&self) -> Option<Selection> {
        self.chosen.or_else(|| Some(self.at(&Place::Live)?.front_page()))
    }

    pub fn has_choice(&self) -> bool {
        self.chosen.is_some()
    }

    pub fn selected_source(&self) -> Option<&LoadedSource> {
        self.source(self.selection()?.source()?)
    }

    pub fn selected_device(&self) -> Option<DeviceKey> {
        if let Selection::Device(key) = self.selection()? { Some(key) } else { None }
    }

    pub fn select(&mut self, selection: Selection) {
        self.chosen = Some(selection);
    }

    /// Selects the source's first device.
    pub fn reveal(&mut self, id: SourceId) {
        self.chosen = self.source(id).map(LoadedSource::front_page).or(self.chosen);
    }

    pub fn tick(&mut self, key: DeviceKey, ticked: bool) {
        match (ticked, self.ticked.contains(&key)) {
            (true, false) => self.ticked.push(key),
            (false, true) => self.ticked.retain(|other| *other != key),
            _ => {}
        }
    }

    /// The device of this machine that one would hold against `key`: of its class if there is one, else a
    /// GPU, and among those the fastest.
    pub fn rival_of(&self, key: DeviceKey) -> Option<DeviceKey> {
        let (live, class) = (self.at(&Place::Live)?, self.device(key)?.device.class());
        let rank = |at: &Located| {
            let measured = at.device.measured.rate(Metric::Fp32).map(|rate| rate.value);
            let gflops = measured.or_else(|| Some(at.device.estimated_fp32()?.gflops)).unwrap_or(0.0);
            let own = at.device.class();
            (own == class, own == Some(Class::GPU), gflops as u64, Reverse(at.position))
        };
        let others = live.profile.devices().filter(|at| live.key(at.position) != key);
        others.max_by_key(rank).map(|at| live.key(at.position))
    }

    /// The ticked devices in a form that another thread can take.
    pub fn ticked_devices(&self) -> Devices {
        Devices(
            self.ticked
                .iter()
                .filter_map(|key| Some((self.source(key.source)?.clone(), key.position)))
                .collect(),
        )
    }

    /// Keeps the selection and the ticks on the same devices when their source has changed.
    pub(super) fn follow(&mut self, old: &LoadedSource) {
        let new = self.sources.get(&old.id);
        let moved = |key: DeviceKey| match key.source == old.id {
            true => {
                let before = old.profile.device(key.position)?;
                new?.find(before.device.name(), before.platform.name(), key.position)
            }
            false => Some(key),
        };
        self.chosen = match self.chosen {
            Some(Selection::Device(key)) => moved(key).map(Selection::Device),
            Some(other) if other.source() == Some(old.id) => new.map(|_| Selection::Source(old.id)),
            unaffected => unaffected,
        };
        self.baseline = self.baseline.and_then(moved);
        let ticked: Vec<DeviceKey> = self.ticked.drain(..).filter_map(moved).collect();
        ticked.into_iter().for_each(|key| self.tick(key, true));
    }
}
