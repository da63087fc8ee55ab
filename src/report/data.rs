//! Comparisons and changes as JSON, and the state words that CSV and RDF share with it.

use serde_json::{Value, json};

use crate::catalog::{MetricUnit, Prop};
use crate::compare::{Cell, Changes, Comparison, DeviceChange, Difference, Fate, Quantity, Row, Topic};
use crate::profile::{self, CAVEAT_NAMES, Certainty, Reading};

pub fn cell_state(cell: &Cell) -> &'static str {
    match cell {
        Cell::Yes(_) => "yes",
        Cell::No => "no",
        Cell::Number(_) => "number",
        Cell::Text(_) => "text",
        Cell::Unknown | Cell::NotMeasured => "unknown",
        Cell::Passed => "passed",
        Cell::Skipped(_) => "skipped",
        Cell::Failed(_) => "failed",
        Cell::NotApplicable => "not_applicable",
    }
}

/// `known`, `failed`, or a caveat as profiles spell it.
pub fn reading_state(reading: &Reading) -> &'static str {
    let certainty = match reading {
        Reading::Failed(_) => return "failed",
        Reading::Known(_, Certainty::Partial { .. }) => Certainty::PARTIAL,
        Reading::Known(_, certainty) => *certainty,
    };
    CAVEAT_NAMES.iter().find(|(_, named)| *named == certainty).map_or("known", |(name, _)| name)
}

/// A JSON string's content, or any other value as JSON.
pub fn bare(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// A list's members by registry name; any other value is its own one member.
pub fn items(prop: Prop, value: &profile::Value) -> Vec<String> {
    match (value, value.to_json(prop)) {
        (profile::Value::Versioned(_) | profile::Value::QueueFamilies(_), _) => value.members(prop),
        (_, Value::Array(items)) => items.iter().map(bare).collect(),
        (_, single) => vec![bare(&single)],
    }
}

fn cell(cell: &Cell) -> Value {
    let state = cell_state(cell);
    match cell {
        Cell::Yes(Some(note)) => json!({ "state": state, "note": note }),
        Cell::Text(text) => json!({ "state": state, "text": text }),
        Cell::Failed(error) => json!({ "state": state, "error": error }),
        Cell::Skipped(note) => json!({ "state": state, "note": note }),
        Cell::Number(it) => {
            let mut entry = json!({
                "state": state, "value": it.value.as_f64(), "text": it.text, "approximate": it.approximate,
                "ratio": it.ratio, "best": it.best, "ranked": it.bar.is_some(),
            });
            match &it.value {
                Quantity::Reported(value) => {
                    entry["value"] = json!(value);
                    entry["implausible"] = json!(it.implausible);
                }
                Quantity::Estimated(estimate) => entry["formula"] = json!(estimate.formula),
                Quantity::Measured(measurement) => {
                    entry["spread"] = json!(measurement.spread);
                    entry["marks"] = json!(measurement.marks());
                }
            }
            entry
        }
        _ => json!({ "state": state }),
    }
}

/// A number as programs read it, in its row's unit.
pub fn digits(quantity: &Quantity) -> String {
    if let Quantity::Reported(value) = quantity { value.to_string() } else { quantity.as_f64().to_string() }
}

/// For programs, the estimated and measured rows come last, so that they never move a reported one.
pub fn reported_first(comparison: &Comparison) -> Vec<(Topic, &Row)> {
    let groups = comparison.groups.iter();
    let mut rows: Vec<_> = groups.flat_map(|group| group.rows.iter().map(|row| (group.topic, row))).collect();
    rows.sort_by_key(|(_, row)| row.gauge.is_some());
    rows
}

fn row_head(topic: Topic, row: &Row) -> Value {
    let unit = match row.gauge {
        Some(gauge) => json!(gauge.unit().map(MetricUnit::symbol)),
        None => json!(row.prop.map(|prop| prop.unit)),
    };
    json!({
        "group": topic.title(), "label": row.label, "property": row.prop, "member": row.member, "unit": unit,
        "basis": row.basis(),
    })
}

pub fn comparison(comparison: &Comparison) -> Value {
    let row = |(topic, row): (Topic, &Row)| {
        let mut entry = row_head(topic, row);
        entry["differs"] = row.differs.into();
        entry["cells"] = row.cells.iter().map(cell).collect();
        entry
    };
    let headline = comparison.headline.iter().flat_map(|group| &group.rows);
    json!({
        "format": "clscope-comparison",
        "version": 1,
        "differs": comparison.differs(),
        "baseline": comparison.baseline,
        "devices": comparison.columns,
        "summary": comparison.summary.as_ref().map(|summary| &summary.0),
        "headline": headline.map(|it| row((Topic::Headline, it))).collect::<Value>(),
        "rows": reported_first(comparison).into_iter().map(row).collect::<Value>(),
    })
}

pub fn changes(changes: &Changes) -> Value {
    let difference = |difference: &Difference| {
        let mut entry = row_head(difference.topic, &difference.row);
        entry["change"] = difference.verb().into();
        entry["old"] = cell(difference.before());
        entry["new"] = cell(difference.after());
        entry
    };
    let device = |change: &DeviceChange| {
        let (old, new, paired_by) = match &change.fate {
            Fate::Added => (None, Some(&change.device), None),
            Fate::Removed => (Some(&change.device), None, None),
            Fate::Kept { old, paired_by, .. } => (Some(&**old), Some(&change.device), Some(paired_by)),
        };
        json!({
            "status": change.status().word(),
            "old": old,
            "new": new,
            "paired_by": paired_by,
            "twins": change.twins.iter().map(|twin| twin.position).collect::<Vec<_>>(),
            "differences": change.differences().iter().map(difference).collect::<Value>(),
        })
    };
    json!({
        "format": "clscope-changes",
        "version": 1,
        "differs": changes.any(),
        "old": changes.old_source,
        "new": changes.new_source,
        "devices": changes.devices.iter().map(device).collect::<Value>(),
    })
}
