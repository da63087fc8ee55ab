//! The specification's sizes and errors, call by call. The numbers below zero are OpenCL's error codes.

use super::*;

fn client_sees(bench: Option<Bench>, task: &str, facts: &[&str]) {
    let Some((client, bench)) = bench.and_then(|bench| Some((bench.client()?, bench))) else { return };
    assert_saw(&bench.under_layer(client, &[task]), facts);
}

fn with_devices(pocl_devices: &'static str, rules: Value) -> Option<Bench> {
    Bench::new(rules).map(|bench| Bench { pocl_devices, ..bench })
}

#[test]
fn replies_have_the_specifications_sizes_and_errors() {
    let fields = json!({
        "NAME": "Tern", "ID": 1, "GLOBAL_MEM_SIZE": "1 GiB", "PLATFORM_NAME": "Aviary", "SPIRV_EXTENSIONS": "a b",
    });
    let facts = [
        "size alone=0",
        "name size=5",
        "one short=-30",
        "untouched=1",
        "roomy=0",
        "ends there=1",
        "nothing asked=0",
        "id size=4",
        "narrow=-30",
        "unknown query=-30",
        "null device=-33",
        "platform short=-30",
        "platform=Aviary",
        "pointers=a,b",
    ];
    client_sees(Bench::new(json!([{"set": fields}])), "queries", &facts);
}

#[test]
fn types_and_hiding_hold_in_lists_contexts_and_the_default_among_identical_devices() {
    let rules = json!([
        {"match": {"position": "0:0"}, "hide": true},
        {"match": {"position": "0:1"}, "set": {"NAME": "Second"}},
        {"match": {"position": "0:2"}, "set": {"NAME": "Third", "TYPE": "GPU"}},
    ]);
    let lists = [
        ("all", "Second,Third"),
        ("default", "Second"),
        ("cpu", "Second"),
        ("gpu", "Third"),
        ("either", "Second,Third"),
        ("invalid", "-31"),
    ];
    let ways = |(kind, devices)| {
        [("first", ""), ("first", " context"), ("null", ""), ("null", " context")]
            .map(|(platform, call)| format!("{platform} {kind}{call}={devices}"))
    };
    let lines: Vec<String> = lists.into_iter().flat_map(ways).collect();
    let mut facts = vec!["no room=-30", "no results=-30", "short list count=2", "short list overrun=0"];
    facts.extend(lines.iter().map(String::as_str));
    client_sees(with_devices("pthread pthread pthread", rules), "lists", &facts);
}

#[test]
fn a_platform_that_lost_its_devices_is_neither_first_nor_the_default() {
    let rules = json!([
        {"match": {"name": "oclgrind"}, "hide": true},
        {"match": {"class": "CPU"}, "set": {"NAME": "Tern", "TYPE": "GPU"}},
    ]);
    let facts = [
        "platforms=2",
        "first gpu=Tern",
        "first cpu=-1",
        "first cpu context=-1",
        "null default=Tern",
        "null gpu context=Tern",
        "null cpu=-1",
    ];
    client_sees(Bench::beside(&[Driver::Oclgrind], rules), "lists", &facts);
}

#[test]
fn a_sub_device_inherits_all_but_its_share() {
    let fields = json!({"NAME": "Tern", "TYPE": "GPU", "MAX_COMPUTE_UNITS": 3, "GLOBAL_MEM_SIZE": "1 MiB"});
    let facts = ["split=0", "name=Tern", "type=4", "units=2", "root units=3", "large buffer=-61"];
    client_sees(Bench::new(json!([{"set": fields}])), "parts", &facts);
}

#[test]
fn memory_beyond_a_lowered_limit_is_refused() {
    let fields = json!({"MAX_MEM_ALLOC_SIZE": "1 MiB", "IMAGE2D_MAX_WIDTH": 600});
    let facts = [
        "at the limit=1",
        "over=-61",
        "over, no status=0",
        "properties at the limit=0",
        "properties over=-61",
        "shared at the limit=1",
        "shared over=0",
        "image=0",
        "wide image=-40",
        "wide image with properties=-40",
        "wide old image=-40",
        "heavy image=-4",
        "over for one of two=0",
        "shared over for one of two=0",
    ];
    let rules = json!([{"match": {"position": "0:0"}, "set": fields}]);
    client_sees(with_devices("pthread pthread", rules), "memory", &facts);
}

#[test]
fn work_groups_keep_within_a_lowered_limit() {
    let fields =
        json!({"MAX_WORK_GROUP_SIZE": 64, "MAX_WORK_ITEM_SIZES": [64, 8, 8], "LOCAL_MEM_SIZE": "4 KiB"});
    let facts = [
        "reported=64",
        "reported without a device=64",
        "reported short=-30",
        "at the limit=64",
        "over=-54",
        "over in all=-54",
        "over on one side=-55",
        "left open=64",
        "left open, awkward=24",
        "required=-54",
        "no dimensions=-53",
        "much local memory=-5",
    ];
    client_sees(Bench::new(json!([{"set": fields}])), "launches", &facts);
}

#[test]
fn one_devices_limit_leaves_anothers_launches_alone() {
    let rules =
        json!([{"match": {"position": "0:1"}, "set": {"MAX_WORK_GROUP_SIZE": 8, "LOCAL_MEM_SIZE": 1}}]);
    let facts = ["over=128", "over on one side=16", "much local memory=64"];
    client_sees(with_devices("pthread pthread", rules), "launches", &facts);
}

#[test]
fn threads_that_start_together_all_see_the_tailored_device() {
    client_sees(Bench::new(json!([{"set": {"TYPE": "GPU", "ID": 4098}}])), "threads", &["seen=16000"]);
}
