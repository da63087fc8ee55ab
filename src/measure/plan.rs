//! What to run on a device, and how much time to give it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::catalog::{Metric, SelfTest};

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub effort: Effort,
    /// How long the driver may go without progress.
    pub timeout: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effort {
    Quick,
    /// Tries every shape and takes more samples.
    Full,
}

/// What one crash or hang can cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    Test(SelfTest),
    /// [`Metric::ToDevice`] stands for both directions, since each checks the other.
    Figure(Metric),
}

impl Plan {
    /// The self-tests and all figures, but not the memory test.
    pub fn new(effort: Effort, timeout: Duration) -> Self {
        use Metric::*;
        let tests = SelfTest::all().filter(|test| *test != SelfTest::Memory).map(Step::Test);
        // The most wanted come first, in case the time runs out.
        let figures = [
            Fp32,
            MemoryBandwidth,
            Fp64,
            Fp16,
            Int32,
            ToDevice,
            LaunchLatency,
            LocalBandwidth,
            MemoryLatency,
        ];
        Self { steps: tests.chain(figures.map(Step::Figure)).collect(), effort, timeout }
    }

    pub fn of_tests(tests: &[SelfTest], timeout: Duration) -> Self {
        Self { steps: tests.iter().copied().map(Step::Test).collect(), effort: Effort::Quick, timeout }
    }
}

impl Step {
    pub fn metrics(self) -> Vec<Metric> {
        match self {
            Self::Test(_) => Vec::new(),
            Self::Figure(Metric::ToDevice) => vec![Metric::ToDevice, Metric::FromDevice],
            Self::Figure(metric) => vec![metric],
        }
    }

    /// Whether it gives the test or the figure with this key.
    pub fn gives(self, key: &str) -> bool {
        matches!(self, Self::Test(test) if test.key == key)
            || self.metrics().iter().any(|metric| metric.key == key)
    }

    /// For a progress line.
    pub fn describe(self) -> String {
        match self {
            Self::Test(SelfTest::Memory) => SelfTest::Memory.label.into(),
            Self::Test(test) => format!("Self-test: {}", test.label),
            Self::Figure(Metric::ToDevice) => "Transfers".into(),
            Self::Figure(metric) => metric.label.into(),
        }
    }

    /// The self-test whose feature it needs.
    pub(super) fn feature(self) -> SelfTest {
        match self {
            Self::Test(test) => test,
            Self::Figure(Metric::Fp64) => SelfTest::Fp64,
            Self::Figure(Metric::Fp16) => SelfTest::Fp16,
            Self::Figure(Metric::LocalBandwidth) => SelfTest::LocalMemory,
            Self::Figure(_) => SelfTest::Runs,
        }
    }

    /// Roughly how long it takes beside the others, for the progress bar.
    pub(super) fn weight(self) -> f32 {
        match self {
            Self::Test(SelfTest::Memory) => 200.0,
            Self::Test(SelfTest::Runs) => 6.0,
            Self::Test(_) => 1.0,
            Self::Figure(_) => 6.0,
        }
    }
}

impl Effort {
    /// Figures not begun by then are skipped. The driver's compiler and the memory test do not count.
    pub(super) fn budget(self) -> Duration {
        Duration::from_secs(if self == Self::Full { 60 } else { 8 })
    }

    pub(super) fn samples(self) -> usize {
        if self == Self::Full { 25 } else { 5 }
    }

    /// How long each launch takes while shapes are tried.
    pub(super) fn trial(self) -> Duration {
        Duration::from_millis(if self == Self::Full { 25 } else { 6 })
    }

    /// How long a timed launch takes. The strictest known watchdog, Adreno's, allows 500 ms.
    pub(super) fn launch(self) -> Duration {
        Duration::from_millis(if self == Self::Full { 50 } else { 40 })
    }

    /// How long the device works before its first figure is timed. Apple's M1 needs up to 440 ms to reach its clock.
    pub(super) fn warm_up(self) -> Duration {
        Duration::from_millis(if self == Self::Full { 1500 } else { 450 })
    }
}
