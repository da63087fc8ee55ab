//! What a column of the Library's table can show, and a device's cell in it.

use std::collections::BTreeSet;

use crate::catalog::{Better, Kind, Metric, Prop, Scope, extensions};
use crate::compare::{Gauge, estimate_text};
use crate::profile::badges::Badge;
use crate::profile::display::amount;
use crate::profile::{Located, Support, Value};
use crate::text::{printable, shortened};

#[derive(Clone, Debug)]
pub enum Column {
    Device,
    From,
    /// Whether the device meets the query.
    Answer,
    Class,
    OpenCl,
    /// Measured, or else estimated.
    Fp32,
    Measured(Metric),
    Badge(&'static Badge),
    Extension(String),
    Property(Prop),
}

impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

pub enum Cell {
    Number(f64, String),
    Text(String),
    Answer(Support),
    /// A figure that no hardware has. It is shown as reported, and sorted with the unknown.
    Implausible(String),
    /// The device has no such thing, as it has no image size without images.
    Void,
    Unknown,
}

impl Column {
    /// Every column that can be chosen, with these extensions beside those that the catalogue knows.
    pub fn choices(more: &[String]) -> impl Iterator<Item = Self> {
        let names: BTreeSet<&str> =
            more.iter().map(String::as_str).chain(extensions::known().map(|it| -> &str { it })).collect();
        [Self::Class, Self::OpenCl, Self::Fp32]
            .into_iter()
            .chain(Badge::all().map(Self::Badge))
            .chain(Metric::all().map(Self::Measured))
            .chain(Prop::all().map(Self::Property))
            .chain(names.into_iter().map(|name| Self::Extension(name.into())))
    }

    /// The reverse of [`Self::name`], in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim();
        let plain = [Self::Device, Self::From, Self::Answer, Self::Class, Self::OpenCl, Self::Fp32];
        let badge = || Badge::all().find(|it| it.label.eq_ignore_ascii_case(name));
        (plain.into_iter().find(|it| it.title().eq_ignore_ascii_case(name)))
            .or_else(|| badge().map(Self::Badge))
            .or_else(|| Prop::typed(name).map(Self::Property))
            .or_else(|| name.starts_with("cl").then(|| Self::Extension(name.into())))
            .or_else(|| Metric::all().map(Self::Measured).find(|it| it.name().eq_ignore_ascii_case(name)))
    }

    /// As the settings have it.
    pub fn name(&self) -> String {
        match self {
            Self::Measured(metric) => Gauge::Figure(*metric).key(),
            Self::Property(prop) => prop.name.into(),
            Self::Extension(name) => name.clone(),
            _ => self.title(),
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::Device => "Device".into(),
            Self::From => "From".into(),
            Self::Answer => "Meets it".into(),
            Self::Class => "Class".into(),
            Self::OpenCl => "OpenCL".into(),
            Self::Fp32 => "FP32".into(),
            Self::Measured(metric) => Gauge::Figure(*metric).label(),
            Self::Badge(badge) => badge.label.into(),
            Self::Extension(name) => shortened(&printable(name), 80).into(),
            Self::Property(prop) => prop.label.into(),
        }
    }

