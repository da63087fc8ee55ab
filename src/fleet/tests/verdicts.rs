//! Which machines are odd, and which only of another kind.

use super::*;

fn odd_hosts(parts: impl IntoIterator<Item = Nodes>) -> Vec<String> {
    judge(&parts.into_iter().flatten().collect()).cases.into_iter().map(|case| case.hosts).collect()
}

fn with_processor(mut nodes: Nodes) -> Nodes {
    let processor = device(&[(CL_DEVICE_NAME, "Finch"), (CL_DEVICE_TYPE, "CL_DEVICE_TYPE_CPU")]);
    nodes.iter_mut().for_each(|node| devices(node).push(processor.clone()));
    nodes
}

#[test]
fn each_odd_machine_has_its_reason_and_the_rest_fold_into_one_line() {
    let fleet = judge(&troubled());
    assert_eq!(
        odd(&fleet),
        [
            "node31: No OpenCL platform; the others have 4 × Falcon 900",
            "node23: 3 × Falcon 900, not 4: none at 0000:a1:00.0",
            "node12: Device 0:2 copies to the device at 3.10 GB/s; the median is 12.1 GB/s",
            "node07: Driver 70.9; the others have 71.4",
            "node36: ssh: connection timed out",
        ]
    );
    assert_eq!(groups(&fleet), ["node[01-06,08-11,13-22,24-30,32-35,37-40]: 4 × Falcon 900 · driver 71.4"]);
    assert_eq!(fleet.tally(), "40 machines · 35 alike · 4 odd · 1 not reached");
}

#[test]
fn several_kinds_of_node_are_several_groups_each_with_its_own_odd_ones() {
    let mut all = [
        falcons("n[01-20]", 4),
        falcons("n[21-26]", 8),
        nodes("n[27-30]", 2, "Heron"),
        nodes("viz", 1, "Wren"),
    ]
    .concat();
    all[26..30].iter_mut().for_each(|node| set(devices(node), CL_DRIVER_VERSION, "9.0"));
    assert_eq!((odd(&judge(&all)), judge(&all).groups.len()), (vec![], 4));
    for index in [0, 20, 26] {
        devices(&mut all[index]).pop();
    }
    let reasons: Vec<String> =
        odd(&judge(&all)).iter().map(|it| it.split(": none").next().unwrap().into()).collect();
    assert_eq!(
        reasons,
        ["n01: 3 × Falcon 900, not 4", "n21: 7 × Falcon 900, not 8", "n27: 1 × Heron, not 2"]
    );
}

#[test]
fn a_lost_card_is_odd_however_small_the_fleet_or_common_the_loss() {
    assert_eq!(odd_hosts([falcons("alpha", 3), falcons("beta", 4)]), ["alpha"]);
    assert_eq!(odd_hosts([falcons("n[1-3]", 3), falcons("n[4-5]", 4)]), ["n[1-3]"]);
    assert_eq!(odd_hosts([falcons("n[1-90]", 4), falcons("n[91-99]", 3)]), ["n[91-99]"]);
    assert_eq!(odd_hosts([falcons("n[1-9]", 4), falcons("spare", 3)]), ["spare"]);
    assert_eq!(odd_hosts([falcons("n[1-9]", 0), falcons("n10", 4)]), ["n[1-9]"]);
    assert_eq!(odd(&judge(&falcons("n[1-2]", 0))), ["n[1-2]: No device"]);
    let unrelated = [falcons("ann", 1), nodes("bob", 1, "Heron"), falcons("eve", 0)].concat();
    assert_eq!(odd(&judge(&unrelated)), ["eve: No device"]);
    assert_eq!(
        odd(&judge(&[falcons("n[1-9]", 4), falcons("n10", 5)].concat())),
        ["n10: 5 × Falcon 900, not 4"]
    );
    // The broken ones do not make the smaller design look broken too.
    assert_eq!(
        odd_hosts([falcons("n[1-15]", 8), falcons("n[16-18]", 4), falcons("n[19-20]", 7)]),
        ["n[19-20]"]
    );
}

#[test]
fn a_name_of_its_own_tells_a_design_from_a_fault() {
    let all = [falcons("gpu[1-9]", 4), falcons("cpu[1-20],login,gpu10", 0)].map(with_processor).concat();
    let fleet = judge(&all);
    assert_eq!(odd(&fleet), ["gpu10: No Falcon 900; the others have 4"]);
    assert_eq!(
        groups(&fleet),
        ["cpu[1-20],login: 1 × Finch", "gpu[1-9]: 4 × Falcon 900, 1 × Finch · driver 71.4"]
    );
}

