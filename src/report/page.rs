//! A report as headings, lists and tables of printable text, which each format then renders in its own way.

use std::collections::HashMap;

use super::overview;
use super::receipt::{CHANGE_COLUMNS, change_rows, receipt_title, unmatched_rules};
use super::{Selection, sections, text};
use crate::catalog::{HEADLINE, Panel, Prop, Scope};
use crate::compare::{Cell, Changes, Column, Comparison, DeviceChange, Fate, Number, Status, twins};
use crate::fleet::Standing;
use crate::profile::badges::{Badge, OPTIONAL_IN_3, Verdict};
use crate::profile::naming::figure;
use crate::profile::{Certainty, Class, Located, Mark, Provenance, Reading, Support};
use crate::text::{counted, joined, printable};

pub struct Page<'a> {
    pub title: String,
    /// May be empty.
    pub subtitle: String,
    pub blocks: Vec<Block<'a>>,
}

pub enum Block<'a> {
    Heading {
        name: String,
        class: Option<Class>,
        tags: Vec<Tag>,
        subline: String,
    },
    /// With a title, unless that is empty.
    Lines(&'static str, Vec<String>),
    Badges(&'static str, Vec<(&'static str, Verdict)>),
    Tiles(Vec<(&'static str, String)>),
    Table(Table),
    Matrix(&'a Comparison),
    /// A fleet at a glance. It repeats what the tables say, and only HTML draws it.
    Nodes(Vec<(String, Standing)>),
}

impl Block<'_> {
    pub(super) fn heading(at: Located, subline: String) -> Self {
        let name = at.device.display_name();
        Self::Heading { name, class: at.device.class(), tags: Tag::of(&at.marks()), subline }
    }
}

/// A word or two after a heading's name.
#[derive(Clone, Copy, PartialEq)]
pub enum Tag {
    Mark(Mark),
    Status(Status),
    NoDevices,
}

impl Tag {
    pub fn of(marks: &[Mark]) -> Vec<Self> {
        marks.iter().copied().map(Self::Mark).collect()
    }
}

impl std::fmt::Display for Tag {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Self::Mark(mark) => mark.word(),
            Self::Status(status) => status.word(),
            Self::NoDevices => "no devices",
        })
    }
}

pub struct Table {
    pub title: String,
    pub summary: String,
    pub header: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
    /// Long and seldom read, so it starts closed where the format can do that.
    pub folded: bool,
}

/// The header of a column of registry names.
pub const QUERY: &str = "Query";
const PROPERTY_COLUMNS: [&str; 3] = ["Property", "Value", QUERY];

impl Table {
    pub(super) fn new(
        title: impl Into<String>,
        header: &'static [&'static str],
        rows: Vec<Vec<String>>,
    ) -> Self {
        Self { title: title.into(), summary: String::new(), header, rows, folded: false }
    }

    pub(super) fn folded(self) -> Self {
        Self { folded: true, ..self }
    }
}

impl<'a> Page<'a> {
    pub(super) fn lines(&mut self, title: &'static str, lines: Vec<String>) {
        self.blocks.extend((!lines.is_empty()).then_some(Block::Lines(title, lines)));
    }

    pub(super) fn table(&mut self, table: Table) {
        self.blocks.extend((!table.rows.is_empty()).then_some(Block::Table(table)));
    }

    pub fn of_comparison(comparison: &'a Comparison) -> Self {
        let devices = comparison.columns.iter().map(Column::count).sum();
        let groups =
            (devices != comparison.columns.len()).then(|| counted(comparison.columns.len(), "group"));
        let differences = match comparison.rows().filter(|row| row.differs).count() {
            0 => "No known difference".into(),
            count => counted(count, "difference"),
        };
        let subtitle = joined([groups, Some(differences)]);
        let mut page = Self { title: counted(devices, "device"), subtitle, blocks: Vec::new() };
        page.lines("", comparison.remarks());
        page.blocks.extend((devices > 0).then_some(Block::Matrix(comparison)));
        page
    }

    pub fn of_changes(changes: &Changes) -> Self {
        let subtitle = format!("{} → {} · {}", changes.old_source, changes.new_source, changes.tally());
        let mut page = Self { title: "What changed".into(), subtitle, blocks: Vec::new() };
        page.lines("", changes.remarks());
        changes.devices.iter().for_each(|change| page.change(change));
        page
    }

