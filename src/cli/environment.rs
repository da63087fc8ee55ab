//! The flags by which `run` and `replay` print their environment in place of starting a program.

use std::path::PathBuf;

use clap::Args;

use super::args::Destination;
use crate::launch::Shell;

/// The command must have an argument named `program`.
#[derive(Args)]
pub struct EnvironmentLines {
    /// Start nothing, but print the environment lines for a script
    #[arg(long, conflicts_with = "program")]
    env: bool,
    /// The language of the lines that --env prints
    #[arg(long, value_enum, default_value_t = Shell::NATIVE, ignore_case = true, conflicts_with = "program")]
    pub shell: Shell,
    /// Write the lines to this file in place of standard output
    #[arg(short, long, value_name = "FILE", conflicts_with = "program")]
    output: Option<PathBuf>,
}

impl EnvironmentLines {
    pub fn destination(self) -> Destination {
        Destination { output: self.output }
    }
}
