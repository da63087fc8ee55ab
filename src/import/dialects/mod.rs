//! One file for each program whose output is read.

pub mod amd;
pub mod capsviewer;
pub mod clinfo;
pub mod clinfo_json;
pub mod clinfo_list;
pub mod clinfo_raw;
pub mod device4xi;
pub mod key_value;
