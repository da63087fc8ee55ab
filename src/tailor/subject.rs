//! One device while a set's rules run over it, and the lines that they add to the receipt.

use std::collections::BTreeMap;
use std::mem::take;

use serde_json::json;

use super::editing::{Done, Lists, shown};
use super::{Action, Override, Rule, Selector};
use crate::catalog::{Prop, Scope};
use crate::json::Extra;
use crate::profile::{Change, Class, Device, Outcome, Position, Profile, Record};

/// The properties that rules named, each with the index in the receipt of the last change to it.
pub type Named = BTreeMap<Prop, usize>;

/// A device, with its position, name and class from before the set.
pub struct Subject {
    pub position: Option<Position>,
    name: String,
    pub class: Option<Class>,
    /// Its edited lists are out of date until [`Self::finish`].
    pub device: Device,
    lists: Lists,
    pub hidden_by: Option<u64>,
    pub named: Named,
    /// `init` left it only the named fields, so there are no related values to adjust.
    pub is_fresh: bool,
}

impl Subject {
    pub fn new(position: Option<Position>, device: Device) -> Self {
        let name = match (device.properties.text(Prop::CL_DEVICE_NAME), device.class()) {
            (None, Some(class)) if device.planned => format!("Planned {class}"),
            _ => device.name().to_owned(),
        };
        let (class, lists, named) = (device.class(), Lists::default(), Named::new());
        Self { position, name, class, device, lists, hidden_by: None, named, is_fresh: false }
    }

    pub fn finish(&mut self) {
        take(&mut self.lists).finish(&mut self.device.properties);
    }

    /// Whether the rule is for this device. One that this set planned (created with `init`) can be selected
    /// only by its class.
    pub fn is_matched(&self, rule: &Rule, base: &Profile) -> bool {
        match self.position.and_then(|position| base.device(position)) {
            Some(before) => rule.selector.matches(before),
            None => {
                let of_class = rule.selector.class == self.class;
                let by_class_alone = Selector { class: None, ..rule.selector.clone() } == Selector::default();
                of_class && rule.action == Action::Init
                    || by_class_alone && (of_class || rule.selector.class.is_none())
            }
        }
    }

    pub fn apply_rule(
        &mut self,
        number: u64,
        rule: &Rule,
        mut platform: Option<(&mut Record, &mut Lists)>,
        changes: &mut Vec<Change>,
    ) {
        let (position, name) = (self.position, self.name.clone());
        let mut note = |field: &str, outcome, abridged| {
            let (rule, device, field) = (number, name.clone(), field.into());
            let (follows, caution, extra) = (None, None, Extra::new());
            changes.push(Change {
                rule,
                position,
                device,
                field,
                outcome,
                abridged,
                follows,
                caution,
                extra,
            });
            changes.len() - 1
        };
        let mut before_init = None;
        match (rule.action, self.hidden_by) {
            (Action::Hide, _) => {
                self.hidden_by = Some(number);
                note("hide", Outcome::Ack { old: json!("listed"), new: json!("hidden") }, false);
            }
            (Action::Init, None) => {
                let before = &before_init.insert(self.start_afresh()).properties;
                let old = (!before.is_empty()).then(|| format!("{} properties", before.iter().count()));
                note("init", Outcome::Ack { old: json!(old), new: json!("only the named fields") }, false);
            }
            _ => {}
        }
        for change in &rule.overrides {
            let field = change.field();
            let refusal = self.hidden_by.map(|hider| format!("rule {hider} hides this device"));
            let done = match (refusal.or_else(|| change.slip()), field.prop().scope(), &mut platform) {
                (Some(reason), ..) => Done::refused(reason),
                (_, Scope::Platform, None) => Done::refused("a planned device has no platform to change"),
                (_, Scope::Platform, Some((record, lists))) => lists.apply(record, change),
                _ => self.change(change, before_init.as_ref()),
            };
            if let Some(outcome) = done.ack {
                self.device.tailored = true;
                self.named.insert(field.prop(), note(field.key(), outcome, done.is_abridged));
            }
            if let Some(reason) = done.nack {
                note(field.key(), Outcome::Nack { reason }, false);
            }
        }
    }

    /// Gives the device as it was.
    fn start_afresh(&mut self) -> Device {
        self.finish();
        let before = take(&mut self.device);
        self.named.retain(|prop, _| prop.scope() == Scope::Platform);
        (self.device.planned, self.device.tailored, self.is_fresh) = (before.planned, true, true);
        self.device.set_class(before.class());
        before
    }

    fn change(&mut self, change: &Override, before_init: Option<&Device>) -> Done {
        let old_class = self.device.class();
        let mut done = self.lists.apply(&mut self.device.properties, change);
        if let (Some(Outcome::Ack { old, .. }), Some(before)) = (&mut done.ack, before_init) {
            *old = shown(&before.properties, change.field().prop());
        }
        match change {
            Override::Type(class) => {
                self.device.set_class(Some(*class));
                return Done::changed(json!(old_class), json!(class));
            }
            Override::Value(Prop::CL_DEVICE_TYPE, _) => self.device.set_class(None),
            _ => {}
        }
        done
    }
}
