//! Measures this machine's devices one after another, each in a task, and enters the results in the workspace.
//!
//! The window is woken only when a step begins, because painting takes the processor and the GPU that are being
//! timed. Results so far stay here until the run ends, so that a cancelled run cannot spoil earlier figures.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::Context;

use crate::catalog::SelfTest;
use crate::gui::host::{Measure, Workload};
use crate::gui::requests::Requests;
use crate::gui::task::{Failure, Task, Update};
use crate::gui::workspace::{DeviceKey, Workspace};
use crate::measure::{Effort, Step};
use crate::profile::Measured;
use crate::profile::measured::{Figure, Run};
use crate::text::counted;

/// The memory test is one long step that times nothing, so its progress is shown this often.
const MEMORY_TEST_REDRAW: Duration = Duration::from_millis(400);

pub struct Queue {
    measure: Arc<Measure>,
    current: Option<Job>,
    waiting: VecDeque<DeviceKey>,
    /// How many devices were asked for.
    total: usize,
}

/// The device that is being measured.
pub struct Job {
    pub key: DeviceKey,
    pub workload: Workload,
    pub step: Option<Step>,
    pub so_far: Measured,
    name: String,
    task: Task<Measured, (Step, Measured)>,
}

impl Queue {
    pub fn new(measure: Arc<Measure>) -> Self {
        Self { measure, current: None, waiting: VecDeque::new(), total: 0 }
    }

    pub fn current(&self) -> Option<&Job> {
        self.current.as_ref()
    }

    /// What is under way, and how far it has come over all the devices.
    pub fn progress(&self) -> Option<(String, f32)> {
        let job = self.current.as_ref()?;
        let done = self.total - self.waiting.len() - 1;
        let count = if self.total > 1 { format!(", {} of {}", done + 1, self.total) } else { String::new() };
        let doing = if job.workload == Workload::MemoryTest { "Testing the memory of" } else { "Measuring" };
        let fraction = (done as f32 + job.task.progress()?) / self.total as f32;
        Some((format!("{doing} {}{count}", job.name), fraction))
    }

    pub fn start(&mut self, ctx: &Context, workspace: &Workspace, keys: Vec<DeviceKey>, workload: Workload) {
        (self.total, self.waiting) = (keys.len(), keys.into());
        self.start_next(ctx, workspace, workload);
    }

    pub fn cancel(&self) {
        self.current.iter().for_each(|job| job.task.cancel());
    }

    fn start_next(&mut self, ctx: &Context, workspace: &Workspace, workload: Workload) {
        self.current = self.waiting.pop_front().and_then(|key| {
            let (at, profile) = (workspace.device(key)?, workspace.source(key.source)?.profile.clone());
            let measure = self.measure.clone();
            let task = Task::start(ctx, "Measuring", move |reporter| {
                let mut shown: Option<(Step, Instant)> = None;
                let at = profile.device(key.position).expect("it was just found there");
                measure(at, workload, &reporter.progress, &mut |update| {
                    let is_news = shown.is_none_or(|(step, when)| {
                        step != update.step
                            || workload == Workload::MemoryTest && when.elapsed() > MEMORY_TEST_REDRAW
                    });
                    if is_news {
                        let before = shown.replace((update.step, Instant::now())).map(|(step, _)| step);
                        reporter.send_after(
                            redraw_delay(before, update.step),
                            (update.step, update.so_far.clone()),
                        );
                    }
                })
            });
            let name = at.device.display_name();
            Some(Job { key, workload, step: None, so_far: Measured::default(), name, task })
        });
    }

    pub fn update(&mut self, ctx: &Context, workspace: &mut Workspace, requests: &mut Requests) {
        let Some(outcome) = self.current.as_mut().and_then(Job::poll) else { return };
        let Some(Job { key, workload, so_far, name, .. }) = self.current.take() else { return };
        match outcome {
            Ok(measured) => {
                let done = if workload == Workload::MemoryTest { "Tested the memory of" } else { "Measured" };
                let verdict = match measured.failures().len() {
                    0 => String::new(),
                    count => format!(": {}", counted(count, "failure")),
                };
                requests.tell(format!("{done} {name}{verdict}"));
                workspace.change_measured(key, |earlier| enter(earlier, measured, workload));
            }
            Err(Failure::Cancelled) => {
                requests.tell("Measuring was cancelled");
                self.waiting.clear();
                let tailored = workspace.device(key).is_some_and(|at| at.device.tailored);
                workspace.change_measured(key, |earlier| enter_part(earlier, so_far, workload, tailored));
            }
            Err(failure) => requests.fail(failure),
        }
        self.start_next(ctx, workspace, workload);
    }
}

impl Job {
    /// Takes in the results so far, and gives the end once it has come.
    fn poll(&mut self) -> Option<Result<Measured, Failure>> {
        loop {
            match self.task.poll()? {
                Update::Partial((step, so_far)) => (self.step, self.so_far) = (Some(step), so_far),
                Update::Done(measured) => return Some(Ok(measured)),
                Update::Failed(failure) => return Some(Err(failure)),
            }
        }
    }
}

/// Just before the first figure, the worker looks whether the machine is busy, and must not find the window
/// drawing. So self-tests are drawn only if they are slow, and otherwise once the device is warming up.
fn redraw_delay(before: Option<Step>, step: Step) -> Duration {
    Duration::from_millis(match (before, step) {
        (None, _) | (_, Step::Test(SelfTest::Memory)) | (Some(Step::Figure(_)), _) => 0,
        (_, Step::Test(_)) => 1000,
        (_, Step::Figure(_)) => 120,
    })
}

/// A memory test leaves the figures alone, and new figures leave the memory test's result.
fn enter(earlier: &mut Measured, mut measured: Measured, workload: Workload) {
    if workload == Workload::MemoryTest {
        earlier.tests.extend(measured.tests);
        earlier.run = earlier.run.take().or(measured.run);
    } else {
        measured.tests.extend(earlier.tests.remove_entry(&SelfTest::Memory));
        *earlier = measured;
    }
}

/// Part of a run is better than no figures. It is never mixed with an earlier run's, which have another time.
fn enter_part(earlier: &mut Measured, mut part: Measured, workload: Workload, tailored: bool) {
    let has_figures = earlier.figures.values().any(|figure| !matches!(figure, Figure::Skipped(_)));
    if !has_figures && !part.is_empty() {
        let time = Some(crate::probe::now());
        let full = workload == Workload::Figures(Effort::Full);
        part.run = Some(Run { time, full, tailored, ..Run::default() });
        enter(earlier, part, workload);
    }
}
