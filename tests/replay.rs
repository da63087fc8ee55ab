//! Other programs, run on recorded machines.
#![cfg(target_os = "linux")]

mod common;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::loader::Loader;
use common::{Driver, Machine, Ran, devices, fixture, needs, needs_program, run};
use serde_json::{Value, json};

const CLSCOPE: &str = env!("CARGO_BIN_EXE_clscope");
/// Debian's pyopencl is for Debian's own interpreter.
const PYTHON: &str = "/usr/bin/python3";
const APPLE: &str = "ref:m4 pro";
const KERNEL_QUERY: &str = "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE";

fn clscope(machine: &Machine) -> Command {
    let mut command = machine.clscope();
    command.env("CLSCOPE_DATA_DIR", machine.path("data")).env("HOME", machine.path(""));
    command
}

fn replay(machine: &Machine, source: impl AsRef<OsStr>, rest: &[&str]) -> Command {
    let mut command = clscope(machine);
    command.arg("replay").arg(source).args(rest);
    command
}

#[track_caller]
fn succeeded(command: &mut Command) -> Ran {
    let ran = run(command);
    assert_eq!(ran.status, 0, "{command:?}\n{}\n{}", ran.stdout, ran.stderr);
    ran
}

fn write(machine: &Machine, name: &str, content: impl ToString) -> PathBuf {
    fs::write(machine.path(name), content.to_string()).unwrap();
    machine.path(name)
}

fn profile_file(machine: &Machine, platforms: Value) -> PathBuf {
    write(machine, "profile.json", json!({"format": "clscope-profile", "version": 1, "platforms": platforms}))
}

/// A CPU and then two GPUs, which ocl-icd would list the other way round.
fn workstation(machine: &Machine) -> PathBuf {
    let platform = |name: &str, devices: Value| {
        let properties = json!({"CL_PLATFORM_NAME": name, "CL_PLATFORM_VERSION": "OpenCL 1.2 x"});
        json!({"properties": properties, "devices": devices})
    };
    let device =
        |name: &str, kind: &str| json!({"properties": {"CL_DEVICE_NAME": name, "CL_DEVICE_TYPE": [kind]}});
    let mut faulty = device("Faulty", "CL_DEVICE_TYPE_GPU");
    faulty["properties"]["CL_DEVICE_AVAILABLE"] = json!(false);
    faulty["failures"] =
        json!({"CL_DEVICE_MAX_COMPUTE_UNITS": {"code": -5, "message": "CL_OUT_OF_RESOURCES"}});
    let first = platform("First", json!([device("Slow", "CL_DEVICE_TYPE_CPU")]));
    profile_file(
        machine,
        json!([first, platform("Second", json!([faulty, device("Fast", "CL_DEVICE_TYPE_GPU")]))]),
    )
}

fn needs_pyopencl() -> Option<()> {
    let imported = Command::new(PYTHON).args(["-c", "import pyopencl"]).output();
    needs("pyopencl", imported.is_ok_and(|ran| ran.status.success()).then_some(()))
}

fn client(machine: &Machine) -> Option<PathBuf> {
    machine.compile("replay_client.c", &["-l:libOpenCL.so.1"])
}

fn count(text: &str, part: &str) -> usize {
    text.lines().filter(|line| line.contains(part)).count()
}

/// Each platform, followed by its devices.
fn records(profile: &Value) -> Vec<&Value> {
    let platforms = profile["platforms"].as_array().unwrap().iter();
    platforms.flat_map(|it| [it].into_iter().chain(it["devices"].as_array().unwrap())).collect()
}

