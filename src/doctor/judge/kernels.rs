//! Devices that give a context and build a kernel, and then do not run it, or run it wrongly.

use super::layers;
use super::setup::{Offer, Setup};
use crate::catalog::SelfTest;
use crate::doctor::diagnosis::{Cause, Finding, Severity};
use crate::doctor::facts::Driver;
use crate::profile::Device;
use crate::profile::measured::{TestOutcome, TestResult};

/// What came of running a kernel on it, if that was tried or passed over.
pub fn result(device: &Device) -> Option<&TestResult> {
    device.measured.tests.get(&SelfTest::Runs)
}

pub fn has_outcome(device: &Device, outcome: TestOutcome) -> bool {
    result(device).is_some_and(|result| result.outcome == outcome)
}

/// One for each driver, however many of its devices fail.
pub fn findings(setup: &Setup) -> Vec<Finding> {
    let of = |(index, offer)| Some(failure(setup, offer)?.about([index]));
    setup.offers.iter().enumerate().filter_map(of).collect()
}

fn failure(setup: &Setup, offer: &Offer) -> Option<Finding> {
    let failed: Vec<_> = offer.ready().filter(|(_, it)| has_outcome(it, TestOutcome::Failed)).collect();
    let title = match failed[..] {
        [] => return None,
        [(_, only)] => format!("{} does not run a kernel", only.name()),
        _ => format!("{} devices of {} do not run a kernel", failed.len(), offer.name()),
    };
    let account = |((_, index), device): &(_, &Device)| {
        let why = result(device).and_then(|it| it.detail.as_deref()).unwrap_or("the test failed");
        format!("On device {index}, {}, {}.", device.name(), why.trim_end_matches('.'))
    };
    let finding = Finding::new(Cause::KernelFails, Severity::Broken, title)
        .seen(offer.driver.map(Driver::entry_evidence))
        .seen(failed.iter().map(account))
        .seen(layers::also_suspect(setup.facts));
    Some(finding.advise(
        "Programs that only list devices show nothing wrong. Update the driver, or go back to the last version \
         that worked. If it hung on a very busy machine, try again later, or with a longer --timeout.",
    ))
}
