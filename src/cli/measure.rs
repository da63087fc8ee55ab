//! `clscope measure`.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::args::ReportOutput;
use super::commands::{device_at, has_devices};
use super::{Answer, Error, tell, warn};
use crate::catalog::{Metric, SelfTest};
use crate::measure::{Effort, Plan, Step};
use crate::probe::Options;
use crate::profile::Position;
use crate::progress::Progress;
use crate::report::{self, Format};
use crate::source::Machine;

#[derive(Args)]
#[command(
    after_help = "Exit status 1 means that a test failed, that a figure's results were wrong, or that there is no device."
)]
pub struct Arguments {
    /// Only this device, by the position that `list` prints; may be repeated
    #[arg(short, long = "device", value_name = "P:D")]
    devices: Vec<Position>,
    /// Take longer, for steadier figures
    #[arg(long)]
    full: bool,
    /// Also write and verify patterns over most of each device's memory
    #[arg(long)]
    memory_test: bool,
    /// Only the self-test and the figure with this key; may be repeated
    #[arg(long, value_name = "KEY", value_delimiter = ',', value_parser = keys(), ignore_case = true)]
    only: Vec<String>,
    #[command(flatten)]
    pub output: ReportOutput,
}

fn keys() -> PossibleValuesParser {
    let tests = SelfTest::all().map(|test| test.key).filter(|key| Metric::with_key(key).is_none());
    PossibleValuesParser::new(tests.chain(Metric::all().map(|metric| metric.key)))
}

impl Arguments {
    fn plan(&self, timeout: Duration) -> Plan {
        const MEMORY_TEST: Step = Step::Test(SelfTest::Memory);
        let mut plan = Plan::new(if self.full { Effort::Full } else { Effort::Quick }, timeout);
        plan.steps.push(MEMORY_TEST);
        let is_named = |step: Step| self.only.iter().any(|key| step.gives(&key.to_lowercase()));
        plan.steps.retain(|step| {
            is_named(*step) || if *step == MEMORY_TEST { self.memory_test } else { self.only.is_empty() }
        });
        plan
    }

    pub(super) fn answer(&self, timeout: Duration) -> Result<Answer, Error> {
        // Reports for people have only the measurements, so they need not wait for image formats.
        let contexts = matches!(self.output.format, Format::Csv | Format::Json | Format::Rdf);
        let options = Options { timeout, contexts };
        let mut machine = Machine::probe(options, |_| {});
        machine.profile().warnings.iter().for_each(|warning| warn(None, warning));
        self.devices.iter().try_for_each(|position| device_at(machine.profile(), *position).map(drop))?;
        let chosen: Vec<(Position, String)> = (machine.profile().devices())
            .filter(|at| self.devices.is_empty() || self.devices.contains(&at.position))
            .map(|at| (at.position, at.device.display_name()))
            .collect();
        let (plan, mut failed) = (self.plan(timeout), false);
        for (position, name) in &chosen {
            tell(&format!("measuring {position}, {name}"));
            // Ctrl-C ends this process, and with it the worker, so nothing here cancels.
            let progress = Progress::default();
            let measured = machine.measure(*position, &plan, &progress, |update| {
                show_progress(&format!("{:3.0} %  {}", 100.0 * progress.get(), update.step.describe()));
            });
            show_progress("");
            failed |= measured.ok().flatten().is_none_or(|measured| measured.has_failure());
        }
        let profile = self.output.shown(machine.into_profile());
        let text = report::measurements(&profile, self.output.format);
        Ok(Answer { text, positive: has_devices(&profile) && !failed })
    }
}

/// Rewrites one line of a terminal. A log gets nothing.
fn show_progress(line: &str) {
    if io::stderr().is_terminal() {
        let _ = write!(io::stderr(), "\r{line:48}\r");
    }
}
