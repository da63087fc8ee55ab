//! Runs workers side by side, and replaces one that crashes or hangs with one that skips that call.

use std::collections::HashMap;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::drivers::Load;
use super::findings::Findings;
use super::process::Process;
use super::protocol::{Call, Heard, Message, Step, Subject, Survey, Task};
use super::trial::{Conduct, Incident, Stage, Trial};
use super::{Options, Variable, os};
use crate::catalog::Scope;

const PLATFORM_LIMIT: usize = 64;
/// A device or platform is left alone once its faults cost this much: three hangs, or thirty crashes.
const FAULT_BUDGET: u32 = 30;
const HANG_COST: u32 = 10;
/// After this long without a word, what has arrived is shown.
const LULL: Duration = Duration::from_millis(300);
const START: Step = Step { subject: Subject::Loader, call: Call::Start };

/// Something that one of a job's workers said.
struct WorkerEvent {
    job: usize,
    /// Counts the job's workers, so that a replaced one's last words are not taken for its successor's.
    generation: u32,
    heard: Heard,
}

/// Tries each choice of drivers in a worker of its own, all at once. The trials come in the same order.
pub fn try_out(
    loads: impl IntoIterator<Item = Load>,
    options: Options,
    variables: &[Variable],
) -> Vec<Trial> {
    let mut supervisor = Supervisor::new(options, variables);
    for load in loads {
        supervisor.add(load, Survey::default());
    }
    supervisor.run(|_| {});
    let trial = |job: Job| Trial { start_error: job.start_error, ..job.findings.into_trial() };
    supervisor.jobs.into_iter().map(trial).collect()
}

pub(super) struct Supervisor {
    options: Options,
    variables: Vec<Variable>,
    sender: Sender<WorkerEvent>,
    events: Receiver<WorkerEvent>,
    pub jobs: Vec<Job>,
}

pub(super) struct Job {
    pub load: Load,
    pub survey: Survey,
    start_error: Option<String>,
    pub findings: Findings,
    process: Option<Process>,
    generation: u32,
    step: Step,
    last_progress: Instant,
    fault_costs: HashMap<Subject, u32>,
}

impl Job {
    fn task(&self) -> Task {
        match &self.load {
            Load::WithoutLoader(library) => Task::OpenLibrary(library.clone()),
            _ => Task::ReadDevices(self.survey.clone()),
        }
    }

    /// Whether it ran, and neither crashed nor hung.
    pub fn is_sound(&self) -> bool {
        self.start_error.is_none() && self.findings.fatal().is_none()
    }

    /// The crash or hang that ended it before any platform was listed.
    pub fn loading_fault(&self) -> Option<&Incident> {
        self.findings.fatal().filter(|incident| incident.stage == Stage::Loading)
    }

    fn deadline(&self, timeout: Duration) -> Option<Instant> {
        self.process.as_ref().map(|_| self.last_progress + timeout)
    }
}

impl Supervisor {
    pub fn new(options: Options, variables: &[Variable]) -> Self {
        let (sender, events) = mpsc::channel();
        Self { options, variables: variables.into(), sender, events, jobs: Vec::new() }
    }

    pub fn run(&mut self, mut on_update: impl FnMut(&[Job])) {
        let (timeout, mut unshown) = (self.options.timeout, false);
        while let Some(deadline) = self.jobs.iter().filter_map(|job| job.deadline(timeout)).min() {
            let wait = deadline.saturating_duration_since(Instant::now());
            let show = match self.events.recv_timeout(if unshown { wait.min(LULL) } else { wait }) {
                Ok(WorkerEvent { job, generation, heard }) => {
                    unshown = true;
                    self.hear(job, generation, heard)
                }
                Err(_) => self.replace_hung() || unshown,
            };
            if show {
                on_update(&self.jobs);
                unshown = false;
            }
        }
    }

