//! The Doctor on set-ups that are really broken. Those that need other hardware are in `src/doctor/tests`.
#![cfg(target_os = "linux")]

mod common;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use common::{Driver, Machine, run};
use serde_json::{Value, json};

const SOUND: [&str; 2] = ["-DFAULT=NONE", "-DPLACE=0"];

struct Visit(Value);

fn visit(command: &mut Command) -> Visit {
    visit_with_timeout(command, "120")
}

fn visit_with_timeout(command: &mut Command, seconds: &str) -> Visit {
    let ran = run(command.args(["doctor", "--format", "json", "--timeout", seconds]));
    let diagnosis = ran.json();
    assert_eq!(ran.status, i32::from(diagnosis["healthy"] != true), "{}", ran.stdout);
    assert_eq!(ran.stderr, "");
    Visit(diagnosis)
}

impl Visit {
    fn findings(&self) -> impl Iterator<Item = &Value> {
        self.0["findings"].as_array().unwrap().iter()
    }

    fn finding(&self, id: &str) -> &Value {
        self.findings()
            .find(|finding| finding["id"] == id)
            .unwrap_or_else(|| panic!("no {id} in {:#}", self.0))
    }

    /// The finding is there with these words in it, its link is broken, and no other finding is of a driver.
    fn breaks(&self, link: &str, id: &str, words: &[&str]) -> &Value {
        let finding = self.finding(id);
        assert_eq!(json!([finding["link"], finding["severity"]]), json!([link, "broken"]), "{finding:#}");
        for word in words {
            assert!(finding.to_string().contains(word), "no {word:?} in {finding:#}");
        }
        let chain = self.0["chain"].as_array().unwrap();
        assert_eq!(chain.iter().find(|it| it["link"] == link).unwrap()["state"], "broken");
        let others = self.findings().filter(|it| it["severity"] == "broken" && it["drivers"] != json!([]));
        assert!(others.into_iter().all(|other| other == finding), "{:#}", self.0);
        assert_eq!(self.0["healthy"], false);
        finding
    }
}

/// A sound driver, and one that is built with these flags.
fn pair(flags: &[&str]) -> Option<(Machine, PathBuf)> {
    let machine = Machine::empty();
    machine.install("sound", machine.build("sound", &SOUND)?.to_str()?);
    let rival = format!("-DRIVAL={:?}", machine.path("libsound.so"));
    let library = machine.build("unruly", &[flags, &[&rival, "-ldl"]].concat())?;
    machine.install("unruly", library.to_str()?);
    Some((machine, library))
}

/// Runs the finding's command as a user would, and then the Doctor in the same shell.
fn cures(machine: &Machine, finding: &Value, variables: &[(&str, &str)]) {
    let script = format!("{{ {}; }} >/dev/null && exec \"$0\" \"$@\"", finding["command"].as_str().unwrap());
    let mut shell = machine.prepare(Command::new("sh"));
    shell.envs(variables.iter().copied()).current_dir(machine.path(""));
    let after = visit(shell.args(["-c", &script, env!("CARGO_BIN_EXE_clscope")]));
    assert_eq!(after.0["healthy"], true, "{:#}", after.0);
    assert!(after.findings().all(|it| it["title"] != finding["title"]), "{:#}", after.0);
}

