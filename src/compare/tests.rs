//! Builders that the tests share, and the tests of the table.

mod crowds;
mod honesty;
mod machines;
pub mod measuring;
mod merging;

use proptest::prelude::*;

use super::*;
use crate::catalog::Prop::*;
use crate::profile::tests::{FROZEN_V1, any_device_prop, any_value, record, seeded};
use crate::profile::{Certainty, Device, Failure, Platform, Position, Profile, Reading, Support};

pub fn device(values: &[(Prop, &str)]) -> Device {
    Device::new(record(values))
}

pub fn doubted(mut device: Device, prop: Prop, certainty: Certainty) -> Device {
    let value = device.properties.value(prop).unwrap().clone();
    device.properties.insert(prop, Reading::Known(value, certainty));
    device
}

pub fn platform(name: &str, devices: impl Into<Vec<Device>>) -> Platform {
    Platform {
        properties: record(&[(CL_PLATFORM_NAME, name)]),
        devices: devices.into(),
        ..Platform::default()
    }
}

pub fn machine(devices: impl Into<Vec<Device>>) -> Profile {
    Profile { platforms: vec![platform("Test", devices)], ..Profile::default() }
}

pub fn labelled(profile: &Profile) -> Vec<Labelled<'_>> {
    profile.devices().map(|at| ("bench", at)).collect()
}

fn compare(devices: impl Into<Vec<Device>>) -> Comparison {
    Comparison::new(&labelled(&machine(devices)), 0)
}

fn row<'a>(comparison: &'a Comparison, label: &str) -> &'a Row {
    comparison.rows().find(|row| row.label == label).unwrap_or_else(|| panic!("no row {label}"))
}

fn row_of(comparison: &Comparison, prop: Prop) -> &Row {
    comparison.rows().find(|row| row.prop == Some(prop)).unwrap()
}

fn texts(row: &Row) -> Vec<String> {
    row.cells.iter().map(Cell::describe).collect()
}

fn numbers(row: &Row) -> Vec<(f32, Option<f64>, bool)> {
    let number =
        |cell: &Cell| if let Cell::Number(it) = cell { Some((it.bar?, it.ratio, it.best)) } else { None };
    row.cells.iter().filter_map(number).collect()
}

fn each(prop: Prop, values: &[&str]) -> Vec<Device> {
    values.iter().map(|value| device(&[(prop, value)])).collect()
}

pub fn any_device() -> impl Strategy<Value = Device> {
    let certainty = prop_oneof![4 => Just(Certainty::Exact), 1 => Just(Certainty::Approximate), 1 => Just(Certainty::PossiblyCut), 1 => Just(Certainty::PARTIAL)];
    let value = any_device_prop().prop_flat_map(|prop| (Just(prop), any_value(prop)));
    prop::collection::vec((value, certainty), 0..120).prop_map(|readings| {
        let mut device = Device::default();
        for ((prop, value), certainty) in readings {
            device.properties.insert(prop, Reading::Known(value, certainty));
        }
        device
    })
}

#[test]
fn numbers_have_bars_ratios_and_a_best_by_direction() {
    let profile = machine(["16", "32", "64"].map(measuring::turing));
    let comparison = Comparison::new(&labelled(&profile), 1);
    let units = row_of(&comparison, CL_DEVICE_MAX_COMPUTE_UNITS);
    assert_eq!(numbers(units), [(0.25, Some(0.5), false), (0.5, None, false), (1.0, Some(2.0), true)]);
    let best = |prop, values| {
        numbers(row_of(&compare(each(prop, values)), prop)).iter().map(|it| it.2).collect::<Vec<_>>()
    };
    assert_eq!(best(CL_DEVICE_MEM_BASE_ADDR_ALIGN, &["1024", "128"]), [false, true]);
    assert_eq!(best(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, &["1", "8"]), [false, false]);
    assert_eq!(best(CL_DEVICE_MAX_SAMPLERS, &["8", "8"]), [false, false]);
}

