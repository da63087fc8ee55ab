//! Devices as the settings name them. IDs last for one run only, so a device is remembered by its file,
//! platform and name.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::gui::workspace::{DeviceKey, Place, Workspace};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    /// None for this machine, and for a reference device.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    file: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reference: Option<String>,
    platform: String,
    device: String,
    position: String,
}

/// `None` for a path that is not Unicode, which JSON cannot hold.
pub fn storable(path: &Path) -> Option<PathBuf> {
    path.to_str().map(PathBuf::from)
}

impl Bookmark {
    pub fn is_of_a_reference(&self) -> bool {
        self.reference.is_some()
    }

    /// `None` for a device that a later run cannot open again, such as a pasted one.
    pub fn of(workspace: &Workspace, key: DeviceKey) -> Option<Self> {
        let (source, at) = (workspace.source(key.source)?, workspace.device(key)?);
        Some(Self {
            file: match &source.place {
                Place::Live | Place::Reference => None,
                place => Some(storable(place.path()?)?),
            },
            reference: (source.place == Place::Reference).then(|| source.title.clone()),
            platform: at.platform.name().into(),
            device: at.device.name().into(),
            position: key.position.to_string(),
        })
    }

    pub fn find(&self, workspace: &Workspace) -> Option<DeviceKey> {
        let source = match &self.file {
            Some(path) => [Place::File, Place::Library, Place::InFolder]
                .iter()
                .find_map(|place| workspace.at(&place(path.clone()))),
            None if let Some(title) = &self.reference => workspace.references().find(|it| it.title == *title),
            None => workspace.at(&Place::Live),
        };
        source?.find(&self.device, &self.platform, self.position.parse().unwrap_or_default())
    }
}
