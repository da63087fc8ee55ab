//! `compare` and `merge`: their flags, output and exit statuses.

mod common;

use std::fs;

use common::{Driver, Machine, Ran, clscope, devices, run};
use serde_json::{Value, json};

/// A folder of profiles, each with one GPU.
struct Rack(Machine);

impl Rack {
    fn new() -> Self {
        let rack = Self(Machine::empty());
        fs::create_dir_all(rack.0.path("nodes/row2")).unwrap();
        for (number, file) in ["nodes/a.json", "nodes/b.json", "nodes/row2/c.json"].iter().enumerate() {
            rack.save(file, number, 8, &["cl_khr_fp64", "cl_khr_fp16"]);
        }
        rack.save("nodes/odd.json", 7, 4, &["cl_khr_fp64"]);
        rack.save("upgraded.json", 7, 4, &["cl_khr_fp64", "cl_khr_fp16"]);
        fs::write(
            rack.0.path("empty.json"),
            r#"{"format": "clscope-profile", "version": 1, "platforms": []}"#,
        )
        .unwrap();
        rack
    }

    fn save(&self, file: &str, unit: usize, gibibytes: u64, extensions: &[&str]) {
        let properties = json!({
            "CL_DEVICE_NAME": "Falcon",
            "CL_DEVICE_UUID": format!("5eed{unit:028x}"),
            "CL_DEVICE_GLOBAL_MEM_SIZE": gibibytes << 30,
            "CL_DEVICE_MAX_COMPUTE_UNITS": 40,
            "CL_DEVICE_EXTENSIONS": extensions,
        });
        let platforms = json!([{ "devices": [{ "properties": properties }] }]);
        let profile = json!({ "format": "clscope-profile", "version": 1, "platforms": platforms });
        fs::write(self.0.path(file), profile.to_string()).unwrap();
    }

    fn run(&self, line: &str) -> Ran {
        run(clscope().current_dir(self.0.path("")).args(line.split(' ')))
    }
}

fn row<'a>(comparison: &'a Value, label: &str) -> Option<&'a Value> {
    comparison["rows"].as_array().unwrap().iter().find(|row| row["label"] == label)
}

#[test]
fn a_difference_changes_the_status_only_when_asked() {
    let rack = Rack::new();
    for (line, status) in [
        ("compare nodes/a.json nodes/odd.json", 0),
        ("compare nodes/a.json nodes/odd.json --exit-code", 1),
        ("compare nodes/a.json nodes/a.json --exit-code", 0),
        ("compare nodes/a.json nodes/b.json --exit-code", 1),
        ("compare nodes/a.json nodes/b.json --exit-code --group", 0),
        ("compare nodes/a.json empty.json --exit-code", 1),
        ("compare --changes nodes/odd.json upgraded.json", 0),
        ("compare --changes nodes/odd.json upgraded.json --exit-code", 1),
        ("compare --changes upgraded.json upgraded.json --exit-code", 0),
        ("compare empty.json", 1),
        ("merge empty.json", 1),
    ] {
        let ran = rack.run(&format!("{line} --format json"));
        assert_eq!(ran.status, status, "{line}: {}", ran.stderr);
        assert!(ran.json().is_object());
    }
}

#[test]
fn diff_hides_equal_rows_and_the_baseline_sets_the_ratios() {
    let rack = Rack::new();
    let compare =
        |flags: &str| rack.run(&format!("compare nodes/a.json nodes/odd.json --format json {flags}")).json();
    assert!(row(&compare("--diff"), "Compute units").is_none());
    for baseline in ["2", "ODD"] {
        let comparison = compare(&format!("--baseline {baseline}"));
        assert_eq!(row(&comparison, "Compute units").unwrap()["differs"], false);
        let memory = &row(&comparison, "Global memory").unwrap()["cells"][0];
        assert_eq!((&memory["ratio"], &memory["best"]), (&json!(2.0), &json!(true)));
    }
    let text = rack.run("compare nodes/a.json nodes/odd.json").stdout;
    for part in ["Only Falcon (nodes/a.json 0:0) has FP16.", "≠ Global memory", "8 GiB *", "4 GiB (0.5×)"]
    {
        assert!(text.contains(part), "no {part:?} in\n{text}");
    }
}

