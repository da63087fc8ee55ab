//! Lists of words, versions, flags and constants, which may be known only in part.

use super::{End, Read, after_remark};
use crate::catalog::names::{FLOAT_ATOMICS, FP_CONFIG, Names, QUEUE_PROPERTIES};
use crate::catalog::{Kind, Prop, extensions};
use crate::import::names::{self, SHORT_FP_WORDS, first_word, is_word_part};
use crate::import::scan::word_length;
use crate::profile::{Certainty, NamedVersion, QueueFamily, Value, Version};
use crate::text::parse_integer;

pub(super) fn is_extension(word: &str) -> bool {
    (word.starts_with("cl_") || word.starts_with("cles_")) && word.chars().all(is_word_part)
}

/// Whether the word is no known extension, but the start of one.
pub fn is_broken_extension(word: &str) -> bool {
    word.starts_with('c')
        && extensions::known().any(|known| known.starts_with(word))
        && !extensions::known().any(|known| known == word)
}

pub(super) fn lists_extensions(prop: Prop) -> bool {
    matches!(prop, Prop::CL_DEVICE_EXTENSIONS | Prop::CL_PLATFORM_EXTENSIONS)
}

/// `text` without the word that may be broken.
fn whole_words<'a>(text: &'a str, end: End, separators: &[char]) -> &'a str {
    if end == End::Broken { &text[..text.rfind(separators).unwrap_or(0)] } else { text }
}

fn list_certainty(end: End, rest: &str) -> Certainty {
    if end == End::Whole && rest.trim().is_empty() { Certainty::Exact } else { Certainty::PARTIAL }
}

pub(super) fn words(prop: Prop, text: &str, end: End) -> (Value, Certainty, &str) {
    const SEPARATORS: &[char] = &[' ', '\n', ';', ','];
    let by_semicolons = matches!(prop.kind, Kind::Words(';'));
    let is_broken = lists_extensions(prop) && text.rsplit(SEPARATORS).next().is_some_and(is_broken_extension);
    let end = if is_broken { End::Broken } else { end };
    let is_instruction_set = |word: &str| {
        prop == Prop::CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS && word.starts_with(char::is_uppercase)
    };
    let usable = whole_words(text, end, SEPARATORS);
    let (mut words, mut at) = (Vec::new(), 0);
    // Where the last sure extension ends. Words after it may be a log message that ran into the line.
    let mut last_extension = (0, 0);
    for piece in usable.split_inclusive(SEPARATORS) {
        let word = piece.trim_end_matches(SEPARATORS);
        let is_name = word.chars().all(|c| is_word_part(c) || matches!(c, '.' | '-'))
            && (by_semicolons
                || is_instruction_set(word)
                || word.contains('_')
                || word.contains(|c: char| c.is_ascii_digit()));
        let is_joined = !by_semicolons || words.is_empty() || usable[..at].trim_end().ends_with([';', ',']);
        if !(word.is_empty() || (is_name && is_joined)) {
            if lists_extensions(prop) {
                words.truncate(last_extension.0);
                at = last_extension.1;
            }
            break;
        }
        at += piece.len();
        words.extend((!word.is_empty()).then(|| word.to_owned()));
        if is_extension(word) {
            last_extension = (words.len(), at);
        }
    }
    let rest = text[at..].trim_start_matches(SEPARATORS);
    (Value::Words(words), list_certainty(end, rest), rest)
}

/// Items written `name 0x400000 (1.0.0)` or `name:0x400000`.
pub(super) fn versioned(text: &str, end: End) -> (Value, Certainty, &str) {
    let usable = if text.ends_with(')') { text } else { whole_words(text, end, &[' ', '\n']) };
    let (mut items, mut rest) = (Vec::new(), usable);
    while let Some((item, after)) = named_version(rest) {
        items.push(item);
        rest = after.trim_start();
    }
    let rest = &text[usable.len() - rest.len()..];
    (Value::Versioned(items), list_certainty(end, rest), rest)
}

fn named_version(text: &str) -> Option<(NamedVersion, &str)> {
    // The one name with a blank in it.
    let language = text.strip_prefix("OpenCL").map(str::trim_start).and_then(|rest| rest.strip_prefix('C'));
    let (name, rest) = match language.filter(|rest| rest.starts_with([' ', '\n', ':'])) {
        Some(rest) => ("OpenCL C", rest),
        None => {
            let word = &text[..word_length(text)];
            text.split_at(word.rfind(":0").unwrap_or(word.len()))
        }
    };
    let (packed, after) = first_word(rest.strip_prefix(':').unwrap_or(rest.trim_start()));
    let is_spelled_out = after_remark(after).len() < after.trim_start().len();
    let version = Version(parse_integer(packed)?.try_into().ok()?);
    (packed.starts_with('0') && (rest.starts_with(':') || is_spelled_out))
        .then(|| (NamedVersion { name: name.into(), version }, after_remark(after)))
}

