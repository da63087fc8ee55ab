use serde_json::json;

use super::*;
use crate::import;
use crate::profile::{Bound, Mark, Profile};
use crate::progress::Progress;

fn machine(device: serde_json::Value) -> Profile {
    let platform = json!({ "properties": { "CL_PLATFORM_NAME": "Plat" }, "devices": [device] });
    let file = json!({ "format": "clscope-profile", "version": 1, "platforms": [platform] });
    Profile::from_json(&file.to_string()).unwrap()
}

fn written(form: Form, profile: &Profile) -> String {
    form.write(Selection { profile, devices: &[], props: &[] })
}

fn device_json(profile: &Profile) -> serde_json::Value {
    let root: serde_json::Value = serde_json::from_str(&written(Form::Json, profile)).unwrap();
    root["devices"][0]["online"][0].clone()
}

fn read_back(form: Form, profile: &Profile) -> Profile {
    import::profile(written(form, profile).as_bytes(), &Progress::default()).unwrap()
}

#[test]
fn what_only_other_vendors_report_is_spelled_into_clinfo_spells_it() {
    let profile = machine(json!({ "properties": {
        "CL_DEVICE_VERSION": "OpenCL 1.2",
        "CL_DEVICE_TYPE": "GPU, default",
        "CL_DEVICE_UUID": "00112233-4455-6677-8899-aabbccddeeff",
        "CL_DEVICE_TOPOLOGY_AMD": "0000:03:00.0",
        "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES": "profiling, thread-local",
        "CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT": "global add, local add",
        "CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL": [0x2008, 0x200B, 0, 0x4097, 0],
        "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL":
            [{ "name": "bcs", "count": 1, "properties": ["profiling"], "capabilities": ["markers"] }],
    }}));
    let expected = json!({
        "CL_DEVICE_VERSION": "OpenCL 1.2",
        "CL_DEVICE_UUID_KHR": "00112233-4455-6677-8899-aabbccddeeff",
        "CL_DEVICE_TYPE": { "raw": 5, "type": ["CL_DEVICE_TYPE_GPU", "CL_DEVICE_TYPE_DEFAULT"] },
        "CL_DEVICE_TOPOLOGY_AMD": "PCI-E, 0000:03:00.0",
        "CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT":
            { "raw": 0x2_0002, "config": ["CL_GLOBAL_FP_ATOMIC_ADD_EXT", "CL_LOCAL_FP_ATOMIC_ADD_EXT"] },
        "CL_DEVICE_QUEUE_PROPERTIES":
            { "raw": 0x8000_0002u32, "queue_prop": ["CL_QUEUE_PROFILING_ENABLE", "0x80000000"] },
        "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL": { "bcs": {
            "count": 1,
            "proprerties": { "raw": 2, "properties": ["CL_QUEUE_PROFILING_ENABLE"] },
            "capabilities": { "raw": 1 << 24, "capabilities": ["CL_QUEUE_CAPABILITY_MARKER_INTEL"] },
        }},
        "CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL":
            "CL_GL_CONTEXT_KHR CL_WGL_HDC_KHR | CL_CONTEXT_VA_API_DISPLAY_INTEL",
    });
    assert_eq!(device_json(&profile), expected);
}

#[test]
fn a_drivers_text_breaks_neither_the_json_nor_a_line() {
    let name = "a\"b\\c\nd\u{1b}[31m\u{202e}";
    let profile = machine(json!({ "properties": {
        "CL_DEVICE_NAME": name,
        "CL_DEVICE_OPENCL_C_FEATURES": [{ "name": name, "version": "1.0.0" }],
    }}));
    let device = device_json(&profile);
    assert_eq!(device["CL_DEVICE_NAME"], name);
    assert_eq!(device["CL_DEVICE_OPENCL_C_FEATURES"][name]["version"], "1.0.0");
    for form in Form::ALL {
        let text = written(form, &profile);
        assert!(!text.contains(['\u{1b}', '\u{202e}']) && !text.contains("\nd"), "{text}");
    }
}

#[test]
fn an_inexact_value_is_left_out_and_named() {
    let mut profile = machine(json!({ "properties": { "CL_DEVICE_MAX_COMPUTE_UNITS": 8 } }));
    let record = &mut profile.platforms[0].devices[0].properties;
    record.insert(Prop::CL_DEVICE_NAME, Reading::Known(Value::Text("Rade".into()), Certainty::PossiblyCut));
    record
        .insert(Prop::CL_DEVICE_GLOBAL_MEM_SIZE, Reading::Known(Value::Int(1 << 30), Certainty::Approximate));
    let some = Value::Words(vec!["cl_khr_fp16".into()]);
    record.insert(Prop::CL_DEVICE_EXTENSIONS, Reading::Known(some, Certainty::PARTIAL));
    assert_eq!(device_json(&profile), json!({ "CL_DEVICE_MAX_COMPUTE_UNITS": 8 }));
    assert_eq!(written(Form::Raw, &profile).matches("CL_DEVICE_").count(), 1);
    assert_eq!(written(Form::List, &profile), "Platform #0: Plat\n `-- Device #0: Rade...\n");
    let said = Form::Raw.omissions(Selection { profile: &profile, devices: &[], props: &[] });
    assert!(
        said[0].ends_with(": CL_DEVICE_NAME, CL_DEVICE_GLOBAL_MEM_SIZE, CL_DEVICE_EXTENSIONS"),
        "{said:?}"
    );
}

