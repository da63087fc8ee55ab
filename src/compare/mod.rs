//! Compares devices.
//!
//! [`Comparison`] lays devices side by side as rows of cells. [`merge`] makes one device of what all of them
//! offer (their floor) or of what any offers (their union). [`Changes`] lists what differs between two
//! profiles of one machine, and [`clusters`] groups the identical devices of many machines. An unknown value
//! never counts as a difference. `docs/comparing.md` gives the rules.

mod changes;
mod cluster;
mod difference;
mod identity;
mod known;
mod members;
mod merge;
mod rows;
mod summary;

use serde::Serialize;

pub use changes::{Changes, DeviceChange, Fate, Status};
pub use cluster::{Cluster, ClusterSummary, clusters};
pub use difference::Difference;
pub use identity::{PairedBy, twins};
pub use merge::merge;
pub use summary::Summary;

use crate::catalog::{Panel, Prop};
use crate::profile::naming::opencl_version;
use crate::profile::{Class, Located, Mark, Position, Receipt, Support, bracketed};
use crate::text::{Search, joined, printable};

/// A device, and the name of the source that it came from.
pub type Labelled<'a> = (&'a str, Located<'a>);

/// Everything needed to draw devices side by side. All its text is already printable.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    pub columns: Vec<Column>,
    /// The column that ratios refer to.
    pub baseline: usize,
    /// Every group has at least one row.
    pub groups: Vec<Group>,
    /// For exactly two devices.
    pub summary: Option<Summary>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Column {
    pub name: String,
    pub source: String,
    pub position: Position,
    pub class: Option<Class>,
    /// Platform, driver and OpenCL version.
    pub subline: String,
    pub marks: Vec<Mark>,
    /// How a tailored device came to be so.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub receipts: Vec<Receipt>,
    /// In a comparison of clusters, the devices that the column stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<ClusterSummary>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub topic: Topic,
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    Capabilities,
    Panel(Panel),
    ImageFormats,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The full label, as in `Shared virtual memory: coarse`.
    pub label: String,
    /// The query behind the row; badges, the class and image formats have none.
    pub prop: Option<Prop>,
    /// Which flag, list member, dimension or image format the row is for, by registry name.
    pub member: Option<String>,
    /// May be empty.
    pub help: &'static str,
    /// Two of the devices are known to differ here.
    pub differs: bool,
    /// One for each column.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// With an extension's version or an image format's access, where known.
    Yes(Option<String>),
    No,
    Number(Number),
    Text(String),
    Unknown,
    /// The driver's error.
    Failed(String),
    NotApplicable,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    /// In the unit of the row's property.
    pub value: u64,
    pub text: String,
    /// The source gave only a rounded figure.
    pub approximate: bool,
    /// The length of the cell's bar: the value as a fraction of the row's largest.
    pub bar: f32,
    /// The value divided by the baseline's, where both are above zero and differ. [`ratio_text`] spells it.
    pub ratio: Option<f64>,
    /// Whether this is the row's best value, by the property's `better`. Never set where all are equal.
    pub best: bool,
}

