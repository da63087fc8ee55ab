//! Measurements, self-tests and the estimate: in tables, changes, groups and floors.

use super::*;
use crate::catalog::{Metric, SelfTest};
use crate::profile::Bound;
use crate::profile::measured::{Figure, Rate, TestOutcome, TestResult};

const FP32: &str = "FP32 (measured)";
const ESTIMATE: &str = "FP32 (estimated peak)";

pub fn card(name: &str) -> Device {
    device(&[(CL_DEVICE_NAME, name)])
}

pub fn with_rate(mut device: Device, metric: Metric, value: f64, busy: bool) -> Device {
    let rate = Rate { value, spread: Some(0.01), busy, ..Rate::default() };
    device.measured.figures.insert(metric, Figure::Measured(rate));
    device
}

/// A card with an estimate of 200 GFLOPS for each unit.
pub fn turing(units: &str) -> Device {
    device(&[
        (CL_DEVICE_NAME, "Falcon"),
        (CL_DEVICE_VENDOR_ID, "0x10de"),
        (CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, "7"),
        (CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, "5"),
        (CL_DEVICE_MAX_COMPUTE_UNITS, units),
        (CL_DEVICE_MAX_CLOCK_FREQUENCY, "1563"),
    ])
}

fn reaching(gflops: f64) -> Device {
    with_rate(card("Falcon"), Metric::Fp32, gflops, false)
}

fn tested(outcome: TestOutcome) -> Device {
    let mut device = card("Falcon");
    device.measured.tests.insert(SelfTest::Atomics, TestResult::new(outcome, None));
    device
}

fn groups(devices: impl Into<Vec<Device>>) -> Vec<(Vec<usize>, Vec<String>)> {
    let told = |cluster: Cluster| {
        let differences = cluster.odd.iter().flat_map(|odd| &odd.differences);
        (cluster.members.clone(), differences.map(Difference::describe).collect())
    };
    clusters(&machine(devices).devices().collect::<Vec<_>>()).into_iter().map(told).collect()
}

#[test]
fn noise_and_an_unmeasured_device_are_no_difference() {
    let slowed = with_rate(card("Falcon"), Metric::Fp32, 20.0, true);
    let comparison = compare([reaching(100.0), reaching(110.0), card("Falcon"), slowed]);
    let fp32 = row(&comparison, FP32);
    assert_eq!(texts(fp32), ["100 GFLOPS", "110 GFLOPS", "not measured", "20.0 GFLOPS [busy]"]);
    assert!(numbers(fp32).iter().all(|(_, ratio, best)| ratio.is_none() && !best));
    assert!(!comparison.differs() && comparison.remarks().concat().starts_with("A busy figure"));
}

#[test]
fn a_real_gap_has_a_ratio_a_best_and_a_place_in_the_summary() {
    let timed = |name, gflops, wait| {
        with_rate(with_rate(card(name), Metric::Fp32, gflops, false), Metric::LaunchLatency, wait, false)
    };
    let comparison = compare([timed("A", 100.0, 5.0), timed("B", 400.0, 50.0)]);
    assert_eq!(numbers(row(&comparison, FP32)), [(0.25, None, false), (1.0, Some(4.0), true)]);
    assert_eq!(
        comparison.remarks(),
        [
            "A leads in Launch, round trip (measured) 10× (5.00 µs to 50.0 µs).",
            "B leads in FP32 (measured) 4× (400 GFLOPS to 100 GFLOPS)."
        ]
    );
    let slowed = with_rate(card("Falcon"), Metric::Fp32, 1.0, true);
    let three = compare([reaching(100.0), reaching(400.0), slowed]);
    assert_eq!(numbers(row(&three, FP32)).iter().map(|it| it.2).collect::<Vec<_>>(), [false, true, false]);
}

#[test]
fn a_failure_differs_from_a_pass_and_is_told_in_any_case() {
    use TestOutcome::{Failed, Passed, Skipped};
    assert!(compare([tested(Passed), tested(Failed)]).differs());
    assert!(!compare([tested(Passed), tested(Skipped)]).differs());
    let alone = compare([tested(Failed), tested(Skipped), card("Falcon")]);
    assert_eq!(texts(row(&alone, "Self-test: Atomics")), ["failed", "skipped", "not measured"]);
    assert!(!alone.differs());
    assert_eq!(alone.filtered("", true).remarks(), ["Falcon in bench 0:0 failed: Atomics (self-test)."]);

    let mut wrong = card("Falcon");
    wrong.measured.figures.insert(Metric::Fp32, Figure::Failed(String::from("wrong").into()));
    assert!(compare([reaching(1.0), wrong]).differs());
}

