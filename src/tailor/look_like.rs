//! "Make it look like…": the rule that gives one device another's answers.

use std::collections::HashSet;

use super::spelling::is_name;
use super::{Override, Rule, Selector, TailoringSet, apply_all};
use crate::catalog::Prop::{self, *};
use crate::catalog::{Better, Scope};
use crate::profile::{Certainty, Located, Platform, Profile, Reading, Value};

/// Beside the identifiers of one unit: what says how it is set up, not what it is.
const OF_THE_SETUP: [Prop; 7] = [
    CL_DRIVER_UUID,
    CL_DEVICE_LUID_VALID,
    CL_DEVICE_NUM_P2P_DEVICES_AMD,
    CL_DEVICE_PARTITION_TYPE,
    CL_DEVICE_PARTITION_STYLE_EXT,
    CL_DEVICE_AVAILABLE,
    CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV,
];

/// What programs know a platform by. Its other properties describe how the real driver is loaded.
pub const OF_THE_PLATFORM: [Prop; 5] = [
    CL_PLATFORM_NAME,
    CL_PLATFORM_VENDOR,
    CL_PLATFORM_VERSION,
    CL_PLATFORM_NUMERIC_VERSION,
    CL_PLATFORM_PROFILE,
];

/// With a `base`, the rule is for that device and holds only what differs. Without, it is for every device.
pub fn look_like(target: Located, base: Option<Located>) -> Rule {
    let selector = base.map(Selector::for_device).unwrap_or_default();
    let mut rule = Rule { selector, overrides: differences(target, base), ..Rule::default() };
    let Some(base) = base else { return rule };
    // A value that the two share could be moved as a follower; naming it holds it in place.
    let for_any = Rule { overrides: rule.overrides.clone(), ..Rule::default() };
    let set = TailoringSet { rules: vec![for_any], ..TailoringSet::default() };
    let (properties, devices) = (base.platform.properties.clone(), vec![base.device.clone()]);
    let alone = Profile {
        platforms: vec![Platform { properties, devices, ..Platform::default() }],
        ..Profile::default()
    };
    if let Some(result) = apply_all(&alone, &[set]).profile.devices().next() {
        let mut moved = differences(target, Some(result));
        moved.retain(|change| rule.overrides.iter().all(|named| named.field() != change.field()));
        rule.overrides.extend(moved);
    }
    rule
}

fn differences(target: Located, base: Option<Located>) -> Vec<Override> {
    // The class says less than the bits where a device claims several types, so compare those too.
    let kind = |at: Located| (at.device.class(), at.device.properties.flags(CL_DEVICE_TYPE));
    let class = target.device.class().filter(|_| base.map(kind) != Some(kind(target)));
    let is_copied = |prop: &Prop| match *prop {
        CL_DEVICE_TYPE => false,
        // clscope made these names up.
        CL_DEVICE_NAME | CL_PLATFORM_NAME if target.device.merged.is_some() => false,
        _ if prop.scope() == Scope::Platform => OF_THE_PLATFORM.contains(prop) && !target.device.planned,
        _ => prop.better != Better::Varies && !prop.is_per_unit() && !OF_THE_SETUP.contains(prop),
    };
    let copy =
        |prop| copied(prop, target.record(prop).get(prop)?, base.and_then(|at| at.record(prop).value(prop)));
    class.map(Override::Type).into_iter().chain(Prop::all().filter(is_copied).filter_map(copy)).collect()
}

fn copied(prop: Prop, reading: &Reading, own: Option<&Value>) -> Option<Override> {
    let Reading::Known(value, certainty) = reading else { return None };
    let value = match (value, certainty, own) {
        _ if reading.is_zero_for_unknown(prop) => return None,
        (Value::QueueFamilies(families), ..) if families.iter().any(|it| it.capabilities.is_none()) => {
            return None;
        }
        // A damaged dump may have other text among its names, for which the whole list would be refused.
        (Value::Words(words), Certainty::Exact, _) => {
            Value::Words(words.iter().filter(|word| is_name(prop, word)).cloned().collect())
        }
        (Value::Versioned(items), Certainty::Exact, _) => {
            Value::Versioned(items.iter().filter(|item| is_name(prop, &item.name)).cloned().collect())
        }
        (_, Certainty::Exact | Certainty::Approximate, _) => value.clone(),
        (Value::Flags(bits), Certainty::Partial { absent }, Some(Value::Flags(own))) => {
            Value::Flags(own & !absent | bits)
        }
        // Of a list known in part, the members are there, and nothing says that others are not.
        (Value::Words(words), _, _) => {
            let whole = words.len().saturating_sub((*certainty == Certainty::PossiblyCut).into());
            let own: HashSet<&String> =
                if let Some(Value::Words(own)) = own { own.iter().collect() } else { HashSet::new() };
            let is_new = |word: &&String| is_name(prop, word) && !own.contains(word);
            let add: Vec<String> = words[..whole].iter().filter(is_new).cloned().collect();
            return (!add.is_empty()).then_some(Override::Edit { prop, add, remove: Vec::new() });
        }
        _ => return None,
    };
    let is_same = match (&value, own) {
        (Value::Words(_) | Value::Versioned(_), Some(own)) => sorted(&value, prop) == sorted(own, prop),
        _ => own == Some(&value),
    };
    (!is_same).then_some(Override::Value(prop, value))
}

fn sorted(list: &Value, prop: Prop) -> Vec<String> {
    let mut members = list.members(prop);
    members.sort();
    members
}
