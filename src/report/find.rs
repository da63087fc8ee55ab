//! A query's answers, and the shares of some devices. The formats are all but RDF.

use serde_json::{Value, json};

use super::page::{Block, Page, Table};
use super::{Format, csv, html, markdown, plain};
use crate::catalog::{Metric, Prop, Scope};
use crate::check::query::{Amount, Distribution, Outcome, Query, SHARES_CAVEAT, Share, Shares, Step};
use crate::compare::Labelled;
use crate::json;
use crate::profile::display::amount;
use crate::profile::naming::opencl_version;
use crate::profile::{Located, Mark, Support, bracketed};
use crate::text::{counted, joined, printable};

pub const FORMATS: [Format; 5] = [Format::Text, Format::Markdown, Format::Html, Format::Csv, Format::Json];

pub struct Found<'a> {
    pub query: &'a Query,
    pub devices: &'a [Labelled<'a>],
    /// Of those devices, in their order.
    pub outcome: &'a Outcome,
    /// Among the devices that say yes. But for JSON, they take the place of the list of devices.
    pub shares: Option<&'a Shares>,
}

impl Found<'_> {
    /// A format that is not among [`FORMATS`] gives text.
    pub fn report(&self, format: Format) -> String {
        match (format, self.shares) {
            (Format::Json, _) => json::to_text(&self.data()),
            (Format::Csv, None) => csv::write(self.records()),
            (Format::Csv, Some(shares)) => csv::write(share_records(shares)),
            (Format::Markdown, _) => markdown::render(&self.page()),
            (Format::Html, _) => html::render(&self.page()),
            (Format::Text | Format::Rdf, _) => plain::render(&with_header_rows(self.page())),
        }
    }

    fn answered(&self) -> impl Iterator<Item = (&str, Located<'_>, Support)> {
        self.devices.iter().zip(&self.outcome.answers).map(|((source, at), answer)| (*source, *at, *answer))
    }

    fn data(&self) -> Value {
        let device = |(source, at, answer): (&str, Located, Support)| {
            json!({
                "display_name": at.device.display_name(),
                "name": at.device.name(),
                "source": source,
                "position": at.position,
                "marks": Mark::words(&at.marks()),
                "answer": answer,
                "reason": self.query.explain(at),
            })
        };
        let Outcome { counts, losses, .. } = self.outcome;
        let mut data = json!({
            "query": self.query.to_string(),
            "yes": counts.yes,
            "no": counts.no,
            "unknown": counts.unknown,
            "losses": losses,
            "devices": self.answered().map(device).collect::<Value>(),
        });
        if let Some(shares) = self.shares {
            data["shares"] = shares_data(shares);
        }
        data
    }

    fn records(&self) -> Vec<Vec<String>> {
        let header = csv::record([
            "answer",
            "device",
            "marks",
            "source",
            "position",
            "opencl",
            "memory_bytes",
            "fp32_gflops",
            "fp32_is",
            "reason",
        ]);
        let record = |(source, at, answer): (&str, Located, Support)| {
            let (record, fp32) = (&at.device.properties, fp32(at));
            let version = record.version(Scope::Device).map(|version| Amount::Version(version).to_string());
            let memory = record.int(Prop::CL_DEVICE_GLOBAL_MEM_SIZE).map(|bytes| bytes.to_string());
            csv::record([
                answer.word(),
                &at.device.display_name(),
                &Mark::words(&at.marks()).join("; "),
                source,
                &at.position.to_string(),
                &version.unwrap_or_default(),
                &memory.unwrap_or_default(),
                &fp32.map(|(gflops, _)| gflops.to_string()).unwrap_or_default(),
                fp32.map_or("", |(_, how)| how),
                &self.query.explain(at),
            ])
        };
        [header].into_iter().chain(self.answered().map(record)).collect()
    }

    fn page(&self) -> Page<'static> {
        let counts = self.outcome.counts;
        let subtitle = joined([Some(counts.headline()), Some(counts.others())]);
        let mut page = Page { title: self.query.to_string(), subtitle, blocks: Vec::new() };
        page.lines("", self.outcome.most_lost().into_iter().chain([SHARES_CAVEAT.into()]).collect());
        match self.shares {
            Some(shares) => share_tables(shares).into_iter().for_each(|table| page.table(table)),
            None => [Support::Yes, Support::No, Support::Unknown]
                .into_iter()
                .for_each(|it| page.table(self.table(it))),
        }
        page
    }

    /// A device that meets the query shows its main figures, and any other what it says instead.
    fn table(&self, wanted: Support) -> Table {
        let row = |(source, at, _): (&str, Located, Support)| {
            let name = at.device.display_name() + &bracketed(&at.marks());
            let last = if wanted == Support::Yes { figures(at) } else { self.query.explain(at) };
            vec![name, format!("{} {}", printable(source), at.position), last]
        };
        let rows = self.answered().filter(|(.., answer)| *answer == wanted).map(row).collect();
        match wanted {
            Support::Yes => Table::new("Yes", &["Device", "From", "Figures"], rows),
            Support::No => Table::new("No", &["Device", "From", "Why"], rows),
            Support::Unknown => Table::new("Unknown", &["Device", "From", "Why"], rows),
        }
    }
}

