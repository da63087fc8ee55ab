//! Names for the bits and constants that queries return.

#[derive(Debug)]
pub struct Named {
    pub value: u64,
    pub name: &'static str,
    pub label: &'static str,
}

#[derive(Debug)]
pub struct Names(pub &'static [Named]);

impl Names {
    pub fn get(&self, value: u64) -> Option<&'static Named> {
        self.0.iter().find(|named| named.value == value)
    }

    /// The registry name, or hex for a value that has none.
    pub fn name(&self, value: u64) -> String {
        self.get(value).map_or_else(|| format!("{value:#x}"), |named| named.name.to_owned())
    }

    pub fn label(&self, value: u64) -> String {
        self.get(value).map_or_else(|| format!("{value:#x}"), |named| named.label.to_owned())
    }

    /// Reads a registry name (with any vendor suffix), a label or a number.
    pub fn parse(&self, text: &str) -> Option<u64> {
        let text = text.trim();
        let exact =
            |named: &&Named| named.name.eq_ignore_ascii_case(text) || named.label.eq_ignore_ascii_case(text);
        let promoted = |named: &&Named| without_suffix(named.name).eq_ignore_ascii_case(without_suffix(text));
        let named = self.0.iter().find(exact).or_else(|| self.0.iter().find(promoted));
        named.map(|named| named.value).or_else(|| crate::text::parse_integer(text))
    }

    /// Every bit that has a name.
    pub fn mask(&self) -> u64 {
        self.0.iter().fold(0, |mask, named| mask | named.value)
    }

    /// The named bits of `bits` one by one, then all the others together.
    pub fn split(&self, bits: u64) -> impl Iterator<Item = u64> + use<> {
        let unnamed = bits & !self.mask();
        let named = self.0.iter().map(|named| named.value).filter(move |bit| bits & bit != 0);
        named.chain((unnamed != 0).then_some(unnamed))
    }
}

