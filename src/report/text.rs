//! Plain text, for the terminal and the clipboard.
//!
//! Everything from a driver or a file is made printable, and columns are measured as a terminal draws them.

use unicode_width::UnicodeWidthStr;

use super::check::{FINDINGS_TITLE, finding_lines};
use super::overview::{self, byline};
use super::page::badge_lines;
use super::receipt::{change_rows, receipt_title, unmatched_rules};
use super::sections::{self, device_extensions, platform_facts};
use crate::catalog::{Panel, Prop, Scope};
use crate::profile::badges::{BADGES, Badge, OPTIONAL_IN_3, Verdict};
use crate::profile::naming::{compact_marked_name, figure, opencl_version};
use crate::profile::{
    Certainty, ImageFormats, Located, Platform, Profile, Reading, Receipt, Record, Support, bracketed,
};
use crate::tailor::Enforcement;
use crate::text::{joined, padded, printable};

const LABEL_WIDTH: usize = 34;

/// Lines whose columns line up.
pub fn table(rows: &[Vec<String>], indent: &str) -> String {
    let width =
        |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.width())).max().unwrap_or(0);
    // One giant cell should not pad all the others.
    let widths: Vec<usize> =
        (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(|column| width(column).min(100)).collect();
    let line = |row: &Vec<String>| {
        let cells: String =
            row.iter().zip(&widths).map(|(cell, width)| padded(cell, *width) + "  ").collect();
        format!("{indent}{}\n", cells.trim_end())
    };
    rows.iter().map(line).collect()
}

fn row(label: &str, value: &str) -> String {
    format!("  {} {value}\n", padded(label, LABEL_WIDTH))
}

fn class(at: Located) -> String {
    at.device.class().map_or_else(|| "?".into(), |class| class.to_string())
}

/// One line for each device.
pub fn list(profile: &Profile) -> String {
    let line = |at: Located| {
        let known = |prop| at.device.properties.value(prop).map(|_| figure(at.device, prop));
        let details = joined([
            opencl_version(at.device),
            known(Prop::CL_DEVICE_MAX_COMPUTE_UNITS).map(|units| format!("{units} CU")),
            known(Prop::CL_DEVICE_GLOBAL_MEM_SIZE),
            Some(printable(at.platform.name()).into()),
            // Scripts look for the driver's name in this line.
            at.device.other_name(),
        ]);
        vec![at.position.to_string(), class(at), compact_marked_name(at), details]
    };
    table(&profile.devices().map(line).collect::<Vec<_>>(), "")
}

/// The two lines that say which device this is.
pub(super) fn heading(at: Located) -> String {
    format!("{}  {}  {}\n{}\n", at.position, class(at), compact_marked_name(at), byline(at))
}

/// Everything about one device.
pub fn device(at: Located) -> String {
    let record = &at.device.properties;
    let mut text = heading(at);
    text.extend(overview::credit(at).map(|line| line + "\n"));
    if let Some(merged) = &at.device.merged {
        text.extend(overview::merged_lines(merged).iter().map(|line| format!("  {line}\n")));
    }
    text += &badges("Capabilities", BADGES, record);
    if record.is_at_least(Scope::Device, (3, 0)) == Support::Yes {
        text += &optional_features(record);
    }
    let findings = finding_lines(&crate::check::findings(at));
    if !findings.is_empty() {
        text += &format!("\n{FINDINGS_TITLE}\n{findings}");
    }
    text += &super::measured::sections(at.device);
    for body in Panel::ALL.iter().map(|which| panel(at, *which)).filter(|body| !body.is_empty()) {
        text += &format!("\n{body}");
    }
    let limits: String = sections::limits(at).iter().map(|(prop, why)| row(prop.label, why)).collect();
    if !limits.is_empty() {
        text += &format!("\n{}\n{limits}", sections::LIMITS_TITLE);
    }
    if !at.device.unread_lines.is_empty() {
        text += &format!("\n{}", unread_lines(at));
    }
    text
}

pub fn optional_features(record: &Record) -> String {
    badges("Optional in OpenCL 3", OPTIONAL_IN_3, record)
}

pub fn unread_lines(at: Located) -> String {
    let lines = at
        .device
        .unread_lines
        .iter()
        .map(|unread| row(&format!("line {}", unread.line), &printable(&unread.text)));
    format!("Lines not understood\n{}", lines.collect::<String>())
}

fn badges(title: &str, badges: &[Badge], record: &Record) -> String {
    badge_rows(title, &badges.iter().map(|badge| (badge.label, badge.verdict(record))).collect::<Vec<_>>())
}

