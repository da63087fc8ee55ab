//! Copies that can be posted in public.
//!
//! Only what is known to be safe gets through, and nothing here needs to know whose machine it was. This file
//! says what becomes of each field. It takes every struct apart in full, so that a new field does not compile
//! until that has been decided. [`text`] judges words, and [`paths`] the names of files.

mod paths;
mod text;

use std::collections::{HashMap, HashSet};

use serde_json::{Value as Json, json};

use super::{
    Caution, Change, Device, Failure, HostFailure, Limit, Limits, Loader, Merged, MergedDevice, NamedVersion,
    Origin, Outcome, Platform, Profile, Provenance, QueueFamily, Reading, Receipt, Record, Value,
};
use crate::catalog::{Kind, Prop, Spelling};
use text::{LEFT_OUT, Text};

/// Rewrites the parts of one report, in place.
#[derive(Default)]
pub struct Anonymiser {
    /// The words of the devices' descriptions, in lower case. The report has them anyway, so messages may too.
    public: HashSet<String>,
    /// The number that stands for each private name in a path.
    pseudonyms: HashMap<String, usize>,
}

impl Profile {
    /// What describes the devices, and nothing about a person, a host or a single unit.
    pub fn anonymous(&self) -> Self {
        let (mut copy, mut anonymiser) = (self.clone(), Anonymiser::default());
        let Self { name, notes, origin, platforms, receipts, warnings, extra } = &mut copy;
        (*name, *notes, *extra) = Default::default();
        anonymiser.origin(origin);
        for platform in platforms {
            let library = platform.library.take();
            anonymiser.platform(platform);
            platform.library = library.map(|path| anonymiser.shortened_path(&path));
        }
        receipts.iter_mut().zip(1..).for_each(|(receipt, number)| anonymiser.receipt(receipt, number));
        warnings.iter_mut().for_each(|warning| anonymiser.message(warning));
        copy
    }
}

/// Whether a part of the text stands for something that was left out.
pub fn has_stand_in(text: &str) -> bool {
    text.contains(LEFT_OUT) || text.contains(paths::PSEUDONYM)
}

fn is_identifier(prop: Prop) -> bool {
    matches!(prop.kind, Kind::Text(Spelling::Uuid | Spelling::Luid))
}

impl Anonymiser {
    fn origin(&mut self, Origin { source, host, time: _, failure, system, loader, extra }: &mut Origin) {
        (*host, *extra) = Default::default();
        failure.iter_mut().for_each(|HostFailure { kind: _, message }| self.message(message));
        source.take_if(|source| matches!(source, Provenance::Other(_)));
        system.iter_mut().for_each(|system| self.message(system));
        if let Some(loader) = loader {
            let library = loader.library.take();
            self.loader(loader);
            loader.library = library.map(|path| self.shortened_path(&path));
        }
    }

    pub fn loader(&mut self, Loader { name, vendor, version, opencl_version, library, extra }: &mut Loader) {
        extra.clear();
        [name, vendor, opencl_version].into_iter().flatten().for_each(|text| self.message(text));
        version.iter_mut().for_each(|version| self.version(version));
        library.iter_mut().for_each(|library| self.path(library));
    }

    pub fn platform(
        &mut self,
        Platform { properties, library, devices, devices_unknown: _, extra }: &mut Platform,
    ) {
        extra.clear();
        library.iter_mut().for_each(|library| self.path(library));
        self.record(properties);
        devices.iter_mut().for_each(|device| self.device(device));
    }

    fn device(&mut self, device: &mut Device) {
        let Device {
            class: _,
            tailored: _,
            renamed: _,
            planned: _,
            properties,
            image_formats,
            merged,
            credit,
            measured,
            unread_lines,
            extra,
        } = device;
        (*credit, *unread_lines, *extra) = Default::default();
        self.record(properties);
        image_formats.iter_mut().for_each(|formats| formats.drop_newer());
        merged.iter_mut().for_each(|merged| self.merged(merged));
        measured.scrub(|text| self.message(text));
    }

