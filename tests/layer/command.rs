//! `clscope run` itself: statuses, notes, exported lines and the unpacked files.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;

use super::*;

fn renaming() -> Option<(Bench, PathBuf)> {
    let bench = Bench::new(json!([{"match": {"name": "pthread"}, "set": {"NAME": "Tern"}}]))?;
    let client = bench.client()?;
    Some((bench, client))
}

/// Runs the client from a script that starts with these lines, and without clscope.
fn after_lines(bench: &Bench, lines: &str, client: &Path, task: &str) -> Command {
    let mut shell = bench.prepare(Command::new("sh"));
    shell.arg("-uc").arg(format!("{lines}exec \"$0\" {task}")).arg(client);
    shell
}

#[test]
fn the_programs_status_signal_and_arguments_are_its_own() {
    let Some(bench) = Bench::new(json!([])) else { return };
    let ran =
        run(bench.run().args(["--", "sh", "-c", "printf '%s|' \"$@\"; exit 42", "sh", "--env", "a b", "$x"]));
    assert_eq!((ran.status, ran.stdout.as_str(), ran.stderr.as_str()), (42, "--env|a b|$x|", ""));
    let killed = bench.run().args(["--", "sh", "-c", "kill -TERM $$"]).status().unwrap();
    assert_eq!(killed.signal(), Some(15));

    let missing = run(bench.run().arg("--").arg(bench.machine.path("absent")));
    assert!(missing.status == 2 && missing.stderr.contains("cannot start"), "{}", missing.stderr);
    assert_eq!(run(&mut bench.run()).status, 2);
}

#[test]
fn notes_say_what_the_program_will_not_get() {
    let rules = json!([
        {"match": {"class": "CPU"}, "set": {"GLOBAL_MEM_SIZE": "1 TiB", "SPIRV_EXTENSIONS": "+a"}},
        {"match": {"class": "NPU"}, "init": {"ID": 4105}},
        {"match": {"name": "absent"}, "hide": true},
    ]);
    let Some(bench) = Bench::new(rules) else { return };
    let notes = bench.under_layer("true", &[]).stderr;
    for note in
        ["(NPU) is planned: it exists only in profiles", "caution, the hardware has", "NACK", "rule 3"]
    {
        assert!(notes.contains(note), "{note} not in {notes}");
    }
    assert_eq!(run(bench.run().args(["--quiet", "--", "true"])).stderr, "");
}

#[test]
fn without_layers_or_platforms_the_program_is_not_started() {
    let Some(bench) = Bench::beside(&[Driver::Oclgrind], json!([])) else { return };
    // Oclgrind's runtime can stand in for the loader, and knows nothing of layers.
    let no_layers = ("OPENCL_DYLIB_PATH", "/usr/lib/oclgrind/liboclgrind-rt.so".into());
    let no_drivers = ("OCL_ICD_VENDORS", bench.machine.path(""));
    for ((name, value), cause) in [(no_layers, "does not load layers"), (no_drivers, "no OpenCL platform")] {
        let ran = run(bench.run().env(name, value).args(["--", "echo", "started"]));
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
fn another_layer_stays_at_work() {
    let Some((bench, client)) = renaming() else { return };
    let Some(other) = bench.machine.compile("other_layer.c", &["-shared", "-fPIC"]) else { return };
    let direct = run(bench.run().env("OPENCL_LAYERS", &other).arg("--").arg(&client).arg("identity"));
    let lines = run(bench.run().arg("--env")).stdout;
    let scripted = run(after_lines(&bench, &lines, &client, "identity").env("OPENCL_LAYERS", &other));
    for ran in [direct, scripted] {
        assert_saw(&ran, &["name=Tern", "clock=1234"]);
    }
}

#[test]
fn sets_apply_in_order_also_when_one_run_is_inside_another() {
    let Some((bench, client)) = renaming() else { return };
    let second = bench.write_set("second.json", json!([{"match": {"name": "Tern"}, "set": {"ID": 7}}]));
    let (mut together, mut nested) = (bench.run(), bench.run());
    nested.args(["--", env!("CARGO_BIN_EXE_clscope"), "run"]);
    for command in [&mut together, &mut nested] {
        assert_saw(&run(command.arg(&second).arg("--").arg(&client).arg("identity")), &["name=Tern", "id=7"]);
    }
}

#[test]
fn exported_lines_find_the_device_in_a_new_place_whatever_the_folder_is_called() {
    let Some((bench, client)) = renaming() else { return };
    let data = bench.machine.path("it's \"$HOME\" `id` é\\");
    let lines = succeeded(run(bench.run().env("CLSCOPE_DATA_DIR", &data).arg("--env"))).stdout;
    assert!(data.join("layer").is_dir());
    let ran = run(after_lines(&bench, &lines, &client, "lists").env("POCL_DEVICES", "basic pthread"));
    let listed = ran.stdout.lines().find(|line| line.starts_with("first all=")).unwrap();
    assert!(listed.starts_with("first all=basic") && listed.ends_with(",Tern"), "{listed}");
}

#[test]
fn the_files_are_private_and_mended_and_their_loss_is_not_silent() {
    let Some((bench, client)) = renaming() else { return };
    let plain = run(bench.run().args(["--env", "--shell", "plain"])).stdout;
    let variables: Vec<(&str, &str)> = plain.lines().filter_map(|line| line.split_once('=')).collect();
    let folder = bench.machine.path("data/layer");
    let others_may = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o077;
    assert_eq!([&*folder, variables[0].1.as_ref(), variables[1].1.as_ref()].map(others_may), [0; 3]);

    fs::write(variables[1].1, "damaged").unwrap();
    let ran = run(bench.prepare(Command::new(&client)).envs(variables.clone()).arg("identity"));
    assert!(ran.status == 0 && ran.stderr.contains("NOT tailored"), "{}", ran.stderr);

    fs::write(variables[0].1, "damaged").unwrap();
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
    assert_saw(&bench.under_layer(&client, &["identity"]), &["name=Tern"]);
    assert_eq!(others_may(&folder), 0);
}

#[test]
fn a_data_folder_that_will_not_do_gives_way_to_a_spare() {
    let Some(bench) = Bench::new(json!([])) else { return };
    let open = bench.machine.path("open");
    fs::create_dir(&open).unwrap();
    fs::set_permissions(&open, fs::Permissions::from_mode(0o777)).unwrap();
    for data in [&open, &bench.set, &bench.machine.path("a:b")] {
        let lines = succeeded(run(bench.run().env("CLSCOPE_DATA_DIR", data).arg("--env"))).stdout;
        assert!(!lines.contains("/layer/"), "{lines}");
    }
    let ran = run(bench.run().env("CLSCOPE_DATA_DIR", &open).env("TMPDIR", &open).arg("--env"));
    assert!(ran.status == 2 && ran.stderr.contains("no private folder"), "{}", ran.stderr);
}
