//! The common floor and the union of some devices, as a profile with one made-up device.
//!
//! Nothing was ever run on that device, so it has no measurements.

use std::collections::{HashMap, HashSet};

use super::Labelled;
use super::known::{Known, is_nothing};
use super::members::{Census, Member, Members, all_members, is_set};
use crate::catalog::Prop::{self, *};
use crate::catalog::{Better, Kind, Scope, Unit};
use crate::json::Extra;
use crate::profile::badges::BADGES;
use crate::profile::{
    Bound, Certainty, Device, ImageFormats, Limit, Limits, Located, Mark, Merged, MergedDevice, NamedVersion,
    Origin, Platform, Profile, Provenance, Reading, Support, Value, Version, VersionPair,
};
use crate::text::counted;

/// With no devices, the profile has none either.
pub fn merge(devices: &[Labelled], bound: Bound) -> Profile {
    let located: Vec<Located> = devices.iter().map(|(_, at)| *at).collect();
    let any = |holds: fn(&Located) -> bool| located.iter().any(holds);
    let source = if any(|at| at.marks().contains(&Mark::Sample)) {
        Provenance::Sample
    } else if any(|at| at.marks().contains(&Mark::Reference)) {
        Provenance::Reference
    } else {
        Provenance::Merge
    };
    let origin = Origin::of(source);
    let Some(first) = located.first() else { return Profile { origin, ..Profile::default() } };

    let (mut platform, mut device, mut limits) = (Platform::default(), Device::default(), Limits::default());
    let is_merged =
        |prop: &Prop| !prop.is_per_unit() && prop.better != Better::Varies && *prop != CL_DEVICE_NAME;
    let records = located.iter().flat_map(|at| [&at.device.properties, &at.platform.properties]);
    let answered: HashSet<Prop> = records.flat_map(|record| record.iter().map(|(prop, _)| prop)).collect();
    for prop in Prop::all().filter(is_merged).filter(|prop| answered.contains(prop)) {
        let findings: Vec<Known> = located.iter().map(|at| Known::plausible(*at, prop)).collect();
        let (reading, limit) = Merger { prop, bound, findings: &findings }.merge();
        let record =
            if prop.scope() == Scope::Platform { &mut platform.properties } else { &mut device.properties };
        if let Some(reading) = reading {
            record.insert(prop, reading);
        }
        if limit != Limit::default() {
            limits.known.insert(prop, limit);
        }
    }
    if bound == Bound::Floor {
        withdraw_promises_of_version_2(&mut device, &located, &mut limits);
    }
    let name = format!("{} of {}", bound.title(), counted(devices.len(), "device"));
    device.properties.insert(CL_DEVICE_NAME, Value::Text(name.clone()));
    if platform.properties.get(CL_PLATFORM_NAME).is_none() {
        platform.properties.insert(CL_PLATFORM_NAME, Value::Text("Merged platforms".into()));
    }
    device.set_class(
        first.device.class().filter(|class| located.iter().all(|at| at.device.class() == Some(*class))),
    );
    device.image_formats = image_formats(&located, bound);
    (device.tailored, device.planned) = (any(|at| at.device.tailored), any(|at| at.device.planned));
    let part = |(source, at): &Labelled| MergedDevice {
        name: at.device.name().into(),
        display_name: at.device.other_name().map(|_| at.device.display_name()),
        source: Some(format!("{source} {}", at.position)),
        extra: Extra::new(),
    };
    device.merged =
        Some(Merged { bound, devices: devices.iter().map(part).collect(), limits, extra: Extra::new() });
    platform.devices.push(device);
    Profile { name: Some(name), origin, platforms: vec![platform], ..Profile::default() }
}

