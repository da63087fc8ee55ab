//! Sorts devices into groups in which no two are known to differ in what they report.
//!
//! A device joins the first group that it fits. To keep that linear, it is tried only against the groups
//! whose exact values do not rule it out, and within one only against each different finding once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use rayon::prelude::*;

use super::difference::{Aspect, Difference};
use super::identity::model;
use super::known::Known;
use super::members::{Members, is_set};
use crate::catalog::{Better, Prop, Unit};
use crate::profile::{Certainty, Located, Support, Value};

/// All indexes are into the devices given.
pub struct Alike {
    pub members: Vec<usize>,
    /// A few members that between them say all that any member says.
    pub examples: Vec<usize>,
}

/// NVIDIA's driver gives each card's UUID as its own. The driver's version still tells drivers apart.
pub fn is_compared(prop: Prop) -> bool {
    !prop.is_per_unit() && prop != Prop::CL_DRIVER_UUID && prop.better != Better::Varies
}

/// Capabilities follow from the properties, so they would add nothing.
pub fn aspects() -> impl Iterator<Item = Aspect> {
    Aspect::all().filter(|aspect| match aspect {
        Aspect::Property(prop) => is_compared(*prop),
        other => *other != Aspect::Capabilities,
    })
}

/// What keeps two devices from being alike.
pub fn reported_differences(usual: Located, odd: Located) -> Vec<Difference> {
    aspects().flat_map(|aspect| aspect.differences(usual, odd)).collect()
}

/// In the order in which the groups were begun, which is by their largest sets of equal devices.
pub fn alike(devices: &[Located]) -> Vec<Alike> {
    let sets = equal_sets(devices);
    let mut by_model: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, set) in sets.iter().enumerate() {
        let at = devices[set[0]];
        // Devices without a name are not known to be one model.
        by_model.entry((model(at.device).ok_or(index), at.marks())).or_default().push(index);
    }
    let mut groups = Vec::new();
    for peers in by_model.into_values() {
        let firsts: Vec<Located> = peers.iter().map(|set| devices[sets[*set][0]]).collect();
        groups.extend(join(&firsts).into_iter().map(|group| {
            let members = group.members.iter().flat_map(|peer| &sets[peers[*peer]]).copied().collect();
            let examples = group.examples.iter().map(|peer| sets[peers[*peer]][0]).collect();
            (peers[group.members[0]], Alike { members, examples })
        }));
    }
    groups.sort_by_key(|(first, _)| *first);
    groups.into_iter().map(|(_, group)| group).collect()
}

/// The devices with the very same readings, largest set first.
fn equal_sets(devices: &[Located]) -> Vec<Vec<usize>> {
    let key = |index: usize| {
        let at = devices[index];
        let readings = at.device.properties.iter().chain(at.platform.properties.iter());
        let readings: Vec<_> = readings.filter(|(prop, _)| is_compared(*prop)).collect();
        (readings, at.device.class(), &at.device.image_formats, at.marks())
    };
    // In a fleet most devices equal the one before, which is far quicker to see than to hash them.
    let repeats: Vec<bool> =
        (0..devices.len()).into_par_iter().map(|index| index > 0 && key(index) == key(index - 1)).collect();
    let (mut places, mut sets, mut place) = (HashMap::new(), Vec::<Vec<usize>>::new(), 0);
    for (index, is_repeat) in repeats.into_iter().enumerate() {
        if !is_repeat {
            place = *places.entry(key(index)).or_insert(sets.len());
            sets.resize_with(sets.len().max(place + 1), Vec::new);
        }
        sets[place].push(index);
    }
    sets.sort_by_key(|set| (Reverse(set.len()), set[0]));
    sets
}

