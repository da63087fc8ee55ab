//! The window's calls to drivers, file dialogs, the layer and other machines. They are all in [`Host`], so that
//! tests can replace them. Each call blocks, and so belongs in a task.

use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::workspace::counterpart;
use crate::catalog::SelfTest;
use crate::collect::{self, Event, Job};
use crate::doctor::{self, facts::Facts};
use crate::launch::replay::{self, Replay};
use crate::launch::{self, Launch, Like, Shell, Surroundings};
use crate::measure::{Effort, Plan, Update};
use crate::probe;
use crate::profile::{Located, Measured, Profile};
use crate::progress::Progress;
use crate::source::Machine;
use crate::tailor::TailoringSet;

/// Nobody can cancel a dialog this quickly, so an empty answer within it means that none opened.
const QUICKEST_CANCEL: Duration = Duration::from_millis(600);

/// Reads the devices. Its argument is called with the profile so far, whenever that has grown.
pub type Probe = dyn Fn(&mut dyn FnMut(Profile)) -> Profile + Send + Sync;
/// Measures a device that [`Probe`] gave. The last argument is called whenever the work has come further.
pub type Measure =
    dyn Fn(Located, Workload, &Progress, &mut dyn FnMut(Update)) -> Result<Measured, String> + Send + Sync;
/// Shows the system's file dialog, and waits for it.
pub type Dialog = dyn Fn(&PathQuestion) -> PathAnswer + Send + Sync;
/// Collects the facts that the Doctor judges.
pub type Gather = dyn Fn() -> Facts + Send + Sync;
/// Readies what a program is to see, and tries it on this machine's devices.
pub type Prepare = dyn Fn(&Disguise, &Profile) -> Result<Box<dyn Launcher>, String> + Send + Sync;
/// Saves other machines' profiles. The last argument is called with each piece of news.
pub type Collect =
    dyn Fn(&Job, &Progress, &mut (dyn FnMut(Event) + Send)) -> Result<(), String> + Send + Sync;

/// What to run on a device.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Workload {
    /// The self-tests too.
    Figures(Effort),
    MemoryTest,
}

impl Workload {
    pub fn plan(self, timeout: Duration) -> Plan {
        match self {
            Self::Figures(effort) => Plan::new(effort, timeout),
            Self::MemoryTest => Plan::of_tests(&[SelfTest::Memory], timeout),
        }
    }
}

/// What a program is to see in place of this machine's devices.
#[derive(Clone)]
pub enum Disguise {
    Sets {
        sets: Vec<TailoringSet>,
        strict: bool,
    },
    /// One real device stands in for another.
    Like(Box<Like>),
    /// This machine is only listed, and runs nothing.
    Replay(Arc<Profile>),
}

/// Starts programs under a [`Disguise`].
pub trait Launcher: Send {
    fn command(&self, surroundings: &Surroundings, program: &str, arguments: &[String]) -> Command;
    fn notes(&self) -> Vec<String>;
    fn environment_lines(&self, shell: Shell) -> String;
}

impl Launcher for Launch {
    fn command(&self, surroundings: &Surroundings, program: &str, arguments: &[String]) -> Command {
        self.command_in(surroundings, program, arguments)
    }

    fn notes(&self) -> Vec<String> {
        self.notes().iter().map(ToString::to_string).collect()
    }

    fn environment_lines(&self, shell: Shell) -> String {
        self.environment_lines(shell)
    }
}

impl Launcher for Replay {
    fn command(&self, surroundings: &Surroundings, program: &str, arguments: &[String]) -> Command {
        self.command_in(surroundings, program, arguments)
    }

    fn notes(&self) -> Vec<String> {
        self.notes().iter().map(ToString::to_string).collect()
    }

    fn environment_lines(&self, shell: Shell) -> String {
        self.environment_lines(shell)
    }
}

