//! `clscope collect` against a real sshd and a real Slurm, both on loopback and run from a scratch folder.
#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;
mod over_ssh;
mod site;
mod slurm;
mod sshd;
mod through_slurm;

use common::run;
use site::Site;

#[test]
fn a_wrong_call_is_refused_and_makes_no_folder() {
    let site = Site::new();
    for (arguments, words) in [
        (&[][..], "--ssh <HOSTS>|--slurm"),
        (&["--ssh", "a", "--slurm"], "cannot be used with"),
        (&["--ssh", "a", "--", "-N2"], "cannot be used with"),
        (&["--ssh", "a", "--parallel", "0"], "1..=256"),
        (&["--ssh", "n[3-1]"], "rising range"),
        (&["--ssh=a,-v"], "\"-v\" is not a host name"),
        (&["--ssh", "../a"], "\"../a\" is not a host name"),
        (&["--ssh", "a"], "there is no ssh on the PATH"),
        (&["--slurm"], "there is no srun on the PATH"),
    ] {
        let ran = run(site.collect(arguments).env("PATH", site.path("bin")));
        assert!(ran.status == 2 && ran.stderr.contains(words), "{arguments:?}: {}", ran.stderr);
        assert!(!site.path("out").exists());
    }
    site.write("out", "");
    let ran = run(site.collect(&["--ssh", "a"]).env("PATH", site.path("bin")));
    assert!(ran.status == 2 && ran.stderr.contains("it is a file, not a folder"), "{}", ran.stderr);
}
