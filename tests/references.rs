//! Reference devices as sources, and display names in what the commands print.

mod common;

use std::fs;
use std::path::Path;

use common::{Ran, clscope, run};
use serde_json::json;

fn ran_in(folder: &Path, arguments: &[&str]) -> Ran {
    run(clscope().current_dir(folder).args(arguments))
}

fn ran(arguments: &[&str]) -> Ran {
    run(clscope().args(arguments))
}

#[test]
fn they_span_the_makers_and_kinds() {
    let listed = ran(&["list", "ref:", "--format", "json"]).json();
    let all = listed.as_array().unwrap();
    assert!(all.len() >= 35 && all.iter().all(|device| device["marks"] == json!(["reference"])));
    for words in ["nvidia", "amd", "intel", "apple", "arm", "qualcomm", "core", "fpga"] {
        assert!(ran(&["list", &format!("ref:{words}")]).stdout.contains("[reference]"), "{words}");
    }
}

#[test]
fn people_read_the_display_name_and_scripts_the_drivers() {
    let listed = ran(&["list", "ref:6800", "--format", "json"]).json();
    assert_eq!([&listed[0]["name"], &listed[0]["display_name"]], ["gfx1030", "Radeon RX 6800 XT"]);
    for format in ["text", "markdown", "html"] {
        let report = ran(&["show", "ref:6800", "--format", format]).stdout;
        let heading = &report[..report.find("Figures from").expect(format)];
        for part in ["Radeon RX 6800 XT", "reference", "gfx1030", "driver 3635.0"] {
            assert!(heading.contains(part), "{format}: {part}");
        }
    }
    let table = ran(&["show", "ref:6800", "--format", "csv"]).stdout;
    assert!(table.lines().nth(1).unwrap().contains("gfx1030"));
    assert!(ran(&["check", "ref:6800"]).stdout.contains("Radeon RX 6800 XT [reference]"));
    assert!(ran(&["merge", "ref:6800", "ref:7900"]).stdout.contains("set by Radeon RX 6800 XT"));
}

#[test]
fn a_tailored_name_wins_over_the_real_board_name() {
    let folder = tempfile::tempdir().unwrap();
    for (set, shown) in [
        (json!({ "NAME": "gfx900" }), "gfx900"),
        (json!({ "NAME": "gfx900", "BOARD_NAME_AMD": "Heron 40" }), "Heron 40"),
        (json!({ "GLOBAL_MEM_SIZE": "1 GiB" }), "Radeon RX 6800 XT"),
    ] {
        let rules = json!([{ "match": { "name": "gfx1030" }, "set": set }]);
        let set = json!({ "format": "clscope-tailoring", "version": 1, "rules": rules });
        fs::write(folder.path().join("set.json"), set.to_string()).unwrap();
        let tailored = ran_in(folder.path(), &["tailor", "ref:6800", "set.json", "--format", "json"]);
        fs::write(folder.path().join("saved.json"), tailored.stdout).unwrap();
        let listed = ran_in(folder.path(), &["list", "saved.json"]).stdout;
        assert!(listed.contains(&format!(" {shown} [reference] [tailored]")), "{listed}");
    }
}

#[test]
fn no_match_names_the_nearest() {
    let missed = ran(&["show", "ref:rx 7800 xtx"]);
    assert!(
        missed.status == 2 && missed.stderr.contains("nearest are Radeon RX 7900 XTX"),
        "{}",
        missed.stderr
    );
}

#[test]
#[cfg(unix)]
fn a_file_of_that_name_wins() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(common::fixture("sample-pocl.json"), folder.path().join("ref:3090")).unwrap();
    assert!(ran_in(folder.path(), &["list", "ref:3090"]).stdout.contains("Intel Xeon [sample]"));
}
