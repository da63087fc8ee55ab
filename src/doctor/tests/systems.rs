//! Windows, macOS, sandboxes, and loaders other than the system's.

use super::*;
use crate::doctor::facts::{Conda, LibraryFile, Os};
use crate::probe::trial::{Conduct, Incident, Stage};
use crate::profile::Value;

fn registered(library: &str, enabled: bool, opening: Option<Opening>) -> Driver {
    idle(Place::Registry { key: r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors".into(), enabled }, library, opening)
}

#[test]
fn a_stale_registry_value_is_a_caution_beside_a_working_gpu() {
    let mut facts = windows_laptop();
    let error = Opening::Failed("The specified module could not be found. (os error 126)".into());
    facts.drivers.push(registered(r"C:\O'Neil’s $old\igdrcl64.dll", true, Some(error)));
    let expected = r"reg delete 'HKLM\SOFTWARE\Khronos\OpenCL\Vendors' /v 'C:\O''Neil’’s $old\igdrcl64.dll'";
    assert_eq!(worst(&facts, Cause::RegistryStale, Caution).command.unwrap(), expected);
    assert_eq!(examine(&facts).drivers[1].reached, Some(Link::Entry));
    facts.drivers[1].file = facts.drivers[0].file.clone();
    worst(&facts, Cause::LibraryUnloadable, Broken);
}

#[test]
fn a_disabled_registry_value_is_the_cause_when_its_gpu_is_missing() {
    let mut facts = windows_laptop();
    let file = Some(LibraryFile { path: "igdrcl64.dll".into(), architecture: None });
    facts.drivers.push(Driver { file, ..registered("igdrcl64.dll", false, None) });
    assert_eq!(only_notes(&facts), [Cause::RegistryDisabled]);
    facts.drivers.remove(0);
    facts.together.platforms.clear();
    assert!(worst(&facts, Cause::RegistryDisabled, Broken).command.unwrap().ends_with("/t REG_DWORD /d 0"));
}

#[test]
fn the_compatibility_pack_lists_a_gpu_again() {
    let mut facts = windows_laptop();
    let mut pack = facts.together.platforms[0].clone();
    pack.library = Some("OpenCLOn12.dll".into());
    pack.properties.insert(Prop::CL_PLATFORM_NAME, Value::Text("OpenCLOn12".into()));
    pack.devices[0].properties.remove(Prop::CL_DEVICE_PCI_BUS_INFO_KHR);
    facts.together.platforms.push(pack);
    assert_eq!(only_notes(&facts), [Cause::ListedTwice]);
    assert!(found(&facts, Cause::ListedTwice).advice.contains("Compatibility Pack"));
}

#[test]
fn a_crash_among_drivers_that_share_a_process_is_blamed_only_as_far_as_is_known() {
    let mut facts = windows_laptop();
    facts.together.incidents.push(Incident {
        conduct: Conduct::Crashed,
        stage: Stage::Querying,
        platform: Some(0),
        device: Some(0),
        account: "crashed (exception 0xc0000005) in clGetDeviceInfo(CL_DEVICE_UUID)".into(),
        last_words: None,
    });
    assert_eq!(worst(&facts, Cause::DriverCrashes, Broken).drivers, [0]);
    facts.together.platforms.clear();
    facts.together.incidents[0] = Incident {
        stage: Stage::Loading,
        platform: None,
        device: None,
        ..facts.together.incidents[0].clone()
    };
    assert_eq!(worst(&facts, Cause::DriverCrashes, Broken).title, "A driver crashes");
}

#[test]
fn windows_without_a_gpu_driver_has_no_loader() {
    let mut facts = Facts { drivers: Vec::new(), together: Trial::default(), ..windows_laptop() };
    facts.bare =
        Trial { loader_error: Some("The specified module could not be found.".into()), ..Trial::default() };
    gpu(&mut facts).kernel_driver = None;
    assert!(found(&facts, Cause::NoLoader).advice.contains("OpenCL.dll"));
    assert_eq!(examine(&facts).findings[0].cause, Cause::NoKernelDriver);
}

#[test]
fn platforms_that_need_no_entry_get_no_alarm() {
    let mut facts = Facts { drivers: Vec::new(), gpus: None, ..windows_laptop() };
    for os in [Os::Macos, Os::Linux] {
        facts.system.os = os;
        assert_eq!(only_notes(&facts), []);
        assert_eq!(examine(&facts).drivers[0].reached, Some(Link::Device));
    }
}

#[test]
fn an_enclosure_is_a_note_while_all_is_well_and_a_sandbox_gets_no_package_advice() {
    use Enclosure::*;
    for (enclosure, cause, when_empty) in [
        (Container, Cause::Container, Note),
        (Wsl, Cause::Wsl, Note),
        (Flatpak, Cause::Flatpak, Caution),
        (Snap, Cause::Snap, Caution),
    ] {
        let mut facts = amd_desktop();
        facts.system.enclosures.push(enclosure);
        assert!(only_notes(&facts).contains(&cause));
        facts.drivers.clear();
        assert_eq!(found(&facts, cause).severity, when_empty);
        assert_eq!(examine(&facts).to_text().contains("dnf install"), when_empty == Note);
    }
}

#[test]
fn condas_loader_is_the_cause_rather_than_a_missing_driver() {
    let mut facts = nvidia_server();
    facts.system_entries = facts.drivers.drain(..).map(|driver| driver.entry).collect();
    facts.conda = Some(Conda { prefix: "/home/ann/my env".into(), in_use: true, entries: Vec::new() });
    let causes: Vec<Cause> = examine(&facts).findings.iter().map(|finding| finding.cause).collect();
    assert_eq!(causes, [Cause::CondaLoader, Cause::NoEntries, Cause::DisplayOnlyAdapter]);
    assert!(found(&facts, Cause::CondaLoader).command.unwrap().contains("-p '/home/ann/my env'"));
}

#[test]
fn settings_of_the_loader_are_noted() {
    let mut facts = Facts { lacks_unversioned_loader: true, ..nvidia_server() };
    for name in ["OPENCL_DYLIB_PATH", "OPENCL_LAYERS", "OCL_ICD_FILENAMES"] {
        set(&mut facts, name, "libother.so");
    }
    facts.layers.push(idle(Place::Variable("OPENCL_LAYERS".into()), "libother.so", None));
    let expected = [Cause::NoUnversionedLoader, Cause::LoaderChosen, Cause::Layers, Cause::VariableIgnored];
    assert_eq!(only_notes(&facts)[1..], expected);
}
