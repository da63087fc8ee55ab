//! Runs another program under the open sets or as another device, or copies the environment lines that would do
//! so. Preparing the layer and waiting for the program both happen in tasks.

mod form;
mod panel;
mod process;
mod results;

use std::path::Path;
use std::sync::Arc;

use egui::Context;

use super::sets::Sets;
use crate::activity::{self, Kind};
use crate::check::Needs;
use crate::gui::host::{Disguise, Launcher, Prepare, Probe};
use crate::gui::requests::{Request, Requests};
use crate::gui::task::{Task, Update};
use crate::launch::{Like, Recording, Refusal, RefusalLog, Shell};
use crate::probe::describe_end;
use crate::profile::{Position, Profile};
use form::{Form, Invocation};
use process::Process;

/// What the user asked for in the panel.
pub enum RunAction {
    Start,
    CopyEnvironment(Shell),
}

/// The launcher's remarks, such as what the layer cannot do.
type Notes = Vec<String>;

/// The device that programs are run as, in place of the open sets.
pub struct Original {
    name: String,
    like: Like,
    machine: Arc<Profile>,
    /// Its whole machine is listed, in place of one real device imitating it.
    is_replayed: bool,
}

impl Original {
    pub fn new(machine: &Arc<Profile>, position: Position) -> Option<Self> {
        let at = machine.device(position)?;
        let (name, like) = (at.device.display_name(), Like::new(at, None));
        Some(Self { name, like, machine: machine.clone(), is_replayed: false })
    }
}

pub struct Runner {
    probe: Arc<Probe>,
    prepare: Arc<Prepare>,
    open: bool,
    just_opened: bool,
    form: Form,
    original: Option<Original>,
    is_strict: bool,
    records: bool,
    /// The last one started, whose output stays after its end.
    process: Option<Arc<Process>>,
    running: Task<Ending, News>,
    /// How the last program ended, or why it did not run.
    last_run: Option<Result<Ending, String>>,
    environment_lines: Task<(String, Notes)>,
    notes: Notes,
    refusals: Vec<Refusal>,
}

enum News {
    Notes(Notes),
    Refusals(Vec<Refusal>),
}

struct Ending {
    success: bool,
    how: String,
    /// Only for a recorded run. A program that used no device has none.
    needs: Option<Option<Needs>>,
}

impl Runner {
    pub fn new(probe: Arc<Probe>, prepare: Arc<Prepare>) -> Self {
        Self {
            probe,
            prepare,
            open: false,
            just_opened: false,
            form: Form::default(),
            original: None,
            is_strict: false,
            records: false,
            process: None,
            running: Task::default(),
            last_run: None,
            environment_lines: Task::default(),
            notes: Vec::new(),
            refusals: Vec::new(),
        }
    }

    /// Programs then run as `original`, or without one under the open sets.
    pub fn open(&mut self, original: Option<Original>) {
        (self.open, self.just_opened) = (true, true);
        self.original = original;
        // What the last run left is about another device.
        if !self.running.is_pending() {
            (self.process, self.last_run, self.notes, self.refusals) = Default::default();
        }
    }

    /// The panel is then all that matters, since the open sets do not apply.
    pub fn runs_as_a_device(&self) -> bool {
        self.open && self.original.is_some()
    }

    /// Closes the panel if it hides the open sets. A program that runs goes on.
    pub fn make_way_for_the_sets(&mut self) {
        self.open &= self.original.is_none();
    }

    fn is_replaying(&self) -> bool {
        self.original.as_ref().is_some_and(|original| original.is_replayed)
    }

    pub fn is_strict(&self) -> bool {
        self.is_strict
    }

    pub fn set_program(&mut self, path: &Path) {
        self.form.set_program(path);
    }

    pub fn set_folder(&mut self, path: &Path) {
        self.form.folder = path.to_string_lossy().into();
    }

    pub fn stop(&self) {
        if let Some(process) = &self.process {
            process.stop();
        }
    }

