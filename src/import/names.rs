//! The words that dumps use for bits and constants, beyond the catalogue's own names and labels.

use crate::catalog::names::*;
use crate::text::parse_integer;

/// How oclDeviceQuery names the six floating-point flags that it knows.
pub const SHORT_FP_WORDS: [(u64, &str); 6] = [
    (CL_FP_DENORM, "denorms"),
    (CL_FP_INF_NAN, "INF-quietNaNs"),
    (CL_FP_ROUND_TO_NEAREST, "round-to-nearest"),
    (CL_FP_ROUND_TO_ZERO, "round-to-zero"),
    (CL_FP_ROUND_TO_INF, "round-to-inf"),
    (CL_FP_FMA, "fma"),
];

/// Misspellings are those of the printing programs. Bare numbers are values that left the registry.
pub(super) static SYNONYMS: &[(&Names, &[(u64, &str)])] = &[
    (
        &DEVICE_TYPES,
        &[(CL_DEVICE_TYPE_ACCELERATOR, "CL_DEVICE_TYPE_ACCRLERATOR"), (CL_DEVICE_TYPE_DEFAULT, "Dafault")],
    ),
    (&FP_CONFIG, &SHORT_FP_WORDS),
    (&CACHE_TYPES, &[(CL_READ_WRITE_CACHE, "Read/Write"), (CL_READ_WRITE_CACHE, "Read-Write")]),
    (&LOCAL_MEMORY_TYPES, &[(1, "Local"), (1, "Scratchpad"), (2, "Global")]),
    (&EXECUTION, &[(CL_EXEC_KERNEL, "Kernel"), (CL_EXEC_NATIVE_KERNEL, "Native")]),
    (&QUEUE_PROPERTIES, &[(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, "Out-of-order execution")]),
    (&PARTITION_TYPES, &[(CL_DEVICE_PARTITION_BY_NAMES_INTEL, "by names (Intel)")]),
    (
        &FISSION_TYPES,
        &[
            (CL_DEVICE_PARTITION_BY_NAMES_EXT, "by names (Intel)"),
            (CL_DEVICE_PARTITION_BY_NAMES_EXT, "CL_DEVICE_PARTITION_BY_NAMES_INTEL_EXT"),
        ],
    ),
    (&ATOMICS, &[(CL_DEVICE_ATOMIC_ORDER_SEQ_CST, "sequentially-consistent")]),
    (
        &COMMAND_BUFFERS,
        &[
            (1 << 3, "out of order"),
            (1 << 3, "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR"),
            (CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR, "multiple queue"),
        ],
    ),
    (
        &DOT_INPUTS,
        &[
            (CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED, "4x8bit packed"),
            (CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT, "4x8bit"),
        ],
    ),
    (&MUTABLE_DISPATCH, &[(CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR, "Local Offset")]),
    (
        &ARM_TERMINATION,
        &[
            (CL_DEVICE_CONTROLLED_TERMINATION_SUCCESS_ARM, "Controlled Success"),
            (CL_DEVICE_CONTROLLED_TERMINATION_FAILURE_ARM, "Controlled Failure"),
            (CL_DEVICE_CONTROLLED_TERMINATION_FAILURE_ARM, "Controlled Failurure"),
            (CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM, "Query"),
        ],
    ),
    (
        &ARM_SCHEDULING,
        &[
            (CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM, "Work-group batch size modifier"),
            (CL_DEVICE_SCHEDULING_COMPUTE_UNIT_BATCH_QUEUE_SIZE_ARM, "Compute unit batch queue size"),
        ],
    ),
    (
        &INTEL_USM,
        &[
            (CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL, "USM access"),
            (CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL, "USM atomic access"),
            (CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL, "USM concurrent access"),
            (CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL, "USM concurrent atomic access"),
        ],
    ),
    (
        &MEMORY_HANDLES,
        &[
            (CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR, "Opaqe Win32"),
            (0x2063, "D3D11 Texture"),
            (0x2063, "CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KHR"),
            (0x2064, "D3D11 Texture KMT"),
            (0x2064, "CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KMT_KHR"),
            (0x2065, "D3D12 Heap"),
            (0x2065, "CL_EXTERNAL_MEMORY_HANDLE_D3D12_HEAP_KHR"),
            (0x2066, "D3D12 Resource"),
            (0x2066, "CL_EXTERNAL_MEMORY_HANDLE_D3D12_RESOURCE_KHR"),
        ],
    ),
];

