//! CSV for spreadsheets: numbers bare, in the unit that a column of its own names.

use serde_json::json;

use super::Selection;
use super::check::FINDINGS_TITLE;
use super::data::{bare, digits, items, reading_state, reported_first};
use super::measured::{curve, detail};
use super::receipt::{field_label, receipt_title, remark, status_and_detail, unmatched_rules};
use crate::catalog::{Metric, MetricUnit, Prop, Unit};
use crate::compare::{Cell, Changes, Column, Comparison, Fate, Gauge, Quantity, Row, Topic};
use crate::profile::display::bytes;
use crate::profile::{Located, Mark, Reading, Receipt, Support, access_words, bracketed};
use crate::text::{joined, printable};

pub(super) fn write(records: Vec<Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for record in records {
        writer
            .write_record(record.iter().map(|field| inert(field)))
            .expect("every record is as long as the header");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail")).into()
}

/// A spreadsheet runs a field that starts like a formula, quoted or not, unless an apostrophe leads.
fn inert(field: &str) -> String {
    let field = printable(field);
    if field.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{field}") } else { field.into() }
}

pub(super) fn record<const N: usize>(fields: [&str; N]) -> Vec<String> {
    fields.map(String::from).into()
}

fn unit(prop: Prop) -> String {
    if prop.unit == Unit::Plain { String::new() } else { bare(&json!(prop.unit)) }
}

pub fn selection(selection: Selection) -> String {
    let mut records = vec![record([
        "position", "device", "marks", "group", "label", "property", "state", "value", "unit", "note",
    ])];
    for at in selection.chosen() {
        let device =
            record([&at.position.to_string(), at.device.name(), &Mark::words(&at.marks()).join("; ")]);
        let mut add = |fields: [&str; 7]| records.push([device.clone(), record(fields)].concat());
        for badge in selection.badges() {
            let verdict = badge.verdict(&at.device.properties);
            let state = if verdict.support == Support::Unknown { "unknown" } else { "known" };
            add([
                Topic::Capabilities.title(),
                badge.label,
                "",
                state,
                verdict.support.word(),
                "",
                &verdict.reason,
            ]);
        }
        // Findings leave the property column empty, so that a script which filters by property skips them.
        for it in selection.findings(at) {
            let (value, note) = (format!("{}: {}", it.prop.name, it.sentence()), it.grounds());
            add([FINDINGS_TITLE, it.id, "", it.severity.word(), &value, "", &note]);
        }
        for (prop, reading) in selection.readings(at) {
            let limit = at.device.merged.as_ref().and_then(|merged| merged.explain(prop));
            let (value, note) = match reading {
                Reading::Failed(failure) => (String::new(), failure.to_string()),
                Reading::Known(value, _) => (items(prop, value).join("; "), limit.unwrap_or_default()),
            };
            add([
                prop.panel.title(),
                prop.label,
                prop.name,
                reading_state(reading),
                &value,
                &unit(prop),
                &note,
            ]);
        }
        for (format, access) in selection.image_formats(at.device).iter().flat_map(|formats| formats.iter()) {
            add([
                Topic::ImageFormats.title(),
                &format.label(),
                &format.name(),
                "known",
                &access_words(access),
                "",
                "",
            ]);
        }
        records.extend(selection.results(at.device).iter().flat_map(|row| result(at, row)));
    }
    records
        .extend(selection.profile.receipts.iter().filter(|_| selection.props.is_empty()).flat_map(receipt));
    write(records)
}

/// The record of an estimate, a figure or a self-test, and one for each point of a figure's curve.
fn result(at: Located, row: &Row) -> Vec<Vec<String>> {
    let (Some(gauge), cell) = (row.gauge, &row.cells[0]) else { return Vec::new() };
    let (position, number) = (at.position.to_string(), cell.number());
    let mut marks = Mark::words(&at.marks());
    let own: Vec<_> = number.iter().flat_map(|it| it.marks()).filter(|mark| !marks.contains(mark)).collect();
    marks.extend(own);
    let (marks, unit) = (marks.join("; "), gauge.unit().map_or("", MetricUnit::symbol));
    let state = if number.is_some() { gauge.basis() } else { cell.text() };
    let line = |label: &str, key: &str, value: &str, note: &str| {
        record([
            &position,
            at.device.name(),
            &marks,
            gauge.topic().title(),
            label,
            key,
            state,
            value,
            unit,
            note,
        ])
    };
    let spread = number.filter(|_| gauge != Gauge::Estimate).and_then(|number| number.aside());
    let note = joined([spread, Some(detail(at.device, gauge)).filter(|detail| !detail.is_empty())]);
    let value = number.map(|number| digits(&number.value)).unwrap_or_default();
    let points = curve(&at.device.measured).iter().filter(|_| gauge == Gauge::Figure(Metric::MemoryLatency));
    let points = points.map(|point| {
        let (label, key) = (format!("{}: {}", row.label, bytes(point.bytes)), gauge.key());
        line(&label, &format!("{key}.{}", point.bytes), &point.value.to_string(), "")
    });
    [line(&row.label, &gauge.key(), &value, &note)].into_iter().chain(points).collect()
}

/// A receipt's rows. They leave position and property empty, so that a script which filters by those skips
/// them.
fn receipt(receipt: &Receipt) -> Vec<Vec<String>> {
    let title = receipt_title(receipt);
    let changes = receipt.changes.iter().map(|change| {
        let ((status, detail), note) = (status_and_detail(change), remark(change).unwrap_or_default());
        record(["", &change.device, "", &title, &field_label(change), "", status, &detail, "", &note])
    });
    let unmatched = |line: String| record(["", "", "", &title, "", "", "", "", "", &line]);
    changes.chain(unmatched_rules(receipt).into_iter().map(unmatched)).collect()
}

const ROW_COLUMNS: [&str; 5] = ["group", "label", "property", "member", "unit"];

fn row_fields(topic: Topic, row: &Row) -> Vec<String> {
    let (name, unit) = row.prop.map(|prop| (prop.name, unit(prop))).unwrap_or_default();
    let unit = row.gauge.and_then(Gauge::unit).map_or(unit.as_str(), |unit| unit.symbol());
    record([topic.title(), &row.label, name, row.member.as_deref().unwrap_or_default(), unit])
}

fn cell(cell: &Cell) -> String {
    match cell {
        Cell::Number(number) => {
            // An estimate's whole row says what it is, so it stays a number that a spreadsheet can use.
            let is_rounded = number.approximate && matches!(number.value, Quantity::Reported(_));
            // Nothing is ranked here, so an implausible figure stays a plain number too.
            let marks = if number.implausible { String::new() } else { bracketed(&number.marks()) };
            format!("{}{}{marks}", if is_rounded { "≈ " } else { "" }, digits(&number.value))
        }
        other => other.describe(),
    }
}

pub fn comparison(comparison: &Comparison) -> String {
    let titles = comparison
        .columns
        .iter()
        .map(|column: &Column| format!("{}{} ({})", column.name, bracketed(&column.marks), column.place()));
    let mut records = vec![[record(ROW_COLUMNS), record(["differs"]), titles.collect()].concat()];
    for (topic, row) in reported_first(comparison) {
        let cells = row.cells.iter().map(cell).collect();
        records.push([row_fields(topic, row), vec![row.differs.to_string()], cells].concat());
    }
    write(records)
}

pub fn changes(changes: &Changes) -> String {
    let header = [
        record(["position", "device", "marks", "status"]),
        record(ROW_COLUMNS),
        record(["change", "old", "new"]),
    ]
    .concat();
    let (width, mut records) = (header.len(), vec![header]);
    for change in &changes.devices {
        let mut marks: Vec<String> = change.device.marks.iter().map(Mark::to_string).collect();
        if let Fate::Kept { old, .. } = &change.fate {
            marks.extend(
                old.marks
                    .iter()
                    .filter(|mark| !change.device.marks.contains(mark))
                    .map(|mark| format!("was {mark}")),
            );
        }
        let mut device = record([
            &change.device.position.to_string(),
            &change.device.name,
            &marks.join("; "),
            change.status().word(),
        ]);
        for it in change.differences() {
            let values = vec![it.verb().into(), cell(it.before()), cell(it.after())];
            records.push([device.clone(), row_fields(it.topic, &it.row), values].concat());
        }
        if change.differences().is_empty() {
            device.resize(width, String::new());
            records.push(device);
        }
    }
    write(records)
}