    pub fn update(&mut self, requests: &mut Requests) {
        while let Some(update) = self.running.poll() {
            match update {
                Update::Partial(News::Notes(notes)) => self.notes = notes,
                Update::Partial(News::Refusals(refusals)) => self.refusals = refusals,
                Update::Done(ending) => self.last_run = Some(Ok(ending)),
                Update::Failed(failure) => self.last_run = Some(Err(failure.to_string())),
            }
        }
        match self.environment_lines.outcome() {
            Some(Ok((lines, notes))) => {
                self.notes = notes;
                requests.push(Request::Copy("the environment lines", lines));
            }
            Some(Err(why)) => requests.fail(format!("There are no environment lines to copy: {why}")),
            None => {}
        }
    }

    /// Without a `live` profile, the task probes the machine itself.
    pub fn act(&mut self, ctx: &Context, action: RunAction, sets: &Sets, live: Option<Arc<Profile>>) {
        let disguise = match &self.original {
            Some(original) if original.is_replayed => Ok(Disguise::Replay(original.machine.clone())),
            Some(original) => Ok(Disguise::Like(original.like.clone().into())),
            None if sets.iter().any(|editor| editor.history.now().is_faulty()) => {
                Err("mend or clear the red fields first")
            }
            None => Ok(Disguise::Sets { sets: sets.in_order(), strict: self.is_strict }),
        };
        let (probe, prepare) = (self.probe.clone(), self.prepare.clone());
        let launcher = move || prepare(&disguise?, &live.unwrap_or_else(|| Arc::new(probe(&mut |_| {}))));
        match action {
            RunAction::Start => self.start(ctx, launcher),
            RunAction::CopyEnvironment(shell) => {
                self.environment_lines = Task::start(ctx, "Preparing the layer", move |_| {
                    launcher().map(|launcher| (launcher.environment_lines(shell), launcher.notes()))
                });
            }
        }
    }

    fn start(
        &mut self,
        ctx: &Context,
        launcher: impl FnOnce() -> Result<Box<dyn Launcher>, String> + Send + 'static,
    ) {
        let Ok(Some(invocation)) = self.form.invocation() else { return };
        let (process, window, records) =
            (Arc::new(Process::default()), ctx.clone(), self.records && !self.is_replaying());
        (self.process, self.last_run, self.notes, self.refusals) =
            (Some(process.clone()), None, Vec::new(), Vec::new());
        self.running = Task::start(ctx, "Running the program", move |reporter| {
            let ending = launcher().and_then(|launcher| {
                reporter.send(News::Notes(launcher.notes()));
                let ran = run(&*launcher, &invocation, records, &process, &window, |it| {
                    reporter.send(News::Refusals(it))
                });
                ran.map_err(|error| format!("cannot start {}: {error}", invocation.program))
            });
            activity::record(
                Kind::Run,
                &invocation.program,
                ending.as_ref().map(|ending| ending.how.clone()),
            );
            ending
        });
    }
}

/// `on_refusals` gets all of them, whenever there is a new one.
fn run(
    launcher: &dyn Launcher,
    Invocation { program, arguments, surroundings }: &Invocation,
    records: bool,
    process: &Arc<Process>,
    window: &Context,
    on_refusals: impl Fn(Vec<Refusal>),
) -> std::io::Result<Ending> {
    if let Some(folder) = surroundings.folder.as_ref().filter(|folder| !folder.is_dir()) {
        return Err(std::io::Error::other(format!("there is no folder {}", folder.display())));
    }
    let mut command = launcher.command(surroundings, program, arguments);
    let log = RefusalLog::attach(&mut command)?;
    let recording = records.then(|| Recording::attach(&mut command)).transpose()?;
    let mut told = 0;
    let status = process.run(command, window, || {
        if let Some(refusals) = log.read().ok().filter(|refusals| refusals.len() > told) {
            told = refusals.len();
            on_refusals(refusals);
        }
    })?;
    let (success, how) = match status.map(|status| (status, status.code())) {
        Some((status, Some(code))) => (status.success(), format!("exit status {code}")),
        Some((status, None)) => (false, describe_end(status)),
        None => (false, "stopped".into()),
    };
    let name = Path::new(program).file_stem().unwrap_or_default().to_string_lossy();
    Ok(Ending { success, how, needs: recording.map(|recording| recording.needs(&name)).transpose()? })
}
