//! What a kernel may lose, and the names by which source uses each.

use super::super::super::usage::Use;
use super::super::api::*;
use super::super::device::version;
use super::super::machine::Device;

/// Starts each name that stands in for one which is gone. It shows in the build log, and says why.
pub const MISSING: &str = "__clscope_device_has_no_";
/// Takes the place of `cl_khr_fp16` in a pragma, and is as long.
pub const NO_HALF: &str = "cl_off_fp16";

/// Before a function's name, the macro that leaves the program's own definition of it alone.
pub const KEEP: &str = "__CLSCOPE_KEEP_";

pub struct Capability {
    /// Follows [`MISSING`].
    pub key: &'static str,
    /// Completes "it asked for …".
    pub words: &'static str,
    /// The extensions and features that announce it. The first names it in a refusal.
    pub macros: &'static [&'static str],
    /// A `#` stands for each vector width, and for none.
    types: &'static [&'static str],
    functions: &'static [&'static str],
    /// Functions that keep their 32-bit forms, each with its parameters.
    narrowed: &'static [(&'static str, &'static str)],
    /// Starts the names of its limits, such as `DBL_MAX`.
    constants: Option<&'static str>,
    /// A query that is 0 on a device without it.
    switch: Option<u32>,
    /// The label of clscope's badge for it.
    badge: Option<&'static str>,
    is_core_in_version_2: bool,
}

const NONE: Capability = Capability {
    key: "",
    words: "",
    macros: &[],
    types: &[],
    functions: &[],
    narrowed: &[],
    constants: None,
    switch: None,
    badge: None,
    is_core_in_version_2: false,
};

pub const FP64: &str = "fp64";
pub const FP16: &str = "fp16";

/// They name no order and no scope, and so have the sequential order and the device's scope.
const IMPLICIT_ATOMICS: &[&str] = &[
    "atomic_load",
    "atomic_store",
    "atomic_exchange",
    "atomic_compare_exchange_strong",
    "atomic_compare_exchange_weak",
    "atomic_fetch_add",
    "atomic_fetch_sub",
    "atomic_fetch_or",
    "atomic_fetch_xor",
    "atomic_fetch_and",
    "atomic_fetch_min",
    "atomic_fetch_max",
    "atomic_flag_test_and_set",
    "atomic_flag_clear",
];

