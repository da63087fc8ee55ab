//! Sizes work from trial launches, picks the fastest shape, and turns samples into a figure.

use std::time::{Duration, Instant};

use super::session::{Result, Session, Stop};
use crate::profile::measured::{Rate, TriedShape};

/// A launch that looks quick may not have filled the device, so its size never grows faster than this.
pub const MOST_GROWTH: f64 = 16.0;
/// A shape with this share of the best rate may only have been disturbed.
const CLOSE: f64 = 0.5;
const REMATCHES: usize = 2;
/// Where a launch itself is slow, as over a network or in a virtual machine, work is sized to take this many
/// times as long in a trial, and twice that when it is timed, but never longer than [`LONGEST`].
const OVERHEADS: u32 = 16;
const LONGEST: Duration = Duration::from_millis(100);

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

/// A workload whose size has been found.
struct Entrant<'a> {
    workload: Workload<'a>,
    size: u64,
    sample: Sample,
    /// What a launch takes with no work in it.
    overhead: Duration,
}

impl<'a> Entrant<'a> {
    /// Grows the size until a launch takes about `wanted`.
    fn new(mut workload: Workload<'a>, wanted: Duration) -> Result<Self> {
        // The first launch may include compiling.
        (workload.run)(1)?;
        let sample = (workload.run)(1)?;
        let mut entrant = Self { workload, size: 1, sample, overhead: sample.time };
        entrant.try_again()?;
        let least = entrant.sample.time;
        entrant.overhead = least;
        while !entrant.lasts(entrant.outlasting_overhead(wanted, OVERHEADS)) {
            entrant.grow_toward(entrant.outlasting_overhead(wanted, OVERHEADS))?;
            // An interruption must not pass for a slow shape.
            if entrant.sample.time * 2 > wanted {
                entrant.try_again()?;
            }
            let one_unit = entrant.sample.time.saturating_sub(least).div_f64((entrant.size - 1) as f64);
            entrant.overhead = least.saturating_sub(one_unit);
        }
        Ok(entrant)
    }

    fn outlasting_overhead(&self, wanted: Duration, times: u32) -> Duration {
        wanted.max((self.overhead * times).min(LONGEST))
    }

    /// Whether the last sample came near enough to this time, or cannot.
    fn lasts(&self, wanted: Duration) -> bool {
        self.sample.time * 2 > wanted || self.size == self.workload.largest
    }

    fn grow_toward(&mut self, wanted: Duration) -> Result<()> {
        self.run_at(self.scaled(wanted).max(self.size + 1))
    }

    /// The size that would take `wanted`, going by the last sample.
    fn scaled(&self, wanted: Duration) -> u64 {
        let factor = wanted.div_duration_f64(self.sample.time).min(MOST_GROWTH);
        ((self.size as f64 * factor) as u64).clamp(1, self.workload.largest)
    }

    fn run_at(&mut self, size: u64) -> Result<()> {
        (self.size, self.sample) = (size, (self.workload.run)(size)?);
        Ok(())
    }

    /// Keeps the quicker sample.
    fn try_again(&mut self) -> Result<()> {
        self.sample = std::cmp::min_by_key(self.sample, (self.workload.run)(self.size)?, |it| it.time);
        Ok(())
    }

    fn rate(&self) -> f64 {
        self.sample.rate()
    }
}

