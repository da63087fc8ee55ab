//! Sees a plan through, one worker at a time, whatever the driver does to the workers.

use std::collections::VecDeque;
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::protocol::{Call, Message, Task};
use super::{Effort, Plan, Step};
use crate::catalog::{Prop, SelfTest};
use crate::probe::{Address, Heard, Process, Variable, describe_end};
use crate::profile::measured::{Figure, Run, TestOutcome, TestResult};
use crate::profile::{Device, Measured, Support};
use crate::progress::{Cancelled, Progress};
use crate::text::shortened;

/// Each costs the whole timeout, and may have cost the desktop its GPU for that long.
const MOST_HANGS: u32 = 3;
/// A compiler on a small or busy machine is slow without being hung, and holds no GPU meanwhile.
const TIMEOUTS_A_BUILD: u32 = 3;
const CANCEL_POLL: Duration = Duration::from_millis(25);

/// A device as the probe found it, and how to get to it again.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub address: &'a Address,
    /// Its index in the platform.
    pub index: usize,
    pub device: &'a Device,
    /// For the worker's environment.
    pub variables: &'a [Variable],
}

/// Given when a step begins, and as a long one goes on.
#[derive(Clone, Copy)]
pub struct Update<'a> {
    pub step: Step,
    pub so_far: &'a Measured,
}

/// Every step of the plan ends as passed, failed or skipped. Cancelling ends the worker at once.
pub fn measure(
    target: Target,
    plan: &Plan,
    progress: &Progress,
    mut on_update: impl FnMut(Update),
) -> Result<Measured, Cancelled> {
    let (time, started) = (Some(crate::probe::now()), Instant::now());
    let mut supervisor = Supervisor::new(target, plan, progress);
    while !supervisor.steps.is_empty() {
        supervisor.follow_worker(&mut on_update)?;
    }
    let run = Run {
        time,
        seconds: Some((started.elapsed().as_secs_f64() * 100.0).round() / 100.0),
        program: Some(concat!("clscope ", env!("CARGO_PKG_VERSION")).into()),
        full: plan.effort == Effort::Full,
        tailored: target.device.tailored,
        ..Run::default()
    };
    supervisor.measured.run = Some(run);
    Ok(supervisor.measured)
}

struct Supervisor<'a> {
    target: Target<'a>,
    plan: &'a Plan,
    progress: &'a Progress,
    /// Still to run. The first is the current one.
    steps: VecDeque<Step>,
    weight: f32,
    measured: Measured,
    separately: bool,
    hangs: u32,
}

impl<'a> Supervisor<'a> {
    fn new(target: Target<'a>, plan: &'a Plan, progress: &'a Progress) -> Self {
        let (steps, measured) = Default::default();
        // A lone test has nothing to share a build with.
        let separately = matches!(plan.steps[..], [Step::Test(_)]);
        let mut supervisor =
            Self { target, plan, progress, steps, weight: 0.0, measured, separately, hangs: 0 };
        let record = &target.device.properties;
        let lacks = |prop| record.is_on(prop) == Support::No;
        for &step in &plan.steps {
            let why_not = match (step, record.offers(step.feature())) {
                (Step::Figure(_), Support::No) => continue,
                (_, Support::No) => "the device does not offer it",
                (_, Support::Unknown) => "the device does not say whether it offers it",
                _ if lacks(Prop::CL_DEVICE_AVAILABLE) => "the device says that it is not available",
                _ if lacks(Prop::CL_DEVICE_COMPILER_AVAILABLE) && step != Step::Test(SelfTest::Copies) => {
                    "the device has no compiler"
                }
                _ => {
                    supervisor.steps.push_back(step);
                    supervisor.weight += step.weight();
                    continue;
                }
            };
            supervisor.enter(step, TestOutcome::Skipped, why_not);
        }
        supervisor
    }

