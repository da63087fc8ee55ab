//! One overridden field, as it is typed and as it is saved.

use std::collections::HashSet;

use serde_json::json;

use super::spelling::{self, Sign, no_edits, signed};
use crate::catalog::vendors::vendor_id;
use crate::catalog::{Kind, Prop};
use crate::json::{self, Node};
use crate::profile::{Class, Value};
use crate::text::shortened;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// The device's class, which `CL_DEVICE_TYPE` follows.
    Type,
    Property(Prop),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Override {
    Type(Class),
    Value(Prop, Value),
    /// Changes a word list, leaving its other members.
    Edit {
        prop: Prop,
        add: Vec<String>,
        remove: Vec<String>,
    },
}

impl Field {
    pub const ID: Self = Self::Property(Prop::CL_DEVICE_VENDOR_ID);

    pub fn named(key: &str) -> Result<Self, String> {
        match key.trim().to_ascii_uppercase().as_str() {
            "ID" => Ok(Self::ID),
            "TYPE" => Ok(Self::Type),
            _ => Prop::typed(key).map(Self::Property).ok_or_else(|| Prop::unknown_name_message(key)),
        }
    }

    /// The key in a set and in a receipt.
    pub fn key(self) -> &'static str {
        match self {
            Self::Type => "TYPE",
            Self::ID => "ID",
            Self::Property(prop) => prop.spellings().next().unwrap_or_default(),
        }
    }

    /// The property that it changes.
    pub fn prop(self) -> Prop {
        match self {
            Self::Type => Prop::CL_DEVICE_TYPE,
            Self::Property(prop) => prop,
        }
    }

    /// Reads what was typed into this field. In a word list, `+a -b` adds a and removes b.
    pub fn parse(self, text: &str) -> Result<Override, String> {
        let change = self.parse_forgivingly(text)?;
        change.slip().map_or(Ok(change), Err)
    }

    fn parse_forgivingly(self, text: &str) -> Result<Override, String> {
        match self {
            Self::Type => text.parse().map(Override::Type),
            Self::ID => parse_id(text).map(|id| Override::Value(self.prop(), id)),
            Self::Property(prop) if is_word_list(prop) => {
                Ok(Override::of_words(prop, spelling::words(prop, text)))
            }
            Self::Property(prop) => match Value::parse(prop, text) {
                Err(_) if is_whole_list(prop) && signed(text.trim()).is_some() => Err(no_edits(prop)),
                parsed => parsed.map(|value| Override::Value(prop, value)),
            },
        }
    }

    /// Sets with most slips have always opened, so those pass here and get a NACK when they are applied.
    pub(super) fn read(self, node: Node) -> json::Result<Override> {
        let change = self.read_forgivingly(node)?;
        match change.slip().filter(|_| contradicts_itself(self.prop(), node)) {
            Some(slip) => Err(node.error(slip)),
            None => Ok(change),
        }
    }

    fn read_forgivingly(self, node: Node) -> json::Result<Override> {
        match self {
            Self::Property(prop) if is_word_list(prop) && node.is_object() => read_edit(prop, node),
            Self::Property(prop) if is_word_list(prop) => {
                Ok(Override::of_words(prop, read_words(prop, node)?))
            }
            Self::Property(prop) if node.scalar().is_none() => {
                let is_signed = |item: Node| item.scalar().is_some_and(|text| signed(text.trim()).is_some());
                let is_edit = node.member("add").or(node.member("remove")).is_some()
                    || node.items().is_ok_and(|mut items| items.any(is_signed));
                match Value::from_json(prop, node) {
                    Err(_) if is_whole_list(prop) && is_edit => Err(node.error(no_edits(prop))),
                    read => read.map(|value| Override::Value(prop, value)),
                }
            }
            _ => node.parsed(|text| self.parse_forgivingly(text)),
        }
    }
}

/// A number, or a vendor's name.
pub(super) fn parse_id(text: &str) -> Result<Value, String> {
    match vendor_id(text).map_or_else(|| Value::parse(Field::ID.prop(), text), |id| Ok(Value::Int(id))) {
        Err(_) if text.trim_start().starts_with(char::is_alphabetic) => Err(format!(
            "“{}” is neither a number nor a vendor that clscope knows, such as AMD, NVIDIA or Intel",
            shortened(text.trim(), 40)
        )),
        parsed => parsed,
    }
}

fn is_word_list(prop: Prop) -> bool {
    matches!(prop.kind, Kind::Words(_) | Kind::WordPointers)
}

/// Whether it has named members, but can only be replaced.
fn is_whole_list(prop: Prop) -> bool {
    matches!(prop.kind, Kind::Versioned | Kind::Flags(_) | Kind::BoolStruct(_) | Kind::Choices(..))
}

