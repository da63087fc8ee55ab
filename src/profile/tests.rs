use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::*;
use crate::catalog::Prop::*;
use crate::catalog::{Kind, MetricUnit, Spelling};

/// The same few cases on every run.
pub fn seeded() -> Config {
    Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(0x0C15_C09E),
        failure_persistence: None,
        ..Config::default()
    }
}

pub const FROZEN_V1: &str = include_str!("../../tests/fixtures/profile-v1.json");
pub const FROZEN_MEASURED: &str = include_str!("../../tests/fixtures/profile-v1-measured.json");

/// A record from values as a person types them.
pub fn record(values: &[(Prop, &str)]) -> Record {
    let mut record = Record::default();
    for (prop, text) in values {
        record.insert(*prop, Value::parse(*prop, text).unwrap());
    }
    record
}

pub fn any_value(prop: Prop) -> BoxedStrategy<Value> {
    let word = || "[a-zA-Z_][a-zA-Z0-9_.]{0,12}";
    let few = 0..4;
    match prop.kind {
        Kind::Bool => any::<bool>().prop_map(Value::Bool).boxed(),
        Kind::Int(width) => (0..=width.max()).prop_map(Value::Int).boxed(),
        Kind::Ints(_) | Kind::Peers => prop::collection::vec(0..9000u64, few).prop_map(Value::Ints).boxed(),
        Kind::Text(Spelling::Plain) => {
            any::<String>().prop_map(|text| Value::Text(text.trim().into())).boxed()
        }
        Kind::Text(Spelling::Uuid) => {
            "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}".prop_map(Value::Text).boxed()
        }
        Kind::Text(Spelling::Luid) => "[0-9a-f]{4}-[0-9a-f]{12}".prop_map(Value::Text).boxed(),
        Kind::Text(_) => "[0-9a-f]{4}(:[0-9a-f]{2}){2}\\.[0-7]".prop_map(Value::Text).boxed(),
        Kind::Words(_) | Kind::WordPointers => {
            prop::collection::vec(word(), few).prop_map(Value::Words).boxed()
        }
        Kind::Versioned => {
            let item = (word(), any::<u32>())
                .prop_map(|(name, packed)| NamedVersion { name, version: Version(packed) });
            prop::collection::vec(item, few).prop_map(Value::Versioned).boxed()
        }
        Kind::Flags(_) | Kind::BoolStruct(_) => any::<u64>().prop_map(Value::Flags).boxed(),
        Kind::Choice(_) => (0..5u64).prop_map(Value::Choice).boxed(),
        Kind::Choices(..) => prop::collection::vec(0x1085..0x1089u64, few).prop_map(Value::Choices).boxed(),
        Kind::QueueFamilies => {
            let family = (word(), any::<(u64, u64, Option<u64>)>()).prop_map(
                |(name, (count, properties, capabilities))| QueueFamily {
                    name,
                    count,
                    properties,
                    capabilities,
                },
            );
            prop::collection::vec(family, few).prop_map(Value::QueueFamilies).boxed()
        }
    }
}

pub fn any_device_prop() -> impl Strategy<Value = Prop> {
    prop::sample::select(Prop::all().filter(|prop| prop.scope() != Scope::Platform).collect::<Vec<_>>())
}

fn any_reading(prop: Prop) -> impl Strategy<Value = (Prop, Reading)> {
    let absent = if matches!(prop.kind, Kind::Flags(_)) { 0b110 } else { 0 };
    let certainties =
        vec![Certainty::Exact, Certainty::Approximate, Certainty::PossiblyCut, Certainty::Partial { absent }];
    let known = (any_value(prop), prop::sample::select(certainties))
        .prop_map(|(value, how)| Reading::Known(value, how));
    let failed = (-70..0).prop_map(|code| Reading::Failed(Failure::from_code(code)));
    prop_oneof![4 => known, 1 => failed].prop_map(move |reading| (prop, reading))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_device_is_saved_and_read_back_whole(readings in prop::collection::vec(any_device_prop().prop_flat_map(any_reading), 0..40)) {
        let mut device = Device::default();
        for (prop, reading) in readings {
            device.properties.insert(prop, reading);
        }
        let profile = Profile { platforms: vec![Platform { devices: vec![device], ..Platform::default() }], ..Profile::default() };
        prop_assert_eq!(Profile::from_json(&profile.to_json()), Ok(profile));
    }

    #[test]
    fn a_damaged_profile_never_panics(at in 0..FROZEN_V1.len(), junk in "[\\[\\]{}\",:0-9a-zé-]{0,3}", cut in 0..9usize) {
        let (start, end) = (FROZEN_V1.floor_char_boundary(at), FROZEN_V1.floor_char_boundary(at + cut));
        let text = format!("{}{junk}{}", &FROZEN_V1[..start], &FROZEN_V1[end..]);
        match Profile::from_json(&text) {
            Ok(profile) => prop_assert_eq!(Profile::from_json(&profile.to_json()), Ok(profile)),
            Err(error) => prop_assert!((1..=text.lines().count() + 1).contains(&error.line)),
        }
    }
}

fn as_json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn the_frozen_version_1_profile_opens_whole() {
    let profile = Profile::from_json(FROZEN_V1).unwrap();
    assert_eq!(as_json(&profile.to_json()), as_json(FROZEN_V1));
    let device = &profile.platforms[0].devices[0];
    assert_eq!(device.properties.int(CL_DEVICE_GLOBAL_MEM_SIZE), Some(8 << 30));
    assert_eq!(device.pci_address().unwrap().to_string(), "0000:03:00.0");
    assert_eq!(profile.platforms[0].devices[2].class(), Some(Class::Slot(b'N')));
}

