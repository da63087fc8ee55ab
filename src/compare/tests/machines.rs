//! What changed, twins and clusters.

use super::*;

fn gpu(name: &str, more: &[(Prop, &str)]) -> Device {
    device(&[&[(CL_DEVICE_NAME, name), (CL_DEVICE_TYPE, "CL_DEVICE_TYPE_GPU")], more].concat())
}

fn uuid(digit: char) -> String {
    digit.to_string().repeat(32)
}

fn fates(old: &Profile, new: &Profile) -> Vec<String> {
    let told = |change: &DeviceChange| match &change.fate {
        Fate::Kept { old, paired_by, .. } => {
            format!("{} {} by {}", change.status().word(), old.position, paired_by.label())
        }
        _ => format!("{} {}", change.status().word(), change.device.name),
    };
    Changes::new(("old", old), ("new", new)).devices.iter().map(told).collect()
}

#[test]
fn devices_pair_by_uuid_then_address_then_name_in_any_order() {
    let old = machine([
        gpu("Same", &[(CL_DEVICE_UUID, &uuid('1'))]),
        gpu("Same", &[(CL_DEVICE_UUID, &uuid('2'))]),
        gpu("gfx900", &[(CL_DEVICE_PCI_BUS_INFO_KHR, "03:00.0"), (CL_DEVICE_UUID, &uuid('0'))]),
        gpu("BARTS (DRM 2.49.0, LLVM 5.0.0)", &[]),
        gpu("Gone", &[]),
    ]);
    let new = machine([
        gpu("New", &[(CL_DEVICE_UUID, &uuid('0'))]),
        gpu("BARTS (DRM 2.50.0, LLVM 6.0.0)", &[]),
        gpu("Vega 64", &[(CL_DEVICE_TOPOLOGY_AMD, "03:00.0")]),
        gpu("Same", &[(CL_DEVICE_UUID, &uuid('2'))]),
        gpu("Same", &[(CL_DEVICE_UUID, &uuid('1'))]),
    ]);
    let expected = [
        "added New",
        "altered 0:3 by name",
        "altered 0:2 by PCI address",
        "unchanged 0:1 by UUID",
        "unchanged 0:0 by UUID",
        "removed Gone",
    ];
    assert_eq!(fates(&old, &new), expected);
}

#[test]
fn namesakes_pair_with_the_most_alike() {
    let [small, large] = ["4 GiB", "8 GiB"].map(|size| gpu("Same", &[(CL_DEVICE_GLOBAL_MEM_SIZE, size)]));
    let (old, new) = (machine([small.clone(), large.clone()]), machine([large, small]));
    assert_eq!(fates(&old, &new), ["unchanged 0:1 by name", "unchanged 0:0 by name"]);
}

#[test]
fn an_upgrade_shows_what_it_added_removed_and_altered() {
    let with = |driver, extensions| {
        machine([gpu("A", &[(CL_DRIVER_VERSION, driver), (CL_DEVICE_EXTENSIONS, extensions)])])
    };
    let changes = Changes::new(("old", &with("1", "a b")), ("new", &with("2", "b c")));
    let told: Vec<_> = changes.devices[0]
        .differences()
        .iter()
        .map(|it| format!("{} {}", it.verb(), it.describe()))
        .collect();
    assert_eq!(told, ["altered Driver version: 1 → 2", "removed a: yes → no", "added c: no → yes"]);
    assert_eq!(changes.tally(), "1 altered");
}

#[test]
fn one_gpu_behind_two_drivers_is_one() {
    let at = |name, address| gpu(name, &[(CL_DEVICE_PCI_BUS_INFO_KHR, address)]);
    let rocm = platform("ROCm", [at("gfx900", "03:00.0"), at("gfx900", "04:00.0")]);
    let rusticl = platform("Rusticl", [at("Vega", "04:00.0")]);
    let old = Profile { platforms: vec![rocm.clone()], ..Profile::default() };
    let new = Profile { platforms: vec![rusticl, rocm], ..Profile::default() };
    assert_eq!(twins(&new), [["0:0", "1:1"].map(|text| text.parse::<Position>().unwrap())]);
    assert!(twins(&old).is_empty());
    assert_eq!(
        fates(&old, &new),
        ["added Vega", "unchanged 0:0 by PCI address", "unchanged 0:1 by PCI address"]
    );
    assert_eq!(Changes::new(("old", &old), ("new", &new)).devices[0].twins[0].name, "gfx900");
}

#[test]
fn the_odd_node_stands_out_and_unit_identifiers_do_not() {
    let node = |digit, driver| {
        let count = (digit as u32).to_string();
        gpu(
            "A100",
            &[
                (CL_DEVICE_UUID, &uuid(digit)),
                (CL_DRIVER_VERSION, driver),
                (CL_DEVICE_REFERENCE_COUNT, &count),
            ],
        )
    };
    let devices = [node('1', "535"), node('2', "470"), node('3', "535"), gpu("A100", &[]), gpu("T4", &[])];
    let nodes = devices.map(|device| machine([device]));
    let found = clusters(&nodes.iter().flat_map(Profile::devices).collect::<Vec<_>>());
    assert_eq!(
        found.iter().map(|it| it.members.clone()).collect::<Vec<_>>(),
        [vec![0, 2, 3], vec![1], vec![4]]
    );
    let odd = found[1].odd.as_ref().unwrap();
    assert_eq!(odd.usual, 0);
    assert_eq!(
        odd.differences.iter().map(Difference::describe).collect::<Vec<_>>(),
        ["Driver version: 535 → 470"]
    );
    assert!(found[0].odd.is_none() && found[2].odd.is_none());
}

#[test]
fn sparse_sources_do_not_join_devices_that_differ() {
    let driven = |driver| gpu("A100", &[(CL_DRIVER_VERSION, driver)]);
    let profile = machine([gpu("A100", &[]), gpu("A100", &[]), driven("535"), driven("470")]);
    let found = clusters(&profile.devices().collect::<Vec<_>>());
    assert_eq!((&found[0].members[..], &found[1].members[..]), (&[0, 1, 2][..], &[3][..]));
    assert_eq!(found[1].odd.as_ref().unwrap().differences.len(), 1);
}
