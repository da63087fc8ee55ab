//! The Library's table and its query.

use std::fs;

use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};

use super::{Window, test_machine};
use crate::catalog::Prop::*;
use crate::check::Needs;
use crate::gui::commands::View;
use crate::gui::services::settings::Settings;
use crate::profile::{Position, Value};

/// A library of cards, with nothing else in view. Each is a name, GiB of memory and extensions.
fn with_cards(cards: &[(&str, Option<u64>, &str)]) -> Window {
    let window = Window::new();
    fs::create_dir_all(window.path(".data/library")).unwrap();
    for (name, memory, extensions) in cards {
        let mut profile = test_machine().only(&[Position::default()]);
        let record = &mut profile.platforms[0].devices[0].properties;
        *record = Default::default();
        record.insert(CL_DEVICE_NAME, Value::Text((*name).into()));
        record.insert(CL_DEVICE_VERSION, Value::Text("OpenCL 1.2".into()));
        record.insert(CL_DEVICE_EXTENSIONS, Value::parse(CL_DEVICE_EXTENSIONS, extensions).unwrap());
        if let Some(memory) = memory {
            record.insert(CL_DEVICE_GLOBAL_MEM_SIZE, Value::Int(memory << 30));
        }
        (profile.name, profile.notes) = (Some("shelf".into()), None);
        fs::write(window.path(&format!(".data/library/{name}.json")), profile.to_json()).unwrap();
    }
    let mut window = window.another();
    ["Library", "References", "Open files"].into_iter().for_each(|label| window.click(label));
    window
}

fn five_cards() -> Window {
    with_cards(&[
        ("Auk", Some(4), "cl_khr_fp64"),
        ("Bittern", Some(16), "cl_khr_fp64 cl_acme_warp"),
        ("Crane", None, "cl_khr_fp64"),
        ("Dunlin", Some(2), "cl_khr_fp16"),
        ("Egret", Some(8), "cl_khr_fp64 cl_khr_fp16"),
    ])
}

impl Window {
    /// The initials of the table's rows, from the top.
    fn order(&self) -> String {
        let rows = self.harness.query_all_by_label_contains(" · shelf: ");
        rows.filter_map(|row| row.accesskit_node().label()?.chars().next()).collect()
    }

    fn typed_query(&self) -> String {
        self.get_input("Query").value().unwrap()
    }
}

#[test]
fn a_query_counts_yes_no_and_unknown_and_names_what_loses_most() {
    let mut window = five_cards();
    assert!(window.has("5 devices in view") && window.has("Sort by FP64 · 80 %"));
    window.fill("Query", "fp64 and memory >= 8 GiB");
    assert!(window.has("2 of 5 devices (40 %) · 2 do not · 1 does not say"));
    assert!(window.has("Most are lost to: memory >= 8 GiB (2), then fp64 (1)"));
    assert_eq!(window.order(), "BEADC");
    assert!(window.has("Crane · shelf: 1.2 | unknown | unknown | yes | no | unknown"));
    window.click("Only those that meet it");
    assert!(window.order() == "BE" && window.has("Sort by FP16 · 50 %"));
    window.click("Compare the 2");
    assert!(window.has("Column 1: Bittern") && window.has("Column 2: Egret"));
}

#[test]
fn a_mistake_has_its_place_and_a_suggestion_and_keeps_the_last_answer() {
    let mut window = five_cards();
    window.fill("Query", "fp16");
    window.fill("Query", "fp64 and memroy >= 8 GiB");
    assert!(window.says("At character 10: ") && window.order() == "DEABC");
    assert!(window.get("Save as needs…").accesskit_node().is_disabled());
    window.click("Use memory");
    assert_eq!(window.typed_query(), "fp64 and memory >= 8 GiB");
    assert!(!window.says("At character") && window.says("1 does not say"));
}

#[test]
fn names_are_completed_by_key_and_by_click() {
    let mut window = five_cards();
    window.fill("Query", "not cl_acm");
    window.press(Modifiers::NONE, Key::Tab);
    assert_eq!(window.typed_query(), "not cl_acme_warp ");
    window.harness.event(Event::Text("and cl_khr_fp".into()));
    window.settle();
    assert!(!window.says("At character"), "a word that is being completed is no mistake");
    window.click("cl_khr_fp16");
    assert_eq!(window.typed_query(), "not cl_acme_warp and cl_khr_fp16 ");
    assert!(window.says("2 of 5 devices") && window.get_input("Query").is_focused());
    window.fill("Query", "cl_khr_fp");
    window.press(Modifiers::NONE, Key::Escape);
    assert!(!window.has("cl_khr_fp16") && window.says("At character 1: "));
}

