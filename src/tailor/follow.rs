//! Brings related values in line with those that a set named. `docs/tailoring.md` lists them.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::catalog::Prop::{self, *};
use crate::catalog::Unit;
use crate::catalog::names::{
    CL_FP_DENORM, CL_FP_FMA, CL_FP_INF_NAN, CL_FP_ROUND_TO_INF, CL_FP_ROUND_TO_NEAREST, CL_FP_ROUND_TO_ZERO,
};
use crate::profile::{Certainty, NamedVersion, Reading, Record, Support, Value, Version, VersionPair};

const VERSION_1_0: Version = Version(1 << 22);
const VERSION_3_0: Version = Version(3 << 22);

/// Word lists, each with its versioned twin.
pub const TWINS: [(Prop, Prop); 3] = [
    (CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION),
    (CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION),
    (CL_DEVICE_BUILT_IN_KERNELS, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION),
];

/// Limits, each with the figures that cannot exceed it.
const BOUNDS: [(Prop, &[Prop]); 2] = [
    (
        CL_DEVICE_GLOBAL_MEM_SIZE,
        &[CL_DEVICE_MAX_MEM_ALLOC_SIZE, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, CL_DEVICE_GLOBAL_FREE_MEMORY_AMD],
    ),
    (
        CL_DEVICE_MAX_WORK_GROUP_SIZE,
        &[
            CL_DEVICE_MAX_WORK_ITEM_SIZES,
            CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
            CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
            CL_DEVICE_MAX_NUM_SUB_GROUPS,
            CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD,
            CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD,
        ],
    ),
];

/// An optional floating-point format, and all the places where a device declares it.
struct Precision {
    /// Any of them gives the format. The first is the one to add.
    extensions: &'static [&'static str],
    flags: Prop,
    /// The least that the specification allows, in any version.
    least_flags: u64,
    atomics: Prop,
    widths: [Prop; 2],
    /// The OpenCL C feature that must come with the format.
    feature: Option<&'static str>,
    /// Part of the name of each OpenCL C feature that needs the format.
    mark: &'static str,
}

const PRECISIONS: [Precision; 2] = [
    Precision {
        extensions: &["cl_khr_fp64", "cl_amd_fp64", "cl_APPLE_fp64_basic_ops"],
        flags: CL_DEVICE_DOUBLE_FP_CONFIG,
        least_flags: CL_FP_FMA
            | CL_FP_ROUND_TO_NEAREST
            | CL_FP_ROUND_TO_ZERO
            | CL_FP_ROUND_TO_INF
            | CL_FP_INF_NAN
            | CL_FP_DENORM,
        atomics: CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT,
        widths: [CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE],
        feature: Some("__opencl_c_fp64"),
        mark: "_fp64",
    },
    Precision {
        extensions: &["cl_khr_fp16"],
        flags: CL_DEVICE_HALF_FP_CONFIG,
        least_flags: CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN,
        atomics: CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT,
        widths: [CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF],
        feature: None,
        mark: "_fp16",
    },
];

/// A value that changed because `leader` did.
pub struct Follower {
    pub prop: Prop,
    pub leader: Prop,
    /// What `named` holds for the override that began it.
    pub origin: usize,
    pub old: Option<Value>,
    pub new: Value,
}

/// `record` is `before` with the `named` properties overridden. Those stay as they are.
pub fn follow(record: &mut Record, before: &Record, named: &BTreeMap<Prop, usize>) -> Vec<Follower> {
    let mut following = Following { record, before, named, followers: Vec::new() };
    TWINS.iter().for_each(|(plain, versioned)| following.plain_twin(*plain, *versioned));
    PRECISIONS.iter().for_each(|precision| _ = following.precision(precision));
    TWINS.iter().for_each(|(plain, versioned)| following.versioned_twin(*plain, *versioned));
    VersionPair::ALL.iter().for_each(|pair| _ = following.version(pair));
    BOUNDS.iter().for_each(|(limit, figures)| following.bound(*limit, figures));
    following.followers
}

struct Following<'a> {
    record: &'a mut Record,
    before: &'a Record,
    named: &'a BTreeMap<Prop, usize>,
    followers: Vec<Follower>,
}

