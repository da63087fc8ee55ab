//! Unmodified programs under a set that makes PoCL a small GPU and hides Oclgrind.

use super::*;
use crate::common::devices;

const NAME: &str = "Stand-in GPU 2000";

fn small_gpu() -> Option<Bench> {
    let fields = json!({
        "ID": "0x1002", "TYPE": "GPU", "NAME": NAME, "GLOBAL_MEM_SIZE": "2 GiB",
        "EXTENSIONS": {"remove": ["cl_khr_fp64"]},
    });
    let rules = json!([
        {"match": {"platform": "Portable"}, "set": fields},
        {"match": {"name": "Oclgrind"}, "hide": true},
    ]);
    Bench::beside(&[Driver::Oclgrind], rules)
}

#[test]
fn clinfo_reports_the_set_and_nothing_else() {
    let Some((bench, clinfo)) = small_gpu().zip(needs_program("clinfo")) else { return };
    let online = |ran: Ran| -> Vec<Value> {
        let platforms = ran.json()["devices"].as_array().unwrap().clone();
        platforms
            .iter()
            .flat_map(|platform| platform["online"].as_array().cloned().unwrap_or_default())
            .collect()
    };
    let real = online(run(bench.prepare(Command::new(&clinfo)).arg("--json")));
    let [seen] = &online(bench.under_layer(&clinfo, &["--json"]))[..] else { panic!("not one device") };
    assert_eq!(real.len(), 2);
    assert_eq!((&seen["CL_DEVICE_NAME"], &seen["CL_DEVICE_VENDOR_ID"]), (&json!(NAME), &json!(0x1002)));
    assert_eq!(seen["CL_DEVICE_TYPE"]["type"], json!(["CL_DEVICE_TYPE_GPU"]));
    assert_eq!(seen["CL_DEVICE_GLOBAL_MEM_SIZE"], 2u64 << 30);
    assert_eq!(seen["CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE"], 0);
    assert!(!seen.to_string().contains("fp64"), "{seen}");

    let pocl = real.iter().find(|device| device["CL_DEVICE_VENDOR"] != "Oclgrind").unwrap();
    let may_differ =
        ["_NAME", "_VENDOR_ID", "_TYPE", "_GLOBAL_MEM_SIZE", "_DOUBLE", "_EXTENSIONS", "_C_FEATURES"];
    for (key, value) in pocl.as_object().unwrap() {
        assert!(seen[key] == *value || may_differ.iter().any(|part| key.contains(part)), "{key}");
    }
}

/// Every value that clinfo prints under the layer is the one that `clscope tailor` gave beforehand.
fn assert_predicted(bench: &Bench, clinfo: &Path) {
    let predicted = run(bench.clscope().args(["tailor", "live", "--format", "json"]).arg(&bench.set)).json();
    let dump = bench.machine.path("clinfo.json");
    fs::write(&dump, bench.under_layer(clinfo, &["--json"]).stdout).unwrap();
    let seen = run(bench.clscope().args(["show", "--format", "json"]).arg(dump)).json();
    let ([predicted], [seen]) = (&devices(&predicted)[..], &devices(&seen)[..]) else { panic!("{seen}") };
    let seen = seen["properties"].as_object().unwrap();
    assert!(seen.len() > 70, "{}", seen.len());
    for (key, value) in seen {
        assert_eq!(&predicted["properties"][key], value, "{key}");
    }
}

#[test]
fn tailor_predicts_what_clinfo_sees() {
    let Some((bench, clinfo)) = small_gpu().zip(needs_program("clinfo")) else { return };
    assert_predicted(&bench, &clinfo);
}

#[test]
fn a_look_alike_of_another_vendors_card_is_predicted_too() {
    let Some((bench, clinfo)) = Bench::new(json!([])).zip(needs_program("clinfo")) else { return };
    succeeded(run(bench
        .clscope()
        .args(["tailor", "live", "--like", "ref:hd 5500"])
        .arg("--save-set")
        .arg(&bench.set)));
    assert_predicted(&bench, &clinfo);
    assert!(bench.under_layer(&clinfo, &["-l"]).stdout.contains("Intel(R)"));
}

#[test]
fn clscope_under_its_own_layer_says_which_devices_are_tailored() {
    let rules = json!([{"match": {"class": "CPU"}, "set": {"NAME": NAME}}]);
    let Some(bench) = Bench::beside(&[Driver::Oclgrind], rules) else { return };
    let listed = bench.under_layer(env!("CARGO_BIN_EXE_clscope"), &["list", "--format", "json"]).json();
    let marks = [0, 1].map(|index| (listed[index]["name"].as_str(), listed[index]["tailored"].as_bool()));
    assert_eq!(marks, [(Some("Oclgrind Simulator"), Some(false)), (Some(NAME), Some(true))]);
}

#[test]
fn pyopencl_gets_a_gpu_context_and_the_right_answer() {
    const SCRIPT: &str = "
import numpy, pyopencl as cl
context = cl.Context(dev_type=cl.device_type.GPU)
queue, numbers = cl.CommandQueue(context), numpy.arange(1000, dtype=numpy.int32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numbers)
source = 'kernel void square(global int *x) { int i = get_global_id(0); x[i] *= x[i]; }'
cl.Program(context, source).build().square(queue, numbers.shape, None, buffer)
cl.enqueue_copy(queue, numbers, buffer)
[device] = context.devices
print(device.name, device.type == cl.device_type.GPU, numbers.sum(), sep='|')
";
    // Debian's package is for Debian's own interpreter.
    let python = "/usr/bin/python3";
    let found =
        Command::new(python).args(["-c", "import pyopencl"]).output().ok().filter(|ran| ran.status.success());
    let Some(bench) = needs("pyopencl", found).and(small_gpu()) else { return };
    let sum: u64 = (0..1000).map(|number| number * number).sum();
    assert_saw(&bench.under_layer(python, &["-c", SCRIPT]), &[&format!("{NAME}|True|{sum}")]);
}

#[test]
fn hashcat_lists_the_new_name() {
    let Some((bench, hashcat)) = small_gpu().zip(needs_program("hashcat")) else { return };
    let listing = bench.under_layer(hashcat, &["-I"]).stdout;
    let has =
        |label: &str, value: &str| listing.lines().any(|line| line.contains(label) && line.ends_with(value));
    assert!(has("Name", NAME) && has("Type", "GPU"), "{listing}");
    assert!(!listing.contains("Oclgrind Simulator"), "{listing}");
}
