//! The real window failing on a real X server, started with no terminal as by a double-click.
#![cfg(all(feature = "gui", target_os = "linux"))]

mod common;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use common::screen::{Screen, eventually};
use common::{Driver, Machine, Ran, fixture, needs_program, run};

struct Desktop {
    machine: Machine,
    screen: Screen,
}

impl Desktop {
    /// With no dialog programs, and a folder that overrides the system's libraries.
    fn start() -> Option<Self> {
        let (machine, screen) = Machine::with(&[Driver::Pocl]).zip(Screen::start())?;
        ["bin", "lib"].iter().for_each(|folder| fs::create_dir(machine.path(folder)).unwrap());
        Some(Self { machine, screen })
    }

    /// Also under its name without a version, which the windowing crates try next.
    fn break_library(&self, name: &str) {
        for name in [name, name.rsplit_once('.').unwrap().0] {
            fs::write(self.machine.path("lib").join(name), "").unwrap();
        }
    }

    /// A program that notes its arguments, and ends with this status.
    fn add_dialog(&self, name: &str, status: u8) {
        let path = self.machine.path("bin").join(name);
        fs::write(&path, format!("#!/bin/sh\nprintf '%s\\n' \"$@\" >\"$0.shown\"\nexit {status}\n")).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn shown_by(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.machine.path(&format!("bin/{name}.shown"))).ok()
    }

    fn prepare(&self, mut command: Command) -> Command {
        command.env("DISPLAY", &self.screen.display).env_remove("WAYLAND_DISPLAY");
        command.env("PATH", self.machine.path("bin")).env("LD_LIBRARY_PATH", self.machine.path("lib"));
        command.env("DBUS_SESSION_BUS_ADDRESS", "unix:path=/dev/null/no-bus").env_remove("RUST_BACKTRACE");
        command.env("CLSCOPE_DATA_DIR", self.machine.path("data <&>"));
        self.machine.prepare(command)
    }

    /// With a time limit, since a window that opens after all would stay open.
    fn double_click(&self) -> Ran {
        let mut command = self.prepare(Command::new("/usr/bin/timeout"));
        run(command.args(["180", env!("CARGO_BIN_EXE_clscope")]))
    }

    fn log(&self) -> String {
        fs::read_to_string(self.machine.path("data <&>/failures.log")).unwrap()
    }
}

#[test]
fn a_missing_library_is_named_with_its_package_in_a_real_dialog() {
    let Some((desktop, xmessage)) = Desktop::start().zip(needs_program("xmessage")) else { return };
    symlink(xmessage, desktop.machine.path("bin/xmessage")).unwrap();
    desktop.break_library("libxkbcommon-x11.so.0");
    desktop.double_click();
    let find = ["search", "--onlyvisible", "--name", "^clscope cannot open its window$"];
    eventually("the dialog", || desktop.screen.xdotool(&find).then_some(()));
    let log = desktop.log();
    assert!(log.contains("cannot load libxkbcommon-x11.so.0."), "{log}");
    assert!(log.contains("sudo apt install libxkbcommon-x11-0\n"), "{log}");
}

#[test]
fn without_opengl_the_first_dialog_that_works_names_the_fix() {
    let Some(desktop) = Desktop::start() else { return };
    ["libGL.so.1", "libEGL.so.1"].iter().for_each(|name| desktop.break_library(name));
    desktop.add_dialog("zenity", 1);
    desktop.add_dialog("notify-send", 0);
    desktop.add_dialog("xmessage", 0);
    desktop.double_click();
    let shown = eventually("the notification", || desktop.shown_by("notify-send"));
    assert!(shown.contains("sudo apt install libgl1 libegl1\n"), "{shown}");
    assert!(shown.contains("data &lt;&amp;&gt;/failures.log"), "{shown}");
    assert!(desktop.shown_by("zenity").is_some() && desktop.shown_by("xmessage").is_none());
}

#[test]
fn without_a_driver_or_a_dialog_the_log_names_the_fix() {
    let Some(desktop) = Desktop::start() else { return };
    ["libGLX_mesa.so.0", "libGLX_indirect.so.0", "libEGL_mesa.so.0"]
        .iter()
        .for_each(|name| desktop.break_library(name));
    let ran = desktop.double_click();
    assert!(ran.stdout.contains("0:0"), "{}{}", ran.stdout, ran.stderr);
    assert!(desktop.log().contains("no working OpenGL driver"), "{}", desktop.log());
    assert!(desktop.log().contains("apt install libgl1-mesa-dri"));
}

#[test]
fn a_terminal_gets_the_fix_and_the_devices_but_no_dialog() {
    let Some((desktop, script)) = Desktop::start().zip(needs_program("script")) else { return };
    desktop.break_library("libXcursor.so.1");
    desktop.add_dialog("zenity", 0);
    let mut terminal = desktop.prepare(Command::new(script));
    terminal.env("SHELL", "/bin/sh").env("PROGRAM", env!("CARGO_BIN_EXE_clscope"));
    let ran = run(terminal.args(["--quiet", "--return", "--command", "\"$PROGRAM\"", "/dev/null"]));
    assert_eq!(ran.status, 0, "{}", ran.stdout);
    assert!(ran.stdout.contains("apt install libxcursor1") && ran.stdout.contains("0:0"), "{}", ran.stdout);
    assert_eq!(desktop.shown_by("zenity"), None);
}

#[test]
fn a_panic_after_opening_is_shown_and_its_place_is_logged() {
    let Some((desktop, compiler)) = Desktop::start().zip(needs_program("cc")) else { return };
    let mut build = Command::new(compiler);
    build.args(["-shared", "-fPIC", "-o"]).arg(desktop.machine.path("lib/libGL.so.1"));
    let built = run(build.arg(fixture("failing_gl.c")).arg("-l:libGLX.so.0"));
    assert_eq!(built.status, 0, "{}", built.stderr);
    desktop.add_dialog("zenity", 0);
    assert_eq!(desktop.double_click().status, 101);
    let shown = eventually("the dialog", || desktop.shown_by("zenity"));
    assert!(shown.contains("clscope stopped on a fault") && shown.contains("failures.log"), "{shown}");
    assert!(desktop.log().contains("panicked at"), "{}", desktop.log());
}

#[test]
fn a_machine_with_no_display_is_no_failure() {
    let Some(desktop) = Desktop::start() else { return };
    desktop.add_dialog("zenity", 0);
    let ran = run(desktop.prepare(common::clscope()).env_remove("DISPLAY"));
    assert!(ran.stderr.contains("there is no display"), "{}", ran.stderr);
    assert!(desktop.shown_by("zenity").is_none() && !desktop.machine.path("data <&>").exists());
}
