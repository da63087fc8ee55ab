//! clinfo's spellings the other way round, for writing its formats.

use super::names::{INTEROPS, SYNONYMS};
use crate::catalog::names::Names;

/// The registry's name, or clinfo's for a constant that the registry has dropped, or else hex.
pub fn constant(names: &Names, value: u64) -> String {
    let synonyms =
        SYNONYMS.iter().filter(|(table, _)| std::ptr::eq(*table, names)).flat_map(|(_, words)| *words);
    let mut dropped = synonyms.filter(|(_, word)| word.starts_with("CL_") && names.get(value).is_none());
    dropped.find(|(known, _)| *known == value).map_or_else(|| names.name(value), |(_, word)| (*word).into())
}

pub fn interop(code: u64) -> String {
    let known = INTEROPS.iter().find(|(known, ..)| *known == code);
    known.map_or_else(|| format!("{code:#x}"), |(.., raw)| (*raw).into())
}
