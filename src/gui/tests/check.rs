//! The Check and Doctor views.

use std::fs;

use egui_kittest::kittest::Queryable;

use super::{Window, fixture, test_machine};
use crate::catalog::Prop;
use crate::doctor::facts::Facts;
use crate::profile::{Origin, Profile, Provenance, Value};

/// A recorded desktop whose user may not open the GPU, so that its driver offers no device.
pub fn recorded_facts() -> Facts {
    let recorded = fs::read_to_string(fixture("doctor/amd-desktop.json")).unwrap();
    let mut facts: Facts = serde_json::from_str(&recorded).unwrap();
    facts.system.name += " built by Quill";
    facts.nodes.iter_mut().for_each(|node| node.accessible = false);
    facts.drivers[0].alone.platforms[0].devices.clear();
    facts.together.platforms =
        facts.drivers.iter().flat_map(|driver| driver.alone.platforms.clone()).collect();
    facts
}

#[test]
fn programs_are_judged_on_each_device_with_the_rule_that_decided() {
    let mut window = Window::new();
    let needs = r#"{"format": "clscope-needs", "version": 1, "name": "Solver",
        "rules": [{"property": "CL_DEVICE_MAX_COMPUTE_UNITS", "at_least": 16, "label": "a big device"}]}"#;
    fs::write(window.will_choose("solver.json"), needs).unwrap();
    window.click("Open…");
    for cell in
        ["Solver on Falcon 900: yes", "Solver on Heron 8-core: no", "Solver on Planned device: unknown"]
    {
        assert!(window.has(cell), "{cell}");
    }
    assert!(window.says("darktable on Falcon 900: ") && window.says("may still fail to build"));
    window.click("Solver on Heron 8-core: no");
    assert!(window.has("a big device"));
    window.click("Close");
    window.click("Compare Falcon 900");
    let mut window = window.restart();
    assert!(window.has("Solver on Falcon 900: yes") && !window.says("on Heron"));
    window.click("Remove Solver");
    assert!(!window.says("Solver on"));
}

#[test]
fn needs_are_made_from_a_device() {
    let mut window = Window::new();
    window.click("Check");
    let path = window.will_choose("needs.json");
    window.click("Make needs…");
    let needs = crate::check::Needs::from_json(&fs::read_to_string(path).unwrap()).unwrap();
    assert!(window.has(&format!("{} on Falcon 900: yes", needs.title())));
    assert!(window.has(&format!("{} on Heron 8-core: no", needs.title())));
}

#[test]
fn a_luid_is_shown_only_where_it_is_valid() {
    for is_valid in [true, false] {
        let mut machine = test_machine();
        let record = &mut machine.platforms[0].devices[0].properties;
        record.insert(Prop::CL_DEVICE_EXTENSIONS, Value::Words(vec!["cl_khr_device_uuid".into()]));
        record.insert(Prop::CL_DEVICE_LUID_VALID, Value::Bool(is_valid));
        record.insert(Prop::CL_DEVICE_LUID, Value::Text("6d69-637300000000".into()));
        let mut window = Window::on(machine, Vec::new());
        window.fill("Search properties", "luid");
        assert_eq!(
            [window.says("6d69-"), window.says("does not apply (CL_DEVICE_LUID_VALID is No)")],
            [is_valid, !is_valid]
        );
    }
}

#[test]
fn a_violation_shows_in_check_beside_its_row_and_in_the_preview() {
    let mut machine = test_machine();
    let record = &mut machine.platforms[0].devices[0].properties;
    record.insert(Prop::CL_DEVICE_PROFILE, Value::Text("FULL_PROFILE".into()));
    record.insert(Prop::CL_DEVICE_LOCAL_MEM_SIZE, Value::Int(4096));
    let mut window = Window::on(machine, Vec::new());
    assert!(window.says("Violation on Local memory: 4 KiB"));
    window.click("Check");
    window.click("Specification");
    assert!(window.has("CL_DEVICE_LOCAL_MEM_SIZE") && window.says("32 KiB"));
    assert!(window.says("conformance test api/min_max_local_mem_size"));
    window.click("Copy the findings");
    assert!(window.clipboard.contains("violation: CL_DEVICE_LOCAL_MEM_SIZE"));

    window.click("Inspect");
    window.right_click("CL_DEVICE_LOCAL_MEM_SIZE");
    window.click("Override…");
    assert!(!window.says("Violation on Local memory"), "the set did not cause this one");
    window.fill("Local memory", "2 KiB");
    assert!(window.says("Violation on Local memory: 2 KiB"));
}

#[test]
fn an_empty_device_list_leads_to_the_broken_link_and_its_fix() {
    let origin = Origin::of(Provenance::Live);
    let mut window = Window::on(Profile { origin, ..Profile::default() }, Vec::new());
    window.click("Find out why");
    assert!(window.has("Loader link: fine") && window.says(" link: broken"));
    assert!(window.has("Runs a kernel link: not checked"));
    window.harness.get_all_by_label("Copy the fix").next().unwrap().click();
    window.settle();
    assert!(window.clipboard.contains("usermod"), "{}", window.clipboard);
    window.click("Copy for a bug report");
    assert!(window.clipboard.contains("kfd") || window.clipboard.contains("renderD128"));
    assert!(window.clipboard.contains("Quill"));
    window.click("Copy without names");
    window.click("Copy for a bug report");
    assert!(window.clipboard.contains("usermod") && !window.clipboard.contains("Quill"));
}

#[test]
fn a_dump_with_no_platform_gets_its_likely_causes_and_no_examination_of_this_machine() {
    let mut window = Window::new();
    fs::write(window.will_choose("none.txt"), "Number of platforms                               0\n")
        .unwrap();
    window.click("Open…");
    assert!(window.has("Likely causes") && window.says("/dev/kfd") && !window.has("Find out why"));
    window.click("Copy the command");
    assert!(window.clipboard.starts_with("clscope doctor"), "{}", window.clipboard);
}
