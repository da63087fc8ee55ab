//! The Measure view, and the measured figures in Inspect's headline.

use std::sync::MutexGuard;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, ViewportId};
use egui_kittest::kittest::Queryable;

use super::driver::Script;
use super::{Window, fixture, test_machine};
use crate::catalog::Prop::*;
use crate::catalog::{Metric, SelfTest};
use crate::gui::commands::View;
use crate::gui::host::Workload;
use crate::gui::task;
use crate::measure::{Effort, Step};
use crate::profile::measured::{Figure, MemoryFault, Rate, TestOutcome, TestResult};
use crate::profile::{Device, Profile, Value};
use crate::source::Input;

const FP32: &str = "FP32: 100 GFLOPS · ± 1.2 %";
/// 20 units × 128 lanes × 2 × 1000 MHz.
const CARD: &str = "CL_DEVICE_NAME: GeForce GTX 1080\nCL_DEVICE_TYPE: CL_DEVICE_TYPE_GPU\n\
                    CL_DEVICE_MAX_COMPUTE_UNITS: 20\nCL_DEVICE_MAX_CLOCK_FREQUENCY: 1000\n\
                    CL_DEVICE_VERSION: OpenCL 1.2\nCL_DEVICE_GLOBAL_MEM_CACHE_SIZE: 2097152\n";

fn card() -> Profile {
    crate::import::profile(CARD.as_bytes(), &Default::default()).unwrap()
}

impl Window {
    fn measured() -> Self {
        let mut window = Self::new();
        window.click("Measure");
        window.click("Measure this device");
        window
    }

    fn script(&self) -> MutexGuard<'_, Script> {
        self.driver.0.lock().unwrap()
    }

    /// Clicks a button that starts a run, and draws until that is held in the step.
    fn run_until(&mut self, button: &str, step: Step) {
        self.script().hold = Some(step);
        self.script().is_held = false;
        self.get(button).click();
        let started = Instant::now();
        while !self.script().is_held {
            self.harness.step();
            assert!(started.elapsed() < Duration::from_secs(120), "the run never came to {step:?}");
        }
        self.harness.run_steps(4);
    }

    fn release(&mut self) {
        self.script().hold = None;
        self.settle();
    }

    fn selected(&self) -> &Device {
        let workspace = self.app().workspace();
        workspace.device(workspace.selected_device().unwrap()).unwrap().device
    }

    fn test_memory(&mut self) {
        self.click("Test memory…");
        self.click("Start the test");
    }
}

#[test]
fn nothing_is_measured_until_asked_and_then_everything_shows() {
    let mut window = Window::new();
    window.click("Measure it");
    assert!(window.has("How fast is it really?") && window.script().calls.is_empty());
    window.click("Measure this device");
    for label in [
        FP32,
        "FP64: 100 GFLOPS · ± 1.2 % · 1.00 × FP32",
        "FP16: not offered",
        "Memory latency: 100 ns · ± 1.2 % · in 128 MiB",
        "Integers self-test: passed",
        "FP16 self-test: skipped",
        "Chart of 16 working sets",
        "Measured Falcon 900",
    ] {
        assert!(window.has(label), "{label}");
    }
    assert!(window.says("Measured in 3.4 s") && !window.has("narrow fp32: 25.0 GFLOPS"));
    window.click("How this was measured");
    assert!(window.has("narrow fp32: 25.0 GFLOPS") && window.has("100 µs · ± 1.2 % · median of 5 samples"));
    window.click("Full run");
    assert_eq!(window.script().calls[1], ("Falcon 900".into(), Workload::Figures(Effort::Full)));
    assert!(window.says("full run"));
}

#[test]
fn results_come_one_by_one_and_the_window_rests_between_them() {
    let mut window = Window::new();
    window.press(Modifiers::COMMAND, Key::Num7);
    window.run_until("Measure this device", Step::Figure(Metric::MemoryBandwidth));
    for label in [FP32, "Memory bandwidth: measuring…", "FP64: to come", "Progress", "Cancel"] {
        assert!(window.has(label), "{label}");
    }
    // The settings may have one write still due, which is asked for half a second ahead or more.
    let is_resting = |window: &Window| {
        window.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay > Duration::from_millis(200)
    };
    let started = Instant::now();
    while !is_resting(&window) {
        window.harness.step();
        assert!(started.elapsed() < Duration::from_secs(60), "{:?}", window.harness.ctx.repaint_causes());
    }

    window.get("Inspect").click();
    window.harness.key_press(Key::F5);
    window.harness.run_steps(6);
    assert!(window.has("Measuring Falcon 900…") && window.says("Wait for that to end, or cancel it"));
    window.release();
    assert!(window.has("100 GFLOPS") && window.has("100 GB/s") && window.has("measured"));
}

