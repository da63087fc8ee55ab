//! Settings as people type them: keys and words in any letter case, and numbers and booleans in quotes.

use serde_json::{Map, Value};

use crate::json::{self, Node};

/// A setting that is one of a few words, such as the theme.
pub struct Word<'a> {
    /// A JSON pointer, as in `/compare/mode`.
    pub place: String,
    pub node: Node<'a>,
}

fn usual_spelling(typed: &str) -> String {
    typed.trim().to_lowercase().replace([' ', '-'], "_")
}

/// The object's members in the spelling of `model`, which has each known key. Its words are added to `words`.
pub fn members<'a>(
    members: &[(&'a str, Node<'a>)],
    model: &Value,
    place: &str,
    words: &mut Vec<Word<'a>>,
) -> json::Result<Map<String, Value>> {
    let mut tidy = Map::new();
    for &(typed, node) in members {
        let key = usual_spelling(typed);
        // A key that is there in its usual spelling too was once kept as an unknown one.
        let is_taken =
            || key != typed && (tidy.contains_key(&key) || members.iter().any(|(other, _)| *other == key));
        match model.get(&key).filter(|_| !is_taken()) {
            None => _ = tidy.insert(typed.into(), node.to_value()),
            Some(_) if node.is_null() => {}
            Some(Value::String(default)) if !default.is_empty() => {
                words.push(Word { place: format!("{place}/{key}"), node });
                tidy.insert(key, usual_spelling(node.text()?).into());
            }
            Some(model) => {
                _ = tidy.insert(key.clone(), value(node, model, &format!("{place}/{key}"), words)?)
            }
        }
    }
    Ok(tidy)
}

fn value<'a>(node: Node<'a>, model: &Value, place: &str, words: &mut Vec<Word<'a>>) -> json::Result<Value> {
    Ok(match model {
        Value::Bool(_) => node.boolean()?.into(),
        Value::Number(_) => node.integer()?.into(),
        Value::Object(_) => members(&Vec::from_iter(node.fields()?.remaining()), model, place, words)?.into(),
        Value::Array(items) => {
            node.list(|item| value(item, items.first().unwrap_or(&Value::Null), place, words))?.into()
        }
        Value::String(_) | Value::Null => node.to_value(),
    })
}
