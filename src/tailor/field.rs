//! One overridden field, as it is typed and as it is saved.

use serde_json::json;

use crate::catalog::{Kind, Prop};
use crate::json::{self, Node};
use crate::profile::{Class, Value};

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
        let Self::Property(prop) = self else { return text.parse().map(Override::Type) };
        let value = Value::parse(prop, text)?;
        let Value::Words(words) = &value else { return Ok(Override::Value(prop, value)) };
        let signed =
            |sign| words.iter().filter_map(|word| word.strip_prefix(sign)).map(String::from).collect();
        let (add, remove): (Vec<String>, Vec<String>) = (signed('+'), signed('-'));
        match add.len() + remove.len() {
            0 => Ok(Override::Value(prop, value)),
            count if count == words.len() => Override::edit(prop, add, remove),
            _ => Err("put + or - before every name, or before none to replace the list".into()),
        }
    }

    pub(super) fn read(self, node: Node) -> json::Result<Override> {
        match self {
            Self::Property(prop)
                if node.is_object() && matches!(prop.kind, Kind::Words(_) | Kind::WordPointers) =>
            {
                let words = |node| match Value::from_json(prop, node)? {
                    Value::Words(words) => Ok(words),
                    _ => Err(node.expected("a list of names")),
                };
                let mut fields = node.fields()?;
                let add = fields.optional("add", words)?.unwrap_or_default();
                let remove = fields.optional("remove", words)?.unwrap_or_default();
                match fields.remaining().next() {
                    Some((key, node)) => {
                        Err(node.error(format!("\"{key}\" is not known here; use add or remove")))
                    }
                    None => Override::edit(prop, add, remove).map_err(|message| node.error(message)),
                }
            }
            Self::Property(prop) if node.scalar().is_none() => {
                Ok(Override::Value(prop, Value::from_json(prop, node)?))
            }
            _ => node.parsed(|text| self.parse(text)),
        }
    }
}

impl Override {
    fn edit(prop: Prop, add: Vec<String>, remove: Vec<String>) -> Result<Self, String> {
        if add.iter().chain(&remove).any(String::is_empty) {
            return Err("a name to add or remove is empty".into());
        }
        match add.iter().find(|word| remove.contains(word)) {
            Some(word) => Err(format!("{word} is both added and removed")),
            None => Ok(Self::Edit { prop, add, remove }),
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
