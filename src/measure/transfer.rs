//! How fast memory is copied to the device and back.
//!
//! The copies go to and from an ordinary device buffer, and a kernel changes it in between, so a driver
//! cannot get by with moving nothing. Each round trip is compared with what must come back.

use std::time::Duration;

use super::Effort;
use super::bandwidth::{BLOCK_BYTES, filled};
use super::programs::TRANSFER;
use super::session::{Argument, Kernel, Memory, Result, Session, Stop, free_host_memory};
use super::timing::{MOST_GROWTH, Sample, random_words, summarise, verify};
use crate::catalog::Prop;
use crate::profile::display::bytes;
use crate::profile::measured::{Rate, TriedShape};

const USUAL_BYTES: u64 = 64 << 20;
const MOST_BYTES: u64 = 256 << 20;
const PAGE_WORDS: usize = 16 << 10;

/// To the device, and from it.
pub fn rates(session: &Session) -> Result<[Rate; 2]> {
    let kernel = session.memory_kernel("stamp", TRANSFER)?;
    let block = random_words(BLOCK_BYTES / 4);
    let cache =
        session.record.int(Prop::CL_DEVICE_GLOBAL_MEM_CACHE_SIZE).filter(|_| session.shares_host_memory());
    let wanted = cache.unwrap_or(0).clamp(USUAL_BYTES, MOST_BYTES).min(free_host_memory() / 8);
    let buffer = filled(session, &block, wanted as usize)?;
    let mut trips = Trips { session, kernel, block, buffer: &buffer };

    let words = buffer.bytes / 4;
    let mut ways = vec![("ordinary host memory", trips.time(&mut vec![0; words])?)];
    // Pinning saves a copy on the way to a bus. Without a bus there is little to gain.
    if !session.shares_host_memory() || session.effort == Effort::Full {
        match session.with_pinned(words, |host| trips.time(host)) {
            Ok(rates) => ways.push(("pinned host memory", rates)),
            Err(Stop::Refused(_)) => {}
            Err(stop) => return Err(stop),
        }
    }
    Ok([0, 1].map(|direction| {
        let tried = ways
            .iter()
            .map(|(way, rates)| TriedShape { shape: (*way).into(), value: rates[direction].value });
        let best = ways.iter().max_by(|a, b| a.1[direction].value.total_cmp(&b.1[direction].value));
        let (way, rates) = best.unwrap_or(&ways[0]);
        Rate { shape: Some((*way).into()), tried: tried.collect(), ..rates[direction].clone() }
    }))
}

struct Trips<'a> {
    session: &'a Session<'a>,
    kernel: Kernel,
    /// What each block of the host's memory holds, stamps included.
    block: Vec<u32>,
    buffer: &'a Memory,
}

impl Trips<'_> {
    fn time(&mut self, host: &mut [u32]) -> Result<[Rate; 2]> {
        let block_words = self.block.len();
        // The first includes compiling. The others show whether the link is too slow for whole copies.
        let mut words = block_words;
        for _ in 0..3 {
            self.refill(&mut host[..words]);
            let [write, read] = self.round_trip(&mut host[..words])?;
            let factor = 2.0 * self.session.effort.launch().div_duration_f64(write.time.max(read.time));
            let blocks = ((words / block_words) as f64 * factor.min(MOST_GROWTH)) as usize;
            words = (blocks * block_words).clamp(block_words, host.len());
        }
        let host = &mut host[..words];
        self.refill(host);
        let trips =
            (0..self.session.effort.samples()).map(|_| self.round_trip(host)).collect::<Result<Vec<_>>>()?;
        let detail = Some(format!("{} a copy", bytes(4 * words as u64)));
        Ok([0, 1].map(|direction| Rate {
            detail: detail.clone(),
            ..summarise(trips.iter().map(|trip| trip[direction].rate()))
        }))
    }

    fn refill(&self, host: &mut [u32]) {
        host.chunks_mut(self.block.len()).for_each(|chunk| chunk.copy_from_slice(&self.block));
    }

    fn round_trip(&mut self, host: &mut [u32]) -> Result<[Sample; 2]> {
        let [on_host, on_device] = [(); 2].map(|()| fastrand::u32(1..));
        stamp(host, on_host);
        let write = self.session.write(self.buffer, 0, host)?;
        // A driver may put the copy off until a kernel needs the buffer. That shows as a slower first launch.
        let [first, second] = [self.stamp_on_device(0, 0)?, self.stamp_on_device(0, 0)?];
        self.stamp_on_device(host.len() / PAGE_WORDS, on_device)?;
        let read = self.session.read_into(self.buffer, 0, host)?;
        stamp(&mut self.block, on_host.wrapping_add(on_device));
        if host.chunks(self.block.len()).any(|chunk| chunk != self.block) {
            verify(host, |index| self.block[index % self.block.len()])?;
        }
        Ok([write + first.saturating_sub(second), read]
            .map(|time| Sample { work: size_of_val(host) as f64, time }))
    }

    fn stamp_on_device(&self, pages: usize, addend: u32) -> Result<Duration> {
        let [page_words, count, addend] = [PAGE_WORDS as u32, pages as u32, addend].map(Argument::Word);
        let items = pages.max(1).next_multiple_of(self.kernel.group);
        self.session.launch(&self.kernel, items, &[Argument::Memory(self.buffer), page_words, count, addend])
    }
}

fn stamp(words: &mut [u32], addend: u32) {
    words.iter_mut().step_by(PAGE_WORDS).for_each(|word| *word = word.wrapping_add(addend));
}
