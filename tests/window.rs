//! The real window on a real X server and driver, worked by keyboard from start to saved files.
#![cfg(all(feature = "gui", target_os = "linux"))]

mod common;

use std::path::Path;

use common::screen::{Running, Screen, eventually};
use common::{Driver, Machine, devices};
use serde_json::Value;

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
