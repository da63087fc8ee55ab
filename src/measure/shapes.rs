//! The compute kernels: their shapes, their source, and the answers that they must give.
//!
//! Each work-item runs independent chains of multiply-adds on random numbers that it reads from memory, so
//! no compiler can fold them. The numbers are chosen so that no step ever rounds and the chains run in a
//! cycle. The answer is then known to the bit, whether or not the device fuses, and costs the host nothing.

use std::fmt::{self, Write};

/// Work-items take their numbers from this many rows in turn.
pub const ROWS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Float,
    Double,
    Half,
    Int,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recurrence {
    /// `x = x * x + c`, which needs few registers. `c` is such that `x` alternates between two values.
    Square,
    /// `x += a * y; y += b * x` in pairs of chains, as in a matrix product. With 1 and -1 it repeats after six.
    Accumulate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Plain,
    Mad,
    Fma,
    /// For hardware whose fused instruction is slowed down on purpose.
    Unfused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub number: Number,
    /// Of one chain's vector.
    bytes: usize,
    chains: usize,
    recurrence: Recurrence,
    pub spelling: Spelling,
}

impl Number {
    pub const ALL: [Self; 4] = [Self::Float, Self::Double, Self::Half, Self::Int];

    /// Its name in OpenCL C, its size, and its bits of fraction.
    fn layout(self) -> (&'static str, usize, u32) {
        match self {
            Self::Float => ("float", 4, 23),
            Self::Double => ("double", 8, 52),
            Self::Half => ("half", 2, 10),
            Self::Int => ("uint", 4, 32),
        }
    }

    /// The bytes of `numerator / 2^shift`, which the type holds exactly. An integer has no shift, and wraps.
    fn encode(self, numerator: i128, shift: u32, bytes: &mut Vec<u8>) {
        let value = numerator as f64 / (1u64 << shift) as f64;
        match self {
            Self::Float => bytes.extend((value as f32).to_ne_bytes()),
            Self::Double => bytes.extend(value.to_ne_bytes()),
            Self::Int => bytes.extend((numerator as u32).to_ne_bytes()),
            // No value here is zero or denormal, so narrowing only moves the fields.
            Self::Half => {
                let bits = (value as f32).to_bits();
                let narrowed = bits >> 16 & 0x8000 | (((bits & 0x7FFF_FFFF) >> 13) - ((127 - 15) << 10));
                bytes.extend((narrowed as u16).to_ne_bytes());
            }
        }
    }

    /// For GPUs, and for compilers that vectorise across work-items. The first two, a scalar and a vector
    /// that are otherwise alike, tell whether the wide shapes are worth a try.
    pub fn narrow_shapes(self) -> Vec<Shape> {
        use {Recurrence::*, Spelling::*};
        self.shapes(&[
            (4, 8, Square, Plain),
            (16, 8, Square, Plain),
            (4, 8, Accumulate, Plain),
            (4, 8, Accumulate, Mad),
            (4, 8, Square, Fma),
            (4, 8, Square, Unfused),
        ])
    }

    /// For processors whose compiler leaves the vectors to the kernel: with 32 registers of 512 bits, with
    /// 16 of 256, and with 32 of 128 that can only accumulate in place.
    pub fn wide_shapes(self) -> Vec<Shape> {
        use {Recurrence::*, Spelling::*};
        self.shapes(&[(64, 12, Square, Plain), (64, 6, Square, Plain), (64, 6, Accumulate, Plain)])
    }

    fn shapes(self, table: &[(usize, usize, Recurrence, Spelling)]) -> Vec<Shape> {
        let size = self.layout().1;
        let shape = |&(bytes, chains, recurrence, spelling): &(usize, _, _, _)| Shape {
            number: self,
            bytes: bytes.clamp(size, 16 * size),
            chains,
            recurrence,
            spelling,
        };
        // Integer sums may be regrouped, so a compiler could merge the steps of an accumulation.
        let suits = |shape: &Shape| {
            self != Self::Int || (shape.recurrence, shape.spelling) == (Recurrence::Square, Spelling::Plain)
        };
        table.iter().map(shape).filter(suits).collect()
    }
}

/// The numbers for a kernel, and the sum of each row's results after each number of steps in a cycle.
pub struct Inputs {
    pub bytes: Vec<u8>,
    sums: Vec<[u32; ROWS]>,
}

