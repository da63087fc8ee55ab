//! The part of a profile that a report is about.

use serde_json::json;

use super::page::Page;
use super::{Format, csv, html, markdown, rdf, text};
use crate::catalog::{Metric, Prop};
use crate::check::{self, Finding};
use crate::compare::{Row, results_of};
use crate::profile::badges::{BADGES, Badge};
use crate::profile::{
    Device, ESTIMATES, ImageFormats, Located, Measured, Platform, Position, Profile, Reading, Record,
};

/// Some devices and properties of a profile. An empty list stands for all.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub profile: &'a Profile,
    pub devices: &'a [Position],
    pub props: &'a [Prop],
}

impl<'a> Selection<'a> {
    pub fn report(self, format: Format) -> String {
        match format {
            Format::Text => self.text(),
            Format::Markdown => markdown::render(&Page::of_selection(self)),
            Format::Html => html::render(&Page::of_selection(self)),
            Format::Csv => csv::selection(self),
            Format::Json => self.narrowed().to_json(),
            Format::Rdf => rdf::selection(self),
        }
    }

    pub(super) fn chosen(self) -> impl Iterator<Item = Located<'a>> {
        self.profile
            .devices()
            .filter(move |at| self.devices.is_empty() || self.devices.contains(&at.position))
    }

    pub(super) fn empty_platforms(self) -> impl Iterator<Item = (usize, &'a Platform)> {
        let whole = self.devices.is_empty() && self.props.is_empty();
        self.profile
            .platforms
            .iter()
            .enumerate()
            .filter(move |(_, platform)| whole && platform.devices.is_empty())
    }

    /// The device's readings, then its platform's.
    pub(super) fn readings(self, at: Located<'a>) -> impl Iterator<Item = (Prop, &'a Reading)> {
        let all = at.device.properties.meaningful().chain(at.platform.properties.iter());
        all.filter(move |(prop, _)| self.props.is_empty() || self.props.contains(prop))
    }

    pub(super) fn badges(self) -> &'static [Badge] {
        if self.props.is_empty() { BADGES } else { &[] }
    }

    pub(super) fn findings(self, at: Located) -> Vec<Finding> {
        if self.props.is_empty() { check::findings(at) } else { Vec::new() }
    }

    pub(super) fn results(self, device: &Device) -> Vec<Row> {
        if self.props.is_empty() { results_of(device) } else { Vec::new() }
    }

    pub(super) fn image_formats(self, device: &Device) -> Option<&ImageFormats> {
        device.image_formats.as_ref().filter(|_| self.props.is_empty())
    }

    fn text(self) -> String {
        if !self.props.is_empty() {
            return text::chosen_properties(self.chosen(), self.props);
        }
        let mut parts: Vec<String> = self.chosen().map(text::device).collect();
        parts.extend(self.empty_platforms().map(|(index, it)| text::empty_platform(self.profile, index, it)));
        parts.extend(self.profile.receipts.iter().map(text::receipt));
        parts.join("\n\n")
    }

    fn narrowed(self) -> Profile {
        let mut profile =
            if self.devices.is_empty() { self.profile.clone() } else { self.profile.only(self.devices) };
        let keep = |record: &Record| {
            let mut kept = Record::default();
            for (prop, reading) in record.iter().filter(|(prop, _)| self.props.contains(prop)) {
                kept.insert(prop, reading.clone());
            }
            kept
        };
        for platform in profile.platforms.iter_mut().filter(|_| !self.props.is_empty()) {
            platform.properties = keep(&platform.properties);
            for device in &mut platform.devices {
                let class = device.class();
                (device.properties, device.image_formats) = (keep(&device.properties), None);
                device.unread_lines.clear();
                device.measured = Measured::default();
                device.set_class(class);
                if let Some(merged) = &mut device.merged {
                    merged.limits.known.retain(|prop, _| self.props.contains(prop));
                }
            }
        }
        let devices = profile.platforms.iter_mut().flat_map(|platform| &mut platform.devices);
        for device in devices.filter(|_| self.props.is_empty()) {
            if let Some(estimate) = device.estimated_fp32() {
                let unit = Metric::Fp32.unit().symbol();
                let figure = json!({ "value": estimate.gflops, "unit": unit, "formula": estimate.formula });
                device.extra.insert(ESTIMATES.into(), json!({ Metric::Fp32.key: figure }));
            }
        }
        profile
    }
}
