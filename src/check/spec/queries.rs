//! Queries that fail although the version or an extension promises an answer.

use super::{Audit, Rule};
use crate::catalog::Prop::{self, *};
use crate::catalog::Scope;
use crate::catalog::errors::{CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES};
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
        // NVIDIA gives these lists' size as 0, and then refuses a tool that fetches them all the same.
        || matches!(prop, CL_DEVICE_ILS_WITH_VERSION | CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION)
        || extension.is_some_and(|name| may_lack_query(prop, name));
    let rule = if is_excused { Rule::note("query-unanswered") } else { Rule::must("query-failed") };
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

/// Whether the query may have been added to the extension after the driver implemented it.
fn may_lack_query(prop: Prop, extension: &str) -> bool {
    const STILL_CHANGING: [&str; 8] = [
        "cl_amd_",
        "cl_APPLE_",
        "cl_arm_",
        "cl_img_",
        "cl_khr_command_buffer",
        "cl_khr_terminate_context",
        "cl_khr_unified_svm",
        "cl_ext_atomic_counters",
    ];
    STILL_CHANGING.iter().any(|start| extension.starts_with(start))
        || matches!(
            prop,
            CL_DEVICE_PCI_DOMAIN_ID_NV
                | CL_DEVICE_PCI_BUS_ID_NV
                | CL_DEVICE_PCI_SLOT_ID_NV
                | CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV
                | CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT
                | CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED
                | CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR
        )
}
