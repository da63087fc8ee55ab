//! Small values that name a source, a folder, a device or a page. They hold for one run of the program.

use crate::profile::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceId(pub(super) u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FolderId(pub(super) u64);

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
