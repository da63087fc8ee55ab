//! Takes a dump out of the strings that hold it: one JSON string, a list of them, or one in each record of a log.

use std::borrow::Cow;
use std::collections::HashSet;

use super::clean::without_controls;
use super::{landmarks, prefix};
use crate::catalog::Prop;

/// A JSON string that is a value, with the last key before it.
struct Literal<'a> {
    key: &'a str,
    text: String,
    /// The line ends before the string does.
    is_cut: bool,
}

/// Puts the text of such strings in place of their lines. Other lines stay as they are.
pub fn unquote(text: &str) -> Cow<'_, str> {
    let mut keys = HashSet::new();
    let mut has_escaped_lines = false;
    if memchr::memchr2(b'"', b'\\', text.as_bytes()).is_none() {
        return text.into();
    }
    for_each_line(text, |line, literals| {
        has_escaped_lines |= is_escaped(line);
        keys.extend(literals.iter().filter(|literal| holds_dump(literal)).map(|literal| literal.key));
    });
    // Ansible gives an output twice: whole, and as a list of lines.
    let is_wanted = |key: &str| key.strip_suffix("_lines").is_none_or(|whole| !keys.contains(whole));
    if keys.is_empty() && !has_escaped_lines {
        return text.into();
    }
    let mut unquoted = String::with_capacity(text.len());
    for_each_line(text, |line, mut literals| {
        literals.retain(|literal| keys.contains(literal.key));
        if literals.is_empty() {
            return unquoted.push_str(&if is_escaped(line) {
                unescaped(line).into()
            } else {
                Cow::from(line)
            });
        }
        for Literal { text, is_cut, .. } in literals.iter().filter(|literal| is_wanted(literal.key)) {
            unquoted.push_str(&without_controls(text));
            if !text.ends_with('\n') {
                unquoted.push_str(if *is_cut { "$\n" } else { "\n" });
            }
        }
    });
    unquoted.into()
}

/// A query's name alone is a key or a name in a JSON dump, and no dump of its own.
fn holds_dump(Literal { key, text, .. }: &Literal) -> bool {
    let is_logged =
        |lead: &str| !key.is_empty() && !lead.ends_with(char::is_lowercase) && prefix::may_be_prefix(lead);
    let is_row = |line: &str| {
        landmarks::first(line).is_some_and(|(lead, label)| {
            let has_value =
                line.split_once(label).is_some_and(|(_, rest)| rest.contains(char::is_alphanumeric));
            has_value
                && (!lead.contains(char::is_alphanumeric)
                    || text.trim_end().contains('\n')
                    || line.starts_with('{')
                    || is_logged(lead))
        })
    };
    // A driver's own text may look like anything.
    Prop::named(key).is_none() && text.lines().any(is_row)
}

/// Whether the line is a dump whose newlines were written `\n`, as by Python or `ansible -o`.
fn is_escaped(line: &str) -> bool {
    line.contains('\\') && line.split("\\n").skip(1).any(landmarks::starts) && !line.contains("%s")
}

/// What closes the text is not known, so a last line without a newline counts as clipped.
fn unescaped(line: &str) -> String {
    let start = landmarks::all(line).next().map_or(0, |(at, _)| at);
    let (before, dump) = line.trim_end().split_at(start);
    let before = if before.contains("\\n") { before } else { "" };
    format!("{before}{dump}$\n").replace("\\n", "\n").replace("\\t", " ").replace("\\r", "")
}

fn for_each_line<'a>(text: &'a str, mut take: impl FnMut(&'a str, Vec<Literal<'a>>)) {
    let mut key = "";
    for line in text.split_inclusive('\n') {
        // A list's items go on under its key, each at the start of a line.
        if !line.trim_start().starts_with('"') {
            key = "";
        }
        take(line, literals(line.trim_end(), &mut key));
    }
}

fn literals<'a>(line: &'a str, key: &mut &'a str) -> Vec<Literal<'a>> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(start) = line[at..].find('"').map(|offset| at + offset) {
        let closed = closing_quote(line, start + 1);
        let raw = &line[start + 1..closed.unwrap_or(line.len())];
        at = closed.map_or(line.len(), |end| end + 1);
        let (before, after) = (line[..start].trim_end(), line[at..].trim_start());
        if after.starts_with(':') {
            *key = &raw[..raw.floor_char_boundary(100)];
        } else if (before.is_empty() || before.ends_with([':', '[', ',']))
            && (after.is_empty() || after.starts_with([',', ']', '}']))
        {
            let decode = |raw: &str| serde_json::from_str(&format!("\"{raw}\"")).ok();
            // A cut may fall within an escape.
            let text = decode(raw).or_else(|| decode(&raw[..raw.rfind('\\').filter(|_| closed.is_none())?]));
            found.extend(text.map(|text| Literal { key, text, is_cut: closed.is_none() }));
        }
    }
    found
}

fn closing_quote(line: &str, mut at: usize) -> Option<usize> {
    loop {
        at += memchr::memchr2(b'"', b'\\', line.as_bytes().get(at..)?)?;
        if line.as_bytes()[at] == b'"' {
            return Some(at);
        }
        at += 2;
    }
}
