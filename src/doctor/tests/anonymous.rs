//! That an anonymous diagnosis has the same causes is checked by `examine`, for every machine in these tests.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{
    Facts, Opening, SelfTest, TestOutcome, TestResult, amd_desktop, idle_on_linux, judge, nvidia_server, set,
    windows_laptop,
};
use crate::doctor::facts::{LinkerVariable, Shadow};
use crate::profile::anonymous::tests::{assert_untold, planted};
use crate::profile::tests::seeded;

/// Puts `text` in the place of each string that may be any text, but for the descriptions of devices.
fn fill(whole: &mut Value, place: &str, text: &str) {
    let inner: Vec<String> = match whole.pointer_mut(place).unwrap() {
        Value::Object(members) => members.keys().filter(|key| *key != "properties").cloned().collect(),
        Value::Array(items) => (0..items.len()).map(|index| index.to_string()).collect(),
        value @ (Value::String(_) | Value::Null) => {
            let is_product = ["version", "/adapter"].iter().any(|end| place.ends_with(end))
                || place.starts_with("/gpus") && place.ends_with("/name");
            let old = std::mem::replace(value, json!(text));
            if is_product || serde_json::from_value::<Facts>(whole.clone()).is_err() {
                *whole.pointer_mut(place).unwrap() = old;
            }
            Vec::new()
        }
        _ => Vec::new(),
    };
    inner.iter().for_each(|key| fill(whole, &format!("{place}/{key}"), text));
}

/// Facts as JSON, with `PLANTED` wherever a text can stand.
static FILLED: std::sync::LazyLock<[String; 3]> = std::sync::LazyLock::new(|| {
    [amd_desktop(), nvidia_server(), windows_laptop()].map(|mut facts| {
        facts.drivers.push(idle_on_linux("x", Opening::Failed("x".into())));
        ["OCL_ICD_VENDORS", "CUDA_VISIBLE_DEVICES"].iter().for_each(|name| set(&mut facts, name, "x"));
        facts.conda = Some(Default::default());
        facts.missing_layers.push("x".into());
        facts.layers.push(idle_on_linux("x", Opening::Driver));
        let [culprits, others, files] = ["x"; 3].map(|path| vec![path.into()]);
        let (driver, variable) = (facts.drivers.len() - 1, LinkerVariable::LibraryPath);
        facts.shadows.push(Shadow { driver, variable, culprits, others, files });
        let failed = TestResult::new(TestOutcome::Failed, Some("x".into()));
        let trial = if facts.isolates { &mut facts.drivers[0].alone } else { &mut facts.together };
        trial.platforms[0].devices[0].measured.tests.insert(SelfTest::Runs, failed);
        facts.layer_fault = trial.breakdown();
        let mut facts = json!(facts);
        fill(&mut facts, "", "PLANTED");
        facts.to_string()
    })
});

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_planted_name_is_in_no_fact_and_no_report((name, text) in planted(true), machine in 0..3usize) {
        let facts: Facts = serde_json::from_str(&FILLED[machine].replace("\"PLANTED\"", &json!(text).to_string())).unwrap();
        prop_assert_eq!(judge(&facts).to_json().contains(&name), text.contains(&name));
        let (facts, diagnosis) = (facts.anonymous(), judge(&facts.anonymous()));
        for report in [json!(facts).to_string(), diagnosis.to_text(), diagnosis.to_markdown(), diagnosis.to_json()] {
            assert_untold(&report, &name);
        }
    }
}

#[test]
fn a_machine_with_nothing_to_hide_reads_the_same() {
    for facts in [amd_desktop(), nvidia_server(), windows_laptop()] {
        assert_eq!(judge(&facts.anonymous()).to_text(), judge(&facts).to_text());
    }
}
