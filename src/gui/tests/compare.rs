//! The Compare view, and exports.

use std::fs;

use egui::{Key, Modifiers, PointerButton};
use serde_json::Value as Json;

use super::{Window, test_machine};
use crate::catalog::{Metric, Prop};
use crate::compare::tests::machine;
use crate::compare::tests::measuring::{card, turing, with_rate};
use crate::gui::commands::Command;
use crate::profile::{Profile, Value};
use crate::report::Format;
use crate::source::Input;

fn comparing() -> Window {
    let mut window = Window::new();
    window.click("Compare Falcon 900");
    window.click("Compare Heron 8-core");
    window.click("Compare");
    window
}

#[test]
fn ticked_devices_stand_side_by_side() {
    let mut window = comparing();
    for label in [
        "2 devices",
        "Column 2: Heron 8-core",
        "Compute units: 40 | 8",
        "Global memory: 8 GiB | ≈ 32 GiB, 4×, best",
        "FP64: yes | unknown",
    ] {
        assert!(window.has(label), "{label}");
    }
    assert!(window.has("Only Heron 8-core") && window.has("FP16: yes"));
    assert!(window.has("Global memory: 8 GiB to ≈ 32 GiB, 4×"));
    window.click("Compute");
    assert!(!window.says("Compute units: "));
    window.fill("Search properties", "compute_units");
    assert!(window.says("Compute units: ") && !window.says("FP64: "));
}

#[test]
fn unknown_is_no_difference() {
    let mut window = comparing();
    window.click("Differences only");
    assert!(window.says("Compute units: ") && !window.says("FP64: "));
}

#[test]
fn columns_move_and_any_can_be_the_baseline() {
    let mut window = comparing();
    window.click("Column 2: Heron 8-core");
    window.click("Move left");
    assert!(window.has("Global memory: ≈ 32 GiB, 4×, best | 8 GiB"));
    window.click("Column 1: Heron 8-core");
    window.click("Make it the baseline");
    assert!(window.has("Global memory: ≈ 32 GiB, best | 8 GiB, 0.25×"));

    let [from, to] =
        ["Column 1: Heron 8-core", "Column 2: Falcon 900"].map(|label| window.get(label).rect().center());
    for (pos, pressed) in [(from, true), (to, false)] {
        window.harness.event(egui::Event::PointerMoved(pos));
        window.settle();
        window.harness.event(egui::Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        window.settle();
    }
    assert!(window.has("Global memory: 8 GiB, 0.25× | ≈ 32 GiB, best"));
    window.click("Column 1: Falcon 900");
    window.click("Remove this column");
    assert!(window.has("1 device"));
}

#[test]
fn the_common_floor_says_who_sets_each_limit_and_can_be_compared() {
    let mut window = comparing();
    window.click("Common floor");
    window.click("Who sets each limit");
    assert!(window.has("not a real device") && window.has("8: set by Heron 8-core"));
    let path = window.will_choose("floor.json");
    window.press(Modifiers::COMMAND, Key::S);
    let floor = Profile::from_json(&fs::read_to_string(path).unwrap()).unwrap();
    assert_eq!(floor.platforms[0].devices[0].properties.int(Prop::CL_DEVICE_MAX_COMPUTE_UNITS), Some(8));
    window.click(&format!("Compare {}", floor.platforms[0].devices[0].name()));
    window.click("Compare");
    assert!(window.has("Compute units: 40 | 8 | 8"));
    window.click("More for this comparison");
    window.click("Union");
    assert!(window.has("union") && window.has("40"));
}

#[test]
fn identical_devices_can_share_a_column() {
    let mut window =
        Window::on(machine([card("Heron"), turing("40"), turing("40"), turing("40")]), Vec::new());
    window.click("Compare");
    window.click(Command::TickAll.label());
    assert!(window.has("Column 4: Falcon"));
    window.click("Group identical");
    assert!(window.has("Column 1: Heron") && !window.says("Column 3"));
    window.click("Export…");
    window.click("Copy as Markdown");
    assert!(window.clipboard.contains("2 groups"));
    window.click("Column 2: 3 × Falcon");
    window.click("Move left");
    window.click("Chart");
    assert!(window.has("Falcon × 3: ≈ 8.00 TFLOPS"));
    window.click("Table");
    window.click("Column 1: 3 × Falcon");
    window.click("Remove this column");
    assert!(window.has("1 device") && window.has("Column 1: Heron"));
}

#[test]
fn one_click_holds_an_opened_device_against_the_fastest_here() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("theirs.json");
    fs::write(&path, machine([card("Plover")]).to_json()).unwrap();
    let opened = |here: Profile| Window::on(here, vec![Input::File(path.clone())]);
    let mut window = opened(machine([card("Heron"), turing("40")]));
    window.click("Compare with mine");
    assert!(window.has("2 devices") && window.has("Column 1: Falcon") && window.has("Column 2: Plover"));

    let mut window = opened(Profile::default());
    window.click("Compare with mine");
    assert!(window.says("This machine has no device to compare with"));
}

