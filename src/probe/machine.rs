//! Decides which workers read this machine, and makes one profile of what they find.
//!
//! A first worker, the scout, tells its loader to load nothing, and so learns which loader it is. If that
//! loader can load one driver alone, each driver gets a worker. Otherwise each platform gets one, which loads
//! all drivers. On Windows, those that break the loading are then left out one by one.

use std::cmp::Reverse;

use jiff::Timestamp;

use super::drivers::{Entry, Load};
use super::findings::Findings;
use super::loader::{Kind, Rules};
use super::protocol::Survey;
use super::rescue::{Rescue, rescue};
use super::supervisor::{Job, Supervisor};
use super::trial::Incident;
use super::{Address, Options, Probed, now};
use crate::catalog::Prop;
use crate::catalog::names::{CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU};
use crate::profile::{Origin, Platform, Profile, Provenance};

/// Reads every device. `on_update` gets the profile so far, whenever there is more to show.
pub fn probe(options: Options, mut on_update: impl FnMut(Profile)) -> Probed {
    let mut plan = Plan::new(options);
    let mut supervisor = Supervisor::new(options, &[]);
    plan.start(&mut supervisor);
    supervisor.run(|jobs| on_update(plan.probed(jobs).profile));
    if plan.rules.kind == Kind::Windows
        && let Some(fault) = supervisor.jobs.first().and_then(Job::loading_fault)
        && let Some(rescue) = rescue(options, &[])
    {
        plan.tell_of(&rescue, fault);
        supervisor.jobs = rescue.jobs;
    }
    if !plan.layers.is_empty() {
        plan.look_into_layers(&mut supervisor.jobs, options);
    }
    plan.probed(&supervisor.jobs)
}

struct Plan {
    scout: Findings,
    rules: Rules,
    /// The drivers to load alone. With none, they are loaded together.
    alone: Vec<String>,
    layers: Vec<Entry>,
    warnings: Vec<String>,
    time: Timestamp,
}

impl Plan {
    fn new(options: Options) -> Self {
        let mut scouts = Supervisor::new(options, &[]);
        // Elsewhere no loader can be kept from its drivers, so a scout would only take time.
        if cfg!(not(any(windows, target_os = "macos"))) {
            scouts.add(Load::Nothing, Survey { skip_devices: true, ..Survey::default() });
            scouts.run(|_| {});
        }
        let scout = scouts.jobs.pop().map(|job| job.findings).unwrap_or_default();
        let rules = Rules::of(scout.loader.as_ref());
        let mut warnings: Vec<String> = rules.misreading().iter().map(|it| format!("{it}.")).collect();
        let mut alone = Vec::new();
        for Entry { place, library } in rules.drivers() {
            match library {
                Ok(library) => alone.push(library),
                Err(why) => warnings.push(format!("The driver entry {place} {why}.")),
            }
        }
        if !scout.platforms.is_empty() || !alone.iter().all(|library| rules.can_load_alone(library)) {
            alone.clear();
        }
        Self { layers: rules.layers(), scout, rules, alone, warnings, time: now() }
    }

    fn start(&self, supervisor: &mut Supervisor) {
        if self.scout.loader_error.is_some() {
            return;
        }
        for library in &self.alone {
            supervisor.add(Load::Alone(library.clone()), Survey::default());
        }
        if self.alone.is_empty() {
            supervisor.add(Load::Installed, Survey { platform: Some(0), ..Survey::default() });
        } else if self.alone.len() > 1 && !self.layers.is_empty() {
            // A layer may change the order of platforms, which shows only when they are loaded together.
            supervisor.add(Load::Installed, Survey { skip_devices: true, ..Survey::default() });
        }
    }

    fn tell_of(&mut self, rescue: &Rescue, fault: &Incident) {
        for (library, incident) in &rescue.left_out {
            let is_layer = self.layers.iter().any(|layer| layer.library.as_ref() == Ok(library));
            let kind = if is_layer { "layer" } else { "driver" };
            let outcome = "The devices were read without it, and other programs may not get them";
            let said =
                incident.last_words.as_ref().map(|line| format!(" It said: {line}")).unwrap_or_default();
            self.warnings.push(format!("The {kind} {library} {}. {outcome}.{said}", incident.account));
        }
        // The fault did not come back.
        if rescue.left_out.is_empty() {
            self.warnings.push(format!("A driver {}.", fault.account));
        }
    }

