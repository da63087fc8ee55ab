//! Capabilities at a glance: yes, no or unknown, and the property that decided.

use super::{Bound, Device, Record, Support};
use crate::catalog::Prop::{self, *};
use crate::catalog::Scope;
use crate::catalog::names::*;
use crate::text::bare_name;

/// One thing that would show a capability to be there.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Evidence {
    Extension(&'static str),
    /// A boolean is true, a number is above zero, or a flag set is not empty.
    On(Prop),
    Flag(Prop, u64),
    /// A list has a name that starts with this.
    Lists(Prop, &'static str),
    /// OpenCL 2.x requires it; 3.0 made it optional.
    CoreInVersion2,
}
use Evidence::{CoreInVersion2, Extension, Flag, Lists, On};

#[derive(Debug, PartialEq)]
pub struct Badge {
    pub label: &'static str,
    pub meaning: &'static str,
    /// Queries that settle the matter either way, when they have an answer.
    decisive: &'static [Evidence],
    /// Any of these is enough for a yes; a no needs all of them to say no.
    any_of: &'static [Evidence],
    /// Enough for a yes where the others leave it unknown, as when a dump's extension list is cut.
    fallback: Option<Evidence>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub support: Support,
    pub decided_by: Prop,
    pub reason: String,
}

impl Evidence {
    fn prop(self) -> Prop {
        match self {
            Extension(_) => CL_DEVICE_EXTENSIONS,
            On(prop) | Flag(prop, _) | Lists(prop, _) => prop,
            CoreInVersion2 => CL_DEVICE_VERSION,
        }
    }

    /// What the value shows, whether or not the query applies.
    fn shown(self, device: &Record) -> Support {
        match self {
            Extension(name) => device.has_extension(Scope::Device, name),
            Lists(prop, start) => device.lists(prop, |name| name.starts_with(start)),
            Flag(prop, bit) => device.has_any_flag(prop, bit),
            On(prop) => device.is_on(prop),
            CoreInVersion2 => device.version(Scope::Device).map(|(major, _)| major == 2).into(),
        }
    }

    fn weigh(self, device: &Record) -> (Support, Self) {
        let is_lacking = || device.get(self.prop()).is_none() && device.applies(self.prop()) == Support::No;
        match self.shown(device) {
            Support::Unknown if is_lacking() => (Support::No, self),
            support => (support, self),
        }
    }

    /// Worded to follow the property's name.
    fn finding(self, device: &Record, support: Support) -> String {
        let prop = self.prop();
        if self.shown(device) == Support::Unknown {
            return match device.get(prop) {
                None if support == Support::No => format!("needs {}, which this device lacks", prop.applies),
                None => "is not given by the source".into(),
                Some(reading) if device.value(prop).is_none() => reading.describe(prop),
                Some(_) => "is known only in part".into(),
            };
        }
        let verb = if support == Support::Yes { "has" } else { "lacks" };
        match self {
            Extension(name) | Lists(_, name) => format!("{verb} {name}"),
            Flag(_, bit) => {
                format!("{verb} {}", prop.kind.names().map(|names| names.name(bit)).unwrap_or_default())
            }
            On(_) => device.value(prop).map(|value| format!("is {}", value.human(prop))).unwrap_or_default(),
            CoreInVersion2 if support == Support::Yes => "is 2.x, which requires it".into(),
            CoreInVersion2 => "is not one that requires it".into(),
        }
    }
}

impl Badge {
    /// [`BADGES`], then the rest of [`OPTIONAL_IN_3`].
    pub fn all() -> impl Iterator<Item = &'static Self> {
        BADGES.iter().chain(OPTIONAL_IN_3.iter().filter(|badge| !BADGES.contains(badge)))
    }

    /// By its key or label, whatever the letter case and punctuation.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|badge| bare_name(badge.label) == bare_name(name))
    }

    /// What queries and needs files call it, such as `unified_memory`. Saved files hold it, so a label that
    /// changes must still be found by [`Self::named`].
    pub fn key(&self) -> String {
        self.label.to_lowercase().replace([' ', '-', '/'], "_")
    }

    /// The answer of [`Self::verdict`], without the cost of its words.
    pub fn support(&self, device: &Record) -> Support {
        self.weigh(device).0
    }

    /// As [`Self::support`], for a device that may be a floor. Its version vouches only for [`BADGES`], since
    /// it can be 2.x though a 3.0 device in it lacks one of the others.
    pub fn offered_by(&self, device: &Device) -> Support {
        let is_floor = device.merged.as_ref().is_some_and(|merged| merged.bound == Bound::Floor);
        match self.weigh(&device.properties) {
            (Support::Yes, CoreInVersion2) if is_floor && !BADGES.contains(self) => Support::Unknown,
            (support, _) => support,
        }
    }

    pub fn verdict(&self, device: &Record) -> Verdict {
        let (support, evidence) = self.weigh(device);
        let reason = format!("{} {}", evidence.prop().name, evidence.finding(device, support));
        Verdict { support, decided_by: evidence.prop(), reason }
    }

    fn weigh(&self, device: &Record) -> (Support, Evidence) {
        let weigh = |evidence: &Evidence| evidence.weigh(device);
        let settled = (self.decisive.iter().map(weigh)).find(|(support, evidence)| {
            *support != Support::Unknown && device.value(evidence.prop()).is_some()
        });
        // Reversed, because `max_by_key` takes the last of equals and the first is the most telling.
        let strongest = || {
            let weighed = self.decisive.iter().chain(self.any_of).rev().map(weigh);
            weighed.max_by_key(|(support, _)| *support).expect("every badge has evidence")
        };
        let weighed = settled.unwrap_or_else(strongest);
        let fallback = self.fallback.iter().filter(|_| weighed.0 == Support::Unknown);
        fallback.map(weigh).find(|(support, _)| *support == Support::Yes).unwrap_or(weighed)
    }

    const fn or_else(self, fallback: Evidence) -> Self {
        Self { fallback: Some(fallback), ..self }
    }

    const fn settled_by(self, decisive: &'static [Evidence]) -> Self {
        Self { decisive, ..self }
    }
}

