//! The set by which one real device, the host, stands in for another, the original.
//!
//! It is a look-alike that promises nothing which the host cannot do, so that a program which asks first still
//! gives right answers.

use std::collections::HashSet;

use super::caution::{caution, figures};
use super::follow::TWINS;
use super::look_like::OF_THE_PLATFORM;
use super::{Action, Override, Rule, Selector, TailoringSet, look_like};
use crate::catalog::Prop::{self, *};
use crate::catalog::{Better, Scope};
use crate::profile::{
    Caution, Certainty, ImageFormats, Located, Position, Profile, Reading, Record, Support, Value, Version,
    VersionPair,
};

/// They add nothing but queries, which the layer answers on any driver.
const QUERY_EXTENSIONS: [&str; 7] = [
    "cl_khr_icd",
    "cl_khr_device_uuid",
    "cl_khr_pci_bus_info",
    "cl_khr_extended_versioning",
    "cl_amd_device_attribute_query",
    "cl_intel_device_attribute_query",
    "cl_nv_device_attribute_query",
];

/// They say how fast or how safe a device is, and no result depends on them.
const DESCRIPTIONS: [Prop; 10] = [
    CL_DEVICE_MAX_COMPUTE_UNITS,
    CL_DEVICE_MAX_CLOCK_FREQUENCY,
    CL_DEVICE_GLOBAL_MEM_CACHE_SIZE,
    CL_DEVICE_GLOBAL_MEM_CACHE_TYPE,
    CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE,
    CL_DEVICE_ERROR_CORRECTION_SUPPORT,
    CL_DEVICE_PROFILING_TIMER_RESOLUTION,
    CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE,
    CL_DEVICE_AVAILABLE,
    CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS,
];

/// A program lays out its data by them, so any answer but the host's gives wrong results.
const LAYOUT: [Prop; 2] = [CL_DEVICE_ADDRESS_BITS, CL_DEVICE_ENDIAN_LITTLE];

/// Something that the original has and the host lacks.
#[derive(Clone, Debug, PartialEq)]
pub struct Shortfall {
    pub prop: Prop,
    pub original: Value,
    /// What the program is told in its place. `None` where the host has no such property.
    pub shown: Option<Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StandIn {
    pub original_name: String,
    pub host_name: String,
    pub host: Position,
    /// Changes the host, and hides all other devices.
    pub set: TailoringSet,
    pub shortfalls: Vec<Shortfall>,
    /// The original's, which a set cannot hold.
    pub image_formats: Option<ImageFormats>,
}

impl StandIn {
    /// On the usable device that lacks least, and among equals on one of the original's class.
    pub fn best(original: Located, live: &Profile) -> Option<Self> {
        let rank = |host: &Located| {
            let is_unusable = host.device.properties.is_on(CL_DEVICE_AVAILABLE) != Support::Yes;
            (is_unusable, fitted(original, *host).1.len(), host.device.class() != original.device.class())
        };
        live.devices().min_by_key(rank).map(|host| Self::new(original, host))
    }

