//! What each command does.

use std::time::Duration;

use serde_json::json;

use super::args::{FileKind, PlainFormat, Show};
use super::loading::load;
use super::values::{ListFormat, ShowFormat};
use super::{Answer, Error, tell, warn};
use crate::catalog::{Prop, Scope};
use crate::json;
use crate::probe::Options;
use crate::profile::{Located, Position, Profile};
use crate::report::clinfo::Form;
use crate::report::{Selection, absence, overview, text};
use crate::schema;
use crate::source::Source;

/// Explains an empty profile on standard error.
pub fn has_devices(profile: &Profile) -> bool {
    let Some(why) = overview::why_no_devices(profile) else { return true };
    tell(why);
    profile.origin.failure.iter().for_each(|failure| tell(&failure.message));
    for platform in profile.platforms.iter().filter(|_| profile.receipts.is_empty()) {
        tell(&format!("{}: {}", platform.name(), overview::why_platform_is_empty(platform)));
    }
    if profile.origin.is_live() && profile.receipts.is_empty() {
        tell("`clscope doctor` looks for the cause.");
    } else if let [causes @ .., next_step] = &absence::lines(profile)[..] {
        tell(&format!("{}:", absence::HEADING));
        causes.iter().for_each(|cause| tell(&format!("- {cause}")));
        tell(next_step);
    }
    false
}

pub fn device_at(profile: &Profile, position: Position) -> Result<Located<'_>, Error> {
    profile.device(position).ok_or_else(|| {
        let there: Vec<String> = profile.devices().map(|at| at.position.to_string()).collect();
        let there = if there.is_empty() { "no devices".into() } else { there.join(", ") };
        Error::Usage(format!("there is no device {position}; this source has {there}"))
    })
}

pub fn list(sources: &[Source], timeout: Duration, format: ListFormat) -> Result<Answer, Error> {
    let load = |source| load(source, Options { timeout, contexts: false });
    let profiles: Vec<Profile> = sources.iter().map(load).collect::<Result<_, _>>()?;
    let entry = |at: Located| {
        json!({
            "position": at.position,
            "class": at.device.class(),
            "name": at.device.properties.text(Prop::CL_DEVICE_NAME),
            "display_name": at.device.display_name(),
            "version": at.device.properties.text(Prop::CL_DEVICE_VERSION),
            "platform": at.platform.properties.text(Prop::CL_PLATFORM_NAME),
            "tailored": at.device.tailored,
            "marks": at.marks(),
            "estimated_fp32_gflops": at.device.estimated_fp32().map(|estimate| estimate.gflops),
        })
    };
    let text = match format {
        ListFormat::Text => profiles.iter().map(text::list).collect(),
        ListFormat::Clinfo => profiles
            .iter()
            .map(|profile| Form::List.write(Selection { profile, devices: &[], props: &[] }))
            .collect(),
        ListFormat::Json => {
            json::to_text(&profiles.iter().flat_map(Profile::devices).map(entry).collect::<Vec<_>>())
        }
    };
    Ok(Answer { text, positive: profiles.iter().filter(|profile| has_devices(profile)).count() > 0 })
}

pub fn show(show: &Show, timeout: Duration) -> Result<Answer, Error> {
    let props = show.props.concat();
    let contexts = props.is_empty() || props.iter().any(|prop| prop.scope() == Scope::Kernel);
    let profile = show.output.shown(load(&show.source, Options { timeout, contexts })?);
    show.devices.iter().try_for_each(|position| device_at(&profile, *position).map(drop))?;
    let selection = Selection { profile: &profile, devices: &show.devices, props: &props };
    let text = match show.output.format {
        ShowFormat::Report(format) => selection.report(format),
        ShowFormat::Clinfo(form) => {
            form.omissions(selection).iter().for_each(|omission| warn(None, omission));
            form.write(selection)
        }
    };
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
        FileKind::Needs => schema::needs(),
    };
    Answer { text: json::to_text(&schema), positive: true }
}
