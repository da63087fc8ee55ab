//! `clscope tailor`, and the loading of sets that `run` shares.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::args::{Destination, ReportOutput};
use super::commands::{device_at, has_devices};
use super::loading::{load, load_set, one_standard_input};
use super::run::previewed;
use super::{Answer, Error, deliver, tell};
use crate::activity;
use crate::probe::Options;
use crate::profile::{Located, Position, Profile, Receipt};
use crate::report::{self, Format, text};
use crate::source::{Input, Source};
use crate::store::inputs;
use crate::tailor::{self, TailoringSet};
use crate::text::counted;

#[derive(Args)]
pub struct Tailor {
    /// `live`, a file, `ref:WORDS` for a reference device, or `-`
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

fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn load_sets(inputs: &[Input], sources: &[&Source]) -> Result<Vec<TailoringSet>, Error> {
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
    let counts = [
        (receipt.cautions(), "caution", ""),
        (receipt.refusals(), "override", " refused (NACK)"),
        (receipt.unmatched_rules.len(), "rule", " that matched nothing"),
    ];
    let parts: Vec<String> = (counts.into_iter().filter(|(count, ..)| *count > 0))
        .map(|(count, noun, rest)| counted(count, noun) + rest)
        .collect();
    if !parts.is_empty() {
        tell(&format!("{}: {}; see the receipts", receipt.set, parts.join(", ")));
    }
}

pub fn device_to_copy(like: &Profile, chosen: Option<Position>) -> Result<Located<'_>, Error> {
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