/// OpenCL 2.x promises features that 3.0 does not. Where the version alone would claim one for a device
/// that is not known to have it, the floor is 1.2.
fn withdraw_promises_of_version_2(floor: &mut Device, devices: &[Located], limits: &mut Limits) {
    let promised: Vec<_> = (BADGES.iter())
        .filter(|badge| {
            let verdict = badge.verdict(&floor.properties);
            verdict.support == Support::Yes && verdict.decided_by == CL_DEVICE_VERSION
        })
        .collect();
    let in_doubt = |at: &Located| {
        promised.iter().any(|badge| badge.verdict(&at.device.properties).support != Support::Yes)
    };
    let set_by: Vec<usize> = (0..devices.len()).filter(|index| in_doubt(&devices[*index])).collect();
    if !set_by.is_empty() {
        floor.properties.insert(CL_DEVICE_VERSION, Value::Text("OpenCL 1.2".into()));
        floor.properties.remove(CL_DEVICE_NUMERIC_VERSION);
        limits.known.insert(CL_DEVICE_VERSION, Limit { set_by, ..Limit::default() });
    }
}

/// A list of formats cannot be partial, so one unknown list leaves the result unknown.
fn image_formats(devices: &[Located], bound: Bound) -> Option<ImageFormats> {
    let none = ImageFormats::default();
    let lists = || devices.iter().filter_map(|at| at.device.image_formats.as_ref());
    if lists().all(|list| list.iter().next().is_none()) {
        return (lists().count() == devices.len()).then_some(none);
    }
    let offers = devices.iter().map(|at| match at.device.properties.is_on(CL_DEVICE_IMAGE_SUPPORT) {
        Support::No => Some(&none),
        _ => at.device.image_formats.as_ref(),
    });
    let offers: Vec<&ImageFormats> = offers.collect::<Option<_>>()?;
    let join = |so_far: ImageFormats, list: &&ImageFormats| {
        let (mut joined, mask) =
            if bound == Bound::Floor { (none.clone(), Some(so_far)) } else { (so_far, None) };
        for (format, access) in list.iter() {
            joined.add(format, mask.as_ref().map_or(access, |mask| access & mask.access(format)));
        }
        joined
    };
    Some(offers.iter().fold(if bound == Bound::Floor { offers[0].clone() } else { none.clone() }, join))
}

struct Merger<'a> {
    prop: Prop,
    bound: Bound,
    findings: &'a [Known<'a>],
}

impl<'a> Merger<'a> {
    fn merge(&self) -> (Option<Reading>, Limit) {
        if self.findings.iter().all(|known| known.value().is_none()) {
            return (None, Limit::default());
        }
        let lacking = self.indexes(|index| self.findings[index] == Known::NotApplicable);
        let (reading, limit) = match self.prop.better {
            Better::Superset if is_set(self.prop) => self.members(),
            _ if self.prop.unit == Unit::Extent => self.extent(),
            _ if self.findings.iter().any(|known| self.rank(*known).is_some()) => self.extreme(),
            _ => return (self.common(), Limit::default()),
        };
        // A device can have a feature without the query for it, as 2.x has pipes. So a query that does not
        // apply neither grants anything to the floor nor denies anything to the union.
        let is_empty = matches!(&reading, Some(Reading::Known(value, _)) if is_nothing(value));
        let all_had_some =
            || self.findings.iter().filter_map(|known| known.value()).all(|value| !is_nothing(value));
        match self.bound {
            _ if lacking.is_empty() => (reading, limit),
            Bound::Floor if all_had_some() => (None, Limit { set_by: lacking, ..Limit::default() }),
            Bound::Union if is_empty => (None, Limit::default()),
            _ => (reading, limit),
        }
    }

