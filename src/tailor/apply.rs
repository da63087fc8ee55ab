//! Applies a set to a copy of a profile, and writes the receipt.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::caution::caution;
use super::editing::Lists;
use super::follow::{Follower, follow};
use super::measurements::drop_measurements;
use super::subject::{Named, Subject};
use super::{Action, Field, TailoringSet};
use crate::catalog::{Prop, Scope};
use crate::profile::{Change, Device, Outcome, Platform, Position, Profile, Receipt, Value};

const PLANNED_PLATFORM: &str = "Planned devices";

/// What some sets made of a profile.
pub struct Applied {
    pub profile: Profile,
    /// The new position of each device of the base that was not hidden.
    pub moves: BTreeMap<Position, Position>,
    /// Each property that a rule gave a device of the base, even where the value stayed the same.
    pub named: BTreeSet<(Position, Prop)>,
}

/// Applies the sets in order. The cautions of each compare with `hardware`, not with the set before.
pub fn apply_all(hardware: &Profile, sets: &[TailoringSet]) -> Applied {
    let moves = hardware.devices().map(|at| (at.position, at.position)).collect();
    let start = Applied { profile: hardware.clone(), moves, named: BTreeSet::new() };
    sets.iter().fold(start, |so_far, set| apply_next(hardware, so_far, set))
}

fn apply_next(hardware: &Profile, so_far: Applied, set: &TailoringSet) -> Applied {
    let Applied { profile: mut base, moves, mut named } = so_far;
    let mut tailored = Profile { receipts: std::mem::take(&mut base.receipts), ..base.clone() };
    let (mut subjects, mut receipt) = run_rules(&base, set, &mut tailored);
    let origins: BTreeMap<Position, Position> = moves.iter().map(|(origin, now)| (*now, *origin)).collect();
    let mut followers = Vec::new();
    let mut platforms: BTreeMap<usize, Named> = BTreeMap::new();
    for subject in &mut subjects {
        let Some(before) = subject.position.and_then(|position| base.device(position)) else { continue };
        let origin = origins.get(&before.position).and_then(|origin| hardware.device(*origin));
        for (&prop, &index) in &subject.named {
            named.extend(origin.map(|origin| (origin.position, prop)));
            let record = match prop.scope() {
                Scope::Platform => {
                    let last = platforms.entry(before.position.platform).or_default().entry(prop);
                    last.and_modify(|last| *last = index.max(*last)).or_insert(index);
                    &tailored.platforms[before.position.platform].properties
                }
                _ if subject.hidden_by.is_some() => continue,
                _ => &subject.device.properties,
            };
            receipt.changes[index].caution = (origin.filter(|origin| !origin.device.planned))
                .and_then(|origin| caution(prop, record.value(prop)?, origin.record(prop)));
        }
        if !subject.is_fresh && subject.hidden_by.is_none() {
            followers.extend(follow(
                &mut subject.device.properties,
                &before.device.properties,
                &subject.named,
            ));
        }
        // A merged device stays merged, but forgets which device set each limit that this set has changed.
        subject.device.merged = before.device.merged.clone().map(|mut merged| {
            merged.limits.known.retain(|prop, _| {
                subject.device.properties.get(*prop) == before.device.properties.get(*prop)
            });
            merged
        });
    }
    for (index, named) in &platforms {
        let before = &base.platforms[*index].properties;
        followers.extend(follow(&mut tailored.platforms[*index].properties, before, named));
    }
    receipt.changes = with_followers(receipt.changes, followers);
    let latest = put_back(&mut tailored, &base, subjects);
    drop_measurements(&mut tailored, &base, &latest, &mut receipt);
    tailored.receipts.push(receipt);
    tailored.note_renamed_devices();
    let moves = moves.iter().filter_map(|(origin, now)| Some((*origin, *latest.get(now)?))).collect();
    Applied { profile: tailored, moves, named }
}

