//! How long a launch takes to come back, and how long a read takes by the size of the working set.

use std::time::{Duration, Instant};

use super::Effort;
use super::bandwidth::{BLOCK_BYTES, filled};
use super::programs::{LATENCY, MOST_ROUNDS, counted_rounds};
use super::session::{Argument, Kernel, Memory, Result, Session, Stop};
use super::timing::{summarise, verify};
use crate::profile::display::bytes;
use crate::profile::measured::{CurvePoint, Rate};

const MOST_LAUNCHES: usize = 2000;
const PLACE_BYTES: usize = 64;
const READS_A_ROUND: u64 = 32;
/// 4 KiB.
const FEWEST_BITS: u32 = 6;
/// Small enough for the slowest GPU's watchdog.
const PLACES_A_LAUNCH: usize = 1 << 15;

fn kernel(session: &Session, name: &str) -> Result<Kernel> {
    session.memory_kernel(name, LATENCY)
}

pub fn of_launch(session: &Session) -> Result<Rate> {
    let (tick, start) = (kernel(session, "tick")?, fastrand::u32(..));
    let count = session.buffer_of(&[start])?;
    let launch = || session.launch(&tick, 1, &[Argument::Memory(&count)]);
    launch()?;
    let (started, mut times) = (Instant::now(), Vec::new());
    let allowance = session.effort.launch() * session.effort.samples() as u32 / 2;
    while times.len() < session.effort.samples()
        || times.len() < MOST_LAUNCHES && started.elapsed() < allowance
    {
        times.push(launch()?.as_secs_f64() * 1e6);
    }
    match session.read::<u32>(&count, 1)?[0].wrapping_sub(start) as usize {
        counted if counted == times.len() + 1 => {
            Ok(Rate { shape: Some("one work-item".into()), ..summarise(times) })
        }
        counted => Err(Stop::Wrong(format!(
            "a kernel that counts its runs was launched {} times, and counted {counted}",
            times.len() + 1
        ))),
    }
}

pub fn of_memory(session: &Session) -> Result<Rate> {
    let (largest, patience) = match session.effort {
        Effort::Quick => (128 << 20, Duration::from_millis(120)),
        Effort::Full => (1 << 30, Duration::from_secs(2)),
    };
    // With zeros first, so that a link which the driver fails to write cannot lead out of the buffer.
    let chain = filled(session, &vec![0; BLOCK_BYTES / 4], largest)?;
    let most_bits = (chain.bytes / PLACE_BYTES).ilog2();
    let mut chase = Chase {
        session,
        link: kernel(session, "link_places")?,
        follow: kernel(session, "follow_places")?,
        chain,
        out: session.buffer(4)?,
        bits: FEWEST_BITS,
        key: fastrand::u32(..),
        steps: 0,
    };
    // Once before anything is timed, as the first launches may include compiling.
    chase.link(FEWEST_BITS)?;
    chase.follow(1)?;
    let overhead =
        (0..5).map(|_| chase.follow(0)).collect::<Result<Vec<_>>>()?.into_iter().min().unwrap_or_default();
    let (mut curve, mut last, mut rounds) = (Vec::new(), Rate::default(), 1);
    for bits in FEWEST_BITS..=most_bits {
        let linking = chase.link(bits)?;
        last = chase.time(&mut rounds, overhead)?;
        curve.push(CurvePoint { bytes: (PLACE_BYTES as u64) << bits, value: last.value });
        if linking > patience && bits < most_bits {
            last.detail = Some(format!(
                "sets beyond {} were skipped to save time",
                bytes((PLACE_BYTES as u64) << bits)
            ));
            break;
        }
    }
    Ok(Rate { shape: Some("one work-item on a random cycle, 64 bytes apart".into()), curve, ..last })
}

struct Chase<'a> {
    session: &'a Session<'a>,
    link: Kernel,
    follow: Kernel,
    chain: Memory,
    out: Memory,
    /// The cycle has 2^bits places.
    bits: u32,
    key: u32,
    /// Each launch goes on where the last one stopped, so that it does not find its places in a cache.
    steps: u32,
}

impl Chase<'_> {
    fn link(&mut self, bits: u32) -> Result<Duration> {
        (self.bits, self.steps) = (bits, 0);
        let items = (1 << bits).clamp(self.link.group, PLACES_A_LAUNCH);
        let launch = |first: usize| {
            let [bits, key, first] = [bits, self.key, first as u32].map(Argument::Word);
            self.session.launch(&self.link, items, &[Argument::Memory(&self.chain), bits, key, first])
        };
        (0..1 << bits).step_by(items).map(launch).sum()
    }

    /// The index of the word that holds this step's place, as the kernels work it out.
    fn place(&self, step: u32) -> u32 {
        let (mask, half) = ((1 << self.bits) - 1, self.bits / 2);
        let number = step.wrapping_mul(self.key | 1) & mask;
        let number = (number ^ number >> half).wrapping_mul(0x9E37_79B1) & mask;
        16 * (number ^ number >> half)
    }

    fn follow(&mut self, rounds: u64) -> Result<Duration> {
        let seed = fastrand::u32(..);
        let [start, trace, count] = [self.place(self.steps), seed, rounds as u32].map(Argument::Word);
        let arguments = [Argument::Memory(&self.chain), Argument::Memory(&self.out), start, trace, count];
        let time = self.session.launch(&self.follow, 1, &arguments)?;
        self.steps = self.steps.wrapping_add((rounds * READS_A_ROUND) as u32);
        let (factor, addend) = counted_rounds(rounds);
        let expected = seed.wrapping_mul(factor).wrapping_add(addend).wrapping_add(self.place(self.steps));
        verify(&self.session.read(&self.out, 1)?, |_| expected)?;
        Ok(time)
    }

    /// `rounds` is the size that suited the last working set, and is made to suit this one.
    fn time(&mut self, rounds: &mut u64, overhead: Duration) -> Result<Rate> {
        let wanted = (overhead * 10).clamp(self.session.effort.trial() / 3, self.session.effort.launch());
        let mut nanoseconds = Vec::new();
        while nanoseconds.len() < self.session.effort.samples() {
            let time = self.follow(*rounds)?;
            let is_enough = time * 2 > wanted || *rounds == MOST_ROUNDS;
            if is_enough {
                // The overhead was timed at another moment, so it may never take away most of a sample.
                let net = time.saturating_sub(overhead).max(time / 2);
                nanoseconds.push(net.as_secs_f64() * 1e9 / (*rounds * READS_A_ROUND) as f64);
            }
            let scaled = (*rounds as f64 * wanted.div_duration_f64(time).min(16.0)) as u64;
            *rounds = scaled.clamp(1, MOST_ROUNDS);
        }
        Ok(summarise(nanoseconds))
    }
}
