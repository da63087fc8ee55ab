//! clinfo's default output, from its 2015 releases on.

use std::sync::LazyLock;

use crate::catalog::Prop::{self, *};
use crate::catalog::names::*;
use crate::import::Progress;
use crate::import::assemble::{Layout, assemble};
use crate::import::labels::Meaning::{self, *};
use crate::import::labels::{Found, LoaderField, Vocabulary};
use crate::import::names::first_word;
use crate::import::scan::Place;
use crate::import::values;
use crate::profile::{self, Profile};

pub const SIGNS: &[&str] =
    &["Number of platforms", "Platform Name", "Device Name", "Max compute units", "Device Version"];

const VALUES: &[(Prop, &str)] = &[
    (CL_PLATFORM_NAME, "Platform Name"),
    (CL_PLATFORM_VENDOR, "Platform Vendor"),
    (CL_PLATFORM_VERSION, "Platform Version"),
    (CL_PLATFORM_PROFILE, "Platform Profile"),
    (CL_PLATFORM_EXTENSIONS, "Platform Extensions"),
    (CL_PLATFORM_EXTENSIONS_WITH_VERSION, "Platform Extensions with Version"),
    (CL_PLATFORM_NUMERIC_VERSION, "Platform Numeric Version"),
    (CL_PLATFORM_ICD_SUFFIX_KHR, "Platform Extensions function suffix"),
    (CL_PLATFORM_MAX_KEYS_AMD, "Platform Max metadata object keys (AMD)"),
    (CL_PLATFORM_HOST_TIMER_RESOLUTION, "Platform Host timer resolution"),
    (CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, "Platform External memory handle types"),
    (CL_PLATFORM_SEMAPHORE_TYPES_KHR, "Platform Semaphore types"),
    (CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, "Platform External semaphore import types"),
    (CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, "Platform External semaphore export types"),
    (CL_DEVICE_NAME, "Device Name"),
    (CL_DEVICE_VENDOR, "Device Vendor"),
    (CL_DEVICE_VENDOR_ID, "Device Vendor ID"),
    (CL_DEVICE_VERSION, "Device Version"),
    (CL_DEVICE_EXTENSIONS, "Device Extensions"),
    (CL_DEVICE_EXTENSIONS_WITH_VERSION, "Device Extensions with Version"),
    (CL_DEVICE_UUID, "Device UUID"),
    (CL_DRIVER_UUID, "Driver UUID"),
    (CL_DEVICE_LUID_VALID, "Valid Device LUID"),
    (CL_DEVICE_LUID, "Device LUID"),
    (CL_DEVICE_NODE_MASK, "Device Node Mask"),
    (CL_DEVICE_NUMERIC_VERSION, "Device Numeric Version"),
    (CL_DRIVER_VERSION, "Driver Version"),
    (CL_DEVICE_OPENCL_C_VERSION, "Device OpenCL C Version"),
    (CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, "Device OpenCL C Numeric Version"),
    (CL_DEVICE_OPENCL_C_ALL_VERSIONS, "Device OpenCL C all versions"),
    (CL_DEVICE_OPENCL_C_FEATURES, "Device OpenCL C features"),
    (CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, "Device C++ for OpenCL Numeric Version"),
    (CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "Latest conformance test passed"),
    (CL_DEVICE_TYPE, "Device Type"),
    (CL_DEVICE_BOARD_NAME_AMD, "Device Board Name (AMD)"),
    (CL_DEVICE_PCIE_ID_AMD, "Device PCI-e ID (AMD)"),
    (CL_DEVICE_TOPOLOGY_AMD, "Device Topology (AMD)"),
    (CL_DEVICE_PCI_BUS_INFO_KHR, "Device PCI bus info (KHR)"),
    (CL_DEVICE_PROFILE, "Device Profile"),
    (CL_DEVICE_AVAILABLE, "Device Available"),
    (CL_DEVICE_COMPILER_AVAILABLE, "Compiler Available"),
    (CL_DEVICE_LINKER_AVAILABLE, "Linker Available"),
    (CL_DEVICE_MAX_COMPUTE_UNITS, "Max compute units"),
    (CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD, "SIMD per compute unit (AMD)"),
    (CL_DEVICE_SIMD_WIDTH_AMD, "SIMD width (AMD)"),
    (CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD, "SIMD instruction width (AMD)"),
    (CL_DEVICE_MAX_CLOCK_FREQUENCY, "Max clock frequency"),
    (CL_DEVICE_IP_VERSION_INTEL, "Device IP (Intel)"),
    (CL_DEVICE_ID_INTEL, "Device ID (Intel)"),
    (CL_DEVICE_NUM_SLICES_INTEL, "Slices (Intel)"),
    (CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL, "Sub-slices per slice (Intel)"),
    (CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL, "EUs per sub-slice (Intel)"),
    (CL_DEVICE_NUM_THREADS_PER_EU_INTEL, "Threads per EU (Intel)"),
    (CL_DEVICE_FEATURE_CAPABILITIES_INTEL, "Feature capabilities (Intel)"),
    (CL_DEVICE_CORE_TEMPERATURE_ALTERA, "Core Temperature (Altera)"),
    (CL_DEVICE_PARTITION_MAX_SUB_DEVICES, "Max number of sub-devices"),
    (CL_DEVICE_PARTITION_PROPERTIES, "Supported partition types"),
    (CL_DEVICE_PARTITION_AFFINITY_DOMAIN, "Supported affinity domains"),
    (CL_DEVICE_PARTITION_TYPES_EXT, "Supported partition types (ext)"),
    (CL_DEVICE_AFFINITY_DOMAINS_EXT, "Supported affinity domains (ext)"),
    (CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, "Max work item dimensions"),
    (CL_DEVICE_MAX_WORK_ITEM_SIZES, "Max work item sizes"),
    (CL_DEVICE_MAX_WORK_GROUP_SIZE, "Max work group size"),
    (CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD, "Preferred work group size (AMD)"),
    (CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD, "Max work group size (AMD)"),
    (CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, "Preferred work group size multiple (device)"),
    (CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, "Preferred work group size multiple (kernel)"),
    (CL_DEVICE_WARP_SIZE_NV, "Warp size (NV)"),
    (CL_DEVICE_WAVEFRONT_WIDTH_AMD, "Wavefront width (AMD)"),
    (CL_DEVICE_MAX_NUM_SUB_GROUPS, "Max sub-groups per work group"),
    (CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR, "Max named sub-group barriers"),
    (CL_DEVICE_SUB_GROUP_SIZES_INTEL, "Sub-group sizes (Intel)"),
    (CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, "External memory handle types"),
    (
        CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR,
        "External memory assume linear img handle types",
    ),
    (CL_DEVICE_SEMAPHORE_TYPES_KHR, "Semaphore types"),
    (CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, "External semaphore import types"),
    (CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, "External semaphore export types"),
    (CL_DEVICE_GLOBAL_MEM_SIZE, "Global memory size"),
    (CL_DEVICE_GLOBAL_FREE_MEMORY_AMD, "Global free memory (AMD)"),
    (CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD, "Global memory channels (AMD)"),
    (CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD, "Global memory banks per channel (AMD)"),
    (CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD, "Global memory bank width (AMD)"),
    (CL_DEVICE_ERROR_CORRECTION_SUPPORT, "Error Correction support"),
    (CL_DEVICE_MAX_MEM_ALLOC_SIZE, "Max memory allocation"),
    (CL_DEVICE_HOST_UNIFIED_MEMORY, "Unified memory for Host and Device"),
    (CL_DEVICE_INTEGRATED_MEMORY_NV, "Integrated memory (NV)"),
    (CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, "Host USM capabilities (Intel)"),
    (CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, "Device USM capabilities (Intel)"),
    (CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, "Single-Device USM caps (Intel)"),
    (CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, "Cross-Device USM caps (Intel)"),
    (CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, "Shared System USM caps (Intel)"),
    (CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, "Minimum alignment for any data type"),
    (CL_DEVICE_MEM_BASE_ADDR_ALIGN, "Alignment of base address"),
    (CL_DEVICE_PAGE_SIZE_QCOM, "Page size (QCOM)"),
    (CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM, "External memory padding (QCOM)"),
    (CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, "Atomic memory capabilities"),
    (CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, "Atomic fence capabilities"),
    (CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, "Max size for global variable"),
    (CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, "Preferred total size of global vars"),
    (CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, "Global Memory cache type"),
    (CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, "Global Memory cache size"),
    (CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, "Global Memory cache line size"),
    (CL_DEVICE_IMAGE_SUPPORT, "Image support"),
    (CL_DEVICE_MAX_SAMPLERS, "Max number of samplers per kernel"),
    (CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, "Max size for 1D images from buffer"),
    (CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, "Max 1D or 2D image array size"),
    (CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, "Base address alignment for 2D image buffers"),
    (CL_DEVICE_IMAGE_PITCH_ALIGNMENT, "Pitch alignment for 2D image buffers"),
    (CL_DEVICE_MAX_READ_IMAGE_ARGS, "Max number of read image args"),
    (CL_DEVICE_MAX_WRITE_IMAGE_ARGS, "Max number of write image args"),
    (CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, "Max number of read/write image args"),
    (CL_DEVICE_PIPE_SUPPORT, "Pipe support"),
    (CL_DEVICE_MAX_PIPE_ARGS, "Max number of pipe args"),
    (CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, "Max active pipe reservations"),
    (CL_DEVICE_PIPE_MAX_PACKET_SIZE, "Max pipe packet size"),
    (CL_DEVICE_LOCAL_MEM_TYPE, "Local memory type"),
    (CL_DEVICE_LOCAL_MEM_SIZE, "Local memory size"),
    (CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD, "Local memory size per CU (AMD)"),
    (CL_DEVICE_LOCAL_MEM_BANKS_AMD, "Local memory banks (AMD)"),
    (CL_DEVICE_REGISTERS_PER_BLOCK_NV, "Registers per block (NV)"),
    (CL_DEVICE_MAX_CONSTANT_ARGS, "Max number of constant args"),
    (CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, "Max constant buffer size"),
    (CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD, "Preferred constant buffer size (AMD)"),
    (CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, "Generic address space support"),
    (CL_DEVICE_MAX_PARAMETER_SIZE, "Max size of kernel argument"),
    (CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT, "Max number of atomic counters"),
    (CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, "Device enqueue capabilities"),
    (CL_DEVICE_MAX_ON_DEVICE_QUEUES, "Max queues on device"),
    (CL_DEVICE_MAX_ON_DEVICE_EVENTS, "Max events on device"),
    (CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR, "Command buffer capabilities"),
    (CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR, "Mutable dispatch capabilities"),
    (CL_DEVICE_TERMINATE_CAPABILITY_KHR_1x, "Terminate capability (1.2 define)"),
    (CL_DEVICE_TERMINATE_CAPABILITY_KHR, "Terminate capability (2.x and later)"),
    (CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM, "Controlled termination caps. (ARM)"),
    (CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, "Prefer user sync for interop"),
    (CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL, "Number of simultaneous interops (Intel)"),
    (CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL, "Simultaneous interops"),
    (CL_DEVICE_NUM_P2P_DEVICES_AMD, "Number of P2P devices (AMD)"),
    (CL_DEVICE_P2P_DEVICES_AMD, "P2P devices (AMD)"),
    (CL_DEVICE_PROFILING_TIMER_RESOLUTION, "Profiling timer resolution"),
    (CL_DEVICE_PROFILING_TIMER_OFFSET_AMD, "Profiling timer offset since Epoch (AMD)"),
    (CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, "Non-uniform work-groups"),
    (CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, "Work-group collective functions"),
    (CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, "Sub-group independent forward progress"),
    (CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD, "Thread trace supported (AMD)"),
    (CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, "Kernel execution timeout (NV)"),
    (CL_DEVICE_GPU_OVERLAP_NV, "Concurrent copy and kernel execution (NV)"),
    (CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV, "Number of async copy engines"),
    (CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD, "Number of async queues (AMD)"),
    (CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD, "Max real-time compute queues (AMD)"),
    (CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD, "Max real-time compute units (AMD)"),
    (CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM, "Scheduling controls (ARM)"),
    (CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM, "Supported reg allocs (ARM)"),
    (CL_DEVICE_MAX_WARP_COUNT_ARM, "Max warps/CU (ARM)"),
    (CL_DEVICE_IL_VERSION, "IL version"),
    (CL_DEVICE_ILS_WITH_VERSION, "ILs with version"),
    (CL_DEVICE_SPIR_VERSIONS, "SPIR versions"),
    (CL_DEVICE_PRINTF_BUFFER_SIZE, "printf() buffer size"),
    (CL_DEVICE_BUILT_IN_KERNELS, "Built-in kernels"),
    (CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, "Built-in kernels with version"),
    (CL_DEVICE_ME_VERSION_INTEL, "Motion Estimation accelerator version (Intel)"),
    (CL_DEVICE_AVC_ME_VERSION_INTEL, "Device-side AVC Motion Estimation version"),
    (CL_DEVICE_AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL, "Supports texture sampler use"),
    (CL_DEVICE_AVC_ME_SUPPORTS_PREEMPTION_INTEL, "Supports preemption"),
];

