//! Reads a property's value from the start of some text, in any dialect's spelling.
//!
//! Each reader returns what is left of the text, so that nothing is dropped unseen.

use super::names::{self, SHORT_FP_WORDS, first_word, is_word_part};
use super::scan::{error_length, word_length};
use crate::catalog::names::{FLOAT_ATOMICS, FP_CONFIG, Names, QUEUE_PROPERTIES};
use crate::catalog::{Kind, Prop, Spelling, Unit};
use crate::json::parse_boolean;
use crate::profile::{
    Certainty, Failure, NamedVersion, PciAddress, QueueFamily, Reading, Record, Value, Version, spell,
};
use crate::text::parse_integer;

/// How the text of a value ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Whole,
    /// Someone left out what followed, after a whole word.
    Elided,
    /// Possibly in the middle of a word.
    Broken,
}

impl End {
    /// Takes off the mark that an editor or a person leaves where a line was clipped.
    pub fn of(text: &str, cut: bool) -> (&str, Self) {
        let kept = ["$", "[...]", "(...)", "[…]", "...", "…"].iter().find_map(|mark| text.strip_suffix(mark));
        match kept {
            Some(kept) if kept.ends_with(' ') => (kept.trim_end(), Self::Elided),
            Some(kept) => (kept, Self::Broken),
            None => (text, if cut { Self::Broken } else { Self::Whole }),
        }
    }

    pub fn certainty(self) -> Certainty {
        if self == Self::Whole { Certainty::Exact } else { Certainty::PossiblyCut }
    }
}

type Read<'a> = Option<(Value, Certainty, &'a str)>;

pub fn read(prop: Prop, text: &str, cut: bool) -> Option<(Reading, &str)> {
    let text = text.trim();
    if let Some((failure, rest)) = failure(text) {
        return Some((Reading::Failed(failure), rest));
    }
    let (text, end) = End::of(text, cut);
    if end != End::Whole && (text.is_empty() || text.starts_with('<')) {
        return None;
    }
    let (value, certainty, rest) = match text.strip_prefix("(n/a)") {
        Some(rest) => (empty(prop)?, Certainty::Exact, rest),
        None => read_known(prop, text, end)?,
    };
    Some((Reading::Known(value, certainty), rest.trim()))
}

/// Reads text that quotation marks delimit, where nothing can be left over.
pub fn read_quoted(prop: Prop, text: &str, cut: bool) -> Option<Reading> {
    let is_plain = !cut && failure(text).is_none();
    match prop.kind {
        Kind::Text(Spelling::Plain) if is_plain => Some(Value::Text(text.trim().into()).into()),
        Kind::Words(separator) if is_plain => {
            let words = text.split(separator).map(str::trim).filter(|word| !word.is_empty());
            Some(Value::Words(words.map(str::to_owned).collect()).into())
        }
        _ => read(prop, text, cut).filter(|(_, rest)| cut || rest.is_empty()).map(|(reading, _)| reading),
    }
}

/// clinfo's `<where: what : error N>`.
pub fn failure(text: &str) -> Option<(Failure, &str)> {
    let (error, rest) = text.split_at(error_length(text)?);
    let message = &error[1..error.len() - 1];
    let code = message.rsplit_once("error").and_then(|(_, code)| code.trim().parse().ok());
    Some((code.map_or_else(|| Failure::new(message), Failure::from_code), rest.trim()))
}

/// The value of a list, flag set or text that has nothing in it.
pub fn empty(prop: Prop) -> Option<Value> {
    Some(match prop.kind {
        Kind::Text(Spelling::Plain) => Value::Text(String::new()),
        Kind::Ints(_) => Value::Ints(Vec::new()),
        Kind::Words(_) | Kind::WordPointers => Value::Words(Vec::new()),
        Kind::Versioned => Value::Versioned(Vec::new()),
        Kind::Flags(_) | Kind::BoolStruct(_) => Value::Flags(0),
        Kind::Choices(..) => Value::Choices(Vec::new()),
        Kind::QueueFamilies => Value::QueueFamilies(Vec::new()),
        Kind::Bool | Kind::Int(_) | Kind::Text(_) | Kind::Choice(_) | Kind::Peers => return None,
    })
}

