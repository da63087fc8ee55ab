//! A program fails under a strict run as it would on the device, and one that asks first still works.

use super::*;

pub const PYTHON: &str = "/usr/bin/python3";

/// Debian's package is for Debian's own interpreter.
pub fn with_pyopencl(bench: Option<Bench>) -> Option<Bench> {
    let found =
        Command::new(PYTHON).args(["-c", "import pyopencl"]).output().ok().filter(|ran| ran.status.success());
    needs("pyopencl", found).and(bench)
}

/// Runs `strict_client.py` on the names that `outcomes` start with.
#[track_caller]
fn assert_outcomes(mut clscope_run: Command, outcomes: &[&str]) -> Ran {
    let names = outcomes.iter().filter_map(|outcome| outcome.split(':').next());
    let ran =
        succeeded(run(clscope_run.args(["--", PYTHON]).arg(common::fixture("strict_client.py")).args(names)));
    assert_saw(&ran, outcomes);
    ran
}

fn like_m4(bench: &Bench) -> Command {
    let mut command = bench.clscope();
    command.args(["run", "--like", "ref:M4 Pro"]);
    command
}

fn strictly(bench: &Bench) -> Command {
    let mut command = bench.run();
    command.arg("--strict");
    command
}

#[test]
fn what_an_apple_m4_refuses_is_refused_and_explained_once() {
    let Some(bench) = with_pyopencl(Bench::new(json!([]))) else { return };
    // First without, which also fills the driver's cache of kernels.
    let before = [
        "double: 4",
        "long_atomics: 5",
        "language_3: 3",
        "svm: True",
        "out_of_order: True",
        "twenty_gib: True",
    ];
    assert_outcomes(bench.run(), &before);
    let ran = assert_outcomes(
        like_m4(&bench),
        &[
            "double: BUILD_PROGRAM_FAILURE",
            "conversion: BUILD_PROGRAM_FAILURE",
            "released_by_its_callback: BUILD_PROGRAM_FAILURE",
            "double_limit: BUILD_PROGRAM_FAILURE",
            "compiled_apart: COMPILE_PROGRAM_FAILURE",
            "long_atomics: BUILD_PROGRAM_FAILURE",
            "c11_atomics: BUILD_PROGRAM_FAILURE",
            "language_3: BUILD_PROGRAM_FAILURE",
            "svm: OUT_OF_RESOURCES",
            "out_of_order: INVALID_QUEUE_PROPERTIES",
            "twenty_gib: MEM_OBJECT_ALLOCATION_FAILURE",
            "newer_query: INVALID_VALUE",
            "newer_function: INVALID_OPERATION",
        ],
    );
    for explanation in [
        "clBuildProgram with CL_BUILD_PROGRAM_FAILURE: it asked for double precision, but the device has no cl_khr_fp64.",
        "it asked for 64-bit atomics",
        "it asked for -cl-std=CL3.0",
        "clSVMAlloc with null",
        "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE",
        "of global memory",
        "it asked for a function of OpenCL 2.1, but the platform has OpenCL 1.2.",
    ] {
        assert_eq!(ran.stderr.matches(explanation).count(), 1, "{explanation}\n{}", ran.stderr);
    }
}

#[test]
fn a_program_that_asks_first_gives_right_answers() {
    let Some(bench) = with_pyopencl(Bench::new(json!([]))) else { return };
    let ran = assert_outcomes(
        like_m4(&bench),
        &[
            "guarded: 4",
            "literal: 4",
            "own_conversion: 3",
            "redefined: 4",
            "version: 120120",
            "line: 3",
            "error_line: True",
            "int_atomics: 5",
            "image_kernel: built",
            "image: True",
            "own_source_and_options: True",
        ],
    );
    assert!(!ran.stderr.contains("refused"), "{}", ran.stderr);
}

