//! The profiles that are open, and which of their devices are selected or ticked. This is the state that
//! all views share. When a source is replaced or closed, the selection and the ticks follow its devices.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::compare::{Cluster, Labelled};
use crate::profile::{Located, Position, Profile};
use crate::source::Dumps;
use crate::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceId(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FolderId(u64);

/// Where a source came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// This machine.
    Live,
    File(PathBuf),
    /// A file of an opened folder.
    InFolder(PathBuf),
    Library(PathBuf),
    /// Pasted, or read from standard input.
    Text,
    /// Made in the window, as by tailoring.
    Made,
    Sample,
}

impl Place {
    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) | Self::InFolder(path) | Self::Library(path) = self {
            Some(path)
        } else {
            None
        }
    }

    pub fn can_be_closed(&self) -> bool {
        matches!(self, Self::File(_) | Self::Text | Self::Made)
    }
}

#[derive(Clone)]
pub struct Source {
    pub id: SourceId,
    pub place: Place,
    pub title: String,
    pub profile: Arc<Profile>,
}

/// The dumps of a cluster, with their identical devices grouped.
pub struct Folder {
    pub path: PathBuf,
    pub sources: Vec<SourceId>,
    /// A cluster's members are indexes into this list.
    pub devices: Vec<DeviceKey>,
    pub clusters: Vec<Cluster>,
    /// For each file that could not be read as a dump, why.
    pub skipped: Vec<String>,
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
    Folder(FolderId),
}

impl Selection {
    pub fn source(self) -> Option<SourceId> {
        match self {
            Self::Device(DeviceKey { source, .. }) | Self::Platform(source, _) | Self::Source(source) => {
                Some(source)
            }
            Self::Folder(_) => None,
        }
    }
}

#[derive(Default)]
pub struct Workspace {
    sources: BTreeMap<SourceId, Source>,
    /// Finds the source of this machine or of a file, each of which is open at most once.
    by_place: HashMap<Place, SourceId>,
    folders: BTreeMap<FolderId, Folder>,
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

    /// In the order that they were opened.
    pub fn sources(&self) -> impl ExactSizeIterator<Item = &Source> {
        self.sources.values()
    }

    pub fn source(&self, id: SourceId) -> Option<&Source> {
        self.sources.get(&id)
    }

    pub fn at(&self, place: &Place) -> Option<&Source> {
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

    pub fn selection(&self) -> Option<Selection> {
        self.chosen.or_else(|| Some(self.at(&Place::Live)?.front_page()))
    }

    pub fn has_choice(&self) -> bool {
        self.chosen.is_some()
    }

    pub fn selected_source(&self) -> Option<&Source> {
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
        self.chosen = self.source(id).map(Source::front_page).or(self.chosen);
    }

    pub fn tick(&mut self, key: DeviceKey, ticked: bool) {
        match (ticked, self.ticked.contains(&key)) {
            (true, false) => self.ticked.push(key),
            (false, true) => self.ticked.retain(|other| *other != key),
            _ => {}
        }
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

    pub fn all_devices(&self) -> Devices {
        // This machine first, though a file may have been read sooner.
        let (live, others): (Vec<&Source>, Vec<_>) =
            self.sources().partition(|source| source.place == Place::Live);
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
        let source = Source { id, place, title: printable(title).into(), profile: Arc::new(profile) };
        if let Some(old) = self.sources.insert(id, source) {
            self.follow(&old);
        }
        id
    }

    pub fn close(&mut self, id: SourceId) {
        self.revision += 1;
        if let Some(old) = self.sources.remove(&id) {
            self.by_place.remove(&old.place);
            self.follow(&old);
        }
    }

    pub fn put_live(&mut self, profile: Profile) {
        self.put(Place::Live, "This machine", profile);
    }

    /// Adds the samples unless they are open already. Gives the first.
    pub fn put_samples(&mut self, samples: Vec<Profile>) -> Option<SourceId> {
        let first =
            |workspace: &Self| workspace.sources().find(|it| it.place == Place::Sample).map(|it| it.id);
        if first(self).is_none() {
            for profile in samples {
                self.put(Place::Sample, &profile.name.clone().unwrap_or_default(), profile);
            }
        }
        first(self)
    }

    /// Adds a source for each dump. Open folders that overlap this one are closed, since a file can belong
    /// to only one.
    pub fn put_folder(&mut self, path: PathBuf, dumps: Dumps, clusters: Vec<Cluster>) -> FolderId {
        let overlaps = |other: &Folder| other.path.starts_with(&path) || path.starts_with(&other.path);
        let replaced: Vec<FolderId> =
            self.folders().filter(|(_, it)| overlaps(it)).map(|(id, _)| id).collect();
        replaced.into_iter().for_each(|id| self.close_folder(id));

        let title = |file: &Path| file.strip_prefix(&path).unwrap_or(file).to_string_lossy().into_owned();
        let (mut sources, mut devices) = (Vec::new(), Vec::new());
        for (file, profile) in dumps.read {
            let id = self.put(Place::InFolder(file.clone()), &title(&file), profile);
            let source = &self.sources[&id];
            devices.extend(source.profile.devices().map(|at| source.key(at.position)));
            sources.push(id);
        }
        let skipped = dumps.skipped.iter().map(|(file, error)| format!("{}: {error}", title(file))).collect();
        self.revision += 1;
        self.folders.insert(FolderId(self.revision), Folder { path, sources, devices, clusters, skipped });
        FolderId(self.revision)
    }

    pub fn close_folder(&mut self, id: FolderId) {
        self.revision += 1;
        self.chosen.take_if(|chosen| *chosen == Selection::Folder(id));
        for source in self.folders.remove(&id).map(|folder| folder.sources).unwrap_or_default() {
            self.close(source);
        }
    }

    /// Keeps the selection and the ticks on the same devices when their source has changed.
    fn follow(&mut self, old: &Source) {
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

impl Folder {
    /// The device that is shown for a group.
    pub fn representative(&self, cluster: &Cluster) -> DeviceKey {
        self.devices[cluster.members[0]]
    }

    pub fn odd_ones_first(&self) -> impl Iterator<Item = &Cluster> {
        let those = |odd| self.clusters.iter().filter(move |cluster| cluster.odd.is_some() == odd);
        those(true).chain(those(false))
    }
}

impl Source {
    pub fn key(&self, position: Position) -> DeviceKey {
        DeviceKey { source: self.id, position }
    }

    /// Finds a device by name, since positions shift as drivers come and go. Among devices of the same
    /// name, it takes the one nearest to `was_at`.
    pub fn find(&self, device: &str, platform: &str, was_at: Position) -> Option<DeviceKey> {
        let namesakes =
            self.profile.devices().filter(|at| at.device.name() == device && at.platform.name() == platform);
        let nearest =
            namesakes.min_by_key(|at| (at.position.device != was_at.device, at.position != was_at))?;
        Some(self.key(nearest.position))
    }

    /// Its first device, or its own page if it has none.
    pub fn front_page(&self) -> Selection {
        let first = self.profile.devices().next();
        first.map_or(Selection::Source(self.id), |at| Selection::Device(self.key(at.position)))
    }
}

/// Devices that hold on to their profiles, so that a task can take them.
#[derive(Clone)]
pub struct Devices(pub Vec<(Source, Position)>);

impl Devices {
    pub fn labelled(&self) -> Vec<Labelled<'_>> {
        let found = self
            .0
            .iter()
            .map(|(source, position)| Some((source.title.as_str(), source.profile.device(*position)?)));
        found.flatten().collect()
    }
}
