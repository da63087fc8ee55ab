//! The least that each limit may be, by version and profile.

use super::{ApiProfile, ApiVersion, Audit, DEVICE_QUERIES, EMBEDDED_PROFILE, Rule};
use crate::catalog::Prop::{self, *};
use crate::catalog::Unit;
use crate::catalog::names::*;
use crate::check::Citation;
use crate::profile::display::quantity;
use crate::profile::{Support, Value};

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// The feature that a limit belongs to. From 3.0 on, the limits of a feature that is missing are 0.
#[derive(Clone, Copy)]
enum Feature {
    Core,
    Images,
    ReadWriteImages,
    Pipes,
    DeviceQueues,
    GlobalVariables,
    SubGroups,
}
use Feature::*;

/// For 1.0, 1.1, 1.2, and 2.0 or later.
type ByVersion = [u64; 4];

/// Each with its minimums in the full profile and in the embedded one.
#[rustfmt::skip]
const MINIMUMS: &[(Prop, Feature, ByVersion, ByVersion)] = &[
    (CL_DEVICE_MAX_COMPUTE_UNITS, Core, [1; 4], [1; 4]),
    (CL_DEVICE_MAX_WORK_GROUP_SIZE, Core, [1; 4], [1; 4]),
    (CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, Core, [3; 4], [3; 4]),
    (CL_DEVICE_LOCAL_MEM_SIZE, Core, [16 * KIB, 32 * KIB, 32 * KIB, 32 * KIB], [KIB; 4]),
    (CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, Core, [64 * KIB; 4], [KIB; 4]),
    (CL_DEVICE_MAX_CONSTANT_ARGS, Core, [8; 4], [4; 4]),
    (CL_DEVICE_MAX_PARAMETER_SIZE, Core, [256, KIB, KIB, KIB], [256; 4]),
    (CL_DEVICE_MEM_BASE_ADDR_ALIGN, Core, [0, 1024, 1024, 1024], [0, 512, 512, 512]),
    (CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, Core, [0, 128, 0, 0], [0, 64, 0, 0]),
    (CL_DEVICE_PRINTF_BUFFER_SIZE, Core, [0, 0, MIB, MIB], [0, 0, KIB, KIB]),
    (CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR, Core, [0, 0, 0, 8], [0, 0, 0, 8]),
    (CL_DEVICE_IMAGE2D_MAX_WIDTH, Images, [8192, 8192, 8192, 16384], [2048; 4]),
    (CL_DEVICE_IMAGE2D_MAX_HEIGHT, Images, [8192, 8192, 8192, 16384], [2048; 4]),
    (CL_DEVICE_IMAGE3D_MAX_WIDTH, Images, [2048; 4], [0, 0, 0, 2048]),
    (CL_DEVICE_IMAGE3D_MAX_HEIGHT, Images, [2048; 4], [0, 0, 0, 2048]),
    (CL_DEVICE_IMAGE3D_MAX_DEPTH, Images, [2048; 4], [0, 0, 0, 2048]),
    (CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, Images, [0, 0, 65536, 65536], [0, 0, 2048, 2048]),
    (CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, Images, [0, 0, 2048, 2048], [0, 0, 256, 256]),
    (CL_DEVICE_MAX_SAMPLERS, Images, [16; 4], [8; 4]),
    (CL_DEVICE_MAX_READ_IMAGE_ARGS, Images, [128; 4], [8; 4]),
    (CL_DEVICE_MAX_WRITE_IMAGE_ARGS, Images, [8, 8, 8, 64], [1, 1, 1, 8]),
    (CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, ReadWriteImages, [0, 0, 0, 64], [0, 0, 0, 8]),
    (CL_DEVICE_MAX_PIPE_ARGS, Pipes, [0, 0, 0, 16], [0, 0, 0, 16]),
    (CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, Pipes, [0, 0, 0, 1], [0, 0, 0, 1]),
    (CL_DEVICE_PIPE_MAX_PACKET_SIZE, Pipes, [0, 0, 0, KIB], [0, 0, 0, KIB]),
    (CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, DeviceQueues, [0, 0, 0, 16 * KIB], [0, 0, 0, 16 * KIB]),
    (CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, DeviceQueues, [0, 0, 0, 256 * KIB], [0, 0, 0, 64 * KIB]),
    (CL_DEVICE_MAX_ON_DEVICE_QUEUES, DeviceQueues, [0, 0, 0, 1], [0, 0, 0, 1]),
    (CL_DEVICE_MAX_ON_DEVICE_EVENTS, DeviceQueues, [0, 0, 0, 1024], [0, 0, 0, 1024]),
    (CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, GlobalVariables, [0, 0, 0, 64 * KIB], [0, 0, 0, 64 * KIB]),
    (CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, GlobalVariables, [0; 4], [0; 4]),
    (CL_DEVICE_MAX_NUM_SUB_GROUPS, SubGroups, [0, 0, 0, 1], [0, 0, 0, 1]),
];