fn read_known(prop: Prop, text: &str, end: End) -> Read<'_> {
    let single = |(value, rest)| (value, end.certainty(), rest);
    let read = match prop.kind {
        Kind::Bool => boolean(text).map(|(yes, rest)| single((Value::Bool(yes), rest))),
        Kind::Int(width) => {
            let (number, certainty, rest) =
                quantity(prop.unit, text).filter(|(number, ..)| *number <= width.max())?;
            Some((
                Value::Int(number),
                if end == End::Whole { certainty } else { Certainty::PossiblyCut },
                rest,
            ))
        }
        Kind::Ints(_) if prop == Prop::CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL => interops(text).map(single),
        Kind::Ints(_) => {
            let (numbers, rest) = numbers(text, &[',', '/', 'x', '×', '*']);
            let is_sound =
                rest.is_empty() || (!numbers.is_empty() && !rest.starts_with(|c: char| c.is_ascii_digit()));
            is_sound.then(|| single((Value::Ints(numbers), rest)))
        }
        Kind::Text(spelling) => text_value(prop, spelling, text).map(single),
        Kind::Words(_) | Kind::WordPointers => Some(words(prop, text, end)),
        Kind::Versioned => Some(versioned(text, end)),
        Kind::Flags(names) | Kind::BoolStruct(names) => flags(prop, names, text, end),
        Kind::Choice(names) => {
            let (choice, rest) = names::leading(names, text)?;
            let rest = after_remark(rest);
            (!rest.starts_with(['|', ','])).then(|| single((Value::Choice(choice), rest)))
        }
        Kind::Choices(names, _) => {
            let (mut choices, certainty, rest) = named_items(names, text, end)?;
            choices.retain(|choice| *choice != 0);
            Some((Value::Choices(choices), certainty, rest))
        }
        Kind::QueueFamilies => {
            let mut families = Vec::new();
            (add_queue_families(&mut families, text) || text.is_empty())
                .then(|| single((Value::QueueFamilies(families), "")))
        }
        // Dumps give the peers' addresses in memory, which name no device.
        Kind::Peers => None,
    };
    read.filter(|(value, certainty, _)| {
        *certainty != Certainty::PARTIAL || Some(value) != empty(prop).as_ref()
    })
}

/// Skips a remark such as `(64KiB)`, which repeats the value in other words.
pub fn after_remark(text: &str) -> &str {
    let text = text.trim_start();
    text.strip_prefix('(')
        .and_then(|remark| remark.split_once(')'))
        .map_or(text, |(_, rest)| rest.trim_start())
}

pub fn boolean(text: &str) -> Option<(bool, &str)> {
    let (word, rest) = first_word(text);
    Some((parse_boolean(word)?, after_remark(rest)))
}

