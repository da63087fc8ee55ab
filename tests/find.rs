//! `clscope find`: its output, exit statuses and saved needs.

mod common;

use std::fs;

use common::{Driver, Machine, Ran, clscope, run};
use serde_json::{Value, json};

const QUERY: &str = "fp64 and memory >= 8GB";

/// A folder with `three.json`, whose devices answer [`QUERY`] with yes, no and unknown.
fn scratch() -> Machine {
    let device = |name: &str, gibibytes: u64| {
        json!({ "properties": {
            "CL_DEVICE_NAME": name, "CL_DEVICE_EXTENSIONS": ["cl_khr_fp64"], "CL_DEVICE_GLOBAL_MEM_SIZE": gibibytes << 30,
        } })
    };
    let devices = [device("Heron", 16), device("=<b>Wren\u{1b}", 4), json!({ "properties": {} })];
    let platforms = json!([{ "properties": {}, "devices": devices }]);
    let scratch = Machine::empty();
    let profile = json!({ "format": "clscope-profile", "version": 1, "platforms": platforms });
    fs::write(scratch.path("three.json"), profile.to_string()).unwrap();
    scratch
}

fn within(scratch: &Machine, arguments: &[&str]) -> Ran {
    run(clscope().current_dir(scratch.path("")).args(arguments))
}

fn find(query: &str, more: &[&str]) -> Ran {
    within(&scratch(), &[&["find", query, "three.json"], more].concat())
}

fn each(devices: &Value, key: &str) -> Value {
    devices.as_array().unwrap().iter().map(|device| device[key].clone()).collect()
}

#[test]
fn json_counts_and_answers_for_each_device() {
    let ran = find(QUERY, &["--format", "json"]);
    let result = ran.json();
    assert_eq!(json!([ran.status, result["yes"], result["no"], result["unknown"]]), json!([0, 1, 1, 1]));
    assert_eq!(each(&result["devices"], "answer"), json!(["yes", "no", "unknown"]));
    let first = &result["devices"][0];
    assert_eq!(json!([first["display_name"], first["source"]]), json!(["Heron", "three.json"]));
    assert_eq!(result["losses"][0]["condition"], "memory >= 8 GiB");
    assert_eq!(find("not fp64", &[]).status, 1);
    assert!(!find(QUERY, &["--anonymous"]).stdout.contains("three"));
}

#[test]
fn every_format_keeps_names_as_text() {
    for (format, name) in
        [("text", "=<b>Wren"), ("markdown", "\\<b\\>Wren"), ("html", "&lt;b&gt;Wren"), ("csv", "'=<b>Wren")]
    {
        let text = find(QUERY, &["--format", format]).stdout;
        assert!(text.contains(name) && !text.contains('\u{1b}'), "{text}");
    }
}

#[test]
fn a_mistake_is_marked_and_gives_status_2() {
    let ran = find("memory ≥ 8GB and fp46", &[]);
    assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
    assert!(ran.stderr.contains(&format!("\nclscope: {}^^^^\n", " ".repeat(17))), "{}", ran.stderr);
    assert!(
        ran.stderr.contains("character 18") && ran.stderr.contains("did you mean fp64?"),
        "{}",
        ran.stderr
    );
    assert!(find("gpu", &["and", "fp64"]).stderr.contains("in quotes"));
    assert_eq!(find(&"é".repeat(9000), &[]).status, 2);
}

#[test]
fn saved_needs_give_the_same_answers_and_spare_the_source() {
    let scratch = scratch();
    let save = |query, file| within(&scratch, &["find", query, "three.json", "--save-needs", file]);
    assert_eq!(save(QUERY, "solver.json").status, 0);
    let checked =
        within(&scratch, &["check", "three.json", "--needs", "solver.json", "--format", "json"]).json();
    assert_eq!(checked["needs"][0]["name"], "solver");
    assert_eq!(each(&checked["needs"][0]["devices"], "verdict"), json!(["yes", "no", "unknown"]));
    assert_eq!([save(QUERY, "three.json").status, save("all", "none.json").status], [2, 2]);
    assert_eq!(save(QUERY, "-").json()["format"], "clscope-needs");
}

#[test]
fn the_result_never_replaces_the_needs_under_another_name() {
    for output in ["a.json", "./a.json"] {
        let scratch = scratch();
        let ran = within(&scratch, &["find", QUERY, "three.json", "--save-needs", "a.json", "-o", output]);
        assert!(ran.status == 2 && ran.stderr.contains("the same file"), "{output}");
        assert!(fs::read_to_string(scratch.path("a.json")).unwrap().contains("clscope-needs"));
    }
    assert_eq!(find(QUERY, &["--save-needs", "a.json", "-o", "b.json"]).status, 0);
}

#[test]
fn shares_are_of_the_devices_that_say_yes() {
    let shares = |query| find(query, &["--shares", "--format", "json"]).json()["shares"].clone();
    assert_eq!(
        shares("all")["badges"][0],
        json!({ "name": "fp64", "label": "FP64", "yes": 2, "no": 0, "unknown": 1 })
    );
    assert_eq!(each(&shares("all")["limits"][0]["values"], "text"), json!(["4 GiB", "16 GiB"]));
    assert_eq!(each(&shares(QUERY)["limits"][0]["values"], "value"), json!([16u64 << 30]));
    let text = find("all", &["--shares"]).stdout;
    assert!(text.contains("not of the market") && text.contains("67 %") && text.contains("Median"), "{text}");
    assert!(
        find("all", &["--shares", "--format", "csv"]).stdout.contains("extension,cl_khr_fp64,yes,yes,2,3")
    );
}

#[test]
fn without_a_source_it_looks_in_this_machine() {
    let Some(machine) = Machine::with(&[Driver::Pocl]) else { return };
    let result = run(machine.clscope().args(["find", "cpu", "--format", "json", "--timeout", "60"])).json();
    assert_eq!(each(&result["devices"], "answer"), json!(["yes"]));
}
