use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::Anonymiser;
use crate::profile::Profile;
use crate::profile::tests::{FROZEN_V1, seeded};

const MEASURED: &str = include_str!("../../../tests/fixtures/profile-v1-measured.json");

/// Ways in which a name gets into a text, each with `NAME` in its place.
const IN_ANY_TEXT: [&str; 20] = [
    "error:/home/NAME/x.cl:3",
    "-I/home/NAME/inc",
    "A=/usr/lib:/home/NAME/lib",
    "‘/home/NAME/x’",
    "/usr/home/NAME/x.so",
    "/opt/NAME/lib/libNAME.so.1",
    "/etc/OpenCL/vendors/pocl-NAME.icd",
    "../NAME/x",
    "~NAME/x",
    "users/NAME",
    "Users/NAME",
    "C:/Data/NAME",
    "1.17@192.0.2.7",
    r"C:\Users\NAME NAME NAME\x.dll",
    r"\\NAME\share",
    "NAME@192.0.2.7",
    "NAME@NAME:~$",
    "tcp://NAME.example.org:1092/NAME",
    "NAME.example.org",
    "(192.0.2.7:80, 2001:db8::7, 00:1b:44:11:3a:b7, GPU-5f3a9c0e-12d4-b7a8-9c0e-5f3a9c0e12d4)",
];
const IN_MESSAGES: [&str; 11] = [
    "NAME",
    "for NAME on NAME17",
    "USER=NAME",
    "NAME's",
    "NAME_kernel",
    "gpu-NAME",
    "clGetNAME",
    "serial 1324021057763",
    "1324021057763.0",
    "6.8.0-45-NAME",
    "6.8.0-192.0.2.7",
];
const TELLING_FIGURES: [&str; 6] = ["192.0.2", "db8", "3a:b7", "5f3a", "b7a8", "1324021"];

/// A name, and a text that holds it among harmless words. `bare` adds what only a vocabulary can catch.
pub fn planted(bare: bool) -> impl Strategy<Value = (String, String)> {
    let forms: Vec<&str> = IN_ANY_TEXT.into_iter().chain(IN_MESSAGES.into_iter().filter(|_| bare)).collect();
    let piece =
        (prop::sample::select(forms), prop::sample::select(&[" ", ": ", " in ", "\n", "\" \"", ", "][..]));
    // No word has these letters together.
    ("[A-Za-zÅéЖ王]{0,4}qz[a-z0-9]{0,4}", prop::collection::vec(piece, 1..4)).prop_map(|(name, pieces)| {
        let text: String = pieces.into_iter().flat_map(|(form, joint)| [joint, form]).collect();
        (name.clone(), format!("the{}", text.replace("NAME", &name)))
    })
}

#[track_caller]
pub fn assert_untold(report: &str, name: &str) {
    for secret in TELLING_FIGURES.into_iter().chain(["qz"]) {
        assert!(!report.contains(secret), "{secret} of {name} is in {report}");
    }
}

fn message(text: &str) -> String {
    let mut text = text.to_owned();
    Anonymiser::default().message(&mut text);
    text
}

fn product_name(text: &str) -> String {
    let mut text = text.to_owned();
    Anonymiser::default().product_name(&mut text);
    text
}