/// A number in the property's unit. Sizes given in KB, MB or GB were rounded, and count in 1024s.
fn quantity(unit: Unit, text: &str) -> Option<(u64, Certainty, &str)> {
    let (word, after_word) = first_word(text);
    let stands_alone = after_word.is_empty() || after_word.starts_with([' ', '\n', '(']);
    if stands_alone
        && !word.bytes().all(|byte| byte.is_ascii_digit())
        && let Some(number) = parse_integer(word)
    {
        return Some((number, Certainty::Exact, after_remark(after_word)));
    }
    let (figure, rest) =
        text.split_at(text.find(|c: char| !matches!(c, '0'..='9' | '.' | ',')).unwrap_or(text.len()));
    let figure = figure.trim_end_matches(',');
    if unit == Unit::Version && figure.contains('.') {
        return Some((figure.parse::<Version>().ok()?.0.into(), Certainty::Exact, after_remark(rest)));
    }
    if figure.split(',').skip(1).any(|group| group.len() != 3) {
        return None;
    }
    let figure = figure.replace(',', "");
    let (suffix, after_suffix) = first_word(rest.trim_start().trim_start_matches('('));
    let after_suffix = after_suffix.strip_prefix(')').unwrap_or(after_suffix);
    let suffix = suffix.to_ascii_lowercase();
    let size_power = ["k", "m", "g", "t"].iter().position(|prefix| {
        suffix.strip_prefix(prefix).is_some_and(|rest| matches!(rest, "" | "b" | "ib" | "byte" | "bytes"))
    });
    let (scale, rest): (u64, _) = match (unit, size_power, suffix.as_str()) {
        (Unit::Bytes, Some(power), _) => (1024 << (10 * power), after_suffix),
        (Unit::Kibibytes, Some(0), _) => (1, after_suffix),
        (Unit::Megahertz, _, "ghz") => (1000, after_suffix),
        (_, Some(_), _) | (Unit::Bits, _, "byte" | "bytes") | (_, _, "hz" | "khz" | "us" | "ms") => {
            return None;
        }
        (_, _, "b" | "byte" | "bytes" | "bit" | "bits" | "pixels" | "px" | "images" | "mhz" | "ns" | "c") => {
            (1, after_suffix)
        }
        _ if rest.starts_with(is_word_part) => return None,
        _ => (1, rest),
    };
    if scale == 1 {
        return Some((figure.parse().ok()?, Certainty::Exact, after_remark(rest)));
    }
    let scaled = (figure.parse::<f64>().ok()? * scale as f64).round();
    (scaled < u64::MAX as f64).then(|| (scaled as u64, Certainty::Approximate, after_remark(rest)))
}

/// Decimal numbers between blanks, brackets and `separators`.
pub fn numbers<'a>(text: &'a str, separators: &[char]) -> (Vec<u64>, &'a str) {
    let between =
        |c: char| c.is_whitespace() || matches!(c, '[' | ']' | '{' | '}') || separators.contains(&c);
    let bracketed = text.strip_prefix('(').and_then(|inside| inside.strip_suffix(')'));
    let (mut numbers, mut rest) = (Vec::new(), bracketed.unwrap_or(text).trim_start_matches(['[', '{', ' ']));
    loop {
        let is_hex = rest.starts_with("0x") && first_word(rest).0.matches('x').count() == 1;
        let digits = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len());
        let (figure, after) =
            if is_hex && !separators.contains(&'.') { first_word(rest) } else { rest.split_at(digits) };
        match parse_integer(figure).filter(|_| after.is_empty() || after.starts_with(between)) {
            Some(number) => numbers.push(number),
            None => return (numbers, rest.trim_start_matches(between)),
        }
        rest = after_remark(after).trim_start_matches(between);
    }
}

fn text_value(prop: Prop, spelling: Spelling, text: &str) -> Option<(Value, &str)> {
    let (word, rest) = text.split_at(word_length(text));
    let (text, rest) = match spelling {
        Spelling::PciKhr | Spelling::PciAmd => {
            pci_address(text).map(|(address, rest)| (address.to_string(), rest))?
        }
        Spelling::Uuid | Spelling::Luid => (spell(spelling, word).ok()?, rest),
        // These are one word, so whatever ran into their line is no part of them.
        Spelling::Plain if word.ends_with("_PROFILE") || prop == Prop::CL_PLATFORM_ICD_SUFFIX_KHR => {
            (word.into(), rest)
        }
        Spelling::Plain => (text.replace('\n', " "), ""),
    };
    Some((Value::Text(text), rest))
}

