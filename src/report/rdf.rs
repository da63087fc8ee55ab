//! Writes reports as RDF/XML, in three parts: what was sensed, what was reasoned from it, and what was acted on.
//!
//! This module decides what a report says, as a tree of nodes. `rdf_xml` writes the tree.

use std::collections::HashSet;

use serde_json::json;

use super::Selection;
use super::data::{bare, cell_state, digits, items, reading_state};
use super::measured::{curve, detail};
use super::rdf_xml::Node;
use super::receipt::caution_remark;
use crate::catalog::{Metric, MetricUnit};
use crate::compare::{Cell, Changes, Column, Comparison, Fate, Gauge, Quantity, Row, Topic};
use crate::fleet::{self, Fleet};
use crate::profile::{Change, Located, Mark, Outcome, Reading, Receipt, Value, access_words};

#[derive(Default)]
struct Report<'a> {
    head: Node,
    devices: usize,
    sensed: Node,
    reasoned: Node,
    receipts: Vec<&'a Receipt>,
    /// The lists of receipts that were looked at. Columns of one profile share one.
    seen: HashSet<*const [Receipt]>,
}

impl<'a> Report<'a> {
    /// Adds a device, and gives the number by which other nodes link to it.
    fn device(&mut self, column: &Column) -> usize {
        let node = (Node::default().text("name", &column.name))
            .texts("source", Some(&column.source).filter(|source| !source.is_empty()))
            .text("position", &column.position.to_string())
            .texts("class", column.class.map(|class| class.to_string()))
            .typed("tailored", "boolean", column.marks.contains(&Mark::Tailored))
            .texts("mark", Mark::words(&column.marks))
            .texts("standsFor", column.cluster.iter().flat_map(|peers| &peers.members));
        self.head.add_device(self.devices, node);
        self.devices += 1;
        self.devices - 1
    }

    /// Adds a device with its receipts. Devices of one profile share those, so each is kept once.
    fn column(&mut self, column: &'a Column) -> usize {
        if self.seen.insert(&raw const *column.receipts) {
            let fresh: Vec<&Receipt> =
                column.receipts.iter().filter(|receipt| !self.receipts.contains(receipt)).collect();
            self.receipts.extend(fresh);
        }
        self.device(column)
    }

    fn cell(&mut self, device: usize, topic: Topic, row: &Row, cell: &Cell) {
        if let Some(gauge) = row.gauge {
            return self.result(gauge, cell, Node::about(device));
        }
        if topic == Topic::Capabilities {
            return self.reasoned.add(
                "badge",
                "Badge",
                Node::about(device).text("label", &row.label).text("verdict", cell.text()),
            );
        }
        let node =
            row_node(Node::about(device), row).text("state", cell_state(cell)).text("text", &cell.describe());
        let node = match cell {
            Cell::Number(it) => node.typed("value", "integer", digits(&it.value)).typed(
                "approximate",
                "boolean",
                it.approximate,
            ),
            _ => node,
        };
        self.sensed.add("reading", "Reading", node);
    }

    /// Figures and self-tests were sensed, though no driver reported them. An estimate was reasoned.
    fn result(&mut self, gauge: Gauge, cell: &Cell, node: Node) {
        if matches!(cell, Cell::Unknown | Cell::NotMeasured) {
            return;
        }
        let node = (node.text("member", &gauge.key()).text("label", &gauge.label()))
            .text("state", cell_state(cell))
            .text("text", &cell.describe())
            .texts("unit", gauge.unit().map(MetricUnit::symbol));
        let quantity = cell.number().map(|number| &number.value);
        let node = quantity.iter().fold(node, |node, it| node.typed("value", "double", digits(it)));
        match (gauge, quantity) {
            (Gauge::Test(_), _) => self.sensed.add("selfTest", "SelfTest", node),
            (_, Some(Quantity::Estimated(estimate))) => {
                self.reasoned.add("estimate", "Estimate", node.text("formula", &estimate.formula))
            }
            (_, Some(Quantity::Measured(it))) => {
                let node = it.spread.iter().fold(node, |node, spread| node.typed("spread", "double", spread));
                self.sensed.add("measurement", "Measurement", node.texts("mark", it.marks()))
            }
            _ => self.sensed.add("measurement", "Measurement", node),
        }
    }

