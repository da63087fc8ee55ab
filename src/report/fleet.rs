//! A fleet's verdict, and what changed between two collections.

use serde_json::{Value, json};

use super::page::{Block, Page, Table};
use super::{Format, csv, html, markdown, plain, rdf};
use crate::compare::Difference;
use crate::fleet::{Case, Change, Changes, Fate, Fleet, Group, Machine, Reason};
use crate::json;
use crate::text::{counted, joined};

/// Of one machine's reasons or changes, in a report for people.
const MOST_LINES: usize = 12;

pub fn verdict(fleet: &Fleet, format: Format) -> String {
    match format {
        Format::Csv => csv::write(records(fleet)),
        Format::Json => json::to_text(&data(fleet)),
        Format::Rdf => rdf::fleet(fleet),
        _ => render(page(fleet, format), format),
    }
}

pub fn changes(changes: &Changes, format: Format) -> String {
    let machines = || changes.entries.iter().flat_map(|it| it.machines.iter().map(move |host| (host, it)));
    match format {
        Format::Csv => {
            let of_machine = |(host, change): (&String, &Change)| -> Vec<Vec<String>> {
                let lines =
                    change.lines.iter().map(String::as_str).chain(change.lines.is_empty().then_some(""));
                lines.map(|line| csv::record([host, change.fate.word(), line])).collect()
            };
            let header = csv::record(["host", "status", "change"]);
            csv::write([header].into_iter().chain(machines().flat_map(of_machine)).collect())
        }
        Format::Json => {
            let machine =
                |(host, it): (_, &Change)| json!({ "host": host, "status": it.fate, "changes": it.lines });
            json::to_text(&json!({
                "format": "clscope-fleet-changes",
                "version": 1,
                "differs": changes.any(),
                "machines": machines().map(machine).collect::<Value>(),
            }))
        }
        Format::Rdf => rdf::fleet_changes(changes),
        _ => render(page_of_changes(changes), format),
    }
}

fn render(page: Page, format: Format) -> String {
    match format {
        Format::Markdown => markdown::render(&page),
        Format::Html => html::render(&page),
        _ => plain::render(&page),
    }
}

/// `40 machines · 35 alike · 4 odd · 1 not reached · 2031-03-03 14:10 UTC`.
pub fn subtitle(fleet: &Fleet) -> String {
    let measured = fleet.machines.iter().filter(|machine| machine.is_measured).count();
    let measured = if measured == 0 { "none measured".into() } else { format!("{measured} measured") };
    joined([
        Some(fleet.tally()),
        Some(measured),
        fleet.time().map(|time| time.strftime("%Y-%m-%d %H:%M UTC").to_string()),
    ])
}

/// One row for each line, with the hosts in the first only.
fn rows(hosts: &str, lines: Vec<(&str, &str)>) -> Vec<Vec<String>> {
    let more = (lines.len() > MOST_LINES)
        .then(|| format!("and {} more, which CSV and JSON list", lines.len() - MOST_LINES));
    let shown = lines.into_iter().take(MOST_LINES).chain(more.as_deref().map(|more| ("", more)));
    shown
        .enumerate()
        .map(|(index, (word, line))| csv::record([if index == 0 { hosts } else { "" }, word, line]))
        .collect()
}

