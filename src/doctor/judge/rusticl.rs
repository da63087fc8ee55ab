//! Rusticl lists only the devices of the Mesa drivers that `RUSTICL_ENABLE` names.

use std::collections::BTreeSet;

use super::setup::{Offer, Setup};
use crate::doctor::diagnosis::Severity::*;
use crate::doctor::diagnosis::{Cause, Finding};
use crate::doctor::family::Family;
use crate::doctor::fix::quoted;

const ON_THE_PROCESSOR: [&str; 3] = ["llvmpipe", "lp", "swrast"];
const ON_A_GPU: [&str; 11] = [
    "asahi",
    "freedreno",
    "iris",
    "msm",
    "nouveau",
    "panfrost",
    "panthor",
    "r600",
    "radeonsi",
    "v3d",
    "zink",
];

/// The items of the value that name a driver, as that driver and the item whole. Rusticl minds blanks and
/// case. A bare number is one more device of the driver before it, as in `radeonsi:0,2`.
fn items(value: &str) -> Vec<(&str, &str)> {
    let mut driver = "";
    let named = value.split(',').filter(|item| !item.is_empty()).map(|item| {
        if item.parse::<u8>().is_err() {
            driver = item.split(':').next().unwrap_or(item);
        }
        (driver, item)
    });
    named.filter(|(driver, _)| ON_THE_PROCESSOR.contains(driver) || ON_A_GPU.contains(driver)).collect()
}

fn is_on(setup: &Setup, driver: &str) -> bool {
    items(setup.facts.variable("RUSTICL_ENABLE").unwrap_or_default()).iter().any(|(on, _)| *on == driver)
}

/// The Mesa drivers that unlisted GPUs need and that `RUSTICL_ENABLE` does not name.
pub fn mesa_drivers_off(setup: &Setup) -> BTreeSet<&'static str> {
    let facts = setup.facts;
    let runs = setup.offers.iter().any(|it| it.family() == Some(Family::Rusticl) && !it.platforms.is_empty());
    let reachable = setup.unlisted.iter().filter(|gpu| {
        let node = gpu.render_node.as_ref().and_then(|path| facts.node(path));
        runs && facts.drives(Family::Rusticl, gpu) && node.is_some_and(|node| node.accessible)
    });
    reachable.filter_map(|gpu| gpu.mesa_driver()).filter(|driver| !is_on(setup, driver)).collect()
}

pub fn switched_off(setup: &Setup, offer: &Offer) -> Option<Finding> {
    let (enabled, wanted) = (setup.facts.variable("RUSTICL_ENABLE"), mesa_drivers_off(setup));
    // A GPU whose driver is named is missing for another reason, which has its own finding.
    let names_a_gpu = setup.unlisted.iter().filter_map(|gpu| gpu.mesa_driver()).any(|it| is_on(setup, it));
    let is_off = !wanted.is_empty() || offer.is_empty() && !names_a_gpu;
    if offer.family() != Some(Family::Rusticl) || offer.platforms.is_empty() || !is_off {
        return None;
    }
    let named = items(enabled.unwrap_or_default());
    let is_mistyped = enabled.is_some() && named.is_empty();
    let severity = match (wanted.is_empty(), setup.unlisted.is_empty(), setup.usable) {
        (true, true, 0) => Caution,
        (true, ..) if is_mistyped => Caution,
        (true, ..) => Note,
        _ if setup.unlisted.iter().all(|gpu| setup.is_spare(gpu)) => Note,
        _ => setup.loss_severity(),
    };
    let title = match enabled {
        Some(_) if is_mistyped => "RUSTICL_ENABLE names no Mesa driver",
        Some(_) if wanted.is_empty() => "RUSTICL_ENABLE names no device that Rusticl finds",
        _ => "Rusticl's devices are switched off",
    };
    let on_the_processor = wanted.is_empty().then_some(ON_THE_PROCESSOR[0]);
    let hint = match on_the_processor {
        Some(_) => "llvmpipe runs on the processor.",
        None => "For programs started from the desktop, put it in /etc/environment too.",
    };
    let kept = named.iter().filter(|(driver, _)| on_the_processor.is_none() || ON_A_GPU.contains(driver));
    let value: Vec<&str> = kept.map(|(_, item)| *item).chain(wanted).chain(on_the_processor).collect();
    let finding = Finding::new(Cause::RusticlOff, severity, title)
        .seen([enabled.map_or("RUSTICL_ENABLE is not set.".into(), |it| format!("RUSTICL_ENABLE={it}"))])
        .advise(format!(
            "Rusticl lists only devices of the Mesa drivers named there, with commas between them. {hint}"
        ));
    Some(finding.suggest(format!("export RUSTICL_ENABLE={}", quoted(&value.join(",")))))
}