    fn finding(&mut self, kind: &str, node: Node) {
        self.reasoned.add("finding", "Finding", node.text("kind", kind));
    }

    fn finish(self, subject: &str) -> String {
        let mut acted_on = Node::default();
        for receipt in self.receipts {
            let mut node = Node::default().text("set", &receipt.set);
            receipt.changes.iter().for_each(|change| node.add("change", "Change", change_node(change)));
            let node = receipt
                .unmatched_rules
                .iter()
                .fold(node, |node, rule| node.typed("unmatchedRule", "integer", rule));
            acted_on.add("receipt", "Receipt", node);
        }
        let mut report = Node::default().text("subject", subject);
        report.append(self.head);
        report.add("sensed", "Sensed", self.sensed);
        report.add("reasoned", "Reasoned", self.reasoned);
        report.add("actedOn", "ActedOn", acted_on);
        report.document()
    }
}

fn row_node(node: Node, row: &Row) -> Node {
    node.texts("property", row.prop.map(|prop| prop.name))
        .texts("member", &row.member)
        .text("label", &row.label)
}

fn change_node(change: &Change) -> Node {
    let node = (Node::default().typed("rule", "integer", change.rule))
        .texts("position", change.position.map(|position| position.to_string()))
        .text("deviceName", &change.device)
        .text("field", &change.field)
        .texts("follows", &change.follows)
        .texts("caution", caution_remark(change));
    let node = if change.abridged { node.typed("abridged", "boolean", true) } else { node };
    let known = |value: &serde_json::Value| (!value.is_null()).then(|| bare(value));
    match &change.outcome {
        Outcome::Ack { old, new } => {
            node.text("status", "ACK").texts("old", known(old)).texts("new", known(new))
        }
        Outcome::Nack { reason } => node.text("status", "NACK").text("reason", reason),
    }
}

pub fn selection(selection: Selection) -> String {
    let profile = selection.profile;
    let head = Node::default().texts("name", &profile.name);
    let mut report = Report { head, receipts: profile.receipts.iter().collect(), ..Report::default() };
    for at in selection.chosen() {
        let device = report.device(&Column::new(("", at)));
        sense(&mut report.sensed, selection, at, device);
        for row in selection.results(at.device) {
            row.gauge
                .into_iter()
                .for_each(|it| report.result(it, &row.cells[0], circumstances(at, it, device)));
        }
        for badge in selection.badges() {
            let verdict = badge.verdict(&at.device.properties);
            let node = Node::about(device).text("label", badge.label).text("verdict", verdict.support.word());
            report.reasoned.add("badge", "Badge", node.text("reason", &verdict.reason));
        }
        for it in selection.findings(at) {
            let node = (Node::about(device).text("id", it.id).text("property", it.prop.name))
                .text("text", &it.value)
                .text("required", &it.required)
                .text("citation", &it.grounds());
            report.finding(it.severity.word(), node);
        }
        let Some(merged) = &at.device.merged else { continue };
        let all_names = merged.device_names();
        for (prop, limit) in &merged.limits.known {
            let names =
                |indexes: &[usize]| indexes.iter().filter_map(|it| all_names.get(*it)).collect::<Vec<_>>();
            let node = Node::about(device).text("property", prop.name).texts("setBy", names(&limit.set_by));
            report.finding("limit", node.texts("unknownFor", names(&limit.unknown_for)));
        }
    }
    for warning in &profile.warnings {
        report.finding("warning", Node::default().text("text", warning));
    }
    report.finish("profile")
}

/// What a profile knows of a result beyond its cell.
fn circumstances(at: Located, gauge: Gauge, device: usize) -> Node {
    let measured = &at.device.measured;
    let mut node = Node::about(device);
    if gauge == Gauge::Estimate {
        return node;
    }
    for point in curve(measured).iter().filter(|_| gauge == Gauge::Figure(Metric::MemoryLatency)) {
        let point =
            Node::default().typed("bytes", "integer", point.bytes).typed("value", "double", point.value);
        node.add("point", "Point", point);
    }
    let run = measured.run.as_ref();
    let node =
        run.and_then(|run| run.time).iter().fold(node, |node, time| node.typed("time", "dateTime", time));
    node.texts("program", run.and_then(|run| run.program.as_ref()))
        .texts("detail", Some(detail(at.device, gauge)).filter(|detail| !detail.is_empty()))
}

