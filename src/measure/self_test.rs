//! Small kernels with known answers, one for each thing that a device may offer.

use std::fmt::Debug;

use bytemuck::Pod;

use super::session::{Argument, Kernel, Result, Session, Stop};
use super::timing::{random_words, sum, verify};
use crate::catalog::SelfTest;
use crate::profile::Support;

const ITEMS: usize = 512;
const IMAGE_SIDE: usize = 16;
/// The specification allows a quotient or a root 2.5 to 4 units in the last place, and the check only looks
/// for broken arithmetic.
const TOLERANCE_ULPS: f64 = 8.0;

pub fn run(session: &Session, test: SelfTest) -> Result<()> {
    match test {
        SelfTest::Runs => words(session, test, 1, |input, item, _| input[item].wrapping_add(item as u32)),
        SelfTest::Integers => integers(session),
        SelfTest::Fp32 => floats(session, test, 23, |number| number as f32),
        SelfTest::Fp64 => floats(session, test, 52, |number| number),
        SelfTest::Fp16 => floats(session, test, 10, |number| number as f32),
        SelfTest::LocalMemory => words(session, test, 1, |input, item, group| {
            let own_group = &input[item / group * group..][..group];
            sum(own_group.iter().copied()) ^ own_group[group - 1 - item % group]
        }),
        SelfTest::Atomics => atomics(session),
        SelfTest::Images => images(session),
        SelfTest::Copies => copies(session),
        SelfTest::Memory => unreachable!("the memory test has a module of its own"),
    }
}

fn source(session: &Session, test: SelfTest) -> Option<String> {
    let floats = |stored, computed| {
        let defined = [("NAME", test.key), ("STORED", stored), ("COMPUTED", computed)];
        let body = include_str!("kernels/test_floats.cl");
        defined.iter().fold(body.to_owned(), |source, (placeholder, text)| source.replace(placeholder, text))
    };
    Some(match test {
        SelfTest::Runs => include_str!("kernels/test_runs.cl").into(),
        SelfTest::Integers => format!(
            "#define HAS_LONG {}\n{}",
            u8::from(has_long(session)),
            include_str!("kernels/test_integers.cl")
        ),
        SelfTest::Fp32 => floats("float", "float"),
        SelfTest::Fp64 => floats("double", "double"),
        SelfTest::Fp16 => floats("float", "half"),
        SelfTest::LocalMemory => include_str!("kernels/test_local_memory.cl").into(),
        SelfTest::Atomics => include_str!("kernels/test_atomics.cl").into(),
        SelfTest::Images => include_str!("kernels/test_images.cl").into(),
        SelfTest::Copies | SelfTest::Memory => return None,
    })
}

fn kernel(session: &Session, test: SelfTest) -> Result<Kernel> {
    let offered = SelfTest::all().filter(|test| session.record.offers(*test) == Support::Yes);
    let parts: Vec<String> = offered.filter_map(|test| source(session, test)).collect();
    session.kernel(&format!("test_{}", test.key), &source(session, test).unwrap_or_default(), &parts)
}

/// Runs the test's kernel with this many results an item. Gives them, and the work-group size.
fn results<T: Pod>(
    session: &Session,
    test: SelfTest,
    input: &[T],
    an_item: usize,
) -> Result<(Vec<T>, usize)> {
    let kernel = kernel(session, test)?;
    let (input, out) = (session.buffer_of(input)?, session.buffer_of(&vec![T::zeroed(); an_item * ITEMS])?);
    session.launch(&kernel, ITEMS, &[Argument::Memory(&input), Argument::Memory(&out)])?;
    Ok((session.read(&out, an_item * ITEMS)?, kernel.group))
}

/// `expected` gets the random input, a result's index and the work-group size.
fn words(
    session: &Session,
    test: SelfTest,
    an_item: usize,
    expected: impl Fn(&[u32], usize, usize) -> u32,
) -> Result<()> {
    let input = random_words(2 * ITEMS);
    let (found, group) = results(session, test, &input, an_item)?;
    verify(&found, |index| expected(&input, index, group))
}

/// 64-bit integers are optional in the embedded profile.
fn has_long(session: &Session) -> bool {
    session.record.has_full_profile() == Support::Yes
}