#[test]
fn real_drivers_get_no_alarm_and_nothing_is_left_behind() {
    let Some(machine) = Machine::with(&[Driver::Pocl, Driver::Rusticl, Driver::Clover, Driver::Oclgrind])
    else {
        return;
    };
    let home = machine.path("home");
    fs::create_dir(&home).unwrap();
    let mut command = machine.clscope();
    let seen = visit(command.envs(["HOME", "XDG_CACHE_HOME", "TMPDIR"].map(|name| (name, &home))));
    assert_eq!(seen.0["healthy"], true, "{:#}", seen.0);
    assert!(seen.0["usable_devices"].as_u64() >= Some(3));
    let row = |name: &str| {
        seen.0["drivers"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone()
    };
    assert_eq!(seen.0["usable_gpus"], 0, "a simulator is no GPU");
    for name in ["Oclgrind", "Portable Computing Language", "Clover"] {
        assert_eq!(row(name)["state"], "fine");
    }
    assert_eq!(seen.0["chain"][6]["summary"], "3 of 3 gave the right answer");
    assert_eq!(fs::read_dir(home).unwrap().count(), 0);
}

#[test]
fn no_loader_and_no_entries_stop_the_chain_there() {
    let machine = Machine::empty();
    let seen = visit(&mut machine.clscope());
    seen.breaks("entry", "no-entries", &["OCL_ICD_VENDORS"]);
    assert_eq!(seen.0["chain"][3]["state"], "not_checked");

    // The dynamic linker stops at the first file of that name, even if it is no library.
    fs::write(machine.path("libOpenCL.so.1"), "").unwrap();
    visit(machine.clscope().env("LD_LIBRARY_PATH", machine.path(""))).breaks(
        "loader",
        "no-loader",
        &["too short"],
    );
}

#[test]
fn a_missing_library_is_named_and_the_fix_works_whatever_the_entry_is_called() {
    let Some((machine, _)) = pair(&SOUND) else { return };
    machine.install("it's $(touch x) `y` \"z\"", "libgone.so.1");
    let seen = visit(&mut machine.clscope());
    let finding = seen.breaks("library", "library-missing", &["libgone.so.1", "No such file"]);
    let row = &seen.0["drivers"][0];
    assert_eq!(json!([row["reached"], row["fault"], row["state"]]), json!(["entry", "library", "broken"]));
    assert_eq!(seen.0["usable_devices"], 4);
    cures(&machine, finding, &[]);
    assert!(!machine.path("x").exists());
}

#[test]
fn a_missing_dependency_is_told_from_a_missing_library() {
    let machine = Machine::empty();
    let Some(needed) = machine.build("needed", &[SOUND[0], SOUND[1], "-Wl,-soname,libneeded.so"]) else {
        return;
    };
    let library =
        machine.build("needy", &[SOUND[0], SOUND[1], "-Wl,--no-as-needed", needed.to_str().unwrap()]);
    machine.install("needy", library.unwrap().to_str().unwrap());
    let beside = visit(&mut machine.clscope());
    cures(&machine, beside.breaks("library", "dependency-missing", &["libneeded.so exists"]), &[]);
    fs::remove_file(needed).unwrap();
    visit(&mut machine.clscope()).breaks("library", "dependency-missing", &["needy.icd needs libneeded.so"]);
}

#[test]
fn a_library_for_another_processor_is_not_called_missing() {
    let Some((machine, library)) = pair(&SOUND) else { return };
    let built = fs::read(&library).unwrap();
    // The class and machine fields of the ELF header.
    for (class, number, words) in [(2, 22, "machine type 22"), (1, 40, "32-bit Arm")] {
        let mut bytes = built.clone();
        (bytes[4], bytes[18]) = (class, number);
        fs::write(&library, bytes).unwrap();
        visit(&mut machine.clscope()).breaks("library", "wrong-architecture", &[words]);
    }
}

#[test]
fn entries_and_files_that_are_no_driver_are_each_explained() {
    let Some((machine, library)) = pair(&SOUND) else { return };
    let library = library.to_str().unwrap();
    fs::write(machine.path("libcut.so"), "cut").unwrap();
    for (content, link, id, is_curable) in [
        ("", "entry", "entry-unreadable", true),
        (&format!("{library}\r"), "entry", "entry-stray-characters", true),
        ("libm.so.6", "library", "not-a-driver", true),
        (machine.path("libcut.so").to_str().unwrap(), "library", "library-unloadable", false),
    ] {
        let _ = fs::remove_file(machine.path("vendors/unruly.icd.off"));
        machine.install("unruly", content);
        let seen = visit(&mut machine.clscope());
        let finding = seen.breaks(link, id, &["unruly.icd"]);
        if is_curable {
            cures(&machine, finding, &[]);
        }
    }
}

#[test]
fn a_driver_that_crashes_hangs_or_fails_is_blamed_alone() {
    for (fault, place, link, id, words, usable) in [
        (
            "ABORT",
            "ON_LOAD",
            "library",
            "driver-crashes",
            &["option registered twice", "no device is listed"][..],
            2,
        ),
        ("HANG", "ON_LOAD", "library", "driver-hangs", &["no progress for 4 s"], 2),
        ("CRASH", "IN_LISTING", "platform", "driver-crashes", &["clGetDeviceIDs"], 2),
        ("REFUSE", "IN_LISTING", "platform", "driver-fails", &["CL_OUT_OF_HOST_MEMORY"], 2),
        ("CRASH", "0x1002", "device", "driver-crashes", &["CL_DEVICE_MAX_COMPUTE_UNITS"], 4),
        ("CRASH", "IN_BUILD", "device", "driver-crashes", &["clBuildProgram"], 3),
    ] {
        let Some((machine, _)) = pair(&[&format!("-DFAULT={fault}"), &format!("-DPLACE={place}")]) else {
            return;
        };
        let seen = visit_with_timeout(&mut machine.clscope(), if fault == "HANG" { "4" } else { "120" });
        let finding = seen.breaks(link, id, words);
        assert_eq!(json!([finding["drivers"], seen.0["usable_devices"]]), json!([[1], usable]));
        cures(&machine, finding, &[]);
    }
}

#[test]
fn a_device_that_refuses_work_does_not_count() {
    let Some((machine, _)) = pair(&["-DFAULT=REFUSE", "-DPLACE=IN_CONTEXT"]) else { return };
    let seen = visit(&mut machine.clscope());
    assert_eq!(seen.finding("device-unusable")["title"], "Unruly GPU is listed, but cannot be used");
    assert_eq!(json!([seen.0["healthy"], seen.0["usable_devices"]]), json!([true, 3]));
}

#[test]
fn a_device_that_gives_a_context_and_no_queue_is_broken_even_beside_one_that_works() {
    let Some((machine, library)) = pair(&["-DFAULT=REFUSE", "-DPLACE=IN_QUEUE"]) else { return };
    let words = ["Unruly GPU does not run a kernel", "CL_OUT_OF_HOST_MEMORY", "clCreateCommandQueue"];
    let seen = visit(&mut machine.clscope());
    seen.breaks("kernel", "kernel-fails", &words);
    let rows = seen.0["drivers"].as_array().unwrap().iter();
    let rows: Vec<Value> =
        rows.map(|row| json!([row["reached"], row["runs_a_kernel"], row["fault"]])).collect();
    assert_eq!(rows, [json!(["device", true, null]), json!(["device", false, "kernel"])]);
    assert_eq!(seen.0["chain"][6]["summary"], "3 of 4 gave the right answer");
    assert_eq!(seen.0["usable_devices"], 3);

    // As on Windows, where the loader cannot be told to load one driver alone.
    let shared = visit(Machine::empty().clscope().env("OPENCL_DYLIB_PATH", library));
    shared.breaks("kernel", "kernel-fails", &words);
}

#[test]
fn a_layer_that_loses_or_spoils_work_is_blamed_and_the_driver_is_not() {
    let Some(machine) = Machine::with(&[Driver::Oclgrind]) else { return };
    let Some(layer) = machine.faulty_layer() else { return };
    for (fault, words) in [
        ("queue", "clCreateCommandQueue"),
        ("drop", "wrong or missing"),
        ("corrupt", "wrong or missing"),
        ("crash", "while running a kernel. It said: lost the device"),
        ("hang", "no progress for 15 s"),
    ] {
        let faulty = [("OPENCL_LAYERS", layer.to_str().unwrap()), ("FAULT", fault)];
        let seen =
            visit_with_timeout(machine.clscope().envs(faulty), if fault == "hang" { "15" } else { "120" });
        let finding = seen.breaks("loader", "loader-fault", &["keeps kernels from working", words]);
        assert_eq!(
            json!([seen.0["drivers"][0]["state"], seen.0["chain"][6]["state"]]),
            json!(["fine", "fine"])
        );
        cures(&machine, finding, &faulty);
    }
}

#[test]
fn a_machine_with_only_its_processor_says_so_and_keeps_its_exit_status() {
    let Some(machine) = Machine::with(&[Driver::Pocl]) else { return };
    let seen = visit(&mut machine.clscope());
    assert!(seen.0["verdict"].as_str().unwrap().starts_with("1 usable device, but no GPU."), "{:#}", seen.0);
    assert_eq!(json!([seen.0["healthy"], seen.0["usable_gpus"]]), json!([true, 0]));
    assert_eq!(json!([seen.0["chain"][6]["link"], seen.0["chain"][6]["state"]]), json!(["kernel", "fine"]));
}

#[test]
fn a_driver_that_fails_only_beside_another_is_traced_to_that_one() {
    for (fault, id, title, drivers) in [
        ("REFUSE", "driver-vanishes", "Unruly vanishes beside Unruly", json!([2])),
        ("ABORT", "drivers-clash", "Unruly and Unruly crash when loaded together", json!([1, 2])),
    ] {
        let Some((machine, _)) = pair(&[&format!("-DFAULT={fault}"), "-DPLACE=BESIDE_RIVAL"]) else { return };
        let Some(bystander) = Driver::Oclgrind.library() else { return };
        machine.install("bystander", &bystander);
        let seen = visit(&mut machine.clscope());
        let finding = seen.breaks("platform", id, &[]);
        assert_eq!(json!([finding["title"], finding["drivers"]]), json!([title, drivers]));
        cures(&machine, finding, &[]);
    }
}

#[test]
fn rusticl_is_switched_on_by_the_fix_whatever_its_variable_was() {
    let Some(machine) = Machine::with(&[Driver::Rusticl]) else { return };
    let seen = visit(machine.clscope().env_remove("RUSTICL_ENABLE"));
    let finding = seen.breaks("device", "rusticl-off", &["export RUSTICL_ENABLE="]);
    cures(&machine, finding, &[("RUSTICL_ENABLE", "")]);
    for (value, title) in [
        ("1", "names no Mesa driver"),
        ("LLVMPIPE", "names no Mesa driver"),
        ("iris;llvmpipe", "names no Mesa driver"),
        ("panfrost, llvmpipe", "names no device"),
        ("llvmpipe:1", "names no device"),
    ] {
        let variables = [("RUSTICL_ENABLE", value)];
        let seen = visit(machine.clscope().envs(variables));
        let finding = seen.breaks("device", "rusticl-off", &[title, &format!("RUSTICL_ENABLE={value}")]);
        cures(&machine, finding, &variables);
    }
}

#[test]
fn a_known_drivers_missing_library_gets_reinstalling_first_and_setting_aside_second() {
    let Some((machine, _)) = pair(&SOUND) else { return };
    machine.install("nvidia", machine.path("libnvidia-opencl.so.1").to_str().unwrap());
    let seen = visit(&mut machine.clscope());
    let finding = seen.breaks("library", "library-missing", &["Reinstall NVIDIA's OpenCL driver"]);
    assert!(!finding["command"].to_string().contains("mv -i"), "{finding:#}");
    let text = run(machine.clscope().args(["doctor", "--timeout", "120"])).stdout;
    assert!(text.find("Reinstall NVIDIA").unwrap() < text.find("mv -i").unwrap(), "{text}");
    cures(&machine, &json!({"command": finding["otherwise"]["command"], "title": finding["title"]}), &[]);
}

/// Builds a libstdc++ that has none of the symbols, and of the symbol versions either the first or none.
fn old_cpp_library(machine: &Machine, folder: &str, has_versions: bool) -> Option<String> {
    fs::create_dir(machine.path(folder)).unwrap();
    let (library, versions) = (machine.path(folder).join("libstdc++.so.6"), machine.path("versions"));
    fs::write(&versions, "GLIBCXX_3.4 { global: *; };").unwrap();
    let mut compiler = Command::new(common::needs_program("cc")?);
    compiler.args(["-shared", "-Wl,-soname,libstdc++.so.6", "-xc", "/dev/null", "-o"]).arg(&library);
    compiler.args(has_versions.then(|| format!("-Wl,--version-script={}", versions.display())));
    assert_eq!(run(&mut compiler).status, 0);
    Some(library.to_str()?.into())
}

#[test]
fn a_variable_that_gives_real_drivers_an_old_library_is_named_with_the_file() {
    let Some(machine) = Machine::with(&[Driver::Rusticl, Driver::Oclgrind]) else { return };
    let Some(old) = old_cpp_library(&machine, "old env", true) else { return };
    let Some(bare) = old_cpp_library(&machine, "bare", false) else { return };
    let Some(preloaded) = old_cpp_library(&machine, "preloaded", true) else { return };
    let [harmless, old_folder, bare_folder] =
        ["vendors", "old env", "bare"].map(|it| machine.path(it).display().to_string());
    for (variable, value, file, command) in [
        (
            "LD_LIBRARY_PATH",
            format!("{harmless}:{old_folder}"),
            &old,
            format!("export LD_LIBRARY_PATH={harmless}"),
        ),
        ("LD_LIBRARY_PATH", format!("{bare_folder}:{old_folder}"), &bare, "unset LD_LIBRARY_PATH".into()),
        ("LD_PRELOAD", preloaded.clone(), &preloaded, "unset LD_PRELOAD".into()),
    ] {
        let variables = [(variable, value.as_str())];
        let seen = visit(machine.clscope().envs(variables));
        let finding = seen.breaks("library", "library-shadowed", &[variable, &format!("gets {file}")]);
        assert_eq!(json!([finding["drivers"], finding["command"]]), json!([[0, 1], command]));
        cures(&machine, finding, &variables);
    }
}

#[test]
fn a_library_path_that_does_no_harm_is_not_blamed_for_a_broken_driver() {
    let Some((machine, _)) = pair(&["-DFAULT=CRASH", "-DPLACE=ON_LOAD"]) else { return };
    visit(machine.clscope().env("LD_LIBRARY_PATH", machine.path(""))).breaks(
        "library",
        "driver-crashes",
        &[],
    );
}

#[test]
fn two_entries_for_one_library_are_found_under_any_of_its_names() {
    let Some(library) = Driver::Oclgrind.library() else { return };
    for is_linked in [false, true] {
        let Some(machine) = Machine::with(&[Driver::Oclgrind]) else { return };
        let link = machine.path("libother-name.so");
        std::os::unix::fs::symlink(&library, &link).unwrap();
        machine.install("twice", if is_linked { link.to_str().unwrap() } else { &library });
        let seen = visit(&mut machine.clscope());
        let finding = seen.finding("duplicate-entry");
        assert_eq!(
            json!([finding["severity"], seen.0["healthy"], seen.0["usable_devices"]]),
            json!(["caution", true, 1])
        );
        assert!(
            ["Oclgrind.icd", "twice.icd", "2 platforms"].iter().all(|it| finding.to_string().contains(it))
        );
        cures(&machine, finding, &[]);
    }
}

#[test]
fn a_dump_with_no_platform_gets_the_likely_causes_and_the_command_to_run_there() {
    let machine = Machine::empty();
    let dump = machine.path("pasted.txt");
    fs::write(&dump, "Number of platforms                               0\n").unwrap();
    let tells =
        |text: &str| text.contains("No OpenCL driver is installed") && text.contains("markdown --anonymous");
    for command in ["list", "show", "check"] {
        let ran = run(machine.clscope().arg(command).arg(&dump));
        assert!(ran.status == 1 && tells(&ran.stderr), "{}", ran.stderr);
    }
    assert!(tells(&run(machine.clscope().args(["show", "--format", "markdown"]).arg(&dump)).stdout));
}

#[test]
fn variables_that_cost_pocl_its_device_are_named() {
    let Some(machine) = Machine::with(&[Driver::Pocl]) else { return };
    let hiding = [("POCL_DEVICES", "none")];
    let seen = visit(machine.clscope().envs(hiding));
    cures(&machine, seen.breaks("device", "devices-hidden", &["POCL_DEVICES=none"]), &hiding);

    let under_a_file = machine.path("vendors/Pocl.icd/cache");
    visit(machine.clscope().env("POCL_CACHE_DIR", under_a_file)).breaks(
        "device",
        "platform-empty",
        &["cache"],
    );
    visit(&mut Machine::empty().clscope()).breaks(
        "entry",
        "entries-hidden",
        &["pocl.icd", "unset OCL_ICD_VENDORS"],
    );
}

#[test]
fn layers_that_are_missing_or_crash_are_not_blamed_on_drivers() {
    let Some((machine, library)) = pair(&["-DFAULT=CRASH", "-DPLACE=ON_LOAD"]) else { return };
    machine.install("unruly", machine.path("libsound.so").to_str().unwrap());
    let seen = visit(machine.clscope().env("OPENCL_LAYERS", machine.path("libgone.so")));
    assert_eq!(
        json!([seen.finding("layer-missing")["severity"], seen.0["healthy"]]),
        json!(["caution", true])
    );
    let layers = [("OPENCL_LAYERS", library.to_str().unwrap())];
    cures(
        &machine,
        visit(machine.clscope().envs(layers)).breaks("loader", "loader-fault", &["layer"]),
        &layers,
    );
}

#[test]
fn a_loader_that_crashes_by_itself_is_not_blamed_on_drivers() {
    let Some((machine, library)) = pair(&["-DFAULT=CRASH", "-DPLACE=ON_LOAD"]) else { return };
    visit(machine.clscope().env("OPENCL_DYLIB_PATH", library)).breaks(
        "loader",
        "loader-fault",
        &["Reinstall"],
    );
}

#[test]
fn an_empty_list_leads_to_the_doctor() {
    assert!(run(Machine::empty().clscope().arg("list")).stderr.contains("`clscope doctor`"));
}

#[test]
fn an_active_conda_environment_with_its_own_loader_is_pointed_out() {
    let Some(machine) = Machine::with(&[Driver::Pocl]) else { return };
    ["conda-meta", "lib", "etc/OpenCL/vendors"]
        .iter()
        .for_each(|it| fs::create_dir_all(machine.path(it)).unwrap());
    let in_conda =
        || visit(machine.clscope().env_remove("OCL_ICD_VENDORS").env("CONDA_PREFIX", machine.path("")));
    // CUDA's package brings a loader too, which reads the system's entries.
    let loader = machine.path("lib/libOpenCL.so.1");
    fs::write(&loader, "\0/etc/OpenCL/vendors/\0OCL_ICD_FILENAMES\0").unwrap();
    assert!(in_conda().findings().all(|finding| finding["id"] != "conda-loader"));
    let folder = machine.path("etc/OpenCL/vendors");
    fs::write(&loader, format!("\0{}\0OCL Icd free software\0", folder.display())).unwrap();
    assert!(in_conda().finding("conda-loader").to_string().contains("pocl.icd"));
    std::os::unix::fs::symlink("/etc/OpenCL/vendors", machine.path("etc/OpenCL/vendors/ocl-icd-system"))
        .unwrap();
    assert!(in_conda().findings().all(|finding| finding["id"] != "conda-loader"));
}

#[test]
fn text_and_markdown_keep_an_entrys_words_harmless_and_go_to_a_file() {
    let machine = Machine::empty();
    machine.install("<b>|\x1b[2J", "lib*gone*.so");
    let text = run(machine.clscope().arg("doctor"));
    assert_eq!(text.status, 1);
    assert!(
        text.stdout.starts_with("No usable device. ") && !text.stdout.contains('\x1b'),
        "{}",
        text.stdout
    );
    assert!(!text.stdout.contains("mv -i"), "a command that cannot be shown as it is must not be offered");
    let ran =
        run(machine.clscope().args(["doctor", "--format", "markdown", "-o"]).arg(machine.path("report.md")));
    assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
    let report = fs::read_to_string(machine.path("report.md")).unwrap();
    assert!(
        report.contains(r"| \<b\>\|\\u{1b}\[2J.icd | fine | broken |") && report.contains(r"lib\*gone\*.so"),
        "{report}"
    );
}
