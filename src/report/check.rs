//! Findings and programs' verdicts, put into words. The formats are text, Markdown and JSON.

use serde_json::{Value, json};

use super::overview::byline;
use super::page::{Block, Page, QUERY, Table, Tag};
use super::{Format, markdown, plain};
use crate::check::needs::CAVEAT;
use crate::check::{self, Finding, Needs, Severity, Verdict, tally};
use crate::json;
use crate::profile::Located;
use crate::profile::naming::compact_marked_name;
use crate::text::{counted, joined, printable};

pub(super) const FINDINGS_TITLE: &str = "Findings";

/// Empty where there are none.
pub fn finding_lines(findings: &[Finding]) -> String {
    let lines = |it: &Finding| {
        let (severity, name, sentence) = (it.severity.word(), it.prop.name, it.sentence());
        format!("  {severity:9}  {name}: {sentence}\n{:13}{} ({})\n", "", it.grounds(), it.id)
    };
    findings.iter().map(lines).collect()
}

pub(super) fn finding_table(findings: &[Finding]) -> Table {
    let row = |it: &Finding| {
        let citation = it.grounds();
        [it.severity.word(), it.prop.name, &it.value, &it.required, &citation].map(String::from).into()
    };
    let header = &["Severity", QUERY, "Reported", "Required or expected", "Citation"];
    Table {
        summary: tally(findings),
        ..Table::new(FINDINGS_TITLE, header, findings.iter().map(row).collect())
    }
}

fn device_json(at: Located, more: Value) -> Value {
    let mut device =
        json!({ "position": at.position, "name": at.device.name(), "tailored": at.device.tailored });
    more.as_object().into_iter().flatten().for_each(|(key, value)| device[key] = value.clone());
    device
}

fn device_label(at: Located) -> String {
    format!("{}  {}", at.position, compact_marked_name(at))
}

fn render(page: &Page, format: Format) -> String {
    if format == Format::Markdown { markdown::render(page) } else { plain::render(page) }
}

pub fn findings(devices: &[Located], format: Format) -> String {
    let each: Vec<Vec<Finding>> = devices.iter().map(|at| check::findings(*at)).collect();
    let (all, found) = (each.concat(), devices.iter().copied().zip(&each));
    let subtitle = joined([Some(counted(devices.len(), "device")), Some(tally(&all))]);
    match format {
        Format::Json => {
            let count = |severity: Severity| all.iter().filter(|it| it.severity == severity).count();
            let device = |(at, findings)| {
                device_json(at, json!({ "exemption": check::exemption(at), "findings": findings }))
            };
            json::to_text(&json!({
                "violations": count(Severity::Violation),
                "notes": count(Severity::Note),
                "devices": found.map(device).collect::<Value>(),
            }))
        }
        Format::Markdown => {
            let mut page = Page { title: "Specification check".into(), subtitle, blocks: Vec::new() };
            for (at, findings) in found {
                let subline =
                    joined([Some(at.position.to_string()), Some(byline(at)).filter(|it| !it.is_empty())]);
                let (name, class) = (at.device.display_name(), at.device.class());
                page.blocks.push(Block::Heading { name, class, tags: Tag::of(&at.marks()), subline });
                let remarks = [findings.is_empty().then_some("No findings."), check::exemption(at)];
                page.lines("", remarks.into_iter().flatten().map(String::from).collect());
                page.table(finding_table(findings));
            }
            markdown::render(&page)
        }
        _ => {
            let device = |(at, findings): (Located, &Vec<Finding>)| {
                let exemption = check::exemption(at).map(|why| format!("  {why}\n")).unwrap_or_default();
                format!("{}: {}\n{exemption}{}\n", device_label(at), tally(findings), finding_lines(findings))
            };
            format!("{}{subtitle}\n", found.map(device).collect::<String>())
        }
    }
}

pub fn verdicts(programs: &[Needs], devices: &[Located], format: Format) -> String {
    if format == Format::Json {
        let programs: Value = programs.iter().map(|needs| verdicts_json(needs, devices)).collect();
        return json::to_text(&json!({ "caveat": CAVEAT, "needs": programs }));
    }
    let mut page = Page { title: "Will it run?".into(), subtitle: CAVEAT.into(), blocks: Vec::new() };
    for needs in programs {
        let words = |text: &Option<String>| text.as_deref().map(|text| printable(text).into_owned());
        let title = [Some(printable(needs.title()).into()), words(&needs.program_version)];
        let name = title.into_iter().flatten().collect::<Vec<_>>().join(" ");
        let subline = words(&needs.gate).unwrap_or_else(|| counted(needs.rules.len(), "rule"));
        page.blocks.push(Block::Heading { name, class: None, tags: Vec::new(), subline });
        let judged: Vec<(String, Verdict)> =
            devices.iter().map(|at| (device_label(*at), needs.judge(*at))).collect();
        let rows =
            judged.iter().map(|(device, it)| vec![it.support.word().into(), device.clone(), it.reason()]);
        page.table(Table::new("Devices", &["Answer", "Device", "Why"], rows.collect()));
        for (device, verdict) in judged.iter().filter(|_| programs.len() == 1) {
            let rows = verdict.answers.iter().map(|it| {
                let rule = format!("{}{}", it.rule, if it.warning { " (only a warning)" } else { "" });
                vec![it.support.word().into(), rule, it.found.clone()]
            });
            page.table(Table::new(
                format!("Rules for {device}"),
                &["Answer", "Needs", "Found"],
                rows.collect(),
            ));
        }
    }
    render(&page, format)
}

fn verdicts_json(needs: &Needs, devices: &[Located]) -> Value {
    let device = |at: &Located| {
        let it = needs.judge(*at);
        let verdict = json!({ "verdict": it.support, "reason": it.reason(), "decided_by": it.decided_by, "rules": it.answers });
        device_json(*at, verdict)
    };
    json!({
        "name": needs.name,
        "title": needs.title(),
        "program_version": needs.program_version,
        "source": needs.source,
        "gate": needs.gate,
        "met": needs.is_met_by_any(devices),
        "devices": devices.iter().map(device).collect::<Value>(),
    })
}

/// As JSON, a list of needs files.
pub fn programs(programs: &[Needs], format: Format) -> String {
    if format == Format::Json {
        return json::to_text(&programs.iter().map(Needs::to_object).collect::<Vec<_>>());
    }
    let row =
        |it: &Needs| vec![it.name.clone(), it.title().into(), it.program_version.clone().unwrap_or_default()];
    let mut page = Page { title: "Bundled needs".into(), subtitle: CAVEAT.into(), blocks: Vec::new() };
    page.table(Table::new(
        "Programs",
        &["Name", "Program", "Version read"],
        programs.iter().map(row).collect(),
    ));
    render(&page, format)
}
