//! Every value that clinfo prints for a real driver is the value that the probe reads.
//!
//! This reads `clinfo --raw` by itself, so that a fault in clscope's importer cannot hide one in the probe.

mod common;

use common::{Driver, Machine, clscope, run};
use serde_json::Value;

/// A value in the words of `clinfo --raw`, with numbers in decimal and flags in order of name.
fn words_of_ours(value: &Value) -> Vec<String> {
    match value {
        Value::Bool(yes) => vec![if *yes { "CL_TRUE" } else { "CL_FALSE" }.into()],
        Value::Array(items) => items.iter().flat_map(words_of_ours).collect(),
        Value::Object(item) => {
            let parts = item["version"].as_str().unwrap().split('.').map(|part| part.parse::<u32>().unwrap());
            let packed: u32 = parts.zip([22, 12, 0]).map(|(part, shift)| part << shift).sum();
            words_of_clinfo(&format!("{}:{packed}", item["name"].as_str().unwrap()))
        }
        Value::String(text) => words_of_clinfo(text),
        other => vec![other.to_string()],
    }
}

fn words_of_clinfo(text: &str) -> Vec<String> {
    let plain = |word: &str| match word.strip_prefix("0x").and_then(|hex| u64::from_str_radix(hex, 16).ok()) {
        Some(number) => number.to_string(),
        // clinfo spells core partition types with the old extension's suffix.
        None if word.starts_with("CL_DEVICE_PARTITION_") => word.trim_end_matches("_EXT").into(),
        // The registry has since dropped this bit of a draft extension.
        None if word == "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR" => "8".into(),
        None => word.into(),
    };
    text.split([' ', '|', ';', ':']).filter(|word| !word.is_empty()).map(plain).collect()
}

fn agrees_on(driver: Driver) {
    let Some(machine) = Machine::with(&[driver]) else { return };
    let Some(mut clinfo) = machine.clinfo() else { return };
    let profile = machine.probe();
    assert_eq!(profile["warnings"], serde_json::json!([]));
    let catalogue = run(clscope().args(["properties", "--format", "json"])).json();
    let platform = &profile["platforms"][0];
    let mut compared = 0;
    for line in run(clinfo.arg("--raw")).stdout.lines() {
        let line = line
            .trim_start()
            .strip_prefix('[')
            .and_then(|rest| rest.split_once(']'))
            .map_or(line, |(_, rest)| rest)
            .trim();
        let (name, text) = line.split_once(' ').unwrap_or((line, ""));
        if !name.starts_with("CL_") {
            continue;
        }
        let is_named =
            |row: &&Value| row["name"] == name || row["aliases"].as_array().unwrap().contains(&name.into());
        let row = catalogue.as_array().unwrap().iter().find(is_named);
        let key = row.map_or(name, |row| row["name"].as_str().unwrap());
        let holder = if name.starts_with("CL_PLATFORM_") { platform } else { &platform["devices"][0] };
        let ours = match name {
            "CL_ICDL_NAME" => &profile["origin"]["loader"]["name"],
            "CL_ICDL_VENDOR" => &profile["origin"]["loader"]["vendor"],
            "CL_ICDL_VERSION" => &profile["origin"]["loader"]["version"],
            "CL_ICDL_OCL_VERSION" => &profile["origin"]["loader"]["opencl_version"],
            _ => &holder["properties"][key],
        };
        compared += 1;
        if text.trim_start().starts_with('<') {
            let code = &holder["failures"][key]["code"];
            assert!(
                text.contains(&format!("error {code}")),
                "{driver:?} {name}: {text} against {ours} and {code}"
            );
            continue;
        }
        assert!(!ours.is_null(), "{driver:?}: {name} was not read");
        let (mut ours, mut theirs) = (words_of_ours(ours), words_of_clinfo(text));
        // clinfo prints this flag for single precision only.
        if ["CL_DEVICE_DOUBLE_FP_CONFIG", "CL_DEVICE_HALF_FP_CONFIG"].contains(&name) {
            ours.retain(|word| word != "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT");
        }
        match row.and_then(|row| row["type"].as_str()) {
            Some("flags") => [&mut ours, &mut theirs].into_iter().for_each(|words| words.sort()),
            Some("enumeration_list") => theirs.retain(|word| word != "CL_NONE"),
            _ => {}
        }
        assert_eq!(ours, theirs, "{driver:?} {name}");
    }
    println!("{driver:?}: {compared} values agree");
    assert!(compared >= 75, "only {compared} values were compared");
    assert!(platform["library"].as_str().unwrap().ends_with(&driver.library().unwrap()));
    assert_eq!(
        platform["devices"][0]["image_formats"]["CL_MEM_OBJECT_IMAGE2D"]["CL_RGBA"]["CL_FLOAT"]
            .as_str()
            .map(|access| access.starts_with("r w")),
        Some(true)
    );
}

#[test]
fn pocl() {
    agrees_on(Driver::Pocl);
}

#[test]
fn rusticl() {
    agrees_on(Driver::Rusticl);
}

#[test]
fn oclgrind() {
    agrees_on(Driver::Oclgrind);
}
