//! `clscope collect`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{ArgGroup, Args};

use super::args::seconds;
use super::{Answer, Error, interrupt, tell};
use crate::collect::{self, Event, Hosts, Job, MOST_PARALLEL, Machines, Outcome, Tally, USUAL_PARALLEL};
use crate::text::printable;

const AFTER_HELP: &str = "\
Each machine runs clscope if that is on its PATH, and otherwise clinfo. Nothing is installed or left there.
Exit status 1 means that a machine gave no dump. Its file then says why.";

#[derive(Args)]
#[command(group = ArgGroup::new("way").required(true).args(["ssh", "slurm"]), after_help = AFTER_HELP)]
pub struct Arguments {
    /// Reach these hosts with ssh: a list such as node[01-40],login
    #[arg(long, value_name = "HOSTS", value_parser = Hosts::parse)]
    ssh: Option<Hosts>,
    /// Reach nodes with srun, one task on each
    #[arg(long)]
    slurm: bool,
    /// Write HOST.json for each machine into this folder
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// Also test and measure the devices, on machines that have clscope
    #[arg(long)]
    measure: bool,
    /// How many hosts ssh reaches at once
    #[arg(long, value_name = "COUNT", default_value_t = USUAL_PARALLEL, conflicts_with = "slurm")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_PARALLEL as u64))]
    parallel: usize,
    /// Give up on a machine after this long [default: 60, or 600 with --measure]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    node_timeout: Option<Duration>,
    /// Passed on to srun, as in: -- --partition=gpu --nodes=40 --gpus-per-node=4
    #[arg(last = true, value_name = "SRUN OPTIONS", conflicts_with = "ssh")]
    srun_options: Vec<String>,
}

impl Arguments {
    fn job(self, driver_timeout: Duration) -> Job {
        Job {
            machines: match self.ssh {
                Some(hosts) => Machines::Ssh { hosts, parallel: self.parallel },
                None => Machines::Slurm { options: self.srun_options },
            },
            folder: self.output,
            measure: self.measure,
            node_timeout: self.node_timeout.unwrap_or(collect::usual_node_timeout(self.measure)),
            driver_timeout,
        }
    }

    pub(super) fn answer(self, timeout: Duration) -> Result<Answer, Error> {
        if self.output.as_os_str() == "-" {
            return Err(Error::Usage("collect writes a file for each machine, so -o needs a folder".into()));
        }
        let (job, mut tally) = (self.job(timeout), Tally::default());
        let ended = collect::run(&job, interrupt::watch(), &mut |event| match event {
            Event::Expecting(count) => tally.expected = Some(count),
            Event::Note(note) => tell(&note),
            Event::Arrived(arrival) => {
                let (done, all) = (tally.arrivals.len() + 1, tally.expected.unwrap_or_default());
                tell(&format!("[{done}/{all}] {}: {}", arrival.host, arrival.outcome));
                tally.arrivals.push(arrival);
            }
        });
        let summary = format!("Collected {} in {}", tally.share(tally.collected()), job.folder.display());
        if interrupt::has_come() {
            tell(&format!("interrupted. {summary}"));
            interrupt::end_process();
        }
        ended?;
        if let Some(lost) = tally.arrivals.iter().find(|it| matches!(it.outcome, Outcome::NotSaved(_))) {
            return Err(Error::PartlySaved { summary, why: lost.outcome.to_string() });
        }
        let lines = [summary].into_iter().chain(tally.troubles());
        let text = lines.map(|line| format!("{}\n", printable(&line))).collect();
        Ok(Answer { text, positive: tally.collected() == tally.arrivals.len() })
    }
}
