//! `--anonymous`, on everything that a command prints. `src/profile/anonymous` tests each field.

mod common;

use std::fs;

use common::{Driver, Machine, clscope, devices, fixture, run};
use serde_json::{Value, json};

const FORMATS: [&str; 6] = ["text", "markdown", "html", "csv", "json", "rdf"];

#[test]
fn no_command_tells_a_name_in_any_format() {
    let machine = Machine::empty();
    let mut profile: Value =
        serde_json::from_slice(&fs::read(fixture("profile-v1-measured.json")).unwrap()).unwrap();
    profile["name"] = json!("quill's desk");
    profile["warnings"] =
        json!(["error:/home/quill/x.cl:3", "no license for quill on quill-pc", "quill@192.0.2.7"]);
    profile["platforms"][0]["library"] = json!(r"C:\Users\Ann Quill Lee\quill.dll");
    fs::create_dir(machine.path("quill")).unwrap();
    for name in ["quill/quill1.json", "quill/quill2.json"] {
        fs::write(machine.path(name), profile.to_string()).unwrap();
    }
    fs::write(machine.path("quill/quill.txt"), "no dump").unwrap();
    fs::write(machine.path("quill-set.json"), r#"{"GPU": {"ID": 9}}"#).unwrap();
    for line in [
        "show quill/quill1.json",
        "compare quill",
        "compare quill --group",
        "compare --changes quill/quill1.json quill/quill2.json",
        "merge quill",
        "tailor quill/quill1.json quill-set.json",
    ] {
        for format in FORMATS {
            let printed = |flags: &[&str]| {
                let ran = run(clscope()
                    .current_dir(machine.path(""))
                    .args(line.split(' '))
                    .args(["--format", format])
                    .args(flags));
                assert_eq!(ran.status, 0, "{line}: {}", ran.stderr);
                (ran.stdout + &ran.stderr).to_lowercase()
            };
            assert!(printed(&[]).contains("quill"));
            let anonymous = printed(&["--anonymous"]);
            assert!(
                !anonymous.contains("quill") && !anonymous.contains("192.0"),
                "{line}, {format}: {anonymous}"
            );
            assert!(anonymous.contains("no license for"), "{line}, {format}");
        }
    }
}

#[test]
fn real_drivers_lose_only_their_identifiers() {
    let Some(machine) = Machine::with(&Driver::WITH_DEVICES) else { return };
    let (whole, anonymous) =
        (machine.probe(), run(machine.clscope().args(["show", "--anonymous", "--format", "json"])).json());
    assert_eq!(whole["origin"]["loader"], anonymous["origin"]["loader"]);
    for (whole, anonymous) in devices(&whole).into_iter().zip(devices(&anonymous)) {
        let mut expected = whole["properties"].as_object().unwrap().clone();
        expected.retain(|name, _| !name.ends_with("UID"));
        assert_eq!(anonymous["properties"].as_object(), Some(&expected));
    }
}

#[test]
fn a_real_measurement_keeps_its_words() {
    let Some(machine) = Machine::with(&[Driver::Pocl]) else { return };
    let report = run(machine.clscope().args(["measure", "--anonymous", "--format", "json"])).stdout;
    assert!(
        report.contains("chains of float") && !report.contains("[left out]") && !report.contains("private-"),
        "{report}"
    );
}

#[test]
fn doctor_names_the_cause_and_not_the_user() {
    let machine = Machine::empty();
    machine.install("quill", "/home/quill/rocm/lib/libamdocl64.so");
    for format in ["text", "markdown", "json"] {
        let printed =
            |flags: &[&str]| run(machine.clscope().args(["doctor", "--format", format]).args(flags));
        let (whole, anonymous) = (printed(&[]), printed(&["--anonymous"]));
        assert!(
            whole.stdout.contains("quill") && !anonymous.stdout.contains("quill"),
            "{}",
            anonymous.stdout
        );
        assert!(anonymous.stdout.contains("/rocm/lib/libamdocl64.so"), "{}", anonymous.stdout);
        assert!(whole.stdout.contains("mv -i") && !anonymous.stdout.contains("mv -i"));
        assert_eq!((whole.status, anonymous.status), (1, 1));
    }
}