#[test]
fn columns_their_order_and_the_places_looked_in_are_kept() {
    let mut window = five_cards();
    window.click("Sort by Global memory");
    assert_eq!(window.order(), "BEADC");
    window.click("Sort by Global memory");
    assert_eq!(window.order(), "DAEBC", "the unknown stays last");
    window.right_click("Sort by FP32");
    window.click("Remove this column");
    window.click("Columns…");
    window.fill("A badge, extension, limit or figure", "acme");
    window.click("cl_acme_warp");

    let mut window = window.restart();
    assert!(window.has("5 devices in view") && window.has("Sort by cl_acme_warp · 20 %"));
    assert!(window.order() == "DAEBC" && window.has("Bittern · shelf: 1.2 | 16 GiB | yes | no | yes"));
    window.click("Open files");
    assert!(window.has("8 devices in view") && window.says("Falcon 900 · this machine: "));
    window.click("References");
    assert!(window.says(" · reference: "));
}

#[test]
fn a_new_column_comes_into_sight() {
    let mut window = five_cards();
    window.click("Columns…");
    for name in ["cl_khr_fp64", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics", "cl_acme_warp"]
    {
        window.fill("A badge, extension, limit or figure", name);
        window.click(name);
    }
    let right = |label| window.get(label).rect().right();
    assert!(right("Sort by cl_acme_warp · 20 %") <= right("Columns…") + 1.0 && !window.has("Sort by From"));
}

#[test]
fn an_absurd_value_neither_leads_a_column_nor_meets_a_query() {
    let mut window = with_cards(&[
        ("Auk", Some(1 << 30), ""),
        ("Bittern", Some(16), ""),
        ("Crane", Some(0), ""),
        ("Dunlin", Some(2), ""),
    ]);
    for order in ["BDAC", "DBAC"] {
        window.click("Sort by Global memory");
        assert_eq!(window.order(), order);
    }
    window.fill("Query", "memory >= 8 GiB");
    assert!(window.has("1 of 4 devices (25 %) · 1 does not · 2 do not say"));
    window.fill("Query", "memory >= 1 TiB");
    assert!(window.get("None to compare").accesskit_node().is_disabled());
}

#[test]
fn a_column_that_only_a_later_version_knows_is_kept() {
    let text = r#"{"format": "clscope-settings", "version": 1,
        "Library": {"Mine": "no", "columns": ["fp64", "warp factor"], "x-later": 1}}"#;
    let written = Settings::from_json(text).unwrap().to_json();
    let library = Settings::from_json(&written).unwrap().library;
    assert!(!library.mine && library.references && library.columns == ["fp64", "warp factor"]);
    assert!(written.contains("x-later"));
}

#[test]
fn shares_and_limits_are_of_the_devices_in_view() {
    let mut window = five_cards();
    window.click("Limits");
    assert!(window.says("shares of the devices in view, not of the market"));
    window.click("Global memory: 2 GiB to 16 GiB, median 4 GiB");
    assert!(window.has("8 GiB: 1 device, 40 % have this or more"));
    window.fill("Query", "all");
    window.press(Modifiers::NONE, Key::Escape);
    window.click("Features");
    window.click("FP16: 2 of 5 · 3 do not · 0 do not say");
    window.click("Only those that meet it");
    window.fill("Filter the list", "fp64");
    window.click("cl_khr_fp64: 1 of 2 · 1 does not · 0 do not say");
    assert_eq!(window.typed_query(), "fp16 and cl_khr_fp64");
}

#[test]
fn a_query_is_exported_and_saved_as_needs() {
    let mut window = five_cards();
    window.fill("Query", "memory >= 8 GiB");
    window.click("Only those that meet it");
    let path = window.will_choose("found.json");
    window.click("Export…");
    window.click("JSON file…");
    let found: serde_json::Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert_eq!([&found["yes"], &found["no"], &found["unknown"]], [2, 2, 1]);
    assert_eq!(found["devices"][0]["display_name"], "Bittern");

    let path = window.will_choose("large.json");
    window.click("Save as needs…");
    let needs = Needs::from_json(&fs::read_to_string(path).unwrap()).unwrap();
    assert_eq!((needs.rules[0].describe().as_str(), window.app().view()), ("memory >= 8 GiB", View::Check));
}

#[test]
fn a_row_is_ticked_and_compared_with_mine() {
    let mut window = five_cards();
    window.click("Tick Crane");
    let workspace = window.app().workspace();
    assert_eq!(workspace.device(workspace.ticked[0]).unwrap().device.name(), "Crane");
    window.click("Compare with mine");
    assert!(window.has("Column 1: Falcon 900") && window.has("Column 2: Egret"));
}

#[test]
fn only_the_rows_in_view_are_drawn() {
    let names: Vec<String> = (0..200).map(|number| format!("Tern {number}")).collect();
    let window =
        with_cards(&names.iter().map(|name| (name.as_str(), Some(1), "cl_khr_fp64")).collect::<Vec<_>>());
    assert!(window.has("200 devices in view") && (50..100).contains(&window.order().len()));
}

#[test]
fn the_references_are_in_view_and_open_by_a_click() {
    let mut window = Window::new();
    window.click("Library");
    assert!(window.has(&format!("{} devices in view", 3 + crate::source::references().len())));
    window.row(" · reference: ").click();
    window.settle();
    assert!(window.app().view() == View::Inspect && window.has("Close the references"));
}
