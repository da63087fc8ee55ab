//! Lays the readings of several devices out as rows of cells.

use std::collections::{BTreeSet, HashMap};

use super::identity::share_an_architecture;
use super::known::{Known, any_conflict};
use super::members::{Member, Members, all_members, is_set};
use super::{Cell, Number, Quantity, Row};
use crate::catalog::Prop::{self, *};
use crate::catalog::{Better, Panel, Scope, Unit, extensions};
use crate::profile::badges::{BADGES, Badge, OPTIONAL_IN_3};
use crate::profile::{Certainty, Device, ImageFormat, Located, Reading, Support, Value, access_words};
use crate::text::printable;

pub struct Table<'a> {
    pub devices: &'a [Located<'a>],
    pub baseline: usize,
}

impl Table<'_> {
    pub fn panel(&self, panel: Panel) -> Vec<Row> {
        if panel == Panel::Extensions {
            return self.extensions();
        }
        let class = (panel == Panel::Identity).then(|| self.class()).flatten();
        class.into_iter().chain(panel.props().flat_map(|prop| self.property(prop))).collect()
    }

    pub fn badges(&self) -> Vec<Row> {
        let row = |badge: &Badge| {
            let cells = self.devices.iter().map(|at| badge.verdict(&at.device.properties).support.into());
            matrix_row(badge.label.into(), badge.meaning, cells.collect())
        };
        let mut rows: Vec<Row> = BADGES.iter().map(row).collect();
        // Show the features that became optional in 3.0 only if every device is 3.0 or later. Older devices
        // lack those queries, and would wrongly read as no.
        let all_are_3 = self
            .devices
            .iter()
            .all(|at| at.device.properties.is_at_least(Scope::Device, (3, 0)) == Support::Yes);
        let is_new = |badge: &&Badge| BADGES.iter().all(|shown| shown.meaning != badge.meaning);
        rows.extend(OPTIONAL_IN_3.iter().filter(|_| all_are_3).filter(is_new).map(row));
        rows.retain(|row| !row.cells.is_empty());
        rows
    }

    pub fn class(&self) -> Option<Row> {
        let classes: Vec<_> = self.devices.iter().map(|at| at.device.class()).collect();
        let first = classes.iter().flatten().next()?;
        Some(Row {
            label: "Class".into(),
            prop: None,
            gauge: None,
            member: None,
            help: "The kind of processing unit.",
            differs: classes.iter().flatten().any(|class| class != first),
            cells: classes
                .iter()
                .map(|class| class.map_or(Cell::Unknown, |class| Cell::Text(class.to_string())))
                .collect(),
        })
    }

    /// No rows where no device has a reading.
    pub fn property(&self, prop: Prop) -> Vec<Row> {
        if self.devices.iter().all(|at| at.record(prop).get(prop).is_none() || at.record(prop).is_void(prop))
        {
            return Vec::new();
        }
        let readings: Vec<Known> = self.devices.iter().map(|at| Known::of(*at, prop)).collect();
        let parts = match prop.unit {
            _ if is_set(prop) => member_rows(prop, &readings),
            Unit::Extent => self.dimensions(prop, &readings),
            _ => Vec::new(),
        };
        if parts.is_empty() { vec![self.scalar(prop, &readings)] } else { parts }
    }

    fn scalar(&self, prop: Prop, readings: &[Known]) -> Row {
        let differs = any_conflict(prop, readings);
        let measures = prop.panel != Panel::Identity
            && prop.better != Better::Varies
            && !matches!(prop.unit, Unit::Hex | Unit::Version);
        let is_implausible = |index: usize| {
            self.devices[index].record(prop).get(prop).is_some_and(|it| it.is_implausible(prop))
        };
        let mut ranked: Vec<bool> = (0..readings.len())
            .map(|index| readings[index].number().is_some() && !is_implausible(index))
            .collect();
        if prop.depends_on_architecture() {
            let rivals = self.devices.iter().zip(&ranked).filter(|(_, ranked)| **ranked);
            if !share_an_architecture(&rivals.map(|(at, _)| at.device).collect::<Vec<_>>()) {
                ranked.fill(false);
            }
        }
        let numbered = || {
            let rivals = readings.iter().zip(&ranked).filter(|(_, ranked)| **ranked);
            rivals.filter_map(|(known, _)| Some((known.number()?, *known)))
        };
        let largest = numbered().max_by_key(|(number, _)| *number);
        let best = match prop.better {
            Better::More => largest,
            Better::Less => numbered().min_by_key(|(number, _)| *number),
            _ => None,
        };
        let best = best.filter(|(_, best)| numbered().any(|(_, other)| other.conflicts(*best, prop)));
        let baseline = readings[self.baseline];
        let base = baseline.number().filter(|base| *base > 0 && ranked[self.baseline]);
        let scale = largest.map_or(1, |(largest, _)| largest.max(1));
        let cell = |(index, known): (usize, &Known)| match (plain_cell(prop, *known), known.number()) {
            (Cell::Text(text), Some(value)) if measures => Cell::Number(Number {
                value: Quantity::Reported(value),
                text,
                approximate: matches!(known, Known::Value(_, Certainty::Approximate)),
                implausible: is_implausible(index),
                bar: ranked[index].then(|| (value as f64 / scale as f64) as f32),
                ratio: (base.filter(|_| ranked[index] && value > 0 && known.conflicts(baseline, prop)))
                    .map(|base| value as f64 / base as f64),
                ratio_is_rough: false,
                best: ranked[index] && best.is_some_and(|(_, best)| !known.conflicts(best, prop)),
            }),
            (cell, _) => cell,
        };
        let mut cells: Vec<Cell> = readings.iter().enumerate().map(cell).collect();
        spell_out_lookalikes(prop, readings, &mut cells);
        Row {
            label: prop.label.into(),
            prop: Some(prop),
            gauge: None,
            member: None,
            help: prop.help,
            differs,
            cells,
        }
    }

    fn dimensions(&self, prop: Prop, readings: &[Known]) -> Vec<Row> {
        let sizes = |known: &Known| match known.value() {
            Some(Value::Ints(sizes)) => sizes.iter().copied().map(Value::Int).collect(),
            _ => Vec::new(),
        };
        let sizes: Vec<Vec<Value>> = readings.iter().map(sizes).collect();
        let row = |dimension: usize| {
            let along =
                readings.iter().zip(&sizes).map(|(known, sizes)| match (*known, sizes.get(dimension)) {
                    (Known::Value(_, Certainty::PossiblyCut), Some(_)) if dimension + 1 == sizes.len() => {
                        Known::Unknown
                    }
                    (_, Some(size)) => Known::Value(size, Certainty::Exact),
                    (Known::Value(_, Certainty::Exact), None) => Known::NotApplicable,
                    (Known::Value(..), None) => Known::Unknown,
                    (other, None) => other,
                });
            let name = ["x", "y", "z"]
                .get(dimension)
                .map_or_else(|| (dimension + 1).to_string(), |name| (*name).into());
            let row = self.scalar(prop, &along.collect::<Vec<_>>());
            Row { label: format!("{}: {name}", prop.label), member: Some(name), ..row }
        };
        (0..sizes.iter().map(Vec::len).max().unwrap_or(0)).map(row).collect()
    }

    /// The plain list decides; the versioned one adds versions, and decides where the plain one cannot.
    pub fn extensions(&self) -> Vec<Row> {
        let sets =
            |prop| self.devices.iter().map(|at| Members::new(prop, Known::of(*at, prop))).collect::<Vec<_>>();
        let (plain, versioned) = (sets(CL_DEVICE_EXTENSIONS), sets(CL_DEVICE_EXTENSIONS_WITH_VERSION));
        let mut names = HashMap::new();
        for member in all_members(&plain).into_iter().chain(all_members(&versioned)) {
            if let Member::Name(name) = member {
                names.entry(name).or_insert_with(|| extensions::describe(name));
            }
        }
        let mut names: Vec<_> = names.into_iter().collect();
        names.sort_by_key(|(name, (group, _))| (*group, *name));
        let row = |(name, (_, note)): (&str, (_, Option<&'static str>))| {
            let member = Member::Name(name);
            let cell = |(plain, versioned): (&Members, &Members)| {
                let support = match (plain.has(member), versioned.has(member)) {
                    (Support::Unknown, Support::No) if !versioned.is_whole() => Support::Unknown,
                    (Support::Unknown, support) | (support, _) => support,
                };
                member_cell(support, versioned, member)
            };
            let label: String = printable(name).into();
            let row = matrix_row(
                label.clone(),
                note.unwrap_or_default(),
                plain.iter().zip(&versioned).map(cell).collect(),
            );
            Row { prop: Some(CL_DEVICE_EXTENSIONS), member: Some(label), ..row }
        };
        names.into_iter().map(row).collect()
    }

    pub fn image_formats(&self) -> Vec<Row> {
        let lists = self.devices.iter().filter_map(|at| at.device.image_formats.as_ref());
        let formats: BTreeSet<ImageFormat> =
            lists.flat_map(|list| list.iter().map(|(format, _)| format)).collect();
        let mut words = HashMap::new();
        let row = |format: ImageFormat| {
            let cell = |at: &Located| match image_access(at.device, format) {
                None => Cell::Unknown,
                Some(0) => Cell::No,
                Some(access) => {
                    Cell::Yes(Some(words.entry(access).or_insert_with(|| access_words(access)).clone()))
                }
            };
            let help = "Access: r read, w write, rw either, krw both in one kernel.";
            let row = matrix_row(format.label(), help, self.devices.iter().map(cell).collect());
            Row { member: Some(format.name()), ..row }
        };
        formats.into_iter().map(row).collect()
    }
}

