//! Checks a device against the OpenCL specification, and against what programs need.
//!
//! [`findings`] takes a device and lists the rules of the specification that it breaks. [`Needs::judge`]
//! takes a device and answers yes, no or unknown for one program. Both read only the profile, and neither
//! turns an unknown value into a violation. `docs/checking.md` describes both. [`query`] asks many
//! devices one typed question.

mod finding;
pub mod needs;
pub mod query;
mod spec;

pub use finding::{Citation, Finding, Severity, tally};
pub use needs::{Needs, Verdict};
pub use spec::{exemption, findings};

#[cfg(test)]
mod tests;
