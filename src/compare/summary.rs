//! Sums up a comparison of two devices in a few sentences: what each has that the other lacks, and where it
//! leads.

use super::{Cell, Column, Gauge, Group, Number, Row, Topic, ratio_text};
use crate::catalog::{Better, HEADLINE, Metric, Panel};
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
    /// The first measured figures where it leads by more than noise.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub measured_leads: Vec<Lead>,
    /// Its lead in estimated FP32, unless that was measured on both.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_lead: Option<Lead>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Lead {
    pub label: String,
    /// Above 1.
    pub ratio: f64,
    pub own: String,
    pub other: String,
}

impl Lead {
    /// `None` unless both have a number, and `own` is well ahead.
    fn new(row: &Row, own: usize) -> Option<Self> {
        let (own, other) = (row.cells[own].number()?, row.cells[1 - own].number()?);
        let (ahead, behind) = match row.better() {
            Better::More => (own, other),
            Better::Less if row.gauge.is_some() => (other, own),
            _ => return None,
        };
        let ratio = ahead.value.as_f64() / behind.value.as_f64();
        let [own, other] = [own, other].map(Number::marked_text);
        (ratio.is_finite() && ratio >= LEAST_RATIO).then(|| Self {
            label: row.label.clone(),
            ratio,
            own,
            other,
        })
    }

    fn describe(&self) -> String {
        format!("{} {} ({} to {})", self.label, ratio_text(self.ratio), self.own, self.other)
    }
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
                    (Topic::Performance, ..) => side.measured_leads.extend(Lead::new(row, own)),
                    (.., Some(prop)) => {
                        leads.extend(Lead::new(row, own).map(|lead| (HEADLINE.contains(&prop), lead)))
                    }
                    _ => {}
                }
            }
        }
        leads.sort_by(|(a_first, a), (b_first, b)| b_first.cmp(a_first).then(b.ratio.total_cmp(&a.ratio)));
        side.leads = leads.into_iter().take(MOST_LEADS).map(|(_, lead)| lead).collect();
        side.measured_leads.truncate(MOST_LEADS);
        let on_both = |gauge| {
            let row = groups.iter().flat_map(|group| &group.rows).find(|row| row.gauge == Some(gauge));
            row.filter(|row| row.cells.iter().all(|cell| cell.number().is_some()))
        };
        let estimates = on_both(Gauge::Estimate).filter(|_| on_both(Gauge::Figure(Metric::Fp32)).is_none());
        side.estimated_lead = estimates.and_then(|row| Lead::new(row, own));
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
        for leads in [&self.measured_leads[..], self.estimated_lead.as_slice(), &self.leads] {
            if !leads.is_empty() {
                let leads: Vec<String> = leads.iter().map(Lead::describe).collect();
                lines.push(format!("{name} leads in {}.", leads.join(", ")));
            }
        }
        lines
    }
}
