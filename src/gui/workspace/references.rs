//! The reference devices are all in the workspace once they are loaded, so that any list can offer them. Only
//! those that the user has opened, by selecting or ticking them, count as open.

use super::{DeviceKey, LoadedSource, Place, SourceId, Workspace};
use crate::profile::Profile;

impl Workspace {
    /// In the order of [`crate::source::references`]. There are none until they are loaded.
    pub fn references(&self) -> impl Iterator<Item = &LoadedSource> {
        self.references.iter().filter_map(|id| self.source(*id))
    }

    /// Does nothing if they are there already.
    pub fn put_references(&mut self, profiles: Vec<Profile>) {
        if self.references.is_empty() {
            let put = |profile: Profile| {
                self.put(Place::Reference, &profile.name.clone().unwrap_or_default(), profile)
            };
            self.references = profiles.into_iter().map(put).collect();
        }
    }

    pub fn is_open(&self, source: &LoadedSource) -> bool {
        source.place != Place::Reference || self.open_references.contains(&source.id)
    }

    /// As [`Self::sources`], without the references that nobody has opened.
    pub fn open_sources(&self) -> impl Iterator<Item = &LoadedSource> {
        self.sources().filter(|source| self.is_open(source))
    }

    pub fn open_reference(&mut self, id: SourceId) {
        if self.references.contains(&id) && self.open_references.insert(id) {
            self.revision += 1;
        }
    }

    /// Views tick and select in many ways, so the shell calls this in each frame.
    pub fn open_chosen_references(&mut self) {
        let chosen =
            self.ticked.iter().map(|key| key.source).chain(self.selection().and_then(|it| it.source()));
        chosen.collect::<Vec<_>>().into_iter().for_each(|id| self.open_reference(id));
    }

    /// It stays at hand, to be opened again.
    pub(super) fn close_reference(&mut self, id: SourceId) {
        let is_its_own = |key: &DeviceKey| key.source == id;
        self.open_references.remove(&id);
        self.ticked.retain(|key| !is_its_own(key));
        self.baseline.take_if(|key| is_its_own(key));
        self.chosen.take_if(|chosen| chosen.source() == Some(id));
    }
}
