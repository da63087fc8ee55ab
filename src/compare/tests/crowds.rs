//! The short cuts that keep the work linear give what comparing every pair would.

use super::*;
use crate::compare::alike::{alike, aspects};
use crate::compare::known::{Known, any_conflict};
use crate::profile::{Bound, Value};

fn sized(gibibytes: usize, driver: &str) -> Device {
    let size = format!("{gibibytes} GiB");
    device(&[(CL_DEVICE_NAME, "Same"), (CL_DEVICE_GLOBAL_MEM_SIZE, &size), (CL_DRIVER_VERSION, driver)])
}

#[test]
fn a_crowd_of_namesakes_is_paired_whatever_its_order() {
    let old = machine((1..=40).map(|size| sized(size, "1")).collect::<Vec<_>>());
    for (driver, tally, differences) in [("1", "Nothing changed", 0), ("2", "40 altered", 1)] {
        let new = machine((1..=40).rev().map(|size| sized(size, driver)).collect::<Vec<_>>());
        let changes = Changes::new(("old", &old), ("new", &new));
        assert_eq!(changes.tally(), tally);
        assert!(changes.devices.iter().all(|device| device.differences().len() == differences));
    }
    let others = machine((50..80).map(|size| sized(size, "1")).collect::<Vec<_>>());
    assert_eq!(Changes::new(("old", &old), ("new", &others)).tally(), "10 removed, 30 altered");
}

#[test]
fn an_address_that_a_crowd_shares_makes_no_twins() {
    let behind = |drivers: usize| {
        let driver = platform("Driver", [device(&[(CL_DEVICE_PCI_BUS_INFO_KHR, "03:00.0")])]);
        twins(&Profile { platforms: vec![driver; drivers], ..Profile::default() }).concat().len()
    };
    assert_eq!((behind(64), behind(65)), (64, 0));
}

#[test]
fn only_a_table_that_outgrows_its_input_is_refused() {
    let listing = |names: String| device(&[(CL_DEVICE_EXTENSIONS, &names)]);
    let own = machine((0..2300).map(|index| listing(format!("x{index}"))).collect::<Vec<_>>());
    assert!(check_size(&labelled(&own)).unwrap_err().to_string().contains("2300 devices"));
    assert!(check_size(&labelled(&own)[..2200]).is_ok());
    let union = merge(&labelled(&own), Bound::Union);
    assert_eq!(union.platforms[0].devices[0].properties.words(CL_DEVICE_EXTENSIONS).count(), 2300);
}

/// Devices of one name that often agree, often differ, and often do not say.
fn any_namesake() -> impl Strategy<Value = Device> {
    const CHOICES: [(Prop, [&str; 3]); 5] = [
        (CL_DRIVER_VERSION, ["7.", "7.1", "8"]),
        (CL_DEVICE_VERSION, ["OpenCL 1.2", "OpenCL 3.0", "OpenCL 3.0"]),
        (CL_DEVICE_MAX_PIPE_ARGS, ["0", "0", "16"]),
        (CL_DEVICE_EXTENSIONS, ["a b", "b a", "a c"]),
        (CL_DEVICE_EXTENSIONS_WITH_VERSION, ["a 1.0.0", "a 1.1.0", "c 1.0.0"]),
    ];
    prop::array::uniform5((0..6usize, prop::bool::weighted(0.2))).prop_map(|picks| {
        let mut made = device(&[(CL_DEVICE_NAME, "Same")]);
        for ((prop, texts), (pick, is_cut)) in CHOICES.into_iter().zip(picks) {
            let Some(text) = texts.get(pick) else { continue };
            let value = record(&[(prop, text)]).value(prop).unwrap().clone();
            let certainty = if is_cut { Certainty::PossiblyCut } else { Certainty::Exact };
            made.properties.insert(prop, Reading::Known(value, certainty));
        }
        made
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn each_device_is_in_the_first_group_that_it_fits(mut devices in prop::collection::vec(any_namesake(), 0..12)) {
        // Equal devices are taken first, which is beside the point here.
        devices = devices.iter().enumerate().filter(|(index, it)| !devices[..*index].contains(it)).map(|it| it.1.clone()).collect();
        let profile = machine(devices);
        let located: Vec<Located> = profile.devices().collect();
        let mut expected: Vec<Vec<usize>> = Vec::new();
        for (own, at) in located.iter().enumerate() {
            let agrees = |other: &usize| aspects().all(|aspect| aspect.differences(located[*other], *at).is_empty());
            match expected.iter_mut().find(|group| group.iter().all(agrees)) {
                Some(group) => group.push(own),
                None => expected.push(vec![own]),
            }
        }
        prop_assert_eq!(alike(&located).into_iter().map(|group| group.members).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn many_findings_conflict_just_if_two_do(numbers in prop::collection::vec((990..1030u64, 0..6usize), 0..5)) {
        let values: Vec<Value> = numbers.iter().map(|(number, _)| Value::Int(*number)).collect();
        let findings: Vec<Known> = values.iter().zip(&numbers).map(|(value, (_, kind))| match kind {
            0 => Known::Value(value, Certainty::Exact),
            1 => Known::Value(value, Certainty::PossiblyCut),
            2 => Known::Unknown,
            _ => Known::Value(value, Certainty::Approximate),
        }).collect();
        let prop = CL_DEVICE_MAX_COMPUTE_UNITS;
        let two_do = findings.iter().any(|a| findings.iter().any(|b| a.conflicts(*b, prop)));
        prop_assert_eq!(any_conflict(prop, &findings), two_do);
    }
}
