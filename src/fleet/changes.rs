//! What changed between two collections of a fleet. Machines are paired by name.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::reason::listed;
use super::roster::{Member, Roster};
use super::variants::is_noise;
use super::{gathered, why_unknown};
use crate::catalog::Prop;
use crate::compare::{self, DeviceChange, Difference};
use crate::import::Flaw;
use crate::profile::Profile;
use crate::profile::naming::compact_marked_name;
use crate::text::{counted, hosts, joined, printable};

#[derive(Clone, Debug, PartialEq)]
pub struct Changes {
    /// Machines to which the same happened share one. The unchanged ones come last.
    pub entries: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub machines: Vec<String>,
    /// The same as a host list.
    pub hosts: String,
    pub fate: Fate,
    /// The first of them has fewer devices than it had.
    pub lost_devices: bool,
    /// In plain words.
    pub lines: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// It gave a dump before, and none now.
    Lost,
    Altered,
    Removed,
    Added,
    /// It gave no dump before, and one now.
    Back,
    /// It gave no dump either time.
    Unknown,
    Unchanged,
}

impl Fate {
    const ALL: [Self; 7] =
        [Self::Lost, Self::Altered, Self::Removed, Self::Added, Self::Back, Self::Unknown, Self::Unchanged];

    pub fn word(self) -> &'static str {
        match self {
            Self::Lost => "lost",
            Self::Altered => "altered",
            Self::Removed => "removed",
            Self::Added => "added",
            Self::Back => "back",
            Self::Unknown => "unknown",
            Self::Unchanged => "unchanged",
        }
    }
}

impl Changes {
    pub fn new(old: &Roster, new: &Roster) -> Self {
        let mut before: HashMap<&str, &Member> =
            old.members.iter().map(|it| (it.host.as_str(), it)).collect();
        let mut all: Vec<(&str, (Fate, Vec<String>))> = Vec::new();
        for member in &new.members {
            all.push((&member.host, between(before.remove(member.host.as_str()), member)));
        }
        let gone = old.members.iter().filter(|member| before.contains_key(member.host.as_str()));
        all.extend(
            gone.map(|it| (it.host.as_str(), (Fate::Removed, vec!["Not in the new collection".into()]))),
        );
        let count = |member: &Member| member.profile.devices().count();
        let counts: HashMap<&str, usize> =
            old.members.iter().map(|it| (it.host.as_str(), count(it))).collect();
        let has_fewer = |it: &&Member| it.flaw.is_none() && counts.get(it.host.as_str()) > Some(&count(it));
        let shrunk: HashSet<&str> = new.members.iter().filter(has_fewer).map(|it| it.host.as_str()).collect();
        let entry = |same: Vec<&(&str, (Fate, Vec<String>))>| {
            let machines: Vec<String> = same.iter().map(|(host, _)| printable(host).into()).collect();
            let (fate, lines) = same[0].1.clone();
            let lost_devices = fate == Fate::Altered && shrunk.contains(same[0].0);
            Change {
                lost_devices,
                hosts: hosts::fold(machines.iter().map(String::as_str)),
                machines,
                fate,
                lines,
            }
        };
        let mut entries: Vec<Change> = gathered(&all, |it| &it.1).into_iter().map(entry).collect();
        entries.sort_by_key(|entry| (entry.fate, !entry.lost_devices));
        Self { entries }
    }

    pub fn any(&self) -> bool {
        self.entries.iter().any(|entry| entry.fate < Fate::Unknown)
    }

    /// `1 lost · 3 altered · 36 unchanged`.
    pub fn tally(&self) -> String {
        let count = |fate: Fate| {
            let count: usize =
                self.entries.iter().filter(|it| it.fate == fate).map(|it| it.machines.len()).sum();
            (count > 0).then(|| format!("{count} {}", fate.word()))
        };
        joined([(!self.any()).then(|| "Nothing changed".into())].into_iter().chain(Fate::ALL.map(count)))
    }
}