/// Reads `PCI-E, 0000:03:00.0` or AMD's decimal `PCI[ B#3, D#0, F#0 ]`.
pub fn pci_address(text: &str) -> Option<(PciAddress, &str)> {
    let (address, rest) = match text.strip_prefix("PCI[") {
        Some(parts) => {
            let (parts, rest) = parts.split_once(']')?;
            let mut parts =
                parts.split(',').map(|part| Some(part.split_once('#')?.1.trim().parse::<i32>().ok()? as u32));
            (
                PciAddress {
                    domain: 0,
                    bus: parts.next()??,
                    device: parts.next()??,
                    function: parts.next()??,
                },
                rest,
            )
        }
        None => {
            let text = text.strip_prefix("PCI-E,").unwrap_or(text).trim_start();
            let (address, rest) = text.split_at(word_length(text));
            (address.contains('.').then_some(address)?.parse().ok()?, rest)
        }
    };
    // AMD keeps the bus in a signed byte, which printers widen.
    Some((PciAddress { bus: address.bus & 0xFF, ..address }, rest))
}

fn is_extension(word: &str) -> bool {
    (word.starts_with("cl_") || word.starts_with("cles_")) && word.chars().all(is_word_part)
}

fn lists_extensions(prop: Prop) -> bool {
    matches!(prop, Prop::CL_DEVICE_EXTENSIONS | Prop::CL_PLATFORM_EXTENSIONS)
}

/// `text` without the word that may be broken.
fn whole_words<'a>(text: &'a str, end: End, separators: &[char]) -> &'a str {
    if end == End::Broken { &text[..text.rfind(separators).unwrap_or(0)] } else { text }
}

fn list_certainty(end: End, rest: &str) -> Certainty {
    if end == End::Whole && rest.trim().is_empty() { Certainty::Exact } else { Certainty::PARTIAL }
}