pub static CAPABILITIES: [Capability; 14] = [
    Capability {
        key: FP64,
        words: "double precision",
        macros: &["cl_khr_fp64", "cl_amd_fp64", "__opencl_c_fp64"],
        types: &["double#", "atomic_double"],
        functions: &[
            "convert_double#",
            "convert_double#_rte",
            "convert_double#_rtz",
            "convert_double#_rtp",
            "convert_double#_rtn",
            "as_double#",
        ],
        constants: Some("DBL"),
        switch: Some(CL_DEVICE_DOUBLE_FP_CONFIG),
        badge: Some("FP64"),
        ..NONE
    },
    Capability {
        key: FP16,
        words: "half-precision arithmetic",
        macros: &["cl_khr_fp16", "__opencl_c_fp16"],
        // A plain `half` stays, since any device can store one.
        types: &["half2", "half3", "half4", "half8", "half16"],
        functions: &["convert_half#", "as_half#", "read_imageh", "write_imageh"],
        constants: Some("HALF"),
        switch: Some(CL_DEVICE_HALF_FP_CONFIG),
        badge: Some("FP16"),
        ..NONE
    },
    Capability {
        key: "images",
        words: "images in a kernel",
        macros: &[
            "__IMAGE_SUPPORT__",
            "__opencl_c_images",
            "__opencl_c_read_write_images",
            "__opencl_c_3d_image_writes",
        ],
        types: &[
            "image1d_t",
            "image1d_array_t",
            "image1d_buffer_t",
            "image2d_t",
            "image2d_array_t",
            "image3d_t",
            "sampler_t",
        ],
        switch: Some(CL_DEVICE_IMAGE_SUPPORT),
        badge: Some("Images"),
        ..NONE
    },
    Capability {
        key: "int64_base_atomics",
        words: "64-bit atomics",
        macros: &["cl_khr_int64_base_atomics"],
        types: &["atomic_long", "atomic_ulong"],
        narrowed: &[
            ("add", "p, v"),
            ("sub", "p, v"),
            ("xchg", "p, v"),
            ("inc", "p"),
            ("dec", "p"),
            ("cmpxchg", "p, c, v"),
        ],
        badge: Some("64-bit atomics"),
        ..NONE
    },
    Capability {
        key: "int64_extended_atomics",
        words: "a 64-bit atomic minimum, maximum or bit operation",
        macros: &["cl_khr_int64_extended_atomics"],
        narrowed: &[("min", "p, v"), ("max", "p, v"), ("and", "p, v"), ("or", "p, v"), ("xor", "p, v")],
        ..NONE
    },
    Capability {
        key: "sequential_atomics",
        words: "sequentially consistent atomics",
        macros: &["__opencl_c_atomic_order_seq_cst"],
        types: &["memory_order_seq_cst"],
        functions: IMPLICIT_ATOMICS,
        badge: Some("Sequential atomics"),
        is_core_in_version_2: true,
        ..NONE
    },
    Capability {
        key: "device_wide_atomics",
        words: "atomics across work-groups",
        macros: &["__opencl_c_atomic_scope_device"],
        types: &["memory_scope_device"],
        functions: IMPLICIT_ATOMICS,
        badge: Some("Device-wide atomics"),
        is_core_in_version_2: true,
        ..NONE
    },
    Capability {
        key: "sub_groups",
        words: "sub-group functions",
        macros: &["cl_khr_subgroups", "cl_intel_subgroups", "__opencl_c_subgroups"],
        functions: &[
            "get_sub_group_size",
            "get_max_sub_group_size",
            "get_num_sub_groups",
            "get_sub_group_id",
            "get_sub_group_local_id",
            "sub_group_barrier",
            "sub_group_all",
            "sub_group_any",
            "sub_group_broadcast",
            "sub_group_reduce_add",
            "sub_group_reduce_min",
            "sub_group_reduce_max",
            "sub_group_scan_inclusive_add",
            "sub_group_scan_exclusive_add",
        ],
        switch: Some(CL_DEVICE_MAX_NUM_SUB_GROUPS),
        badge: Some("Sub-groups"),
        ..NONE
    },
    Capability {
        key: "sub_group_shuffles",
        words: "a sub-group shuffle",
        macros: &["cl_khr_subgroup_shuffle"],
        functions: &["sub_group_shuffle", "sub_group_shuffle_xor"],
        ..NONE
    },
    Capability {
        key: "sub_group_ballots",
        words: "a sub-group ballot",
        macros: &["cl_khr_subgroup_ballot"],
        functions: &["sub_group_ballot", "sub_group_broadcast_first", "sub_group_non_uniform_broadcast"],
        ..NONE
    },
    Capability {
        key: "work_group_functions",
        words: "work-group collective functions",
        macros: &["__opencl_c_work_group_collective_functions"],
        functions: &[
            "work_group_all",
            "work_group_any",
            "work_group_broadcast",
            "work_group_reduce_add",
            "work_group_reduce_min",
            "work_group_reduce_max",
            "work_group_scan_inclusive_add",
            "work_group_scan_exclusive_add",
        ],
        badge: Some("Work-group collectives"),
        is_core_in_version_2: true,
        ..NONE
    },
    Capability {
        key: "generic_address_space",
        words: "the generic address space",
        macros: &["__opencl_c_generic_address_space"],
        types: &["__generic"],
        functions: &["to_global", "to_local", "to_private", "get_fence"],
        badge: Some("Generic address space"),
        is_core_in_version_2: true,
        ..NONE
    },
    Capability {
        key: "pipes",
        words: "pipes in a kernel",
        macros: &["__opencl_c_pipes"],
        functions: &["read_pipe", "write_pipe", "reserve_read_pipe", "reserve_write_pipe"],
        badge: Some("Pipes"),
        is_core_in_version_2: true,
        ..NONE
    },
    Capability {
        key: "device_enqueue",
        words: "a kernel that enqueues kernels",
        macros: &["__opencl_c_device_enqueue"],
        functions: &["enqueue_kernel", "get_default_queue"],
        badge: Some("Device enqueue"),
        is_core_in_version_2: true,
        ..NONE
    },
];

