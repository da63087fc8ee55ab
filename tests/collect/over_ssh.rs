use std::fs;

use crate::common::{devices, run};
use crate::site::{Has, Site, program, wait_until};
use crate::sshd::Sshd;

fn site_with(nodes: Vec<(&str, Has)>) -> Option<(Sshd, Site)> {
    let (site, names) = (Site::new(), nodes.iter().map(|(name, _)| *name).collect::<Vec<_>>());
    nodes.into_iter().try_for_each(|(name, has)| site.node(name, has))?;
    Some((Sshd::start(&site, &names)?, site))
}

#[test]
fn each_machine_gives_its_devices_through_any_login_shell_and_keeps_nothing() {
    let (Some(_), Some(_)) = (program("tcsh"), program("fish")) else { return };
    let nodes = vec![("n1", Has::Clscope), ("n2", Has::Clinfo), ("tcsh", Has::Clinfo), ("fish", Has::Clinfo)];
    let Some((_sshd, site)) = site_with(nodes) else { return };
    let ran = run(&mut site.collect(&["--ssh", "n[1-2],tcsh,fish"]));
    let summary = format!("Collected 4 of 4 machines in {}/out\n", site.root());
    assert_eq!((ran.status, ran.stdout), (0, summary), "{}", ran.stderr);
    assert!(ran.stderr.contains("[4/4] ") && ran.stderr.contains("n1: 1 device\n"), "{}", ran.stderr);
    assert_eq!(site.files(), ["fish.json", "n1.json", "n2.json", "tcsh.json"]);
    let name =
        |host| devices(&site.profile(host))[0]["properties"]["CL_DEVICE_NAME"].as_str().unwrap().to_owned();
    for host in ["n1", "n2", "tcsh", "fish"] {
        let origin = &site.profile(host)["origin"];
        assert_eq!(origin["source"], if host == "n1" { "live" } else { "clinfo-raw" });
        assert_eq!((origin["host"].as_str(), name(host)), (Some(host), name("n1")));
        let time: jiff::Timestamp = origin["time"].as_str().unwrap().parse().unwrap();
        assert!(jiff::Timestamp::now().duration_since(time).as_secs() < 120);
        site.assert_nothing_is_left_on(host);
    }
}

#[test]
fn a_bad_machine_costs_only_itself_and_its_file_says_why() {
    let clinfo = program("clinfo").unwrap_or_default();
    let (crash, driverless) = (
        format!("{} --raw; echo 'GPU fell off the bus' >&2; kill -SEGV $$", clinfo.display()),
        format!("OCL_ICD_VENDORS=$HOME exec {} --raw", clinfo.display()),
    );
    let Some((_sshd, site)) = site_with(vec![
        ("good", Has::Clinfo),
        ("driverless", Has::Script(&driverless)),
        ("bare", Has::Nothing),
        ("crashes", Has::Script(&crash)),
        ("garbles", Has::Script(r"printf '\033[2J\377 soup'")),
        ("floods", Has::Script("yes")),
    ]) else {
        return;
    };
    let ran =
        run(&mut site.collect(&["--ssh", "locked,stranger,bare,crashes,garbles,floods,good,driverless"]));
    let troubles = "\nNot reached: locked,stranger\nUnreadable: bare,crashes,floods,garbles\n";
    assert!(ran.status == 1 && ran.stdout.ends_with(troubles), "{}{}", ran.stdout, ran.stderr);
    assert!(ran.stdout.starts_with("Collected 2 of 8 machines") && !ran.stderr.contains('\x1b'));
    assert_eq!(["good", "driverless"].map(|host| devices(&site.profile(host)).len()), [1, 0]);
    site.assert_failed("locked", "not_reached", "Permission denied");
    site.assert_failed("stranger", "not_reached", "Host key verification failed");
    site.assert_failed("bare", "unreadable", "neither clscope nor clinfo");
    site.assert_failed("crashes", "unreadable", "status 139: GPU fell off the bus");
    site.assert_failed("garbles", "unreadable", "soup");
    site.assert_failed("floods", "unreadable", "more than 16 MiB");
    assert!(!site.has_a_running_client());
    ["bare", "crashes", "floods"].iter().for_each(|node| site.assert_nothing_is_left_on(node));
}

