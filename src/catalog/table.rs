//! Every platform and device query. A row reads:
//! `NAME | ALIAS = code, kind, unit, better, applies, "label", "help";`

use super::Better::{Less, More, Neither, Superset, Varies};
use super::Kind::{
    Bool, BoolStruct, Choice, Choices, Flags, Ints, Peers, QueueFamilies, Text, Versioned, WordPointers,
    Words,
};
use super::Unit::{
    Bits, Bytes, Celsius, Extent, Hex, IpVersion, Kibibytes, Megahertz, Nanoseconds, Pixels, Plain, Version,
};
use super::Width::{Pointer, U32, U64};
use super::names::*;
use super::{Applies, Kind, Panel, Property, Spelling};

const UINT: Kind = Kind::Int(U32);
const ULONG: Kind = Kind::Int(U64);
const SIZE: Kind = Kind::Int(Pointer);
const TEXT: Kind = Text(Spelling::Plain);

const fn since(major: u32, minor: u32) -> Applies {
    Applies { since: Some((major, minor)), extensions: &[], gpu_only: false }
}

const fn with(extensions: &'static [&'static str]) -> Applies {
    Applies { since: None, extensions, gpu_only: false }
}

impl Applies {
    const fn or(self, extensions: &'static [&'static str]) -> Self {
        Self { extensions, ..self }
    }

    const fn on_gpu(self) -> Self {
        Self { gpu_only: true, ..self }
    }
}

const V10: Applies = since(1, 0);
const V11: Applies = since(1, 1);
const V12: Applies = since(1, 2);
const V20: Applies = since(2, 0);
const V21: Applies = since(2, 1);
const V30: Applies = since(3, 0);
const V31: Applies = since(3, 1);
const VERSIONING: Applies = V30.or(&["cl_khr_extended_versioning"]);
const UUIDS: Applies = V31.or(&["cl_khr_device_uuid"]);
const DOT_PRODUCT: Applies = V31.or(&["cl_khr_integer_dot_product"]);
const SPIRV_QUERIES: Applies = V31.or(&["cl_khr_spirv_queries"]);
const IMAGE_FROM_BUFFER: Applies = V20.or(&["cl_khr_image2d_from_buffer"]);
const NVIDIA: Applies = with(&["cl_nv_device_attribute_query"]);
const AMD: Applies = with(&["cl_amd_device_attribute_query"]);
const AMD_GPU: Applies = AMD.on_gpu();
const INTEL_GPU: Applies = with(&["cl_intel_device_attribute_query"]).on_gpu();
const USM: Applies = with(&["cl_intel_unified_shared_memory"]);
const FISSION: Applies = with(&["cl_ext_device_fission"]);
const FP_ATOMICS: Applies = with(&["cl_ext_float_atomics"]);
const COMMAND_BUFFER: Applies = with(&["cl_khr_command_buffer"]);
const MULTI_DEVICE: Applies = with(&["cl_khr_command_buffer_multi_device"]);
const EXTERNAL_MEMORY: Applies = with(&["cl_khr_external_memory"]);
const EXTERNAL_SEMAPHORE: Applies = with(&["cl_khr_external_semaphore"]);
const ARM_CONTROLS: Applies = with(&["cl_arm_scheduling_controls"]);
const IMG_SAFETY: Applies = with(&["cl_img_safety_mechanisms"]);
const AVC: Applies = with(&["cl_intel_device_side_avc_motion_estimation"]);

macro_rules! catalogue {
    ($($panel:ident { $(
        $name:ident $(| $alias:ident)* = $code:literal, $kind:expr, $unit:ident, $better:ident, $applies:expr,
        $label:literal, $help:literal;
    )+ })+) => {
        /// A property, under its registry name. The order is the order of display.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Prop { $($($name,)+)+ }

        pub(super) static ALL: &[Prop] = &[$($(Prop::$name,)+)+];

        pub(super) static ROWS: &[Property] = &[$($(Property {
            name: stringify!($name),
            aliases: &[$(stringify!($alias)),*],
            code: $code,
            kind: $kind,
            unit: $unit,
            better: $better,
            applies: $applies,
            panel: Panel::$panel,
            label: $label,
            help: $help,
        },)+)+];
    };
}

