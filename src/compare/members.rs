//! Treats flag sets and lists alike, as sets. A member that is not listed is absent only if the reading says
//! so; otherwise it is unknown.

use std::collections::{HashMap, HashSet};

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
    /// Each member once, with the first version that is listed for it.
    lookup: HashMap<Member<'a>, Option<Version>>,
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
        let items = if let Some(Value::Versioned(items)) = known.value() { &items[..] } else { &[] };
        let mut lookup = HashMap::with_capacity(listed.len());
        for (index, member) in listed.iter().enumerate() {
            let item = items.get(index).filter(|_| matches!(member, Member::Name(_)));
            lookup.entry(*member).or_insert(item.map(|item| item.version));
        }
        Self { known, listed, lookup }
    }

    /// Each member once, in no order.
    pub fn with_versions(&self) -> impl ExactSizeIterator<Item = (Member<'a>, Option<Version>)> {
        self.lookup.iter().map(|(member, version)| (*member, *version))
    }

    pub fn iter(&self) -> impl Iterator<Item = Member<'a>> {
        self.listed.iter().copied()
    }

    pub fn is_whole(&self) -> bool {
        matches!(self.known, Known::Value(_, Certainty::Exact))
    }

    pub fn has(&self, member: Member) -> Support {
        match (self.known, member) {
            _ if self.lookup.contains_key(&member) => Support::Yes,
            (Known::Value(_, Certainty::Exact) | Known::NotApplicable, _) => Support::No,
            (Known::Value(_, Certainty::Partial { absent }), Member::Flag(bit)) if absent & bit != 0 => {
                Support::No
            }
            _ => Support::Unknown,
        }
    }

    pub fn version(&self, member: Member<'a>) -> Option<Version> {
        *self.lookup.get(&member)?
    }
}

/// Each member that any of the sets has, once, in the order first seen.
pub fn all_members<'a>(sets: &[Members<'a>]) -> Vec<Member<'a>> {
    let mut seen = HashSet::new();
    sets.iter().flat_map(Members::iter).filter(|member| seen.insert(*member)).collect()
}

/// What many sets say of each member, without asking each set about each one.
pub struct Census<'a, 'b> {
    sets: Vec<&'b Members<'a>>,
    whole: usize,
    /// How many of the sets list the member, and how many of those are whole.
    listings: HashMap<Member<'a>, (usize, usize)>,
}

impl<'a, 'b> Census<'a, 'b> {
    /// Leaves out the sets whose query does not apply.
    pub fn new(sets: &'b [Members<'a>]) -> Self {
        let sets: Vec<&Members> = sets.iter().filter(|set| set.known != Known::NotApplicable).collect();
        let mut listings: HashMap<Member, (usize, usize)> = HashMap::new();
        for set in &sets {
            for (member, _) in set.with_versions() {
                let (all, whole) = listings.entry(member).or_default();
                (*all, *whole) = (*all + 1, *whole + usize::from(set.is_whole()));
            }
        }
        Self { whole: sets.iter().filter(|set| set.is_whole()).count(), sets, listings }
    }

    /// The answers that at least one of the sets gives.
    pub fn answers(&self, member: Member<'a>) -> impl Iterator<Item = Support> {
        let (yes, of_whole) = self.listings.get(&member).copied().unwrap_or_default();
        let no = match member {
            // A set that is known in part can still rule out a flag. There are few of those.
            Member::Flag(_) => self.sets.iter().filter(|set| set.has(member) == Support::No).count(),
            _ => self.whole - of_whole,
        };
        let counts = [(Support::Yes, yes), (Support::No, no), (Support::Unknown, self.sets.len() - yes - no)];
        counts.into_iter().filter(|(_, count)| *count > 0).map(|(answer, _)| answer)
    }
}