/// Whether an edit, taken to the letter, adds and removes one name or leaves some names without a sign.
fn contradicts_itself(prop: Prop, node: Node) -> bool {
    let words = |node: Option<Node>| match node.map(|node| Value::from_json(prop, node)) {
        Some(Ok(Value::Words(words))) => words,
        _ => Vec::new(),
    };
    let text = words(node.scalar().map(|_| node));
    let [add, remove] = [("add", '+'), ("remove", '-')].map(|(key, sign)| {
        let signed = text.iter().filter_map(|word| word.strip_prefix(sign)).map(String::from);
        signed.chain(words(node.member(key))).collect::<HashSet<String>>()
    });
    let is_mixed =
        !(add.is_empty() && remove.is_empty()) && text.iter().any(|word| !word.starts_with(['+', '-']));
    is_mixed || add.contains("") || remove.contains("") || !add.is_disjoint(&remove)
}

/// From one text, or from a list of texts of which each may have several words.
fn read_words(prop: Prop, node: Node) -> json::Result<Vec<String>> {
    match node.scalar() {
        Some(text) => Ok(spelling::words(prop, text)),
        None if node.is_list() => Ok(node.list(|item| Ok(spelling::words(prop, item.text()?)))?.concat()),
        None => Err(node.expected("a list of names")),
    }
}

fn read_edit(prop: Prop, node: Node) -> json::Result<Override> {
    let mut fields = node.fields()?;
    let is_blank = |item: &Node| item.scalar().is_some_and(|text| text.trim().is_empty());
    let mut names = |key, sign| {
        // A sign that only repeats the key is harmless. The other one stays, and gets a NACK.
        let bare = |word: String| match signed(&word) {
            Some((own, name)) if own == sign && !name.is_empty() => name.to_owned(),
            _ => word,
        };
        let words = fields.optional(key, |node| match node.items().into_iter().flatten().find(is_blank) {
            Some(blank) => Err(blank.error("a name to add or remove is empty")),
            None => read_words(prop, node),
        })?;
        Ok(words.into_iter().flatten().map(bare).collect::<Vec<String>>())
    };
    let (add, remove) = (names("add", Sign::Add)?, names("remove", Sign::Remove)?);
    match fields.remaining().next() {
        Some((key, node)) => Err(node.error(format!("\"{key}\" is not known here; use add or remove"))),
        None => Ok(Override::Edit { prop, add, remove }),
    }
}

impl Override {
    /// An edit if every word has a sign, and otherwise the whole list.
    fn of_words(prop: Prop, words: Vec<String>) -> Self {
        let with = |wanted| -> Vec<String> {
            let all = words.iter().filter_map(|word| signed(word));
            all.filter(|(sign, name)| *sign == wanted && !name.is_empty())
                .map(|(_, name)| name.into())
                .collect()
        };
        let (add, remove) = (with(Sign::Add), with(Sign::Remove));
        match add.len() + remove.len() {
            count if count == words.len() && count > 0 => Self::Edit { prop, add, remove },
            _ => Self::Value(prop, Value::Words(words)),
        }
    }

    pub fn field(&self) -> Field {
        match self {
            Self::Type(_) => Field::Type,
            Self::Value(prop, _) | Self::Edit { prop, .. } => Field::Property(*prop),
        }
    }

    /// The text that [`Field::parse`] reads back as this.
    pub fn typed(&self) -> String {
        match self {
            Self::Type(class) => class.to_string(),
            Self::Value(_, Value::Text(text)) => text.clone(),
            Self::Value(prop, value) => {
                let human = value.members(*prop).join(", ");
                if Value::parse(*prop, &human).as_ref() == Ok(value) {
                    return human;
                }
                let json = value.to_json(*prop);
                let plain =
                    |item: &serde_json::Value| item.as_str().map_or_else(|| item.to_string(), String::from);
                json.as_array().map_or_else(
                    || plain(&json),
                    |items| items.iter().map(plain).collect::<Vec<_>>().join(", "),
                )
            }
            Self::Edit { add, remove, .. } => {
                let signed = add
                    .iter()
                    .map(|word| format!("+{word}"))
                    .chain(remove.iter().map(|word| format!("-{word}")));
                signed.collect::<Vec<_>>().join(", ")
            }
        }
    }

    pub(super) fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Type(class) => json!(class),
            Self::Value(prop, value) => value.to_json(*prop),
            Self::Edit { add, remove, .. } => {
                let lists =
                    [("add", add), ("remove", remove)].into_iter().filter(|(_, words)| !words.is_empty());
                lists.map(|(key, words)| (key, json!(words))).collect()
            }
        }
    }
}
