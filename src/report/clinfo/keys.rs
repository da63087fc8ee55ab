//! Which queries clinfo 3.0.25 prints for a platform or a device, in what order and under which names.

use std::sync::LazyLock;

use crate::catalog::Prop::{self, *};
use crate::catalog::Scope;
use crate::profile::{Record, Support, Value};

/// AMD's list of peers is not among them: clinfo prints their addresses in memory, which no profile holds.
static KEYS: LazyLock<Vec<(&str, Prop)>> = LazyLock::new(|| {
    let row = |key| (key, Prop::named(key).expect("every key is in the catalogue"));
    include_str!("keys.txt").lines().map(row).collect()
});

/// The keys that clinfo would print for a platform or device with this record.
pub fn keys(record: &Record) -> impl Iterator<Item = (&'static str, Prop)> {
    let is_before_2 = record.is_at_least(Scope::Device, (2, 0)) == Support::No;
    KEYS.iter().filter(|(_, prop)| is_asked(record, *prop)).map(move |&(key, prop)| match prop {
        CL_DEVICE_QUEUE_ON_HOST_PROPERTIES if is_before_2 => ("CL_DEVICE_QUEUE_PROPERTIES", prop),
        _ => (key, prop),
    })
}

/// clinfo passes over some queries that the device must answer, where another answer makes them moot.
fn is_asked(record: &Record, prop: Prop) -> bool {
    let may_list = |name| record.has_extension(Scope::Device, name) != Support::No;
    let is_none = |prop| record.value(prop) == Some(&Value::Choice(0));
    let has_images = || record.is_on(CL_DEVICE_IMAGE_SUPPORT) != Support::No;
    match prop {
        CL_DEVICE_DOUBLE_FP_CONFIG | CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT => {
            ["cl_khr_fp64", "cl_amd_fp64", "cl_APPLE_fp64_basic_ops"].into_iter().any(may_list)
        }
        CL_DEVICE_HALF_FP_CONFIG | CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT => may_list("cl_khr_fp16"),
        CL_DEVICE_GLOBAL_MEM_CACHE_SIZE | CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE => {
            !is_none(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE)
        }
        CL_DEVICE_LOCAL_MEM_SIZE => !is_none(CL_DEVICE_LOCAL_MEM_TYPE),
        CL_DEVICE_IMAGE_PITCH_ALIGNMENT | CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT => {
            has_images() || may_list("cl_khr_image2d_from_buffer")
        }
        _ => prop.valid_with() != Some(CL_DEVICE_IMAGE_SUPPORT) || has_images(),
    }
}
