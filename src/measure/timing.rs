//! Sizes work from trial launches, picks the fastest shape, and turns samples into a figure.

use std::time::{Duration, Instant};

use super::session::{Result, Session, Stop};
use crate::profile::measured::{Rate, TriedShape};

/// A launch that looks quick may not have filled the device, so its size never grows faster than this.
const MOST_GROWTH: f64 = 16.0;
/// A shape with this share of the best rate may only have been disturbed.
const CLOSE: f64 = 0.5;
const REMATCHES: usize = 2;

/// One checked piece of work.
#[derive(Clone, Copy)]
pub struct Sample {
    /// Operations or bytes.
    pub work: f64,
    pub time: Duration,
}

impl Sample {
    /// In 10⁹ a second.
    pub fn rate(self) -> f64 {
        self.work / self.time.as_secs_f64() / 1e9
    }
}

/// One shape of a kernel.
pub struct Workload<'a> {
    pub shape: String,
    pub largest: u64,
    /// Does work in proportion to a size from 1 to `largest`, and checks it.
    pub run: Box<dyn FnMut(u64) -> Result<Sample> + 'a>,
}

impl Workload<'_> {
    /// The size that would take `wanted`, going by a sample of this size.
    fn scaled(&self, size: u64, sample: Sample, wanted: Duration) -> u64 {
        let factor = wanted.div_duration_f64(sample.time).min(MOST_GROWTH);
        ((size as f64 * factor) as u64).clamp(1, self.largest)
    }

    /// Grows the size until a launch takes about `wanted`.
    fn trial(&mut self, wanted: Duration) -> Result<(u64, Sample)> {
        // The first launch may include compiling.
        (self.run)(1)?;
        let mut size = 1;
        loop {
            let mut sample = (self.run)(size)?;
            let is_enough = |sample: Sample| sample.time * 2 > wanted || size == self.largest;
            // An interruption must not pass for a slow shape.
            if is_enough(sample) {
                sample = std::cmp::min_by_key(sample, (self.run)(size)?, |sample| sample.time);
            }
            if sample.time * 2 > wanted || size == self.largest {
                return Ok((size, sample));
            }
            size = self.scaled(size, sample, wanted).max(size + 1);
        }
    }
}

/// The shapes tried for one figure.
pub struct Contest<'a> {
    session: &'a Session<'a>,
    tried: Vec<(Workload<'a>, u64, Sample)>,
    refusal: Option<Stop>,
}

impl<'a> Contest<'a> {
    pub fn new(session: &'a Session<'a>) -> Self {
        Self { session, tried: Vec::new(), refusal: None }
    }

    /// Tries a shape briefly, and gives its rate. One that the driver refuses is left out, but a wrong
    /// answer from any shape ends the contest.
    pub fn enter(&mut self, workload: Result<Workload<'a>>) -> Result<Option<f64>> {
        match workload.and_then(|workload| self.try_out(workload)) {
            Ok(rate) => Ok(Some(rate)),
            Err(refusal @ Stop::Refused(_)) => {
                self.refusal.get_or_insert(refusal);
                Ok(None)
            }
            Err(stop) => Err(stop),
        }
    }

    fn try_out(&mut self, mut workload: Workload<'a>) -> Result<f64> {
        let effort = self.session.effort;
        let (mut size, mut sample) = workload.trial(effort.trial())?;
        // Before the shapes are ranked, or the later ones would win by a higher clock.
        if !self.session.is_warm.replace(true) {
            let started = Instant::now();
            while started.elapsed() < effort.warm_up() {
                size = workload.scaled(size, sample, effort.trial() * 2);
                sample = (workload.run)(size)?;
            }
        }
        self.tried.push((workload, size, sample));
        Ok(sample.rate())
    }

    pub fn best_rate(&self) -> f64 {
        self.tried.iter().map(|(.., sample)| sample.rate()).fold(0.0, f64::max)
    }

    /// The shapes that came close to the best take turns again, as each was tried at another moment.
    fn rematch(&mut self) -> Result<()> {
        let close = self.best_rate() * CLOSE;
        let mut rivals: Vec<_> = self.tried.iter_mut().filter(|(.., sample)| sample.rate() > close).collect();
        for _ in 0..if rivals.len() > 1 { REMATCHES } else { 0 } {
            for (workload, size, sample) in &mut rivals {
                *sample = std::cmp::min_by_key(*sample, (workload.run)(*size)?, |sample| sample.time);
            }
        }
        Ok(())
    }