fn members(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// Holds what clinfo prints on the replay against the source, both ways. Gives the number of values, or `None`
/// for a file that is no dump. `is_unasked` names the queries that clinfo may not know.
fn assert_clinfo_agrees(machine: &Machine, source: &OsStr, is_unasked: fn(&str) -> bool) -> Option<usize> {
    let import = |source: &OsStr| run(clscope(machine).args(["show", "--format", "json"]).arg(source));
    let recorded = Some(import(source)).filter(|ran| ran.status != 2)?.json();
    // Without -A, clinfo does not ask what the version and the extensions do not call for.
    let printed = succeeded(&mut replay(machine, source, &["--", "clinfo", "--json", "-A"])).stdout;
    let seen = import(write(machine, "seen.json", printed).as_os_str()).json();
    let (recorded, seen, source) = (records(&recorded), records(&seen), source.display());
    assert_eq!(recorded.len(), seen.len(), "{source}");
    let mut values = 0;
    for (recorded, seen) in recorded.into_iter().zip(seen) {
        assert_eq!(recorded["devices"].as_array().map(Vec::len), seen["devices"].as_array().map(Vec::len));
        for (key, value) in members(&recorded["properties"]) {
            let got = &seen["properties"][key];
            match key {
                KERNEL_QUERY => continue,
                _ if got.is_null() && is_unasked(key) => continue,
                // clinfo prints two figures, however many it gets.
                "CL_DEVICE_GLOBAL_FREE_MEMORY_AMD" if value[1].is_null() => assert_eq!(got[0], value[0]),
                _ => assert_eq!(got, value, "{source}: {key}"),
            }
            values += 1;
        }
        for (key, value) in members(&seen["properties"]) {
            assert!(!recorded["properties"][key].is_null(), "{source}: {key} was invented as {value}");
        }
        for (key, failure) in members(&recorded["failures"]) {
            let got = &seen["failures"][key]["code"];
            assert!(*got == failure["code"] || got.is_null() && is_unasked(key), "{source}: {key}: {got}");
        }
    }
    Some(values)
}

#[test]
fn clinfo_on_the_replay_of_each_real_dump_imports_to_that_dump() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/dumps");
    if !folder.is_dir() {
        let _ = std::io::Write::write_all(&mut std::io::stderr(), b"SKIPPED: ../shared/dumps is missing\n");
        return;
    }
    let Some(machine) = needs_program("clinfo").map(|_| Machine::empty()) else { return };
    let files = walkdir::WalkDir::new(folder).min_depth(2).into_iter().map(|file| file.unwrap().into_path());
    let is_unasked = |key: &str| key == "CL_DEVICE_REFERENCE_COUNT";
    let values: Vec<usize> =
        files.filter_map(|file| assert_clinfo_agrees(&machine, file.as_os_str(), is_unasked)).collect();
    let (dumps, values) = (values.len(), values.iter().sum::<usize>());
    println!("{values} values in {dumps} dumps");
    assert!(dumps >= 50 && values >= 5000);
}

#[test]
fn clinfo_on_the_replay_of_all_references_imports_to_them() {
    let Some(machine) = needs_program("clinfo").map(|_| Machine::empty()) else { return };
    // Some references were read by later tools, which know further extensions.
    let is_unasked = |key: &str| {
        key.ends_with("_EXT") || key.ends_with("_KHR") || key.ends_with("_INTEL") || key.ends_with("_COUNT")
    };
    assert!(assert_clinfo_agrees(&machine, "ref:".as_ref(), is_unasked).unwrap() > 2000);
}

#[test]
fn a_probe_of_the_replay_gives_the_real_drivers_values_and_image_formats() {
    let Some(machine) = Machine::with(&[Driver::Pocl, Driver::Rusticl]) else { return };
    let real = machine.probe();
    let source = write(&machine, "real.json", &real);
    let seen = succeeded(&mut replay(&machine, source, &["--", CLSCOPE, "show", "--format", "json"])).json();
    assert_eq!(records(&seen).len(), 4);
    for (real, seen) in records(&real).into_iter().zip(records(&seen)) {
        for part in ["properties", "failures", "image_formats"] {
            let of = |record| Vec::from_iter(members(record).filter(|(key, _)| *key != KERNEL_QUERY));
            assert_eq!(of(&seen[part]), of(&real[part]), "{part}");
        }
    }
    assert!(devices(&seen).iter().any(|device| device["image_formats"].is_object()));
}

#[test]
fn each_loader_lists_the_recorded_platforms_in_order_and_hides_the_real_ones() {
    let Some((machine, pocl)) = Machine::with(&[Driver::Pocl]).zip(Driver::Pocl.library()) else { return };
    fs::create_dir_all(machine.path("etc/OpenCL/vendors")).unwrap();
    write(&machine, "etc/OpenCL/vendors/pocl.icd", &pocl);
    for loader in [Loader::System, Loader::Khronos, Loader::OlderKhronos, Loader::Nvidia] {
        let Some(folder) = machine.loader(loader) else { return };
        let mut command =
            replay(&machine, workstation(&machine), &["--", CLSCOPE, "list", "--format", "json"]);
        let listed = succeeded(command.env("LD_LIBRARY_PATH", folder).env("OCL_ICD_FILENAMES", &pocl)).json();
        let names: Vec<&Value> = listed.as_array().unwrap().iter().map(|device| &device["name"]).collect();
        assert_eq!(names, ["Slow", "Faulty", "Fast"], "{loader:?}");
    }
}

#[test]
fn nothing_starts_where_a_real_driver_cannot_be_hidden() {
    let machine = Machine::empty();
    let oclgrind = Path::new("/usr/lib/oclgrind/liboclgrind-rt.so");
    // Programs link to this library in place of a loader, so no variable has a say.
    let Some(library) = needs("Oclgrind", oclgrind.exists().then_some(oclgrind)) else { return };
    let ran = run(replay(&machine, APPLE, &["--", "echo", "started"]).env("OPENCL_DYLIB_PATH", library));
    assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
    assert!(
        ran.stderr.contains("cannot be hidden: the OpenCL library still lists Oclgrind"),
        "{}",
        ran.stderr
    );
}

