//! `clscope tailor` on files: look-alikes, and receipts in every format.

mod common;

use std::fs;

use common::{Machine, Ran, clscope, devices, fixture, run};
use serde_json::json;

/// In a folder that holds the frozen profile as bench.json.
fn ran(scratch: &Machine, arguments: &str) -> Ran {
    fs::copy(fixture("profile-v1.json"), scratch.path("bench.json")).unwrap();
    run(clscope().current_dir(scratch.path("")).args(arguments.split(' ')))
}

#[test]
fn followers_and_cautions_are_in_every_format() {
    let scratch = Machine::empty();
    let set = json!({"GPU": {"MAX_WORK_GROUP_SIZE": 128, "GLOBAL_MEM_SIZE": "9 GiB"}});
    fs::write(scratch.path("set.json"), set.to_string()).unwrap();
    for (formats, follows, caution) in [
        (
            &["text", "markdown", "html", "csv"][..],
            "follows Work-group size",
            "caution: the hardware has 8 GiB",
        ),
        (&["rdf"], "<follows>CL_DEVICE_MAX_WORK_GROUP_SIZE<", "<caution>the hardware has 8 GiB<"),
        (&["json"], r#""follows": "CL_DEVICE_MAX_WORK_GROUP_SIZE""#, r#""hardware": 8589934592"#),
    ] {
        for format in formats {
            let Ran { stdout, stderr, .. } =
                ran(&scratch, &format!("tailor bench.json set.json --format {format}"));
            assert!(stdout.contains(follows) && stdout.contains(caution), "{format}: {stdout}");
            assert_eq!(stderr.contains("1 caution"), *format != "text", "{stderr}");
        }
    }
}

#[test]
fn a_look_alike_can_be_applied_saved_and_printed() {
    let scratch = Machine::empty();
    let like = "tailor bench.json --like bench.json --like-device 0:0 --device 0:1";
    let direct = ran(&scratch, &format!("{like} --save-set like.json --format json")).json();
    let [falcon, heron, planned] = devices(&direct)[..] else { panic!("{direct}") };
    for key in ["CL_DEVICE_NAME", "CL_DEVICE_TYPE", "CL_DEVICE_GLOBAL_MEM_SIZE", "CL_DEVICE_EXTENSIONS"] {
        assert_eq!(heron["properties"][key], falcon["properties"][key]);
    }
    assert!(heron["properties"]["CL_DEVICE_UUID"].is_null() && planned["class"] == "NPU");
    assert_eq!(ran(&scratch, "tailor bench.json like.json --format json").json(), direct);
    let printed = ran(&scratch, &format!("{like} --save-set -")).stdout;
    assert_eq!(printed, fs::read_to_string(scratch.path("like.json")).unwrap());
}

#[test]
fn a_look_alike_of_a_floor_takes_its_limits_and_not_its_made_up_name() {
    let scratch = Machine::empty();
    let floor = run(clscope().args(["merge", "--format", "json", "ref:6290", "ref:uhd 630"]));
    fs::write(scratch.path("floor.json"), &floor.stdout).unwrap();
    let tailored = ran(&scratch, "tailor bench.json --like floor.json --format json").json();
    let (falcon, memory) = (&devices(&tailored)[0]["properties"], "CL_DEVICE_GLOBAL_MEM_SIZE");
    assert_eq!(falcon[memory], devices(&floor.json())[0]["properties"][memory]);
    assert_eq!(falcon["CL_DEVICE_NAME"], "Falcon 900");
}

#[test]
fn an_unclear_look_alike_is_refused() {
    for (arguments, cause) in [
        ("bench.json --like bench.json", "--like-device: 0:0 (Falcon 900), 0:1"),
        ("bench.json --like bench.json --like-device 4:0", "no device 4:0"),
        ("bench.json --like bench.json --like-device 0:0 --device 0:9", "no device 0:9"),
        ("- --like -", "only one file"),
        ("bench.json", "<SET>"),
    ] {
        let ran = ran(&Machine::empty(), &format!("tailor {arguments}"));
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{arguments}: {}", ran.stderr);
    }
}
