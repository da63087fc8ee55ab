//! Edits of lists as people type them, and many of them.

use serde_json::Value as Json;

use super::*;
use crate::catalog::Prop;
use crate::profile::{Change, Value};

const LISTED: [&str; 3] = ["cl_khr_icd", "cl_khr_fp64", "cl_acme_turbo"];

fn machine() -> Profile {
    let mut profile = bench().only(&[Position::default()]);
    profile.receipts.clear();
    let record = &mut profile.platforms[0].devices[0].properties;
    record.insert(CL_DEVICE_EXTENSIONS, Value::Words(LISTED.map(String::from).into()));
    record.insert(CL_DEVICE_BUILT_IN_KERNELS, Value::Words(vec!["blur 3x3".into(), "sharpen".into()]));
    profile
}

/// The list afterwards, and the lines that the rules themselves gave.
fn after(prop: Prop, edits: &[Json]) -> (Vec<String>, Vec<Change>) {
    let set = with_rules(edits.iter().map(|edit| json!({"set": {prop.name: edit}})).collect()).unwrap();
    assert_eq!(TailoringSet::from_json(&set.to_json()).as_ref(), Ok(&set));
    let mut profile = apply(&machine(), &set);
    assert_eq!(Profile::from_json(&profile.to_json()).as_ref(), Ok(&profile));
    let mut changes = profile.receipts.remove(0).changes;
    changes.retain(|change| change.follows.is_none());
    let at = profile.devices().next().unwrap();
    (at.record(prop).words(prop).map(String::from).collect(), changes)
}

fn reasons(changes: &[Change]) -> Vec<&str> {
    let outcomes = changes.iter().map(|change| &change.outcome);
    outcomes.map(|outcome| if let Outcome::Nack { reason } = outcome { reason } else { "ACK" }).collect()
}

#[test]
fn a_removal_is_understood_however_it_is_typed() {
    for edit in [
        json!(["-cl_khr_fp64"]),
        json!("–cl_khr_fp64"),
        json!("— cl_khr_fp64"),
        json!(["−cl_khr_fp64", "＋cl_khr_icd"]),
        json!("--cl_khr_fp64"),
        json!("+cl_khr_icd\t-cl_khr_fp64;"),
        json!({"remove": ["CL_KHR_FP64"]}),
        json!({"remove": ["-cl_khr_fp64"]}),
        json!({"remove": ["cl_khr_fp16, cl_khr_fp64"]}),
        json!(["CL_KHR_ICD cl_acme_turbo"]),
    ] {
        let (list, changes) = after(CL_DEVICE_EXTENSIONS, std::slice::from_ref(&edit));
        assert_eq!(list, ["cl_khr_icd", "cl_acme_turbo"], "{edit}");
        assert_eq!(reasons(&changes), ["ACK"], "{edit}");
    }
    assert_eq!(after(CL_DEVICE_BUILT_IN_KERNELS, &[json!("+emboss -Sharpen")]).0, ["blur 3x3", "emboss"]);
    assert_eq!(after(CL_DEVICE_BUILT_IN_KERNELS, &[json!({"remove": "blur 3x3"})]).0, ["sharpen"]);
    let added = after(CL_DEVICE_EXTENSIONS, &[json!("+CL_KHR_FP16 +cl_khr_d3d12_sharing +CL_KHR_ICD")]).0;
    assert_eq!(added[LISTED.len()..], ["cl_khr_fp16", "cl_khr_d3d12_sharing"]);
}

#[test]
fn a_slip_opens_but_gets_a_nack_and_changes_nothing() {
    for (edit, reason) in [
        (json!({"remove": ["cl_khr_fp46"]}), "did you mean cl_khr_fp64?"),
        (json!("-fp64"), "did you mean cl_khr_fp64?"),
        (json!("-cl-khr-fp64"), "did you mean cl_khr_fp64?"),
        (json!("-cl_acme_trubo"), "did you mean cl_acme_turbo?"),
        (json!("-cl_khr_*"), "is not in the list"),
        (json!({"remove": ["+cl_khr_fp64"]}), "is not in the list"),
        (json!("+cl_kh_fp16"), "did you mean cl_khr_fp16?"),
        (json!({"add": ["-cl_acme_turbo"]}), "is not a name"),
        (json!(["cl_khr_icd", "-cl_khr_fp64"]), "before every name"),
        (json!("cl_khr_icd –cl_khr_fp64"), "before every name"),
        (json!(["+cl_khr_fp64", "-CL_KHR_FP64"]), "both added and removed"),
        (json!(["-"]), "no name after it"),
        (json!("!cl_khr_fp64"), "is not a name"),
        (json!("remove cl_khr_fp64"), "is not a name"),
        (json!("{remove: [cl_khr_fp64]}"), "is not a name"),
        (json!("except cl_khr_fp64"), "is not a name"),
        (json!("cl_khr_fp64 off"), "is not a name"),
        (json!("no_cl_khr_fp64"), "is not a name"),
        (json!("_cl_khr_fp64"), "is not a name"),
        (json!("+cl_khr_sp\u{456}r"), "is not a name"),
        (json!(0), "is not a name"),
        (json!(false), "is not a name"),
    ] {
        let (list, changes) = after(CL_DEVICE_EXTENSIONS, std::slice::from_ref(&edit));
        assert_eq!(list, LISTED, "{edit}");
        assert!(matches!(reasons(&changes)[..], [only] if only.contains(reason)), "{edit}: {changes:?}");
    }
}