#[derive(Clone)]
pub struct Host {
    pub probe: Arc<Probe>,
    pub measure: Arc<Measure>,
    pub dialog: Arc<Dialog>,
    pub launch: Arc<Prepare>,
    pub gather: Arc<Gather>,
    pub collect: Arc<Collect>,
    /// How long a driver may go without progress.
    pub driver_timeout: Duration,
    /// For the library and the settings.
    pub data_folder: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct PathQuestion {
    pub title: &'static str,
    pub wanted: Wanted,
    pub folder: PathBuf,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    Files,
    Folder,
    /// With the name to suggest.
    NewFile(String),
}

pub enum PathAnswer {
    Chosen(Vec<PathBuf>),
    Cancelled,
    /// The system has no file dialog, or it did not open.
    NoDialog,
}

impl Host {
    /// Starts the first probe at once, so that the drivers load while the window does.
    pub fn real(timeout: Duration) -> Self {
        let options = probe::Options { timeout, contexts: true };
        let first = Mutex::new(Some(probe_ahead(options)));
        // The last probe knows the way to each device, which a profile does not.
        let latest = Arc::new(Mutex::new(None));
        let probed = latest.clone();
        let probe = move |on_update: &mut dyn FnMut(Profile)| {
            let ahead = first.lock().ok().and_then(|mut first| first.take());
            let machine = match ahead {
                Some((updates, thread)) => {
                    updates.into_iter().for_each(on_update);
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                }
                None => Machine::probe(options, on_update),
            };
            probed.lock().unwrap_or_else(PoisonError::into_inner).insert(machine).profile().clone()
        };
        Self {
            probe: Arc::new(probe),
            measure: Arc::new(move |at, workload, progress, on_update| {
                const GONE: &str = "The device is no longer there. Refresh the devices.";
                let mut machine =
                    latest.lock().unwrap_or_else(PoisonError::into_inner).clone().ok_or(GONE)?;
                let position = counterpart(at, machine.profile()).ok_or(GONE)?;
                let measured = machine.measure(position, &workload.plan(timeout), progress, on_update);
                Ok(measured.map_err(|cancelled| cancelled.to_string())?.ok_or(GONE)?.clone())
            }),
            dialog: Arc::new(system_dialog),
            gather: Arc::new(move || doctor::gather(timeout)),
            launch: Arc::new(move |disguise, live| prepare(disguise, live, timeout)),
            collect: Arc::new(|job, progress, on_event| {
                collect::run(job, progress, on_event).map_err(|error| error.to_string())
            }),
            driver_timeout: timeout,
            data_folder: crate::store::data_folder(),
        }
    }
}

fn prepare(disguise: &Disguise, live: &Profile, timeout: Duration) -> Result<Box<dyn Launcher>, String> {
    let (sets, options) = match disguise {
        Disguise::Sets { sets, strict } => (&sets[..], launch::Options { strict: *strict, like: None }),
        Disguise::Like(like) => (&[][..], launch::Options { strict: true, like: Some(Like::clone(like)) }),
        Disguise::Replay(machine) => {
            return Ok(Box::new(replay::prepare(machine, timeout).map_err(|error| error.to_string())?));
        }
    };
    Ok(Box::new(launch::prepare(sets, live, &options, timeout).map_err(|error| error.to_string())?))
}

/// A bare thread, since a task needs a window. The first probing task joins it, and takes over its panic.
fn probe_ahead(options: probe::Options) -> (Receiver<Profile>, JoinHandle<Machine>) {
    let (sender, updates) = mpsc::channel();
    let probe = move || Machine::probe(options, |profile| drop(sender.send(profile)));
    (updates, std::thread::spawn(probe))
}

fn system_dialog(question: &PathQuestion) -> PathAnswer {
    let started = Instant::now();
    let dialog = rfd::FileDialog::new().set_title(question.title).set_directory(&question.folder);
    let chosen = match &question.wanted {
        Wanted::Files => dialog.pick_files(),
        Wanted::Folder => dialog.pick_folder().map(|path| vec![path]),
        Wanted::NewFile(name) => dialog.set_file_name(name).save_file().map(|path| vec![path]),
    };
    match chosen.filter(|paths| !paths.is_empty()) {
        Some(paths) => PathAnswer::Chosen(paths),
        None if started.elapsed() < QUICKEST_CANCEL => PathAnswer::NoDialog,
        None => PathAnswer::Cancelled,
    }
}