#[test]
fn a_comparison_is_exported_in_every_format() {
    let mut window = comparing();
    window.click("Differences only");
    for format in Format::ALL {
        let path = window.will_choose(&format!("report.{}", format.extension()));
        window.click("Export…");
        window.click(&format!("{} file…", format.label()));
        let report = fs::read_to_string(path).unwrap();
        assert!(report.contains("Heron 8-core") && report.contains("Falcon 900"), "{format:?}");
    }
    assert!(serde_json::from_str::<Json>(&fs::read_to_string(window.path("report.json")).unwrap()).is_ok());
    assert!(!fs::read_to_string(window.path("report.csv")).unwrap().contains("FP64"));
}

#[test]
fn a_bug_report_can_leave_out_identifiers() {
    let mut window = Window::new();
    window.click_under_more("Copy for a bug report");
    assert!(window.clipboard.starts_with('#') && window.clipboard.contains("aabbccddeeff"));
    window.click("Export…");
    window.click("Leave out names and UUIDs");
    window.click("Copy as Markdown");
    assert!(window.clipboard.contains("Falcon 900") && !window.clipboard.contains("aabbccddeeff"));
}

#[test]
fn a_saved_machine_shows_what_an_upgrade_changed() {
    let mut window = Window::new();
    window.click("Library");
    window.click("Add this machine");
    let mut upgraded = test_machine();
    upgraded.platforms[0].devices.swap(0, 1);
    upgraded.platforms[0].devices.pop();
    upgraded.platforms[0].devices[1].properties.insert(Prop::CL_DEVICE_MAX_COMPUTE_UNITS, Value::Int(36));
    *window.machine.lock().unwrap() = upgraded;
    window.click("Refresh devices");
    window.click("What changed");
    assert!(
        window.has("1 removed, 1 altered, 1 unchanged") && window.has("36") && window.says("paired by UUID")
    );
    window.click("Export…");
    window.click("Copy as Markdown");
    assert!(window.clipboard.contains("36"));
}

#[test]
fn measured_and_estimated_figures_are_in_the_table_the_summary_and_the_chart() {
    let falcon = with_rate(turing("40"), Metric::Fp32, 7000.0, true);
    let mut window =
        Window::on(machine([falcon, with_rate(card("Heron"), Metric::Fp32, 70.0, false)]), Vec::new());
    for label in ["Compare Falcon", "Compare Heron", "Compare"] {
        window.click(label);
    }
    assert!(window.has("FP32 (measured): 7.00 TFLOPS [busy], best | 70.0 GFLOPS, 0.01×"));
    assert!(window.has("FP32 (estimated peak): ≈ 8.00 TFLOPS | unknown"));
    assert!(window.has("FP32: 7.00 TFLOPS [busy] to 70.0 GFLOPS, 0.01×"));
    window.click("Chart");
    assert!(window.has("FP32 (measured)") && window.has("Falcon: 7.00 TFLOPS [busy]"));
}
