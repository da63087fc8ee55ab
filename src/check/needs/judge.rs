//! Whether a device meets a program's needs: yes, no or unknown, and why.

use serde::Serialize;

use super::derived::{figure, figure_in_words, is_from, is_named};
use super::evaluate::{Words, evaluate};
use super::{Condition, Needs, Rule, Side, Test};
use crate::catalog::Prop::{self, *};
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
        let answers: Vec<Answer> = self.rules.iter().map(|rule| rule.judge(at)).collect();
        let gates = answers.iter().enumerate().filter(|(_, answer)| !answer.warning);
        let (support, decided_by) = match gates.min_by_key(|(_, answer)| answer.support) {
            Some((index, answer)) if answer.support != Support::Yes => (answer.support, Some(index)),
            _ if answers.is_empty() => (Support::Unknown, None),
            _ => (Support::Yes, None),
        };
        Verdict { support, decided_by, answers }
    }
}

impl Rule {
    pub fn judge(&self, at: Located) -> Answer {
        let Weighed { support, evidence } = Scales { at, explains: true }.weigh(&self.condition, true);
        let (mut props, mut found) = (Vec::new(), Vec::new());
        for (prop, text) in evidence {
            props.extend(prop.filter(|prop| !props.contains(prop)));
            found.extend((!found.contains(&text)).then_some(text));
        }
        Answer { rule: self.describe(), warning: self.warning, support, props, found: found.join("; ") }
    }
}

impl Condition {
    /// The answer that [`Rule::judge`] gives, without the cost of its words.
    pub fn answer(&self, at: Located) -> Support {
        Scales { at, explains: false }.weigh(self, true).support
    }
}

/// A condition's answer, with what the device says in each property that decided it.
struct Weighed {
    support: Support,
    /// A figure of speed is no property.
    evidence: Vec<(Option<Prop>, String)>,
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

struct Scales<'a> {
    at: Located<'a>,
    /// Whether to gather evidence.
    explains: bool,
}

impl Scales<'_> {
    /// `is_wanted` is false under a `not` and in an `if`, where it is a no that helps the device.
    fn weigh(&self, condition: &Condition, is_wanted: bool) -> Weighed {
        let device = self.at.device;
        let reported = |prop| {
            let found = device.properties.get(prop).map(|it| format!("is {}", it.brief(prop)));
            (
                Some(prop),
                format!("{} {}", prop.name, found.as_deref().unwrap_or("is not given by the source")),
            )
        };
        match condition {
            Condition::All(parts) => Weighed::all(parts.iter().map(|part| self.weigh(part, is_wanted))),
            Condition::Any(parts) => Weighed::any(parts.iter().map(|part| self.weigh(part, is_wanted))),
            Condition::Not(part) => self.weigh(part, !is_wanted).negated(),
            Condition::IfThen(premise, demand) => Weighed::any(
                [self.weigh(premise, !is_wanted).negated(), self.weigh(demand, is_wanted)].into_iter(),
            ),
            Condition::Property(prop, test) => {
                let mut words = Words::new(self.explains);
                let support = evaluate(self.at, *prop, test, &mut words);
                let helps = support == Some(is_wanted).into();
                let may_mislead = helps && is_wanted == matches!(test, Test::AtMost(_));
                self.doubted(may_mislead, || *prop).unwrap_or_else(|| {
                    self.found(support, || {
                        (Some(*prop), format!("{} {}", prop.name, words.said().unwrap_or_default()))
                    })
                })
            }
            Condition::Badge(badge) => {
                let (support, verdict) = (badge.offered_by(device), || badge.verdict(&device.properties));
                let reason = || match verdict() {
                    verdict if verdict.support == support => verdict.reason,
                    _ => format!("the floor does not say whether each of its devices has {}", badge.key()),
                };
                self.doubted(!is_wanted && support == Support::No, || verdict().decided_by)
                    .unwrap_or_else(|| self.found(support, || (Some(verdict().decided_by), reason())))
            }
            Condition::Class(class) => {
                let own = device.class().filter(|_| device.merged.is_none());
                self.found(own.map(|own| own == *class).into(), || match own {
                    Some(own) => (Some(CL_DEVICE_TYPE), format!("the class is {own}")),
                    None => (Some(CL_DEVICE_TYPE), "the class is not known".into()),
                })
            }
            Condition::Name(part) => self.found(is_named(device, part), || reported(CL_DEVICE_NAME)),
            Condition::Vendor(part) => self.found(is_from(device, part), || reported(CL_DEVICE_VENDOR)),
            Condition::Figure(metric, side, limit) => {
                // A device does no operations a second in a number format that it lacks.
                let value =
                    figure(device, *metric).map_or_else(|it| (it == Support::No).then_some(0.0), Some);
                let holds =
                    value.map(|value| if *side == Side::AtLeast { value >= *limit } else { value <= *limit });
                self.found(holds.into(), || (None, figure_in_words(device, *metric)))
            }
        }
    }

    fn found(&self, support: Support, evidence: impl FnOnce() -> (Option<Prop>, String)) -> Weighed {
        Weighed { support, evidence: self.explains.then(evidence).into_iter().collect() }
    }

    /// A floor holds the lowest value of its devices. It may pass an upper limit, or lack a feature that is
    /// unwanted, while some of those devices do not.
    fn doubted(&self, may_mislead: bool, prop: impl FnOnce() -> Prop) -> Option<Weighed> {
        let floor = self.at.device.merged.as_ref().filter(|it| may_mislead && it.bound == Bound::Floor)?;
        let prop = Some(prop()).filter(|prop| floor.limits.known.contains_key(prop))?;
        Some(
            self.found(Support::Unknown, || {
                (Some(prop), format!("{} differs between the devices", prop.name))
            }),
        )
    }
}
