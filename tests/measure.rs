//! `clscope measure` on real drivers, sound and made to misbehave. No test here holds a speed to a target.
#![cfg(target_os = "linux")]

mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use common::screen::eventually;
use common::{Driver, Machine, Ran, devices, run};

const TESTS: [&str; 9] =
    ["runs", "integers", "fp32", "fp64", "fp16", "local_memory", "atomics", "images", "copies"];
/// Each figure, its unit, and a part of the names of its kernels.
const FIGURES: [(&str, &str, &str); 9] = [
    ("fp32", "GFLOPS", "float"),
    ("fp64", "GFLOPS", "double"),
    ("int32", "GIOPS", "uint"),
    ("memory_bandwidth", "GB/s", "read_"),
    ("local_bandwidth", "GB/s", "local_"),
    ("to_device", "GB/s", "stamp"),
    ("from_device", "GB/s", "stamp"),
    ("launch_latency", "µs", "tick"),
    ("memory_latency", "ns", "follow"),
];

/// With a timeout that a busy machine's compiler cannot reach.
fn measure(machine: &Machine, arguments: &[&str]) -> Command {
    let mut command = machine.clscope();
    command.args(["--timeout", "120", "measure", "--format", "json"]).args(arguments);
    command
}

fn device(ran: &Ran) -> Value {
    devices(&ran.json())[0].clone()
}

fn outcomes(device: &Value) -> Vec<&str> {
    TESTS.iter().map(|test| device["self_test"][test]["result"].as_str().unwrap_or("absent")).collect()
}

fn detail(entry: &Value) -> &str {
    entry["detail"].as_str().unwrap_or_else(|| panic!("{entry}"))
}

/// A driver behind the faulty layer.
struct Faulty {
    machine: Machine,
    layer: PathBuf,
}

impl Faulty {
    fn new(driver: Driver) -> Option<Self> {
        let machine = Machine::with(&[driver])?;
        Some(Self { layer: machine.faulty_layer()?, machine })
    }

    fn command(&self, fault: &str, kernel: &str, arguments: &[&str]) -> Command {
        let mut command = measure(&self.machine, arguments);
        command.env("OPENCL_LAYERS", &self.layer).env("FAULT", fault).env("FAULT_KERNEL", kernel);
        command
    }

    /// The device, from a run that must end with status 1.
    fn failing(&self, fault: &str, kernel: &str, only: &str) -> Value {
        let ran = run(&mut self.command(fault, kernel, &["--only", only]));
        assert_eq!(ran.status, 1, "{fault} {kernel}\n{}", ran.stderr);
        device(&ran)
    }
}

fn assert_wrong(device: &Value, key: &str) {
    let figure = &device["measurements"][key];
    assert_eq!((&figure["result"], figure.get("value")), (&json!("failed"), None), "{key}: {figure}");
    assert!(detail(figure).contains("wrong or missing") || detail(figure).contains("counted"), "{figure}");
}

#[test]
fn each_driver_passes_what_it_offers_and_gives_checked_figures() {
    for driver in Driver::WITH_DEVICES {
        let Some(machine) = Machine::with(&[driver]) else { continue };
        let ran = run(&mut measure(&machine, &[]));
        assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
        let device = device(&ran);
        let extensions = device["properties"]["CL_DEVICE_EXTENSIONS"].as_array().unwrap();
        let lacks = |key: &str| {
            ["fp64", "fp16"].contains(&key) && !extensions.contains(&json!(format!("cl_khr_{key}")))
        };
        assert_eq!(
            outcomes(&device),
            TESTS.map(|test| if lacks(test) { "skipped" } else { "passed" }),
            "{driver:?}"
        );
        assert!(device["measurements"]["fp32"]["value"].is_number(), "{device}");
        for (key, unit, _) in FIGURES {
            let figure = &device["measurements"][key];
            match figure["value"].as_f64() {
                Some(value) => {
                    assert!(value > 0.0 && figure["spread"].is_number() && figure["unit"] == unit, "{figure}")
                }
                None if lacks(key) => assert!(figure.is_null()),
                None => assert!(detail(figure).contains("had run out"), "{driver:?} {key}: {figure}"),
            }
        }
        // What was printed opens again, whole.
        fs::write(machine.path("saved.json"), &ran.stdout).unwrap();
        assert_eq!(
            run(machine.clscope().args(["show", "--format", "json"]).arg(machine.path("saved.json"))).stdout,
            ran.stdout
        );
    }
}

