//! Operations a second, in each number format.

use super::programs::{MOST_ROUNDS, counted_rounds};
use super::session::{Argument, Memory, Result, Session};
use super::shapes::{Number, ROWS, Shape, Spelling};
use super::timing::{Contest, Sample, Workload, split, verify};
use crate::catalog::Prop::*;
use crate::catalog::SelfTest;
use crate::catalog::names::CL_FP_FMA;
use crate::profile::Support;
use crate::profile::measured::Rate;

/// Several times what the largest GPU runs at once.
const MOST_ITEMS: usize = 1 << 21;
/// Where a vector beats a scalar by this much, the compiler does not vectorise across work-items.
const VECTOR_GAIN: f64 = 1.4;

pub fn rate(session: &Session, number: Number) -> Result<Rate> {
    let out = session.results_buffer(MOST_ITEMS)?;
    let mut contest = Contest::new(session);
    let mut enter = |shape: Shape, family: fn(Number) -> Vec<Shape>| {
        let parts: Vec<String> = Number::ALL
            .iter()
            .flat_map(|number| suitable(session, family(*number)))
            .map(Shape::source)
            .collect();
        contest.enter(workload(session, shape, &parts, &out))
    };
    let narrow = suitable(session, number.narrow_shapes());
    let scalar = if session.tries_scalars() { enter(narrow[0], Number::narrow_shapes)? } else { None };
    let vector = enter(narrow[1], Number::narrow_shapes)?;
    // FP32 decides for all. Two doubles gain too little over one to be told from noise.
    if let (Number::Float, Some(scalar), Some(vector)) = (number, scalar, vector) {
        session.wants_vectors.set(Some(vector > scalar * VECTOR_GAIN));
    }
    if session.tries_scalars() {
        for shape in &narrow[2..] {
            enter(*shape, Number::narrow_shapes)?;
        }
    }
    if session.tries_wide_vectors() {
        for shape in number.wide_shapes() {
            enter(shape, Number::wide_shapes)?;
        }
    }
    contest.decide()
}

/// Without hardware for it, `fma` is emulated, and takes some compilers minutes.
fn suitable(session: &Session, mut shapes: Vec<Shape>) -> Vec<Shape> {
    shapes.retain(|shape| {
        let (test, config) = match shape.number {
            Number::Float | Number::Int => (SelfTest::Runs, CL_DEVICE_SINGLE_FP_CONFIG),
            Number::Double => (SelfTest::Fp64, CL_DEVICE_DOUBLE_FP_CONFIG),
            Number::Half => (SelfTest::Fp16, CL_DEVICE_HALF_FP_CONFIG),
        };
        session.record.offers(test) == Support::Yes
            && (shape.spelling != Spelling::Fma
                || session.record.has_any_flag(config, CL_FP_FMA) == Support::Yes)
    });
    shapes
}

fn workload<'a>(
    session: &'a Session,
    shape: Shape,
    parts: &[String],
    out: &'a Memory,
) -> Result<Workload<'a>> {
    let kernel = session.kernel(&shape.kernel_name(), &shape.source(), parts)?;
    let inputs = shape.inputs(&mut fastrand::Rng::new());
    let numbers = session.buffer_of(&inputs.bytes)?;
    let most_groups = (out.bytes / 4 / kernel.group) as u64;
    let run = move |size| {
        let (groups, rounds) = split(size, most_groups);
        // After an odd number of rounds no chain is back where it began.
        let (items, rounds, seed) = (groups as usize * kernel.group, rounds | 1, fastrand::u32(..));
        let [start, count] = [seed, rounds as u32].map(Argument::Word);
        let time = session.launch(
            &kernel,
            items,
            &[Argument::Memory(&numbers), Argument::Memory(out), start, count],
        )?;
        let (sums, (factor, addend)) =
            (inputs.sums_after(rounds * shape.steps_a_round()), counted_rounds(rounds));
        verify(&session.read(out, items)?, |item| {
            seed.wrapping_add(item as u32)
                .wrapping_mul(factor)
                .wrapping_add(addend)
                .wrapping_add(sums[item % ROWS])
        })?;
        Ok(Sample { work: items as f64 * (rounds * shape.operations_a_round()) as f64, time })
    };
    Ok(Workload { shape: shape.to_string(), largest: most_groups * MOST_ROUNDS, run: Box::new(run) })
}
