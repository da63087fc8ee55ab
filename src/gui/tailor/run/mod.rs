//! Running another program under the open sets.

mod panel;
mod process;

use std::sync::Arc;
use std::time::Duration;

use crate::activity::{self, Kind};
use crate::gui::app::App;
use crate::gui::host::{Launcher, Wanted};
use crate::gui::workspace::Place;
use crate::probe::describe_end;

use crate::launch::Shell;
use process::Process;

/// A flood of output is drawn this often.
const REDRAW: Duration = Duration::from_millis(50);

pub enum RunRequest {
    ChooseProgram,
    Start,
    CopyEnvironment(Shell),
}

#[derive(Default)]
pub struct Runner {
    open: bool,
    just_opened: bool,
    program: String,
    arguments: String,
    /// The last one started, whose output stays after its end.
    process: Option<Arc<Process>>,
    state: State,
    notes: Vec<String>,
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Running,
    Ended {
        success: bool,
        how: String,
    },
    Failed(String),
}

impl Runner {
    pub fn open(&mut self) {
        (self.open, self.just_opened) = (true, true);
    }

    pub fn stop(&self) {
        if let Some(process) = &self.process {
            process.stop();
        }
    }

    /// Split as a shell would, but with nothing expanded. `None` if a quote is left open.
    fn split_arguments(&self) -> Option<Vec<String>> {
        // On Windows a backslash is part of a path, and no escape.
        shlex::split(&if cfg!(windows) {
            self.arguments.replace('\\', "\\\\")
        } else {
            self.arguments.clone()
        })
    }
}

impl App {
    pub fn act_on_runner(&mut self, request: RunRequest) {
        match request {
            RunRequest::ChooseProgram => self.ask_path("Choose a program", Wanted::Files, |app, paths| {
                app.tailor.runner.program =
                    paths.first().map(|path| path.to_string_lossy().into()).unwrap_or_default();
            }),
            RunRequest::Start => self.start_program(),
            RunRequest::CopyEnvironment(shell) => {
                let prepare = self.preparation();
                self.jobs.run(prepare, move |app, launcher| match launcher {
                    Ok(launcher) => {
                        app.tailor.runner.notes = launcher.notes();
                        app.copy("the environment lines", launcher.environment_lines(shell));
                    }
                    Err(why) => app.notices.fail(format!("There are no environment lines to copy: {why}")),
                });
            }
        }
    }

    /// The slow work of putting the sets into the layer and trying it.
    fn preparation(&self) -> impl FnOnce() -> Result<Box<dyn Launcher>, String> + use<> {
        let is_faulty = self.tailor.sets.iter().any(|editor| editor.history.now().is_faulty());
        let live =
            self.workspace.at(&Place::Live).filter(|_| !self.probing).map(|source| source.profile.clone());
        let (sets, host) = (self.tailor.sets.in_order(), self.host.clone());
        move || {
            if is_faulty {
                return Err("mend or clear the fields marked in red first".into());
            }
            let live = live.unwrap_or_else(|| Arc::new((host.probe)(&mut |_| {})));

            (host.launch)(&sets, &live)
        }
    }

    fn start_program(&mut self) {
        let (prepare, post, ctx) = (self.preparation(), self.jobs.post(), self.ctx.clone());
        let runner = &mut self.tailor.runner;
        let Some(arguments) = runner.split_arguments() else { return };
        let (process, program) = (Arc::new(Process::default()), runner.program.trim().to_owned());
        (runner.process, runner.state, runner.notes) = (Some(process.clone()), State::Running, Vec::new());
        let run = move || {
            let ran = prepare().and_then(|launcher| {
                let notes = launcher.notes();
                post.send(|app| app.tailor.runner.notes = notes);
                let ended = process
                    .run(launcher.command(&program, &arguments), move || ctx.request_repaint_after(REDRAW));
                ended.map_err(|error| format!("cannot start {program}: {error}"))
            });
            let ran = ran.map(|status| match status.map(|status| (status, status.code())) {
                Some((status, Some(code))) => (status.success(), format!("exit status {code}")),
                Some((status, None)) => (false, describe_end(status)),
                None => (false, "stopped".into()),
            });
            activity::record(Kind::Run, &program, ran.clone().map(|(_, how)| how));
            ran.map_or_else(State::Failed, |(success, how)| State::Ended { success, how })
        };
        self.jobs.run(run, |app, state| app.tailor.runner.state = state);
    }
}
