//! Queries that fail although the version or an extension promises an answer.

use super::{Audit, EVERY_QUERY, Rule, Test, VERSIONED_QUERIES};
use crate::catalog::Prop::{self, *};
use crate::catalog::Scope;
use crate::catalog::errors::{CL_INVALID_VALUE, CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES};
use crate::check::Citation;
use crate::profile::{Failure, Reading, Support};

pub(super) fn check(audit: &mut Audit) {
    let at = audit.at;
    for (prop, reading) in at.device.properties.iter().chain(at.platform.properties.iter()) {
        if let Reading::Failed(failure) = reading
            && at.record(prop).applies(prop) == Support::Yes
        {
            failed(audit, prop, failure);
        }
    }
}

fn failed(audit: &mut Audit, prop: Prop, failure: &Failure) {
    let (record, scope) = (audit.at.record(prop), prop.scope());
    let is_core = |since: &(u32, u32)| *since == (1, 0) || record.is_at_least(scope, *since) == Support::Yes;
    let core = prop.applies.since.filter(is_core);
    let extension = (prop.applies.extensions.iter().copied())
        .find(|name| core.is_none() && record.has_extension(scope, name) == Support::Yes);
    let is_excused = scope == Scope::Kernel
        || matches!(failure.code, None | Some(CL_OUT_OF_RESOURCES | CL_OUT_OF_HOST_MEMORY))
        || scope == Scope::Device && !audit.must_conform()
        || is_deprecated(audit, prop)
        // A profile made from a dump may hold another tool's failure to fetch an empty list.
        || prop.kind.may_be_sizeless() && failure.code == Some(CL_INVALID_VALUE) && !audit.at.profile.origin.is_live();
    let test = test_that_asks(audit, prop).filter(|_| !is_excused);
    let rule = Rule::new(if test.is_some() { "query-failed" } else { "query-unanswered" }).tested_by(test);
    let (rule, required) = match (core, extension) {
        _ if scope == Scope::Kernel => (
            rule.citing(Citation::Unified("Kernel Object Device Queries table")),
            "an answer, for which a small kernel has to build".into(),
        ),
        (Some((major, minor)), _) => (rule.on(prop), format!("an answer, from OpenCL {major}.{minor} on")),
        (_, Some(name)) => {
            (rule.citing(Citation::Extension(name)), format!("an answer, as {name} is listed"))
        }
        (None, None) => return,
    };
    audit.report(rule, prop, required);
}

fn is_deprecated(audit: &Audit, prop: Prop) -> bool {
    let since = match prop {
        CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE => (1, 2),
        CL_DEVICE_HOST_UNIFIED_MEMORY => (2, 0),
        _ => return false,
    };
    audit.version.is_none_or(|version| version >= since)
}

/// The tests ask no vendor's own query, and of Khronos's extensions only some.
fn test_that_asks(audit: &Audit, prop: Prop) -> Test {
    let is_at_least = |version| audit.at.record(prop).is_at_least(prop.scope(), version) == Support::Yes;
    Some(match (prop, prop.applies.extensions) {
        // These came with a later revision of their extension.
        (
            CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT
            | CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED,
            _,
        ) => return None,
        (CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, _) => "computeinfo/conformance_version",
        (CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, _) => "api/get_device_info",
        (CL_DEVICE_PARTITION_PROPERTIES, _) => "device_partition/partition_all",
        // Asked of sub-devices only.
        (CL_DEVICE_PARTITION_TYPE, _) => return None,
        (CL_PLATFORM_HOST_TIMER_RESOLUTION, _) if audit.since((2, 1)) => {
            "device_timer/timer_resolution_queries"
        }
        (CL_PLATFORM_HOST_TIMER_RESOLUTION, _) => return None,
        (CL_DEVICE_HALF_FP_CONFIG, _) => "api/consistency_requirements_fp16",
        (_, ["cl_khr_fp64", ..]) if audit.extension("cl_khr_fp64") == Support::Yes => {
            "api/consistency_requirements_fp64"
        }
        (_, ["cl_khr_extended_versioning"]) if audit.has_versioning() => return VERSIONED_QUERIES,
        (_, ["cl_khr_device_uuid"]) => "computeinfo/device_uuid",
        (_, ["cl_khr_pci_bus_info"]) => "computeinfo/pci_bus_info",
        (_, ["cl_khr_integer_dot_product"]) => "integer_ops/integer_dot_product",
        (_, ["cl_khr_spirv_queries"]) => "api/spirv_query_requirements",
        // It asks what is in the core, but next to nothing of OpenCL 1.0.
        _ => {
            return EVERY_QUERY
                .filter(|_| prop.applies.since.is_some_and(|since| is_at_least(since.max((1, 1)))));
        }
    })
}
