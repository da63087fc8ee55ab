//! The commands that take tailoring sets: `tailor` and `run`.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use clap::Args;

use super::args::{Destination, ReportOutput};
use super::commands::{device_at, has_devices};
use super::loading::{load, load_set, one_standard_input};
use super::{Answer, Error, deliver, tell};
use crate::activity;
use crate::launch::{self, Like, Note, Preview, Shell};
use crate::probe::Options;
use crate::profile::{Located, Position, Profile, Receipt};
use crate::report::{self, Format, text};
use crate::source::{Input, Source};
use crate::store::inputs;
use crate::tailor::{self, TailoringSet};
use crate::text::counted;

#[derive(Args)]
pub struct Tailor {
    /// `live`, a file, or `-`
    source: Source,
    /// Tailoring set files, or `-`
    #[arg(required_unless_present = "like", value_name = "SET")]
    sets: Vec<Input>,
    /// Before any SET, make the devices look like the one in this profile or dump
    #[arg(long, value_name = "SOURCE")]
    like: Option<Source>,
    /// Which device of --like to copy, where it has several
    #[arg(long, value_name = "P:D", requires = "like")]
    like_device: Option<Position>,
    /// Give only this device the look of --like; may be repeated
    #[arg(short, long = "device", value_name = "P:D", requires = "like")]
    devices: Vec<Position>,
    /// Save the set that --like makes; `-` prints it in place of the result
    #[arg(long, value_name = "FILE", requires = "like")]
    save_set: Option<PathBuf>,
    #[command(flatten)]
    pub output: ReportOutput,
}

#[derive(Args)]
pub struct Run {
    /// Tailoring set files, or `-`
    #[arg(required_unless_present = "like", value_name = "SET")]
    sets: Vec<Input>,
    /// Before any SET, make one real device stand in for the one in this profile or dump; implies --strict
    #[arg(long, value_name = "SOURCE")]
    like: Option<Source>,
    /// Which device of --like to copy, where it has several
    #[arg(long, value_name = "P:D", requires = "like")]
    like_device: Option<Position>,
    /// The real device that stands in [default: the one that lacks least]
    #[arg(short, long, value_name = "P:D", requires = "like")]
    device: Option<Position>,
    /// Also refuse what the sets take away, as such a device would, and explain each refusal
    #[arg(long)]
    strict: bool,
    /// Start nothing, but print each override, and whether the run would enforce or only report it
    #[arg(long, conflicts_with_all = ["program", "env", "shell"])]
    preview: bool,
    /// Start nothing, but print the environment lines for a script
    #[arg(long, conflicts_with = "program")]
    env: bool,
    /// The language of the lines that --env prints
    #[arg(long, value_enum, default_value_t = Shell::NATIVE, ignore_case = true, conflicts_with = "program")]
    shell: Shell,
    /// Write the lines to this file in place of standard output
    #[arg(short, long, value_name = "FILE", conflicts_with = "program")]
    pub output: Option<PathBuf>,
    /// Leave out the notes on cautions, NACKs, planned devices and rules that match nothing
    #[arg(short, long)]
    quiet: bool,
    /// The program and its arguments
    #[arg(last = true, required_unless_present_any = ["env", "preview"], value_name = "PROGRAM")]
    program: Vec<OsString>,
}

fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn load_sets(inputs: &[Input], sources: &[&Source]) -> Result<Vec<TailoringSet>, Error> {
    one_standard_input(sources.iter().copied(), inputs)?;
    inputs.iter().map(load_set).collect()
}

pub fn tailor(arguments: &Tailor, timeout: Duration) -> Result<Answer, Error> {
    let Tailor { source, like, output, .. } = arguments;
    let mut sets = load_sets(&arguments.sets, &like.iter().chain([source]).collect::<Vec<_>>())?;
    let options = Options { timeout, contexts: output.format != Format::Text || like.is_some() };
    let base = load(source, options)?;
    if let Some(like) = like {
        let set = look_alike(arguments, &output.shown(load(like, options)?), &output.shown(base.clone()))?;
        match &arguments.save_set {
            Some(path) if is_standard(path) => {
                return Ok(Answer { text: set.to_json(), positive: has_devices(&base) });
            }
            Some(path) => {
                deliver(&set.to_json(), &Destination { output: Some(path.clone()) })?;
                inputs::note_file(path);
            }
            None => {}
        }
        sets.insert(0, set);
    }
    let tailored = output.shown(tailor::apply_all(&base, &sets).profile);
    let receipts = &tailored.receipts[base.receipts.len()..];
    activity::applied(receipts);
    let text = match output.format {
        Format::Text => previewed(receipts, false) + &text::list(&tailored),
        format => {
            receipts.iter().for_each(point_to);
            report::machine(&tailored, format)
        }
    };
    Ok(Answer { text, positive: has_devices(&tailored) })
}

