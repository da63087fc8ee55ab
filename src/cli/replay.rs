//! The `replay` command.

use std::ffi::OsString;
use std::time::Duration;

use clap::Args;

use super::environment::EnvironmentLines;
use super::handover::hand_over;
use super::loading::load;
use super::{Answer, Error, tell};
use crate::launch::{Surroundings, replay};
use crate::probe::Options;
use crate::source::Source;

#[derive(Args)]
pub struct Arguments {
    /// A profile or dump, `ref:WORDS`, `live`, or `-`
    source: Source,
    #[command(flatten)]
    pub lines: EnvironmentLines,
    /// Leave out the notes on unknown, rounded and partial values
    #[arg(short, long)]
    quiet: bool,
    /// The program and its arguments
    #[arg(last = true, required_unless_present = "env", value_name = "PROGRAM")]
    program: Vec<OsString>,
}

impl Arguments {
    /// Returns only with the environment lines, or with an error.
    pub fn answer(&self, timeout: Duration) -> Result<Answer, Error> {
        let profile = load(&self.source, Options { timeout, contexts: true })?;
        let mut replay = replay::prepare(&profile, timeout)?;
        if self.quiet {
            replay = replay.quiet();
        } else {
            replay.notes().iter().for_each(|note| tell(&note.to_string()));
        }
        let Some((program, rest)) = self.program.split_first() else {
            return Ok(Answer { text: replay.environment_lines(self.lines.shell), positive: true });
        };
        let cause = hand_over(replay.command_in(&Surroundings::default(), program, rest));
        Err(Error::Usage(format!("cannot start {}: {cause}", program.display())))
    }
}
