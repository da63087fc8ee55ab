//! The published schemas are current, pass what clscope writes, and refuse wrong files.

mod common;

use std::fs;
use std::path::Path;

use common::{Driver, Machine, clscope, fixture, run};
use serde_json::{Value, json};

fn validator(kind: &str) -> impl Fn(&Value) -> Result<(), String> + use<> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:schema", run(clscope().args(["schema", kind])).json()).unwrap();
    let schema = compiler.compile("urn:schema", &mut schemas).expect("a valid schema");
    move |file| schemas.validate(file, schema).map_err(|error| format!("{error:#}"))
}

fn frozen(name: &str) -> Value {
    serde_json::from_str(&fs::read_to_string(fixture(name)).unwrap()).unwrap()
}

fn with(file: &Value, pointer: &str, value: Value) -> Value {
    let (mut file, (parent, key)) = (file.clone(), pointer.rsplit_once('/').unwrap());
    file.pointer_mut(parent).unwrap()[key] = value;
    file
}

#[test]
fn the_published_schemas_are_current() {
    for kind in ["profile", "tailoring", "needs"] {
        let path = format!("docs/schemas/{kind}.json");
        let published = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(&path)).unwrap();
        let current = run(clscope().args(["schema", kind])).stdout;
        assert!(published.lines().eq(current.lines()), "run `clscope schema {kind} -o {path}`");
    }
}

#[test]
fn written_profiles_are_valid() {
    let validate = validator("profile");
    validate(&frozen("profile-v1.json")).unwrap();
    let (profile, set) = (fixture("profile-v1.json"), fixture("set-v1.json"));
    for (command, files) in
        [("show", vec![&profile]), ("merge", vec![&profile]), ("tailor", vec![&profile, &set])]
    {
        validate(&run(clscope().args([command, "--format", "json"]).args(files)).json()).unwrap();
    }
}

#[test]
fn live_profiles_are_valid() {
    let Some(machine) = Machine::with(&Driver::WITH_DEVICES) else { return };
    let validate = validator("profile");
    for command in [&["show"][..], &["show", "--anonymous"], &["merge"], &["merge", "--union"]] {
        validate(&run(machine.clscope().args(command).args(["--format", "json", "--timeout", "60"])).json())
            .unwrap();
    }
}

#[test]
fn wrong_profiles_are_refused() {
    let (validate, profile) = (validator("profile"), frozen("profile-v1.json"));
    for (pointer, value) in [
        ("/version", json!(2)),
        ("/platforms", json!({})),
        ("/receipts/0/changes/0/status", json!("NACK")),
        ("/platforms/0/devices/0/class", json!("toaster")),
        ("/platforms/0/devices/0/properties/CL_DEVICE_VENDOR_ID", json!(1u64 << 32)),
        ("/platforms/0/devices/0/properties/CL_DEVICE_TYPE", json!(["CL_LOCAL"])),
        ("/platforms/0/devices/0/properties/CL_DEVICE_UUID", json!("0011")),
        ("/platforms/0/devices/0/image_formats/CL_MEM_OBJECT_IMAGE2D/CL_R/CL_FLOAT", json!("x")),
        ("/platforms/0/devices/1/caveats/CL_DRIVER_VERSION", json!("odd")),
    ] {
        assert!(validate(&with(&profile, pointer, value)).is_err(), "{pointer}");
    }
}

#[test]
fn the_schema_and_the_reader_agree_on_sets_of_both_forms() {
    let (validate, scratch) = (validator("tailoring"), Machine::empty());
    let full = frozen("set-v1.json");
    let short = json!({ "CPU": { "ID": 4102 }, "gpu": { "ID": "0x1002", "TYPE": "CL_DEVICE_TYPE_GPU" } });
    for (set, is_valid) in [
        (full.clone(), true),
        (short.clone(), true),
        (with(&full, "/rules/0/set/CL_DEVICE_GLOBAL_MEM_SIZE", json!("2 GiB")), true),
        (with(&short, "/CPU/CL_DEVICE_QUEUE_PROPERTIES", json!(["CL_QUEUE_PROFILING_ENABLE"])), true),
        (with(&full, "/rules/0/set/CL_DEVICE_NAEM", json!("x")), false),
        (with(&full, "/rules/0/set/CL_DEVICE_GLOBAL_MEM_SIZE", json!("plenty")), false),
        (with(&full, "/rules/0/set/CL_DEVICE_EXTENSIONS/drop", json!([])), false),
        (with(&full, "/rules/0/hide", json!(true)), false),
        (with(&full, "/rules/0/match/nmae", json!("x")), false),
        (with(&full, "/version", json!(2)), false),
        (with(&short, "/toaster", json!({})), false),
        (with(&short, "/CPU/ID", json!(-1)), false),
        (with(&short, "/CPU/TYPE", json!("toaster")), false),
    ] {
        assert_eq!(validate(&set).is_ok(), is_valid, "{set}: {:?}", validate(&set));
        fs::write(scratch.path("set.json"), set.to_string()).unwrap();
        let ran = run(clscope().arg("tailor").arg(fixture("profile-v1.json")).arg(scratch.path("set.json")));
        assert_eq!(ran.status != 2, is_valid, "{set}: {}", ran.stderr);
    }
}

#[test]
fn the_schema_and_the_reader_agree_on_needs() {
    let (validate, scratch) = (validator("needs"), Machine::empty());
    let (needs, bench) = (frozen("needs-v1.json"), fixture("profile-v1.json"));
    let written = run(clscope().arg("check").arg(&bench).args(["--write-needs", "-d", "0:0"])).json();
    let bundled = run(clscope().args(["check", "--list-needs", "--format", "json"])).json();
    let query = "spir_v and npu and amd and name = RX and fp32 >= 1 TFLOPS and launch_latency <= 9 us";
    let saved = run(clscope().args(["find", query, "--save-needs", "-"]).arg(&bench)).json();
    let good = bundled.as_array().unwrap().iter().cloned().chain([needs.clone(), written, saved]);
    let bad = [
        ("/version", json!(2)),
        ("/rules/0/property", json!("CL_DEVICE_NAEM")),
        ("/rules/0/property", json!("CL_DEVICE_AVAILABLE")),
        ("/rules/0/at_most", json!(1)),
        ("/rules/3/any", json!([])),
        ("/rules/3/any", json!([{ "badge": "fp46" }])),
        ("/rules/3/any", json!([{ "figure": "fp32" }])),
        ("/rules/5/not/warning", json!(true)),
    ];
    let bad = bad.map(|(pointer, value)| (with(&needs, pointer, value), false));
    for (file, is_valid) in good.map(|file| (file, true)).chain(bad) {
        assert_eq!(validate(&file).is_ok(), is_valid, "{file}: {:?}", validate(&file));
        fs::write(scratch.path("needs.json"), file.to_string()).unwrap();
        let ran = run(clscope().arg("check").arg(&bench).arg("--needs").arg(scratch.path("needs.json")));
        assert_eq!(ran.status != 2, is_valid, "{file}: {}", ran.stderr);
    }
}
