use proptest::prelude::*;

use super::*;
use crate::check::Needs;
use crate::check::needs::is_needs;
use crate::compare::Comparison;
use crate::profile::Bound;
use crate::profile::Support::{self, No, Unknown, Yes};
use crate::profile::tests::{FROZEN_V1 as PROFILE, seeded};

const FROZEN_V1: &str = include_str!("../../../tests/fixtures/needs-v1.json");

fn file(rules: &str) -> String {
    format!("{{\"format\": \"clscope-needs\", \"version\": 1, \"name\": \"x\", \"rules\": [\n{rules}]}}")
}

fn answer(subject: &Subject, rules: &str) -> Support {
    Needs::from_json(&file(rules)).unwrap().judge(subject.at()).support
}

fn differ_in(prop: Prop, a: &Subject, b: &Subject) -> bool {
    Comparison::new(&[("a", a.at()), ("b", b.at())], 0)
        .rows()
        .any(|row| row.prop == Some(prop) && row.differs)
}

#[test]
fn a_limit_means_nothing_where_its_feature_is_off() {
    for (flag, on, off, prop) in [
        (CL_DEVICE_IMAGE_SUPPORT, "yes", "no", CL_DEVICE_IMAGE2D_MAX_WIDTH),
        (CL_DEVICE_PIPE_SUPPORT, "yes", "no", CL_DEVICE_MAX_PIPE_ARGS),
        (CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, "CL_READ_WRITE_CACHE", "CL_NONE", CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
        (
            CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
            "CL_DEVICE_QUEUE_SUPPORTED",
            "",
            CL_DEVICE_MAX_ON_DEVICE_EVENTS,
        ),
        (CL_DEVICE_LUID_VALID, "yes", "no", CL_DEVICE_NODE_MASK),
    ] {
        let device = |state, value| Subject::gpu("3.1").with(&[(flag, state), (prop, value)]);
        let rule = format!(r#"{{"property": "{}", "at_least": 16}}"#, prop.name);
        assert_eq!([on, off].map(|state| answer(&device(state, "4096"), &rule)), [Yes, No], "{prop:?}");
        let differ = |state| {
            let [a, b] = ["16", "4096"].map(|value| device(state, value));
            differ_in(prop, &a, &b)
        };
        assert_eq!([on, off].map(differ), [true, false], "{prop:?}");
    }
}

#[test]
fn needs_and_comparisons_agree_on_what_a_rounded_size_or_a_zero_may_be() {
    let memory = CL_DEVICE_GLOBAL_MEM_SIZE;
    let cases = (900..1600).step_by(7).map(|size| (memory, "1 GiB", Certainty::Approximate, size << 20));
    for (prop, text, certainty, truth) in
        cases.chain([(CL_DEVICE_MAX_CLOCK_FREQUENCY, "0", Certainty::Exact, 500u64)])
    {
        let doubtful = Subject::blank().doubtful(prop, text, certainty);
        let exact = Subject::blank().with(&[(prop, &truth.to_string())]);
        let is_ruled_out =
            answer(&doubtful, &format!(r#"{{"property": "{}", "is": {truth}}}"#, prop.name)) == No;
        assert_eq!(is_ruled_out, differ_in(prop, &doubtful, &exact), "{truth}");
    }
}

#[test]
fn an_ip_version_is_compared_as_it_is_shown() {
    let arc = Subject::blank().with(&[(CL_DEVICE_IP_VERSION_INTEL, "0x5004000")]);
    let at_least =
        |version| answer(&arc, &format!(r#"{{"property": "IP_VERSION_INTEL", "at_least": "{version}"}}"#));
    assert_eq!(["20.1", "20.2"].map(at_least), [Yes, No]);
}

#[test]
fn the_frozen_version_1_file_opens_whole() {
    let as_json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(as_json(&Needs::from_json(FROZEN_V1).unwrap().to_json()), as_json(FROZEN_V1));
    assert!(is_needs(FROZEN_V1) && is_needs(&FROZEN_V1[..200]) && !is_needs(PROFILE));
}

#[test]
fn a_file_as_people_type_it_reads_like_a_clean_one() {
    for edited in [
        FROZEN_V1.replace("{ \"not\"", "{ \"label\": \" \", \"not\""),
        FROZEN_V1.replace('\n', "\r\n").replace("\"at_least\"", "\"AT_LEAST\""),
        FROZEN_V1
            .replace("\"CL_DEVICE_GLOBAL_MEM_SIZE\"", "\"global_mem_size\"")
            .replace("\"4 GiB\"", "4294967296"),
        FROZEN_V1.replace("\"1.2\"", "1.2").replace("[\"CL_DEVICE_TYPE_CPU\"]", "\"cpu\""),
        FROZEN_V1.replace("\"1.2\"", "\"OpenCL 1.2\"").replace("[64, 64, 1]", "\"64x64x1\""),
    ] {
        assert_eq!(Needs::from_json(&edited), Needs::from_json(FROZEN_V1));
    }
}

#[test]
fn a_wrong_rule_is_refused_with_its_line_and_place() {
    let nested = format!("{}{{}}{}", "{\"not\": ".repeat(40), "}".repeat(40));
    for (rule, complaint) in [
        (
            r#"{"property": "CL_DEVICE_NAEM", "is": "a"}"#,
            "rules[0].property: \"CL_DEVICE_NAEM\" is not a property",
        ),
        (r#"{"property": "TYPE", "is": "GPU"}"#, "\"is\" does not fit CL_DEVICE_TYPE; use has"),
        (r#"{"property": "GLOBAL_MEM_SIZE", "at_lest": 1}"#, "\"at_lest\" does not belong here"),
        (r#"{"property": "GLOBAL_MEM_SIZE", "at_least": 1, "at_most": 2}"#, "\"at_most\" does not belong"),
        (r#"{"property": "GLOBAL_MEM_SIZE", "at_least": "2 GB"}"#, "write 2 GiB"),
        (r#"{"property": "VERSION", "at_least": "new"}"#, "expected a version"),
        (r#"{"property": "NAME", "contains": " "}"#, "expected some text"),
        (r#"{"property": "EXTENSIONS", "has": []}"#, "at least one member"),
        (r#"{"property": "NAME"}"#, "a condition is one of"),
        (r#"{"any": []}"#, "the list is empty"),
        (r#"{"if": {"property": "AVAILABLE", "is": true}}"#, "\"then\" is missing"),
        (&nested, "nested more than 32 deep"),
    ] {
        let error = Needs::from_json(&file(rule)).unwrap_err().to_string();
        assert!(error.starts_with("line 2, at rules[0]") && error.contains(complaint), "{error}");
    }
}

#[test]
fn doubt_gives_unknown_only_where_it_matters() {
    let memory = r#"{"property": "GLOBAL_MEM_SIZE", "at_least": "2 GiB"}"#;
    let fp64 = r#"{"property": "EXTENSIONS", "has": "cl_khr_fp64"}"#;
    let version = r#"{"property": "VERSION", "at_least": "1.2"}"#;
    let mesa = r#"{"property": "VERSION", "contains": "mesa"}"#;
    let sizes = r#"{"property": "MAX_WORK_ITEM_SIZES", "at_least": [8, 8, 8]}"#;
    let clock = r#"{"property": "MAX_CLOCK_FREQUENCY", "at_least": 500}"#;
    let (rounded, cut) = (Certainty::Approximate, Certainty::PossiblyCut);
    for (rule, prop, value, certainty, expected) in [
        (memory, CL_DEVICE_GLOBAL_MEM_SIZE, "2 GiB", Certainty::Exact, Yes),
        (memory, CL_DEVICE_GLOBAL_MEM_SIZE, "2 GiB", rounded, Unknown),
        (memory, CL_DEVICE_GLOBAL_MEM_SIZE, "3 GiB", rounded, Yes),
        (memory, CL_DEVICE_GLOBAL_MEM_SIZE, "1 GiB", rounded, No),
        // As in a comparison, four digits are not off by 4 %.
        (memory, CL_DEVICE_GLOBAL_MEM_SIZE, "2133 MiB", rounded, Yes),
        (memory, CL_DEVICE_GLOBAL_MEM_SIZE, "1967 MiB", rounded, No),
        (clock, CL_DEVICE_MAX_CLOCK_FREQUENCY, "0", Certainty::Exact, Unknown),
        (clock, CL_DEVICE_MAX_CLOCK_FREQUENCY, "400", Certainty::Exact, No),
        (memory, CL_DEVICE_GLOBAL_MEM_SIZE, "42", cut, Unknown),
        (memory, CL_DEVICE_NAME, "anything", cut, Unknown),
        (fp64, CL_DEVICE_EXTENSIONS, "cl_khr_fp64", Certainty::PARTIAL, Yes),
        (fp64, CL_DEVICE_EXTENSIONS, "cl_khr_fp16", Certainty::PARTIAL, Unknown),
        (fp64, CL_DEVICE_EXTENSIONS, "cl_khr_fp64x", Certainty::Exact, No),
        (fp64, CL_DEVICE_EXTENSIONS_WITH_VERSION, "cl_khr_fp64 1.0", Certainty::Exact, Yes),
        (version, CL_DEVICE_VERSION, "coprthr-1.6-CURRENT", Certainty::Exact, Unknown),
        (version, CL_DEVICE_NUMERIC_VERSION, "3.0", Certainty::Exact, Yes),
        (mesa, CL_DEVICE_VERSION, "OpenCL 1.1 Me", cut, Unknown),
        (mesa, CL_DEVICE_VERSION, "OpenCL 1.1 MESA 1", cut, Yes),
        (sizes, CL_DEVICE_MAX_WORK_ITEM_SIZES, "8, 8", cut, Unknown),
        (sizes, CL_DEVICE_MAX_WORK_ITEM_SIZES, "4, 8", cut, No),
    ] {
        assert_eq!(
            answer(&Subject::blank().doubtful(prop, value, certainty), rule),
            expected,
            "{rule} {value}"
        );
    }
}

#[test]
fn conditions_combine_in_three_values() {
    let subject = Subject::gpu("1.2");
    let yes = r#"{"property": "VERSION", "at_least": "1.2"}"#;
    let no = r#"{"property": "VERSION", "at_least": "1.10"}"#;
    let unknown = r#"{"property": "AVAILABLE", "is": true}"#;
    for (rules, expected) in [
        (format!("{unknown}, {no}"), No),
        (format!("{yes}, {unknown}"), Unknown),
        (format!(r#"{{"any": [{unknown}, {yes}]}}"#), Yes),
        (format!(r#"{{"any": [{unknown}, {no}]}}"#), Unknown),
        (format!(r#"{{"not": {unknown}}}"#), Unknown),
        (format!(r#"{{"if": {no}, "then": {unknown}}}"#), Yes),
        (format!(r#"{{"if": {unknown}, "then": {yes}}}"#), Yes),
        (format!(r#"{{"if": {yes}, "then": {no}}}"#), No),
        (format!(r#"{yes}, {{"warning": true, "all": [{no}]}}"#), Yes),
        (String::new(), Unknown),
    ] {
        assert_eq!(answer(&subject, &rules), expected, "{rules}");
    }
    let verdict = Needs::from_json(&file(&format!("{yes}, {unknown}, {no}"))).unwrap().judge(subject.at());
    assert_eq!(verdict.answers.iter().map(|it| it.support).collect::<Vec<_>>(), [Yes, Unknown, No]);
    assert_eq!(verdict.reason(), "needs CL_DEVICE_VERSION of at least 1.10: CL_DEVICE_VERSION is OpenCL 1.2");
}

#[test]
fn a_query_that_does_not_apply_says_no_unless_the_version_may_have_the_feature() {
    let pipes = r#"{"property": "PIPE_SUPPORT", "is": true}"#;
    assert_eq!(
        ["1.2", "2.0", "3.0"].map(|version| answer(&Subject::gpu(version), pipes)),
        [No, Unknown, Unknown]
    );
}

#[test]
fn a_floor_passes_only_what_each_of_its_devices_passes() {
    let old = Subject::gpu("1.1 Mesa").with(&[(CL_DEVICE_MAX_COMPUTE_UNITS, "4"), (CL_DEVICE_NAME, "Old")]);
    let new = Subject::gpu("3.0").with(&[(CL_DEVICE_MAX_COMPUTE_UNITS, "64"), (CL_DEVICE_NAME, "New")]);
    let floor = Subject::merged(&[&old, &new], Bound::Floor);
    for (rule, expected) in [
        (r#"{"property": "MAX_COMPUTE_UNITS", "at_least": 4}"#, Yes),
        (r#"{"property": "MAX_COMPUTE_UNITS", "at_least": 5}"#, No),
        (r#"{"property": "MAX_COMPUTE_UNITS", "at_most": 8}"#, Unknown),
        (r#"{"not": {"property": "MAX_COMPUTE_UNITS", "at_least": 8}}"#, Unknown),
        (r#"{"not": {"property": "VERSION", "contains": "mesa"}}"#, Unknown),
        (r#"{"not": {"property": "NAME", "contains": "old"}}"#, Unknown),
    ] {
        assert_eq!(answer(&floor, rule), expected, "{rule}");
    }
}

#[test]
fn needs_from_a_device_ask_for_its_limits_but_not_for_its_speed() {
    let model = Subject::gpu("1.2")
        .with(&[(CL_DEVICE_LOCAL_MEM_SIZE, "64 KiB"), (CL_DEVICE_MAX_COMPUTE_UNITS, "40")]);
    let needs = Needs::from_device(model.at());
    let judged = |change| needs.judge(model.clone().with(&[change]).at()).support;
    assert_eq!(judged((CL_DEVICE_MAX_COMPUTE_UNITS, "1")), Yes);
    assert_eq!(judged((CL_DEVICE_LOCAL_MEM_SIZE, "32 KiB")), No);
    assert_eq!(judged((CL_DEVICE_VERSION, "OpenCL 1.1")), No);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_device_meets_its_own_needs_also_after_saving(subject in any_subject()) {
        let needs = Needs::from_device(subject.at());
        prop_assert_eq!(&Needs::from_json(&needs.to_json()).unwrap().rules, &needs.rules);
        prop_assert_eq!(needs.judge(subject.at()).deciding().cloned(), None);
    }

    #[test]
    fn a_damaged_file_never_panics(at in 0..FROZEN_V1.len(), junk in "[\\[\\]{}\",:0-9a-zé.-]{0,3}", cut in 0..9usize) {
        let text = format!("{}{junk}{}", &FROZEN_V1[..at], &FROZEN_V1[FROZEN_V1.len().min(at + cut)..]);
        match Needs::from_json(&text) {
            Ok(needs) => prop_assert_eq!(Needs::from_json(&needs.to_json()), Ok(needs)),
            Err(error) => prop_assert!((1..=text.lines().count() + 1).contains(&error.line)),
        }
    }
}
