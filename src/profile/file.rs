//! The profile file. `docs/formats.md` describes it.

use std::collections::HashMap;

use serde::de::DeserializeOwned;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::newer::{has_newer_name, is_newer_name, known_part};
use super::{
    Certainty, Device, Failure, ImageFormats, Loader, Measured, Merged, Origin, Platform, Profile,
    Provenance, Reading, Receipt, Record, UnreadLine, Value,
};
use crate::catalog::names::Names;
use crate::catalog::{Prop, Scope};
use crate::json::{self, Document, Extra, Fields, Node};

/// A key that reports add to a device. It follows from the properties, so it is never read back.
pub const ESTIMATES: &str = "estimates";
pub const FORMAT: &str = "clscope-profile";
pub const VERSION: u64 = 1;

// The sections of a record. Each maps property names to something about that property.
const PROPERTIES: &str = "properties";
const CAVEATS: &str = "caveats";
const ABSENT_FLAGS: &str = "absent_flags";
const FAILURES: &str = "failures";

pub const CAVEAT_NAMES: [(&str, Certainty); 3] = [
    ("approximate", Certainty::Approximate),
    ("possibly_cut", Certainty::PossiblyCut),
    ("partial", Certainty::PARTIAL),
];

impl Profile {
    pub fn to_json(&self) -> String {
        json::to_text(self)
    }

    pub fn from_json(text: &str) -> json::Result<Self> {
        Self::from_node(Document::parse(text)?.root())
    }

    pub fn from_node(node: Node) -> json::Result<Self> {
        let mut fields = node.fields()?;
        fields.header(FORMAT, VERSION)?;
        let mut profile = Self {
            name: fields.optional("name", Node::string)?,
            notes: fields.optional("notes", Node::string)?,
            origin: fields.optional("origin", read_origin)?.unwrap_or_default(),
            platforms: fields.required("platforms", |node| node.list(read_platform))?,
            receipts: fields.list("receipts", Receipt::from_json)?,
            warnings: fields.list("warnings", Node::string)?,
            extra: fields.extra(),
        };
        profile.note_renamed_devices();
        Ok(profile)
    }
}

fn read_origin(node: Node) -> json::Result<Origin> {
    let read_loader = |node: Node| {
        let mut fields = node.fields()?;
        Ok(Loader {
            name: fields.optional("name", Node::string)?,
            vendor: fields.optional("vendor", Node::string)?,
            version: fields.optional("version", Node::string)?,
            opencl_version: fields.optional("opencl_version", Node::string)?,
            library: fields.optional("library", Node::string)?,
            extra: fields.extra(),
        })
    };
    let mut fields = node.fields()?;
    let source = fields.optional("source", Node::text)?.map(Provenance::from_word);
    let (system, loader) =
        (fields.optional("system", Node::string)?, fields.optional("loader", read_loader)?);
    let mut extra = fields.extra();
    let (host, time) = (take_if_understood(&mut extra, "host"), take_if_understood(&mut extra, "time"));
    Ok(Origin {
        source,
        host,
        time,
        failure: take_if_understood(&mut extra, "failure"),
        system,
        loader,
        extra,
    })
}

/// For keys that a file was once free to use in a way of its own. Such a value stays as it is.
fn take_if_understood<T: DeserializeOwned>(extra: &mut Extra, key: &str) -> Option<T> {
    let (key, value) = extra.iter().find(|(name, _)| name.eq_ignore_ascii_case(key))?;
    let (key, value) = (key.clone(), T::deserialize(value).ok()?);
    extra.shift_remove(&key);
    Some(value)
}

fn read_platform(node: Node) -> json::Result<Platform> {
    let mut fields = node.fields()?;
    let properties = read_record(&mut fields, Scope::Platform)?;
    let (library, devices) =
        (fields.optional("library", Node::string)?, fields.list("devices", read_device)?);
    let mut extra = fields.extra();
    let devices_unknown = take_if_understood(&mut extra, "devices_unknown").unwrap_or(false);
    Ok(Platform { properties, library, devices, devices_unknown, extra })
}