#[test]
fn a_folder_loads_what_it_can_and_names_the_odd_node() {
    let rack = Rack::new();
    fs::write(rack.0.path("nodes/notes.txt"), "bring a screwdriver").unwrap();
    let ran = rack.run("compare nodes --group");
    assert_eq!((ran.status, ran.stderr.lines().count()), (0, 1));
    assert!(
        ran.stderr.contains("warning: cannot read") && ran.stderr.contains("notes.txt"),
        "{}",
        ran.stderr
    );
    for part in [
        "4 devices\n2 groups",
        "a.json 0:0 and 2 more",
        "odd.json 0:0. Global memory: 8 GiB → 4 GiB; cl_khr_fp16: yes → no.",
    ] {
        assert!(ran.stdout.contains(part), "no {part:?} in\n{}", ran.stdout);
    }
}

#[test]
fn changes_pair_devices_and_list_what_was_added() {
    let changes = Rack::new().run("compare --changes nodes/odd.json upgraded.json --format json").json();
    let device = &changes["devices"][0];
    assert_eq!((&device["status"], &device["paired_by"]), (&json!("altered"), &json!("uuid")));
    let found = device["differences"].as_array().unwrap().iter().map(|it| json!([it["label"], it["change"]]));
    assert_eq!(found.collect::<Value>(), json!([["FP16", "added"], ["cl_khr_fp16", "added"]]));
}

#[test]
fn a_floor_is_saved_reopened_and_compared() {
    let rack = Rack::new();
    assert_eq!(rack.run("merge nodes --format json -o floor.json").status, 0);
    let memory = |profile: &Value| devices(profile)[0]["properties"]["CL_DEVICE_GLOBAL_MEM_SIZE"].as_u64();
    assert_eq!(memory(&rack.run("show floor.json --format json").json()), Some(4 << 30));
    assert_eq!(memory(&rack.run("merge nodes --union --format json").json()), Some(8 << 30));
    for format in ["text", "markdown", "html", "csv", "rdf"] {
        let report = rack.run(&format!("show floor.json --format {format}")).stdout.replace('\\', "");
        assert!(report.contains("not a real device"), "{format}");
        assert!(report.contains("set by Falcon #3") || report.contains("<setBy>Falcon #3<"), "{format}");
    }
    for line in ["list floor.json", "compare floor.json nodes", "show floor.json --prop name"] {
        assert!(rack.run(line).stdout.contains("[not a real device]"), "{line}");
    }
}

#[test]
fn anonymous_reports_name_no_file_and_no_unit() {
    let rack = Rack::new();
    for line in
        ["compare nodes", "merge nodes", "show nodes/a.json", "compare --changes nodes/a.json nodes/odd.json"]
    {
        for format in ["json", "markdown"] {
            let is_telling = |flag| {
                let report = rack.run(&format!("{line} --format {format}{flag}")).stdout;
                assert!(report.contains("Falcon"));
                report.contains("5eed") || report.contains("nodes")
            };
            assert_eq!((is_telling(""), is_telling(" --anonymous")), (true, false), "{line}, {format}");
        }
    }
}

#[test]
fn wrong_calls_print_nothing_and_exit_with_2() {
    let rack = Rack::new();
    for (line, words) in [
        ("compare nodes/a.json missing.json", "cannot read missing.json"),
        ("compare nodes --baseline 9", "none of the 4 devices"),
        ("compare - -", "only one file"),
        ("compare --changes nodes upgraded.json", "no folder"),
        ("compare --changes", "an old and a new source"),
        ("merge vendors", "holds no dump"),
        ("list nodes/a.json --format html", "invalid value"),
    ] {
        let ran = rack.run(line);
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{line}");
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
}

#[test]
fn a_new_driver_is_the_only_change_on_a_live_machine() {
    let Some(before) = Machine::with(&[Driver::Pocl]) else { return };
    let Some(after) = Machine::with(&[Driver::Oclgrind, Driver::Pocl]) else { return };
    let saved = before.path("before.json");
    fs::write(&saved, before.probe().to_string()).unwrap();
    let changes = run(after.clscope().args(["compare", "--changes", "--format", "json"]).arg(saved)).json();
    let mut statuses: Vec<_> =
        changes["devices"].as_array().unwrap().iter().map(|it| it["status"].as_str()).collect();
    statuses.sort();
    assert_eq!(statuses, [Some("added"), Some("unchanged")]);
}
