//! Conversions between bytes, text and numbers that every part needs.
//!
//! None of them fails or panics on bad input. Text from a driver or a file goes through [`printable`] before
//! it reaches a terminal, and through [`padded`] where it stands in a column.

pub mod hosts;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use unicode_width::UnicodeWidthStr;

/// Reads `4098`, `0x1002` or `1002h`.
pub fn parse_integer(text: &str) -> Option<u64> {
    let text = text.trim();
    let hex =
        text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")).or_else(|| text.strip_suffix(['h', 'H']));
    let (digits, radix) = hex.map_or((text, 10), |digits| (digits, 16));
    // `from_str_radix` alone would take a sign.
    digits.chars().all(|c| c.is_digit(radix)).then(|| u64::from_str_radix(digits, radix).ok()).flatten()
}

/// Turns a file's bytes into text. A byte order mark decides the encoding, and otherwise it is detected.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    unicode_without_mark(bytes).unwrap_or_else(|| detected(bytes)).decode(bytes).0
}

/// The two cases that chardetng leaves out by design: UTF-16, and UTF-8 with a stray byte from a driver.
fn unicode_without_mark(bytes: &[u8]) -> Option<&'static Encoding> {
    // Every format read here is mostly ASCII, so UTF-16 shows as a zero in every other byte.
    let head = &bytes[..bytes.len().min(512)];
    let mostly_zero = |at| head.iter().skip(at).step_by(2).filter(|b| **b == 0).count() * 3 > head.len();
    match (mostly_zero(0), mostly_zero(1)) {
        (false, true) => Some(UTF_16LE),
        (true, false) => Some(UTF_16BE),
        _ => from_first_non_ascii(bytes).utf8_chunks().any(|it| !it.valid().is_ascii()).then_some(UTF_8),
    }
}

fn detected(bytes: &[u8]) -> &'static Encoding {
    /// The detector would take seconds over a large file.
    const SAMPLE: usize = 16 * 1024;
    /// It takes its hint as a country's domain. A western one makes Windows-1252 win in doubt.
    const WESTERN: &[u8] = b"fr";
    let rest = from_first_non_ascii(bytes);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Not marked as the end, so that UTF-8 cut inside its last character is still UTF-8.
    detector.feed(&rest[..rest.len().min(SAMPLE)], false);
    detector.guess(Some(WESTERN), Utf8Detection::Allow)
}

/// With the two bytes before it, which the detector reads as context.
fn from_first_non_ascii(bytes: &[u8]) -> &[u8] {
    &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(2)..]
}

/// `text` with blanks added up to `width` terminal columns. A Chinese character takes two, and an accent none.
pub fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

/// Whether it is a control character, breaks the line, or changes the direction of writing.
pub fn steers(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Spells out control and direction-changing characters, so that text from a driver or a file cannot
/// steer a terminal or break a line.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers) {
        return text.into();
    }
    let spell = |c: char| if steers(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect::<String>().into()
}

/// At most `limit` characters of `text`, with an ellipsis where it was cut.
pub fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// `1 device`, `2 devices`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Joins the parts that are there with the dot that summaries use.
pub fn joined(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// A name without what people type in many ways: letter case, blanks, hyphens, underscores and slashes.
pub fn bare_name(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_', '/'], "")
}

pub fn contains_ignoring_case(text: &str, part: &str) -> bool {
    text.to_lowercase().contains(&part.to_lowercase())
}

/// What was typed into a search field. Every word of it must be found, in any letter case.
pub struct Search(Vec<String>);

impl Search {
    pub fn new(typed: &str) -> Self {
        Self(typed.split_whitespace().map(str::to_lowercase).collect())
    }

    pub fn is_blank(&self) -> bool {
        self.0.is_empty()
    }

    pub fn fits(&self, parts: &[&str]) -> bool {
        self.is_blank() || {
            let text = parts.join(" ").to_lowercase();
            self.0.iter().all(|word| text.contains(word))
        }
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn integers_are_read_in_three_spellings() {
        for text in ["4098", "0x1002", "0X1002", "1002h", " 1002H "] {
            assert_eq!(parse_integer(text), Some(4098), "{text}");
        }
        for text in ["", "0x", "h", "-1", "+1", "0x+1", "1.5", "10de", "99999999999999999999"] {
            assert_eq!(parse_integer(text), None, "{text}");
        }
    }

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let text = "{\"name\": \"Gerät™\"}";
        let utf16 = |bom: &[u16], order: fn(u16) -> [u8; 2]| -> Vec<u8> {
            bom.iter().copied().chain(text.encode_utf16()).flat_map(order).collect()
        };
        let saved = [
            text.as_bytes().to_vec(),
            [b"\xEF\xBB\xBF", text.as_bytes()].concat(),
            utf16(&[0xFEFF], u16::to_le_bytes),
            utf16(&[0xFEFF], u16::to_be_bytes),
            utf16(&[], u16::to_le_bytes),
            utf16(&[], u16::to_be_bytes),
            WINDOWS_1252.encode(text).0.into_owned(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), text);
        }
    }

    #[test]
    fn a_stray_byte_does_not_spoil_the_rest_of_utf8() {
        assert_eq!(decode(b"Core\xE2\x84\xA2 \xFF i7"), "Core™ \u{FFFD} i7");
    }

    #[test]
    fn utf8_cut_inside_its_last_character_loses_only_that() {
        assert_eq!(decode(b"Core\xE2\x84"), "Core\u{FFFD}");
    }

    #[test]
    fn a_code_page_is_detected_however_late_it_shows() {
        let names = [
            (WINDOWS_1252, "Intel® Core™"),
            (WINDOWS_1252, "Škoda"),
            (WINDOWS_1252, "a\u{A0} \u{A0} b"),
            (WINDOWS_1251, "Видеокарта не найдена"),
        ];
        for (encoding, name) in names {
            let text = format!("{}Name  {name}\n", "Vendor  Acme\n".repeat(5000));
            assert!(decode(&encoding.encode(&text).0) == text, "{name}");
        }
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\nb\u{202E}é"), "a\\u{1b}[2J\\nb\\u{202e}é");
    }
}
