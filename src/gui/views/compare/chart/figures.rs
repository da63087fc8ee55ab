//! What the chart holds: the bars of each chosen figure, and the summary of the baseline and one rival.

use std::collections::{HashMap, HashSet};

use crate::catalog::{Better, Metric, Unit};
use crate::compare::{Cell, Column, Comparison, Gauge, Number, Quantity, Row, meanings_of_marks};
use crate::gui::views::compare::compared::Compared;
use crate::gui::views::compare::summary::Duel;
use crate::gui::widgets::Bar;
use crate::gui::workspace::DeviceKey;
use crate::profile::bracketed;
use crate::profile::display::quantity;
use crate::text::{counted, shortened};

pub const MOST_FIGURES: usize = 12;
/// In one panel. A picture of more would be too tall to open.
const MOST_BARS: usize = 100;
/// A log scale is used once the largest amount is this many times the smallest.
const LOG_FROM_RATIO: f64 = 32.0;
/// More devices than this without the figure are named in a footnote, and do not take a row each.
const MOST_UNKNOWN_ROWS: usize = 3;
const LONGEST_NOTE: usize = 14;

pub struct Chart {
    pub title: String,
    pub caption: String,
    pub panels: Vec<Panel>,
    pub duel: Option<Duel>,
    pub remarks: Vec<String>,
    /// Each figure that could be charted: its name in the settings, and its label.
    pub choices: Vec<(String, String)>,
}

pub struct Panel {
    pub title: String,
    pub remark: &'static str,
    pub better: Better,
    /// Sorted.
    pub bars: Vec<Bar>,
    /// The device behind each bar.
    pub devices: Vec<DeviceKey>,
    /// Names the devices that have no bar here, or counts them. May be empty.
    pub footnote: String,
}

/// The rows that are one amount for each device, by their names in the settings.
fn figures(comparison: &Comparison) -> Vec<(String, &Row)> {
    let name = |row: &Row| match (row.gauge, row.prop, &row.member) {
        (Some(gauge), ..) => gauge.unit().map(|_| gauge.key()),
        (_, Some(prop), None)
            if prop.better != Better::Neither && ![Unit::Hex, Unit::Version].contains(&prop.unit) =>
        {
            Some(prop.name.into())
        }
        _ => None,
    };
    let fp32 = comparison.fp32().map(|row| (Gauge::MixedFp32.key(), row));
    let all = fp32.into_iter().chain(comparison.rows().filter_map(|row| Some((name(row)?, row))));
    all.filter(|(_, row)| row.cells.iter().any(|cell| cell.number().is_some())).collect()
}

impl Chart {
    pub fn new(compared: &Compared, charted: &[String], may_be_log: bool, rival: Option<DeviceKey>) -> Self {
        let comparison = &compared.comparison;
        let (figures, blanks) = (figures(comparison), blank_bars(comparison));
        let chosen = charted.iter().filter_map(|name| Some(figures.iter().find(|(own, _)| own == name)?.1));
        let rows: Vec<&Row> = chosen.take(MOST_FIGURES).collect();
        let panels: Vec<Panel> =
            rows.iter().map(|row| Panel::new(compared, row, &blanks, may_be_log)).collect();
        let baseline = comparison.columns.get(comparison.baseline).filter(|_| comparison.columns.len() > 1);
        let has_estimates = panels.iter().flat_map(|panel| &panel.bars).any(|bar| bar.estimated);
        let caption = [
            baseline.map(|column| format!("Baseline: {}.", column.marked_name())),
            has_estimates.then(|| "Dashed bars are estimated from the device's own figures.".into()),
        ];
        let choice = |(name, row): &(String, &Row)| match *name == Gauge::MixedFp32.key() {
            true => (name.clone(), format!("{} (measured, else estimated)", Metric::Fp32.label)),
            false => (name.clone(), row.label.clone()),
        };
        Self {
            title: counted(compared.devices.0.len(), "device"),
            caption: caption.into_iter().flatten().collect::<Vec<_>>().join(" "),
            duel: duel(compared, rival),
            remarks: meanings_of_marks(rows.iter().copied()),
            choices: figures.iter().map(choice).collect(),
            panels,
        }
    }
}

/// The baseline against `rival`, or else against the first other column.
fn duel(compared: &Compared, rival: Option<DeviceKey>) -> Option<Duel> {
    let baseline = compared.comparison.baseline;
    let mut others = (0..compared.members.len()).filter(|column| *column != baseline);
    let rival =
        others.clone().find(|column| Some(compared.key(*column)) == rival).or_else(|| others.next())?;
    // They are compared afresh, since what is ranked depends on who takes part.
    let (all, members) = (compared.devices.labelled(), &compared.members);
    let pair: Vec<_> = members[baseline].iter().chain(&members[rival]).map(|index| all[*index]).collect();
    Duel::of(&Comparison::in_order(&pair, 0, pair.len() > 2).ok()?.0)
}

