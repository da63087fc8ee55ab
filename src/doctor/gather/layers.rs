//! Tells a layer's faults from the drivers'. A layer is in every trial, so its fault looks like each driver's.

use std::path::Path;

use super::runner::{Depth, TrialRunner};
use super::{kernels, libraries, os};
use crate::doctor::facts::{Driver, Facts};
use crate::probe::drivers::{Entry, Load};
use crate::probe::loader::Rules;
use crate::probe::trial::{Incident, Trial};

pub fn installed(rules: &Rules) -> Vec<Driver> {
    let layer = |entry: Entry| Driver {
        editable: os::is_editable(&entry.place),
        file: entry.library.as_ref().ok().and_then(|library| libraries::find(library, None)),
        dependency: None,
        alone: Trial::default(),
        entry,
    };
    rules.layers().into_iter().map(layer).collect()
}

/// A bare name may be anywhere that the dynamic linker looks, so it is never called missing.
pub fn missing(layers: &[Driver]) -> Vec<String> {
    let is_missing = |layer: &&str| Path::new(layer).components().count() > 1 && !Path::new(layer).exists();
    layers.iter().filter_map(Driver::library).filter(is_missing).map(String::from).collect()
}

/// A crash, a hang or a failed kernel that does not come without layers. Each layer is then given that trial
/// by itself, and the runner is left without layers, so that the drivers can be judged on their own.
pub fn find_fault(facts: &mut Facts, runner: &mut TrialRunner) -> Option<Incident> {
    let Facts { layers, drivers, together, isolates, .. } = facts;
    let alone = drivers.iter().filter(|_| *isolates);
    let alone = alone.filter_map(|it| Some((Load::Alone(it.library()?.into()), it.alone.breakdown()?)));
    let struck = alone.chain(together.breakdown().map(|incident| (Load::Installed, incident)));
    let struck: Vec<(Load, Incident)> = struck.filter(|_| !layers.is_empty()).collect();
    let without = |load: &Load| Load::WithoutLayers(Box::new(load.clone()));
    let controls = runner.try_all(struck.iter().map(|(load, _)| without(load)), Depth::Work);
    let (load, incident) = struck.into_iter().zip(controls).find_map(|((load, incident), control)| {
        let control = as_far_as(&incident, control, &without(&load), runner);
        (control.loader.is_some() && !control.repeats(&incident)).then_some((load, incident))
    })?;
    for layer in layers.iter_mut() {
        if let Some(library) = layer.library() {
            runner.keep_only_layer(Some(library));
            layer.alone = as_far_as(&incident, runner.try_one(load.clone(), Depth::Work), &load, runner);
        }
    }
    // A fault that does not come back with the same layer was chance, and says nothing about the layer.
    if matches!(&layers[..], [only] if !only.alone.repeats(&incident)) {
        runner.keep_all_layers();
        return None;
    }
    runner.keep_only_layer(None);
    Some(incident)
}

/// Goes on to run the kernel, if that is where the incident came.
fn as_far_as(incident: &Incident, mut trial: Trial, load: &Load, runner: &TrialRunner) -> Trial {
    kernels::run_in(&mut trial, load, runner, |_| !incident.is_fatal());
    trial
}