fn words(prop: Prop, text: &str, end: End) -> (Value, Certainty, &str) {
    const SEPARATORS: &[char] = &[' ', '\n', ';', ','];
    let by_semicolons = matches!(prop.kind, Kind::Words(';'));
    let usable = whole_words(text, end, SEPARATORS);
    let (mut words, mut at) = (Vec::new(), 0);
    // Chatter that ran into the line may start with a word that has an underscore.
    let mut last_extension = (0, 0);
    for piece in usable.split_inclusive(SEPARATORS) {
        let word = piece.trim_end_matches(SEPARATORS);
        let is_name = word.chars().all(|c| is_word_part(c) || matches!(c, '.' | '-'))
            && (by_semicolons || word.contains('_') || word.contains(|c: char| c.is_ascii_digit()));
        let is_joined = !by_semicolons || words.is_empty() || usable[..at].trim_end().ends_with([';', ',']);
        if !word.is_empty() && !(is_name && is_joined) {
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
fn versioned(text: &str, end: End) -> (Value, Certainty, &str) {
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

/// Bits or constants by name, with "None" as 0.
fn named_items<'a>(names: &'static Names, text: &'a str, end: End) -> Option<(Vec<u64>, Certainty, &'a str)> {
    let between = |c: char| c.is_whitespace() || matches!(c, ',' | '|' | '[' | ']');
    let none = |text: &'a str| {
        let (word, rest) = first_word(text);
        ["none", "cl_none"].iter().any(|none| none.eq_ignore_ascii_case(word)).then_some((0, rest))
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

fn flags<'a>(prop: Prop, names: &'static Names, text: &'a str, end: End) -> Read<'a> {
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
fn interops(text: &str) -> Option<(Value, &str)> {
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
fn add_queue_families(families: &mut Vec<QueueFamily>, text: &str) -> bool {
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

/// Adds a line without a label to the list before it, and tells whether it belonged there.
pub fn extend(prop: Prop, value: &mut Value, certainty: &mut Certainty, line: &str, cut: bool) -> bool {
    let (text, end) = End::of(line, cut);
    let was_blank = Some(&*value) == empty(prop).as_ref();
    // Some printers put `0: 256 in work group` on a line for each dimension.
    let item = match (&*value, text.split_once(": ")) {
        (Value::Ints(so_far), Some((index, item))) if index == so_far.len().to_string() => first_word(item).0,
        (Value::Ints(_), _) if !was_blank => return false,
        _ => text,
    };
    let more = match value {
        Value::QueueFamilies(families) => return add_queue_families(families, text),
        Value::Words(_) if !lists_extensions(prop) => None,
        Value::Words(_) if !is_extension(first_word(text).0) => None,
        Value::Flags(_) | Value::Choices(_) if text.starts_with(|c: char| c.is_ascii_digit()) => None,
        _ => read_known(prop, item, end).filter(|(.., rest)| rest.is_empty() || end != End::Whole),
    };
    let Some((more, more_certainty, _)) = more else { return false };
    match (value, more) {
        (Value::Words(words), Value::Words(more)) => words.extend(more),
        (Value::Versioned(items), Value::Versioned(more)) => items.extend(more),
        (Value::Ints(items), Value::Ints(more)) | (Value::Choices(items), Value::Choices(more)) => {
            items.extend(more)
        }
        (Value::Flags(bits), Value::Flags(more)) => *bits |= more,
        _ => return false,
    }
    if was_blank || *certainty == Certainty::Exact {
        *certainty = more_certainty;
    }
    true
}

/// Marks an extension list as partial if the line after it, which was not understood, looks like more of it.
pub fn doubt_extensions(prop: Prop, value: &mut Value, certainty: &mut Certainty, line: &str) {
    let (first, rest) = line.split_at(word_length(line));
    let is_tail = first.chars().all(is_word_part) && !is_extension(first);
    let goes_on = match rest.split_whitespace().next() {
        Some(second) => is_extension(first) || is_extension(second),
        None => first.contains('_'),
    };
    if let (Value::Words(words), true) = (value, lists_extensions(prop) && goes_on) {
        words.truncate(words.len().saturating_sub(is_tail.into()));
        *certainty = Certainty::PARTIAL;
    }
}

/// Notes one yes-or-no row of a flag set. The set is exact once every bit that it can have was given.
pub fn set_flag(record: &mut Record, prop: Prop, bit: u64, is_set: bool) {
    let possible = match prop {
        Prop::CL_DEVICE_HALF_FP_CONFIG | Prop::CL_DEVICE_DOUBLE_FP_CONFIG => 0x7F,
        _ if prop.kind.names().is_some_and(|names| std::ptr::eq(names, &QUEUE_PROPERTIES)) => 0b11,
        _ => prop.kind.names().map_or(0, Names::mask),
    };
    let (mut bits, mut absent) = match record.get(prop) {
        Some(Reading::Known(Value::Flags(bits), Certainty::Partial { absent })) => (*bits, *absent),
        Some(Reading::Known(Value::Flags(bits), _)) => (*bits, possible & !bits),
        _ => (0, 0),
    };
    *(if is_set { &mut bits } else { &mut absent }) |= bit;
    let is_whole = possible & !(bits | absent) == 0;
    let certainty = if is_whole { Certainty::Exact } else { Certainty::Partial { absent: absent & !bits } };
    record.insert(prop, Reading::Known(Value::Flags(bits), certainty));
}

/// Notes one of the work-item sizes, which must come in order.
pub fn set_dimension(record: &mut Record, index: usize, size: u64, cut: bool) -> bool {
    let mut sizes = match record.value(Prop::CL_DEVICE_MAX_WORK_ITEM_SIZES) {
        Some(Value::Ints(sizes)) => sizes.clone(),
        _ => Vec::new(),
    };
    if sizes.len() != index {
        return false;
    }
    sizes.push(size);
    let certainty = match record.int(Prop::CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS).unwrap_or(3) {
        _ if cut => Certainty::PossiblyCut,
        dimensions if dimensions > sizes.len() as u64 => Certainty::PARTIAL,
        _ => Certainty::Exact,
    };
    record.insert(Prop::CL_DEVICE_MAX_WORK_ITEM_SIZES, Reading::Known(Value::Ints(sizes), certainty));
    true
}