#[test]
fn the_sound_part_of_an_edit_is_applied_beside_the_nack() {
    let (list, changes) = after(CL_DEVICE_EXTENSIONS, &[json!("-cl_khr_fp64 -nonsense")]);
    assert_eq!(list, ["cl_khr_icd", "cl_acme_turbo"]);
    assert_eq!(reasons(&changes), ["ACK", "\"nonsense\" is not in the list"]);
    let twice = after(CL_DEVICE_EXTENSIONS, &[json!("-cl_acme_turbo"), json!("-cl_acme_turbo")]).1;
    assert_eq!(reasons(&twice), ["ACK", "ACK"]);
}

#[test]
fn no_list_or_flag_set_takes_a_signed_name_for_a_member() {
    for prop in Prop::all() {
        let edits = match prop.kind {
            Kind::Words(_) | Kind::WordPointers => vec![json!(["-x"]), json!("–x"), json!({"remove": ["x"]})],
            Kind::Versioned => vec![
                json!("-x"),
                json!("–x 1.0"),
                json!([{"name": "-x", "version": "1.0"}]),
                json!("x 1.0 y 1.0"),
                json!({"remove": ["x"]}),
            ],
            Kind::Flags(names) | Kind::BoolStruct(names) | Kind::Choices(names, _) => {
                let name = names.0[0].name;
                vec![json!([format!("-{name}")]), json!(format!("–{name}")), json!({"remove": [name]})]
            }
            _ => continue,
        };
        for edit in edits {
            match with_rules(json!([{"set": {prop.name: edit}}])) {
                Err(error) => assert!(error.message.contains("cannot be added or removed"), "{error}"),
                Ok(set) => {
                    let tailored = apply(&machine(), &set);
                    assert_eq!(tailored.receipts[0].refusals(), 1, "{}: {edit}", prop.name);
                    assert_eq!(tailored.platforms, machine().platforms);
                }
            }
        }
    }
}

#[test]
fn an_edit_that_plainly_contradicts_itself_is_refused() {
    for edit in [
        json!("a -b"),
        json!("+a -a"),
        json!("-"),
        json!({"add": ["a"], "remove": "a"}),
        json!({"add": [""]}),
    ] {
        assert!(with_rules(json!([{"set": {"EXTENSIONS": edit}}])).is_err(), "{edit}");
    }
    let typed = |text| Field::Property(CL_DEVICE_EXTENSIONS).parse(text);
    assert_eq!(typed("– cl_khr_fp64"), typed("-cl_khr_fp64"));
    assert!(typed("cl_khr_icd –cl_khr_fp64").is_err() && typed("without cl_khr_fp64").is_err());
}

#[test]
fn a_receipt_grows_with_the_rules_and_not_with_their_square() {
    let edits: Vec<Json> = (0..2000).map(|number| json!({"add": [format!("cl_acme_{number}")]})).collect();
    let (list, changes) = after(CL_DEVICE_EXTENSIONS, &edits);
    assert_eq!(list.len(), LISTED.len() + 2000);
    assert_eq!(changes[0].outcome, Outcome::Ack { old: json!(LISTED), new: json!(list[..4]) });
    assert_eq!(changes[1999].outcome, Outcome::Ack { old: json!([]), new: json!(["cl_acme_1999"]) });
    assert!(!changes[0].abridged && changes[1999].abridged);
    assert!(json!(changes).to_string().len() < 2000 * 300);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn edits_and_whole_lists_in_any_order_give_what_one_after_another_would(
        steps in prop::collection::vec((0..5u8, "cl_acme_[a-d]"), 1..12),
    ) {
        let mut expected: Vec<String> = LISTED.map(String::from).into();
        let mut step = |(kind, name): &(u8, String)| {
            expected.retain(|own| *kind != 0 && (*kind > 2 || own != name));
            if (*kind == 0 || *kind > 2) && !expected.contains(name) {
                expected.push(name.clone());
            }
            json!(format!("{}{name}", ["", "-", "–", "+", "+"][usize::from(*kind)]))
        };
        let edits: Vec<Json> = steps.iter().map(&mut step).collect();
        prop_assert_eq!(after(CL_DEVICE_EXTENSIONS, &edits).0, expected);
    }
}