impl Feature {
    fn name(self) -> &'static str {
        match self {
            Core => "",
            Images => "images",
            ReadWriteImages => "read-write images",
            Pipes => "pipes",
            DeviceQueues => "device-side enqueue",
            GlobalVariables => "program-scope variables",
            SubGroups => "sub-groups",
        }
    }

    /// Whether the device has it, or by its version must have it.
    fn is_offered(self, audit: &Audit) -> Support {
        match self {
            Core => Support::Yes,
            Images => audit.is_on(CL_DEVICE_IMAGE_SUPPORT),
            ReadWriteImages if audit.is_version_2() => Images.is_offered(audit),
            ReadWriteImages => Images.is_offered(audit).and(audit.is_on(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS)),
            Pipes | DeviceQueues | GlobalVariables if audit.is_version_2() => Support::Yes,
            Pipes => audit.is_on(CL_DEVICE_PIPE_SUPPORT),
            DeviceQueues => audit.flag(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_SUPPORTED),
            GlobalVariables => audit.is_on(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE),
            SubGroups if audit.since((2, 1)) && audit.version != Some((3, 0)) => Support::Yes,
            SubGroups => audit.is_on(CL_DEVICE_MAX_NUM_SUB_GROUPS),
        }
    }

    /// `, with images`.
    fn clause(self, word: &str) -> String {
        if matches!(self, Core) { String::new() } else { format!(", {word} {}", self.name()) }
    }
}

const BELOW_MINIMUM: Rule = Rule::must("below-minimum");
const WITHOUT_FEATURE: Rule = Rule::must("limit-without-feature");
const CAPABILITY: Rule = Rule::must("mandated-capability");

pub(super) fn check(audit: &mut Audit) {
    for (prop, feature, full, embedded) in MINIMUMS.iter().copied() {
        let Some(value) = audit.int(prop) else { continue };
        // Where the version or the profile is not known, the lowest demand holds in any case.
        let by_version = if audit.profile == Some(ApiProfile::Full) { full } else { embedded };
        let least = by_version[match audit.version {
            None | Some((1, 0)) => 0,
            Some((1, minor)) => minor as usize,
            Some(_) => 3,
        }];
        match feature.is_offered(audit) {
            Support::Yes if value < least => {
                below(audit, BELOW_MINIMUM, prop, least, &feature.clause("with"))
            }
            Support::No if value > 0 && audit.since((3, 0)) => {
                audit.report(WITHOUT_FEATURE, prop, format!("0{}", feature.clause("without")));
            }
            _ => {}
        }
    }
    allocation(audit);
    work_item_sizes(audit);
    capabilities(audit);
}

/// The current edition gives the minimums of 2.0 and later only.
fn citation(audit: &Audit) -> Citation {
    let version: ApiVersion = audit.version.unwrap_or((1, 0));
    match (version < (2, 0), audit.profile == Some(ApiProfile::Full)) {
        (true, true) => Citation::Edition(version, "table 4.3"),
        (true, false) => Citation::Edition(version, "OpenCL Embedded Profile"),
        (false, true) => DEVICE_QUERIES,
        (false, false) => EMBEDDED_PROFILE,
    }
}

