//! Compares devices.
//!
//! [`Comparison`] lays devices side by side as rows of cells. [`merge`] makes one device of what all of them
//! offer (their floor) or of what any offers (their union). [`Changes`] lists what differs between two
//! profiles of one machine, and [`clusters`] groups the identical devices of many machines. An unknown value
//! never counts as a difference, and nor does noise in a measurement. `docs/comparing.md` gives the rules.

mod alike;
mod bands;
mod cell;
mod changes;
mod cluster;
mod column;
mod difference;
mod headline;
mod identity;
mod known;
mod members;
mod merge;
mod pairing;
mod performance;
mod rows;
mod size;
mod summary;

pub use alike::{alike, reported_differences};
pub use bands::median;
pub use cell::{Cell, Number, Quantity, meanings_of_marks, ratio_text, spread_text};
pub use changes::{Changes, DeviceChange, Fate, Status};
pub use cluster::{Cluster, ClusterSummary, clusters};
pub use column::Column;
use column::ColumnMaker;
pub use difference::Difference;
pub use headline::HEADLINE_MEMORY;
pub use identity::{PairedBy, model, twins};
pub use merge::merge;
use performance::Results;
pub use performance::{Gauge, Measurement, estimate_text, results_of};
pub use size::{TooLarge, check_size};
pub use summary::{Gap, Summary};

use crate::catalog::{Better, Panel, Prop};
use crate::profile::Located;
use crate::text::Search;

/// Why a row has numbers but no ranking.
pub const UNRANKED: &str = "Units, clocks and work-group sizes are ranked only within one architecture.";

/// A device, and the name of the source that it came from.
pub type Labelled<'a> = (&'a str, Located<'a>);

/// Everything needed to draw devices side by side. All its text is already printable.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    pub columns: Vec<Column>,
    /// The column that ratios refer to.
    pub baseline: usize,
    /// What people look at first: FP32, bandwidth and memory, as far as they are known. It says nothing that
    /// `groups` does not, and is missing where it would be empty.
    pub headline: Option<Group>,
    /// Every group has at least one row.
    pub groups: Vec<Group>,
    /// For exactly two devices.
    pub summary: Option<Summary>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub topic: Topic,
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    Headline,
    /// The estimated peak, and measured figures.
    Performance,
    SelfTests,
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
    /// Set where the row is estimated or measured, and not reported.
    pub gauge: Option<Gauge>,
    /// Which flag, list member, dimension or image format the row is for, by registry name; or its gauge's key.
    pub member: Option<String>,
    /// May be empty.
    pub help: &'static str,
    /// Two of the devices are known to differ here.
    pub differs: bool,
    /// One for each column.
    pub cells: Vec<Cell>,
}

impl Comparison {
    /// A `baseline` beyond the devices stands for the first. Ask [`check_size`] first.
    pub fn new(devices: &[Labelled], baseline: usize) -> Self {
        let results: Vec<Results> = devices.iter().map(|(_, at)| Results::of(at.device)).collect();
        Self::with_results(devices, &results, baseline)
    }