#[test]
fn a_cancelled_run_leaves_earlier_figures_alone() {
    let mut window = Window::measured();
    let before = window.selected().measured.clone();
    window.script().gain = 50.0;
    window.run_until("Measure again", Step::Figure(Metric::Fp64));
    assert!(window.says("FP32: 150 GFLOPS"));
    window.click("Cancel");
    assert!(window.has("Measuring was cancelled") && window.has(FP32) && !window.has("Progress"));
    assert_eq!(window.selected().measured, before);
}

#[test]
fn cancelling_keeps_what_a_first_run_found_and_drops_the_devices_that_wait() {
    let mut window = Window::new();
    window.click("Measure");
    window.run_until("Measure all devices", Step::Figure(Metric::Fp64));
    assert!(window.has("FP64 · Measuring Falcon 900, 1 of 3"));
    window.click("Cancel");
    assert!(window.has(FP32) && window.has("FP64: not measured") && window.says("cancelled before the end"));
    assert_eq!(window.script().calls.len(), 1);

    window.release();
    window.click("Measure all devices");
    let names: Vec<String> = window.script().calls.drain(1..).map(|(name, _)| name).collect();
    assert_eq!(names, ["Falcon 900", "Heron 8-core", "Planned device"]);
    window.select("Heron 8-core");
    assert!(window.app().view() == View::Measure && window.has(FP32));
}

#[test]
fn a_panic_is_reported_and_the_device_can_be_measured_again() {
    let mut window = Window::measured();
    window.script().gain = 50.0;
    task::panic_in_next(&window.harness.ctx, "Measuring");
    window.click("Measure again");
    assert!(
        window.says("Measuring stopped on a fault in clscope") && window.has(FP32) && !window.has("Cancel")
    );
    window.press(Modifiers::COMMAND, Key::E);
    assert!(window.says("FP32: 150 GFLOPS"));
}

#[test]
fn failures_and_doubts_are_shown_here_and_in_inspect() {
    let mut window = Window::new();
    let failed = TestResult::new(TestOutcome::Failed, Some("3 results were \u{1b}wrong".into()));
    window.script().results.tests.insert(SelfTest::Atomics, failed);
    window.script().results.figures.extend([
        (Metric::Int32, Figure::Failed("the driver crashed".to_owned().into())),
        (Metric::Fp32, Figure::Measured(Rate { value: 7.0, busy: true, ..Rate::default() })),
    ]);
    window.press(Modifiers::COMMAND, Key::E);
    for label in [
        "Atomics self-test: failed",
        "3 results were \\u{1b}wrong",
        "Failed: INT32 (timed)",
        "INT32: failed · the driver crashed",
        "FP32: 7.00 GFLOPS · busy",
        "machine was busy",
        "Measured Falcon 900: 2 failures",
    ] {
        assert!(window.has(label), "{label}");
    }
    window.click("Inspect");
    assert!(window.has("× Self-test failed: Atomics") && window.has("measured, busy"));
    window.click("All figures");
    assert_eq!(window.app().view(), View::Measure);
    assert!(window.says("not everything works"));
    window.click("Check");
    assert!(window.says("Falcon 900 failed when it was measured"));
}

#[test]
fn the_memory_test_asks_first_and_lives_beside_the_figures() {
    let mut window = Window::measured();
    window.click("Test memory…");
    assert!(window.says("80 % of the memory of Falcon 900, up to 6.40 GiB,"));
    window.click("Cancel");
    assert_eq!(window.script().calls.len(), 1);

    let fault = MemoryFault { offset: 0x1000, expected: 0x5555_5555, found: 0x5555_5557 };
    let result = TestResult::new(TestOutcome::Failed, Some("1 wrong word".into()));
    window.script().results.tests.insert(SelfTest::Memory, TestResult { faults: vec![fault], ..result });
    window.test_memory();
    for label in [FP32, "Integers self-test: passed", "Failed: Memory test", "0x0000001000", "0x00000002"] {
        assert!(window.has(label), "{label}");
    }
    window.click("Measure again");
    assert!(window.has("Memory test self-test: failed"));
    window.script().results.tests.clear();
    window.test_memory();
    assert!(window.has("Memory test self-test: passed") && !window.has("0x00000002"));
}