impl Following<'_> {
    /// The override that changed `prop`, by naming it or one that it follows.
    fn origin(&self, prop: Prop) -> Option<usize> {
        let followed = || self.followers.iter().rfind(|follower| follower.prop == prop);
        self.named.get(&prop).copied().or_else(|| Some(followed()?.origin))
    }

    /// Does nothing unless `leader` was changed, and `prop` is known or has only now come to apply.
    fn put(&mut self, prop: Prop, leader: Prop, new: Value) {
        let Some(origin) = self.origin(leader) else { return };
        let old = self.record.value(prop).cloned();
        let is_new = self.before.applies(prop) == Support::No && self.record.applies(prop) == Support::Yes;
        if self.named.contains_key(&prop) || old.as_ref() == Some(&new) || old.is_none() && !is_new {
            return;
        }
        let certainty = match new {
            // An edited list is no better known than it was.
            Value::Words(_) | Value::Versioned(_) | Value::Text(_) => self.record.certainty(prop),
            _ => None,
        };
        self.record.insert(prop, Reading::Known(new.clone(), certainty.unwrap_or(Certainty::Exact)));
        self.followers.push(Follower { prop, leader, origin, old, new });
    }

    fn version(&mut self, pair: &VersionPair) -> Option<()> {
        let (leader, prop) = match self.named.contains_key(&pair.text) {
            true => (pair.text, pair.numeric),
            false => (pair.numeric, pair.text),
        };
        let version = pair.read(self.record.value(leader)?)?;
        if self.record.value(prop).and_then(|value| pair.read(value)) != Some(version) {
            let new = match prop == pair.text {
                true => Value::Text(pair.restated(self.record.text(prop)?, version)?),
                false => Value::Int(Version::new(version.0, version.1, 0)?.0.into()),
            };
            self.put(prop, leader, new);
        }
        Some(())
    }

    /// The names that `list` should have to agree with `leader`, with those that stay in their order.
    fn names_after(&self, list: Prop, leader: Prop) -> Option<Vec<String>> {
        self.record.value(list)?;
        let is_whole = self.origin(leader).and(self.record.certainty(leader))? == Certainty::Exact;
        let [leading, led_before, own] =
            [self.record.words(leader), self.before.words(leader), self.record.words(list)]
                .map(HashSet::<&str>::from_iter);
        let stays = |name: &&str| leading.contains(name) || !is_whole && !led_before.contains(name);
        let added = self.record.words(leader).filter(|name| !own.contains(name));
        Some(self.record.words(list).filter(stays).chain(added).map(String::from).collect())
    }

    fn plain_twin(&mut self, plain: Prop, versioned: Prop) {
        if let Some(names) = self.names_after(plain, versioned) {
            self.put(plain, versioned, Value::Words(names));
        }
    }

    fn versioned_twin(&mut self, plain: Prop, versioned: Prop) {
        let Some(names) = self.names_after(versioned, plain) else { return };
        let known: HashMap<&str, Version> =
            self.record.versioned(versioned).iter().rev().map(|item| (&*item.name, item.version)).collect();
        let with_version =
            |name: String| NamedVersion { version: known.get(&*name).copied().unwrap_or(VERSION_1_0), name };
        self.put(versioned, plain, Value::Versioned(names.into_iter().map(with_version).collect()));
    }

    fn precision(&mut self, precision: &Precision) -> Option<()> {
        let declares = |record: &Record, prop| match (prop, precision.feature) {
            (CL_DEVICE_OPENCL_C_FEATURES, None) => Support::Unknown,
            (CL_DEVICE_OPENCL_C_FEATURES, Some(feature)) => record.lists(prop, |name| name == feature),
            _ if prop == precision.flags => record.is_on(prop),
            _ => record.lists(prop, |name| precision.extensions.contains(&name)),
        };
        let switched = |prop| match (declares(self.before, prop), declares(self.record, prop)) {
            _ if !self.named.contains_key(&prop) => None,
            (old, new) if old == new => None,
            (_, new) => Some((prop, new == Support::Yes)),
        };
        let leaders = [
            CL_DEVICE_EXTENSIONS,
            CL_DEVICE_EXTENSIONS_WITH_VERSION,
            precision.flags,
            CL_DEVICE_OPENCL_C_FEATURES,
        ];
        let (leader, on) = leaders.into_iter().find_map(switched)?;

        if let Some(Value::Words(mut names)) = self.record.value(CL_DEVICE_EXTENSIONS).cloned() {
            names.retain(|name| on || !precision.extensions.contains(&name.as_str()));
            if on && declares(self.record, CL_DEVICE_EXTENSIONS) != Support::Yes {
                names.push(precision.extensions[0].into());
            }
            self.put(CL_DEVICE_EXTENSIONS, leader, Value::Words(names));
        }
        if !on {
            self.put(precision.flags, leader, Value::Flags(0));
            self.put(precision.atomics, leader, Value::Flags(0));
        } else if self.record.is_on(precision.flags) != Support::Yes {
            self.put(precision.flags, leader, Value::Flags(precision.least_flags));
        }
        for width in precision.widths {
            if self.record.int(width).is_some_and(|lanes| (lanes > 0) != on) {
                self.put(width, leader, Value::Int(on.into()));
            }
        }
        if let Some(Value::Versioned(mut features)) = self.record.value(CL_DEVICE_OPENCL_C_FEATURES).cloned()
        {
            features.retain(|feature| on || !feature.name.contains(precision.mark));
            let needed = precision.feature.filter(|name| on && features.iter().all(|own| own.name != *name));
            features.extend(needed.map(|name| NamedVersion { name: name.into(), version: VERSION_3_0 }));
            self.put(CL_DEVICE_OPENCL_C_FEATURES, leader, Value::Versioned(features));
        }
        Some(())
    }

    fn bound(&mut self, limit: Prop, figures: &[Prop]) {
        let Some(most) = self.record.int(limit) else { return };
        for &prop in figures {
            let most = if prop.unit == Unit::Kibibytes { most / 1024 } else { most };
            let within = match self.record.value(prop) {
                Some(Value::Int(figure)) => Value::Int(most.min(*figure)),
                Some(Value::Ints(sizes)) => Value::Ints(sizes.iter().map(|size| most.min(*size)).collect()),
                _ => continue,
            };
            self.put(prop, limit, within);
        }
    }
}
