//! `clscope doctor`.

use std::time::Duration;

use clap::{Args, ValueEnum};

use super::Answer;
use super::args::Destination;
use crate::doctor;

#[derive(Args)]
#[command(after_help = "Exit status 1 means that there is no usable device, or that a driver is broken.")]
pub struct Arguments {
    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Keep only what is safe to post: no names of users, hosts or files
    #[arg(long)]
    anonymous: bool,
    #[command(flatten)]
    pub to: Destination,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
}

impl Arguments {
    pub(super) fn answer(&self, timeout: Duration) -> Answer {
        let facts = doctor::gather(timeout);
        let diagnosis =
            if self.anonymous { doctor::judge_anonymously(&facts) } else { doctor::judge(&facts) };
        let text = match self.format {
            Format::Text => diagnosis.to_text(),
            Format::Json => diagnosis.to_json(),
            Format::Markdown => diagnosis.to_markdown(),
        };
        Answer { text, positive: diagnosis.is_healthy() }
    }
}
