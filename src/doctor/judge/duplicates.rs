//! Entries that name a library which an earlier entry names too. ocl-icd then lists its platform once for each.

use super::setup::{Offer, Setup};
use crate::doctor::diagnosis::{Cause, Finding, Severity};
use crate::doctor::facts::Driver;
use crate::probe::drivers::Place;
use crate::text::counted;

pub fn findings(setup: &Setup) -> Vec<Finding> {
    let of = |(index, offer)| Some(duplicate(setup, offer)?.about([index]));
    setup.offers.iter().enumerate().filter_map(of).collect()
}

fn duplicate(setup: &Setup, offer: &Offer) -> Option<Finding> {
    let original = &setup.offers[offer.repeats?];
    let (drivers, (_, platform)) = ([original.driver?, offer.driver?], original.platforms.first()?);
    let listed = setup.facts.together.platforms.iter().filter(|it| it.is_listing_of(platform)).count();
    let is_doubled = listed > original.platforms.len();
    let (severity, evidence, advice) = match drivers.map(|driver| &driver.entry.place) {
        _ if is_doubled => (
            Severity::Caution,
            format!(
                "With all drivers loaded, as in other programs, it gives {}.",
                counted(listed, "platform")
            ),
            "Programs that use every device will load each of its devices twice over. Set one entry aside.",
        ),
        [Place::File(_), Place::File(_)] => (
            Severity::Note,
            "This loader lists it once.".into(),
            "A program that brings another loader may list it twice. Set one entry aside.",
        ),
        // Windows registers a driver once for each adapter.
        _ => return None,
    };
    let title = format!("Two entries name the library of {}", original.name());
    let finding =
        Finding::new(Cause::DuplicateEntry, severity, title).seen(drivers.map(Driver::entry_evidence));
    Some(finding.seen([evidence]).advise(advice).suggest(setup.facts.switch_off(drivers[1])))
}
