//! Groups the identical devices of many machines, and finds the odd ones: those that differ from a larger
//! group of the same model.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::difference::Aspect;
use super::identity::model;
use super::known::Known;
use super::{Column, Comparison, Difference, Labelled};
use crate::catalog::{Better, Kind, Prop};
use crate::profile::Located;

/// Devices of one model, no two of which are known to differ.
#[derive(Clone, Debug, PartialEq)]
pub struct Cluster {
    /// Indexes into the devices given, rising.
    pub members: Vec<usize>,
    pub odd: Option<Oddity>,
}

/// How a group differs from a larger one of the same model.
#[derive(Clone, Debug, PartialEq)]
pub struct Oddity {
    /// The larger group's index.
    pub usual: usize,
    /// From the usual value to the odd one.
    pub differences: Vec<Difference>,
}

/// The devices behind one column of [`Comparison::of_clusters`].
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct ClusterSummary {
    /// The source and position of each.
    pub members: Vec<String>,
    /// How they differ from a larger group of the same model; empty unless they are odd.
    pub oddities: Vec<String>,
}

impl ClusterSummary {
    pub(super) fn remark(&self, column: &Column) -> Option<String> {
        const SHOWN: usize = 5;
        let shown = self.oddities[..self.oddities.len().min(SHOWN)].join("; ");
        let end = if self.oddities.len() > SHOWN { "; …" } else { "." };
        (!shown.is_empty())
            .then(|| format!("Odd: {} in {}. {shown}{end}", column.marked_name(), column.place()))
    }
}

impl Comparison {
    /// One column for each of the [`clusters`], and no rows for what tells units apart. `baseline` is an
    /// index into `devices`, and picks the group that holds that device.
    pub fn of_clusters(devices: &[Labelled], baseline: Option<usize>) -> Self {
        let found = clusters(&devices.iter().map(|(_, at)| *at).collect::<Vec<_>>());
        let best_known = |cluster: &Cluster| {
            let members = cluster.members.iter().rev().map(|index| devices[*index]);
            members.max_by_key(|(_, at)| at.device.properties.iter().count())
        };
        let baseline = baseline.and_then(|index| found.iter().position(|it| it.members.contains(&index)));
        let examples: Vec<Labelled> = found.iter().filter_map(best_known).collect();
        let mut comparison = Self::new(&examples, baseline.unwrap_or(0));
        for (column, cluster) in comparison.columns.iter_mut().zip(&found) {
            column.cluster = Some(ClusterSummary {
                members: cluster.members.iter().map(|index| Column::new(devices[*index]).place()).collect(),
                oddities: cluster
                    .odd
                    .iter()
                    .flat_map(|odd| &odd.differences)
                    .map(Difference::describe)
                    .collect(),
            });
        }
        for group in &mut comparison.groups {
            group.rows.retain(|row| row.prop.is_none_or(is_compared));
        }
        comparison.groups.retain(|group| !group.rows.is_empty());
        comparison
    }
}

fn is_compared(prop: Prop) -> bool {
    !prop.is_per_unit() && prop.better != Better::Varies
}

/// Capabilities follow from the properties, so they would add nothing.
fn aspects() -> impl Iterator<Item = Aspect> {
    Aspect::all().filter(|aspect| match aspect {
        Aspect::Property(prop) => is_compared(*prop),
        other => *other != Aspect::Capabilities,
    })
}

/// Largest first. Identifiers of the unit, and values that vary from run to run, are ignored. Marked
/// devices, such as tailored ones, are never grouped with real ones.
pub fn clusters(devices: &[Located]) -> Vec<Cluster> {
    let mut groups = compatible_groups(devices, equal_sets(devices));
    groups.sort_by_key(|sets| Reverse(sets.iter().map(Vec::len).sum::<usize>()));
    let sizes: Vec<usize> = groups.iter().map(|sets| sets.iter().map(Vec::len).sum()).collect();
    let examples = |group: usize| groups[group].iter().map(|set| devices[set[0]]);
    let oddity = |group: usize| {
        let own = examples(group).next()?;
        let mut larger = (0..group).take_while(|other| sizes[*other] > sizes[group]);
        let usual =
            larger.find(|other| examples(*other).next().is_some_and(|usual| should_match(own, usual)))?;
        // Where some sources say less than others, only some pairs show the difference.
        let mut pairs = examples(usual).flat_map(|usual| examples(group).map(move |odd| (usual, odd)));
        pairs.find_map(|(before, after)| {
            let differences: Vec<_> =
                aspects().flat_map(|aspect| aspect.differences(before, after)).collect();
            (!differences.is_empty()).then_some(Oddity { usual, differences })
        })
    };
    let cluster = |group: usize| {
        let mut members = groups[group].concat();
        members.sort_unstable();
        Cluster { members, odd: oddity(group) }
    };
    (0..groups.len()).map(cluster).collect()
}

/// Whether `own` is expected to equal `usual`. It must be the same model; and under another driver, it is not
/// odd if its machine also has that model under the usual driver.
fn should_match(own: Located, usual: Located) -> bool {
    let stands_in =
        |at: Located| at.platform.name() == usual.platform.name() && model(at.device) == model(usual.device);
    model(own.device).is_some()
        && model(own.device) == model(usual.device)
        && (stands_in(own) || !own.profile.devices().any(stands_in))
}

/// The devices with the very same readings, largest set first.
fn equal_sets(devices: &[Located]) -> Vec<Vec<usize>> {
    let mut sets: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, at) in devices.iter().enumerate() {
        let readings = at.device.properties.iter().chain(at.platform.properties.iter());
        let readings: Vec<_> = readings.filter(|(prop, _)| is_compared(*prop)).collect();
        sets.entry((readings, at.device.class(), &at.device.image_formats, at.marks()))
            .or_default()
            .push(index);
    }
    let mut sets: Vec<Vec<usize>> = sets.into_values().collect();
    sets.sort_by_key(|set| (Reverse(set.len()), set[0]));
    sets
}

/// Joins the sets that differ only in how much their sources say, or in the order of lists.
fn compatible_groups(devices: &[Located], sets: Vec<Vec<usize>>) -> Vec<Vec<Vec<usize>>> {
    let mut groups: Vec<Vec<Vec<usize>>> = Vec::new();
    let mut by_model: HashMap<_, Vec<usize>> = HashMap::new();
    // For speed, first try the aspect in which the last pair differed: it is likely to differ again.
    let mut telling = Aspect::Class;
    let mut differ = |a: Located, b: Located| {
        let tells = |aspect: &Aspect| match *aspect {
            Aspect::Property(prop) if matches!(prop.kind, Kind::Int(_) | Kind::Text(_)) => {
                Known::of(a, prop).conflicts(Known::of(b, prop), prop)
            }
            other => !other.differences(a, b).is_empty(),
        };
        std::iter::once(telling).chain(aspects()).find(tells).map(|aspect| telling = aspect).is_some()
    };
    for set in sets {
        let own = devices[set[0]];
        let peers = by_model.entry((model(own.device), own.marks())).or_default();
        let fits = |group: &&usize| groups[**group].iter().all(|other| !differ(devices[other[0]], own));
        match peers.iter().filter(|_| model(own.device).is_some()).find(fits) {
            Some(group) => groups[*group].push(set),
            None => {
                peers.push(groups.len());
                groups.push(vec![set]);
            }
        }
    }
    groups
}
