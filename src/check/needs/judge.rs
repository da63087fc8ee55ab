//! Whether a device meets a program's needs: yes, no or unknown, and why.

use serde::Serialize;

use super::evaluate::evaluate;
use super::{Condition, Needs, Test};
use crate::catalog::Prop;
use crate::profile::{Bound, Located, Support};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub support: Support,
    /// The index of the first rule that says no, or else of the first that cannot tell. A yes has none.
    pub decided_by: Option<usize>,
    /// One for each rule, in order.
    pub answers: Vec<Answer>,
}

/// The outcome of one rule. All its text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Answer {
    pub rule: String,
    pub warning: bool,
    #[serde(rename = "answer")]
    pub support: Support,
    /// The properties that settled it, or that would have.
    #[serde(rename = "properties")]
    pub props: Vec<Prop>,
    /// What the device says in them.
    pub found: String,
}

impl Verdict {
    pub fn deciding(&self) -> Option<&Answer> {
        self.answers.get(self.decided_by?)
    }

    /// The warnings that are known to apply.
    pub fn warnings(&self) -> impl Iterator<Item = &Answer> {
        self.answers.iter().filter(|answer| answer.warning && answer.support == Support::No)
    }

    /// One line, to stand after the yes, no or unknown.
    pub fn reason(&self) -> String {
        let warnings: Vec<&str> = self.warnings().map(|answer| answer.rule.as_str()).collect();
        match self.deciding() {
            Some(answer) => format!("needs {}: {}", answer.rule, answer.found),
            None if self.answers.is_empty() => "there are no rules".into(),
            None if warnings.is_empty() => "passes every gate".into(),
            None => format!("passes, but would rather have {}", warnings.join("; ")),
        }
    }
}

impl Needs {
    /// Whether any device gets a yes. Unknown does not count.
    pub fn is_met_by_any(&self, devices: &[Located]) -> bool {
        devices.iter().any(|at| self.judge(*at).support == Support::Yes)
    }

    pub fn judge(&self, at: Located) -> Verdict {
        let answer = |rule: &super::Rule| {
            let Weighed { support, evidence } = weigh(&rule.condition, at, true);
            let (mut props, mut found) = (Vec::new(), Vec::new());
            for (prop, text) in evidence {
                props.extend((!props.contains(&prop)).then_some(prop));
                found.extend((!found.contains(&text)).then_some(text));
            }
            Answer { rule: rule.describe(), warning: rule.warning, support, props, found: found.join("; ") }
        };
        let answers: Vec<Answer> = self.rules.iter().map(answer).collect();
        let gates = answers.iter().enumerate().filter(|(_, answer)| !answer.warning);
        let (support, decided_by) = match gates.min_by_key(|(_, answer)| answer.support) {
            Some((index, answer)) if answer.support != Support::Yes => (answer.support, Some(index)),
            _ if answers.is_empty() => (Support::Unknown, None),
            _ => (Support::Yes, None),
        };
        Verdict { support, decided_by, answers }
    }
}

/// A condition's answer, with what the device says in each property that decided it.
struct Weighed {
    support: Support,
    evidence: Vec<(Prop, String)>,
}

impl Weighed {
    fn negated(self) -> Self {
        let support = match self.support {
            Support::No => Support::Yes,
            Support::Unknown => Support::Unknown,
            Support::Yes => Support::No,
        };
        Self { support, ..self }
    }

    /// Keeps the evidence of just the parts that give the answer.
    fn all(parts: impl Iterator<Item = Self>) -> Self {
        let parts: Vec<Self> = parts.collect();
        let support = parts.iter().map(|part| part.support).fold(Support::Yes, Support::and);
        let telling = parts.into_iter().filter(|part| part.support == support);
        Self { support, evidence: telling.flat_map(|part| part.evidence).collect() }
    }

    fn any(parts: impl Iterator<Item = Self>) -> Self {
        Self::all(parts.map(Self::negated)).negated()
    }
}

/// `is_wanted` is false under a `not` and in an `if`, where it is a no that helps the device.
fn weigh(condition: &Condition, at: Located, is_wanted: bool) -> Weighed {
    match condition {
        Condition::All(parts) => Weighed::all(parts.iter().map(|part| weigh(part, at, is_wanted))),
        Condition::Any(parts) => Weighed::any(parts.iter().map(|part| weigh(part, at, is_wanted))),
        Condition::Not(part) => weigh(part, at, !is_wanted).negated(),
        Condition::IfThen(premise, demand) => {
            Weighed::any([weigh(premise, at, !is_wanted).negated(), weigh(demand, at, is_wanted)].into_iter())
        }
        Condition::Property(prop, test) => {
            let (mut support, mut found) = evaluate(at, *prop, test);
            // A floor holds the lowest value of its devices. It may pass an upper limit, or lack a feature
            // that is unwanted, while some of those devices do not.
            let differ = (at.device.merged.as_ref())
                .is_some_and(|merged| merged.bound == Bound::Floor && merged.limits.known.contains_key(prop));
            let helps = support == Some(is_wanted).into();
            if differ && helps && is_wanted == matches!(test, Test::AtMost(_)) {
                (support, found) = (Support::Unknown, "differs between the devices".into());
            }
            Weighed { support, evidence: vec![(*prop, format!("{} {found}", prop.name))] }
        }
    }
}
