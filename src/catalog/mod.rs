//! The table of every OpenCL query that clscope knows, and names for bits, errors, extensions and vendors.
//!
//! A [`Prop`] names one query and dereferences to its [`Property`] row: code, layout, unit, the devices that
//! must answer it, and its label. Probing, reports and schemas all work from these rows, which are in
//! `table.rs`. All of it is constant data; nothing here calls a driver.

pub mod errors;
pub mod extensions;
mod metrics;
pub mod names;
mod table;
pub mod vendors;

use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use metrics::{Metric, MetricUnit, SelfTest};
use names::Names;
pub use table::Prop;

/// The figures that people look at first.
pub const HEADLINE: [Prop; 5] = [
    Prop::CL_DEVICE_MAX_COMPUTE_UNITS,
    Prop::CL_DEVICE_MAX_CLOCK_FREQUENCY,
    Prop::CL_DEVICE_GLOBAL_MEM_SIZE,
    Prop::CL_DEVICE_LOCAL_MEM_SIZE,
    Prop::CL_DEVICE_MAX_WORK_GROUP_SIZE,
];

/// One row of the catalogue. Reach it through a [`Prop`], which dereferences to it.
#[derive(Debug)]
pub struct Property {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub code: u32,
    pub kind: Kind,
    pub unit: Unit,
    pub better: Better,
    pub applies: Applies,
    pub panel: Panel,
    pub label: &'static str,
    pub help: &'static str,
}

/// Which call answers a query. Codes are unique only within a scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Platform,
    Device,
    Kernel,
}

/// The size of an integer in a driver's reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    U32,
    U64,
    Pointer,
}

impl Width {
    pub fn bytes(self) -> usize {
        match self {
            Self::U32 => 4,
            Self::U64 => 8,
            Self::Pointer => size_of::<usize>(),
        }
    }

    /// The largest value. Pointers count as 64 bits, since a profile may come from another machine.
    pub fn max(self) -> u64 {
        if self == Self::U32 { u32::MAX.into() } else { u64::MAX }
    }
}

/// How a driver lays a value out, and so which variant of a profile's `Value` holds it.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Bool,
    Int(Width),
    Ints(Width),
    /// Text, as a C string or as a structure with a customary spelling.
    Text(Spelling),
    /// A C string of items with this separator.
    Words(char),
    /// An array of pointers to C strings.
    WordPointers,
    /// An array of `cl_name_version`.
    Versioned,
    Flags(&'static Names),
    /// A structure of `cl_bool`, held as one flag per member.
    BoolStruct(&'static Names),
    Choice(&'static Names),
    Choices(&'static Names, Width),
    QueueFamilies,
    /// Device handles, held as their positions in the platform.
    Peers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Plain,
    /// Lower-case hex, 8-4-4-4-12.
    Uuid,
    /// Lower-case hex, 4-12.
    Luid,
    /// `dddd:bb:dd.f`, from `cl_device_pci_bus_info_khr`.
    PciKhr,
    /// `dddd:bb:dd.f`, from `cl_device_topology_amd`.
    PciAmd,
}

impl Kind {
    /// The table that names this kind's bits or constants.
    pub fn names(self) -> Option<&'static Names> {
        match self {
            Self::Flags(names) | Self::BoolStruct(names) | Self::Choice(names) | Self::Choices(names, _) => {
                Some(names)
            }
            _ => None,
        }
    }

    /// Whether it is an array whose reply has no bytes when it is empty. NVIDIA's driver refuses to fetch one.
    pub fn may_be_sizeless(self) -> bool {
        matches!(self, Self::Versioned | Self::Choices(..) | Self::WordPointers)
    }

    pub fn type_name(self) -> &'static str {
        match self {
            Self::Bool => "boolean",
            Self::Int(_) => "integer",
            Self::Ints(_) | Self::Peers => "integer_list",
            Self::Text(_) => "string",
            Self::Words(_) | Self::WordPointers => "word_list",
            Self::Versioned => "versioned_list",
            Self::Flags(_) | Self::BoolStruct(_) => "flags",
            Self::Choice(_) => "enumeration",
            Self::Choices(..) => "enumeration_list",
            Self::QueueFamilies => "queue_families",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    #[serde(rename = "none")]
    Plain,
    Bytes,
    Kibibytes,
    Bits,
    Megahertz,
    Nanoseconds,
    Pixels,
    Celsius,
    /// An identifier or mask, which people know in hexadecimal.
    Hex,
    /// A packed `cl_version`.
    Version,
    /// The version of an Intel GPU's architecture, which is packed in its own way.
    #[serde(rename = "version")]
    IpVersion,
    /// One size for each dimension.
    Extent,
}

/// Which of two values counts as the better one when devices are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Better {
    More,
    Less,
    Superset,
    #[serde(rename = "none")]
    Neither,
    /// Changes from run to run, so a difference means nothing.
    #[serde(rename = "none")]
    Varies,
}

/// A query applies from a version on, or with any of some extensions.
#[derive(Clone, Copy, Debug)]
pub struct Applies {
    pub since: Option<(u32, u32)>,
    pub extensions: &'static [&'static str],
    /// The vendor lists the extension on its CPU device too, but answers only for GPUs.
    pub gpu_only: bool,
}

impl fmt::Display for Applies {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let version = self.since.map(|(major, minor)| format!("OpenCL {major}.{minor}"));
        let ways: Vec<&str> = version.as_deref().into_iter().chain(self.extensions.iter().copied()).collect();
        write!(f, "{}{}", ways.join(" or "), if self.gpu_only { ", on a GPU" } else { "" })
    }
}