    /// A job for platform 0 brings one for each further platform.
    pub fn add(&mut self, load: Load, survey: Survey) {
        self.jobs.push(Job {
            findings: Findings::for_load(&load),
            survey: Survey { driver: load.library(), contexts: self.options.contexts, ..survey },
            load,
            start_error: None,
            process: None,
            generation: 0,
            step: START,
            last_progress: Instant::now(),
            fault_costs: HashMap::new(),
        });
        self.start(self.jobs.len() - 1);
    }

    fn start(&mut self, index: usize) {
        let job = &mut self.jobs[index];
        (job.generation, job.step, job.last_progress) = (job.generation + 1, START, Instant::now());
        let (sender, generation) = (self.sender.clone(), job.generation);
        let prepare = |worker: &mut Command| job.load.instruct(worker.envs(self.variables.iter().cloned()));
        match Process::start(&job.task(), prepare, move |heard| {
            sender.send(WorkerEvent { job: index, generation, heard }).is_ok()
        }) {
            Ok(process) => job.process = Some(process),
            Err(error) => {
                job.findings
                    .warnings
                    .push(format!("A process to read the drivers could not be started: {error}."));
                job.start_error = Some(error.to_string());
            }
        }
    }

    /// Returns whether there is something new worth showing.
    fn hear(&mut self, index: usize, generation: u32, heard: Heard) -> bool {
        let job = &mut self.jobs[index];
        if generation != job.generation || job.process.is_none() {
            return false;
        }
        let message = match heard {
            Heard::Message(message) => message,
            Heard::Chatter(line) => {
                job.findings.chatter(job.step, &line);
                return false;
            }
            Heard::Closed => {
                self.replace(index, Duration::from_secs(1));
                return false;
            }
        };
        job.last_progress = Instant::now();
        let first_count = job.findings.platform_count.is_none();
        let mut further_platforms = 0..0;
        match &message {
            Message::Begin(step) => job.step = *step,
            Message::Done => job.process = None,
            Message::Platforms(count) if job.survey.platform == Some(0) && first_count => {
                further_platforms = 1..PLATFORM_LIMIT.min(*count)
            }
            // These are slow, so a later worker need not repeat them.
            Message::ImageFormats(_) => job.survey.skip.push(job.step),
            Message::Reading(prop, _) if prop.scope() == Scope::Kernel => job.survey.skip.push(job.step),
            _ => {}
        }
        let show = matches!(message, Message::Listed | Message::Done);
        job.findings.record(job.step, message);
        for platform in further_platforms {
            self.add(self.jobs[index].load.clone(), Survey { platform: Some(platform), ..Survey::default() });
        }
        show
    }

    fn replace_hung(&mut self) -> bool {
        let overdue =
            |job: &Job| job.deadline(self.options.timeout).is_some_and(|deadline| deadline <= Instant::now());
        let hung: Vec<usize> = (0..self.jobs.len()).filter(|index| overdue(&self.jobs[*index])).collect();
        hung.iter().for_each(|index| self.replace(*index, Duration::ZERO));
        !hung.is_empty()
    }

    /// Blames the step in flight, and goes on without it where that can help.
    fn replace(&mut self, index: usize, patience: Duration) {
        let job = &mut self.jobs[index];
        let Some(mut process) = job.process.take() else { return };
        let (conduct, how, cost) = match process.end(patience) {
            Some(status) => (Conduct::Crashed, os::describe_end(status), 1),
            None => (
                Conduct::Hung,
                format!("hung (no progress for {} s)", self.options.timeout.as_secs_f32()),
                HANG_COST,
            ),
        };
        job.findings.blame(job.step, conduct, &how, process.last_words().as_deref());
        drop(process);
        if matches!(job.step.call, Call::Start | Call::ListPlatforms) {
            return;
        }
        job.survey.skip.push(job.step);
        let spent = job.fault_costs.entry(job.step.subject).or_default();
        *spent += cost;
        if *spent >= FAULT_BUDGET {
            job.survey.abandoned.push(job.step.subject);
            job.findings.warn(
                job.step,
                "failed too often, so its later queries were left out; the last failure was",
                None,
            );
        }
        self.start(index);
    }
}
