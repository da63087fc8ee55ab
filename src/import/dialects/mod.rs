//! One module for each program whose output is read. Each has a `read` that gives a profile, or `None` where
//! the text is not in its dialect. `detect` calls them.

pub mod amd;
pub mod capsviewer;
pub mod clinfo;
pub mod clinfo_json;
pub mod clinfo_list;
pub mod clinfo_raw;
pub mod device4xi;
pub mod key_value;