fn between(old: Option<&Member>, new: &Member) -> (Fate, Vec<String>) {
    let failure = why_unknown(new).map(|reason| reason.text);
    let now = || failure.clone().unwrap_or_else(|| format!("Has {}", devices_of(&new.profile)));
    let Some(old) = old else { return (Fate::Added, vec![now()]) };
    match (old.profile.origin.failure.is_some(), failure.is_some()) {
        (true, true) => (Fate::Unknown, vec![now()]),
        (true, false) => (Fate::Back, vec![now()]),
        (false, true) => (Fate::Lost, vec![now()]),
        (false, false) => match lines(old, new) {
            lines if lines.is_empty() => (Fate::Unchanged, lines),
            lines => (Fate::Altered, lines),
        },
    }
}

fn devices_of(profile: &Profile) -> String {
    let models = gathered(profile.devices().map(compact_marked_name), String::clone);
    let each: Vec<String> = models.iter().map(|same| format!("{} × {}", same.len(), same[0])).collect();
    if each.is_empty() { "no device".into() } else { listed(&each) }
}

/// What happened to several devices alike is said once.
fn lines(old: &Member, new: &Member) -> Vec<String> {
    if old.profile.platforms == new.profile.platforms {
        return Vec::new();
    }
    if new.flaw.is_none() && new.profile.devices().next().is_none() && old.profile.devices().next().is_some()
    {
        return vec![format!("No device is left of {}", devices_of(&old.profile))];
    }
    let changes = compare::Changes::new(("", &old.profile), ("", &new.profile));
    let each = changes
        .devices
        .iter()
        .flat_map(|it| of_device(it, old, new).into_iter().map(move |words| (it, words)));
    let line = |same: Vec<(&DeviceChange, String)>| match &same[..] {
        [(change, words)] => format!("{} {}: {words}", change.device.marked_name(), change.device.position),
        _ => format!("{} × {}: {}", same.len(), same[0].0.device.marked_name(), same[0].1),
    };
    gathered(each, |(change, words)| (change.device.marked_name(), words.clone()))
        .into_iter()
        .map(line)
        .collect()
}

fn of_device(change: &DeviceChange, old: &Member, new: &Member) -> Vec<String> {
    let is_cut = |member: &Member| member.flaw.as_ref().is_some_and(Flaw::hides_devices);
    let slot = |member: &Member| {
        let address = member.profile.device(change.device.position).and_then(|at| at.device.pci_address());
        address.map(|address| format!(" at {address}")).unwrap_or_default()
    };
    let differences = match &change.fate {
        compare::Fate::Added if is_cut(old) => return vec!["not in the old dump, which is cut short".into()],
        compare::Fate::Removed if is_cut(new) => {
            return vec!["not in the new dump, which is cut short".into()];
        }
        compare::Fate::Added => return vec![format!("new{}", slot(new))],
        compare::Fate::Removed => return vec![format!("gone{}", slot(old).replacen("at", "from", 1))],
        compare::Fate::Kept { differences, .. } => differences,
    };
    let is = |difference: &Difference, prop| difference.row.prop == Some(prop);
    let is_replaced = differences.iter().any(|it| is(it, Prop::CL_DEVICE_UUID));
    let counts = |it: &&Difference| {
        !is(it, Prop::CL_DEVICE_UUID) && !is(it, Prop::CL_DRIVER_UUID) && !is_noise(it, change.device.class)
    };
    let (measured, reported): (Vec<_>, Vec<_>) =
        differences.iter().filter(counts).partition(|it| it.row.gauge.is_some());
    let mut lines: Vec<String> = is_replaced.then(|| "replaced by another unit".into()).into_iter().collect();
    // A new driver changes many answers, and `compare --changes` lists those for one machine.
    match reported.iter().find(|it| is(it, Prop::CL_DRIVER_VERSION)).filter(|_| reported.len() > 4) {
        Some(driver) => lines.push(format!(
            "{} (and {})",
            driver.describe(),
            counted(reported.len() - 1, "more difference")
        )),
        None => lines.extend(reported.iter().map(|it| it.describe())),
    }
    lines.extend(measured.iter().map(|it| it.describe()));
    lines
}