    /// A layer's crash looks like a driver's, so the jobs that crashed or hung are tried without layers. One
    /// that found no device with them gives way to what it finds without.
    fn look_into_layers(&mut self, jobs: &mut Vec<Job>, options: Options) {
        let mut controls = Supervisor::new(options, &[]);
        let is_struck = |job: &Job| !job.survey.skip_devices && job.findings.fatal().is_some();
        let struck: Vec<usize> = (0..jobs.len()).filter(|index| is_struck(&jobs[*index])).collect();
        for Job { load, survey, .. } in struck.iter().map(|index| &jobs[*index]) {
            let survey = Survey { platform: survey.platform, ..Survey::default() };
            controls.add(Load::WithoutLayers(Box::new(load.clone())), survey);
        }
        controls.run(|_| {});
        let libraries: Vec<&str> = self.layers.iter().filter_map(|it| it.library.as_deref().ok()).collect();
        let who = match libraries[..] {
            [only] => format!("The layer {only}"),
            _ => format!("One of the layers {}", libraries.join(", ")),
        };
        // Those that the supervisor added for further platforms.
        let further = controls.jobs.split_off(struck.len());
        let was_unlisted = jobs.iter().all(|job| job.findings.platform_count.is_none());
        for (index, control) in struck.into_iter().zip(controls.jobs) {
            let job = &mut jobs[index];
            let Some(incident) = job.findings.fatal().filter(|_| control.is_sound()) else { continue };
            let is_lost = job.findings.platforms.values().all(|platform| platform.devices.is_empty());
            let outcome = match is_lost {
                true => "The devices were read without layers, and other programs may not get them",
                false => "That does not happen without layers",
            };
            self.warnings.push(format!("{who} {}. {outcome}.", incident.account));
            if is_lost {
                *job = control;
            }
        }
        if was_unlisted {
            jobs.extend(further);
        }
    }

    fn probed(&self, jobs: &[Job]) -> Probed {
        let mut loaders = [&self.scout].into_iter().chain(jobs.iter().map(|job| &job.findings));
        let mut profile = Profile {
            origin: Origin {
                source: Some(Provenance::Live),
                host: Some(gethostname::gethostname().to_string_lossy().into()),
                time: Some(self.time),
                system: Some(format!("{} {}", std::env::consts::OS, std::env::consts::ARCH)),
                loader: loaders.find_map(|findings| findings.loader.clone()),
                ..Origin::default()
            },
            ..Profile::default()
        };
        self.warnings.iter().for_each(|warning| profile.warn(warning));
        // A scout that got platforms met the same faults as the workers after it.
        if self.scout.platforms.is_empty() {
            self.scout.warnings.iter().for_each(|warning| profile.warn(warning));
        }
        let (order, jobs): (Vec<&Job>, Vec<&Job>) = jobs.iter().partition(|job| job.survey.skip_devices);
        // Where no worker gets further than a scout that failed, the drivers are not to blame.
        let is_loaders_fault = self.scout.fatal().is_some() && profile.origin.loader.is_none();
        let mut found: Vec<(Platform, Address)> = Vec::new();
        for job in jobs.into_iter().filter(|_| !is_loaders_fault) {
            let earlier = found.len();
            for (index, platform) in &job.findings.platforms {
                let is_same = |(known, _): &(Platform, _)| known.library == platform.library;
                if job.survey.driver.is_none() || !found[..earlier].iter().any(is_same) {
                    found.push((platform.clone(), Address { load: job.load.clone(), platform: *index }));
                } else if self.rules.is_ocl_icd() {
                    profile.warn(repeated(platform));
                }
            }
            job.findings.warnings.iter().for_each(|warning| profile.warn(warning));
        }
        if !self.alone.is_empty() && self.rules.sorts_platforms() {
            found.sort_by_key(|(platform, _)| Reverse(counts(platform)));
        }
        for together in order {
            let place = |own: &Platform| {
                let is_same = |it: &Platform| it.library == own.library && it.name() == own.name();
                together.findings.platforms.values().position(is_same).unwrap_or(usize::MAX)
            };
            found.sort_by_key(|(platform, _)| place(platform));
        }
        let (platforms, addresses) = found.into_iter().unzip();
        Probed { profile: Profile { platforms, ..profile }, addresses }
    }
}

fn repeated(platform: &Platform) -> String {
    let library = platform.library.as_deref().unwrap_or_default();
    format!("More than one entry names {library}, so other programs list its platform again.")
}

/// Its GPUs, CPUs and devices. A device of several types counts as each.
fn counts(platform: &Platform) -> [usize; 3] {
    let types = || platform.devices.iter().filter_map(|it| it.properties.flags(Prop::CL_DEVICE_TYPE));
    let count = |kind: u64| types().filter(|bits| bits & kind != 0).count();
    [count(CL_DEVICE_TYPE_GPU), count(CL_DEVICE_TYPE_CPU), platform.devices.len()]
}
