//! A driver that misbehaves costs only what it broke.
#![cfg(target_os = "linux")]

mod common;

use std::process::Command;

use common::{Driver, Machine, Ran, devices, run};
use serde_json::{Value, json};

const UNITS: &str = "CL_DEVICE_MAX_COMPUTE_UNITS";
const MULTIPLE: &str = "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE";

struct Trial {
    /// The devices of the driver that misbehaves; its fault is in the first.
    unruly: Vec<Value>,
    warnings: String,
}

/// Probes a faulty driver beside a sound one, and checks that the sound one is whole.
fn trial(fault: &str, place: &str) -> Option<Trial> {
    let machine = Machine::with(&[Driver::Oclgrind])?;
    let library = machine.build("unruly", &[&format!("-DFAULT={fault}"), &format!("-DPLACE={place}")])?;
    machine.install("unruly", library.to_str()?);
    // Long enough for the real driver on a busy machine.
    let timeout = if matches!(fault, "HANG" | "FLOOD") { "4" } else { "60" };
    let ran = run(machine.clscope().args(["show", "--format", "json", "--timeout", timeout]));
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let profile = ran.json();
    let (sound, unruly): (Vec<Value>, Vec<Value>) = devices(&profile)
        .into_iter()
        .cloned()
        .partition(|device| device["properties"]["CL_DEVICE_VENDOR"] == "Oclgrind");
    assert_eq!(sound[0]["properties"][MULTIPLE], 1);
    let warnings: Vec<&str> = profile["warnings"].as_array()?.iter().filter_map(Value::as_str).collect();
    assert!(warnings.iter().all(|warning| warning.contains("libunruly.so")), "{warnings:?}");
    assert_eq!(ran.stderr.lines().count(), warnings.len(), "{}", ran.stderr);
    assert!(!ran.stderr.contains('\x1b'));
    Some(Trial { unruly, warnings: warnings.join("\n") })
}

impl Trial {
    fn warns(&self, parts: &[&str]) {
        for part in parts {
            assert!(self.warnings.contains(part), "no {part:?} in {:?}", self.warnings);
        }
    }

