//! The OpenCL layer: a library that the loader puts between another program and the drivers.
//!
//! It reads the [`table`] files that `launch` wrote, answers the program's queries from them, hides devices,
//! and refuses allocations and kernel launches beyond a lowered limit. Other calls go on to the driver.
//! `docs/layer.md` describes it.
//!
//! `build.rs` compiles this folder alone as a shared library, so it uses nothing but `std`. clscope itself
//! needs only [`table`] and [`refusal`]; its tests compile the rest.

#[cfg(any(test, layer_library))]
mod hooks;
pub mod refusal;
pub mod table;