impl Inputs {
    pub fn sums_after(&self, steps: u64) -> &[u32; ROWS] {
        &self.sums[(steps % self.sums.len() as u64) as usize]
    }
}

impl Shape {
    fn lanes(self) -> usize {
        self.bytes / self.number.layout().1
    }

    fn vector(self) -> String {
        vector_type(self.number.layout().0, self.lanes())
    }

    /// Enough for the loop's own instructions not to count. It has no factor in common with a cycle's length.
    pub fn steps_a_round(self) -> u64 {
        if self.bytes > 16 {
            5
        } else if self.bytes > 8 {
            13
        } else {
            31
        }
    }

    pub fn operations_a_round(self) -> u64 {
        2 * self.steps_a_round() * (self.chains * self.lanes()) as u64
    }

    pub fn kernel_name(self) -> String {
        format!("{}_{}_{:?}_{:?}", self.vector(), self.chains, self.recurrence, self.spelling).to_lowercase()
    }

    pub fn source(self) -> String {
        let (vector, chains, words) = (self.vector(), self.chains, self.bytes / 4);
        let step = |target: usize, factor: &str, other: usize, addend: &str| match self.spelling {
            Spelling::Plain | Spelling::Unfused => format!("x{target} = {factor} * x{other} + {addend};"),
            Spelling::Mad => format!("x{target} = mad({factor}, x{other}, {addend});"),
            Spelling::Fma => format!("x{target} = fma({factor}, x{other}, {addend});"),
        };
        let all_chains: String = match self.recurrence {
            Recurrence::Square => (0..chains).map(|x| step(x, &format!("x{x}"), x, "a")).collect(),
            Recurrence::Accumulate => (0..chains)
                .map(|x| {
                    step(
                        x,
                        if x < chains / 2 { "a" } else { "b" },
                        (x + chains / 2) % chains,
                        &format!("x{x}"),
                    )
                })
                .collect(),
        };
        let mut source = format!(
            "kernel void {}(global const {vector} *in, global uint *out, uint seed, uint rounds) {{\n",
            self.kernel_name()
        );
        if self.spelling == Spelling::Unfused {
            source += "#pragma OPENCL FP_CONTRACT OFF\n";
        }
        source += "uint item = get_global_id(0), trace = seed + item;\n";
        let names = (0..chains).map(|x| format!("x{x}")).chain(["a".into(), "b".into()]);
        for (column, name) in names.enumerate() {
            let _ = writeln!(source, "{vector} {name} = in[{} + item % {ROWS}];", column * ROWS);
        }
        let as_words = vector_type("uint", words);
        let results: Vec<String> = (0..chains).map(|x| format!("as_{as_words}(x{x})")).collect();
        source
            + "for (uint turn = 0; turn < rounds; turn++) {\nCOUNT_ROUND(trace);\n"
            + &(all_chains + "\n").repeat(self.steps_a_round() as usize)
            + &format!(
                "}}\n{as_words} total = {};\nout[item] = trace + FOLD{words}(total);\n}}\n",
                results.join(" + ")
            )
    }