fn without_suffix(name: &str) -> &str {
    ["_KHR", "_EXT", "_ARM", "_INTEL"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
}

/// Defines each table, and a constant for each entry.
macro_rules! tables {
    ($($table:ident { $($name:ident = $value:expr, $label:literal;)+ })+) => {
        $(
            $(#[allow(non_upper_case_globals)] pub const $name: u64 = $value;)+
            pub static $table: Names =
                Names(&[$(Named { value: $name, name: stringify!($name), label: $label }),+]);
        )+
    };
}

tables! {
    DEVICE_TYPES {
        CL_DEVICE_TYPE_DEFAULT = 1 << 0, "default";
        CL_DEVICE_TYPE_CPU = 1 << 1, "CPU";
        CL_DEVICE_TYPE_GPU = 1 << 2, "GPU";
        CL_DEVICE_TYPE_ACCELERATOR = 1 << 3, "accelerator";
        CL_DEVICE_TYPE_CUSTOM = 1 << 4, "custom";
    }
    FP_CONFIG {
        CL_FP_DENORM = 1 << 0, "denormals";
        CL_FP_INF_NAN = 1 << 1, "infinity and NaN";
        CL_FP_ROUND_TO_NEAREST = 1 << 2, "round to nearest";
        CL_FP_ROUND_TO_ZERO = 1 << 3, "round to zero";
        CL_FP_ROUND_TO_INF = 1 << 4, "round to infinity";
        CL_FP_FMA = 1 << 5, "fused multiply-add";
        CL_FP_SOFT_FLOAT = 1 << 6, "emulated";
        CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7, "exact divide and sqrt";
    }
    CACHE_TYPES {
        CL_NONE = 0, "None";
        CL_READ_ONLY_CACHE = 1, "Read-only";
        CL_READ_WRITE_CACHE = 2, "Read and write";
    }
    EXECUTION {
        CL_EXEC_KERNEL = 1 << 0, "OpenCL kernels";
        CL_EXEC_NATIVE_KERNEL = 1 << 1, "native kernels";
    }
    QUEUE_PROPERTIES {
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE = 1 << 0, "out-of-order";
        CL_QUEUE_PROFILING_ENABLE = 1 << 1, "profiling";
        CL_QUEUE_ON_DEVICE = 1 << 2, "on device";
        CL_QUEUE_ON_DEVICE_DEFAULT = 1 << 3, "device default";
        CL_QUEUE_NO_SYNC_OPERATIONS_INTEL = 1 << 29, "no sync operations";
        CL_QUEUE_THREAD_LOCAL_EXEC_ENABLE_INTEL = 1 << 31, "thread-local";
    }
    PARTITION_TYPES {
        CL_DEVICE_PARTITION_EQUALLY = 0x1086, "equally";
        CL_DEVICE_PARTITION_BY_COUNTS = 0x1087, "by counts";
        CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN = 0x1088, "by affinity domain";
        CL_DEVICE_PARTITION_BY_NAMES_INTEL = 0x4052, "by names";
    }
    AFFINITY_DOMAINS {
        CL_DEVICE_AFFINITY_DOMAIN_NUMA = 1 << 0, "NUMA";
        CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE = 1 << 1, "L4 cache";
        CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE = 1 << 2, "L3 cache";
        CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE = 1 << 3, "L2 cache";
        CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE = 1 << 4, "L1 cache";
        CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE = 1 << 5, "next partitionable";
    }
    FISSION_TYPES {
        CL_DEVICE_PARTITION_EQUALLY_EXT = 0x4050, "equally";
        CL_DEVICE_PARTITION_BY_COUNTS_EXT = 0x4051, "by counts";
        CL_DEVICE_PARTITION_BY_NAMES_EXT = 0x4052, "by names";
        CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT = 0x4053, "by affinity domain";
    }
    FISSION_DOMAINS {
        CL_AFFINITY_DOMAIN_L1_CACHE_EXT = 0x1, "L1 cache";
        CL_AFFINITY_DOMAIN_L2_CACHE_EXT = 0x2, "L2 cache";
        CL_AFFINITY_DOMAIN_L3_CACHE_EXT = 0x3, "L3 cache";
        CL_AFFINITY_DOMAIN_L4_CACHE_EXT = 0x4, "L4 cache";
        CL_AFFINITY_DOMAIN_NUMA_EXT = 0x10, "NUMA";
        CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT = 0x100, "next fissionable";
    }
    SVM {
        CL_DEVICE_SVM_COARSE_GRAIN_BUFFER = 1 << 0, "coarse";
        CL_DEVICE_SVM_FINE_GRAIN_BUFFER = 1 << 1, "fine";
        CL_DEVICE_SVM_FINE_GRAIN_SYSTEM = 1 << 2, "system";
        CL_DEVICE_SVM_ATOMICS = 1 << 3, "atomics";
    }
    ATOMICS {
        CL_DEVICE_ATOMIC_ORDER_RELAXED = 1 << 0, "relaxed";
        CL_DEVICE_ATOMIC_ORDER_ACQ_REL = 1 << 1, "acquire/release";
        CL_DEVICE_ATOMIC_ORDER_SEQ_CST = 1 << 2, "sequential";
        CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM = 1 << 3, "work-item scope";
        CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP = 1 << 4, "work-group scope";
        CL_DEVICE_ATOMIC_SCOPE_DEVICE = 1 << 5, "device scope";
        CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES = 1 << 6, "all-devices scope";
    }
    FLOAT_ATOMICS {
        CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT = 1 << 0, "global load/store";
        CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT = 1 << 1, "global add";
        CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT = 1 << 2, "global min/max";
        CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT = 1 << 16, "local load/store";
        CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT = 1 << 17, "local add";
        CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT = 1 << 18, "local min/max";
    }
    DEVICE_ENQUEUE {
        CL_DEVICE_QUEUE_SUPPORTED = 1 << 0, "supported";
        CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT = 1 << 1, "replaceable default queue";
    }
    DOT_INPUTS {
        CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED = 1 << 0, "packed 4×8-bit";
        CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT = 1 << 1, "4×8-bit";
    }
    DOT_ACCELERATION {
        signed_accelerated = 1 << 0, "signed";
        unsigned_accelerated = 1 << 1, "unsigned";
        mixed_signedness_accelerated = 1 << 2, "mixed";
        accumulating_saturating_signed_accelerated = 1 << 3, "saturating signed";
        accumulating_saturating_unsigned_accelerated = 1 << 4, "saturating unsigned";
        accumulating_saturating_mixed_signedness_accelerated = 1 << 5, "saturating mixed";
    }
    KERNEL_CLOCKS {
        CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR = 1 << 0, "device";
        CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR = 1 << 1, "work-group";
        CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR = 1 << 2, "sub-group";
    }
    COMMAND_BUFFERS {
        CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR = 1 << 0, "kernel printf";
        CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR = 1 << 1, "device-side enqueue";
        CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR = 1 << 2, "simultaneous use";
        CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR = 1 << 4, "multiple queues";
    }
    PLATFORM_COMMAND_BUFFERS {
        CL_COMMAND_BUFFER_PLATFORM_UNIVERSAL_SYNC_KHR = 1 << 0, "universal sync";
        CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR = 1 << 1, "remap queues";
        CL_COMMAND_BUFFER_PLATFORM_AUTOMATIC_REMAP_KHR = 1 << 2, "automatic remap";
    }
    MUTABLE_DISPATCH {
        CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR = 1 << 0, "global offset";
        CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR = 1 << 1, "global size";
        CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR = 1 << 2, "local size";
        CL_MUTABLE_DISPATCH_ARGUMENTS_KHR = 1 << 3, "arguments";
        CL_MUTABLE_DISPATCH_EXEC_INFO_KHR = 1 << 4, "exec info";
    }
    TERMINATION {
        CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR = 1 << 0, "context";
    }
    ARM_TERMINATION {
        CL_DEVICE_CONTROLLED_TERMINATION_SUCCESS_ARM = 1 << 0, "with success";
        CL_DEVICE_CONTROLLED_TERMINATION_FAILURE_ARM = 1 << 1, "with failure";
        CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM = 1 << 2, "reason query";
    }
    SEMAPHORE_TYPES {
        CL_SEMAPHORE_TYPE_BINARY_KHR = 1, "binary";
    }
    SEMAPHORE_HANDLES {
        CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR = 0x2055, "opaque FD";
        CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR = 0x2056, "opaque Win32";
        CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR = 0x2057, "opaque Win32 KMT";
        CL_SEMAPHORE_HANDLE_SYNC_FD_KHR = 0x2058, "sync FD";
        CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR = 0x2059, "D3D12 fence";
        CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_NAME_KHR = 0x2068, "named Win32";
    }
    MEMORY_HANDLES {
        CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR = 0x2060, "opaque FD";
        CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR = 0x2061, "opaque Win32";
        CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR = 0x2062, "opaque Win32 KMT";
        CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR = 0x2067, "DMA buffer";
        CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_NAME_KHR = 0x2069, "named Win32";
        CL_EXTERNAL_MEMORY_HANDLE_ANDROID_HARDWARE_BUFFER_KHR = 0x2070, "Android hardware buffer";
    }
    INTEL_USM {
        CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL = 1 << 0, "access";
        CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL = 1 << 1, "atomic";
        CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL = 1 << 2, "concurrent";
        CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL = 1 << 3, "concurrent atomic";
    }
    INTEL_FEATURES {
        CL_DEVICE_FEATURE_FLAG_DP4A_INTEL = 1 << 0, "DP4A";
        CL_DEVICE_FEATURE_FLAG_DPAS_INTEL = 1 << 1, "DPAS";
    }
    INTEL_QUEUE_CAPABILITIES {
        CL_QUEUE_CAPABILITY_CREATE_SINGLE_QUEUE_EVENTS_INTEL = 1 << 0, "single-queue events";
        CL_QUEUE_CAPABILITY_CREATE_CROSS_QUEUE_EVENTS_INTEL = 1 << 1, "cross-queue events";
        CL_QUEUE_CAPABILITY_SINGLE_QUEUE_EVENT_WAIT_LIST_INTEL = 1 << 2, "single-queue waits";
        CL_QUEUE_CAPABILITY_CROSS_QUEUE_EVENT_WAIT_LIST_INTEL = 1 << 3, "cross-queue waits";
        CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_INTEL = 1 << 8, "transfer buffer";
        CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_RECT_INTEL = 1 << 9, "transfer rectangle";
        CL_QUEUE_CAPABILITY_MAP_BUFFER_INTEL = 1 << 10, "map buffer";
        CL_QUEUE_CAPABILITY_FILL_BUFFER_INTEL = 1 << 11, "fill buffer";
        CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_INTEL = 1 << 12, "transfer image";
        CL_QUEUE_CAPABILITY_MAP_IMAGE_INTEL = 1 << 13, "map image";
        CL_QUEUE_CAPABILITY_FILL_IMAGE_INTEL = 1 << 14, "fill image";
        CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_IMAGE_INTEL = 1 << 15, "buffer to image";
        CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_BUFFER_INTEL = 1 << 16, "image to buffer";
        CL_QUEUE_CAPABILITY_MARKER_INTEL = 1 << 24, "markers";
        CL_QUEUE_CAPABILITY_BARRIER_INTEL = 1 << 25, "barriers";
        CL_QUEUE_CAPABILITY_KERNEL_INTEL = 1 << 26, "kernels";
    }
    ARM_SCHEDULING {
        CL_DEVICE_SCHEDULING_KERNEL_BATCHING_ARM = 1 << 0, "kernel batching";
        CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_ARM = 1 << 1, "work-group batch size";
        CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM = 1 << 2, "batch size modifier";
        CL_DEVICE_SCHEDULING_DEFERRED_FLUSH_ARM = 1 << 3, "deferred flush";
        CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM = 1 << 4, "register allocation";
        CL_DEVICE_SCHEDULING_WARP_THROTTLING_ARM = 1 << 5, "warp throttling";
        CL_DEVICE_SCHEDULING_COMPUTE_UNIT_BATCH_QUEUE_SIZE_ARM = 1 << 6, "batch queue size";
        CL_DEVICE_SCHEDULING_COMPUTE_UNIT_LIMIT_ARM = 1 << 7, "compute unit limit";
    }
    IMG_SCHEDULING {
        CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_LINEAR_ORDER_IMG = 1 << 0, "linear order";
        CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_MORTON_ORDER_IMG = 1 << 1, "Morton order";
        CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_TWOD_MORTON_ORDER_IMG = 1 << 2, "2D Morton order";
        CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_THREED_MORTON_ORDER_IMG = 1 << 3, "3D Morton order";
        CL_DEVICE_WORK_GROUP_ARBITRATION_ALGORITHM_TASK_DEMAND_IMG = 1 << 8, "on demand";
        CL_DEVICE_WORK_GROUP_ARBITRATION_ALGORITHM_ROUND_ROBIN_IMG = 1 << 9, "round robin";
        CL_DEVICE_WORK_GROUP_EXECUTE_COUNT_IMG = 1 << 10, "execute count";
    }
    IMG_MEMORY {
        CL_MEM_ALLOC_RELAX_REQUIREMENTS_IMG = 1 << 0, "relaxed requirements";
        CL_MEM_ALLOC_GPU_WRITE_COMBINE_IMG = 1 << 1, "write-combined";
        CL_MEM_ALLOC_GPU_CACHED_IMG = 1 << 2, "GPU cached";
        CL_MEM_ALLOC_CPU_LOCAL_IMG = 1 << 3, "CPU local";
        CL_MEM_ALLOC_GPU_LOCAL_IMG = 1 << 4, "GPU local";
        CL_MEM_ALLOC_GPU_PRIVATE_IMG = 1 << 5, "GPU private";
    }
    IMAGE_TYPES {
        CL_MEM_OBJECT_IMAGE2D = 0x10F1, "2D";
        CL_MEM_OBJECT_IMAGE3D = 0x10F2, "3D";
        CL_MEM_OBJECT_IMAGE2D_ARRAY = 0x10F3, "2D array";
        CL_MEM_OBJECT_IMAGE1D = 0x10F4, "1D";
        CL_MEM_OBJECT_IMAGE1D_ARRAY = 0x10F5, "1D array";
        CL_MEM_OBJECT_IMAGE1D_BUFFER = 0x10F6, "1D buffer";
    }
    IMAGE_ACCESS {
        CL_MEM_READ_ONLY = 1 << 2, "r";
        CL_MEM_WRITE_ONLY = 1 << 1, "w";
        CL_MEM_READ_WRITE = 1 << 0, "rw";
        CL_MEM_KERNEL_READ_AND_WRITE = 1 << 12, "krw";
    }
    CHANNEL_ORDERS {
        CL_R = 0x10B0, "R";
        CL_A = 0x10B1, "A";
        CL_RG = 0x10B2, "RG";
        CL_RA = 0x10B3, "RA";
        CL_RGB = 0x10B4, "RGB";
        CL_RGBA = 0x10B5, "RGBA";
        CL_BGRA = 0x10B6, "BGRA";
        CL_ARGB = 0x10B7, "ARGB";
        CL_INTENSITY = 0x10B8, "intensity";
        CL_LUMINANCE = 0x10B9, "luminance";
        CL_Rx = 0x10BA, "Rx";
        CL_RGx = 0x10BB, "RGx";
        CL_RGBx = 0x10BC, "RGBx";
        CL_DEPTH = 0x10BD, "depth";
        CL_DEPTH_STENCIL = 0x10BE, "depth+stencil";
        CL_sRGB = 0x10BF, "sRGB";
        CL_sRGBx = 0x10C0, "sRGBx";
        CL_sRGBA = 0x10C1, "sRGBA";
        CL_sBGRA = 0x10C2, "sBGRA";
        CL_ABGR = 0x10C3, "ABGR";
        CL_YUYV_INTEL = 0x4076, "YUYV";
        CL_UYVY_INTEL = 0x4077, "UYVY";
        CL_YVYU_INTEL = 0x4078, "YVYU";
        CL_VYUY_INTEL = 0x4079, "VYUY";
        CL_NV21_IMG = 0x40D0, "NV21";
        CL_YV12_IMG = 0x40D1, "YV12";
        CL_NV12_INTEL = 0x410E, "NV12";
    }
    CHANNEL_TYPES {
        CL_SNORM_INT8 = 0x10D0, "snorm 8";
        CL_SNORM_INT16 = 0x10D1, "snorm 16";
        CL_UNORM_INT8 = 0x10D2, "unorm 8";
        CL_UNORM_INT16 = 0x10D3, "unorm 16";
        CL_UNORM_SHORT_565 = 0x10D4, "unorm 565";
        CL_UNORM_SHORT_555 = 0x10D5, "unorm 555";
        CL_UNORM_INT_101010 = 0x10D6, "unorm 10·10·10";
        CL_SIGNED_INT8 = 0x10D7, "int 8";
        CL_SIGNED_INT16 = 0x10D8, "int 16";
        CL_SIGNED_INT32 = 0x10D9, "int 32";
        CL_UNSIGNED_INT8 = 0x10DA, "uint 8";
        CL_UNSIGNED_INT16 = 0x10DB, "uint 16";
        CL_UNSIGNED_INT32 = 0x10DC, "uint 32";
        CL_HALF_FLOAT = 0x10DD, "half";
        CL_FLOAT = 0x10DE, "float";
        CL_UNORM_INT24 = 0x10DF, "unorm 24";
        CL_UNORM_INT_101010_2 = 0x10E0, "unorm 10·10·10·2";
        CL_UNORM_INT10X6_EXT = 0x10E1, "unorm 10x6";
        CL_UNSIGNED_INT_RAW10_EXT = 0x10E3, "raw 10";
        CL_UNSIGNED_INT_RAW12_EXT = 0x10E4, "raw 12";
        CL_UNORM_INT_2_101010_EXT = 0x10E5, "unorm 2·10·10·10";
        CL_UNSIGNED_INT10X6_EXT = 0x10E6, "uint 10x6";
        CL_UNSIGNED_INT12X4_EXT = 0x10E7, "uint 12x4";
        CL_UNSIGNED_INT14X2_EXT = 0x10E8, "uint 14x2";
        CL_UNORM_INT12X4_EXT = 0x10E9, "unorm 12x4";
        CL_UNORM_INT14X2_EXT = 0x10EA, "unorm 14x2";
    }
}

// Written out because it shares `CL_NONE` with the cache types.
pub static LOCAL_MEMORY_TYPES: Names = Names(&[
    Named { value: CL_NONE, name: "CL_NONE", label: "None" },
    Named { value: 1, name: "CL_LOCAL", label: "Dedicated" },
    Named { value: 2, name: "CL_GLOBAL", label: "Part of global memory" },
]);
