//! Gets the sound drivers' platforms from a Windows loader that crashed or hung while it loaded them all.

use super::drivers::Load;
use super::protocol::Survey;
use super::supervisor::{Job, Supervisor};
use super::trial::Incident;
use super::{Options, Variable};

/// More libraries than any machine has drivers and layers.
const ATTEMPTS: usize = 16;

pub struct Rescue {
    /// Each library that broke the loading, and how.
    pub left_out: Vec<(String, Incident)>,
    /// One for each platform that remains.
    pub(super) jobs: Vec<Job>,
}

/// Leaves out the library that was being loaded, until the loading ends well. Gives nothing if it never does.
pub fn rescue(options: Options, variables: &[Variable]) -> Option<Rescue> {
    let mut left_out: Vec<(String, Incident)> = Vec::new();
    for _ in 0..ATTEMPTS {
        let mut supervisor = Supervisor::new(options, variables);
        let libraries = left_out.iter().map(|(library, _)| library.clone()).collect();
        supervisor.add(Load::Except(libraries), Survey { platform: Some(0), ..Survey::default() });
        supervisor.run(|_| {});
        let first = supervisor.jobs.first()?;
        match first.loading_fault() {
            Some(incident) => left_out.push((first.findings.loading.clone()?, incident.clone())),
            None => return Some(Rescue { left_out, jobs: supervisor.jobs }),
        }
    }
    None
}
