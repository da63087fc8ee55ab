//! Opening a folder of dumps as one cluster.

use std::path::{Path, PathBuf};

use super::app::App;
use super::workspace::{Folder, FolderId, Place};
use crate::compare::{Cluster, clusters};
use crate::profile::Located;
use crate::source::Dumps;

pub struct ReadFolder {
    pub dumps: Dumps,
    clusters: Vec<Cluster>,
}

pub fn group(dumps: Dumps) -> std::io::Result<ReadFolder> {
    let devices: Vec<Located> = dumps.read.iter().flat_map(|(_, profile)| profile.devices()).collect();
    if devices.is_empty() {
        return Err(std::io::Error::other("the folder holds no dump with a device in it"));
    }
    Ok(ReadFolder { clusters: clusters(&devices), dumps })
}

impl App {
    pub fn put_folder(&mut self, path: PathBuf, ReadFolder { dumps, clusters }: ReadFolder) -> FolderId {
        // A file belongs to one folder at a time.
        let overlaps = |other: &Folder| other.path.starts_with(&path) || path.starts_with(&other.path);
        let replaced: Vec<FolderId> =
            self.workspace.folders().filter(|(_, it)| overlaps(it)).map(|(id, _)| id).collect();
        replaced.into_iter().for_each(|id| self.workspace.close_folder(id));

        let title = |file: &Path| file.strip_prefix(&path).unwrap_or(file).to_string_lossy().into_owned();
        let (mut sources, mut devices) = (Vec::new(), Vec::new());
        for (file, profile) in dumps.read {
            let id = self.workspace.put(Place::InFolder(file.clone()), &title(&file), profile);
            let source = self.workspace.source(id).into_iter();
            devices
                .extend(source.flat_map(|source| source.profile.devices().map(|at| source.key(at.position))));
            sources.push(id);
        }
        let skipped = dumps.skipped.iter().map(|(file, error)| format!("{}: {error}", title(file))).collect();
        self.workspace.put_folder(Folder { path, sources, devices, clusters, skipped })
    }
}
