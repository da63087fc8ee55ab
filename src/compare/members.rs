//! Treats flag sets and lists alike, as sets. A member that is not listed is absent only if the reading says
//! so; otherwise it is unknown.

use std::collections::HashSet;

use super::known::Known;
use crate::catalog::{Better, Kind, Prop};
use crate::profile::{Certainty, NamedVersion, Support, Value, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Member<'a> {
    Flag(u64),
    Number(u64),
    Name(&'a str),
    /// A name with one of its versions, in a property that [`Prop::lists_each_version`].
    Release(&'a str, Version),
}

/// Whether the order of a property's members means nothing.
pub fn is_set(prop: Prop) -> bool {
    match prop.kind {
        Kind::Ints(_) => prop.better == Better::Superset,
        Kind::Bool | Kind::Int(_) | Kind::Text(_) | Kind::Choice(_) | Kind::QueueFamilies | Kind::Peers => {
            false
        }
        _ => true,
    }
}

impl Member<'_> {
    /// As people read it, and by registry name.
    pub fn spellings(self, prop: Prop) -> (String, String) {
        let same = |text: String| (text.clone(), text);
        match (self, prop.kind.names()) {
            (Self::Flag(value) | Self::Number(value), Some(names)) => (names.label(value), names.name(value)),
            (Self::Flag(value) | Self::Number(value), None) => same(value.to_string()),
            (Self::Name(name), _) => same(crate::text::printable(name).into()),
            (Self::Release(name, version), _) => same(format!("{} {version}", crate::text::printable(name))),
        }
    }
}

pub struct Members<'a> {
    known: Known<'a>,
    listed: Vec<Member<'a>>,
    lookup: HashSet<Member<'a>>,
}

impl<'a> Members<'a> {
    pub fn new(prop: Prop, known: Known<'a>) -> Self {
        let versioned = |item: &'a NamedVersion| match prop.lists_each_version() {
            true => Member::Release(&item.name, item.version),
            false => Member::Name(&item.name),
        };
        let mut listed: Vec<Member> = match known.value() {
            Some(Value::Flags(bits)) => {
                (0..64).map(|bit| 1 << bit).filter(|bit| bits & bit != 0).map(Member::Flag).collect()
            }
            Some(Value::Ints(numbers) | Value::Choices(numbers)) => {
                numbers.iter().copied().map(Member::Number).collect()
            }
            Some(Value::Words(words)) => words.iter().map(|word| Member::Name(word)).collect(),
            Some(Value::Versioned(items)) => items.iter().map(versioned).collect(),
            _ => Vec::new(),
        };
        // The last member of a list that was cut may be half a name or half a number.
        if matches!(
            known,
            Known::Value(Value::Words(_) | Value::Ints(_) | Value::Versioned(_), Certainty::PossiblyCut)
        ) {
            listed.pop();
        }
        Self { known, lookup: listed.iter().copied().collect(), listed }
    }

    pub fn is_whole(&self) -> bool {
        matches!(self.known, Known::Value(_, Certainty::Exact))
    }

    pub fn has(&self, member: Member) -> Support {
        match (self.known, member) {
            _ if self.lookup.contains(&member) => Support::Yes,
            (Known::Value(_, Certainty::Exact) | Known::NotApplicable, _) => Support::No,
            (Known::Value(_, Certainty::Partial { absent }), Member::Flag(bit)) if absent & bit != 0 => {
                Support::No
            }
            _ => Support::Unknown,
        }
    }

    pub fn version(&self, member: Member) -> Option<Version> {
        let (Some(Value::Versioned(items)), Member::Name(name)) = (self.known.value(), member) else {
            return None;
        };
        items.iter().take(self.listed.len()).find(|item| item.name == name).map(|item| item.version)
    }
}

/// Each member that any of the sets has, once, in the order first seen.
pub fn all_members<'a>(sets: &[Members<'a>]) -> Vec<Member<'a>> {
    let mut seen = HashSet::new();
    sets.iter().flat_map(|set| &set.listed).copied().filter(|member| seen.insert(*member)).collect()
}
