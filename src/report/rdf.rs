//! RDF/XML in three parts: what was sensed, what was reasoned from it, and what was acted on.

use html_escape::encode_text;
use serde_json::json;

use super::Selection;
use super::data::{bare, cell_state, items, reading_state};
use super::html::spell_noncharacters;
use super::receipt::caution_remark;
use crate::compare::{Cell, Changes, Column, Comparison, Fate, Row, Topic};
use crate::profile::{Change, Located, Mark, Outcome, Reading, Receipt, Value, access_words};
use crate::text::printable;

const NAMESPACE: &str = "urn:clscope:report:1#";
const XSD: &str = "http://www.w3.org/2001/XMLSchema#";

/// The property elements of one blank node.
#[derive(Default)]
struct Node(Vec<String>);

impl Node {
    fn text(mut self, predicate: &str, text: &str) -> Self {
        let text = spell_noncharacters(&printable(text));
        self.0.push(format!("<{predicate}>{}</{predicate}>", encode_text(&text)));
        self
    }

    fn texts(self, predicate: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        texts.into_iter().fold(self, |node, text| node.text(predicate, text.as_ref()))
    }

    fn typed(mut self, predicate: &str, datatype: &str, value: impl std::fmt::Display) -> Self {
        self.0.push(format!("<{predicate} rdf:datatype=\"{XSD}{datatype}\">{value}</{predicate}>"));
        self
    }

    fn link(mut self, predicate: &str, device: usize) -> Self {
        self.0.push(format!("<{predicate} rdf:nodeID=\"device{device}\"/>"));
        self
    }

    fn about(device: usize) -> Self {
        Self::default().link("of", device)
    }

    fn add(&mut self, predicate: &str, class: &str, child: Self) {
        self.nest(predicate, class, "", child);
    }

    fn nest(&mut self, predicate: &str, class: &str, attributes: &str, child: Self) {
        self.0.push(format!("<{predicate}><{class}{attributes}>"));
        self.0.extend(child.0.into_iter().map(|line| format!("  {line}")));
        self.0.push(format!("</{class}></{predicate}>"));
    }
}

#[derive(Default)]
struct Report<'a> {
    head: Node,
    devices: usize,
    sensed: Node,
    reasoned: Node,
    receipts: Vec<&'a Receipt>,
}

impl<'a> Report<'a> {
    /// Gives the number that the parts refer to it by.
    fn device(&mut self, column: &Column) -> usize {
        let node = (Node::default().text("name", &column.name))
            .texts("source", Some(&column.source).filter(|source| !source.is_empty()))
            .text("position", &column.position.to_string())
            .texts("class", column.class.map(|class| class.to_string()))
            .typed("tailored", "boolean", column.marks.contains(&Mark::Tailored))
            .texts("mark", Mark::words(&column.marks))
            .texts("standsFor", column.cluster.iter().flat_map(|peers| &peers.members));
        self.head.nest("device", "Device", &format!(" rdf:nodeID=\"device{}\"", self.devices), node);
        self.devices += 1;
        self.devices - 1
    }

    /// Devices of one profile share its receipts.
    fn column(&mut self, column: &'a Column) -> usize {
        let fresh: Vec<&Receipt> =
            column.receipts.iter().filter(|receipt| !self.receipts.contains(receipt)).collect();
        self.receipts.extend(fresh);
        self.device(column)
    }

    fn cell(&mut self, device: usize, topic: Topic, row: &Row, cell: &Cell) {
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
            Cell::Number(it) => {
                node.typed("value", "integer", it.value).typed("approximate", "boolean", it.approximate)
            }
            _ => node,
        };
        self.sensed.add("reading", "Reading", node);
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
        report.0.extend(self.head.0);
        report.add("sensed", "Sensed", self.sensed);
        report.add("reasoned", "Reasoned", self.reasoned);
        report.add("actedOn", "ActedOn", acted_on);
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
             <rdf:RDF xmlns:rdf=\"http://www.w3.org/1999/02/22-rdf-syntax-ns#\" xmlns=\"{NAMESPACE}\">\n\
             <Report>\n  {}\n</Report>\n</rdf:RDF>\n",
            report.0.join("\n  ")
        )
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
        for badge in selection.badges() {
            let verdict = badge.verdict(&at.device.properties);
            let node = Node::about(device).text("label", badge.label).text("verdict", verdict.support.word());
            report.reasoned.add("badge", "Badge", node.text("reason", &verdict.reason));
        }
        for it in selection.findings(at) {
            let node = (Node::about(device).text("id", it.id).text("property", it.prop.name))
                .text("text", &it.value)
                .text("required", &it.required)
                .text("citation", &it.citation.to_string());
            report.finding(it.severity.word(), node);
        }
        let Some(merged) = &at.device.merged else { continue };
        for (prop, limit) in &merged.limits.known {
            let names =
                |indexes: &[usize]| indexes.iter().map(|index| merged.name(*index)).collect::<Vec<_>>();
            let node = Node::about(device).text("property", prop.name).texts("setBy", names(&limit.set_by));
            report.finding("limit", node.texts("unknownFor", names(&limit.unknown_for)));
        }
    }
    for warning in &profile.warnings {
        report.finding("warning", Node::default().text("text", warning));
    }
    report.finish("profile")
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
            // Values have no order in RDF, and these need theirs.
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
