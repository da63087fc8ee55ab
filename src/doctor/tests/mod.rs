//! Machines that are not at hand. Their facts are made up: each starts healthy, and a test breaks one thing.

mod anonymous;
mod gpus;
mod loaders;
mod packages;
mod systems;

use super::diagnosis::Severity::*;
use super::diagnosis::{Cause, Diagnosis, Finding, Link, Severity, State};
use super::facts::{Driver, Enclosure, Facts, Gpu};
use super::{judge, judge_anonymously};
use crate::catalog::{Prop, SelfTest};
use crate::probe::drivers::{Entry, Place};
use crate::probe::trial::{Opening, Trial};
use crate::profile::measured::{TestOutcome, TestResult};

fn amd_desktop() -> Facts {
    serde_json::from_str(include_str!("../../../tests/fixtures/doctor/amd-desktop.json")).unwrap()
}

fn nvidia_server() -> Facts {
    serde_json::from_str(include_str!("../../../tests/fixtures/doctor/nvidia-server.json")).unwrap()
}

fn windows_laptop() -> Facts {
    serde_json::from_str(include_str!("../../../tests/fixtures/doctor/windows-laptop.json")).unwrap()
}

/// Drivers that were tried alone get on together.
fn examine(facts: &Facts) -> Diagnosis {
    let mut facts = facts.clone();
    if facts.isolates {
        facts.together.platforms = facts.drivers.iter().flat_map(|it| it.alone.platforms.clone()).collect();
    }
    let diagnosis = judge(&facts);
    let causes = |it: &Diagnosis| Vec::from_iter(it.findings.iter().map(|it| (it.cause, it.severity)));
    let anonymous = judge_anonymously(&facts);
    for finding in &anonymous.findings {
        let mut commands = finding.command.iter().chain(finding.otherwise.iter().map(|it| &it.command));
        assert!(!commands.any(|command| command.contains("private-")), "{finding:?}");
    }
    assert_eq!(causes(&anonymous), causes(&diagnosis), "{}", anonymous.to_text());
    let is_broken = diagnosis.chain.iter().any(|link| link.state == State::Broken);
    assert_eq!(diagnosis.is_healthy(), !is_broken, "{}", diagnosis.to_text());
    for finding in &diagnosis.findings {
        assert!(!finding.evidence.is_empty() && !finding.advice.is_empty(), "{finding:?}");
    }
    diagnosis
}

/// The first finding, which must be this one, and the only one that is as bad.
#[track_caller]
fn worst(facts: &Facts, cause: Cause, severity: Severity) -> Finding {
    let diagnosis = examine(facts);
    let top: Vec<_> = diagnosis
        .findings
        .iter()
        .filter(|it| it.severity <= severity)
        .map(|it| (it.cause, it.severity))
        .collect();
    assert_eq!(top, [(cause, severity)], "{}", diagnosis.to_text());
    diagnosis.findings[0].clone()
}

#[track_caller]
fn found(facts: &Facts, cause: Cause) -> Finding {
    let diagnosis = examine(facts);
    let finding = diagnosis.findings.iter().find(|finding| finding.cause == cause);
    finding.unwrap_or_else(|| panic!("no {cause:?} in {}", diagnosis.to_text())).clone()
}

/// The causes of its findings, none of which may be more than a note.
#[track_caller]
fn only_notes(facts: &Facts) -> Vec<Cause> {
    let diagnosis = examine(facts);
    assert!(diagnosis.verdict.starts_with("OpenCL works"), "{}", diagnosis.to_text());
    assert!(diagnosis.chain.iter().all(|link| matches!(link.state, State::Fine | State::NotChecked)));
    diagnosis.findings.iter().map(|finding| finding.cause).collect()
}

fn gpu(facts: &mut Facts) -> &mut Gpu {
    facts.gpus.as_mut().unwrap().last_mut().unwrap()
}

fn set(facts: &mut Facts, name: &str, value: &str) {
    facts.variables.insert(name.into(), value.into());
}

/// `system` is the IDs of os-release, and after a slash the release's code name.
fn move_to(facts: &mut Facts, system: &str) {
    let (ids, codename) =
        system.split_once('/').map_or((system, None), |(ids, name)| (ids, Some(name.into())));
    (facts.system.distribution, facts.system.codename) =
        (ids.split(' ').map(String::from).collect(), codename);
}

