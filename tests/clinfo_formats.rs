//! What clscope writes in clinfo's formats is what clinfo prints for the same real drivers.

mod common;

use common::{Driver, Machine, run};

/// Without the blanks that a driver leaves in its texts, and the place in clinfo's source that an error names.
fn comparable(text: &str) -> Vec<String> {
    let trims = [(": \" ", ": \""), (" \",", "\","), (" \" }", "\" }"), (", \"_detected_version\"", "\n_")];
    let text = trims.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    let line = |line: &str| {
        let mut parts: Vec<&str> = line.split('<').collect();
        for part in parts.iter_mut().skip(1) {
            *part = part.split_once(": ").map_or(part, |(_, what)| what);
        }
        let line = parts.join("<");
        // The columns of a raw line, up to where its value starts, are compared exactly.
        let value =
            line.find("CL_").filter(|_| !line.contains('"')).map_or(0, |key| line.len().min(key + 48));
        format!("{}{}", &line[..value], line[value..].split_whitespace().collect::<Vec<_>>().join(" "))
    };
    // JSON is one line, so part it to show where it differs.
    let lines = text
        .lines()
        .flat_map(|line| line.split(", \"CL_"))
        .filter(|it| !it.is_empty() && !it.starts_with('_'));
    lines.map(line).map(|line| line.trim_end_matches([' ', '}']).to_owned()).collect()
}

fn assert_alike(machine: &Machine, theirs: &[&str], ours: &[&str]) {
    let Some(mut clinfo) = machine.clinfo() else { return };
    let (theirs, ours) = (run(clinfo.args(theirs)), run(machine.clscope().args(ours)));
    assert_eq!((ours.status, ours.stderr.as_str()), (0, ""));
    if theirs.stdout.starts_with('{') {
        assert!(ours.json()["devices"][0]["online"].is_array());
    }
    let (theirs, ours) = (comparable(&theirs.stdout), comparable(&ours.stdout));
    assert!(!theirs.is_empty());
    theirs.iter().zip(&ours).for_each(|(theirs, ours)| assert_eq!(ours, theirs));
    assert_eq!(ours.len(), theirs.len());
}

#[test]
fn each_driver_is_written_as_clinfo_prints_it() {
    for driver in Driver::WITH_DEVICES {
        let Some(machine) = Machine::with(&[driver]) else { continue };
        assert_alike(&machine, &["--json"], &["show", "--format", "clinfo-json"]);
        assert_alike(&machine, &["--raw"], &["show", "--format", "clinfo-raw"]);
    }
}

#[test]
fn so_are_several_platforms_one_of_them_empty_and_parts_of_them() {
    let Some(machine) = Machine::with(&[Driver::Pocl, Driver::Rusticl, Driver::Clover]) else { return };
    assert_alike(&machine, &["-l"], &["list", "--format", "clinfo"]);
    assert_alike(&machine, &["--json"], &["show", "--format", "clinfo-json"]);
    for narrowing in
        [&[][..], &["-d", "1:0"], &["--prop", "CL_DEVICE_NAME"], &["-d", "0:0", "--prop", "WORK_ITEM"]]
    {
        let ours = [&["show", "--format", "clinfo-raw"], narrowing].concat();
        assert_alike(&machine, &[&["--raw"], narrowing].concat(), &ours);
    }
}