/// A long report would bury what a receipt has to warn of.
fn point_to(receipt: &Receipt) {
    let (refused, cautions, unmatched) =
        (receipt.refusals(), receipt.cautions(), receipt.unmatched_rules.len());
    if refused + cautions + unmatched > 0 {
        let (set, cautions) = (&receipt.set, counted(cautions, "caution"));
        tell(&format!(
            "{set}: {cautions}, {refused} NACK, and {unmatched} of its rules matched nothing; see the receipts"
        ));
    }
}

fn previewed(receipts: &[Receipt], is_strict: bool) -> String {
    receipts.iter().map(|receipt| text::preview(receipt, is_strict) + "\n").collect()
}

fn device_to_copy(like: &Profile, chosen: Option<Position>) -> Result<Located<'_>, Error> {
    match (chosen, &like.devices().collect::<Vec<_>>()[..]) {
        (Some(position), _) => device_at(like, position),
        (None, [only]) => Ok(*only),
        (None, []) => Err(Error::Usage("the source of --like has no device to copy".into())),
        (None, several) => {
            let named = |at: &Located| format!("{} ({})", at.position, at.device.display_name());
            let choices = several.iter().map(named).collect::<Vec<_>>().join(", ");
            Err(Error::Usage(format!("choose the device to copy with --like-device: {choices}")))
        }
    }
}

fn look_alike(arguments: &Tailor, like: &Profile, base: &Profile) -> Result<TailoringSet, Error> {
    let target = device_to_copy(like, arguments.like_device)?;
    let devices: Vec<Located> = match &arguments.devices[..] {
        [] => base.devices().collect(),
        chosen => chosen.iter().map(|position| device_at(base, *position)).collect::<Result<_, _>>()?,
    };
    Ok(TailoringSet {
        name: Some(format!("Like {}", target.device.display_name())),
        rules: devices.into_iter().map(|at| tailor::look_like(target, Some(at))).collect(),
        ..TailoringSet::default()
    })
}

/// Returns only with the preview or the environment lines, or with an error.
pub fn run(arguments: &Run, timeout: Duration) -> Result<Answer, Error> {
    let sets = load_sets(&arguments.sets, &arguments.like.iter().collect::<Vec<_>>())?;
    let like = |source| -> Result<Like, Error> {
        let original = load(source, Options { timeout, contexts: true })?;
        Ok(Like::new(device_to_copy(&original, arguments.like_device)?, arguments.device))
    };
    let options =
        launch::Options { strict: arguments.strict, like: arguments.like.as_ref().map(like).transpose()? };
    let live = load(&Source::Live, Options { timeout, contexts: false })?;
    arguments.device.map(|position| device_at(&live, position)).transpose()?;
    let show =
        |notes: &[Note]| notes.iter().filter(|_| !arguments.quiet).for_each(|it| tell(&it.to_string()));
    if arguments.preview {
        let preview = Preview::new(&sets, &live, &options)?;
        show(&preview.notes());
        let text = previewed(preview.receipts(), options.is_strict()) + &text::list(preview.profile());
        return Ok(Answer { text, positive: has_devices(preview.profile()) });
    }
    let launch = launch::prepare(&sets, &live, &options, timeout)?;
    show(launch.notes());
    match arguments.program.split_first() {
        None => Ok(Answer { text: launch.environment_lines(arguments.shell), positive: true }),
        Some((program, rest)) => {
            let cause = hand_over(launch.command(program, rest));
            Err(Error::Usage(format!("cannot start {}: {cause}", program.display())))
        }
    }
}

/// The program takes this process's place, so its status, signals and terminal are simply its own.
#[cfg(unix)]
pub(super) fn hand_over(mut program: Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(&mut program)
}

#[cfg(windows)]
pub(super) fn hand_over(mut program: Command) -> io::Error {
    use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
    // The console sends Ctrl+C to the program too, and it is for the program to decide.
    extern "system" fn wait_on(_: u32) -> i32 {
        1
    }
    // SAFETY: the handler has the documented signature, and lives as long as the process.
    unsafe { SetConsoleCtrlHandler(Some(wait_on), 1) };
    match program.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
