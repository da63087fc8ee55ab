//! Within one kind of node, finds the devices that report something else than their peers, and groups the rest.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::inventory::{Inventory, Model, Models};
use super::kinds::{Kind, is_common, is_crowd};
use super::reason::{self, Concern, Reason, listed};
use super::roster::Member;
use super::{gathered, health};
use crate::catalog::{Prop, Unit};
use crate::compare::{Cell, Difference, alike, reported_differences};
use crate::profile::{Class, Located, Position};
use crate::text::{counted, hosts, joined, printable};

/// A set of devices is held against so many of the commonest. It keeps the work linear.
const MOST_TRIED: usize = 8;
/// Firmware and the kernel each keep a little memory, and not quite the same on every machine.
const MEMORY_SLACK: f64 = 0.02;
/// A smaller size is fixed by the chip.
const LEAST_MEMORY: f64 = (128 << 20) as f64;

pub struct Verdicts {
    /// Each with its machine's index in the roster.
    pub reasons: Vec<(usize, Reason)>,
    /// All the kind's machines, parted by what they report, with a description.
    pub groups: Vec<(Vec<usize>, String)>,
}

/// Devices of one model that report the same.
struct Variant<'a> {
    /// Each with its machine, in the roster's order.
    devices: Vec<(usize, Located<'a>)>,
    /// A few that between them say all that any says.
    examples: Vec<Located<'a>>,
}

pub fn judge(kind: &Kind, members: &[Member], inventories: &[Inventory], models: &Models) -> Verdicts {
    let mut reasons = Vec::new();
    let mut has: BTreeMap<usize, BTreeSet<usize>> =
        kind.members.iter().map(|it| (*it, BTreeSet::new())).collect();
    // For each variant that is no odd one: its driver, and what else sets it off from the commonest.
    let mut accepted: Vec<(Option<String>, Option<String>)> = Vec::new();
    let mut series: HashMap<&str, usize> = HashMap::new();
    kind.members.iter().for_each(|it| *series.entry(&members[*it].series).or_default() += 1);
    let mut in_order: Vec<Model> = kind.counts.keys().copied().collect();
    in_order.sort_by_key(|model| models.is_processor(*model));
    for model in in_order {
        let of_machine = |&index: &usize| {
            inventories[index]
                .of(model)
                .iter()
                .filter_map(move |it| Some((index, members[index].profile.device(*it)?)))
        };
        let variants = variants(kind.members.iter().flat_map(of_machine).collect());
        let Some(commonest) = variants.first() else { continue };
        let (usual_count, mut usual) = (commonest.machines().len(), Vec::<&Variant>::new());
        for variant in &variants {
            let machines = variant.machines();
            let nearest = usual
                .iter()
                .take(MOST_TRIED)
                .map(|it| (*it, it.differences(variant)))
                .min_by_key(|it| it.1.len());
            let is_a_series = || {
                let own = gathered(&machines, |it| &members[**it].series);
                own.iter().any(|it| it.len() >= 2 && it.len() * 2 > series[members[*it[0]].series.as_str()])
            };
            let is_design = |(other, _): &(&Variant, _)| {
                let is_many = if other.driver() == variant.driver() { is_common } else { is_crowd };
                machines.len() * 2 > kind.members.len()
                    || is_many(machines.len(), usual_count)
                    || is_a_series()
            };
            match nearest {
                Some(nearest) if !is_design(&nearest) => {
                    let name = (kind.counts.len() > 1).then(|| models.name(model));
                    reasons.extend(
                        variant.reasons(nearest.1.into(), name, |index| inventories[index].of(model).len()),
                    );
                }
                nearest => {
                    let apart = nearest.filter(|(other, _)| other.driver() == variant.driver());
                    let words = apart.and_then(|(_, all)| {
                        Some(format!("{}: {}", all.first()?.row.label, all[0].after().describe()))
                    });
                    machines
                        .iter()
                        .filter_map(|it| has.get_mut(it).map(|own| own.insert(accepted.len())))
                        .for_each(drop);
                    accepted.push((variant.driver().map(|it| printable(it).into()), words));
                    usual.push(variant);
                }
            }
            reasons.extend(health::slow(&variant.devices));
        }
    }
    let describe = |machines: Vec<usize>| {
        let own = || has[&machines[0]].iter().map(|it| &accepted[*it]);
        let drivers: Vec<&String> =
            gathered(own().filter_map(|it| it.0.as_ref()), |it| *it).iter().map(|it| it[0]).collect();
        let drivers = (!drivers.is_empty())
            .then(|| format!("driver{} {}", if drivers.len() > 1 { "s" } else { "" }, listed(&drivers)));
        let parts = [Some(models.describe_counts(&kind.counts)), drivers].into_iter();
        let description = joined(parts.chain(own().take(MOST_TRIED).map(|it| it.1.clone())));
        (machines, description)
    };
    let groups =
        gathered(kind.members.iter().copied(), |index| &has[index]).into_iter().map(describe).collect();
    Verdicts { reasons, groups }
}

