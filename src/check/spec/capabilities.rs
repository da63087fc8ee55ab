//! The flags and tools that every device of a version and profile must have.

use super::minimums::Feature::DeviceQueues;
use super::minimums::{DEVICE_QUEUE_TEST, WITHOUT_FEATURE};
use super::{ApiProfile, Audit, Rule};
use crate::catalog::Prop::*;
use crate::catalog::names::*;
use crate::profile::{Support, Value};

const CAPABILITY: Rule = Rule::new("mandated-capability");

pub(super) fn check(audit: &mut Audit) {
    let rule = CAPABILITY.failing("api/min_max_execution_capabilities");
    audit.require_flags(rule, CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL, "");
    queues(audit);
    if audit.is_version_2() {
        let (prop, because) = (CL_DEVICE_SVM_CAPABILITIES, audit.for_version());
        audit.require_flags(CAPABILITY, prop, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, &because);
    }
    if audit.since((3, 1)) {
        let rule = CAPABILITY.failing("integer_ops/integer_dot_product");
        let packed = CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED;
        audit.require_flags(rule, CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, packed, " for OpenCL 3.1");
    }
    let rule = CAPABILITY.failing("api/consistency_memory_model").only_if(audit.since((3, 0)));
    let atomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
    audit.require_flags(rule, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, atomics, "");
    let fences = atomics | CL_DEVICE_ATOMIC_ORDER_ACQ_REL;
    audit.require_flags(rule, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, fences, "");

    let is_full = audit.profile == Some(ApiProfile::Full);
    let compiler = audit.is_on(CL_DEVICE_COMPILER_AVAILABLE);
    if is_full && compiler == Support::No {
        let rule = CAPABILITY.failing("api/get_device_info");
        audit.report(rule, CL_DEVICE_COMPILER_AVAILABLE, "Yes, in the full profile");
    }
    if (is_full || compiler == Support::Yes) && audit.is_on(CL_DEVICE_LINKER_AVAILABLE) == Support::No {
        let rule = CAPABILITY.failing("api/consistency_missing_linker");
        audit.report(rule, CL_DEVICE_LINKER_AVAILABLE, "Yes, in the full profile or with a compiler");
    }
    if audit.exact(CL_DEVICE_LOCAL_MEM_TYPE) == Some(&Value::Choice(CL_NONE)) {
        audit.report(CAPABILITY, CL_DEVICE_LOCAL_MEM_TYPE, "CL_LOCAL or CL_GLOBAL, but for a custom device");
    }
}

fn queues(audit: &mut Audit) {
    let rule = CAPABILITY.failing("api/min_max_queue_properties");
    audit.require_flags(rule, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, "");
    let on_device = CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES;
    match DeviceQueues.is_offered(audit) {
        Support::Yes => {
            let rule = CAPABILITY.failing(DEVICE_QUEUE_TEST).only_if(DeviceQueues.is_tested(audit));
            let both = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
            audit.require_flags(rule, on_device, both, &DeviceQueues.clause("with"));
        }
        Support::No if audit.is_on(on_device) == Support::Yes => {
            let rule = WITHOUT_FEATURE.tested_by(DeviceQueues.test_of_absence(on_device, None));
            audit.report(rule, on_device, format!("none{}", DeviceQueues.clause("without")));
        }
        _ => {}
    }
}