    /// Times the fastest shape.
    pub fn decide(mut self) -> Result<Rate> {
        self.rematch()?;
        let tried = (self.tried.iter())
            .map(|(workload, _, sample)| TriedShape {
                shape: workload.shape.clone(),
                value: rounded(sample.rate()),
            })
            .collect();
        let best = self.tried.into_iter().max_by(|a, b| a.2.rate().total_cmp(&b.2.rate()));
        let Some((mut workload, size, sample)) = best else {
            return Err(self.refusal.unwrap_or(Stop::Skipped("no kernel fits the device".into())));
        };
        let effort = self.session.effort;
        let size = workload.scaled(size, sample, effort.launch());
        let samples = (0..effort.samples()).map(|_| (workload.run)(size)).collect::<Result<Vec<_>>>()?;
        let milliseconds = summarise(samples.iter().map(|sample| sample.time.as_secs_f64() * 1e3)).value;
        Ok(Rate {
            shape: Some(workload.shape),
            detail: Some(format!("{milliseconds:.0} ms a sample")),
            tried,
            ..summarise(samples.iter().map(|sample| sample.rate()))
        })
    }
}

/// The median and the spread of some values, of which there is at least one.
pub fn summarise(values: impl IntoIterator<Item = f64>) -> Rate {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    let last = values.len() - 1;
    let (low, median, high) = (values[last / 4], values[last / 2], values[last - last / 4]);
    Rate {
        value: rounded(median),
        spread: Some(((high - low) / 2.0 / median * 1000.0).round() / 1000.0),
        samples: Some(values.len() as u64),
        ..Rate::default()
    }
}

/// To four digits, which is more than any sample is good for.
pub fn rounded(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}

/// Splits some rounds of work-groups into how many groups to launch, and how many rounds each makes.
///
/// Groups come first, to fill the device. Then rounds, until a kernel's start and end no longer count.
pub fn split(size: u64, most_groups: u64) -> (u64, u64) {
    const ENOUGH_GROUPS: u64 = 32;
    const ENOUGH_ROUNDS: u64 = 256;
    let groups = (size / ENOUGH_ROUNDS).max(size.min(ENOUGH_GROUPS)).min(most_groups);
    (groups, size / groups)
}

/// Fails unless each word is what `expected` gives for its index.
pub fn verify(found: &[u32], expected: impl Fn(usize) -> u32) -> Result<()> {
    let mut wrong = found.iter().enumerate().filter(|(index, word)| **word != expected(*index));
    let Some((index, word)) = wrong.next() else { return Ok(()) };
    Err(Stop::Wrong(format!(
        "{} of {} results were wrong or missing; number {index} is {word:#010x} and should be {:#010x}",
        1 + wrong.count(),
        found.len(),
        expected(index)
    )))
}

/// Random, so that no memory compression can shrink it and no earlier run can have left it.
pub fn random_words(count: usize) -> Vec<u32> {
    let mut words = vec![0; count];
    fastrand::Rng::new().fill(bytemuck::cast_slice_mut(&mut words));
    words
}

pub fn sum(words: impl IntoIterator<Item = u32>) -> u32 {
    words.into_iter().fold(0, u32::wrapping_add)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_disturbed_sample_moves_neither_value_nor_spread() {
        let rate = summarise([101.0, 3.0, 100.0, 99.0, 102.0]);
        assert_eq!((rate.value, rate.spread, rate.samples), (100.0, Some(0.01), Some(5)));
        assert_eq!(summarise([1234.567]).value, 1235.0);
    }

    #[test]
    fn a_trial_reaches_its_time_and_never_goes_far_past_it() {
        let wanted = Duration::from_millis(6);
        for nanoseconds_a_unit in [1, 700, 90_000, 4_000_000] {
            let time = |size| Duration::from_nanos(20_000 + size * nanoseconds_a_unit);
            let mut launches = 0;
            let run = |size| {
                assert!(time(size) < wanted * 2, "{size}");
                // The first launch compiles, and the third is interrupted.
                launches += 1;
                let delay = Duration::from_millis(if matches!(launches, 1 | 3) { 300 } else { 0 });
                Ok(Sample { work: size as f64, time: time(size) + delay })
            };
            let (_, sample) = Workload { shape: String::new(), largest: 1 << 40, run: Box::new(run) }
                .trial(wanted)
                .unwrap();
            assert!((wanted / 2..wanted * 2).contains(&sample.time), "{:?}", sample.time);
        }
    }

    #[test]
    fn a_split_fills_the_device_before_it_lengthens_the_loop() {
        let splits = [1, 20, 640, 1 << 16, 1 << 28].map(|size| split(size, 1 << 14));
        assert_eq!(splits, [(1, 1), (20, 1), (32, 20), (256, 256), (1 << 14, 1 << 14)]);
    }
}
