//! How clinfo spells flags, constants, texts and errors, in both of its forms for programs.

use crate::catalog::names::*;
use crate::catalog::{Kind, Prop, Spelling};
use crate::import::clinfo_names;
use crate::profile::Failure;
use crate::text::shortened;

/// Each set of flags, the JSON key of its names, and the bits that clinfo has names for.
static FLAG_SETS: [(&Names, &str, u64); 17] = [
    (&DEVICE_TYPES, "type", 0x1F),
    (&EXECUTION, "type", 0x3),
    (&FP_CONFIG, "config", 0xFF),
    (&FLOAT_ATOMICS, "config", 0x7_0007),
    (&QUEUE_PROPERTIES, "queue_prop", 0x3),
    (&AFFINITY_DOMAINS, "domain", 0x3F),
    (&SVM, "capabilities", 0xF),
    (&ATOMICS, "capabilities", 0x7F),
    (&DEVICE_ENQUEUE, "capabilities", 0x3),
    (&COMMAND_BUFFERS, "capabilities", 0xF),
    (&MUTABLE_DISPATCH, "capabilities", 0x1F),
    (&INTEL_USM, "capabilities", 0xF),
    (&INTEL_QUEUE_CAPABILITIES, "capabilities", 0x701_FF0F),
    (&INTEL_FEATURES, "features_intel", 0x3),
    (&TERMINATION, "terminate", 0x1),
    (&ARM_TERMINATION, "terminate", 0x7),
    (&ARM_SCHEDULING, "scheduling controls", 0xFF),
];

fn flag_set(names: &Names) -> (&'static str, u64) {
    let row = FLAG_SETS.iter().find(|(set, ..)| std::ptr::eq(*set, names));
    row.map_or(("capabilities", names.mask()), |&(_, key, named)| (key, named))
}

pub fn flags_key(names: &Names) -> &'static str {
    flag_set(names).0
}

/// As C's `%#x`.
pub fn hex(number: u64) -> String {
    if number == 0 { "0".into() } else { format!("{number:#x}") }
}

/// clinfo names this flag for single precision only.
pub fn hides_correct_rounding(prop: Prop) -> bool {
    matches!(prop, Prop::CL_DEVICE_HALF_FP_CONFIG | Prop::CL_DEVICE_DOUBLE_FP_CONFIG)
}

/// The named bits, then the others as one number.
pub fn flags(prop: Prop, names: &Names, mut bits: u64) -> Vec<String> {
    if hides_correct_rounding(prop) {
        bits &= !CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    }
    let named = flag_set(names).1;
    let name = |bit| match std::ptr::eq(names, &FLOAT_ATOMICS) {
        true => names.name(bit).replace("CL_DEVICE_", "CL_"),
        false => clinfo_names::constant(names, bit),
    };
    let mut words: Vec<String> =
        (0..64).map(|at| 1 << at).filter(|bit| bits & named & bit != 0).map(name).collect();
    if prop == Prop::CL_DEVICE_TYPE {
        words.reverse();
    }
    words.extend((bits & !named != 0).then(|| hex(bits & !named)));
    words
}

pub fn choices(prop: Prop, names: &Names, values: &[u64]) -> Vec<String> {
    // A device that cannot be partitioned lists a 0, which a profile does not keep.
    if values.is_empty()
        && matches!(prop, Prop::CL_DEVICE_PARTITION_PROPERTIES | Prop::CL_DEVICE_PARTITION_TYPES_EXT)
    {
        return vec!["CL_NONE".into()];
    }
    let name = |&value| match (prop, value) {
        (Prop::CL_DEVICE_PARTITION_TYPES_EXT, CL_DEVICE_PARTITION_BY_NAMES_EXT) => {
            "CL_DEVICE_PARTITION_BY_NAMES_INTEL_EXT".into()
        }
        _ => clinfo_names::constant(names, value),
    };
    values.iter().map(name).collect()
}

pub fn text(prop: Prop, text: &str) -> String {
    match prop.kind {
        Kind::Text(Spelling::PciKhr | Spelling::PciAmd) => format!("PCI-E, {text}"),
        _ => text.into(),
    }
}

/// The one string that the driver gave.
pub fn joined(prop: Prop, words: &[String]) -> String {
    words.join(if matches!(prop.kind, Kind::Words(';')) { ";" } else { " " })
}

/// Intel's combinations of context properties, each of which ends with a 0.
pub fn interops(codes: &[u64]) -> String {
    let group =
        |codes: &[u64]| codes.iter().map(|code| clinfo_names::interop(*code)).collect::<Vec<_>>().join(" ");
    codes
        .strip_suffix(&[0])
        .unwrap_or(codes)
        .split(|code| *code == 0)
        .map(group)
        .collect::<Vec<_>>()
        .join(" | ")
}

/// Where clinfo names its function and line, this names clscope.
pub fn failure(key: &str, prop: Prop, failure: &Failure) -> String {
    // An error in fetching an array, after its size was given, is how NVIDIA says that it is empty.
    let what = if prop.kind.may_be_sizeless() { "get number of" } else { "get" };
    let why = match failure.code {
        Some(code) => format!("error {code}"),
        None => shortened(&failure.message, 150).replace(['<', '>'], " "),
    };
    format!("<clscope:0: {what} {key} : {why}>")
}
