//! The profiles that are open, and which of their devices are selected or ticked.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::profile::{Located, Position, Profile};
use crate::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceId(u64);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Live,
    File(PathBuf),
    /// Pasted, or read from standard input.
    Text,
    /// Made in the window, as by tailoring.
    Made,
    Sample,
}

#[derive(Clone)]
pub struct Source {
    pub id: SourceId,
    pub place: Place,
    pub title: String,
    pub profile: Arc<Profile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeviceKey {
    pub source: SourceId,
    pub position: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Selection {
    Device(DeviceKey),
    /// A platform without devices, by its index.
    Platform(SourceId, usize),
    Source(SourceId),
}

impl Selection {
    pub fn source(self) -> SourceId {
        match self {
            Self::Device(DeviceKey { source, .. }) | Self::Platform(source, _) | Self::Source(source) => {
                source
            }
        }
    }
}

#[derive(Default)]
pub struct Workspace {
    sources: BTreeMap<SourceId, Source>,
    /// What the user chose. Without a choice, the first device stands in.
    chosen: Option<Selection>,
    /// Grows with every change to the sources, so that views know when to compute again.
    revision: u64,
}

impl Workspace {
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// In the order that they were opened.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.sources.values()
    }

    pub fn source(&self, id: SourceId) -> Option<&Source> {
        self.sources.get(&id)
    }

    pub fn at(&self, place: &Place) -> Option<&Source> {
        self.sources().find(|source| source.place == *place)
    }

    pub fn device(&self, key: DeviceKey) -> Option<Located<'_>> {
        self.source(key.source)?.profile.device(key.position)
    }

    pub fn selection(&self) -> Option<Selection> {
        self.chosen.or_else(|| Some(self.at(&Place::Live).or(self.sources().next())?.front_page()))
    }

    pub fn selected_source(&self) -> Option<&Source> {
        self.source(self.selection()?.source())
    }

    pub fn selected_device(&self) -> Option<DeviceKey> {
        if let Selection::Device(key) = self.selection()? { Some(key) } else { None }
    }

    pub fn select(&mut self, selection: Selection) {
        self.chosen = Some(selection);
    }

    /// Selects the source's first device.
    pub fn reveal(&mut self, id: SourceId) {
        self.chosen = self.source(id).map(Source::front_page).or(self.chosen);
    }

    /// Adds a source. This machine, or a file that is open already, is brought up to date instead.
    pub fn put(&mut self, place: Place, title: &str, profile: Profile) -> SourceId {
        self.revision += 1;
        let is_unique = matches!(place, Place::Live | Place::File(_));
        let id = self.at(&place).filter(|_| is_unique).map_or(SourceId(self.revision), |source| source.id);
        let source = Source { id, place, title: printable(title).into(), profile: Arc::new(profile) };
        if let Some(old) = self.sources.insert(id, source) {
            self.follow(&old);
        }
        id
    }

    pub fn close(&mut self, id: SourceId) {
        self.revision += 1;
        if let Some(old) = self.sources.remove(&id) {
            self.follow(&old);
        }
    }

    /// Keeps the selection on the same device when its source has changed, since positions shift as
    /// drivers come and go.
    fn follow(&mut self, old: &Source) {
        let new = self.sources.get(&old.id);
        let moved = |key: DeviceKey| {
            let before = old.profile.device(key.position)?;
            let same = |now: &Located| {
                now.device.name() == before.device.name() && now.platform.name() == before.platform.name()
            };
            let nearest =
                |now: &Located| (now.position.device != key.position.device, now.position != key.position);
            Some(DeviceKey {
                position: new?.profile.devices().filter(same).min_by_key(nearest)?.position,
                ..key
            })
        };
        self.chosen = match self.chosen {
            Some(Selection::Device(key)) if key.source == old.id => moved(key).map(Selection::Device),
            Some(other) if other.source() == old.id => new.map(|_| Selection::Source(old.id)),
            unaffected => unaffected,
        };
    }
}

impl Source {
    pub fn key(&self, position: Position) -> DeviceKey {
        DeviceKey { source: self.id, position }
    }

    fn front_page(&self) -> Selection {
        let first = self.profile.devices().next();
        first.map_or(Selection::Source(self.id), |at| Selection::Device(self.key(at.position)))
    }
}
