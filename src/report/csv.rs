//! CSV for spreadsheets: numbers bare, in the unit that a column of its own names.

use serde_json::json;

use super::Selection;
use super::check::FINDINGS_TITLE;
use super::data::{bare, items, reading_state};
use super::receipt::{field_label, receipt_title, remark, status_and_detail, unmatched_rules};
use crate::catalog::{Prop, Unit};
use crate::compare::{Cell, Changes, Column, Comparison, Fate, Row, Topic};
use crate::profile::{Mark, Reading, Receipt, Support, access_words};
use crate::text::printable;

fn write(records: Vec<Vec<String>>) -> String {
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

fn record<const N: usize>(fields: [&str; N]) -> Vec<String> {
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
    }
    records
        .extend(selection.profile.receipts.iter().filter(|_| selection.props.is_empty()).flat_map(receipt));
    write(records)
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
    record([topic.title(), &row.label, name, row.member.as_deref().unwrap_or_default(), &unit])
}

fn cell(cell: &Cell) -> String {
    match cell {
        Cell::Number(number) if number.approximate => format!("≈ {}", number.value),
        Cell::Number(number) => number.value.to_string(),
        other => other.describe(),
    }
}

pub fn comparison(comparison: &Comparison) -> String {
    let titles = comparison
        .columns
        .iter()
        .map(|column: &Column| format!("{} ({})", column.marked_name(), column.place()));
    let mut records = vec![[record(ROW_COLUMNS), record(["differs"]), titles.collect()].concat()];
    for group in &comparison.groups {
        for row in &group.rows {
            records.push(
                [
                    row_fields(group.topic, row),
                    vec![row.differs.to_string()],
                    row.cells.iter().map(cell).collect(),
                ]
                .concat(),
            );
        }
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
