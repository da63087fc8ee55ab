//! The tailoring set's two JSON forms. `docs/tailoring.md` describes them.

use serde_json::json;

use super::{Action, Field, Override, Rule, Selector, TailoringSet};
use crate::json::{self, Document, Extra, Node};
use crate::profile::{self, Class};

pub const FORMAT: &str = "clscope-tailoring";
pub const VERSION: u64 = 1;

/// Whether a file is meant as a set, well-formed or not, so that it gets a set's error messages.
pub fn is_set(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(4096)];
    let is_class = |key: &str| key.parse::<Class>().is_ok();
    // Sets are small; this spares parsing a huge dump twice.
    let document = (text.len() < 1 << 20).then(|| Document::parse(text).ok()).flatten();
    let Some(root) = document.as_ref().map(Document::root) else {
        let first_key = head.trim_start().strip_prefix('{').and_then(|rest| rest.split('"').nth(1));
        return head.to_ascii_lowercase().contains(FORMAT) || first_key.is_some_and(is_class);
    };
    if let Some(format) = root.member("format").and_then(Node::scalar) {
        return format.trim().eq_ignore_ascii_case(FORMAT);
    }
    // A Device4Xi trace has the short form's shape, but in Python's single quotes.
    root.member("rules").is_some()
        || root.members().is_ok_and(|mut members| {
            members.any(|(key, _)| is_class(key) && text.contains(&format!("\"{key}\"")))
        })
}

impl TailoringSet {
    pub fn from_json(text: &str) -> json::Result<Self> {
        let document = Document::parse(text)?;
        let root = document.root();
        if let Some(format) = root.member("format").filter(|format| format.scalar() == Some(profile::FORMAT))
        {
            return Err(format.error("this is a profile, not a tailoring set"));
        }
        let mut fields = root.fields()?;
        if root.member("format").or(root.member("rules")).is_none() {
            let read = |(key, node): (&str, Node)| {
                let class = key.parse().map_err(|message| node.error(message))?;
                Ok(Rule {
                    selector: Selector::for_class(class),
                    overrides: read_overrides(node)?,
                    ..Rule::default()
                })
            };
            return Ok(Self {
                rules: fields.remaining().map(read).collect::<json::Result<_>>()?,
                ..Self::default()
            });
        }
        fields.header(FORMAT, VERSION)?;
        Ok(Self {
            name: fields.optional("name", Node::string)?,
            rules: fields.required("rules", |node| node.list(read_rule))?,
            extra: fields.extra(),
        })
    }

    /// Always the full form.
    pub fn to_json(&self) -> String {
        let mut file = Extra::new();
        file.insert("format".into(), json!(FORMAT));
        file.insert("version".into(), json!(VERSION));
        file.extend(self.name.as_ref().map(|name| ("name".into(), json!(name))));
        file.insert("rules".into(), self.rules.iter().map(write_rule).collect());
        file.extend(self.extra.clone());
        json::to_text(&file)
    }
}

fn read_rule(node: Node) -> json::Result<Rule> {
    let mut fields = node.fields()?;
    let enabled = fields.optional("enabled", Node::boolean)?.unwrap_or(true);
    let selector = fields.optional("match", Selector::from_json)?;
    let set = fields.optional("set", read_overrides)?;
    let init = fields.optional("init", read_overrides)?;
    let (action, overrides) = match (set, init, fields.optional("hide", Node::boolean)?) {
        (Some(overrides), None, None | Some(false)) => (Action::Set, overrides),
        (None, Some(overrides), None | Some(false)) => (Action::Init, overrides),
        (None, None, Some(true)) => (Action::Hide, Vec::new()),
        (None, None, Some(false)) => (Action::Set, Vec::new()),
        _ => return Err(node.error("a rule needs exactly one of set, init and hide")),
    };
    let extra = fields.extra();
    // The unknown key may be a misspelt "match", so do not assume that the rule is for every device.
    if let (None, Some(key)) = (&selector, extra.keys().next()) {
        return Err(node.error(format!(
            "this rule has \"{key}\" but no \"match\"; write \"match\": {{}} for every device"
        )));
    }
    Ok(Rule { enabled, selector: selector.unwrap_or_default(), action, overrides, extra })
}

fn read_overrides(node: Node) -> json::Result<Vec<Override>> {
    let mut read: Vec<(Override, Node)> = Vec::new();
    for (key, node) in node.members()? {
        let field = Field::named(key).map_err(|message| node.error(message))?;
        let change = field.read(node)?;
        match read.iter().find(|(earlier, _)| earlier.field().prop() == field.prop()) {
            Some((earlier, _)) if *earlier == change => {}
            Some((_, first)) => return Err(node.given_twice(field.key(), *first)),
            None => read.push((change, node)),
        }
    }
    Ok(read.into_iter().map(|(change, _)| change).collect())
}

fn write_rule(rule: &Rule) -> serde_json::Value {
    let overrides = rule.overrides.iter().map(|change| (change.field().key(), change.to_json())).collect();
    let (key, value) = match rule.action {
        Action::Set => ("set", overrides),
        Action::Init => ("init", overrides),
        Action::Hide => ("hide", json!(true)),
    };
    let known = [("match".to_owned(), json!(rule.selector)), (key.to_owned(), value)];
    let off = (!rule.enabled).then(|| ("enabled".to_owned(), json!(false)));
    off.into_iter().chain(known).chain(rule.extra.clone()).collect()
}
