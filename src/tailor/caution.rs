//! Finds where an override claims more than the hardware has. What is unknown gives no caution.

use crate::catalog::{Better, Prop};
use crate::profile::{Caution, Certainty, Record, Support, Value, VersionPair};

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

fn figures(value: &Value) -> Vec<u64> {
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
    let is_listed = |name: &str| hardware.words(prop).any(|own| own == name);
    let not_real = |items: &[u64]| items.iter().copied().filter(|item| !real.contains(item)).collect();
    let lacking = match (claim, certainty) {
        (Value::Flags(bits), Certainty::Exact) => Value::Flags(bits & !real.first().unwrap_or(&0)),
        (Value::Flags(bits), Certainty::Partial { absent }) => Value::Flags(bits & absent),
        (Value::Ints(items), Certainty::Exact) => Value::Ints(not_real(items)),
        (Value::Choices(items), Certainty::Exact) => Value::Choices(not_real(items)),
        (Value::Words(words), Certainty::Exact) => {
            Value::Words(words.iter().filter(|word| !is_listed(word)).cloned().collect())
        }
        (Value::Versioned(items), Certainty::Exact) => {
            let mut items = items.clone();
            items.retain(|item| match hardware.value(prop) {
                Some(Value::Versioned(own)) => {
                    !own.iter().any(|own| own.name == item.name && own.version >= item.version)
                }
                // A driver without the versioned list may still have the plain one.
                _ => hardware.has_extension(prop.scope(), &item.name) != Support::Yes,
            });
            Value::Versioned(items)
        }
        _ => return Vec::new(),
    };
    lacking.members(prop)
}