/// `None` where the source does not list the device's formats.
fn image_access(device: &Device, format: ImageFormat) -> Option<u64> {
    match &device.image_formats {
        _ if device.properties.is_on(CL_DEVICE_IMAGE_SUPPORT) == Support::No => Some(0),
        formats => formats.as_ref().map(|formats| formats.access(format)),
    }
}

fn plain_cell(prop: Prop, known: Known) -> Cell {
    match known {
        Known::Value(Value::Bool(yes), _) => Support::from(Some(*yes)).into(),
        Known::Value(value, how) if how != Certainty::Exact && value.members(prop).is_empty() => {
            Cell::Unknown
        }
        Known::Value(value, certainty) => Cell::Text(Reading::Known(value.clone(), certainty).brief(prop)),
        Known::ReportedAsZero => Cell::Text("reported as 0".into()),
        Known::Failed(failure) => Cell::Failed(printable(&failure.to_string()).into()),
        Known::NotApplicable => Cell::NotApplicable,
        Known::Unknown => Cell::Unknown,
    }
}

/// Two sizes a few bytes apart read the same in GiB, and the row would differ for no visible reason.
fn spell_out_lookalikes(prop: Prop, readings: &[Known], cells: &mut [Cell]) {
    let mut values_by_text: HashMap<String, (Quantity, bool)> = HashMap::new();
    for cell in cells.iter() {
        if let Cell::Number(number) = cell {
            let (first, mixed) =
                values_by_text.entry(number.text.clone()).or_insert((number.value.clone(), false));
            *mixed |= *first != number.value;
        }
    }
    for (cell, known) in cells.iter_mut().zip(readings) {
        if let (Cell::Number(number), Known::Value(value, Certainty::Exact)) = (cell, known)
            && values_by_text[&number.text].1
            && let Some(exact) = value.exact(prop)
        {
            number.text = exact;
        }
    }
}