/// `Addresses (4)`, or several such.
pub(super) fn named_numbers(text: &str) -> Option<(Value, &str)> {
    let number = |item: &str| item.strip_suffix(')')?.rsplit_once('(')?.1.parse().ok();
    Some((Value::Ints(text.split_inclusive(')').map(number).collect::<Option<_>>()?), ""))
}

/// Bits or constants by name, with "None" as 0.
pub(super) fn named_items<'a>(
    names: &'static Names,
    text: &'a str,
    end: End,
) -> Option<(Vec<u64>, Certainty, &'a str)> {
    let between = |c: char| c.is_whitespace() || matches!(c, ',' | '|' | '[' | ']');
    let none = |text: &'a str| {
        let (word, rest) = first_word(text);
        ["none", "cl_none"]
            .iter()
            .any(|none| none.eq_ignore_ascii_case(word))
            .then(|| (0, rest.trim_start_matches(" specified")))
    };
    let (mut items, mut rest) = (Vec::new(), text.trim_start_matches(between));
    while let Some((item, after)) = none(rest).or_else(|| names::leading(names, rest)) {
        // A number that lost its end would stand for other bits.
        if end == End::Broken && after.is_empty() && rest.starts_with(|c: char| c.is_ascii_digit()) {
            break;
        }
        items.push(item);
        rest = after_remark(after).trim_start_matches(between);
    }
    let certainty = if end == End::Broken && rest.is_empty() {
        Certainty::PossiblyCut
    } else {
        list_certainty(end, rest)
    };
    (!items.is_empty() || rest.is_empty()).then_some((items, certainty, rest))
}

pub(super) fn flags<'a>(prop: Prop, names: &'static Names, text: &'a str, end: End) -> Read<'a> {
    let known_of = |mask: u64, bits: u64| Certainty::Partial {
        absent: if end == End::Whole { mask & !bits } else { 0 },
    };
    if std::ptr::eq(names, &FLOAT_ATOMICS) && (text.is_empty() || text.starts_with("CL_GLOBAL_FP")) {
        // clinfo never tests the local bits, and fuses some of the names.
        let global = ["GLOBAL_FP_ATOMIC_LOAD_STORE", "GLOBAL_FP_ATOMIC_ADD", "GLOBAL_FP_ATOMIC_MIN_MAX"];
        let bits = global.iter().enumerate().map(|(bit, name)| u64::from(text.contains(name)) << bit).sum();
        return Some((Value::Flags(bits), known_of(0b111, bits), ""));
    }
    let (items, mut certainty, rest) = named_items(names, text, end)?;
    let bits = items.iter().fold(0, |bits, item| bits | item);
    if std::ptr::eq(names, &FP_CONFIG) && text.contains("INF-quietNaNs") {
        certainty = known_of(SHORT_FP_WORDS.iter().map(|(bit, _)| bit).sum(), bits);
    }
    // Every device has a type, so a blank one is a type that the printer could not name.
    (prop != Prop::CL_DEVICE_TYPE || !items.is_empty()).then_some((Value::Flags(bits), certainty, rest))
}

/// Codes as the driver lists them, with a 0 after each combination.
pub(super) fn interops(text: &str) -> Option<(Value, &str)> {
    let (mut codes, mut rest) = (Vec::new(), text);
    while let Some((code, after)) = names::leading_interop(rest) {
        codes.push(code);
        rest = after.trim_start();
        if let Some(next) = rest.strip_prefix([',', '|']) {
            codes.push(0);
            rest = next.trim_start();
        }
    }
    if *codes.last()? != 0 {
        codes.push(0);
    }
    Some((Value::Ints(codes), rest))
}

/// Reads `name (count)` with its `Queue properties` row, or `name:count:properties:capabilities`.
/// clinfo decodes the capabilities from the wrong field, so they stay unknown.
pub(super) fn add_queue_families(families: &mut Vec<QueueFamily>, text: &str) -> bool {
    let family = |name: &str, count: &str| {
        Some(QueueFamily { name: name.into(), count: count.parse().ok()?, properties: 0, capabilities: None })
    };
    let properties =
        |text| named_items(&QUEUE_PROPERTIES, text, End::Whole).map_or(0, |(bits, ..)| bits.iter().sum());
    let (mut understood, mut previous, mut rest) = (text.starts_with("Capabilities"), "", text);
    while !rest.is_empty() {
        let (word, after) = rest.split_at(word_length(rest));
        let mut raw = rest.splitn(if word.matches(':').count() < 2 { 1 } else { 3 }, ':');
        if let Some(new) = word.strip_prefix('(').and_then(|count| family(previous, count.strip_suffix(')')?))
        {
            families.push(new);
            understood = true;
        } else if let Some(new) = raw.next().zip(raw.next()).and_then(|(name, count)| family(name, count)) {
            families.push(QueueFamily { properties: raw.next().map_or(0, properties), ..new });
            understood = true;
        } else if let (("Queue", "properties"), Some(last)) = ((previous, word), families.last_mut()) {
            last.properties = properties(after);
            understood = true;
        }
        (previous, rest) = (word, after.trim_start());
    }
    understood
}
