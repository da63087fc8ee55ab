//! `clinfo --raw`: a tag, a key and a value on each line, in clinfo's columns.

use super::{Chosen, Entry, Form, loader_entries, platforms, words};
use crate::catalog::names::{INTEL_QUEUE_CAPABILITIES, Names, QUEUE_PROPERTIES};
use crate::catalog::{Prop, Unit};
use crate::profile::{Mark, QueueFamily, Reading, Value};
use crate::report::Selection;
use crate::text::printable;

pub fn write(selection: Selection) -> String {
    let platforms: Vec<Chosen> = platforms(selection).collect();
    // With devices or properties chosen, clinfo drops its counts and blank lines.
    let is_whole = selection.devices.is_empty() && selection.props.is_empty();
    let gap = if is_whole { "\n" } else { "" };
    let mut text = if is_whole { count("", "#PLATFORMS", platforms.len()) } else { String::new() };
    for chosen in platforms.iter().filter(|_| is_whole || !selection.props.is_empty()) {
        text.extend(Form::Raw.entries(selection, &chosen.platform.properties).map(|it| entry("", &it)));
        text += gap;
    }
    let most_devices = platforms.iter().map(|it| it.platform.devices.len()).max().unwrap_or(0);
    let longest_suffix = platforms.iter().map(|it| suffix(it).len()).max().unwrap_or(0);
    let width = longest_suffix + format!("[/{most_devices}]  ").len();
    for chosen in &platforms {
        let tag = |place: &str| format!("{:width$}", format!("[{}/{place}]", suffix(chosen)));
        let names = Form::Raw.entries(selection, &chosen.platform.properties);
        let name = names.filter(|it| it.prop == Prop::CL_PLATFORM_NAME && selection.props.is_empty());
        text.extend(name.map(|it| entry(&tag("*"), &it)));
        text.extend(
            (is_whole && !chosen.platform.devices_unknown)
                .then(|| count(&tag("*"), "#DEVICES", chosen.devices.len())),
        );
        for at in &chosen.devices {
            let (tag, marks) = (tag(&at.position.device.to_string()), Mark::words(&at.marks()).join(" | "));
            text.extend(Form::Raw.entries(selection, &at.device.properties).map(|it| entry(&tag, &it)));
            text.extend((!marks.is_empty()).then(|| line(&tag, Mark::CLINFO_KEY, &marks)));
            text += gap;
        }
        text.extend(chosen.devices.is_empty().then_some(gap));
    }
    text.extend(loader_entries(selection).iter().map(|(key, value)| line("[OCLICD/*] ", key, value)));
    text
}

/// What stands for the platform in its tags, which must stay one word.
fn suffix(chosen: &Chosen) -> String {
    let own = chosen.platform.properties.text(Prop::CL_PLATFORM_ICD_SUFFIX_KHR);
    let is_word =
        |text: &&str| text.len() < 64 && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    own.filter(is_word).map_or_else(|| format!("P{}", chosen.index), str::to_owned)
}

fn count(tag: &str, key: &str, count: usize) -> String {
    format!("{tag}{key:48}  {count}\n")
}

fn line(tag: &str, key: &str, value: &str) -> String {
    format!("{tag}  {key:46}  {}\n", printable(value))
}

fn entry(tag: &str, &Entry { key, prop, reading }: &Entry) -> String {
    match reading {
        Reading::Known(known, _) => line(tag, key, &value(prop, known)),
        Reading::Failed(failure) => line(tag, key, &words::failure(key, prop, failure)),
    }
}

fn value(prop: Prop, value: &Value) -> String {
    let names = prop.kind.names().unwrap_or(&Names(&[]));
    let is_hex = matches!(prop.unit, Unit::Version | Unit::IpVersion)
        || matches!(
            prop,
            Prop::CL_DEVICE_VENDOR_ID | Prop::CL_DEVICE_NODE_MASK | Prop::CL_DEVICE_PCIE_ID_AMD
        );
    match value {
        Value::Bool(yes) => if *yes { "CL_TRUE" } else { "CL_FALSE" }.into(),
        Value::Int(number) if is_hex => words::hex(*number),
        Value::Int(number) => number.to_string(),
        Value::Ints(codes) if prop == Prop::CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL => words::interops(codes),
        Value::Ints(numbers) => blanks(numbers.iter().map(u64::to_string)),
        Value::Text(text) => words::text(prop, text),
        Value::Words(items) => words::joined(prop, items),
        Value::Versioned(items) => {
            blanks(items.iter().map(|item| format!("{}:{}", item.name, words::hex(item.version.0.into()))))
        }
        Value::Flags(bits) => words::flags(prop, names, *bits).join(" | "),
        Value::Choice(value) => names.name(*value),
        Value::Choices(values) => words::choices(prop, names, values).join(" | "),
        Value::QueueFamilies(families) => blanks(families.iter().map(|it| family(prop, it))),
    }
}

fn family(prop: Prop, family: &QueueFamily) -> String {
    let flags = |names, bits| words::flags(prop, names, bits).join(" | ");
    let capabilities =
        family.capabilities.map_or("(n/a)".into(), |bits| flags(&INTEL_QUEUE_CAPABILITIES, bits));
    format!("{}:{}:{}:{capabilities}", family.name, family.count, flags(&QUEUE_PROPERTIES, family.properties))
}

fn blanks(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(" ")
}