#[test]
fn ratios_are_short_and_never_round_to_one() {
    let spelled = [16.0, 100.0, 2.666, 2.0, 0.03125, 0.98, 1.003, 1.00001].map(|it| ratio_text(it, false));
    assert_eq!(spelled, ["16×", "100×", "2.7×", "2×", "0.031×", "0.98×", "1.003×", "≈ 1×"]);
}

#[test]
fn unknown_failed_and_a_zero_clock_are_no_difference() {
    let mut devices = each(CL_DEVICE_MAX_CLOCK_FREQUENCY, &["0", "1150"]);
    devices.extend([Device::default(), Device::default()]);
    devices[3].properties.insert(CL_DEVICE_MAX_CLOCK_FREQUENCY, Reading::Failed(Failure::new("crashed")));
    let comparison = compare(devices);
    let clock = row_of(&comparison, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    assert_eq!(texts(clock), ["reported as 0", "1150 MHz", "unknown", "failed (crashed)"]);
    assert_eq!(numbers(clock), [(1.0, None, false)]);
    assert!(!comparison.differs());
    assert!(!compare(each(CL_DEVICE_REFERENCE_COUNT, &["1", "2"])).differs());
}

#[test]
fn a_query_that_does_not_apply_differs_only_from_something() {
    let differs = |pipes| {
        let old = device(&[(CL_DEVICE_VERSION, "OpenCL 1.2")]);
        let comparison = compare([old, device(&[(CL_DEVICE_MAX_PIPE_ARGS, pipes)])]);
        assert_eq!(row_of(&comparison, CL_DEVICE_MAX_PIPE_ARGS).cells[0], Cell::NotApplicable);
        row_of(&comparison, CL_DEVICE_MAX_PIPE_ARGS).differs
    };
    assert_eq!((differs("0"), differs("16")), (false, true));
}

#[test]
fn a_rounded_size_agrees_with_what_it_rounds_from() {
    let differs = |rounded: f64, unit: u64, exact: u64| {
        let size = |bytes: u64| device(&[(CL_DEVICE_GLOBAL_MEM_SIZE, &bytes.to_string())]);
        let rounded = size((rounded * unit as f64).round() as u64);
        compare([doubted(rounded, CL_DEVICE_GLOBAL_MEM_SIZE, Certainty::Approximate), size(exact)]).differs()
    };
    assert!(!differs(24.85, 1 << 30, 26_679_869_440));
    assert!(!differs(3911.0, 1 << 20, (3912 << 20) - 1));
    assert!(!differs(4.0, 1 << 30, 4_236_902_400));
    assert!(differs(24.85, 1 << 30, 25 << 30));
    assert!(differs(1.0, 1 << 30, 1280 << 20));
}

#[test]
fn sizes_that_would_read_the_same_are_spelled_out() {
    let comparison = compare(each(CL_DEVICE_GLOBAL_MEM_SIZE, &["4294967297", "4294967298", "8 GiB"]));
    assert_eq!(
        texts(row_of(&comparison, CL_DEVICE_GLOBAL_MEM_SIZE)),
        ["4294967297 bytes", "4294967298 bytes", "8 GiB"]
    );
}

#[test]
fn cut_text_agrees_with_text_that_it_starts() {
    let differs = |whole| {
        let cut = doubted(device(&[(CL_DRIVER_VERSION, "7.")]), CL_DRIVER_VERSION, Certainty::PossiblyCut);
        compare([cut, device(&[(CL_DRIVER_VERSION, whole)])]).differs()
    };
    assert_eq!((differs("7.2"), differs("8.0")), (false, true));
}

#[test]
fn partial_lists_say_no_only_where_they_know() {
    let profile = Profile::from_json(FROZEN_V1).unwrap();
    let comparison = Comparison::new(&labelled(&profile)[..2], 0);
    let seen = |label| (texts(row(&comparison, label)), row(&comparison, label).differs);
    assert_eq!(seen("cl_khr_fp64"), (vec!["yes (1.0.0)".into(), "unknown".into()], false));
    assert_eq!(seen("cl_khr_fp16"), (vec!["no".into(), "yes".into()], true));
    assert_eq!(seen("2D · R · float"), (vec!["yes (r w rw krw)".into(), "unknown".into()], false));

    let full = device(&[(CL_DEVICE_SINGLE_FP_CONFIG, "CL_FP_DENORM, CL_FP_INF_NAN, CL_FP_FMA")]);
    let comparison = compare([full, profile.platforms[0].devices[1].clone()]);
    let flags = comparison.rows().filter(|row| row.prop == Some(CL_DEVICE_SINGLE_FP_CONFIG));
    let flags: Vec<_> = flags.map(|row| (row.member.as_deref().unwrap(), row.cells[1].text())).collect();
    assert_eq!(flags, [("CL_FP_DENORM", "no"), ("CL_FP_INF_NAN", "yes"), ("CL_FP_FMA", "unknown")]);
}

#[test]
fn the_order_of_a_list_is_no_difference_but_a_version_is() {
    assert!(!compare(each(CL_DEVICE_EXTENSIONS, &["a b", "b a a"])).differs());
    assert!(compare(each(CL_DEVICE_EXTENSIONS_WITH_VERSION, &["a 1.0.0", "a 1.1.0"])).differs());
}

#[test]
fn search_finds_rows_by_label_registry_name_and_value() {
    let gpu = |units| device(&[(CL_DEVICE_NAME, "Falcon"), (CL_DEVICE_MAX_COMPUTE_UNITS, units)]);
    let comparison = compare([gpu("8"), gpu("16")]);
    let found = |query, diff| {
        comparison.filtered(query, diff).rows().map(|row| row.prop.unwrap()).collect::<Vec<_>>()
    };
    for query in ["UNITS compute", "max_compute"] {
        assert_eq!(found(query, false), [CL_DEVICE_MAX_COMPUTE_UNITS]);
    }
    assert_eq!(found("falcon", false), [CL_DEVICE_NAME]);
    assert_eq!(found("", true), [CL_DEVICE_MAX_COMPUTE_UNITS]);
    assert!(comparison.search("falcon", true).is_empty());
}

#[test]
fn two_devices_are_summed_up() {
    let gpu = |name, memory, extensions| {
        device(&[
            (CL_DEVICE_NAME, name),
            (CL_DEVICE_GLOBAL_MEM_SIZE, memory),
            (CL_DEVICE_EXTENSIONS, extensions),
        ])
    };
    let comparison = compare([gpu("A", "8 GiB", "cl_khr_fp64"), gpu("B", "20 GiB", "")]);
    assert_eq!(
        comparison.summary.unwrap().lines(&comparison.columns),
        [
            "Only A has FP64.",
            "A has 1 extension that the other lacks: cl_khr_fp64.",
            "B leads in Global memory 2.5× (20 GiB to 8 GiB)."
        ]
    );
    assert_eq!(Comparison::new(&[], 3), Comparison::default());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_device_differs_neither_from_itself_nor_from_an_unknown_one(device in any_device()) {
        prop_assert!(!compare([device.clone(), device, Device::default()]).differs());
    }

    #[test]
    fn differences_do_not_depend_on_order_or_on_how_they_are_found(a in any_device(), b in any_device()) {
        let differing = |comparison: Comparison| {
            let mut labels: Vec<_> = comparison.rows().filter(|row| row.differs).map(|row| row.label.clone()).collect();
            labels.sort();
            labels
        };
        let profile = machine([a.clone(), b.clone()]);
        let both = labelled(&profile);
        let found = difference::Aspect::all().flat_map(|aspect| aspect.differences(both[0].1, both[1].1));
        let mut found: Vec<_> = found.map(|difference| difference.row.label).collect();
        found.sort();
        prop_assert_eq!(&found, &differing(compare([a.clone(), b.clone()])));
        prop_assert_eq!(found, differing(compare([b, a])));
    }
}