#[test]
fn the_full_run_tries_every_shape_and_takes_more_samples() {
    let Some(machine) = Machine::with(&[Driver::Pocl]) else { return };
    let ran = run(&mut measure(&machine, &["--full", "--only", "fp32,to_device"]));
    let device = device(&ran);
    let shapes = |key: &str| {
        device["measurements"][key]["tried"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["shape"].to_string())
            .collect::<String>()
    };
    for shape in ["of float,", "float4", "float16", "accumulating", "mad", "unfused"] {
        assert!(shapes("fp32").contains(shape), "{shape}: {}", shapes("fp32"));
    }
    assert!(shapes("from_device").contains("pinned") && shapes("from_device").contains("ordinary"));
    assert_eq!(
        (&device["measurements"]["fp32"]["samples"], &device["measured"]["full"]),
        (&json!(25), &json!(true))
    );
}

#[test]
fn the_latency_curve_doubles_its_working_set_and_ends_in_the_figure() {
    let Some(machine) = Machine::with(&[Driver::Rusticl]) else { return };
    let figure =
        device(&run(&mut measure(&machine, &["--only", "memory_latency"])))["measurements"]["memory_latency"]
            .take();
    let curve = figure["curve"].as_array().unwrap();
    assert!(curve.iter().zip(12..).all(|(point, power)| point["bytes"] == 1u64 << power), "{figure}");
    assert_eq!(curve.last().unwrap()["value"], figure["value"]);
}

#[test]
fn dropped_launches_fail_every_kernel_and_give_no_figure() {
    let Some(faulty) = Faulty::new(Driver::Pocl) else { return };
    let ran = run(&mut faulty.command("drop", "", &[]));
    let device = device(&ran);
    let failed = "failed";
    assert_eq!(ran.status, 1);
    assert_eq!(outcomes(&device)[..4], [failed; 4]);
    assert_eq!(outcomes(&device)[5..], [failed, failed, failed, "passed"]);
    FIGURES.iter().for_each(|(key, ..)| assert_wrong(&device, key));
}

/// A check of the first launch alone would pass these.
#[test]
fn a_fault_that_comes_late_or_is_small_gives_no_figure() {
    let Some(faulty) = Faulty::new(Driver::Pocl) else { return };
    for (key, _, kernel) in
        FIGURES.into_iter().filter(|(key, ..)| !["from_device", "fp64", "int32"].contains(key))
    {
        for fault in ["drop", "corrupt"] {
            assert_wrong(
                &device(&run(faulty.command(fault, kernel, &["--only", key]).env("FAULT_AFTER", "5"))),
                key,
            );
        }
    }
    for (fault, kernel, key) in [
        ("short-loop", "float", "fp32"),
        ("short-loop", "local_", "local_bandwidth"),
        ("drop-group", "uint", "int32"),
        ("drop-group", "read_", "memory_bandwidth"),
        ("no-read", "stamp", "from_device"),
        ("no-write", "stamp", "to_device"),
    ] {
        assert_wrong(&faulty.failing(fault, kernel, key), key);
    }
}

#[test]
fn a_refused_queue_fails_the_first_test_and_skips_the_rest() {
    let Some(faulty) = Faulty::new(Driver::Pocl) else { return };
    let device = faulty.failing("queue", "", "runs,integers,fp32");
    assert_eq!(outcomes(&device)[..3], ["failed", "skipped", "skipped"]);
    assert_eq!(
        detail(&device["self_test"]["runs"]),
        "the driver returned CL_OUT_OF_HOST_MEMORY (-6) in clCreateCommandQueue"
    );
    assert_eq!(device["measurements"]["fp32"]["result"], "skipped");
}

#[test]
fn a_crash_a_reset_or_a_compiler_fault_costs_only_its_own_test() {
    let Some(faulty) = Faulty::new(Driver::Rusticl) else { return };
    for (fault, told) in [
        ("crash", "crashed (segmentation fault) while running a kernel. It said: lost the device"),
        ("reset", "CL_OUT_OF_RESOURCES"),
        ("compiler-crash", "crashed (segmentation fault) while building a kernel"),
        ("compiler-error", "no_such_function"),
    ] {
        let device = faulty.failing(fault, "test_integers", "runs,integers,atomics,launch_latency");
        let results = ["runs", "integers", "atomics"].map(|test| device["self_test"][test]["result"].clone());
        assert_eq!(results, ["passed", "failed", "passed"], "{fault}");
        assert!(detail(&device["self_test"]["integers"]).contains(told), "{}", device["self_test"]);
        assert!(device["measurements"]["launch_latency"]["value"].is_number());
    }
}

