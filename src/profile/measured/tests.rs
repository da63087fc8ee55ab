use proptest::prelude::*;

use super::*;
use crate::profile::Profile;
use crate::profile::tests::{FROZEN_MEASURED, seeded};

fn measured(text: &str) -> Measured {
    Profile::from_json(text).unwrap().platforms.remove(0).devices.remove(0).measured
}

#[test]
fn the_frozen_measured_profile_opens_whole() {
    let as_json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(as_json(&Profile::from_json(FROZEN_MEASURED).unwrap().to_json()), as_json(FROZEN_MEASURED));
    let measured = measured(FROZEN_MEASURED);
    assert_eq!(measured.rate(Metric::Fp32).unwrap().value, 12600.5);
    assert_eq!(measured.rate(Metric::MemoryLatency).unwrap().curve.len(), 3);
    assert_eq!(measured.tests[&SelfTest::Memory].faults[0].offset, 4096);
    assert!(measured.has_failure());
}

#[test]
fn a_value_in_another_unit_or_of_failed_work_is_no_figure() {
    assert_eq!(measured(FROZEN_MEASURED).figures.get(&Metric::LocalBandwidth), None);
    let failed = FROZEN_MEASURED.replace("\"value\": 12.1,", "\"value\": 12.1, \"result\": \"FAILED\",");
    assert_eq!(measured(&failed).rate(Metric::ToDevice), None);
}

#[test]
fn an_impossible_value_is_refused_with_its_place() {
    for value in ["0", "-1", "1e999", "\"NaN\"", "\"12,1\"", "[]"] {
        let refusal = Profile::from_json(&FROZEN_MEASURED.replace("12.1", value)).unwrap_err();
        assert!(refusal.path.ends_with("measurements.to_device.value"), "{refusal}");
    }
    assert_eq!(measured(&FROZEN_MEASURED.replace("12.1", "\" 1.21e1\"")), measured(FROZEN_MEASURED));
}

#[test]
fn an_anonymous_copy_keeps_the_figures_but_no_path() {
    let saved = Profile::from_json(FROZEN_MEASURED).unwrap().anonymous().to_json();
    assert!(saved.contains("12600.5") && !saved.contains("/home") && !saved.contains("x-later"), "{saved}");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_file_is_refused_or_saved_as_read(at in any::<prop::sample::Index>(), junk in "[0-9a-z\".,:e-]{0,3}") {
        let start = FROZEN_MEASURED.floor_char_boundary(at.index(FROZEN_MEASURED.len()));
        let end = FROZEN_MEASURED.ceil_char_boundary(start + 1);
        if let Ok(profile) = Profile::from_json(&[&FROZEN_MEASURED[..start], &junk, &FROZEN_MEASURED[end..]].concat()) {
            prop_assert_eq!(Profile::from_json(&profile.to_json()), Ok(profile));
        }
    }
}