/// Changes the platforms in `tailored`, and gives the devices back as subjects.
fn run_rules(base: &Profile, set: &TailoringSet, tailored: &mut Profile) -> (Vec<Subject>, Receipt) {
    let subject = |position, device: &Device| Subject::new(Some(position), device.clone());
    let mut subjects: Vec<Subject> = base.devices().map(|at| subject(at.position, at.device)).collect();
    let real = subjects.len();
    let mut platform_lists: Vec<Lists> = base.platforms.iter().map(|_| Lists::default()).collect();
    let mut receipt = Receipt { set: set.title().into(), ..Receipt::default() };
    for (number, rule) in (1..).zip(&set.rules).filter(|(_, rule)| rule.enabled) {
        let lacks = |class| subjects.iter().all(|subject| subject.class != Some(class));
        if let Some(class) = rule.selector.class.filter(|class| rule.action == Action::Init && lacks(*class))
        {
            let mut device = Device::default();
            device.planned = true;
            device.set_class(Some(class));
            subjects.push(Subject::new(None, device));
        }
        let mut matched = false;
        let (existing, planned) = subjects.split_at_mut(real);
        let candidates = at_position(existing, rule.selector.position).iter_mut().chain(planned);
        for subject in candidates.filter(|subject| subject.is_matched(rule, base)) {
            matched = true;
            let platform = (subject.position.map(|position| position.platform))
                .map(|index| (&mut tailored.platforms[index].properties, &mut platform_lists[index]));
            subject.apply_rule(number, rule, platform, &mut receipt.changes);
        }
        if !matched {
            receipt.unmatched_rules.push(number);
        }
    }
    subjects.iter_mut().for_each(Subject::finish);
    for (lists, platform) in platform_lists.into_iter().zip(&mut tailored.platforms) {
        lists.finish(&mut platform.properties);
    }
    (subjects, receipt)
}

/// Spares a search of all devices for each rule, where there is a rule for each of many like devices.
fn at_position(subjects: &mut [Subject], position: Option<Position>) -> &mut [Subject] {
    match position.map(|_| subjects.binary_search_by_key(&position, |subject| subject.position)) {
        None => subjects,
        Some(Ok(index)) => &mut subjects[index..=index],
        Some(Err(_)) => &mut [],
    }
}

/// Adds a line for each value that changed to stay consistent with an override, after that override's line.
fn with_followers(changes: Vec<Change>, mut followers: Vec<Follower>) -> Vec<Change> {
    followers.sort_by_key(|follower| follower.origin);
    let mut followers = followers.into_iter().peekable();
    let mut lines = Vec::new();
    for (index, change) in changes.into_iter().enumerate() {
        let own = std::iter::from_fn(|| followers.next_if(|follower| follower.origin == index));
        let line = |Follower { prop, leader, old, new, .. }| Change {
            field: Field::Property(prop).key().into(),
            outcome: Outcome::Ack { old: json!(old.map(|old| old.to_json(prop))), new: new.to_json(prop) },
            abridged: false,
            follows: Some(Field::Property(leader).key().into()),
            caution: None,
            ..change.clone()
        };
        let following: Vec<Change> = own.map(line).collect();
        lines.push(change);
        lines.extend(following);
    }
    lines
}

fn put_back(tailored: &mut Profile, base: &Profile, subjects: Vec<Subject>) -> BTreeMap<Position, Position> {
    tailored.platforms.iter_mut().for_each(|platform| platform.devices.clear());
    let mut moves = BTreeMap::new();
    for Subject { position, mut device, .. } in
        subjects.into_iter().filter(|subject| subject.hidden_by.is_none())
    {
        let index = position.map_or_else(|| planned_platform(tailored), |position| position.platform);
        let platform = &mut tailored.platforms[index];
        // A change to a platform shows on all its devices.
        device.tailored |=
            base.platforms.get(index).is_some_and(|before| before.properties != platform.properties);
        moves.extend(position.map(|old| (old, Position { platform: index, device: platform.devices.len() })));
        platform.devices.push(device);
    }
    moves
}

fn planned_platform(profile: &mut Profile) -> usize {
    profile.platforms.iter().position(|platform| platform.name() == PLANNED_PLATFORM).unwrap_or_else(|| {
        let mut platform = Platform::default();
        platform.properties.insert(Prop::CL_PLATFORM_NAME, Value::Text(PLANNED_PLATFORM.into()));
        profile.platforms.push(platform);
        profile.platforms.len() - 1
    })
}
