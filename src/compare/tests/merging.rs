//! The common floor and the union.

use super::*;
use crate::profile::badges::BADGES;
use crate::profile::naming::figure;
use crate::profile::{Bound, Mark};

fn merged(devices: &[Device], bound: Bound) -> Device {
    merge(&labelled(&machine(devices)), bound).platforms.remove(0).devices.remove(0)
}

fn brief(device: &Device, prop: Prop) -> String {
    figure(device, prop)
}

fn pair() -> [Device; 2] {
    let props = [
        CL_DEVICE_NAME,
        CL_DEVICE_VERSION,
        CL_DEVICE_MAX_COMPUTE_UNITS,
        CL_DEVICE_MEM_BASE_ADDR_ALIGN,
        CL_DEVICE_MAX_WORK_ITEM_SIZES,
        CL_DEVICE_EXTENSIONS,
        CL_DEVICE_IMAGE_SUPPORT,
        CL_DEVICE_VENDOR,
    ];
    [
        ["A", "OpenCL 3.0 a", "8", "128", "1024 1024 64", "x y", "true", "Ann"],
        ["B", "OpenCL 1.2 b", "64", "1024", "256 256 256", "y z", "false", "Bob"],
    ]
    .map(|values| device(&props.into_iter().zip(values).collect::<Vec<_>>()))
}

#[test]
fn each_limit_follows_its_direction_and_names_who_sets_it() {
    let (floor, union) = (merged(&pair(), Bound::Floor), merged(&pair(), Bound::Union));
    for (prop, low, high, setter) in [
        (CL_DEVICE_VERSION, "OpenCL 1.2", "OpenCL 3.0", Some("set by B")),
        (CL_DEVICE_MAX_COMPUTE_UNITS, "8", "64", Some("set by A")),
        (CL_DEVICE_MEM_BASE_ADDR_ALIGN, "1024 bits", "128 bits", Some("set by B")),
        (CL_DEVICE_MAX_WORK_ITEM_SIZES, "256 × 256 × 64", "1024 × 1024 × 256", Some("set by A, B")),
        (CL_DEVICE_EXTENSIONS, "y", "x, y, z", Some("set by A, B")),
        (CL_DEVICE_IMAGE_SUPPORT, "No", "Yes", Some("set by B")),
        (CL_DEVICE_VENDOR, "unknown", "unknown", None),
    ] {
        assert_eq!((brief(&floor, prop), brief(&union, prop)), (low.into(), high.into()));
        assert_eq!(floor.merged.as_ref().unwrap().explain(prop).as_deref(), setter, "{}", prop.name);
    }
}

#[test]
fn an_unknown_device_leaves_only_what_is_certain() {
    let devices = [&pair()[..], &[device(&[(CL_DEVICE_NAME, "C")])]].concat();
    let (floor, union) = (merged(&devices, Bound::Floor), merged(&devices, Bound::Union));
    assert_eq!(floor.properties.get(CL_DEVICE_MAX_COMPUTE_UNITS), None);
    assert_eq!(floor.merged.as_ref().unwrap().explain(CL_DEVICE_MAX_COMPUTE_UNITS).unwrap(), "unknown for C");
    assert_eq!(brief(&floor, CL_DEVICE_IMAGE_SUPPORT), "No");
    assert_eq!(floor.properties.lists(CL_DEVICE_EXTENSIONS, |name| name == "y"), Support::Unknown);
    assert_eq!(brief(&union, CL_DEVICE_MAX_COMPUTE_UNITS), "64…");
    assert_eq!(brief(&union, CL_DEVICE_IMAGE_SUPPORT), "Yes");
}

#[test]
fn pipes_are_judged_rightly_across_versions_2_and_3() {
    let pipes = |device: Device| {
        BADGES.iter().find(|it| it.label == "Pipes").unwrap().verdict(&device.properties).support
    };
    let two = device(&[(CL_DEVICE_VERSION, "OpenCL 2.0"), (CL_DEVICE_MAX_PIPE_ARGS, "16")]);
    let without = device(&[(CL_DEVICE_VERSION, "OpenCL 3.0"), (CL_DEVICE_PIPE_SUPPORT, "no")]);
    let silent = device(&[(CL_DEVICE_VERSION, "OpenCL 3.0")]);
    assert_eq!(pipes(merged(&[two.clone(), without.clone()], Bound::Floor)), Support::No);
    assert_eq!(pipes(merged(&[two.clone(), without], Bound::Union)), Support::Yes);
    assert_ne!(pipes(merged(&[two, silent], Bound::Floor)), Support::Yes);
}

#[test]
fn a_floor_is_marked_and_stays_tailored() {
    let bench = Profile::from_json(FROZEN_V1).unwrap();
    let floor = Profile::from_json(&merge(&labelled(&bench), Bound::Floor).to_json()).unwrap();
    let marks = Mark::words(&floor.devices().next().unwrap().marks());
    assert_eq!(marks, ["tailored", "planned", "common floor", "not a real device"]);
    let alone = merged(&bench.platforms[0].devices[..1], Bound::Floor);
    assert_eq!(alone.image_formats, bench.platforms[0].devices[0].image_formats);
    assert_eq!(alone.properties.get(CL_DEVICE_UUID), None);
}

#[test]
fn a_limit_must_name_one_of_the_merged_devices() {
    let mut saved = serde_json::json!(merge(&labelled(&machine(pair())), Bound::Floor));
    saved["platforms"][0]["devices"][0]["merged"]["limits"]["CL_DEVICE_VERSION"]["set_by"][0] = 2.into();
    let error = Profile::from_json(&saved.to_string()).unwrap_err().to_string();
    assert!(
        error.contains("CL_DEVICE_VERSION.set_by[0]") && error.contains("the 2 merged devices"),
        "{error}"
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_merge_reopens_whole_and_its_floor_claims_nothing_more(devices in prop::collection::vec(any_device(), 1..4)) {
        let profile = machine(devices);
        for bound in [Bound::Floor, Bound::Union] {
            let merged = merge(&labelled(&profile), bound);
            prop_assert_eq!(Profile::from_json(&merged.to_json()).unwrap(), merged);
        }
        let floor = merge(&labelled(&profile), Bound::Floor);
        let comparison = Comparison::new(&[labelled(&floor), labelled(&profile)].concat(), 0);
        for row in comparison.rows().filter(|row| row.prop.is_none_or(|prop| prop.better != crate::catalog::Better::Less)) {
            for cell in &row.cells[1..] {
                match (&row.cells[0], cell) {
                    (Cell::Yes(_), cell) => prop_assert!(matches!(cell, Cell::Yes(_)), "{row:?}"),
                    (Cell::Number(floor), Cell::Number(own)) => prop_assert!(floor.value.as_f64() <= own.value.as_f64(), "{row:?}"),
                    (Cell::Number(floor), _) => prop_assert_eq!(floor.value.as_f64(), 0.0, "{:?}", row),
                    _ => {}
                }
            }
        }
    }
}