impl Comparison {
    /// A `baseline` beyond the devices stands for the first.
    pub fn new(devices: &[Labelled], baseline: usize) -> Self {
        let baseline = if baseline < devices.len() { baseline } else { 0 };
        let located: Vec<Located> = devices.iter().map(|(_, at)| *at).collect();
        let table = rows::Table { devices: &located, baseline };
        let groups: Vec<Group> = Topic::all()
            .map(|topic| Group { topic, rows: table.topic(topic) })
            .filter(|group| !group.rows.is_empty())
            .collect();
        let summary = (devices.len() == 2).then(|| Summary::new(&groups));
        Self {
            columns: devices.iter().map(|device| Column::new(*device)).collect(),
            baseline,
            groups,
            summary,
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.groups.iter().flat_map(|group| &group.rows)
    }

    /// The sentences that go above the table: the odd ones of a cluster, and the summary of two.
    pub fn remarks(&self) -> Vec<String> {
        let odd = self.columns.iter().filter_map(|column| column.cluster.as_ref()?.remark(column));
        odd.chain(self.summary.iter().flat_map(|summary| summary.lines(&self.columns))).collect()
    }

    pub fn differs(&self) -> bool {
        self.rows().any(|row| row.differs)
    }

    /// The index of each group that has rows to show, with the indexes of those rows. Every word of
    /// `query` must be in a row's group, label, registry names or text values, in any letter case.
    pub fn search(&self, query: &str, differences_only: bool) -> Vec<(usize, Vec<usize>)> {
        let search = Search::new(query);
        let shown = |group: &Group| {
            let fits = |row: &Row| (row.differs || !differences_only) && row.fits(group.topic, &search);
            (0..group.rows.len()).filter(|index| fits(&group.rows[*index])).collect::<Vec<_>>()
        };
        self.groups.iter().map(shown).enumerate().filter(|(_, rows)| !rows.is_empty()).collect()
    }

    /// A copy with only the rows that [`Self::search`] finds, for a report.
    pub fn filtered(&self, query: &str, differences_only: bool) -> Self {
        let narrow = |(index, rows): (usize, Vec<usize>)| {
            let group = &self.groups[index];
            Group { topic: group.topic, rows: rows.into_iter().map(|row| group.rows[row].clone()).collect() }
        };
        Self {
            columns: self.columns.clone(),
            baseline: self.baseline,
            groups: self.search(query, differences_only).into_iter().map(narrow).collect(),
            summary: self.summary.clone(),
        }
    }
}

impl Column {
    pub fn new((source, at): Labelled) -> Self {
        let text = |prop| at.record(prop).text(prop).filter(|text| !text.is_empty()).map(printable);
        let driver = match (text(Prop::CL_PLATFORM_NAME), text(Prop::CL_DRIVER_VERSION)) {
            (Some(platform), Some(version)) if !version.starts_with(&*platform) => {
                Some(format!("{platform} {version}"))
            }
            (platform, version) => version.or(platform).map(String::from),
        };
        Self {
            name: printable(at.device.name()).into(),
            source: printable(source).into(),
            position: at.position,
            class: at.device.class(),
            subline: joined([driver, opencl_version(at.device)]),
            marks: at.marks(),
            receipts: if at.device.tailored { at.profile.receipts.clone() } else { Vec::new() },
            cluster: None,
        }
    }

    /// `Falcon 900 [tailored]`.
    pub fn marked_name(&self) -> String {
        self.name.clone() + &bracketed(&self.marks)
    }

    /// `rack.txt 0:1`, or `rack.txt 0:1 and 7 more` for a cluster.
    pub fn place(&self) -> String {
        let more = self.cluster.as_ref().map_or(0, |peers| peers.members.len().saturating_sub(1));
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        format!("{} {}{more}", self.source, self.position).trim_start().into()
    }
}

impl Topic {
    /// In display order.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Capabilities].into_iter().chain(Panel::ALL.map(Self::Panel)).chain([Self::ImageFormats])
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Capabilities => "Capabilities",
            Self::Panel(panel) => panel.title(),
            Self::ImageFormats => "Image formats",
        }
    }
}

impl Row {
    fn fits(&self, topic: Topic, search: &Search) -> bool {
        if search.is_blank() {
            return true;
        }
        let names = [
            Some(topic.title()),
            Some(&self.label),
            self.prop.as_ref().map(|prop| prop.name),
            self.member.as_deref(),
        ];
        let values =
            self.cells.iter().filter(|cell| matches!(cell, Cell::Text(_) | Cell::Number(_))).map(Cell::text);
        search.fits(&names.into_iter().flatten().chain(values).collect::<Vec<_>>())
    }
}

impl Cell {
    /// The cell's main words, without a note, ratio or error.
    pub fn text(&self) -> &str {
        match self {
            Self::Yes(_) => "yes",
            Self::No => "no",
            Self::Number(Number { text, .. }) | Self::Text(text) => text,
            Self::Unknown => "unknown",
            Self::Failed(_) => "failed",
            Self::NotApplicable => "does not apply",
        }
    }

    /// The main words with the note or error, as in `yes (r w)`.
    pub fn describe(&self) -> String {
        match self {
            Self::Yes(Some(note)) | Self::Failed(note) => format!("{} ({note})", self.text()),
            _ => self.text().into(),
        }
    }
}

impl From<Support> for Cell {
    fn from(support: Support) -> Self {
        match support {
            Support::Yes => Self::Yes(None),
            Support::No => Self::No,
            Support::Unknown => Self::Unknown,
        }
    }
}

/// `16×`, `2.7×` or `0.031×`, with more digits where fewer would round to 1.
pub fn ratio_text(ratio: f64) -> String {
    let places = match (ratio - 1.0).abs() {
        0.0..0.0005 => return "≈ 1×".into(),
        0.0005..0.005 => 3,
        0.005..0.05 => 2,
        _ => (1.0 - ratio.log10().floor()).clamp(0.0, 20.0) as usize,
    };
    let figure = format!("{ratio:.places$}");
    format!("{}×", if places == 0 { &figure } else { figure.trim_end_matches('0').trim_end_matches('.') })
}

#[cfg(test)]
pub mod tests;
