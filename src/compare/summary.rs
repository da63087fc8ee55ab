//! Sums up a comparison of two devices: what each has that the other lacks, and where it leads.

use super::headline::HEADLINE_MEMORY;
use super::{Cell, Column, Gauge, Group, Number, Row, Topic, ratio_text};
use crate::catalog::{Better, HEADLINE, Metric, Panel};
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
    /// Its lead in FP32, where that is an estimate for either device.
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
    /// Whether `own` is the larger figure, which the better latency is not.
    #[serde(skip)]
    is_larger: bool,
    #[serde(skip)]
    weight: Weight,
    #[serde(skip)]
    is_rough: bool,
}

/// How much a lead tells, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Fp32,
    Bandwidth,
    /// By its place in the headline.
    Memory(usize),
    Measured,
    /// Units, clock and the like, which have a lead only within one architecture.
    Size,
    /// A limit such as the constant buffer. These differ by thousands of times and say little of which device is
    /// better, so people find them in the table alone.
    Minor,
}

impl Weight {
    fn of(row: &Row) -> Self {
        match (row.gauge, row.prop) {
            _ if row.is_fp32() => Self::Fp32,
            (Some(Gauge::Figure(Metric::MemoryBandwidth)), _) => Self::Bandwidth,
            (Some(_), _) => Self::Measured,
            (_, Some(prop)) if let Some(place) = HEADLINE_MEMORY.iter().position(|it| *it == prop) => {
                Self::Memory(place)
            }
            (_, Some(prop)) if prop.depends_on_architecture() && HEADLINE.contains(&prop) => Self::Size,
            _ => Self::Minor,
        }
    }
}

/// A lead of either device, as the first sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub label: String,
    pub first: String,
    pub second: String,
    /// The second figure over the first, as in the table.
    pub ratio: String,
    pub second_leads: bool,
}

impl Lead {
    /// `None` unless both have a ranked number, and `own` is well ahead.
    fn new(row: &Row, own: usize) -> Option<Self> {
        let (own, other) = (row.cells[own].number()?, row.cells[1 - own].number()?);
        own.bar.and(other.bar)?;
        let is_rough = own.is_estimate() || other.is_estimate();
        let (ahead, behind) = match row.better() {
            Better::More => (own, other),
            Better::Less if row.gauge.is_some() => (other, own),
            _ => return None,
        };
        let ratio = ahead.value.as_f64() / behind.value.as_f64();
        let is_larger = own.value.as_f64() > other.value.as_f64();
        let [own, other] = [own, other].map(Number::marked_text);
        (ratio.is_finite() && ratio >= LEAST_RATIO).then(|| Self {
            label: row.label.clone(),
            ratio,
            is_larger,
            own,
            other,
            weight: Weight::of(row),
            is_rough,
        })
    }

    fn is_telling(&self) -> bool {
        self.weight != Weight::Minor
    }

    fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.weight.cmp(&other.weight).then(other.ratio.total_cmp(&self.ratio))
    }

    fn describe(&self) -> String {
        format!("{} {} ({} to {})", self.label, ratio_text(self.ratio, self.is_rough), self.own, self.other)
    }
}

impl Summary {
    pub(super) fn new(headline: Option<&Group>, groups: &[Group]) -> Self {
        Self([0, 1].map(|own| Advantages::new(headline, groups, own)))
    }

    /// The leads of both as the column `first` sees them, from the most telling.
    pub fn gaps(&self, first: usize) -> Vec<Gap> {
        let of = |side: usize| {
            let Advantages { measured_leads, estimated_lead, leads, .. } = &self.0[side];
            measured_leads.iter().chain(estimated_lead).chain(leads).map(move |lead| (side == first, lead))
        };
        let mut leads: Vec<(bool, &Lead)> = of(0).chain(of(1)).filter(|(_, it)| it.is_telling()).collect();
        leads.sort_by(|(_, a), (_, b)| a.order(b));
        let gap = |(first_leads, lead): (bool, &Lead)| {
            let (own, other) = (lead.own.clone(), lead.other.clone());
            let (first, second) = if first_leads { (own, other) } else { (other, own) };
            let ratio = if first_leads == lead.is_larger { lead.ratio.recip() } else { lead.ratio };
            let label = if lead.weight == Weight::Fp32 && lead.is_rough {
                Metric::Fp32.label
            } else {
                lead.label.trim_end_matches(" (measured)")
            };
            Gap {
                label: label.into(),
                first,
                second,
                ratio: ratio_text(ratio, lead.is_rough),
                second_leads: !first_leads,
            }
        };
        leads.into_iter().map(gap).collect()
    }

    /// Sentences, ready to show.
    pub fn lines(&self, columns: &[Column]) -> Vec<String> {
        let same_name = columns.first().map(Column::marked_name) == columns.last().map(Column::marked_name);
        let name = |column: &Column| match same_name {
            true => format!("{} ({})", column.marked_name(), column.place()),
            false => column.marked_name(),
        };
        self.0.iter().zip(columns).flat_map(|(side, column)| side.lines(&name(column))).collect()
    }
}

impl Advantages {
    fn new(headline: Option<&Group>, groups: &[Group], own: usize) -> Self {
        let mut side = Self::default();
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
                    (.., Some(_)) => side.leads.extend(Lead::new(row, own)),
                    _ => {}
                }
            }
        }
        for leads in [&mut side.leads, &mut side.measured_leads] {
            leads.sort_by(Lead::order);
            leads.truncate(MOST_LEADS);
        }
        let fp32 = headline.iter().flat_map(|group| &group.rows).find(|row| row.is_fp32());
        let won = fp32.filter(|row| row.cells[own].number().is_some_and(|number| number.best));
        side.estimated_lead = won.and_then(|row| Lead::new(row, own)).filter(|lead| lead.is_rough);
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
        for leads in [self.estimated_lead.as_slice(), &self.measured_leads[..], &self.leads] {
            let leads: Vec<String> = leads.iter().filter(|it| it.is_telling()).map(Lead::describe).collect();
            if !leads.is_empty() {
                lines.push(format!("{name} leads in {}.", leads.join(", ")));
            }
        }
        lines
    }
}
