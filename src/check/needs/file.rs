//! The JSON form of a program's needs. `docs/checking.md` describes it.

use serde_json::json;

use super::condition::dotted;
use super::derived::{read_figure, spell_figure};
use super::{Condition, Needs, Rule, Side, Test, Threshold};
use crate::catalog::{Kind, Metric, Prop, Spelling, Unit};
use crate::json::{self, Document, Extra, Fields, Node};
use crate::profile::Value;
use crate::profile::badges::Badge;
use crate::text::shortened;

pub const FORMAT: &str = "clscope-needs";
pub const VERSION: u64 = 1;

const TESTS: [&str; 5] = ["is", "at_least", "at_most", "has", "contains"];
/// How deep conditions may nest. Judging recurses, so there must be a limit.
const DEPTH_LIMIT: usize = 32;

/// Whether a file is meant as needs, well-formed or not, so that it gets their error messages.
pub fn is_needs(text: &str) -> bool {
    // Needs are small; this spares parsing a huge dump.
    let document = (text.len() < 1 << 20).then(|| Document::parse(text).ok()).flatten();
    match document.as_ref().map(Document::root) {
        Some(root) => (root.member("format").and_then(Node::scalar))
            .is_some_and(|format| format.trim().eq_ignore_ascii_case(FORMAT)),
        None => {
            text[..text.floor_char_boundary(4096)].to_ascii_lowercase().contains(&format!("\"{FORMAT}\""))
        }
    }
}

impl Needs {
    pub fn from_json(text: &str) -> json::Result<Self> {
        let document = Document::parse(text)?;
        let mut fields = document.root().fields()?;
        fields.header(FORMAT, VERSION)?;
        Ok(Self {
            name: fields.required("name", |node| non_blank(node).map(|name| name.trim().into()))?,
            title: optional_text(&mut fields, "title")?,
            program_version: optional_text(&mut fields, "program_version")?,
            source: optional_text(&mut fields, "source")?,
            gate: optional_text(&mut fields, "gate")?,
            rules: fields.required("rules", |node| node.list(read_rule))?,
            extra: fields.extra(),
        })
    }

    pub fn to_json(&self) -> String {
        json::to_text(&self.to_object())
    }

    pub fn to_object(&self) -> Extra {
        let mut file =
            object([("format", json!(FORMAT)), ("version", json!(VERSION)), ("name", json!(self.name))]);
        let texts = [
            ("title", &self.title),
            ("program_version", &self.program_version),
            ("source", &self.source),
            ("gate", &self.gate),
        ];
        file.extend(texts.into_iter().filter_map(|(key, text)| Some((key.into(), json!(text.as_ref()?)))));
        file.insert("rules".into(), self.rules.iter().map(write_rule).collect());
        file.extend(self.extra.clone());
        file
    }
}

/// Blank text counts as absent, so that the name or the condition is shown in its place.
fn optional_text(fields: &mut Fields, key: &str) -> json::Result<Option<String>> {
    Ok(fields.optional(key, Node::string)?.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()))
}

fn non_blank(node: Node) -> json::Result<String> {
    Some(node.string()?).filter(|text| !text.trim().is_empty()).ok_or_else(|| node.expected("some text"))
}

fn read_rule(node: Node) -> json::Result<Rule> {
    let mut fields = node.fields()?;
    let label = optional_text(&mut fields, "label")?;
    let warning = fields.optional("warning", Node::boolean)?.unwrap_or(false);
    Ok(Rule { condition: read_condition(node, fields, 0)?, label, warning })
}