#[test]
fn the_estimate_has_a_row_of_its_own_and_never_differs() {
    let comparison = compare([turing("10"), with_rate(turing("40"), Metric::Fp32, 7000.0, false)]);
    let estimate = row(&comparison, ESTIMATE);
    assert_eq!(texts(estimate), ["≈ 2.00 TFLOPS", "≈ 8.00 TFLOPS"]);
    assert_eq!((estimate.basis(), row(&comparison, FP32).basis()), ("estimated", "measured"));
    assert_eq!(comparison.rows().filter(|row| row.differs).count(), 1);
    assert!(comparison.remarks()[0].contains("leads in FP32 (measured, or ≈ estimated) ≈ 3.5×"));

    let measured = ["10", "40"].map(|units| with_rate(turing(units), Metric::Fp32, 900.0, false));
    assert!(!compare(measured).remarks().concat().contains("estimated"));
}

#[test]
fn search_finds_results_by_basis_key_outcome_and_mark() {
    let busy = with_rate(tested(TestOutcome::Failed), Metric::MemoryBandwidth, 5.0, true);
    let comparison = compare([busy, turing("10")]);
    for (query, label) in [
        ("estimated", ESTIMATE),
        ("memory_bandwidth", "Memory bandwidth (measured)"),
        ("busy", "Memory bandwidth (measured)"),
        ("failed", "Self-test: Atomics"),
    ] {
        assert_eq!(
            comparison.filtered(query, false).rows().map(|row| &row.label).collect::<Vec<_>>(),
            [label]
        );
    }
}

#[test]
fn no_change_says_whether_the_figures_could_have_shown_one() {
    let remarks = |old, new| Changes::new(("old", &machine([old])), ("new", &machine([new]))).remarks();
    assert_eq!(remarks(reaching(100.0), reaching(90.0)), ["1 measured figure stayed within noise."]);
    assert_eq!(
        remarks(reaching(100.0), with_rate(card("Falcon"), Metric::Fp32, 20.0, true)),
        ["1 measured figure may have changed unseen, because the machine was busy."]
    );
    assert!(remarks(reaching(100.0), card("Falcon")).is_empty());
}

#[test]
fn only_a_real_gap_or_a_new_failure_is_a_change() {
    let changed = |old: Device, new: Device| {
        let changes = Changes::new(("old", &machine([old])), ("new", &machine([new])));
        changes.devices[0].differences().iter().map(Difference::describe).collect::<Vec<_>>()
    };
    assert!(changed(reaching(100.0), reaching(90.0)).is_empty());
    assert!(changed(reaching(100.0), card("Falcon")).is_empty());
    assert_eq!(changed(reaching(100.0), reaching(50.0)), ["FP32 (measured): 100 GFLOPS → 50.0 GFLOPS"]);
    assert_eq!(
        changed(tested(TestOutcome::Passed), tested(TestOutcome::Failed)),
        ["Self-test: Atomics: passed → failed"]
    );
    assert_eq!(changed(turing("10"), turing("20")), ["Compute units: 10 → 20"]);
}

#[test]
fn noise_never_splits_a_group_but_a_slow_card_stands_out() {
    // The slowest and the fastest of these are further apart than the margin.
    let mut rack: Vec<Device> = (85..=115).map(|gflops| reaching(gflops.into())).collect();
    rack.extend([card("Falcon"), with_rate(card("Falcon"), Metric::Fp32, 10.0, true)]);
    assert_eq!(groups(rack.clone()).len(), 1);

    rack.insert(0, reaching(50.0));
    assert_eq!(groups(rack.clone())[1], (vec![0], vec!["FP32 (measured): 100 GFLOPS → 50.0 GFLOPS".into()]));
    let table = Comparison::of_clusters(&labelled(&machine(rack)), None).unwrap();
    assert_eq!(texts(row(&table, FP32)), ["100 GFLOPS", "50.0 GFLOPS"]);
    assert!(table.differs() && table.remarks()[0].contains("32 of 33 measured"));
}

#[test]
fn a_failed_card_never_stands_for_others() {
    let found = groups([tested(TestOutcome::Failed), card("Falcon"), card("Falcon")]);
    assert_eq!(
        found,
        [(vec![1, 2], vec![]), (vec![0], vec!["Self-test: Atomics: not measured → failed".into()])]
    );
}

#[test]
fn a_floor_and_a_union_are_neither_measured_nor_estimated() {
    let profile = machine(["10", "40"].map(|units| with_rate(turing(units), Metric::Fp32, 900.0, false)));
    for bound in [Bound::Floor, Bound::Union] {
        assert_eq!(results_of(&merge(&labelled(&profile), bound).platforms[0].devices[0]), []);
    }
}
