//! Sorts machines into kinds of node by their devices.
//!
//! Fewer devices may be a fault or a design. Two things speak for a design: many machines share it, or the machines
//! have a name of their own, as `cpu01` has beside `gpu01`. So each series of names is sorted by itself first. In
//! doubt a machine is odd, since a false alarm costs less than a broken node that passes.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::gathered;
use super::inventory::{Counts, Inventory, Model, Models, addresses};
use super::roster::Member;
use crate::profile::PciAddress;

/// So many of the commonest inventories are tried as the one that another falls short of. It keeps the work linear.
const MOST_TRIED: usize = 64;

pub struct Kind {
    /// What its machines should have. Empty only where no machine has any device.
    pub counts: Counts,
    /// Where on the bus most of them have those.
    pub slots: HashMap<Model, Vec<PciAddress>>,
    /// Whether a machine with no device can be supposed to be of this kind, and not of some other.
    pub is_typical: bool,
    /// For each series in which it passed for a smaller design, what the larger one has.
    pub fuller_namesakes: HashMap<String, Counts>,
    /// Indexes into the roster, rising. The odd ones are among them.
    pub members: Vec<usize>,
}

/// Machines of one series with the same inventory.
struct Lot {
    counts: Counts,
    members: Vec<usize>,
}

/// Where on the bus the machines of a lot have devices.
struct Slots {
    taken: HashSet<PciAddress>,
    are_the_same_on_all: bool,
}

impl Slots {
    fn of(lot: &Lot, members: &[Member]) -> Self {
        let of_machine = |index: &usize| -> HashSet<PciAddress> {
            members[*index].profile.devices().filter_map(|at| at.device.pci_address()).collect()
        };
        let each: Vec<_> = lot.members.iter().map(of_machine).filter(|it| !it.is_empty()).collect();
        Self {
            are_the_same_on_all: each.iter().all(|it| *it == each[0]),
            taken: each.into_iter().flatten().collect(),
        }
    }

    /// A smaller design leaves the same slots empty on every machine. Cards that fail do not.
    fn are_scattered_in(&self, full: &Self) -> bool {
        !self.are_the_same_on_all && full.are_the_same_on_all && self.taken.is_subset(&full.taken)
    }
}

/// Whether so many machines beside a larger number are there by design, where the difference looks like one.
pub fn is_common(count: usize, usual: usize) -> bool {
    count >= 2 && count >= usual || count >= 3 && count * 5 >= usual
}

/// Whether they are too many to be called odd, even where the difference looks like a fault.
pub fn is_crowd(count: usize, usual: usize) -> bool {
    count >= 5 && count * 2 >= usual
}

/// Of every machine that gave a dump.
pub fn sort(members: &[Member], inventories: &[Inventory], models: &Models) -> Vec<Kind> {
    let answered = (0..members.len()).filter(|index| members[*index].profile.origin.failure.is_none());
    let (series, alone): (Vec<_>, Vec<_>) =
        gathered(answered, |index| &members[*index].series).into_iter().partition(|it| it.len() > 1);
    let lots_of = |machines: Vec<usize>| {
        let lots = gathered(machines, |index| inventories[*index].counts()).into_iter();
        let mut lots: Vec<Lot> =
            lots.map(|members| Lot { counts: inventories[members[0]].counts(), members }).collect();
        lots.sort_by_key(|lot| (Reverse(lot.members.len()), Reverse(lot.size())));
        lots
    };
    // Beside a numbered series, a `login` and a `viz` are not expected to be alike.
    let are_peers = series.is_empty();
    let pools = series.into_iter().map(|it| (it, true)).chain([(alone.concat(), are_peers)]);
    let mut kinds: Vec<Lot> = Vec::new();
    let mut fuller: HashMap<Counts, HashMap<String, Counts>> = HashMap::new();
    for (machines, are_peers) in pools {
        let lots = lots_of(machines);
        let slots: Vec<Slots> = lots.iter().map(|lot| Slots::of(lot, members)).collect();
        let usual = |odd: &[Option<usize>]| -> Vec<_> {
            (0..lots.len()).map(|own| within_series(own, &lots, &slots, odd, are_peers, models)).collect()
        };
        // The second pass lets no lot set the rule that the first found odd.
        let designs = joined(&lots, usual(&usual(&vec![None; lots.len()])));
        for lot in designs.iter().filter(|_| are_peers) {
            let is_fuller = |full: &&Lot| lot.is_within(full) && full.members.len() * 2 > lot.members.len();
            if let Some(full) = designs.iter().take(MOST_TRIED).find(is_fuller) {
                let series = lot.members.iter().map(|it| (members[*it].series.clone(), full.counts.clone()));
                fuller.entry(lot.counts.clone()).or_default().extend(series);
            }
        }
        kinds.extend(designs);
    }
    let mut kinds: Vec<Lot> =
        gathered(kinds, |lot| lot.counts.clone()).into_iter().map(Lot::merged).collect();
    kinds.sort_by_key(|lot| (Reverse(lot.members.len()), Reverse(lot.size())));
    let usual = (0..kinds.len()).map(|own| across_series(own, &kinds)).collect();
    let kinds = joined(&kinds, usual);
    let is_only_kind = kinds.len() == 1;
    let kind = |Lot { counts, members: mut own }| {
        own.sort_unstable();
        let slots = counts.iter().filter_map(|(model, count)| {
            let full = own.iter().filter(|index| inventories[**index].of(*model).len() == *count);
            let layouts: Vec<_> =
                full.map(|index| addresses(&members[*index], inventories[*index].of(*model))).collect();
            let commonest = gathered(&layouts, |it| *it).into_iter().max_by_key(Vec::len)?;
            Some((*model, commonest[0].clone().filter(|_| commonest.len() * 2 > layouts.len())?))
        });
        let is_typical = is_only_kind || own.iter().filter(|it| !inventories[**it].0.is_empty()).count() > 1;
        let fuller_namesakes = fuller.remove(&counts).unwrap_or_default();
        Kind { slots: slots.collect(), counts, is_typical, fuller_namesakes, members: own }
    };
    kinds.into_iter().map(kind).collect()
}

