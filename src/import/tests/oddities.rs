//! What happens to a dump on its way into a bug report.

use std::io::Write;

use super::*;

#[test]
fn chatter_inside_a_device_is_kept_with_its_line_number() {
    let device = first_device(
        &CLINFO.replace("  Max clock", "libacme: fan stalled\n  Warp drive (ACME)   7\n  Max clock"),
    );
    assert_eq!(unread(&device), [(30, "libacme: fan stalled"), (31, "Warp drive (ACME)   7")]);
    assert_eq!(device.properties, first_device(CLINFO).properties);
}

#[test]
fn a_clipped_list_loses_its_broken_word_and_is_partial() {
    let clipped = RAW.replace("queries cl_khr_icd", "qu$").replace("NEAREST | CL_FP_FMA", "NEAREST | CL$");
    assert_has(
        &first_device(&clipped.replace("Rocket 9000", "Rocket 9$")),
        json!({
            "NAME": { "possibly cut": "Rocket 9" },
            "EXTENSIONS": { "known in part": ["cl_khr_fp64"] },
            "SINGLE_FP_CONFIG": { "known in part": ["CL_FP_INF_NAN", "CL_FP_ROUND_TO_NEAREST"] },
        }),
    );
}

#[test]
fn a_list_that_was_shortened_or_broken_is_partial() {
    for (ending, known) in [("...", 1), ("[...]", 1), ("<snip>", 1), ("cl_khr_spir\nv_queries cl_khr_icd", 1)]
    {
        let device = first_device(&RAW.replace("cl_khr_spirv_queries cl_khr_icd", ending));
        assert_eq!(
            device.properties.certainty(Prop::CL_DEVICE_EXTENSIONS),
            Some(Certainty::PARTIAL),
            "{ending}"
        );
        assert_eq!(device.properties.words(Prop::CL_DEVICE_EXTENSIONS).count(), known, "{ending}");
    }
}

#[test]
fn a_list_that_lost_its_start_stays_partial() {
    let broken = RAW.replace("cl_khr_fp64 cl_khr_spirv_queries ", "cl_acme_fp\n64 cl_khr_spirv_queries\n");
    assert_has(&first_device(&broken), json!({ "EXTENSIONS": { "known in part": ["cl_khr_icd"] } }));
}

#[test]
fn an_extension_list_may_go_on_over_lines() {
    let folded = CLINFO.replace("cl_khr_fp64 cl_khr_spirv", "cl_khr_fp64\ncl_khr_spirv");
    assert_eq!(import(&folded), import(CLINFO));
}

#[test]
fn a_dump_that_ends_at_a_label_does_not_say_the_list_is_empty() {
    for ending in ["", "\n", "\n```\n"] {
        let profile = import(&format!("{}{ending}", &AMD[..AMD.find("\t\t\t cl_khr_fp64").unwrap()]));
        assert_has(&profile.platforms[0].devices[0], json!({ "NAME": "rkt9", "EXTENSIONS": null }));
        assert_eq!(profile.warnings.len(), 2, "{:?}", profile.warnings);
    }
}

#[test]
fn several_runs_and_dialects_are_all_read() {
    let count = |text: String| import(&text).devices().count();
    for dump in [CLINFO, RAW, JSON, LIST, AMD, CAPSVIEWER, KEY_VALUE] {
        assert_eq!(count(format!("{dump}\n$ again\n{dump}")), 2 * count(dump.into()));
    }
    assert_eq!(count(format!("{AMD}{CLINFO}{JSON}")), 5);
}

#[test]
fn lists_and_quotations_of_a_described_device_add_none() {
    let list = LIST.replace("Rocket", "Rocket™");
    let quotation =
        "Note these:\n\nPlatform Name  Acme OpenCL\nDevice Name  Anvil\nDevice Type  Accelerator\n";
    assert_eq!(import(&format!("{list}{CLINFO}{quotation}")).platforms, import(CLINFO).platforms);
}

#[test]
fn rocminfo_beside_amd_clinfo_adds_nothing() {
    let rocminfo = "$ rocminfo\nHSA Agents\nAgent 1\nNode: 0\n  Name: Ryzen\n  Profile: BASE_PROFILE\n  Device Type: CPU\n";
    assert_eq!(import(&format!("{rocminfo}{AMD}{rocminfo}")), import(AMD));
    let cut = &AMD[..AMD.find("  Name:").unwrap()];
    assert_has(&first_device(&format!("{cut}{rocminfo}")), json!({ "NAME": null, "PROFILE": null }));
}

#[test]
fn failures_without_devices_are_read_as_such() {
    let profile =
        import("Number of platforms: 1\n Platform Name: A\n\n Platform Name: A\nERROR: clGetDeviceIDs(-1)\n");
    assert_eq!(outline(&profile), [("A", vec![])]);
    assert_eq!(profile.warnings, ["line 5: the dump stops with ERROR: clGetDeviceIDs(-1)"]);
    for none in ["Number of platforms    0\n", "#PLATFORMS 0", "{ \"platforms\" : [ ] }"] {
        assert_eq!(import(none).platforms, []);
    }
}