fn member_cell(support: Support, set: &Members, member: Member) -> Cell {
    match support {
        Support::Yes => Cell::Yes(set.version(member).map(|version| version.to_string())),
        other => other.into(),
    }
}

fn member_rows(prop: Prop, readings: &[Known]) -> Vec<Row> {
    let sets: Vec<Members> = readings.iter().map(|known| Members::new(prop, *known)).collect();
    let row = |member: Member| {
        let cell = |(set, known): (&Members, &Known)| match known {
            Known::Value(..) => member_cell(set.has(member), set, member),
            other => plain_cell(prop, *other),
        };
        let (label, name) = member.spellings(prop);
        let row = matrix_row(
            format!("{}: {label}", prop.label),
            prop.help,
            sets.iter().zip(readings).map(cell).collect(),
        );
        Row { prop: Some(prop), member: Some(name), ..row }
    };
    all_members(&sets).into_iter().map(row).collect()
}

/// A row of yes and no. It differs where one has what another lacks, or has it on other terms.
fn matrix_row(label: String, help: &'static str, cells: Vec<Cell>) -> Row {
    let has = cells.iter().any(|cell| matches!(cell, Cell::Yes(_)));
    let lacks = cells.iter().any(|cell| matches!(cell, Cell::No | Cell::NotApplicable));
    let mut notes =
        cells.iter().filter_map(|cell| if let Cell::Yes(note) = cell { note.as_ref() } else { None });
    let other_terms = notes.next().is_some_and(|first| notes.any(|note| note != first));
    Row { label, prop: None, gauge: None, member: None, help, differs: has && lacks || other_terms, cells }
}