/// The section of the window and of reports that a property is shown in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Panel {
    Identity,
    Compute,
    Memory,
    Numbers,
    Atomics,
    Images,
    Queues,
    Language,
    Partitioning,
    Sharing,
    Extensions,
    Platform,
}

impl Panel {
    pub const ALL: [Self; 12] = [
        Self::Identity,
        Self::Compute,
        Self::Memory,
        Self::Numbers,
        Self::Atomics,
        Self::Images,
        Self::Queues,
        Self::Language,
        Self::Partitioning,
        Self::Sharing,
        Self::Extensions,
        Self::Platform,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Identity => "Identity",
            Self::Compute => "Compute",
            Self::Memory => "Memory",
            Self::Numbers => "Number formats",
            Self::Atomics => "Atomics",
            Self::Images => "Images",
            Self::Queues => "Queues and execution",
            Self::Language => "Compiler and languages",
            Self::Partitioning => "Partitioning",
            Self::Sharing => "Sharing and media",
            Self::Extensions => "Extensions",
            Self::Platform => "Platform",
        }
    }

    pub fn props(self) -> impl Iterator<Item = Prop> {
        Prop::all().filter(move |prop| prop.panel == self)
    }
}

impl Prop {
    /// Every property, in display order.
    pub fn all() -> impl Iterator<Item = Self> {
        table::ALL.iter().copied()
    }

