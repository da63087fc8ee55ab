//! Followers, cautions and look-alikes.

use super::*;
use crate::catalog::Prop;
use crate::profile::{Caution, Change, Record, Support, Value};

type Json = serde_json::Value;

fn machine(properties: Json) -> Profile {
    let platform = json!({"CL_PLATFORM_VERSION": "OpenCL 3.0 kit", "CL_PLATFORM_NUMERIC_VERSION": "3.0"});
    let platforms = json!([{"properties": platform, "devices": [{"properties": properties}]}]);
    Profile::from_json(
        &json!({"format": "clscope-profile", "version": 1, "platforms": platforms}).to_string(),
    )
    .unwrap()
}

fn kestrel() -> Profile {
    machine(json!({
        "CL_DEVICE_NAME": "Kestrel", "CL_DEVICE_TYPE": "GPU", "CL_DEVICE_IMAGE_SUPPORT": false,
        "CL_DEVICE_VERSION": "OpenCL 3.0 kit 7.1", "CL_DEVICE_NUMERIC_VERSION": "3.0",
        "CL_DEVICE_GLOBAL_MEM_SIZE": "8 GiB", "CL_DEVICE_MAX_MEM_ALLOC_SIZE": "4 GiB",
        "CL_DEVICE_MAX_WORK_GROUP_SIZE": 1024, "CL_DEVICE_MAX_WORK_ITEM_SIZES": [1024, 1024, 64],
        "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE": 32, "CL_DEVICE_PROFILING_TIMER_RESOLUTION": 80,
        "CL_DEVICE_EXTENSIONS": "cl_khr_fp64 cl_khr_spir",
        "CL_DEVICE_EXTENSIONS_WITH_VERSION": "cl_khr_fp64 1.0, cl_khr_spir 2.1",
        "CL_DEVICE_OPENCL_C_FEATURES": "__opencl_c_fp64 3.0, __opencl_c_int64 3.0",
        "CL_DEVICE_DOUBLE_FP_CONFIG": "CL_FP_FMA",
        "CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE": 2, "CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE": 4,
        "CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF": 0,
    }))
}

fn setting(fields: Json) -> TailoringSet {
    with_rules(json!([{"set": fields}])).unwrap()
}

fn record(profile: &Profile) -> &Record {
    &profile.platforms[0].devices[0].properties
}

fn changes(profile: &Profile) -> &[Change] {
    &profile.receipts.last().unwrap().changes
}

/// Asserts that just these follow, with these values.
#[track_caller]
fn assert_follows(base: &Profile, set: &TailoringSet, expected: &[(Prop, &str)]) {
    let profile = apply(base, set);
    let followers = changes(&profile).iter().filter(|change| change.follows.is_some());
    let mut followed: Vec<Prop> = followers.map(|change| Prop::named(&change.field).unwrap()).collect();
    let mut wanted: Vec<Prop> = expected.iter().map(|(prop, _)| *prop).collect();
    followed.sort();
    wanted.sort();
    assert_eq!(followed, wanted);
    let at = profile.devices().next().unwrap();
    for &(prop, text) in expected {
        assert_eq!(at.record(prop).value(prop), Some(&Value::parse(prop, text).unwrap()), "{}", prop.name);
    }
}

#[test]
fn a_rule_that_is_off_does_nothing_and_is_not_unmatched() {
    let profile = tailored(json!([
        {"enabled": false, "hide": true},
        {"enabled": false, "match": {"class": "ZPU"}, "init": {}},
        {"match": {"class": "ZPU"}, "hide": true},
    ]));
    assert_eq!(profile.platforms, bench().platforms);
    assert_eq!((changes(&profile), &profile.receipts[1].unmatched_rules), (&[][..], &vec![3]));
}

