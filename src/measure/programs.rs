//! Which kernels are built together.
//!
//! Each build costs a driver's compiler a good part of a second, so several steps share a program. Where
//! that program does not build, each step builds its own part alone, and only the faulty part fails.

use super::protocol::Call;
use super::session::{Kernel, Program, Result, Session};

/// Switches on what older compilers keep off, and defines what several kernels use.
const PRELUDE: &str = include_str!("kernels/prelude.cl");

pub const BANDWIDTH: &str = include_str!("kernels/bandwidth.cl");
pub const LATENCY: &str = include_str!("kernels/latency.cl");
pub const LOCAL: &str = include_str!("kernels/local.cl");
pub const TRANSFER: &str = include_str!("kernels/transfer.cl");

/// Loops end after at most this many rounds, because Rusticl on llvmpipe leaves one after 65,535.
pub const MOST_ROUNDS: u64 = 1 << 14;

impl Session<'_> {
    /// The kernel `name` from the source `part`, which is one of `parts`.
    pub fn kernel(&self, name: &str, part: &str, parts: &[impl AsRef<str>]) -> Result<Kernel> {
        let shared = || self.program(parts.iter().map(AsRef::as_ref).collect(), Call::BuildShared).ok();
        let program = match (!self.separately).then(shared).flatten() {
            Some(program) => program,
            None => self.program(part.into(), Call::Build)?,
        };
        self.kernel_in(program, name)
    }

    /// From one of the four sources above. On NVIDIA's GPUs, a kernel with local memory costs the others in its
    /// program registers.
    pub fn memory_kernel(&self, name: &str, part: &str) -> Result<Kernel> {
        let mut parts = vec![BANDWIDTH, LATENCY, LOCAL, TRANSFER];
        parts.retain(|other| self.is_processor() || (*other == LOCAL) == (part == LOCAL));
        self.kernel(name, part, &parts)
    }

    fn program(&self, source: String, call: Call) -> Result<Program> {
        let mut programs = self.programs.borrow_mut();
        programs
            .entry(source)
            .or_insert_with_key(|source| self.build(&[PRELUDE, source].concat(), call))
            .clone()
    }
}

/// What the prelude's `COUNT_ROUND` does to a word in some rounds: it multiplies by the first and adds the second.
pub fn counted_rounds(rounds: u64) -> (u32, u32) {
    const FACTOR: u32 = 1_664_525;
    (0..rounds).fold((1, 0), |(factor, addend): (u32, u32), _| {
        (factor.wrapping_mul(FACTOR), addend.wrapping_mul(FACTOR).wrapping_add(1))
    })
}