/// As older releases spelled them.
const OLD_VALUES: &[(Prop, &str)] = &[
    (CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "Latest comfornace test passed"),
    (CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, "Preferred work group size multiple"),
    (CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, "Global Memory cache line"),
    (CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD, "Local memory syze per CU (AMD)"),
    (CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM, "Externa memory padding (QCOM)"),
];

const OTHERS: &[(Meaning, &str)] = &[
    (PlatformCount, "Number of platforms"),
    (DeviceCount, "Number of devices"),
    (OfflineDeviceCount, "Number of offline devices (AMD)"),
    (Split(CL_DEVICE_PCI_BUS_ID_NV, nvidia_topology), "Device Topology (NV)"),
    (Split(CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM, core_ids), "Available core IDs (ARM)"),
    (Split(CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM, core_ids), "Available core IDs"),
    (Split(CL_DEVICE_JOB_SLOTS_ARM, job_slots), "Available job slots (ARM)"),
    (Split(CL_DEVICE_ADDRESS_BITS, architecture), "Address bits"),
    (Split(CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL, planar_height), "Max planar YUV image size"),
    (
        Numbers(&[CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV]),
        "Compute Capability (NV)",
    ),
    (
        Numbers(&[CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV]),
        "NVIDIA Compute Capability",
    ),
    (Numbers(&[CL_DEVICE_GFXIP_MAJOR_AMD, CL_DEVICE_GFXIP_MINOR_AMD]), "Graphics IP (AMD)"),
    (Numbers(&[CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT]), "Max 2D image size"),
    (
        Numbers(&[CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH]),
        "Max 3D image size",
    ),
    (Value(CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL), "Device queue families"),
    (Group(CL_DEVICE_PARTITION_MAX_SUB_DEVICES), "Device Partition"),
    (Group(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR), "Preferred / native vector sizes"),
    (Group(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT), "Preferred alignment for atomics"),
    (Group(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL), "Unified Shared Memory (USM)"),
    // Printed for the extension, without a look at the queue's bits.
    (Nothing, "Local thread execution (Intel)"),
    (End, "NULL platform behavior"),
    (End, "ICD loader properties"),
    (End, "NOTE: your OpenCL library"),
    (TrialContext, "clCreateContextFromType(NULL,"),
    (Loader(LoaderField::Name), "ICD loader Name"),
    (Loader(LoaderField::Vendor), "ICD loader Vendor"),
    (Loader(LoaderField::Version), "ICD loader Version"),
    (Loader(LoaderField::OpenClVersion), "ICD loader Profile"),
];

