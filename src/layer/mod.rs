//! The OpenCL layer, which answers another program's queries from a table. `docs/layer.md` describes it.
//!
//! `build.rs` compiles this folder alone as a shared library, so it uses nothing but `std`. The program
//! needs only [`table`]; its tests compile the rest.

#[cfg(any(test, layer_library))]
mod hooks;
pub mod table;