catalogue! {
Identity {
    CL_DEVICE_NAME = 0x102B, TEXT, Plain, Neither, V10,
        "Name", "What the driver calls this device.";
    CL_DEVICE_BOARD_NAME_AMD = 0x4038, TEXT, Plain, Neither, AMD,
        "Board name", "The card's retail name, where the device name is only a chip code.";
    CL_DEVICE_TYPE = 0x1000, Flags(&DEVICE_TYPES), Plain, Neither, V10,
        "Type", "The kinds of device it answers to when a program asks for a CPU, GPU or accelerator.";
    CL_DEVICE_VENDOR = 0x102C, TEXT, Plain, Neither, V10,
        "Vendor", "Who the driver says made the device.";
    CL_DEVICE_VENDOR_ID = 0x1001, UINT, Hex, Neither, V10,
        "Vendor ID", "The maker's PCI vendor number, or one issued by Khronos. Programs pick code paths by it.";
    CL_DEVICE_VERSION = 0x102F, TEXT, Plain, Neither, V10,
        "OpenCL version", "The API version this device supports, followed by the vendor's own text.";
    CL_DEVICE_NUMERIC_VERSION | CL_DEVICE_NUMERIC_VERSION_KHR = 0x105E, UINT, Version, More, VERSIONING,
        "Numeric version", "The API version as a packed number, so that programs need not parse text.";
    CL_DRIVER_VERSION = 0x102D, TEXT, Plain, Neither, V10,
        "Driver version", "The release of the installed driver, in the vendor's numbering.";
    CL_DEVICE_PROFILE = 0x102E, TEXT, Plain, Neither, V10,
        "Profile", "Full, or embedded with its lower minimums and looser arithmetic.";
    CL_DEVICE_AVAILABLE = 0x1027, Bool, Plain, More, V10,
        "Available", "Whether the device takes work at present.";
    CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED = 0x1072, TEXT, Plain, Neither, V30,
        "Conformance tests passed", "The newest Khronos test suite that the driver claims to have passed.";
    CL_DEVICE_UUID | CL_DEVICE_UUID_KHR = 0x106A, Text(Spelling::Uuid), Plain, Neither, UUIDS,
        "Device UUID", "Identifies this one device across processes and APIs such as Vulkan.";
    CL_DRIVER_UUID | CL_DRIVER_UUID_KHR = 0x106B, Text(Spelling::Uuid), Plain, Neither, UUIDS,
        "Driver UUID", "Identifies the driver build, to tell whether two APIs can share objects.";
    CL_DEVICE_LUID_VALID | CL_DEVICE_LUID_VALID_KHR = 0x106C, Bool, Plain, Neither, UUIDS,
        "LUID is valid", "Whether the LUID and node mask mean anything; in practice only on Windows.";
    CL_DEVICE_LUID | CL_DEVICE_LUID_KHR = 0x106D, Text(Spelling::Luid), Plain, Varies, UUIDS,
        "LUID", "The Windows adapter identifier, good until the next restart.";
    CL_DEVICE_NODE_MASK | CL_DEVICE_NODE_MASK_KHR = 0x106E, UINT, Hex, Neither, UUIDS,
        "Node mask", "Which node of a linked Direct3D adapter this device is.";
    CL_DEVICE_PCI_BUS_INFO_KHR = 0x410F, Text(Spelling::PciKhr), Plain, Neither, with(&["cl_khr_pci_bus_info"]),
        "PCI address", "Where the device sits on the bus, as lspci writes it.";
    CL_DEVICE_TOPOLOGY_AMD = 0x4037, Text(Spelling::PciAmd), Plain, Neither, AMD,
        "PCI address (AMD)", "The bus position from AMD's older query, which gives no domain.";
    CL_DEVICE_PCIE_ID_AMD = 0x4034, UINT, Hex, Neither, AMD_GPU,
        "PCI device ID (AMD)", "The PCI number of the chip model.";
    CL_DEVICE_GFXIP_MAJOR_AMD = 0x404A, UINT, Plain, More, AMD_GPU,
        "Graphics IP, major", "The generation of AMD's graphics core: the 10 in gfx1030.";
    CL_DEVICE_GFXIP_MINOR_AMD = 0x404B, UINT, Plain, Neither, AMD_GPU,
        "Graphics IP, minor", "The revision within that generation: the 3 in gfx1030.";
    CL_DEVICE_PCI_DOMAIN_ID_NV = 0x400A, UINT, Plain, Neither, NVIDIA,
        "PCI domain (NVIDIA)", "The first part of the PCI address. Old drivers do not answer.";
    CL_DEVICE_PCI_BUS_ID_NV = 0x4008, UINT, Plain, Neither, NVIDIA,
        "PCI bus (NVIDIA)", "The bus part of the PCI address.";
    CL_DEVICE_PCI_SLOT_ID_NV = 0x4009, UINT, Plain, Neither, NVIDIA,
        "PCI slot (NVIDIA)", "The PCI device number times eight, plus the function.";
    CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV = 0x4000, UINT, Plain, More, NVIDIA,
        "Compute capability, major", "The architecture generation, numbered as in CUDA.";
    CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV = 0x4001, UINT, Plain, Neither, NVIDIA,
        "Compute capability, minor", "The revision within that generation, numbered as in CUDA.";
    CL_DEVICE_ID_INTEL = 0x4251, UINT, Hex, Neither, INTEL_GPU,
        "Device ID (Intel)", "The number of the chip model, usually its PCI device ID.";
    CL_DEVICE_IP_VERSION_INTEL = 0x4250, UINT, IpVersion, Neither, INTEL_GPU,
        "IP version (Intel)", "The version of Intel's graphics architecture.";
    CL_DEVICE_CORE_TEMPERATURE_ALTERA = 0x40F3, UINT, Celsius, Varies, with(&["cl_altera_device_temperature"]),
        "Core temperature", "How warm the FPGA was when it was asked.";
}
Compute {
    CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002, UINT, Plain, More, V10,
        "Compute units", "Cores that run work-groups side by side. Vendors count them differently.";
    CL_DEVICE_MAX_CLOCK_FREQUENCY = 0x100C, UINT, Megahertz, More, V10,
        "Clock", "The top clock rate that the driver knows of. Some drivers give 0 or 1.";
    CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004, SIZE, Plain, More, V10,
        "Work-group size", "The most work-items in one group. A given kernel may allow fewer.";
    CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS = 0x1003, UINT, Plain, More, V10,
        "Work-item dimensions", "How many dimensions a launch may have.";
    CL_DEVICE_MAX_WORK_ITEM_SIZES | CL_DEVICE_MAX_WORK_GROUP_SIZES = 0x1005, Ints(Pointer), Extent, More, V10,
        "Work-item sizes", "The longest a work-group may be along each dimension.";
    CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE = 0x1067, SIZE, Plain, Neither, V30,
        "Preferred group multiple", "Work-group sizes that are multiples of this tend to run best.";
    CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE = 0x11B3, SIZE, Plain, Neither, V11,
        "Preferred group multiple (kernel)", "The same hint, as given for a small kernel that was really compiled.";
    CL_DEVICE_MAX_NUM_SUB_GROUPS = 0x105C, UINT, Plain, More, V21,
        "Sub-groups per work-group", "The most sub-groups in one work-group; 0 where there are none.";
    CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS = 0x105D, Bool, Plain, More, V21,
        "Sub-groups progress independently", "Whether one sub-group can wait for another without stalling it.";
    CL_DEVICE_SUB_GROUP_SIZES_INTEL = 0x4108, Ints(Pointer), Plain, Superset, with(&["cl_intel_required_subgroup_size"]),
        "Sub-group sizes", "The sub-group widths that a kernel may ask for.";
    CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR = 0x2035, UINT, Plain, More, with(&["cl_khr_subgroup_named_barrier"]),
        "Named barriers", "How many barriers for chosen sub-groups one work-group may have.";
    CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT = 0x1065, Bool, Plain, More, V30,
        "Non-uniform work-groups", "Whether the global size may leave a smaller last group.";
    CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT = 0x1068, Bool, Plain, More, V30,
        "Work-group collectives", "Whether reduce, scan and broadcast across a work-group are built in.";
    CL_DEVICE_WARP_SIZE_NV = 0x4003, UINT, Plain, Neither, NVIDIA,
        "Warp size", "Work-items that NVIDIA hardware issues together.";
    CL_DEVICE_REGISTERS_PER_BLOCK_NV = 0x4002, UINT, Plain, More, NVIDIA,
        "Registers per work-group", "The 32-bit registers that all work-items of a group share.";
    CL_DEVICE_WAVEFRONT_WIDTH_AMD = 0x4043, UINT, Plain, Neither, AMD_GPU,
        "Wavefront width", "Work-items that AMD hardware issues together.";
    CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD = 0x4040, UINT, Plain, More, AMD_GPU,
        "SIMDs per compute unit", "Vector engines in each compute unit.";
    CL_DEVICE_SIMD_WIDTH_AMD = 0x4041, UINT, Plain, More, AMD_GPU,
        "SIMD width", "Lanes in each vector engine.";
    CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD = 0x4042, UINT, Plain, Neither, AMD_GPU,
        "SIMD instruction width", "Operations in one instruction: 4 or 5 on VLIW chips, otherwise 1.";
    CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD = 0x4030, SIZE, Plain, Neither, AMD_GPU,
        "Preferred work-group size (AMD)", "The group size that the driver suggests.";
    CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD = 0x4031, SIZE, Plain, More, AMD_GPU,
        "Work-group size (AMD)", "The hardware limit, reached by kernels that declare their group size.";
    CL_DEVICE_NUM_SLICES_INTEL = 0x4252, UINT, Plain, More, INTEL_GPU,
        "Slices", "The largest building blocks of an Intel GPU.";
    CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL = 0x4253, UINT, Plain, More, INTEL_GPU,
        "Sub-slices per slice", "The most sub-slices in any one slice.";
    CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL = 0x4254, UINT, Plain, More, INTEL_GPU,
        "Execution units per sub-slice", "The most execution units in any one sub-slice.";
    CL_DEVICE_NUM_THREADS_PER_EU_INTEL = 0x4255, UINT, Plain, More, INTEL_GPU,
        "Threads per execution unit", "Hardware threads that one execution unit keeps in flight.";
    CL_DEVICE_FEATURE_CAPABILITIES_INTEL = 0x4256, Flags(&INTEL_FEATURES), Plain, Superset, INTEL_GPU,
        "Dot and matrix instructions", "Hardware for 8-bit dot products (DP4A) and matrix products (DPAS).";
    CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM = 0x40BF, ULONG, Hex, Neither, with(&["cl_arm_core_id"]),
        "Core mask", "One bit for each shader core present; the numbering may have gaps.";
    CL_DEVICE_MAX_WARP_COUNT_ARM = 0x41EA, UINT, Plain, More, ARM_CONTROLS,
        "Warps per compute unit", "The highest warp limit that a kernel can be given.";
    CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM = 0x41EB, Ints(U32), Plain, Superset, ARM_CONTROLS,
        "Register allocations", "The register counts per thread that a program may be built for.";
}
Memory {
    CL_DEVICE_GLOBAL_MEM_SIZE = 0x101F, ULONG, Bytes, More, V10,
        "Global memory", "All the memory that the device offers for buffers and images.";
    CL_DEVICE_MAX_MEM_ALLOC_SIZE = 0x1010, ULONG, Bytes, More, V10,
        "Largest allocation", "The limit on one buffer, often a quarter of global memory.";
    CL_DEVICE_GLOBAL_FREE_MEMORY_AMD = 0x4039, Ints(Pointer), Kibibytes, Varies, AMD_GPU,
        "Free memory", "What was free when asked: in all, and in the largest block.";
    CL_DEVICE_GLOBAL_MEM_CACHE_SIZE = 0x101E, ULONG, Bytes, More, V10,
        "Cache", "The size of the cache in front of global memory.";
    CL_DEVICE_GLOBAL_MEM_CACHE_TYPE = 0x101C, Choice(&CACHE_TYPES), Plain, More, V10,
        "Cache type", "Whether global memory is cached for reads, for writes too, or not at all.";
    CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE = 0x101D, UINT, Bytes, Neither, V10,
        "Cache line", "The unit in which the cache fetches global memory.";
    CL_DEVICE_LOCAL_MEM_SIZE = 0x1023, ULONG, Bytes, More, V10,
        "Local memory", "Scratch memory that the work-items of one group share.";
    CL_DEVICE_LOCAL_MEM_TYPE = 0x1022, Choice(&LOCAL_MEMORY_TYPES), Plain, Neither, V10,
        "Local memory type", "Whether local memory is fast storage of its own or carved out of global memory.";
    CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE = 0x1020, ULONG, Bytes, More, V10,
        "Constant buffer", "The limit on one buffer in the constant address space.";
    CL_DEVICE_MAX_CONSTANT_ARGS = 0x1021, UINT, Plain, More, V10,
        "Constant arguments", "How many constant buffers one kernel may take.";
    CL_DEVICE_HOST_UNIFIED_MEMORY = 0x1035, Bool, Plain, Neither, V11,
        "Unified with host memory", "Whether device and host use the same memory, so that copies can be avoided.";
    CL_DEVICE_INTEGRATED_MEMORY_NV = 0x4006, Bool, Plain, Neither, NVIDIA,
        "Integrated memory (NVIDIA)", "Whether the GPU uses system memory in place of its own.";
    CL_DEVICE_ERROR_CORRECTION_SUPPORT = 0x1024, Bool, Plain, More, V10,
        "Error correction", "Whether memory, caches and registers are protected by ECC.";
    CL_DEVICE_SVM_CAPABILITIES = 0x1053, Flags(&SVM), Plain, Superset, V20.or(&["cl_amd_svm"]),
        "Shared virtual memory", "How far host and device can use the same pointers.";
    CL_DEVICE_SVM_CAPABILITIES_ARM = 0x40B6, Flags(&SVM), Plain, Superset, with(&["cl_arm_shared_virtual_memory"]),
        "Shared virtual memory (Arm)", "The same levels, through Arm's extension for devices before 2.0.";
    CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR = 0x1077, Ints(U64), Hex, Neither, with(&["cl_khr_unified_svm"]),
        "Unified SVM types", "One capability mask for each of the platform's shared memory types.";
    CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL = 0x4190, Flags(&INTEL_USM), Plain, Superset, USM,
        "USM in host memory", "What the device may do with unified allocations that live on the host.";
    CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL = 0x4191, Flags(&INTEL_USM), Plain, Superset, USM,
        "USM in device memory", "What it may do with unified allocations that live on the device.";
    CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL = 0x4192, Flags(&INTEL_USM), Plain, Superset, USM,
        "USM shared with the host", "What it may do with allocations that move between it and the host.";
    CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL = 0x4193, Flags(&INTEL_USM), Plain, Superset, USM,
        "USM shared across devices", "What it may do with allocations that move among several devices.";
    CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL = 0x4194, Flags(&INTEL_USM), Plain, Superset, USM,
        "USM from malloc", "What it may do with the host's ordinary allocations.";
    CL_DEVICE_ADDRESS_BITS = 0x100D, UINT, Bits, More, V10,
        "Address width", "The size of a pointer to global memory.";
    CL_DEVICE_ENDIAN_LITTLE = 0x1026, Bool, Plain, Neither, V10,
        "Little-endian", "Whether the low byte of a number comes first.";
    CL_DEVICE_MEM_BASE_ADDR_ALIGN = 0x1019, UINT, Bits, Less, V10,
        "Base address alignment", "The boundary on which a sub-buffer must start, in bits.";
    CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE = 0x101A, UINT, Bytes, Less, V10,
        "Data type alignment", "An alignment that suits every built-in type.";
    CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE = 0x104D, SIZE, Bytes, More, V20,
        "Largest global variable", "The limit on one variable at program scope; 0 where there are none.";
    CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE = 0x1054, SIZE, Bytes, More, V20,
        "Preferred global variable total", "Program-scope variables stay fast up to this total.";
    CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD = 0x4044, UINT, Plain, More, AMD_GPU,
        "Memory channels", "Independent paths to global memory.";
    CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD = 0x4045, UINT, Plain, More, AMD_GPU,
        "Banks per channel", "Banks behind each memory channel.";
    CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD = 0x4046, UINT, Bytes, Neither, AMD_GPU,
        "Bank width", "The run of addresses that falls in one bank.";
    CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD = 0x4047, UINT, Bytes, More, AMD_GPU,
        "Local memory per compute unit", "What the work-groups on one compute unit divide among them.";
    CL_DEVICE_LOCAL_MEM_BANKS_AMD = 0x4048, UINT, Plain, More, AMD_GPU,
        "Local memory banks", "Accesses to different banks are served at the same time.";
    CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD = 0x4033, SIZE, Bytes, More, AMD_GPU,
        "Preferred constant buffer", "Constant data stays fast up to this size.";
    CL_DEVICE_PAGE_SIZE_QCOM = 0x40A1, SIZE, Bytes, Neither, with(&["cl_qcom_ext_host_ptr"]),
        "Page size", "The boundary on which external host allocations must start.";
    CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM = 0x40A0, SIZE, Bytes, Less, with(&["cl_qcom_ext_host_ptr"]),
        "External memory padding", "Spare room that an external host allocation needs at its end.";
    CL_DEVICE_MEMORY_CAPABILITIES_IMG = 0x40D8, Flags(&IMG_MEMORY), Plain, Superset, with(&["cl_img_mem_properties"]),
        "Memory regions", "The kinds of memory that an allocation can be steered to.";
    CL_DEVICE_SAFETY_MEM_SIZE_IMG = 0x40DC, ULONG, Bytes, More, IMG_SAFETY,
        "Protected-mode memory", "Memory on offer while work-group protection is on.";
    CL_DEVICE_WORKGROUP_PROTECTION_SVM_CAPABILITIES_IMG = 0x40DA, Flags(&SVM), Plain, Superset, IMG_SAFETY,
        "Protected-mode SVM", "The shared memory levels that remain while work-group protection is on.";
}
Numbers {
    CL_DEVICE_HALF_FP_CONFIG = 0x1033, Flags(&FP_CONFIG), Plain, Superset, with(&["cl_khr_fp16"]),
        "Half precision", "How 16-bit floating point rounds and treats special values.";
    CL_DEVICE_SINGLE_FP_CONFIG = 0x101B, Flags(&FP_CONFIG), Plain, Superset, V10,
        "Single precision", "How 32-bit floating point rounds and treats special values.";
    CL_DEVICE_DOUBLE_FP_CONFIG = 0x1032, Flags(&FP_CONFIG), Plain, Superset,
        V12.or(&["cl_khr_fp64", "cl_amd_fp64", "cl_APPLE_fp64_basic_ops"]),
        "Double precision", "How 64-bit floating point behaves; empty where there is none.";
    CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES | CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR = 0x1073,
        Flags(&DOT_INPUTS), Plain, Superset, DOT_PRODUCT,
        "Integer dot product inputs", "The operand forms that the built-in integer dot product takes.";
    CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT
        | CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR = 0x1074,
        BoolStruct(&DOT_ACCELERATION), Plain, Superset, DOT_PRODUCT,
        "Fast 8-bit dot products", "Which dot products of 8-bit vectors beat writing them out.";
    CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED
        | CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR = 0x1075,
        BoolStruct(&DOT_ACCELERATION), Plain, Superset, DOT_PRODUCT,
        "Fast packed dot products", "Which dot products of four bytes in one word beat writing them out.";
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR = 0x1006, UINT, Plain, Neither, V10,
        "Preferred char vector", "How many chars to put in a vector for the best code.";
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT = 0x1007, UINT, Plain, Neither, V10,
        "Preferred short vector", "How many shorts to put in a vector for the best code.";
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT = 0x1008, UINT, Plain, Neither, V10,
        "Preferred int vector", "How many ints to put in a vector for the best code.";
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG = 0x1009, UINT, Plain, Neither, V10,
        "Preferred long vector", "How many longs to put in a vector for the best code.";
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF = 0x1034, UINT, Plain, Neither, V11,
        "Preferred half vector", "How many halves to put in a vector; 0 without FP16.";
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT = 0x100A, UINT, Plain, Neither, V10,
        "Preferred float vector", "How many floats to put in a vector for the best code.";
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE = 0x100B, UINT, Plain, Neither, V10,
        "Preferred double vector", "How many doubles to put in a vector; 0 without FP64.";
    CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR = 0x1036, UINT, Plain, Neither, V11,
        "Native char vector", "How many chars one machine instruction handles.";
    CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT = 0x1037, UINT, Plain, Neither, V11,
        "Native short vector", "How many shorts one machine instruction handles.";
    CL_DEVICE_NATIVE_VECTOR_WIDTH_INT = 0x1038, UINT, Plain, Neither, V11,
        "Native int vector", "How many ints one machine instruction handles.";
    CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG = 0x1039, UINT, Plain, Neither, V11,
        "Native long vector", "How many longs one machine instruction handles.";
    CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF = 0x103C, UINT, Plain, Neither, V11,
        "Native half vector", "How many halves one machine instruction handles; 0 without FP16.";
    CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT = 0x103A, UINT, Plain, Neither, V11,
        "Native float vector", "How many floats one machine instruction handles.";
    CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE = 0x103B, UINT, Plain, Neither, V11,
        "Native double vector", "How many doubles one machine instruction handles; 0 without FP64.";
}
Atomics {
    CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES = 0x1063, Flags(&ATOMICS), Plain, Superset, V30,
        "Atomic operations", "The memory orders and scopes that atomic operations may name.";
    CL_DEVICE_ATOMIC_FENCE_CAPABILITIES = 0x1064, Flags(&ATOMICS), Plain, Superset, V30,
        "Atomic fences", "The memory orders and scopes that fences may name.";
    CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT = 0x4233, Flags(&FLOAT_ATOMICS), Plain, Superset, FP_ATOMICS,
        "Half atomics", "Atomic operations on 16-bit floating point.";
    CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT = 0x4231, Flags(&FLOAT_ATOMICS), Plain, Superset, FP_ATOMICS,
        "Single-precision atomics", "Atomic operations on 32-bit floating point.";
    CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT = 0x4232, Flags(&FLOAT_ATOMICS), Plain, Superset, FP_ATOMICS,
        "Double atomics", "Atomic operations on 64-bit floating point.";
    CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT = 0x1058, UINT, Bytes, Neither, V20,
        "SVM atomic alignment", "The best alignment for atomics shared with the host; 0 means the type's own.";
    CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT = 0x1059, UINT, Bytes, Neither, V20,
        "Global atomic alignment", "The best alignment for atomics in global memory; 0 means the type's own.";
    CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT = 0x105A, UINT, Bytes, Neither, V20,
        "Local atomic alignment", "The best alignment for atomics in local memory; 0 means the type's own.";
    CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT = 0x4032, UINT, Plain, More,
        with(&["cl_ext_atomic_counters_32", "cl_ext_atomic_counters_64"]),
        "Atomic counters", "How many hardware counters one kernel may use.";
}
Images {
    CL_DEVICE_IMAGE_SUPPORT = 0x1016, Bool, Plain, More, V10,
        "Image support", "Whether kernels can use images and samplers at all.";
    CL_DEVICE_IMAGE2D_MAX_WIDTH = 0x1011, SIZE, Pixels, More, V10,
        "2D width", "The widest 2D image, and the longest plain 1D image.";
    CL_DEVICE_IMAGE2D_MAX_HEIGHT = 0x1012, SIZE, Pixels, More, V10,
        "2D height", "The tallest 2D image.";
    CL_DEVICE_IMAGE3D_MAX_WIDTH = 0x1013, SIZE, Pixels, More, V10,
        "3D width", "The widest 3D image.";
    CL_DEVICE_IMAGE3D_MAX_HEIGHT = 0x1014, SIZE, Pixels, More, V10,
        "3D height", "The tallest 3D image.";
    CL_DEVICE_IMAGE3D_MAX_DEPTH = 0x1015, SIZE, Pixels, More, V10,
        "3D depth", "The deepest 3D image.";
    CL_DEVICE_IMAGE_MAX_BUFFER_SIZE = 0x1040, SIZE, Pixels, More, V12,
        "1D image from a buffer", "The longest 1D image laid over a buffer.";
    CL_DEVICE_IMAGE_MAX_ARRAY_SIZE = 0x1041, SIZE, Plain, More, V12,
        "Images in an array", "The most layers in a 1D or 2D image array.";
    CL_DEVICE_MAX_SAMPLERS = 0x1018, UINT, Plain, More, V10,
        "Samplers", "How many samplers one kernel may use.";
    CL_DEVICE_MAX_READ_IMAGE_ARGS = 0x100E, UINT, Plain, More, V10,
        "Read-only image arguments", "How many images one kernel may read.";
    CL_DEVICE_MAX_WRITE_IMAGE_ARGS = 0x100F, UINT, Plain, More, V10,
        "Write-only image arguments", "How many images one kernel may write.";
    CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS = 0x104C, UINT, Plain, More, V20,
        "Read-write image arguments", "How many writable images a kernel may take; 0 without read-write images.";
    CL_DEVICE_IMAGE_PITCH_ALIGNMENT | CL_DEVICE_IMAGE_PITCH_ALIGNMENT_KHR = 0x104A, UINT, Pixels, Neither, IMAGE_FROM_BUFFER,
        "Row alignment over a buffer", "Rows of a 2D image laid over a buffer come in multiples of this.";
    CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT | CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT_KHR = 0x104B, UINT, Pixels, Neither,
        IMAGE_FROM_BUFFER,
        "Start alignment over a buffer", "The boundary for host memory behind a 2D image laid over a buffer.";
    CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL = 0x417E, SIZE, Pixels, More, with(&["cl_intel_planar_yuv"]),
        "Planar YUV width", "The widest NV12 video image.";
    CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL = 0x417F, SIZE, Pixels, More, with(&["cl_intel_planar_yuv"]),
        "Planar YUV height", "The tallest NV12 video image.";
}
Queues {
    CL_DEVICE_EXECUTION_CAPABILITIES = 0x1029, Flags(&EXECUTION), Plain, Superset, V10,
        "Runs", "Whether it runs OpenCL kernels, and host functions as native kernels.";
    CL_DEVICE_QUEUE_ON_HOST_PROPERTIES | CL_DEVICE_QUEUE_PROPERTIES = 0x102A, Flags(&QUEUE_PROPERTIES), Plain, Superset, V10,
        "Host queues", "What an ordinary command queue can be asked to do.";
    CL_DEVICE_PROFILING_TIMER_RESOLUTION = 0x1025, SIZE, Nanoseconds, Less, V10,
        "Profiling timer resolution", "The tick of the clock that times commands.";
    CL_DEVICE_PROFILING_TIMER_OFFSET_AMD = 0x4036, ULONG, Nanoseconds, Varies, AMD,
        "Profiling timer offset", "Add this to an event's time to get time since 1970.";
    CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR = 0x1076, Flags(&KERNEL_CLOCKS), Plain, Superset, with(&["cl_khr_kernel_clock"]),
        "Kernel clocks", "The scopes over which a clock read inside a kernel is comparable.";
    CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES = 0x1070, Flags(&DEVICE_ENQUEUE), Plain, Superset, V30,
        "Device enqueue", "Whether a kernel can launch other kernels.";
    CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES = 0x104E, Flags(&QUEUE_PROPERTIES), Plain, Superset, V20,
        "Device queues", "What a queue that kernels write to can be asked to do.";
    CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE = 0x104F, UINT, Bytes, Neither, V20,
        "Preferred device queue size", "The size at which a device queue performs well.";
    CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE = 0x1050, UINT, Bytes, More, V20,
        "Largest device queue", "The limit on the size of a device queue.";
    CL_DEVICE_MAX_ON_DEVICE_QUEUES = 0x1051, UINT, Plain, More, V20,
        "Device queues per context", "How many device queues one context may have.";
    CL_DEVICE_MAX_ON_DEVICE_EVENTS = 0x1052, UINT, Plain, More, V20,
        "Events per device queue", "How many events one device queue may have in use.";
    CL_DEVICE_PIPE_SUPPORT = 0x1071, Bool, Plain, More, V30,
        "Pipe support", "Whether kernels can pass packets through first-in, first-out pipes.";
    CL_DEVICE_MAX_PIPE_ARGS = 0x1055, UINT, Plain, More, V20,
        "Pipe arguments", "How many pipes one kernel may take.";
    CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS = 0x1056, UINT, Plain, More, V20,
        "Pipe reservations", "How many reservations a work-item may hold on one pipe.";
    CL_DEVICE_PIPE_MAX_PACKET_SIZE = 0x1057, UINT, Bytes, More, V20,
        "Pipe packet", "The largest packet that a pipe carries.";
    CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR = 0x12A9, Flags(&COMMAND_BUFFERS), Plain, Superset, COMMAND_BUFFER,
        "Command buffers", "What recorded commands may do. Bits differ between drafts of the extension.";
    CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR = 0x129A, Flags(&QUEUE_PROPERTIES), Plain, Superset, COMMAND_BUFFER,
        "Command buffer queues may be", "Queue settings that work with command buffers. Early drafts lack this query.";
    CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR = 0x12AA, Flags(&QUEUE_PROPERTIES), Plain, Neither, COMMAND_BUFFER,
        "Command buffer queues must be", "Settings that a queue needs before it can run a command buffer.";
    CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR = 0x12AB, UINT, Plain, More, MULTI_DEVICE,
        "Command buffer sync partners", "How many devices it can synchronise with, without the host's help.";
    CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR = 0x12B0, Flags(&MUTABLE_DISPATCH), Plain, Superset,
        with(&["cl_khr_command_buffer_mutable_dispatch"]),
        "Changeable after recording", "The parts of a recorded launch that can be changed between runs.";
    CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL = 0x418B, QueueFamilies, Plain, Neither, with(&["cl_intel_command_queue_families"]),
        "Queue families", "The hardware engines, such as compute and copy, that a queue can be bound to.";
    CL_DEVICE_TERMINATE_CAPABILITY_KHR = 0x2031, Flags(&TERMINATION), Plain, Superset, with(&["cl_khr_terminate_context"]),
        "Can terminate", "What can be stopped while work is still running.";
    CL_DEVICE_TERMINATE_CAPABILITY_KHR_1x = 0x200F, Flags(&TERMINATION), Plain, Superset, with(&["cl_khr_terminate_context"]),
        "Can terminate (old code)", "The same query under the code that 1.2 headers gave it.";
    CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV = 0x4005, Bool, Plain, Less, NVIDIA,
        "Kernel time limit", "Whether a watchdog stops long kernels, as on a GPU that drives a display.";
    CL_DEVICE_GPU_OVERLAP_NV = 0x4004, Bool, Plain, More, NVIDIA,
        "Copies during kernels", "Whether a transfer can run while a kernel does.";
    CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV = 0x4007, UINT, Plain, More, NVIDIA,
        "Copy engines", "How many transfers can run beside a kernel.";
    CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD = 0x404C, UINT, Plain, More, AMD_GPU,
        "Asynchronous queues", "Hardware queues that can run at the same time.";
    CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD = 0x404D, UINT, Plain, More, AMD_GPU,
        "Real-time queues", "Queues that can be given real-time priority.";
    CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD = 0x404E, UINT, Plain, More, AMD_GPU,
        "Real-time compute units", "Compute units that can be set aside for real-time queues.";
    CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD = 0x4049, Bool, Plain, More, AMD_GPU,
        "Thread tracing", "Whether profilers can record what each wavefront executes.";
    CL_DEVICE_JOB_SLOTS_ARM = 0x41E0, UINT, Hex, Neither, with(&["cl_arm_job_slot_selection"]),
        "Job slot mask", "One bit for each hardware job slot that a queue can choose.";
    CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM = 0x41E4, Flags(&ARM_SCHEDULING), Plain, Superset, ARM_CONTROLS,
        "Scheduling controls (Arm)", "The ways a program can tune how work reaches the cores.";
    CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM = 0x41EE, Flags(&ARM_TERMINATION), Plain, Superset,
        with(&["cl_arm_controlled_kernel_termination"]),
        "Early kernel exit", "How a work-item may end its whole launch.";
    CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_IMG = 0x4222, Flags(&IMG_SCHEDULING), Plain, Superset,
        with(&["cl_img_scheduling_controls"]),
        "Scheduling controls (Imagination)", "The orders in which work-groups can be handed out.";
    CL_DEVICE_WORKGROUP_PROTECTION_DEVICE_ENQUEUE_CAPABILITIES_IMG = 0x40DB, Flags(&DEVICE_ENQUEUE), Plain, Superset, IMG_SAFETY,
        "Protected-mode device enqueue", "Whether kernels can launch kernels while work-group protection is on.";
}
Language {
    CL_DEVICE_COMPILER_AVAILABLE = 0x1028, Bool, Plain, More, V10,
        "Compiler available", "Whether programs can be built from source at run time.";
    CL_DEVICE_LINKER_AVAILABLE = 0x103E, Bool, Plain, More, V12,
        "Linker available", "Whether separately compiled programs can be joined.";
    CL_DEVICE_OPENCL_C_VERSION = 0x103D, TEXT, Plain, Neither, V11,
        "OpenCL C version", "The newest language version with everything before it; a 3.0 compiler may say 1.2.";
    CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR = 0x105F, UINT, Version, More, with(&["cl_khr_extended_versioning"]),
        "OpenCL C numeric version", "That language version as a packed number.";
    CL_DEVICE_OPENCL_C_ALL_VERSIONS = 0x1066, Versioned, Plain, Superset, V30,
        "All OpenCL C versions", "Every version that -cl-std may name.";
    CL_DEVICE_OPENCL_C_FEATURES = 0x106F, Versioned, Plain, Superset, V30,
        "OpenCL C features", "The optional parts of OpenCL C 3.0 that the compiler has, by their macro names.";
    CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT = 0x4230, UINT, Version, More, with(&["cl_ext_cxx_for_opencl"]),
        "C++ for OpenCL version", "The version of the C++ kernel language that the compiler takes.";
    CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT = 0x1069, Bool, Plain, More, V30,
        "Generic address space", "Whether one pointer type can point at global, local or private memory.";
    CL_DEVICE_IL_VERSION | CL_DEVICE_IL_VERSION_KHR = 0x105B, Words(' '), Plain, Superset, V21.or(&["cl_khr_il_program"]),
        "Intermediate languages", "The precompiled forms, such as SPIR-V, that the driver loads.";
    CL_DEVICE_ILS_WITH_VERSION | CL_DEVICE_ILS_WITH_VERSION_KHR = 0x1061, Versioned, Plain, Superset, VERSIONING,
        "Intermediate language versions", "The same forms, each with a numeric version.";
    CL_DEVICE_SPIR_VERSIONS = 0x40E0, Words(' '), Plain, Superset, with(&["cl_khr_spir"]),
        "SPIR versions", "Versions of the older, LLVM-based SPIR, which is not SPIR-V.";
    CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS | CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR = 0x12B9,
        WordPointers, Plain, Superset, SPIRV_QUERIES,
        "SPIR-V instruction sets", "The extended instruction sets that a module may import.";
    CL_DEVICE_SPIRV_EXTENSIONS | CL_DEVICE_SPIRV_EXTENSIONS_KHR = 0x12BA, WordPointers, Plain, Superset, SPIRV_QUERIES,
        "SPIR-V extensions", "The SPIR-V extensions that a module may use.";
    CL_DEVICE_SPIRV_CAPABILITIES | CL_DEVICE_SPIRV_CAPABILITIES_KHR = 0x12BB, Ints(U32), Plain, Superset, SPIRV_QUERIES,
        "SPIR-V capabilities", "The capabilities that a module may declare, by their SPIR-V numbers.";
    CL_DEVICE_MAX_PARAMETER_SIZE = 0x1017, SIZE, Bytes, More, V10,
        "Kernel arguments in all", "The room for all the arguments of one kernel together.";
    CL_DEVICE_PRINTF_BUFFER_SIZE = 0x1049, SIZE, Bytes, More, V12,
        "printf buffer", "How much one kernel launch can print.";
    CL_DEVICE_BUILT_IN_KERNELS = 0x103F, Words(';'), Plain, Superset, V12,
        "Built-in kernels", "Fixed functions that run without being compiled.";
    CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION | CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION_KHR = 0x1062,
        Versioned, Plain, Superset, VERSIONING,
        "Built-in kernel versions", "The same functions, each with its version.";
}
Partitioning {
    CL_DEVICE_PARTITION_MAX_SUB_DEVICES = 0x1043, UINT, Plain, More, V12,
        "Sub-devices", "The most parts that the device can be split into.";
    CL_DEVICE_PARTITION_PROPERTIES = 0x1044, Choices(&PARTITION_TYPES, Pointer), Plain, Superset, V12,
        "Ways to split", "How the compute units can be dealt out to sub-devices.";
    CL_DEVICE_PARTITION_AFFINITY_DOMAIN = 0x1045, Flags(&AFFINITY_DOMAINS), Plain, Superset, V12,
        "Affinity domains", "The shared caches or memory nodes along which it can be split.";
    CL_DEVICE_PARTITION_TYPE = 0x1046, Choices(&PARTITION_TYPES, Pointer), Plain, Neither, V12,
        "Made by splitting", "How this sub-device was made; empty for a whole device.";
    CL_DEVICE_REFERENCE_COUNT = 0x1047, UINT, Plain, Varies, V12,
        "Reference count", "Handles held on the device; a whole device should say 1.";
    CL_DEVICE_PARTITION_TYPES_EXT = 0x4055, Choices(&FISSION_TYPES, U64), Plain, Superset, FISSION,
        "Ways to split (fission)", "How it can be split through the extension that came before 1.2.";
    CL_DEVICE_AFFINITY_DOMAINS_EXT = 0x4056, Choices(&FISSION_DOMAINS, U64), Plain, Superset, FISSION,
        "Affinity domains (fission)", "The caches or memory nodes along which that extension can split it.";
    CL_DEVICE_PARTITION_STYLE_EXT = 0x4058, Choices(&FISSION_TYPES, U64), Plain, Neither, FISSION,
        "Made by splitting (fission)", "How that extension made this sub-device; empty for a whole device.";
    CL_DEVICE_REFERENCE_COUNT_EXT = 0x4057, UINT, Plain, Varies, FISSION,
        "Reference count (fission)", "Handles held on the device, as that extension counts them.";
}
Sharing {
    CL_DEVICE_PREFERRED_INTEROP_USER_SYNC = 0x1048, Bool, Plain, Neither, V12,
        "Prefers manual graphics sync", "Whether the program, not the driver, should order work shared with graphics.";
    CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR = 0x204F, Choices(&MEMORY_HANDLES, U32), Plain, Superset, EXTERNAL_MEMORY,
        "Imports memory from", "The handles by which memory from other APIs can be taken in.";
    CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR = 0x2052,
        Choices(&MEMORY_HANDLES, U32), Plain, Neither, EXTERNAL_MEMORY,
        "Assumes linear images from", "The handles whose images are taken to be stored row by row.";
    CL_DEVICE_SEMAPHORE_TYPES_KHR = 0x204C, Choices(&SEMAPHORE_TYPES, U32), Plain, Superset, with(&["cl_khr_semaphore"]),
        "Semaphore types", "The kinds of reusable semaphore that the device has.";
    CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR = 0x204D, Choices(&SEMAPHORE_HANDLES, U32), Plain, Superset, EXTERNAL_SEMAPHORE,
        "Imports semaphores from", "The handles by which other APIs' semaphores can be taken in.";
    CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR = 0x204E, Choices(&SEMAPHORE_HANDLES, U32), Plain, Superset, EXTERNAL_SEMAPHORE,
        "Exports semaphores as", "The handles by which its semaphores can be given to other APIs.";
    CL_DEVICE_NUM_P2P_DEVICES_AMD = 0x4088, UINT, Plain, More, with(&["cl_amd_copy_buffer_p2p"]),
        "Peer count", "How many other GPUs it can copy to directly.";
    CL_DEVICE_P2P_DEVICES_AMD = 0x4089, Peers, Plain, Neither, with(&["cl_amd_copy_buffer_p2p"]),
        "Peers", "Those GPUs, by their positions in the platform.";
    CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL = 0x4105, UINT, Plain, More, with(&["cl_intel_simultaneous_sharing"]),
        "Sharing combinations", "How many mixes of graphics and video APIs one context can share with.";
    CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL = 0x4104, Ints(U32), Hex, Neither, with(&["cl_intel_simultaneous_sharing"]),
        "APIs in each combination", "The context property codes of each mix, with a 0 after each.";
    CL_DEVICE_ME_VERSION_INTEL = 0x407E, UINT, Plain, More, with(&["cl_intel_advanced_motion_estimation"]),
        "Motion estimation version", "The revision of the video motion search that the host can call.";
    CL_DEVICE_AVC_ME_VERSION_INTEL = 0x410B, UINT, Plain, More, AVC,
        "AVC motion estimation version", "The revision of the H.264 motion search that kernels can call.";
    CL_DEVICE_AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL = 0x410C, Bool, Plain, More, AVC,
        "AVC search beside samplers", "Whether one kernel can use motion search and image samplers together.";
    CL_DEVICE_AVC_ME_SUPPORTS_PREEMPTION_INTEL = 0x410D, Bool, Plain, More, AVC,
        "AVC search can be preempted", "Whether a kernel that uses motion search can be interrupted.";
}
Extensions {
    CL_DEVICE_EXTENSIONS = 0x1030, Words(' '), Plain, Superset, V10,
        "Extensions", "Everything that the device offers beyond its core version.";
    CL_DEVICE_EXTENSIONS_WITH_VERSION | CL_DEVICE_EXTENSIONS_WITH_VERSION_KHR = 0x1060, Versioned, Plain, Superset, VERSIONING,
        "Extension versions", "The same extensions, each with its revision; below 1.0 is a draft.";
}
Platform {
    CL_PLATFORM_NAME = 0x0902, TEXT, Plain, Neither, V10,
        "Platform name", "The OpenCL implementation that this device belongs to.";
    CL_PLATFORM_VENDOR = 0x0903, TEXT, Plain, Neither, V10,
        "Platform vendor", "Who wrote the implementation.";
    CL_PLATFORM_VERSION = 0x0901, TEXT, Plain, Neither, V10,
        "Platform version", "The API version of the implementation; its devices may be older.";
    CL_PLATFORM_NUMERIC_VERSION | CL_PLATFORM_NUMERIC_VERSION_KHR = 0x0906, UINT, Version, More, VERSIONING,
        "Platform numeric version", "That version as a packed number.";
    CL_PLATFORM_PROFILE = 0x0900, TEXT, Plain, Neither, V10,
        "Platform profile", "Whether the implementation is full or embedded.";
    CL_PLATFORM_EXTENSIONS = 0x0904, Words(' '), Plain, Superset, V10,
        "Platform extensions", "Extensions that hold for every device of the platform.";
    CL_PLATFORM_EXTENSIONS_WITH_VERSION | CL_PLATFORM_EXTENSIONS_WITH_VERSION_KHR = 0x0907, Versioned, Plain, Superset, VERSIONING,
        "Platform extension versions", "The same extensions, each with its revision.";
    CL_PLATFORM_HOST_TIMER_RESOLUTION = 0x0905, ULONG, Nanoseconds, Neither, V21,
        "Host timer resolution", "The tick of the host clock that devices can be matched to; 0 where they cannot.";
    CL_PLATFORM_ICD_SUFFIX_KHR = 0x0920, TEXT, Plain, Neither, with(&["cl_khr_icd"]),
        "Function suffix", "The ending by which the loader routes this vendor's extension functions.";
    CL_PLATFORM_UNLOADABLE_KHR = 0x0921, Bool, Plain, Neither, with(&["cl_khr_icd_unloadable"]),
        "Unloadable", "Whether the loader may safely unload this driver.";
    CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR = 0x0908, Flags(&PLATFORM_COMMAND_BUFFERS), Plain, Superset, MULTI_DEVICE,
        "Multi-device command buffers", "What a command buffer that spans devices may do.";
    CL_PLATFORM_SVM_TYPE_CAPABILITIES_KHR = 0x0909, Ints(U64), Hex, Neither, with(&["cl_khr_unified_svm"]),
        "Platform unified SVM types", "One capability mask for each shared memory type on offer.";
    CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR = 0x2044, Choices(&MEMORY_HANDLES, U32), Plain, Superset, EXTERNAL_MEMORY,
        "Platform imports memory from", "The memory handles that all its devices take in.";
    CL_PLATFORM_SEMAPHORE_TYPES_KHR = 0x2036, Choices(&SEMAPHORE_TYPES, U32), Plain, Superset, with(&["cl_khr_semaphore"]),
        "Platform semaphore types", "The kinds of semaphore that all its devices have.";
    CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR = 0x2037, Choices(&SEMAPHORE_HANDLES, U32), Plain, Superset, EXTERNAL_SEMAPHORE,
        "Platform imports semaphores from", "The semaphore handles that all its devices take in.";
    CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR = 0x2038, Choices(&SEMAPHORE_HANDLES, U32), Plain, Superset, EXTERNAL_SEMAPHORE,
        "Platform exports semaphores as", "The semaphore handles that all its devices give out.";
    CL_PLATFORM_MAX_KEYS_AMD = 0x403C, SIZE, Plain, More, with(&["cl_amd_object_metadata"]),
        "Metadata keys", "How many keys a program can use to attach its own data to objects.";
}
}
