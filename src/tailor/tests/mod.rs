mod related;
mod replay;
mod slips;

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::catalog::Kind;
use crate::catalog::Prop::*;
use crate::catalog::names::{CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_GPU};
use crate::profile::tests::{FROZEN_V1 as PROFILE, any_device_prop, any_value, seeded};
use crate::profile::{Class, Outcome, Position, Profile};

const FROZEN_V1: &str = include_str!("../../../tests/fixtures/set-v1.json");

pub fn apply(base: &Profile, set: &TailoringSet) -> Profile {
    apply_all(base, std::slice::from_ref(set)).profile
}

fn bench() -> Profile {
    Profile::from_json(PROFILE).unwrap()
}

fn with_rules(rules: serde_json::Value) -> crate::json::Result<TailoringSet> {
    TailoringSet::from_json(&format!("{:#}", json!({"format": FORMAT, "version": 1, "rules": rules})))
}

fn tailored(rules: serde_json::Value) -> Profile {
    apply(&bench(), &with_rules(rules).unwrap())
}

fn ids(profile: &Profile) -> Vec<Option<u64>> {
    profile.devices().map(|at| at.device.properties.int(CL_DEVICE_VENDOR_ID)).collect()
}

#[test]
fn the_receipt_tells_of_dropped_measurements() {
    let base = Profile::from_json(include_str!("../../../tests/fixtures/profile-v1-measured.json")).unwrap();
    let mut base = Profile { receipts: Vec::new(), ..base };
    base.platforms[0].devices.truncate(1);
    let mut other = crate::profile::Device::default();
    other.set_class(Some(Class::CPU));
    base.platforms[0].devices.push(other);
    let lines = |rules| {
        let profile = apply(&base, &with_rules(rules).unwrap());
        let rows = crate::report::receipt::change_rows(&profile.anonymous().receipts[0]);
        let lines: Vec<String> =
            rows.iter().filter(|row| row[4] == "Measurements").map(|row| row.join("|")).collect();
        assert_eq!(profile.platforms[0].devices[0].measured.is_empty(), !lines.is_empty());
        lines
    };
    let of = |class, action: &str, fields| json!({"match": {"class": class}, action: fields});
    assert_eq!(
        lines(json!([
            of("CPU", "set", json!({"ID": 1})),
            of("GPU", "set", json!({"CL_DEVICE_GLOBAL_MEM_SIZE": 9}))
        ])),
        ["ACK|rule 2|0:0|Falcon 900|Measurements|measured → dropped (follows Global memory)"]
    );
    assert_eq!(lines(json!([of("GPU", "init", json!({}))])).len(), 1);
    assert_eq!(lines(json!([of("CPU", "set", json!({"CL_PLATFORM_NAME": "Other"}))])).len(), 1);
    assert!(lines(json!([of("CPU", "set", json!({"ID": 1}))])).is_empty());
}

#[test]
fn the_frozen_version_1_set_opens_whole_and_applies() {
    let set = TailoringSet::from_json(FROZEN_V1).unwrap();
    let as_json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(as_json(&set.to_json()), as_json(FROZEN_V1));

    let Applied { profile, moves, .. } = apply_all(&bench(), &[set]);
    assert_eq!(ids(&profile), [Some(4318), Some(4105), Some(4110)]);
    assert_eq!(moves.get(&Position { platform: 0, device: 1 }), Some(&Position::default()));
    let heron = &profile.platforms[0].devices[0];
    assert!(heron.tailored && !heron.planned);
    assert_eq!(
        (heron.class(), heron.properties.flags(CL_DEVICE_TYPE)),
        (Some(Class::GPU), Some(CL_DEVICE_TYPE_GPU))
    );
    assert_eq!(heron.properties.words(CL_DEVICE_EXTENSIONS).collect::<Vec<_>>(), ["cl_khr_fp64"]);
    assert!(profile.platforms[2].devices[0].planned);
    let receipt = profile.receipts.last().unwrap();
    assert_eq!(receipt.changes[0].outcome, Outcome::Ack { old: json!(32902), new: json!(4318) });
    assert_eq!(receipt.unmatched_rules, [4]);
    assert_eq!(Profile::from_json(&profile.to_json()), Ok(profile));
}

