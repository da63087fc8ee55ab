//! Judges many machines: which are alike, and which are odd and why.
//!
//! A [`Roster`] names the machines behind some dumps. [`Fleet::judge`] takes each one's [`inventory`], sorts them into
//! [`kinds`] of node by that, and holds each against its own kind: what its devices report ([`variants`]) and what
//! was measured on them ([`health`]). [`Changes`] compares two collections. `docs/fleets.md` gives the rules.

mod changes;
mod health;
mod inventory;
mod kinds;
mod naming;
mod reason;
mod remarks;
mod roster;
#[cfg(test)]
pub mod tests;
mod variants;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use jiff::Timestamp;

pub use changes::{Change, Changes, Fate};
pub use reason::{Concern, Reason, Standing};
pub use roster::Roster;

use crate::import::FlawKind;
use crate::profile::HostFailureKind;
use crate::text::{counted, hosts, joined, printable};
use inventory::{Inventory, Models};
use kinds::Kind;
use roster::Member;

/// All its text is already printable.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fleet {
    /// In the order of their names.
    pub machines: Vec<Machine>,
    /// The machines that are not odd, largest group first.
    pub groups: Vec<Group>,
    /// The odd ones, gravest first. Those with the same reasons share one.
    pub cases: Vec<Case>,
    /// For each file that stands for no machine, why.
    pub passed_over: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    pub host: String,
    /// The file, or the part of one, that speaks for it.
    pub source: String,
    /// Which of the profiles given to the roster that is, unless it could not be read.
    pub dump: Option<usize>,
    pub time: Option<Timestamp>,
    /// `4 × Falcon 900`. Unknown for a machine that gave no dump.
    pub devices: Option<String>,
    pub is_measured: bool,
    /// An index into [`Fleet::groups`], unless it is odd.
    pub group: Option<usize>,
    /// Gravest first.
    pub reasons: Vec<Reason>,
}

/// Machines that are alike.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// Indexes into [`Fleet::machines`], rising.
    pub members: Vec<usize>,
    /// As a host list.
    pub hosts: String,
    /// `4 × Falcon 900 · driver 71.4`, and then any [`remarks`].
    pub description: String,
}

/// Machines that are odd in the same way.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub members: Vec<usize>,
    pub hosts: String,
}

impl Machine {
    pub fn is_odd(&self) -> bool {
        !self.reasons.is_empty()
    }

    pub fn standing(&self) -> Standing {
        self.reasons.first().map_or(Standing::Alike, |reason| reason.concern.standing())
    }

    /// `alike`, or its gravest concern.
    pub fn status(&self) -> &'static str {
        self.reasons.first().map_or("alike", |reason| reason.concern.label())
    }
}

impl Fleet {
    pub fn judge(roster: &Roster) -> Self {
        let members = &roster.members;
        let (models, inventories) = Models::take(members);
        let machine = |(member, inventory): (&Member, &Inventory)| Machine {
            host: printable(&member.host).into(),
            source: printable(&member.source).into(),
            dump: member.dump,
            time: member.profile.origin.time,
            devices: member.profile.origin.failure.is_none().then(|| models.describe(inventory)),
            is_measured: member.profile.devices().any(|at| !at.device.measured.is_empty()),
            group: None,
            reasons: why_unknown(member).into_iter().chain(health::failures(&member.profile)).collect(),
        };
        let mut machines: Vec<Machine> = members.iter().zip(&inventories).map(machine).collect();
        let mut groups = Vec::new();
        let newest = machines.iter().filter_map(|machine| machine.time).max();
        for kind in &kinds::sort(members, &inventories, &models) {
            let verdicts = variants::judge(kind, members, &inventories, &models);
            // A driver may leave the last queries out on every machine, and that looks like a cut.
            let ends_early = |index: usize| {
                members[index].flaw.as_ref().is_some_and(|it| it.kind == FlawKind::DeviceEndsEarly)
            };
            let most_end_early =
                kind.members.iter().filter(|it| ends_early(**it)).count() * 2 > kind.members.len();
            for (index, reason) in verdicts.reasons {
                machines[index].reasons.push(reason);
            }
            for &index in &kind.members {
                let is_usual = most_end_early && ends_early(index);
                let own = &mut machines[index].reasons;
                own.extend(against_kind(
                    &members[index],
                    &inventories[index],
                    kind,
                    &models,
                    !is_usual && own.is_empty(),
                ));
            }
            for (mut sound, description) in verdicts.groups {
                sound.retain(|index| !machines[*index].is_odd());
                let fewer = remarks::fewer_devices(&sound, kind, members, &models);
                let description =
                    joined([Some(description), fewer, remarks::old_dumps(&sound, &machines, newest)]);
                groups.extend((!sound.is_empty()).then_some((sound, description)));
            }
        }
        machines.iter_mut().for_each(|machine| machine.reasons.sort_by_key(|reason| reason.concern));
        Self::of(machines, groups, roster.passed_over.iter().map(|it| printable(it).into()).collect())
    }