    /// Returns when no step is left, or when another worker is needed for them.
    fn follow_worker(&mut self, on_update: &mut impl FnMut(Update)) -> Result<(), Cancelled> {
        self.progress.check()?;
        let (sender, events) = mpsc::channel();
        let Target { address, variables, .. } = self.target;
        let prepare = |worker: &mut Command| address.load.instruct(worker.envs(variables.iter().cloned()));
        let hear = move |heard| matches!(heard, Heard::Chatter(_)) || sender.send(heard).is_ok();
        let mut process = match Process::start(&self.task(), prepare, hear) {
            Ok(process) => process,
            Err(error) => {
                self.give_up(&format!("a process to measure in could not be started: {error}"));
                return Ok(());
            }
        };
        let (mut call, mut last_heard) = (Call::FindDevice, Instant::now());
        self.report(0.0, on_update);
        while let Some(&step) = self.steps.front() {
            self.progress.check()?;
            let message = match events.recv_timeout(CANCEL_POLL) {
                Ok(Heard::Message(message)) => message,
                Err(RecvTimeoutError::Timeout) if last_heard.elapsed() < self.timeout(call) => continue,
                silence => {
                    let patience = if silence.is_ok() { Duration::from_secs(1) } else { Duration::ZERO };
                    self.blame(&mut process, patience, call);
                    break;
                }
            };
            last_heard = Instant::now();
            match message {
                Message::Calling(next) => call = next,
                Message::Reached(fraction) => self.report(fraction, on_update),
                Message::Unusable(why) => self.give_up(&why),
                Message::ContextLost => break,
                Message::Tested(result) => {
                    self.measured.tests.insert(step.feature(), result);
                    self.advance(on_update);
                }
                Message::Timed(figures) => {
                    self.measured.figures.extend(step.metrics().into_iter().zip(figures));
                    self.advance(on_update);
                }
            }
        }
        Ok(())
    }

    fn timeout(&self, call: Call) -> Duration {
        let is_build = matches!(call, Call::Build | Call::BuildShared);
        self.plan.timeout.saturating_mul(if is_build { TIMEOUTS_A_BUILD } else { 1 })
    }

    fn task(&self) -> Task {
        Task {
            platform: self.target.address.platform,
            device: self.target.index,
            readings: self
                .target
                .device
                .properties
                .iter()
                .map(|(prop, reading)| (prop, reading.clone()))
                .collect(),
            steps: self.steps.iter().copied().collect(),
            effort: self.plan.effort,
            separately: self.separately,
        }
    }

    fn advance(&mut self, on_update: &mut impl FnMut(Update)) {
        self.steps.pop_front();
        self.report(0.0, on_update);
    }

    /// `fraction` is of the current step.
    fn report(&self, fraction: f32, on_update: &mut impl FnMut(Update)) {
        let Some(&step) = self.steps.front() else { return self.progress.set(1.0) };
        let left = self.steps.iter().map(|step| step.weight()).sum::<f32>() - fraction * step.weight();
        self.progress.set(1.0 - left / self.weight);
        on_update(Update { step, so_far: &self.measured });
    }

    /// For a worker that has died or fallen silent.
    fn blame(&mut self, process: &mut Process, patience: Duration, call: Call) {
        let how = process.end(patience).map(describe_end).unwrap_or_else(|| {
            self.hangs += 1;
            format!("hung (no progress for {} s)", self.timeout(call).as_secs_f32())
        });
        // Another step's kernel may be at fault, so this step gets a second try.
        if call == Call::BuildShared && !self.separately {
            self.separately = true;
            return;
        }
        let said = process.last_words().map(|words| format!(". It said: {}", shortened(&words, 200)));
        let why = format!("the driver {how} {call}{}", said.unwrap_or_default());
        if call.is_setting_up() {
            return self.give_up(&why);
        }
        self.end_current(TestOutcome::Failed, &why);
        if self.hangs >= MOST_HANGS {
            self.skip_the_rest(&format!("the driver had hung {MOST_HANGS} times"));
        }
    }

    fn give_up(&mut self, why: &str) {
        self.end_current(TestOutcome::Failed, why);
        self.skip_the_rest("the device takes no work");
    }

    fn skip_the_rest(&mut self, why: &str) {
        while !self.steps.is_empty() {
            self.end_current(TestOutcome::Skipped, why);
        }
    }

    fn end_current(&mut self, outcome: TestOutcome, why: &str) {
        if let Some(step) = self.steps.pop_front() {
            self.enter(step, outcome, why);
        }
    }

    /// Records a step that failed or was skipped.
    fn enter(&mut self, step: Step, outcome: TestOutcome, why: &str) {
        if let Step::Test(test) = step {
            self.measured.tests.insert(test, TestResult::new(outcome, Some(why.into())));
        }
        let figure = if outcome == TestOutcome::Failed { Figure::Failed } else { Figure::Skipped };
        self.measured
            .figures
            .extend(step.metrics().into_iter().map(|metric| (metric, figure(why.to_owned().into()))));
    }
}
