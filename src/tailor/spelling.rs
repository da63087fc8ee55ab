//! Lists of names as people type them: with signs, with a word processor's dashes, and with slips.
//!
//! Reading is forgiving, since a set has to open. What cannot have been meant is found afterwards, by
//! [`Override::slip`], and is then refused in an editor and gets a NACK when it is applied.

use std::collections::HashSet;

use super::Override;
use crate::catalog::{Kind, Prop, extensions};
use crate::profile::{Value, Version};
use crate::text::shortened;

/// The hyphen, and what word processors, web pages and input methods make of it.
const DASHES: [char; 10] = [
    '-', '\u{2010}', '\u{2011}', '\u{2012}', '\u{2013}', '\u{2014}', '\u{2015}', '\u{2212}', '\u{FE63}',
    '\u{FF0D}',
];
const PLUSES: [char; 3] = ['+', '\u{FE62}', '\u{FF0B}'];
/// Words that tell what to do with a list of extensions, and never begin a name in one.
const INSTRUCTIONS: [&str; 30] = [
    "add", "plus", "include", "enable", "with", "on", "yes", "true", "1", "all", "only", "remove", "rm",
    "delete", "del", "drop", "hide", "minus", "exclude", "except", "but", "disable", "without", "off", "no",
    "not", "none", "null", "false", "0",
];

const MIXED_SIGNS: &str = "put + or - before every name, or before none to replace the list";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Add,
    Remove,
}

/// `-name` as its sign and its name. The doubled dash of a command-line flag is one sign.
pub fn signed(word: &str) -> Option<(Sign, &str)> {
    let (sign, marks): (Sign, &[char]) =
        if word.starts_with(PLUSES) { (Sign::Add, &PLUSES) } else { (Sign::Remove, &DASHES) };
    word.starts_with(marks).then(|| (sign, word.trim_start_matches(marks).trim_start()))
}

/// The words in one text. A sign that stands apart is joined to the word after it.
pub fn words(prop: Prop, text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for piece in text.split([',', ';']).map(str::trim).filter(|piece| !piece.is_empty()) {
        // A built-in kernel's name may have blanks in it.
        if matches!(prop.kind, Kind::Words(';')) && !piece.split_whitespace().any(|it| signed(it).is_some()) {
            words.push(piece.into());
            continue;
        }
        let mut parts = piece.split_whitespace();
        while let Some(part) = parts.next() {
            let is_bare_sign = signed(part).is_some_and(|(_, name)| name.is_empty());
            words.push(format!("{part}{}", is_bare_sign.then(|| parts.next()).flatten().unwrap_or_default()));
        }
    }
    words
}

fn holds_extensions(prop: Prop) -> bool {
    matches!(
        prop,
        Prop::CL_DEVICE_EXTENSIONS
            | Prop::CL_PLATFORM_EXTENSIONS
            | Prop::CL_DEVICE_EXTENSIONS_WITH_VERSION
            | Prop::CL_PLATFORM_EXTENSIONS_WITH_VERSION
    )
}

/// The names that the catalogue knows for this list.
fn known_names<'a>(prop: Prop) -> impl Iterator<Item = &'a str> {
    holds_extensions(prop).then(extensions::known).into_iter().flatten().map(|name| -> &str { name })
}

/// A known name in the letter case that programs look for.
pub fn known_spelling(prop: Prop, name: &str) -> Option<&'static str> {
    known_names(prop).find(|known| known.eq_ignore_ascii_case(name))
}

/// Whether a driver could list it. Signs, quotes and brackets are left over from some way of writing an edit.
pub fn is_name(prop: Prop, word: &str) -> bool {
    let marks: &[char] = if holds_extensions(prop) { &['_', '.'] } else { &['_', '.', '-', ' '] };
    // `_name` is `-name` with the shift key down, and a letter of another script only looks like ours.
    let start = word.split('_').next().unwrap_or_default();
    let is_no_extension = holds_extensions(prop)
        && (start.is_empty()
            || !word.is_ascii()
            || INSTRUCTIONS.iter().any(|it| it.eq_ignore_ascii_case(start)));
    // As in "a 1.0 b 1.0", where a comma is missing.
    let holds_version = word.split(' ').skip(1).any(|part| part.parse::<Version>().is_ok());
    word.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && word.chars().all(|c| c.is_alphanumeric() || marks.contains(&c))
        && !is_no_extension
        && !holds_version
}

