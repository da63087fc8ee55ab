//! Finds the old device for each new one, between two profiles of a machine.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use super::alike::is_compared;
use super::difference::{Aspect, measured_differences};
use super::performance::Results;
use super::{Difference, PairedBy};
use crate::catalog::{Better, Prop};
use crate::profile::{Located, Position, Profile};

/// Up to this many devices on each side with one identifier, every pair of them is weighed.
const MOST_WEIGHED: usize = 16;

pub struct Pair<'a> {
    pub old: Located<'a>,
    pub paired_by: PairedBy,
    pub differences: Vec<Difference>,
}

/// Keyed by the position in `new`. A GPU behind two drivers has one address under both, so each identifier
/// is tried within a driver before it is tried across drivers.
pub fn pair<'a>(old: &'a Profile, new: &'a Profile) -> BTreeMap<Position, Pair<'a>> {
    use PairedBy::{Name, Pci, Uuid};
    let rounds = [(Uuid, true), (Pci, true), (Uuid, false), (Pci, false), (Name, true), (Name, false)];
    let mut found = Found::default();
    for (paired_by, within_driver) in rounds {
        let mut rivals: HashMap<_, Rivals> = HashMap::new();
        for (side, profile) in [old, new].into_iter().enumerate() {
            for at in profile.devices().filter(|at| found.is_free(side, *at)) {
                if let Some(identifier) = paired_by.identifier(at.device) {
                    let driver = within_driver.then(|| at.platform.name());
                    rivals.entry((identifier, driver)).or_default()[side].push(at);
                }
            }
        }
        rivals.into_values().for_each(|rivals| found.pair_all(rivals, paired_by));
    }
    found.pairs
}

/// The old and the new devices with one identifier.
type Rivals<'a> = [Vec<Located<'a>>; 2];
const OLD: usize = 0;

#[derive(Default)]
struct Found<'a> {
    pairs: BTreeMap<Position, Pair<'a>>,
    taken: HashSet<Position>,
}

impl<'a> Found<'a> {
    fn is_free(&self, side: usize, at: Located) -> bool {
        if side == OLD { !self.taken.contains(&at.position) } else { !self.pairs.contains_key(&at.position) }
    }

    fn pair_all(&mut self, mut rivals: Rivals<'a>, paired_by: PairedBy) {
        let is_crowd = |[old, new]: &Rivals| old.len() * new.len() > MOST_WEIGHED * MOST_WEIGHED;
        if is_crowd(&rivals) {
            self.pair_equals(&mut rivals, paired_by, |prop| prop.better != Better::Varies);
        }
        if is_crowd(&rivals) {
            // An upgrade alters all of them alike, so only what varies on both sides tells them apart.
            let varies = |side: &Vec<Located>, prop| {
                side.iter().any(|at| at.record(prop).get(prop) != side[0].record(prop).get(prop))
            };
            let telling: HashSet<Prop> = (Prop::all().filter(|prop| is_compared(*prop)))
                .filter(|prop| rivals.iter().all(|side| varies(side, *prop)))
                .collect();
            self.pair_equals(&mut rivals, paired_by, |prop| telling.contains(&prop));
        }
        let [old, new] = &rivals;
        match is_crowd(&rivals) {
            true => {
                old.iter().zip(new).for_each(|(old, new)| self.pair_most_alike(&[*old], &[*new], paired_by))
            }
            false => self.pair_most_alike(old, new, paired_by),
        }
    }

    /// Pairs, in their order, those that have the same readings of some properties, and leaves the others.
    fn pair_equals(&mut self, rivals: &mut Rivals<'a>, paired_by: PairedBy, counts: impl Fn(Prop) -> bool) {
        let readings = |at: &Located<'a>| {
            let all = at.device.properties.iter().chain(at.platform.properties.iter());
            all.filter(|(prop, _)| counts(*prop)).collect::<Vec<_>>()
        };
        let [old, new] = &*rivals;
        let mut waiting: HashMap<_, VecDeque<Located>> = HashMap::new();
        old.iter().for_each(|at| waiting.entry(readings(at)).or_default().push_back(*at));
        for after in new {
            if let Some(before) = waiting.get_mut(&readings(after)).and_then(VecDeque::pop_front) {
                self.pair_most_alike(&[before], &[*after], paired_by);
            }
        }
        for (side, devices) in rivals.iter_mut().enumerate() {
            devices.retain(|at| self.is_free(side, *at));
        }
    }

    /// Whatever their order. What was measured has no say, since a card that slowed down is still that card.
    fn pair_most_alike(&mut self, old: &[Located<'a>], new: &[Located], paired_by: PairedBy) {
        let mut candidates = Vec::new();
        for after in new {
            for before in old.iter().filter(|before| paired_by.pairs(before.device, after.device)) {
                let differences: Vec<_> =
                    Aspect::all().flat_map(|aspect| aspect.differences(*before, *after)).collect();
                candidates.push((*before, after, differences));
            }
        }
        candidates.sort_by_key(|(.., differences)| differences.len());
        for (old, new, mut differences) in candidates {
            if !self.pairs.contains_key(&new.position) && self.taken.insert(old.position) {
                let (before, after) = (Results::of(old.device), Results::of(new.device));
                differences.extend(measured_differences(before, after, |row| row.differs));
                self.pairs.insert(new.position, Pair { old, paired_by, differences });
            }
        }
    }
}
