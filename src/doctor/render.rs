//! A diagnosis for the terminal, for a bug report and for scripts.

use serde::Serialize;

use super::diagnosis::{Diagnosis, DriverRow, Finding, Link, State};
use crate::json;
use crate::report::markdown::{escape, header, line};
use crate::report::text::table;

impl Diagnosis {
    fn chain_rows(&self) -> Vec<Vec<String>> {
        self.chain
            .iter()
            .map(|it| vec![it.link.label().into(), it.state.word().into(), it.summary.clone()])
            .collect()
    }

    /// After a row of column titles.
    fn driver_rows(&self) -> Vec<Vec<String>> {
        let titles = ["Driver"].into_iter().chain(Link::OF_A_DRIVER.map(Link::label)).chain(["Outcome"]);
        let row = |driver: &DriverRow| {
            let steps =
                driver.steps().map(|(_, state)| if state == State::NotChecked { "-" } else { state.word() });
            [driver.name.as_str()]
                .into_iter()
                .chain(steps)
                .chain([driver.summary.as_str()])
                .map(String::from)
                .collect()
        };
        [titles.map(String::from).collect()].into_iter().chain(self.drivers.iter().map(row)).collect()
    }

    pub fn to_text(&self) -> String {
        let finding = |finding: &Finding| {
            let title = &finding.title;
            let evidence: String = finding.evidence.iter().map(|line| format!("  - {line}\n")).collect();
            let step = |(advice, command): (&str, Option<&str>)| {
                format!("  {advice}\n{}", command.map(|it| format!("      {it}\n")).unwrap_or_default())
            };
            let steps: String = finding.steps().map(step).collect();
            format!("{}: {title} [{}]\n{evidence}{steps}", finding.severity.label(), finding.cause.id())
        };
        let mut parts = vec![format!("{}\n{}\n", self.verdict, self.system), table(&self.chain_rows(), "  ")];
        parts.extend((!self.drivers.is_empty()).then(|| table(&self.driver_rows(), "  ")));
        parts.extend(self.findings.iter().map(finding));
        parts.join("\n")
    }

    pub fn to_markdown(&self) -> String {
        let cells = |row: &Vec<String>| line(row.iter().map(|cell| escape(cell)));
        let grid = |titles: Vec<String>, rows: &[Vec<String>]| {
            header(titles) + &rows.iter().map(cells).collect::<String>()
        };
        let mut parts = vec![
            "# OpenCL diagnosis\n".into(),
            format!("**{}**\n", escape(&self.verdict)),
            format!("{} · clscope {}\n", escape(&self.system), env!("CARGO_PKG_VERSION")),
            grid(["Link", "State", "Found"].map(String::from).into(), &self.chain_rows()),
        ];
        if let [titles, rows @ ..] = &self.driver_rows()[..]
            && !rows.is_empty()
        {
            parts.push(grid(titles.clone(), rows));
        }
        for finding in &self.findings {
            parts.push(format!(
                "## {}: {} (`{}`)\n",
                finding.severity.label(),
                escape(&finding.title),
                finding.cause.id()
            ));
            parts.push(finding.evidence.iter().map(|line| format!("- {}\n", escape(line))).collect());
            for (advice, command) in finding.steps() {
                parts.push(format!("{}\n", escape(advice)));
                // Indented, because a path could hold a fence's backticks.
                parts.extend(command.map(|command| format!("    {command}\n")));
            }
        }
        parts.join("\n")
    }

    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct File<'a> {
            format: &'static str,
            version: u32,
            healthy: bool,
            #[serde(flatten)]
            diagnosis: &'a Diagnosis,
        }
        json::to_text(&File {
            format: "clscope-diagnosis",
            version: 1,
            healthy: self.is_healthy(),
            diagnosis: self,
        })
    }
}