#[test]
fn a_hang_costs_its_own_test_and_three_end_the_run() {
    let Some(faulty) = Faulty::new(Driver::Oclgrind) else { return };
    let hanging = |kernel| {
        let only = ["--only", "runs,integers,local_memory,atomics", "--timeout", "5"];
        device(&run(&mut faulty.command("hang", kernel, &only)))["self_test"].take()
    };
    let results = |tests: &Value| {
        tests.as_object().unwrap().values().map(|it| it["result"].clone()).collect::<Vec<_>>()
    };
    let one = hanging("test_integers");
    assert_eq!(results(&one), ["passed", "failed", "passed", "passed"]);
    assert_eq!(detail(&one["integers"]), "the driver hung (no progress for 5 s) while running a kernel");
    assert_eq!(results(&hanging("")), ["failed", "failed", "failed", "skipped"]);
}

#[test]
fn an_interrupt_leaves_no_worker_behind() {
    let Some(faulty) = Faulty::new(Driver::Pocl) else { return };
    let note = faulty.machine.path("worker");
    let mut command = faulty.command("hang", "", &["--only", "runs"]);
    let mut clscope =
        command.env("FAULT_PID_FILE", &note).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let worker: u32 = eventually("the hang", || fs::read_to_string(&note).ok()?.trim().parse().ok());
    // To clscope alone. A terminal would send it to the worker too.
    assert_eq!(run(Command::new("sh").args(["-c", &format!("kill -INT {}", clscope.id())])).status, 0);
    assert!(!clscope.wait().unwrap().success());
    // A process that has ended has no program, even before it is reaped.
    eventually("the worker's end", || (!Path::new(&format!("/proc/{worker}/exe")).exists()).then_some(()));
}

#[test]
fn the_memory_test_covers_most_memory_and_names_a_bad_cell() {
    let Some(faulty) = Faulty::new(Driver::Pocl) else { return };
    let sound = run(&mut faulty.command("", "", &["--only", "copies", "--memory-test"]));
    assert_eq!(sound.status, 0, "{}", sound.stderr);
    // PoCL is limited to 1 GiB here.
    assert!(
        detail(&device(&sound)["self_test"]["memory"]).starts_with("6 patterns over 819."),
        "{}",
        sound.stdout
    );

    let test = faulty.failing("bad-cell", "write_pattern", "memory")["self_test"]["memory"].take();
    assert_eq!((&test["result"], &test["faults"][0]["offset"]), (&json!("failed"), &json!(4096)), "{test}");
    assert_eq!(test["faults"][0]["found"], 0xBAD);
    assert!(detail(&test).contains("from offset 0x1000 "), "{test}");
}

#[test]
fn the_memory_test_does_not_pass_when_its_checks_never_ran() {
    let Some(faulty) = Faulty::new(Driver::Oclgrind) else { return };
    let mut command = faulty.command("drop", "check_pattern", &["--only", "memory"]);
    let ran = run(command.env("OCLGRIND_GLOBAL_MEM_SIZE", "524288"));
    assert!(detail(&device(&ran)["self_test"]["memory"]).contains("failed on the device"), "{}", ran.stdout);
}

#[test]
fn under_a_tailoring_set_the_result_is_marked_and_a_false_claim_fails() {
    let Some(machine) = Machine::with(&[Driver::Rusticl]) else { return };
    let set = json!({"CPU": {"NAME": "Tern", "EXTENSIONS": "+cl_khr_fp16", "MAX_WORK_GROUP_SIZE": 8}});
    fs::write(machine.path("set.json"), set.to_string()).unwrap();
    let mut command = machine.clscope();
    command.arg("run").arg(machine.path("set.json")).args(["--", env!("CARGO_BIN_EXE_clscope")]);
    let ran = run(command.args([
        "--timeout",
        "120",
        "measure",
        "--format",
        "json",
        "--only",
        "fp16,local_memory,memory_bandwidth",
    ]));
    let device = device(&ran);
    assert_eq!((&device["tailored"], &device["measured"]["tailored"]), (&json!(true), &json!(true)));
    assert_eq!((ran.status, &device["self_test"]["fp16"]["result"]), (1, &json!("failed")));
    assert_eq!(device["self_test"]["local_memory"]["result"], "passed");
    assert!(device["measurements"]["memory_bandwidth"]["value"].is_number(), "{}", device["measurements"]);
}

#[test]
fn only_the_chosen_device_is_measured() {
    let Some(machine) = Machine::with(&[Driver::Rusticl, Driver::Oclgrind]) else { return };
    let profile = run(&mut measure(&machine, &["-d", "1:0", "--only", "runs"])).json();
    let tested: Vec<_> = devices(&profile).iter().map(|device| device.get("self_test").cloned()).collect();
    assert_eq!(tested, [None, Some(json!({"runs": {"result": "passed"}}))]);
    let wrong = run(&mut measure(&machine, &["-d", "7:0"]));
    assert_eq!(wrong.status, 2);
    assert!(wrong.stderr.contains("there is no device 7:0"), "{}", wrong.stderr);
    assert_eq!(run(&mut measure(&Machine::empty(), &[])).status, 1);
}