#[test]
fn the_short_form_is_one_set_rule_per_class() {
    let short =
        r#"{"cpu": {"id": "1006h"}, "CL_DEVICE_TYPE_GPU": {"ID": "0x1008", "Type": "cl_device_type_apu"}}"#;
    let long = json!([
        {"match": {"class": "CPU"}, "set": {"ID": 4102}},
        {"match": {"class": "GPU"}, "set": {"ID": 4104, "TYPE": "APU"}},
    ]);
    assert_eq!(TailoringSet::from_json(short), with_rules(long));
    assert!(is_set(short) && is_set(FROZEN_V1) && is_set(&FROZEN_V1[..200]));
    assert!(!is_set(PROFILE) && !is_set("{'CPU': {'ID': 4102}}") && !is_set("Number of platforms 1"));
}

#[test]
fn slots_keep_their_label_and_get_the_nearest_opencl_type() {
    for (class, bit) in [("APU", CL_DEVICE_TYPE_GPU), ("ZPU", CL_DEVICE_TYPE_ACCELERATOR)] {
        let profile = tailored(json!([{"match": {"class": "CPU"}, "set": {"TYPE": class}}]));
        let device = &profile.platforms[0].devices[1];
        assert_eq!(
            (device.class(), device.properties.flags(CL_DEVICE_TYPE)),
            (class.parse().ok(), Some(bit))
        );
    }
}

#[test]
fn rules_match_devices_as_they_were_and_later_rules_win() {
    let profile = tailored(json!([
        {"match": {"class": "CPU"}, "set": {"TYPE": "GPU", "ID": 1}},
        {"match": {"class": "GPU"}, "set": {"ID": 2}},
        {"match": {"class": "CPU"}, "set": {"ID": 3}},
    ]));
    assert_eq!(ids(&profile), [Some(2), Some(3), Some(4105)]);
}

#[test]
fn init_keeps_only_the_named_fields_and_later_rules_reach_a_planned_device() {
    let profile = tailored(json!([
        {"match": {"class": "GPU"}, "init": {"ID": 7}},
        {"match": {"class": "VPU"}, "init": {"ID": 8}},
        {"match": {"class": "VPU"}, "set": {"ID": 9}},
    ]));
    assert_eq!(ids(&profile), [Some(7), Some(32902), Some(4105), Some(9)]);
    let falcon = &profile.platforms[0].devices[0];
    assert_eq!(
        (falcon.properties.iter().count(), falcon.class(), &falcon.image_formats),
        (1, Some(Class::GPU), &None)
    );
    assert!(!profile.platforms[0].devices[1].tailored);
}

#[test]
fn what_cannot_be_applied_gets_a_nack() {
    let profile = tailored(json!([
        {"match": {"class": "GPU"}, "hide": true},
        {"match": {"class": "GPU"}, "set": {"ID": 1}},
        {"match": {"class": "NPU"}, "set": {"EXTENSIONS": {"add": ["cl_khr_fp64"]}}},
    ]));
    let receipt = profile.receipts.last().unwrap();
    assert_eq!(receipt.changes[1].outcome, Outcome::Nack { reason: "rule 1 hides this device".into() });
    assert_eq!(receipt.refusals(), 2);
}

#[test]
fn a_malformed_set_is_refused_naming_the_place() {
    for (rule, place, cause) in [
        (json!({"set": {"ID": -1}}), "set.ID", "4098, 0x1002 or 1002h"),
        (json!({"set": {"ID": 1u64 << 32}}), "set.ID", "out of range"),
        (json!({"set": {"ID": null}}), "set.ID", "found null"),
        (json!({"set": {"ID": [1]}}), "set.ID", "found a list"),
        (json!({"set": {"TYPE": "GPUU"}}), "set.TYPE", "not a class"),
        (json!({"set": {"CL_DEVICE_NAMEE": "x"}}), "set.CL_DEVICE_NAMEE", "did you mean CL_DEVICE_NAME?"),
        (json!({"set": {"ID": 1, "CL_DEVICE_VENDOR_ID": 2}}), "set.CL_DEVICE_VENDOR_ID", "twice"),
        (json!({"set": {"EXTENSIONS": {"drop": []}}}), "set.EXTENSIONS.drop", "add or remove"),
        (json!({"match": {"nmae": "x"}, "hide": true}), "match.nmae", "not a match key"),
        (json!({"mtach": {"name": "x"}, "hide": true}), "", "no \"match\""),
        (json!({"set": {}, "hide": true}), "", "exactly one"),
    ] {
        let error = with_rules(json!([rule])).unwrap_err();
        assert_eq!(error.path, format!("rules[0].{place}").trim_end_matches('.'));
        assert!(error.message.contains(cause) && error.line > 4, "{error}");
    }
    assert!(TailoringSet::from_json(PROFILE).unwrap_err().message.contains("this is a profile"));
}