    fn of(
        mut machines: Vec<Machine>,
        mut groups: Vec<(Vec<usize>, String)>,
        passed_over: Vec<String>,
    ) -> Self {
        groups.sort_by_key(|(members, _)| (Reverse(members.len()), members[0]));
        for (group, (members, _)) in groups.iter().enumerate() {
            members.iter().for_each(|index| machines[*index].group = Some(group));
        }
        let fold = |members: &[usize]| hosts::fold(members.iter().map(|it| machines[*it].host.as_str()));
        let groups = groups
            .into_iter()
            .map(|(members, description)| Group { hosts: fold(&members), members, description })
            .collect();
        let odd = (0..machines.len()).filter(|index| machines[*index].is_odd());
        let words = |index: &usize| machines[*index].reasons.iter().map(|it| &it.text).collect::<Vec<_>>();
        let mut cases: Vec<Case> =
            gathered(odd, words).into_iter().map(|members| Case { hosts: fold(&members), members }).collect();
        cases.sort_by_key(|case| machines[case.members[0]].reasons[0].concern);
        Self { machines, groups, cases, passed_over }
    }

    pub fn reasons(&self, case: &Case) -> &[Reason] {
        &self.machines[case.members[0]].reasons
    }

    /// All the machines as a host list, where that is short enough for a heading.
    pub fn title(&self) -> Option<String> {
        Some(hosts::fold(self.machines.iter().map(|it| it.host.as_str()))).filter(|list| list.len() <= 60)
    }

    /// `40 machines · 35 alike · 4 odd · 1 not reached`.
    pub fn tally(&self) -> String {
        let count = |wanted: fn(&Machine) -> bool| self.machines.iter().filter(|it| wanted(it)).count();
        let unreached = count(|it| it.reasons.first().is_some_and(|it| it.concern == Concern::NotReached));
        let odd = count(Machine::is_odd);
        let alike = self.machines.len() - odd;
        joined([
            Some(counted(self.machines.len(), "machine")),
            match self.groups.len() {
                _ if alike < 2 => None,
                1 => Some(format!("{alike} alike")),
                groups => Some(format!("{alike} in {groups} groups")),
            },
            (odd > unreached || odd == 0).then(|| format!("{} odd", odd - unreached)),
            (unreached > 0).then(|| format!("{unreached} not reached")),
        ])
    }

    /// When the last of the machines was read.
    pub fn time(&self) -> Option<Timestamp> {
        self.machines.iter().filter_map(|machine| machine.time).max()
    }
}

/// The reason of a machine that gave no dump.
fn why_unknown(member: &Member) -> Option<Reason> {
    let failure = member.profile.origin.failure.as_ref()?;
    let concern = match failure.kind {
        HostFailureKind::NotReached => Concern::NotReached,
        HostFailureKind::Unreadable => Concern::Unreadable,
    };
    let words = Some(failure.message.trim()).filter(|it| !it.is_empty()).unwrap_or(concern.label());
    // So that a dead rack is one case. These are the places where ssh names the host.
    let words = [("host ", " "), ("hostname ", ":"), ("@", ":")].iter().fold(
        words.to_owned(),
        |words, (before, after)| {
            words.replace(&format!("{before}{}{after}", member.host), &format!("{before}…{after}"))
        },
    );
    let earlier =
        member.last_answer.map(|time| format!("; last read {}", time.strftime("%Y-%m-%d %H:%M UTC")));
    Some(Reason::new(concern, &format!("{words}{}", earlier.unwrap_or_default())))
}

/// How a machine's devices differ from its kind's. Those that a flawed dump does not show are unknown, not missing.
fn against_kind(
    member: &Member,
    own: &Inventory,
    kind: &Kind,
    models: &Models,
    flaw_counts: bool,
) -> Vec<Reason> {
    let reasons = models.differences(member, own, kind);
    match &member.flaw {
        Some(flaw) if flaw.hides_devices() && !reasons.is_empty() || flaw_counts && reasons.is_empty() => {
            let words = match flaw.kind {
                FlawKind::ShortOfItsCount => format!("The dump is cut short: {}", flaw.words),
                _ => reason::capitalised(&flaw.words),
            };
            vec![Reason::new(Concern::Unreadable, &words)]
        }
        _ => reasons,
    }
}

/// Those with equal keys together, in the order of each one's first.
fn gathered<T, K: Hash + Eq>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut places, mut sets) = (HashMap::new(), Vec::<Vec<T>>::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(sets.len());
        sets.resize_with(sets.len().max(place + 1), Vec::new);
        sets[place].push(item);
    }
    sets
}
