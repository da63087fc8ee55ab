//! Tailoring beyond ID and TYPE.

use std::fs;

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use serde_json::{Value as Json, json};

use super::Window;
use crate::catalog::Prop;

impl Window {
    fn with_rule() -> Self {
        let mut window = Self::new();
        window.click("Tailor");
        window.click("Add a rule");
        window.click("Only Falcon 900");
        window
    }

    fn add_field(&mut self, prop: Prop) {
        self.click("+ Override a property");
        self.fill("Find a property", prop.name);
        self.click(prop.name);
    }

    fn rules(&self) -> Json {
        serde_json::from_str::<Json>(&self.app().tailoring_sets()[0].to_json()).unwrap()["rules"].take()
    }
}

#[test]
fn a_row_of_inspect_is_overridden_and_more_than_the_hardware_is_warned_of() {
    let mut window = Window::new();
    window.right_click("CL_DEVICE_GLOBAL_MEM_SIZE");
    window.click("Override…");
    window.fill("Global memory", "16 GiB");
    assert!(window.says("the hardware has 8 GiB"));
    assert_eq!(
        window.rules(),
        json!([{ "match": { "name": "Falcon 900" }, "set": { "CL_DEVICE_GLOBAL_MEM_SIZE": 16u64 << 30 } }])
    );
}

#[test]
fn each_kind_of_property_has_its_editor() {
    let mut window = Window::with_rule();
    window.add_field(Prop::CL_DEVICE_IMAGE_SUPPORT);
    window.pick(Prop::CL_DEVICE_IMAGE_SUPPORT.label, "No");
    window.add_field(Prop::CL_DEVICE_LOCAL_MEM_TYPE);
    window.pick(Prop::CL_DEVICE_LOCAL_MEM_TYPE.label, "Part of global memory");
    window.add_field(Prop::CL_DEVICE_SVM_CAPABILITIES);
    window.click_button(Prop::CL_DEVICE_SVM_CAPABILITIES.label);
    window.click("fine");
    window.press(Modifiers::NONE, Key::Escape);
    window.add_field(Prop::CL_DEVICE_VERSION);
    window.click(&format!("Choose {}", Prop::CL_DEVICE_VERSION.label));
    window.click("OpenCL 1.2");
    window.add_field(Prop::CL_DEVICE_EXTENSIONS);
    window.click("Choose Extensions");
    window.fill("Find a name", "khr_fp");
    window.click("cl_khr_fp64");
    window.click("cl_khr_fp16");
    window.press(Modifiers::NONE, Key::Escape);
    window.add_field(Prop::CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL);
    window.fill(
        Prop::CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL.label,
        r#"[{"name": "a", "count": 3, "properties": []}]"#,
    );
    let expected = json!({
        "CL_DEVICE_IMAGE_SUPPORT": false,
        "CL_DEVICE_LOCAL_MEM_TYPE": "CL_GLOBAL",
        "CL_DEVICE_SVM_CAPABILITIES": ["CL_DEVICE_SVM_COARSE_GRAIN_BUFFER", "CL_DEVICE_SVM_FINE_GRAIN_BUFFER", "0x100"],
        "CL_DEVICE_VERSION": "OpenCL 1.2",
        "CL_DEVICE_EXTENSIONS": { "add": ["cl_khr_fp16"], "remove": ["cl_khr_fp64"] },
        "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL": [{ "name": "a", "count": 3, "properties": [], "capabilities": null }],
    });
    assert_eq!(window.rules()[0]["set"], expected);
    assert!(window.has("follows"));
}

#[test]
fn a_rule_switches_off_and_fields_rules_and_sets_reset() {
    let mut window = Window::with_rule();
    window.fill("ID", "7");
    window.add_field(Prop::CL_DEVICE_MAX_COMPUTE_UNITS);
    window.click("Rule 1 is on");
    assert!(window.has("0 applied") && window.rules()[0]["enabled"] == false);
    window.click("Rule 1 is on");
    window.click("Reset ID");
    assert_eq!(window.rules()[0]["set"], json!({ "CL_DEVICE_MAX_COMPUTE_UNITS": 40 }));
    window.click("More for rule 1");
    window.click("Reset rule");
    assert_eq!(window.rules()[0]["set"], json!({}));
    window.click("More for this set");
    window.click("Remove all rules");
    assert!(window.has("No rules yet"));
}