#[test]
fn a_selector_for_one_of_two_twins_takes_only_that_one() {
    let mut profile = bench();
    let twin = profile.platforms[0].devices[1].clone();
    profile.platforms[0].devices.push(twin);
    for at in profile.devices() {
        let selector = Selector::for_device(at);
        let taken: Vec<Position> =
            profile.devices().filter(|other| selector.matches(*other)).map(|it| it.position).collect();
        assert_eq!(taken, [at.position]);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_override_survives_its_text_field_and_its_file(
        (prop, value) in any_device_prop()
            .prop_filter("has a one-line form", |prop| !matches!(prop.kind, Kind::QueueFamilies) && *prop != CL_DEVICE_TYPE)
            .prop_flat_map(|prop| (Just(prop), any_value(prop))),
    ) {
        let change = Override::Value(prop, value);
        prop_assert_eq!(change.field().parse(&change.typed()), Ok(change.clone()));
        let set = TailoringSet { rules: vec![Rule { overrides: vec![change], ..Rule::default() }], ..TailoringSet::default() };
        prop_assert_eq!(TailoringSet::from_json(&set.to_json()), Ok(set));
    }

    #[test]
    fn nothing_typed_into_a_field_panics(prop in any_device_prop(), text in "[-+0-9a-fxhKGiB.:, é]{0,45}") {
        if let Ok(change) = Field::Property(prop).parse(&text) {
            prop_assert_eq!(change.field(), Field::Property(prop));
        }
    }
}

#[test]
fn a_set_in_a_markdown_fence_reads_like_a_clean_one() {
    let plain = r#"{"CPU": {"ID": 7}}"#;
    let fenced = format!("```json\n{plain}\n```\n");
    assert!(is_set(&fenced));
    assert_eq!(TailoringSet::from_json(&fenced), TailoringSet::from_json(plain));
    assert_eq!(TailoringSet::from_json(&fenced.replace('7', "-7")).unwrap_err().line, 2);
}

#[test]
fn a_tailored_floor_stays_marked_and_forgets_who_set_a_moved_limit() {
    let bench = bench();
    let devices: Vec<_> = bench.devices().take(2).map(|at| ("bench", at)).collect();
    let floor = crate::compare::merge(&devices, crate::profile::Bound::Floor);
    let limits = |action: &str| {
        let set = with_rules(json!([{ "match": {}, action: { "MAX_COMPUTE_UNITS": 3 } }])).unwrap();
        apply(&floor, &set).platforms[0].devices[0].merged.clone().unwrap().limits.known
    };
    assert!(
        !limits("set").contains_key(&CL_DEVICE_MAX_COMPUTE_UNITS)
            && limits("set").contains_key(&CL_DEVICE_GLOBAL_MEM_SIZE)
    );
    assert!(!limits("init").contains_key(&CL_DEVICE_GLOBAL_MEM_SIZE));
}

#[test]
fn a_vendors_name_stands_for_its_id() {
    let by_name = with_rules(json!([{ "match": { "vendor_id": "intel" }, "set": { "ID": " NVIDIA " } }]));
    let by_number = with_rules(json!([{ "match": { "vendor_id": 0x8086 }, "set": { "ID": 0x10de } }]));
    assert_eq!(by_name.unwrap(), by_number.unwrap());
    assert_eq!(Field::ID.parse("AMD"), Field::ID.parse("1002h"), "not the ID of its processors");
    assert!(Field::ID.parse("Nobody").unwrap_err().contains("neither a number nor a vendor"));
}
