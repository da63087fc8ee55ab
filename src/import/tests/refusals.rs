//! What is refused, and with which words.

use std::io::Read;

use super::*;
use crate::import::read_stream;

#[track_caller]
fn refusal(text: &str) -> String {
    try_import(text).unwrap_err().to_string()
}

#[test]
fn what_is_no_dump_gets_the_list_of_formats() {
    let others = [
        "",
        "\0\0\0\u{1}",
        "Name: tool\nVersion: 1.0\nVendor: Acme\n",
        "The Device Name and Platform Name are wrong.\nDevice Name is blank too.\n",
        r#"{"platforms": ["linux", "mac"], "devices": [{"name": "phone"}]}"#,
        "printf(\"  CL_DEVICE_NAME: %s\\n\", name);\nprintf(\"  CL_DEVICE_VENDOR: %s\\n\", vendor);\n",
        "CL_DEVICE_VENDOR_ID = 0x1001,\nCL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,\n",
        "Number of platforms: 1\nPlatform Name: Acme\nNumber of devices: 1\nCard: Rocket\nCores: 48\nRAM: 8\n",
    ];
    for text in others {
        assert!(refusal(text).contains("clscope reads its own profiles, clinfo's"), "{text}");
    }
}

#[test]
fn a_damaged_profile_gets_its_line() {
    let damaged = "{\n  \"format\": \"clscope-profile\",\n  \"version\": 1\n  \"platforms\": []\n}\n";
    assert!(refusal(damaged).starts_with("line 3: not valid JSON"), "{}", refusal(damaged));
    assert!(refusal(&format!("See:\n```\n{damaged}```\n")).starts_with("line 5: not valid JSON"));
    let unmarked = import(LIST).to_json().replace("\"format\": \"clscope-profile\",", "");
    assert!(refusal(&unmarked).contains("\"format\" is missing"));
}

#[test]
fn a_tailoring_set_is_named_as_one() {
    for set in [
        r#"{"format": "clscope-tailoring", "version": 1, "rules": []}"#,
        r#"{"CPU": {"ID": 4102}}"#,
        r#"{"GPU": {"ID": 1, "NAME": "Stand-in", "CL_DEVICE_IMAGE2D_MAX_WIDTH": 64}}"#,
        r#"{"accelerator": {"max_compute_units": 2}}"#,
    ] {
        for saved in [set.to_owned(), format!("Try:\n```json\n{set}\n```\n")] {
            assert!(matches!(try_import(&saved), Err(Error::TailoringSet)), "{saved}");
        }
        assert_eq!(import(&format!("{set}\n{CLINFO}")), import(CLINFO));
    }
    assert_has(
        &first_device(r#"{"CPU": {"ID": 1, "MAX2UNITS4COMPUTE": 3}}"#),
        json!({ "MAX_COMPUTE_UNITS": 3 }),
    );
}

#[test]
fn dictionaries_that_disagree_are_not_chosen_between() {
    let error = try_import("{'CPU': {'ID': 1}}\n\n{'CPU': {'ID': 2}}\n");
    assert!(matches!(error, Err(Error::SeveralDictionaries { first: 1, other: 3 })));
}

#[test]
fn absurd_nesting_is_refused() {
    for start in
        ["", "{\"platforms\": ", "GOT DEVICE: {'CPU': {'ID': ", "{\"format\": \"clscope-profile\", \"a\": "]
    {
        assert!(refusal(&format!("{start}{}", "[".repeat(100_000))).contains("nest"), "{start}");
    }
}

#[test]
fn more_than_the_size_limit_is_refused() {
    let progress = Progress::default();
    let endless = std::io::repeat(b' ').take(u64::MAX);
    assert!(matches!(read_stream(endless, None, &progress), Err(Error::TooLarge)));
}

#[test]
fn too_many_lines_are_refused_before_they_are_read() {
    for end in [b'\n', b'\r'] {
        let refusal = crate::import::profile(&vec![end; crate::import::LINE_LIMIT + 1], &Default::default());
        assert!(refusal.unwrap_err().to_string().contains("more than 16 million lines"));
    }
}