fn page(fleet: &Fleet, format: Format) -> Page<'static> {
    let title = fleet.title().unwrap_or_else(|| "Fleet".into());
    let mut page = Page { title, subtitle: subtitle(fleet), blocks: Vec::new() };
    page.blocks
        .push(Block::Nodes(fleet.machines.iter().map(|it| (it.host.clone(), it.standing())).collect()));
    let case = |case: &Case| {
        rows(
            &case.hosts,
            fleet.reasons(case).iter().map(|it| (it.concern.label(), it.text.as_str())).collect(),
        )
    };
    page.table(Table::new(
        "Needs attention",
        &["Machines", "Concern", "Reason"],
        fleet.cases.iter().flat_map(case).collect(),
    ));
    let group =
        |it: &Group| vec![it.hosts.clone(), counted(it.members.len(), "machine"), it.description.clone()];
    page.table(Table::new(
        "Alike",
        &["Machines", "Count", "Devices"],
        fleet.groups.iter().map(group).collect(),
    ));
    for case in fleet.cases.iter().filter(|_| format != Format::Text) {
        let differences = fleet.reasons(case).iter().flat_map(|reason| &*reason.differences);
        let row = |it: &Difference| vec![it.row.label.clone(), it.after().describe(), it.before().describe()];
        let title = format!("What differs on {}", case.hosts);
        page.table(
            Table::new(title, &["Property", "Here", "On the others"], differences.map(row).collect())
                .folded(),
        );
    }
    page.table(
        Table::new("Passed over", &["File"], fleet.passed_over.iter().map(|it| vec![it.clone()]).collect())
            .folded(),
    );
    page
}

fn page_of_changes(changes: &Changes) -> Page<'static> {
    let mut page = Page { title: "What changed".into(), subtitle: changes.tally(), blocks: Vec::new() };
    let (same, changed): (Vec<_>, Vec<_>) = changes.entries.iter().partition(|it| it.fate == Fate::Unchanged);
    let change = |it: &Change| {
        let words = std::iter::once(it.fate.word()).chain(std::iter::repeat(""));
        rows(&it.hosts, words.zip(it.lines.iter().map(String::as_str)).collect())
    };
    page.table(Table::new(
        "Changes",
        &["Machines", "Status", "Change"],
        changed.into_iter().flat_map(change).collect(),
    ));
    page.table(Table::new(
        "Unchanged",
        &["Machines"],
        same.iter().map(|it| vec![it.hosts.clone()]).collect(),
    ));
    page
}

fn data(fleet: &Fleet) -> Value {
    let difference = |it: &Difference| {
        json!({
            "label": it.row.label,
            "property": it.row.prop,
            "usual": it.before().describe(),
            "own": it.after().describe(),
        })
    };
    let detail = |it: &Reason| {
        let differences: Value = it.differences.iter().map(difference).collect();
        json!({ "concern": it.concern, "devices": it.devices, "differences": differences })
    };
    let machine = |it: &Machine| {
        json!({
            "host": it.host,
            "odd": it.is_odd(),
            "reasons": it.reasons.iter().map(|reason| reason.text.as_str()).collect::<Value>(),
            "details": it.reasons.iter().map(detail).collect::<Value>(),
            "group": it.group,
            "devices": it.devices,
            "time": it.time,
            "source": it.source,
        })
    };
    let group =
        |it: &Group| json!({ "hosts": it.hosts, "count": it.members.len(), "description": it.description });
    json!({
        "format": "clscope-fleet",
        "version": 1,
        "machines": fleet.machines.iter().map(machine).collect::<Value>(),
        "groups": fleet.groups.iter().map(group).collect::<Value>(),
        "passed_over": fleet.passed_over,
    })
}

/// One record for each reason, or for a machine without one.
fn records(fleet: &Fleet) -> Vec<Vec<String>> {
    let mut records =
        vec![csv::record(["host", "odd", "concern", "reason", "group", "devices", "time", "source"])];
    for it in &fleet.machines {
        let reasons = it.reasons.iter().map(|reason| (reason.concern.label(), reason.text.as_str()));
        let (group, time) = (it.group.map(|group| group.to_string()), it.time.map(|time| time.to_string()));
        let [group, devices, time] = [&group, &it.devices, &time].map(|it| it.as_deref().unwrap_or_default());
        for (concern, reason) in reasons.chain((!it.is_odd()).then_some(("", ""))) {
            let odd = if it.is_odd() { "yes" } else { "no" };
            records.push(csv::record([&it.host, odd, concern, reason, group, devices, time, &it.source]));
        }
    }
    records
}
