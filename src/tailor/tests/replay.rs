//! The steps of a Device4Xi test run, on a machine with a device in each of the 26 slots.

use super::*;
use crate::profile::{Device, Platform, Value};

const EIGHT: [&str; 8] = ["APU", "CPU", "DPU", "GPU", "PPU", "RPU", "SPU", "VPU"];

fn every_slot() -> Profile {
    let device = |letter| {
        let mut device = bench().platforms[0].devices[0].clone();
        device.properties.insert(CL_DEVICE_VENDOR_ID, Value::Int(4033));
        device.properties.insert(CL_DEVICE_TYPE, Value::Flags(Class::Slot(letter).type_bit()));
        device.set_class(Some(Class::Slot(letter)));
        device
    };
    let platform = Platform { devices: (b'A'..=b'Z').map(device).collect(), ..Platform::default() };
    Profile { platforms: vec![platform], ..Profile::default() }
}

fn step(action: &str, first_id: u64, with_type: bool) -> TailoringSet {
    let rule = |(id, slot): (u64, &str)| {
        let typed = json!({"TYPE": format!("CL_DEVICE_TYPE_{slot}"), "ID": id});
        json!({"match": {"class": slot}, action: if with_type { typed } else { json!({"ID": id}) }})
    };
    with_rules((first_id..).zip(EIGHT).map(rule).collect()).unwrap()
}

#[test]
fn set_set_init_set_leaves_eight_bare_slots_and_eighteen_untouched() {
    let base = every_slot();
    let is_of_eight = |device: &&Device| EIGHT.contains(&device.class().unwrap().to_string().as_str());
    let split = |profile: &Profile| -> (Vec<Device>, Vec<Device>) {
        profile.devices().map(|at| at.device.clone()).partition(|device| is_of_eight(&device))
    };
    let whole = base.platforms[0].devices[0].properties.iter().count();
    let steps = [
        ("set", 4101, false, whole),
        ("set", 7101, true, whole),
        ("init", 4101, true, 2),
        ("set", 4211, false, 2),
    ];

    let (mut profile, mut sets) = (base.clone(), Vec::new());
    for (action, first_id, with_type, fields) in steps {
        sets.push(step(action, first_id, with_type));
        profile = apply(&profile, sets.last().unwrap());
        let (eight, others) = split(&profile);
        assert_eq!((eight.len(), others.len()), (8, 18));
        assert_eq!(others, split(&base).1);
        for ((id, slot), device) in (first_id..).zip(EIGHT).zip(&eight) {
            assert_eq!((device.class(), device.tailored), (slot.parse().ok(), true));
            assert_eq!(device.properties.int(CL_DEVICE_VENDOR_ID), Some(id), "{slot} after {action}");
            assert_eq!(device.properties.iter().count(), fields, "{slot} after {action}");
        }
        let receipt = profile.receipts.last().unwrap();
        assert_eq!((receipt.refusals(), receipt.unmatched_rules.len()), (0, 0));
    }

    let got = Profile::from_json(&profile.to_json()).unwrap();
    for device in split(&got).0 {
        let props: Vec<_> = device.properties.iter().map(|(prop, _)| prop).collect();
        assert_eq!((props, device.image_formats), (vec![CL_DEVICE_TYPE, CL_DEVICE_VENDOR_ID], None));
    }
    assert_eq!(apply_all(&base, &sets).profile, got);
}