/// The context properties in Intel's list of simultaneous interops, in both of clinfo's spellings.
pub(super) const INTEROPS: [(u64, &str, &str); 14] = [
    (0x2008, "GL", "CL_GL_CONTEXT_KHR"),
    (0x2009, "EGL", "CL_EGL_DISPALY_KHR"),
    (0x200A, "GLX", "CL_GLX_DISPLAY_KHR"),
    (0x200B, "WGL", "CL_WGL_HDC_KHR"),
    (0x200C, "CGL", "CL_CGL_SHAREGROUP_KHR"),
    (0x2025, "D3D9 (KHR)", "CL_CONTEXT_ADAPTER_D3D9_KHR"),
    (0x2026, "D3D9Ex (KHR)", "CL_CONTEXT_ADAPTER_D3D9EX_KHR"),
    (0x2027, "DXVA (KHR)", "CL_CONTEXT_ADAPTER_DXVA_KHR"),
    (0x4014, "D3D10", "CL_CONTEXT_D3D10_DEVICE_KHR"),
    (0x401D, "D3D11", "CL_CONTEXT_D3D11_DEVICE_KHR"),
    (0x4026, "D3D9 (INTEL)", "CL_CONTEXT_D3D9_DEVICE_INTEL"),
    (0x4072, "D3D9Ex (INTEL)", "CL_CONTEXT_D3D9EX_DEVICE_INTEL"),
    (0x4073, "DXVA (INTEL)", "CL_CONTEXT_DXVA_DEVICE_INTEL"),
    (0x4097, "VA-API", "CL_CONTEXT_VA_API_DISPLAY_INTEL"),
];

/// The bit or constant that `text` starts with, and the text after it.
pub fn leading<'a>(names: &'static Names, text: &'a str) -> Option<(u64, &'a str)> {
    let own = names.0.iter().flat_map(|named| [(named.value, named.name), (named.value, named.label)]);
    let synonyms =
        SYNONYMS.iter().filter(|(table, _)| std::ptr::eq(*table, names)).flat_map(|(_, words)| *words);
    longest(own.chain(synonyms.copied()), text).or_else(|| {
        let unnamed = text.trim_start_matches("by ").strip_prefix("<unknown> (");
        if let Some((code, rest)) = unnamed.and_then(|rest| rest.split_once(')')) {
            return Some((parse_integer(code)?, rest));
        }
        let (word, rest) = first_word(text);
        Some((names.parse(word)?, rest))
    })
}

pub fn leading_interop(text: &str) -> Option<(u64, &str)> {
    let (word, rest) = first_word(text);
    longest(INTEROPS.iter().flat_map(|(code, short, raw)| [(*code, *short), (*code, *raw)]), text)
        .or_else(|| Some((parse_integer(word)?, rest)))
}

pub fn is_word_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_word_part(c)).unwrap_or(text.len()))
}

/// Letter case does not matter, nor whether words are joined by a blank or a hyphen.
fn longest(phrases: impl Iterator<Item = (u64, &'static str)>, text: &str) -> Option<(u64, &str)> {
    let fold = |byte: u8| if matches!(byte, b'-' | b'\n') { b' ' } else { byte.to_ascii_lowercase() };
    let fitting = phrases.filter_map(|(value, phrase)| {
        let (head, rest) = text.split_at_checked(phrase.len())?;
        let same = head.bytes().map(fold).eq(phrase.bytes().map(fold));
        (same && !rest.starts_with(is_word_part)).then_some((value, rest))
    });
    fitting.min_by_key(|(_, rest)| rest.len())
}
