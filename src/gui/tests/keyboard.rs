//! The keyboard, the palette, recent files and what is left after a crash.

use egui::{Key, Modifiers};

use super::{Window, fixture, test_machine};
use crate::gui::commands::{Command, View};
use crate::source::Input;

impl Window {
    fn go_to(&mut self, typed: &str) {
        self.press(Modifiers::COMMAND, Key::K);
        self.fill("Go to", typed);
        self.press(Modifiers::NONE, Key::Enter);
    }
}

#[test]
fn the_palette_finds_commands_devices_and_properties() {
    let mut window = Window::new();
    window.go_to("library ctrl+6");
    assert_eq!(window.app().view(), View::Library);
    window.go_to("max_compute_units");
    assert!(
        window.has("CL_DEVICE_MAX_COMPUTE_UNITS")
            && window.has("40")
            && !window.has("CL_DEVICE_GLOBAL_MEM_SIZE")
    );
    window.go_to("heron");
    assert!(window.has("Heron 8-core") && window.has("8"));
    window.press(Modifiers::COMMAND, Key::K);
    window.fill("Go to", "max_compute_units");
    window.press(Modifiers::NONE, Key::ArrowDown);
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.has("1. Name contains “Heron 8-core”"));
}

#[test]
fn every_shortcut_is_in_a_menu_and_means_one_thing() {
    for view in View::ALL {
        let shortcuts: Vec<_> = Command::shortcuts(view).collect();
        for (command, keys) in &shortcuts {
            assert!(
                *command == Command::Palette || Command::all().any(|listed| listed == *command),
                "{command:?}"
            );
            assert_eq!(shortcuts.iter().filter(|(_, other)| other == keys).count(), 1, "{command:?}");
        }
    }
}

#[test]
fn devices_are_chosen_ticked_and_compared_without_a_mouse() {
    let mut window = Window::new();
    window.press(Modifiers::COMMAND, Key::T);
    window.press(Modifiers::ALT, Key::ArrowDown);
    window.press(Modifiers::COMMAND, Key::T);
    window.press(Modifiers::COMMAND, Key::Num2);
    assert!(window.has("Column 1: Falcon 900") && window.has("Column 2: Heron 8-core"));
    window.harness.set_size(egui::vec2(900.0, 600.0));
    window.settle();
    assert!(window.has("Headline figures"));
    window.press(Modifiers::NONE, Key::PageDown);
    assert!(!window.has("Headline figures") && window.has("Column 1: Falcon 900"));
}

#[test]
fn a_closed_file_comes_back_from_the_recent_ones() {
    let mut window = Window::on(test_machine(), vec![Input::File(fixture("profile-v1.json"))]);
    window.press(Modifiers::COMMAND, Key::W);
    let mut window = window.restart();
    assert!(window.has("3 devices"));
    window.click("Menu");
    window.click("Recent files");
    window.click("profile-v1.json");
    assert!(window.has("read from profile-v1.json"));
}

#[test]
fn unsaved_work_is_offered_back_after_a_crash_and_only_then() {
    let mut window = Window::new();
    window.click("Tailor");
    window.click("Add a rule");
    window.click("Every GPU");
    window.fill("ID", "4318");
    assert!(!window.another().has("Restore them"), "its owner is still running");

    let folder = window.folder.clone();
    drop(window);
    let mut window = Window::in_folder(folder, test_machine(), Vec::new());
    window.click("Restore them");
    assert!(window.has("● unsaved") && window.has("0x10de"));
    window.will_choose("rescued.json");
    window.click("Save set");
    assert!(!window.restart().has("Restore them"));
}