fn read_device(node: Node) -> json::Result<Device> {
    let read_line = |node: Node| {
        let mut fields = node.fields()?;
        let line = fields.required("line", Node::integer)?;
        Ok(UnreadLine { line, text: fields.required("text", Node::string)?, extra: fields.extra() })
    };
    let mut fields = node.fields()?;
    fields.take(ESTIMATES)?;
    let class = fields.optional("class", |node| node.parsed(str::parse))?;
    let mut device = Device {
        class: None,
        renamed: false,
        properties: read_record(&mut fields, Scope::Device)?,
        image_formats: fields.optional("image_formats", ImageFormats::from_json)?,
        tailored: fields.optional("tailored", Node::boolean)?.unwrap_or(false),
        planned: fields.optional("planned", Node::boolean)?.unwrap_or(false),
        merged: fields.optional("merged", Merged::from_json)?,
        credit: fields.optional("credit", Node::string)?,
        measured: Measured::read(&mut fields)?,
        unread_lines: fields.list("unread_lines", read_line)?,
        extra: fields.extra(),
    };
    device.set_class(class);
    Ok(device)
}

fn read_record(fields: &mut Fields, scope: Scope) -> json::Result<Record> {
    let mut record = Record::default();
    let values = read_section(fields, PROPERTIES, scope, &mut record)?;
    let caveats = read_section(fields, CAVEATS, scope, &mut record)?;
    let absent_flags = read_section(fields, ABSENT_FLAGS, scope, &mut record)?;
    let newer_names = values.iter().chain(&absent_flags).filter(|(prop, node)| has_newer_name(*prop, *node));
    let newer_caveats = caveats.iter().filter(|(_, node)| is_newer_caveat(*node));
    let newer: Vec<Prop> = newer_names.chain(newer_caveats).map(|(prop, _)| *prop).collect();
    let understood = |(prop, _): &&(Prop, Node)| !newer.contains(prop);

    for &(prop, node) in values.iter().filter(understood) {
        record.insert(prop, Value::from_json(prop, node)?);
    }
    for &(prop, node) in caveats.iter().filter(understood) {
        let certainty = caveat(node).ok_or_else(|| node.expected("approximate, possibly_cut or partial"))?;
        qualify(&mut record, prop, certainty);
    }
    for &(prop, node) in absent_flags.iter().filter(understood) {
        let Value::Flags(absent) = Value::from_json(prop, node)? else {
            return Err(node.error(format!("{} has no flags", prop.name)));
        };
        qualify(&mut record, prop, Certainty::Partial { absent });
    }
    for &(prop, node) in values.iter().filter(|entry| !understood(entry)) {
        let is_whole = !caveats.iter().chain(&absent_flags).any(|(doubted, _)| *doubted == prop);
        known_part(prop, node, is_whole)?.map(|reading| record.insert(prop, reading));
    }
    for (section, entries) in [(PROPERTIES, values), (CAVEATS, caveats), (ABSENT_FLAGS, absent_flags)] {
        for (prop, node) in entries.iter().filter(|entry| !understood(entry)) {
            record.foreign.entry(section).or_default().insert(prop.name.into(), node.to_value());
        }
    }
    for (prop, node) in read_section(fields, FAILURES, scope, &mut record)? {
        let mut fields = node.fields()?;
        let code = |node: Node| node.text()?.trim().parse().map_err(|_| node.expected("an error code"));
        let (code, message) = (fields.optional("code", code)?, fields.required("message", Node::string)?);
        if record.insert(prop, Reading::Failed(Failure { code, message, extra: fields.extra() })).is_some() {
            return Err(node.error(format!("{} has both a value and a failure; keep one", prop.name)));
        }
    }
    Ok(record)
}

fn caveat(node: Node) -> Option<Certainty> {
    let name = node.scalar()?;
    CAVEAT_NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, certainty)| *certainty)
}

fn is_newer_caveat(node: Node) -> bool {
    caveat(node).is_none() && node.scalar().is_some_and(|word| is_newer_name(&Names(&[]), word))
}

fn qualify(record: &mut Record, prop: Prop, certainty: Certainty) {
    if let Some(Reading::Known(value, _)) = record.remove(prop) {
        record.insert(prop, Reading::Known(value, certainty));
    }
}

