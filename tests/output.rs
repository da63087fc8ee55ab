//! Where output goes, and what it must never cost: a log, an input, a link, or files left lying about.
#![cfg(unix)]

mod common;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use common::{Machine, Ran, fixture, run};
use tempfile::TempDir;

const DUMP: &str = "CL_DEVICE_NAME: Falcon 900\nCL_DEVICE_VENDOR: Acme\nCL_DEVICE_MAX_COMPUTE_UNITS: 8\n";

/// A folder with a dump, a profile, a set, needs, and a subfolder of dumps.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::create_dir(desk.path("nodes")).unwrap();
        ["dump.txt", "nodes/a.txt"].iter().for_each(|name| fs::write(desk.path(name), DUMP).unwrap());
        for kind in ["profile", "set", "needs"] {
            fs::write(
                desk.path(&format!("{kind}.json")),
                fs::read(fixture(&format!("{kind}-v1.json"))).unwrap(),
            )
            .unwrap();
        }
        desk
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn shell(&self, script: &str) -> Ran {
        let script = format!("clscope() {{ \"$0\" \"$@\"; }}; {script}");
        run(Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_clscope")])
            .current_dir(self.0.path()))
    }

    /// What a script prints that must succeed.
    #[track_caller]
    fn output(&self, script: &str) -> String {
        let ran = self.shell(script);
        assert_eq!(ran.status, 0, "{script}: {}", ran.stderr);
        ran.stdout
    }
}

#[test]
fn a_redirected_log_keeps_what_comes_before_and_after() {
    let desk = Desk::new();
    let list = desk.output("ln -s /dev/stdout link; clscope list dump.txt");
    for script in [
        "echo a > log; { clscope list dump.txt -o /dev/stdout; echo b; } >> log",
        "{ echo a; clscope list dump.txt -o /dev/stdout; echo b; } > log",
        "{ echo a; clscope list dump.txt -o link; echo b; } > log",
        "{ echo a; clscope list dump.txt -o log; echo b; } > log",
        "{ echo a >&2; clscope list dump.txt -o /dev/stderr; echo b >&2; } 2> log",
        "{ echo a >&7; clscope list dump.txt -o /dev/fd/7; echo b >&7; } 7> log",
        "{ echo a; clscope list dump.txt -o /dev/stdout; echo b; } | cat > log",
    ] {
        desk.output(script);
        assert_eq!(desk.read("log"), format!("a\n{list}b\n"), "{script}");
    }
    assert_eq!(desk.shell("clscope list dump.txt -o /dev/stdin < log").status, 2);
    assert_eq!(desk.read("log"), format!("a\n{list}b\n"));
}

#[test]
fn pipes_and_devices_are_written_to_and_stay() {
    let desk = Desk::new();
    let piped = desk.output("mkfifo pipe; cat pipe & clscope list dump.txt -o pipe; wait; test -p pipe");
    assert!(piped.contains("Falcon 900"));
    assert_eq!(desk.output("clscope list dump.txt -o /dev/null && test -c /dev/null"), "");
}

#[test]
fn no_output_destroys_an_input() {
    let desk = Desk::new();
    desk.output("ln -s dump.txt soft; ln dump.txt hard; ln -s nodes linked");
    let inputs = || {
        ["dump.txt", "hard", "nodes/a.txt", "profile.json", "set.json", "needs.json"].map(|it| desk.read(it))
    };
    let before = inputs();
    for script in [
        "clscope show dump.txt -o dump.txt",
        "clscope show dump.txt --format json -o ./nodes/../dump.txt",
        "clscope list dump.txt -o soft",
        "clscope list soft -o dump.txt",
        "clscope list dump.txt -o hard",
        "clscope show - -o dump.txt < dump.txt",
        "clscope show /dev/stdin -o dump.txt < dump.txt",
        "cat dump.txt | clscope show - -o dump.txt",
        "cat dump.txt | clscope show /dev/stdin -o dump.txt",
        "clscope show profile.json -o profile.json",
        "clscope compare profile.json dump.txt --format json -o profile.json",
        "clscope compare nodes -o linked/a.txt",
        "clscope merge nodes --format json -o nodes/a.txt",
        "clscope tailor dump.txt set.json -o set.json",
        "clscope tailor dump.txt set.json --format json -o set.json",
        "clscope tailor profile.json --like dump.txt --save-set dump.txt",
        "clscope tailor profile.json set.json --like dump.txt --save-set set.json",
        "clscope tailor profile.json --like dump.txt --save-set new.json -o new.json",
        "clscope check dump.txt --needs needs.json -o needs.json",
        "clscope check dump.txt --write-needs -o dump.txt",
    ] {
        let ran = desk.shell(script);
        assert!(ran.status == 2 && ran.stderr.contains("would be lost"), "{script}: {}", ran.stderr);
        assert_eq!(inputs(), before, "{script}");
    }
    assert!(desk.read("new.json").contains("clscope-tailoring"));
}

