//! The page of a fleet: its grid, its odd machines, its groups, its changes and its export.

use std::fs;

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::fleet::tests::{Nodes, nodes, troubled};
use crate::profile::{HostFailureKind, Profile};

fn open(window: &mut Window, name: &str, nodes: Nodes) {
    let folder = window.will_choose(name);
    fs::create_dir(&folder).unwrap();
    nodes.iter().for_each(|(file, profile)| fs::write(folder.join(file), profile.to_json()).unwrap());
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::O);
}

fn troubled_window() -> Window {
    let mut window = Window::new();
    open(&mut window, "rack", troubled());
    window
}

#[test]
fn the_page_names_each_odd_machine_and_why() {
    let window = troubled_window();
    for label in [
        "node[01-40]",
        "40 machines · 35 alike · 4 odd · 1 not reached · 38 measured · from rack",
        "node01: alike",
        "node12: slow",
        "node31: no device",
        "node36: not reached",
        "× device missing",
        "3 × Falcon 900, not 4: none at 0000:a1:00.0",
        "ssh: connection timed out",
    ] {
        assert!(window.has(label), "{label}");
    }
}

#[test]
fn the_search_finds_a_machine() {
    let mut window = troubled_window();
    window.fill("Search properties", "E23");
    assert!(window.has("Close the machine") && window.says("node23.json"));
}

#[test]
fn the_grid_leads_to_each_device_and_the_sidebar_back() {
    let mut window = troubled_window();
    window.click("node12: slow");
    window.click("0:2   Falcon 900");
    let workspace = window.app().workspace();
    assert_eq!(workspace.selected_source().unwrap().title, "node12.json");
    assert_eq!(workspace.selected_device().unwrap().position.device, 2);
    window.click("40 machines, 5 need attention");
    window.click("Close the machine");
    assert!(window.has("Needs attention") && !window.has("0:2   Falcon 900"));

    window.click_button("node07");
    assert!(window.has("Driver version") && window.has("70.9"));
    window.click("node36: not reached");
    window.click("Platforms and warnings");
    assert!(window.says("This machine gave no dump"));
}

#[test]
fn a_group_opens_to_its_devices_and_gives_its_host_list() {
    let (mut window, hosts) = (troubled_window(), "node[01-06,08-11,13-22,24-30,32-35,37-40]");
    window.click(hosts);
    assert!(window.has("On node01") && window.has("0:3   Falcon 900"));
    window.click("Copy the host list");
    assert_eq!(window.clipboard, hosts);
}

#[test]
fn it_exports_with_and_without_names() {
    let mut window = troubled_window();
    let file = window.will_choose("fleet.csv");
    window.click("Export…");
    window.click("CSV file…");
    assert!(fs::read_to_string(file).unwrap().contains("node23,yes,device missing,"));
    window.click("Export…");
    window.click("Leave out names and UUIDs");
    window.click("Copy as Markdown");
    assert!(
        window.clipboard.contains("machine23") && !window.clipboard.contains("node"),
        "{}",
        window.clipboard
    );
}

#[test]
fn it_shows_and_exports_what_changed_since_another_collection() {
    let mut window = Window::new();
    open(&mut window, "last week", nodes("node[01-40]", 4, "Falcon 900"));
    window.click("Changes since…");
    assert!(window.says("Open the earlier collection too"));
    window.press(Modifiers::NONE, Key::Escape);
    open(&mut window, "today", troubled());
    window.click("Changes since…");
    window.click("Since last week");
    assert!(window.has("1 lost · 4 altered · 35 unchanged"));
    assert!(window.has("Falcon 900 0:1: gone from 0000:a1:00.0"));
    window.click("Export…");
    window.click("Copy as Markdown");
    assert!(window.clipboard.starts_with("# What changed"));
    window.click("Close the changes");
    assert!(!window.has("Changes since last week"));
}

#[test]
fn a_large_fleet_draws_only_the_cells_in_view_even_if_no_machine_answered() {
    let mut window = Window::new();
    let dead = |number| {
        let host = format!("n{number}");
        (format!("{host}.json"), Profile::of_failed_host(&host, HostFailureKind::NotReached, "no route"))
    };
    open(&mut window, "rack", (1..=2000).map(dead).collect());
    assert!(
        window.has("2000 machines · 2000 not reached · none measured · from rack")
            && window.has("n1: not reached")
    );
    assert!(window.harness.query_all_by_label_contains(": not reached").count() < 1200);
    window.click("Copy the 2000 hosts");
    assert_eq!(window.clipboard, "n[1-2000]");
}