const fn badge(label: &'static str, meaning: &'static str, any_of: &'static [Evidence]) -> Badge {
    Badge { label, meaning, decisive: &[], any_of, fallback: None }
}

/// The row under a device's name.
#[rustfmt::skip]
pub static BADGES: &[Badge] = &[
    badge("FP64", "Kernels can compute in double precision.",
        &[Extension("cl_khr_fp64"), Extension("cl_amd_fp64"), Extension("cl_APPLE_fp64_basic_ops")])
        .or_else(On(CL_DEVICE_DOUBLE_FP_CONFIG)),
    badge("FP16", "Kernels can compute in half precision, not only store it.", &[Extension("cl_khr_fp16")])
        .or_else(On(CL_DEVICE_HALF_FP_CONFIG)),
    badge("Images", "Kernels can read and write images, with samplers.", &[On(CL_DEVICE_IMAGE_SUPPORT)]),
    badge("3D image writes", "Kernels can write to 3D images.",
        &[Extension("cl_khr_3d_image_writes"), Lists(CL_DEVICE_OPENCL_C_FEATURES, "__opencl_c_3d_image_writes")]),
    badge("SVM coarse", "Host and device share pointers into buffers, and synchronise at map and unmap.",
        &[Flag(CL_DEVICE_SVM_CAPABILITIES_ARM, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)])
        .settled_by(&[Flag(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)]),
    badge("SVM fine", "Host and device share buffers without mapping them.",
        &[Flag(CL_DEVICE_SVM_CAPABILITIES_ARM, CL_DEVICE_SVM_FINE_GRAIN_BUFFER)])
        .settled_by(&[Flag(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_BUFFER)]),
    badge("SVM system", "Kernels can use any host pointer, such as one from malloc.",
        &[Flag(CL_DEVICE_SVM_CAPABILITIES_ARM, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM)])
        .settled_by(&[Flag(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM)]),
    badge("Unified memory", "Device and host use the same memory.", &[On(CL_DEVICE_HOST_UNIFIED_MEMORY)]),
    badge("ECC", "Memory errors are detected and corrected.", &[On(CL_DEVICE_ERROR_CORRECTION_SUPPORT)]),
    badge("Sub-groups", "Work-items that run in step can exchange data without local memory.",
        &[On(CL_DEVICE_MAX_NUM_SUB_GROUPS), Extension("cl_khr_subgroups"), Extension("cl_intel_subgroups")]),
    badge("SPIR-V", "Programs can be loaded as SPIR-V, as SYCL compilers emit.",
        &[Lists(CL_DEVICE_ILS_WITH_VERSION, "SPIR-V")]).settled_by(&[Lists(CL_DEVICE_IL_VERSION, "SPIR-V")]),
    badge("64-bit atomics", "Atomic operations work on 64-bit integers.", &[Extension("cl_khr_int64_base_atomics")]),
    badge("Float atomics", "Atomic operations work on floating-point numbers.",
        &[Extension("cl_ext_float_atomics"), Extension("cl_intel_global_float_atomics")])
        .settled_by(&[On(CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT)]),
    badge("Integer dot product", "Dot products of 8-bit integers are built in, as quantised networks use.",
        &[Extension("cl_khr_integer_dot_product"), On(CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES),
          Extension("cl_arm_integer_dot_product_int8")]),
    badge("Out-of-order queues", "Commands in one queue may run in any order that their events allow.",
        &[Flag(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)]),
    DEVICE_SIDE_ENQUEUE,
    PIPES,
    badge("Graphics interop", "Buffers and images can be shared with OpenGL, EGL or Direct3D.",
        &[Extension("cl_khr_gl_sharing"), Extension("cl_APPLE_gl_sharing"), Extension("cl_khr_egl_image"),
          Extension("cl_khr_d3d11_sharing"), Extension("cl_khr_d3d10_sharing"), Extension("cl_nv_d3d11_sharing")]),
    badge("Compiler", "Programs can be built from source at run time.", &[On(CL_DEVICE_COMPILER_AVAILABLE)]),
];

