//! `clscope check`: its output and exit statuses, and findings in reports.

mod common;

use std::fs;
use std::path::PathBuf;

use common::{Driver, Machine, Ran, clscope, fixture, run};
use serde_json::{Value, json};

/// A profile with a GPU that has too little local memory, and a CPU whose only fault is an oddity.
fn pair(scratch: &Machine) -> PathBuf {
    let device = |name: &str, kind: &str, local: u64| {
        json!({ "tailored": kind == "GPU", "properties": {
            "CL_DEVICE_NAME": name, "CL_DEVICE_TYPE": [kind], "CL_DEVICE_VERSION": "OpenCL 1.2 test",
            "CL_DEVICE_PROFILE": "FULL_PROFILE", "CL_DEVICE_LOCAL_MEM_SIZE": local,
            "CL_DEVICE_MAX_CLOCK_FREQUENCY": 0, "CL_DEVICE_AVAILABLE": true,
        } })
    };
    let devices = [device("<b>Wren|1\u{1b}", "GPU", 16384), device("Heron", "CPU", 32768)];
    let profile = json!({ "format": "clscope-profile", "version": 1, "platforms": [{ "properties": {}, "devices": devices }] });
    fs::write(scratch.path("pair.json"), profile.to_string()).unwrap();
    scratch.path("pair.json")
}

fn on_pair(command: &str, arguments: &[&str]) -> Ran {
    let scratch = Machine::empty();
    run(clscope().arg(command).arg(pair(&scratch)).args(arguments))
}

#[test]
fn a_violation_gives_status_1_and_a_note_does_not() {
    let ran = on_pair("check", &["--format", "json"]);
    let result = ran.json();
    assert_eq!((ran.status, &result["violations"], &result["notes"]), (1, &json!(1), &json!(2)));
    assert_eq!(
        result["devices"][0]["findings"][0],
        json!({
            "id": "below-minimum", "severity": "violation", "property": "CL_DEVICE_LOCAL_MEM_SIZE",
            "value": "16 KiB", "required": "at least 32 KiB for OpenCL 1.2",
            "citation": "OpenCL 1.2 specification, table 4.3", "conformance_test": "api/min_max_local_mem_size",
        })
    );
    let cpu = on_pair("check", &["--device", "0:1"]);
    assert!(cpu.status == 0 && cpu.stdout.starts_with("0:1  Heron: 1 note\n"), "{}", cpu.stdout);
}

#[test]
fn status_0_needs_a_device_for_each_program() {
    for (arguments, status) in [
        (&["--needs", "opencv"][..], 0),
        (&["--needs", "OpenCV", "--needs", "clblast"], 0),
        (&["--needs", "opencv", "-d", "0:1"], 1),
        (&["--needs", "opencv", "--needs", "darktable"], 1),
        (&["--needs", "all"], 1),
    ] {
        assert_eq!(on_pair("check", arguments).status, status, "{arguments:?}");
    }
    let result = on_pair("check", &["--needs", "darktable", "--format", "json"]).json();
    let verdict = |index: usize| {
        let device = &result["needs"][0]["devices"][index];
        let rule = &device["rules"][device["decided_by"].as_u64().unwrap() as usize];
        json!([device["verdict"], rule["properties"]])
    };
    assert_eq!(verdict(0), json!(["unknown", ["CL_DEVICE_IMAGE_SUPPORT"]]));
    assert_eq!(verdict(1), json!(["no", ["CL_DEVICE_TYPE"]]));
}

#[test]
fn every_form_keeps_names_as_text_and_says_what_is_tailored() {
    for needs in [&[][..], &["--needs", "all"], &["--needs", "hashcat"]] {
        let printed = |format| on_pair("check", &[needs, &["--format", format]].concat()).stdout;
        let (text, markdown) = (printed("text"), printed("markdown"));
        assert!(text.contains("<b>Wren|1\\u{1b} [tailored]"), "{text}");
        assert!(markdown.contains(r"\<b\>Wren\|1") && markdown.contains(r"\[tailored\]"), "{markdown}");
        assert_eq!(text.contains("not proof that the kernels build"), !needs.is_empty());
    }
}

#[test]
fn needs_written_from_a_device_are_met_by_it_and_not_by_a_lesser_one() {
    let scratch = Machine::empty();
    let file = scratch.path("needs.json").display().to_string();
    assert_eq!(on_pair("check", &["--write-needs", "-d", "0:1", "-o", &file]).status, 0);
    assert_eq!(["0:1", "0:0"].map(|at| on_pair("check", &["--needs", &file, "-d", at]).status), [0, 1]);
}

