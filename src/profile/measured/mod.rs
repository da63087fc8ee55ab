//! What running kernels on a device showed, as against what its driver reports.

mod file;
mod noise;

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Record, Support};
use crate::catalog::Prop::*;
use crate::catalog::{Metric, Scope, SelfTest};
use crate::json::Extra;

/// Empty for a device that was never measured. A test or figure that is absent was not asked for, or
/// is a figure for a number format that the device does not offer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measured {
    pub tests: BTreeMap<SelfTest, TestResult>,
    pub figures: BTreeMap<Metric, Figure>,
    pub run: Option<Run>,
    /// Tests and figures that this version cannot read, kept to be saved again.
    foreign_tests: Extra,
    foreign_figures: Extra,
}

/// When and how a device was measured.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub time: Option<Timestamp>,
    pub seconds: Option<f64>,
    /// As in `clscope 0.1.0`.
    pub program: Option<String>,
    /// The longer run, with steadier figures.
    pub full: bool,
    /// The device was under a tailoring set, which may have changed what was run on it.
    pub tailored: bool,
    pub extra: Extra,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TestOutcome {
    Passed,
    Failed,
    Skipped,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    #[serde(rename = "result")]
    pub outcome: TestOutcome,
    /// Why it failed or was skipped, or how much the memory test covered. It may quote a driver.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The first wrong words that the memory test found.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<MemoryFault>,
    #[serde(flatten)]
    pub extra: Extra,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryFault {
    /// In bytes, from the start of the memory under test. OpenCL gives no physical address.
    pub offset: u64,
    pub expected: u32,
    pub found: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Figure {
    Measured(Rate),
    /// The work was wrong or missing, or the driver refused it, so there is no value.
    Failed(Reason),
    Skipped(Reason),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    /// It may quote a driver.
    pub detail: String,
    #[serde(flatten)]
    pub extra: Extra,
}

/// A figure whose work was checked, unless another program gave it. Its numbers are in the metric's unit, finite and above zero.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rate {
    /// The median of the samples.
    pub value: f64,
    /// Half the distance between the samples' quartiles, as a fraction of the value: 0.02 is ± 2 %.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub samples: Option<u64>,
    /// The machine was too busy, or the samples too far apart, for the value to be trusted.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub busy: bool,
    /// The device is a virtual machine's processor, whose cores and memory other guests can use unseen.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
    /// The kernel or method that gave the value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<String>,
    /// How much work a sample was, and anything that limits the figure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Each shape that was tried briefly, with what it reached.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tried: Vec<TriedShape>,
    /// Only for memory latency: by growing working set. The last point is `value`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub curve: Vec<CurvePoint>,
    #[serde(flatten)]
    pub extra: Extra,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TriedShape {
    pub shape: String,
    pub value: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CurvePoint {
    pub bytes: u64,
    pub value: f64,
}

/// No number in it is NaN: the reader refuses one, and measuring makes none.
impl Eq for Measured {}

impl Measured {
    pub fn is_empty(&self) -> bool {
        self.tests.is_empty() && self.figures.is_empty()
    }

    pub fn rate(&self, metric: Metric) -> Option<&Rate> {
        if let Figure::Measured(rate) = self.figures.get(&metric)? { Some(rate) } else { None }
    }

    /// The program whose output the figures were read from, where clscope did not measure them.
    pub fn other_program(&self) -> Option<&'static str> {
        let program = self.run.as_ref()?.program.as_deref()?;
        [Run::CLPEAK, Run::OPENCL_BENCHMARK].into_iter().find(|other| *other == program)
    }

    pub fn is_shared(&self) -> bool {
        Metric::all().filter_map(|metric| self.rate(metric)).any(|rate| rate.shared)
    }

    pub fn has_failure(&self) -> bool {
        !self.failures().is_empty()
    }

    /// What failed, as in `FP64 (self-test)` and `FP64 (timed run)`.
    pub fn failures(&self) -> Vec<String> {
        let tests = self.tests.iter().filter(|(_, result)| result.outcome == TestOutcome::Failed);
        let figures = self.figures.iter().filter(|(_, figure)| matches!(figure, Figure::Failed(_)));
        let tests = tests.map(|(test, _)| format!("{} (self-test)", test.label));
        tests.chain(figures.map(|(metric, _)| format!("{} (timed run)", metric.label))).collect()
    }

    /// Drops what this version cannot read, and lets `scrub` rewrite every free text.
    /// Every struct is taken apart in full, so that a new field cannot pass unseen.
    pub(super) fn scrub(&mut self, mut scrub: impl FnMut(&mut String)) {
        let Self { tests, figures, run, foreign_tests, foreign_figures } = self;
        (*foreign_tests, *foreign_figures) = Default::default();
        for TestResult { outcome: _, detail, faults: _, extra } in tests.values_mut() {
            extra.clear();
            detail.iter_mut().for_each(&mut scrub);
        }
        for figure in figures.values_mut() {
            match figure {
                Figure::Measured(Rate {
                    value: _,
                    spread: _,
                    samples: _,
                    busy: _,
                    shared: _,
                    curve: _,
                    shape,
                    detail,
                    tried,
                    extra,
                }) => {
                    extra.clear();
                    let tried = tried.iter_mut().map(|TriedShape { shape, value: _ }| shape);
                    tried.chain(shape).chain(detail).for_each(&mut scrub);
                }
                Figure::Failed(Reason { detail, extra }) | Figure::Skipped(Reason { detail, extra }) => {
                    extra.clear();
                    scrub(detail);
                }
            }
        }
        if let Some(Run { time: _, seconds: _, full: _, tailored: _, program, extra }) = run {
            extra.clear();
            program.iter_mut().for_each(scrub);
        }
    }
}

impl Run {
    pub const CLPEAK: &str = "clpeak";
    pub const OPENCL_BENCHMARK: &str = "OpenCL-Benchmark";
}

impl TestOutcome {
    pub const ALL: [Self; 3] = [Self::Passed, Self::Failed, Self::Skipped];

    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Skipped => "skipped",
        }
    }
}

impl TestResult {
    pub fn new(outcome: TestOutcome, detail: Option<String>) -> Self {
        Self { outcome, detail, faults: Vec::new(), extra: Extra::new() }
    }
}

impl From<String> for Reason {
    fn from(detail: String) -> Self {
        Self { detail, extra: Extra::new() }
    }
}

impl Record {
    /// Whether the device claims what the test needs.
    pub fn offers(&self, test: SelfTest) -> Support {
        let extension = |name| self.has_extension(Scope::Device, name);
        match test {
            SelfTest::Fp64 => extension("cl_khr_fp64").or(extension("cl_amd_fp64")),
            SelfTest::Fp16 => extension("cl_khr_fp16"),
            SelfTest::Images => self.is_on(CL_DEVICE_IMAGE_SUPPORT),
            SelfTest::LocalMemory => self.is_on(CL_DEVICE_LOCAL_MEM_SIZE),
            SelfTest::Atomics => extension("cl_khr_global_int32_base_atomics")
                .or(self.is_at_least(Scope::Device, (1, 1)).and(self.has_full_profile())),
            _ => Support::Yes,
        }
    }

    pub fn has_full_profile(&self) -> Support {
        self.text(CL_DEVICE_PROFILE).map(|profile| profile == "FULL_PROFILE").into()
    }
}

#[cfg(test)]
mod tests;
