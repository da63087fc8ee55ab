//! Sums up a comparison of two devices in a few sentences: what each has that the other lacks, and where it
//! leads.

use super::{Cell, Column, Group, Topic, ratio_text};
use crate::catalog::{Better, HEADLINE, Panel};
use crate::profile::naming::compact_name;
use crate::text::counted;

const MOST_LEADS: usize = 4;
const MOST_EXTENSIONS: usize = 4;
/// A smaller lead is not worth a place in a summary.
const LEAST_RATIO: f64 = 1.1;

/// What each of the two columns has over the other.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary(pub [Advantages; 2]);

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Advantages {
    /// Those that the other is known to lack.
    pub capabilities: Vec<String>,
    pub extensions: Vec<String>,
    /// The headline figures where it leads come first, then the others; each by falling ratio.
    pub leads: Vec<Lead>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Lead {
    pub label: String,
    /// Above 1.
    pub ratio: f64,
    pub own: String,
    pub other: String,
}

impl Summary {
    pub(super) fn new(groups: &[Group]) -> Self {
        Self([0, 1].map(|own| Advantages::new(groups, own)))
    }

    /// Sentences, ready to show.
    pub fn lines(&self, columns: &[Column]) -> Vec<String> {
        let compact =
            |column: &Column| Column { name: compact_name(&column.name), ..column.clone() }.marked_name();
        let same_name = columns.first().map(compact) == columns.last().map(compact);
        let name = |column: &Column| match same_name {
            true => format!("{} ({})", compact(column), column.place()),
            false => compact(column),
        };
        self.0.iter().zip(columns).flat_map(|(side, column)| side.lines(&name(column))).collect()
    }
}

impl Advantages {
    fn new(groups: &[Group], own: usize) -> Self {
        let (mut side, mut leads) = (Self::default(), Vec::new());
        for group in groups {
            for row in group.rows.iter().filter(|row| row.differs) {
                match (group.topic, &row.cells[own], &row.cells[1 - own], row.prop) {
                    (Topic::Capabilities, Cell::Yes(_), Cell::No, _) => {
                        side.capabilities.push(row.label.clone())
                    }
                    (Topic::Panel(Panel::Extensions), Cell::Yes(_), Cell::No, _) => {
                        side.extensions.push(row.label.clone())
                    }
                    (_, Cell::Number(own), Cell::Number(other), Some(prop))
                        if prop.better == Better::More && other.value > 0 =>
                    {
                        let (label, ratio) = (row.label.clone(), own.value as f64 / other.value as f64);
                        let lead = Lead { label, ratio, own: own.text.clone(), other: other.text.clone() };
                        leads.extend((ratio >= LEAST_RATIO).then_some((HEADLINE.contains(&prop), lead)));
                    }
                    _ => {}
                }
            }
        }
        leads.sort_by(|(a_first, a), (b_first, b)| b_first.cmp(a_first).then(b.ratio.total_cmp(&a.ratio)));
        side.leads = leads.into_iter().take(MOST_LEADS).map(|(_, lead)| lead).collect();
        side
    }

    fn lines(&self, name: &str) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.capabilities.is_empty() {
            lines.push(format!("Only {name} has {}.", self.capabilities.join(", ")));
        }
        if !self.extensions.is_empty() {
            let shown = self.extensions[..self.extensions.len().min(MOST_EXTENSIONS)].join(", ");
            let end = if self.extensions.len() > MOST_EXTENSIONS { ", …" } else { "." };
            let count = counted(self.extensions.len(), "extension");
            lines.push(format!("{name} has {count} that the other lacks: {shown}{end}"));
        }
        if !self.leads.is_empty() {
            let lead = |lead: &Lead| {
                format!("{} {} ({} to {})", lead.label, ratio_text(lead.ratio), lead.own, lead.other)
            };
            lines.push(format!(
                "{name} leads in {}.",
                self.leads.iter().map(lead).collect::<Vec<_>>().join(", ")
            ));
        }
        lines
    }
}