/// The lot that this one should be like, unless it is a kind of its own.
fn within_series(
    own: usize,
    lots: &[Lot],
    slots: &[Slots],
    odd: &[Option<usize>],
    are_peers: bool,
    models: &Models,
) -> Option<usize> {
    let (lot, count) = (&lots[own], lots[own].members.len());
    let others = || {
        lots.iter().enumerate().take(MOST_TRIED).filter(|(index, _)| *index != own && odd[*index].is_none())
    };
    let has_cards = |lot: &Lot| lot.counts.keys().any(|model| !models.is_processor(*model));
    let is_fault = |(index, full): &(usize, &Lot)| {
        let usual = full.members.len();
        // With no card at all, it looks as it would after a failed update of the driver.
        let is_smaller_model = has_cards(lot) && lot.has_at_most_half_of(full);
        let is_many = is_crowd(count, usual) || is_smaller_model && is_common(count, usual);
        let is_design = is_many && !slots[own].are_scattered_in(&slots[*index]);
        let can_set_the_rule = usual >= 2 && usual * 2 > count || are_peers && usual >= count;
        lot.is_within(full) && (lot.counts.is_empty() || can_set_the_rule && !is_design)
    };
    let nearest = others().filter(is_fault).min_by_key(|(index, full)| match lot.counts.is_empty() {
        true => (false, 0, *index),
        false => (full.members.len() < 2, full.size(), *index),
    });
    // One machine alone is also odd with a card more, with one of another model, or with fewer and none of the usual.
    let is_near = |(_, usual): &(usize, &Lot)| {
        let shares_a_card =
            lot.counts.keys().any(|it| !models.is_processor(*it) && usual.counts.contains_key(it));
        let has_lost_all = are_peers
            && usual.members.len() >= 3
            && has_cards(usual)
            && (!has_cards(lot) || lot.size() < usual.size());
        count == 1 && usual.members.len() >= 2 && (shares_a_card || has_lost_all)
    };
    nearest.or_else(|| others().find(is_near)).map(|(index, _)| index)
}

/// Another name excuses another design, but neither a card or two less, nor no device at all.
fn across_series(own: usize, kinds: &[Lot]) -> Option<usize> {
    let lot = &kinds[own];
    let is_short_of = |full: &Lot| {
        let is_fault = lot.members.len() == 1 && full.members.len() > 1 && !lot.has_at_most_half_of(full);
        lot.is_within(full) && (lot.counts.is_empty() || is_fault)
    };
    kinds.iter().take(MOST_TRIED).position(is_short_of)
}

/// Each lot that has no usual one, with the machines of those that lead to it.
fn joined(lots: &[Lot], usual: Vec<Option<usize>>) -> Vec<Lot> {
    // Every step leads to more devices, or from one machine to several, and so the path ends.
    let root = |own: &usize| std::iter::successors(Some(*own), |it| usual[*it]).last().unwrap_or(*own);
    let join = |set: Vec<usize>| Lot {
        counts: lots[root(&set[0])].counts.clone(),
        members: set.iter().flat_map(|lot| &lots[*lot].members).copied().collect(),
    };
    gathered(0..lots.len(), root).into_iter().map(join).collect()
}

impl Lot {
    fn size(&self) -> usize {
        self.counts.values().sum()
    }

    /// Whether the other has all that this has, and more.
    fn is_within(&self, other: &Self) -> bool {
        self.counts != other.counts
            && self.counts.iter().all(|(model, count)| other.counts.get(model) >= Some(count))
    }

    /// Of each model that it has fewer of. Nodes are built with two, four or eight cards, and lose them one by one.
    fn has_at_most_half_of(&self, other: &Self) -> bool {
        self.counts
            .iter()
            .all(|(model, count)| other.counts.get(model).is_some_and(|it| it == count || *it >= 2 * count))
    }

    fn merged(lots: Vec<Self>) -> Self {
        let counts = lots[0].counts.clone();
        Self { counts, members: lots.into_iter().flat_map(|lot| lot.members).collect() }
    }
}
