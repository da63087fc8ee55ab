//! A few labels that nearly every dump has at the start of a line. They show where a dump stands in a text,
//! and what was put around it, before its dialect is known.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::listings;
use super::names::{first_word, is_word_part};
use crate::catalog::Prop;

/// The first label of a run of clinfo.
pub const OPENINGS: [&str; 3] = ["Number of platforms", "#PLATFORMS", "Platform #"];

const OTHERS: [&str; 30] = [
    "platform name  ",
    "device name  ",
    "device extensions  ",
    "platform[",
    "device[",
    "\"platforms\"",
    "\"device\"",
    "\"extensions\"",
    "\"imageformats\"",
    "Number of devices",
    "#DEVICES",
    "Device #",
    "Platform Name",
    "Platform Vendor",
    "Platform Version",
    "Platform Extensions",
    "Device Name",
    "Device Vendor",
    "Device Version",
    "Device Type",
    "Device Board Name",
    "Device Extensions",
    "Board name:",
    "Driver Version",
    "Max compute units",
    "Global memory size",
    "Extensions:",
    "CL_PLATFORM_",
    "CL_DEVICE_",
    "CL_DRIVER_",
];

static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let labels = OPENINGS.into_iter().chain(OTHERS).chain(listings::signs());
    AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(labels).expect("they are few")
});

/// The landmarks in `text`, each with its offset.
pub fn all(text: &str) -> impl Iterator<Item = (usize, &str)> {
    SEARCH.find_iter(text).filter_map(|found| {
        let (before, from) = text.split_at(found.start());
        // An escaped newline ends in a letter too.
        (!before.ends_with(is_word_part) || before.ends_with("\\n")).then_some(())?;
        let label = match from.starts_with("CL_") {
            true => Some(first_word(&from[..from.floor_char_boundary(100)]).0)
                .filter(|name| Prop::named(name).is_some())?,
            false => &from[..found.len()],
        };
        Some((found.start(), label))
    })
}

/// A line's first landmark, and what stands before it that is no part of a dump.
pub fn first(line: &str) -> Option<(&str, &str)> {
    const LONGEST_LEAD: usize = 300;
    let (at, label) = all(&line[..line.floor_char_boundary(LONGEST_LEAD)]).next()?;
    let is_layout =
        |c: char| matches!(c, ' ' | '"' | '\'' | '`' | '+' | '-' | '*' | '|' | '{' | '[' | '─'..='╿');
    let lead = before_own_numbering(&line[..at]).trim_end_matches(is_layout);
    let lead = lead.trim_end_matches(" >").trim_end_matches(" #").trim_end();
    let untagged = lead.rfind('[').filter(|tag| super::dialects::clinfo_raw::is_tag(&lead[*tag..]));
    Some((untagged.map_or(lead, |tag| lead[..tag].trim_end_matches(is_layout)), label))
}

/// Some programs start each line with `device[0x1f]:` or `Platform 0`.
fn before_own_numbering(lead: &str) -> &str {
    let is_numbered = |at: &usize| {
        let (word, rest) = first_word(&lead[*at..]);
        (word.eq_ignore_ascii_case("device") || word.eq_ignore_ascii_case("platform"))
            && rest.trim_start_matches([' ', '[', '#']).starts_with(|c: char| c.is_ascii_digit())
    };
    let word_starts = std::iter::once(0).chain(lead.match_indices([' ', '[', ':']).map(|(at, _)| at + 1));
    &lead[..word_starts.into_iter().find(is_numbered).unwrap_or(lead.len())]
}

pub fn starts(line: &str) -> bool {
    first(line).is_some_and(|(lead, _)| lead.is_empty())
}