    pub fn inputs(self, random: &mut fastrand::Rng) -> Inputs {
        let (lanes, half) = (ROWS * self.lanes(), self.chains / 2);
        let fraction = self.number.layout().2;
        // Each chain's lanes, then `a` and `b`, all as multiples of 2^-shift.
        let mut columns: Vec<Vec<i128>> = vec![vec![0; lanes]; self.chains + 2];
        let shift = match (self.recurrence, self.number) {
            (_, Number::Int) | (Recurrence::Accumulate, _) => 0,
            (Recurrence::Square, _) => fraction / 2 * 2 - 2,
        };
        let one = 1i128 << shift;
        for lane in 0..lanes {
            let (chains, constants) = columns.split_at_mut(self.chains);
            (constants[0][lane], constants[1][lane]) = match self.recurrence {
                Recurrence::Square => {
                    // With half the bits, so that its square is exact. It and -1 - p are each other's next.
                    let p = if shift == 0 {
                        random.u32(..).into()
                    } else {
                        random.i128(1..1 << (shift / 2)) << (shift / 2)
                    };
                    chains
                        .iter_mut()
                        .for_each(|chain| chain[lane] = if random.bool() { p } else { -one - p });
                    (-one - p - p * p / one, one)
                }
                Recurrence::Accumulate => {
                    chains.iter_mut().for_each(|chain| chain[lane] = random.i128(1..1 << (fraction - 1)));
                    (1, -1)
                }
            };
        }
        let encoded = |columns: &[Vec<i128>]| {
            let mut bytes = Vec::new();
            columns.iter().flatten().for_each(|value| self.number.encode(*value, shift, &mut bytes));
            bytes
        };
        let bytes = encoded(&columns);
        let cycle = if self.recurrence == Recurrence::Square { 2 } else { 6 };
        let sums = (0..cycle).map(|_| {
            let mut sums = [0u32; ROWS];
            for (index, word) in encoded(&columns[..self.chains]).as_chunks().0.iter().enumerate() {
                let row = index * 4 / self.bytes % ROWS;
                sums[row] = sums[row].wrapping_add(u32::from_ne_bytes(*word));
            }
            for (x, lane) in (0..self.chains).flat_map(|x| (0..lanes).map(move |lane| (x, lane))) {
                columns[x][lane] = match self.recurrence {
                    Recurrence::Square => -one - columns[x][lane],
                    Recurrence::Accumulate if x < half => columns[x][lane] + columns[x + half][lane],
                    Recurrence::Accumulate => columns[x][lane] - columns[x - half][lane],
                };
            }
            sums
        });
        Inputs { sums: sums.collect(), bytes }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let recurrence = if self.recurrence == Recurrence::Square { "squaring" } else { "accumulating" };
        let spelling = match self.spelling {
            Spelling::Plain => "",
            Spelling::Mad => " with mad",
            Spelling::Fma => " with fma",
            Spelling::Unfused => ", unfused",
        };
        write!(f, "{} chains of {}, {recurrence}{spelling}", self.chains, self.vector())
    }
}

/// `uint` or `uint4`.
pub fn vector_type(scalar: &str, lanes: usize) -> String {
    if lanes == 1 { scalar.into() } else { format!("{scalar}{lanes}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(number: Number, bytes: &[u8]) -> f64 {
        match number {
            Number::Float => f32::from_ne_bytes(bytes.try_into().unwrap()).into(),
            Number::Double => f64::from_ne_bytes(bytes.try_into().unwrap()),
            _ => {
                let bits = i32::from(u16::from_ne_bytes(bytes.try_into().unwrap()));
                let sign = if bits >> 15 == 0 { 1.0 } else { -1.0 };
                sign * f64::from(1024 + (bits & 1023)) * 2f64.powi((bits >> 10 & 31) - 25)
            }
        }
    }

    /// No driver at hand has half precision, so this also stands in for one.
    #[test]
    fn no_step_of_any_shape_rounds_and_the_sums_are_the_kernels() {
        for number in [Number::Float, Number::Double, Number::Half] {
            let (_, size, fraction) = number.layout();
            let exact = |value: f64| {
                assert!(
                    value.is_normal() && value.to_bits().trailing_zeros() >= 52 - fraction,
                    "{number:?} {value}"
                );
                value
            };
            for shape in [number.narrow_shapes(), number.wide_shapes()].concat() {
                let inputs = shape.inputs(&mut fastrand::Rng::with_seed(7));
                let (chains, lanes) = (shape.chains, ROWS * shape.lanes());
                let mut x: Vec<f64> = inputs.bytes.chunks(size).map(|bytes| decode(number, bytes)).collect();
                for steps in 1..=7 {
                    for at in 0..chains * lanes {
                        let constant = |column| x[(chains + column) * lanes + at % lanes];
                        let partner = x[(at + chains / 2 * lanes) % (chains * lanes)];
                        x[at] = exact(match shape.recurrence {
                            Recurrence::Square => exact(x[at] * x[at]) + constant(0),
                            Recurrence::Accumulate => constant(at * 2 / (chains * lanes)) * partner + x[at],
                        });
                    }
                    let mut bytes = Vec::new();
                    for value in (0..chains).flat_map(|chain| &x[chain * lanes..][..shape.lanes()]) {
                        number.encode((value * 2f64.powi(60)) as i128, 60, &mut bytes);
                    }
                    let words = bytes.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word));
                    assert_eq!(words.fold(0, u32::wrapping_add), inputs.sums_after(steps)[0], "{shape}");
                }
            }
        }
    }
}