    fn change(&mut self, change: &DeviceChange) {
        let Column { display_name: name, class, marks, subline, .. } = change.device.clone();
        let subline = joined([Some(change.device.place()), Some(subline).filter(|it| !it.is_empty())]);
        self.blocks.push(Block::Heading {
            name,
            class,
            tags: [Tag::of(&marks), vec![Tag::Status(change.status())]].concat(),
            subline,
        });
        let mut lines = Vec::new();
        if let Fate::Kept { old, paired_by, .. } = &change.fate {
            lines.push(format!(
                "Paired by {} with {} in {}.",
                paired_by.label(),
                old.marked_name(),
                old.place()
            ));
        }
        let twin = |twin: &Column| {
            format!(
                "The same hardware as {} at {}, behind another driver.",
                twin.marked_name(),
                twin.position
            )
        };
        lines.extend(change.twins.iter().map(twin));
        self.lines("", lines);
        for run in change.differences().chunk_by(|a, b| a.topic == b.topic) {
            let rows = run.iter().map(|it| {
                vec![it.row.label.clone(), it.verb().into(), it.before().describe(), it.after().describe()]
            });
            self.table(Table::new(
                run[0].topic.title(),
                &["Property", "Change", "Before", "After"],
                rows.collect(),
            ));
        }
    }

    pub fn of_selection(selection: Selection) -> Self {
        let profile = selection.profile;
        let title =
            profile.name.as_deref().map_or_else(|| "OpenCL devices".into(), |name| printable(name).into());
        let facts = [profile.origin.source.as_ref().map(Provenance::word), profile.origin.system.as_deref()]
            .map(|it| Some(printable(it?).into()));
        let subtitle = joined([Some(counted(selection.chosen().count(), "device"))].into_iter().chain(facts));
        let mut page = Self { title, subtitle, blocks: Vec::new() };
        page.lines(
            "",
            profile.notes.iter().flat_map(|notes| notes.lines()).map(|line| printable(line).into()).collect(),
        );
        page.lines("", overview::why_no_devices(profile).map(String::from).into_iter().collect());
        page.lines(super::absence::HEADING, super::absence::lines(profile));
        page.lines("Warnings", profile.warnings.iter().map(|warning| printable(warning).into()).collect());
        let twins = twins(profile);
        let sets: HashMap<_, _> = twins.iter().flat_map(|set| set.iter().map(move |it| (*it, set))).collect();
        for at in selection.chosen() {
            let others =
                sets.get(&at.position).copied().into_iter().flatten().filter(|it| **it != at.position);
            let same = others.map(|position| format!("the same hardware as {position}"));
            let parts = [at.position.to_string(), overview::byline(at)].into_iter().chain(same);
            page.blocks
                .push(Block::heading(at, joined(parts.map(|it| Some(it).filter(|it| !it.is_empty())))));
            page.lines("", overview::credit(at).into_iter().collect());
            page.lines("", at.device.merged.iter().flat_map(overview::merged_lines).collect());
            match selection.props {
                [] => page.device(at, selection.badges()),
                props => {
                    let row = |prop: &Prop| vec![prop.label.into(), text::state(at, *prop), prop.name.into()];
                    page.table(Table::new("Properties", &PROPERTY_COLUMNS, props.iter().map(row).collect()));
                }
            }
        }
        for (index, platform) in selection.empty_platforms() {
            let (name, subline) = (
                printable(platform.name()).into(),
                format!("{index}:- · {}", overview::why_platform_is_empty(platform)),
            );
            page.blocks.push(Block::Heading { name, class: None, tags: vec![Tag::NoDevices], subline });
            page.table(
                Table::new(
                    "Platform",
                    &PROPERTY_COLUMNS,
                    platform.properties.iter().map(property_row).collect(),
                )
                .folded(),
            );
        }
        for receipt in &profile.receipts {
            page.blocks.push(Block::Heading {
                name: receipt_title(receipt),
                class: None,
                tags: Vec::new(),
                subline: String::new(),
            });
            page.table(Table::new("Changes", &CHANGE_COLUMNS, change_rows(receipt)));
            page.lines("", unmatched_rules(receipt));
        }
        page
    }