    /// Tells columns of the same title apart.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Fp32 | Self::Measured(_) => "figure",
            Self::Badge(_) => "badge",
            Self::Extension(_) => "extension",
            Self::Property(prop) => prop.name,
            _ => "",
        }
    }

    pub fn help(&self) -> &'static str {
        match self {
            Self::Device | Self::From | Self::Answer | Self::Class => "",
            Self::OpenCl => "The version of OpenCL that the device supports.",
            Self::Fp32 => {
                "Measured, or else (≈) the peak that is estimated from the reported units and clock."
            }
            Self::Measured(metric) => metric.help,
            Self::Badge(badge) => badge.meaning,
            Self::Extension(name) => extensions::describe(name).1.unwrap_or_default(),
            Self::Property(prop) => prop.help,
        }
    }

    /// The table always has it, and fills it from its rows.
    pub fn is_fixed(&self) -> bool {
        matches!(self, Self::Device | Self::From | Self::Answer)
    }

    pub fn is_yes_or_no(&self) -> bool {
        match self {
            Self::Property(prop) => matches!(prop.kind, Kind::Bool),
            _ => matches!(self, Self::Answer | Self::Badge(_) | Self::Extension(_)),
        }
    }

    pub fn is_number(&self) -> bool {
        match self {
            Self::Property(prop) => matches!(prop.kind, Kind::Int(_)),
            _ => matches!(self, Self::OpenCl | Self::Fp32 | Self::Measured(_)),
        }
    }

    pub fn starts_descending(&self) -> bool {
        match self {
            Self::Measured(metric) => metric.better() != Better::Less,
            _ => self.is_number() || self.is_yes_or_no(),
        }
    }

    /// Unknown for the fixed columns, which the device alone cannot fill.
    pub fn cell(&self, at: Located) -> Cell {
        let record = &at.device.properties;
        let measured = |metric: Metric| {
            let rate = at.device.measured.rate(metric)?;
            let busy = if rate.busy { ", busy" } else { "" };
            let other = at.device.measured.other_program().map(|it| format!(", {it}")).unwrap_or_default();
            Some(Cell::Number(rate.value, amount(rate.value, metric.unit()) + busy + &other))
        };
        let cell = match self {
            Self::Device | Self::From | Self::Answer => None,
            Self::Class => at.device.class().map(|class| Cell::Text(class.to_string())),
            Self::OpenCl => record.version(Scope::Device).map(|(major, minor)| {
                Cell::Number(f64::from(major) * 1000.0 + f64::from(minor), format!("{major}.{minor}"))
            }),
            Self::Fp32 => measured(Metric::Fp32)
                .or_else(|| at.device.estimated_fp32().map(|it| Cell::Number(it.gflops, estimate_text(&it)))),
            Self::Measured(metric) => measured(*metric),
            Self::Badge(badge) => Some(Cell::Answer(badge.offered_by(at.device))),
            Self::Extension(name) => Some(Cell::Answer(record.has_extension(Scope::Device, name))),
            Self::Property(prop) => property(at, *prop),
        };
        cell.unwrap_or(Cell::Unknown)
    }
}

fn property(at: Located, prop: Prop) -> Option<Cell> {
    let record = at.record(prop);
    if matches!(prop.kind, Kind::Bool) {
        return Some(Cell::Answer(record.is_on(prop)));
    }
    if record.is_void(prop) || record.get(prop).is_none() && record.applies(prop) == Support::No {
        return Some(Cell::Void);
    }
    let (value, reading) = (record.answer(prop)?, record.get(prop)?);
    let text = shortened(&reading.brief(prop), 120).into_owned();
    Some(match value {
        _ if reading.is_implausible(prop) => Cell::Implausible(text),
        Value::Int(number) => Cell::Number(*number as f64, text),
        Value::Ints(sizes) => Cell::Number(sizes.iter().map(|size| *size as f64).product(), text),
        _ => Cell::Text(text),
    })
}

impl Cell {
    pub fn words(&self) -> &str {
        match self {
            Self::Number(_, text) | Self::Text(text) | Self::Implausible(text) => text,
            Self::Answer(support) => support.word(),
            Self::Void => "none",
            Self::Unknown => "unknown",
        }
    }

    pub fn support(&self) -> Support {
        if let Self::Answer(support) = self { *support } else { Support::Unknown }
    }

    /// What it is sorted by. `None` for the unknown, which comes last in either direction.
    pub fn rank(&self) -> Option<(f64, String)> {
        match self {
            Self::Number(number, _) => Some((*number, String::new())),
            Self::Text(text) => Some((0.0, text.to_lowercase())),
            Self::Answer(Support::Yes) => Some((1.0, String::new())),
            Self::Answer(Support::No) | Self::Void => Some((-1.0, String::new())),
            Self::Answer(Support::Unknown) | Self::Implausible(_) | Self::Unknown => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_column_is_found_again_by_its_name() {
        for column in Column::choices(&[]).chain([Column::Device, Column::From, Column::Answer]) {
            let found = Column::named(&column.name());
            assert_eq!(format!("{found:?}"), format!("{:?}", Some(column)));
        }
    }
}