/// The shapes tried for one figure.
pub struct Contest<'a> {
    session: &'a Session<'a>,
    tried: Vec<Entrant<'a>>,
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
            Err(refusal @ Stop::Refused(_)) if !self.session.is_lost() => {
                self.refusal.get_or_insert(refusal);
                Ok(None)
            }
            Err(stop) => Err(stop),
        }
    }

    fn try_out(&mut self, workload: Workload<'a>) -> Result<f64> {
        let effort = self.session.effort;
        let mut entrant = Entrant::new(workload, effort.trial())?;
        // Before the shapes are ranked, or the later ones would win by a higher clock.
        if !self.session.is_warm.replace(true) {
            let (started, each) =
                (Instant::now(), entrant.outlasting_overhead(effort.trial() * 2, OVERHEADS));
            while started.elapsed() < effort.warm_up() {
                entrant.run_at(entrant.scaled(each))?;
            }
            entrant.try_again()?;
        }
        let rate = entrant.rate();
        self.tried.push(entrant);
        Ok(rate)
    }

    pub fn best_rate(&self) -> f64 {
        self.tried.iter().map(Entrant::rate).fold(0.0, f64::max)
    }

    /// The shapes that came close to the best take turns again, as each was tried at another moment.
    /// Long samples have already evened that out.
    fn rematch(&mut self) -> Result<()> {
        let (close, long) = (self.best_rate() * CLOSE, self.session.effort.launch());
        let mut rivals: Vec<_> =
            self.tried.iter_mut().filter(|it| it.rate() > close && it.sample.time < long).collect();
        for _ in 0..if rivals.len() > 1 { REMATCHES } else { 0 } {
            rivals.iter_mut().try_for_each(|rival| rival.try_again())?;
        }
        Ok(())
    }

    /// Times the fastest shape.
    pub fn decide(mut self) -> Result<Rate> {
        self.rematch()?;
        let tried = (self.tried.iter())
            .map(|it| TriedShape { shape: it.workload.shape.clone(), value: rounded(it.rate()) })
            .collect();
        let Some(mut best) = self.tried.into_iter().max_by(|a, b| a.rate().total_cmp(&b.rate())) else {
            return Err(self.refusal.unwrap_or(Stop::Skipped("no kernel fits the device".into())));
        };
        let effort = self.session.effort;
        let wanted = best.outlasting_overhead(effort.launch(), 2 * OVERHEADS);
        best.run_at(best.scaled(wanted))?;
        // The trial may not have filled the device.
        while !best.lasts(wanted) {
            best.grow_toward(wanted)?;
        }
        let mut samples = vec![best.sample];
        while samples.len() < effort.samples() {
            samples.push((best.workload.run)(best.size)?);
        }
        let milliseconds = summarise(samples.iter().map(|sample| sample.time.as_secs_f64() * 1e3)).value;
        Ok(Rate {
            shape: Some(best.workload.shape),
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
                assert!(time(size) < LONGEST, "{size}");
                // The first launch compiles, and the third is interrupted.
                launches += 1;
                let delay = Duration::from_millis(if matches!(launches, 1 | 3) { 300 } else { 0 });
                Ok(Sample { work: size as f64, time: time(size) + delay })
            };
            let sample = entrant(run, wanted).sample;
            // One unit of work cannot be told from a slow launch until more has been tried.
            let most = if time(1) * OVERHEADS > wanted { LONGEST } else { wanted * 2 };
            assert!((wanted / 2..most).contains(&sample.time), "{:?}", sample.time);
        }
    }

    #[test]
    fn a_slow_launch_is_not_taken_for_slow_work() {
        for milliseconds in [1, 4, 6] {
            let time = |size| Duration::from_millis(milliseconds) + Duration::from_nanos(size);
            let rate =
                entrant(|size| Ok(Sample { work: size as f64, time: time(size) }), Duration::from_millis(6))
                    .rate();
            assert!(rate > 0.85, "{milliseconds} ms: {rate}");
        }
    }

    fn entrant<'a>(run: impl FnMut(u64) -> Result<Sample> + 'a, wanted: Duration) -> Entrant<'a> {
        Entrant::new(Workload { shape: String::new(), largest: 1 << 40, run: Box::new(run) }, wanted).unwrap()
    }

    #[test]
    fn a_split_fills_the_device_before_it_lengthens_the_loop() {
        let splits = [1, 20, 640, 1 << 16, 1 << 28].map(|size| split(size, 1 << 14));
        assert_eq!(splits, [(1, 1), (20, 1), (32, 20), (256, 256), (1 << 14, 1 << 14)]);
    }
}
