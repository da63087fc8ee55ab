//! The OpenCL layer: a library that the loader puts between another program and the drivers.
//!
//! It reads the [`table`] files that `launch` wrote, answers the program's queries from them, hides devices,
//! and refuses allocations and kernel launches beyond a lowered limit. A strict run also refuses all else that
//! the device lost, and a recording one notes what the program uses. `docs/layer.md` and `docs/standing-in.md`
//! describe it.
//!
//! `build.rs` compiles this folder alone as a shared library, so it uses nothing but `std`. clscope itself
//! needs only [`table`], [`refusal`] and [`usage`]; its tests compile the rest.

#[cfg(any(test, layer_library))]
mod hooks;
pub mod refusal;
pub mod table;
pub mod usage;
