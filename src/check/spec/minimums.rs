//! The least that each limit may be, by version and profile.

use super::{
    ApiProfile, ApiVersion, Audit, DEVICE_QUERIES, EMBEDDED_PROFILE, EVERY_QUERY, MACROS_COUPLED, Rule, Test,
};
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
pub(super) enum Feature {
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

/// How much of a minimum the conformance tests demand.
#[derive(Clone, Copy)]
enum Tested {
    Whole(&'static str),
    /// Only these values, in the full profile and in the embedded one.
    Lower(&'static str, ByVersion, ByVersion),
    Untested,
}
use Tested::*;

const SIDE_2D: ByVersion = [4096, 8192, 8192, 8192];
pub(super) const DEVICE_QUEUE_TEST: &str = "device_execution/device_info";

/// Each with its minimums in the full profile and in the embedded one.
#[rustfmt::skip]
const MINIMUMS: &[(Prop, Feature, ByVersion, ByVersion, Tested)] = &[
    (CL_DEVICE_MAX_COMPUTE_UNITS, Core, [1; 4], [1; 4],
        Whole("api/min_max_compute_units")),
    (CL_DEVICE_MAX_WORK_GROUP_SIZE, Core, [1; 4], [1; 4],
        Whole("api/min_max_work_group_size")),
    (CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, Core, [3; 4], [3; 4],
        Whole("api/min_max_thread_dimensions")),
    (CL_DEVICE_LOCAL_MEM_SIZE, Core, [16 * KIB, 32 * KIB, 32 * KIB, 32 * KIB], [KIB; 4],
        Whole("api/min_max_local_mem_size")),
    (CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, Core, [64 * KIB; 4], [KIB; 4],
        Whole("api/min_max_constant_buffer_size")),
    (CL_DEVICE_MAX_CONSTANT_ARGS, Core, [8; 4], [4; 4],
        Whole("api/min_max_constant_args")),
    (CL_DEVICE_MAX_PARAMETER_SIZE, Core, [256, KIB, KIB, KIB], [256; 4],
        Whole("api/min_max_parameter_size")),
    (CL_DEVICE_MEM_BASE_ADDR_ALIGN, Core, [0, 1024, 1024, 1024], [0, 512, 512, 512],
        Whole("api/min_data_type_align_size_alignment")),
    (CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, Core, [0, 128, 0, 0], [0, 64, 0, 0], Untested),
    (CL_DEVICE_PRINTF_BUFFER_SIZE, Core, [0, 0, MIB, MIB], [0, 0, KIB, KIB],
        Whole("printf/buffer_size")),
    (CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR, Core, [0, 0, 0, 8], [0, 0, 0, 8], Untested),
    (CL_DEVICE_IMAGE2D_MAX_WIDTH, Images, [8192, 8192, 8192, 16384], [2048; 4],
        Lower("api/min_max_image_2d_width", SIDE_2D, [2048; 4])),
    (CL_DEVICE_IMAGE2D_MAX_HEIGHT, Images, [8192, 8192, 8192, 16384], [2048; 4],
        Lower("api/min_max_image_2d_height", SIDE_2D, [2048; 4])),
    (CL_DEVICE_IMAGE3D_MAX_WIDTH, Images, [2048; 4], [0, 0, 0, 2048],
        Whole("api/min_max_image_3d_width")),
    (CL_DEVICE_IMAGE3D_MAX_HEIGHT, Images, [2048; 4], [0, 0, 0, 2048],
        Whole("api/min_max_image_3d_height")),
    (CL_DEVICE_IMAGE3D_MAX_DEPTH, Images, [2048; 4], [0, 0, 0, 2048],
        Whole("api/min_max_image_3d_depth")),
    (CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, Images, [0, 0, 65536, 65536], [0, 0, 2048, 2048],
        Whole("api/min_max_image_buffer_size")),
    (CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, Images, [0, 0, 2048, 2048], [0, 0, 256, 256],
        Whole("api/min_max_image_array_size")),
    (CL_DEVICE_MAX_SAMPLERS, Images, [16; 4], [8; 4],
        Whole("api/min_max_samplers")),
    (CL_DEVICE_MAX_READ_IMAGE_ARGS, Images, [128; 4], [8; 4],
        Whole("api/min_max_read_image_args")),
    (CL_DEVICE_MAX_WRITE_IMAGE_ARGS, Images, [8, 8, 8, 64], [1, 1, 1, 8],
        Lower("api/min_max_write_image_args", [8; 4], [1; 4])),
    (CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, ReadWriteImages, [0, 0, 0, 64], [0, 0, 0, 8], Untested),
    (CL_DEVICE_MAX_PIPE_ARGS, Pipes, [0, 0, 0, 16], [0, 0, 0, 16],
        Whole("pipes/pipe_max_args")),
    (CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, Pipes, [0, 0, 0, 1], [0, 0, 0, 1],
        Whole("pipes/pipe_max_active_reservations")),
    (CL_DEVICE_PIPE_MAX_PACKET_SIZE, Pipes, [0, 0, 0, KIB], [0, 0, 0, KIB],
        Whole("pipes/pipe_max_packet_size")),
    (CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, DeviceQueues, [0, 0, 0, 16 * KIB], [0, 0, 0, 16 * KIB],
        Whole(DEVICE_QUEUE_TEST)),
    (CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, DeviceQueues, [0, 0, 0, 256 * KIB], [0, 0, 0, 64 * KIB],
        Whole(DEVICE_QUEUE_TEST)),
    (CL_DEVICE_MAX_ON_DEVICE_QUEUES, DeviceQueues, [0, 0, 0, 1], [0, 0, 0, 1],
        Whole(DEVICE_QUEUE_TEST)),
    (CL_DEVICE_MAX_ON_DEVICE_EVENTS, DeviceQueues, [0, 0, 0, 1024], [0, 0, 0, 1024],
        Whole(DEVICE_QUEUE_TEST)),
    (CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, GlobalVariables, [0, 0, 0, 64 * KIB], [0, 0, 0, 64 * KIB], Untested),
    (CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, GlobalVariables, [0; 4], [0; 4], Untested),
    (CL_DEVICE_MAX_NUM_SUB_GROUPS, SubGroups, [0, 0, 0, 1], [0, 0, 0, 1],
        Whole("api/get_device_info_31")),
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
    pub(super) fn is_offered(self, audit: &Audit) -> Support {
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

    /// Whether the tests of its limits run. From 3.0 on, they take a limit of 0 for a missing feature.
    pub(super) fn is_tested(self, audit: &Audit) -> bool {
        match self {
            Pipes => audit.is_version_2() || audit.is_on(CL_DEVICE_PIPE_MAX_PACKET_SIZE) == Support::Yes,
            DeviceQueues => {
                audit.is_version_2() || audit.is_on(CL_DEVICE_MAX_ON_DEVICE_QUEUES) == Support::Yes
            }
            SubGroups => audit.since((3, 1)),
            _ => true,
        }
    }

    /// The test that wants a limit to be 0 where the feature is missing. `own` is the test of its minimum.
    pub(super) fn test_of_absence(self, prop: Prop, own: Test) -> Test {
        match (self, prop) {
            (_, CL_DEVICE_MAX_SAMPLERS | CL_DEVICE_MAX_READ_IMAGE_ARGS | CL_DEVICE_MAX_WRITE_IMAGE_ARGS) => {
                None
            }
            (ReadWriteImages, _) => MACROS_COUPLED,
            (Pipes, _) => Some("api/consistency_pipes"),
            (DeviceQueues, _) => Some("api/consistency_device_enqueue"),
            (GlobalVariables, _) => Some("api/consistency_progvar"),
            (Core | Images | SubGroups, _) => own,
        }
    }

    /// `, with images`.
    pub(super) fn clause(self, word: &str) -> String {
        if matches!(self, Core) { String::new() } else { format!(", {word} {}", self.name()) }
    }
}

const BELOW_MINIMUM: Rule = Rule::new("below-minimum");
pub(super) const WITHOUT_FEATURE: Rule = Rule::new("limit-without-feature");

pub(super) fn check(audit: &mut Audit) {
    for (prop, feature, full, embedded, tested) in MINIMUMS.iter().copied() {
        let Some(value) = audit.int(prop) else { continue };
        let least = demand(audit, full, embedded);
        let (test, accepted) = match tested {
            Whole(test) => (Some(test), least),
            Lower(test, full, embedded) => (Some(test), demand(audit, full, embedded)),
            Untested => (None, 0),
        };
        match feature.is_offered(audit) {
            Support::Yes if value < least => {
                let is_tested = feature.is_tested(audit) && !may_lack_3d_images(audit, prop);
                let rule = BELOW_MINIMUM.tested_by(test).only_if(is_tested && value < accepted);
                below(audit, rule, prop, least, &feature.clause("with"));
            }
            Support::No if value > 0 && audit.since((3, 0)) => {
                let rule = WITHOUT_FEATURE.tested_by(feature.test_of_absence(prop, test));
                audit.report(rule, prop, format!("0{}", feature.clause("without")));
            }
            _ => {}
        }
    }
    allocation(audit);
    work_item_sizes(audit);
}

/// Where the version or the profile is not known, the lowest demand holds in any case.
fn demand(audit: &Audit, full: ByVersion, embedded: ByVersion) -> u64 {
    let by_version = if audit.profile == Some(ApiProfile::Full) { full } else { embedded };
    by_version[match audit.version {
        None | Some((1, 0)) => 0,
        Some((1, minor)) => minor as usize,
        Some(_) => 3,
    }]
}

/// The tests excuse an embedded device of any version whose 3D images have no size at all.
fn may_lack_3d_images(audit: &Audit, prop: Prop) -> bool {
    let sides = [CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH];
    sides.contains(&prop)
        && audit.profile != Some(ApiProfile::Full)
        && sides.iter().all(|side| audit.is_on(*side) != Support::Yes)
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
    let is_lenient = rule.test.is_none() && rule.id == BELOW_MINIMUM.id;
    let leniency = if is_lenient { ", though the conformance tests accept this" } else { "" };
    let required = format!("at least {}{}{profile}{clause}{leniency}", words(least), audit.for_version());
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
        // The test ignores the size of global memory. It wants 128 MiB or 1 MiB in half of the allocation.
        let accepted = demand(audit, [256 * MIB; 4], [2 * MIB; 4]);
        let rule = BELOW_MINIMUM.failing("api/min_max_mem_alloc_size").only_if(largest < accepted);
        below(audit, rule, prop, least, clause);
    } else if largest < own && audit.version.is_some() {
        below(audit, Rule::new("minimum-since-lowered"), prop, own, "; later editions ask for less");
    }
}

fn work_item_sizes(audit: &mut Audit) {
    let prop = CL_DEVICE_MAX_WORK_ITEM_SIZES;
    let Some(Value::Ints(sizes)) = audit.exact(prop) else { return };
    if sizes.contains(&0) {
        audit.report(
            BELOW_MINIMUM.failing("api/min_max_work_items_sizes"),
            prop,
            "at least 1 in each dimension",
        );
    }
    // Many tools print three sizes however many there are.
    let dimensions = audit.int(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS).unwrap_or(0);
    if (sizes.len() as u64) < dimensions.min(3) {
        let rule = Rule::new("work-item-sizes").tested_by(EVERY_QUERY).only_if(audit.since((1, 1)));
        audit.report(rule, prop, format!("one for each of {dimensions} dimensions"));
    }
}
