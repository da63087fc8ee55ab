//! The Inspect view, and the sidebar that selects for it.

use egui::{Key, Modifiers, Theme};

use super::{Window, test_machine};
use crate::catalog::Prop;
use crate::gui::commands::View;
use crate::profile::{Origin, Profile, Provenance, Value};

#[test]
fn the_first_device_shows_with_its_figures_and_badges() {
    let window = Window::new();
    for label in ["Falcon 900", "40", "8 GiB", "FP64: yes", "ECC: no", "Unified memory: unknown", "3 devices"]
    {
        assert!(window.has(label), "{label}");
    }
    assert!(window.has("8589934592 bytes"));
    assert!(window.says("The driver libtest.so is made up."));
}

#[test]
fn a_badge_says_what_it_means_and_what_decided() {
    let mut window = Window::new();
    window.get("FP64: yes").hover();
    window.settle();
    assert!(window.has("Kernels can compute in double precision."));
    assert!(window.has("CL_DEVICE_EXTENSIONS has cl_khr_fp64."));
}

#[test]
fn panels_open_and_close() {
    let mut window = Window::new();
    assert!(window.has("CL_DEVICE_GLOBAL_MEM_SIZE") && !window.has("CL_DEVICE_MAX_COMPUTE_UNITS"));
    window.click("Compute");
    window.click("Memory");
    assert!(!window.has("CL_DEVICE_GLOBAL_MEM_SIZE") && window.has("CL_DEVICE_MAX_COMPUTE_UNITS"));
    assert!(window.has("CL_INVALID_VALUE (-30)"));
    window.click("Open all panels");
    for label in [
        "cl_khr_fp64",
        "Double-precision arithmetic.",
        "0.9.2",
        "libtest.so",
        "Generic address space: unknown",
    ] {
        assert!(window.has(label), "{label}");
    }
    window.click("Close all panels");
    assert!(!window.has("cl_khr_fp64"));
}

#[test]
fn image_formats_are_a_matrix_for_each_image_type() {
    let mut window = Window::new();
    window.click("Images");
    assert!(window.has("CL_R CL_FLOAT: RW+") && window.has("CL_RGBA CL_UNORM_INT8: RW"));
    window.click("3D");
    assert!(window.has("CL_RGBA CL_HALF_FLOAT: R") && !window.has("CL_R CL_FLOAT: RW+"));
}

#[test]
fn what_a_dump_leaves_open_is_marked() {
    let mut window = Window::new();
    window.select("Heron 8-core");
    window.click("Open all panels");
    for label in ["FP16: yes", "≈ 32 GiB", "approximate", "denormals: no", "round to zero: unknown"] {
        assert!(window.has(label), "{label}");
    }
    assert!(window.says("features not stated: unknown") && !window.says("FP64: "));
    assert!(window.has("line 41") && window.has("Mood: cheerful"));
    assert!(!window.has("Optional in OpenCL 3"));
    window.fill("Search properties", "fp64");
    assert!(window.has("FP64: unknown"));
}

#[test]
fn a_tailored_device_says_so() {
    let mut window = Window::new();
    assert!(!window.has("tailored"));
    window.select("Planned device");
    assert!(window.has("tailored") && window.has("planned"));
}

#[test]
fn search_looks_at_labels_names_and_values() {
    let mut window = Window::new();
    for query in ["compute units", "max_compute", "40"] {
        window.fill("Search properties", query);
        assert!(
            window.has("CL_DEVICE_MAX_COMPUTE_UNITS") && !window.has("CL_DEVICE_GLOBAL_MEM_SIZE"),
            "{query}"
        );
    }
    window.fill("Search properties", "warp_size");
    assert!(window.says("does not apply (needs cl_nv_device_attribute_query"));
    window.fill("Search properties", "zebra");
    assert!(window.has("Nothing matches “zebra”"));
    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.has("CL_DEVICE_GLOBAL_MEM_SIZE"));
}

#[test]
fn rows_and_panels_can_be_copied() {
    let mut window = Window::new();
    window.right_click("CL_DEVICE_GLOBAL_MEM_SIZE");
    window.click("Copy row");
    assert_eq!(window.clipboard, "Global memory (CL_DEVICE_GLOBAL_MEM_SIZE): 8 GiB (8589934592 bytes)");
    window.click("Copy Compute");
    assert!(window.clipboard.starts_with("Compute\n") && window.clipboard.contains("1024 × 1024 × 64"));
    window.click_under_more("Copy for a bug report");
    assert!(window.clipboard.contains("Falcon 900") && window.clipboard.contains("fp64"));
}

#[test]
fn a_refresh_keeps_the_selected_device_though_it_moved() {
    let mut window = Window::new();
    window.select("Heron 8-core");
    window.machine.lock().unwrap().platforms[0].devices.remove(0);
    window.click("Refresh devices");
    assert!(window.has("Heron 8-core") && window.has("2 devices") && !window.says("Falcon"));
}

#[test]
fn a_platform_without_devices_is_explained() {
    let mut window = Window::new();
    window.select("Bare platform");
    assert!(window.says("offers no device"));
    window.click("Platforms, loader and warnings");
    assert!(window.says("Test loader 2.0") && window.has("libtest.so"));
}

#[test]
fn without_opencl_it_explains_and_offers_references() {
    let origin = Origin::of(Provenance::Live);
    let mut window = Window::on(Profile { origin, ..Profile::default() }, Vec::new());
    assert!(window.says("No OpenCL library could be loaded") && window.has("6 devices"));
    window.select("GeForce RTX 3090");
    assert!(window.has("reference") && window.has("23.68 GiB"));
    window.click("Close the references");
    assert!(window.has("0 devices"));
}

#[test]
fn a_giant_list_is_shown_in_part_and_copied_whole() {
    let mut machine = test_machine();
    let kernels = Value::Words((0..5000).map(|number| format!("kernel{number}")).collect());
    machine.platforms[0].devices[0].properties.insert(Prop::CL_DEVICE_BUILT_IN_KERNELS, kernels);
    let mut window = Window::on(machine, Vec::new());
    window.fill("Search properties", "kernel4999");
    window.right_click("and 4940 more");
    window.click("Copy value");
    assert!(window.clipboard.ends_with("kernel4998, kernel4999"));
}

#[test]
fn every_view_draws_in_both_themes_and_then_rests() {
    let mut window = Window::new();
    for (label, theme) in [("Light theme", Theme::Light), ("Dark theme", Theme::Dark)] {
        window.click("Menu");
        window.click("View");
        window.click(label);
        assert_eq!(window.harness.ctx.theme(), theme);
        for (view, key) in View::ALL.into_iter().zip([
            Key::Num1,
            Key::Num7,
            Key::Num2,
            Key::Num3,
            Key::Num4,
            Key::Num5,
            Key::Num6,
        ]) {
            window.press(Modifiers::COMMAND, key);
            assert_eq!(window.app().view(), view);
            // This panics if frames keep being asked for.
            window.harness.run();
        }
    }
}