fn fp32(at: Located) -> Option<(f64, &'static str)> {
    let measured = at
        .device
        .measured
        .rate(Metric::Fp32)
        .map(|rate| (rate.value, at.device.measured.other_program().unwrap_or("measured")));
    measured.or_else(|| Some((at.device.estimated_fp32()?.gflops, "estimated")))
}

fn figures(at: Located) -> String {
    let memory = Prop::CL_DEVICE_GLOBAL_MEM_SIZE;
    joined([
        opencl_version(at.device),
        at.device.properties.value(memory).and(at.device.properties.get(memory)).map(|it| it.brief(memory)),
        fp32(at).map(|(gflops, how)| format!("{} ({how})", amount(gflops, Metric::Fp32.unit()))),
    ])
}

/// Plain text leaves out a table's header, and columns of numbers need it.
fn with_header_rows(mut page: Page) -> Page {
    for block in &mut page.blocks {
        if let Block::Table(table) = block {
            table.rows.insert(0, table.header.iter().map(|title| title.to_string()).collect());
        }
    }
    page
}

fn step_words(step: &Step) -> String {
    format!("{}{}", if step.approximate == step.devices { "≈ " } else { "" }, step.amount)
}

fn share_tables(shares: &Shares) -> [Table; 3] {
    let title = |what| format!("{what}, among the {} with a yes", counted(shares.devices, "device"));
    let share = |Share { name, counts, .. }: &Share| {
        let numbers = [counts.yes, counts.no, counts.unknown].map(|count| count.to_string());
        [name.clone(), format!("{} %", counts.percent())].into_iter().chain(numbers).collect()
    };
    let table = |what, all: &[Share]| {
        let rows = all.iter().filter(|_| shares.devices > 0).map(share).collect();
        Table::new(title(what), &["Name", "Share", "Yes", "No", "Do not say"], rows)
    };
    let limit = |it: &Distribution| {
        let steps =
            [0, 25, 50, 75, 100].map(|percent| it.percentile(percent).map(step_words).unwrap_or_default());
        let numbers = [it.known(), it.without, it.unknown].map(|count| count.to_string());
        [it.limit.name().to_owned()].into_iter().chain(steps).chain(numbers).collect()
    };
    let header = &["Name", "Lowest", "25 %", "Median", "75 %", "Highest", "Known", "Without", "Do not say"];
    let limits = Table::new(title("Limits"), header, shares.limits.iter().map(limit).collect());
    [table("Badges", &shares.badges), table("Extensions", &shares.extensions), limits]
}

/// In the unit of the property or the metric.
fn bare_amount(amount: &Amount) -> Value {
    match amount {
        Amount::Version(_) => json!(amount.to_string()),
        Amount::Figure(_, value) => json!(value),
        Amount::Number(_, number) => json!(number),
        Amount::Sizes(_, sizes) => json!(sizes),
    }
}

fn shares_data(shares: &Shares) -> Value {
    let share = |Share { name, label, counts }: &Share| json!({ "name": name, "label": label, "yes": counts.yes, "no": counts.no, "unknown": counts.unknown });
    let step = |it: &Step| {
        json!({
            "value": bare_amount(&it.amount),
            "text": it.amount.to_string(),
            "devices": it.devices,
            "approximate": it.approximate,
        })
    };
    let limit = |it: &Distribution| {
        json!({
            "name": it.limit.name(),
            "label": it.limit.label(),
            "values": it.steps.iter().map(step).collect::<Value>(),
            "without": it.without,
            "unknown": it.unknown,
        })
    };
    json!({
        "caveat": SHARES_CAVEAT,
        "devices": shares.devices,
        "badges": shares.badges.iter().map(share).collect::<Value>(),
        "extensions": shares.extensions.iter().map(share).collect::<Value>(),
        "limits": shares.limits.iter().map(limit).collect::<Value>(),
    })
}

/// One record for each answer or value, with the devices that give it.
fn share_records(shares: &Shares) -> Vec<Vec<String>> {
    let mut records = vec![csv::record(["kind", "name", "value", "text", "devices", "devices_in_view"])];
    let mut add = |kind, name: &str, value: &str, text: &str, devices: usize| {
        records.push(csv::record([
            kind,
            name,
            value,
            text,
            &devices.to_string(),
            &shares.devices.to_string(),
        ]));
    };
    for (kind, all) in [("badge", &shares.badges), ("extension", &shares.extensions)] {
        for Share { name, counts, .. } in all {
            for (word, count) in [("yes", counts.yes), ("no", counts.no), ("unknown", counts.unknown)] {
                add(kind, name, word, word, count);
            }
        }
    }
    for Distribution { limit, steps, without, unknown } in &shares.limits {
        for step in steps {
            add(
                "limit",
                limit.name(),
                &super::data::bare(&bare_amount(&step.amount)),
                &step_words(step),
                step.devices,
            );
        }
        add("limit", limit.name(), "", "without", *without);
        add("limit", limit.name(), "", "unknown", *unknown);
    }
    records
}