#[test]
fn versions_and_lists_follow_both_ways() {
    for (fields, prop, value) in [
        (json!({"VERSION": "OpenCL 1.2 old"}), CL_DEVICE_NUMERIC_VERSION, "1.2"),
        (json!({"NUMERIC_VERSION": "2.1"}), CL_DEVICE_VERSION, "OpenCL 2.1 kit 7.1"),
        (json!({"PLATFORM_VERSION": "OpenCL 1.1"}), CL_PLATFORM_NUMERIC_VERSION, "1.1"),
        (
            json!({"EXTENSIONS": "+a"}),
            CL_DEVICE_EXTENSIONS_WITH_VERSION,
            "cl_khr_fp64 1.0, cl_khr_spir 2.1, a 1.0",
        ),
        (json!({"EXTENSIONS_WITH_VERSION": "cl_khr_fp64 1.0, b 0.9"}), CL_DEVICE_EXTENSIONS, "cl_khr_fp64 b"),
    ] {
        assert_follows(&kestrel(), &setting(fields), &[(prop, value)]);
    }
    assert_follows(&kestrel(), &setting(json!({"VERSION": "nonsense"})), &[]);
}

#[test]
fn fp64_goes_everywhere_whichever_place_drops_it() {
    let gone = [
        (CL_DEVICE_EXTENSIONS, "cl_khr_spir"),
        (CL_DEVICE_EXTENSIONS_WITH_VERSION, "cl_khr_spir 2.1"),
        (CL_DEVICE_DOUBLE_FP_CONFIG, ""),
        (CL_DEVICE_OPENCL_C_FEATURES, "__opencl_c_int64 3.0"),
        (CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, "0"),
        (CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, "0"),
    ];
    for (leader, value) in &gone[..4] {
        let others: Vec<_> = gone.into_iter().filter(|(prop, _)| prop != leader).collect();
        assert_follows(&kestrel(), &setting(json!({leader.name: value})), &others);
    }
}

#[test]
fn added_fp16_gets_the_least_flags_and_no_width_that_was_unknown() {
    let expected = [
        (CL_DEVICE_EXTENSIONS_WITH_VERSION, "cl_khr_fp64 1.0, cl_khr_spir 2.1, cl_khr_fp16 1.0"),
        (CL_DEVICE_HALF_FP_CONFIG, "CL_FP_INF_NAN, CL_FP_ROUND_TO_NEAREST"),
        (CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, "1"),
    ];
    assert_follows(&kestrel(), &setting(json!({"EXTENSIONS": "+cl_khr_fp16"})), &expected);
}

#[test]
fn figures_stay_within_their_limit_and_the_receipt_names_it() {
    let set = setting(json!({"GLOBAL_MEM_SIZE": "2 GiB", "MAX_WORK_GROUP_SIZE": 128}));
    let expected = [(CL_DEVICE_MAX_MEM_ALLOC_SIZE, "2 GiB"), (CL_DEVICE_MAX_WORK_ITEM_SIZES, "128, 128, 64")];
    assert_follows(&kestrel(), &set, &expected);
    let profile = apply(&kestrel(), &set);
    let line = &changes(&profile)[1];
    assert_eq!((line.rule, line.follows.as_deref()), (1, Some("CL_DEVICE_GLOBAL_MEM_SIZE")));
    assert_eq!(line.outcome, Outcome::Ack { old: json!(4u64 << 30), new: json!(2u64 << 30) });
}

#[test]
fn nothing_follows_over_a_named_field_an_overruled_one_an_init_or_the_unknown() {
    let small = json!({"GLOBAL_MEM_SIZE": "1 GiB"});
    for rules in [
        json!([{"set": {"MAX_MEM_ALLOC_SIZE": "3 GiB"}}, {"set": small}]),
        json!([{"set": small}, {"set": {"GLOBAL_MEM_SIZE": "6 GiB"}}]),
        json!([{"init": {"VERSION": "OpenCL 1.2", "EXTENSIONS": "cl_khr_fp16"}}, {"set": small}]),
    ] {
        assert_follows(&kestrel(), &with_rules(rules).unwrap(), &[]);
    }
    let all = json!({"VERSION": "OpenCL 3.0", "EXTENSIONS": "cl_khr_fp64", "GLOBAL_MEM_SIZE": 1});
    let profile = apply(&machine(json!({})), &setting(all));
    assert_eq!((record(&profile).iter().count(), profile.receipts[0].cautions()), (3, 0));
}

