//! Evaluates one test on one property of a device. The answer is unknown where the value is missing or
//! absurd, or is rounded or cut short so that the test could go either way.

use super::condition::some_of;
use super::{Test, Threshold};
use crate::catalog::Prop::{self, *};
use crate::catalog::Unit;
use crate::profile::{Certainty, Located, Reading, Record, Support, Value, VersionPair};
use crate::text::{contains_ignoring_case, printable, shortened};

/// Gathers words only where someone will read them, since a query over thousands of devices needs none.
pub(super) struct Words(Option<String>);

impl Words {
    pub(super) fn new(are_wanted: bool) -> Self {
        Self(are_wanted.then(String::new))
    }

    pub(super) fn say(&mut self, support: Support, words: impl FnOnce() -> String) -> Support {
        self.0 = self.0.as_ref().map(|_| words());
        support
    }

    pub(super) fn said(self) -> Option<String> {
        self.0
    }
}

/// The value that tests go by. Without one, the answer that every test gives: no or unknown.
pub fn reading(at: Located<'_>, prop: Prop) -> Result<(&Value, Certainty), Support> {
    usable(at.record(prop), prop, &mut Words::new(false))
}

fn usable<'a>(record: &'a Record, prop: Prop, words: &mut Words) -> Result<(&'a Value, Certainty), Support> {
    Err(match record.get(prop) {
        _ if record.is_void(prop) => words.say(Support::No, || record.why_void(prop).unwrap_or_default()),
        Some(reading) if reading.is_zero_for_unknown(prop) => {
            words.say(Support::Unknown, || "is 0, by which the driver says that it does not know".into())
        }
        Some(reading) if reading.is_implausible(prop) => {
            words.say(Support::Unknown, || format!("is {}, which no hardware has", reading.brief(prop)))
        }
        Some(Reading::Known(value, certainty)) => return Ok((value, *certainty)),
        Some(failed) => words.say(Support::Unknown, || failed.describe(prop)),
        None => absent(record, prop, words),
    })
}

/// `words` gets what the device says, worded to follow the property's name.
pub(super) fn evaluate(at: Located, prop: Prop, test: &Test, words: &mut Words) -> Support {
    let record = at.record(prop);
    let prop = fuller_list(record, prop);
    if let Some(support) = api_version(record, prop, test, words) {
        return support;
    }
    let (value, certainty) = match usable(record, prop, words) {
        Ok((value, _)) if is_cut_by_merging(at, prop, test) => (value, Certainty::PossiblyCut),
        Ok(reading) => reading,
        Err(support) => return support,
    };
    if at.device.merged.is_some() && prop == CL_DEVICE_NAME {
        return words.say(Support::Unknown, || "is not that of a real device".into());
    }
    let is_exact = certainty == Certainty::Exact;
    let or_doubt = |found: bool| (found || is_exact).then_some(found).into();
    let shown = || format!("is {}", shortened(&Reading::Known(value.clone(), certainty).brief(prop), 120));
    let support = match (test, value) {
        (Test::Has(wanted), _) => return has(record, prop, wanted, words),
        (Test::Contains(part), Value::Text(text)) => or_doubt(contains_ignoring_case(text, part)),
        (Test::Contains(part), _) => {
            let support = record.lists(prop, |name| contains_ignoring_case(name, part));
            return words.say(support, || membership(support, &format!("“{}”", printable(part))));
        }
        (Test::Is(Value::Text(wanted)), Value::Text(text)) => {
            let (wanted, text) = (wanted.to_lowercase(), text.to_lowercase());
            (is_exact || !wanted.starts_with(&text)).then_some(wanted == text).into()
        }
        (Test::Is(Value::Int(wanted)), Value::Int(number)) => {
            within(prop, *number, certainty, *wanted, *wanted)
        }
        (Test::Is(wanted), _) => is_exact.then_some(wanted == value).into(),
        (Test::AtLeast(threshold), _) => compare(prop, value, certainty, threshold, true),
        (Test::AtMost(threshold), _) => compare(prop, value, certainty, threshold, false),
    };
    words.say(support, shown)
}

/// Tests the OpenCL version, read from the numeric query or from a text of the form `OpenCL 1.2`. `None` for
/// any other test, and where the device gives no version.
fn api_version(record: &Record, prop: Prop, test: &Test, words: &mut Words) -> Option<Support> {
    let (Test::AtLeast(limit) | Test::AtMost(limit)) = test else { return None };
    if !matches!(
        (prop, limit),
        (CL_DEVICE_VERSION | CL_PLATFORM_VERSION, Threshold::Version { after: None, .. })
    ) {
        return None;
    }
    let Some((major, minor)) = record.version(prop.scope()) else {
        return record
            .value(prop)
            .map(|_| words.say(Support::Unknown, || "names no version of OpenCL".into()));
    };
    let version = format!("OpenCL {major}.{minor}");
    let is_least = matches!(test, Test::AtLeast(_));
    let support = compare(prop, &Value::Text(version.clone()), Certainty::Exact, limit, is_least);
    Some(words.say(support, || format!("is {version}")))
}

/// The versioned list of extensions, where the source gives more of that than of the plain one.
pub fn fuller_list(record: &Record, prop: Prop) -> Prop {
    let other = match prop {
        CL_DEVICE_EXTENSIONS => CL_DEVICE_EXTENSIONS_WITH_VERSION,
        CL_PLATFORM_EXTENSIONS => CL_PLATFORM_EXTENSIONS_WITH_VERSION,
        _ => return prop,
    };
    let is_exact = |prop| record.certainty(prop) == Some(Certainty::Exact);
    let is_better = is_exact(other) || record.value(prop).is_none() && record.value(other).is_some();
    if !is_exact(prop) && is_better { other } else { prop }
}