/// The commonest first. Of two that are as common, the one with the newer driver or more memory sets the rule.
fn variants<'a>(devices: Vec<(usize, Located<'a>)>) -> Vec<Variant<'a>> {
    let mut variants: Vec<Variant> = Vec::new();
    for set in alike(&devices.iter().map(|(_, at)| *at).collect::<Vec<_>>()) {
        let own = Variant {
            devices: set.members.iter().map(|index| devices[*index]).collect(),
            examples: set.examples.iter().take(MOST_TRIED).map(|index| devices[*index].1).collect(),
        };
        match variants.iter_mut().take(MOST_TRIED).find(|known| known.differences(&own).is_empty()) {
            Some(known) => known.devices.extend(own.devices),
            None => variants.push(own),
        }
    }
    variants.iter_mut().for_each(|it| it.devices.sort_by_key(|(machine, at)| (*machine, at.position)));
    let memory = |it: &Variant| it.examples[0].device.properties.int(Prop::CL_DEVICE_GLOBAL_MEM_SIZE);
    variants.sort_by(|a, b| {
        hosts::order(b.driver().unwrap_or_default(), a.driver().unwrap_or_default())
            .then(memory(b).cmp(&memory(a)))
    });
    variants.sort_by_cached_key(|it| Reverse((it.machines().len(), it.devices.len())));
    variants
}

/// Whether two sound machines of one build may differ so.
pub fn is_noise(difference: &Difference, class: Option<Class>) -> bool {
    let number = |cell: &Cell| Some(cell.number()?.value.as_f64());
    match difference.row.prop {
        // Drivers work out several limits from the memory's size.
        Some(prop) if prop.unit == Unit::Bytes => {
            let both = number(difference.before()).zip(number(difference.after()));
            both.is_some_and(|(a, b)| a >= LEAST_MEMORY && (a - b).abs() <= MEMORY_SLACK * a.max(b))
        }
        // Processors' drivers give the clock of the moment.
        Some(Prop::CL_DEVICE_MAX_CLOCK_FREQUENCY) => class == Some(Class::CPU),
        _ => false,
    }
}

impl Variant<'_> {
    fn machines(&self) -> Vec<usize> {
        self.devices.chunk_by(|a, b| a.0 == b.0).map(|run| run[0].0).collect()
    }

    fn driver(&self) -> Option<&str> {
        self.examples.iter().find_map(|at| at.device.properties.text(Prop::CL_DRIVER_VERSION))
    }

    /// From this one's values to the other's. Where some dumps say less than others, only some pairs show any.
    fn differences(&self, other: &Self) -> Vec<Difference> {
        let pairs = self.examples.iter().flat_map(|own| other.examples.iter().map(move |it| (*own, *it)));
        let real = |(own, other): (Located, Located)| {
            let mut all = reported_differences(own, other);
            all.retain(|difference| !is_noise(difference, own.device.class()));
            all
        };
        pairs.map(real).find(|all| !all.is_empty()).unwrap_or_default()
    }

    /// One for each of its machines. `count` gives how many devices of the model a machine has.
    fn reasons(
        &self,
        differences: Arc<[Difference]>,
        model: Option<&str>,
        count: impl Fn(usize) -> usize,
    ) -> Vec<(usize, Reason)> {
        let words = in_words(&differences);
        let reason = |own: &[(usize, Located)]| {
            let devices: Vec<Position> = own.iter().map(|(_, at)| at.position).collect();
            let which = if devices.len() < count(own[0].0) {
                Some(reason::devices(&devices))
            } else {
                model.map(String::from)
            };
            let text = which.map_or_else(|| words.clone(), |which| format!("{which}: {words}"));
            (
                own[0].0,
                Reason { devices, differences: differences.clone(), ..Reason::new(Concern::Differs, &text) },
            )
        };
        self.devices.chunk_by(|a, b| a.0 == b.0).map(reason).collect()
    }
}

/// Another driver explains whatever else differs. Otherwise a limit says more than a flag.
fn in_words(differences: &[Difference]) -> String {
    let is_driver = |it: &Difference| it.row.prop == Some(Prop::CL_DRIVER_VERSION);
    let first = differences.iter().min_by_key(|it| (!is_driver(it), it.after().number().is_none()));
    let Some(first) = first else { return "It reports something else than the others".into() };
    let (label, own, usual) = (&first.row.label, first.after().describe(), first.before().describe());
    let words = match (first.after(), first.before()) {
        _ if is_driver(first) => format!("Driver {own}; the others have {usual}"),
        (Cell::No | Cell::NotApplicable, Cell::Yes(_)) => format!("Lacks {label}, which the others have"),
        (Cell::Yes(_), Cell::No | Cell::NotApplicable) => format!("Has {label}, which the others lack"),
        _ => format!("{label} {own}; the others have {usual}"),
    };
    match differences.len() - 1 {
        0 => words,
        more => format!("{words} (and {})", counted(more, "more difference")),
    }
}
