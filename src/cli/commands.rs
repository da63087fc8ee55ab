//! What each command does.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::args::{FileKind, PlainFormat, ReportOutput, Show};
use super::source::{Source, load_set, one_standard_input};
use super::{Answer, Error, tell};
use crate::catalog::{Prop, Scope};
use crate::probe::Options;
use crate::profile::{Located, Profile};
use crate::report::{self, Format, Selection, overview, schema, text};
use crate::{json, tailor};

/// Explains an empty profile on standard error.
pub fn has_devices(profile: &Profile) -> bool {
    let Some(why) = overview::why_no_devices(profile) else { return true };
    tell(why);
    for platform in profile.platforms.iter().filter(|_| profile.receipts.is_empty()) {
        tell(&format!("{}: {}", platform.name(), overview::why_platform_is_empty(platform)));
    }
    false
}

pub fn list(sources: &[Source], timeout: Duration, format: PlainFormat) -> Result<Answer, Error> {
    let load = |source: &Source| source.load(Options { timeout, contexts: false });
    let profiles: Vec<Profile> = sources.iter().map(load).collect::<Result<_, _>>()?;
    let entry = |at: Located| {
        json!({
            "position": at.position,
            "class": at.device.class(),
            "name": at.device.properties.text(Prop::CL_DEVICE_NAME),
            "version": at.device.properties.text(Prop::CL_DEVICE_VERSION),
            "platform": at.platform.properties.text(Prop::CL_PLATFORM_NAME),
            "tailored": at.device.tailored,
        })
    };
    let text = match format {
        PlainFormat::Text => profiles.iter().map(text::list).collect(),
        PlainFormat::Json => {
            json::to_text(&profiles.iter().flat_map(Profile::devices).map(entry).collect::<Vec<_>>())
        }
    };
    Ok(Answer { text, positive: profiles.iter().filter(|profile| has_devices(profile)).count() > 0 })
}

pub fn show(show: &Show, timeout: Duration) -> Result<Answer, Error> {
    let props = show.props.concat();
    let contexts = props.is_empty() || props.iter().any(|prop| prop.scope() == Scope::Kernel);
    let profile = show.output.shown(show.source.load(Options { timeout, contexts })?);
    if let Some(missing) = show.devices.iter().find(|position| profile.device(**position).is_none()) {
        let there: Vec<String> = profile.devices().map(|at| at.position.to_string()).collect();
        let there = if there.is_empty() { "no devices".into() } else { there.join(", ") };
        return Err(Error::Usage(format!("there is no device {missing}; this source has {there}")));
    }
    let text =
        Selection { profile: &profile, devices: &show.devices, props: &props }.report(show.output.format);
    Ok(Answer { text, positive: has_devices(&profile) })
}

pub fn properties(format: PlainFormat) -> Answer {
    let entry = |prop: Prop| {
        let names = prop.kind.names().map(|names| names.0.iter().map(|named| (named.name, named.value)));
        json!({
            "name": prop.name,
            "code": prop.code,
            "aliases": prop.aliases,
            "scope": prop.scope(),
            "type": prop.kind.type_name(),
            "unit": prop.unit,
            "values": names.map(serde_json::Value::from_iter),
            "label": prop.label,
            "help": prop.help,
            "panel": prop.panel.title(),
            "since": prop.applies.since.map(|(major, minor)| format!("{major}.{minor}")),
            "extensions": prop.applies.extensions,
            "better": prop.better,
        })
    };
    let paragraph = |prop: Prop| {
        let (name, code, label, help, applies) = (prop.name, prop.code, prop.label, prop.help, prop.applies);
        format!("{name}  {code:#06X}  {}  ({applies})\n    {label}: {help}\n", prop.kind.type_name())
    };
    let text = match format {
        PlainFormat::Text => Prop::all().map(paragraph).collect(),
        PlainFormat::Json => json::to_text(&Prop::all().map(entry).collect::<Vec<_>>()),
    };
    Answer { text, positive: true }
}

pub fn schema(kind: FileKind) -> Answer {
    let schema = match kind {
        FileKind::Profile => schema::profile(),
        FileKind::Tailoring => schema::tailoring(),
    };
    Answer { text: json::to_text(&schema), positive: true }
}

pub fn tailor(
    source: &Source,
    sets: &[PathBuf],
    timeout: Duration,
    output: &ReportOutput,
) -> Result<Answer, Error> {
    one_standard_input(
        sets.iter().filter(|path| path.as_os_str() == "-").count() + usize::from(*source == Source::Stdin),
    )?;
    let format = output.format;
    let sets: Vec<_> = sets.iter().map(|path| load_set(path)).collect::<Result<_, _>>()?;
    let base = source.load(Options { timeout, contexts: format != Format::Text })?;
    let earlier = base.receipts.len();
    let tailored = output.shown(sets.iter().fold(base, |profile, set| tailor::apply(&profile, set)));
    let receipts = &tailored.receipts[earlier..];
    let text = match format {
        Format::Text => {
            receipts.iter().map(|receipt| text::receipt(receipt) + "\n").collect::<String>()
                + &text::list(&tailored)
        }
        _ => {
            for receipt in
                receipts.iter().filter(|receipt| receipt.refusals() + receipt.unmatched_rules.len() > 0)
            {
                let (refused, unmatched) = (receipt.refusals(), receipt.unmatched_rules.len());
                tell(&format!(
                    "{}: {refused} NACK, and {unmatched} of its rules matched nothing; see the receipts",
                    receipt.set
                ));
            }
            report::machine(&tailored, format)
        }
    };
    Ok(Answer { text, positive: has_devices(&tailored) })
}
