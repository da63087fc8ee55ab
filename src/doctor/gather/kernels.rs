//! Runs the self-test's first kernel on each device that gave a context. The result is entered in the
//! device, as it is in a measured profile.

use std::collections::BTreeMap;
use std::thread;

use super::runner::TrialRunner;
use crate::catalog::SelfTest;
use crate::doctor::facts::Facts;
use crate::measure::{Plan, Target, measure};
use crate::probe::Address;
use crate::probe::drivers::Load;
use crate::probe::trial::Trial;
use crate::profile::Platform;
use crate::progress::Progress;

pub fn run_kernels(facts: &mut Facts, runner: &TrialRunner) {
    let mut alone: BTreeMap<String, Trial> = (facts.drivers.iter())
        .filter_map(|driver| Some((driver.library()?.into(), driver.alone.clone())))
        .filter(|(_, trial): &(_, Trial)| !trial.platforms.is_empty())
        .collect();
    thread::scope(|scope| {
        for (library, trial) in &mut alone {
            scope.spawn(|| run_in(trial, &Load::Alone(library.clone()), runner, |_| true));
        }
    });
    for driver in &mut facts.drivers {
        if let Some(trial) = driver.library().and_then(|library| alone.get(library)) {
            driver.alone.clone_from(trial);
        }
    }
    let is_new = |platform: &Platform| {
        !alone.values().flat_map(|trial| &trial.platforms).any(|own| platform.is_listing_of(own))
    };
    run_in(&mut facts.together, &Load::Installed, runner, is_new);
}

pub fn run_in(trial: &mut Trial, load: &Load, runner: &TrialRunner, is_wanted: impl Fn(&Platform) -> bool) {
    let (plan, variables) = (Plan::of_tests(&[SelfTest::Runs], runner.timeout), runner.variables());
    let Trial { platforms, incidents, .. } = trial;
    for (number, platform) in platforms.iter_mut().enumerate().filter(|(_, it)| is_wanted(it)) {
        let address = Address { load: load.clone(), platform: number };
        for (index, device) in platform.devices.iter_mut().enumerate() {
            if !incidents.iter().any(|it| it.is_at_work_on((number, index))) {
                let target = Target { address: &address, index, device, variables: &variables };
                let measured = measure(target, &plan, &Progress::default(), |_| {});
                device.measured.tests = measured.unwrap_or_default().tests;
            }
        }
    }
}