/// Enters what came of running a kernel on the first driver's devices.
fn ran(facts: &mut Facts, outcomes: [TestOutcome; 2]) {
    for (device, outcome) in facts.drivers[0].alone.platforms[0].devices.iter_mut().zip(outcomes) {
        device.measured.tests.insert(SelfTest::Runs, TestResult::new(outcome, None));
    }
}

/// A driver that gives no platform.
fn idle(place: Place, library: &str, opening: Option<Opening>) -> Driver {
    let (entry, alone) =
        (Entry { place, library: Ok(library.into()) }, Trial { opening, ..Trial::default() });
    Driver { entry, editable: false, file: None, dependency: None, alone }
}

fn idle_on_linux(library: &str, opening: Opening) -> Driver {
    idle(Place::File("/etc/OpenCL/vendors/extra.icd".into()), library, Some(opening))
}

#[test]
fn healthy_machines_get_only_notes() {
    assert_eq!(only_notes(&amd_desktop()), [Cause::RusticlOff]);
    assert_eq!(only_notes(&nvidia_server()), [Cause::DisplayOnlyAdapter]);
    assert_eq!(only_notes(&windows_laptop()), []);
}

#[test]
fn a_row_shows_how_far_its_driver_got() {
    let mut facts = nvidia_server();
    ran(&mut facts, [TestOutcome::Passed; 2]);
    facts.drivers.push(idle_on_linux("libx.so", Opening::Failed("libx.so: undefined symbol: y".into())));
    let diagnosis = examine(&facts);
    let states = |row: usize| diagnosis.drivers[row].steps().map(|(_, state)| state);
    assert_eq!(states(0), [State::Fine; 5]);
    assert_eq!(states(1)[..2], [State::Fine, State::Broken]);
    assert_eq!(states(1)[2..], [State::NotChecked; 3]);
    assert_eq!(diagnosis.chain.clone().map(|it| it.link), Link::ALL);
    assert_eq!(diagnosis.verdict, "2 usable devices. The library of extra.icd cannot be loaded.");
}

#[test]
fn the_last_link_is_fine_only_where_a_kernel_ran() {
    use TestOutcome::*;
    for (outcomes, state, usable) in [
        ([Passed, Skipped], State::Fine, 2),
        ([Skipped, Skipped], State::NotChecked, 2),
        ([Passed, Failed], State::Broken, 1),
        ([Failed, Failed], State::Broken, 0),
    ] {
        let mut facts = nvidia_server();
        ran(&mut facts, outcomes);
        let diagnosis = examine(&facts);
        assert_eq!((diagnosis.chain[6].state, diagnosis.usable_devices), (state, usable));
        assert_eq!(diagnosis.drivers[0].steps()[3..], [(Link::Device, State::Fine), (Link::Kernel, state)]);
    }
}

#[test]
fn a_device_of_unknown_kind_is_not_said_to_be_no_gpu() {
    let mut facts = amd_desktop();
    facts.drivers[0].alone.platforms[0].devices[0].properties.remove(Prop::CL_DEVICE_TYPE);
    let diagnosis = examine(&facts);
    assert_eq!((diagnosis.usable_gpus, &*diagnosis.verdict), (None, "OpenCL works: 1 usable device."));
}

#[test]
fn facts_survive_being_recorded() {
    let mut tried = nvidia_server();
    ran(&mut tried, [TestOutcome::Passed, TestOutcome::Failed]);
    for facts in [amd_desktop(), tried, windows_laptop()] {
        assert_eq!(serde_json::from_str::<Facts>(&crate::json::to_text(&facts)).unwrap(), facts);
    }
}

#[test]
fn knowing_nothing_is_not_healthy() {
    let mut facts = Facts::default();
    facts.bare.start_error = Some("Too many open files".into());
    assert_eq!(found(&facts, Cause::NoWorker).severity, Broken);
    assert_eq!(examine(&facts).chain[0].state, State::NotChecked);
}

#[test]
fn the_manual_lists_every_finding() {
    let manual = include_str!("../../../docs/doctor.md");
    for cause in Cause::ALL {
        assert_eq!(manual.matches(&format!("| `{}` |", cause.id())).count(), 1, "{cause:?}");
    }
}