/// An unknown key is an error: ignoring a misspelt one would pass devices that the rule should stop.
fn read_condition(node: Node, mut fields: Fields, depth: usize) -> json::Result<Condition> {
    if depth > DEPTH_LIMIT {
        return Err(node.error(format!("conditions are nested more than {DEPTH_LIMIT} deep")));
    }
    let one = |node: Node| read_condition(node, node.fields()?, depth + 1);
    let several = |node: Node| {
        Some(node.list(one)?).filter(|parts| !parts.is_empty()).ok_or_else(|| node.error("the list is empty"))
    };
    let condition = if let Some(name) = fields.take("property")? {
        let prop = name.parsed(|name| Prop::typed(name).ok_or_else(|| Prop::unknown_name_message(name)))?;
        read_test(prop, &mut fields)?.map(|test| Condition::Property(prop, test))
    } else if let Some(parts) = fields.optional("all", several)? {
        Some(Condition::All(parts))
    } else if let Some(parts) = fields.optional("any", several)? {
        Some(Condition::Any(parts))
    } else if let Some(part) = fields.optional("not", one)? {
        Some(Condition::Not(part.into()))
    } else if let Some(premise) = fields.optional("if", one)? {
        Some(Condition::IfThen(premise.into(), fields.required("then", one)?.into()))
    } else {
        read_derived(&mut fields)?
    };
    let shape = format!(
        "a condition is one of all, any, not, if with then, badge, class, device_name, vendor, \
         figure with at_least or at_most, or property with one of {}",
        TESTS.join(", ")
    );
    match (fields.remaining().find(|(_, node)| !node.is_null()), condition) {
        (Some((key, node)), _) => {
            Err(node.error(format!("\"{}\" does not belong here; {shape}", shortened(key, 60))))
        }
        (None, condition) => condition.ok_or_else(|| node.error(shape)),
    }
}

fn read_derived(fields: &mut Fields) -> json::Result<Option<Condition>> {
    let one_of = |node: Node, names: Vec<String>| node.expected(&format!("one of {}", names.join(", ")));
    Ok(if let Some(node) = fields.take("badge")? {
        let badge = Badge::named(node.text()?);
        Some(Condition::Badge(badge.ok_or_else(|| one_of(node, Badge::all().map(Badge::key).collect()))?))
    } else if let Some(class) = fields.optional("class", |node| node.parsed(str::parse))? {
        Some(Condition::Class(class))
    } else if let Some(part) = fields.optional("device_name", non_blank)? {
        Some(Condition::Name(part))
    } else if let Some(part) = fields.optional("vendor", non_blank)? {
        Some(Condition::Vendor(part))
    } else if let Some(node) = fields.take("figure")? {
        let keys = || Metric::all().map(|metric| metric.key.into()).collect();
        let metric = Metric::with_key(node.text()?).ok_or_else(|| one_of(node, keys()))?;
        let limit = |node: Node| node.parsed(|text| read_figure(text, metric.unit()));
        match fields.optional("at_least", limit)? {
            Some(least) => Some(Condition::Figure(metric, Side::AtLeast, least)),
            None => {
                fields.optional("at_most", limit)?.map(|most| Condition::Figure(metric, Side::AtMost, most))
            }
        }
    } else {
        None
    })
}

/// The tests that make sense for a property.
pub fn tests_for(prop: Prop) -> &'static [&'static str] {
    match prop.kind {
        Kind::Bool | Kind::Choice(_) => &["is"],
        Kind::Int(_) => &["is", "at_least", "at_most"],
        Kind::Text(Spelling::Plain) => &["is", "at_least", "at_most", "contains"],
        Kind::Text(_) => &["is", "contains"],
        Kind::Ints(_) if prop.unit == Unit::Extent => &["at_least", "at_most"],
        Kind::Ints(_) | Kind::Peers | Kind::Flags(_) | Kind::BoolStruct(_) | Kind::Choices(..) => &["has"],
        Kind::Words(_) | Kind::WordPointers | Kind::Versioned => &["at_least", "at_most", "has", "contains"],
        Kind::QueueFamilies => &[],
    }
}

fn read_test(prop: Prop, fields: &mut Fields) -> json::Result<Option<Test>> {
    for key in TESTS {
        let Some(node) = fields.take(key)? else { continue };
        match tests_for(prop) {
            [] => return Err(node.error(format!("{} cannot be tested", prop.name))),
            fit if !fit.contains(&key) => {
                return Err(node.error(format!(
                    "\"{key}\" does not fit {}; use {}",
                    prop.name,
                    fit.join(" or ")
                )));
            }
            _ => {}
        }
        return Ok(Some(match key {
            "is" => Test::Is(Value::from_json(prop, node)?),
            "at_least" => Test::AtLeast(read_threshold(prop, node, fields)?),
            "at_most" => Test::AtMost(read_threshold(prop, node, fields)?),
            "has" => Test::Has(read_members(prop, node)?),
            _ => Test::Contains(non_blank(node)?),
        }));
    }
    Ok(None)
}