#[test]
fn a_failed_driver_update_is_no_design() {
    assert_eq!(odd_hosts([falcons("n[1-7]", 0), falcons("n[8-40]", 4)].map(with_processor)), ["n[1-7]"]);
    assert_eq!(odd_hosts([falcons("n[1-9]", 4), nodes("n10", 1, "Fallback")]), ["n10"]);
}

#[test]
fn however_many_lost_a_card_they_are_odd_if_the_empty_slots_differ() {
    let mut all = falcons("n[1-20]", 4);
    (0..8).for_each(|index| drop(devices(&mut all[index]).remove(index % 3)));
    assert_eq!(judge(&all).tally(), "20 machines · 12 alike · 8 odd");
    assert_eq!(odd_hosts([falcons("n[1-8]", 3), falcons("n[9-20]", 4)]), [""; 0]);
}

#[test]
fn a_smaller_design_within_a_series_says_what_the_others_have() {
    let of = |parts: [Nodes; 2]| groups(&judge(&parts.concat())).join("\n");
    assert_eq!(
        of([falcons("n[1-12]", 4), falcons("n[13-15]", 2)]),
        "n[1-12]: 4 × Falcon 900 · driver 71.4\n\
         n[13-15]: 2 × Falcon 900 · driver 71.4 · others named like them have 4 × Falcon 900"
    );
    assert!(of([falcons("n[1-8]", 0), falcons("n[9-20]", 4)].map(with_processor)).contains("others"));
    assert!(!of([falcons("big[1-12]", 4), falcons("small[1-3]", 2)]).contains("others"));
    assert!(!of([falcons("n[1-2]", 8), falcons("n[3-20]", 4)]).contains("others"));
}

#[test]
fn a_dump_from_an_earlier_collection_is_pointed_out() {
    let on_days = |days: [u8; 3]| {
        let all = falcons("n[1-3]", 1).into_iter().zip(days);
        let dated = |((file, profile), day): ((String, _), _)| {
            let profile = at_time(profile, file.trim_end_matches(".json"), day);
            (file, profile)
        };
        groups(&judge(&all.map(dated).collect()))
    };
    assert_eq!(on_days([9, 10, 10]), ["n[1-3]: 1 × Falcon 900 · driver 71.4"]);
    assert_eq!(
        on_days([2, 3, 10]),
        ["n[1-3]: 1 × Falcon 900 · driver 71.4 · n[1-2] not read since 2031-03-03"]
    );
}

#[test]
fn machines_that_fail_alike_are_one_case() {
    let dead = |host: &str| {
        let words = format!("ssh: connect to host {host} port 22: No route to host");
        (format!("{host}.json"), Profile::of_failed_host(host, HostFailureKind::NotReached, words))
    };
    assert_eq!(odd_hosts([falcons("n1", 1), vec![dead("n2"), dead("n3")]]), ["n[2-3]"]);
}

#[test]
fn anonymous_names_change_no_verdict() {
    let all = [falcons("gpu[1-9]", 4), falcons("cpu[1-2],gpu10", 0)].map(with_processor).concat();
    let mut anonymous = roster(&all, &[]);
    Roster::make_anonymous(&mut [&mut anonymous]);
    assert_eq!(Fleet::judge(&anonymous).tally(), judge(&all).tally());
    let (old, mut new) = (falcons("n1", 1), falcons("n1", 1));
    set(devices(&mut new[0]), CL_DEVICE_UUID, "11111111-0000-4000-8000-000000000000");
    let (mut old, mut new) = (roster(&old, &[]), roster(&new, &[]));
    Roster::make_anonymous(&mut [&mut old, &mut new]);
    assert_eq!(Changes::new(&old, &new).tally(), "1 altered");
}

#[test]
fn of_two_latencies_the_longer_is_slow() {
    let mut all = falcons("n[1-2]", 1);
    for (index, latency) in [(0, 7.9), (1, 158.0)] {
        devices(&mut all[index])[0] =
            with_rate(card("Falcon 900", index, 0), Metric::LaunchLatency, latency, false);
    }
    assert_eq!(odd_hosts([all]), ["n2"]);
}

