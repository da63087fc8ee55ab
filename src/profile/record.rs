//! What is known about one platform or device, property by property. Unknown is not no.

use std::collections::BTreeMap;

use super::{ApiVersion, Certainty, NamedVersion, Reading, Support, Value, VersionPair};
use crate::catalog::names::CL_DEVICE_TYPE_GPU;
use crate::catalog::{Prop, Scope};
use crate::json::Extra;

/// A property without a reading either does not apply (see [`Record::applies`]) or is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    readings: BTreeMap<Prop, Reading>,
    /// Entries that this version cannot read, or only in part, by the file section that held them. They
    /// are saved again as they came, unless the property is given another reading.
    pub foreign: BTreeMap<&'static str, Extra>,
}

impl Record {
    pub fn insert(&mut self, prop: Prop, reading: impl Into<Reading>) -> Option<Reading> {
        self.drop_foreign(prop);
        self.readings.insert(prop, reading.into())
    }

    pub fn remove(&mut self, prop: Prop) -> Option<Reading> {
        self.drop_foreign(prop);
        self.readings.remove(&prop)
    }

    fn drop_foreign(&mut self, prop: Prop) {
        self.foreign.retain(|_, entries| {
            entries.shift_remove(prop.name);
            !entries.is_empty()
        });
    }

    pub fn get(&self, prop: Prop) -> Option<&Reading> {
        self.readings.get(&prop)
    }

    /// In catalogue order.
    pub fn iter(&self) -> impl Iterator<Item = (Prop, &Reading)> {
        self.readings.iter().map(|(prop, reading)| (*prop, reading))
    }

    /// Whether another answer takes away this one's meaning, as for a LUID that is not valid, or an image
    /// size without images. A limit of 0 is the right answer there, and stands.
    pub fn is_void(&self, prop: Prop) -> bool {
        let is_nothing = |prop| {
            matches!(
                self.value(prop),
                Some(Value::Bool(false) | Value::Int(0) | Value::Flags(0) | Value::Choice(0))
            )
        };
        let is_off = |flag| {
            is_nothing(flag)
                && self.certainty(flag) == Some(Certainty::Exact)
                && self.applies(flag) != Support::No
        };
        prop.valid_with().is_some_and(is_off)
            && self.value(prop).is_some()
            && (prop.is_per_unit() || !is_nothing(prop))
    }

    /// Words to follow the name of a property whose answer [`Self::is_void`].
    pub fn why_void(&self, prop: Prop) -> Option<String> {
        let flag = prop.valid_with().filter(|_| self.is_void(prop))?;
        Some(format!("does not apply ({} is {})", flag.name, self.value(flag)?.human(flag)))
    }

    /// As [`Self::iter`], without the answers that are void. The profile file keeps those, but nothing shows them.
    pub fn meaningful(&self) -> impl Iterator<Item = (Prop, &Reading)> {
        self.iter().filter(|(prop, _)| !self.is_void(*prop))
    }

    pub fn is_empty(&self) -> bool {
        self.readings.is_empty()
    }

    pub fn value(&self, prop: Prop) -> Option<&Value> {
        match self.get(prop)? {
            Reading::Known(value, _) => Some(value),
            Reading::Failed(_) => None,
        }
    }

    /// As [`Self::value`], but not a 0 that stands for unknown.
    pub fn answer(&self, prop: Prop) -> Option<&Value> {
        self.get(prop).filter(|reading| !reading.is_zero_for_unknown(prop)).and(self.value(prop))
    }

    pub fn certainty(&self, prop: Prop) -> Option<Certainty> {
        match self.get(prop)? {
            Reading::Known(_, certainty) => Some(*certainty),
            Reading::Failed(_) => None,
        }
    }

    pub fn int(&self, prop: Prop) -> Option<u64> {
        if let Value::Int(number) = self.value(prop)? { Some(*number) } else { None }
    }