#[test]
fn a_helper_that_keeps_the_output_open_delays_nothing() {
    let script = format!("sleep 8 & exec {} --raw", program("clinfo").unwrap_or_default().display());
    let Some((_sshd, site)) = site_with(vec![("n1", Has::Script(&script))]) else { return };
    let ran = run(&mut site.collect(&["--ssh", "n1", "--node-timeout", "7"]));
    assert_eq!(ran.status, 0, "{}", ran.stderr);
}

#[test]
fn a_slow_machine_is_given_up_and_its_good_file_stays() {
    let Some((_sshd, site)) = site_with(vec![("n1", Has::Clinfo)]) else { return };
    assert_eq!(run(&mut site.collect(&["--ssh", "n1"])).status, 0);
    let good = fs::read(site.path("out/n1.json")).unwrap();

    site.node("n1", Has::Hang);
    let ran = run(&mut site.collect(&["--ssh", "silent,n1", "--node-timeout", "3"]));
    assert!(ran.status == 1 && ran.stderr.contains("its earlier file is kept"), "{}", ran.stderr);
    site.assert_failed("silent", "not_reached", "did not answer within 3 s");
    site.assert_failed("n1.failed", "not_reached", "within 3 s");
    assert!(fs::read(site.path("out/n1.json")).unwrap() == good);
    assert!(!site.has_a_running_client());
    site.assert_nothing_is_left_on("n1");

    site.node("n1", Has::Clinfo);
    assert_eq!(run(&mut site.collect(&["--ssh", "n1"])).status, 0);
    assert_eq!(site.files(), ["n1.json", "silent.json"]);
}

#[test]
fn an_interruption_keeps_what_arrived_and_stops_the_rest() {
    let nodes = vec![("n1", Has::Clinfo), ("n2", Has::Hang), ("n3", Has::Hang)];
    let Some((_sshd, site)) = site_with(nodes) else { return };
    let mut collect =
        site.start("collect", &mut site.collect(&["--ssh", "silent,n[1-3]", "--parallel", "2"]));
    wait_until("n2 hangs", || site.hung_process("n2").is_some());
    assert_eq!(site.files(), ["n1.json"]);
    collect.interrupt();
    assert!(collect.log().contains("interrupted. Collected 1 of 4 machines"));
    assert_eq!((devices(&site.profile("n1")).len(), site.hung_process("n3")), (1, None));
    ["silent", "n2", "n3"].iter().for_each(|host| site.assert_failed(host, "not_reached", "cancelled"));
    assert!(!site.has_a_running_client());
    site.assert_nothing_is_left_on("n2");

    let killed = site.start("killed", &mut site.collect(&["--ssh", "silent,n3"]));
    wait_until("n3 hangs", || site.hung_process("n3").is_some());
    drop(killed);
    wait_until("no ssh is left", || !site.has_a_running_client());
    site.assert_nothing_is_left_on("n3");
}

#[test]
fn measuring_happens_where_there_is_a_clscope() {
    let Some((_sshd, site)) = site_with(vec![("n1", Has::Clscope), ("n2", Has::Clinfo)]) else { return };
    let ran = run(&mut site.collect(&["--ssh", "n1 n2", "--measure", "--timeout", "120"]));
    assert!(
        ran.status == 0 && ran.stdout.ends_with("for lack of clscope: n2\n"),
        "{}{}",
        ran.stdout,
        ran.stderr
    );
    let measured = site.profile("n1");
    assert!(
        devices(&measured)[0]["measurements"]["fp32"]["value"].as_f64().is_some_and(|it| it > 0.0),
        "{measured}"
    );
    assert!(site.profile("n2")["warnings"].to_string().contains("Nothing was measured"));
    site.assert_nothing_is_left_on("n1");
}
