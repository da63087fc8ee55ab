//! Dumps cut at any byte, or scrambled: no panic, and no wrong value without a flag.
//!
//! `PROPTEST_CASES=5000` makes the search deeper.

use std::io::Write;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::Config;

use super::*;
use crate::profile::tests::seeded;
use crate::profile::{Record, Value};

fn is_part_of(part: &Value, absent: u64, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Flags(part), Value::Flags(whole)) => part & !whole == 0 && absent & whole == 0,
        (Value::Words(part), Value::Words(whole)) => whole.starts_with(part),
        (Value::Versioned(part), Value::Versioned(whole)) => whole.starts_with(part),
        (Value::QueueFamilies(part), Value::QueueFamilies(whole)) => whole.starts_with(part),
        (Value::Ints(part), Value::Ints(whole)) | (Value::Choices(part), Value::Choices(whole)) => {
            whole.starts_with(part)
        }
        _ => false,
    }
}

fn untruth<'a>(cut: &'a Record, whole: &Record) -> Option<(Prop, &'a Reading)> {
    cut.iter().find(|(prop, reading)| match reading {
        Reading::Known(_, Certainty::PossiblyCut) => false,
        Reading::Known(part, Certainty::Partial { absent }) => {
            !whole.value(*prop).is_some_and(|whole| is_part_of(part, *absent, whole))
        }
        _ => whole.get(*prop) != Some(reading),
    })
}

#[track_caller]
fn assert_cut_tells_no_lie(dump: &[u8], length: usize, whole: &Profile) {
    let Ok(cut) = try_import(&dump[..length]) else { return };
    let ending = String::from_utf8_lossy(&dump[length.saturating_sub(80)..length]);
    assert!(cut.platforms.len() <= whole.platforms.len(), "an extra platform, cut after {ending:?}");
    for (cut, whole) in cut.platforms.iter().zip(&whole.platforms) {
        assert_eq!(untruth(&cut.properties, &whole.properties), None, "cut after {ending:?}");
        assert!(cut.devices.len() <= whole.devices.len(), "an extra device, cut after {ending:?}");
        for (position, device) in cut.devices.iter().enumerate() {
            // Slots are sorted, so one that comes later in the text may stand earlier.
            let in_slot = whole.devices.iter().find(|whole| whole.class() == device.class());
            let whole = in_slot
                .filter(|_| dump.windows(4).any(|word| word == b"PU':"))
                .unwrap_or(&whole.devices[position]);
            assert_eq!(untruth(&device.properties, &whole.properties), None, "cut after {ending:?}");
            assert!(device.image_formats.is_none() || device.image_formats == whole.image_formats);
        }
    }
}

fn on_one_line(dump: &str) -> String {
    dump.split_whitespace().collect::<Vec<_>>().join(" ") + "\n"
}

#[test]
fn no_cut_of_a_fixture_yields_a_wrong_value() {
    // From its state on, since before that the trace is another file with one dictionary.
    let dumps = ALL.map(|dump| &dump[dump.find("GOT DEVICE").unwrap_or(0)..]);
    for dump in dumps.iter().flat_map(|dump| [dump.to_string(), on_one_line(dump)]) {
        let whole = import(&dump);
        // Within a run of blanks, one cut is as good as the next.
        let lengths: Vec<usize> =
            (0..dump.len()).filter(|length| !dump.as_bytes()[..*length].ends_with(b"  ")).collect();
        proptest!(seeded(), |(length in select(lengths))| assert_cut_tells_no_lie(dump.as_bytes(), length, &whole));
    }
}

#[test]
fn no_cut_of_a_collected_dump_yields_a_wrong_value() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/dumps");
    let Ok(listing) = std::fs::read_to_string(folder.join("expected.json")) else {
        // Straight to standard error, which the test harness does not capture.
        return writeln!(std::io::stderr(), "SKIPPED: {} is missing", folder.display()).unwrap();
    };
    let names: serde_json::Map<_, _> = serde_json::from_str(&listing).unwrap();
    for name in names.keys().filter(|name| !name.ends_with(".gz")) {
        let dump = std::fs::read(folder.join(name)).unwrap();
        let Ok(whole) = try_import(&dump) else { continue };
        let few = Config { cases: 8, ..seeded() };
        proptest!(few, |(length in 0..dump.len())| assert_cut_tells_no_lie(&dump, length, &whole));
    }
}

proptest! {
    #![proptest_config(Config { cases: 256, ..seeded() })]

    #[test]
    fn a_scrambled_dump_is_refused_or_gives_a_sound_profile(
        dump in select(&ALL[..]),
        edits in prop::collection::vec((any::<Index>(), 0..30usize, "[ \n\r\x08\x1b\"'\\\\<>{}\\[\\]():,|$#&;x09é™…-]{0,4}"), 1..8),
    ) {
        let mut bytes = dump.as_bytes().to_vec();
        for (place, removed, inserted) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + removed), inserted.into_bytes());
        }
        if let Ok(profile) = try_import(&bytes) {
            let reopened = Profile::from_json(&profile.to_json());
            prop_assert_eq!(reopened.map(|it| it.devices().count()), Ok(profile.devices().count()));
        }
    }
}
