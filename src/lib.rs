//! clscope: a desktop inspector for OpenCL devices. `docs/architecture.md` is the map.
//!
//! This library is the inside of the program, opened to its own benchmarks. It promises nothing:
//! any item may change or go in any release. Use the commands and their JSON instead.
#![doc(hidden)]

pub mod activity;
pub mod catalog;
pub mod check;
pub mod cli;
pub mod collect;
pub mod compare;
pub mod doctor;
pub mod fleet;
#[cfg(feature = "gui")]
pub mod gui;
pub mod import;
pub mod json;
pub mod launch;
pub mod layer;
pub mod measure;
pub mod probe;
pub mod profile;
pub mod progress;
pub mod replay;
pub mod report;
pub mod schema;
pub mod source;
pub mod store;
pub mod tailor;
pub mod text;
