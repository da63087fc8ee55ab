//! `clscope run`: starts a program under the layer.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use clap::Args;

use super::commands::{device_at, has_devices};
use super::environment::EnvironmentLines;
use super::handover::{end_like, hand_over, wait_for};
use super::loading::load;
use super::tailoring::{device_to_copy, load_sets};
use super::{Answer, Error, tell};
use crate::launch::{self, Like, Note, Preview, Recording};
use crate::probe::Options;
use crate::profile::{Position, Receipt};
use crate::report::text;
use crate::source::{Input, Source};
use crate::store;
use crate::text::counted;

#[derive(Args)]
pub struct Run {
    /// Tailoring set files, or `-`
    #[arg(required_unless_present_any = ["like", "record"], value_name = "SET")]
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
    /// Write what the program used to this needs file, for `check --needs`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["env", "preview"])]
    record: Option<PathBuf>,
    /// Start nothing, but print each override, and whether the run would enforce or only report it
    #[arg(long, conflicts_with_all = ["program", "env", "shell"])]
    preview: bool,
    #[command(flatten)]
    pub lines: EnvironmentLines,
    /// Leave out the notes on cautions, NACKs, planned devices and rules that match nothing
    #[arg(short, long)]
    quiet: bool,
    /// The program and its arguments
    #[arg(last = true, required_unless_present_any = ["env", "preview"], value_name = "PROGRAM")]
    program: Vec<OsString>,
}

pub fn previewed(receipts: &[Receipt], is_strict: bool) -> String {
    receipts.iter().map(|receipt| text::preview(receipt, is_strict) + "\n").collect()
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
        None => Ok(Answer { text: launch.environment_lines(arguments.lines.shell), positive: true }),
        Some((program, rest)) => {
            let (command, name) = (launch.command(program, rest), Path::new(program));
            let cause = match &arguments.record {
                Some(file) => record(command, name, file, arguments.quiet)?,
                None => hand_over(command),
            };
            Err(Error::Usage(format!("cannot start {}: {cause}", program.display())))
        }
    }
}

/// Returns only if the program cannot start, or its needs cannot be saved.
fn record(
    mut command: Command,
    program: &Path,
    file: &Path,
    is_quiet: bool,
) -> Result<std::io::Error, Error> {
    // Before the run, which may be long.
    store::check_savable(file)?;
    let ran = Recording::attach(&mut command).and_then(|recording| {
        let status = wait_for(command)?;
        Ok((status, recording.needs(&program.file_stem().unwrap_or_default().to_string_lossy())?))
    });
    match ran {
        Ok((status, Some(needs))) => {
            // Nothing is lost if the file cannot be written after all.
            store::save(file, needs.to_json().as_bytes()).inspect_err(|_| eprint!("{}", needs.to_json()))?;
            if !is_quiet {
                let (rules, file) = (counted(needs.rules.len(), "need"), file.display());
                tell(&format!(
                    "wrote {rules} to {file}. To see which devices meet them: clscope check ref: --needs {file}"
                ));
                Recording::gaps(&needs).inspect(|gaps| tell(gaps));
            }
            end_like(status)
        }
        Ok((status, None)) => {
            tell(&format!(
                "the program used nothing that a device could lack, so {} was not written",
                file.display()
            ));
            end_like(status)
        }
        Err(cause) => Ok(cause),
    }
}
