//! Applies a set to a copy of a profile, and writes the receipt.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::caution::caution;
use super::follow::{Follower, follow};
use super::{Action, Field, Override, Rule, TailoringSet};
use crate::catalog::{Prop, Scope};
use crate::json::Extra;
use crate::profile::{
    Change, Class, Device, Located, Measured, Outcome, Platform, Position, Profile, Reading, Receipt, Record,
    Value,
};

const PLANNED_PLATFORM: &str = "Planned devices";

/// What some sets made of a profile.
pub struct Applied {
    pub profile: Profile,
    /// The new position of each device of the base that was not hidden.
    pub moves: BTreeMap<Position, Position>,
    /// Each property that a rule gave a device of the base, even where the value stayed the same.
    pub named: BTreeSet<(Position, Prop)>,
}

/// The properties that rules named, each with the index in the receipt of the last change to it.
type Named = BTreeMap<Prop, usize>;

/// Applies the sets in order. The cautions of each compare with `hardware`, not with the set before.
pub fn apply_all(hardware: &Profile, sets: &[TailoringSet]) -> Applied {
    let moves = hardware.devices().map(|at| (at.position, at.position)).collect();
    let start = Applied { profile: hardware.clone(), moves, named: BTreeSet::new() };
    sets.iter().fold(start, |so_far, set| apply_next(hardware, so_far, set))
}

fn apply_next(hardware: &Profile, so_far: Applied, set: &TailoringSet) -> Applied {
    let Applied { profile: base, moves, mut named } = so_far;
    let mut tailored = base.clone();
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
    receipt.changes = with_followers(receipt.changes, &followers);
    tailored.receipts.push(receipt);
    let latest = put_back(&mut tailored, &base, subjects);
    let moves = moves.iter().filter_map(|(origin, now)| Some((*origin, *latest.get(now)?))).collect();
    Applied { profile: tailored, moves, named }
}

/// Changes the platforms in `tailored`, and gives the devices back as subjects.
fn run_rules(base: &Profile, set: &TailoringSet, tailored: &mut Profile) -> (Vec<Subject>, Receipt) {
    let subject = |position, device: &Device| Subject::new(Some(position), device.clone());
    let mut subjects: Vec<Subject> = base.devices().map(|at| subject(at.position, at.device)).collect();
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
        for subject in subjects.iter_mut().filter(|subject| subject.is_matched(rule, base)) {
            matched = true;
            let platform =
                subject.position.map(|position| &mut tailored.platforms[position.platform].properties);
            subject.apply_rule(number, rule, platform, &mut receipt.changes);
        }
        if !matched {
            receipt.unmatched_rules.push(number);
        }
    }
    (subjects, receipt)
}

