//! Reads clscope's own JSON files as editors save them, and says where they are wrong.
//!
//! Keys match in any letter case, numbers and booleans may be in quotes, and comments and trailing
//! commas pass. A key given twice with two values is refused, since either could be meant.

use std::collections::HashMap;

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};
use serde::Serialize;

use crate::text::{parse_integer, shortened, steers};

/// Keys that this version does not know, kept so that saving loses nothing.
pub type Extra = serde_json::Map<String, serde_json::Value>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}{}{path}: {message}", if path.is_empty() { "" } else { ", at " })]
pub struct Error {
    pub line: usize,
    pub path: String,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

/// Pretty-printed, with the final newline that text files have. It is safe to print on a terminal.
pub fn to_text(value: &impl Serialize) -> String {
    let text = serde_json::to_string_pretty(value).expect("every map that clscope writes has string keys");
    let mut escaped = String::with_capacity(text.len() + 1);
    let mut copied = 0;
    // serde_json has escaped those below the blank. The others can stand only inside strings.
    for (at, found) in text.char_indices().filter(|(_, c)| *c > '~' && steers(*c)) {
        escaped += &text[copied..at];
        escaped += &format!("\\u{:04x}", u32::from(found));
        copied = at + found.len_utf8();
    }
    escaped + &text[copied..] + "\n"
}

/// What is inside a Markdown fence, as copied from a message. It stays on the lines where it stood.
fn unfenced(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("```")?;
    rest[rest.find('\n')?..].trim_end().strip_suffix("```")
}

pub struct Document<'a> {
    text: &'a str,
    root: Value<'a>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let text = unfenced(text).unwrap_or(text);
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        let refusal = |line, message| Error { line, path: String::new(), message };
        let parsed =
            jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| {
                let message =
                    format!("not valid JSON at column {}: {}", error.column_display(), error.kind());
                refusal(error.line_display(), message)
            })?;
        let root = parsed.value.ok_or_else(|| refusal(1, "the file is empty".into()))?;
        Ok(Self { text, root })
    }

    pub fn root(&self) -> Node<'_> {
        Node { document: self, value: &self.root }
    }

    /// The keys and indexes that lead to `target`. Only errors need them, so nodes do not carry them.
    fn path_to(&self, target: &Value) -> String {
        let holds = |value: &Value| value.start() <= target.start() && target.end() <= value.end();
        let (mut path, mut at) = (String::new(), &self.root);
        loop {
            let step = match at {
                Value::Object(object) => (object.properties.iter().find(|prop| holds(&prop.value)))
                    .map(|prop| (format!(".{}", shortened(prop.name.as_str(), 80)), &prop.value)),
                Value::Array(array) => (array.elements.iter().enumerate().find(|(_, value)| holds(value)))
                    .map(|(index, value)| (format!("[{index}]"), value)),
                _ => None,
            };
            let Some((name, child)) = step else { return path.trim_start_matches('.').to_owned() };
            path += &name;
            at = child;
        }
    }
}

/// A JSON value that knows where in its file it stands.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document<'a>,
    value: &'a Value<'a>,
}

impl<'a> Node<'a> {
    pub fn error(self, message: impl Into<String>) -> Error {
        let line = 1 + self.document.text[..self.value.start()].matches('\n').count();
        Error { line, path: self.document.path_to(self.value), message: message.into() }
    }

    pub fn expected(self, what: &str) -> Error {
        let found = match self.value {
            Value::Object(_) => "an object".into(),
            Value::Array(_) => "a list".into(),
            _ => shortened(self.source(), 60),
        };
        self.error(format!("expected {what}, found {found}"))
    }

