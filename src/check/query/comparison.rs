//! Turns one comparison, such as `memory > 8GB`, into a condition.
//!
//! Needs know only "at least" and "at most", so `>` and `<` move to the next whole number or version. They
//! are not written with `not`, which a device would pass when the query does not apply to it.

use std::ops::Range;

use super::Mistake;
use super::mistake::quoted;
use super::parse::Expression;
use super::tokens::Operator::{self, *};
use super::tokens::as_value;
use super::vocabulary::{Subject, is_of_class};
use crate::catalog::Prop::{self, *};
use crate::catalog::{Kind, Metric, Unit};
use crate::check::needs::{self, Condition, Side, Test, Threshold};
use crate::profile::display::bytes;
use crate::profile::{Class, Value, VersionPair};

pub(super) struct Comparison<'a> {
    pub name: &'a str,
    pub subject: Subject,
    pub operator: Operator,
    pub operator_span: Range<usize>,
    pub value: &'a str,
    pub value_span: Range<usize>,
}

/// A condition, and the value in its usual spelling.
type Read = Result<(Condition, String), Mistake>;

/// A sign and a value that fit the subject.
pub(super) fn example(subject: Subject) -> String {
    let prop = match subject {
        Subject::Property(prop) => prop,
        Subject::Figure(metric) => return format!(">= 100 {}", metric.unit().symbol()),
        Subject::Name => return "= Radeon".into(),
        Subject::Vendor => return "= Intel".into(),
        Subject::Class => return "= GPU".into(),
    };
    let constant = prop.kind.names().and_then(|names| names.0.first()).map_or("NAME", |named| named.name);
    match (prop.kind, prop.unit) {
        _ if VersionPair::of(prop).is_some() => ">= 2.0",
        (_, Unit::Version | Unit::IpVersion) => ">= 2.0",
        (_, Unit::Extent) => ">= 256x256x64",
        (Kind::Int(_), Unit::Bytes) if prop == CL_DEVICE_GLOBAL_MEM_SIZE => ">= 8 GiB",
        (Kind::Int(_), Unit::Bytes) => ">= 64 KiB",
        (Kind::Int(_), Unit::Megahertz) => ">= 1.5 GHz",
        (Kind::Int(_), _) => ">= 16",
        (Kind::Bool, _) => "= yes",
        (Kind::Text(_), _) => "contains TEXT",
        (Kind::Choice(_), _) => return format!("= {constant}"),
        (Kind::Ints(_) | Kind::Peers, _) => "has 16",
        _ => return format!("has {constant}"),
    }
    .into()
}

/// Takes the separators out of `16,384` and `16 384`. `None` for a comma that may be a decimal point.
fn ungrouped(text: &str) -> Option<String> {
    let end = text.find(|c: char| !c.is_ascii_digit() && !matches!(c, ',' | '_' | ' ')).unwrap_or(text.len());
    let (number, rest) = text.split_at(text[..end].trim_end().len());
    let groups: Vec<&str> = number.split([',', '_', ' ']).collect();
    let is_grouped = !groups[0].starts_with('0') && groups[1..].iter().all(|group| group.len() == 3);
    (groups.len() == 1 || is_grouped).then(|| groups.concat() + rest)
}

/// Memory is sold in 1024s, so `8GB` and `8G` are 8 GiB.
fn in_binary_units(text: &str) -> String {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = text[number.len()..].to_ascii_uppercase();
    match unit.trim_end_matches(['I', 'B']) {
        prefix @ ("K" | "M" | "G" | "T") => format!("{number}{prefix}iB"),
        _ => text.into(),
    }
}

