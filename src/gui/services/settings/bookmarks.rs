//! Devices as the settings name them. IDs last for one run only, so a device is remembered by its file,
//! platform and name.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::gui::workspace::{DeviceKey, Place, Workspace};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    /// None for this machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    file: Option<PathBuf>,
    platform: String,
    device: String,
    position: String,
}

/// `None` for a path that is not Unicode, which JSON cannot hold.
pub fn storable(path: &Path) -> Option<PathBuf> {
    path.to_str().map(PathBuf::from)
}

impl Bookmark {
    /// `None` for a device that a later run cannot open again, such as a pasted one.
    pub fn of(workspace: &Workspace, key: DeviceKey) -> Option<Self> {
        let (place, at) = (&workspace.source(key.source)?.place, workspace.device(key)?);
        Some(Self {
            file: if *place == Place::Live { None } else { Some(storable(place.path()?)?) },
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
            None => workspace.at(&Place::Live),
        };
        source?.find(&self.device, &self.platform, self.position.parse().unwrap_or_default())
    }
}