const VECTOR_WIDTHS: &[(Meaning, &str)] = &[
    (Numbers(&[CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR]), "char"),
    (Numbers(&[CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT]), "short"),
    (Numbers(&[CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT]), "int"),
    (Numbers(&[CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG]), "long"),
    (Numbers(&[CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF]), "half"),
    (Numbers(&[CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT]), "float"),
    (Numbers(&[CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE]), "double"),
];

const ATOMIC_ALIGNMENTS: &[(Meaning, &str)] = &[
    (Value(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT), "SVM"),
    (Value(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT), "Global"),
    (Value(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT), "Local"),
];

const DEVICE_QUEUE_SIZES: &[(Meaning, &str)] = &[
    (Value(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE), "Preferred size"),
    (Value(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE), "Max size"),
];

const FLOAT_ATOMIC_HEADINGS: &[(Prop, &str)] = &[
    (CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, "Half-precision Floating-point atomic capabilities"),
    (CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT, "Single-precision Floating-point atomic capabilities"),
    (CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, "Double-precision Floating-point atomic capabilities"),
];

/// clinfo fills these rows from other bits than they name.
const WRONG_FLOAT_ATOMIC_ROWS: &[(Meaning, &str)] = &[
    (Nothing, "Unknown bit"),
    (Nothing, "Local Load/Store"),
    (Nothing, "Local Add"),
    (Nothing, "Local Min/Max"),
];

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let vocabulary = Vocabulary::default()
        .values(VALUES)
        .values(OLD_VALUES)
        .others(OTHERS)
        .under(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, VECTOR_WIDTHS)
        .under(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, ATOMIC_ALIGNMENTS)
        .under(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, DEVICE_QUEUE_SIZES)
        .flag_sets(
            &[
                (CL_DEVICE_HALF_FP_CONFIG, "Half-precision Floating-point support"),
                (CL_DEVICE_SINGLE_FP_CONFIG, "Single-precision Floating-point support"),
                (CL_DEVICE_DOUBLE_FP_CONFIG, "Double-precision Floating-point support"),
            ],
            &[
                (CL_FP_DENORM, "Denormals"),
                (CL_FP_INF_NAN, "Infinity and NANs"),
                (CL_FP_ROUND_TO_NEAREST, "Round to nearest"),
                (CL_FP_ROUND_TO_ZERO, "Round to zero"),
                (CL_FP_ROUND_TO_INF, "Round to infinity"),
                (CL_FP_FMA, "IEEE754-2008 fused multiply-add"),
                (CL_FP_SOFT_FLOAT, "Support is emulated in software"),
                (CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, "Correctly-rounded divide and sqrt operations"),
            ],
        )
        .flag_sets(
            &[
                (Prop::CL_DEVICE_SVM_CAPABILITIES, "Shared Virtual Memory (SVM) capabilities"),
                (CL_DEVICE_SVM_CAPABILITIES_ARM, "Shared Virtual Memory (SVM) capabilities (ARM)"),
            ],
            &[
                (CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "Coarse-grained buffer sharing"),
                (CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "Fine-grained buffer sharing"),
                (CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, "Fine-grained system sharing"),
                (CL_DEVICE_SVM_ATOMICS, "Atomics"),
            ],
        )
        .flag_sets(
            &[
                (CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, "Queue properties"),
                (CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, "Queue properties (on host)"),
                (CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, "Queue properties (on device)"),
                (
                    CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR,
                    "Required queue properties for command buffer",
                ),
                (
                    CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR,
                    "Supported queue properties for command buffer",
                ),
            ],
            &[
                (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, "Out-of-order execution"),
                (CL_QUEUE_PROFILING_ENABLE, "Profiling"),
            ],
        )
        .flag_sets(
            &[(CL_DEVICE_EXECUTION_CAPABILITIES, "Execution capabilities")],
            &[(CL_EXEC_KERNEL, "Run OpenCL kernels"), (CL_EXEC_NATIVE_KERNEL, "Run native kernels")],
        )
        .flag_sets(
            FLOAT_ATOMIC_HEADINGS,
            &[
                (CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT, "Global Load/Store"),
                (CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT, "Global Add"),
                (CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT, "Global Min/Max"),
            ],
        );
    FLOAT_ATOMIC_HEADINGS
        .iter()
        .fold(vocabulary, |vocabulary, (prop, _)| vocabulary.under(*prop, WRONG_FLOAT_ATOMIC_ROWS))
});

