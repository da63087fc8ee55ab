//! The `check` command: the specification's findings, and whether programs will start.

use std::time::Duration;

use clap::{Args, ValueEnum};

use super::args::Destination;
use super::commands::{device_at, has_devices};
use super::loading::{load, one_standard_input};
use super::{Answer, Error};
use crate::check::{self, Needs, Severity};
use crate::probe::Options;
use crate::profile::{Located, Position, Profile};
use crate::report::{self, Format};
use crate::source::{Input, Source};

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// `live`, a file, `ref:WORDS` for a reference device, or `-`
    #[arg(default_value = "live")]
    source: Source,
    /// Ask whether this program will start: a bundled name, `all`, a needs file, or `-`; may be repeated
    #[arg(long, value_name = "NAME_OR_FILE")]
    needs: Vec<Input>,
    /// List the bundled programs; as JSON, with their rules
    #[arg(long, conflicts_with_all = ["source", "needs", "devices"])]
    list_needs: bool,
    /// Print a needs file, always as JSON, that asks for all that one device offers
    #[arg(long, conflicts_with_all = ["needs", "list_needs"])]
    write_needs: bool,
    /// Only this device, by the position that `list` prints; may be repeated
    #[arg(short, long = "device", value_name = "P:D")]
    devices: Vec<Position>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: CheckFormat,
    #[command(flatten)]
    pub to: Destination,
}

const AFTER_HELP: &str = "\
Exit status 1 means a violation, or no device. With --needs, it means that some program has no device
that is known to meet its needs. Needs are start-up gates, not proof that the kernels build.";

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum CheckFormat {
    #[default]
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
}

pub fn run(arguments: &Arguments, timeout: Duration) -> Result<Answer, Error> {
    let format = match arguments.format {
        CheckFormat::Text => Format::Text,
        CheckFormat::Json => Format::Json,
        CheckFormat::Markdown => Format::Markdown,
    };
    if arguments.list_needs {
        return Ok(Answer { text: report::check::programs(Needs::bundled(), format), positive: true });
    }
    one_standard_input([&arguments.source], &arguments.needs)?;
    let programs = arguments.needs.iter().map(load_needs).collect::<Result<Vec<_>, _>>()?.concat();
    let profile = load_source(&arguments.source, timeout)?;
    arguments.devices.iter().try_for_each(|position| device_at(&profile, *position).map(drop))?;
    let is_chosen = |at: &Located| arguments.devices.is_empty() || arguments.devices.contains(&at.position);
    let devices: Vec<Located> = profile.devices().filter(is_chosen).collect();
    if arguments.write_needs {
        return write_needs(&devices);
    }
    let (text, passes) = if programs.is_empty() {
        let is_sound = |at: &Located| check::findings(*at).iter().all(|it| it.severity == Severity::Note);
        (report::check::findings(&devices, format), devices.iter().all(is_sound))
    } else {
        let is_met = |needs: &Needs| needs.is_met_by_any(&devices);
        (report::check::verdicts(&programs, &devices, format), programs.iter().all(is_met))
    };
    Ok(Answer { text, positive: has_devices(&profile) && passes })
}

fn load_source(source: &Source, timeout: Duration) -> Result<Profile, Error> {
    let is_needs = |input: &Input| input.holds_needs() || is_missing(input) && bundled(input).is_some();
    load(source, Options { timeout, contexts: true }).map_err(|error| match source {
        Source::Input(input) if is_needs(input) => Error::Usage(format!(
            "{} is a program's needs, not a source; put --needs before it",
            input.name()
        )),
        _ => error,
    })
}

fn is_missing(input: &Input) -> bool {
    matches!(input, Input::File(path) if !path.exists())
}

fn bundled(input: &Input) -> Option<Vec<Needs>> {
    let Input::File(name) = input else { return None };
    match name.to_str()? {
        all if all.eq_ignore_ascii_case("all") => Some(Needs::bundled().into()),
        name => Some(vec![Needs::bundled_named(name)?.clone()]),
    }
}

/// A bundled name wins over a file, which under that name is most likely the program itself.
fn load_needs(input: &Input) -> Result<Vec<Needs>, Error> {
    if let Some(programs) = bundled(input) {
        return Ok(programs);
    }
    if is_missing(input) {
        let names: Vec<&str> = Needs::bundled().iter().map(|needs| needs.name.as_str()).collect();
        let (wanted, names) = (input.name(), names.join(", "));
        return Err(Error::Usage(format!("\"{wanted}\" is neither a file nor one of all, {names}")));
    }
    Ok(vec![input.needs()?])
}

fn write_needs(devices: &[Located]) -> Result<Answer, Error> {
    let [at] = devices else {
        let hint = if devices.is_empty() { "" } else { "; choose with --device, or merge them first" };
        return Err(Error::Usage(format!("--write-needs takes one device, not {}{hint}", devices.len())));
    };
    Ok(Answer { text: Needs::from_device(*at).to_json(), positive: true })
}
