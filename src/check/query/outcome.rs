//! A query's answer for each of many devices, with the counts and the conditions that lose devices.

use std::cmp::Reverse;

use rayon::prelude::*;
use serde::Serialize;

use super::Query;
use crate::profile::{Located, Support};
use crate::text::counted;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub yes: usize,
    pub no: usize,
    /// The devices that do not say.
    pub unknown: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// One for each device, in their order.
    pub answers: Vec<Support>,
    pub counts: Counts,
    /// The conditions that not every device meets. The one to which most say no comes first.
    pub losses: Vec<Loss>,
}

/// What one of the parts that the outermost `and` joins costs. A device can fail several.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Loss {
    /// Safe to print.
    pub condition: String,
    pub no: usize,
    pub unknown: usize,
    /// The devices that would say yes without this condition.
    pub gained_without: usize,
}

impl Counts {
    pub fn total(self) -> usize {
        self.yes + self.no + self.unknown
    }

    /// The share of yes among all, also those that do not say. Only none is 0, and only all is 100.
    pub fn percent(self) -> usize {
        match self.yes {
            0 => 0,
            yes if yes == self.total() => 100,
            yes => ((200 * yes + self.total()) / (2 * self.total())).clamp(1, 99),
        }
    }

    /// `19 of 48 devices (40 %)`.
    pub fn headline(self) -> String {
        format!("{} of {} ({} %)", self.yes, counted(self.total(), "device"), self.percent())
    }

    /// `23 do not · 6 do not say`.
    pub fn others(self) -> String {
        let verb = |count| if count == 1 { "does" } else { "do" };
        format!("{} {} not · {} {} not say", self.no, verb(self.no), self.unknown, verb(self.unknown))
    }
}

impl FromIterator<Support> for Counts {
    fn from_iter<I: IntoIterator<Item = Support>>(answers: I) -> Self {
        let mut counts = Self::default();
        for answer in answers {
            *match answer {
                Support::Yes => &mut counts.yes,
                Support::No => &mut counts.no,
                Support::Unknown => &mut counts.unknown,
            } += 1;
        }
        counts
    }
}

impl Outcome {
    /// `Most are lost to: memory >= 8 GiB (17), then fp64 (6)`, if any device says no.
    pub fn most_lost(&self) -> Option<String> {
        let losing = self.losses.iter().filter(|loss| loss.no > 0).take(3);
        let named: Vec<String> = losing.map(|loss| format!("{} ({})", loss.condition, loss.no)).collect();
        (!named.is_empty()).then(|| format!("Most are lost to: {}", named.join(", then ")))
    }
}

impl Query {
    pub fn ask(&self, devices: &[Located]) -> Outcome {
        let rows: Vec<Vec<Support>> = (devices.par_iter())
            .map(|at| self.rules.iter().map(|rule| rule.condition.answer(*at)).collect())
            .collect();
        let answers: Vec<Support> =
            rows.iter().map(|row| row.iter().copied().fold(Support::Yes, Support::and)).collect();
        let mut gained = vec![0; self.rules.len()];
        for row in &rows {
            let mut unmet = row.iter().enumerate().filter(|(_, answer)| **answer != Support::Yes);
            if let (Some((only, _)), None) = (unmet.next(), unmet.next()) {
                gained[only] += 1;
            }
        }
        let mut losses: Vec<Loss> = (self.rules.iter().enumerate())
            .map(|(index, rule)| {
                let Counts { no, unknown, .. } = rows.iter().map(|row| row[index]).collect();
                Loss { condition: rule.describe(), no, unknown, gained_without: gained[index] }
            })
            .filter(|loss| loss.no + loss.unknown > 0)
            .collect();
        losses.sort_by_key(|loss| Reverse((loss.no, loss.unknown)));
        Outcome { counts: answers.iter().copied().collect(), answers, losses }
    }

    /// What the device says in the conditions that decide its answer. It is safe to print, and slower than
    /// [`Self::ask`], so it is for the devices that are shown.
    pub fn explain(&self, at: Located) -> String {
        let answers: Vec<_> = self.rules.iter().map(|rule| rule.judge(at)).collect();
        let support = answers.iter().map(|answer| answer.support).fold(Support::Yes, Support::and);
        let deciding = answers.iter().filter(|answer| answer.support == support);
        deciding.map(|answer| answer.found.as_str()).collect::<Vec<_>>().join("; ")
    }
}
