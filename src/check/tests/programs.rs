use super::*;
use crate::check::Needs;
use crate::profile::Support::{No, Unknown, Yes};

#[test]
fn each_bundled_program_says_where_it_comes_from_and_knows_nothing_of_a_blank_device() {
    for needs in Needs::bundled() {
        assert!([&needs.program_version, &needs.source, &needs.gate].iter().all(|text| text.is_some()));
        assert_eq!(Needs::from_json(&needs.to_json()).as_ref(), Ok(needs));
        assert_eq!(needs.judge(Subject::blank().at()).support, Unknown, "{}", needs.name);
    }
    let found = ["GEGL", "GIMP/GEGL", "llama-cpp", "LibreOffice Calc", "./gimp"]
        .map(|name| Needs::bundled_named(name).map(|needs| needs.name.as_str()));
    assert_eq!(found, [Some("gimp"), Some("gimp"), Some("llama.cpp"), Some("libreoffice"), None]);
}

#[test]
fn each_gate_stops_what_the_program_stops() {
    let able = Subject::gpu("3.0").listing("cl_khr_fp64 cl_khr_fp16 cl_intel_subgroups").with(&[
        (CL_PLATFORM_VENDOR, "Intel(R) Corporation"),
        (CL_PLATFORM_NAME, "Intel(R) OpenCL Graphics"),
        (CL_DEVICE_VENDOR, "Intel(R) Corporation"),
        (CL_DEVICE_NAME, "Intel(R) Graphics"),
        (CL_DEVICE_AVAILABLE, "yes"),
        (CL_DEVICE_COMPILER_AVAILABLE, "yes"),
        (CL_DEVICE_ENDIAN_LITTLE, "yes"),
        (CL_DEVICE_IMAGE_SUPPORT, "yes"),
        (CL_DEVICE_EXECUTION_CAPABILITIES, "CL_EXEC_KERNEL"),
        (CL_DEVICE_GLOBAL_MEM_SIZE, "800 MiB"),
        (CL_DEVICE_LOCAL_MEM_TYPE, "CL_LOCAL"),
        (CL_DEVICE_LOCAL_MEM_SIZE, "32 KiB"),
        (CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, "64 KiB"),
        (CL_DEVICE_MAX_WORK_GROUP_SIZE, "64"),
        (CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2"),
        (CL_DEVICE_OPENCL_C_ALL_VERSIONS, "OpenCL C 1.2, OpenCL C 3.0"),
    ]);
    assert!(Needs::bundled().iter().all(|needs| needs.judge(able.at()).support == Yes));
    let pocl = (CL_PLATFORM_VENDOR, "The pocl project");
    let (cuda, rocm) =
        ((CL_PLATFORM_VENDOR, "NVIDIA Corporation"), (CL_PLATFORM_VENDOR, "Advanced Micro Devices, Inc."));
    let warnings = |extensions| {
        let neo = able.clone().with(&[(CL_DEVICE_VERSION, "OpenCL 3.0 NEO")]).listing(extensions);
        Needs::bundled_named("darktable").unwrap().judge(neo.at()).warnings().count()
    };
    assert_eq!([warnings(""), warnings("cl_khr_d3d11_sharing")], [0, 1]);
    let (nvidia, amd) = ((CL_DEVICE_VENDOR, "NVIDIA Corporation"), (CL_DEVICE_VENDOR, "AMD"));
    #[rustfmt::skip]
    let cases: &[(&str, &[(Prop, &str)], _)] = &[
        ("darktable", &[(CL_DEVICE_GLOBAL_MEM_SIZE, "799 MiB")], No),
        ("darktable", &[(CL_DEVICE_VERSION, "OpenCL 1.1 CUDA")], No),
        ("darktable", &[(CL_DEVICE_VERSION, "OpenCL 3.0 D3D12 Implementation")], No),
        ("darktable", &[(CL_DEVICE_VERSION, "OpenCL 3.0 PoCL")], No),
        ("darktable", &[(CL_DEVICE_VERSION, "OpenCL 2.0 AMD-APP (3380.6)")], Yes),
        ("darktable", &[(CL_PLATFORM_NAME, "rusticl")], No),
        ("darktable", &[(CL_PLATFORM_NAME, "NVIDIA CUDA")], Yes),
        ("darktable", &[(CL_DEVICE_TYPE, "CPU, GPU")], No),
        ("hashcat", &[(CL_DEVICE_LOCAL_MEM_SIZE, "16 KiB")], No),
        ("hashcat", &[(CL_DEVICE_LOCAL_MEM_SIZE, "16 KiB"), (CL_DEVICE_LOCAL_MEM_TYPE, "CL_GLOBAL")], Yes),
        ("hashcat", &[(CL_DEVICE_VERSION, "OpenCL 1.1 Mesa 23.1")], No),
        ("hashcat", &[pocl, (CL_PLATFORM_VERSION, "OpenCL 3.0 PoCL 3.1+debian  Linux, LLVM 15.0.6")], No),
        ("hashcat", &[pocl, (CL_PLATFORM_VERSION, "OpenCL 3.0 PoCL 5.0  Linux, LLVM 9.0.1")], No),
        ("hashcat", &[pocl, (CL_PLATFORM_VERSION, "OpenCL 3.0 PoCL 6.0  Linux")], No),
        ("hashcat", &[pocl, (CL_PLATFORM_VERSION, "OpenCL 3.0 PoCL 5.0+debian  Linux, LLVM 16.0.6")], Yes),
        ("hashcat", &[(CL_PLATFORM_VENDOR, "Microsoft")], No),
        ("hashcat", &[cuda, (CL_DRIVER_VERSION, "470.63.01")], No),
        ("hashcat", &[cuda, (CL_DRIVER_VERSION, "525.60.11")], Yes),
        ("hashcat", &[rocm, (CL_DRIVER_VERSION, "2841.4 (PAL,HSAIL)")], No),
        ("hashcat", &[rocm, (CL_DRIVER_VERSION, "3635.0 (HSA1.1,LC)")], Yes),
        ("hashcat", &[(CL_DEVICE_TYPE, "CPU"), (CL_DRIVER_VERSION, "18.1.0.0920")], No),
        ("hashcat", &[(CL_DEVICE_TYPE, "CPU"), (CL_DRIVER_VERSION, "2023.16.7.0.21_160000")], Yes),
        ("gimp", &[(CL_DEVICE_IMAGE_SUPPORT, "no")], No),
        ("opencv", &[(CL_DEVICE_TYPE, "CPU")], No),
        ("gromacs", &[nvidia, (CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, "6")], Yes),
        ("gromacs", &[nvidia, (CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, "7")], No),
        ("gromacs", &[amd, (CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, "64")], Yes),
        ("gromacs", &[amd, (CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, "32")], No),
        ("libreoffice", &[(CL_DEVICE_EXTENSIONS, "cl_amd_fp64")], Yes),
        ("libreoffice", &[(CL_PLATFORM_VENDOR, "Mesa")], No),
        ("llama.cpp", &[(CL_DEVICE_EXTENSIONS, "cl_khr_fp16")], No),
        ("llama.cpp", &[(CL_DEVICE_NAME, "gfx1030")], No),
        ("clblast", &[(CL_DEVICE_VERSION, "OpenCL 1.0")], No),
        ("clblast", &[(CL_DEVICE_EXTENSIONS, "")], Yes),
        ("fluidx3d", &[(CL_DEVICE_MAX_WORK_GROUP_SIZE, "32")], No),
    ];
    for (program, changes, expected) in cases {
        let verdict = Needs::bundled_named(program).unwrap().judge(able.clone().with(changes).at());
        assert_eq!(verdict.support, *expected, "{program} {changes:?}: {}", verdict.reason());
    }
}