fn sense<'a>(sensed: &mut Node, selection: Selection<'a>, at: Located<'a>, device: usize) {
    for (prop, reading) in selection.readings(at) {
        let node = Node::about(device)
            .text("property", prop.name)
            .text("label", prop.label)
            .text("state", reading_state(reading));
        let node = match reading {
            Reading::Failed(failure) => node.text("error", &failure.to_string()),
            Reading::Known(Value::Bool(yes), _) => node.typed("value", "boolean", yes),
            Reading::Known(Value::Int(number), _) => {
                node.typed("value", "integer", number).text("unit", &bare(&json!(prop.unit)))
            }
            // RDF does not order repeated values, so a list of sizes is written as one.
            Reading::Known(value @ Value::Ints(_), _) => node.text("value", &items(prop, value).join(" ")),
            Reading::Known(value, _) => node.texts("value", items(prop, value)),
        };
        sensed.add("reading", "Reading", node);
    }
    for (format, access) in selection.image_formats(at.device).iter().flat_map(|formats| formats.iter()) {
        let node = Node::about(device).text("member", &format.name()).text("access", &access_words(access));
        sensed.add("imageFormat", "ImageFormat", node);
    }
}

pub fn comparison(comparison: &Comparison) -> String {
    let mut report = Report::default();
    let devices: Vec<usize> = comparison.columns.iter().map(|column| report.column(column)).collect();
    for group in &comparison.groups {
        for row in &group.rows {
            devices
                .iter()
                .zip(&row.cells)
                .for_each(|(device, cell)| report.cell(*device, group.topic, row, cell));
            if row.differs {
                report.finding("difference", row_node(Node::default(), row));
            }
        }
    }
    for remark in comparison.remarks() {
        report.finding("remark", Node::default().text("text", &remark));
    }
    report.finish("comparison")
}

pub fn changes(changes: &Changes) -> String {
    let mut report = Report::default();
    for change in &changes.devices {
        let device = report.column(&change.device);
        let mut fate = Node::about(device).text("status", change.status().word());
        if let Fate::Kept { old, paired_by, differences } = &change.fate {
            let old = report.column(old);
            fate = fate.link("was", old).text("pairedBy", &bare(&json!(paired_by)));
            for it in differences {
                report.cell(old, it.topic, &it.row, it.before());
                report.cell(device, it.topic, &it.row, it.after());
                let node = row_node(Node::about(device), &it.row).text("status", it.verb());
                report.finding("difference", node);
            }
        }
        report.finding("device", fate);
    }
    report.finish("changes")
}

pub fn fleet(fleet: &Fleet) -> String {
    let mut report = Report::default();
    for it in &fleet.machines {
        let node =
            Node::default().text("host", &it.host).text("source", &it.source).texts("text", &it.devices);
        let node = it.time.iter().fold(node, |node, time| node.typed("time", "dateTime", time));
        report.sensed.add("machine", "Machine", node);
        for reason in &it.reasons {
            let node = Node::default().text("host", &it.host).text("status", &bare(&json!(reason.concern)));
            let positions = reason.devices.iter().map(ToString::to_string);
            report.finding("odd", node.text("text", &reason.text).texts("position", positions));
        }
    }
    for group in &fleet.groups {
        let hosts = group.members.iter().map(|index| &fleet.machines[*index].host);
        report.finding("group", Node::default().texts("host", hosts).text("text", &group.description));
    }
    fleet.passed_over.iter().for_each(|why| report.finding("warning", Node::default().text("text", why)));
    report.finish("fleet")
}

pub fn fleet_changes(changes: &fleet::Changes) -> String {
    let mut report = Report::default();
    for it in &changes.entries {
        let node = Node::default().texts("host", &it.machines).text("status", it.fate.word());
        report.finding("machine", node.texts("text", &it.lines));
    }
    report.finish("fleet changes")
}
