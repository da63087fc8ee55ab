//! `clinfo --json`. It is one line, spaced as clinfo spaces it, since scripts also match it as text.

use super::{Entry, Form, loader_entries, platforms, words};
use crate::catalog::names::{INTEL_QUEUE_CAPABILITIES, Names, QUEUE_PROPERTIES};
use crate::catalog::{Prop, Scope, Unit};
use crate::json;
use crate::profile::{Located, Mark, QueueFamily, Reading, Record, Value, Version};
use crate::report::Selection;

pub fn write(selection: Selection) -> String {
    let members = |record: &Record| -> Vec<String> {
        Form::Json.entries(selection, record).map(|entry| member(entry.key, reading(&entry))).collect()
    };
    let device = |at: &Located| {
        let (mut members, marks) = (members(&at.device.properties), at.marks());
        members.extend((!marks.is_empty()).then(|| member(Mark::CLINFO_KEY, strings(&Mark::words(&marks)))));
        object(members)
    };
    let (mut described, mut devices) = (Vec::new(), Vec::new());
    for chosen in platforms(selection) {
        described.push(object(members(&chosen.platform.properties)));
        let online = member("online", list(chosen.devices.iter().map(device)));
        devices.push(object((!chosen.platform.devices_unknown).then_some(online)));
    }
    let loader: Vec<_> =
        loader_entries(selection).iter().map(|(key, text)| member(key, string(text))).collect();
    let mut root = vec![member("platforms", list(described))];
    root.extend((!devices.is_empty()).then(|| member("devices", list(devices))));
    root.extend((!loader.is_empty()).then(|| member("icd_loader", object(loader))));
    object(root) + "\n"
}

fn reading(&Entry { key, prop, reading }: &Entry) -> String {
    let value = match reading {
        Reading::Known(value, _) => value,
        Reading::Failed(failure) => return string(&words::failure(key, prop, failure)),
    };
    let names = prop.kind.names().unwrap_or(&Names(&[]));
    match value {
        Value::Bool(yes) => yes.to_string(),
        Value::Int(number) if matches!(prop.unit, Unit::Version | Unit::IpVersion) => {
            let key = if prop.scope() == Scope::Platform { "raw" } else { " raw " };
            version(key, Version(*number as u32))
        }
        Value::Int(number) => number.to_string(),
        Value::Ints(codes) if prop == Prop::CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL => {
            string(&words::interops(codes))
        }
        Value::Ints(numbers) => format!(" [{} ]", commas(numbers.iter().map(u64::to_string))),
        Value::Text(text) => string(&words::text(prop, text)),
        Value::Words(items) => string(&words::joined(prop, items)),
        // A name comes once for each of its versions, so this cannot be a map.
        Value::Versioned(items) => {
            format!(
                "{{{} }}",
                commas(items.iter().map(|item| member(&item.name, version("raw", item.version))))
            )
        }
        Value::Flags(bits) => flags(prop, names, words::flags_key(names), *bits),
        Value::Choice(value) => string(&names.name(*value)),
        Value::Choices(values) => strings(&words::choices(prop, names, values)),
        Value::QueueFamilies(families) => {
            format!("{{{} }}", commas(families.iter().map(|it| family(prop, it))))
        }
    }
}

fn family(prop: Prop, family: &QueueFamily) -> String {
    let capabilities =
        |bits| member("capabilities", flags(prop, &INTEL_QUEUE_CAPABILITIES, "capabilities", bits));
    let known = [
        member("count", family.count.to_string()),
        member("proprerties", flags(prop, &QUEUE_PROPERTIES, "properties", family.properties)),
    ];
    member(&family.name, object(known.into_iter().chain(family.capabilities.map(capabilities))))
}

fn flags(prop: Prop, names: &Names, key: &str, bits: u64) -> String {
    object([member("raw", bits.to_string()), member(key, strings(&words::flags(prop, names, bits)))])
}

fn version(key: &str, version: Version) -> String {
    object([member(key, version.0.to_string()), member("version", string(&version.to_string()))])
}

fn string(text: &str) -> String {
    json::to_text(&text).trim_end().into()
}

fn strings(items: &[impl AsRef<str>]) -> String {
    format!("[ {} ]", commas(items.iter().map(|item| string(item.as_ref()))))
}

fn member(key: &str, value: String) -> String {
    format!("{} : {value}", string(key))
}

fn commas(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

fn spaced(items: impl IntoIterator<Item = String>) -> String {
    let inside = commas(items);
    if inside.is_empty() { " ".into() } else { format!(" {inside} ") }
}

fn object(members: impl IntoIterator<Item = String>) -> String {
    format!("{{{}}}", spaced(members))
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", spaced(items))
}