    fn indexes(&self, holds: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.findings.len()).filter(|index| holds(*index)).collect()
    }

    /// Higher is better. `None` for a value that is in doubt, or has no direction.
    fn rank(&self, known: Known) -> Option<i128> {
        let Known::Value(value, certainty) = known else { return None };
        let number = match (value, self.prop) {
            (Value::Text(_), prop) if let Some(pair) = VersionPair::of(prop) => {
                return pair.read(value).map(|(major, minor)| i128::from(major) << 32 | i128::from(minor));
            }
            _ if !matches!(certainty, Certainty::Exact | Certainty::Approximate) => return None,
            (Value::Text(text), CL_DEVICE_PROFILE | CL_PLATFORM_PROFILE) => {
                return Some((text == "FULL_PROFILE").into());
            }
            // No better or worse, but a capability that programs rely on.
            (Value::Bool(yes), CL_DEVICE_HOST_UNIFIED_MEMORY) => return Some((*yes).into()),
            (Value::Bool(yes), _) => i128::from(*yes),
            (Value::Int(number) | Value::Choice(number), _) => i128::from(*number),
            _ => return None,
        };
        match self.prop.better {
            Better::More => Some(number),
            Better::Less => Some(-number),
            _ => None,
        }
    }

    fn pick<T: Ord>(&self, items: impl Iterator<Item = T>) -> Option<T> {
        if self.bound == Bound::Floor { items.min() } else { items.max() }
    }

    fn extreme(&self) -> (Option<Reading>, Limit) {
        let ranks: Vec<Option<i128>> = self.findings.iter().map(|known| self.rank(*known)).collect();
        let extreme = self.pick(ranks.iter().flatten().copied());
        let mut set_by = self.indexes(|index| ranks[index] == extreme);
        let unknown_for =
            self.indexes(|index| ranks[index].is_none() && self.findings[index] != Known::NotApplicable);
        let Known::Value(value, certainty) = self.findings[set_by[0]] else {
            return (None, Limit::default());
        };
        let (value, certainty) = match value {
            // The rest of a version string is one driver's own.
            Value::Text(_)
                if self.common().is_none()
                    && let Some(pair) = VersionPair::of(self.prop)
                    && let Some(version) = pair.read(value) =>
            {
                (Value::Text(pair.spell(version)), Certainty::Exact)
            }
            _ => (value.clone(), certainty),
        };
        let wants_less = (self.bound == Bound::Floor) != (self.prop.better == Better::Less);
        let cannot_be_passed = if wants_less { is_nothing(&value) } else { value == Value::Bool(true) };
        let reading = match (&value, self.bound) {
            _ if unknown_for.is_empty() || cannot_be_passed => Some(Reading::Known(value, certainty)),
            // Some device offers this much, and an unknown one may offer more.
            (Value::Int(1..), Bound::Union) => Some(Reading::Known(value, Certainty::PARTIAL)),
            _ => None,
        };
        if reading.is_none() || set_by.len() == ranks.len() {
            set_by.clear();
        }
        (reading, Limit { set_by, unknown_for, ..Limit::default() })
    }

    fn extent(&self) -> (Option<Reading>, Limit) {
        let sizes = |index: usize| match self.findings[index] {
            Known::Value(Value::Ints(sizes), Certainty::Exact) => Some(sizes),
            _ => None,
        };
        let unknown_for = self.indexes(|index| sizes(index).is_none());
        if !unknown_for.is_empty() {
            return (None, Limit { unknown_for, ..Limit::default() });
        }
        let all: Vec<&Vec<u64>> = (0..self.findings.len()).filter_map(sizes).collect();
        // The least and the most along each dimension.
        let mut spans: Vec<[u64; 2]> = Vec::new();
        for (dimension, size) in all.iter().flat_map(|sizes| sizes.iter().copied().enumerate()) {
            match spans.get_mut(dimension) {
                Some([least, most]) => (*least, *most) = (size.min(*least), size.max(*most)),
                None => spans.push([size; 2]),
            }
        }
        spans.truncate(self.pick(all.iter().map(|sizes| sizes.len())).unwrap_or(0));
        let merged: Vec<u64> = spans.iter().filter_map(|span| self.pick(span.iter().copied())).collect();
        let set_by = self.indexes(|index| {
            let mut dimensions = all[index].iter().zip(&merged).zip(&spans);
            dimensions.any(|((own, limit), [least, most])| own == limit && least != most)
        });
        (Some(Value::Ints(merged).into()), Limit { set_by, ..Limit::default() })
    }

    fn members(&self) -> (Option<Reading>, Limit) {
        let sets: Vec<Members> = self.findings.iter().map(|known| Members::new(self.prop, *known)).collect();
        let answering = || {
            sets.iter()
                .zip(self.findings)
                .filter(|(_, known)| **known != Known::NotApplicable)
                .map(|(set, _)| set)
        };
        let census = Census::new(&sets);
        let verdict = |member| self.pick(census.answers(member)).unwrap_or(Support::Unknown);
        let candidates = all_members(&sets);
        let kept: Vec<Member> =
            candidates.iter().copied().filter(|member| verdict(*member) == Support::Yes).collect();
        let whole = match self.bound {
            Bound::Floor => {
                answering().any(Members::is_whole)
                    && candidates.iter().all(|it| verdict(*it) != Support::Unknown)
            }
            Bound::Union => answering().all(Members::is_whole),
        };
        let flags = if matches!(self.prop.kind, Kind::Flags(_) | Kind::BoolStruct(_)) {
            self.prop.kind.names()
        } else {
            None
        };
        let bits = flags.into_iter().flat_map(|names| names.0).map(|named| named.value);
        let absent =
            bits.filter(|bit| verdict(Member::Flag(*bit)) == Support::No).fold(0, |all, bit| all | bit);
        // A device sets the floor by lacking what another has, and the union by having what another lacks.
        let some_lack_all = self.findings.contains(&Known::NotApplicable);
        let is_lacked =
            |member: &Member<'a>| some_lack_all || census.answers(*member).any(|it| it == Support::No);
        let lacked: HashSet<Member> = candidates.iter().copied().filter(is_lacked).collect();
        let sets_limit = |index: usize| match (self.bound, &sets[index]) {
            (Bound::Union, set) => set.iter().any(|member| lacked.contains(&member)),
            // A whole list is soon found to lack one. Of the others, only flags can be known to be absent.
            (Bound::Floor, set)
                if set.is_whole() || flags.is_some() || self.findings[index] == Known::NotApplicable =>
            {
                candidates.iter().any(|member| set.has(*member) == Support::No)
            }
            (Bound::Floor, _) => false,
        };
        let limit = Limit {
            set_by: self.indexes(sets_limit),
            unknown_for: self.indexes(|index| {
                !whole && !sets[index].is_whole() && self.findings[index] != Known::NotApplicable
            }),
            ..Limit::default()
        };
        let certainty = if whole { Certainty::Exact } else { Certainty::Partial { absent } };
        (Some(Reading::Known(self.value_of(&kept, &sets), certainty)), limit)
    }

    fn value_of(&self, members: &[Member<'a>], sets: &[Members<'a>]) -> Value {
        let numbers = members.iter().filter_map(|member| match member {
            Member::Flag(number) | Member::Number(number) => Some(*number),
            _ => None,
        });
        let mut versions: HashMap<Member, Option<Version>> = HashMap::new();
        for (member, version) in sets.iter().flat_map(Members::with_versions) {
            let picked = versions.entry(member).or_default();
            *picked = self.pick(picked.iter().copied().chain(version));
        }
        let named = members.iter().filter_map(|member| match *member {
            Member::Name(name) => Some((name.to_owned(), versions[member])),
            Member::Release(name, version) => Some((name.to_owned(), Some(version))),
            _ => None,
        });
        match self.prop.kind {
            Kind::Flags(_) | Kind::BoolStruct(_) => Value::Flags(numbers.fold(0, |bits, bit| bits | bit)),
            Kind::Choices(..) => Value::Choices(numbers.collect()),
            Kind::Ints(_) => Value::Ints(numbers.collect()),
            Kind::Versioned => Value::Versioned(
                named.filter_map(|(name, version)| Some(NamedVersion { name, version: version? })).collect(),
            ),
            _ => Value::Words(named.map(|(name, _)| name).collect()),
        }
    }

    /// A value with no direction is kept only where all have the same.
    fn common(&self) -> Option<Reading> {
        let first @ Known::Value(value, certainty) = *self.findings.first()? else { return None };
        self.findings.iter().all(|known| *known == first).then(|| Reading::Known(value.clone(), certainty))
    }
}