#[test]
fn results_are_saved_and_show_when_the_file_is_opened() {
    let mut window = Window::measured();
    window.will_choose("saved.json");
    window.press(Modifiers::COMMAND, Key::S);
    window.will_choose("saved.json");
    window.click("Open…");
    assert!(window.has("read from saved.json") && window.has("100 GFLOPS"));
    window.click("Measure");
    assert!(window.has(FP32) && window.says("saved with the profile") && !window.has("Measure again"));
    assert!(window.says("This machine: Falcon 900"), "the other one of that name says where it is from");
    window.press(Modifiers::COMMAND, Key::E);
    assert!(window.has("Only this machine's devices can be measured.") && window.script().calls.len() == 1);

    let mut window = Window::on(test_machine(), vec![Input::File(fixture("profile-v1-measured.json"))]);
    window.click("All figures");
    window.click("How this was measured");
    assert!(window.says("saved with the profile"));
}

#[test]
fn results_follow_their_device_through_a_refresh_but_not_a_new_driver() {
    let mut window = Window::measured();
    window.machine.lock().unwrap().platforms.insert(0, card().platforms.remove(0));
    window.press(Modifiers::NONE, Key::F5);
    assert!(window.has("4 devices") && window.has(FP32));
    let live = window.app().workspace().selected_source().unwrap().profile.clone();
    assert_eq!(live.devices().filter(|at| !at.device.measured.is_empty()).count(), 1);

    let upgraded = Value::Text("72.0".into());
    window.machine.lock().unwrap().platforms[1].devices[0].properties.insert(CL_DRIVER_VERSION, upgraded);
    window.press(Modifiers::NONE, Key::F5);
    assert!(window.has("How fast is it really?"));
}

#[test]
fn a_dump_has_an_estimate_and_says_why_it_cannot_be_measured() {
    let mut window = Window::measured();
    window.harness.event(Event::Paste(CARD.into()));
    window.settle();
    assert!(window.has("estimated") && !window.says("20 units × 128 lanes"));
    window.get("≈ 5.12 TFLOPS").hover();
    window.settle();
    assert!(window.says("20 units × 128 lanes × 2 operations × 1000 MHz"));
    window.click("Among others");
    assert!(window.has("≈ 5.12 TFLOPS of FP32, estimated") && window.says("It cannot be measured from here"));
    let top = |start| window.harness.get_by_label_contains(start).rect().top();
    assert!(top("GeForce GTX 1080: ≈ 5.12 TFLOPS") < top(": 100 GFLOPS"));
    window.click("Copy the command");
    assert!(window.clipboard.starts_with("clscope measure"));
}

#[test]
fn a_measured_card_is_held_against_its_estimate_and_its_reported_cache() {
    let mut window = Window::on(card(), Vec::new());
    window.script().gain = 3996.0;
    window.press(Modifiers::COMMAND, Key::E);
    assert!(window.has("FP32: 4.10 TFLOPS · ± 1.2 % · 80 % of the estimated peak"));
    assert!(
        window.has("Chart of 16 working sets, reported cache 2 MiB") && !window.has("Measure all devices")
    );

    window.machine.lock().unwrap().platforms[0].devices[0].tailored = true;
    window.press(Modifiers::NONE, Key::F5);
    window.press(Modifiers::COMMAND, Key::E);
    assert!(window.has("measured while tailored") && !window.says("of the estimated peak"));
}

#[test]
fn the_tabs_the_search_and_the_buttons_fit_the_smallest_window() {
    let mut window = Window::new();
    window.click("Compare Falcon 900");
    window.harness.set_size(crate::gui::SMALLEST);
    window.settle();
    let (last_tab, search) = (window.get("Library").rect(), window.get_input("Search properties").rect());
    assert!(last_tab.right() < search.left() && search.width() > 70.0, "{last_tab:?} {search:?}");
    window.click("Measure");
    window.click("More ways to measure");
    window.click("Full run");
    assert!(window.has(FP32));
}