fn below(audit: &mut Audit, rule: Rule, prop: Prop, least: u64, clause: &str) {
    let value = audit.int(prop).unwrap_or_default();
    // Give exact bytes for a near miss, since both figures would round to the same text.
    let is_close = prop.unit == Unit::Bytes && least.saturating_sub(value) < least / 100;
    let words = |number| if is_close { format!("{number} bytes") } else { quantity(number, prop.unit) };
    let profile = match audit.profile {
        Some(ApiProfile::Full) => "",
        Some(ApiProfile::Embedded) => " in the embedded profile",
        None => " in either profile",
    };
    let required = format!("at least {}{}{profile}{clause}", words(least), audit.for_version());
    audit.report_value(rule.citing(citation(audit)), prop, &words(value), required);
}

fn allocation(audit: &mut Audit) {
    let prop = CL_DEVICE_MAX_MEM_ALLOC_SIZE;
    let Some(largest) = audit.int(prop) else { return };
    let quarter = audit.int(CL_DEVICE_GLOBAL_MEM_SIZE).unwrap_or(0) / 4;
    let current = quarter.clamp(32 * MIB, GIB);
    let own = match audit.profile {
        _ if audit.since((2, 0)) => current,
        Some(ApiProfile::Full) => quarter.max(128 * MIB),
        _ => quarter.max(MIB),
    };
    let least = own.min(current);
    if largest < least {
        let clause = if least == quarter { ", a quarter of global memory" } else { "" };
        below(audit, BELOW_MINIMUM, prop, least, clause);
    } else if largest < own && audit.version.is_some() {
        below(audit, Rule::note("minimum-since-lowered"), prop, own, "; later editions ask for less");
    }
}

fn work_item_sizes(audit: &mut Audit) {
    let prop = CL_DEVICE_MAX_WORK_ITEM_SIZES;
    let Some(Value::Ints(sizes)) = audit.exact(prop) else { return };
    if sizes.contains(&0) {
        audit.report(BELOW_MINIMUM, prop, "at least 1 in each dimension");
    }
    // Many tools print three sizes however many there are.
    let dimensions = audit.int(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS).unwrap_or(0);
    if (sizes.len() as u64) < dimensions.min(3) {
        audit.report(Rule::must("work-item-sizes"), prop, format!("one for each of {dimensions} dimensions"));
    }
}

fn capabilities(audit: &mut Audit) {
    audit.require_flags(CAPABILITY, CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL, "");
    audit.require_flags(CAPABILITY, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, "");
    let on_device = CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES;
    match DeviceQueues.is_offered(audit) {
        Support::Yes => {
            let both = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
            audit.require_flags(CAPABILITY, on_device, both, &DeviceQueues.clause("with"));
        }
        Support::No if audit.is_on(on_device) == Support::Yes => {
            audit.report(WITHOUT_FEATURE, on_device, format!("none{}", DeviceQueues.clause("without")));
        }
        _ => {}
    }
    if audit.is_version_2() {
        let because = audit.for_version();
        audit.require_flags(
            CAPABILITY,
            CL_DEVICE_SVM_CAPABILITIES,
            CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
            &because,
        );
    }
    if audit.since((3, 1)) {
        let packed = CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED;
        audit.require_flags(
            CAPABILITY,
            CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES,
            packed,
            " for OpenCL 3.1",
        );
    }
    let atomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
    audit.require_flags(CAPABILITY, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, atomics, "");
    let fences = atomics | CL_DEVICE_ATOMIC_ORDER_ACQ_REL;
    audit.require_flags(CAPABILITY, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, fences, "");

    let is_full = audit.profile == Some(ApiProfile::Full);
    let compiler = audit.is_on(CL_DEVICE_COMPILER_AVAILABLE);
    if is_full && compiler == Support::No {
        audit.report(CAPABILITY, CL_DEVICE_COMPILER_AVAILABLE, "Yes, in the full profile");
    }
    if (is_full || compiler == Support::Yes) && audit.is_on(CL_DEVICE_LINKER_AVAILABLE) == Support::No {
        audit.report(CAPABILITY, CL_DEVICE_LINKER_AVAILABLE, "Yes, in the full profile or with a compiler");
    }
    if audit.exact(CL_DEVICE_LOCAL_MEM_TYPE) == Some(&Value::Choice(CL_NONE)) {
        audit.report(CAPABILITY, CL_DEVICE_LOCAL_MEM_TYPE, "CL_LOCAL or CL_GLOBAL, but for a custom device");
    }
}