    /// Finds a registry name or alias, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        static INDEX: LazyLock<HashMap<String, Prop>> = LazyLock::new(|| {
            let spellings = |prop: Prop| prop.spellings().map(move |name| (name.to_ascii_uppercase(), prop));
            Prop::all().flat_map(spellings).collect()
        });
        INDEX.get(name).or_else(|| INDEX.get(&name.trim().to_ascii_uppercase())).copied()
    }

    /// As [`Self::named`], but also without the `CL_DEVICE_` or `CL_` that people leave off.
    pub fn typed(name: &str) -> Option<Self> {
        let name = name.trim().replace(['-', ' '], "_");
        ["", "CL_DEVICE_", "CL_"].iter().find_map(|prefix| Self::named(&format!("{prefix}{name}")))
    }

    /// Says that `name` is no property, and what it may be a slip for.
    pub fn unknown_name_message(name: &str) -> String {
        let wanted = name.to_ascii_uppercase();
        let distance = |prop: &Self| {
            let short = prop.name.trim_start_matches("CL_DEVICE_");
            strsim::levenshtein(&wanted, prop.name).min(strsim::levenshtein(&wanted, short))
        };
        let near = (wanted.len() < 100).then(|| Self::all().min_by_key(distance)).flatten();
        match near.filter(|near| distance(near) <= 3.min(wanted.len() / 2)) {
            Some(near) => format!("\"{name}\" is not a property; did you mean {}?", near.name),
            None => format!("\"{name}\" is not a property; `clscope properties` lists them"),
        }
    }

    pub fn with_code(scope: Scope, code: u32) -> Option<Self> {
        Self::all().find(|prop| prop.code == code && prop.scope() == scope)
    }

    /// The name, then the aliases.
    pub fn spellings(self) -> impl Iterator<Item = &'static str> {
        let row = &table::ROWS[self as usize];
        std::iter::once(row.name).chain(row.aliases.iter().copied())
    }

    /// Whether this differs between two cards of one model, as a UUID or a PCI address does.
    pub fn is_per_unit(self) -> bool {
        matches!(
            self,
            Self::CL_DEVICE_UUID
                | Self::CL_DEVICE_LUID
                | Self::CL_DEVICE_NODE_MASK
                | Self::CL_DEVICE_PCI_BUS_INFO_KHR
                | Self::CL_DEVICE_TOPOLOGY_AMD
                | Self::CL_DEVICE_PCI_DOMAIN_ID_NV
                | Self::CL_DEVICE_PCI_BUS_ID_NV
                | Self::CL_DEVICE_PCI_SLOT_ID_NV
                | Self::CL_DEVICE_P2P_DEVICES_AMD
        )
    }

    /// Whether more of it is better only within one architecture, as with units of different widths.
    pub fn depends_on_architecture(self) -> bool {
        matches!(
            self,
            Self::CL_DEVICE_MAX_COMPUTE_UNITS
                | Self::CL_DEVICE_MAX_CLOCK_FREQUENCY
                | Self::CL_DEVICE_MAX_WORK_GROUP_SIZE
                | Self::CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD
                | Self::CL_DEVICE_MAX_WORK_ITEM_SIZES
                | Self::CL_DEVICE_MAX_NUM_SUB_GROUPS
                | Self::CL_DEVICE_PARTITION_MAX_SUB_DEVICES
                | Self::CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD
                | Self::CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD
                | Self::CL_DEVICE_SIMD_WIDTH_AMD
                | Self::CL_DEVICE_NUM_SLICES_INTEL
                | Self::CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL
                | Self::CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL
                | Self::CL_DEVICE_NUM_THREADS_PER_EU_INTEL
        )
    }

    /// The query that must not answer false or none for this one's answer to mean anything.
    pub fn valid_with(self) -> Option<Self> {
        use Prop::*;
        Some(match self {
            CL_DEVICE_LUID | CL_DEVICE_NODE_MASK => CL_DEVICE_LUID_VALID,
            CL_DEVICE_GLOBAL_MEM_CACHE_SIZE | CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE => {
                CL_DEVICE_GLOBAL_MEM_CACHE_TYPE
            }
            CL_DEVICE_MAX_PIPE_ARGS
            | CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS
            | CL_DEVICE_PIPE_MAX_PACKET_SIZE => CL_DEVICE_PIPE_SUPPORT,
            CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES
            | CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE
            | CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE
            | CL_DEVICE_MAX_ON_DEVICE_QUEUES
            | CL_DEVICE_MAX_ON_DEVICE_EVENTS => CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
            _ if self.panel == Panel::Images && self != CL_DEVICE_IMAGE_SUPPORT => CL_DEVICE_IMAGE_SUPPORT,
            _ => return None,
        })
    }

    /// A versioned list that names the same thing once for each version of it that is supported.
    pub fn lists_each_version(self) -> bool {
        matches!(self, Self::CL_DEVICE_OPENCL_C_ALL_VERSIONS | Self::CL_DEVICE_ILS_WITH_VERSION)
    }

    pub fn scope(self) -> Scope {
        match self.panel {
            Panel::Platform => Scope::Platform,
            _ if self.name.starts_with("CL_KERNEL_") => Scope::Kernel,
            _ => Scope::Device,
        }
    }
}

impl std::ops::Deref for Prop {
    type Target = Property;

    fn deref(&self) -> &'static Property {
        &table::ROWS[*self as usize]
    }
}

impl Serialize for Prop {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for Prop {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::named(&name).ok_or_else(|| serde::de::Error::custom(Self::unknown_name_message(&name)))
    }
}

#[cfg(test)]
mod tests;