pub fn read(text: &str, progress: &Progress) -> Option<Profile> {
    let layout = Layout::Fixed { first: CL_DEVICE_NAME, lists_span_lines: true };
    let read = assemble(text, layout, find, progress);
    let platforms = read.profile.platforms.iter().map(|platform| &platform.properties);
    let records = platforms.chain(read.profile.devices().map(|located| &located.device.properties));
    let values: usize = records.map(|record| record.iter().count()).sum();
    // A sentence may start with a label, but has no column of values after it.
    let in_columns = || values > 0 && (text.contains("Name   ") || text.contains("Version   "));
    (values >= 3 || read.explains_absence || in_columns()).then_some(read.profile)
}

fn find(text: &str, place: Place) -> Option<Found> {
    const FAMILIES: Prop = CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL;
    let found = VOCABULARY.find(text, place.section)?;
    match found.meaning {
        // Other printers use the same words with a colon.
        _ if text[found.length..].trim_ascii_start().starts_with([':', '=']) => None,
        // Each queue family has a row of this name, which is part of their list.
        Heading(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) if place.section == Some(FAMILIES) => None,
        Value(FAMILIES) => Some(Found { section: Some(FAMILIES), ..found }),
        _ => Some(found),
    }
}

type Parts<'a> = Option<(Vec<(Prop, profile::Value)>, &'a str)>;

