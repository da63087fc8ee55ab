//! Groups the identical devices of many machines, and finds the odd ones: those that differ from a larger
//! group of the same model.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::alike::{alike, is_compared, reported_differences};
use super::bands::{Band, bands, oddities};
use super::identity::model;
use super::{Column, Comparison, Difference, Labelled, Results, TooLarge, check_size};
use crate::profile::{Located, Measured, Profile};

/// Devices of one model. No two are known to differ in what they report, and none measures differently from
/// their median.
#[derive(Clone, Debug, PartialEq)]
pub struct Cluster {
    /// Indexes into the devices given, rising.
    pub members: Vec<usize>,
    /// The members' median figures, and the results of their self-tests.
    pub typical: Measured,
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
    /// How many of them were measured, if any was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measured: Option<usize>,
}

impl ClusterSummary {
    pub(super) fn remarks(&self, column: &Column) -> Vec<String> {
        const SHOWN: usize = 5;
        let shown = self.oddities[..self.oddities.len().min(SHOWN)].join("; ");
        let end = if self.oddities.len() > SHOWN { "; …" } else { "." };
        let name = format!("{} in {}", column.marked_name(), column.place());
        let odd = (!shown.is_empty()).then(|| format!("Odd: {name}. {shown}{end}"));
        let medians = self.measured.filter(|_| self.members.len() > 1).map(|measured| {
            format!("{name}: {measured} of {} measured. The figures are their medians.", self.members.len())
        });
        odd.into_iter().chain(medians).collect()
    }
}

impl Comparison {
    /// One column for each of the [`clusters`], and no rows for what tells units apart. `baseline` is an
    /// index into `devices`, and picks the group that holds that device.
    pub fn of_clusters(devices: &[Labelled], baseline: Option<usize>) -> Result<Self, TooLarge> {
        Self::with_clusters(
            devices,
            &clusters(&devices.iter().map(|(_, at)| *at).collect::<Vec<_>>()),
            baseline,
        )
    }

    /// The devices in the order given, with the indexes of those behind each column. With `grouped`, identical
    /// ones share the column of the first.
    pub fn in_order(
        devices: &[Labelled],
        baseline: usize,
        grouped: bool,
    ) -> Result<(Self, Vec<Vec<usize>>), TooLarge> {
        if !grouped {
            check_size(devices)?;
            return Ok((Self::new(devices, baseline), (0..devices.len()).map(|index| vec![index]).collect()));
        }
        let mut found = clusters(&devices.iter().map(|(_, at)| *at).collect::<Vec<_>>());
        found.sort_by_key(|cluster| cluster.members[0]);
        let comparison = Self::with_clusters(devices, &found, Some(baseline))?;
        Ok((comparison, found.into_iter().map(|cluster| cluster.members).collect()))
    }

    fn with_clusters(
        devices: &[Labelled],
        found: &[Cluster],
        baseline: Option<usize>,
    ) -> Result<Self, TooLarge> {
        let best_known = |cluster: &Cluster| {
            let members = cluster.members.iter().rev().map(|index| devices[*index]);
            members.max_by_key(|(_, at)| at.device.properties.iter().count())
        };
        let baseline = baseline.and_then(|index| found.iter().position(|it| it.members.contains(&index)));
        let examples: Vec<Labelled> = found.iter().filter_map(best_known).collect();
        check_size(&examples)?;
        let results: Vec<Results> = (examples.iter().zip(found))
            .map(|((_, at), cluster)| Results { device: at.device, measured: &cluster.typical })
            .collect();
        let mut comparison = Self::with_results(&examples, &results, baseline.unwrap_or(0));
        for (column, cluster) in comparison.columns.iter_mut().zip(found) {
            let measured = cluster.members.iter().filter(|it| !devices[**it].1.device.measured.is_empty());
            column.cluster = Some(ClusterSummary {
                measured: Some(measured.count()).filter(|count| *count > 0),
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
        Ok(comparison)
    }
}

/// Largest first. Identifiers of the unit, and values that vary from run to run, are ignored. Marked
/// devices, such as tailored ones, are never grouped with real ones.
pub fn clusters(devices: &[Located]) -> Vec<Cluster> {
    let alike = alike(devices);
    let mut groups: Vec<(&[usize], Band)> = Vec::new();
    for group in &alike {
        let mut members = group.members.clone();
        members.sort_unstable();
        groups.extend(bands(devices, members).into_iter().map(|band| (&group.examples[..], band)));
    }
    groups.sort_by_key(|(_, band)| Reverse(band.members.len()));
    let firsts: Vec<Located> = groups.iter().map(|(examples, _)| devices[examples[0]]).collect();
    let oddity = |(group, usual): (usize, Option<usize>)| {
        let (examples, band) = &groups[group];
        let usual = usual.filter(|usual| groups[*usual].1.members.len() > band.members.len())?;
        let (usual_examples, usual_band) = &groups[usual];
        // Where some sources say less than others, only some pairs show the difference.
        let pairs = usual_examples.iter().flat_map(|usual| examples.iter().map(move |odd| (*usual, *odd)));
        let reported = |(usual, odd): (usize, usize)| reported_differences(devices[usual], devices[odd]);
        let mut differences = pairs
            .filter(|_| examples != usual_examples)
            .map(reported)
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        differences.extend(oddities(
            Results { device: firsts[usual].device, measured: &usual_band.typical },
            Results { device: firsts[group].device, measured: &band.typical },
        ));
        (!differences.is_empty()).then_some(Oddity { usual, differences })
    };
    let odd: Vec<Option<Oddity>> = usual_groups(&firsts).into_iter().enumerate().map(oddity).collect();
    let cluster = |((_, Band { members, typical }), odd)| Cluster { members, typical, odd };
    groups.into_iter().zip(odd).map(cluster).collect()
}

/// Given one device of each group, the first group that each is expected to equal. It is of the same model;
/// but a device under another driver is not odd if its machine also has that model under the usual driver.
fn usual_groups(groups: &[Located]) -> Vec<Option<usize>> {
    let (mut first_under, mut drivers) = (HashMap::new(), HashMap::<_, Vec<usize>>::new());
    for (group, at) in groups.iter().enumerate() {
        if *first_under.entry(model_and_driver(*at)).or_insert(group) == group {
            drivers.entry(model(at.device)).or_default().push(group);
        }
    }
    let mut present: HashMap<*const Profile, HashSet<_>> = HashMap::new();
    let mut first_absent = HashMap::new();
    let mut usual = |own: usize| {
        let at = groups[own];
        let (name, machine) = (model(at.device)?, std::ptr::from_ref(at.profile));
        let present =
            present.entry(machine).or_insert_with(|| at.profile.devices().map(model_and_driver).collect());
        let absent = *first_absent.entry((machine, name)).or_insert_with(|| {
            drivers[&Some(name)].iter().copied().find(|it| !present.contains(&model_and_driver(groups[*it])))
        });
        absent.into_iter().chain([first_under[&model_and_driver(at)]]).min()
    };
    (0..groups.len()).map(&mut usual).collect()
}

fn model_and_driver(at: Located<'_>) -> (Option<&str>, &str) {
    (model(at.device), at.platform.name())
}