    fn source(self) -> &'a str {
        &self.document.text[self.value.start()..self.value.end()]
    }

    fn child(self, value: &'a Value<'a>) -> Self {
        Self { value, ..self }
    }

    pub fn is_null(self) -> bool {
        matches!(self.value, Value::NullKeyword(_))
    }

    pub fn is_list(self) -> bool {
        matches!(self.value, Value::Array(_))
    }

    pub fn is_object(self) -> bool {
        matches!(self.value, Value::Object(_))
    }

    /// A string's content, or a number or boolean as it was written.
    pub fn scalar(self) -> Option<&'a str> {
        match self.value {
            Value::StringLit(string) => Some(&string.value),
            Value::NumberLit(_) | Value::BooleanLit(_) => Some(self.source()),
            _ => None,
        }
    }

    pub fn text(self) -> Result<&'a str> {
        self.scalar().ok_or_else(|| self.expected("text"))
    }

    pub fn string(self) -> Result<String> {
        self.text().map(str::to_owned)
    }

    pub fn integer(self) -> Result<u64> {
        // Editors that hold every number as a float write 1 as 1.0.
        let whole = |text: &'a str| text.strip_suffix(".0").unwrap_or(text);
        self.scalar().map(whole).and_then(parse_integer).ok_or_else(|| self.expected("a whole number"))
    }

    /// A finite number that is not negative, with or without a fraction.
    pub fn amount(self) -> Result<f64> {
        let number = self.scalar().and_then(|text| text.trim().parse::<f64>().ok());
        number.filter(|it| it.is_finite() && *it >= 0.0).ok_or_else(|| self.expected("a number such as 12.5"))
    }

    pub fn boolean(self) -> Result<bool> {
        self.scalar().and_then(parse_boolean).ok_or_else(|| self.expected("true or false"))
    }

    /// Reads a scalar with `parse`, whose complaint is given this node's place.
    pub fn parsed<T>(self, parse: impl FnOnce(&str) -> std::result::Result<T, String>) -> Result<T> {
        parse(self.text()?).map_err(|message| self.error(message))
    }

    pub fn items(self) -> Result<impl Iterator<Item = Self>> {
        let array = self.value.as_array().ok_or_else(|| self.expected("a list"))?;
        Ok(array.elements.iter().map(move |value| self.child(value)))
    }

    pub fn list<T>(self, read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        self.items()?.map(read).collect()
    }

    /// An object's members in file order, repeated keys included.
    pub fn members(self) -> Result<impl Iterator<Item = (&'a str, Self)>> {
        let object = self.value.as_object().ok_or_else(|| self.expected("an object"))?;
        Ok(object
            .properties
            .iter()
            .map(move |prop: &'a ObjectProp| (prop.name.as_str(), self.child(&prop.value))))
    }

    /// The first member with this key, in any letter case.
    pub fn member(self, key: &str) -> Option<Self> {
        self.members().ok()?.find(|(name, _)| name.trim().eq_ignore_ascii_case(key)).map(|(_, node)| node)
    }

    pub fn fields(self) -> Result<Fields<'a>> {
        let mut seen: HashMap<&str, Node> = HashMap::new();
        let mut members = Vec::new();
        for (key, node) in self.members()? {
            match seen.insert(key, node) {
                None => members.push((key, node)),
                Some(first) if first.to_value() == node.to_value() => {}
                Some(first) => return Err(node.given_twice(key, first)),
            }
        }
        Ok(Fields { object: self, members })
    }

    pub fn given_twice(self, what: &str, first: Self) -> Error {
        let line = first.error("").line;
        self.error(format!("{what} is given twice with different values (also on line {line}); keep one"))
    }

    pub fn to_value(self) -> serde_json::Value {
        self.value.clone().into()
    }
}

pub fn parse_boolean(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "cl_true" | "ack" | "1" => Some(true),
        "false" | "no" | "cl_false" | "nack" | "0" => Some(false),
        _ => None,
    }
}

/// An object whose known keys are taken one by one; what is left is [`Extra`].
pub struct Fields<'a> {
    object: Node<'a>,
    members: Vec<(&'a str, Node<'a>)>,
}

impl<'a> Fields<'a> {
    /// `null` counts as absent.
    pub fn take(&mut self, key: &str) -> Result<Option<Node<'a>>> {
        let mut taken = self.members.extract_if(.., |(name, _)| name.trim().eq_ignore_ascii_case(key));
        let Some((_, first)) = taken.next() else { return Ok(None) };
        match taken.find(|(_, other)| other.to_value() != first.to_value()) {
            Some((_, other)) => Err(other.given_twice(key, first)),
            None => Ok((!first.is_null()).then_some(first)),
        }
    }

    pub fn optional<T>(&mut self, key: &str, read: impl FnOnce(Node<'a>) -> Result<T>) -> Result<Option<T>> {
        self.take(key)?.map(read).transpose()
    }

    pub fn required<T>(&mut self, key: &str, read: impl FnOnce(Node<'a>) -> Result<T>) -> Result<T> {
        self.optional(key, read)?.ok_or_else(|| self.object.error(format!("\"{key}\" is missing")))
    }

    /// An absent list is an empty one.
    pub fn list<T>(&mut self, key: &str, read: impl FnMut(Node<'a>) -> Result<T>) -> Result<Vec<T>> {
        Ok(self.optional(key, |node| node.list(read))?.unwrap_or_default())
    }

    /// Checks the `format` and `version` that open each of clscope's files.
    pub fn header(&mut self, format: &str, newest: u64) -> Result<()> {
        self.required("format", |node| match node.text()?.trim().eq_ignore_ascii_case(format) {
            true => Ok(()),
            false => Err(node.expected(&format!("\"{format}\""))),
        })?;
        self.required("version", |node| match node.integer()? {
            0 => Err(node.expected("a version from 1 up")),
            version if version <= newest => Ok(()),
            version => Err(node.error(format!(
                "this is version {version} of the format, and this clscope reads up to {newest}; \
                 a newer clscope can open it"
            ))),
        })
    }

    pub fn remaining(self) -> impl Iterator<Item = (&'a str, Node<'a>)> {
        self.members.into_iter()
    }

    pub fn extra(self) -> Extra {
        self.remaining().map(|(key, node)| (key.to_owned(), node.to_value())).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn what_could_steer_a_terminal_is_escaped_and_reads_back() {
        let every: String = ('\0'..='\u{2100}').chain(['😀']).collect();
        let value = json!({ every.clone(): [every] });
        let text = to_text(&value);
        assert!(!text.contains(|c| c != '\n' && steers(c)));
        for part in [r"\u007f", r"\u009b", r"\u061c", r"\u200f", r"\u202e", r"\u2066", "é", "😀"] {
            assert!(text.contains(part), "{part}");
        }
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), value);
        assert_eq!(Document::parse(&text).unwrap().root().to_value(), value);
    }
}
