use proptest::prelude::*;

use super::*;
use crate::catalog::names::*;
use crate::check::{Severity, exemption, findings};
use crate::profile::tests::seeded;
use crate::profile::{Bound, Failure, ImageFormat, ImageFormats};

fn ids(subject: &Subject) -> Vec<&'static str> {
    findings(subject.at()).iter().map(|finding| finding.id).collect()
}

#[test]
fn a_finding_names_the_property_the_value_the_demand_and_its_source() {
    let found = findings(Subject::gpu("1.2").with(&[(CL_DEVICE_LOCAL_MEM_SIZE, "16 KiB")]).at());
    let [finding] = &found[..] else { panic!("{found:?}") };
    assert_eq!((finding.severity, finding.prop), (Severity::Violation, CL_DEVICE_LOCAL_MEM_SIZE));
    assert_eq!(finding.sentence(), "16 KiB; required: at least 32 KiB for OpenCL 1.2");
    assert_eq!(finding.citation.to_string(), "OpenCL 1.2 specification, table 4.3");
    let near_miss = findings(Subject::gpu("3.0").with(&[(CL_DEVICE_LOCAL_MEM_SIZE, "32767")]).at());
    assert_eq!(near_miss[0].sentence(), "32767 bytes; required: at least 32768 bytes for OpenCL 3.0");
}

#[test]
fn minimums_follow_version_and_profile() {
    let (full, embedded) = ("FULL_PROFILE", "EMBEDDED_PROFILE");
    for (version, profile, prop, least) in [
        ("1.0", full, CL_DEVICE_LOCAL_MEM_SIZE, 16384),
        ("1.1", full, CL_DEVICE_LOCAL_MEM_SIZE, 32768),
        ("3.0", embedded, CL_DEVICE_LOCAL_MEM_SIZE, 1024),
        ("1.0", full, CL_DEVICE_MAX_PARAMETER_SIZE, 256),
        ("1.2", full, CL_DEVICE_IMAGE2D_MAX_WIDTH, 8192),
        ("2.0", full, CL_DEVICE_IMAGE2D_MAX_WIDTH, 16384),
        ("1.2", embedded, CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 1),
        ("3.0", full, CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 64),
        ("2.0", embedded, CL_DEVICE_IMAGE3D_MAX_DEPTH, 2048),
        ("2.0", embedded, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, 65536),
        ("2.1", full, CL_DEVICE_MAX_NUM_SUB_GROUPS, 1),
        ("3.1", full, CL_DEVICE_MAX_NUM_SUB_GROUPS, 1),
        ("1.2", embedded, CL_DEVICE_MAX_MEM_ALLOC_SIZE, 1 << 20),
        ("3.0", full, CL_DEVICE_MAX_MEM_ALLOC_SIZE, 32 << 20),
    ] {
        let device =
            Subject::gpu(version).with(&[(CL_DEVICE_PROFILE, profile), (CL_DEVICE_IMAGE_SUPPORT, "yes")]);
        let found = |value: u64| ids(&device.clone().with(&[(prop, &value.to_string())]));
        assert_eq!((found(least), found(least - 1)), (vec![], vec!["below-minimum"]), "{version} {prop:?}");
    }
}

#[test]
fn custom_merged_and_unidentified_devices_are_not_held_to_minimums() {
    let small = Subject::gpu("1.2").with(&[(CL_DEVICE_LOCAL_MEM_SIZE, "4 KiB")]);
    assert_eq!((ids(&small), exemption(small.at())), (vec!["below-minimum"], None));
    for exempt in [
        small.clone().with(&[(CL_DEVICE_TYPE, "custom")]),
        small.clone().reading(CL_DEVICE_TYPE, None),
        small.clone().reading(CL_DEVICE_PROFILE, None),
        Subject::merged(&[&small, &small], Bound::Floor),
        Subject::merged(&[&small, &small], Bound::Union),
    ] {
        assert_eq!(findings(exempt.at()), []);
        assert!(exemption(exempt.at()).is_some());
    }
    assert_eq!(ids(&small.reading(CL_DEVICE_VERSION, None)), ["below-minimum"]);
}