    /// The first device lacks just `lost`, and the second lacks nothing.
    fn lost_only(&self, lost: &[&str]) {
        let names =
            |device: &Value| device["properties"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
        let mut expected = names(&self.unruly[1]);
        assert_eq!(expected.len(), 15);
        expected.retain(|name| !lost.contains(&name.as_str()));
        assert_eq!(names(&self.unruly[0]), expected);
        for name in lost {
            assert!(self.unruly[0]["failures"][name]["message"].is_string(), "{name} has no failure");
        }
    }
}

#[test]
fn a_sound_driver_gets_no_warning_and_its_pointers_are_resolved() {
    let Some(trial) = trial("NONE", "0") else { return };
    assert_eq!(trial.warnings, "");
    trial.lost_only(&[]);
    let properties = &trial.unruly[0]["properties"];
    assert_eq!(properties["CL_DEVICE_SPIRV_EXTENSIONS"], json!(["SPV_one", "SPV_two"]));
    assert_eq!(properties["CL_DEVICE_P2P_DEVICES_AMD"], json!([1]));
    assert_eq!(properties["CL_DEVICE_GLOBAL_MEM_SIZE"], 5_000_000_000u64);
    assert_eq!(
        trial.unruly[0]["failures"]["CL_DEVICE_VENDOR_ID"],
        json!({"code": -30, "message": "CL_INVALID_VALUE"})
    );
}

#[test]
fn a_fault_before_any_device_costs_that_driver_alone() {
    for (fault, place, words) in [
        ("CRASH", "ON_LOAD", ["segmentation fault", "clGetPlatformIDs"]),
        ("ABORT", "ON_LOAD", ["abort", "It said: option registered twice"]),
        ("EXIT", "ON_LOAD", ["ended the process", "clGetPlatformIDs"]),
        ("HANG", "ON_LOAD", ["hung (no progress for 4 s)", "clGetPlatformIDs"]),
        ("CRASH", "IN_LISTING", ["crashed", "clGetDeviceIDs"]),
        ("HUGE", "IN_LISTING", ["4294967295 items", "clGetDeviceIDs"]),
        ("REFUSE", "IN_LISTING", ["CL_OUT_OF_HOST_MEMORY", "clGetDeviceIDs"]),
    ] {
        let Some(trial) = trial(fault, place) else { return };
        assert!(trial.unruly.is_empty());
        trial.warns(&words);
    }
}

#[test]
fn a_fault_in_one_query_costs_that_property_alone() {
    for (fault, how) in [
        ("CRASH", "crashed"),
        ("EXIT", "ended the process"),
        ("HANG", "hung"),
        ("FLOOD", "hung"),
        ("SHORT", "3 bytes"),
        ("HUGE", "70368744177664 bytes"),
        ("GROWING", "4 bytes and then 1003"),
    ] {
        let Some(trial) = trial(fault, "0x1002") else { return };
        trial.lost_only(&[UNITS]);
        trial.warns(&[how, "clGetDeviceInfo(CL_DEVICE_MAX_COMPUTE_UNITS) for its device 0"]);
    }
}

#[test]
fn a_crash_in_a_query_that_others_depend_on_costs_that_property_alone() {
    for (code, name) in [("0x102F", "CL_DEVICE_VERSION"), ("0x1030", "CL_DEVICE_EXTENSIONS")] {
        let Some(trial) = trial("CRASH", code) else { return };
        trial.lost_only(&[name]);
    }
}

#[test]
fn a_fault_in_a_context_or_build_costs_the_kernel_query_alone() {
    for (fault, place, call) in [
        ("CRASH", "IN_CONTEXT", "clCreateContext"),
        ("REFUSE", "IN_CONTEXT", "clCreateContext"),
        ("ABORT", "IN_BUILD", "clBuildProgram"),
        ("REFUSE", "IN_BUILD", "clBuildProgram"),
        ("CRASH", "0x11B3", "clGetKernelWorkGroupInfo"),
    ] {
        let Some(trial) = trial(fault, place) else { return };
        trial.lost_only(&[MULTIPLE]);
        trial.warns(&[call]);
    }
}

#[test]
fn printing_closing_output_and_crashing_at_exit_cost_nothing() {
    let Some(printing) = trial("PRINT", "0x1002") else { return };
    printing.lost_only(&[]);
    printing.warns(&["wrote to standard output", UNITS, "banner"]);
    for (fault, place) in [("CLOSE", "0x1002"), ("CRASH", "ON_EXIT"), ("HANG", "ON_EXIT")] {
        let Some(trial) = trial(fault, place) else { return };
        trial.lost_only(&[]);
        assert_eq!(trial.warnings, "");
    }
}

#[test]
fn unterminated_text_is_kept_and_flagged() {
    let Some(trial) = trial("UNTERMINATED", "0x102B") else { return };
    assert_eq!(trial.unruly[0]["properties"]["CL_DEVICE_NAME"], "Unruly GPU");
    assert_eq!(trial.unruly[0]["caveats"], json!({"CL_DEVICE_NAME": "possibly_cut"}));
    trial.warns(&["without a terminator", "CL_DEVICE_NAME"]);
}

#[test]
fn a_device_that_always_crashes_is_given_up_and_its_neighbour_is_read() {
    let Some(trial) = trial("CRASH", "IN_EVERY_QUERY") else { return };
    assert_eq!(trial.unruly[0]["properties"], json!({"CL_DEVICE_NAME": "Unruly GPU"}));
    assert_eq!(trial.unruly[1]["properties"][MULTIPLE], 32);
    trial.warns(&["failed too often"]);
}

#[test]
fn a_loader_that_cannot_isolate_drivers_gets_one_worker_per_platform() {
    let Some(machine) = Machine::with(&[Driver::Pocl, Driver::Oclgrind]) else { return };
    let Some(loader) = machine.build("loader", &["-DFAULT=CRASH", "-DPLACE=0x1002", "-DPLATFORMS=2"]) else {
        return;
    };
    let profile =
        run(machine.clscope().env("OPENCL_DYLIB_PATH", loader).args(["show", "--format", "json"])).json();
    let units: Vec<&Value> = devices(&profile).iter().map(|device| &device["properties"][UNITS]).collect();
    assert_eq!(json!(units), json!([null, 12, 12, 12]));
    assert_eq!(profile["warnings"].as_array().unwrap().len(), 1, "{}", profile["warnings"]);
}

fn says(ran: &Ran, words: &str) {
    assert_eq!(ran.status, 1);
    assert_eq!(devices(&ran.json()).len(), 0);
    assert!(ran.stderr.contains(words), "{}", ran.stderr);
}

#[test]
fn having_no_library_no_platform_or_no_device_is_explained() {
    let Some(machine) = Machine::with(&[Driver::Rusticl, Driver::Clover]) else { return };
    let show = |command: &mut Command| run(command.args(["show", "--format", "json"]));
    says(&show(machine.clscope().env_remove("RUSTICL_ENABLE")), "RUSTICL_ENABLE");
    says(&show(&mut Machine::empty().clscope()), "found no platform");

    // The dynamic linker stops at the first file of that name, even if it is no library.
    std::fs::write(machine.path("libOpenCL.so.1"), "").unwrap();
    says(&show(machine.clscope().env("LD_LIBRARY_PATH", machine.path(""))), "No OpenCL library");
}

#[test]
fn broken_entries_and_a_wrong_library_choice_are_named() {
    let Some(machine) = Machine::with(&[Driver::Oclgrind]) else { return };
    machine.install("stale", "libgone.so.1");
    machine.install("blank", "");
    machine.install("twice", &Driver::Oclgrind.library().unwrap());
    let ran = run(machine.clscope().env("OPENCL_DYLIB_PATH", "libmistyped.so").arg("list"));
    assert_eq!((ran.status, ran.stdout.lines().count()), (0, 1), "{}", ran.stdout);
    for words in
        ["libgone.so.1 cannot be loaded", "blank.icd names no library", "OPENCL_DYLIB_PATH was passed over"]
    {
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
}
