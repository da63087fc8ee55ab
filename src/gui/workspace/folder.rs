//! An opened folder of dumps. Each of its files is a source of its own.

use std::path::PathBuf;

use super::keys::{DeviceKey, SourceId};
use crate::compare::Cluster;

/// The dumps of a cluster, with their identical devices grouped.
pub struct Folder {
    pub title: String,
    /// Of the folder, or of a file of many dumps. Pasted text has none.
    pub path: Option<PathBuf>,
    pub sources: Vec<SourceId>,
    /// A cluster's members are indexes into this list.
    pub devices: Vec<DeviceKey>,
    pub clusters: Vec<Cluster>,
    /// For each file that could not be read as a dump, why.
    pub skipped: Vec<String>,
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