    fn merged(
        &mut self,
        Merged { bound: _, devices, limits: Limits { known, foreign }, extra }: &mut Merged,
    ) {
        (*foreign, *extra) = Default::default();
        known.values_mut().for_each(|Limit { set_by: _, unknown_for: _, extra }| extra.clear());
        for MergedDevice { name, display_name, source, extra } in devices {
            (*source, *extra) = Default::default();
            self.product_name(name);
            display_name.iter_mut().for_each(|name| self.product_name(name));
        }
    }

    /// Builds it anew, which leaves out what this version cannot read.
    fn record(&mut self, record: &mut Record) {
        for (prop, reading) in std::mem::take(record).iter().filter(|(prop, _)| !is_identifier(*prop)) {
            let mut reading = reading.clone();
            match &mut reading {
                Reading::Known(value, _) => self.value(prop, value),
                Reading::Failed(Failure { code: _, message, extra }) => {
                    extra.clear();
                    self.message(message);
                }
            }
            record.insert(prop, reading);
        }
    }

    fn value(&mut self, prop: Prop, value: &mut Value) {
        match value {
            Value::Bool(_) | Value::Int(_) | Value::Ints(_) => {}
            Value::Flags(_) | Value::Choice(_) | Value::Choices(_) => {}
            Value::Text(text) => self.rewrite(text, Text::of(prop)),
            // In a dump, a shell's prompt may have run into a list.
            Value::Words(words) => words.retain(|word| self.keeps_member(prop, word)),
            Value::Versioned(items) => {
                items.retain(|NamedVersion { name, version: _ }| self.keeps_member(prop, name))
            }
            Value::QueueFamilies(families) => {
                for QueueFamily { name, count: _, properties: _, capabilities: _ } in families {
                    self.message(name);
                }
            }
        }
    }

    /// A set has a name of its user's choosing, or goes by its file's.
    fn receipt(&mut self, Receipt { set, changes, unmatched_rules: _, extra }: &mut Receipt, number: usize) {
        (*set, *extra) = (format!("set {number}"), Default::default());
        for Change { rule: _, position: _, abridged: _, device, field, outcome, follows, caution, extra } in
            changes
        {
            extra.clear();
            let prop = Prop::named(field);
            self.product_name(device);
            follows.iter_mut().chain([field]).for_each(|field| self.message(field));
            match outcome {
                Outcome::Ack { old, new } => {
                    [old, new].into_iter().for_each(|value| self.recorded(prop, value))
                }
                Outcome::Nack { reason } => self.message(reason),
            }
            match caution {
                None => {}
                Some(Caution::Exceeds { hardware }) => self.recorded(prop, hardware),
                Some(Caution::NewerVersion { hardware }) => self.message(hardware),
                Some(Caution::Adds { members }) => match prop {
                    Some(prop) if !matches!(prop.kind, Kind::Text(_)) => {
                        members.retain(|it| self.keeps_member(prop, it))
                    }
                    _ => members.iter_mut().for_each(|member| self.message(member)),
                },
                Some(Caution::Other(unknown)) => *unknown = json!({ "kind": "unknown" }),
            }
        }
    }

    /// A value in a receipt, which may be any JSON.
    fn recorded(&mut self, prop: Option<Prop>, recorded: &mut Json) {
        let read = |prop| {
            let text = recorded.to_string();
            Some((prop, Value::from_json(prop, crate::json::Document::parse(&text).ok()?.root()).ok()?))
        };
        match (prop.and_then(read), recorded) {
            (_, Json::Null) => {}
            (Some((prop, mut value)), recorded) if !is_identifier(prop) => {
                self.value(prop, &mut value);
                *recorded = value.to_json(prop);
            }
            (None, Json::String(text)) => self.message(text),
            (None, Json::Number(number)) if number.as_u64().is_some_and(|it| it <= u32::MAX.into()) => {}
            (_, recorded) => *recorded = json!(LEFT_OUT),
        }
    }
}

#[cfg(test)]
pub mod tests;
