//! The ways of the Windows loader. Those of the others are tried for real in `tests/loaders`.

use super::*;
use crate::probe::trial::{Conduct, Incident, Stage};

fn registry(key: &str) -> Place {
    Place::Registry { key: key.into(), enabled: true }
}

#[test]
fn a_driver_registered_for_one_user_is_not_read() {
    let mut facts = Facts { drivers: Vec::new(), together: Trial::default(), ..windows_laptop() };
    let place = registry(r"HKCU\SOFTWARE\Khronos\OpenCL\Vendors");
    facts.system_entries.push(Entry { place, library: Ok(r"C:\a b\igdrcl64.dll".into()) });
    let finding = found(&facts, Cause::EntriesHidden);
    let expected =
        r"reg add 'HKLM\SOFTWARE\Khronos\OpenCL\Vendors' /v 'C:\a b\igdrcl64.dll' /t REG_DWORD /d 0";
    assert_eq!((finding.severity, finding.command.unwrap().as_str()), (Broken, expected));
}

#[test]
fn variables_for_folders_do_nothing_on_windows() {
    let mut facts = windows_laptop();
    set(&mut facts, "OCL_ICD_FILENAMES", "a.dll");
    assert_eq!(only_notes(&facts), []);
    set(&mut facts, "OCL_ICD_VENDORS", r"C:\vendors");
    assert_eq!(only_notes(&facts), [Cause::VariableIgnored]);
    facts.rules.settings.clear();
    assert!(examine(&facts).to_text().contains("administrator"));
}

#[test]
fn a_layer_in_the_registry_is_noted_and_is_a_suspect_in_a_crash() {
    let mut facts = windows_laptop();
    facts.layers.push(idle(registry(r"HKLM\SOFTWARE\Khronos\OpenCL\Layers"), "trace.dll", None));
    assert!(found(&facts, Cause::Layers).command.unwrap().starts_with("reg delete"));
    facts.together.platforms.clear();
    facts.together.incidents.push(Incident {
        conduct: Conduct::Crashed,
        stage: Stage::Loading,
        platform: None,
        device: None,
        account: "crashed".into(),
        last_words: None,
    });
    assert!(found(&facts, Cause::DriverCrashes).evidence.concat().contains("trace.dll"));
}
