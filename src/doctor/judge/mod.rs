//! Turns [`Facts`] into a [`Diagnosis`], without looking at the machine. Each `findings` function holds the
//! rules for one part of the chain. A machine with no usable device always gets a finding that is broken.

mod chain;
mod clashes;
mod devices;
mod drivers;
mod entries;
mod hardware;
mod loader;
mod setup;
mod surroundings;

use super::diagnosis::{Cause, Diagnosis, Finding, Severity};
use super::facts::Facts;
use super::family::Family;
use super::fix::Package;
use crate::text::{counted, joined, printable};
use setup::Setup;

pub fn judge(facts: &Facts) -> Diagnosis {
    let setup = Setup::new(facts);
    let rules = [
        hardware::findings,
        loader::findings,
        entries::findings,
        drivers::findings,
        clashes::findings,
        devices::findings,
        surroundings::findings,
    ];
    let mut findings: Vec<Finding> = rules.iter().flat_map(|rule| rule(&setup)).collect();
    if setup.usable == 0 && findings.iter().all(|finding| finding.severity != Severity::Broken) {
        // Enabling Rusticl on the processor is a last resort, so it is the main fault only if no other is
        // found.
        match findings.iter_mut().find(|it| (it.cause, it.severity) == (Cause::RusticlOff, Severity::Caution))
        {
            Some(finding) => finding.severity = Severity::Broken,
            None => findings.push(no_device(facts)),
        }
    }
    findings.sort_by_key(|finding| (finding.severity, finding.link));
    let drivers = chain::rows(&setup, &findings);
    let system = [Some(facts.system.name.clone()), facts.system.architecture.map(|it| it.to_string())];
    Diagnosis {
        verdict: verdict(setup.usable, &findings),
        system: printable(&joined(system)).into(),
        usable_devices: setup.usable,
        chain: chain::links(&setup, &drivers, &findings),
        drivers,
        findings,
    }
}

fn verdict(usable: usize, findings: &[Finding]) -> String {
    let problems: Vec<&Finding> = findings.iter().filter(|it| it.severity != Severity::Note).collect();
    let devices = if usable == 0 { "No usable device".into() } else { counted(usable, "usable device") };
    match problems[..] {
        [] => format!("OpenCL works: {devices}."),
        [only] => format!("{devices}. {}.", only.title),
        [worst, ..] => format!("{devices}. {} (and {} more).", worst.title, problems.len() - 1),
    }
}

fn no_device(facts: &Facts) -> Finding {
    Finding::new(Cause::NoDevice, Severity::Broken, "No driver offers a device")
        .seen([format!("{} tried.", counted(facts.drivers.len(), "driver"))])
        .advise("Install the OpenCL driver for your hardware, or PoCL to use the processor.")
        .suggest(
            facts
                .install(Package::Pocl)
                .filter(|_| !facts.drivers.iter().any(|it| it.family() == Some(Family::Pocl))),
        )
}