fn number(prop: Prop, number: impl Into<u64>) -> (Prop, profile::Value) {
    (prop, profile::Value::Int(number.into()))
}

/// `64, Little-Endian`.
fn architecture(text: &str) -> Parts<'_> {
    let (bits, rest) = values::numbers(text, &[',']);
    let mut parts = vec![number(CL_DEVICE_ADDRESS_BITS, *bits.first()?)];
    let order = [("Little-Endian", true), ("Big-Endian", false)]
        .into_iter()
        .find_map(|(word, is_little)| Some((is_little, rest.strip_prefix(word)?)));
    parts.extend(order.map(|(is_little, _)| (CL_DEVICE_ENDIAN_LITTLE, profile::Value::Bool(is_little))));
    Some((parts, order.map_or(rest, |(_, rest)| rest)))
}

/// The width before the `x` is that of plain 2D images, by a slip in clinfo.
fn planar_height(text: &str) -> Parts<'_> {
    let (sizes, rest) = values::numbers(text, &['x']);
    Some((
        vec![number(CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL, *sizes.get(1)?)],
        rest.trim_start_matches("pixels"),
    ))
}

fn nvidia_topology(text: &str) -> Parts<'_> {
    let (address, rest) = values::pci_address(text)?;
    let slot = u64::from(address.device) << 3 | u64::from(address.function);
    let mut parts =
        vec![number(CL_DEVICE_PCI_BUS_ID_NV, address.bus), number(CL_DEVICE_PCI_SLOT_ID_NV, slot)];
    let has_domain = text[..text.len() - rest.len()].matches(':').count() == 2;
    parts.extend(has_domain.then(|| number(CL_DEVICE_PCI_DOMAIN_ID_NV, address.domain)));
    Some((parts, rest))
}

fn core_ids(text: &str) -> Parts<'_> {
    bit_ranges(text).map(|(mask, rest)| (vec![number(CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM, mask)], rest))
}

fn job_slots(text: &str) -> Parts<'_> {
    bit_ranges(text).and_then(|(mask, rest)| {
        Some((vec![number(CL_DEVICE_JOB_SLOTS_ARM, u32::try_from(mask).ok()?)], rest))
    })
}

/// The mask for `0-3, 16, 18`.
fn bit_ranges(mut text: &str) -> Option<(u64, &str)> {
    let mut mask = 0u64;
    loop {
        let (first, rest) = first_word(text);
        let (last, rest) = rest.strip_prefix('-').map_or((first, rest), first_word);
        for bit in first.parse::<u32>().ok()?..=last.parse().ok()? {
            mask |= 1u64.checked_shl(bit)?;
        }
        match rest.strip_prefix(',') {
            Some(more) => text = more.trim_start(),
            None => return Some((mask, rest)),
        }
    }
}
