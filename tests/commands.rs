//! The commands, their output and their exit statuses.

mod common;

use std::fs;
use std::process::{Command, Stdio};

use common::{Driver, Machine, Ran, clscope, devices, fixture, run};
use serde_json::{Value, json};

fn on_bench(command: &str, arguments: &[&str]) -> Ran {
    run(clscope().arg(command).arg(fixture("profile-v1.json")).args(arguments))
}

#[test]
fn list_gives_one_line_per_device() {
    let ran = on_bench("list", &[]);
    let lines: Vec<&str> = ran.stdout.lines().collect();
    assert_eq!((ran.status, lines.len()), (0, 3));
    assert!(
        lines[0].starts_with("0:0  GPU  Falcon 900") && lines[0].contains("40 CU · 8 GiB"),
        "{}",
        lines[0]
    );
    assert!(lines[1].contains("≈ 32 GiB") && lines[2].contains("[tailored] [planned]"));
    assert_eq!(ran.stderr, "clscope: warning: The driver libtest.so is made up.\n");
    assert_eq!(on_bench("list", &["--format", "json"]).json()[1]["name"], "Heron 8-core");
}

#[test]
fn show_tells_values_failures_and_doubts_apart() {
    let text = on_bench("show", &[]).stdout;
    for part in [
        "8 GiB (8589934592 bytes)",
        "failed: CL_INVALID_VALUE (-30)",
        "(approximate)",
        "Mood: cheerful",
        "Bare platform has no devices",
    ] {
        assert!(text.contains(part), "no {part:?} in\n{text}");
    }
    let pipes = on_bench("show", &["--prop", "pipe-support"]).stdout;
    let states: Vec<&str> =
        pipes.lines().filter_map(|line| line.split("CL_DEVICE_PIPE_SUPPORT  ").nth(1)).collect();
    assert_eq!(states, ["No", "does not apply (needs OpenCL 3.0)", "unknown"]);
}

#[test]
fn show_narrows_to_a_device_and_a_property() {
    let profile =
        on_bench("show", &["--device", "0:1", "--prop", "CL_DEVICE_NAME", "--format", "json"]).json();
    assert_eq!(
        json!(devices(&profile)),
        json!([{"class": "CPU", "properties": {"CL_DEVICE_NAME": "Heron 8-core"}}])
    );
}

