//! Opening and saving files, by dialog, drop, paste and argument.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{DroppedFile, Event, Key, Modifiers, PointerButton, pos2};

use super::{Window, fixture, test_machine};
use crate::gui::host::PathAnswer;
use crate::gui::widgets::never_offer_dropping;
use crate::profile::{Position, Profile};
use crate::source::Input;

const DUMP: &str = "CL_DEVICE_NAME: Osprey 7\nCL_DEVICE_TYPE: CL_DEVICE_TYPE_GPU\nCL_DEVICE_MAX_COMPUTE_UNITS: 77\n\
                    CL_DEVICE_VERSION: OpenCL 1.2\nCL_DEVICE_MAX_WORK_GROUP_SIZE: 512\n";

fn read_profile(path: &Path) -> Profile {
    Profile::from_json(&fs::read_to_string(path).unwrap()).unwrap()
}

#[test]
fn a_machine_is_saved_and_reopened_with_nothing_lost() {
    let mut window = Window::new();
    let path = window.will_choose("machine.json");
    window.click("Save profile");
    window.click("Save the whole machine…");
    assert!(window.says("Saved "));
    assert_eq!(read_profile(&path), test_machine());
    window.will_choose("machine.json");
    window.click("Open…");
    assert!(window.has("read from machine.json") && window.has("6 devices"));
    assert_eq!(*window.app().workspace().selected_source().unwrap().profile, test_machine());
}

#[test]
fn without_a_system_dialog_the_window_asks_for_the_path() {
    let mut window = Window::new();
    fs::create_dir(window.path("rack")).unwrap();
    window.select("Heron 8-core");
    window.press(Modifiers::COMMAND, Key::S);
    window.click("rack");
    window.click("Save");
    let saved = read_profile(&window.path("rack/heron-8-core.json"));
    assert_eq!(saved, test_machine().only(&[Position { platform: 0, device: 1 }]));

    window.click("Open…");
    window.fill("File name", "missing.json");
    window.click("Open");
    assert!(window.says("missing.json: "));
    window.click("heron-8-core.json");
    window.click("Open");
    assert!(window.has("read from heron-8-core.json"));
}

#[test]
fn the_chooser_asks_before_it_replaces_a_file() {
    let mut window = Window::new();
    fs::write(window.path("old.json"), "precious").unwrap();
    window.press(Modifiers::COMMAND, Key::S);
    window.fill("File name", "old.json");
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.has("old.json exists already."));
    assert_eq!(fs::read_to_string(window.path("old.json")).unwrap(), "precious");
    window.click("Replace");
    assert_eq!(read_profile(&window.path("old.json")).devices().count(), 1);
}

#[test]
fn a_save_that_fails_or_is_cancelled_says_so() {
    let mut window = Window::new();
    window.will_choose("no such folder/device.json");
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.says("Not saved: cannot write"));
    window.click("Dismiss");
    *window.next_answer.lock().unwrap() = Some(PathAnswer::Cancelled);
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.has("Not saved: no file was chosen") && !window.says("cannot write"));
}

/// Asks to save. The system's dialog gives its answer only once `meanwhile` is over.
fn while_the_system_is_asked(window: &mut Window, meanwhile: impl FnOnce(&mut Window)) {
    let answer = window.next_answer.clone();
    let held_back = answer.lock().unwrap();
    window.harness.key_press_modifiers(Modifiers::COMMAND, Key::S);
    window.harness.run_steps(2);
    meanwhile(window);
    drop(held_back);
    window.settle();
}

/// The harness's clock goes by frames, at four to the second.
fn let_ten_seconds_pass(window: &mut Window) {
    window.harness.run_steps(40);
}

fn set_focus(window: &mut Window, is_focused: bool) {
    window.harness.input_mut().focused = is_focused;
    window.harness.event(Event::WindowFocused(is_focused));
    window.harness.run_steps(2);
}

fn click_beside_any_dialog(window: &mut Window) {
    for pressed in [true, false] {
        let (pos, button, modifiers) = (pos2(20.0, 600.0), PointerButton::Primary, Modifiers::NONE);
        window.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
    }
    window.harness.run_steps(3);
}

#[test]
fn nothing_is_said_behind_a_system_dialog_that_opened() {
    let mut window = Window::new();
    *window.next_answer.lock().unwrap() = Some(PathAnswer::Cancelled);
    while_the_system_is_asked(&mut window, |window| {
        assert!(!window.says("file dialog"));
        set_focus(window, false);
        let_ten_seconds_pass(window);
        assert!(!window.says("file dialog") && !window.has("Choose here"));
        set_focus(window, true);
        let_ten_seconds_pass(window);
        assert!(window.says("It may be behind another window"));
    });
    assert!(window.has("Not saved: no file was chosen") && !window.has("File name"));
}