/// Adds a line for each value that changed to stay consistent with an override, after that override's line.
fn with_followers(changes: Vec<Change>, followers: &[Follower]) -> Vec<Change> {
    let mut lines = Vec::new();
    for (index, change) in changes.into_iter().enumerate() {
        lines.push(change.clone());
        lines.extend(followers.iter().filter(|follower| follower.origin == index).map(|follower| {
            let Follower { prop, leader, old, new, .. } = follower;
            Change {
                field: Field::Property(*prop).key().into(),
                outcome: Outcome::Ack {
                    old: json!(old.as_ref().map(|old| old.to_json(*prop))),
                    new: new.to_json(*prop),
                },
                follows: Some(Field::Property(*leader).key().into()),
                caution: None,
                ..change.clone()
            }
        }));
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
        // What was measured on the hardware must not pass for that of the device that it now looks like.
        let is_untouched =
            |before: Located| before.platform.properties == platform.properties && *before.device == device;
        if !device.measured.is_empty() && !position.and_then(|at| base.device(at)).is_some_and(is_untouched) {
            device.measured = Measured::default();
        }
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

/// A device while a set is applied to it, with its position, name and class from before the set.
struct Subject {
    position: Option<Position>,
    name: String,
    class: Option<Class>,
    device: Device,
    hidden_by: Option<u64>,
    named: Named,
    /// `init` left it only the named fields, so there are no related values to adjust.
    is_fresh: bool,
}

impl Subject {
    fn new(position: Option<Position>, device: Device) -> Self {
        let name = match (device.properties.text(Prop::CL_DEVICE_NAME), device.class()) {
            (None, Some(class)) if device.planned => format!("Planned {class}"),
            _ => device.name().to_owned(),
        };
        Self {
            position,
            name,
            class: device.class(),
            device,
            hidden_by: None,
            named: Named::new(),
            is_fresh: false,
        }
    }

    /// Whether the rule is for this device. One that this set planned (created with `init`) can be selected
    /// only by its class.
    fn is_matched(&self, rule: &Rule, base: &Profile) -> bool {
        match self.position.and_then(|position| base.device(position)) {
            Some(before) => rule.selector.matches(before),
            None => {
                let of_class = rule.selector.class == self.class;
                let by_class_alone =
                    super::Selector { class: None, ..rule.selector.clone() } == super::Selector::default();
                of_class && rule.action == Action::Init
                    || by_class_alone && (of_class || rule.selector.class.is_none())
            }
        }
    }

    fn apply_rule(
        &mut self,
        number: u64,
        rule: &Rule,
        mut platform: Option<&mut Record>,
        changes: &mut Vec<Change>,
    ) {
        let (position, name) = (self.position, self.name.clone());
        let mut note = |field: &str, outcome| {
            let (device, field) = (name.clone(), field.into());
            let (follows, caution, extra) = (None, None, Extra::new());
            changes.push(Change { rule: number, position, device, field, outcome, follows, caution, extra });
            changes.len() - 1
        };
        if let (Some(hider), Action::Set | Action::Init) = (self.hidden_by, rule.action) {
            let reason = format!("rule {hider} hides this device");
            for change in &rule.overrides {
                note(change.field().key(), Outcome::Nack { reason: reason.clone() });
            }
            return;
        }
        let before = self.device.clone();
        match rule.action {
            Action::Set => {}
            Action::Hide => {
                self.hidden_by = Some(number);
                note("hide", Outcome::Ack { old: json!("listed"), new: json!("hidden") });
            }
            Action::Init => {
                (self.device, self.is_fresh) = (Device::default(), true);
                self.named.retain(|prop, _| prop.scope() == Scope::Platform);
                (self.device.planned, self.device.tailored) = (before.planned, true);
                self.device.set_class(before.class());
                let old = (!before.properties.is_empty())
                    .then(|| format!("{} properties", before.properties.iter().count()));
                note("init", Outcome::Ack { old: json!(old), new: json!("only the named fields") });
            }
        }
        for change in &rule.overrides {
            let outcome = self
                .change(change, &before, platform.as_deref_mut())
                .unwrap_or_else(|reason| Outcome::Nack { reason });
            let is_applied = matches!(outcome, Outcome::Ack { .. });
            let index = note(change.field().key(), outcome);
            if is_applied {
                self.device.tailored = true;
                self.named.insert(change.field().prop(), index);
            }
        }
    }

    fn change(
        &mut self,
        change: &Override,
        before: &Device,
        platform: Option<&mut Record>,
    ) -> Result<Outcome, String> {
        let prop = change.field().prop();
        let shown = |record: &Record| json!(record.value(prop).map(|value| value.to_json(prop)));
        let (old, record) = match prop.scope() {
            Scope::Platform => {
                let platform = platform.ok_or("a planned device has no platform to change")?;
                (shown(platform), platform)
            }
            _ => (shown(&before.properties), &mut self.device.properties),
        };
        let reading = match change {
            Override::Type(class) => Value::Flags(class.type_bit()).into(),
            Override::Value(_, value) => value.clone().into(),
            Override::Edit { add, remove, .. } => edited(record.get(prop), add, remove)?,
        };
        record.insert(prop, reading);
        let new = shown(record);
        Ok(match change {
            Override::Type(class) => {
                self.device.set_class(Some(*class));
                Outcome::Ack { old: json!(before.class()), new: json!(class) }
            }
            _ => {
                if change.field() == Field::Property(Prop::CL_DEVICE_TYPE) {
                    self.device.set_class(None);
                }
                Outcome::Ack { old, new }
            }
        })
    }
}

fn edited(list: Option<&Reading>, add: &[String], remove: &[String]) -> Result<Reading, String> {
    let Some(Reading::Known(Value::Words(words), certainty)) = list else {
        return Err(
            "the list is unknown, so nothing can be added to it or removed; give the whole list".into()
        );
    };
    let mut words: Vec<String> = words.iter().filter(|word| !remove.contains(word)).cloned().collect();
    for word in add {
        if !words.contains(word) {
            words.push(word.clone());
        }
    }
    Ok(Reading::Known(Value::Words(words), *certainty))
}