    fn device(&mut self, at: Located, badges: &'static [Badge]) {
        let record = &at.device.properties;
        let verdicts = |badges: &'static [Badge]| {
            badges.iter().map(|badge| (badge.label, badge.verdict(record))).collect()
        };
        self.blocks.push(Block::Badges("", verdicts(badges)));
        let tile = |prop| match record.get(prop) {
            Some(reading) if reading.is_implausible(prop) => reading.describe(prop),
            _ => figure(at.device, prop),
        };
        self.blocks.push(Block::Tiles(HEADLINE.map(|prop| (prop.label, tile(prop))).into()));
        if record.is_at_least(Scope::Device, (3, 0)) == Support::Yes {
            self.blocks.push(Block::Badges("Optional in OpenCL 3", verdicts(OPTIONAL_IN_3)));
        }
        self.table(super::check::finding_table(&crate::check::findings(at)));
        self.results(at.device);
        Panel::ALL.into_iter().for_each(|panel| self.panel(at, panel));
        for (types, lines) in at.device.image_formats.iter().flat_map(sections::image_formats) {
            let rows = lines.into_iter().map(Vec::from).collect();
            self.table(
                Table::new(
                    format!("Image formats for {types}"),
                    &["Order and access", "Channel types"],
                    rows,
                )
                .folded(),
            );
        }
        let limits = sections::limits(at)
            .into_iter()
            .map(|(prop, why)| vec![prop.label.into(), why, prop.name.into()]);
        self.table(Table::new(sections::LIMITS_TITLE, &["Property", "Limit", QUERY], limits.collect()));
        let unread =
            at.device.unread_lines.iter().map(|it| vec![it.line.to_string(), printable(&it.text).into()]);
        self.table(Table::new("Lines not understood", &["Line", "Text"], unread.collect()).folded());
    }

    fn panel(&mut self, at: Located, panel: Panel) {
        let mut summary = sections::summary(at, panel);
        let mut table = Table::new(
            panel.title(),
            &PROPERTY_COLUMNS,
            sections::rows(at, panel).map(property_row).collect(),
        );
        if panel == Panel::Platform {
            let facts = sections::platform_facts(at.profile, at.platform);
            table.rows.extend(facts.into_iter().map(|(label, fact)| vec![label.into(), fact, String::new()]));
        }
        let extensions = if panel == Panel::Extensions {
            sections::device_extensions(&at.device.properties)
        } else {
            Vec::new()
        };
        if !extensions.is_empty() {
            let caveat = panel
                .props()
                .find_map(|prop| at.device.properties.certainty(prop))
                .and_then(Certainty::remark);
            summary = joined([Some(summary), caveat.map(String::from)]);
            let row = |extension: &sections::Extension| {
                let version = extension.version.map(|version| version.to_string()).unwrap_or_default();
                vec![printable(extension.name).into(), version, extension.note.unwrap_or_default().into()]
            };
            table = Table::new(
                panel.title(),
                &["Extension", "Version", "Purpose"],
                extensions.iter().map(row).collect(),
            );
        }
        let folded = !matches!(panel, Panel::Identity | Panel::Compute | Panel::Memory);
        self.table(Table { summary, folded, ..table });
    }
}

fn property_row((prop, reading): (Prop, &Reading)) -> Vec<String> {
    vec![prop.label.into(), reading.describe(prop), prop.name.into()]
}

/// Where the column's device is from, and whether ratios refer to it.
pub fn column_place(comparison: &Comparison, index: usize) -> String {
    let is_baseline = index == comparison.baseline && comparison.columns.len() > 1;
    joined([is_baseline.then(|| "baseline".into()), Some(comparison.columns[index].place())])
}

/// A cell in words, a number with its ratio.
pub fn cell_words(cell: &Cell) -> String {
    match cell.number().and_then(Number::ratio_text) {
        Some(ratio) => format!("{} ({ratio})", cell.describe()),
        None => cell.describe(),
    }
}

/// One line for each of yes, no and unknown that any badge says.
pub fn badge_lines(badges: &[(&str, Verdict)]) -> Vec<(Support, String)> {
    let line = |support: Support| {
        let labels: Vec<&str> =
            badges.iter().filter(|(_, it)| it.support == support).map(|(label, _)| *label).collect();
        (!labels.is_empty()).then(|| (support, labels.join(", ")))
    };
    [Support::Yes, Support::No, Support::Unknown].into_iter().filter_map(line).collect()
}
