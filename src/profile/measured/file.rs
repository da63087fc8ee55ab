//! A device's `self_test`, `measurements` and `measured` keys in the profile file.

use serde_json::json;

use super::{
    CurvePoint, Figure, Measured, MemoryFault, Rate, Reason, Run, TestOutcome, TestResult, TriedShape,
};
use crate::catalog::{Metric, SelfTest};
use crate::json::{self, Extra, Fields, Node};

const TESTS: &str = "self_test";
const FIGURES: &str = "measurements";
const RUN: &str = "measured";

impl Measured {
    /// Takes its keys from a device's.
    pub(in crate::profile) fn read(device: &mut Fields) -> json::Result<Self> {
        let mut measured = Self { run: device.optional(RUN, read_run)?, ..Self::default() };
        for (key, node) in device.optional(TESTS, Node::fields)?.into_iter().flat_map(Fields::remaining) {
            match SelfTest::with_key(key).zip(outcome(node)) {
                Some((test, outcome)) => _ = measured.tests.insert(test, read_test(outcome, node)?),
                None => _ = measured.foreign_tests.insert(key.into(), node.to_value()),
            }
        }
        for (key, node) in device.optional(FIGURES, Node::fields)?.into_iter().flat_map(Fields::remaining) {
            match Metric::with_key(key).filter(|metric| is_understood(*metric, node)) {
                Some(metric) => _ = measured.figures.insert(metric, read_figure(node)?),
                None => _ = measured.foreign_figures.insert(key.into(), node.to_value()),
            }
        }
        Ok(measured)
    }

    /// The keys that it adds to a device's.
    pub fn to_json(&self) -> Extra {
        let tests = self.tests.iter().map(|(test, result)| (test.key.to_owned(), json!(result)));
        let figures = self
            .figures
            .iter()
            .map(|(metric, figure)| (metric.key.to_owned(), write_figure(*metric, figure)));
        // What was measured here takes the place of a kept entry with the same key.
        let with_kept = |mut entries: Extra, kept: &Extra| {
            kept.iter().for_each(|(key, value)| _ = entries.entry(key).or_insert(value.clone()));
            entries
        };
        let sections = [
            (RUN, self.run.as_ref().map(write_run).unwrap_or_default()),
            (TESTS, with_kept(tests.collect(), &self.foreign_tests)),
            (FIGURES, with_kept(figures.collect(), &self.foreign_figures)),
        ];
        let filled = sections.into_iter().filter(|(_, entries)| !entries.is_empty());
        filled.map(|(key, entries)| (key.to_owned(), entries.into())).collect()
    }
}

fn outcome(node: Node) -> Option<TestOutcome> {
    let word = node.member("result")?.scalar()?.trim();
    TestOutcome::ALL.into_iter().find(|outcome| outcome.word().eq_ignore_ascii_case(word))
}

/// A value in another unit, or with a result that this version does not know, must not pass for one of ours.
fn is_understood(metric: Metric, node: Node) -> bool {
    let unit = node.member("unit").and_then(Node::scalar);
    unit.is_some_and(|unit| unit.trim().eq_ignore_ascii_case(metric.unit().symbol()))
        && (node.member("result").is_none() || outcome(node).is_some())
}

fn read_run(node: Node) -> json::Result<Run> {
    let time = |node: Node| {
        node.text()?.trim().parse().map_err(|_| node.expected("a time such as 2026-03-01T14:02:00Z"))
    };
    let mut fields = node.fields()?;
    Ok(Run {
        time: fields.optional("time", time)?,
        seconds: fields.optional("seconds", Node::amount)?,
        program: fields.optional("program", Node::string)?,
        full: fields.optional("full", Node::boolean)?.unwrap_or(false),
        tailored: fields.optional("tailored", Node::boolean)?.unwrap_or(false),
        extra: fields.extra(),
    })
}

fn write_run(run: &Run) -> Extra {
    let known = [
        ("time", run.time.map(|time| json!(time.to_string()))),
        ("seconds", run.seconds.map(|seconds| json!(seconds))),
        ("program", run.program.as_ref().map(|program| json!(program))),
        ("full", run.full.then_some(json!(true))),
        ("tailored", run.tailored.then_some(json!(true))),
    ];
    known
        .into_iter()
        .filter_map(|(key, value)| Some((key.to_owned(), value?)))
        .chain(run.extra.clone())
        .collect()
}

fn read_test(outcome: TestOutcome, node: Node) -> json::Result<TestResult> {
    let read_fault = |node: Node| {
        let word = |node: Node| node.integer()?.try_into().map_err(|_| node.expected("a 32-bit number"));
        let mut fields = node.fields()?;
        Ok(MemoryFault {
            offset: fields.required("offset", Node::integer)?,
            expected: fields.required("expected", word)?,
            found: fields.required("found", word)?,
        })
    };
    let mut fields = node.fields()?;
    fields.take("result")?;
    Ok(TestResult {
        outcome,
        detail: fields.optional("detail", Node::string)?,
        faults: fields.list("faults", read_fault)?,
        extra: fields.extra(),
    })
}

fn read_figure(node: Node) -> json::Result<Figure> {
    let positive = |node: Node| {
        node.amount().ok().filter(|value| *value > 0.0).ok_or_else(|| node.expected("a number above 0"))
    };
    let read_tried = |node: Node| {
        let mut fields = node.fields()?;
        Ok(TriedShape {
            shape: fields.required("shape", Node::string)?,
            value: fields.required("value", positive)?,
        })
    };
    let read_point = |node: Node| {
        let mut fields = node.fields()?;
        Ok(CurvePoint {
            bytes: fields.required("bytes", Node::integer)?,
            value: fields.required("value", positive)?,
        })
    };
    let mut fields = node.fields()?;
    fields.take("unit")?;
    fields.take("result")?;
    let detail = fields.optional("detail", Node::string)?;
    if let Some(outcome @ (TestOutcome::Failed | TestOutcome::Skipped)) = outcome(node) {
        let reason = Reason { detail: detail.unwrap_or_default(), extra: fields.extra() };
        return Ok(if outcome == TestOutcome::Failed {
            Figure::Failed(reason)
        } else {
            Figure::Skipped(reason)
        });
    }
    let Some(value) = fields.optional("value", positive)? else {
        return Ok(Figure::Failed(Reason { detail: detail.unwrap_or_default(), extra: fields.extra() }));
    };
    Ok(Figure::Measured(Rate {
        value,
        spread: fields.optional("spread", Node::amount)?,
        samples: fields.optional("samples", Node::integer)?,
        busy: fields.optional("busy", Node::boolean)?.unwrap_or(false),
        shared: fields.optional("shared", Node::boolean)?.unwrap_or(false),
        shape: fields.optional("shape", Node::string)?,
        detail,
        tried: fields.list("tried", read_tried)?,
        curve: fields.list("curve", read_point)?,
        extra: fields.extra(),
    }))
}

fn write_figure(metric: Metric, figure: &Figure) -> serde_json::Value {
    let unit = metric.unit().symbol();
    let (mut head, rest) = match figure {
        Figure::Measured(rate) => (json!({ "value": rate.value, "unit": unit }), json!(rate)),
        Figure::Failed(reason) => (json!({ "result": TestOutcome::Failed, "unit": unit }), json!(reason)),
        Figure::Skipped(reason) => (json!({ "result": TestOutcome::Skipped, "unit": unit }), json!(reason)),
    };
    for (key, value) in rest.as_object().into_iter().flatten() {
        head[key] = value.clone();
    }
    head
}
