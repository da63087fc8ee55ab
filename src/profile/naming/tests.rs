use proptest::prelude::*;

use super::*;
use crate::profile::Value;

fn device(answers: &[(Prop, &str)]) -> Device {
    let mut device = Device::default();
    for (prop, text) in answers {
        device.properties.insert(*prop, Value::Text((*text).into()));
    }
    device
}

#[test]
fn the_drivers_additions_go() {
    for (name, shown) in [
        ("NVIDIA GeForce RTX 3060 Laptop GPU", "GeForce RTX 3060 Laptop GPU"),
        ("NVIDIA H100 80GB HBM3", "NVIDIA H100 80GB HBM3"),
        ("Intel(R) Arc(TM) A580 Graphics", "Intel Arc A580"),
        ("Intel(R) Arc(TM) Graphics", "Intel Arc Graphics"),
        ("Intel(R) UHD Graphics [0x9b41]", "Intel UHD Graphics"),
        ("Mesa Intel(R) UHD Graphics 620 (KBL GT2)", "Intel UHD Graphics 620"),
        ("Intel(R) HD Graphics 5500 BroadWell U-Processor GT2", "Intel HD Graphics 5500"),
        ("Intel(R) Core(TM) i7-8750H CPU @ 2.20GHz", "Intel Core i7-8750H"),
        ("cpu-alderlake-12th Gen Intel(R) Core(TM) i5-12400F", "Intel Core i5-12400F"),
        ("pthread-skylake-avx512-AMD EPYC 7763 64-Core Processor", "AMD EPYC 7763"),
        ("pthread-cortex-a55", "Cortex-A55"),
        ("AMD FX(tm)-6300 Six-Core Processor  ", "AMD FX-6300"),
        ("AMD Ryzen 7 6800H with Radeon Graphics", "AMD Ryzen 7 6800H"),
        (
            "AMD Radeon (TM) R9 Fury Series (AMD FIJI / DRM 3.18.0 / 4.13.0, LLVM 5.0.0)",
            "Radeon R9 Fury Series",
        ),
        ("AMD Radeon Graphics (radeonsi, gfx1151, LLVM 19.1.7, DRM 3.63)", "Radeon Graphics (gfx1151)"),
        ("AMD Radeon Pro 560X Compute Engine", "Radeon Pro 560X"),
        ("zink Vulkan 1.3(AMD Radeon RX 6600 (RADV NAVI23))", "Radeon RX 6600"),
        ("llvmpipe (LLVM 19.1.7, 256 bits)", "llvmpipe"),
        ("gfx90a:sramecc+:xnack-", "gfx90a"),
        ("Mali-G610 r0p0", "Mali-G610"),
        ("p385a : nalla_pcie (aclnalla_pcie0)", "p385a : nalla_pcie"),
        ("Falcon 900 (left slot)", "Falcon 900 (left slot)"),
        ("(TM)", "(TM)"),
        ("Falcon\u{1b}[2J", "Falcon\\u{1b}[2J"),
    ] {
        assert_eq!(device(&[(Prop::CL_DEVICE_NAME, name)]).display_name(), shown);
    }
}

#[test]
fn other_answers_name_the_product_only_where_they_say_it() {
    for (name, board, shown) in [
        ("gfx1030", "AMD Radeon RX 6800 XT", "Radeon RX 6800 XT"),
        ("gfx803", "Fiji [Radeon R9 FURY / NANO Series]", "Radeon R9 FURY / NANO Series"),
        ("gfx1103", "AMD Radeon Graphics", "Radeon Graphics (gfx1103)"),
        ("gfx1030", "Device 73bf", "gfx1030"),
        ("gfx1030", " ", "gfx1030"),
        ("Falcon 900", "AMD Radeon VII", "Falcon 900"),
    ] {
        let answers = [(Prop::CL_DEVICE_NAME, name), (Prop::CL_DEVICE_BOARD_NAME_AMD, board)];
        assert_eq!(device(&answers).display_name(), shown);
    }
    for (version, shown) in [("OpenCL 2.0 Adreno(TM) 640", "Adreno 640"), ("OpenCL 2.0", "Adreno")] {
        let answers = [(Prop::CL_DEVICE_NAME, "QUALCOMM Adreno(TM)"), (Prop::CL_DEVICE_VERSION, version)];
        assert_eq!(device(&answers).display_name(), shown);
    }
}

#[test]
fn the_model_is_the_last_to_go() {
    let laptop = |limit| short_name("GeForce RTX 3060 Laptop GPU", limit);
    let forms = [
        "GeForce RTX 3060 Laptop GPU",
        "RTX 3060 Laptop GPU",
        "RTX 3060 Laptop",
        "…3060 Laptop",
        "…3060…",
        "…",
    ];
    assert_eq!([27, 26, 15, 14, 6, 5].map(laptop), forms);
    assert_eq!(short_name("Intel Core i7-8750H", 10), "i7-8750H");
    assert_eq!(short_name("Radeon VII", 9), "Radeon V…");
}

proptest! {
    #[test]
    fn any_name_shows_and_fits(name in "(cpu-|AMD |Intel |gfx|zink)?[ a-cé0-2():@\\[\\]\n-]{0,30}", limit in 1..30usize) {
        let shown = device(&[(Prop::CL_DEVICE_NAME, &name)]).display_name();
        prop_assert!(!shown.trim().is_empty() && !shown.contains('\n'));
        prop_assert!(short_name(&shown, limit).chars().count() <= limit);
    }
}
