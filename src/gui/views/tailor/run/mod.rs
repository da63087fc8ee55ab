//! Runs another program under the open sets, or copies the environment lines that would do so. Preparing
//! the layer and waiting for the program both happen in tasks.

mod panel;
mod process;

use std::path::Path;
use std::sync::Arc;

use egui::Context;

use super::sets::Sets;
use crate::activity::{self, Kind};
use crate::gui::host::{Launcher, Prepare, Probe};
use crate::gui::requests::{Request, Requests};
use crate::gui::task::{Task, Update};
use crate::launch::Shell;
use crate::probe::describe_end;
use crate::profile::Profile;
use process::Process;

/// What the user asked for in the panel.
pub enum RunAction {
    Start,
    CopyEnvironment(Shell),
}

/// The launcher's remarks, such as what the layer cannot do.
type Notes = Vec<String>;

pub struct Runner {
    probe: Arc<Probe>,
    prepare: Arc<Prepare>,
    open: bool,
    just_opened: bool,
    program: String,
    arguments: String,
    /// The last one started, whose output stays after its end.
    process: Option<Arc<Process>>,
    running: Task<Ending, Notes>,
    /// How the last program ended, or why it did not run.
    last_run: Option<Result<Ending, String>>,
    environment_lines: Task<(String, Notes)>,
    notes: Notes,
}

struct Ending {
    success: bool,
    how: String,
}

impl Runner {
    pub fn new(probe: Arc<Probe>, prepare: Arc<Prepare>) -> Self {
        Self {
            probe,
            prepare,
            open: false,
            just_opened: false,
            program: String::new(),
            arguments: String::new(),
            process: None,
            running: Task::default(),
            last_run: None,
            environment_lines: Task::default(),
            notes: Vec::new(),
        }
    }

    pub fn open(&mut self) {
        (self.open, self.just_opened) = (true, true);
    }

    pub fn set_program(&mut self, path: &Path) {
        self.program = path.to_string_lossy().into();
    }

    pub fn stop(&self) {
        if let Some(process) = &self.process {
            process.stop();
        }
    }

    pub fn update(&mut self, requests: &mut Requests) {
        while let Some(update) = self.running.poll() {
            match update {
                Update::Partial(notes) => self.notes = notes,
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
        let is_faulty = sets.iter().any(|editor| editor.history.now().is_faulty());
        let (sets, probe, prepare) = (sets.in_order(), self.probe.clone(), self.prepare.clone());
        let launcher = move || match is_faulty {
            true => Err("mend or clear the fields marked in red first".into()),
            false => prepare(&sets, &live.unwrap_or_else(|| Arc::new(probe(&mut |_| {})))),
        };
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
        let Some(arguments) = self.split_arguments() else { return };
        let (process, program, window) =
            (Arc::new(Process::default()), self.program.trim().to_owned(), ctx.clone());
        (self.process, self.last_run, self.notes) = (Some(process.clone()), None, Vec::new());
        self.running = Task::start(ctx, "Running the program", move |reporter| {
            let status = launcher().and_then(|launcher| {
                reporter.send(launcher.notes());
                let command = launcher.command(&program, &arguments);
                let status = process.run(command, &window);
                status.map_err(|error| format!("cannot start {program}: {error}"))
            });
            let ending = status.map(|status| match status.map(|status| (status, status.code())) {
                Some((status, Some(code))) => {
                    Ending { success: status.success(), how: format!("exit status {code}") }
                }
                Some((status, None)) => Ending { success: false, how: describe_end(status) },
                None => Ending { success: false, how: "stopped".into() },
            });
            activity::record(Kind::Run, &program, ending.as_ref().map(|ending| ending.how.clone()));
            ending
        });
    }

    /// Splits them as a shell would, but expands nothing. `None` if a quote is left open.
    fn split_arguments(&self) -> Option<Vec<String>> {
        // On Windows a backslash is part of a path, not an escape.
        shlex::split(&if cfg!(windows) {
            self.arguments.replace('\\', "\\\\")
        } else {
            self.arguments.clone()
        })
    }
}