#[test]
fn another_driver_is_odd_until_it_is_a_crowds() {
    let behind = |count: usize| {
        let mut all = falcons("n[1-20]", 2);
        for node in &mut all[..count] {
            set(devices(node), CL_DRIVER_VERSION, "70.9");
            // A driver may also spell the card's name in another way.
            set(devices(node), CL_DEVICE_NAME, "Falcon(TM) 900");
        }
        judge(&all)
    };
    assert_eq!(odd(&behind(4)), ["n[1-4]: Driver 70.9; the others have 71.4 (and 1 more difference)"]);
    assert_eq!(
        groups(&behind(8)),
        ["n[9-20]: 2 × Falcon 900 · driver 71.4", "n[1-8]: 2 × Falcon 900 · driver 70.9"]
    );
    let mut two = falcons("n[1-2]", 1);
    set(devices(&mut two[0]), CL_DRIVER_VERSION, "9.9");
    assert_eq!(odd_hosts([two]), ["n1"]);
}

#[test]
fn a_limit_counts_but_neither_noise_nor_what_is_unknown() {
    let mut all = falcons("n[1-6]", 4);
    set(&mut devices(&mut all[0])[3..], CL_DEVICE_GLOBAL_MEM_SIZE, "8589934592");
    set(devices(&mut all[1]), CL_DEVICE_GLOBAL_MEM_SIZE, "17170000000");
    for card in devices(&mut all[2]) {
        *card = device(&[(CL_DEVICE_NAME, "Falcon 900")]);
    }
    let fleet = judge(&all);
    assert_eq!(odd(&fleet), ["n1: Device 0:3: Global memory 8 GiB; the others have 16 GiB"]);
    assert_eq!(groups(&fleet), ["n[2-6]: 4 × Falcon 900 · driver 71.4"]);
}

#[test]
fn a_failed_test_is_odd_even_alone_and_a_faster_or_busy_card_is_not() {
    let mut alone = falcons("n1", 2);
    devices(&mut alone[0])[1]
        .measured
        .tests
        .insert(SelfTest::Fp64, TestResult::new(TestOutcome::Failed, None));
    assert_eq!(odd(&judge(&alone)), ["n1: Device 0:1 failed FP64 (self-test)"]);
    let mut all = falcons("n[1-5]", 1);
    for (index, value, busy) in [(0, 25.0, false), (1, 2.0, true), (2, 11.0, false)] {
        devices(&mut all[index])[0] = with_rate(card("Falcon 900", index, 0), Metric::ToDevice, value, busy);
    }
    assert_eq!(judge(&all).tally(), "5 machines · 5 alike · 0 odd");
}

#[test]
fn a_card_that_a_cut_dump_does_not_show_is_unknown_and_not_missing() {
    let whole = include_str!("../../../tests/fixtures/dumps/clinfo.txt");
    let cut = &whole[..whole.rfind("  Device Name                                     Anvil").unwrap()];
    let read = |(name, text): (&str, &str)| {
        (name.into(), crate::import::profile(text.as_bytes(), &Default::default()).unwrap())
    };
    let fleet = judge(&[("n1", whole), ("n2", whole), ("n3", cut)].map(read).into());
    assert_eq!(
        fleet.machines.iter().map(Machine::status).collect::<Vec<_>>(),
        ["alike", "alike", "unreadable"]
    );
    assert_eq!(odd_hosts([Nodes::from([("n1", cut), ("n2", cut)].map(read))]), ["n[1-2]"]);
}

#[test]
fn losing_a_second_driver_is_seen() {
    let mut all = falcons("n[1-3]", 1);
    for node in &mut all[1..] {
        let again = crate::compare::tests::platform("rusticl", devices(node).clone());
        node.1.platforms.push(again);
    }
    assert_eq!(odd(&judge(&all)), ["n1: No Falcon 900 under rusticl; the others have 1"]);
}

#[test]
fn every_machine_is_in_one_group_or_one_case_whatever_the_order() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..200 {
        let mut all = Nodes::new();
        for number in 0..random.usize(1..14) {
            let host = format!("{}{number}", ["a", "a", "b", "solo-x"][random.usize(..4)]);
            let one = nodes(&host, random.usize(..5), ["Falcon", "Falcon", "Heron"][random.usize(..3)]);
            all.extend(if random.bool() { with_processor(one) } else { one });
        }
        let fleet = judge(&all);
        let sets = fleet.groups.iter().map(|it| &it.members).chain(fleet.cases.iter().map(|it| &it.members));
        let mut placed: Vec<usize> = sets.flatten().copied().collect();
        placed.sort_unstable();
        assert_eq!(placed, Vec::from_iter(0..all.len()));
        random.shuffle(&mut all);
        assert_eq!((odd(&judge(&all)), groups(&judge(&all))), (odd(&fleet), groups(&fleet)));
    }
}
