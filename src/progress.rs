//! What slow work and whoever waits for it share: how far it has come, and whether to give up.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

#[derive(Debug, Default)]
pub struct Progress {
    fraction: AtomicU32,
    cancelled: AtomicBool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it was cancelled")]
pub struct Cancelled;

impl Progress {
    pub fn set(&self, fraction: f32) {
        self.fraction.store(fraction.to_bits(), Relaxed);
    }

    /// From 0 to 1.
    pub fn get(&self) -> f32 {
        f32::from_bits(self.fraction.load(Relaxed))
    }

    /// Asks the work to stop, which it does at its next [`Self::check`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }
}
