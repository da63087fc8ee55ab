//! Asks many devices one question, such as `fp64 and memory >= 8 GiB`.
//!
//! [`Query::parse`] turns the text into conditions of [`needs`](super::needs), which alone evaluates them,
//! or into a [`Mistake`] with its place. [`Query::ask`] answers yes, no or unknown for each device.
//! [`Vocabulary::complete`] offers names at a cursor, and [`Shares`] counts what a set of devices offers.
//! Every place in a query is a range of bytes, on character boundaries. `docs/finding.md` has the language.

mod comparison;
mod complete;
mod mistake;
mod outcome;
mod parse;
mod shares;
mod tokens;
mod vocabulary;

use std::fmt;

pub use complete::{Candidate, Completions};
pub use mistake::Mistake;
pub use outcome::{Counts, Loss, Outcome};
pub use shares::{Amount, Distribution, Limit, SHARES_CAVEAT, Share, Shares, Step};
pub use vocabulary::Vocabulary;

use super::Needs;
use super::needs::Rule;

/// The default query is `all`, which every device meets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// The parts that the outermost `and` joins, each labelled with its text.
    rules: Vec<Rule>,
}

impl Query {
    /// A blank text is a mistake.
    pub fn parse(text: &str, vocabulary: &Vocabulary) -> Result<Self, Mistake> {
        parse::rules(text, vocabulary).map(|rules| Self { rules })
    }

    /// The rules that decide, where their labels are a query for them, as in saved queries and recordings.
    pub fn of_needs(needs: &Needs) -> Option<Self> {
        let rules: Vec<Rule> = needs.rules.iter().filter(|rule| !rule.warning).cloned().collect();
        let read = Self::parse(&Self { rules: rules.clone() }.to_string(), &Vocabulary::default()).ok()?;
        (!rules.is_empty() && read.rules == rules).then_some(read)
    }

    /// The same question as a program's needs. `None` for `all`, since needs without a rule say nothing.
    pub fn to_needs(&self, name: &str) -> Option<Needs> {
        let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("query");
        (!self.rules.is_empty()).then(|| Needs {
            name: name.into(),
            gate: Some(format!("The query: {self}")),
            rules: self.rules.clone(),
            ..Needs::default()
        })
    }
}

/// The query as it was understood, with each name and unit in its usual spelling. It is safe to print.
impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.rules[..] {
            [] => f.write_str(parse::EVERY_DEVICE),
            rules => f.write_str(&rules.iter().map(Rule::describe).collect::<Vec<_>>().join(" and ")),
        }
    }
}

#[cfg(test)]
mod tests;
