//! The wording of a receipt: the list of what a tailoring set changed (ACK) or could not change (NACK).

use std::collections::HashSet;

use crate::catalog::Prop;
use crate::json::Document;
use crate::profile::{Caution, Change, Outcome, Receipt, Value};
use crate::tailor::Field;
use crate::text::{printable, shortened};

pub fn receipt_title(receipt: &Receipt) -> String {
    format!("Receipt for {}", printable(&receipt.set))
}

pub const CHANGE_COLUMNS: [&str; 6] = ["Status", "Rule", "Position", "Device", "Field", "Change"];

/// One row of [`CHANGE_COLUMNS`] for each change.
pub fn change_rows(receipt: &Receipt) -> Vec<Vec<String>> {
    let row = |change: &Change| {
        let (status, detail) = status_and_detail(change);
        let detail = remark(change).map(|remark| format!("{detail} ({remark})")).unwrap_or(detail);
        let position = change.position.map_or_else(|| "-".into(), |position| position.to_string());
        let (rule, device) = (format!("rule {}", change.rule), printable(&change.device).into());
        vec![status.into(), rule, position, device, field_label(change), detail]
    };
    receipt.changes.iter().map(row).collect()
}

pub fn status_and_detail(change: &Change) -> (&'static str, String) {
    match (&change.outcome, before_and_after(change)) {
        (Outcome::Nack { reason }, _) => ("NACK", printable(reason).into()),
        (_, values) => ("ACK", values.map(|(old, new)| format!("{old} → {new}")).unwrap_or_default()),
    }
}

pub fn unmatched_rules(receipt: &Receipt) -> Vec<String> {
    receipt.unmatched_rules.iter().map(|rule| format!("Rule {rule} matched no device.")).collect()
}

pub fn field_label(change: &Change) -> String {
    label(&change.field)
}

fn label(key: &str) -> String {
    match (Field::named(key), key) {
        (Ok(field), _) => field.prop().label.into(),
        (_, "hide" | "init") => "Whole device".into(),
        (_, "measurements") => "Measurements".into(),
        (_, other) => printable(other).into(),
    }
}

/// What there is to say of a change beyond its values.
pub fn remark(change: &Change) -> Option<String> {
    let caution = caution_remark(change).map(|remark| format!("caution: {remark}"));
    follows_remark(change).into_iter().chain(caution).reduce(|first, second| format!("{first}; {second}"))
}

/// `follows Global memory`, for a change that no rule named.
pub fn follows_remark(change: &Change) -> Option<String> {
    change.follows.as_deref().map(|leader| format!("follows {}", label(leader)))
}

/// `the hardware has 2 GiB`, for an override that claims more.
pub fn caution_remark(change: &Change) -> Option<String> {
    Some(match change.caution.as_ref()? {
        Caution::Exceeds { hardware: serde_json::Value::Null } => "the hardware has no such property".into(),
        Caution::Exceeds { hardware } => format!("the hardware has {}", shown(property(change), hardware)),
        Caution::Adds { members } => {
            format!("the hardware lacks {}", printable(&shortened(&members.join(", "), 200)))
        }
        Caution::NewerVersion { hardware } => format!("the hardware has version {}", printable(hardware)),
        Caution::Other(_) => "this may be more than the hardware has".into(),
    })
}

/// The old and the new value of an ACK. Of a list, only the members that differ.
pub fn before_and_after(change: &Change) -> Option<(String, String)> {
    let Outcome::Ack { old, new } = &change.outcome else { return None };
    let prop = property(change);
    let members = |json| match typed(prop, json)? {
        list @ (Value::Words(_) | Value::Versioned(_)) => Some(list.members(prop?)),
        _ => None,
    };
    let (Some(old), Some(new)) = (members(old), members(new)) else {
        return Some((shown(prop, old), shown(prop, new)));
    };
    let only_in = |list: &[String], other: &[String]| {
        let other: HashSet<&String> = other.iter().collect();
        let words: Vec<&str> = list.iter().filter(|word| !other.contains(word)).map(String::as_str).collect();
        (!words.is_empty()).then(|| words.join(", "))
    };
    Some(match (only_in(&old, &new), only_in(&new, &old)) {
        (None, None) => ("the same list".into(), "the same list".into()),
        (removed, added) => (removed.unwrap_or("absent".into()), added.unwrap_or("removed".into())),
    })
}

fn property(change: &Change) -> Option<Prop> {
    match Field::named(&change.field) {
        Ok(Field::Property(prop)) => Some(prop),
        _ => None,
    }
}

fn typed(prop: Option<Prop>, json: &serde_json::Value) -> Option<Value> {
    Value::from_json(prop?, Document::parse(&json.to_string()).ok()?.root()).ok()
}

fn shown(prop: Option<Prop>, json: &serde_json::Value) -> String {
    match (typed(prop, json).zip(prop), json) {
        (Some((value, prop)), _) => value.human(prop),
        (_, serde_json::Value::Null) => "unknown".into(),
        (_, serde_json::Value::String(text)) => printable(text).into(),
        (_, other) => other.to_string(),
    }
}