fn spelled_out(names: &'static [&str]) -> impl Iterator<Item = String> {
    names.iter().flat_map(|name| {
        let widths: &[&str] = if name.contains('#') { &["", "2", "3", "4", "8", "16"] } else { &[""] };
        widths.iter().map(|width| name.replace('#', width))
    })
}

impl Capability {
    /// `macros` are the device's extensions and features.
    fn is_in(&self, macros: &[String], version: Option<u32>, switch: impl Fn(u32) -> Option<u64>) -> bool {
        let is_announced = self.macros.iter().any(|own| macros.iter().any(|name| name == own));
        match self.switch {
            Some(code @ CL_DEVICE_IMAGE_SUPPORT) => switch(code) > Some(0),
            Some(code @ CL_DEVICE_MAX_NUM_SUB_GROUPS) => is_announced || switch(code) > Some(0),
            _ => is_announced || self.is_core_in_version_2 && version == Some(2),
        }
    }

    pub fn is_seen_on(&self, device: &Device) -> bool {
        let version = device.seen_text(CL_DEVICE_VERSION).and_then(|text| version(&text));
        self.is_in(&device.macros(Device::seen), version.map(|it| it.0), |code| device.seen_integer(code))
            && self.switch.is_none_or(|code| device.lowered(code) != Some(0))
    }

    pub fn is_really_on(&self, device: &Device) -> bool {
        // Some compilers take `half` though their device does not list it.
        if self.key == FP16 && device.answers.get(CL_DEVICE_EXTENSIONS).is_some() {
            return true;
        }
        let version = device.real_text(CL_DEVICE_VERSION).and_then(|text| version(&text));
        self.is_in(&device.macros(Device::real), version.map(|it| it.0), |code| device.real_integer(code))
    }

    pub fn constants(&self) -> impl Iterator<Item = String> {
        const LIMITS: [&str; 9] =
            ["DIG", "MANT_DIG", "MAX_10_EXP", "MAX_EXP", "MIN_10_EXP", "MIN_EXP", "MAX", "MIN", "EPSILON"];
        self.constants.into_iter().flat_map(|start| LIMITS.map(|limit| format!("{start}_{limit}")))
    }

    /// Whether it would take this name away, whoever defined it.
    pub fn undefines(&self, name: &str) -> bool {
        spelled_out(self.functions).chain(self.constants()).any(|own| own == name)
    }

    /// Whether the text could be using it.
    pub fn is_mentioned_in(&self, text: &str) -> bool {
        let stems =
            self.types.iter().chain(self.functions).map(|name| name.split('#').next().unwrap_or(name));
        let atomics = self.narrowed.first().map(|_| "atom_");
        let half = (self.key == FP16).then_some("half");
        stems
            .chain(self.macros.iter().copied())
            .chain(atomics)
            .chain(half)
            .chain(self.constants)
            .any(|word| text.contains(word))
    }

    pub fn as_use(&self) -> Use {
        match (self.badge, self.macros[0]) {
            (Some(label), _) => Use::Badge(label.into()),
            (None, name) if name.starts_with("__") => Use::Feature(name.into()),
            (None, name) => Use::Extension(name.into()),
        }
    }

    /// Lines for the preprocessor that take it away. Each name gets one of its own, so that a program which
    /// supplies the missing function itself still builds.
    pub fn directives(&self) -> String {
        let key = self.key;
        let undefined = self.macros.iter().map(|name| format!("#undef {name}\n"));
        // A build option may have defined it as another type.
        let types = spelled_out(self.types)
            .map(|it| format!("#ifndef {it}\n#define {it} {MISSING}{key}__{it}\n#endif\n"));
        let functions = spelled_out(self.functions).map(|it| {
            format!("#ifndef {KEEP}{it}\n#undef {it}\n#define {it} {MISSING}{key}__{it}\n#endif\n")
        });
        let constants = self.constants().map(|it| format!("#ifndef {KEEP}{it}\n#undef {it}\n#endif\n"));
        let narrowed = self.narrowed.iter().map(|(name, parameters)| {
            let check = format!("(void)sizeof(struct {{ char {MISSING}{key}__[sizeof(*(p)) == 8 ? -1 : 1]; }})");
            format!("#undef atom_{name}\n#define atom_{name}({parameters}) ({check}, atomic_{name}({parameters}))\n")
        });
        undefined.chain(types).chain(functions).chain(constants).chain(narrowed).collect()
    }
}