    pub fn text(&self, prop: Prop) -> Option<&str> {
        if let Value::Text(text) = self.value(prop)? { Some(text) } else { None }
    }

    pub fn flags(&self, prop: Prop) -> Option<u64> {
        if let Value::Flags(bits) = self.value(prop)? { Some(*bits) } else { None }
    }

    pub fn versioned(&self, prop: Prop) -> &[NamedVersion] {
        if let Some(Value::Versioned(items)) = self.value(prop) { items } else { &[] }
    }

    /// The names in a word list or versioned list.
    pub fn words(&self, prop: Prop) -> impl Iterator<Item = &str> {
        let plain: &[String] = if let Some(Value::Words(words)) = self.value(prop) { words } else { &[] };
        plain.iter().map(String::as_str).chain(self.versioned(prop).iter().map(|item| item.name.as_str()))
    }

    /// Whether a boolean is true, a number is above zero, or any flag is set.
    pub fn is_on(&self, prop: Prop) -> Support {
        match self.value(prop) {
            Some(Value::Bool(yes)) => Some(*yes).into(),
            Some(Value::Int(number)) => Some(*number > 0).into(),
            _ => self.has_any_flag(prop, u64::MAX),
        }
    }

    pub fn has_any_flag(&self, prop: Prop, wanted: u64) -> Support {
        match self.get(prop) {
            Some(Reading::Known(Value::Flags(bits), _)) if bits & wanted != 0 => Support::Yes,
            Some(Reading::Known(Value::Flags(_), Certainty::Exact)) => Support::No,
            Some(Reading::Known(_, Certainty::Partial { absent })) if wanted & !absent == 0 => Support::No,
            _ => Support::Unknown,
        }
    }

    /// Whether a list has a fitting name. A list known only in part never says no.
    pub fn lists(&self, prop: Prop, fits: impl Fn(&str) -> bool) -> Support {
        match (self.words(prop).any(fits), self.certainty(prop)) {
            (true, _) => Support::Yes,
            (false, Some(Certainty::Exact)) => Support::No,
            (false, _) => Support::Unknown,
        }
    }

    pub fn has_extension(&self, scope: Scope, name: &str) -> Support {
        let (plain, versioned) = match scope {
            Scope::Platform => (Prop::CL_PLATFORM_EXTENSIONS, Prop::CL_PLATFORM_EXTENSIONS_WITH_VERSION),
            _ => (Prop::CL_DEVICE_EXTENSIONS, Prop::CL_DEVICE_EXTENSIONS_WITH_VERSION),
        };
        match self.lists(plain, |listed| listed == name) {
            Support::Unknown => self.lists(versioned, |listed| listed == name),
            known => known,
        }
    }

    /// The OpenCL version of the platform or the device.
    pub fn version(&self, scope: Scope) -> Option<ApiVersion> {
        self.version_in(&if scope == Scope::Platform { VersionPair::PLATFORM } else { VersionPair::DEVICE })
    }

    /// From the text, or else from the number.
    pub fn version_in(&self, pair: &VersionPair) -> Option<ApiVersion> {
        [pair.text, pair.numeric].into_iter().find_map(|prop| pair.read(self.value(prop)?))
    }

    pub fn is_at_least(&self, scope: Scope, version: ApiVersion) -> Support {
        self.version(scope).map(|own| own >= version).into()
    }

    /// Whether the version, extensions and type on record call for an answer to this query.
    pub fn applies(&self, prop: Prop) -> Support {
        let scope = prop.scope();
        let by_version = match prop.applies.since {
            Some((1, 0)) => Support::Yes,
            Some(version) => self.is_at_least(scope, version),
            None => Support::No,
        };
        let offered = prop
            .applies
            .extensions
            .iter()
            .map(|name| self.has_extension(scope, name))
            .fold(by_version, Support::or);
        match prop.applies.gpu_only {
            true => offered.and(self.has_any_flag(Prop::CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU)),
            false => offered,
        }
    }
}
