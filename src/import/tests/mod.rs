mod damage;
mod dialects;
mod everyday;
mod found;
mod listings;
mod oddities;
mod refusals;
mod wrappers;

use serde_json::json;

use super::{Error, Progress};
use crate::catalog::Prop;
use crate::profile::{Certainty, Device, Profile, Reading};

const CLINFO: &str = include_str!("../../../tests/fixtures/dumps/clinfo.txt");
const RAW: &str = include_str!("../../../tests/fixtures/dumps/clinfo-raw.txt");
const JSON: &str = include_str!("../../../tests/fixtures/dumps/clinfo-json.txt");
const LIST: &str = include_str!("../../../tests/fixtures/dumps/clinfo-list.txt");
const AMD: &str = include_str!("../../../tests/fixtures/dumps/amd-clinfo.txt");
const CAPSVIEWER: &str = include_str!("../../../tests/fixtures/dumps/capsviewer.json");
const KEY_VALUE: &str = include_str!("../../../tests/fixtures/dumps/key-value.txt");
const DEVICE4XI: &str = include_str!("../../../tests/fixtures/dumps/device4xi.txt");
const ALL: [&str; 8] = [CLINFO, RAW, JSON, LIST, AMD, CAPSVIEWER, KEY_VALUE, DEVICE4XI];

fn try_import(bytes: impl AsRef<[u8]>) -> Result<Profile, Error> {
    super::profile(bytes.as_ref(), &Progress::default())
}

#[track_caller]
fn import(text: &str) -> Profile {
    try_import(text).unwrap()
}

#[track_caller]
fn first_device(text: &str) -> Device {
    import(text).devices().next().unwrap().device.clone()
}

/// Each platform's name with the names of its devices.
fn outline(profile: &Profile) -> Vec<(&str, Vec<&str>)> {
    let platforms = profile.platforms.iter();
    platforms.map(|platform| (platform.name(), platform.devices.iter().map(Device::name).collect())).collect()
}

fn unread(device: &Device) -> Vec<(u64, &str)> {
    device.unread_lines.iter().map(|unread| (unread.line, unread.text.as_str())).collect()
}

/// Checks properties by their short names. `null` is unknown, and a failure is `{"error": code}`.
#[track_caller]
fn assert_has(device: &Device, expected: serde_json::Value) {
    for (name, wanted) in expected.as_object().unwrap() {
        let prop = Prop::typed(name).unwrap();
        let found = match device.properties.get(prop) {
            None => json!(null),
            Some(Reading::Failed(failure)) => json!({ "error": failure.code }),
            Some(Reading::Known(value, Certainty::Exact)) => value.to_json(prop),
            Some(Reading::Known(value, certainty)) => {
                json!({ certainty.remark().unwrap(): value.to_json(prop) })
            }
        };
        assert_eq!(&found, wanted, "{name}");
    }
}
