//! Platforms without devices, and devices that are hidden, unusable or listed twice.

use super::drivers::account;
use super::rusticl;
use super::setup::{Offer, Setup};
use crate::catalog::Prop;
use crate::compare::twins;
use crate::doctor::diagnosis::Severity::*;
use crate::doctor::diagnosis::{Cause, Finding};
use crate::doctor::family::{DeviceFilter, Family};
use crate::profile::{Class, Device, Located, Position, Profile, Support};

const COMPATIBILITY_PACK: &str = "OpenCLOn12";

pub fn findings(setup: &Setup) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, offer) in setup.offers.iter().enumerate() {
        let own = rusticl::switched_off(setup, offer)
            .or_else(|| empty(setup, offer))
            .into_iter()
            .chain(unusable(setup, offer));
        findings.extend(own.map(|finding| finding.about([index])));
    }
    findings.extend(setup.filters_in_force().filter_map(|it| filter(setup, it)));
    findings.extend(listed_twice(setup));
    findings
}

fn empty(setup: &Setup, offer: &Offer) -> Option<Finding> {
    let is_filtered = offer.family().is_some_and(|family| setup.filters(family).next().is_some());
    let (severity, advice) = match offer.family() {
        _ if !offer.is_empty() || is_filtered => return None,
        Some(Family::Clover) => {
            (Note, "Clover is Mesa's old driver, for some older AMD cards. It does no harm.")
        }
        Some(Family::Pocl) => (
            setup.loss_severity(),
            "PoCL should always offer the processor. Check that it can write to its \
             cache, ~/.cache/pocl or POCL_CACHE_DIR.",
        ),
        Some(family) if setup.unlisted.iter().any(|gpu| family.drives(gpu) && !setup.is_spare(gpu)) => {
            (Caution, "It cannot reach or does not support the GPU. See the finding on that GPU.")
        }
        _ => (
            Note,
            "It found no hardware that it supports. That does no harm, except to programs \
             that try only the first platform.",
        ),
    };
    let finding = Finding::new(Cause::PlatformEmpty, severity, format!("{} has no device", offer.name()));
    Some(
        finding
            .seen([format!(
                "{} gives a platform with an empty device list.",
                offer.library().unwrap_or("The driver")
            )])
            .advise(advice),
    )
}

/// Devices that are listed but refuse work. Crashes and hangs are reported in `drivers.rs` instead.
fn unusable(setup: &Setup, offer: &Offer) -> Vec<Finding> {
    let of_device = |(at, device): (_, &Device)| {
        let refusal = offer.failure_at_work(at).filter(|it| !it.is_fatal());
        let finding = Finding::new(
            Cause::DeviceUnusable,
            setup.loss_severity(),
            format!("{} is listed, but cannot be used", device.display_name()),
        );
        match refusal {
            Some(refusal) => Some(finding.seen(account("The driver", refusal)).advise(
                "It may be busy or out of memory, or the driver's compiler may be incomplete. \
                 Try again when it is idle, then reinstall the driver.",
            )),
            None => (device.properties.is_on(Prop::CL_DEVICE_AVAILABLE) == Support::No).then(|| {
                finding
                    .seen(["CL_DEVICE_AVAILABLE is false.".into()])
                    .advise("Another program may hold it, or it may be switched off.")
            }),
        }
    };
    offer.devices().filter_map(of_device).collect()
}

fn filter(setup: &Setup, DeviceFilter { variable: name, family, .. }: DeviceFilter) -> Option<Finding> {
    let value = setup.facts.variables.get(name)?;
    let own: Vec<usize> =
        (0..setup.offers.len()).filter(|index| setup.offers[*index].family() == Some(family)).collect();
    let offers = || own.iter().map(|index| &setup.offers[*index]);
    let has_hardware = family == Family::Pocl || setup.unlisted.iter().any(|gpu| family.drives(gpu));
    let loads = offers().any(|it| it.driver.is_none_or(|driver| driver.load_error().is_none()));
    let hides_all = has_hardware && loads && offers().all(|offer| offer.devices().next().is_none());
    let finding = match hides_all {
        true => Finding::new(
            Cause::DevicesHidden,
            setup.loss_severity(),
            format!("{name} is set, and its driver lists no device"),
        )
        .about(own),
        false => Finding::new(Cause::DevicesHidden, Note, format!("{name} limits which devices are listed")),
    };
    let advice =
        "Unset it to see them all. If a job scheduler set it, leave it, and ask the scheduler for devices.";
    Some(finding.seen([format!("{name}={value}")]).advise(advice).suggest(setup.facts.unset(name)))
}

fn listed_twice(setup: &Setup) -> Vec<Finding> {
    let platforms = setup.offers.iter().flat_map(|offer| &offer.platforms).map(|(_, it)| (*it).clone());
    let profile = Profile { platforms: platforms.collect(), ..Profile::default() };
    let mut sets = twins(&profile);
    // Microsoft's layer over Direct3D gives no PCI address, but the adapter's own name.
    let in_pack = |at: &Located| at.platform.name() == COMPATIBILITY_PACK;
    for copy in profile.devices().filter(in_pack) {
        let is_free = |position: Position| sets.iter().all(|set| !set.contains(&position));
        let mut others =
            profile.devices().filter(|at| !in_pack(at) && is_free(at.position) && is_free(copy.position));
        let is_same = |at: &Located| {
            let board = at.device.properties.text(Prop::CL_DEVICE_BOARD_NAME_AMD);
            [Some(at.device.name()), board].contains(&Some(copy.device.name()))
        };
        let original = others.find(is_same).map(|at| at.position);
        sets.extend(original.map(|original| vec![original, copy.position]));
    }
    let finding = |set: &Vec<Position>| {
        let copies: Vec<Located> = set.iter().filter_map(|position| profile.device(*position)).collect();
        let first = copies.first().filter(|at| at.device.class() == Some(Class::GPU))?;
        let advice = match copies.iter().any(in_pack) {
            true => {
                "One copy comes from Microsoft's OpenCL and OpenGL Compatibility Pack. Choose \
                 the maker's platform, or uninstall the pack."
            }
            false => {
                "Programs that use every device will load it twice over. Choose one platform \
                 in them, or remove one driver."
            }
        };
        let finding = Finding::new(
            Cause::ListedTwice,
            Note,
            format!("{} is listed more than once", first.device.display_name()),
        );
        Some(
            finding
                .seen(
                    copies
                        .iter()
                        .map(|at| format!("{} lists it as {}.", at.platform.name(), at.device.name())),
                )
                .advise(advice),
        )
    };
    sets.iter().filter_map(finding).collect()
}
