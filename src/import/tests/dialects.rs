//! Each dialect's own way of writing things.

use super::*;
use crate::catalog::names::*;
use crate::profile::{ImageFormat, Support};

fn queue_families() -> serde_json::Value {
    let (out_of_order, profiling) = ("CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "CL_QUEUE_PROFILING_ENABLE");
    json!([
        { "name": "ccs", "count": 4, "properties": [out_of_order, profiling], "capabilities": null },
        { "name": "bcs", "count": 1, "properties": [profiling], "capabilities": null },
    ])
}

fn language_versions() -> serde_json::Value {
    json!([{ "name": "OpenCL C", "version": "1.2.0" }, { "name": "OpenCL C", "version": "3.0.0" }])
}

#[test]
fn each_dialect_is_told_from_its_content() {
    let sources = ALL.map(|dump| import(dump).origin.source.unwrap().word().to_owned());
    let expected = "clinfo clinfo-raw clinfo-json clinfo-list amd-clinfo capsviewer key-value device4xi";
    assert_eq!(sources.join(" "), expected);
}

#[test]
fn clinfo_is_read_whole() {
    let profile = import(CLINFO);
    assert_eq!(outline(&profile), [("Acme OpenCL", vec!["Rocket™ 9000", "Anvil"]), ("Idle", vec![])]);
    assert_eq!(profile.origin.loader.unwrap().version.unwrap(), "2.3.1");
    assert_eq!(profile.warnings, [""; 0]);
    let device = &profile.platforms[0].devices[0];
    assert_eq!(unread(device), []);
    assert_has(
        device,
        json!({
            "VENDOR_ID": 0x1ac3,
            "TYPE": ["CL_DEVICE_TYPE_DEFAULT", "CL_DEVICE_TYPE_GPU"],
            "OPENCL_C_ALL_VERSIONS": language_versions(),
            "TOPOLOGY_AMD": "0000:c1:00.0",
            "PCI_DOMAIN_ID_NV": 1, "PCI_BUS_ID_NV": 0x2b, "PCI_SLOT_ID_NV": 25,
            "COMPUTE_UNITS_BITFIELD_ARM": 0x10007,
            "COMPUTE_CAPABILITY_MAJOR_NV": 8, "COMPUTE_CAPABILITY_MINOR_NV": 6,
            "PARTITION_PROPERTIES": ["CL_DEVICE_PARTITION_EQUALLY", "CL_DEVICE_PARTITION_BY_COUNTS"],
            "PARTITION_AFFINITY_DOMAIN": [],
            "MAX_WORK_ITEM_SIZES": [1024, 512, 64],
            "KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE": { "error": -46 },
            "PREFERRED_VECTOR_WIDTH_CHAR": 16, "NATIVE_VECTOR_WIDTH_CHAR": 8,
            "HALF_FP_CONFIG": null,
            "SINGLE_FP_CONFIG": ["CL_FP_INF_NAN", "CL_FP_ROUND_TO_NEAREST", "CL_FP_FMA"],
        }),
    );
    assert_has(
        device,
        json!({
            "ADDRESS_BITS": 64, "ENDIAN_LITTLE": true,
            "EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR":
                ["CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR", "CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR"],
            "GLOBAL_MEM_SIZE": 8_589_803_520u64,
            "GLOBAL_FREE_MEMORY_AMD": [8_000_000, 4_000_000],
            "SVM_CAPABILITIES": { "error": -30 },
            "MEM_BASE_ADDR_ALIGN": 1024, "PREFERRED_LOCAL_ATOMIC_ALIGNMENT": 16,
            "IMAGE2D_MAX_WIDTH": 16384, "IMAGE2D_MAX_HEIGHT": 8192,
            "PLANAR_YUV_MAX_WIDTH_INTEL": null, "PLANAR_YUV_MAX_HEIGHT_INTEL": 4000,
            "LOCAL_MEM_TYPE": "CL_LOCAL",
            "QUEUE_ON_HOST_PROPERTIES": ["CL_QUEUE_PROFILING_ENABLE"],
            "QUEUE_ON_DEVICE_MAX_SIZE": 262_144,
            "QUEUE_FAMILY_PROPERTIES_INTEL": queue_families(),
            "SIMULTANEOUS_INTEROPS_INTEL": [0x2008, 0x200B, 0, 0x401D, 0],
            "BUILT_IN_KERNELS": ["acme.scale", "acme.blur"],
        }),
    );
}

#[test]
fn raw_platforms_may_share_a_suffix() {
    let profile = import(RAW);
    assert_eq!(outline(&profile), [("Acme OpenCL", vec!["Rocket 9000"]), ("Acme Legacy", vec!["Anvil"])]);
    assert_has(
        &profile.platforms[0].devices[0],
        json!({
            "OPENCL_C_ALL_VERSIONS": language_versions(),
            "PARTITION_PROPERTIES": [], "PARTITION_AFFINITY_DOMAIN": [],
            "SINGLE_FP_ATOMIC_CAPABILITIES_EXT": { "known in part": ["CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT"] },
            "ILS_WITH_VERSION": [],
            "QUEUE_FAMILY_PROPERTIES_INTEL": queue_families(),
        }),
    );
}

#[test]
fn raw_offline_devices_are_not_devices() {
    let offline = "[ACME/*] #OFFDEVICES 1\n[ACME/0] CL_DEVICE_NAME Target\n[OCLICD/*]";
    let profile = import(&RAW.replacen("[OCLICD/*]", offline, 1));
    assert_eq!(outline(&profile), outline(&import(RAW)));
    assert!(profile.warnings[0].contains("offline"));
}

#[test]
fn invalid_clinfo_json_is_read() {
    let device = first_device(JSON);
    assert_has(
        &device,
        json!({
            "NAME": "Rocket \"9000\"",
            "NUMERIC_VERSION": 0xc0_0000,
            "OPENCL_C_ALL_VERSIONS": language_versions(),
            "MAX_COMPUTE_UNITS": 48,
            "PARTITION_PROPERTIES": ["CL_DEVICE_PARTITION_EQUALLY"],
            "MAX_WORK_ITEM_SIZES": [1024, 512, 64],
            "EXTENSIONS_WITH_VERSION": { "error": -30 },
        }),
    );
    assert_eq!(unread(&device), [(1, "\"CL_DEVICE_P2P_DEVICES_AMD\" : 0x5600a0 0x5600b0")]);
}

#[test]
fn every_form_of_the_list_is_read() {
    let expected = [("Acme OpenCL", vec!["Rocket 9000", "Anvil"]), ("Idle", vec![])];
    let raw = "0: Acme OpenCL\n0.0: Rocket 9000\n0.1: Anvil\n1: Idle\n";
    let json = r#"{"platforms": ["Acme OpenCL", "Idle"], "devices": [{"online": ["Rocket 9000", "Anvil"]}, {"online": []}]}"#;
    for list in [LIST, raw, json] {
        assert_eq!(outline(&import(list)), expected);
    }
    let broken = "{ \"platforms\" : [ { } ], \"devices\" : [ { \"online\" : [ {0.0: Anvil\n } ] } ] }";
    assert_eq!(outline(&import(broken)), [("Unnamed platform", vec!["Anvil"])]);
}

#[test]
fn amd_device_id_is_the_vendor_and_a_blank_type_is_unknown() {
    let profile = import(AMD);
    assert_eq!(outline(&profile), [("Acme Parallel Processing", vec!["rkt9", "Anvil"])]);
    let devices = &profile.platforms[0].devices;
    assert_has(
        &devices[0],
        json!({
            "VENDOR_ID": 4098, "BOARD_NAME_AMD": "Rocket 9000", "TOPOLOGY_AMD": "0000:c1:10.1",
            "MAX_WORK_ITEM_SIZES": [1024, 512, 64], "MAX_CLOCK_FREQUENCY": 1850, "LOCAL_MEM_TYPE": "CL_LOCAL",
            "QUEUE_ON_HOST_PROPERTIES": ["CL_QUEUE_PROFILING_ENABLE"], "DRIVER_VERSION": "1.0 (VM)",
        }),
    );
    let precision = devices[0].properties.certainty(Prop::CL_DEVICE_SINGLE_FP_CONFIG);
    assert_eq!(precision, Some(Certainty::Partial { absent: CL_FP_DENORM }));
    assert_has(&devices[1], json!({ "VENDOR_ID": 4098, "TYPE": null }));
}

#[test]
fn capsviewer_is_read_by_code_with_its_image_formats() {
    let profile = import(CAPSVIEWER);
    assert_eq!(outline(&profile), [("Acme OpenCL", vec!["Rocket 9000"])]);
    let device = &profile.platforms[0].devices[0];
    assert_has(
        device,
        json!({
            "MAX_NAMED_BARRIER_COUNT_KHR": 8, "GLOBAL_MEM_SIZE": 8_589_803_520u64, "IMAGE_SUPPORT": true,
            "MAX_WORK_ITEM_SIZES": [1024, 512, 64], "LOCAL_MEM_TYPE": "CL_GLOBAL", "PARTITION_PROPERTIES": null,
            "PCI_BUS_INFO_KHR": "0000:2b:00.1", "TYPE": ["CL_DEVICE_TYPE_GPU"],
            "EXTENSIONS": ["cl_khr_fp64", "cl_khr_pci_bus_info"], "EXTENSIONS_WITH_VERSION": null,
        }),
    );
    let format = ImageFormat { image_type: CL_MEM_OBJECT_IMAGE2D, order: CL_RGBA, channel_type: CL_FLOAT };
    assert_eq!(device.image_formats.as_ref().unwrap().iter().collect::<Vec<_>>(), [(format, 6)]);
}

#[test]
fn key_value_sizes_in_megabytes_are_approximate() {
    let profile = import(KEY_VALUE);
    assert_eq!(outline(&profile), [("Acme OpenCL", vec!["Rocket 9000", "Anvil"])]);
    assert_has(
        &profile.platforms[0].devices[0],
        json!({
            "GLOBAL_MEM_SIZE": { "approximate": 8191u64 << 20 },
            "QUEUE_PROPERTIES": ["CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "CL_QUEUE_PROFILING_ENABLE"],
            "SINGLE_FP_CONFIG": { "known in part": ["CL_FP_INF_NAN", "CL_FP_ROUND_TO_NEAREST", "CL_FP_FMA"] },
            "IMAGE2D_MAX_WIDTH": 16384, "IMAGE2D_MAX_HEIGHT": 8192,
            "EXTENSIONS": ["cl_khr_fp64", "cl_khr_spirv_queries"],
            "COMPUTE_CAPABILITY_MINOR_NV": 1, "PREFERRED_VECTOR_WIDTH_DOUBLE": 1,
        }),
    );
}

#[test]
fn vector_widths_under_shifted_names_are_not_taken() {
    let device = first_device(&KEY_VALUE.replace("LONG 2, FLOAT 4, DOUBLE 1", "FLOAT 2, DOUBLE 4"));
    assert_has(&device, json!({ "PREFERRED_VECTOR_WIDTH_INT": 4, "PREFERRED_VECTOR_WIDTH_FLOAT": null }));
    assert_eq!(unread(&device), [(24, "FLOAT 2, DOUBLE 4")]);
}

#[test]
fn key_value_devices_follow_their_platform_number() {
    let dump = "Platform info: 0\nCL_PLATFORM_NAME: A\nPlatform info: 1\nCL_PLATFORM_NAME: B\n\
        Platform index: 0\nCL_DEVICE_MAX_COMPUTE_UNITS = 1\nCL_DEVICE_NAME = one\n\
        Platform index: 1\nCL_DEVICE_MAX_COMPUTE_UNITS = 2\nCL_DEVICE_NAME = two\n";
    assert_eq!(outline(&import(dump)), [("A", vec!["one"]), ("B", vec!["two"])]);
}

#[test]
fn device4xi_takes_the_last_state_and_keeps_the_slots() {
    let profile = import(&format!("GOT DEVICE: {{'CPU': {{'ID': 7}}}} {DEVICE4XI}"));
    let devices = &profile.platforms[0].devices;
    let classes: Vec<String> = devices.iter().map(|device| device.class().unwrap().to_string()).collect();
    assert_eq!(classes, ["APU", "NPU"]);
    assert_has(&devices[0], json!({ "TYPE": ["CL_DEVICE_TYPE_GPU"], "MAX_COMPUTE_UNITS": 48, "NAME": null }));
    assert_has(
        &devices[1],
        json!({
            "TYPE": ["CL_DEVICE_TYPE_ACCELERATOR"], "VENDOR_ID": 4105, "MAX_WORK_ITEM_SIZES": [1024, 512, 64],
            "IMAGE_SUPPORT": false, "ENDIAN_LITTLE": true, "SINGLE_FP_CONFIG": { "known in part": ["CL_FP_INF_NAN"] },
        }),
    );
    assert_eq!(devices[1].extra["device4xi"]["ACK2RETURN"], "1C-");
}

#[test]
fn device4xi_takes_the_only_dictionary() {
    assert_has(
        &first_device("{'ZPU': {'ID': 9, 'MAX2UNITS4COMPUTE': 3}}"),
        json!({ "MAX_COMPUTE_UNITS": 3 }),
    );
}

#[test]
fn clinfo_words_for_nothing_and_for_unnamed_constants_are_understood() {
    let device = first_device(
        "Device Name    Anvil\nDevice Topology (AMD)    (n/a)\nSupported partition types    none specified\n\
         Supported affinity domains (ext)    <unknown> (0x77)\nLocal memory syze    1024 (1KiB)\n",
    );
    assert_has(
        &device,
        json!({
            "TOPOLOGY_AMD": null, "PARTITION_PROPERTIES": [], "AFFINITY_DOMAINS_EXT": ["0x77"], "LOCAL_MEM_SIZE": 1024,
        }),
    );
    assert_eq!(unread(&device), []);
}

#[test]
fn clinfo_does_not_say_whether_doubles_round_correctly() {
    let rows = [
        "Denormals",
        "Infinity and NANs",
        "Round to nearest",
        "Round to zero",
        "Round to infinity",
        "IEEE754-2008 fused multiply-add",
    ];
    let plain = format!(
        "Device Name    A\nDouble-precision Floating-point support    (cl_khr_fp64)\n{}Support is emulated in software    No\n",
        rows.map(|row| format!("{row}    Yes\n")).concat()
    );
    for dump in [plain, RAW.replace("SINGLE_FP_CONFIG", "DOUBLE_FP_CONFIG")] {
        let record = first_device(&dump).properties;
        let has = |flag| record.has_any_flag(Prop::CL_DEVICE_DOUBLE_FP_CONFIG, flag);
        let answers = [CL_FP_FMA, CL_FP_SOFT_FLOAT, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT].map(has);
        assert_eq!(answers, [Support::Yes, Support::No, Support::Unknown], "{dump}");
    }
}

#[test]
fn capsviewer_image_formats_with_a_bad_row_are_unknown_and_the_row_is_kept() {
    let device = first_device(&CAPSVIEWER.replacen("\"channelorder\"", "\"channelorder\": null, \"was\"", 1));
    assert_eq!(device.image_formats, None);
    assert!(unread(&device).iter().any(|(_, text)| text.contains("\"channelorder\": null")));
}
