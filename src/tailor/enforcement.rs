//! Whether a program that runs under a change is held to it, or is only told of it. `docs/standing-in.md`
//! lists what the layer does for each.

use std::collections::HashSet;

use super::Field;
use super::caution::figures;
use crate::catalog::Better;
use crate::catalog::Prop::{self, *};
use crate::json::Document;
use crate::profile::{Caution, Change, Outcome, Value, VersionPair};

/// Enforced in every run, when lowered.
const LIMITS: [Prop; 12] = [
    CL_DEVICE_MAX_MEM_ALLOC_SIZE,
    CL_DEVICE_MAX_WORK_GROUP_SIZE,
    CL_DEVICE_MAX_WORK_ITEM_SIZES,
    CL_DEVICE_LOCAL_MEM_SIZE,
    CL_DEVICE_IMAGE_SUPPORT,
    CL_DEVICE_IMAGE2D_MAX_WIDTH,
    CL_DEVICE_IMAGE2D_MAX_HEIGHT,
    CL_DEVICE_IMAGE3D_MAX_WIDTH,
    CL_DEVICE_IMAGE3D_MAX_HEIGHT,
    CL_DEVICE_IMAGE3D_MAX_DEPTH,
    CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
    CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,
];

/// Enforced in a strict run even when raised, since drivers often allow more than they report.
pub const CEILINGS: [Prop; 8] = [
    CL_DEVICE_GLOBAL_MEM_SIZE,
    CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
    CL_DEVICE_MAX_CONSTANT_ARGS,
    CL_DEVICE_MAX_PARAMETER_SIZE,
    CL_DEVICE_MAX_READ_IMAGE_ARGS,
    CL_DEVICE_MAX_WRITE_IMAGE_ARGS,
    CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS,
    CL_DEVICE_MAX_SAMPLERS,
];

/// Enforced in a strict run, when they take something away.
const CAPABILITIES: [Prop; 22] = [
    CL_PLATFORM_VERSION,
    CL_PLATFORM_NUMERIC_VERSION,
    CL_DEVICE_VERSION,
    CL_DEVICE_NUMERIC_VERSION,
    CL_DEVICE_EXTENSIONS,
    CL_DEVICE_EXTENSIONS_WITH_VERSION,
    CL_DEVICE_OPENCL_C_VERSION,
    CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR,
    CL_DEVICE_OPENCL_C_ALL_VERSIONS,
    CL_DEVICE_OPENCL_C_FEATURES,
    CL_DEVICE_COMPILER_AVAILABLE,
    CL_DEVICE_LINKER_AVAILABLE,
    CL_DEVICE_IL_VERSION,
    CL_DEVICE_SVM_CAPABILITIES,
    CL_DEVICE_PIPE_SUPPORT,
    CL_DEVICE_PIPE_MAX_PACKET_SIZE,
    CL_DEVICE_QUEUE_ON_HOST_PROPERTIES,
    CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE,
    CL_DEVICE_EXECUTION_CAPABILITIES,
    CL_DEVICE_PARTITION_PROPERTIES,
    CL_DEVICE_MEM_BASE_ADDR_ALIGN,
    CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT,
];

/// Enforced in a strict run, when nothing is left of them.
const SWITCHES: [Prop; 6] = [
    CL_DEVICE_DOUBLE_FP_CONFIG,
    CL_DEVICE_HALF_FP_CONFIG,
    CL_DEVICE_MAX_NUM_SUB_GROUPS,
    CL_DEVICE_MAX_PIPE_ARGS,
    CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
    CL_DEVICE_MAX_ON_DEVICE_QUEUES,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enforcement {
    Always,
    WhenStrict,
    /// The program gets the answer, and nothing else changes.
    OnlyReported,
}

impl Enforcement {
    /// `None` for a NACK, and for a line that overrides nothing.
    pub fn of(change: &Change) -> Option<Self> {
        let Outcome::Ack { old, new } = &change.outcome else { return None };
        let prop = match Field::named(&change.field) {
            Ok(field) => field.prop(),
            Err(_) => return (change.field == "hide").then_some(Self::Always),
        };
        let typed = |json: &serde_json::Value| {
            Value::from_json(prop, Document::parse(&json.to_string()).ok()?.root()).ok()
        };
        let (old, new) = (typed(old), typed(new));
        // An earlier set may have claimed still more.
        let is_real = matches!(change.caution, None | Some(Caution::Adds { .. }));
        let is_less = is_real && old.zip(new.as_ref()).is_some_and(|(old, new)| is_less(prop, new, &old));
        let is_nothing = new.as_ref().is_some_and(|new| figures(new) == [0]);
        Some(match prop {
            CL_DEVICE_TYPE => Self::Always,
            _ if CEILINGS.contains(&prop) => Self::WhenStrict,
            _ if is_less && LIMITS.contains(&prop) => Self::Always,
            _ if is_less && (CAPABILITIES.contains(&prop) || is_nothing && SWITCHES.contains(&prop)) => {
                Self::WhenStrict
            }
            _ => Self::OnlyReported,
        })
    }

    pub fn holds(self, is_strict: bool) -> bool {
        self == Self::Always || self == Self::WhenStrict && is_strict
    }

    pub fn label(self, is_strict: bool) -> &'static str {
        match self {
            _ if self.holds(is_strict) => "enforced",
            Self::WhenStrict => "enforced if strict",
            _ => "only reported",
        }
    }
}

/// Whether `new` lacks anything that `old` has.
fn is_less(prop: Prop, new: &Value, old: &Value) -> bool {
    let mut pairs = figures(new).into_iter().zip(figures(old));
    match (VersionPair::of(prop), prop.better) {
        (Some(pair), _) => pair.read(new).zip(pair.read(old)).is_some_and(|(new, old)| new < old),
        (_, Better::More) => pairs.any(|(new, old)| new < old),
        (_, Better::Less) => pairs.any(|(new, old)| new > old),
        _ if matches!(old, Value::Flags(_)) => pairs.any(|(new, old)| old & !new != 0),
        _ => {
            let kept: HashSet<String> = new.members(prop).into_iter().collect();
            old.members(prop).iter().any(|member| !kept.contains(member))
        }
    }
}