impl Comparison<'_> {
    pub(super) fn read(&self) -> Result<Expression, Mistake> {
        let Self { name, operator, .. } = *self;
        if self.value.trim().is_empty() {
            return Err(
                self.wrong_value(format!("a value is missing, as in {name} {}", example(self.subject)))
            );
        }
        let is_ordered = matches!(operator, AtLeast | AtMost | Above | Below);
        let (condition, value) = match self.subject {
            Subject::Property(prop) => self.property(prop)?,
            Subject::Figure(metric) => self.figure(metric)?,
            _ if is_ordered => return Err(self.wrong_operator()),
            Subject::Name => (Condition::Name(self.value.trim().into()), as_value(self.value.trim())),
            Subject::Vendor => (Condition::Vendor(self.value.trim().into()), as_value(self.value.trim())),
            Subject::Class => {
                let class: Class = self.value.parse().map_err(|why| self.wrong_value(why))?;
                (is_of_class(class), class.to_string())
            }
        };
        let condition = if operator == IsNot { Condition::Not(condition.into()) } else { condition };
        Ok(Expression::Single(condition, format!("{name} {} {value}", operator.sign())))
    }

    fn wrong_value(&self, message: String) -> Mistake {
        Mistake::new(self.value_span.clone(), message)
    }

    fn wrong_operator(&self) -> Mistake {
        let (name, sign, example) = (self.name, self.operator.sign(), example(self.subject));
        Mistake::new(
            self.operator_span.clone(),
            format!("{sign} does not fit {name}; write as in {name} {example}"),
        )
        .mended_by(format!(" {} ", example.split(' ').next().unwrap_or_default()))
    }

    fn number(&self) -> Result<String, Mistake> {
        ungrouped(self.value.trim()).ok_or_else(|| {
            let mistake = self.wrong_value(format!("{} is not clear as a number", quoted(self.value)));
            if self.value.contains(',') {
                mistake.did_you_mean(&self.value.replacen(',', ".", 1))
            } else {
                mistake
            }
        })
    }

    fn figure(&self, metric: Metric) -> Read {
        let (side, is_negated) = match self.operator {
            AtLeast => (Side::AtLeast, false),
            AtMost => (Side::AtMost, false),
            // Every device has a figure or is unknown, so here `not` is exact.
            Above => (Side::AtMost, true),
            Below => (Side::AtLeast, true),
            _ => return Err(self.wrong_operator()),
        };
        let (number, unit) = (self.number()?, metric.unit());
        if number.parse::<f64>().is_ok_and(|number| number > 0.0 && number.is_finite()) {
            let mistake = self.wrong_value(format!("{} needs a unit", quoted(self.value)));
            return Err(mistake.did_you_mean(&format!("{number} {}", unit.symbol())));
        }
        let limit = needs::read_figure(&number, unit).map_err(|why| self.wrong_value(why))?;
        let condition = Condition::Figure(metric, side, limit);
        Ok((
            if is_negated { Condition::Not(condition.into()) } else { condition },
            needs::spell_figure(limit, unit),
        ))
    }

    fn property(&self, prop: Prop) -> Read {
        let fits = |test| needs::tests_for(prop).contains(&test);
        let (text, is_packed) = (self.value.trim(), matches!(prop.unit, Unit::Version | Unit::IpVersion));
        let is_version = is_packed || VersionPair::of(prop).is_some() && needs::read_version(text).is_some();
        let plain = |test| Ok((Condition::Property(prop, test), as_value(text)));
        match (self.operator, prop.kind) {
            (Is | IsNot, _) if is_version => self.version(prop),
            (Has | Contains, Kind::Int(_)) => Err(self.wrong_operator()),
            (_, Kind::Int(_)) if !is_packed => self.integer(prop),
            (AtLeast | AtMost, _) if prop.unit == Unit::Extent => self.extent(prop),
            (AtLeast | AtMost | Above | Below, _) if fits("at_least") && prop.unit != Unit::Extent => {
                self.version(prop)
            }
            // Nobody types the whole of "AMD Accelerated Parallel Processing".
            (Is | IsNot, Kind::Text(_)) if self.name != prop.name => plain(Test::Contains(text.into())),
            (Is | IsNot, _) if fits("is") => {
                plain(Test::Is(Value::parse(prop, text).map_err(|why| self.wrong_value(why))?))
            }
            (Contains, _) | (Has, Kind::Text(_)) if fits("contains") => plain(Test::Contains(text.into())),
            (Has | Contains | Is | IsNot, _) if fits("has") => {
                let members = match prop.kind {
                    Kind::Versioned => Value::Words(vec![text.into()]),
                    _ => Value::parse(prop, text).map_err(|why| self.wrong_value(why))?,
                };
                if members.members(prop).is_empty() {
                    return Err(self.wrong_value(format!("{} names no member", quoted(text))));
                }
                plain(Test::Has(members))
            }
            _ if needs::tests_for(prop).is_empty() => {
                Err(Mistake::new(self.operator_span.clone(), format!("{} cannot be tested", prop.name)))
            }
            _ => Err(self.wrong_operator()),
        }
    }

    fn integer(&self, prop: Prop) -> Read {
        let typed = self.number()?;
        let typed = if prop.unit == Unit::Bytes { in_binary_units(&typed) } else { typed };
        let parsed = |text: &str| match Value::parse(prop, text) {
            Ok(Value::Int(number)) => Ok(number),
            other => Err(self.wrong_value(other.err().unwrap_or_default())),
        };
        // Nobody asks for 8 bytes of memory.
        let likely_unit = match prop {
            CL_DEVICE_GLOBAL_MEM_SIZE | CL_DEVICE_MAX_MEM_ALLOC_SIZE => Some("GiB"),
            CL_DEVICE_LOCAL_MEM_SIZE => Some("KiB"),
            _ => None,
        };
        let is_small = typed.parse::<f64>().is_ok_and(|number| number > 0.0 && number < 1024.0);
        if let Some(unit) = likely_unit.filter(|_| is_small && self.name != prop.name) {
            let mistake = self.wrong_value(format!("{} needs a unit", quoted(&typed)));
            return Err(mistake.did_you_mean(&format!("{typed} {unit}")));
        }
        let number = parsed(&typed)?;
        let limit = |number: Option<u64>| {
            let number = number.filter(|number| parsed(&number.to_string()).is_ok());
            number.map(Threshold::Number).ok_or_else(|| self.impossible())
        };
        let test = match self.operator {
            AtLeast => Test::AtLeast(limit(Some(number))?),
            AtMost => Test::AtMost(limit(Some(number))?),
            Above => Test::AtLeast(limit(number.checked_add(1))?),
            Below => Test::AtMost(limit(number.checked_sub(1))?),
            _ => Test::Is(Value::Int(number)),
        };
        let usual = match prop.unit {
            Unit::Bytes => bytes(number).replace(".50 ", ".5 "),
            _ => Value::Int(number).human(prop),
        };
        Ok((Condition::Property(prop, test), if parsed(&usual) == Ok(number) { usual } else { typed }))
    }

    fn impossible(&self) -> Mistake {
        self.wrong_value(format!("{} is never {} {}", self.name, self.operator.sign(), self.value))
    }

    fn extent(&self, prop: Prop) -> Read {
        match Value::parse(prop, &self.value.to_lowercase()).map_err(|why| self.wrong_value(why))? {
            Value::Ints(sizes) if !sizes.is_empty() => {
                let usual = Value::Ints(sizes.clone()).human(prop);
                let test = if self.operator == AtLeast { Test::AtLeast } else { Test::AtMost };
                Ok((Condition::Property(prop, test(Threshold::Extent(sizes))), usual))
            }
            _ => Err(self.wrong_value(format!("{} is not a size for each dimension", quoted(self.value)))),
        }
    }

    fn version(&self, prop: Prop) -> Read {
        let mut parts = needs::read_version(self.value.trim()).ok_or_else(|| {
            let mistake = self.wrong_value(format!("{} is not a version such as 1.2", quoted(self.value)));
            let dotted = self.value.replace(',', ".");
            if needs::read_version(&dotted).is_some() { mistake.did_you_mean(&dotted) } else { mistake }
        })?;
        let usual = needs::dotted(&parts);
        // Only as many parts count as a limit has, so what is below 2.0 is at most 1.
        while self.operator == Below && parts.len() > 1 && parts.last() == Some(&0) {
            parts.pop();
        }
        if let Some(last) = parts.last_mut() {
            let step = i64::from(self.operator == Above) - i64::from(self.operator == Below);
            *last = last.checked_add_signed(step).ok_or_else(|| self.impossible())?;
        }
        let bound = |test: fn(Threshold) -> Test| {
            Condition::Property(prop, test(Threshold::Version { parts: parts.clone(), after: None }))
        };
        let condition = match self.operator {
            AtLeast | Above => bound(Test::AtLeast),
            AtMost | Below => bound(Test::AtMost),
            _ => Condition::All(vec![bound(Test::AtLeast), bound(Test::AtMost)]),
        };
        Ok((condition, usual))
    }
}