#[test]
fn the_language_is_the_originals() {
    let Some(bench) = with_pyopencl(Bench::beside(&[Driver::Oclgrind], json!([]))) else { return };
    let like = |dump: &str| {
        let start =
            "Number of platforms  1\n  Platform Name   Acme\nNumber of devices   1\n  Device Name   Tern\n";
        fs::write(bench.machine.path("theirs.txt"), format!("{start}{dump}")).unwrap();
        let mut command = bench.clscope();
        command.args(["run", "--like"]).arg(bench.machine.path("theirs.txt"));
        command
    };
    let second = "  Device Version   OpenCL 2.1 Acme\n  Device OpenCL C Version   OpenCL C 2.0\n";
    let third = "  Device Version   OpenCL 3.0 Acme\n  Device OpenCL C Version   OpenCL C 1.2\n";
    assert_outcomes(like(second), &["language_2: 2", "platforms: 1"]);
    assert_outcomes(
        like(third),
        &["language_2: BUILD_PROGRAM_FAILURE", "c11_atomics: BUILD_PROGRAM_FAILURE"],
    );
}

#[test]
fn an_order_of_atomics_can_go() {
    let fields =
        json!({"OPENCL_C_FEATURES": [{"name": "__opencl_c_atomic_scope_device", "version": "3.0.0"}]});
    let Some(bench) = with_pyopencl(Bench::new(json!([{ "set": fields }]))) else { return };
    assert_outcomes(bench.run(), &["sequential: 7"]);
    let ran = assert_outcomes(strictly(&bench), &["sequential: BUILD_PROGRAM_FAILURE"]);
    assert!(ran.stderr.contains("sequentially consistent atomics"), "{}", ran.stderr);
}

#[test]
fn limits_hold_only_when_strict_and_memory_comes_back() {
    let fields = json!({
        "GLOBAL_MEM_SIZE": "1 GiB", "MAX_CONSTANT_BUFFER_SIZE": "64 KiB", "MAX_CONSTANT_ARGS": 2,
        "MAX_PARAMETER_SIZE": 256, "MEM_BASE_ADDR_ALIGN": 4096, "IMAGE_SUPPORT": false,
    });
    let Some(bench) = with_pyopencl(Bench::new(json!([{ "set": fields }]))) else { return };
    let plain =
        ["too_much_memory: True", "constant_size: None", "argument_size: None", "image_kernel: built"];
    assert!(!assert_outcomes(bench.run(), &plain).stderr.contains("refused"));
    assert_outcomes(
        strictly(&bench),
        &[
            "memory_comes_back: True",
            "too_much_memory: MEM_OBJECT_ALLOCATION_FAILURE",
            "constant_size: OUT_OF_RESOURCES",
            "constant_count: OUT_OF_RESOURCES",
            "argument_size: OUT_OF_RESOURCES",
            "within_limits: None",
            "sub_buffer: MISALIGNED_SUB_BUFFER_OFFSET",
            "image_kernel: BUILD_PROGRAM_FAILURE",
            "image: INVALID_OPERATION",
            "double: 4",
        ],
    );
}

#[test]
fn pipes_il_and_uneven_work_groups_can_go() {
    let Some(bench) = with_pyopencl(Bench::new(json!([]))) else { return };
    let Some(generous) = bench.machine.compile("generous_layer.c", &["-shared", "-fPIC"]) else { return };
    let with = |fields: Value, flags: &[&str], outcomes: &[&str]| {
        bench.write_set("set.json", json!([{ "set": fields }]));
        let mut command = bench.run();
        command.args(flags).env("OPENCL_LAYERS", &generous);
        assert_outcomes(command, outcomes).stderr
    };
    let none = json!({"PIPE_SUPPORT": false, "IL_VERSION": "", "NON_UNIFORM_WORK_GROUP_SUPPORT": false});
    with(none.clone(), &[], &["small_pipe: True", "older_il: True", "uneven_groups: 5"]);
    let refused = [
        "small_pipe: INVALID_OPERATION",
        "older_il: INVALID_OPERATION",
        "uneven_groups: INVALID_WORK_GROUP_SIZE",
        "even_groups: 5",
    ];
    let said = with(none, &["--strict"], &refused);
    for explanation in ["the device has no pipes", "a program in IL", "a work-group of 4 in a range of 7"] {
        assert_eq!(said.matches(explanation).count(), 1, "{explanation}\n{said}");
    }
    let less = json!({"PIPE_MAX_PACKET_SIZE": 64, "IL_VERSION": "SPIR-V_1.0"});
    let outcomes = [
        "small_pipe: True",
        "large_pipe: INVALID_PIPE_SIZE",
        "older_il: True",
        "newer_il: INVALID_VALUE",
        "uneven_groups: 5",
    ];
    with(less, &["--strict"], &outcomes);
}

