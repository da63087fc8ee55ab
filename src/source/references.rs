//! The reference devices: profiles of real hardware that come with clscope, one device each.
//! `docs/references.md` says how to add one. None is read until it is asked for.

use std::sync::LazyLock;

use crate::profile::naming::compact_name;
use crate::profile::{Origin, Profile, Provenance};
use crate::text::printable;

/// Starts a source that names references.
pub const PREFIX: &str = "ref:";
const MOST_SUGGESTIONS: usize = 3;

macro_rules! files {
    ($($stem:literal)*) => {
        &[$(($stem, include_str!(concat!("../../assets/references/", $stem, ".json")))),*]
    };
}

/// In the order that they are listed: GPUs, CPUs and FPGAs, each by maker and then from new to old.
const FILES: &[(&str, &str)] = files![
    "nvidia-geforce-rtx-3090"
    "nvidia-geforce-rtx-3050"
    "nvidia-geforce-rtx-3050-laptop"
    "nvidia-geforce-rtx-2080-ti"
    "nvidia-geforce-gtx-1650"
    "nvidia-geforce-gtx-titan-x"
    "nvidia-geforce-940m"
    "amd-radeon-rx-7900-xtx"
    "amd-radeon-rx-7600-xt"
    "amd-radeon-rx-7600m-xt"
    "amd-radeon-rx-6800-xt"
    "amd-radeon-rx-6700-xt"
    "amd-radeon-vii"
    "amd-radeon-r9-fury"
    "amd-radeon-pro-560x"
    "amd-radeon-gfx1151"
    "amd-radeon-gfx90c"
    "amd-radeon-r7"
    "amd-radeon-hd-6290"
    "intel-arc-b580"
    "intel-arc-a580"
    "intel-arc-graphics"
    "intel-uhd-630"
    "intel-hd-5500"
    "apple-m4-pro"
    "arm-mali-g610"
    "arm-mali-g72"
    "qualcomm-adreno-650"
    "intel-core-i5-12400f"
    "intel-core-i7-8750h"
    "intel-core-i5-5200u"
    "amd-ryzen-7-5800hs"
    "amd-a10-7850k"
    "amd-c-60"
    "arm-cortex-a55"
    "arm-cortex-a53"
    "intel-fpga-euler-line"
    "xilinx-fpga-vu9p"
];

/// One of each maker's GPUs and a CPU, for a machine that has no device of its own to show.
const TOUR: [&str; 6] = [
    "nvidia-geforce-rtx-3090",
    "amd-radeon-rx-7900-xtx",
    "intel-arc-b580",
    "apple-m4-pro",
    "arm-mali-g610",
    "intel-core-i5-12400f",
];

/// One profile for each reference device, named as the device is. They are read on the first call, so make it
/// off the UI thread.
pub fn references() -> &'static [Profile] {
    static ALL: LazyLock<Vec<Profile>> = LazyLock::new(|| FILES.iter().map(|(_, json)| read(json)).collect());
    &ALL
}

/// Where a few that are worth a first look stand in [`references`].
pub fn reference_tour() -> impl Iterator<Item = usize> {
    (0..FILES.len()).filter(|index| TOUR.contains(&FILES[*index].0))
}

fn read(json: &str) -> Profile {
    let profile = Profile::from_json(json).expect("a test opens every reference");
    let name = profile.devices().next().map(|at| at.device.display_name());
    Profile { name, ..profile }
}

/// Where those that fit stand in [`references`]. Each word must start a word or a number of the display name,
/// the driver's name, the class, or the file's name, which begins with the maker. Letter case
/// and punctuation do not count.
pub fn references_fitting(words: &str) -> Vec<usize> {
    let words: Vec<String> = words.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect();
    let fits = |index: &usize| {
        let endings = endings(*index);
        words.iter().all(|word| endings.iter().any(|ending| ending.starts_with(word)))
    };
    (0..FILES.len()).filter(fits).collect()
}

