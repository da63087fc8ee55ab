//! An opened folder of dumps. Each of its files is a source of its own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::keys::{DeviceKey, SourceId};
use crate::compare::{Cluster, clusters};
use crate::fleet::{Fleet, Roster};
use crate::profile::Profile;
use crate::source::Dumps;

/// The dumps of a cluster, with their machines judged and their identical devices grouped.
pub struct Folder {
    pub title: String,
    /// Of the folder, or of a file of many dumps. Pasted text has none.
    pub path: Option<PathBuf>,
    /// A machine's dump is an index into this list.
    pub sources: Vec<SourceId>,
    /// A cluster's members are indexes into this list.
    pub devices: Vec<DeviceKey>,
    pub clusters: Vec<Cluster>,
    pub fleet: Fleet,
    pub collection: Arc<Collection>,
}

/// A folder's files by their names within it, in a form that a task can take.
pub struct Collection {
    pub read: Vec<(PathBuf, Arc<Profile>)>,
    /// Each with why it could not be read.
    pub skipped: Vec<(PathBuf, String)>,
}

impl Collection {
    pub fn roster(&self) -> Roster<'_> {
        Roster::new(
            self.read.iter().map(|(path, profile)| (path.as_path(), &**profile)),
            self.skipped.iter().map(|(path, cause)| (path.as_path(), cause.clone())),
        )
    }
}

/// What is slow to work out about a folder, and so is done in the task that opens it.
#[derive(Default)]
pub struct Survey {
    pub clusters: Vec<Cluster>,
    pub fleet: Fleet,
}

impl Survey {
    pub fn of(dumps: &Dumps, root: Option<&Path>) -> Self {
        let fleet = Fleet::judge(&Roster::new(
            dumps.read.iter().map(|(path, profile)| (within(root, path), profile)),
            dumps.skipped.iter().map(|(path, cause)| (within(root, path), cause.to_string())),
        ));
        let of_dump = |index: usize| dumps.read[index].1.devices().map(move |at| (index, at));
        let (owners, devices): (Vec<_>, Vec<_>) = (0..dumps.read.len()).flat_map(of_dump).unzip();
        let mut clusters = clusters(&devices);
        // What is rare among all the devices may be usual in its kind of node.
        let odd: HashSet<usize> =
            fleet.machines.iter().filter(|it| it.is_odd()).filter_map(|it| it.dump).collect();
        for Cluster { members, odd: oddity, .. } in &mut clusters {
            oddity.take_if(|_| !members.iter().any(|member| odd.contains(&owners[*member])));
        }
        Self { clusters, fleet }
    }
}

pub(super) fn within<'a>(root: Option<&Path>, file: &'a Path) -> &'a Path {
    root.and_then(|root| file.strip_prefix(root).ok()).unwrap_or(file)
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
