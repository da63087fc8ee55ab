//! Ways in which work could go missing.

use std::fs;

use egui::{Event, Key, Modifiers};

use super::tailor::tailoring;
use super::{Window, fixture, test_machine};
use crate::gui::commands::Command;
use crate::source::Input;

#[test]
fn reopening_a_set_and_saving_its_changes_keeps_them() {
    let mut window = tailoring();
    window.will_choose("set.json");
    window.click("Save set");
    window.fill("ID", "7");
    window.will_choose("set.json");
    window.click("Open…");
    window.click("Save");
    assert!(window.has("0x7") && !window.has("● unsaved"));
}

#[test]
fn a_set_that_changed_on_disk_is_replaced_only_after_asking() {
    let mut window = tailoring();
    let path = window.will_choose("set.json");
    window.click("Save set");
    let on_disk = || fs::read_to_string(&path).unwrap();
    // The same rules in another layout are no change.
    fs::write(&path, r#"{"CPU": {"ID": "0x1002"}}"#).unwrap();
    window.fill("ID", "7");
    window.press(Modifiers::COMMAND, Key::S);
    assert!(!window.has("The file has changed") && !window.has("● unsaved"));

    for theirs in [r#"{"GPU": {"ID": 9}}"#, r#"{"GPU": {"ID": "#] {
        fs::write(&path, theirs).unwrap();
        window.fill("ID", "8");
        window.press(Modifiers::COMMAND, Key::S);
        window.click("Cancel");
        assert!(on_disk() == theirs && window.has("● unsaved"));
    }
    window.click("Save set");
    window.click("Replace it");
    assert!(on_disk().contains(r#""ID": 8"#) && !window.has("● unsaved"));

    // The question comes on the way to closing too, and the closing then goes on.
    fs::write(&path, "{}").unwrap();
    window.fill("ID", "5");
    window.harness.state_mut().act(Command::NewSet);
    window.settle();
    window.click("Save");
    let mine = window.will_choose("mine.json");
    window.click("Save under another name…");
    assert!(on_disk() == "{}" && fs::read_to_string(mine).unwrap().contains(r#""ID": 5"#));
    assert!(window.has("No rules yet"));
}

#[test]
fn keys_pressed_in_a_text_field_are_that_field_s() {
    let mut window = tailoring();
    window.click("Run a program…");
    window.fill("Command line", "-l");
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.has("1 applied"));

    let mut window = Window::on(test_machine(), vec![Input::File(fixture("profile-v1.json"))]);
    window.fill("Search properties", "global");
    window.press(Modifiers::COMMAND, Key::W);
    assert!(window.has("read from profile-v1.json"));
}

#[test]
fn a_pasted_set_is_unsaved_and_outlives_a_forced_exit() {
    let mut window = Window::new();
    window.harness.event(Event::Paste(r#"{"GPU": {"ID": 9}}"#.into()));
    window.settle();
    assert!(window.has("● unsaved"));
    window.click("+ Narrow the match");
    window.click("Vendor ID is…");
    window.fill("Vendor ID is", "oops");
    let mut window = window.restart();
    window.click("Restore them");
    assert!(window.has("1. Every GPU"));
}

#[test]
fn only_a_set_on_the_command_line_displaces_the_last_run_s() {
    let start = |last: Window, name| {
        last.app().save_settings_at_exit();
        let window = Window::in_folder(last.folder.clone(), test_machine(), vec![Input::File(name)]);
        let titles = window.app().tailoring_sets().into_iter().map(|set| set.title().to_owned());
        (titles.collect::<Vec<_>>(), window)
    };
    let (titles, window) = start(
        Window::on(test_machine(), vec![Input::File(fixture("set-v1.json"))]),
        fixture("profile-v1.json"),
    );
    assert_eq!(titles, ["Stand-in"]);
    let other = window.path("other.json");
    fs::write(&other, r#"{"GPU": {"ID": 9}}"#).unwrap();
    assert_eq!(start(window, other).0, ["Untitled set"]);
}

#[test]
fn notes_that_cannot_be_written_stay_in_their_dialog() {
    let mut window = Window::new();
    window.click_under_more("Add to library");
    let path = window.path(".data/library/falcon-900.json");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    window.click("Library");
    window.click("Rename Falcon 900");
    window.fill("Notes", "an hour of typing");
    window.click("Save");
    assert!(window.says("the file is read-only"));
    assert_eq!(window.get_input("Notes").value().as_deref(), Some("an hour of typing"));
}

#[test]
fn a_value_in_doubt_is_not_offered_as_a_sure_override() {
    let mut window = Window::new();
    window.select("Heron 8-core");
    window.right_click("CL_DEVICE_GLOBAL_MEM_SIZE");
    window.click("Override…");
    assert!(window.has("0 applied"));
}

#[test]
fn nothing_is_saved_over_an_open_dump_or_another_open_set() {
    let mut window = tailoring();
    let set = window.will_choose("set.json");
    window.click("Save set");
    let dump = window.will_choose("dump.txt");
    fs::write(&dump, "CL_DEVICE_NAME: Osprey 7\nCL_DEVICE_VENDOR: Acme\nCL_DEVICE_MAX_COMPUTE_UNITS: 8\n")
        .unwrap();
    window.click("Open…");
    let contents = || [&set, &dump].map(|path| fs::read(path).unwrap());
    let before = contents();
    for name in ["dump.txt", "set.json"] {
        window.will_choose(name);
        window.click("Export…");
        window.click("JSON file…");
        assert!(window.says(&format!("{name}: it is open in clscope")));
    }
    window.harness.state_mut().act(Command::AddSet);
    window.will_choose("set.json");
    window.harness.state_mut().act(Command::SaveSet);
    window.settle();
    assert_eq!(contents(), before);
}