/// Those that fit as one profile, or else a message with the nearest. A whole display name stands for that
/// device alone.
pub(super) fn named(words: &str) -> Result<Profile, String> {
    let fitting: Vec<&Profile> = references_fitting(words).into_iter().map(|it| &references()[it]).collect();
    let is_exact = |profile: &&&Profile| parts(title(profile)).concat() == parts(words).concat();
    match (fitting.iter().find(is_exact), &fitting[..]) {
        (Some(one), _) | (None, [one]) => Ok((*one).clone()),
        (None, []) => Err(format!(
            "no reference device fits \"{}\"; the nearest are {}. `clscope list {PREFIX}` shows them all",
            printable(words),
            nearest(words).join(", ")
        )),
        (None, several) => Ok(Profile {
            name: Some("Reference devices".into()),
            origin: Origin::of(Provenance::Reference),
            platforms: several.iter().flat_map(|profile| profile.platforms.clone()).collect(),
            ..Profile::default()
        }),
    }
}

fn title(profile: &Profile) -> &str {
    profile.name.as_deref().unwrap_or_default()
}

/// The runs of letters and of digits, in lower case.
fn parts(text: &str) -> Vec<String> {
    let letters: Vec<char> = text.to_lowercase().chars().collect();
    let runs =
        letters.chunk_by(|a, b| (a.is_alphabetic(), a.is_numeric()) == (b.is_alphabetic(), b.is_numeric()));
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

/// A reference's names from each of their parts on: `rtx3090` and `3090`.
fn endings(index: usize) -> Vec<String> {
    let profile = &references()[index];
    let by_driver = profile.devices().map(|at| compact_name(at.device.name()));
    let class = profile.devices().filter_map(|at| Some(at.device.class()?.to_string()));
    let names = by_driver.chain(class).chain([title(profile).into(), FILES[index].0.into()]);
    let names = names.map(|name| parts(&name));
    names.flat_map(|parts| (0..parts.len()).map(move |start| parts[start..].concat())).collect()
}

fn nearest(words: &str) -> Vec<&'static str> {
    let wanted = parts(words);
    let likeness = |index: &usize| {
        let own = parts(FILES[*index].0);
        let best =
            |word: &String| own.iter().map(|it| strsim::normalized_levenshtein(word, it)).fold(0.0, f64::max);
        std::cmp::Reverse((wanted.iter().map(best).sum::<f64>() * 1000.0) as u64)
    };
    let mut order: Vec<usize> = (0..FILES.len()).collect();
    order.sort_by_cached_key(likeness);
    order.into_iter().take(MOST_SUGGESTIONS).map(|index| title(&references()[index])).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::catalog::Prop;
    use crate::profile::{Located, Mark};

    #[test]
    fn every_file_is_one_marked_credited_and_anonymous_device() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/references")).unwrap();
        assert_eq!(folder.count(), FILES.len(), "each file needs a line in FILES");
        assert_eq!(reference_tour().count(), TOUR.len());
        assert_eq!(references().iter().map(title).collect::<BTreeSet<_>>().len(), FILES.len());
        for profile in references() {
            let name = title(profile);
            let [at] = profile.devices().collect::<Vec<Located>>()[..] else {
                panic!("{name} is not one device")
            };
            let record = &at.device.properties;
            assert_eq!(at.marks(), [Mark::Reference], "{name}");
            assert!(at.device.credit.is_some() && record.text(Prop::CL_DRIVER_VERSION).is_some(), "{name}");
            assert!(
                record.iter().all(|(prop, _)| !prop.is_per_unit() && prop != Prop::CL_DRIVER_UUID),
                "{name}"
            );
            assert!(
                at.platform.library.is_none() && profile.origin == Origin::of(Provenance::Reference),
                "{name}"
            );
            assert!(at.device.unread_lines.is_empty() && profile.warnings.is_empty(), "{name}");
            assert_eq!(named(name).as_ref(), Ok(profile));
        }
    }

    #[test]
    fn words_find_devices_however_they_are_typed() {
        let found =
            |words| named(words).unwrap().devices().map(|at| at.device.display_name()).collect::<Vec<_>>();
        for words in ["6800", "rx6800xt", "AMD rx-6800", "gfx1030"] {
            assert_eq!(found(words), ["Radeon RX 6800 XT"], "{words}");
        }
        assert_eq!(found("650"), ["Adreno 650"]);
        assert_eq!(found("3050"), ["GeForce RTX 3050", "GeForce RTX 3050 Laptop GPU"]);
        assert_eq!(found("").len(), FILES.len());
        assert_eq!(found("arm cpu").len(), 2);
        assert_eq!(["gpu", "cpu", "fpga"].map(|kind| found(kind).len()).iter().sum::<usize>(), FILES.len());
        assert!(named("rtx 4090").unwrap_err().contains("the nearest are GeForce RTX 3090,"));
    }
}