#[test]
fn other_compilers_follow_too() {
    let gone = ["cl_khr_fp64", "cl_khr_fp16", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"];
    let rules =
        json!([{"match": {"platform": "Portable"}, "hide": true}, {"set": {"EXTENSIONS": {"remove": gone}}}]);
    for driver in [Driver::Oclgrind, Driver::Rusticl] {
        let Some(bench) = with_pyopencl(Bench::beside(&[driver], rules.clone())) else { return };
        let outcomes = [
            "double: BUILD_PROGRAM_FAILURE",
            "half: BUILD_PROGRAM_FAILURE",
            "stored_half: 15360",
            "defined_as_float: 4",
            "guarded: 4",
            "line: 3",
            "int_atomics: 5",
            "own_source_and_options: True",
        ];
        assert_outcomes(strictly(&bench), &outcomes);
    }
}

#[test]
fn only_the_originals_image_formats_are_offered() {
    let Some(bench) = with_pyopencl(Bench::new(json!([]))) else { return };
    let mut profile = run(bench.clscope().args(["show", "--format", "json"])).json();
    let formats =
        &mut profile["platforms"][0]["devices"][0]["image_formats"]["CL_MEM_OBJECT_IMAGE2D"]["CL_RGBA"];
    formats.as_object_mut().unwrap().remove("CL_FLOAT").unwrap();
    fs::write(bench.machine.path("theirs.json"), profile.to_string()).unwrap();
    let mut like = bench.clscope();
    like.args(["run", "--like"]).arg(bench.machine.path("theirs.json"));
    assert_outcomes(like, &["image: IMAGE_FORMAT_NOT_SUPPORTED", "double: 4"]);
}

#[test]
fn clinfo_and_hashcat_see_only_the_look_alike() {
    let Some(bench) = Bench::beside(&[Driver::Oclgrind], json!([])) else { return };
    let Some((clinfo, hashcat)) = needs_program("clinfo").zip(needs_program("hashcat")) else { return };
    let raw = succeeded(run(like_m4(&bench).arg("--").arg(clinfo).arg("--raw"))).stdout;
    assert_eq!(raw.matches("CL_DEVICE_NAME").count(), 1);
    assert!(
        raw.contains("Apple M4 Pro") && !raw.contains("CL_DEVICE_SVM") && !raw.contains("error -"),
        "{raw}"
    );
    let listing = succeeded(run(like_m4(&bench).arg("--").arg(hashcat).arg("-I"))).stdout;
    assert!(listing.contains("Apple M4 Pro") && !listing.contains("Oclgrind Simulator"), "{listing}");
}

#[test]
fn the_preview_marks_each_override() {
    let fields =
        json!({"NAME": "Tern", "MAX_WORK_GROUP_SIZE": 64, "EXTENSIONS": {"remove": ["cl_khr_fp64"]}});
    let Some(bench) = Bench::new(json!([{ "set": fields }])) else { return };
    let preview = succeeded(run(bench.run().arg("--preview"))).stdout;
    let mark =
        |start: &str, mark: &str| preview.lines().any(|line| line.contains(start) && line.contains(mark));
    assert!(
        mark("Tern", "only reported") && mark("64", "enforced") && mark("fp64", "enforced if strict"),
        "{preview}"
    );
}
