//! Holds a device against the OpenCL specification, and against what programs need.
//! `docs/checking.md` describes both.

mod finding;
pub mod needs;
mod spec;

pub use finding::{Citation, Finding, Severity, tally};
pub use needs::{Needs, Verdict};
pub use spec::{exemption, findings};

#[cfg(test)]
mod tests;
