//! `clscope fleet`, as an administrator would call it.

mod common;

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use common::{Machine, Ran, clscope, fixture, needs_program, run};

/// Writes one file for each node, with so many real NVIDIA cards that each have their own UUIDs.
fn collect(machine: &Machine, folder: &str, cards: &[usize]) {
    let card: Value =
        serde_json::from_str(include_str!("../assets/references/nvidia-geforce-rtx-2080-ti.json")).unwrap();
    fs::create_dir(machine.path(folder)).unwrap();
    for (count, number) in cards.iter().zip(1..) {
        let mut platform = card["platforms"][0].clone();
        let unit = |slot| {
            let mut unit = card["platforms"][0]["devices"][0].clone();
            for key in ["CL_DEVICE_UUID", "CL_DRIVER_UUID"] {
                unit["properties"][key] = json!(format!("{number:08x}-0000-4000-8000-{slot:012x}"));
            }
            unit
        };
        platform["devices"] = (0..*count).map(unit).collect();
        let profile = json!({ "format": "clscope-profile", "version": 1, "platforms": [platform] });
        fs::write(machine.path(&format!("{folder}/node{number}.json")), profile.to_string()).unwrap();
    }
}

fn call(machine: &Machine, line: &str) -> Ran {
    run(clscope().current_dir(machine.path("")).args(line.split(' ')))
}

fn odd_hosts(ran: &Ran) -> Vec<String> {
    let report = ran.json();
    let machines = report["machines"].as_array().unwrap().iter();
    let odd = machines
        .inspect(|it| assert_eq!(it["odd"], it["reasons"] != json!([])))
        .filter(|it| it["odd"] == true);
    odd.map(|it| it["host"].as_str().unwrap().into()).collect()
}

#[test]
fn identical_cards_pass_and_a_node_with_too_few_does_not() {
    let machine = Machine::empty();
    for (folder, cards) in
        [("sound", [4, 4, 4]), ("short", [4, 3, 4]), ("none", [4, 0, 4]), ("empty", [4, 4, 4])]
    {
        collect(&machine, folder, &cards);
    }
    fs::write(machine.path("empty/node2.json"), "").unwrap();
    for (folder, status) in [("sound", 0), ("short", 1), ("none", 1), ("empty", 1)] {
        let ran = call(&machine, &format!("fleet {folder} --format json"));
        assert_eq!((ran.status, odd_hosts(&ran)), (status, vec!["node2".to_owned(); status as usize]));
        let ran = call(&machine, &format!("compare {folder} --group --exit-code"));
        assert_eq!((ran.status, ran.stderr.contains("node2")), (status, status == 1), "{}", ran.stderr);
        assert!(!call(&machine, &format!("compare {folder} --group --anonymous")).stderr.contains("node2"));
    }
    let ran = call(&machine, "fleet empty/node1.json empty/node2.json --format json");
    assert_eq!((ran.status, odd_hosts(&ran)), (1, vec!["node2".into()]));
}

#[test]
fn a_wrong_call_says_what_is_wrong() {
    let machine = Machine::empty();
    collect(&machine, "nodes", &[1]);
    collect(&machine, "nothing", &[]);
    fs::write(machine.path("notes.txt"), "hello").unwrap();
    for (line, words) in [
        ("fleet nodes gone", "cannot read gone"),
        ("fleet nothing", "is empty"),
        ("fleet notes.txt", "no OpenCL device dump"),
        ("fleet --changes nodes", "two sources"),
        ("fleet nodes -o nodes/node1.json", "node1.json"),
    ] {
        let ran = call(&machine, line);
        assert!(
            ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains(words),
            "{line}: {}",
            ran.stderr
        );
    }
}

#[test]
fn two_collections_are_compared_in_every_format() {
    let machine = Machine::empty();
    collect(&machine, "old", &[2, 2, 2]);
    collect(&machine, "new", &[2, 1, 2]);
    let statuses = ["old new", "old new --exit-code", "old old --exit-code"];
    assert_eq!(statuses.map(|rest| call(&machine, &format!("fleet --changes {rest}")).status), [0, 1, 0]);
    for format in ["text", "markdown", "html", "csv", "json", "rdf"] {
        let text = call(&machine, &format!("fleet --changes old new --format {format}")).stdout;
        assert!(["node2", "altered", "gone"].iter().all(|it| text.contains(it)), "{text}");
        let text = call(&machine, &format!("fleet --changes old new --anonymous --format {format}")).stdout;
        assert!(text.contains("machine2") && !text.contains("node2"), "{text}");
    }
}

#[test]
fn a_hosts_name_and_error_stay_text() {
    let machine = Machine::empty();
    collect(&machine, "nodes", &[1, 1]);
    let text = "=1+<script>\u{1b}[2J|";
    let origin = json!({ "host": text, "failure": { "kind": "not_reached", "message": text } });
    let profile = json!({ "format": "clscope-profile", "version": 1, "origin": origin, "platforms": [] });
    fs::write(machine.path("nodes/x.json"), profile.to_string()).unwrap();
    let report = |format| call(&machine, &format!("fleet nodes --format {format}")).stdout;
    for format in ["text", "markdown", "html", "csv", "json", "rdf"] {
        assert!(report(format).contains("script") && !report(format).contains('\u{1b}'), "{format}");
    }
    assert!(!report("html").contains("<script") && !report("markdown").contains("+<script"));
    assert!(report("csv").contains("\n'=1+") && !report("csv").contains(",=1+"));
    let triples =
        oxrdfxml::RdfXmlParser::new().for_slice(report("rdf").as_bytes()).collect::<Result<Vec<_>, _>>();
    assert!(triples.unwrap().len() > 10);
}

#[test]
fn what_the_real_pdsh_and_dshbak_print_is_read() {
    let Some(_) = needs_program("pdsh").and(needs_program("dshbak")) else { return };
    let machine = Machine::empty();
    // The `exec` module runs the command here, once for each name. The dump has no last newline, as clinfo's has none.
    let node =
        "case $1 in n3) echo 'clinfo: not found' >&2; exit 127;; *) printf %s \"$(cat \"$DUMP\")\";; esac";
    for (dump, filter) in [("clinfo-json.txt", "cat"), ("clinfo.txt", "dshbak -c"), ("clinfo.txt", "dshbak")]
    {
        let end = if filter == "cat" { "" } else { "; echo" };
        fs::write(machine.path("node.sh"), format!("{node}{end}")).unwrap();
        let line =
            format!("pdsh -R exec -w 'n[1-4]' sh node.sh %h 2>&1 | {filter} | \"$0\" fleet - --format json");
        let mut shell = Command::new("sh");
        shell.current_dir(machine.path("")).env("DUMP", fixture(&format!("dumps/{dump}")));
        let ran = run(shell.args(["-c", &line, env!("CARGO_BIN_EXE_clscope")]));
        assert_eq!((ran.status, odd_hosts(&ran)), (1, vec!["n3".into()]), "{}", ran.stdout);
        assert_eq!(ran.json()["groups"][0]["hosts"], "n[1-2,4]");
    }
}