fn read_threshold(prop: Prop, node: Node, fields: &mut Fields) -> json::Result<Threshold> {
    let is_packed = matches!(prop.unit, Unit::Version | Unit::IpVersion);
    if matches!(prop.kind, Kind::Int(_) | Kind::Ints(_)) && !is_packed {
        return match Value::from_json(prop, node)? {
            Value::Int(number) => Ok(Threshold::Number(number)),
            Value::Ints(sizes) if !sizes.is_empty() => Ok(Threshold::Extent(sizes)),
            _ => Err(node.expected("a size for each dimension")),
        };
    }
    let parts = read_version(node.text()?).ok_or_else(|| node.expected("a version such as \"1.2\""))?;
    Ok(Threshold::Version {
        parts,
        after: if is_packed { None } else { fields.optional("after", non_blank)? },
    })
}

pub fn read_version(text: &str) -> Option<Vec<u64>> {
    let figures = text.trim().trim_start_matches("OpenCL").trim_start_matches([' ', 'C']);
    figures.split('.').map(|part| part.parse().ok()).collect()
}

fn read_members(prop: Prop, node: Node) -> json::Result<Value> {
    let members = match prop.kind {
        Kind::Versioned if node.is_list() => {
            Value::Words(node.list(|name| Ok(non_blank(name)?.trim().into()))?)
        }
        Kind::Versioned => Value::Words(vec![non_blank(node)?.trim().into()]),
        _ => Value::from_json(prop, node)?,
    };
    if members.members(prop).is_empty() { Err(node.expected("at least one member")) } else { Ok(members) }
}

fn object<const N: usize>(members: [(&str, serde_json::Value); N]) -> Extra {
    members.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

fn write_rule(rule: &Rule) -> Extra {
    let mut written: Extra = rule.label.iter().map(|label| ("label".into(), json!(label))).collect();
    written.extend(rule.warning.then(|| ("warning".into(), json!(true))));
    written.extend(write_condition(&rule.condition));
    written
}

fn write_condition(condition: &Condition) -> Extra {
    let several = |parts: &[Condition]| parts.iter().map(write_condition).collect();
    match condition {
        Condition::Property(prop, test) => write_test(*prop, test),
        Condition::Badge(badge) => object([("badge", json!(badge.key()))]),
        Condition::Class(class) => object([("class", json!(class))]),
        Condition::Name(part) => object([("device_name", json!(part))]),
        Condition::Vendor(part) => object([("vendor", json!(part))]),
        Condition::Figure(metric, side, limit) => {
            let key = if *side == Side::AtLeast { "at_least" } else { "at_most" };
            object([("figure", json!(metric.key)), (key, json!(spell_figure(*limit, metric.unit())))])
        }
        Condition::All(parts) => object([("all", several(parts))]),
        Condition::Any(parts) => object([("any", several(parts))]),
        Condition::Not(part) => object([("not", write_condition(part).into())]),
        Condition::IfThen(premise, demand) => {
            object([("if", write_condition(premise).into()), ("then", write_condition(demand).into())])
        }
    }
}

fn write_test(prop: Prop, test: &Test) -> Extra {
    let limit = |threshold: &Threshold| match threshold {
        Threshold::Number(number) => {
            // `512 MiB` is easier to edit than its bytes.
            let words = Value::Int(*number).human(prop);
            let is_round = prop.unit == Unit::Bytes
                && *number >= 1024
                && Value::parse(prop, &words) == Ok(Value::Int(*number))
                && !words.contains('.');
            if is_round { json!(words) } else { json!(number) }
        }
        Threshold::Extent(sizes) => json!(sizes),
        Threshold::Version { parts, .. } => json!(dotted(parts)),
    };
    let operand = match test {
        Test::Is(value) => ("is", value.to_json(prop)),
        Test::AtLeast(threshold) => ("at_least", limit(threshold)),
        Test::AtMost(threshold) => ("at_most", limit(threshold)),
        Test::Has(value) => ("has", value.to_json(prop)),
        Test::Contains(part) => ("contains", json!(part)),
    };
    let mut written = object([("property", json!(prop)), operand]);
    if let Test::AtLeast(Threshold::Version { after, .. }) | Test::AtMost(Threshold::Version { after, .. }) =
        test
    {
        written.extend(after.iter().map(|word| ("after".into(), json!(word))));
    }
    written
}