#[test]
fn what_loses_nothing_is_allowed() {
    let desk = Desk::new();
    desk.output("clscope tailor profile.json set.json --format json -o profile.json");
    assert!(desk.read("profile.json").contains("Stand-in"));
    for script in [
        "clscope show - --format json -o profile.json < profile.json",
        "clscope merge nodes --format json -o nodes/floor.json",
        "clscope compare nodes --format csv -o nodes/table.csv",
        "cp dump.txt copy; clscope show dump.txt -o copy",
        "cp dump.txt copy; clscope show - -o copy < dump.txt",
    ] {
        (0..2).for_each(|_| _ = desk.output(script));
    }
    desk.output("clscope list dump.txt -o /dev/stdout >> dump.txt");
    assert!(desk.read("dump.txt").strip_prefix(DUMP).unwrap().contains("Falcon 900"));
}

#[test]
fn links_and_permissions_stay() {
    let desk = Desk::new();
    let mode = |name| fs::metadata(desk.path(name)).unwrap().permissions().mode() & 0o777;
    desk.output("ln -s ../new nodes/link; ln -s nodes/link link; umask 027; clscope list dump.txt -o link");
    assert!(desk.path("link").is_symlink() && desk.path("nodes/link").is_symlink());
    assert!(desk.read("new").contains("Falcon 900"));
    assert_eq!(mode("new"), 0o640);
    desk.output("chmod 604 new; clscope show dump.txt -o link");
    assert_eq!(mode("new"), 0o604);
    desk.output(&format!("clscope list dump.txt -o {}", "n".repeat(255)));

    desk.output("ln -s loop loop; ln -s gone/x astray; chmod 444 new");
    for (name, why) in [
        ("loop", "circle"),
        ("astray", "No such"),
        ("new", "read-only"),
        ("nodes", "folder"),
        ("free/", "folder"),
    ] {
        let ran = desk.shell(&format!("clscope list dump.txt -o {name}"));
        assert!(ran.status == 2 && ran.stderr.contains(why), "{name}: {}", ran.stderr);
    }
    assert!(
        desk.path("loop").is_symlink() && desk.path("astray").is_symlink() && !desk.path("free").exists()
    );
}

#[test]
fn a_kill_during_a_save_leaves_the_old_file_and_nothing_for_good() {
    let desk = Desk::new();
    // The limit on a file's size ends the process in the middle of its write.
    let killed = desk.shell("ulimit -c 0; ulimit -f 1; clscope show profile.json -o nodes/a.txt; echo $?");
    assert_eq!(killed.stdout.trim(), (128 + libc::SIGXFSZ).to_string());
    assert_eq!(desk.read("nodes/a.txt"), DUMP);
    assert_eq!(desk.output("clscope list dump.txt -o nodes/b.txt; ls -A nodes"), "a.txt\nb.txt\n");
}

/// Starts Doctor on a driver that never answers, and waits until it has a temporary folder.
fn stuck_doctor(machine: &Machine) -> Child {
    let mut doctor = machine.clscope();
    doctor
        .args(["doctor", "--timeout", "3600"])
        .env("TMPDIR", machine.path("tmp"))
        .env("HOME", machine.path(""));
    // SAFETY: `signal` may be called between fork and exec. A test run in the background ignores Ctrl-C.
    unsafe {
        doctor.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        })
    };
    let mut doctor = doctor.stdout(Stdio::piped()).process_group(0).spawn().unwrap();
    let is_ready =
        |folder: fs::DirEntry| fs::read(folder.path().join(".lock")).is_ok_and(|it| !it.is_empty());
    while !fs::read_dir(machine.path("tmp")).unwrap().flatten().any(is_ready) {
        assert_eq!(doctor.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(10));
    }
    doctor
}

#[test]
fn an_interrupted_doctor_leaves_nothing_for_good() {
    let machine = Machine::empty();
    fs::create_dir(machine.path("tmp")).unwrap();
    // Loading a pipe as a library waits for a writer.
    assert_eq!(run(Command::new("mkfifo").arg(machine.path("libstuck.so"))).status, 0);
    machine.install("stuck", machine.path("libstuck.so").to_str().unwrap());
    let left = || fs::read_dir(machine.path("tmp")).unwrap().count();
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGKILL] {
        let doctor = stuck_doctor(&machine);
        // SAFETY: the group is the one that was just started, and its leader has not been waited for.
        unsafe { libc::killpg(doctor.id() as libc::pid_t, signal) };
        let ended = doctor.wait_with_output().unwrap();
        assert_eq!((ended.status.signal(), ended.stdout.len()), (Some(signal), 0));
        assert_eq!(left() > 0, signal == libc::SIGKILL);
    }
    fs::remove_file(machine.path("vendors/stuck.icd")).unwrap();
    run(machine.clscope().arg("doctor").env("TMPDIR", machine.path("tmp")).env("HOME", machine.path("")));
    assert_eq!(left(), 0);
}
