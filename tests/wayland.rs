//! The real window on a real Wayland desktop, worked by keyboard from the clipboard to the portal's file dialog.
#![cfg(all(feature = "gui", target_os = "linux"))]

mod common;

use std::fs;
use std::path::Path;

use common::screen::{Running, eventually, repeat_until};
use common::wayland::Wayland;
use common::{Machine, devices, fixture, run};
use serde_json::Value;

/// The portal answers with a URI, in which the blank and the umlaut are escaped.
const NAME: &str = "from Söhne.json";

#[test]
fn a_pasted_dump_is_saved_through_the_portal() {
    let Some(mut desktop) = Wayland::start() else { return };
    let dump = fixture("dumps/clinfo.txt");
    desktop.copy(&fs::read_to_string(&dump).unwrap());

    // With no driver there is nothing to save until the paste has worked. With no zenity, only the portal is left.
    let machine = Machine::empty();
    let folder = machine.path("work");
    fs::create_dir(&folder).unwrap();
    let mut command = desktop.prepare(machine.clscope());
    command.env("PATH", machine.path("no programs")).env("CLSCOPE_DATA_DIR", machine.path("data"));
    let mut window = Running(command.current_dir(&folder).spawn().unwrap());

    // Wayland takes a window's icon and name from the desktop file that is named like its app id.
    let own = eventually("the window", || desktop.focused());
    let entry = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("assets/desktop/{}.desktop", own.app_id));
    let entry = fs::read_to_string(entry).expect("a desktop file for the app id");
    assert!(entry.contains(&format!("\nName={}\n", own.title)), "{own:?}");

    let paste_and_save = || ["v", "s"].into_iter().for_each(|key| desktop.press_with_ctrl(key));
    let dialog = repeat_until("the portal's dialog", paste_and_save, || {
        desktop.focused().filter(|focused| focused.app_id != own.app_id)
    });
    assert!(dialog.app_id.contains("portal") && dialog.title.starts_with("Save"), "{dialog:?}");

    let answer = || {
        if desktop.focused().as_ref() == Some(&dialog) {
            desktop.keys(&["-M", "ctrl", "-k", "a", "-m", "ctrl", NAME, "-k", "Return"]);
        }
    };
    let saved: Value = repeat_until("the saved profile", answer, || {
        serde_json::from_slice(&fs::read(folder.join(NAME)).ok()?).ok()
    });
    let expected = run(machine.clscope().arg("show").arg(&dump).args(["--format", "json"])).json();
    assert_eq!(saved["format"], "clscope-profile");
    assert_eq!(devices(&saved).len(), 1);
    assert_eq!(devices(&saved)[0]["properties"]["CL_DEVICE_MAX_COMPUTE_UNITS"], 48);
    assert_eq!(devices(&saved)[0]["properties"], devices(&expected)[0]["properties"]);

    let quit = || {
        desktop.keys(&["-k", "Escape"]);
        desktop.press_with_ctrl("q");
    };
    assert!(repeat_until("the window to close", quit, || window.0.try_wait().unwrap()).success());
}
