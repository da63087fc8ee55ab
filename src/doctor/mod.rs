//! Finds out why an OpenCL device is missing or unusable on this machine.
//!
//! [`gather`] records the machine's GPUs, loader and drivers as [`facts::Facts`], and draws no conclusion.
//! [`judge`] turns those into a [`diagnosis::Diagnosis`] and looks at nothing else, so a machine that is not
//! at hand can be tested from a record. Fixes are offered as commands to copy, and never run.
//! `docs/doctor.md` lists the findings.

mod anonymous;
mod cause;
pub mod diagnosis;
pub mod facts;
mod family;
mod fix;
mod gather;
mod generations;
mod judge;
mod linker;
mod packages;
mod render;

pub use anonymous::judge_anonymously;
pub use gather::gather;
pub use judge::judge;

#[cfg(test)]
mod tests;
