use proptest::prelude::*;

use crate::catalog::Prop::{self, *};
use crate::catalog::names::{CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU};
use crate::profile::tests::seeded;
use crate::profile::{Certainty, Device, Reading, Value};

fn gpu(name: &str, units: u64, mhz: u64) -> Device {
    let named = with(Device::default(), CL_DEVICE_NAME, Value::Text(name.into()));
    let counted = with(named, CL_DEVICE_MAX_COMPUTE_UNITS, Value::Int(units));
    with(counted, CL_DEVICE_MAX_CLOCK_FREQUENCY, Value::Int(mhz))
}

fn with(mut device: Device, prop: Prop, reading: impl Into<Reading>) -> Device {
    device.properties.insert(prop, reading);
    device
}

/// The multiply-adds in each clock, which is the card's shader count, or twice that with dual issue.
fn multiply_adds(device: &Device) -> Option<u64> {
    let mhz = device.properties.int(CL_DEVICE_MAX_CLOCK_FREQUENCY)?;
    Some((device.estimated_fp32()?.gflops * 500.0 / mhz as f64).round() as u64)
}

#[test]
fn the_formula_shows_every_factor() {
    let estimate = gpu("NVIDIA GeForce RTX 2080 Ti", 68, 1545).estimated_fp32().unwrap();
    assert_eq!(estimate.gflops, 13447.68);
    assert_eq!(estimate.formula, "68 units × 64 lanes × 2 operations × 1545 MHz (NVIDIA Turing)");
    let remark = |name, units, mhz| gpu(name, units, mhz).estimated_fp32().unwrap().formula;
    assert!(remark("gfx1100", 48, 2500).ends_with("(AMD RDNA 3; half of this without dual issue)"));
    assert!(
        remark("Apple M2", 10, 1000).contains("nominal") && !remark("Apple M2", 10, 1398).contains("nominal")
    );
}

#[test]
fn cards_come_to_their_shader_counts_however_the_driver_counts() {
    for (name, units, shaders) in [
        ("GeForce GTX 580", 16, 512),
        ("GeForce GTX TITAN", 14, 2688),
        ("GeForce GTX TITAN X", 24, 3072),
        ("Tesla P100-PCIE-16GB", 56, 3584),
        ("NVIDIA A100-SXM4-40GB", 108, 6912),
        ("NVIDIA GeForce RTX 2050", 16, 2048),
        ("Quadro RTX 4000", 36, 2304),
        ("NVIDIA RTX 4000 Ada Generation", 48, 6144),
        ("Cedar", 2, 80),
        ("Cypress", 20, 1600),
        ("Cayman", 24, 1536),
        ("Ellesmere", 36, 2304),
        ("AMD HAWAII (DRM 2.43.0, LLVM 3.7.0)", 44, 2816),
        ("gfx906:sramecc+:xnack-", 60, 3840),
        ("gfx908", 120, 7680),
        ("gfx90a:sramecc+:xnack-", 110, 2 * 7040),
        ("gfx1032", 14, 1792),
        ("AMD Radeon RX 6600 (radeonsi, navi23, LLVM 17.0.6, DRM 3.54)", 28, 1792),
        ("AMD Radeon RX 6600 Compute Engine", 28, 1792),
        ("gfx1100", 48, 2 * 6144),
        ("AMD Radeon RX 7900 XTX (gfx1100, LLVM 16.0.6, DRM 3.54)", 96, 2 * 6144),
        ("Intel(R) UHD Graphics 620", 24, 192),
        ("Intel(R) Iris(R) Xe Graphics", 96, 768),
        ("Intel(R) Arc(TM) A770 Graphics", 512, 4096),
        ("Intel(R) Arc(TM) B570 Graphics", 144, 2304),
        ("Intel(R) Data Center GPU Max 1100", 448, 7168),
        ("Apple M1 Max", 32, 4096),
        ("Mali-G610 r0p0", 4, 256),
        ("Mali-G76", 10, 240),
    ] {
        assert_eq!(multiply_adds(&gpu(name, units, 1100)), Some(shaders), "{name}");
    }
}

