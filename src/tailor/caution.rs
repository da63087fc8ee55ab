//! Finds where an override claims more than the hardware has. What is unknown gives no caution.

use std::collections::{HashMap, HashSet};

use super::follow::TWINS;
use crate::catalog::{Better, Prop};
use crate::profile::{Caution, Certainty, NamedVersion, Record, Support, Value, Version, VersionPair};

pub fn caution(prop: Prop, claim: &Value, hardware: &Record) -> Option<Caution> {
    if let Some(pair) = VersionPair::of(prop) {
        let (major, minor) = hardware.version_in(&pair)?;
        return (pair.read(claim)? > (major, minor))
            .then(|| Caution::NewerVersion { hardware: format!("{major}.{minor}") });
    }
    let real = hardware.answer(prop);
    if real.is_none() && hardware.applies(prop) != Support::No {
        return None;
    }
    let exceeds = match (prop.better, real) {
        (Better::Superset, _) => {
            let members = lacking(prop, claim, hardware);
            return (!members.is_empty()).then_some(Caution::Adds { members });
        }
        (Better::More, None) => figures(claim).iter().any(|figure| *figure > 0),
        (Better::More, Some(real)) => figures(claim).iter().zip(figures(real)).any(|(new, real)| *new > real),
        (Better::Less, Some(real)) => figures(claim).iter().zip(figures(real)).any(|(new, real)| *new < real),
        _ => false,
    };
    exceeds.then(|| Caution::Exceeds { hardware: real.map(|real| real.to_json(prop)).unwrap_or_default() })
}

pub fn figures(value: &Value) -> Vec<u64> {
    match value {
        Value::Bool(yes) => vec![u64::from(*yes)],
        Value::Int(number) | Value::Choice(number) | Value::Flags(number) => vec![*number],
        Value::Ints(numbers) | Value::Choices(numbers) => numbers.clone(),
        _ => Vec::new(),
    }
}

/// The members of `claim` that the hardware is known not to have.
fn lacking(prop: Prop, claim: &Value, hardware: &Record) -> Vec<String> {
    let real = hardware.value(prop).map(figures).unwrap_or_default();
    let certainty = hardware.certainty(prop).unwrap_or(Certainty::Exact);
    let not_real = |items: &[u64]| {
        let real: HashSet<&u64> = real.iter().collect();
        items.iter().copied().filter(|item| !real.contains(item)).collect()
    };
    let lacking = match (claim, certainty) {
        (Value::Flags(bits), Certainty::Exact) => Value::Flags(bits & !real.first().unwrap_or(&0)),
        (Value::Flags(bits), Certainty::Partial { absent }) => Value::Flags(bits & absent),
        (Value::Ints(items), Certainty::Exact) => Value::Ints(not_real(items)),
        (Value::Choices(items), Certainty::Exact) => Value::Choices(not_real(items)),
        (Value::Words(words), Certainty::Exact) => {
            let listed: HashSet<&str> = hardware.words(prop).collect();
            Value::Words(words.iter().filter(|word| !listed.contains(word.as_str())).cloned().collect())
        }
        (Value::Versioned(items), Certainty::Exact) => {
            let newest = newest_versions(prop, hardware);
            let lacks = |item: &&NamedVersion| newest.get(&*item.name).is_none_or(|own| *own < item.version);
            Value::Versioned(items.iter().filter(lacks).cloned().collect())
        }
        _ => return Vec::new(),
    };
    lacking.members(prop)
}

/// A driver without a versioned list may still have the plain one, whose names then stand for any version.
fn newest_versions(prop: Prop, hardware: &Record) -> HashMap<&str, Version> {
    if hardware.value(prop).is_none() {
        let plain = TWINS.iter().filter(|(_, versioned)| *versioned == prop).map(|(plain, _)| *plain);
        return plain.flat_map(|plain| hardware.words(plain)).map(|name| (name, Version(u32::MAX))).collect();
    }
    let mut own: Vec<&NamedVersion> = hardware.versioned(prop).iter().collect();
    own.sort_by_key(|item| item.version);
    own.into_iter().map(|item| (&*item.name, item.version)).collect()
}
