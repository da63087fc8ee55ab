//! What people really paste or send: logs of several machines, archives and other programs' listings.

use std::fs;

use egui::{Event, Key, Modifiers};

use super::{Window, fixture};

impl Window {
    pub(super) fn paste(&mut self, text: &str) {
        self.harness.event(Event::Paste(text.into()));
        self.settle();
    }
}

fn log_of(hosts: [(&str, u32); 3]) -> String {
    let rows =
        ["CL_DEVICE_NAME: Osprey 7", "CL_DEVICE_TYPE: CL_DEVICE_TYPE_GPU", "CL_DEVICE_MAX_COMPUTE_UNITS: #"];
    let of_all =
        |row: &str| hosts.map(|(host, units)| format!("{host}: {}\n", row.replace('#', &units.to_string())));
    rows.into_iter().flat_map(of_all).collect()
}

#[test]
fn a_pasted_log_of_several_machines_opens_like_a_folder() {
    let mut window = Window::new();
    window.paste(&log_of([("n1", 80), ("n2", 80), ("n3", 78)]));
    assert!(
        window.says("3 machines · 2 alike · 1 odd · none measured · from pasted 2")
            && window.says("Osprey 7, n3")
    );
    window.paste(&log_of([("n1", 4), ("n2", 4), ("n3", 4)]));
    assert!(window.says("3 machines · 3 alike · 0 odd · none measured · from pasted 2"));
    assert_eq!(window.app().workspace().folders().count(), 2, "the first paste stays");
}

#[test]
fn an_archive_opens_like_a_folder() {
    let mut window = Window::new();
    let mut archive = tar::Builder::new(fs::File::create(window.will_choose("rack.tar")).unwrap());
    for name in ["n1.txt", "n2.txt"] {
        archive.append_path_with_name(fixture("listings/john.txt"), name).unwrap();
    }
    archive.append_path_with_name(fixture("settings-v1.json"), "notes.json").unwrap();
    archive.finish().unwrap();
    window.press(Modifiers::COMMAND, Key::O);
    for label in
        ["n[1-2]", "2 machines · 2 alike · 0 odd · none measured · from rack.tar", "1 file passed over"]
    {
        assert!(window.has(label), "{label}");
    }
}

#[test]
fn another_programs_rates_bear_its_name() {
    let mut window = Window::new();
    window.paste(&fs::read_to_string(fixture("listings/clpeak.txt")).unwrap());
    assert!(window.has("Rocket 9000") && window.has("by clpeak"));
    window.click("Measure");
    assert!(window.says("Measured by clpeak") && !window.says("every result was checked"));
}

#[test]
fn another_tools_output_is_named_with_what_to_ask_for() {
    let mut window = Window::new();
    window.paste("| NVIDIA-SMI 1.2.3    Driver Version: 1.2.3 |\n");
    assert!(window.says("it is the output of nvidia-smi") && window.says("Ask the sender to run"));
}