#[test]
fn pyopencl_chooses_a_device_and_is_told_why_it_cannot_build() {
    const SCRIPT: &str = "
import pyopencl as cl
def error(call):
    try: call()
    except cl.Error as error: return error
first, second = cl.get_platforms()
faulty, fast = second.get_devices(cl.device_type.GPU)
context = cl.Context(dev_type=cl.device_type.GPU, properties=[(cl.context_properties.PLATFORM, second)])
print(context.devices == [fast], cl.CommandQueue(context).device.name, fast.platform.name)
print(error(lambda: faulty.max_compute_units).code, error(lambda: cl.Context([faulty])).code)
print([error(lambda: fast.global_mem_size).code for _ in range(2)], error(lambda: first.extensions).code)
failure = error(cl.Program(context, 'kernel void k() {}').build)
print(failure.code, 'this is a replay' in str(failure))
";
    let Some(machine) = needs_pyopencl().map(|()| Machine::empty()) else { return };
    let ran = succeeded(&mut replay(&machine, workstation(&machine), &["--", PYTHON, "-c", SCRIPT]));
    assert_eq!(ran.stdout, "True Fast Second\n-5 -2\n[-30, -30] -30\n-11 True\n");
    for told in ["not know CL_DEVICE_GLOBAL_MEM_SIZE", "given those for First, Second", "this is a replay"] {
        assert_eq!(count(&ran.stderr, told), 1, "{told}: {}", ran.stderr);
    }
    let quiet = succeeded(&mut replay(&machine, workstation(&machine), &["-q", "--", PYTHON, "-c", SCRIPT]));
    assert_eq!(count(&quiet.stderr, "clscope: "), 1, "{}", quiet.stderr);
    assert!(quiet.stderr.contains("clBuildProgram gives CL_BUILD_PROGRAM_FAILURE"), "{}", quiet.stderr);
}

#[test]
fn a_planned_device_is_found_by_its_class() {
    const SCRIPT: &str = "
import pyopencl as cl
[device] = [it for platform in cl.get_platforms() for it in platform.get_devices(cl.device_type.ACCELERATOR)]
print(cl.CommandQueue(cl.Context([device])).device.name)
";
    let Some(machine) = needs_pyopencl().map(|()| Machine::empty()) else { return };
    let set = |name, action: &str, fields: Value| {
        let rules = json!([{"match": {"class": "NPU"}, action: fields}]);
        write(&machine, name, json!({"format": "clscope-tailoring", "version": 1, "rules": rules}))
    };
    let plan = set("plan.json", "init", json!({"NAME": "Future NPU"}));
    let version = set("version.json", "set", json!({"CL_PLATFORM_VERSION": "OpenCL 3.0 planned"}));
    let planned =
        succeeded(clscope(&machine).args(["tailor", APPLE, "--format", "json"]).args([plan, version]));
    let source = write(&machine, "planned.json", planned.stdout);
    assert_eq!(
        succeeded(&mut replay(&machine, source, &["--", PYTHON, "-c", SCRIPT])).stdout,
        "Future NPU\n"
    );
}

#[test]
fn hashcat_lists_the_recorded_device_and_no_other() {
    let Some(machine) = needs_program("hashcat").and(Machine::with(&[Driver::Pocl])) else { return };
    let listing = succeeded(&mut replay(&machine, APPLE, &["--", "hashcat", "-I"])).stdout;
    for once in ["Backend Device ID", ".: Apple M4 Pro", ".: GPU", "Memory.Total...: 16384 MB"] {
        assert_eq!(count(&listing, once), 1, "{once}: {listing}");
    }
}

#[test]
fn calls_succeed_and_fail_as_the_specification_says() {
    const EXPECTED: &str = "\
small buffer -30
small buffer holds x
no such query -30
platform as device -33
type 0 -31
no room -30
no CPU -1
CPUs 0
defaults 1
property twice null -64
CPU context null -1
context devices 1
out of order null -35
finish 0
kernel void k() {}
told of the build
build -11
build status -2
compile -15
link null -17
kernel null -45
binary null -42
binary status -42
launch -48
buffer null -4
image null -4
formats -30
kept by its queue 0
context destroyed
released context -34
released queue -36
";
    let machine = Machine::empty();
    let Some(client) = client(&machine) else { return };
    let ran = succeeded(replay(&machine, APPLE, &["--"]).arg(client));
    assert_eq!(ran.stdout, EXPECTED);
    assert_eq!(count(&ran.stderr, "this is a replay"), 1, "{}", ran.stderr);
}

