//! Gathers a profile from each of many machines, with the user's own `ssh` or `srun`.
//!
//! Every machine runs the same [`script`], whose output a [`reply`] turns into a profile. [`ssh`] and [`slurm`]
//! start it and say why a machine stayed silent. The [`folder`] takes each result as it arrives.
//! `docs/collecting.md` is the manual.

mod child;
mod folder;
mod reply;
mod script;
mod slurm;
mod ssh;
mod tally;

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub use ssh::{Hosts, HostsError};
pub use tally::{Arrival, Event, Outcome, Tally};

use crate::profile::{HostFailureKind, Profile};
use crate::progress::Progress;
use crate::store::WriteError;
use folder::Folder;

const CANCELLED: &str = "The collection was cancelled before it answered.";
pub const USUAL_PARALLEL: usize = 32;
/// Each `ssh` takes three descriptors, of the 1,024 that a process usually may have.
pub const MOST_PARALLEL: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    pub machines: Machines,
    pub folder: PathBuf,
    /// Also run the quick measurement, where there is a clscope to do so.
    pub measure: bool,
    /// How long one machine may take in all.
    pub node_timeout: Duration,
    /// How long a machine's clscope lets a driver go without progress.
    pub driver_timeout: Duration,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Machines {
    Ssh {
        hosts: Hosts,
        parallel: usize,
    },
    /// The nodes that `srun` takes when it is given these options.
    Slurm {
        options: Vec<String>,
    },
}

/// What stops a whole collection. One machine's failure is an [`Outcome`].
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Folder(#[from] WriteError),
    #[error("there is no {0} on the PATH")]
    NoProgram(&'static str),
    #[error("cannot start {program}: {source}")]
    Start { program: &'static str, source: io::Error },
    #[error("no node answered. {0}")]
    NoNodes(String),
}

pub fn usual_node_timeout(measure: bool) -> Duration {
    Duration::from_secs(if measure { 600 } else { 60 })
}

/// Returns when every machine has its file and no `ssh` or `srun` is left. A cancellation before the first answer
/// leaves the folder as it was.
pub fn run(job: &Job, progress: &Progress, on_event: &mut (dyn FnMut(Event) + Send)) -> Result<(), Error> {
    let folder = Folder::prepare(&job.folder)?;
    let on_event = Mutex::new(on_event);
    let tell = |event| on_event.lock().unwrap_or_else(PoisonError::into_inner)(event);
    let script = script::text(job, fastrand::u32(..));
    let run = Run { job, script, progress, folder, tell: &tell, heard: Mutex::default() };
    let all = match &job.machines {
        Machines::Ssh { hosts, parallel } => {
            ssh::collect(&run, hosts, *parallel).map(|()| hosts.names().into())?
        }
        Machines::Slurm { options } => slurm::collect(&run, options)?,
    };
    // Without a record, a machine that hung would be missing from the fleet, or pass on its earlier file.
    let heard = run.heard.into_inner().unwrap_or_else(PoisonError::into_inner);
    for host in all.iter().filter(|host| !heard.is_empty() && !heard.contains(*host)) {
        run.folder.save(host, Profile::of_failed_host(host, HostFailureKind::NotReached, CANCELLED), false);
    }
    Ok(())
}

/// What both ways of reaching machines work with.
struct Run<'a> {
    job: &'a Job,
    script: String,
    progress: &'a Progress,
    folder: Folder,
    tell: &'a (dyn Fn(Event) + Sync),
    heard: Mutex<HashSet<String>>,
}

impl Run<'_> {
    /// Saves a machine's profile, or the record of its failure, and reports it.
    fn deliver(&self, host: &str, profile: Profile) {
        self.heard.lock().unwrap_or_else(PoisonError::into_inner).insert(host.into());
        (self.tell)(Event::Arrived(self.folder.save(host, profile, self.job.measure)));
    }
}
