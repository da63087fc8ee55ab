//! The headline, and the figures that must win nothing: those of other architectures, and absurd ones.

use super::measuring::{card, turing, with_rate};
use super::*;
use crate::catalog::Metric;
use crate::profile::{Bound, Mark, Origin, Provenance, Value};
use crate::report::{self, Format};

fn chip(name: &str, units: &str, mhz: &str) -> Device {
    device(&[
        (CL_DEVICE_NAME, name),
        (CL_DEVICE_MAX_COMPUTE_UNITS, units),
        (CL_DEVICE_MAX_CLOCK_FREQUENCY, mhz),
        (CL_DEVICE_MAX_WORK_GROUP_SIZE, mhz),
    ])
}

#[test]
fn units_clock_and_work_groups_are_ranked_only_within_one_architecture() {
    for (first, second, is_ranked) in [
        ("GeForce RTX 2080 Ti", "GeForce RTX 2060", true),
        ("GeForce RTX 2080 Ti", "GeForce RTX 3060", false),
        ("GeForce RTX 2080 Ti", "Intel(R) Arc(TM) A580 Graphics", false),
        // One architecture, but one driver counts pairs of units.
        ("gfx1030", "AMD Radeon RX 6700 XT (navi22)", false),
        ("AMD Radeon Pro 560X Compute Engine", "AMD Radeon RX 5500 XT Compute Engine", false),
        ("Heron", "Heron", true),
        ("Heron", "Plover", false),
        ("", "", false),
    ] {
        let comparison = compare([chip(first, "10", "1000"), chip(second, "20", "2000")]);
        for prop in
            [CL_DEVICE_MAX_COMPUTE_UNITS, CL_DEVICE_MAX_CLOCK_FREQUENCY, CL_DEVICE_MAX_WORK_GROUP_SIZE]
        {
            let row = row_of(&comparison, prop);
            let ahead = row.cells[1].number().unwrap();
            let ranking = [ahead.bar.is_some(), ahead.ratio.is_some(), ahead.best, !row.is_unranked()];
            assert!(row.differs && ranking == [is_ranked; 4], "{first} and {second}: {row:?}");
        }
        assert_eq!(comparison.remarks().concat().contains("Compute units 2×"), is_ranked);
        assert_eq!(comparison.remarks().contains(&UNRANKED.into()), !is_ranked);
    }
}

#[test]
fn an_absurd_figure_is_shown_and_sets_no_scale_ratio_or_floor() {
    let profile =
        machine([chip("Heron", "9999", "1"), chip("Heron", "4", "500"), chip("Heron", "8", "1000")]);
    let comparison = Comparison::new(&labelled(&profile), 0);
    for (prop, shown) in [(CL_DEVICE_MAX_COMPUTE_UNITS, "9999"), (CL_DEVICE_MAX_CLOCK_FREQUENCY, "1 MHz")] {
        let row = row_of(&comparison, prop);
        assert_eq!(texts(row)[0], format!("{shown} [implausible]"));
        assert_eq!(numbers(row), [(0.5, None, false), (1.0, None, true)]);
    }
    let merged =
        |bound, prop| merge(&labelled(&profile), bound).platforms[0].devices[0].properties.get(prop).cloned();
    assert_eq!(merged(Bound::Floor, CL_DEVICE_MAX_CLOCK_FREQUENCY), None);
    let at_least_8 = Reading::Known(Value::Int(8), Certainty::PARTIAL);
    assert_eq!(merged(Bound::Union, CL_DEVICE_MAX_COMPUTE_UNITS), Some(at_least_8));
}

#[test]
fn the_headline_takes_a_measurement_before_an_estimate_and_says_which() {
    let measured = with_rate(turing("10"), Metric::Fp32, 1000.0, false);
    let mut fast = with_rate(turing("40"), Metric::MemoryBandwidth, 500.0, false);
    fast.properties.insert(CL_DEVICE_GLOBAL_MEM_SIZE, Value::Int(1 << 30));
    let comparison = compare([measured, fast, card("Heron")]);
    let rows = &comparison.headline.as_ref().unwrap().rows;
    assert_eq!(
        rows.iter().map(|row| &row.label).collect::<Vec<_>>(),
        ["FP32 (measured, or ≈ estimated)", "Memory bandwidth (measured)", "Global memory"]
    );
    assert_eq!(texts(&rows[0]), ["1.00 TFLOPS", "≈ 8.00 TFLOPS", "unknown"]);
    let ahead = rows[0].cells[1].number().unwrap();
    assert!(ahead.best && ahead.ratio_text().unwrap() == "≈ 8×" && !rows[0].differs);
    for format in [Format::Text, Format::Markdown, Format::Html, Format::Json] {
        let text = report::comparison(&comparison, format);
        assert!(text.find("Headline figures").unwrap() < text.find("Compute units").unwrap(), "{format:?}");
    }
}

#[test]
fn close_estimates_have_no_winner() {
    let comparison = compare([turing("40"), turing("46")]);
    assert!(numbers(comparison.fp32().unwrap()).iter().all(|(_, ratio, best)| ratio.is_none() && !best));
    assert!(!comparison.remarks().concat().contains("FP32"));
}

#[test]
fn cards_share_a_column_though_each_has_a_driver_uuid_of_its_own() {
    let card = |uuid| device(&[(CL_DEVICE_NAME, "Falcon"), (CL_DRIVER_UUID, uuid)]);
    let profile =
        machine(["00000000-0000-0000-0000-000000000001", "00000000-0000-0000-0000-000000000002"].map(card));
    assert_eq!(Comparison::in_order(&labelled(&profile), 0, true).unwrap().1, [[0, 1]]);
}

#[test]
fn people_are_not_shown_the_estimate_twice_in_a_row() {
    let comparison = compare([turing("10"), turing("40")]);
    assert_eq!(
        report::comparison(&comparison, Format::Markdown).matches("| FP32 (estimated peak)").count(),
        1
    );
    assert_eq!(comparison.filtered("estimated", false).sections().count(), 1);
}

#[test]
fn a_device_report_doubts_an_absurd_figure() {
    let profile = machine([chip("Heron", "8", "1")]);
    for (format, places) in [(Format::Text, 1), (Format::Markdown, 2), (Format::Html, 2)] {
        let text = report::machine(&profile, format).replace('\\', "");
        assert_eq!(text.matches("1 MHz (implausible)").count(), places, "{format:?}");
    }
}

#[test]
fn minor_limits_stay_out_of_what_people_read_first() {
    let gpu = |memory, constants| {
        device(&[(CL_DEVICE_GLOBAL_MEM_SIZE, memory), (CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, constants)])
    };
    let comparison = compare([gpu("8 GiB", "64 KiB"), gpu("4 GiB", "1 GiB")]);
    let summary = comparison.summary.as_ref().unwrap();
    assert_eq!(summary.gaps(0).iter().map(|gap| &gap.label).collect::<Vec<_>>(), ["Global memory"]);
    assert!(!comparison.remarks().concat().contains("Constant buffer"));
    assert_eq!(summary.0[1].leads[0].label, "Constant buffer", "JSON keeps it");
}

#[test]
fn a_floor_that_rests_on_a_reference_says_so() {
    let own = machine([card("Heron")]);
    let reference = Profile { origin: Origin::of(Provenance::Reference), ..machine([card("Falcon")]) };
    let floor = merge(&[labelled(&own), labelled(&reference)].concat(), Bound::Floor);
    let marks = floor.devices().next().unwrap().marks();
    assert_eq!(marks, [Mark::Reference, Mark::Merged(Bound::Floor), Mark::NotReal]);
}