const DEVICE_SIDE_ENQUEUE: Badge =
    badge("Device enqueue", "Kernels can launch other kernels.", &[CoreInVersion2])
        .settled_by(&[On(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES), On(CL_DEVICE_MAX_ON_DEVICE_QUEUES)]);

const PIPES: Badge =
    badge("Pipes", "Kernels can pass packets to each other through pipes.", &[CoreInVersion2])
        .settled_by(&[On(CL_DEVICE_PIPE_SUPPORT), On(CL_DEVICE_MAX_PIPE_ARGS)]);

/// What OpenCL 2.x required and 3.0 made optional, so that "3.0" alone promises little more than 1.2.
#[rustfmt::skip]
pub static OPTIONAL_IN_3: &[Badge] = &[
    badge("Shared virtual memory", "Host and device can use the same pointers.", &[On(CL_DEVICE_SVM_CAPABILITIES)]),
    badge("Generic address space", "One pointer type serves global, local and private memory.", &[CoreInVersion2])
        .settled_by(&[On(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT)]),
    badge("Program-scope variables", "Global variables keep their values between kernel launches.",
        &[On(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE)]),
    DEVICE_SIDE_ENQUEUE,
    PIPES,
    badge("Non-uniform work-groups", "The global size need not be a multiple of the group size.", &[CoreInVersion2])
        .settled_by(&[On(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT)]),
    badge("Work-group collectives", "Reduce, scan and broadcast across a work-group are built in.", &[CoreInVersion2])
        .settled_by(&[On(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT)]),
    badge("Core sub-groups", "Sub-groups are part of the API, without an extension.", &[On(CL_DEVICE_MAX_NUM_SUB_GROUPS)]),
    badge("Intermediate language", "Programs can be loaded precompiled.", &[Lists(CL_DEVICE_IL_VERSION, "")]),
    badge("Acquire/release atomics", "Atomics can order other memory accesses.", &[CoreInVersion2])
        .settled_by(&[Flag(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_ORDER_ACQ_REL)]),
    badge("Sequential atomics", "Atomics can be sequentially consistent.", &[CoreInVersion2])
        .settled_by(&[Flag(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_ORDER_SEQ_CST)]),
    badge("Device-wide atomics", "Atomics can synchronise across work-groups.", &[CoreInVersion2])
        .settled_by(&[Flag(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_DEVICE)]),
    badge("All-device atomics", "Atomics can synchronise with other devices and the host.", &[CoreInVersion2])
        .settled_by(&[Flag(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)]),
    badge("Read-write images", "One kernel can read and write the same image.", &[On(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS)]),
    badge("2D images from buffers", "A buffer can be viewed as a 2D image.", &[Extension("cl_khr_image2d_from_buffer")]),
    badge("Depth images", "Images can hold depth values.", &[Extension("cl_khr_depth_images")]),
    badge("Writes to 3D images", "Kernels can write to 3D images.", &[Extension("cl_khr_3d_image_writes")]),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::tests::record;
    use crate::profile::{Certainty, Failure, Reading, Value};

    fn verdict(label: &str, device: &Record) -> Verdict {
        BADGES.iter().find(|badge| badge.label == label).unwrap().verdict(device)
    }

    #[test]
    fn nothing_known_gives_no_yes_and_no_no() {
        for badge in BADGES.iter().chain(OPTIONAL_IN_3) {
            assert_eq!(badge.verdict(&Record::default()).support, Support::Unknown, "{}", badge.label);
        }
    }

    #[test]
    fn a_partial_or_failed_list_never_says_no() {
        let mut device = record(&[(CL_DEVICE_VERSION, "OpenCL 1.2"), (CL_DEVICE_EXTENSIONS, "cl_khr_fp16")]);
        assert_eq!(verdict("FP64", &device).reason, "CL_DEVICE_EXTENSIONS lacks cl_khr_fp64");
        device.insert(
            CL_DEVICE_EXTENSIONS,
            Reading::Known(Value::Words(vec!["cl_khr_fp16".into()]), Certainty::PARTIAL),
        );
        assert_eq!(
            [verdict("FP16", &device).support, verdict("FP64", &device).support],
            [Support::Yes, Support::Unknown]
        );
        device.insert(CL_DEVICE_EXTENSIONS, Reading::Failed(Failure::from_code(-30)));
        assert_eq!(verdict("FP64", &device).reason, "CL_DEVICE_EXTENSIONS failed: CL_INVALID_VALUE (-30)");
    }

    #[test]
    fn double_precision_flags_show_fp64_where_the_list_is_lost() {
        let device = record(&[(CL_DEVICE_DOUBLE_FP_CONFIG, "CL_FP_FMA")]);
        assert_eq!(verdict("FP64", &device).support, Support::Yes);
    }

    #[test]
    fn pipes_follow_the_version_until_a_query_says_otherwise() {
        let pipes = |values: &[(Prop, &str)]| verdict("Pipes", &record(values)).support;
        assert_eq!(pipes(&[(CL_DEVICE_VERSION, "OpenCL 1.2")]), Support::No);
        assert_eq!(pipes(&[(CL_DEVICE_VERSION, "OpenCL 2.0")]), Support::Yes);
        assert_eq!(pipes(&[(CL_DEVICE_VERSION, "OpenCL 2.0"), (CL_DEVICE_MAX_PIPE_ARGS, "0")]), Support::No);
        assert_eq!(pipes(&[(CL_DEVICE_VERSION, "OpenCL 3.0")]), Support::Unknown);
        assert_eq!(
            pipes(&[(CL_DEVICE_VERSION, "OpenCL 3.0"), (CL_DEVICE_PIPE_SUPPORT, "true")]),
            Support::Yes
        );
    }

    #[test]
    fn the_core_svm_query_decides_though_the_extensions_are_unknown() {
        let device = record(&[(CL_DEVICE_SVM_CAPABILITIES, "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER")]);
        let answers = ["SVM coarse", "SVM fine", "SVM system"].map(|label| verdict(label, &device).support);
        assert_eq!(answers, [Support::Yes, Support::No, Support::No]);
    }
}