#[test]
fn what_the_driver_says_of_the_architecture_wins_over_the_name() {
    let nvidia = |major, minor| {
        let device =
            with(gpu("GeForce GTX 1080", 8, 1500), CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, Value::Int(major));
        multiply_adds(&with(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, Value::Int(minor)))
    };
    assert_eq!([nvidia(2, 1), nvidia(8, 0), nvidia(99, 0)], [Some(384), Some(512), None]);

    let unnamed = || gpu("Intel(R) Arc(TM) Graphics", 64, 2000);
    let intel = |packed| multiply_adds(&with(unnamed(), CL_DEVICE_IP_VERSION_INTEL, Value::Int(packed)));
    assert_eq!([intel(0x0311_c004), intel(0x0501_0004), intel(99 << 22)], [Some(512), Some(1024), None]);
    assert_eq!(multiply_adds(&unnamed()), None);
    let neo = with(unnamed(), CL_DEVICE_VERSION, Value::Text("OpenCL 3.0 NEO".into()));
    assert_eq!(
        multiply_adds(&with(neo, CL_DEVICE_SUB_GROUP_SIZES_INTEL, Value::Ints(vec![16, 32]))),
        Some(1024)
    );

    let unpaired = with(gpu("gfx1032", 28, 2400), CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD, Value::Int(2));
    assert_eq!(multiply_adds(&unpaired), Some(1792));
}

#[test]
fn absurd_figures_and_unknown_architectures_give_no_estimate() {
    for (name, units, mhz) in [
        ("gfx1030", 36, 0),
        ("gfx1030", 0, 2500),
        ("gfx1030", 72, 2500),
        ("gfx1030", 36, 2_500_000),
        ("gfx1030", u64::MAX, u64::MAX),
        ("gfx9999", 36, 2500),
        ("Mali-G71", 8, 5),
        ("Mali-G52", 2, 800),
        ("Mali-G610 (Panfrost)", 4, 800),
        ("Apple M1", 9999, 1278),
        ("QUALCOMM Adreno(TM)", 3, 1),
        ("AMD Radeon Pro 560X Compute Engine", 16, 300),
        ("AMD BARTS", 1, 775),
        ("GeForce GT 730", 2, 900),
        ("Iris Pro", 280, 1200),
        ("Intel(R) HD Graphics 4600", 20, 400),
        ("Mesa Intel(R) UHD Graphics 620 (KBL GT2)", 3, 1100),
        ("zink Vulkan 1.3(NVIDIA GeForce RTX 3060 (NVIDIA_PROPRIETARY))", 1, 1000),
        ("AMD C-60 APU with Radeon(tm) HD Graphics", 2, 1000),
        ("Phoenix FPGA", 1, 1000),
    ] {
        assert_eq!(gpu(name, units, mhz).estimated_fp32(), None, "{name}, {units}, {mhz}");
    }
    let text = |text: &str| Value::Text(text.into());
    let card = || gpu("Intel(R) HD Graphics 530", 24, 1000);
    assert!(card().estimated_fp32().is_some());
    for changed in [
        with(card(), CL_DEVICE_VERSION, text("OpenCL 1.2 beignet 1.3")),
        with(card(), CL_DRIVER_VERSION, text("3.0 CLVK on Vulkan")),
        with(card(), CL_DEVICE_TYPE, Value::Flags(CL_DEVICE_TYPE_CPU)),
        with(card(), CL_DEVICE_TYPE, Value::Flags(CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)),
        with(card(), CL_DEVICE_MAX_COMPUTE_UNITS, Reading::Known(Value::Int(2), Certainty::PossiblyCut)),
    ] {
        assert_eq!(changed.estimated_fp32(), None, "{changed:?}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_name_and_figures_give_a_sane_estimate_or_none(
        name in "(gfx[0-9a-f]{0,9}|amd |mali-g|rtx |iris|[0-9]{1,4}|\\PC){0,5}",
        units in prop_oneof![0..400u64, any::<u64>()],
        mhz in prop_oneof![0..5000u64, any::<u64>()],
    ) {
        let gflops = gpu(&name, units, mhz).estimated_fp32().map(|estimate| estimate.gflops);
        prop_assert!(gflops.is_none_or(|gflops| (1.0..400_000.0).contains(&gflops)));
    }
}