#[test]
fn each_rule_finds_its_fault() {
    let fp64 = "denormals, infinity and NaN, round to nearest, fused multiply-add";
    let features = |names: &str| format!("__opencl_c_int64 3.0, {names}");
    /// A version, extensions and values, and the ids that they give.
    type Case<'a> = (&'a str, &'a str, &'a [(Prop, &'a str)], &'a [&'a str]);
    #[rustfmt::skip]
    let cases: &[Case] = &[
        ("3.0", "cl_khr_fp64", &[(CL_DEVICE_DOUBLE_FP_CONFIG, fp64)], &[]),
        ("1.2", "cl_khr_fp64", &[(CL_DEVICE_DOUBLE_FP_CONFIG, fp64)], &["floating-point-flags"]),
        ("3.0", "cl_khr_fp64", &[(CL_DEVICE_DOUBLE_FP_CONFIG, "")], &["floating-point-flags"]),
        ("3.0", "", &[(CL_DEVICE_DOUBLE_FP_CONFIG, fp64)], &["required-extension"]),
        ("1.2", "cl_amd_fp64", &[(CL_DEVICE_DOUBLE_FP_CONFIG, fp64), (CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, "1")], &[]),
        ("1.2", "", &[(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, "1")], &["width-without-type"]),
        ("1.2", "cl_khr_fp16", &[(CL_DEVICE_HALF_FP_CONFIG, "round to zero")], &[]),
        ("1.2", "cl_khr_fp16", &[(CL_DEVICE_HALF_FP_CONFIG, "round to nearest")], &["floating-point-flags"]),
        ("1.2", "cl_khr_fp16", &[(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, "0")], &["type-without-width"]),
        ("1.2", "", &[(CL_DEVICE_SINGLE_FP_CONFIG, "round to zero")], &["floating-point-flags"]),
        ("1.2", "", &[(CL_DEVICE_SINGLE_FP_CONFIG, "round to zero"), (CL_DEVICE_PROFILE, "EMBEDDED_PROFILE")], &[]),
        ("1.2", "", &[(CL_DEVICE_EXTENSIONS, "")], &["required-extension"]),
        ("1.0", "", &[(CL_DEVICE_EXTENSIONS, "")], &[]),
        ("3.1", "", &[], &["required-extension"]),
        ("2.0", "", &[(CL_DEVICE_IMAGE_SUPPORT, "yes")], &["required-extension"]),
        ("2.0", "", &[(CL_DEVICE_SVM_CAPABILITIES, "")], &["mandated-capability"]),
        ("3.0", "", &[(CL_DEVICE_SVM_CAPABILITIES, "")], &[]),
        ("1.2", "", &[(CL_DEVICE_COMPILER_AVAILABLE, "no")], &["mandated-capability"]),
        ("1.2", "", &[(CL_DEVICE_MAX_PIPE_ARGS, "3"), (CL_DEVICE_PIPE_SUPPORT, "yes")], &[]),
        ("3.0", "", &[(CL_DEVICE_MAX_PIPE_ARGS, "16"), (CL_DEVICE_PIPE_SUPPORT, "no")], &["limit-without-feature"]),
        ("1.1", "", &[(CL_DEVICE_MAX_SAMPLERS, "16"), (CL_DEVICE_IMAGE_SUPPORT, "no")], &[]),
        ("3.0", "", &[(CL_DEVICE_PIPE_SUPPORT, "yes"), (CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, "no")], &["feature-dependency"]),
        ("3.0", "", &[(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, "relaxed, sequential, work-group scope")], &["feature-dependency"]),
        ("3.0", "", &[(CL_DEVICE_PIPE_SUPPORT, "no"), (CL_DEVICE_OPENCL_C_FEATURES, &features("__opencl_c_pipes 3.0"))], &["feature-macro"]),
        ("3.0", "cl_khr_fp64", &[(CL_DEVICE_OPENCL_C_FEATURES, &features(""))], &["feature-macro"]),
        ("3.0", "cl_khr_fp64", &[(CL_DEVICE_OPENCL_C_FEATURES, "")], &[]),
        ("2.0", "", &[(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, "48")], &["alignment-power-of-two"]),
        ("2.1", "", &[(CL_DEVICE_IL_VERSION, "")], &["required-spirv"]),
        ("2.1", "", &[(CL_DEVICE_IL_VERSION, "SPIR-V_1.2")], &["older-spirv-unlisted"]),
        ("3.0", "", &[(CL_DEVICE_IL_VERSION, "SPIR-V_1.2"), (CL_DEVICE_ILS_WITH_VERSION, "SPIR-V 1.2")], &[]),
        ("3.0", "", &[(CL_DEVICE_IL_VERSION, "SPIR-V_1.2"), (CL_DEVICE_ILS_WITH_VERSION, "SPIR-V 1.0")], &["list-mismatch"]),
        ("3.0", "", &[(CL_DEVICE_NUMERIC_VERSION, "1.2")], &["version-mismatch"]),
        ("3.0", "", &[(CL_PLATFORM_VERSION, "coprthr-1.6-CURRENT")], &["version-format"]),
        ("4.0", "", &[], &["version-unknown"]),
        ("2.0", "", &[(CL_DEVICE_COMPILER_AVAILABLE, "yes"), (CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2")], &["opencl-c-version"]),
        ("3.0", "", &[(CL_DEVICE_COMPILER_AVAILABLE, "yes"), (CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2")], &[]),
        ("3.0", "", &[(CL_DEVICE_COMPILER_AVAILABLE, "yes"), (CL_DEVICE_OPENCL_C_ALL_VERSIONS, "OpenCL C 3.0")], &["opencl-c-version"]),
        ("1.2", "", &[(CL_DEVICE_PROFILE, "full")], &["profile-name"]),
        ("1.2", "", &[(CL_DEVICE_TYPE, "GPU, custom")], &["device-type"]),
        ("1.2", "", &[(CL_DEVICE_TYPE, "GPU, default")], &["several-device-types"]),
        ("1.2", "", &[(CL_DEVICE_ADDRESS_BITS, "48")], &["address-bits"]),
        ("1.2", "", &[(CL_DEVICE_MAX_WORK_ITEM_SIZES, "8, 8"), (CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, "3")], &["work-item-sizes"]),
        ("1.2", "", &[(CL_DEVICE_MAX_COMPUTE_UNITS, "4"), (CL_DEVICE_PARTITION_MAX_SUB_DEVICES, "8")], &["sub-devices"]),
        ("1.2", "", &[(CL_DEVICE_GLOBAL_MEM_SIZE, "16 GiB"), (CL_DEVICE_MAX_MEM_ALLOC_SIZE, "3 GiB")], &["minimum-since-lowered"]),
        ("2.0", "", &[(CL_DEVICE_GLOBAL_MEM_SIZE, "16 GiB"), (CL_DEVICE_MAX_MEM_ALLOC_SIZE, "3 GiB")], &[]),
        ("2.0", "", &[(CL_DEVICE_GLOBAL_MEM_SIZE, "1 GiB"), (CL_DEVICE_MAX_MEM_ALLOC_SIZE, "3 GiB")], &["allocation-above-memory"]),
        ("1.2", "", &[(CL_DEVICE_MAX_CLOCK_FREQUENCY, "0"), (CL_DEVICE_VENDOR_ID, "0")], &["vendor-id", "zero-for-unknown"]),
        ("1.2", "", &[(CL_DEVICE_NAME, ""), (CL_DEVICE_AVAILABLE, "no")], &["empty-name", "unavailable"]),
    ];
    let manual = include_str!("../../../docs/checking.md");
    for (version, extensions, values, expected) in cases {
        let found = ids(&Subject::gpu(version).listing(extensions).with(values));
        assert_eq!(found, *expected, "{version} {extensions} {values:?}");
        assert!(found.iter().all(|id| manual.contains(&format!("`{id}`"))), "{found:?} is not in the manual");
    }
}

#[test]
fn a_failed_query_is_a_violation_only_where_an_answer_is_promised() {
    let failing = |prop, code, extensions| {
        let failure = Some(Reading::Failed(Failure::from_code(code)));
        ids(&Subject::gpu("1.2").listing(extensions).reading(prop, failure))
    };
    assert_eq!(failing(CL_DEVICE_SPIR_VERSIONS, -30, "cl_khr_spir"), ["query-unanswered"]);
    assert_eq!(failing(CL_DEVICE_LOCAL_MEM_SIZE, -30, ""), ["query-failed"]);
    assert_eq!(failing(CL_DEVICE_LOCAL_MEM_SIZE, -6, ""), ["query-unanswered"]);
    assert_eq!(
        failing(CL_DEVICE_PCI_DOMAIN_ID_NV, -30, "cl_nv_device_attribute_query"),
        ["query-unanswered"]
    );
    assert_eq!(failing(CL_DEVICE_ILS_WITH_VERSION, -30, "cl_khr_extended_versioning"), ["query-unanswered"]);
    assert!(failing(CL_DEVICE_SPIR_VERSIONS, -30, "").is_empty());
}

#[test]
fn a_missing_image_format_is_named() {
    let mut subject = Subject::gpu("1.2").with(&[(CL_DEVICE_IMAGE_SUPPORT, "yes")]);
    let mut formats = ImageFormats::default();
    subject.0.platforms[0].devices[0].image_formats = Some(formats.clone());
    assert_eq!(findings(subject.at()), []);
    for named in CHANNEL_TYPES.0 {
        let format =
            ImageFormat { image_type: CL_MEM_OBJECT_IMAGE2D, order: CL_RGBA, channel_type: named.value };
        formats.add(format, CL_MEM_READ_ONLY);
    }
    subject.0.platforms[0].devices[0].image_formats = Some(formats);
    let found = findings(subject.at());
    assert_eq!((found.len(), found[0].id), (1, "required-image-format"));
    assert!(found[0].value.starts_with("Yes, but lacks 2D · BGRA") && !found[0].value.contains("RGBA"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn values_in_doubt_give_no_finding_about_themselves(subject in any_subject(), cut in any::<bool>()) {
        let certainty = if cut { Certainty::PossiblyCut } else { Certainty::Approximate };
        for finding in findings(subject.at()) {
            prop_assert!(!finding.sentence().contains(char::is_control) && !finding.value.is_empty());
            let Some(value) = subject.at().record(finding.prop).value(finding.prop) else { continue };
            // A flag that is seen is certain, even where the others are not.
            if finding.id == "limit-without-feature" && matches!(value, Value::Flags(_)) {
                continue;
            }
            let doubted = (subject.clone().reading(finding.prop, Some(Reading::Known(value.clone(), certainty))))
                .reading(CL_DEVICE_EXTENSIONS_WITH_VERSION, None);
            prop_assert!(findings(doubted.at()).iter().all(|it| it.prop != finding.prop), "{finding:?}");
        }
    }
}
