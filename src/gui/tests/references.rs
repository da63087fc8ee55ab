//! Reference devices in the window, and the names by which devices go there.

use egui::{Key, Modifiers};

use super::{Window, test_machine};
use crate::gui::commands::{Command, View};

const OPEN: &str = "Open a reference device…";

impl Window {
    fn ticked_names(&self) -> Vec<String> {
        let devices = self.app().workspace().ticked_devices();
        devices.labelled().iter().map(|(_, at)| at.device.display_name()).collect()
    }

    fn choose_reference(&mut self, words: &str) {
        self.fill("Find a reference device", words);
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn show_view(&mut self, view: View) {
        self.harness.state_mut().act(Command::Show(view));
        self.settle();
    }
}

#[test]
fn one_is_read_on_request_credited_and_closed_again() {
    let mut window = Window::new();
    assert_eq!(window.app().workspace().references().count(), 0);
    let open = window.app().workspace().all_devices().0.len();
    window.click("Menu");
    window.click("File");
    window.click(OPEN);
    assert!(window.has("Open GeForce RTX 3090"));
    window.choose_reference("gfx1030");
    assert!(window.has("Radeon RX 6800 XT") && window.has("reference") && window.has("REFERENCES"));
    assert!(
        window.says("gfx1030 · ") && window.says("driver 3635.0") && window.says("Figures from ROCm issue")
    );
    assert!(window.has(&format!("{} devices", open + 1)) && !window.says("GeForce"));
    window.click("Close the references");
    assert!(!window.says("Radeon RX 6800 XT") && window.has(&format!("{open} devices")));
}

#[test]
fn compare_offers_them_and_the_next_run_has_them_ticked() {
    let mut window = Window::new();
    window.show_view(View::Compare);
    window.click(OPEN);
    window.choose_reference("b580");
    window.click(OPEN);
    window.choose_reference("m4");
    let ticked = window.ticked_names();
    assert_eq!(ticked, ["Falcon 900", "Intel Arc B580", "Apple M4 Pro"]);
    window.app().save_settings_at_exit();
    assert_eq!(Window::in_folder(window.folder.clone(), test_machine(), Vec::new()).ticked_names(), ticked);
}

#[test]
fn a_device_can_be_made_to_look_like_one() {
    let mut window = Window::new();
    window.show_view(View::Tailor);
    window.click("Make it look like…");
    window.fill("Find a device", "6800");
    window.click("Look like Radeon RX 6800 XT [reference]");
    assert_eq!(window.app().tailoring_sets()[0].name.as_deref(), Some("Like Radeon RX 6800 XT"));
}

#[test]
fn an_absurd_clock_is_doubted_under_its_tile() {
    let mut window = Window::new();
    assert!(!window.says("implausible"));
    window.harness.state_mut().act(Command::OpenReference);
    window.settle();
    window.choose_reference("adreno");
    assert!(window.has("1 MHz") && window.says("Clock: 1 MHz is implausible."));
    window.click("Compute");
    assert!(window.has("implausible"));
}

#[test]
fn the_summary_says_why_neither_device_is_the_faster() {
    for (rival, words) in [
        ("adreno", "Speed is not compared: FP32 is not known for Adreno 650 [reference]."),
        ("a580", "No winner in FP32: ≈ 13.4 TFLOPS to ≈ 14.7 TFLOPS."),
        ("3090", "FP32: ≈ 13.4 TFLOPS to ≈ 35.6 TFLOPS, ≈ 2.6×"),
    ] {
        let mut window = Window::new();
        window.show_view(View::Compare);
        for name in ["2080", rival] {
            window.harness.state_mut().act(Command::OpenReference);
            window.settle();
            window.choose_reference(name);
        }
        window.click("Compare Falcon 900");
        assert!(window.has(words), "{words}");
    }
}
