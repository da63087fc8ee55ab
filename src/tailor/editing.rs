//! Carries out overrides on a record. An edit of a word list takes time for the names that it gives, however
//! long the list is, and each name is either dealt with or refused with a reason.

use std::collections::{BTreeMap, HashMap};

use serde_json::json;

use super::Override;
use super::spelling::{is_name, known_spelling, nearest, quoted, signed, slip_for};
use crate::catalog::Prop;
use crate::profile::{Certainty, Outcome, Reading, Record, Value};

/// Once a receipt has spelt out this many names of one list, further edits of it are abridged. Otherwise
/// a thousand rules would each repeat all that the others added.
const MOST_SPELT_OUT: usize = 10_000;
/// A NACK explains this many names, and counts the rest.
const MOST_EXPLAINED: usize = 5;

/// One record's edited lists. The record is out of date for them until [`Self::finish`].
#[derive(Default)]
pub struct Lists(BTreeMap<Prop, List>);

/// What became of one override. An edit of which only some names were refused has both outcomes.
#[derive(Default)]
pub struct Done {
    pub ack: Option<Outcome>,
    pub is_abridged: bool,
    pub nack: Option<String>,
}

impl Done {
    pub fn refused(reason: impl Into<String>) -> Self {
        Self { nack: Some(reason.into()), ..Self::default() }
    }

    pub fn changed(old: serde_json::Value, new: serde_json::Value) -> Self {
        Self { ack: Some(Outcome::Ack { old, new }), ..Self::default() }
    }
}

impl Lists {
    pub fn apply(&mut self, record: &mut Record, change: &Override) -> Done {
        match change {
            Override::Type(class) => {
                self.replace(record, Prop::CL_DEVICE_TYPE, Value::Flags(class.type_bit()))
            }
            Override::Value(prop, value) => self.replace(record, *prop, value.clone()),
            Override::Edit { prop, add, remove } => match record.get(*prop) {
                Some(Reading::Known(Value::Words(words), certainty)) => self
                    .0
                    .entry(*prop)
                    .or_insert_with(|| List::new(*prop, words, *certainty))
                    .edit(add, remove),
                _ => Done::refused(
                    "the list is unknown, so nothing can be added to it or removed; give the whole list",
                ),
            },
        }
    }

    pub fn finish(self, record: &mut Record) {
        for (prop, list) in self.0 {
            record.insert(prop, list.into_reading());
        }
    }

    fn replace(&mut self, record: &mut Record, prop: Prop, mut value: Value) -> Done {
        if let Some(list) = self.0.remove(&prop) {
            record.insert(prop, list.into_reading());
        }
        let respell = |name: &mut String| {
            if let Some(known) = known_spelling(prop, name) {
                known.clone_into(name);
            }
        };
        match &mut value {
            Value::Words(words) => words.iter_mut().for_each(respell),
            Value::Versioned(items) => items.iter_mut().map(|item| &mut item.name).for_each(respell),
            _ => {}
        }
        let done = Done::changed(shown(record, prop), value.to_json(prop));
        record.insert(prop, value);
        done
    }
}

/// As a receipt holds a value.
pub fn shown(record: &Record, prop: Prop) -> serde_json::Value {
    json!(record.value(prop).map(|value| value.to_json(prop)))
}

struct List {
    prop: Prop,
    certainty: Certainty,
    /// By a number that rises along the list.
    names: BTreeMap<usize, String>,
    /// Those numbers, by the name in lower case. A name that was removed keeps an empty entry.
    places: HashMap<String, Vec<usize>>,
    spelt_out: usize,
}

impl List {
    fn new(prop: Prop, words: &[String], certainty: Certainty) -> Self {
        let mut list = Self { prop, certainty, names: BTreeMap::new(), places: HashMap::new(), spelt_out: 0 };
        words.iter().for_each(|word| list.push(word));
        list
    }

    fn into_reading(self) -> Reading {
        Reading::Known(Value::Words(self.names.into_values().collect()), self.certainty)
    }

    fn push(&mut self, name: &str) {
        let place = self.names.last_key_value().map_or(0, |(last, _)| last + 1);
        self.names.insert(place, name.into());
        self.places.entry(name.to_ascii_lowercase()).or_default().push(place);
    }

    /// Where the list has this name in any letter case, or `None` if it never had it.
    fn places(&mut self, name: &str) -> Option<&mut Vec<usize>> {
        self.places.get_mut(&name.to_ascii_lowercase())
    }

    fn whole(&mut self) -> serde_json::Value {
        self.spelt_out += self.names.len();
        self.names.values().map(String::as_str).collect()
    }

    fn edit(&mut self, add: &[String], remove: &[String]) -> Done {
        let old = (self.spelt_out < MOST_SPELT_OUT).then(|| self.whole());
        let (mut removed, mut added, mut not_removed, mut not_added) = (vec![], vec![], vec![], vec![]);
        for name in remove {
            match self.places(name).map(std::mem::take) {
                Some(places) => removed.extend(places.iter().filter_map(|place| self.names.remove(place))),
                // A real extension that the device lacks is gone already, as the rule wants.
                None if known_spelling(self.prop, name).is_some() => {}
                None => not_removed.push(name),
            }
        }
        for name in add {
            let known = known_spelling(self.prop, name);
            match self.places(name).map(|places| places.is_empty()) {
                Some(false) => {}
                None if known.is_none() && self.why_not_added(name).is_some() => not_added.push(name),
                _ => {
                    self.push(known.unwrap_or(name));
                    added.push(known.unwrap_or(name));
                }
            }
        }
        let refused = not_removed.len() + not_added.len();
        let reasons = (not_removed.into_iter().map(|name| self.why_not_removed(name)))
            .chain(not_added.into_iter().filter_map(|name| self.why_not_added(name)));
        let rest = (refused > MOST_EXPLAINED).then(|| format!("and {} more", refused - MOST_EXPLAINED));
        let nack = reasons.take(MOST_EXPLAINED).chain(rest).reduce(|all, next| format!("{all}; {next}"));
        let done = match old {
            _ if refused > 0 && removed.is_empty() && added.is_empty() => Done::default(),
            Some(old) => Done::changed(old, self.whole()),
            None => Done { is_abridged: true, ..Done::changed(json!(removed), json!(added)) },
        };
        Done { nack, ..done }
    }

    fn why_not_removed(&self, name: &str) -> String {
        let bare = signed(name).map_or(name, |(_, bare)| bare);
        let near = nearest(self.prop, bare, self.names.values().map(String::as_str));
        let hint = near.map(|near| format!(" (did you mean {near}?)")).unwrap_or_default();
        format!("{} is not in the list{hint}", quoted(name))
    }

    fn why_not_added(&self, name: &str) -> Option<String> {
        match slip_for(self.prop, name) {
            Some(known) => Some(format!("{} is not a known extension (did you mean {known}?)", quoted(name))),
            None => (!is_name(self.prop, name)).then(|| format!("{} is not a name", quoted(name))),
        }
    }
}
