//! Layers, which stand between programs and the drivers.

use super::drivers::account;
use super::setup::Setup;
use crate::doctor::diagnosis::Severity::*;
use crate::doctor::diagnosis::{Cause, Finding};
use crate::doctor::facts::{Driver, Facts};
use crate::doctor::fix::remove_from_registry;
use crate::probe::drivers::Place;

pub fn findings(setup: &Setup) -> Vec<Finding> {
    let facts = setup.facts;
    faulty(facts).or_else(|| missing(facts)).or_else(|| present(setup)).into_iter().collect()
}

/// Says where each layer comes from, and offers to do without them.
fn about(facts: &Facts, layers: &[&Driver], finding: Finding) -> Finding {
    let removal = |layer: &&Driver| match layer.entry.place {
        // A layer's number in the registry is its priority, and none switches it off.
        Place::Registry { .. } => remove_from_registry(layer),
        _ => facts.switch_off(layer),
    };
    let mut commands: Vec<String> = layers.iter().filter_map(removal).collect();
    commands.dedup();
    let command = Some(commands.join("; ")).filter(|command| !command.is_empty());
    finding.seen(layers.iter().map(|layer| layer.entry_evidence())).suggest(command)
}

fn faulty(facts: &Facts) -> Option<Finding> {
    let incident = facts.layer_fault.as_ref()?;
    let (mut guilty, others): (Vec<&Driver>, _) =
        facts.layers.iter().partition(|it| it.alone.repeats(incident));
    if guilty.is_empty() {
        guilty = others;
    }
    let title = if incident.is_fatal() {
        "A layer brings programs down"
    } else {
        "A layer keeps kernels from working"
    };
    let finding = about(facts, &guilty, Finding::new(Cause::LoaderFault, Broken, title))
        .seen(account("With it, the trial", incident))
        .seen(["That does not happen without layers, which is how the drivers were then tried.".into()]);
    Some(finding.advise("Update the layer, or do without it."))
}

fn missing(facts: &Facts) -> Option<Finding> {
    let is_missing = |layer: &&Driver| {
        layer.library().is_none_or(|library| facts.missing_layers.iter().any(|missing| missing == library))
    };
    let missing: Vec<&Driver> = facts.layers.iter().filter(is_missing).collect();
    let title = format!("{} names a layer that is missing", missing.first()?.entry.place);
    let finding = about(facts, &missing, Finding::new(Cause::LayerMissing, Caution, title));
    Some(
        finding
            .advise("The loader passes over it without a word. Correct the path, or do without the layer."),
    )
}

fn present(setup: &Setup) -> Option<Finding> {
    let layers: Vec<&Driver> = setup.facts.layers.iter().collect();
    let title = match &layers.first()?.entry.place {
        Place::Variable(name) => format!("{name} adds layers"),
        _ => "Layers are installed".into(),
    };
    let finding = about(setup.facts, &layers, Finding::new(Cause::Layers, setup.setting_severity(), title));
    Some(finding.advise("A layer can hide devices and change what they report, here as in other programs."))
}

/// Layers that no trial can leave out, for a finding on a fault that cannot be traced.
pub fn also_suspect(facts: &Facts) -> impl Iterator<Item = String> {
    let registered = facts.layers.iter().filter(|layer| matches!(layer.entry.place, Place::Registry { .. }));
    registered.map(|layer| format!("A layer may be at fault instead: {}", layer.entry_evidence()))
}
