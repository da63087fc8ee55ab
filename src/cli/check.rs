//! The `check` command: the specification's findings, and whether programs will start.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::args::Destination;
use super::commands::{device_at, has_devices};
use super::source::{Source, one_standard_input, parse_input};
use super::{Answer, Error};
use crate::check::needs::is_needs;
use crate::check::{self, Needs, Severity};
use crate::import::{self, Progress};
use crate::probe::Options;
use crate::profile::{Located, Position, Profile};
use crate::report::{self, Format};
use crate::text;

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// `live`, a file, or `-`
    #[arg(default_value = "live")]
    source: Source,
    /// Ask whether this program will start: a bundled name, `all`, a needs file, or `-`; may be repeated
    #[arg(long, value_name = "NAME_OR_FILE")]
    needs: Vec<PathBuf>,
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
    let piped = arguments.needs.iter().filter(|path| path.as_os_str() == "-").count();
    one_standard_input(piped + usize::from(arguments.source == Source::Stdin))?;
    let programs = arguments.needs.iter().map(|it| load_needs(it)).collect::<Result<Vec<_>, _>>()?.concat();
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
    let holds_needs = |path: &Path| {
        path.is_file()
            && import::read_file(path, &Progress::default())
                .is_ok_and(|bytes| is_needs(&text::decode(&bytes)))
    };
    source.load(Options { timeout, contexts: true }).map_err(|error| match source {
        Source::File(path) if holds_needs(path) || !path.exists() && bundled(path).is_some() => Error::Usage(
            format!("{} is a program's needs, not a source; put --needs before it", path.display()),
        ),
        _ => error,
    })
}

fn bundled(name: &Path) -> Option<Vec<Needs>> {
    match name.to_str()? {
        all if all.eq_ignore_ascii_case("all") => Some(Needs::bundled().into()),
        name => Some(vec![Needs::bundled_named(name)?.clone()]),
    }
}

/// A bundled name wins over a file, which under that name is most likely the program itself.
fn load_needs(path: &Path) -> Result<Vec<Needs>, Error> {
    if let Some(programs) = bundled(path) {
        return Ok(programs);
    }
    if path.as_os_str() != "-" && !path.exists() {
        let names: Vec<&str> = Needs::bundled().iter().map(|needs| needs.name.as_str()).collect();
        let (wanted, names) = (path.display(), names.join(", "));
        return Err(Error::Usage(format!("\"{wanted}\" is neither a file nor one of all, {names}")));
    }
    let describe = |needs: &Needs| text::counted(needs.rules.len(), "rule");
    Ok(vec![parse_input(path, |bytes| Ok(Needs::from_json(&text::decode(bytes))?), describe)?])
}

fn write_needs(devices: &[Located]) -> Result<Answer, Error> {
    let [at] = devices else {
        let hint = if devices.is_empty() { "" } else { "; choose with --device, or merge them first" };
        return Err(Error::Usage(format!("--write-needs takes one device, not {}{hint}", devices.len())));
    };
    Ok(Answer { text: Needs::from_device(*at).to_json(), positive: true })
}