/// The section's entries for known properties. The others are kept in `record`.
fn read_section<'a>(
    fields: &mut Fields<'a>,
    section: &'static str,
    scope: Scope,
    record: &mut Record,
) -> json::Result<Vec<(Prop, Node<'a>)>> {
    let Some(node) = fields.take(section)? else { return Ok(Vec::new()) };
    let belongs = |prop: &Prop| (prop.scope() == Scope::Platform) == (scope == Scope::Platform);
    let (mut entries, mut seen) = (Vec::new(), HashMap::new());
    for (key, node) in node.fields()?.remaining() {
        let Some(prop) = Prop::named(key).filter(belongs) else {
            record.foreign.entry(section).or_default().insert(key.to_owned(), node.to_value());
            continue;
        };
        match seen.insert(prop, node) {
            Some(first) if first.to_value() != node.to_value() => {
                return Err(node.given_twice(prop.name, first));
            }
            None if !node.is_null() => entries.push((prop, node)),
            _ => {}
        }
    }
    Ok(entries)
}

fn write_record<M: SerializeMap>(map: &mut M, record: &Record) -> Result<(), M::Error> {
    let [mut properties, mut caveats, mut absent_flags, mut failures] = std::array::from_fn(|_| Extra::new());
    for (prop, reading) in record.iter() {
        let key = || prop.name.to_owned();
        let (value, mut certainty) = match reading {
            Reading::Known(value, certainty) => (value, *certainty),
            Reading::Failed(failure) => {
                failures.insert(key(), json!(failure));
                continue;
            }
        };
        properties.insert(key(), value.to_json(prop));
        // The entries as they came are written below, and the doubt is only this version's.
        if record.foreign.get(PROPERTIES).is_some_and(|kept| kept.contains_key(prop.name)) {
            continue;
        }
        if let Certainty::Partial { absent: absent @ 1.. } = certainty {
            absent_flags.insert(key(), Value::Flags(absent).to_json(prop));
            certainty = Certainty::PARTIAL;
        }
        if let Some((name, _)) = CAVEAT_NAMES.iter().find(|(_, named)| *named == certainty) {
            caveats.insert(key(), json!(name));
        }
    }
    let sections =
        [(PROPERTIES, properties), (CAVEATS, caveats), (ABSENT_FLAGS, absent_flags), (FAILURES, failures)];
    for (section, mut entries) in sections {
        entries.extend(record.foreign.get(section).cloned().unwrap_or_default());
        if section == PROPERTIES || !entries.is_empty() {
            map.serialize_entry(section, &entries)?;
        }
    }
    Ok(())
}

fn write_some<M: SerializeMap>(
    map: &mut M,
    key: &str,
    value: Option<impl Serialize>,
) -> Result<(), M::Error> {
    value.map_or(Ok(()), |value| map.serialize_entry(key, &value))
}

fn end_with<M: SerializeMap>(mut map: M, extra: &Extra) -> Result<M::Ok, M::Error> {
    extra.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
    map.end()
}

impl Serialize for Profile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("format", FORMAT)?;
        map.serialize_entry("version", &VERSION)?;
        write_some(&mut map, "name", self.name.as_ref())?;
        write_some(&mut map, "notes", self.notes.as_ref())?;
        write_some(&mut map, "origin", Some(&self.origin).filter(|origin| **origin != Origin::default()))?;
        map.serialize_entry("platforms", &self.platforms)?;
        write_some(&mut map, "receipts", Some(&self.receipts).filter(|receipts| !receipts.is_empty()))?;
        map.serialize_entry("warnings", &self.warnings)?;
        end_with(map, &self.extra)
    }
}

impl Serialize for Platform {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        write_some(&mut map, "library", self.library.as_ref())?;
        write_record(&mut map, &self.properties)?;
        map.serialize_entry("devices", &self.devices)?;
        write_some(&mut map, "devices_unknown", self.devices_unknown.then_some(true))?;
        end_with(map, &self.extra)
    }
}

impl Serialize for Device {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        write_some(&mut map, "class", self.class())?;
        write_some(&mut map, "tailored", self.tailored.then_some(true))?;
        write_some(&mut map, "planned", self.planned.then_some(true))?;
        write_some(&mut map, "credit", self.credit.as_ref())?;
        write_record(&mut map, &self.properties)?;
        write_some(&mut map, "image_formats", self.image_formats.as_ref())?;
        write_some(&mut map, "merged", self.merged.as_ref())?;
        self.measured.to_json().iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        write_some(&mut map, "unread_lines", Some(&self.unread_lines).filter(|lines| !lines.is_empty()))?;
        end_with(map, &self.extra)
    }
}
