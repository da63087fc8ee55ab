//! One open profile, with where it came from. A copy shares the profile, so a task can take one cheaply.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::keys::{DeviceKey, Selection, SourceId};
use crate::compare::Labelled;
use crate::profile::{Position, Profile};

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
    /// One sender's lines in such a text.
    InText,
    /// Made in the window, as by tailoring.
    Made,
    Reference,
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
        matches!(self, Self::File(_) | Self::Text | Self::Made | Self::Reference)
    }
}

#[derive(Clone)]
pub struct LoadedSource {
    pub id: SourceId,
    pub place: Place,
    pub title: String,
    pub profile: Arc<Profile>,
}

impl LoadedSource {
    /// Its title, to stand beside a device's name. A reference's would only repeat that.
    pub fn origin(&self) -> &str {
        if self.place == Place::Reference { "" } else { &self.title }
    }

    /// Whether it is a snapshot of what sets did to another source. Changing those sets would not change it.
    pub fn is_tailored_copy(&self) -> bool {
        self.place == Place::Made && !self.profile.receipts.is_empty()
    }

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
#[derive(Clone, Default)]
pub struct Devices(pub Vec<(LoadedSource, Position)>);

impl Devices {
    pub fn labelled(&self) -> Vec<Labelled<'_>> {
        let found = self
            .0
            .iter()
            .map(|(source, position)| Some((source.title.as_str(), source.profile.device(*position)?)));
        found.flatten().collect()
    }
}