#[test]
fn marks_are_written_and_read_back() {
    let properties = json!({ "CL_DEVICE_NAME": "Card", "CL_DEVICE_EXTENSIONS": ["cl_khr_fp64"] });
    let merged = json!({ "bound": "floor", "devices": [{ "name": "One" }], "limits": {} });
    let profile =
        machine(json!({ "properties": properties, "tailored": true, "planned": true, "merged": merged }));
    let marks = [Mark::Tailored, Mark::Planned, Mark::Merged(Bound::Floor), Mark::NotReal];
    for form in [Form::Json, Form::Raw] {
        let read = read_back(form, &profile);
        let at = read.devices().next().unwrap();
        assert_eq!((at.marks(), at.device.unread_lines.len()), (marks.to_vec(), 0), "{form:?}");
        assert_eq!(Profile::from_json(&read.to_json()).as_ref(), Ok(&read));
    }
    assert!(written(Form::List, &profile).contains("Card [tailored] [planned] [common floor]"));
}

#[test]
fn a_failure_is_read_back_as_one() {
    let mut profile = machine(json!({ "properties": { "CL_DEVICE_NAME": "Card" } }));
    let failed = Reading::Failed(crate::profile::Failure::from_code(-30));
    let props =
        [Prop::CL_DEVICE_ILS_WITH_VERSION, Prop::CL_DEVICE_TYPE, Prop::CL_DEVICE_EXTENSIONS_WITH_VERSION];
    props
        .iter()
        .for_each(|prop| drop(profile.platforms[0].devices[0].properties.insert(*prop, failed.clone())));
    for form in [Form::Json, Form::Raw] {
        let read = read_back(form, &profile);
        props
            .iter()
            .for_each(|prop| assert_eq!(read.platforms[0].devices[0].properties.get(*prop), Some(&failed)));
    }
}

/// Whatever is written comes back as it was, or with a caveat where clinfo's form says less.
fn assert_round_trip(name: &str, profile: &Profile) {
    let selection = Selection { profile, devices: &[], props: &[] };
    serde_json::from_str::<serde_json::Value>(&written(Form::Json, profile)).expect(name);
    for form in [Form::Json, Form::Raw] {
        let wrote = profile.devices().filter(|at| form.entries(selection, &at.device.properties).count() > 0);
        let wrote: Vec<Located> = wrote.collect();
        if wrote.is_empty() {
            continue;
        }
        let read = read_back(form, profile);
        assert_eq!(read.devices().count(), wrote.len(), "{name} as {form:?}");
        for (before, after) in wrote.iter().zip(read.devices()) {
            for record in [&before.device.properties, &before.platform.properties] {
                for Entry { prop, reading, .. } in form.entries(selection, record) {
                    let again = after.record(prop).get(prop);
                    let agrees = match (reading, again) {
                        (Reading::Failed(old), Some(Reading::Failed(new))) => old.code == new.code,
                        (
                            Reading::Known(Value::Flags(old), _),
                            Some(Reading::Known(Value::Flags(new), Certainty::Partial { absent })),
                        ) => new & !old == 0 && absent & old == 0,
                        (Reading::Known(old, _), Some(Reading::Known(new, _))) => old == new,
                        // An empty list at the very end may be a copy that stopped there.
                        (Reading::Known(Value::Words(old), _), None) => old.is_empty(),
                        _ => false,
                    };
                    assert!(agrees, "{name} as {form:?}: {} {reading:?} became {again:?}", prop.name);
                }
            }
        }
    }
}

#[test]
fn collected_dumps_and_references_come_back_as_they_were_written() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["tests/fixtures/dumps", "assets/references", "../shared/dumps"].map(|it| root.join(it));
    let mut pending = folders.to_vec();
    let mut tried = 0;
    while let Some(path) = pending.pop() {
        pending.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        let Ok(bytes) = std::fs::read(&path) else { continue };
        let Ok(profile) = import::profile(&bytes, &Progress::default()) else { continue };
        assert_round_trip(&path.display().to_string(), &profile);
        tried += 1;
    }
    println!("{tried} files");
    assert!(tried >= 8);
}
