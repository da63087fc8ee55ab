//! A panic in a task is reported, leaves nothing busy, and the same work can be started again.

use egui::{Key, Modifiers};

use super::tailor::tailoring;
use super::{Window, test_machine};
use crate::gui::requests::Request;
use crate::gui::task;

impl Window {
    fn will_panic_in(&self, task: &'static str) {
        task::panic_in_next(&self.harness.ctx, task);
    }

    fn reports_a_panic_in(&self, task: &str) -> bool {
        self.says(&format!("{task} stopped on a fault in clscope"))
    }
}

#[test]
fn the_library_is_scanned_again_after_a_panic() {
    let mut window = Window::new();
    window.click("Library");
    window.will_panic_in("Reading the library");
    window.click("Add this machine");
    assert!(window.reports_a_panic_in("Reading the library"));
    assert!(window.has("You have kept no profile yet"), "this is hidden while a scan is pending");
    window.press(Modifiers::NONE, Key::F5);
    assert!(window.has("1 profile"));
}

#[test]
fn the_doctor_examines_again_after_a_panic() {
    let mut window = Window::new();
    window.will_panic_in("Examining this machine");
    window.click("Doctor");
    assert!(window.reports_a_panic_in("Examining this machine") && !window.has("Examining this machine…"));
    window.click("Try again");
    assert!(window.has("Loader link: fine") && !window.reports_a_panic_in("Examining this machine"));

    window.will_panic_in("Examining this machine");
    window.click("Examine again");
    assert!(window.reports_a_panic_in("Examining this machine") && window.has("Loader link: fine"));
    window.click("Examine again");
    assert!(!window.reports_a_panic_in("Examining this machine"));
}

#[test]
fn a_comparison_is_made_again_after_a_panic() {
    let mut window = Window::new();
    window.click("Compare Falcon 900");
    window.will_panic_in("Comparing the devices");
    window.click("Compare");
    assert!(window.reports_a_panic_in("Comparing the devices"));
    window.click("Try again");
    assert!(window.has("Column 1: Falcon 900") && !window.reports_a_panic_in("Comparing the devices"));

    window.will_panic_in("Comparing the devices");
    window.click("Compare Heron 8-core");
    assert!(window.reports_a_panic_in("Comparing the devices"));
    assert!(!window.has("Column 1: Falcon 900"), "the old table is not of the ticked devices");
    window.click("Compare Planned device");
    assert!(window.has("Column 2: Heron 8-core") && !window.reports_a_panic_in("Comparing the devices"));
}

#[test]
fn unsaved_sets_are_copied_again_after_a_panic() {
    let mut window = tailoring();
    window.will_panic_in("Copying the unsaved sets");
    window.fill("ID", "7");
    assert!(window.reports_a_panic_in("Copying the unsaved sets"));
    window.fill("ID", "4318");

    let folder = window.folder.clone();
    drop(window);
    let mut window = Window::in_folder(folder, test_machine(), Vec::new());
    window.click("Restore them");
    assert!(window.has("0x10de"));
}

#[test]
fn probing_and_opening_work_again_after_a_panic() {
    let mut window = Window::new();
    window.will_panic_in("Asking the drivers");
    window.click("Refresh devices");
    assert!(window.reports_a_panic_in("Asking the drivers") && !window.has("Asking the drivers…"));
    window.click("Refresh devices");
    assert!(window.has("This machine's devices were read again"));

    std::fs::write(window.will_choose("machine.json"), test_machine().to_json()).unwrap();
    window.will_panic_in("Opening");
    window.click("Open…");
    assert!(window.reports_a_panic_in("Opening") && !window.has("Progress"));
    window.will_choose("machine.json");
    window.click("Open…");
    assert!(window.has("read from machine.json"));
}

#[test]
fn a_first_probe_that_panics_does_not_leave_the_window_looking() {
    let mut window = Window::new();
    let live = window.app().workspace().selected_source().unwrap().id;
    // As before the first probe, there is no live profile.
    window.harness.state_mut().act(Request::Close(live));
    window.will_panic_in("Asking the drivers");
    window.press(Modifiers::NONE, Key::F5);
    assert!(window.has("No devices") && !window.has("Looking for OpenCL devices…"));
    window.click("Refresh devices");
    assert!(window.has("Falcon 900"));
}
