//! The Tailor view: rules, the preview, undo, and the files of sets.

use std::fs;
use std::path::Path;

use egui::{Key, Modifiers, ViewportEvent, ViewportId};
use serde_json::{Value, json};

use super::{Window, fixture, test_machine};
use crate::source::Input;
use crate::tailor::TailoringSet;

fn read_json(path: &Path) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

/// With an unsaved rule that gives every CPU the ID 0x1002.
pub(super) fn tailoring() -> Window {
    let mut window = Window::new();
    window.click("Tailor");
    window.click("Add a rule");
    window.click("Every CPU");
    window.fill("ID", "1002h");
    window
}

#[test]
fn id_and_type_of_a_class_are_previewed_and_saved() {
    let mut window = tailoring();
    window.pick("TYPE", "NPU");
    window.fill("Set name", "Stand-in");
    for label in ["Heron 8-core", "0x8086", "0x1002", "NPU", "ACK: yes", "2 applied", "● unsaved"] {
        assert!(window.has(label), "{label}");
    }
    let path = window.will_choose("set.json");
    window.click("Save set");
    let rules = json!([{ "match": { "class": "CPU" }, "set": { "ID": 4098, "TYPE": "NPU" } }]);
    assert_eq!(
        read_json(&path),
        json!({ "format": "clscope-tailoring", "version": 1, "name": "Stand-in", "rules": rules })
    );
    assert!(!window.has("● unsaved"));

    window.fill("ID", "7");
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(read_json(&path)["rules"][0]["set"]["ID"], 7);
}

#[test]
fn one_device_is_tailored_and_the_result_says_so() {
    let mut window = Window::new();
    window.click("Tailor");
    window.click("Add a rule");
    window.click("Only Falcon 900");
    window.fill("ID", "4318");
    let path = window.will_choose("tailored.json");
    window.click("Save tailored profile…");
    let devices = &read_json(&path)["platforms"][0]["devices"];
    assert_eq!(
        [&devices[0]["tailored"], &devices[0]["properties"]["CL_DEVICE_VENDOR_ID"]],
        [&json!(true), &json!(4318)]
    );
    assert_eq!(devices[1]["properties"]["CL_DEVICE_VENDOR_ID"], 32902);
    window.click("Inspect the result");
    window.click("Identity");
    assert!(window.has("tailored") && window.has("4318 · NVIDIA"));
}

#[test]
fn a_bad_value_gets_its_error_and_blocks_saving() {
    let mut window = tailoring();
    window.fill("ID", "10de");
    assert!(window.says("\"10de\" is not a number such as 4098") && window.has("0 applied"));
    let path = window.will_choose("set.json");
    window.click("Save set");
    assert!(window.says("Not saved: mend") && !path.exists());
}

#[test]
fn refusals_and_rules_without_a_match_show_in_the_receipt() {
    let mut window = tailoring();
    window.click("Hide");
    window.click("+ Add a rule");
    window.click("Every CPU");
    window.fill("ID", "5");
    window.click("+ Add a rule");
    window.click("Every CUSTOM");
    for label in ["× NACK", "rule 1 hides this device", "Rule 3 matches no device here."] {
        assert!(window.has(label), "{label}");
    }
    window.click("More for rule 2");
    window.click("Move up");
    assert!(!window.has("× NACK"));
    window.click("Copy receipt");
    assert!(window.clipboard.contains("0x8086 → 0x5"));
}

#[test]
fn a_match_can_be_narrowed() {
    let mut window = tailoring();
    window.click("+ Narrow the match");
    window.click("PCI address is…");
    assert!(window.has("Rule 1 matches no device here."));
    window.pick("Class", "Any");
    assert!(window.has("Falcon 900") && window.has("1 applied"));
    window.fill("PCI address is", "third slot");
    assert!(window.says("is not a PCI address") && window.has("0 applied"));
    window.click("Remove PCI address is");
    assert!(window.has("3 applied"));
}

#[test]
fn undo_and_redo_take_a_run_of_typing_as_one_step() {
    let mut window = tailoring();
    window.fill("ID", "4318");
    window.pick("TYPE", "GPU");
    window.click("Undo");
    assert!(window.has("1 applied") && window.has("0x10de"));
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.has("0 applied"));
    window.click("Undo");
    assert!(window.has("No rules yet") && !window.has("● unsaved"));
    for _ in 0..3 {
        window.click("Redo");
    }
    assert!(window.has("2 applied"));
}

#[test]
fn unsaved_work_is_dropped_only_on_request() {
    let mut window = tailoring();
    window.press(Modifiers::COMMAND, Key::N);
    window.click("Cancel");
    assert!(window.has("1 applied"));

    window.will_choose("nowhere/set.json");
    window.press(Modifiers::COMMAND, Key::N);
    window.click("Save");
    assert!(window.says("Not saved") && window.has("1 applied"));

    let path = window.will_choose("set.json");
    window.press(Modifiers::COMMAND, Key::N);
    window.click("Save");
    assert!(path.exists() && window.has("No rules yet"));

    window.click("Add a rule");
    window.click("Every GPU");
    window.will_choose("set.json");
    window.click("Open…");
    window.click("Discard changes");
    assert!(window.has("1. Every CPU") && !window.has("1. Every GPU"));
}

#[test]
fn closing_the_window_asks_about_unsaved_work() {
    let mut window = tailoring();
    window.click("Inspect");
    window
        .harness
        .input_mut()
        .viewports
        .entry(ViewportId::ROOT)
        .or_default()
        .events
        .push(ViewportEvent::Close);
    window.settle();
    assert!(window.has("Save your changes?"));
}

#[test]
fn both_forms_of_a_set_open_and_save_whole() {
    let mut window = Window::on(test_machine(), vec![Input::File(fixture("set-v1.json"))]);
    assert!(!window.has("● unsaved"));
    let copy = window.will_choose("copy.json");
    window.click("More for this set");
    window.click("Save set as…");
    let read = |path: &Path| TailoringSet::from_json(&fs::read_to_string(path).unwrap()).unwrap();
    assert_eq!(read(&copy), read(&fixture("set-v1.json")));

    fs::write(
        window.will_choose("short.json"),
        r#"{"CPU": {"ID": 4102}, "GPU": {"TYPE": "CL_DEVICE_TYPE_CPU"}}"#,
    )
    .unwrap();
    window.click("Open…");
    assert!(window.has("1. Every CPU") && window.has("2. Every GPU") && window.has("0x1006"));

    fs::write(window.will_choose("bad.json"), "{\"CPU\":\n{\"ID\": -1}}").unwrap();
    window.click("Open…");
    assert!(window.says("Cannot open bad.json: line 2, at CPU.ID") && window.has("2. Every GPU"));
}
