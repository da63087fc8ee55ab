//! Which machines some files stand for.

use super::*;
use crate::report::{self, Format};

fn named(files: &[&str]) -> Nodes {
    files.iter().map(|file| (file.to_string(), falcons("n", 1).remove(0).1)).collect()
}

fn hosts_of(nodes: &Nodes) -> Vec<String> {
    judge(nodes).machines.into_iter().map(|machine| machine.host).collect()
}

#[test]
fn a_machine_goes_by_its_profile_or_else_by_its_file() {
    let mut all = named(&["x.json", "n10.txt.gz", "n9.lab.txt", "10.0.0.7", "n2.json"]);
    all[0].1.origin.host = Some("login".into());
    all[4].1.origin.host = Some("localhost.localdomain".into());
    assert_eq!(hosts_of(&all), ["10.0.0.7", "login", "n2", "n9.lab", "n10"]);
    assert_eq!(hosts_of(&named(&["all/n1/tmp/clinfo.txt", "all/n2/tmp/clinfo.txt"])), ["n1", "n2"]);
    assert_eq!(hosts_of(&named(&["all/a/n1.txt", "all/b/n1.txt", "all/b/n2.txt"])), ["a/n1", "b/n1", "n2"]);
    assert_eq!(hosts_of(&named(&["n1.east", "n1.west"])), ["n1.east", "n1.west"]);
    let in_folders = named(&["n1/clinfo.txt", "n2/clinfo.txt"]);
    assert_eq!(odd(&Fleet::judge(&roster(&in_folders, &["n1/lspci.txt"]))), [""; 0]);
}

#[test]
fn copies_of_one_profile_do_not_hide_each_other() {
    let copy = |(file, profile)| (file, at_time(profile, "box", 3));
    assert_eq!(hosts_of(&named(&["n1.json", "n2.json"]).into_iter().map(copy).collect()), ["n1", "n2"]);
}

#[test]
fn the_newer_of_a_hosts_profiles_decides() {
    let with_failure_on = |day| {
        let failure = Profile::of_failed_host("n1", HostFailureKind::NotReached, "no route");
        let good = at_time(falcons("n1", 1).remove(0).1, "n1", 5);
        judge(&vec![("n1.failed.json".into(), at_time(failure, "n1", day)), ("n1.json".into(), good)])
    };
    assert_eq!(odd(&with_failure_on(9)), ["n1: no route; last read 2031-03-05 14:10 UTC"]);
    let mended = with_failure_on(2);
    assert_eq!(mended.tally(), "1 machine · 0 odd");
    assert_eq!(mended.passed_over, ["n1.failed.json: n1.json speaks for n1"]);
}

#[test]
fn a_file_that_cannot_be_read_is_a_machine_if_it_is_named_like_one() {
    let all = named(&["n1.txt", "n2.txt"]);
    let fleet = Fleet::judge(&roster(&all, &["n3.txt", "login.txt", "README.txt", "run.sh", "n1.err"]));
    assert_eq!(odd(&fleet), ["login,n3: Its dump cannot be read: it is empty"]);
    assert_eq!((fleet.machines.len(), fleet.passed_over.len()), (4, 3));
}

#[test]
fn an_anonymous_report_names_no_host_even_one_that_is_a_common_word() {
    let mut all = troubled();
    let message = "ssh: server.example.org: no route from server to node36";
    all.push((
        "secret/server.json".into(),
        Profile::of_failed_host("server", HostFailureKind::NotReached, message),
    ));
    let mut roster = roster(&all, &["secret/plans.pdf"]);
    Roster::make_anonymous(&mut [&mut roster]);
    let fleet = Fleet::judge(&roster);
    assert_eq!(fleet.tally(), "41 machines · 35 alike · 4 odd · 2 not reached");
    for format in Format::ALL {
        let text = report::fleet::verdict(&fleet, format);
        assert!(text.contains("machine23") && text.contains("not 4"), "{text}");
        for private in ["node0", "node3", "server", "example", "secret", "plans"] {
            assert!(!text.contains(private), "{private} in {text}");
        }
    }
}
