//! Lines that someone left out, by hand or with a filter such as grep.
//!
//! A list that spans lines is whole only where nothing suggests that. And what follows a gap may belong to a
//! later device.

use super::{Assembler, Draft};
use crate::catalog::Prop::{self, *};
use crate::catalog::Scope;
use crate::import::values;
use crate::profile::{Certainty, Reading, Record, Value};

/// Rows that every release of clinfo prints, in their order. Even a dump that was written by hand has those marked.
const DEVICE_ROWS: [(Prop, bool); 11] = [
    (CL_DEVICE_NAME, true),
    (CL_DEVICE_VENDOR, true),
    (CL_DEVICE_VENDOR_ID, false),
    (CL_DEVICE_VERSION, true),
    (CL_DEVICE_TYPE, true),
    (CL_DEVICE_MAX_COMPUTE_UNITS, true),
    (CL_DEVICE_SINGLE_FP_CONFIG, false),
    (CL_DEVICE_ADDRESS_BITS, false),
    (CL_DEVICE_GLOBAL_MEM_SIZE, true),
    (CL_DEVICE_IMAGE_SUPPORT, false),
    (CL_DEVICE_EXTENSIONS, false),
];

const PLATFORM_ROWS: [Prop; 4] =
    [CL_PLATFORM_NAME, CL_PLATFORM_VENDOR, CL_PLATFORM_PROFILE, CL_PLATFORM_EXTENSIONS];

/// The gaps of one run.
#[derive(Default)]
pub struct Gaps {
    count: usize,
    /// The platform, and the device in it, that was open at the last gap.
    interrupted: Option<(usize, Option<usize>)>,
    /// What those were given afterwards.
    values: Vec<(usize, Option<usize>, Prop)>,
}

impl Gaps {
    pub fn has_any(&self) -> bool {
        self.count > 0
    }
}

impl Assembler<'_> {
    fn open_place(&self) -> Option<(usize, Option<usize>)> {
        let last = self.drafts[self.current?].platform.devices.len().checked_sub(1);
        Some((self.current?, last.filter(|_| self.device.is_some())))
    }

    pub(super) fn gap(&mut self) {
        self.doubt_open_list();
        self.list = None;
        self.run.gaps.count += 1;
        self.run.gaps.interrupted = self.open_place();
    }

    pub(super) fn note_after_gap(&mut self, prop: Prop) {
        // Each of clinfo's raw lines says whose it is.
        if let Some((platform, device)) = self.run.gaps.interrupted.filter(|_| self.run.tag.is_none())
            && self.open_place() == Some((platform, device))
        {
            self.run.gaps.values.push((platform, device, prop));
        }
    }

    pub(super) fn doubt_open_list(&mut self) {
        if self.list.is_some_and(|list| list.open_ended) {
            self.list_reading(|_, value, certainty| {
                if *certainty == Certainty::Exact {
                    *certainty = doubtful(value);
                }
                true
            });
        }
    }

    /// Unless every platform and device has its start in the dump, a gap may hide one.
    pub(super) fn doubt_values_after_gaps(&mut self) {
        let drafts = &self.drafts[self.run.first_platform..];
        let lacks_a_start = |draft: &Draft| {
            let devices = &draft.platform.devices;
            draft
                .announced
                .map_or(self.run.announced.is_some() && drafts.len() > 1, |count| count > devices.len())
                || devices.iter().any(|device| match self.layout {
                    super::Layout::Fixed { first, .. } => device.properties.get(first).is_none(),
                    super::Layout::FreeForm => device.properties.get(CL_DEVICE_NAME).is_none(),
                })
        };
        if self.run.announced.is_none_or(|count| count <= drafts.len()) && !drafts.iter().any(lacks_a_start) {
            return;
        }
        let mut warned = None;
        for (platform, device, prop) in std::mem::take(&mut self.run.gaps.values) {
            let Some(Draft { platform: owner, .. }) = self.drafts.get_mut(platform) else { continue };
            let (name, record) = match device.and_then(|index| owner.devices.get_mut(index)) {
                Some(device) => (device.name().to_owned(), &mut device.properties),
                None => (owner.name().to_owned(), &mut owner.properties),
            };
            if let Some(Reading::Known(value, _)) = record.remove(prop) {
                let certainty = doubtful(&value);
                record.insert(prop, Reading::Known(value, certainty));
            }
            if warned.replace((platform, device)) != Some((platform, device)) {
                let kind = if prop.scope() == Scope::Platform { "platform" } else { "device" };
                let warning =
                    format!("lines were left out of {name}, and what follows may be another {kind}'s");
                self.result.profile.warnings.push(warning);
            }
        }
    }
}

