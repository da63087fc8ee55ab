//! What changed between two collections.

use super::*;

fn changes(old: &Nodes, new: &Nodes) -> Changes {
    Changes::new(&roster(old, &[]), &roster(new, &[]))
}

fn lines(changes: &Changes) -> Vec<String> {
    changes
        .entries
        .iter()
        .map(|it| format!("{} {}: {}", it.hosts, it.fate.word(), it.lines.join(" / ")))
        .collect()
}

#[test]
fn each_change_is_told_once_for_all_the_machines_that_had_it() {
    let (old, mut new) = (falcons("node[01-41]", 4), troubled());
    set(devices(&mut new[7]), CL_DRIVER_VERSION, "70.9");
    devices(&mut new[0])[3] = card("Falcon 900", 99, 3);
    set(devices(&mut new[1]), CL_DEVICE_GLOBAL_MEM_SIZE, "17170000000");
    new.remove(30);
    new.extend(falcons("node50", 2));
    let found = changes(&old, &new);
    assert_eq!(
        lines(&found)[..7],
        [
            "node36 lost: ssh: connection timed out",
            "node23 altered: Falcon 900 0:1: gone from 0000:a1:00.0",
            "node01 altered: Falcon 900 0:3: replaced by another unit",
            "node[07-08] altered: 4 × Falcon 900: Driver version: 71.4 → 70.9",
            "node12 altered: Falcon 900 0:2: To the device (measured): 12.1 GB/s → 3.10 GB/s",
            "node[31,41] removed: Not in the new collection",
            "node50 added: Has 2 × Falcon 900",
        ]
    );
    assert_eq!(found.tally(), "1 lost · 5 altered · 2 removed · 1 added · 33 unchanged");
    assert!(lines(&changes(&new, &old)).contains(&"node36 back: Has 4 × Falcon 900".into()));
}

#[test]
fn a_machine_that_answered_neither_time_is_unknown_and_no_change() {
    let same = changes(&troubled(), &troubled());
    assert_eq!((same.any(), same.tally().as_str()), (false, "Nothing changed · 1 unknown · 39 unchanged"));
}
