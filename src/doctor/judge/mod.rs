//! Turns [`Facts`] into a [`Diagnosis`], without looking at the machine. Each `findings` function holds the
//! rules for one part of the chain. A machine with no usable device always gets a finding that is broken.

mod chain;
mod clashes;
mod devices;
mod drivers;
mod duplicates;
mod entries;
mod hardware;
mod kernels;
mod layers;
mod loader;
mod repair;
mod rusticl;
mod settings;
mod setup;
mod shadows;
mod supply;
mod surroundings;

use super::diagnosis::{Cause, Diagnosis, Finding, Severity};
use super::facts::Facts;
use super::family::Family;
use super::packages::Package;
use crate::catalog::Prop;
use crate::catalog::names::CL_DEVICE_TYPE_CPU;
use crate::profile::{Class, Device, Support};
use crate::text::{counted, joined, printable};
use setup::Setup;

pub fn judge(facts: &Facts) -> Diagnosis {
    let setup = Setup::new(facts);
    let rules = [
        hardware::findings,
        loader::findings,
        layers::findings,
        settings::findings,
        entries::findings,
        duplicates::findings,
        drivers::findings,
        clashes::findings,
        devices::findings,
        kernels::findings,
        surroundings::findings,
    ];
    let mut findings: Vec<Finding> = rules.iter().flat_map(|rule| rule(&setup)).collect();
    shadows::explain(&setup, &mut findings);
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
    let devices = setup.offers.iter().flat_map(|offer| offer.usable_devices());
    let usable_gpus = devices.map(|device| is_gpu(device).map(usize::from)).sum();
    Diagnosis {
        verdict: verdict(setup.usable, usable_gpus, &findings),
        system: printable(&joined(system)).into(),
        usable_devices: setup.usable,
        usable_gpus,
        chain: chain::links(&setup, &drivers, &findings),
        drivers,
        findings,
    }
}

/// A simulator such as Oclgrind claims to be of every type, and is no GPU.
fn is_gpu(device: &Device) -> Option<bool> {
    let is_processor =
        device.properties.has_any_flag(Prop::CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU) == Support::Yes;
    Some(device.class()? == Class::GPU && !is_processor)
}

fn verdict(usable: usize, gpus: Option<usize>, findings: &[Finding]) -> String {
    let problems: Vec<&Finding> = findings.iter().filter(|it| it.severity != Severity::Note).collect();
    let devices = match (usable, gpus) {
        (0, _) => "No usable device".into(),
        (_, Some(0)) => format!("{}, but no GPU", counted(usable, "usable device")),
        _ => counted(usable, "usable device"),
    };
    match problems[..] {
        [] if gpus == Some(0) => format!("{devices}."),
        [] => format!("OpenCL works: {devices}."),
        [only] => format!("{devices}. {}.", only.title),
        [worst, ..] => {
            format!("{devices}. {} (and {}).", worst.title, counted(problems.len() - 1, "more finding"))
        }
    }
}

fn no_device(facts: &Facts) -> Finding {
    Finding::new(Cause::NoDevice, Severity::Broken, "No driver offers a device")
        .seen([format!("{} tried.", counted(facts.drivers.len(), "driver"))])
        .advise("Install the OpenCL driver for your hardware, or PoCL to use the processor.")
        .suggest(
            facts
                .install(Package::Driver(Family::Pocl))
                .filter(|_| !facts.drivers.iter().any(|it| it.family() == Some(Family::Pocl))),
        )
}
