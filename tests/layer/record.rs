//! `run --record` writes what a program used as its needs.

use super::strict::{PYTHON, with_pyopencl};
use super::*;

fn recording(bench: &Bench) -> Command {
    let mut command = bench.clscope();
    command.args(["run", "--record"]).arg(bench.machine.path("needs.json")).arg("--");
    command
}

/// The labels of the rules that decide.
fn recorded(bench: &Bench) -> Vec<String> {
    let needs: Value = serde_json::from_slice(&fs::read(bench.machine.path("needs.json")).unwrap()).unwrap();
    let deciding = needs["rules"].as_array().unwrap().iter().filter(|rule| rule["warning"] != true);
    deciding.map(|rule| rule["label"].as_str().unwrap().into()).collect()
}

fn record(bench: &Bench, names: &[&str]) -> Vec<String> {
    succeeded(run(recording(bench).arg(PYTHON).arg(common::fixture("strict_client.py")).args(names)));
    recorded(bench)
}

fn check(bench: &Bench, source: &str) -> i32 {
    run(bench.clscope().args(["check", source, "--needs"]).arg(bench.machine.path("needs.json"))).status
}

#[test]
fn what_was_used_is_a_need() {
    let Some(bench) = with_pyopencl(Bench::new(json!([]))) else { return };
    // The peak comes first, since the driver frees a kernel's buffer in its own time.
    let needs = record(
        &bench,
        &["memory_comes_back", "double", "long_atomics", "language_3", "image", "group", "svm"],
    );
    for need in [
        "fp64",
        "64_bit_atomics",
        "opencl >= 3.0",
        "images",
        "CL_DEVICE_IMAGE2D_MAX_WIDTH >= 640",
        "work_group_size >= 32",
        "local_memory >= 1200",
        "memory >= 600 MiB",
        "allocation >= 60 MiB",
        "svm_coarse",
    ] {
        assert!(needs.iter().any(|it| it.starts_with(need)), "{need} not in {needs:#?}");
    }
    assert_eq!((check(&bench, "live"), check(&bench, "ref:M4 Pro")), (0, 1));
}

#[test]
fn guarded_code_is_no_need() {
    let Some(bench) = with_pyopencl(Bench::new(json!([]))) else { return };
    let needs = record(&bench, &["guarded", "int_atomics", "stored_half"]);
    assert!(needs.iter().all(|need| need.contains(">=") && !need.contains("opencl")), "{needs:#?}");
    assert_eq!(check(&bench, "ref:M4 Pro"), 0);
    assert!(record(&bench, &["c11_atomics"]).contains(&"opencl >= 2.0".into()));
}

#[test]
fn a_device_meets_its_own_recording_and_a_refusal_is_a_gap() {
    let Some(bench) = with_pyopencl(Bench::new(json!([]))) else { return };
    record(&bench, &["language_2"]);
    assert_eq!(check(&bench, "live"), 0);
    let mut like = bench.clscope();
    like.args(["run", "--like", "ref:M4 Pro", "--record"]).arg(bench.machine.path("needs.json"));
    let ran = run(like.args(["--", PYTHON]).arg(common::fixture("strict_client.py")).arg("double"));
    assert!(ran.stderr.contains("Some of its calls were refused"), "{}", ran.stderr);
}

#[test]
fn children_count_and_a_crash_keeps_what_was_seen() {
    let Some(bench) = with_pyopencl(Bench::new(json!([]))) else { return };
    let script = format!("{PYTHON} \"$0\" double; {PYTHON} \"$0\" out_of_order; kill -SEGV $$");
    let ended =
        recording(&bench).args(["sh", "-c", &script]).arg(common::fixture("strict_client.py")).output();
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&ended.unwrap().status), Some(11));
    let needs = recorded(&bench);
    assert!(needs.contains(&"fp64".into()) && needs.contains(&"out_of_order_queues".into()), "{needs:#?}");
}

#[test]
fn no_run_is_wasted_and_no_file_is_lost() {
    let Some(bench) = Bench::new(json!([])) else { return };
    let witness = bench.machine.path("ran");
    for file in [bench.machine.path("no/folder.json"), bench.set.clone()] {
        assert_eq!(run(bench.run().arg("--record").arg(file).args(["--", "touch"]).arg(&witness)).status, 2);
    }
    assert!(!witness.exists());
    fs::write(bench.machine.path("needs.json"), "earlier").unwrap();
    let ran = run(recording(&bench).args(["sh", "-c", "exit 7"]));
    assert!(ran.status == 7 && ran.stderr.contains("used nothing that a device"), "{}", ran.stderr);
    assert_eq!(fs::read_to_string(bench.machine.path("needs.json")).unwrap(), "earlier");
}
