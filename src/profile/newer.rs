//! A later release knows flags and constants that this one does not, and saves them by name. Such a
//! profile opens: what is known is read, and the whole entry is kept to be saved again.

use super::{Certainty, Reading, Value};
use crate::catalog::names::{INTEL_QUEUE_CAPABILITIES, Names, QUEUE_PROPERTIES};
use crate::catalog::{Kind, Prop};
use crate::json::{self, Node};

/// Whether the text could be a constant's name, and is none of these.
pub(super) fn is_newer_name(names: &Names, text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && names.parse(text).is_none()
}

fn is_newer(names: &Names, node: Node) -> bool {
    node.scalar().is_some_and(|text| is_newer_name(names, text))
}

fn lists_newer(names: &Names, list: Node) -> bool {
    list.items().is_ok_and(|mut items| items.any(|item| is_newer(names, item)))
}

pub(super) fn has_newer_name(prop: Prop, value: Node) -> bool {
    let in_family = |family: Node| {
        [("properties", &QUEUE_PROPERTIES), ("capabilities", &INTEL_QUEUE_CAPABILITIES)]
            .iter()
            .any(|(key, names)| family.member(key).is_some_and(|flags| lists_newer(names, flags)))
    };
    match prop.kind {
        Kind::Choice(names) => is_newer(names, value),
        Kind::QueueFamilies => value.items().is_ok_and(|mut families| families.any(in_family)),
        kind => kind.names().is_some_and(|names| lists_newer(names, value)),
    }
}

/// What can be said of a value without its newer names. `is_whole` says that no caveat came with it,
/// so that a known flag which is not listed is absent.
pub(super) fn known_part(prop: Prop, value: Node, is_whole: bool) -> json::Result<Option<Reading>> {
    let (Some(names), true) = (prop.kind.names(), value.is_list()) else { return Ok(None) };
    let known = value.items()?.filter(|item| !is_newer(names, *item));
    let known: Vec<u64> = known
        .map(|item| item.parsed(|text| super::value::parse_name(names, text)))
        .collect::<Result<_, _>>()?;
    let bits = known.iter().fold(0, |bits, bit| bits | bit);
    Ok(match prop.kind {
        Kind::Choices(..) => Some(Reading::Known(Value::Choices(known), Certainty::PARTIAL)),
        Kind::Flags(_) | Kind::BoolStruct(_) => {
            let absent = if is_whole { names.mask() & !bits } else { 0 };
            Some(Reading::Known(Value::Flags(bits), Certainty::Partial { absent }))
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::catalog::Prop::*;
    use crate::catalog::names::{CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, CL_FP_DENORM, CL_FP_FMA};
    use crate::profile::{FORMAT, Profile, Support, Value};

    fn file(device: &serde_json::Value) -> String {
        json!({"format": FORMAT, "version": 1, "platforms": [{"devices": [device]}]}).to_string()
    }

    fn saved_device(profile: &Profile) -> serde_json::Value {
        serde_json::from_str::<serde_json::Value>(&profile.to_json()).unwrap()["platforms"][0]["devices"][0]
            .take()
    }

    fn from_a_later_release() -> serde_json::Value {
        json!({
            "properties": {
                "CL_DEVICE_SINGLE_FP_CONFIG": ["CL_FP_FMA", "CL_FP_LATER"],
                "CL_DEVICE_DOUBLE_FP_CONFIG": ["CL_FP_FMA"],
                "CL_DEVICE_SVM_CAPABILITIES": ["CL_DEVICE_SVM_LATER"],
                "CL_DEVICE_LOCAL_MEM_TYPE": "CL_LATER",
                "CL_DEVICE_PARTITION_PROPERTIES": ["CL_DEVICE_PARTITION_EQUALLY", "CL_DEVICE_PARTITION_LATER"],
                "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL": [{"name": "a", "count": 1, "properties": ["CL_LATER"]}],
                "CL_DEVICE_MAX_COMPUTE_UNITS": 8,
            },
            "caveats": {"CL_DEVICE_DOUBLE_FP_CONFIG": "partial", "CL_DEVICE_MAX_COMPUTE_UNITS": "guessed"},
            "absent_flags": {"CL_DEVICE_DOUBLE_FP_CONFIG": ["CL_FP_LATER"]},
            "image_formats": {"CL_MEM_OBJECT_IMAGE2D": {
                "CL_R": {"CL_FLOAT": "r later", "CL_LATER": "r"},
                "CL_LATER": {"CL_FLOAT": "w"},
            }},
        })
    }

    #[test]
    fn names_from_a_later_release_are_saved_again_as_they_came() {
        let device = from_a_later_release();
        assert_eq!(saved_device(&Profile::from_json(&file(&device)).unwrap()), device);
    }

    #[test]
    fn what_is_known_beside_them_is_read_and_the_rest_is_unknown() {
        let profile = Profile::from_json(&file(&from_a_later_release())).unwrap();
        let device = &profile.platforms[0].devices[0];
        let has = |prop, flag| device.properties.has_any_flag(prop, flag);
        assert_eq!(has(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_FMA), Support::Yes);
        assert_eq!(has(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_DENORM), Support::No);
        assert_eq!(has(CL_DEVICE_DOUBLE_FP_CONFIG, CL_FP_DENORM), Support::Unknown);
        assert_eq!(has(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER), Support::No);
        assert_eq!(device.properties.is_on(CL_DEVICE_SVM_CAPABILITIES), Support::Unknown);
        assert_eq!(device.properties.get(CL_DEVICE_LOCAL_MEM_TYPE), None);
        assert_eq!(device.properties.get(CL_DEVICE_MAX_COMPUTE_UNITS), None);
        assert_eq!(device.image_formats.as_ref().unwrap().iter().count(), 1);
    }

    #[test]
    fn a_new_value_takes_the_place_of_the_kept_one() {
        let mut profile = Profile::from_json(&file(&from_a_later_release())).unwrap();
        profile.platforms[0].devices[0]
            .properties
            .insert(CL_DEVICE_DOUBLE_FP_CONFIG, Value::Flags(CL_FP_DENORM));
        let saved = saved_device(&profile);
        assert_eq!(saved["properties"]["CL_DEVICE_DOUBLE_FP_CONFIG"], json!(["CL_FP_DENORM"]));
        assert_eq!(saved.get("absent_flags"), None);
    }

    #[test]
    fn an_anonymous_copy_drops_the_names_that_it_cannot_vouch_for() {
        let profile = Profile::from_json(&file(&from_a_later_release())).unwrap();
        assert!(!profile.anonymous().to_json().to_lowercase().contains("later"));
    }

    #[test]
    fn what_could_be_no_name_is_still_refused() {
        for flags in [json!(["CL_FP_FMA", "no name"]), json!(["CL_FP_LATER", {}]), json!("CL_FP_LATER")] {
            let refusal =
                Profile::from_json(&file(&json!({"properties": {"CL_DEVICE_SINGLE_FP_CONFIG": flags}})));
            assert!(refusal.unwrap_err().path.contains("CL_DEVICE_SINGLE_FP_CONFIG"), "{flags}");
        }
    }
}
