//! A real Slurm on loopback, whose two nodes are a [`Site`]'s `n1` and `n2`.

use std::net::ToSocketAddrs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use crate::common::{needs, run};
use crate::site::{Running, Site, free_port, program, user, wait_until};

pub struct Slurm {
    settings: PathBuf,
    /// Dropping one is that node's sudden death.
    pub nodes: Vec<Running>,
    _controller: Running,
    _munge: Running,
}

impl Slurm {
    pub fn start(site: &Site) -> Option<Self> {
        let (munged, slurmctld, slurmd) = (program("munged")?, program("slurmctld")?, program("slurmd")?);
        let (srun, root, user) = (program("srun")?, site.root(), user());
        // Slurm listens either everywhere, or on the address of the machine's name.
        let host = gethostname::gethostname().into_string().unwrap();
        let address =
            (host.as_str(), 0).to_socket_addrs().ok().and_then(|mut all| all.find(|it| it.is_ipv4()));
        let address =
            needs("a host name on loopback", address.map(|it| it.ip()).filter(|it| it.is_loopback()))?;

        site.write("munge.key", &format!("{:064}", fastrand::u128(..)));
        std::fs::set_permissions(site.path("munge.key"), std::fs::Permissions::from_mode(0o600)).unwrap();
        let files = [("socket", "socket"), ("key-file", "key"), ("pid-file", "pid"), ("seed-file", "seed")];
        let files = files.map(|(option, name)| format!("--{option}={root}/munge.{name}"));
        let munge = site.start("munged", Command::new(munged).args(["--foreground", "--force"]).args(files));
        wait_until("munged listens", || site.path("munge.socket").exists());

        // Each line that it prints sets a variable for the task.
        site.write_script("prolog", &format!("exec /bin/cat {root}/$SLURMD_NODENAME/env"));
        let ([port, port1, port2], short_host) = ([(); 3].map(|()| free_port()), host.split('.').next()?);
        let text = format!(
            "ClusterName=site\nSlurmctldHost={short_host}({address})\nSlurmctldPort={port}
            SlurmUser={user}\nSlurmdUser={user}\nAuthInfo=socket={root}/munge.socket
            CommunicationParameters=NoInAddrAny,NoCtldInAddrAny\nMessageTimeout=5
            StateSaveLocation={root}/state\nSlurmdSpoolDir={root}/spool-%n
            SlurmctldPidFile={root}/slurmctld.pid\nSlurmdPidFile={root}/slurmd-%n.pid
            ProctrackType=proctrack/linuxproc\nTaskPlugin=task/none\nMpiDefault=none\nMailProg=/bin/true
            SelectType=select/linear\nSlurmdParameters=config_overrides\nTaskProlog={root}/prolog
            KillOnBadExit=1\nWaitTime=1
            NodeName=n1 NodeHostname={short_host} NodeAddr={address} Port={port1} CPUs=2
            NodeName=n2 NodeHostname={short_host} NodeAddr={address} Port={port2} CPUs=2
            PartitionName=all Nodes=n1,n2 Default=YES\n"
        );
        site.write("slurm.conf", &text);
        let settings = site.path("slurm.conf");
        let start = |name, program, arguments: &[&str]| {
            site.start(name, Command::new(program).env("SLURM_CONF", &settings).arg("-D").args(arguments))
        };
        let controller = start("slurmctld", &slurmctld, &[]);
        wait_until("slurmctld runs", || controller.log().contains("Running as primary"));
        let nodes = ["n1", "n2"].map(|node| start(node, &slurmd, &["-N", node])).into();
        site.wrap("srun", &format!("SLURM_CONF={} exec {}", settings.display(), srun.display()));
        let slurm = Self { settings, nodes, _controller: controller, _munge: munge };
        wait_until("both nodes are idle", || slurm.ask("sinfo", &["-h", "-o", "%D %t"]) == "2 idle");
        Some(slurm)
    }

    pub fn command(&self, name: &str) -> Command {
        let mut command = Command::new(program(name).unwrap());
        command.env_clear().env("SLURM_CONF", &self.settings);
        command
    }

    fn ask(&self, name: &str, arguments: &[&str]) -> String {
        run(self.command(name).args(arguments)).stdout.trim().into()
    }

    #[track_caller]
    pub fn assert_no_job_is_left(&self) {
        wait_until("the queue is empty", || self.ask("squeue", &["-h"]).is_empty());
    }
}
