//! How fast kernels read local memory.

use super::programs::{LOCAL, MOST_ROUNDS};
use super::session::{Argument, Memory, Result, Session, Stop};
use super::shapes::vector_type;
use super::timing::{Contest, Sample, Workload, random_words, split, sum, verify};
use crate::catalog::Prop;
use crate::profile::measured::Rate;

const TILE_WORDS: usize = 2048;
const ROWS: usize = 8;
const MOST_ITEMS: usize = 1 << 21;

pub fn rate(session: &Session) -> Result<Rate> {
    if session.record.int(Prop::CL_DEVICE_LOCAL_MEM_SIZE).is_some_and(|size| size < 4 * TILE_WORDS as u64) {
        return Err(Stop::Skipped(
            "the device has less than the 8 KiB of local memory that this needs".into(),
        ));
    }
    let out = session.results_buffer(MOST_ITEMS)?;
    let mut contest = Contest::new(session);
    for lanes in [1, 4, 16].into_iter().filter(|lanes| *lanes > 1 || session.tries_scalars()) {
        contest.enter(workload(session, &out, lanes))?;
    }
    contest.decide()
}

fn workload<'a>(session: &'a Session, out: &'a Memory, lanes: usize) -> Result<Workload<'a>> {
    let kernel = session.memory_kernel(&format!("local_{lanes}"), LOCAL)?;
    let words = random_words(TILE_WORDS);
    let (tile, group, columns) = (session.buffer_of(&words)?, kernel.group, TILE_WORDS / lanes / ROWS);
    let column_sum = |column| sum(words.chunks(lanes).skip(column).step_by(columns).flatten().copied());
    let sums: Vec<u32> = (0..columns).map(column_sum).collect();
    let most_groups = (out.bytes / 4 / group) as u64;
    let run = move |size| {
        let (groups, rounds) = split(size, most_groups);
        // An odd step visits every column before it comes back to one.
        let (items, rounds, step) = (groups as usize * group, rounds as usize, fastrand::u32(..) | 1);
        let arguments = [
            Argument::Memory(&tile),
            Argument::Memory(out),
            Argument::Word(step),
            Argument::Word(rounds as u32),
        ];
        let time = session.launch(&kernel, items, &arguments)?;
        let whole_turns =
            sum(sums.iter().copied()).wrapping_mul((rounds / columns) as u32).wrapping_add(step);
        let last_turn = |item| {
            sum((0..rounds % columns).map(|round| sums[(item + round * (step as usize % columns)) % columns]))
        };
        let totals: Vec<u32> = (0..group).map(|item| whole_turns.wrapping_add(last_turn(item))).collect();
        verify(&session.read(out, items)?, |item| totals[item % group].wrapping_add((item / group) as u32))?;
        Ok(Sample { work: items as f64 * (rounds * ROWS * lanes * 4) as f64, time })
    };
    let shape = format!("{} reads", vector_type("uint", lanes));
    Ok(Workload { shape, largest: most_groups * MOST_ROUNDS, run: Box::new(run) })
}
