//! Where the line between a violation and a note runs. Each case was read in the source of Khronos's tests.

use super::*;
use crate::check::{Severity, findings};
use crate::profile::{Failure, Origin, Provenance};

/// The test that fails the device's one finding, or "note".
fn outcome(subject: &Subject) -> &'static str {
    let found = findings(subject.at());
    let [finding] = &found[..] else { panic!("{found:?}") };
    assert_eq!(finding.severity == Severity::Violation, finding.conformance_test.is_some());
    finding.conformance_test.unwrap_or("note")
}

#[test]
fn only_what_a_conformance_test_fails_is_a_violation() {
    let (images, no_images) = ((CL_DEVICE_IMAGE_SUPPORT, "yes"), (CL_DEVICE_IMAGE_SUPPORT, "no"));
    let (embedded, large) = ((CL_DEVICE_PROFILE, "EMBEDDED_PROFILE"), (CL_DEVICE_GLOBAL_MEM_SIZE, "8 GiB"));
    let (compiler, pipes) = ((CL_DEVICE_COMPILER_AVAILABLE, "yes"), (CL_DEVICE_PIPE_SUPPORT, "yes"));
    let (int64, features) = ("__opencl_c_int64 3.0", CL_DEVICE_OPENCL_C_FEATURES);
    type Case<'a> = (&'a str, &'a str, &'a [(Prop, &'a str)], &'a str);
    #[rustfmt::skip]
    let cases: &[Case] = &[
        ("3.0", "", &[images, (CL_DEVICE_MAX_WRITE_IMAGE_ARGS, "8")], "note"),
        ("3.0", "", &[images, (CL_DEVICE_MAX_WRITE_IMAGE_ARGS, "7")], "api/min_max_write_image_args"),
        ("3.0", "", &[images, embedded, (CL_DEVICE_MAX_WRITE_IMAGE_ARGS, "1")], "note"),
        ("3.0", "", &[images, (CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, "8")], "note"),
        ("3.0", "", &[images, (CL_DEVICE_IMAGE2D_MAX_WIDTH, "8192")], "note"),
        ("3.0", "", &[images, (CL_DEVICE_IMAGE2D_MAX_HEIGHT, "8191")], "api/min_max_image_2d_height"),
        ("1.0", "", &[images, (CL_DEVICE_IMAGE2D_MAX_WIDTH, "4096")], "note"),
        ("3.0", "", &[images, embedded, (CL_DEVICE_IMAGE3D_MAX_DEPTH, "0")], "note"),
        ("3.0", "", &[images, embedded, (CL_DEVICE_IMAGE3D_MAX_DEPTH, "256")], "api/min_max_image_3d_depth"),
        ("3.0", "", &[no_images, (CL_DEVICE_MAX_SAMPLERS, "16")], "note"),
        ("3.0", "", &[no_images, (CL_DEVICE_IMAGE2D_MAX_WIDTH, "16384")], "api/min_max_image_2d_width"),
        ("3.0", "", &[large, (CL_DEVICE_MAX_MEM_ALLOC_SIZE, "256 MiB")], "note"),
        ("3.0", "", &[large, (CL_DEVICE_MAX_MEM_ALLOC_SIZE, "255 MiB")], "api/min_max_mem_alloc_size"),
        ("3.0", "", &[large, embedded, (CL_DEVICE_MAX_MEM_ALLOC_SIZE, "2 MiB")], "note"),
        ("1.1", "", &[(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, "4")], "note"),
        ("2.0", "", &[(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, "32 KiB")], "note"),
        ("2.0", "", &[(CL_DEVICE_MAX_PIPE_ARGS, "0")], "pipes/pipe_max_args"),
        ("3.0", "", &[pipes, (CL_DEVICE_PIPE_MAX_PACKET_SIZE, "0")], "note"),
        ("3.0", "", &[pipes, (CL_DEVICE_PIPE_MAX_PACKET_SIZE, "512")], "pipes/pipe_max_packet_size"),
        ("2.1", "", &[(CL_DEVICE_MAX_NUM_SUB_GROUPS, "0")], "note"),
        ("2.0", "", &[(CL_DEVICE_SVM_CAPABILITIES, "")], "note"),
        ("1.2", "", &[(CL_DEVICE_LOCAL_MEM_TYPE, "CL_NONE")], "note"),
        ("1.2", "", &[(CL_DEVICE_MAX_COMPUTE_UNITS, "4"), (CL_DEVICE_PARTITION_MAX_SUB_DEVICES, "8")], "note"),
        ("2.0", "", &[(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, "48")], "note"),
        ("1.2", "cl_khr_fp16", &[(CL_DEVICE_HALF_FP_CONFIG, "round to nearest")], "note"),
        ("1.2", "cl_khr_fp16", &[(CL_DEVICE_HALF_FP_CONFIG, "")], "api/consistency_requirements_fp16"),
        ("3.0", "cl_khr_fp64", &[(features, int64)], "compiler/features_macro"),
        ("3.0", "", &[(features, &format!("{int64}, __opencl_c_fp64 3.0"))], "note"),
        ("2.2", "", &[(CL_DEVICE_IL_VERSION, "SPIR-V_1.0")], "note"),
        ("2.2", "", &[(CL_DEVICE_IL_VERSION, "")], "spirv_new/basic_versions"),
        ("3.0", "", &[(CL_DEVICE_NUMERIC_VERSION, "1.2")], "computeinfo/extended_versioning"),
        ("1.2", "", &[(CL_PLATFORM_VERSION, "OpenCL 3.0 x"), (CL_PLATFORM_NUMERIC_VERSION, "1.2")], "note"),
        ("1.2", "", &[compiler, (CL_DEVICE_OPENCL_C_VERSION, "OpenCL C  1.2 x")], "note"),
        ("1.2", "", &[compiler, (CL_DEVICE_OPENCL_C_VERSION, "1.2")], "api/min_max_language_version"),
    ];
    for (version, extensions, values, expected) in cases {
        let subject = Subject::gpu(version).listing(extensions).with(values);
        assert_eq!(outcome(&subject), *expected, "{version} {extensions} {values:?}");
    }
}

#[test]
fn a_failed_query_is_a_violation_only_where_a_test_asks_it() {
    let failing = |version, extensions, prop| {
        Subject::gpu(version)
            .listing(extensions)
            .reading(prop, Some(Reading::Failed(Failure::from_code(-30))))
    };
    for (version, extensions, prop, expected) in [
        ("2.0", "", CL_DEVICE_SVM_CAPABILITIES, "computeinfo/computeinfo"),
        ("1.2", "cl_khr_pci_bus_info", CL_DEVICE_PCI_BUS_INFO_KHR, "computeinfo/pci_bus_info"),
        ("1.2", "cl_khr_spir", CL_DEVICE_SPIR_VERSIONS, "note"),
        ("3.0", "cl_khr_subgroup_named_barrier", CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR, "note"),
        ("3.0", "cl_khr_external_semaphore", CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, "note"),
        ("3.0", "", CL_DEVICE_OPENCL_C_FEATURES, "note"),
    ] {
        assert_eq!(outcome(&failing(version, extensions, prop)), expected, "{prop:?}");
    }
    // The probe never fetches an empty list, so its own failures have no such excuse.
    let mut live = failing("3.0", "", CL_DEVICE_OPENCL_C_FEATURES);
    live.0.origin = Origin::of(Provenance::Live);
    assert_eq!(outcome(&live), "computeinfo/computeinfo");
}