#[test]
fn wrong_calls_exit_with_2_and_say_why() {
    for (ran, words) in [
        (on_bench("show", &["--device", "9:9"]), "this source has 0:0, 0:1, 0:2"),
        (on_bench("show", &["--device", "first"]), "not a position"),
        (on_bench("show", &["--prop", "CL_DEVICE_NAEM"]), "did you mean CL_DEVICE_NAME?"),
        (on_bench("list", &["--timeout", "0"]), "above 0"),
        (on_bench("tailor", &["no-such-set.json"]), "cannot read no-such-set.json"),
        (run(clscope().args(["show", "."])), "cannot read ."),
    ] {
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
}

#[test]
fn properties_prints_the_catalogue() {
    let rows = run(clscope().args(["properties", "--format", "json"])).json();
    let named = |name| rows.as_array().unwrap().iter().find(|row| row["name"] == name).unwrap();
    assert_eq!(named("CL_DEVICE_VENDOR_ID")["code"], 0x1001);
    assert_eq!(named("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE")["scope"], "kernel");
    assert_eq!(run(clscope().arg("properties")).stdout.lines().count(), 2 * rows.as_array().unwrap().len());
}

#[test]
fn tailor_applies_sets_in_order_and_prints_receipts() {
    let scratch = Machine::empty();
    let utf16: Vec<u8> =
        "\u{FEFF}{\"gpu\": {\"id\": \"0x42\"}}\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(scratch.path("second.json"), utf16).unwrap();
    let sets = [fixture("set-v1.json"), scratch.path("second.json")];
    let sets = sets.each_ref().map(|path| path.to_str().unwrap());
    let text = on_bench("tailor", &sets).stdout;
    for part in [
        "Receipt for Stand-in",
        "0x8086 → 0x10de",
        "Rule 4 matched no device",
        "Receipt for second",
        "0x10de → 0x42",
    ] {
        assert!(text.contains(part), "no {part:?} in\n{text}");
    }
    let profile = on_bench("tailor", &[sets[0], sets[1], "--format", "json"]).json();
    assert_eq!(devices(&profile)[0]["properties"]["CL_DEVICE_VENDOR_ID"], 0x42);
    assert_eq!(devices(&profile)[0]["tailored"], true);
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let scratch = Machine::empty();
    let text =
        fs::read_to_string(fixture("profile-v1.json")).unwrap().replace("Falcon 900", "Fal\\u001b[2J\\ncon");
    fs::write(scratch.path("odd.json"), text).unwrap();
    for command in ["list", "show"] {
        let input = Stdio::from(fs::File::open(scratch.path("odd.json")).unwrap());
        let printed = run(clscope().args([command, "-"]).stdin(input)).stdout;
        assert!(printed.contains("Fal\\u{1b}[2J\\ncon") && !printed.contains('\x1b'));
    }
}

#[test]
fn a_live_machine_is_saved_and_reopened_with_nothing_lost() {
    let Some(machine) = Machine::with(&[Driver::Pocl, Driver::Rusticl, Driver::Clover, Driver::Oclgrind])
    else {
        return;
    };
    let file = machine.path("machine.json");
    let saved = run(machine.clscope().args(["show", "--format", "json", "--timeout", "60", "-o"]).arg(&file));
    assert_eq!((saved.status, saved.stdout.as_str(), saved.stderr.as_str()), (0, "", ""));
    let reopened = run(clscope().arg("show").arg(&file).args(["--format", "json"]));
    assert_eq!(reopened.stdout, fs::read_to_string(&file).unwrap());
    let profile: Value = reopened.json();
    assert_eq!((profile["platforms"].as_array().unwrap().len(), devices(&profile).len()), (4, 3));
}

#[test]
fn with_no_display_the_devices_are_listed() {
    let Some(machine) = Machine::with(&[Driver::Oclgrind]) else { return };
    let ran = run(&mut machine.clscope());
    assert_eq!(ran.status, 0);
    assert!(ran.stdout.contains("Oclgrind Simulator") && ran.stderr.contains("here are the devices as text"));
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_file_whole() {
    let scratch = Machine::empty();
    let file = scratch.path("vendors/old.json");
    fs::write(&file, "precious").unwrap();
    // A file size limit fails the write part-way, as a full disk does, and binds root too.
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 1; exec \"$0\" properties -o \"$1\"",
        env!("CARGO_BIN_EXE_clscope"),
    ]);
    let ran = run(limited.arg(&file));
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("cannot write") && ran.stderr.contains("old.json"), "{}", ran.stderr);
    assert_eq!(fs::read_to_string(&file).unwrap(), "precious");
    assert_eq!(fs::read_dir(scratch.path("vendors")).unwrap().count(), 1, "a temporary file was left behind");
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_gives_a_message_and_leaves_the_old_file_whole() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65534;

    let scratch = Machine::empty();
    let (file, program) = (scratch.path("vendors/old.json"), scratch.path("clscope"));
    fs::write(&file, "precious").unwrap();
    assert_eq!(run(Command::new("cp").arg(env!("CARGO_BIN_EXE_clscope")).arg(&program)).status, 0);
    for (path, mode) in [(scratch.path(""), 0o755), (file.clone(), 0o666), (scratch.path("vendors"), 0o555)] {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    }
    let mut command = Command::new(program);
    // Permissions do not bind root.
    if fs::metadata(&file).unwrap().uid() == 0 {
        command.uid(NOBODY).gid(NOBODY);
    }
    let ran = run(command.args(["properties", "-o"]).arg(&file));
    fs::set_permissions(scratch.path("vendors"), fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("Permission denied"), "{}", ran.stderr);
    assert_eq!(fs::read_to_string(&file).unwrap(), "precious");
}

#[test]
fn verbose_tells_each_step_with_its_time_and_outcome() {
    let machine = Machine::empty();
    let mut command = machine.clscope();
    command
        .args(["tailor", "--verbose", "live"])
        .arg(fixture("set-v1.json"))
        .arg("-o")
        .arg(machine.path("out"));
    let told = run(&mut command).stderr;
    let is_timed = |line: &&str| line.split(' ').nth(1).is_some_and(|time| time.matches(':').count() == 2);
    let steps: Vec<&str> = told.lines().filter(is_timed).filter_map(|line| line.split(' ').nth(2)).collect();
    assert_eq!(steps, ["import", "probe", "apply", "save"], "{told}");
    assert!(told.contains("this machine: 0 devices"), "{told}");
}