pub(super) fn badge_rows(title: &str, verdicts: &[(&str, Verdict)]) -> String {
    let line = |(support, labels): (Support, String)| format!("  {:8} {labels}\n", support.word());
    format!("\n{title}\n{}", badge_lines(verdicts).into_iter().map(line).collect::<String>())
}

/// A panel with its title, or nothing if it has no rows.
pub fn panel(at: Located, panel: Panel) -> String {
    // The extension list below repeats these rows, so they are shown only where they are not exact.
    let is_listed = |(_, reading): &(Prop, &Reading)| {
        panel == Panel::Extensions && matches!(reading, Reading::Known(_, Certainty::Exact))
    };
    let rows = sections::rows(at, panel).filter(|row| !is_listed(row));
    let mut body: String = rows.map(|(prop, reading)| row(prop.label, &reading.describe(prop))).collect();
    match panel {
        Panel::Images => body.extend(at.device.image_formats.as_ref().map(image_formats)),
        Panel::Extensions => body += &extensions(&at.device.properties),
        Panel::Platform => {
            body.extend(platform_facts(at.profile, at.platform).iter().map(|(label, fact)| row(label, fact)))
        }
        _ => {}
    }
    if body.is_empty() { body } else { format!("{}\n{body}", panel.title()) }
}

fn extensions(record: &Record) -> String {
    let rows: Vec<Vec<String>> = (device_extensions(record).iter())
        .map(|extension| {
            let version = extension.version.map(|version| version.to_string()).unwrap_or_default();
            vec![printable(extension.name).into(), version, extension.note.unwrap_or_default().into()]
        })
        .collect();
    table(&rows, "  ")
}

fn image_formats(formats: &ImageFormats) -> String {
    let part = |(types, lines): (String, Vec<[String; 2]>)| {
        let body: String = lines.iter().map(|[order, kinds]| row(&format!("  {order}"), kinds)).collect();
        format!("  Formats for {types}\n{body}")
    };
    sections::image_formats(formats).into_iter().map(part).collect()
}

pub fn empty_platform(profile: &Profile, index: usize, platform: &Platform) -> String {
    let devices = if platform.devices_unknown { "has unknown devices" } else { "has no devices" };
    let mut text = format!("{index}:-  {} {devices}\n", printable(platform.name()));
    text += &format!("{}\n\n", overview::why_platform_is_empty(platform));
    text.extend(platform.properties.iter().map(|(prop, reading)| row(prop.label, &reading.describe(prop))));
    text.extend(platform_facts(profile, platform).iter().map(|(label, fact)| row(label, fact)));
    text
}

/// What a property is for a device, also where it has no value.
pub fn state(at: Located, prop: Prop) -> String {
    let record = at.record(prop);
    match (record.get(prop), record.applies(prop)) {
        (Some(reading), _) => record.why_void(prop).unwrap_or_else(|| reading.describe(prop)),
        (None, Support::No) => format!("does not apply (needs {})", prop.applies),
        (None, _) => "unknown".into(),
    }
}

pub fn chosen_properties<'a>(devices: impl Iterator<Item = Located<'a>>, props: &[Prop]) -> String {
    let lines = |at: Located<'a>| {
        let marks = bracketed(&at.marks());
        props
            .iter()
            .map(move |prop| vec![format!("{}{marks}", at.position), prop.name.into(), state(at, *prop)])
    };
    table(&devices.flat_map(lines).collect::<Vec<_>>(), "")
}

pub fn receipt(receipt: &Receipt) -> String {
    receipt_of_rows(receipt, &change_rows(receipt))
}

/// A receipt that also says of each change, before its values, whether a run enforces it.
pub fn preview(receipt: &Receipt, is_strict: bool) -> String {
    let mut rows = change_rows(receipt);
    for (row, change) in rows.iter_mut().zip(&receipt.changes) {
        let mark = Enforcement::of(change).map_or("", |enforcement| enforcement.label(is_strict));
        row.insert(row.len() - 1, mark.into());
    }
    receipt_of_rows(receipt, &rows)
}

fn receipt_of_rows(receipt: &Receipt, rows: &[Vec<String>]) -> String {
    let unmatched: String = unmatched_rules(receipt).iter().map(|line| format!("  {line}\n")).collect();
    format!("{}\n{}{unmatched}", receipt_title(receipt), table(rows, "  "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_after_wide_characters_and_accents() {
        let rows = ["摩尔线程", "Cafe\u{301}", "Radeon R9"].map(|name| vec![name.into(), "GPU".into()]);
        assert_eq!(table(&rows, ""), "摩尔线程   GPU\nCafe\u{301}       GPU\nRadeon R9  GPU\n");
    }
}
