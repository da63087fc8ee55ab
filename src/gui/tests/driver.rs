//! Stands in for the measuring engine. It follows the real plan, with the results that a test has put ready.

use std::sync::Mutex;
use std::time::Duration;

use crate::catalog::{Metric, SelfTest};
use crate::gui::host::Workload;
use crate::measure::{Effort, Step, Update};
use crate::profile::measured::{CurvePoint, Figure, Rate, Run, TestOutcome, TestResult, TriedShape};
use crate::profile::{Located, Measured, Support};
use crate::progress::Progress;

#[derive(Default)]
pub struct Driver(pub Mutex<Script>);

#[derive(Default)]
pub struct Script {
    /// Added to every figure, which is otherwise 100.
    pub gain: f64,
    /// These take the place of the usual results.
    pub results: Measured,
    /// The run stays in this step until it is cancelled, or this is cleared.
    pub hold: Option<Step>,
    pub is_held: bool,
    /// The name of each device that was asked for, and what to run on it.
    pub calls: Vec<(String, Workload)>,
}

impl Driver {
    pub fn measure(
        &self,
        at: Located,
        workload: Workload,
        progress: &Progress,
        on_update: &mut dyn FnMut(Update),
    ) -> Result<Measured, String> {
        let script = || self.0.lock().unwrap();
        script().calls.push((at.device.name().into(), workload));
        let mut measured = Measured::default();
        for step in workload.plan(Duration::MAX).steps {
            on_update(Update { step, so_far: &measured });
            while script().hold == Some(step) {
                progress.check().map_err(|cancelled| cancelled.to_string())?;
                script().is_held = true;
                std::thread::sleep(Duration::from_millis(2));
            }
            let script = script();
            if let Step::Test(test) = step {
                let is_offered = at.device.properties.offers(test) != Support::No;
                let outcome = if is_offered { TestOutcome::Passed } else { TestOutcome::Skipped };
                let result = script.results.tests.get(&test).cloned();
                measured.tests.insert(test, result.unwrap_or(TestResult::new(outcome, None)));
            }
            for metric in step.metrics() {
                if metric != Metric::Fp16 || at.device.properties.offers(SelfTest::Fp16) != Support::No {
                    let figure = script.results.figures.get(&metric).cloned();
                    measured.figures.insert(metric, figure.unwrap_or(rate(metric, 100.0 + script.gain)));
                }
            }
        }
        let full = workload == Workload::Figures(Effort::Full);
        measured.run = Some(Run { seconds: Some(3.4), full, tailored: at.device.tailored, ..Run::default() });
        Ok(measured)
    }
}

fn rate(metric: Metric, value: f64) -> Figure {
    let tried = |shape: &str, value| TriedShape { shape: format!("{shape} {}", metric.key), value };
    let sizes = if metric == Metric::MemoryLatency { 12..28 } else { 0..0 };
    Figure::Measured(Rate {
        value,
        spread: Some(0.012),
        samples: Some(5),
        shape: Some(tried("wide", value).shape),
        tried: vec![tried("narrow", value / 4.0), tried("wide", value)],
        curve: sizes
            .map(|power| CurvePoint { bytes: 1 << power, value: value - 27.0 + f64::from(power) })
            .collect(),
        ..Rate::default()
    })
}
