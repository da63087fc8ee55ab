//! The commands and their flags.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

use super::manual::{Completions, Manual};
use super::run::Run;
use super::tailoring::Tailor;
use super::values::{Formats, ListFormat, ShowFormat};
use crate::catalog::Prop;
use crate::profile::{Position, Profile};
use crate::report::Format;
use crate::source::Source;

/// Inspect OpenCL devices, in a window or in the terminal.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// Profiles, dumps and tailoring sets to open in the window
    #[arg(value_name = "FILE")]
    pub files: Vec<Source>,

    /// Give up on a driver call after this long without progress
    #[arg(long, global = true, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub timeout: Duration,

    /// Tell each probe, measurement, import, applied set and save on standard error
    #[arg(short, long, global = true)]
    pub verbose: bool,
}

const AFTER_HELP: &str = "\
With no command, clscope opens its window.
A SOURCE is `live` (this machine), a file, `-` for standard input, or `ref:WORDS` for reference devices.
`compare`, `merge`, `find` and `fleet` also take a folder of files.
Exit status: 0 fine; 1 a negative answer, such as no device or a difference; 2 a wrong call or unreadable input.";

#[derive(Subcommand)]
pub enum Command {
    /// Print one line per device
    List {
        /// `live`, a file, `ref:WORDS` for a reference device, or `-`
        #[arg(default_value = "live")]
        source: Source,
        #[command(flatten)]
        output: Output<ListFormat>,
    },
    /// Print everything about the devices; as JSON, their profile
    Show(Show),
    /// Test that the devices work, and measure how fast; as JSON, their profile with the results
    Measure(super::measure::Arguments),
    /// Save the profile of each of many machines, over ssh or through Slurm
    Collect(super::collect::Arguments),
    /// Print the catalogue of properties
    Properties {
        #[command(flatten)]
        output: Output,
    },
    /// Apply tailoring sets in order and print the receipts; as JSON, the tailored profile
    Tailor(Tailor),
    /// Start a program that sees the tailored devices, and pass on its exit status
    Run(Run),
    /// Start a program that sees a recorded machine's platforms and devices, with no driver
    Replay(super::replay::Arguments),
    /// Print devices side by side, or what changed on a machine
    Compare(Compare),
    /// Print what all the devices offer, as one made-up device; as JSON, its profile
    Merge {
        /// `live`, a file, a folder, `ref:WORDS` for reference devices, or `-`
        #[arg(default_value = "live", value_name = "SOURCE")]
        sources: Vec<Source>,
        /// What at least one of them offers
        #[arg(long)]
        union: bool,
        #[command(flatten)]
        output: ReportOutput,
    },
    /// Say which devices meet a query, such as "fp64 and memory >= 8 GiB"
    Find(super::find::Arguments),
    /// Say which of many machines are alike, and which are odd and why
    Fleet(super::fleet::Arguments),
    /// Hold devices against the specification, or against what programs need
    Check(super::check::Arguments),
    /// Say why devices are missing, and how to get them back
    Doctor(super::doctor::Arguments),
    /// Print the JSON Schema of one of clscope's files
    Schema {
        #[arg(value_enum, ignore_case = true)]
        kind: FileKind,
        #[command(flatten)]
        to: Destination,
    },
    /// Print the script that completes clscope's commands in a shell
    Completions(Completions),
    /// Print a manual page, as in `clscope manual | man -l -`
    Manual(Manual),
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FileKind {
    Profile,
    Tailoring,
    Needs,
}

#[derive(Args)]
pub struct Compare {
    /// `live`, a file, a folder, `ref:WORDS` for reference devices, or `-`
    #[arg(default_value = "live", value_name = "SOURCE")]
    pub sources: Vec<Source>,
    /// Hide the rows in which no two devices are known to differ
    #[arg(long)]
    pub diff: bool,
    /// Exit with 1 if there is a difference
    #[arg(long)]
    pub exit_code: bool,
    /// The device that ratios refer to: its number from 1, or a part of its name or source
    #[arg(long, value_name = "DEVICE")]
    pub baseline: Option<String>,
    /// Give identical devices one column, and name the odd ones
    #[arg(long)]
    pub group: bool,
    /// Say what changed from the first SOURCE to the second, or to this machine if there is no second
    #[arg(long, conflicts_with_all = ["baseline", "group"])]
    pub changes: bool,
    #[command(flatten)]
    pub output: ReportOutput,
}

#[derive(Args)]
pub struct Show {
    /// `live`, a file, `ref:WORDS` for a reference device, or `-`
    #[arg(default_value = "live")]
    pub source: Source,
    /// Only this device, by the position that `list` prints; may be repeated
    #[arg(short, long = "device", value_name = "P:D")]
    pub devices: Vec<Position>,
    /// Only this property; if NAME is no property's, all whose names contain it; may be repeated
    #[arg(long = "prop", value_name = "NAME", value_parser = properties_named)]
    pub props: Vec<Vec<Prop>>,
    #[command(flatten)]
    pub output: ReportOutput<ShowFormat>,
}

#[derive(Args, Default)]
pub struct Destination {
    /// Write to this file in place of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Output<F: Formats = PlainFormat> {
    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: F,
    #[command(flatten)]
    pub to: Destination,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum PlainFormat {
    #[default]
    Text,
    Json,
}

#[derive(Args)]
pub struct ReportOutput<F: Formats = Format> {
    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: F,
    /// Keep only what is safe to post: no names of users, hosts or files, and no UUIDs
    #[arg(long)]
    pub anonymous: bool,
    #[command(flatten)]
    pub to: Destination,
}

impl<F: Formats> ReportOutput<F> {
    /// As much of the profile as may be printed.
    pub fn shown(&self, profile: Profile) -> Profile {
        if self.anonymous { profile.anonymous() } else { profile }
    }
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    const A_DAY: f64 = 86_400.0;
    let seconds =
        text.trim_end_matches('s').parse::<f64>().ok().filter(|seconds| *seconds > 0.0 && *seconds <= A_DAY);
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "give seconds, above 0 and up to 86400".into())
}

fn properties_named(text: &str) -> Result<Vec<Prop>, String> {
    let part = text.trim().to_ascii_uppercase().replace('-', "_");
    let contains = |prop: &Prop| prop.spellings().any(|name| name.to_ascii_uppercase().contains(&part));
    let props: Vec<Prop> =
        Prop::typed(text).map_or_else(|| Prop::all().filter(contains).collect(), |prop| vec![prop]);
    if props.is_empty() { Err(Prop::unknown_name_message(text)) } else { Ok(props) }
}