#[test]
fn every_entry_of_the_dispatch_table_is_in_its_place_and_returns() {
    let machine = Machine::empty();
    let Some(client) = client(&machine) else { return };
    let header = fs::read_to_string("/usr/include/CL/cl_icd.h").unwrap();
    let members = header.split_once("struct _cl_icd_dispatch {").unwrap().1.split_once('}').unwrap().0;
    let names: Vec<&str> = members.split_whitespace().filter_map(|word| word.strip_suffix(';')).collect();
    let table: Vec<&str> = (include_str!("../src/replay/driver/dispatch.rs").lines())
        .filter_map(|line| line.split_once("!(cl")?.1.split(['(', ',']).next())
        .collect();
    assert!(names.len() >= 149 && table.len() >= names.len());
    assert_eq!(Vec::from_iter(names.iter().map(|name| &name[2..])), table[..names.len()]);

    let each = r#"for slot in $(seq 0 $(($1 - 1))); do "$0" "$slot" || exit; done"#;
    let mut command = replay(&machine, APPLE, &["-q", "--", "sh", "-c", each]);
    let ran = succeeded(command.arg(client).arg(table.len().to_string()));
    assert_eq!(ran.stdout.lines().count(), table.len());
    for (name, result) in table.iter().zip(ran.stdout.lines()) {
        let gives_address = ["Create", "Link", "Clone", "EnqueueMap", "SVMAlloc", "GetExtensionFunction"];
        let is_create_with_status = name.starts_with("CreateSubDevices") || *name == "CreateKernelsInProgram";
        match *name {
            // It returns nothing.
            "SVMFree" => {}
            "UnloadCompiler" | "UnloadPlatformCompiler" => assert_eq!(result, "0"),
            _ if gives_address.iter().any(|start| name.starts_with(start)) && !is_create_with_status => {
                assert_eq!(result, "0", "{name}");
            }
            _ => assert!(result.starts_with('-'), "{name}: {result}"),
        }
    }
}

#[test]
fn notes_name_what_is_not_exact_and_quiet_leaves_them_out() {
    let machine = Machine::empty();
    let device = json!({
        "properties": {"CL_DEVICE_NAME": "Vague", "CL_DEVICE_GLOBAL_MEM_SIZE": 1 << 30, "CL_DEVICE_EXTENSIONS": ["a"]},
        "caveats": {"CL_DEVICE_GLOBAL_MEM_SIZE": "approximate", "CL_DEVICE_EXTENSIONS": "partial"},
    });
    let source = profile_file(&machine, json!([{"properties": {}, "devices": [device, device]}]));
    let notes = succeeded(&mut replay(&machine, &source, &["--", "true"])).stderr;
    for once in
        ["rounded figure for CL_DEVICE_GLOBAL_MEM_SIZE", "part of CL_DEVICE_EXTENSIONS", "type is unknown"]
    {
        assert_eq!(count(&notes, once), 1, "{once}: {notes}");
    }
    assert_eq!(succeeded(&mut replay(&machine, &source, &["--quiet", "--", "true"])).stderr, "");
}

#[test]
fn the_environment_lines_serve_a_script_until_their_table_is_gone() {
    let Some(machine) = needs_program("clinfo").and(Machine::with(&[Driver::Pocl])) else { return };
    let lines = succeeded(&mut replay(&machine, fixture("dumps/clinfo-list.txt"), &["--env", "-q"])).stdout;
    let script =
        |steps: &str| run(machine.prepare(Command::new("sh")).args(["-c", &format!("{lines}{steps}")]));
    let listed = succeeded(
        clscope(&machine).args(["list", "--format", "clinfo"]).arg(fixture("dumps/clinfo-list.txt")),
    );
    assert_eq!(script("clinfo -l").stdout, listed.stdout);
    let without = script(r#"rm "$CLSCOPE_REPLAY_TABLE"; clinfo -l"#);
    assert_eq!(without.stdout, "");
    assert!(without.stderr.contains("the replay has no platforms: cannot read"), "{}", without.stderr);
}

#[test]
fn the_status_is_the_programs_or_2_for_a_wrong_call() {
    let machine = Machine::empty();
    assert_eq!(run(&mut replay(&machine, APPLE, &["--", "sh", "-c", "exit 7"])).status, 7);
    let origin = json!({"host": "node1", "failure": {"kind": "not_reached", "message": "timed out"}});
    let unreached = json!({"format": "clscope-profile", "version": 1, "origin": origin, "platforms": []});
    for (source, rest, told) in [
        (APPLE.into(), &["--", "no-such-program"][..], "cannot start no-such-program"),
        (APPLE.into(), &[], "PROGRAM"),
        (machine.path("missing.txt"), &["--env"], "missing.txt"),
        (write(&machine, "node1.json", unreached), &["--env"], "not reached: timed out"),
    ] {
        let ran = run(&mut replay(&machine, source, rest));
        assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains(told), "{}", ran.stderr);
    }
}
