//! Drivers that work alone, as clscope loads them, but not side by side, as other programs do.

use std::collections::BTreeSet;

use super::drivers::account;
use super::setup::Setup;
use super::{layers, loader};
use crate::doctor::diagnosis::Severity::Broken;
use crate::doctor::diagnosis::{Cause, Finding};
use crate::doctor::fix::{quoted, quoted_path};
use crate::probe::drivers::Place;
use crate::probe::loader::{Setting, only_driver};
use crate::probe::trial::Conduct;
use crate::text::counted;

pub fn findings(setup: &Setup) -> Vec<Finding> {
    let vanishing =
        setup.facts.vanishing().into_iter().filter(|index| setup.offers[*index].repeats.is_none());
    vanishing.map(|index| vanishes(setup, index)).chain(clash(setup)).collect()
}

fn names(setup: &Setup, drivers: &BTreeSet<usize>, separator: &str) -> String {
    drivers
        .iter()
        .filter_map(|index| Some(setup.offers.get(*index)?.name()))
        .collect::<Vec<_>>()
        .join(separator)
}

/// A command that makes this shell's programs load only this driver.
fn command_to_load_only(setup: &Setup, index: usize) -> Option<String> {
    let (driver, rules) = (setup.facts.drivers.get(index)?, &setup.facts.rules);
    if let (Place::File(path), true) = (&driver.entry.place, rules.is_ocl_icd()) {
        return Some(format!("export {}={}", Setting::Vendors.name(), quoted_path(path)));
    }
    let library = driver.library().filter(|library| rules.can_load_alone(library))?;
    let assignments = only_driver(library).map(|(name, _)| format!("{name}={}", quoted(library)));
    Some(format!("export {}", assignments.join(" ")))
}

const ONE_AT_A_TIME: &str = "Give each program one of them through OCL_ICD_VENDORS, or remove the one \
                             that you do not need. Two builds of LLVM in one process are a common cause.";

fn vanishes(setup: &Setup, index: usize) -> Finding {
    let (facts, name) = (setup.facts, setup.offers[index].name());
    let driver = &facts.drivers[index];
    let losing = facts.pairs.iter().filter(|pair| {
        pair.drivers.contains(&index)
            && pair.trial.start_error.is_none()
            && driver.loses_devices_in(&pair.trial)
    });
    let rivals: BTreeSet<usize> =
        losing.flat_map(|pair| pair.drivers).filter(|other| *other != index).collect();
    let (title, advice) = match rivals.is_empty() {
        true => (
            format!("{name} works alone, but other programs will not see it"),
            "No one other driver is to blame. Check that its entry is plain text, in the \
             folder that this loader reads.",
        ),
        false => (format!("{name} vanishes beside {}", names(setup, &rivals, " or ")), ONE_AT_A_TIME),
    };
    let alone = format!("Alone, it lists {}.", counted(driver.alone.devices().count(), "device"));
    let left: Vec<&str> = facts.together.platforms.iter().map(|platform| platform.name()).collect();
    let left = if left.is_empty() { "none".into() } else { left.join(", ") };
    let together = format!(
        "With all drivers loaded, as in other programs, its devices are missing. Platforms then: {left}."
    );
    let finding =
        Finding::new(Cause::DriverVanishes, Broken, title).seen([driver.entry_evidence(), alone, together]);
    finding.about([index]).advise(advice).suggest(command_to_load_only(setup, index))
}

fn clash(setup: &Setup) -> Option<Finding> {
    let facts = setup.facts;
    let incident =
        facts.together.fatal().filter(|_| facts.fail_only_together() && loader::faulty(facts).is_none())?;
    if setup.offers.iter().flat_map(|offer| offer.incidents()).any(|told| told.is_fatal()) {
        return None;
    }
    let hangs = incident.conduct == Conduct::Hung;
    if !facts.isolates || facts.drivers.len() < 2 {
        let (cause, title) = if hangs {
            (Cause::DriverHangs, "A driver hangs")
        } else {
            (Cause::DriverCrashes, "A driver crashes")
        };
        let finding = Finding::new(cause, Broken, title)
            .at(Cause::DriversClash.link())
            .seen(account("It", incident))
            .seen(layers::also_suspect(facts));
        return Some(
            finding.advise("It could not be told which one. Update the drivers, or switch them off in turn."),
        );
    }
    let failing = facts.pairs.iter().filter(|pair| pair.trial.fatal().is_some());
    let couples: BTreeSet<BTreeSet<usize>> = failing.map(|pair| pair.drivers.into()).collect();
    let parties: BTreeSet<usize> = couples.iter().flatten().copied().collect();
    let who = if couples.len() == 1 { names(setup, &parties, " and ") } else { "The drivers".into() };
    let title = format!("{who} {} when loaded together", if hangs { "hang" } else { "crash" });
    let finding = Finding::new(Cause::DriversClash, Broken, title)
        .seen(["No driver does so alone.".into()])
        .seen(account("With all drivers loaded, as in other programs, one", incident))
        .seen(
            couples.iter().map(|couple| format!("These two are enough: {}.", names(setup, couple, " and "))),
        );
    let keeper =
        parties.iter().find(|index| setup.offers.get(**index).is_some_and(|offer| offer.usable() > 0));
    Some(
        finding
            .advise(ONE_AT_A_TIME)
            .suggest(keeper.and_then(|index| command_to_load_only(setup, *index)))
            .about(parties),
    )
}