pub fn quoted(word: &str) -> String {
    format!("\"{}\"", shortened(word, 80))
}

/// The known name that `name` misses by one keystroke, or by lacking its vendor's prefix. Another digit is
/// no slip, since that is how the next extension of a series is named.
pub fn slip_for(prop: Prop, name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase().replace(DASHES, "_");
    let is_slip = |known: &&str| {
        let (typed, meant) = (name.as_bytes(), known.as_bytes());
        let same = |(a, b): &(&u8, &u8)| a.eq_ignore_ascii_case(b);
        let start = typed.iter().zip(meant).take_while(same).count();
        let (typed, meant) = (&typed[start..], &meant[start..]);
        let end = typed.iter().rev().zip(meant.iter().rev()).take_while(same).count();
        match (&typed[..typed.len() - end], &meant[..meant.len() - end]) {
            ([], []) | ([], [_]) | ([_], []) => true,
            ([a], [b]) => !(a.is_ascii_digit() && b.is_ascii_digit()),
            ([a, b], [c, d]) => a.eq_ignore_ascii_case(d) && b.eq_ignore_ascii_case(c),
            _ => false,
        }
    };
    let lacks_prefix =
        |known: &&str| known.strip_suffix(&name).is_some_and(|it| ["cl_", "cl_khr_"].contains(&it));
    known_names(prop)
        .find(|known| known.len().abs_diff(name.len()) <= 1 && is_slip(known) || lacks_prefix(known))
}

/// The name among `listed`, or else among the known ones, that `name` is most like, if any is near.
pub fn nearest<'a>(prop: Prop, name: &str, listed: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    /// Keeps a long list from costing more than a real one.
    const MOST_TRIED: usize = 300;
    if name.len() > 100 {
        return None;
    }
    let (wanted, most) = (name.to_ascii_lowercase(), 2.min(name.len() / 3));
    let candidates = listed.take(MOST_TRIED).filter(|it| it.len().abs_diff(name.len()) <= most + 2);
    let distances = candidates.map(|it| (strsim::osa_distance(&wanted, &it.to_ascii_lowercase()), it));
    let near = distances.filter(|(distance, _)| *distance <= most).min_by_key(|(distance, _)| *distance);
    slip_for(prop, name).or(near.map(|(_, it)| it))
}

impl Override {
    /// Why this cannot be what was meant, whatever the device.
    pub fn slip(&self) -> Option<String> {
        let (prop, value) = match self {
            Self::Type(_) => return None,
            Self::Value(prop, value) => (prop, value),
            Self::Edit { add, remove, .. } => {
                let removed: HashSet<String> = remove.iter().map(|name| name.to_ascii_lowercase()).collect();
                let both = add.iter().find(|name| removed.contains(&name.to_ascii_lowercase()))?;
                return Some(format!("{} is both added and removed", quoted(both)));
            }
        };
        let (odd, advice) = match value {
            Value::Words(words) => (
                words.iter().find(|word| !is_name(*prop, word))?,
                "write +name to add and -name to remove, or give the whole list",
            ),
            Value::Versioned(items) => (
                items.iter().map(|item| &item.name).find(|name| !is_name(*prop, name))?,
                "give the whole list, with a comma after each version",
            ),
            _ => return None,
        };
        Some(match (signed(odd), value) {
            (Some((_, "")), _) => "a sign has no name after it".into(),
            (Some(_), Value::Words(_)) => MIXED_SIGNS.into(),
            (Some(_), _) => no_edits(*prop),
            (None, _) => format!("{} is not a name; {advice}", quoted(odd)),
        })
    }
}

/// For a sign or an `add` on a list or flag set that can only be replaced.
pub fn no_edits(prop: Prop) -> String {
    let instead = (super::follow::TWINS.iter().find(|(_, versioned)| *versioned == prop))
        .map(|(plain, _)| format!(", or edit {} and this will follow", plain.name));
    format!(
        "members cannot be added or removed here; give all that should be left{}",
        instead.unwrap_or_default()
    )
}