fn integers(session: &Session) -> Result<()> {
    words(session, SelfTest::Integers, 8, |input, index, _| {
        let (a, b) = (input[index % ITEMS], input[ITEMS + index % ITEMS]);
        let (divisor, product) = (b >> 12 | 1, u64::from(a) * u64::from(b));
        match index / ITEMS {
            0 => product as u32,
            1 => (product >> 32) as u32,
            2 => a / divisor,
            3 => (a as i32 % divisor as i32) as u32,
            4 => (a as i32 >> (b % 32)) as u32,
            5 => a.rotate_left(b),
            6 => (a >> (b % 32)).leading_zeros(),
            _ if has_long(session) => ((product / u64::from(divisor)) >> 8) as u32,
            _ => 0,
        }
    })
}

/// `fraction` is the computed type's bits of fraction. `stored` converts to the type in the buffers.
fn floats<T: Pod + Debug + Into<f64>>(
    session: &Session,
    test: SelfTest,
    fraction: i32,
    stored: fn(f64) -> T,
) -> Result<()> {
    // From 1 to 2, and exact in the computed type.
    let step = 2f64.powi(-fraction);
    let input: Vec<T> =
        (0..2 * ITEMS).map(|_| stored(1.0 + fastrand::u64(..1 << fraction) as f64 * step)).collect();
    let (found, _) = results(session, test, &input, 4)?;
    for (index, found) in found.into_iter().enumerate() {
        let (a, b): (f64, f64) = (input[index % ITEMS].into(), input[ITEMS + index % ITEMS].into());
        let expected = [a + b, a * b, a / b, a.sqrt()][index / ITEMS];
        // A NaN is close to nothing.
        let is_close = (found.into() - expected).abs() <= TOLERANCE_ULPS * step * expected;
        if !is_close {
            let asked =
                [format!("{a} + {b}"), format!("{a} * {b}"), format!("{a} / {b}"), format!("sqrt({a})")];
            return Err(Stop::Wrong(format!(
                "{} gave {found:?} and should be {:?}",
                asked[index / ITEMS],
                stored(expected)
            )));
        }
    }
    Ok(())
}

fn atomics(session: &Session) -> Result<()> {
    const CONTENDERS: usize = 4096;
    let (kernel, first) = (kernel(session, SelfTest::Atomics)?, fastrand::u32(..1 << 31));
    let (counter, tickets) = (session.buffer_of(&[first])?, session.buffer_of(&[0u32; CONTENDERS])?);
    session.launch(&kernel, CONTENDERS, &[Argument::Memory(&counter), Argument::Memory(&tickets)])?;
    let mut drawn: Vec<u32> = session.read(&tickets, CONTENDERS)?;
    drawn.sort_unstable();
    drawn.extend(session.read::<u32>(&counter, 1)?);
    verify(&drawn, |index| first + 3 * index as u32)
}

fn images(session: &Session) -> Result<()> {
    let (kernel, pixels) = (kernel(session, SelfTest::Images)?, random_words(IMAGE_SIDE * IMAGE_SIDE));
    let (from, to) = (session.image(IMAGE_SIDE, Some(&pixels))?, session.image(IMAGE_SIDE, None)?);
    session.launch(&kernel, pixels.len(), &[Argument::Memory(&from), Argument::Memory(&to)])?;
    verify(&session.read_image(&to, IMAGE_SIDE)?, |at| {
        !pixels[at % IMAGE_SIDE * IMAGE_SIDE + at / IMAGE_SIDE]
    })
}

/// Sizes and offsets are not round, as those are the ones that drivers get wrong.
fn copies(session: &Session) -> Result<()> {
    let (mut whole, part) = (random_words(70_001), random_words(33_333));
    let (large, small) = (session.buffer_of(&whole)?, session.buffer_of(&part)?);
    session.copy(&small, &large, 4 * 77)?;
    session.write(&large, 4 * 35_003, &part)?;
    for at in [77, 35_003] {
        whole[at..][..part.len()].copy_from_slice(&part);
    }
    let mut found = vec![0; whole.len() - 5];
    session.read_into(&large, 4 * 5, &mut found)?;
    verify(&found, |index| whole[5 + index])
}