fn doubtful(value: &Value) -> Certainty {
    match value {
        Value::Words(_) | Value::Versioned(_) | Value::Flags(_) | Value::Choices(_) | Value::Ints(_) => {
            Certainty::PARTIAL
        }
        _ => Certainty::PossiblyCut,
    }
}

fn item_count(value: &Value) -> usize {
    match value {
        Value::Words(items) => items.len(),
        Value::Versioned(items) => items.len(),
        Value::QueueFamilies(items) => items.len(),
        Value::Ints(items) | Value::Choices(items) => items.len(),
        Value::Flags(bits) => bits.count_ones() as usize,
        _ => 0,
    }
}

/// Marks the lists that have some items, but no more than `most`.
fn doubt_lists(record: &mut Record, most: usize, is_meant: fn(Prop) -> bool) {
    let lists: Vec<Prop> = record.iter().map(|(prop, _)| prop).filter(|prop| is_meant(*prop)).collect();
    for prop in lists {
        if let Some(Reading::Known(value, Certainty::Exact)) = record.get(prop)
            && (1..=most).contains(&item_count(value))
        {
            record.insert(prop, Reading::Known(value.clone(), doubtful(value)));
        }
    }
}

/// Whether the extensions with versions stop after the line that has their label.
fn has_only_first_lines(record: &Record, plain: Prop, versioned: Prop) -> bool {
    record.versioned(versioned).len() == 1 && record.words(plain).count() > 1
}

/// For clinfo's plain output.
pub fn doubt_filtered_lists(drafts: &mut [Draft]) {
    let mut devices_left: usize = drafts.iter().map(|draft| draft.platform.devices.len()).sum();
    for Draft { platform, announced, .. } in drafts {
        let mut is_any_filtered = false;
        for device in &mut platform.devices {
            devices_left -= 1;
            let record = &mut device.properties;
            let has = |prop| record.get(prop).is_some();
            // The last device may simply stop, once its first lists are behind it.
            let reached = DEVICE_ROWS.iter().rposition(|(prop, _)| has(*prop));
            let due =
                reached.filter(|_| devices_left == 0 && has(CL_DEVICE_TYPE)).unwrap_or(DEVICE_ROWS.len());
            let missing = || DEVICE_ROWS[..due].iter().filter(|(prop, _)| !has(*prop));
            let is_filtered = missing().any(|(_, is_basic)| *is_basic)
                || has_only_first_lines(record, CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION);
            let most = if is_filtered { usize::MAX } else { missing().count().min(1) };
            doubt_lists(record, most, values::may_span_lines);
            is_any_filtered |= is_filtered && announced.is_none();
        }
        let record = &mut platform.properties;
        let is_filtered = is_any_filtered
            || PLATFORM_ROWS.iter().any(|prop| record.get(*prop).is_none())
            || has_only_first_lines(record, CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION);
        doubt_lists(
            record,
            if is_filtered { usize::MAX } else { announced.is_none().into() },
            values::may_span_lines,
        );
    }
}

/// Many printers give each extension a line, and a filter for `CL_DEVICE` keeps only the first.
pub fn doubt_lone_extensions(drafts: &mut [Draft]) {
    for device in drafts.iter_mut().flat_map(|draft| &mut draft.platform.devices) {
        doubt_lists(&mut device.properties, 1, |prop| prop == CL_DEVICE_EXTENSIONS);
    }
}