#[test]
fn gzip_is_unpacked_and_progress_reaches_its_end() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(CLINFO.as_bytes()).unwrap();
    let (packed, progress) = (packer.finish().unwrap(), Progress::default());
    assert_eq!(crate::import::profile(&packed, &progress).unwrap(), import(CLINFO));
    assert_eq!(progress.get(), 1.0);
    assert!(matches!(try_import(&packed[..packed.len() / 2]), Err(Error::Packed { format: "gzip", .. })));
}

#[test]
fn a_profile_is_found_in_a_message_and_is_not_cleaned() {
    let mut profile = import(CLINFO);
    profile.notes = Some("**R&amp;D** <b>".into());
    let saved = profile.to_json();
    for pasted in
        [saved.clone(), format!("Mine {{sic}}:\n```json\n{saved}```\nThanks"), format!("$ cat x\n{saved}$ ")]
    {
        assert_eq!(import(&pasted), profile);
    }
    let quoted: String = saved.lines().map(|line| format!("> {line}\n")).collect();
    assert_eq!(import(&quoted).platforms, profile.platforms);
}

#[test]
fn a_pager_clips_with_a_bracket() {
    assert_has(
        &first_device(&RAW.replace("Rocket 9000", "Rocket 9>")),
        json!({ "NAME": { "possibly cut": "Rocket 9" } }),
    );
    assert_has(&first_device(&RAW.replace("Rocket 9000", "Rocket <9>")), json!({ "NAME": "Rocket <9>" }));
}

#[test]
fn a_prompt_after_the_extensions_is_no_more_of_them() {
    for prompt in ["./vector_copy", "me@big_box:~$"] {
        assert_eq!(import(&format!("{AMD}{prompt}\n")), import(AMD));
    }
}

#[test]
fn a_platform_whose_devices_were_not_reached_is_warned_of() {
    let hung = "Number of platforms: 1\n Platform Profile: FULL_PROFILE\n Platform Name: A\n Platform Extensions: cl_khr_icd\n";
    let profile = import(&format!("{hung}^C\nIt hangs here.\nMy system:\nFedora\n"));
    assert_eq!(outline(&profile), [("A", vec![])]);
    assert_eq!(profile.warnings, ["the dump does not say which devices A has"]);
}

#[test]
fn lines_broken_by_a_terminal_or_by_mail_are_rejoined() {
    let rows = [
        ("Device Name", "Acme Rocket 9000 Professional Edition (rkt9, LLVM 15.0.7)"),
        ("Device Vendor", "Acme Consolidated Semiconductors, Incorporated"),
        ("Device Version", "OpenCL 3.0 Acme experimental development snapshot"),
        ("Device UUID", "00112233-4455-6677-8899-aabbccddeeff"),
        ("Device Extensions", "cl_khr_fp64 cl_khr_byte_addressable_store cl_khr_icd cl_khr_3d_image_writes"),
        ("Max compute units", "48"),
    ];
    let lines = rows.map(|(label, value)| format!("  {label:<48}{value}"));
    let wrapped = |break_at: fn(&str) -> usize| {
        let mut text = "A line of prose that is much longer than any row of the dump. ".repeat(3) + "\n";
        for mut line in lines.iter().map(String::as_str) {
            while line.len() > 80 {
                let (head, rest) = line.split_at(break_at(line));
                text.extend([head, "\n"]);
                line = rest;
            }
            text.extend([line, "\n"]);
        }
        text
    };
    let whole = import(&(lines.join("\n") + "\n"));
    for text in [wrapped(|_| 80), wrapped(|line| line[..=80].rfind(' ').unwrap() + 1)] {
        assert_eq!(import(&text), whole, "{text}");
    }
}

#[test]
fn numbers_with_separators_are_read_right_or_not_at_all() {
    let read = |name: &str, value: &str| {
        first_device(&format!("CL_DEVICE_NAME: A\nCL_DEVICE_{name}: {value}\nCL_DEVICE_VENDOR: B\n"))
    };
    let about = |bytes: f64| json!({ "approximate": bytes as u64 });
    let (mib, gib) = (1024.0 * 1024.0, 1024.0 * 1024.0 * 1024.0);
    for (value, meant) in [
        ("8.589.803.520", json!(8589803520u64)),
        ("8\u{202F}589\u{202F}803\u{202F}520 bytes", json!(8589803520u64)),
        ("8,58,98,03,520", json!(8589803520u64)),
        ("4,096 MB", about(4096.0 * mib)),
        ("4'096 MB", about(4096.0 * mib)),
        ("4.096,5 MB", about(4096.5 * mib)),
        ("3,5 GiB", about(3.5 * gib)),
        ("3.500 GiB", about(3.5 * gib)),
        ("512.000 MB", about(512.0 * mib)),
        ("3,938 GiB", json!(null)),
        ("4.096 MB", json!(null)),
        ("131.072 KB", json!(null)),
        ("256 256", json!(null)),
        ("1,2,3", json!(null)),
    ] {
        assert_has(&read("GLOBAL_MEM_SIZE", value), json!({ "GLOBAL_MEM_SIZE": meant }));
    }
    for (value, meant) in [
        ("1,024 / 1,024 / 64", json!([1024, 1024, 64])),
        ("1.024 x 1.024 x 64", json!([1024, 1024, 64])),
        ("256,256,256", json!([256, 256, 256])),
        ("256 256 256", json!([256, 256, 256])),
        ("1,024,1,024,64", json!(null)),
    ] {
        assert_has(&read("MAX_WORK_ITEM_SIZES", value), json!({ "MAX_WORK_ITEM_SIZES": meant }));
    }
}