    pub fn new(original: Located, host: Located) -> Self {
        let (profile, shortfalls) = fitted(original, host);
        let fitted = profile.devices().next().expect("`only` keeps the device");
        let mut rule = look_like(fitted, Some(host));
        let unnamed = |change: &Override| rule.overrides.iter().all(|named| named.field() != change.field());
        let further: Vec<Override> = further_overrides(fitted, host).filter(unnamed).collect();
        rule.overrides.extend(further);
        let hide = |other: Located| Rule {
            selector: Selector { position: Some(other.position), ..Selector::default() },
            action: Action::Hide,
            ..Rule::default()
        };
        let others = host.profile.devices().filter(|other| other.position != host.position);
        let original_name = original.device.display_name();
        Self {
            set: TailoringSet {
                name: Some(format!("Like {original_name}")),
                rules: [rule].into_iter().chain(others.map(hide)).collect(),
                ..TailoringSet::default()
            },
            original_name,
            host_name: host.device.display_name(),
            host: host.position,
            shortfalls,
            image_formats: original.device.image_formats.clone(),
        }
    }
}

/// What a strict run needs beyond a look-alike.
fn further_overrides(original: Located, host: Located) -> impl Iterator<Item = Override> {
    let record = &original.device.properties;
    let is_needed = move |prop: Prop, value: &Value| match host.device.properties.value(prop) {
        // The original answers it without the version for it, so it must not be withheld.
        Some(own) => own == value && record.applies(prop) == Support::No,
        // Programs that see a vendor's extension expect all its queries, such as the bus address.
        None => prop.is_per_unit() || prop.better == Better::Varies,
    };
    let exact = record.iter().filter_map(move |(prop, reading)| match reading {
        Reading::Known(value, Certainty::Exact) if is_needed(prop, value) => {
            Some(Override::Value(prop, value.clone()))
        }
        _ => None,
    });
    // A platform lists the extensions that all its devices have.
    let is_lost = |name: &&str| {
        !QUERY_EXTENSIONS.contains(name) && record.has_extension(Scope::Device, name) == Support::No
    };
    let remove: Vec<String> =
        host.platform.properties.words(CL_PLATFORM_EXTENSIONS).filter(is_lost).map(String::from).collect();
    let prop = CL_PLATFORM_EXTENSIONS;
    exact.chain((!remove.is_empty()).then_some(Override::Edit { prop, add: Vec::new(), remove }))
}

/// A profile of the original alone, without what the host lacks.
fn fitted(original: Located, host: Located) -> (Profile, Vec<Shortfall>) {
    let mut profile = original.profile.only(&[original.position]);
    let platform = &mut profile.platforms[0];
    let mut shortfalls = fit(&mut platform.properties, &host.platform.properties);
    shortfalls.extend(fit(&mut platform.devices[0].properties, &host.device.properties));
    (profile, shortfalls)
}

fn fit(record: &mut Record, host: &Record) -> Vec<Shortfall> {
    let whole = record.clone();
    let mut shortfalls = Vec::new();
    for (prop, reading) in whole.meaningful().filter(|(prop, _)| is_relied_on(*prop)) {
        let Reading::Known(value, certainty) = reading else { continue };
        let shown = within(prop, value, host);
        if shown.as_ref() != Some(value) {
            match &shown {
                Some(shown) => record.insert(prop, Reading::Known(shown.clone(), *certainty)),
                None => record.remove(prop),
            };
            shortfalls.push(Shortfall { prop, original: value.clone(), shown });
        }
    }
    // A version or an extension takes its queries with it, and is the only one that needs telling.
    for prop in Prop::all().filter(|prop| whole.applies(*prop) != Support::No) {
        if record.applies(prop) == Support::No {
            record.remove(prop);
        }
    }
    let is_echo = |prop: Prop| {
        TWINS.iter().any(|(plain, versioned)| prop == *versioned && whole.value(*plain).is_some())
            || VersionPair::of(prop).is_some_and(|it| prop == it.numeric && whole.value(it.text).is_some())
    };
    shortfalls.retain(|it| !is_echo(it.prop) && record.applies(it.prop) != Support::No);
    shortfalls
}

fn is_relied_on(prop: Prop) -> bool {
    let extensions = prop.applies.extensions;
    let is_vendors_figure =
        prop.applies.since.is_none() && extensions.iter().any(|name| QUERY_EXTENSIONS.contains(name));
    match prop.scope() {
        Scope::Platform => OF_THE_PLATFORM.contains(&prop),
        _ => VersionPair::of(prop).is_some() || !is_vendors_figure && !DESCRIPTIONS.contains(&prop),
    }
}

/// As much of a claim as the host makes good.
fn within(prop: Prop, claim: &Value, host: &Record) -> Option<Value> {
    if LAYOUT.contains(&prop) {
        return host.value(prop).or(Some(claim)).cloned();
    }
    Some(match (caution(prop, claim, host), claim) {
        (None, _) => claim.clone(),
        (Some(Caution::NewerVersion { .. }), _) => {
            let pair = VersionPair::of(prop)?;
            let (major, minor) = host.version_in(&pair)?;
            match claim {
                Value::Text(text) => Value::Text(pair.restated(text, (major, minor))?),
                _ => Value::Int(Version::new(major, minor, 0)?.0.into()),
            }
        }
        (Some(Caution::Adds { .. }), Value::Flags(bits)) => {
            Value::Flags(bits & host.flags(prop).unwrap_or(0))
        }
        (Some(Caution::Adds { .. }), _) => shared_members(prop, claim, host)?,
        (_, Value::Ints(sizes)) => {
            Value::Ints(sizes.iter().zip(figures(host.value(prop)?)).map(|(a, b)| b.min(*a)).collect())
        }
        _ => host.value(prop)?.clone(),
    })
}

fn shared_members(prop: Prop, claim: &Value, host: &Record) -> Option<Value> {
    let plain = TWINS.iter().find(|(_, versioned)| *versioned == prop).map_or(prop, |(plain, _)| *plain);
    let names: HashSet<&str> = host.words(prop).chain(host.words(plain)).chain(QUERY_EXTENSIONS).collect();
    let numbers = host.value(prop).map(figures).unwrap_or_default();
    let mut shared = claim.clone();
    match &mut shared {
        Value::Words(words) => words.retain(|word| names.contains(word.as_str())),
        Value::Versioned(items) if prop.lists_each_version() => {
            items.retain(|item| host.versioned(prop).contains(item));
        }
        Value::Versioned(items) => items.retain(|item| names.contains(item.name.as_str())),
        Value::Ints(items) | Value::Choices(items) => items.retain(|item| numbers.contains(item)),
        _ => return None,
    }
    Some(shared)
}
