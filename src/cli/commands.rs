//! What each command does.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::args::{Format, Show};
use super::source::{Source, load_set};
use super::{Answer, Error, tell};
use crate::catalog::{Prop, Scope};
use crate::probe::Options;
use crate::profile::{Located, Position, Profile, Record};
use crate::report::{overview, text};
use crate::{json, tailor};

/// Explains an empty profile on standard error.
fn has_devices(profile: &Profile) -> bool {
    let Some(why) = overview::why_no_devices(profile) else { return true };
    tell(why);
    for platform in profile.platforms.iter().filter(|_| profile.receipts.is_empty()) {
        tell(&format!("{}: {}", platform.name(), overview::why_platform_is_empty(platform)));
    }
    false
}

pub fn list(sources: &[Source], timeout: Duration, format: Format) -> Result<Answer, Error> {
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
        Format::Text => profiles.iter().map(text::list).collect(),
        Format::Json => {
            json::to_text(&profiles.iter().flat_map(Profile::devices).map(entry).collect::<Vec<_>>())
        }
    };
    Ok(Answer { text, positive: profiles.iter().filter(|profile| has_devices(profile)).count() > 0 })
}

pub fn show(show: &Show, timeout: Duration) -> Result<Answer, Error> {
    let props = show.props.concat();
    let contexts = props.is_empty() || props.iter().any(|prop| prop.scope() == Scope::Kernel);
    let profile = show.source.load(Options { timeout, contexts })?;
    if let Some(missing) = show.devices.iter().find(|position| profile.device(**position).is_none()) {
        let there: Vec<String> = profile.devices().map(|at| at.position.to_string()).collect();
        let there = if there.is_empty() { "no devices".into() } else { there.join(", ") };
        return Err(Error::Usage(format!("there is no device {missing}; this source has {there}")));
    }
    let chosen =
        profile.devices().filter(|at| show.devices.is_empty() || show.devices.contains(&at.position));
    let text = match show.output.format {
        Format::Json => narrowed(&profile, &show.devices, &props).to_json(),
        Format::Text if !props.is_empty() => text::chosen_properties(chosen, &props),
        Format::Text => {
            let mut parts: Vec<String> = chosen.map(text::device).collect();
            let empty = profile
                .platforms
                .iter()
                .enumerate()
                .filter(|(_, it)| it.devices.is_empty() && show.devices.is_empty());
            parts.extend(empty.map(|(index, platform)| text::empty_platform(&profile, index, platform)));
            parts.extend(profile.receipts.iter().map(text::receipt));
            parts.join("\n\n")
        }
    };
    Ok(Answer { text, positive: has_devices(&profile) })
}

fn narrowed(profile: &Profile, devices: &[Position], props: &[Prop]) -> Profile {
    let mut profile = if devices.is_empty() { profile.clone() } else { profile.only(devices) };
    let keep = |record: &Record| {
        let mut kept = Record::default();
        for (prop, reading) in record.iter().filter(|(prop, _)| props.contains(prop)) {
            kept.insert(prop, reading.clone());
        }
        kept
    };
    for platform in profile.platforms.iter_mut().filter(|_| !props.is_empty()) {
        platform.properties = keep(&platform.properties);
        for device in &mut platform.devices {
            let class = device.class();
            (device.properties, device.image_formats) = (keep(&device.properties), None);
            device.unread_lines.clear();
            device.set_class(class);
        }
    }
    profile
}

pub fn properties(format: Format) -> Answer {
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
        Format::Text => Prop::all().map(paragraph).collect(),
        Format::Json => json::to_text(&Prop::all().map(entry).collect::<Vec<_>>()),
    };
    Answer { text, positive: true }
}

pub fn tailor(source: &Source, sets: &[PathBuf], timeout: Duration, format: Format) -> Result<Answer, Error> {
    if sets.iter().filter(|path| path.as_os_str() == "-").count() + usize::from(*source == Source::Stdin) > 1
    {
        return Err(Error::Usage("standard input can stand for only one file".into()));
    }
    let sets: Vec<_> = sets.iter().map(|path| load_set(path)).collect::<Result<_, _>>()?;
    let base = source.load(Options { timeout, contexts: format == Format::Json })?;
    let earlier = base.receipts.len();
    let tailored = sets.iter().fold(base, |profile, set| tailor::apply(&profile, set));
    let receipts = &tailored.receipts[earlier..];
    let text = match format {
        Format::Text => {
            receipts.iter().map(|receipt| text::receipt(receipt) + "\n").collect::<String>()
                + &text::list(&tailored)
        }
        Format::Json => {
            for receipt in
                receipts.iter().filter(|receipt| receipt.refusals() + receipt.unmatched_rules.len() > 0)
            {
                let (refused, unmatched) = (receipt.refusals(), receipt.unmatched_rules.len());
                tell(&format!(
                    "{}: {refused} NACK, and {unmatched} of its rules matched nothing; see \"receipts\"",
                    receipt.set
                ));
            }
            tailored.to_json()
        }
    };
    Ok(Answer { text, positive: has_devices(&tailored) })
}