#[test]
fn a_wrong_call_says_what_to_do() {
    let (needs, profile) = (fixture("needs-v1.json"), fixture("profile-v1.json"));
    for (ran, complaint) in [
        (on_pair("check", &["--needs", "blender"]), "neither a file nor one of all, clblast, darktable"),
        (on_pair("check", &["--needs", profile.to_str().unwrap()]), "expected \"clscope-needs\""),
        (on_pair("check", &["--write-needs"]), "choose with --device"),
        (on_pair("check", &["-d", "3:0"]), "there is no device 3:0"),
        (run(clscope().arg("check").arg(needs)), "put --needs before it"),
        (run(clscope().args(["check", "darktable"])), "put --needs before it"),
        (run(clscope().args(["check", "-", "--needs", "-"])), "only one file"),
    ] {
        assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains(complaint), "{}", ran.stderr);
    }
}

#[test]
fn no_device_gives_status_1_with_complete_output() {
    let ran = run(Machine::empty().clscope().args(["check", "--format", "json"]));
    assert_eq!((ran.status, &ran.json()["devices"]), (1, &json!([])));
}

#[test]
fn reports_hold_the_findings_but_the_profile_does_not() {
    for format in ["text", "markdown", "html", "csv", "rdf", "json"] {
        let report = on_pair("show", &["--format", format]).stdout;
        for part in ["violation", "at least 32 KiB for OpenCL 1.2", "OpenCL 1.2 specification, table 4.3"] {
            assert_eq!(report.contains(part), format != "json", "{part} in {format}");
        }
    }
}

#[test]
fn live_drivers_are_judged_without_doubt() {
    let Some(machine) = Machine::with(&[Driver::Pocl]) else { return };
    let arguments =
        ["check", "--needs", "clblast", "--needs", "darktable", "--format", "json", "--timeout", "60"];
    let result = run(machine.clscope().args(arguments)).json();
    let verdict = |program: usize| -> &Value { &result["needs"][program]["devices"][0]["verdict"] };
    assert_eq!([verdict(0), verdict(1)], ["yes", "no"]);
}

/// As clinfo prints a conformant card of NVIDIA's, with values that its own flags make void.
const NVIDIA: &str = "\
Number of platforms                               1
  Platform Name                                   NVIDIA CUDA
  Platform Version                                OpenCL 3.0 CUDA 12.2.1
  Platform Extensions                             cl_khr_icd cl_khr_external_semaphore
  Platform External semaphore export types        <printPlatformInfo:11: get CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR : error -30>

  Platform Name                                   NVIDIA CUDA
Number of devices                                 1
  Device Name                                     Wren
  Device Version                                  OpenCL 3.0 CUDA
  Valid Device LUID                               No
  Device LUID                                     6d69-637300000000
  Device Node Mask                                0
  Device Type                                     GPU
  Device Profile                                  FULL_PROFILE
  Image support                                   Yes
    Max number of write image args                32
    ILs with version                              <printDeviceInfo:186: get CL_DEVICE_ILS_WITH_VERSION : error -30>
  Built-in kernels with version                   <printDeviceInfo:190: get number of CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION : error -30>
";

fn on_nvidia(command: &str, arguments: &[&str]) -> Ran {
    let scratch = Machine::empty();
    fs::write(scratch.path("dump.txt"), NVIDIA).unwrap();
    run(clscope().arg(command).arg(scratch.path("dump.txt")).args(arguments))
}

#[test]
fn what_the_conformance_tests_accept_leaves_the_status_at_0() {
    let ran = on_nvidia("check", &[]);
    assert_eq!(ran.status, 0, "{}", ran.stdout);
    let note =
        "32; expected: at least 64 for OpenCL 3.0, with images, though the conformance tests accept this";
    assert!(ran.stdout.contains(note), "{}", ran.stdout);
}

#[test]
fn a_list_that_is_refused_for_being_empty_reads_as_empty() {
    let profile = on_nvidia("show", &["--format", "json"]).json();
    let (platform, device) = (&profile["platforms"][0], common::devices(&profile)[0]);
    assert_eq!(platform["properties"]["CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR"], json!([]));
    assert_eq!(device["properties"]["CL_DEVICE_ILS_WITH_VERSION"], json!([]));
    // This one was refused before its size was known.
    assert_eq!(device["failures"]["CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION"]["code"], -30);
}

#[test]
fn a_luid_that_is_not_valid_is_in_the_profile_and_in_no_report() {
    for format in ["text", "markdown", "html", "csv", "rdf", "json"] {
        let report = on_nvidia("show", &["--format", format]).stdout;
        assert_eq!(report.contains("6d69-"), format == "json", "{format}");
        assert!(!report.contains("Node mask"), "{format}");
    }
}