#[test]
fn several_sets_apply_in_order() {
    let mut window = Window::with_rule();
    window.fill("ID", "7");
    fs::write(window.will_choose("second.json"), r#"{"GPU": {"ID": 9}}"#).unwrap();
    window.click("More for this set");
    window.click("Add a saved set after this one…");
    window.click("Slots APU to ZPU");
    assert!(window.has("GPU: 1 device, tailored, ID 9"));
    window.click("More for this set");
    window.click("Apply this set earlier");
    assert!(window.has("GPU: 1 device, tailored, ID 7"));
    window.click("Set 2: Untitled set");
    window.click("More for this set");
    window.click("Close this set");
    window.click("Discard changes");
    assert!(window.has("GPU: 1 device, tailored, ID 9") && !window.says("Set 2"));
}

#[test]
fn slots_are_given_ids_at_once() {
    let mut window = Window::new();
    window.click("Tailor");
    window.click("Slots APU to ZPU");
    for slot in ["GPU: 1 device, ID 4098", "APU: empty", "CPU: 1 device, ID 32902"] {
        window.click(slot);
    }
    window.click("Give IDs");
    for slot in [
        "APU: planned, ID 4101",
        "BPU: empty",
        "CPU: 1 device, tailored, ID 4102",
        "GPU: 1 device, tailored, ID 4103",
    ] {
        assert!(window.has(slot), "{slot}");
    }
}

#[test]
fn a_device_is_made_to_look_like_another() {
    let mut window = Window::new();
    window.click("Tailor");
    window.click("Make it look like…");
    window.fill("Find a device", "heron");
    window.press(Modifiers::NONE, Key::Enter);
    let rule = &window.rules()[0];
    assert_eq!([&rule["match"]["name"], &rule["set"]["TYPE"]], ["Falcon 900", "CPU"]);
    assert_eq!(rule["set"]["CL_DEVICE_MAX_COMPUTE_UNITS"], 8);
}

#[cfg(unix)]
#[test]
fn the_activity_log_lists_probes_imports_sets_and_saves() {
    let mut window = Window::with_rule();
    window.fill("Set name", "Logged set");
    window.fill("ID", "7");
    window.will_choose("logged.json");
    window.click("Save tailored profile…");
    for name in ["logged.json", "never written.json"] {
        window.will_choose(name);
        window.click("Open…");
    }
    window.press(Modifiers::COMMAND, Key::L);
    window.click("Copy the log");
    let lines = [
        "probe  this machine: 3 devices, 1 warning in",
        "apply  Logged set: 1 ACK, 0 NACK",
        " save   ",
        "import logged.json: 3 devices",
    ];
    for words in lines.into_iter().chain(["import never written.json: failed: "]) {
        assert!(window.clipboard.contains(words), "{words}");
    }
}

#[test]
fn a_mistyped_edit_of_a_list_never_shows_as_applied() {
    let mut window = Window::with_rule();
    window.add_field(Prop::CL_DEVICE_EXTENSIONS);
    window.fill("Extensions", "–cl_khr_fp46");
    assert!(window.says("did you mean cl_khr_fp64?") && window.says("0 applied"));
    window.fill("Extensions", "!cl_khr_fp64");
    assert!(window.says("is not a name") && window.says("0 applied"));
    window.fill("Extensions", "–CL_KHR_FP64");
    assert!(window.says("1 applied"));
    window.click("Choose Extensions");
    window.fill("Find a name", "khr_fp64");
    window.harness.get_by_role_and_label(Role::CheckBox, "cl_khr_fp64").click();
    window.settle();
    assert_eq!(window.rules()[0]["set"], json!({ "CL_DEVICE_EXTENSIONS": {} }));
}