#[test]
fn claiming_more_than_the_hardware_gets_a_caution() {
    let exceeds = |hardware| Some(Caution::Exceeds { hardware });
    let adds = |member: &str| Some(Caution::Adds { members: vec![member.into()] });
    for (fields, expected) in [
        (json!({"GLOBAL_MEM_SIZE": "9 GiB"}), exceeds(json!(8u64 << 30))),
        (json!({"GLOBAL_MEM_SIZE": "8 GiB"}), None),
        (json!({"MAX_WORK_ITEM_SIZES": [1, 1, 65]}), exceeds(json!([1024, 1024, 64]))),
        (json!({"IMAGE_SUPPORT": true}), exceeds(json!(false))),
        (json!({"PROFILING_TIMER_RESOLUTION": 1}), exceeds(json!(80))),
        (json!({"COMPUTE_CAPABILITY_MAJOR_NV": 8}), exceeds(Json::Null)),
        (json!({"EXTENSIONS": "+cl_khr_fp16 -cl_khr_spir"}), adds("cl_khr_fp16")),
        (json!({"EXTENSIONS_WITH_VERSION": "cl_khr_fp64 1.0, cl_khr_spir 2.2"}), adds("cl_khr_spir 2.2.0")),
        (json!({"DOUBLE_FP_CONFIG": "CL_FP_FMA, CL_FP_DENORM"}), adds("denormals")),
        (json!({"VERSION": "OpenCL 3.1"}), Some(Caution::NewerVersion { hardware: "3.0".into() })),
        (json!({"NUMERIC_VERSION": "1.2"}), None),
        (json!({"MAX_COMPUTE_UNITS": 999}), None),
        (json!({"NAME": "Faster"}), None),
    ] {
        let profile = apply(&kestrel(), &setting(fields.clone()));
        assert_eq!(changes(&profile)[0].caution, expected, "{fields}");
        assert_eq!(Profile::from_json(&profile.to_json()), Ok(profile));
    }
}

#[test]
fn a_later_set_is_still_held_against_the_hardware() {
    for (first, second, cautions) in [("1 GiB", "6 GiB", 0), ("16 GiB", "12 GiB", 1)] {
        let sets = [first, second].map(|size| setting(json!({"GLOBAL_MEM_SIZE": size})));
        assert_eq!(apply_all(&kestrel(), &sets).profile.receipts[1].cautions(), cautions);
    }
}

#[test]
fn a_look_alike_takes_what_is_known_and_differs_and_no_identifier() {
    let (bench, base) = (bench(), kestrel());
    let [falcon, heron] = [0, 1].map(|device| bench.device(Position { platform: 0, device }).unwrap());
    let props = |rule: &Rule| rule.overrides.iter().map(|it| it.field().prop()).collect::<Vec<_>>();

    let whole = props(&look_like(falcon, None));
    assert!(
        [CL_DEVICE_TYPE, CL_DEVICE_GLOBAL_MEM_SIZE, CL_PLATFORM_NAME].iter().all(|it| whole.contains(it))
    );
    for left_out in [CL_DEVICE_UUID, CL_DEVICE_PCI_BUS_INFO_KHR, CL_DEVICE_MAX_CLOCK_FREQUENCY] {
        assert!(!whole.contains(&left_out), "{}", left_out.name);
    }
    let differing = props(&look_like(falcon, base.devices().next()));
    assert!(differing.contains(&CL_DEVICE_NAME));
    assert!(!differing.contains(&CL_DEVICE_TYPE) && !differing.contains(&CL_DEVICE_GLOBAL_MEM_SIZE));
    assert_eq!(look_like(falcon, Some(falcon)).overrides, []);

    let rule = look_like(heron, base.devices().next());
    assert!(!props(&rule).contains(&CL_DRIVER_VERSION), "a cut text is not known");
    let profile = apply(&base, &TailoringSet { rules: vec![rule], ..TailoringSet::default() });
    let has = |name| record(&profile).has_extension(crate::catalog::Scope::Device, name);
    assert_eq!([has("cl_khr_fp16"), has("cl_khr_fp64")], [Support::Yes; 2], "a partial list only adds");
}

#[test]
fn a_look_alike_keeps_a_shared_value_from_following() {
    let sizes = json!([1024, 1024, 64]);
    let target =
        machine(json!({"CL_DEVICE_MAX_WORK_GROUP_SIZE": 256, "CL_DEVICE_MAX_WORK_ITEM_SIZES": sizes}));
    let rule = look_like(target.devices().next().unwrap(), kestrel().devices().next());
    assert_follows(&kestrel(), &TailoringSet { rules: vec![rule], ..TailoringSet::default() }, &[]);
}
