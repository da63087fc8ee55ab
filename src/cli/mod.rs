//! The command line. Results go to standard output and diagnostics to standard error.
//!
//! Each command loads its sources, calls the modules below, and returns an [`Answer`]. The exit status is
//! 0 for a positive answer, 1 for a negative one, and 2 for an [`Error`].

mod args;
mod check;
mod collect;
mod commands;
mod comparing;
mod doctor;
mod environment;
mod find;
mod fleet;
mod handover;
mod interrupt;
mod loading;
mod manual;
mod measure;
mod replay;
mod run;
mod tailoring;
mod values;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::{CommandFactory, FromArgMatches};

use crate::profile::anonymous::Anonymiser;
use crate::source::{self, Source};
use crate::text::printable;
use crate::{activity, store};
use args::{Arguments, Command, Destination};

/// Whether the command was given `--anonymous`.
static IS_ANONYMOUS: AtomicBool = AtomicBool::new(false);

/// What a command has to say. A negative answer still comes with complete output.
struct Answer {
    text: String,
    positive: bool,
}

/// A wrong call or unreadable input.
#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Read(#[from] source::Error),
    #[error(transparent)]
    Write(#[from] store::WriteError),
    #[error(transparent)]
    Launch(#[from] crate::launch::Error),
    #[error(transparent)]
    Replay(#[from] crate::launch::replay::Error),
    #[error(transparent)]
    Collect(#[from] crate::collect::Error),
    #[error("{summary}, but {why}")]
    PartlySaved { summary: String, why: String },
    #[error("cannot write the output: {0}")]
    Output(io::Error),
    #[error("{0}")]
    Usage(String),
}

pub fn run() -> ExitCode {
    let matches = Arguments::command().get_matches();
    let is_anonymous =
        matches.subcommand().is_some_and(|(_, it)| matches!(it.try_get_one("anonymous"), Ok(Some(true))));
    IS_ANONYMOUS.store(is_anonymous, Ordering::Relaxed);
    match execute(Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            tell(&error.to_string());
            ExitCode::from(2)
        }
    }
}

fn execute(arguments: Arguments) -> Result<bool, Error> {
    activity::set_verbose(arguments.verbose);
    let timeout = arguments.timeout;
    let (answer, output) = match arguments.command {
        Some(Command::List { source, output }) => {
            (commands::list(&[source], timeout, output.format)?, output.to)
        }
        Some(Command::Show(show)) => (commands::show(&show, timeout)?, show.output.to),
        Some(Command::Measure(measure)) => (measure.answer(timeout)?, measure.output.to),
        Some(Command::Collect(collect)) => (collect.answer(timeout)?, Destination::default()),
        Some(Command::Properties { output }) => (commands::properties(output.format), output.to),
        Some(Command::Tailor(tailor)) => (tailoring::tailor(&tailor, timeout)?, tailor.output.to),
        Some(Command::Run(run)) => (run::run(&run, timeout)?, run.lines.destination()),
        Some(Command::Replay(replay)) => (replay.answer(timeout)?, replay.lines.destination()),
        Some(Command::Compare(compare)) => (comparing::compare(&compare, timeout)?, compare.output.to),
        Some(Command::Merge { sources, union, output }) => {
            (comparing::merge(&sources, union, timeout, &output)?, output.to)
        }
        Some(Command::Find(find)) => (find.answer(timeout)?, find.to),
        Some(Command::Fleet(fleet)) => (fleet.answer(timeout)?, fleet.output.to),
        Some(Command::Check(check)) => (check::run(&check, timeout)?, check.to),
        Some(Command::Doctor(doctor)) => (doctor.answer(timeout), doctor.to),
        Some(Command::Schema { kind, to }) => (commands::schema(kind), to),
        Some(Command::Completions(completions)) => (completions.answer(), completions.to),
        Some(Command::Manual(manual)) => (manual.answer()?, manual.to),
        None => match open_window(&arguments.files, timeout) {
            Ok(()) => return Ok(true),
            Err(why) => {
                tell(&format!("{why}, so here are the devices as text. `clscope show` prints more."));
                let live = [Source::Live];
                let sources = if arguments.files.is_empty() { &live[..] } else { &arguments.files };
                (commands::list(sources, timeout, values::ListFormat::Text)?, Destination::default())
            }
        },
    };
    deliver(&answer.text, &output)?;
    Ok(answer.positive)
}

#[cfg(feature = "gui")]
fn open_window(sources: &[Source], timeout: std::time::Duration) -> Result<(), String> {
    let inputs = sources.iter().filter_map(|source| match source {
        Source::Live => None,
        Source::Input(input) => Some(input.clone()),
    });
    crate::gui::run(inputs.collect(), timeout)
}

#[cfg(not(feature = "gui"))]
fn open_window(_: &[Source], _: std::time::Duration) -> Result<(), String> {
    Err("this build has no window".into())
}

fn deliver(text: &str, output: &Destination) -> Result<(), Error> {
    if let Some(path) = output.output.as_ref().filter(|path| path.as_os_str() != "-") {
        return Ok(store::save(path, text.as_bytes())?);
    }
    store::write_stream(io::stdout().lock(), text.as_bytes()).map_err(Error::Output)
}

/// In a terminal a warning stands right above the report and is copied with it, so it is as anonymous.
fn warn(source: Option<&str>, warning: &str) {
    let mut warning = warning.to_owned();
    match source {
        _ if IS_ANONYMOUS.load(Ordering::Relaxed) => Anonymiser::default().message(&mut warning),
        Some(source) => warning = format!("{source}: {warning}"),
        None => {}
    }
    tell(&format!("warning: {warning}"));
}

fn tell(message: &str) {
    // With standard error gone too, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "clscope: {}", printable(message));
}
