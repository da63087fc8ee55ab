//! How fast kernels read global memory.
//!
//! The buffer is far larger than any cache. A slow device reads the next slice of it in each launch, and a
//! fast one reads all of it in several launches a sample.

use std::cell::Cell;

use super::programs::BANDWIDTH;
use super::session::{Argument, Memory, Result, Session, Stop};
use super::shapes::vector_type;
use super::timing::{Contest, Sample, Workload, random_words, sum, verify};
use crate::catalog::Prop;
use crate::profile::display::bytes;
use crate::profile::measured::Rate;

/// The buffer repeats one block of random words, so that the host need not keep a copy of it all.
pub const BLOCK_BYTES: usize = 1 << 20;
const USUAL_BYTES: usize = 256 << 20;
/// Devices that read faster than [`FAST`] have caches of up to 256 MiB, which drivers do not report.
const LARGE_BYTES: usize = 1 << 30;
/// In GB/s.
const FAST: f64 = 100.0;
const READS_AN_ITEM: usize = 64;
const MOST_PASSES: u64 = 256;

/// How a work-group goes through its tile. Each has a kernel in `kernels/bandwidth.cl`.
#[derive(Clone, Copy)]
struct Order {
    lanes: usize,
    /// The tile is cut into this many parts, and each work-item reads its own stretch of every part.
    streams: usize,
}

const ORDERS: [Order; 4] = [
    Order { lanes: 4, streams: READS_AN_ITEM },
    Order { lanes: 1, streams: READS_AN_ITEM },
    Order { lanes: 16, streams: 8 },
    Order { lanes: 16, streams: 2 },
];

pub fn rate(session: &Session) -> Result<Rate> {
    let block = random_words(BLOCK_BYTES / 4);
    let cache = session.record.int(Prop::CL_DEVICE_GLOBAL_MEM_CACHE_SIZE).unwrap_or(0);
    let mut wanted = cache.saturating_mul(4).clamp(USUAL_BYTES as u64, LARGE_BYTES as u64) as usize;
    loop {
        let data = filled(session, &block, wanted)?;
        let (out, next_byte) = (session.buffer(data.bytes / READS_AN_ITEM)?, Cell::new(0));
        let buffers = Buffers { block: &block, data: &data, out: &out, next_byte: &next_byte };
        let mut contest = Contest::new(session);
        for order in ORDERS.into_iter().filter(|order| order.lanes > 1 || session.tries_scalars()) {
            contest.enter(workload(session, buffers, order))?;
        }
        if contest.best_rate() > FAST && wanted < LARGE_BYTES && session.modest(LARGE_BYTES) > data.bytes {
            wanted = LARGE_BYTES;
            continue;
        }
        let mut rate = contest.decide()?;
        let doubt = if (data.bytes as u64) < 2 * cache { ", which a cache may hold in part" } else { "" };
        rate.detail
            .iter_mut()
            .for_each(|detail| *detail += &format!(", over {}{doubt}", bytes(data.bytes as u64)));
        return Ok(rate);
    }
}

/// A buffer of whole blocks, smaller than wanted where the device has no room. Drivers may allocate only
/// at the first use, so a refusal can come from the filling.
pub fn filled(session: &Session, block: &[u32], wanted: usize) -> Result<Memory> {
    let fill = |blocks: usize| {
        let buffer = session.buffer(blocks * BLOCK_BYTES)?;
        (0..blocks).try_for_each(|index| session.write(&buffer, index * BLOCK_BYTES, block).map(drop))?;
        Ok(buffer)
    };
    let mut blocks = session.modest(wanted) / BLOCK_BYTES;
    if blocks == 0 {
        return Err(Stop::Skipped("the device has too little memory".into()));
    }
    loop {
        match fill(blocks) {
            Err(Stop::Refused(_)) if blocks > 16 => blocks /= 2,
            filled => return filled,
        }
    }
}

#[derive(Clone, Copy)]
struct Buffers<'a> {
    block: &'a [u32],
    data: &'a Memory,
    out: &'a Memory,
    /// Where the last slice of any shape ended. What lies ahead was read longest ago.
    next_byte: &'a Cell<usize>,
}

fn workload<'a>(session: &'a Session, buffers: Buffers<'a>, order: Order) -> Result<Workload<'a>> {
    let Buffers { block, data, out, next_byte } = buffers;
    let Order { lanes, streams } = order;
    let kernel = session.memory_kernel(&format!("read_{lanes}_in_{streams}"), BANDWIDTH)?;
    let group = kernel.group;
    let (tile_bytes, stretch) = (group * READS_AN_ITEM * lanes * 4, READS_AN_ITEM / streams);
    let tiles = data.bytes / tile_bytes;
    // What each work-item adds up, for the tiles of one block.
    let mut sums = vec![0u32; BLOCK_BYTES / tile_bytes * group];
    for (index, vector) in block.chunks(lanes).enumerate() {
        let item = index / (group * READS_AN_ITEM) * group + index / stretch % group;
        sums[item] = sums[item].wrapping_add(sum(vector.iter().copied()));
    }
    let run = move |size: u64| {
        let (count, passes) = (tiles.min(size as usize), (size / tiles as u64).max(1) as u32);
        let first =
            Some(next_byte.get().div_ceil(tile_bytes)).filter(|first| first + count <= tiles).unwrap_or(0);
        next_byte.set((first + count) * tile_bytes);
        let (items, seed) = (count * group, fastrand::u32(..));
        session.write(out, 0, &vec![seed; items])?;
        let arguments = [Argument::Memory(data), Argument::Memory(out), Argument::Word(first as u32)];
        let time = session.launch_times(passes, &kernel, items, &arguments)?;
        // The number of sums is a power of two.
        let expected = |item| sums[(first * group + item) & (sums.len() - 1)];
        verify(&session.read(out, items)?, |item| expected(item).wrapping_mul(passes).wrapping_add(seed))?;
        Ok(Sample { work: (count * tile_bytes) as f64 * f64::from(passes), time })
    };
    let order = if stretch == 1 { "side by side".into() } else { format!("in {streams} streams") };
    let shape = format!("{} reads, {order}", vector_type("uint", lanes));
    Ok(Workload { shape, largest: tiles as u64 * MOST_PASSES, run: Box::new(run) })
}