/// Joins the devices that differ only in how much their sources say, or in the order of lists.
fn join(devices: &[Located]) -> Vec<Alike> {
    let findings_of =
        |aspect| (aspect, devices.iter().map(|at| Finding::of(*at, aspect)).collect::<Vec<_>>());
    let telling: Vec<(Aspect, Vec<Finding>)> = (aspects().filter(|_| devices.len() > 1).map(findings_of))
        .filter(|(_, findings)| findings.iter().any(|finding| *finding != findings[0]))
        .collect();
    let (mut groups, mut index) = (Vec::<Alike>::new(), Index::default());
    // For each group and telling aspect, one member for each different finding.
    let mut witnesses: Vec<Vec<Vec<usize>>> = Vec::new();
    for own in 0..devices.len() {
        let is_new =
            |findings: &[Finding], seen: &[usize]| seen.iter().all(|it| findings[*it] != findings[own]);
        let fits = |group: &usize| {
            telling.iter().zip(&witnesses[*group]).all(|((aspect, findings), seen)| {
                !is_new(findings, seen) || !seen.iter().any(|it| aspect.differs(devices[*it], devices[own]))
            })
        };
        let path = || telling.iter().map(|(_, findings)| findings[own].exact);
        let group = index.candidates(path()).into_iter().find(fits).unwrap_or_else(|| {
            index.insert(path(), groups.len());
            groups.push(Alike { members: Vec::new(), examples: Vec::new() });
            groups.len() - 1
        });
        witnesses.resize_with(groups.len(), || vec![Vec::new(); telling.len()]);
        let mut says_more = groups[group].members.is_empty();
        for ((_, findings), seen) in telling.iter().zip(&mut witnesses[group]) {
            if is_new(findings, seen) {
                seen.push(own);
                says_more = true;
            }
        }
        groups[group].members.push(own);
        groups[group].examples.extend(says_more.then_some(own));
    }
    groups
}

/// Hashes of what a device says about one aspect.
#[derive(Clone, Copy, PartialEq)]
struct Finding {
    /// Two devices with the same one differ from the same others.
    whole: u64,
    /// Two devices that each have one, and not the same, are sure to differ.
    exact: Option<u64>,
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl Finding {
    fn of(at: Located, aspect: Aspect) -> Self {
        match aspect {
            Aspect::Property(prop) => Self::of_property(at, prop),
            Aspect::Extensions => {
                let plain = Self::of_property(at, Prop::CL_DEVICE_EXTENSIONS);
                let versioned = Self::of_property(at, Prop::CL_DEVICE_EXTENSIONS_WITH_VERSION);
                Self { whole: hash([plain.whole, versioned.whole]), ..plain }
            }
            Aspect::ImageFormats => {
                let support = at.device.properties.is_on(Prop::CL_DEVICE_IMAGE_SUPPORT);
                let listed = at.device.image_formats.as_ref().filter(|_| support != Support::No);
                let exact = listed.map(|formats| hash(formats.iter().collect::<Vec<_>>()));
                Self { whole: hash((support, exact)), exact }
            }
            Aspect::Class | Aspect::Capabilities => {
                Self { whole: hash(at.device.class()), exact: at.device.class().map(hash) }
            }
        }
    }

    fn of_property(at: Located, prop: Prop) -> Self {
        let known = Known::of(at, prop);
        let (whole, is_exact) = match known {
            Known::Value(_, Certainty::Exact) if is_set(prop) => {
                (Members::new(prop, known).with_versions().map(hash).fold(0, u64::wrapping_add), true)
            }
            Known::Value(value, certainty) => {
                // Two of these can agree without being equal.
                let is_loose = match value {
                    Value::Ints(sizes) => prop.unit == Unit::Extent && sizes.contains(&0),
                    other => matches!(other, Value::QueueFamilies(_)),
                };
                (hash((value, certainty)), certainty == Certainty::Exact && !is_loose)
            }
            other => (hash(other == Known::NotApplicable), false),
        };
        Self { whole, exact: is_exact.then_some(whole) }
    }
}

/// A tree of groups by their first members' exact findings, with one level for each aspect. Node 0 is the root.
#[derive(Default)]
struct Index {
    children: BTreeMap<(usize, Option<u64>), usize>,
    leaves: HashMap<usize, Vec<usize>>,
}

impl Index {
    fn insert(&mut self, path: impl Iterator<Item = Option<u64>>, group: usize) {
        let leaf = path.fold(0, |node, exact| {
            let fresh = self.children.len() + 1;
            *self.children.entry((node, exact)).or_insert(fresh)
        });
        self.leaves.entry(leaf).or_default().push(group);
    }

    /// The groups that these findings do not rule out, rising.
    fn candidates(&self, path: impl Iterator<Item = Option<u64>>) -> Vec<usize> {
        let leaves = path.fold(vec![0], |nodes, exact| {
            let mut next = Vec::new();
            for node in nodes {
                match exact {
                    Some(_) => {
                        next.extend([exact, None].iter().filter_map(|it| self.children.get(&(node, *it))))
                    }
                    None => {
                        next.extend(self.children.range((node, None)..(node + 1, None)).map(|(_, it)| it))
                    }
                }
            }
            next
        });
        let mut groups: Vec<usize> =
            leaves.iter().filter_map(|it| self.leaves.get(it)).flatten().copied().collect();
        groups.sort_unstable();
        groups
    }
}