#[test]
fn a_profile_as_editors_save_it_reads_like_a_clean_one() {
    let clean = Profile::from_json(FROZEN_V1).unwrap();
    for edited in [
        FROZEN_V1.replace('\n', "\r\n"),
        FROZEN_V1.replace("\"platforms\"", "\"Platforms\"").replace("\"properties\"", "\"PROPERTIES\""),
        FROZEN_V1.replace("CL_DEVICE_TYPE", "cl_device_type").replace("\"GPU\"", "\"gpu\""),
        FROZEN_V1.replace("8589934592", "\"8589934592\"").replace("\"version\": 1,", "\"version\": \"1\","),
        FROZEN_V1.replace("\"CL_DEVICE_UUID\"", "\"CL_DEVICE_UUID_KHR\""),
        FROZEN_V1.replace("\"version\": 1,", "\"version\": 1.0, // mine"),
    ] {
        assert_ne!(edited, FROZEN_V1);
        let read = Profile::from_json(&edited).unwrap();
        assert_eq!(read.platforms, clean.platforms);
    }
}

#[test]
fn a_wrong_profile_is_refused_with_its_line_and_place() {
    let refusal = |properties: &str| {
        let text = format!(
            "{{\"format\": \"clscope-profile\", \"version\": 1,\n\"platforms\": [{{\"devices\": [{{\"properties\": {{\n{properties}}}}}]}}]}}"
        );
        Profile::from_json(&text).unwrap_err().to_string()
    };
    assert_eq!(
        refusal("\"CL_DEVICE_MAX_COMPUTE_UNITS\": -4"),
        "line 3, at platforms[0].devices[0].properties.CL_DEVICE_MAX_COMPUTE_UNITS: \"-4\" is not a whole number"
    );
    let twice = refusal("\"CL_DEVICE_NAME\": \"a\",\n\"cl_device_name\": \"b\"");
    assert!(twice.starts_with("line 4") && twice.contains("twice") && twice.contains("line 3"), "{twice}");
    assert!(refusal("\"CL_DEVICE_NAME\" \"a\"").starts_with("line 3: not valid JSON"));
    let newer = Profile::from_json(&json!({"format": FORMAT, "version": 2}).to_string()).unwrap_err();
    assert!(newer.message.contains("newer clscope"));
    assert!(Profile::from_json(&"[".repeat(100_000)).unwrap_err().message.contains("nesting"));
}

#[test]
fn sizes_are_read_with_their_units() {
    let size = |text| Value::parse(CL_DEVICE_GLOBAL_MEM_SIZE, text);
    assert_eq!(size("2 GiB"), Ok(Value::Int(2 << 30)));
    assert_eq!(size("1.5mib"), Ok(Value::Int(3 << 19)));
    assert!(size("2 GB").unwrap_err().contains("2 GiB"));
    for wrong in ["", "1.5", "GiB", "1,024", "99999999999 TiB", "1e9", "1.2.3 KiB"] {
        assert!(size(wrong).is_err(), "{wrong}");
    }
    assert!(Value::parse(CL_DEVICE_VENDOR_ID, "0x100000000").unwrap_err().contains("out of range"));
}

#[test]
fn figures_are_shown_to_three_digits() {
    let shown =
        [0.0123, 0.5, 9.996, 188.44, 999.6, 12_640.0].map(|it| display::amount(it, MetricUnit::Gflops));
    assert_eq!(
        shown,
        ["12.3 MFLOPS", "0.500 GFLOPS", "10.0 GFLOPS", "188 GFLOPS", "1.00 TFLOPS", "12.6 TFLOPS"]
    );
}

#[test]
fn sizes_are_shown_round_only_when_they_are() {
    let shown = [0, 1, 1023, 1024, 65536, 4_294_959_104, 26_684_944_384, u64::MAX].map(display::bytes);
    assert_eq!(
        shown,
        ["0 bytes", "1 byte", "1023 bytes", "1 KiB", "64 KiB", "4.00 GiB", "24.85 GiB", "16.00 EiB"]
    );
}

#[test]
fn a_query_applies_by_version_or_by_whole_extension_name() {
    let device = record(&[
        (CL_DEVICE_VERSION, "OpenCL 1.2 x"),
        (CL_DEVICE_EXTENSIONS, "cl_khr_il_program cl_khr_spirv_queries"),
    ]);
    assert_eq!(device.applies(CL_DEVICE_IL_VERSION), Support::Yes);
    assert_eq!(device.applies(CL_DEVICE_SPIR_VERSIONS), Support::No);
    assert_eq!(device.applies(CL_DEVICE_PIPE_SUPPORT), Support::No);
    let odd = record(&[(CL_DEVICE_VERSION, "coprthr-1.6-CURRENT")]);
    assert_eq!(odd.applies(CL_DEVICE_PIPE_SUPPORT), Support::Unknown);
}

#[test]
fn a_whole_number_written_as_a_float_is_read() {
    assert_eq!(Value::parse(Prop::CL_DEVICE_VENDOR_ID, "4098.0"), Ok(Value::Int(4098)));
    assert!(Value::parse(Prop::CL_DEVICE_VENDOR_ID, "4098.5").is_err());
    assert_eq!(Value::parse(Prop::CL_DEVICE_NUMERIC_VERSION, "12582912.0"), Ok(Value::Int(3 << 22)));
}
