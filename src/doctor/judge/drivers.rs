//! Drivers that load, and then crash, hang, fail or offer no platform.

use super::loader;
use super::setup::{Offer, Setup};
use crate::doctor::diagnosis::Severity::*;
use crate::doctor::diagnosis::{Cause, Finding, Link};
use crate::doctor::facts::Driver;
use crate::doctor::family::Family;
use crate::probe::trial::{Conduct, Incident, Opening, Stage};

const INCIDENTS_SHOWN: usize = 3;

pub fn findings(setup: &Setup) -> Vec<Finding> {
    // A faulty loader makes every driver's trial fail, which is not the drivers' fault.
    if loader::faulty(setup.facts).is_some() {
        return Vec::new();
    }
    let of = |(index, offer): (usize, &Offer)| {
        Some(malfunction(setup, offer).or_else(|| no_platform(setup, offer))?.about([index]))
    };
    setup.offers.iter().enumerate().filter(|(_, offer)| offer.repeats.is_none()).filter_map(of).collect()
}

/// Lines of evidence.
pub fn account(who: &str, incident: &Incident) -> impl Iterator<Item = String> + use<> {
    let said = incident.last_words.as_ref().map(|words| format!("It said: {words}"));
    [format!("{who} {}.", incident.account)].into_iter().chain(said)
}

fn malfunction(setup: &Setup, offer: &Offer) -> Option<Finding> {
    let (facts, name) = (setup.facts, offer.name());
    let is_grave =
        |it: &&Incident| it.is_fatal() || matches!(it.stage, Stage::Loading | Stage::ListingDevices);
    let incidents: Vec<&Incident> = offer.incidents().filter(is_grave).collect();
    let first = incidents.first()?;
    let (cause, verb) = match first.conduct {
        Conduct::Crashed => (Cause::DriverCrashes, "crashes"),
        Conduct::Hung => (Cause::DriverHangs, "hangs"),
        Conduct::Failed => (Cause::DriverFails, "fails"),
    };
    let (link, when) = match first.stage {
        Stage::Loading => (Link::Library, "as it loads"),
        Stage::ListingDevices => (Link::Platform, "when asked for its devices"),
        Stage::Querying if first.device.is_none() => (Link::Platform, "when asked about itself"),
        Stage::Querying => (Link::Device, "when asked about a device"),
        Stage::Working => (Link::Device, "when given work"),
    };
    let spreads = facts.together.fatal().is_some_and(|it| it.stage == Stage::Loading) && first.is_fatal();
    let spreads =
        spreads.then(|| "With all drivers loaded, as in other programs, no device is listed at all.".into());
    let timeout_hint =
        if first.conduct == Conduct::Hung { " If it is only slow, try a longer --timeout." } else { "" };
    let finding = Finding::new(cause, Broken, format!("{name} {verb} {when}"))
        .at(link)
        .seen(offer.driver.map(Driver::entry_evidence))
        .seen(incidents.iter().take(INCIDENTS_SHOWN).flat_map(|it| account("It", it)))
        .seen(spreads)
        .advise(format!(
            "Update or reinstall the driver. Until then, switching it off keeps it out of \
         other programs.{timeout_hint}"
        ));
    Some(finding.suggest(offer.driver.and_then(|driver| facts.switch_off(driver))))
}

fn no_platform(setup: &Setup, offer: &Offer) -> Option<Finding> {
    let driver =
        offer.driver.filter(|it| it.alone.opening == Some(Opening::Driver) && offer.platforms.is_empty())?;
    // Where drivers share a process, a platform may not be traceable to the library that was registered.
    let is_untraced =
        setup.offers.iter().any(|offer| offer.driver.is_none()) || setup.facts.together.fatal().is_some();
    if setup.facts.bare.loader.is_none() || !setup.facts.isolates && is_untraced {
        return None;
    }
    let (severity, advice) = match offer.family() {
        Some(family @ (Family::Nvidia | Family::Amd | Family::IntelGpu)) => {
            match setup.unlisted.iter().any(|gpu| family.drives(gpu)) {
                true => (
                    Caution,
                    "It does this when it cannot reach a GPU that it supports. See the finding on that GPU.",
                ),
                false => (Note, "It does this when there is no GPU that it supports, and does no harm."),
            }
        }
        _ => (Caution, "Some drivers do this when their hardware is absent. Otherwise, reinstall it."),
    };
    let finding =
        Finding::new(Cause::NoPlatform, severity, format!("{} loads, but offers no platform", offer.name()));
    Some(finding.seen([driver.entry_evidence()]).advise(advice))
}
