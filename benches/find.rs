//! Times queries over 10,000 devices, with their counts and losses. `docs/performance.md` has the figures.

use std::hint::black_box;
use std::time::{Duration, Instant};

use clscope::catalog::Prop::*;
use clscope::check::query::{Query, Shares, Vocabulary};
use clscope::profile::{Certainty, Located, Profile, Reading, Value};

const DEVICES: usize = 10_000;
const RUNS: usize = 21;
const TARGET: Duration = Duration::from_millis(50);
const QUERIES: [&str; 5] = [
    "fp64 and memory >= 8 GiB",
    "gpu and opencl >= 2.0 and cl_khr_fp16 and (sub_groups or spir_v) and not unified_memory and units > 20",
    "fp32 >= 10 TFLOPS",
    "vendor = AMD or name = GeForce",
    "gpu and fp64 and memory >= 4 GiB and fp32 > 1 TFLOPS and not name = Mali",
];

/// A real device with other limits and fewer extensions. Some values are rounded or missing, as in dumps.
fn varied(real: Located, random: &mut fastrand::Rng) -> Profile {
    let mut profile = real.profile.only(&[real.position]);
    let record = &mut profile.platforms[0].devices[0].properties;
    for prop in [CL_DEVICE_GLOBAL_MEM_SIZE, CL_DEVICE_MAX_COMPUTE_UNITS, CL_DEVICE_MAX_CLOCK_FREQUENCY] {
        let Some(number) = record.int(prop) else { continue };
        let value = Value::Int(number * random.u64(50..=110) / 100);
        match random.u8(..20) {
            0 => record.remove(prop),
            1 => record.insert(prop, Reading::Known(value, Certainty::Approximate)),
            _ => record.insert(prop, value),
        };
    }
    let kept = record.words(CL_DEVICE_EXTENSIONS).filter(|_| random.u8(..10) > 0).map(String::from).collect();
    let certainty = if random.u8(..10) == 0 { Certainty::PossiblyCut } else { Certainty::Exact };
    record.insert(CL_DEVICE_EXTENSIONS, Reading::Known(Value::Words(kept), certainty));
    profile
}

/// The median and the slowest run.
fn time<T>(work: impl Fn() -> T) -> (Duration, Duration) {
    let run = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    let mut times: Vec<Duration> = (0..RUNS).map(run).collect();
    times.sort();
    (times[RUNS / 2], times[RUNS - 1])
}

fn main() {
    let real: Vec<Located> = clscope::source::references().iter().flat_map(Profile::devices).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let made: Vec<Profile> =
        (0..DEVICES).map(|_| varied(real[random.usize(..real.len())], &mut random)).collect();
    let devices: Vec<Located> = made.iter().flat_map(Profile::devices).collect();
    println!(
        "{} devices, varied from {} real ones; median and slowest of {RUNS} runs",
        devices.len(),
        real.len()
    );
    let vocabulary = Vocabulary::of(&devices);
    for text in QUERIES {
        let ask = || Query::parse(text, &vocabulary).unwrap().ask(&devices);
        let ((median, slowest), counts) = (time(ask), ask().counts);
        let verdict = if median < TARGET { "within" } else { "OVER" };
        println!("{median:>8.1?}{slowest:>9.1?}  {verdict} {TARGET:?}  {text}");
        println!("{:19}{} · {}", "", counts.headline(), counts.others());
    }
    for (name, (median, slowest)) in [
        ("gathering the extensions' names", time(|| Vocabulary::of(&devices))),
        ("every share and distribution", time(|| Shares::of(&devices))),
    ] {
        println!("{median:>8.1?}{slowest:>9.1?}  {name}");
    }
}
