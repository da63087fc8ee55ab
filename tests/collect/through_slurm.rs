use std::fs;

use crate::common::{devices, run};
use crate::site::{Has, Site, program, wait_until};
use crate::slurm::Slurm;

fn cluster(n1: Has, n2: Has) -> Option<(Site, Slurm)> {
    let site = Site::new();
    site.node("n1", n1).and(site.node("n2", n2))?;
    Slurm::start(&site).map(|slurm| (site, slurm))
}

#[test]
fn each_node_runs_one_task_with_the_user_s_options() {
    let Some((site, slurm)) = cluster(Has::Clscope, Has::Clinfo) else { return };
    let ran = run(&mut site.collect(&["--slurm", "--", "--partition=none"]));
    assert!(ran.status == 2 && ran.stderr.contains("Invalid partition"), "{}", ran.stderr);
    let ran = run(&mut site.collect(&["--slurm", "--", "-w", "n2"]));
    assert_eq!((ran.status, site.files()), (0, vec!["n2.json".into()]), "{}", ran.stderr);

    let ran = run(&mut site.collect(&["--slurm", "--", "--nodes=2"]));
    assert!(ran.status == 0 && ran.stdout.starts_with("Collected 2 of 2 machines"), "{}", ran.stderr);
    let [n1, n2] = ["n1", "n2"].map(|node| site.profile(node));
    assert_eq!([&n1["origin"]["host"], &n2["origin"]["host"]], ["n1", "n2"]);
    assert_eq!([&n1["origin"]["source"], &n2["origin"]["source"]], ["live", "clinfo-raw"]);
    for property in ["CL_DEVICE_NAME", "CL_DEVICE_EXTENSIONS"] {
        assert_eq!(devices(&n1)[0]["properties"][property], devices(&n2)[0]["properties"][property]);
    }
    ["n1", "n2"].iter().for_each(|node| site.assert_nothing_is_left_on(node));

    // Inside an allocation that has more tasks than nodes.
    let collect = site.collect(&["--slurm"]);
    let mut salloc = slurm.command("salloc");
    salloc.args(["--nodes=2", "--ntasks=4"]).arg(collect.get_program()).args(collect.get_args());
    let ran = run(salloc.env("PATH", site.path("bin")));
    assert!(ran.stdout.starts_with("Collected 2 of 2") && !ran.stderr.contains("srun:"), "{}", ran.stderr);
    slurm.assert_no_job_is_left();
}

#[test]
fn a_bad_node_costs_only_itself_and_an_interruption_leaves_no_job() {
    let Some((site, slurm)) = cluster(Has::Clinfo, Has::Hang) else { return };
    let mut collect = site.start("collect", &mut site.collect(&["--slurm", "--", "-N2"]));
    wait_until("n1 is in", || site.files() == ["n1.json"] && site.hung_process("n2").is_some());
    let mut queued = site.start("queued", &mut site.collect(&["--slurm", "--", "-N2"]));
    wait_until("the second job is in the queue", || queued.log().contains("queued and waiting"));
    queued.interrupt();
    collect.interrupt();
    site.assert_failed("n2", "not_reached", "cancelled");
    assert!(!site.has_a_running_client());
    site.assert_nothing_is_left_on("n2");
    slurm.assert_no_job_is_left();

    site.node("n1", Has::Nothing);
    let ran = run(&mut site.collect(&["--slurm", "--node-timeout", "3", "--", "-N2"]));
    assert!(ran.status == 1 && ran.stdout.ends_with("\nNot reached: n2\nUnreadable: n1\n"), "{}", ran.stderr);
    site.assert_failed("n1.failed", "unreadable", "neither clscope nor clinfo");
    site.assert_failed("n2", "not_reached", "did not finish within 3 s");
    site.assert_nothing_is_left_on("n2");
    slurm.assert_no_job_is_left();
}

#[test]
fn a_dead_node_is_named_and_the_one_that_it_cut_short_is_asked_again() {
    let Some(clinfo) = program("clinfo") else { return };
    // Slow the first time, so that it is still at work when Slurm aborts the step.
    let script =
        format!("test -e ~/../asked || {{ touch ~/../asked; sleep 300; }}; exec {} --raw", clinfo.display());
    let Some((site, mut slurm)) = cluster(Has::Script(&script), Has::Clinfo) else { return };
    slurm.nodes.pop();
    let ran = run(&mut site.collect(&["--slurm", "--", "-N2"]));
    assert!(ran.status == 1 && ran.stdout.ends_with("\nNot reached: n2\n"), "{}{}", ran.stdout, ran.stderr);
    site.assert_failed("n2", "not_reached", "failed on node n2");
    assert_eq!(devices(&site.profile("n1")).len(), 1);
    assert!(fs::exists(site.path("n1/asked")).unwrap() && ran.stderr.contains("n1 will be asked again"));
    site.assert_nothing_is_left_on("n1");
}
