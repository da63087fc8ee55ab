//! Why a device is missing. `docs/doctor.md` lists the findings.
//!
//! [`gather`] looks at the machine and draws no conclusion. [`judge`] concludes and looks at nothing but
//! the facts, so a machine that is not at hand can be tested from a record.

mod cause;
pub mod diagnosis;
pub mod facts;
mod family;
mod fix;
mod gather;
mod judge;
mod linker;
mod render;

pub use gather::gather;
pub use judge::judge;

#[cfg(test)]
mod tests;