/// With `described` in what describes a device, and `free` in every other text and as unknown keys.
fn profile_holding(described: &str, free: &str) -> Profile {
    let run = json!({ "program": free, free: free });
    let change = |field: &str, value: Json, caution: Json| {
        json!({ "rule": 1, "device": described, "field": field, "status": "ACK", "old": value, "new": value,
                "follows": free, "caution": caution, free: free })
    };
    let device = json!({
        "properties": {
            "CL_DEVICE_NAME": described, "CL_DRIVER_VERSION": described, "CL_DEVICE_PROFILE": free,
            "CL_DEVICE_UUID": "5f3a9c0e-12d4-b7a8-9c0e-5f3a9c0e12d4", "CL_DEVICE_LUID": "5f3a-9c0e12d4b7a8",
            "CL_DEVICE_EXTENSIONS": ["cl_khr_fp64", free], "CL_DEVICE_BUILT_IN_KERNELS": [format!("/{described}")],
            "CL_DEVICE_EXTENSIONS_WITH_VERSION": [{ "name": free, "version": "1.0.0" }],
            "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL": [{ "name": free, "count": 1, "properties": [] }],
            free: free,
        },
        "failures": { "CL_DEVICE_VENDOR": { "message": free, free: free } },
        "merged": { "bound": "floor", "devices": [{ "name": described, "source": free, free: free }],
                    "limits": { "CL_DEVICE_NAME": { free: free }, free: free }, free: free },
        "measured": run,
        "self_test": { "runs": { "result": "failed", "detail": free, free: free }, free: free },
        "measurements": {
            "fp32": { "value": 1, "unit": "GFLOPS", "shape": free, "detail": free,
                      "tried": [{ "shape": free, "value": 1 }], free: free },
            "fp64": { "result": "failed", "unit": "GFLOPS", "detail": free, free: free }, free: free,
        },
        "unread_lines": [{ "line": 1, "text": free }],
        free: free,
    });
    let file = json!({
        "format": "clscope-profile", "version": 1, "name": free, "notes": free, "warnings": [free], free: free,
        "origin": { "source": free, "system": free, "host": free, free: free,
                    "loader": { "name": free, "vendor": free, "version": described, "library": free, free: free } },
        "platforms": [{ "library": free, "properties": { "CL_PLATFORM_NAME": described }, "devices": [device], free: free }],
        "receipts": [{ "set": free, free: free, "changes": [
            change("CL_DEVICE_NAME", json!(described), json!({ "kind": free })),
            change("CL_DEVICE_UUID", json!("5f3a9c0e-12d4-b7a8-9c0e-5f3a9c0e12d4"), json!({ "kind": "exceeds", "hardware": free })),
            change("CL_DEVICE_EXTENSIONS", json!([free]), json!({ "kind": "adds", "members": [free] })),
            change(free, json!({ free: [free] }), json!({ "kind": "newer_version", "hardware": free })),
            { "rule": 2, "device": described, "field": "ID", "status": "NACK", "reason": free },
        ] }],
    });
    Profile::from_json(&file.to_string()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, ..seeded() })]

    #[test]
    fn a_planted_name_gets_through_nowhere((name, described) in planted(false), (_, free) in planted(true)) {
        let anonymous = profile_holding(&described, &free).anonymous();
        assert_untold(&anonymous.to_json(), &name);
        prop_assert_eq!(Profile::from_json(&anonymous.to_json()).unwrap().devices().count(), 1);
    }

    #[test]
    fn any_text_can_be_rewritten(text in r"(\PC|[ /\\:.'(-]|\.so|lib|home|\u{FEFF}){0,30}") {
        let mut path = text.clone();
        Anonymiser::default().path(&mut path);
        prop_assert_eq!([message(&text), product_name(&text), path].map(|it| it.is_empty()), [text.is_empty(); 3]);
    }
}

