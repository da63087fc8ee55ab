//! `clinfo -l`, as a tree or with `--raw`: the names of platforms and devices, and nothing else.

use crate::catalog::Prop;
use crate::import::Progress;
use crate::import::labels::{Found, Meaning};
use crate::import::scan::{self, Place, word_length};
use crate::import::values;
use crate::profile::{Device, Mark, Platform, Profile};

pub const SIGNS: &[&str] = &["Platform #", "Device #", "0.0: ", "1.0: "];

const PLATFORM: Meaning = Meaning::Value(Prop::CL_PLATFORM_NAME);
const DEVICE: Meaning = Meaning::Value(Prop::CL_DEVICE_NAME);

pub fn read(text: &str, progress: &Progress) -> Option<Profile> {
    let platforms = read_tree(text, progress).or_else(|| read_numbered(text, progress))?;
    Some(Profile { platforms, ..Profile::default() })
}

fn read_tree(text: &str, progress: &Progress) -> Option<Vec<Platform>> {
    let mut platforms = Vec::new();
    scan::fields(text, find_in_tree, progress, |field| add(&mut platforms, field));
    // Other programs number their platforms like this too, but draw no branches to their devices.
    let has_devices = platforms.iter().any(|platform| !platform.devices.is_empty());
    let has_none_to_draw = !platforms.is_empty() && text.contains("Platform #0:") && !text.contains("Device");
    (has_devices || has_none_to_draw).then_some(platforms)
}

fn find_in_tree(text: &str, _: Place) -> Option<Found> {
    let unbranched = text.trim_start_matches(['+', '`', '\'', '\\', '-', '–', '—', '├', '└', '─']);
    let has_branch = text[..text.len() - unbranched.len()].contains(['-', '–', '—', '─']);
    let words: &[(&str, Meaning)] = match has_branch {
        true => &[("Device #", DEVICE), ("Offline Device #", Meaning::Nothing)],
        false => &[("Platform #", PLATFORM)],
    };
    words.iter().find_map(|(word, meaning)| {
        let number = unbranched.trim_ascii_start().strip_prefix(word)?;
        let rest = number.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(':')?;
        Some(Found::new(*meaning, text.len() - rest.len()))
    })
}

/// `0: platform` and `0.0: device`. Numbers are common, so only those that count up from 0 are taken.
fn read_numbered(text: &str, progress: &Progress) -> Option<Vec<Platform>> {
    let (mut platforms, mut run): (Vec<Platform>, Vec<Platform>) = Default::default();
    let mut end_run = |run: &mut Vec<Platform>| {
        let run = std::mem::take(run);
        if run.iter().any(|platform| !platform.devices.is_empty()) {
            platforms.extend(run);
        }
    };
    scan::fields(text, find_numbered, progress, |field| {
        if field.label == "0:" {
            end_run(&mut run);
        }
        let next_device = run.last().map(|platform| format!("{}.{}:", run.len() - 1, platform.devices.len()));
        let is_next = field.label == format!("{}:", run.len()) || Some(field.label) == next_device.as_deref();
        if is_next && field.value.contains(char::is_alphabetic) {
            add(&mut run, field);
        }
    });
    end_run(&mut run);
    (!platforms.is_empty()).then_some(platforms)
}

fn find_numbered(text: &str, _: Place) -> Option<Found> {
    let numbers = text[..word_length(text)].strip_suffix(':')?;
    let meaning = if numbers.contains('.') { DEVICE } else { PLATFORM };
    numbers
        .splitn(2, '.')
        .all(|number| number.parse::<u8>().is_ok())
        .then(|| Found::new(meaning, numbers.len() + 1))
}

/// The device's name in a `0.0: name` line, which clinfo 3.0.23 also prints for `-l --json`.
pub fn numbered_name(line: &str) -> Option<&str> {
    let found = find_numbered(line, Place { section: None, starts_line: true })?;
    Some(&line[found.length..])
}

fn add(platforms: &mut Vec<Platform>, field: scan::Field) {
    let Some(Meaning::Value(prop)) = field.meaning else { return };
    // clscope's own tree has a device's marks after its name.
    let (mut device, mut name) = (Device::default(), field.value);
    while let Some((before, word)) = name.strip_suffix(']').and_then(|name| name.rsplit_once(" ["))
        && [Mark::Tailored, Mark::Planned].iter().any(|mark| mark.word() == word)
    {
        device.mark_as(word);
        name = before;
    }
    let Some((name, _)) = values::read(prop, name, field.cut) else { return };
    if prop == Prop::CL_PLATFORM_NAME || platforms.is_empty() {
        platforms.push(Platform::default());
    }
    let Some(platform) = platforms.last_mut() else { return };
    if prop == Prop::CL_PLATFORM_NAME {
        platform.properties.insert(prop, name);
    } else {
        device.properties.insert(prop, name);
        platform.devices.push(device);
    }
}
