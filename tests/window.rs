//! The real window on a real X server and driver, worked by keyboard from start to saved files.
#![cfg(all(feature = "gui", target_os = "linux"))]

mod common;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use common::{Driver, Machine, devices, needs_program, run};
use serde_json::Value;

/// Generous, so that a loaded machine does not fail the test.
const PATIENCE: Duration = Duration::from_secs(180);

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Screen {
    _server: Running,
    display: String,
}

impl Screen {
    fn start() -> Option<Self> {
        needs_program("xdotool")?;
        let mut command = Command::new(needs_program("Xvfb")?);
        command.args(["-displayfd", "1", "-screen", "0", "1280x820x24", "-nolisten", "tcp", "-noreset"]);
        let mut server = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Some(Self { _server: server, display: format!(":{}", number.trim()) })
    }

    fn xdotool(&self, arguments: &[&str]) -> bool {
        run(Command::new("xdotool").env("DISPLAY", &self.display).args(arguments)).status == 0
    }

    /// Presses a key, and gives the window a moment to react.
    fn press(&self, key: &str) {
        assert!(self.xdotool(&["key", key]));
        std::thread::sleep(Duration::from_millis(700));
    }
}

/// Repeats `attempt` until it gives something.
fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(result) = attempt() {
            return result;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

fn only_file_in(folder: &Path) -> Option<Value> {
    let mut paths = std::fs::read_dir(folder).ok()?.filter_map(|entry| Some(entry.ok()?.path()));
    let path = paths.find(|path| path.extension().is_some_and(|extension| extension == "json"))?;
    serde_json::from_slice(&std::fs::read(path).ok()?).ok()
}

#[test]
fn a_live_device_is_saved_from_the_real_window() {
    let Some((machine, screen)) = Machine::with(&[Driver::Pocl]).zip(Screen::start()) else { return };
    let folder = machine.path("work");
    std::fs::create_dir(&folder).unwrap();
    let mut command = machine.clscope();
    command.env("DISPLAY", &screen.display).current_dir(&folder);
    // With no bus and no zenity there is no system dialog, so the window's own must take over.
    command
        .env("DBUS_SESSION_BUS_ADDRESS", "unix:path=/dev/null/no-bus")
        .env("PATH", machine.path("no programs"));
    command.env("CLSCOPE_DATA_DIR", machine.path("data"));
    let mut window = Running(command.spawn().unwrap());
    let focus = ["search", "--onlyvisible", "--name", "^clscope$", "windowfocus"];
    eventually("the window", || screen.xdotool(&focus).then_some(()));

    let saved = eventually("the saved profile", || {
        screen.press("ctrl+s");
        screen.press("Return");
        only_file_in(&folder)
    });
    let expected = machine.probe();
    assert_eq!(saved["format"], "clscope-profile");
    for name in ["CL_DEVICE_NAME", "CL_DEVICE_MAX_COMPUTE_UNITS", "CL_DEVICE_EXTENSIONS"] {
        assert_eq!(devices(&saved)[0]["properties"][name], devices(&expected)[0]["properties"][name]);
    }

    let status = eventually("the window to close", || {
        screen.press("Escape");
        screen.press("ctrl+q");
        window.0.try_wait().unwrap()
    });
    assert!(status.success());
}