/// For each column, a bar with all but its value.
fn blank_bars(comparison: &Comparison) -> Vec<Bar> {
    let (mut by_name, mut by_source) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
    for column in &comparison.columns {
        *by_name.entry(column.marked_name()).or_default() += 1;
        *by_source.entry((column.marked_name(), &column.source)).or_default() += 1;
    }
    let note = |column: &Column| {
        let (namesakes, in_its_source) =
            (by_name[&column.marked_name()], by_source[&(column.marked_name(), &column.source)]);
        let parts = [
            (column.count() > 1).then(|| format!("× {}", column.count())),
            (namesakes > in_its_source).then(|| end_of_stem(&column.source)),
            (in_its_source > 1).then(|| column.position.to_string()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    let bar = |(index, column): (usize, &Column)| Bar {
        label: column.display_name.clone(),
        note: note(column),
        marks: column.marks.clone(),
        highlighted: index == comparison.baseline,
        detail: format!("{}\n{}", column.subline, column.place()),
        ..Bar::default()
    };
    comparison.columns.iter().enumerate().map(bar).collect()
}

/// Files of one kind mostly differ at the ends of their names, as `node07.json` does from `node08.json`.
fn end_of_stem(source: &str) -> String {
    let stem = source.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map_or(source, |(stem, _)| stem);
    match stem.char_indices().nth_back(LONGEST_NOTE) {
        Some((start, _)) => {
            let end = &stem[start..];
            format!(
                "…{}",
                end.split_once(['-', '_', ' ', '/'])
                    .filter(|(_, rest)| rest.len() > 4)
                    .map_or(end, |it| it.1)
            )
        }
        None => stem.into(),
    }
}

impl Panel {
    fn new(compared: &Compared, row: &Row, blanks: &[Bar], may_be_log: bool) -> Self {
        let amount = |cell: &Cell| cell.number().filter(|it| it.bar.is_some()).map(|it| it.value.as_f64());
        let amounts = || row.cells.iter().filter_map(amount).filter(|amount| *amount > 0.0);
        let least = amounts().reduce(f64::min);
        let log_from = least.filter(|least| may_be_log && amounts().any(|it| it / least >= LOG_FROM_RATIO));
        let bar = |(cell, blank): (&Cell, &Bar)| {
            let text = match cell {
                // The table spells out sizes that differ by a few bytes, which bars cannot show.
                Cell::Number(
                    number @ Number { value: Quantity::Reported(value), approximate: false, .. },
                ) if let Some(prop) = row.prop => quantity(*value, prop.unit) + &bracketed(&number.marks()),
                Cell::Number(number) => number.marked_text(),
                Cell::Unknown => "not known".into(),
                other => other.text().into(),
            };
            let aside = cell.number().and_then(|number| number.aside());
            Bar {
                value: amount(cell).map(|it| log_from.map_or(it, |least| (2.0 * it / least).log2().max(0.0))),
                text,
                estimated: cell.number().is_some_and(|number| number.is_estimate()),
                detail: aside.map_or(blank.detail.clone(), |aside| format!("{aside}\n{}", blank.detail)),
                ..blank.clone()
            }
        };
        let mut bars: Vec<(usize, Bar)> = row.cells.iter().zip(blanks).map(bar).enumerate().collect();
        bars.sort_by(|(_, a), (_, b)| a.order(b, row.better()));
        let unknown = fold_unknown(&mut bars, row);
        let left_out = (bars.len() > MOST_BARS)
            .then(|| format!("And {}.", counted(bars.len() - MOST_BARS, "more device")));
        let footnote = left_out.into_iter().chain(unknown).collect::<Vec<_>>().join(" ");
        // The baseline stays in view, however far behind it is.
        if let Some(rank) = bars.iter().position(|(_, bar)| bar.highlighted).filter(|rank| *rank >= MOST_BARS)
        {
            bars.swap(MOST_BARS - 1, rank);
        }
        let (devices, bars) =
            bars.into_iter().take(MOST_BARS).map(|(column, bar)| (compared.key(column), bar)).unzip();
        let remark = match (log_from, row.better()) {
            _ if row.is_unranked() => "not ranked across architectures",
            (Some(_), Better::Less) => "log scale · less is better",
            (Some(_), _) => "log scale",
            (None, Better::Less) => "less is better",
            (None, _) => "",
        };
        Self { title: row.label.clone(), remark, better: row.better(), bars, devices, footnote }
    }
}

/// Where many devices lack the figure, takes their rows out and gives a sentence that names them. The baseline stays.
fn fold_unknown(bars: &mut Vec<(usize, Bar)>, row: &Row) -> Option<String> {
    let is_unknown = |(column, bar): &(usize, Bar)| {
        !bar.highlighted && matches!(row.cells[*column], Cell::Unknown | Cell::NotMeasured)
    };
    bars.iter().filter(|it| is_unknown(it)).nth(MOST_UNKNOWN_ROWS)?;
    let unknown: Vec<_> = bars.extract_if(.., |it| is_unknown(it)).collect();
    let name = |(_, bar): &(usize, Bar)| shortened(&bar.label, 80).into_owned() + &bracketed(&bar.marks);
    let mut seen = HashSet::new();
    let names: Vec<String> = unknown.iter().map(name).filter(|name| seen.insert(name.clone())).collect();
    let end = if names.len() > MOST_BARS { ", …" } else { "." };
    let (why, count) = (&unknown[0].1.text, counted(unknown.len(), "device"));
    Some(format!("For {count} it is {why}: {}{end}", names[..names.len().min(MOST_BARS)].join(", ")))
}
