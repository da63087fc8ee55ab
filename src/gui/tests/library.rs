//! The library, the settings and folders of dumps.

use std::fs;

use egui::{Event, Key, Modifiers, Theme};

use egui_kittest::Node;
use egui_kittest::kittest::Queryable;

use super::{Window, fixture, test_machine};
use crate::catalog::Prop;
use crate::gui::services::settings::Settings;
use crate::profile::{Position, Value};
use crate::source::Input;

impl Window {
    /// The row of the Library's table whose label has these words.
    #[track_caller]
    pub(super) fn row<'a>(&'a self, words: &'a str) -> Node<'a> {
        self.harness.get_all_by_label_contains(words).last().unwrap()
    }

    /// Another copy with the same data folder.
    pub(super) fn another(&self) -> Self {
        Self::in_folder(self.folder.clone(), test_machine(), Vec::new())
    }

    pub(super) fn restart(mut self) -> Self {
        eframe::App::on_exit(self.harness.state_mut(), None);
        let folder = self.folder.clone();
        drop(self);
        Self::in_folder(folder, test_machine(), Vec::new())
    }
}

#[test]
fn a_device_is_kept_renamed_found_deleted_and_restored() {
    let mut window = Window::new();
    window.click_under_more("Add to library");
    let mut window = window.restart();
    window.click("Library");
    window.click("Rename Falcon 900");
    window.fill("Name", "Render node");
    window.fill("Notes", "rack 4");
    window.click("Save");
    for (query, found) in [("zebra", false), ("RACK falcon", true)] {
        window.fill("Search properties", query);
        assert_eq!(window.says("Falcon 900 · Render node · rack 4: 3.0"), found, "{query}");
    }
    window.click("Delete Render node");
    assert!(window.has("You have kept no profile yet") && window.has("No device matches"));
    window.click("Undo");
    window.row("Falcon 900 · Render node").click();
    window.settle();
    assert!(window.has("read from Render node") && window.has("40"));
}

#[test]
fn a_saved_profile_without_devices_can_be_deleted() {
    let window = Window::new();
    let path = window.path(".data/library/bare.json");
    fs::create_dir_all(window.path(".data/library")).unwrap();
    fs::write(&path, test_machine().only(&[]).to_json()).unwrap();
    let mut window = window.another();
    window.click("Library");
    window.click("References");
    assert!(window.has("3 devices in view"));
    window.row("No devices · ").click_secondary();
    window.settle();
    window.row("Delete ").click();
    window.settle();
    assert!(!path.exists());
}

#[test]
fn two_copies_see_and_keep_each_other_s_work() {
    let mut first = Window::new();
    first.click_under_more("Add to library");
    let mut second = first.another();
    for (window, field, text) in [(&mut first, "Name", "Renamed"), (&mut second, "Notes", "noted")] {
        window.click_under_more("Add to library");
        window.click("Library");
        window.harness.get_all_by_label("Rename Falcon 900").next().unwrap().click();
        window.settle();
        window.fill(field, text);
    }
    first.click("Save");
    second.click("Save");
    first.harness.event(Event::WindowFocused(true));
    first.settle();
    assert!(first.has("3 profiles") && first.says("Falcon 900 · Renamed · noted:"));
}

#[test]
fn damaged_files_are_reported_and_left_alone() {
    let window = Window::new();
    fs::create_dir_all(window.path(".data/library")).unwrap();
    let damaged = [".data/library/cut.json", ".data/settings.json"].map(|name| window.path(name));
    damaged.iter().for_each(|path| fs::write(path, "{\"format\":\n").unwrap());
    let mut window = window.another();
    assert!(window.says("settings.json is mended or removed: line"));
    window.click_under_more("Add to library");
    window.click("1 damaged file in the library");
    assert!(window.says("cut.json cannot be read, and is left as it is: line") && window.has("1 profile"));
    window.app().save_settings_at_exit();
    damaged.iter().for_each(|path| assert_eq!(fs::read_to_string(path).unwrap(), "{\"format\":\n"));
}

#[test]
fn open_files_and_view_state_are_there_at_the_next_start() {
    let inputs = ["set-v1.json", "dumps/clinfo.txt"].map(|name| Input::File(fixture(name)));
    let mut window = Window::on(test_machine(), inputs.into());
    let opened = window
        .app()
        .workspace()
        .selected_source()
        .unwrap()
        .profile
        .devices()
        .next()
        .unwrap()
        .device
        .display_name();
    window.click(&format!("Compare {opened}"));
    window.click("Compare Heron 8-core");
    window.select("Heron 8-core");
    window.click("Compute");
    window.click("Menu");
    window.click("View");
    window.click("Light theme");
    window.click("Compare");
    window.click("Differences only");

    let mut window = window.restart();
    let workspace = window.app().workspace();
    let first = workspace.device(workspace.ticked[0]).unwrap().device;
    assert_eq!(first.display_name(), opened);
    assert!(window.has(&format!("Column 1: {opened}")) && window.has("Column 2: Heron 8-core"));
    assert!(window.app().current_settings().compare.differences_only);
    assert_eq!(
        (window.harness.ctx.theme(), window.app().saved_settings().window_size),
        (Theme::Light, [1400, 2600])
    );
    window.click("Inspect");
    assert!(window.has("Heron 8-core") && window.has("CL_DEVICE_MAX_COMPUTE_UNITS"));
    window.click("Tailor");
    assert!(window.has("1. Every CPU"));
}

#[test]
fn the_frozen_settings_open_whole() {
    let text = fs::read_to_string(fixture("settings-v1.json")).unwrap();
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(json(&Settings::from_json(&text).unwrap().to_json()), json(&text));
    let error = Settings::from_json(&text.replace("[1100, 700]", "\"big\"")).unwrap_err();
    assert_eq!((error.line, error.path.as_str()), (5, "window_size"));
}

#[test]
fn a_folder_groups_identical_nodes_and_shows_the_odd_one() {
    let mut window = Window::new();
    let rack = window.will_choose("rack");
    fs::create_dir(&rack).unwrap();
    fs::write(rack.join("README"), "Dumps of rack 4").unwrap();
    for node in 1..=12 {
        let mut profile = test_machine().only(&[Position::default()]);
        let record = &mut profile.platforms[0].devices[0].properties;
        record.insert(Prop::CL_DEVICE_UUID, Value::Text(format!("00112233-4455-6677-8899-{node:012x}")));
        record.insert(Prop::CL_DEVICE_GLOBAL_MEM_SIZE, Value::Int(if node == 7 { 4 << 30 } else { 8 << 30 }));
        fs::write(rack.join(format!("node{node:02}.json")), profile.to_json()).unwrap();
    }
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::O);
    for label in [
        "12 machines · 11 alike · 1 odd · none measured · from rack",
        "Global memory 4 GiB; the others have 8 GiB",
        "1 file passed over",
    ] {
        assert!(window.has(label), "{label}");
    }
    assert!(
        window.has("Falcon 900, node07.json · OpenCL 3.0")
            && window.has("Falcon 900, 11 identical · OpenCL 3.0")
    );
    window.click("Compare the groups");
    assert!(window.has("Global memory: 8 GiB, best | 4 GiB, 0.5×"));
    window.fill("Filter devices", "node11");
    assert!(window.has("Falcon 900, node11.json · OpenCL 3.0"));

    let mut window = window.restart();
    assert!(window.has("Global memory: 8 GiB, best | 4 GiB, 0.5×"));
    window.click("Close the folder");
    assert!(window.has("3 devices") && window.has("Nothing to compare yet"));
}
