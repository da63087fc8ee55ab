//! Tells whether other programs are taking the processor time that a measurement needs.
//!
//! Steady competition lowers every sample alike, so the spread does not show it. A thread that does
//! nothing but read the clock sees each moment that it was not running as a gap.

use std::thread;
use std::time::{Duration, Instant};

use crate::catalog::Prop;
use crate::catalog::names::CL_DEVICE_TYPE_CPU;
use crate::profile::{Record, Support};

/// Longer than the head start that schedulers give a new thread.
const WATCH: Duration = Duration::from_millis(20);
const SHORTEST_GAP: Duration = Duration::from_micros(100);
const MOST_LOST: f64 = 0.15;

/// A processor needs all its cores. Another device needs one, to be fed and waited for.
pub fn is_busy(device: &Record) -> bool {
    let is_processor = device.has_any_flag(Prop::CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU) != Support::No;
    let threads = if is_processor { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
    // A second look spares the alarm where some program only woke for a moment.
    (0..2).all(|_| lost_share(threads) > MOST_LOST)
}

/// No clock shows what other guests take of a core or of the memory. Only x86 has a flag for being a guest.
pub fn is_in_virtual_machine() -> bool {
    #[cfg(target_arch = "x86_64")]
    return std::arch::x86_64::__cpuid(1).ecx >> 31 == 1;
    #[cfg(not(target_arch = "x86_64"))]
    false
}

fn lost_share(threads: usize) -> f64 {
    // Starting many threads takes time, which is not lost to other programs.
    let start = Instant::now() + Duration::from_micros(1000 + 100 * threads as u64);
    let watch = || {
        let (mut last, mut running) = (start, Duration::ZERO);
        while last < start + WATCH {
            let now = Instant::now().max(start);
            running += Some(now - last).filter(|step| *step < SHORTEST_GAP).unwrap_or_default();
            last = now;
        }
        running
    };
    let running: Duration = thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(watch)).collect();
        watch() + others.into_iter().flat_map(|other| other.join()).sum()
    });
    1.0 - running.div_duration_f64(WATCH) / threads as f64
}