#[test]
fn a_late_system_dialog_takes_the_message_away_and_a_stray_click_does_not_cancel_it() {
    let mut window = Window::new();
    let path = window.will_choose("late.json");
    while_the_system_is_asked(&mut window, |window| {
        let_ten_seconds_pass(window);
        assert!(window.has("Choose here"));
        set_focus(window, false);
        assert!(!window.has("Choose here"));
        for _ in 0..2 {
            click_beside_any_dialog(window);
            assert!(window.has("Choose here"));
        }
    });
    assert_eq!(read_profile(&path).devices().count(), 1);
}

#[test]
fn there_are_ways_out_of_a_system_dialog_that_never_answers() {
    let mut window = Window::new();
    while_the_system_is_asked(&mut window, |window| {
        window.harness.key_press(Key::Escape);
        window.harness.run_steps(3);
        assert!(window.has("Not saved: no file was chosen"));
    });
    while_the_system_is_asked(&mut window, |window| {
        let_ten_seconds_pass(window);
        window.get("Choose here").click();
        window.harness.run_steps(3);
        assert!(window.has("File name"));
    });
    window.fill("File name", "here.json");
    window.click("Save");
    assert_eq!(read_profile(&window.path("here.json")).devices().count(), 1);
}

#[test]
fn the_chooser_takes_over_when_the_system_gives_up_without_showing_a_dialog() {
    let mut window = Window::new();
    *window.next_answer.lock().unwrap() = Some(PathAnswer::Cancelled);
    while_the_system_is_asked(&mut window, let_ten_seconds_pass);
    assert!(window.has("File name") && !window.says("Not saved"));
}

#[test]
fn dropping_is_offered_only_where_it_works() {
    let mut window = Window::on(test_machine().only(&[]), Vec::new());
    assert!(window.says("open, drop or paste a dump"));
    never_offer_dropping(&window.harness.ctx);
    window.settle();
    assert!(window.says("open or paste a dump") && !window.says("drop"));
}

#[test]
fn a_pasted_dump_shows_like_a_device_even_from_the_search_field() {
    let mut window = Window::new();
    window.harness.event(Event::Paste(DUMP.into()));
    window.settle();
    assert!(window.has("Osprey 7") && window.has("77") && window.says("read from pasted 2"));
    window.press(Modifiers::COMMAND, Key::F);
    window.harness.event(Event::Paste(DUMP.replace("Osprey", "Kite")));
    window.settle();
    assert!(window.has("Kite 7") && window.app().query().is_empty());
    window.harness.event(Event::Paste("memory".into()));
    window.settle();
    assert_eq!(window.app().query(), "memory");
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        Err("the window reads by path, off the UI thread".into())
    }
}

#[test]
fn a_dropped_file_opens_once_and_can_be_closed() {
    let mut window = Window::new();
    let path = window.path("forum.txt");
    fs::write(&path, DUMP).unwrap();
    for _ in 0..2 {
        window.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.clone())));
        window.settle();
    }
    assert!(window.has("Osprey 7") && window.has("4 devices"));
    window.click("read from forum.txt");
    window.click("Close");
    assert!(window.has("Falcon 900") && window.has("3 devices"));
}

#[test]
fn of_several_arguments_a_bad_one_costs_only_itself() {
    let inputs = ["unruly_driver.c", "profile-v1.json", "absent.txt"].map(|name| Input::File(fixture(name)));
    let window = Window::on(test_machine(), inputs.into());
    assert!(window.says("Cannot open absent.txt: "));
    assert!(window.says("Cannot open unruly_driver.c: no OpenCL device dump was found in it. clscope reads"));
    assert!(window.has("read from profile-v1.json"));
}

#[test]
fn a_device_is_exported_into_clinfo_would_print_it() {
    let mut window = Window::new();
    let name = test_machine().devices().next().unwrap().device.name().to_owned();
    for (form, expected) in [
        ("As clinfo --json…", format!("\"CL_DEVICE_NAME\" : \"{name}\"")),
        ("As clinfo --raw…", format!("/0]    {:46}  {name}\n", "CL_DEVICE_NAME")),
        ("As clinfo -l…", format!("-- Device #0: {name}")),
    ] {
        let path = window.will_choose("out.txt");
        window.click("Export…");
        window.click(form);
        let written = fs::read_to_string(path).unwrap();
        assert!(written.contains(&expected), "{written}");
    }
}
