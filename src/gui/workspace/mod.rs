//! The state that all views share: the profiles that are open and, in `choices.rs`, which of their devices
//! are selected or ticked.

mod choices;
mod folder;
mod identity;
mod keys;
mod measurements;
mod references;
mod source;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use crate::profile::{Located, Profile};
use crate::source::Dumps;
use crate::text::printable;
pub use folder::{Collection, Folder, Survey};
pub use identity::counterpart;
pub use keys::{DeviceKey, FolderId, Selection, SourceId};
pub use source::{Devices, LoadedSource, Place};

#[derive(Default)]
pub struct Workspace {
    sources: BTreeMap<SourceId, LoadedSource>,
    /// Finds the source of this machine or of a file, each of which is open at most once.
    by_place: HashMap<Place, SourceId>,
    folders: BTreeMap<FolderId, Folder>,
    references: Vec<SourceId>,
    open_references: HashSet<SourceId>,
    /// What the user selected. Until then, this machine's first device is shown.
    chosen: Option<Selection>,
    /// The devices to compare, in the order of their columns.
    pub ticked: Vec<DeviceKey>,
    pub baseline: Option<DeviceKey>,
    /// Grows with every change to the sources, so that views know when to compute again.
    revision: u64,
}

impl Workspace {
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// In the order that they were opened, with every reference device once those are loaded.
    pub fn sources(&self) -> impl ExactSizeIterator<Item = &LoadedSource> {
        self.sources.values()
    }

    pub fn source(&self, id: SourceId) -> Option<&LoadedSource> {
        self.sources.get(&id)
    }

    pub fn at(&self, place: &Place) -> Option<&LoadedSource> {
        self.source(*self.by_place.get(place)?)
    }

    pub fn folders(&self) -> impl Iterator<Item = (FolderId, &Folder)> {
        self.folders.iter().map(|(id, folder)| (*id, folder))
    }

    pub fn folder(&self, id: FolderId) -> Option<&Folder> {
        self.folders.get(&id)
    }

    pub fn device(&self, key: DeviceKey) -> Option<Located<'_>> {
        self.source(key.source)?.profile.device(key.position)
    }

    pub fn all_devices(&self) -> Devices {
        // This machine first, though a file may have been read sooner.
        let (live, others): (Vec<&LoadedSource>, Vec<_>) =
            self.open_sources().partition(|source| source.place == Place::Live);
        let sources = live.into_iter().chain(others);
        Devices(
            sources
                .flat_map(|source| source.profile.devices().map(|at| (source.clone(), at.position)))
                .collect(),
        )
    }

    /// Adds a source. This machine, or a file that is open already, is brought up to date instead.
    pub fn put(&mut self, place: Place, title: &str, profile: Profile) -> SourceId {
        self.revision += 1;
        let mut id = SourceId(self.revision);
        if place == Place::Live || place.path().is_some() {
            id = *self.by_place.entry(place.clone()).or_insert(id);
        }
        let source = LoadedSource { id, place, title: printable(title).into(), profile: Arc::new(profile) };
        if let Some(old) = self.sources.insert(id, source) {
            self.follow(&old);
        }
        id
    }

    pub fn close(&mut self, id: SourceId) {
        self.revision += 1;
        if self.references.contains(&id) {
            self.close_reference(id);
        } else if let Some(old) = self.sources.remove(&id) {
            self.by_place.remove(&old.place);
            self.follow(&old);
        }
    }

    /// Adds a source for each dump. Open folders that overlap this one are closed, since a file can belong
    /// to only one.
    pub fn put_folder(
        &mut self,
        title: &str,
        path: Option<PathBuf>,
        dumps: Dumps,
        Survey { clusters, fleet }: Survey,
    ) -> FolderId {
        let overlaps = |other: &Folder| {
            other.path.as_ref().zip(path.as_ref()).is_some_and(|(a, b)| a.starts_with(b) || b.starts_with(a))
        };
        let replaced: Vec<FolderId> =
            self.folders().filter(|(_, it)| overlaps(it)).map(|(id, _)| id).collect();
        replaced.into_iter().for_each(|id| self.close_folder(id));

        let name = |file: &PathBuf| folder::within(path.as_deref(), file).to_owned();
        let (mut sources, mut devices, mut read) = (Vec::new(), Vec::new(), Vec::new());
        for (file, profile) in dumps.read {
            let place = if path.is_some() { Place::InFolder(file.clone()) } else { Place::InText };
            let id = self.put(place, &name(&file).to_string_lossy(), profile);
            let source = &self.sources[&id];
            devices.extend(source.profile.devices().map(|at| source.key(at.position)));
            sources.push(id);
            read.push((name(&file), source.profile.clone()));
        }
        let skipped = dumps.skipped.iter().map(|(file, error)| (name(file), error.to_string())).collect();
        let collection = Arc::new(Collection { read, skipped });
        self.revision += 1;
        self.folders.insert(
            FolderId(self.revision),
            Folder { title: printable(title).into(), path, sources, devices, clusters, fleet, collection },
        );
        FolderId(self.revision)
    }

    pub fn close_folder(&mut self, id: FolderId) {
        self.revision += 1;
        self.chosen.take_if(|chosen| *chosen == Selection::Folder(id));
        for source in self.folders.remove(&id).map(|folder| folder.sources).unwrap_or_default() {
            self.close(source);
        }
    }
}
