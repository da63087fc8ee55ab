//! The Compare view's chart, and the pictures that it saves.

use std::fs;

use egui::{Key, Modifiers, vec2};

use super::Window;
use crate::catalog::{Metric, Prop};
use crate::compare::tests::machine;
use crate::compare::tests::measuring::{card, turing, with_rate};
use crate::gui::commands::Command;
use crate::gui::services::settings::Settings;
use crate::gui::theme::Palette;
use crate::gui::views::compare::Options;
use crate::profile::{Device, Value};

fn charting(devices: impl Into<Vec<Device>>) -> Window {
    let mut window = Window::on(machine(devices), Vec::new());
    for label in ["Compare", Command::TickAll.label(), "Chart"] {
        window.click(label);
    }
    window
}

fn reaching(name: &str, gflops: f64) -> Device {
    with_rate(card(name), Metric::Fp32, gflops, false)
}

#[test]
fn bars_are_sorted_and_a_click_picks_the_rival() {
    let mut window = charting([reaching("Heron", 70.0), card("Tern"), turing("40"), reaching("Wren", 900.0)]);
    let order = ["Falcon: ≈ 8.00 TFLOPS", "Wren: 900 GFLOPS", "Heron: 70.0 GFLOPS", "Tern: not known"];
    assert!(order.map(|label| window.get(label).rect().top()).is_sorted());
    assert!(window.says("Dashed bars are estimated") && window.has("Heron against Tern"));
    window.click(order[0]);
    assert!(window.has("Heron against Falcon") && window.has("FP32: 70.0 GFLOPS to ≈ 8.00 TFLOPS, ≈ 114×"));
}

#[test]
fn units_of_different_architectures_are_listed_but_not_sorted() {
    let mut heron = card("Heron");
    heron.properties.insert(Prop::CL_DEVICE_MAX_COMPUTE_UNITS, Value::Int(384));
    let mut window = charting([turing("40"), heron]);
    assert!(!window.has("Falcon: 40"));
    window.click("Figures…");
    window.click("Compute units");
    window.press(Modifiers::NONE, Key::Escape);
    assert!(["Falcon: 40", "Heron: 384"].map(|label| window.get(label).rect().top()).is_sorted());
}

#[test]
fn many_devices_without_the_figure_share_a_footnote() {
    let window =
        charting([card("Heron"), turing("40"), card("Tern"), card("Tern"), card("Wren"), card("Kite")]);
    assert!(window.has("Heron: not known") && window.has("For 4 devices it is not known: Tern, Wren, Kite."));
}

#[test]
fn a_picture_is_whole_however_small_the_window() {
    let name = |index: u32| format!("<Wren & {index}>");
    let mut window = charting((1..=30).map(|index| reaching(&name(index), index.into())).collect::<Vec<_>>());
    window.harness.set_size(vec2(800.0, 500.0));
    window.settle();
    let mut save = |file, label| {
        let path = window.will_choose(file);
        window.click("Save picture…");
        window.click(label);
        fs::read(path).unwrap()
    };
    let (svg, png) =
        (String::from_utf8(save("chart.svg", "SVG file…")).unwrap(), save("chart.png", "PNG file…"));

    let svg = roxmltree::Document::parse(&svg).unwrap();
    let number = |node: roxmltree::Node, key| node.attribute(key).unwrap().parse::<f32>().unwrap();
    let height = number(svg.root_element(), "height");
    let place = |index| number(svg.descendants().find(|it| it.text() == Some(&name(index))).unwrap(), "y");
    assert!((1..=30).rev().map(place).chain([height]).is_sorted());

    let mut png = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    let mut pixels = vec![0; png.output_buffer_size().unwrap()];
    let frame = png.next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width, frame.height), (2400, 2 * height as u32));
    // The last row is the baseline's, and has its bar and its name where the SVG has them.
    let row = &pixels[frame.line_size * 2 * (place(1) as usize - 4)..][..frame.line_size];
    let palette = Palette::for_theme(window.harness.ctx.theme());
    for colour in [palette.series(0), palette.text] {
        assert!(row.chunks(3).any(|pixel| *pixel == colour.to_array()[..3]), "{colour:?}");
    }
}

#[test]
fn the_old_default_chart_becomes_the_new_one_and_a_choice_is_kept() {
    let read = |charted: &str| {
        let options = format!(r#"{{"charted": [{charted}], "log_scale": true}}"#);
        let text = format!(r#"{{"format": "clscope-settings", "version": 1, "compare": {options}}}"#);
        Settings::from_json(&text).unwrap().compare
    };
    let old = r#""CL_DEVICE_MAX_COMPUTE_UNITS", "CL_DEVICE_MAX_CLOCK_FREQUENCY", "CL_DEVICE_GLOBAL_MEM_SIZE",
        "CL_DEVICE_LOCAL_MEM_SIZE", "CL_DEVICE_MAX_WORK_GROUP_SIZE", "CL_DEVICE_MAX_MEM_ALLOC_SIZE""#;
    assert_eq!(read(old), Options::default());
    let chosen = read(&format!(r#"{old}, "CL_DEVICE_MAX_SAMPLERS""#));
    assert!(chosen.charted.len() == 7 && chosen.log_scale);
}