#[test]
fn a_message_keeps_its_sense() {
    for (text, expected) in [
        (
            "error:/home/ann/x.cl:3:14: use of undeclared identifier 'annsum'",
            "error:/private-1/private-2/private-3.cl:3:14: use of undeclared identifier '[left out]'",
        ),
        (
            "cannot load /home/ann/pocl/lib/libpocl.so.2.",
            "cannot load /private-1/private-2/pocl/lib/libpocl.so.2.",
        ),
        (r"in C:\Users\Ann Long Lee\amdocl64.dll now", r"in C:\private-1\private-2\amdocl64.dll now"),
        (
            "no license for Ann Lee on node17 (10.0.0.7)",
            "no license for [left out] on [left out] ([left out])",
        ),
        ("/scratch/iris/lib/iris_dri.so", "/private-1/private-2/lib/iris_dri.so"),
        ("on gpu-node-1 as j_page", "on [left out] as [left out]"),
        ("/home/build/lib and build@server", "/private-1/private-2/lib and [left out]"),
        (
            "/opt/ann/lib is not /opt/bob/lib, but /opt/ann/lib",
            "/opt/private-1/lib is not /opt/private-2/lib, but /opt/private-1/lib",
        ),
    ] {
        assert_eq!(message(text), expected);
    }
    for text in [
        "The driver /usr/lib/x86_64-linux-gnu/libpocl.so.2.10.0 crashed (segmentation fault) in clGetDeviceIDs.",
        "The driver libamdocl64.so hung (no progress for 0.5 s) in clGetDeviceInfo(CL_DEVICE_NAME) for its device 0.",
        "libLLVM-15.so.1: cannot open shared object file: No such file or directory",
        "/opt/rocm-6.1.2/lib/libstdc++.so.6: version `GLIBCXX_3.4.30' not found (required by libigdrcl.so)",
        "the driver returned CL_OUT_OF_HOST_MEMORY (-6) in clCreateCommandQueue",
        "the driver claimed a reply of 18446744073709551615 bytes",
        "6 chains of float16, x = a * x + b with fma",
        "3 of 262144 results were wrong or missing; number 7 is 0x7fc00000 and should be 0x3f800000",
        "HSA_STATUS_ERROR_OUT_OF_RESOURCES: The runtime failed to allocate the necessary resources.",
        "LLVM ERROR: inconsistency in registered CommandLine options",
        "amdgpu_device_initialize: amdgpu_get_auth (1) failed (-1) on Linux 6.8.0-45-generic",
        "fatal error: cannot open file '/usr/lib/clc/gfx1030-amdgcn-mesa-mesa3d.bc'",
        "error: unknown target CPU 'znver3' in /opt/intel/oneapi/compiler/2024.1/lib/libintelocl.so",
        "Unable to open /dev/dri/renderD128 for gfx90a at 0000:03:00.0: Input/output error",
    ] {
        assert_eq!(message(text), text);
    }
}

#[test]
fn a_device_keeps_its_name() {
    for name in [
        "Intel(R) Xeon(R) CPU E5-2680 v4 @ 2.40GHz",
        "gfx90a:sramecc+:xnack-",
        "AMD Radeon RX 470/480 (polaris10, LLVM 15.0.6, DRM 3.49 / 6.1.0-13-amd64)",
        "AMD Ryzen 7 7840U w/ Radeon 780M Graphics",
        "Advanced Micro Devices, Inc.",
        "摩尔线程 MTT S80",
        "Picasso/Raven 2 [Radeon Vega Series / Radeon Vega Mobile Series]",
        "Xeon E3-1200 v3/4th Gen Core Processor Integrated Graphics Controller",
    ] {
        assert_eq!(product_name(name), name);
    }
    assert_eq!(product_name("Falcon (DRM 3.49, 6.1.0-annlee)"), "Falcon (DRM 3.49, 6.1.0)");
}

#[test]
fn a_driver_keeps_its_version() {
    for version in [
        "OpenCL 1.1 Mesa 23.2.1-1ubuntu3.1~22.04.2",
        "OpenCL 2.1 AMD-APP.dbg (3602.0)",
        "1.17@6210866",
        "31.0.101.45",
        "OpenCL 1.0 Intel(R) FPGA SDK for OpenCL(TM), Version 19.4.0.64",
    ] {
        let mut kept = version.to_owned();
        Anonymiser::default().version(&mut kept);
        assert_eq!(kept, version);
    }
}

#[test]
fn an_anonymous_profile_keeps_what_describes_the_devices() {
    let mut profile = Profile::from_json(FROZEN_V1).unwrap();
    profile.platforms[0].library = Some("/home/ann lee/build/libtest.so".into());
    profile.warn("the dump of Falcon 900 is incomplete; what it lacks is unknown");
    let saved = profile.anonymous().to_json();
    for gone in
        ["00112233", "ann lee", "Test bench", "Made-up devices", "cheerful", "x-later", "X_LATER", "Plans"]
    {
        assert!(!saved.contains(gone), "{gone}");
    }
    for kept in
        ["of Falcon 900 is incomplete", "\"libtest.so\"", "8589934592", "\"tailored\": true", "\"set 1\""]
    {
        assert!(saved.contains(kept), "{kept}");
    }
    let measured = Profile::from_json(MEASURED).unwrap().anonymous().to_json();
    assert!(measured.contains("\"the kernel in /private-1/private-2/cache did not build\""));
    assert!(!measured.contains("left out"), "{measured}");
}