/// Merging keeps only the number of a version text in which the devices differ.
fn is_cut_by_merging(at: Located, prop: Prop, test: &Test) -> bool {
    let is_bare = |text| VersionPair::of(prop)?.parse(text).filter(|text| text.rest.is_empty());
    at.device.merged.is_some()
        && matches!(test, Test::Contains(_) | Test::Is(_))
        && at.record(prop).text(prop).and_then(is_bare).is_some()
}

fn absent(record: &Record, prop: Prop, words: &mut Words) -> Support {
    // OpenCL 2.x has pipes, for one, without the query that 3.0 added for them.
    let may_have_it =
        prop.applies.since == Some((3, 0)) && matches!(record.version(prop.scope()), Some((2, _)));
    match record.applies(prop) {
        Support::No if may_have_it => words.say(Support::Unknown, || "cannot be asked of OpenCL 2.x".into()),
        Support::No => words.say(Support::No, || format!("needs {}, which this device lacks", prop.applies)),
        _ => words.say(Support::Unknown, || "is not given by the source".into()),
    }
}

fn membership(support: Support, members: &str) -> String {
    match support {
        Support::Yes => format!("has {members}"),
        Support::No => format!("lacks {members}"),
        Support::Unknown => format!("is known only in part, without {members}"),
    }
}

fn has(record: &Record, prop: Prop, wanted: &Value, words: &mut Words) -> Support {
    let supports: Vec<Support> = match (wanted, record.value(prop), prop.kind.names()) {
        (Value::Flags(bits), _, Some(names)) => {
            names.split(*bits).map(|bit| record.has_any_flag(prop, bit)).collect()
        }
        (Value::Words(names), ..) => names.iter().map(|name| record.lists(prop, |it| it == name)).collect(),
        (Value::Ints(wanted) | Value::Choices(wanted), Some(Value::Ints(own) | Value::Choices(own)), _) => {
            let is_whole = record.certainty(prop) == Some(Certainty::Exact);
            wanted.iter().map(|it| Some(own.contains(it)).filter(|has| *has || is_whole).into()).collect()
        }
        _ => vec![Support::Unknown],
    };
    let support = supports.iter().copied().fold(Support::Yes, Support::and);
    words.say(support, || {
        let members = wanted.members(prop).into_iter().zip(supports);
        let telling: Vec<String> =
            members.filter(|(_, it)| *it == support).map(|(member, _)| member).collect();
        membership(support, &some_of(&telling))
    })
}

/// Whether every number that the reading may stand for is in a range, or none is.
fn within(prop: Prop, number: u64, certainty: Certainty, least: u64, most: u64) -> Support {
    let (low, high) = certainty.range(number, prop.unit).into_inner();
    let (inside, outside) = (least <= low && high <= most, high < least || most < low);
    (inside || outside).then_some(inside).into()
}

fn compare(
    prop: Prop,
    value: &Value,
    certainty: Certainty,
    threshold: &Threshold,
    is_least: bool,
) -> Support {
    let number = |number, certainty, limit| match is_least {
        true => within(prop, number, certainty, limit, u64::MAX),
        false => within(prop, number, certainty, 0, limit),
    };
    let is_exact = certainty == Certainty::Exact;
    match (threshold, value) {
        (Threshold::Number(limit), Value::Int(own)) => number(*own, certainty, *limit),
        (Threshold::Extent(limits), Value::Ints(sizes)) => {
            let along = |(dimension, limit): (usize, &u64)| match sizes.get(dimension) {
                Some(size) if dimension + 1 < sizes.len() => number(*size, Certainty::Exact, *limit),
                size => number(size.copied().unwrap_or(0), certainty, *limit),
            };
            limits.iter().enumerate().map(along).fold(Support::Yes, Support::and)
        }
        (Threshold::Version { parts, after }, _) => {
            let Some(mut own) = versions(prop, value, after.as_deref()).into_iter().max() else {
                let is_empty_list = is_exact && !matches!(value, Value::Text(_));
                return is_empty_list.then_some(false).into();
            };
            own.resize(parts.len(), 0);
            let holds = if is_least { own >= *parts } else { own <= *parts };
            // A version at the very end of a cut text may have lost digits, so the real one may be newer.
            let is_whole =
                is_exact || matches!(value, Value::Text(text) if text.ends_with(char::is_alphabetic));
            (is_whole || holds == is_least).then_some(holds).into()
        }
        _ => Support::Unknown,
    }
}

fn versions(prop: Prop, value: &Value, after: Option<&str>) -> Vec<Vec<u64>> {
    let read = |text: &str| version_in(text, after);
    match value {
        Value::Text(text) => read(text).into_iter().collect(),
        Value::Words(words) => words.iter().filter_map(|word| read(word)).collect(),
        Value::Versioned(items) => (items.iter())
            .filter(|item| after.is_none_or(|name| item.name.eq_ignore_ascii_case(name.trim())))
            .filter_map(|item| version_in(&item.version.to_string(), None))
            .collect(),
        Value::Int(_) if matches!(prop.unit, Unit::Version | Unit::IpVersion) => {
            read(&value.human(prop)).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

fn version_in(text: &str, after: Option<&str>) -> Option<Vec<u64>> {
    let text = text.to_lowercase();
    let rest = text.split_once(&after.unwrap_or_default().to_lowercase())?.1;
    let figures = &rest[rest.find(|c: char| c.is_ascii_digit())?..];
    let dotted = figures.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
    Some(dotted.split('.').map_while(|part| part.parse().ok()).collect())
}