    fn with_results(devices: &[Labelled], results: &[Results], baseline: usize) -> Self {
        let baseline = if baseline < devices.len() { baseline } else { 0 };
        let located: Vec<Located> = devices.iter().map(|(_, at)| *at).collect();
        let table = rows::Table { devices: &located, baseline };
        let rows = |topic| match topic {
            Topic::Headline => Vec::new(),
            Topic::Capabilities => table.badges(),
            Topic::Performance => {
                let figures = performance::figure_rows(results, baseline);
                performance::estimate_row(results, baseline).into_iter().chain(figures).collect()
            }
            Topic::SelfTests => performance::test_rows(results),
            Topic::Panel(panel) => table.panel(panel),
            Topic::ImageFormats => table.image_formats(),
        };
        let groups: Vec<Group> = Topic::all()
            .map(|topic| Group { topic, rows: rows(topic) })
            .filter(|group| !group.rows.is_empty())
            .collect();
        let headline = headline::of(&groups, results, baseline);
        let summary = (devices.len() == 2).then(|| Summary::new(headline.as_ref(), &groups));
        let mut maker = ColumnMaker::default();
        let column = |(device, results): (&Labelled, &Results)| Column {
            failures: results.measured.failures(),
            ..maker.column(*device)
        };
        Self {
            columns: devices.iter().zip(results).map(column).collect(),
            baseline,
            headline,
            groups,
            summary,
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.groups.iter().flat_map(|group| &group.rows)
    }

    /// The headline and then the groups, as people are shown them.
    pub fn sections(&self) -> impl Iterator<Item = &Group> {
        self.headline
            .iter()
            .chain(self.groups.iter().filter(|group| !group.only_repeats(self.headline.as_ref())))
    }

    /// The sentences that go above the table: the warnings, the summary of two, and how to read the figures.
    pub fn remarks(&self) -> Vec<String> {
        let summary = self.summary.iter().flat_map(|summary| summary.lines(&self.columns));
        let unranked = self.rows().any(|row| row.differs && row.is_unranked()).then(|| UNRANKED.into());
        self.warnings()
            .into_iter()
            .chain(summary)
            .chain(meanings_of_marks(self.rows()))
            .chain(unranked)
            .collect()
    }

    /// The odd ones of a cluster, and failed tests.
    pub fn warnings(&self) -> Vec<String> {
        let own = self.columns.iter().flat_map(|column| {
            let failures = (!column.failures.is_empty()).then(|| {
                format!(
                    "{} in {} failed: {}.",
                    column.marked_name(),
                    column.place(),
                    column.failures.join(", ")
                )
            });
            let of_cluster = column.cluster.iter().flat_map(|cluster| cluster.remarks(column));
            of_cluster.chain(failures)
        });
        own.collect()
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
            headline: self.headline_for(query, differences_only),
            groups: self.search(query, differences_only).into_iter().map(narrow).collect(),
            summary: self.summary.clone(),
        }
    }
}

impl Topic {
    /// Those of [`Comparison::groups`], in display order.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Performance, Self::SelfTests, Self::Capabilities]
            .into_iter()
            .chain(Panel::ALL.map(Self::Panel))
            .chain([Self::ImageFormats])
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Headline => "Headline figures",
            Self::Capabilities => "Capabilities",
            Self::Performance => "Performance",
            Self::SelfTests => "Self-tests",
            Self::Panel(panel) => panel.title(),
            Self::ImageFormats => "Image formats",
        }
    }
}

impl Row {
    /// `reported`, `estimated`, `measured` or, in the headline, `mixed`.
    pub fn basis(&self) -> &'static str {
        self.gauge.map_or("reported", Gauge::basis)
    }

    pub fn better(&self) -> Better {
        match self.gauge {
            Some(Gauge::Estimate | Gauge::MixedFp32) => Better::More,
            Some(Gauge::Figure(metric)) => metric.better(),
            _ => self.prop.map_or(Better::Neither, |prop| prop.better),
        }
    }

    /// Whether its numbers are of different architectures, so that the larger is not the better.
    pub fn is_unranked(&self) -> bool {
        self.cells.iter().filter_map(Cell::number).any(|number| number.bar.is_none() && !number.implausible)
    }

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
        // A test's result is searched, so that `failed` finds it. A query's yes or no would find too much.
        let is_searched =
            |cell: &&Cell| self.gauge.is_some() || matches!(cell, Cell::Text(_) | Cell::Number(_));
        let values = self.cells.iter().filter(is_searched).map(Cell::text);
        let marks = self.cells.iter().filter_map(Cell::number).flat_map(Number::marks);
        let mut words: Vec<&str> = names.into_iter().flatten().chain(values).collect();
        words.extend(marks.map(|mark| mark as &str));
        search.fits(&words)
    }
}

#[cfg(test)]
pub mod tests;
