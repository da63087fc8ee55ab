//! What each version must list, and the optional features that must agree with each other.

use super::{ApiProfile, Audit, DEMANDS_OF_3_1, MACROS_AGREE, MACROS_COUPLED, Rule, Test};
use crate::catalog::Prop::{self, *};
use crate::catalog::names::*;
use crate::check::Citation;
use crate::profile::Support;

pub(super) const REQUIRED_EXTENSION: Rule =
    Rule::new("required-extension").citing(Citation::Unified("Required OpenCL Extensions"));
pub(super) const VERSION_EXTENSIONS: Rule = REQUIRED_EXTENSION.failing("api/min_max_device_version");
const DEPENDENCY: Rule = Rule::new("feature-dependency");
const BACKWARDS_COMPATIBILITY: Citation = Citation::Unified("OpenCL 3.0 Backwards Compatibility");

/// Something that a device can report about itself.
#[derive(Clone, Copy)]
enum Claim {
    /// A boolean is true, or a number is above zero.
    On(Prop),
    Flag(Prop, u64),
    Extension(&'static str),
    /// A feature macro of the OpenCL C compiler.
    Macro(&'static str),
}
use Claim::{Extension, Flag, Macro, On};

impl Claim {
    fn holds(self, audit: &Audit) -> Support {
        let features = CL_DEVICE_OPENCL_C_FEATURES;
        match self {
            On(prop) => audit.is_on(prop),
            Flag(prop, bit) => audit.flag(prop, bit),
            Extension(name) => audit.extension(name),
            // A device that does not compile OpenCL C may leave the list empty.
            Macro(_) if audit.at.device.properties.versioned(features).is_empty() => Support::Unknown,
            Macro(name) => audit.at.device.properties.lists(features, |listed| listed == name),
        }
    }

    fn words(self, audit: &Audit) -> String {
        match self {
            On(prop) => {
                let value = audit.exact(prop).map(|value| value.human(prop));
                format!("{} is {}", prop.name, value.as_deref().unwrap_or("set"))
            }
            Flag(prop, bit) => {
                format!("{} has {}", prop.name, prop.kind.names().map(|it| it.name(bit)).unwrap_or_default())
            }
            Extension(name) | Macro(name) => format!("{name} is listed"),
        }
    }
}

const IMAGES: Claim = On(CL_DEVICE_IMAGE_SUPPORT);
const PIPES: Claim = On(CL_DEVICE_PIPE_SUPPORT);
const GENERIC_ADDRESSES: Claim = On(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT);
const GLOBAL_VARIABLES: Claim = On(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE);
const SUB_GROUPS: Claim = On(CL_DEVICE_MAX_NUM_SUB_GROUPS);
const FORWARD_PROGRESS: Claim = On(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS);
const ENQUEUE: Claim = Flag(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_SUPPORTED);
const WRITES_3D: Claim = Extension("cl_khr_3d_image_writes");
const IMAGE_FROM_BUFFER: Claim = Extension("cl_khr_image2d_from_buffer");
const MEMORY: Prop = CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES;
const FENCE: Prop = CL_DEVICE_ATOMIC_FENCE_CAPABILITIES;
const ALIGNMENTS: [Prop; 2] = [CL_DEVICE_IMAGE_PITCH_ALIGNMENT, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT];

const ENQUEUE_TEST: Test = Some("api/consistency_device_enqueue");
const MEMORY_MODEL_TEST: Test = Some("api/consistency_memory_model");
const FROM_BUFFER_TEST: Test = Some("api/consistency_2d_image_from_buffer");

/// From 2.1 on, where the first holds, so must the second.
#[rustfmt::skip]
const DEPENDENCIES: &[(Claim, Claim, Test)] = &[
    (PIPES, GENERIC_ADDRESSES, Some("api/consistency_pipes")),
    (ENQUEUE, GENERIC_ADDRESSES, ENQUEUE_TEST),
    (Flag(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT), ENQUEUE, ENQUEUE_TEST),
    (Extension("cl_khr_subgroups"), FORWARD_PROGRESS, Some("subgroups/ifp_ext")),
    (Flag(MEMORY, CL_DEVICE_ATOMIC_ORDER_SEQ_CST), Flag(MEMORY, CL_DEVICE_ATOMIC_ORDER_ACQ_REL), MEMORY_MODEL_TEST),
    (Flag(MEMORY, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES), Flag(MEMORY, CL_DEVICE_ATOMIC_SCOPE_DEVICE), MEMORY_MODEL_TEST),
    (Flag(FENCE, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES), Flag(FENCE, CL_DEVICE_ATOMIC_SCOPE_DEVICE), MEMORY_MODEL_TEST),
];

/// The same, for what became optional in 3.0.
const DEPENDENCIES_IN_3: &[(Claim, Claim, Test)] = &[
    (FORWARD_PROGRESS, SUB_GROUPS, Some("api/consistency_subgroups")),
    (ENQUEUE, GLOBAL_VARIABLES, MACROS_COUPLED),
    (WRITES_3D, IMAGES, MACROS_COUPLED),
    (Extension("cl_khr_depth_images"), IMAGES, Some("api/consistency_depth_images")),
    (IMAGE_FROM_BUFFER, IMAGES, None),
    (IMAGE_FROM_BUFFER, On(ALIGNMENTS[0]), FROM_BUFFER_TEST),
    (IMAGE_FROM_BUFFER, On(ALIGNMENTS[1]), FROM_BUFFER_TEST),
    (On(ALIGNMENTS[0]), IMAGE_FROM_BUFFER, FROM_BUFFER_TEST),
    (On(ALIGNMENTS[1]), IMAGE_FROM_BUFFER, FROM_BUFFER_TEST),
];

/// From 3.0 on, a device has each of these features exactly if its compiler lists the macro.
const MACROS: &[(Claim, &str)] = &[
    (IMAGES, "__opencl_c_images"),
    (On(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS), "__opencl_c_read_write_images"),
    (WRITES_3D, "__opencl_c_3d_image_writes"),
    (Extension("cl_khr_fp64"), "__opencl_c_fp64"),
    (PIPES, "__opencl_c_pipes"),
    (ENQUEUE, "__opencl_c_device_enqueue"),
    (GENERIC_ADDRESSES, "__opencl_c_generic_address_space"),
    (GLOBAL_VARIABLES, "__opencl_c_program_scope_global_variables"),
    (SUB_GROUPS, "__opencl_c_subgroups"),
    (On(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT), "__opencl_c_work_group_collective_functions"),
    (Flag(MEMORY, CL_DEVICE_ATOMIC_ORDER_ACQ_REL), "__opencl_c_atomic_order_acq_rel"),
    (Flag(MEMORY, CL_DEVICE_ATOMIC_ORDER_SEQ_CST), "__opencl_c_atomic_order_seq_cst"),
    (Flag(MEMORY, CL_DEVICE_ATOMIC_SCOPE_DEVICE), "__opencl_c_atomic_scope_device"),
    (Flag(MEMORY, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES), "__opencl_c_atomic_scope_all_devices"),
];

pub(super) fn check(audit: &mut Audit) {
    required_extensions(audit);
    intermediate_languages(audit);
    for prop in ALIGNMENTS {
        let is_required = audit.is_version_2() && IMAGES.holds(audit) == Support::Yes;
        if audit.int(prop).is_some_and(|value| !value.is_power_of_two() && (value > 0 || is_required)) {
            audit.report(Rule::new("alignment-power-of-two"), prop, "a power of 2");
        }
    }
    if audit.since((2, 1)) {
        for (claim, needed, test) in DEPENDENCIES {
            require(audit, DEPENDENCY.tested_by(*test), *claim, *needed);
        }
    }
    if !audit.since((3, 0)) {
        return;
    }
    for (claim, needed, test) in DEPENDENCIES_IN_3 {
        require(audit, DEPENDENCY.citing(BACKWARDS_COMPATIBILITY).tested_by(*test), *claim, *needed);
    }
    let rule = Rule::new("feature-macro").citing(BACKWARDS_COMPATIBILITY);
    // The test misses a macro that is not listed, but lets a surplus one pass.
    let unlisted = rule.tested_by(MACROS_AGREE).only_if(audit.has_macros());
    for (claim, name) in MACROS {
        require(audit, unlisted, *claim, Macro(name));
        require(audit, rule, Macro(name), *claim);
    }
    let int64 = "__opencl_c_int64";
    if audit.profile == Some(ApiProfile::Full) && Macro(int64).holds(audit) == Support::No {
        audit.require_members(unlisted, CL_DEVICE_OPENCL_C_FEATURES, &[int64], ", in the full profile");
    }
}

fn require(audit: &mut Audit, rule: Rule, claim: Claim, needed: Claim) {
    if claim.holds(audit) != Support::Yes || needed.holds(audit) != Support::No {
        return;
    }
    let because = format!(", as {}", claim.words(audit));
    match needed {
        On(prop) if audit.int(prop).is_some() => audit.report(rule, prop, format!("more than 0{because}")),
        On(prop) => audit.report(rule, prop, format!("Yes{because}")),
        Flag(prop, bit) => audit.require_flags(rule, prop, bit, &because),
        Extension(name) => audit.require_members(rule, CL_DEVICE_EXTENSIONS, &[name], &because),
        Macro(name) => audit.require_members(rule, CL_DEVICE_OPENCL_C_FEATURES, &[name], &because),
    }
}

fn required_extensions(audit: &mut Audit) {
    let mut names = Vec::new();
    if audit.since((1, 1)) {
        names.push("cl_khr_byte_addressable_store");
    }
    // The editions for 2.x left these out, and for the embedded profile of 1.x they were optional.
    if audit.since((3, 0))
        || audit.since((1, 1)) && !audit.is_version_2() && audit.profile == Some(ApiProfile::Full)
    {
        names.extend([
            "cl_khr_global_int32_base_atomics",
            "cl_khr_global_int32_extended_atomics",
            "cl_khr_local_int32_base_atomics",
            "cl_khr_local_int32_extended_atomics",
        ]);
    }
    if audit.is_version_2() && IMAGES.holds(audit) == Support::Yes {
        names.extend(["cl_khr_3d_image_writes", "cl_khr_depth_images", "cl_khr_image2d_from_buffer"]);
    }
    audit.require_members(VERSION_EXTENSIONS, CL_DEVICE_EXTENSIONS, &names, &audit.for_version());
    if audit.since((3, 1)) {
        let names = [
            "cl_khr_device_uuid",
            "cl_khr_extended_bit_ops",
            "cl_khr_integer_dot_product",
            "cl_khr_spirv_queries",
            "cl_khr_subgroup_extended_types",
            "cl_khr_subgroup_rotate",
            "cl_khr_subgroup_shuffle",
            "cl_khr_subgroup_shuffle_relative",
            "cl_khr_suggested_local_work_size",
        ];
        let rule = REQUIRED_EXTENSION.tested_by(DEMANDS_OF_3_1);
        audit.require_members(rule, CL_DEVICE_EXTENSIONS, &names, &audit.for_version());
    }
}

fn intermediate_languages(audit: &mut Audit) {
    const SPIRV: [&str; 5] = ["SPIR-V_1.0", "SPIR-V_1.1", "SPIR-V_1.2", "SPIR-V_1.3", "SPIR-V_1.4"];
    let (count, because) = match audit.version {
        Some((2, 1)) => (1, audit.for_version()),
        Some((2, 2)) => (3, audit.for_version()),
        Some((3, 1)) => (5, audit.for_version()),
        _ if audit.extension("cl_khr_il_program") == Support::Yes => {
            (1, ", as cl_khr_il_program is listed".into())
        }
        _ => return,
    };
    let prop = CL_DEVICE_IL_VERSION;
    let record = &audit.at.device.properties;
    let newest = record.words(prop).filter(|name| name.starts_with("SPIR-V")).max();
    let required = Rule::new("required-spirv");
    let rule = match audit.version {
        // Many drivers name only the newest version that they take.
        _ if newest >= Some(SPIRV[count - 1]) => Rule::new("older-spirv-unlisted"),
        Some((3, 1)) => required.tested_by(DEMANDS_OF_3_1),
        Some((3, 0)) => {
            required.failing("api/consistency_il_programs").only_if(record.words(prop).count() == 0)
        }
        // All of these tests fail at their start without any SPIR-V, and take any version of it.
        _ => required.failing("spirv_new/basic_versions").only_if(newest.is_none()),
    };
    audit.require_members(rule, prop, &SPIRV[..count], &because);
}