#[test]
fn the_null_platforms_repeats_are_no_devices_after_a_filter() {
    let grep = |words: &[&str]| -> String {
        CLINFO.split_inclusive('\n').filter(|line| words.iter().any(|word| line.contains(word))).collect()
    };
    let collapsed = |text: String| {
        text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
    };
    for text in [
        grep(&["Device Name"]),
        grep(&["Name"]).trim_start().into(),
        collapsed(grep(&["Device Name", "Device Type"])),
    ] {
        let profile = import(&text);
        assert_eq!(
            profile.devices().map(|at| at.device.name()).collect::<Vec<_>>(),
            ["Rocket™ 9000", "Anvil"]
        );
    }
    assert_eq!(
        import(&grep(&["  Device Name                                     Anvil"]).repeat(4))
            .devices()
            .count(),
        4
    );
}

#[test]
fn a_platform_that_a_filter_left_bare_is_not_known_to_be_empty() {
    let profile = import("  Platform Name      Acme\n  Platform Vendor    Acme\n");
    assert!(profile.platforms[0].devices_unknown);
    assert_eq!(import(&profile.to_json()), profile);
    assert!(!import(CLINFO).platforms[1].devices_unknown);
}

#[test]
fn a_gap_costs_only_the_list_that_it_touches_where_the_counts_agree() {
    let elided = CLINFO.replace("  Device Type                                     GPU, Default\n", "....\n");
    let profile = import(&elided);
    assert_eq!(profile.warnings, [""; 0]);
    let record = &profile.platforms[0].devices[0].properties;
    assert_eq!(record.certainty(Prop::CL_DEVICE_OPENCL_C_ALL_VERSIONS), Some(Certainty::PARTIAL));
    assert_eq!(record.certainty(Prop::CL_DEVICE_MAX_COMPUTE_UNITS), Some(Certainty::Exact));
}

#[test]
fn the_newest_clinfo_labels_are_read() {
    let rows = "  Device ID (this run)     0x55aa\n  Device Name      Anvil\n  Integer dot product capabilities    4x8bit\n  \
                SPIR-V extensions     SPV_KHR_a\n      SPV_KHR_b\n  SPIR-V capabilities    Addresses (4)\n      \
                DotProduct / DotProductKHR (6019)\n  Max compute units     2\n";
    let device = first_device(rows);
    assert_eq!(unread(&device), []);
    assert_has(
        &device,
        json!({
            "INTEGER_DOT_PRODUCT_CAPABILITIES": ["CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT"],
            "SPIRV_EXTENSIONS": { "known in part": ["SPV_KHR_a", "SPV_KHR_b"] },
            "SPIRV_CAPABILITIES": { "known in part": [4, 6019] },
        }),
    );
}

#[test]
fn a_drivers_text_cannot_pass_for_more_of_the_dump() {
    let name = "Rocket CL_DEVICE_MAX_COMPUTE_UNITS 999";
    assert_has(
        &first_device(&RAW.replace("Rocket 9000", name)),
        json!({ "NAME": name, "MAX_COMPUTE_UNITS": 48 }),
    );
    assert_eq!(
        import(&JSON.replace("Acme OpenCL", "Device #1 (rev 2)")).platforms[0].name(),
        "Device #1 (rev 2)"
    );
    let marked = first_device(&LIST.replace("9000", "[0x9] [tailored]"));
    assert!(marked.tailored && marked.name() == "Rocket [0x9]");
}

#[test]
fn what_fmt_broke_is_possibly_cut() {
    let filled = first_device(&CLINFO.replacen("Rocket™ 9000", "Rocket™\n  9000", 1));
    assert_has(&filled, json!({ "NAME": { "possibly cut": "Rocket™" } }));
}

#[test]
fn json_on_one_line_survives_a_terminal() {
    let folded =
        JSON.trim_end().as_bytes().chunks(80).map(String::from_utf8_lossy).collect::<Vec<_>>().join("\n");
    assert_eq!(outline(&import(&folded)), outline(&import(JSON)));
}
