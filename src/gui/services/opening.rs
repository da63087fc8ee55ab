//! Opens files, folders, drops, pastes and standard input. `source` reads each in a task and tells what it
//! holds, and the app passes that on. This module also keeps the list of recent files, and turns pasted
//! dumps into files.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use egui::{Context, Event, Id};

use crate::gui::requests::Requests;
use crate::gui::task::{Task, Update};
use crate::gui::workspace::Survey;
use crate::profile::Class;
use crate::progress::Progress;
use crate::source::{Content, Input};
use crate::store::pastes::Pastes;
use crate::text::counted;

/// A longer paste into the search field is taken as a dump.
const LONGEST_QUERY: usize = 120;
const MOST_RECENT: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum OpenReason {
    /// The user opened, dropped or pasted it. A set replaces the current one.
    Asked,
    /// It was named on the command line.
    Argument,
    /// As `Asked`, but a set goes after the open ones.
    Added,
    /// It was open in the last run. It comes back without being selected or changing the view.
    Restored,
}

pub struct Opened {
    pub title: String,
    /// `None` for what cannot be opened again.
    pub path: Option<PathBuf>,
    pub content: Content,
    /// Empty for anything but a folder.
    pub survey: Survey,
    pub reason: OpenReason,
}

pub struct Opener {
    batches: Vec<Batch>,
    /// Newest first.
    recent: Vec<PathBuf>,
    pastes: Option<Pastes>,
}

/// Inputs that one task reads in turn, so that they are listed in the order given.
struct Batch {
    /// Sends each input's outcome as a partial result.
    task: Task<(), Result<Opened, String>>,
    unread_titles: VecDeque<String>,
    reason: OpenReason,
}

impl Opener {
    pub fn new(recent: Vec<PathBuf>, data_folder: Option<&Path>) -> Self {
        Self { batches: Vec::new(), recent, pastes: data_folder.map(Pastes::within) }
    }

    pub fn remember(&mut self, path: &Path) {
        self.recent.retain(|other| other != path);
        self.recent.insert(0, path.into());
        self.recent.truncate(MOST_RECENT);
    }

    pub fn recent(&self) -> &[PathBuf] {
        &self.recent
    }

    /// The title of the input that is being read, and its progress.
    pub fn reading(&self) -> Option<(&str, f32)> {
        self.batches
            .iter()
            .find_map(|batch| Some((batch.unread_titles.front()?.as_str(), batch.task.progress()?)))
    }

    /// Whether the last run's files are still being read.
    pub fn is_restoring(&self) -> bool {
        self.batches.iter().any(|batch| batch.reason == OpenReason::Restored)
    }

    pub fn open(&mut self, ctx: &Context, inputs: Vec<Input>, reason: OpenReason) {
        if inputs.is_empty() {
            return;
        }
        let (unread_titles, pastes) = (inputs.iter().map(Input::title).collect(), self.pastes.clone());
        let task = Task::start(ctx, "Opening", move |reporter| {
            let mut reason = reason;
            for input in inputs {
                reporter.progress.set(0.0);
                let mut opened = read(&input, reason, &reporter.progress);
                if let (Ok(opened), Input::Pasted(text), Some(pastes)) = (&mut opened, &input, &pastes)
                    && let Err(why) = keep(opened, text, pastes, &reporter.progress)
                {
                    reporter.send(Err(format!("The pasted text will be gone when you quit: {why}")));
                }
                // Several sets that are opened together must not replace each other.
                if let Ok(Opened { content: Content::Set(_), reason: OpenReason::Asked, .. }) = opened {
                    reason = OpenReason::Added;
                }
                reporter.send(opened.map_err(|why| format!("Cannot open {}: {why}", input.title())));
            }
            Ok(())
        });
        self.batches.push(Batch { task, unread_titles, reason });
    }

    /// Opens this frame's dropped files and pasted text. Text that is pasted into a field stays there.
    pub fn take_drops_and_pastes(&mut self, ctx: &Context, search_field: Id) {
        let is_typing = ctx.text_edit_focused();
        let is_searching = ctx.memory(|memory| memory.has_focus(search_field));
        let is_dump = |text: &str| !is_typing || is_searching && text.len() > LONGEST_QUERY;
        let inputs: Vec<Input> = ctx.input_mut(|input| {
            let pastes =
                input.events.extract_if(.., |event| matches!(event, Event::Paste(text) if is_dump(text)));
            let texts =
                pastes.filter_map(|event| if let Event::Paste(text) = event { Some(text) } else { None });
            let drops = input.raw.dropped_files.drain(..).map(|file| Input::File(file.path().to_owned()));
            texts.map(Input::Pasted).chain(drops).collect()
        });
        self.open(ctx, inputs, OpenReason::Asked);
    }

    /// Polls the tasks. Gives what has been read since the last call, and reports what could not be.
    pub fn update(&mut self, requests: &mut Requests) -> Vec<Opened> {
        let mut opened = Vec::new();
        for batch in &mut self.batches {
            while let Some(update) = batch.task.poll() {
                batch.unread_titles.pop_front();
                match update {
                    Update::Partial(Ok(one)) => opened.push(one),
                    Update::Partial(Err(message)) => requests.fail(message),
                    Update::Done(()) => {}
                    Update::Failed(failure) => requests.fail(failure),
                }
            }
        }
        self.batches.retain(|batch| batch.task.is_pending());
        for path in
            opened.iter().filter(|it| it.reason != OpenReason::Restored).filter_map(|it| it.path.as_ref())
        {
            self.remember(path);
        }
        opened
    }
}

fn read(input: &Input, reason: OpenReason, progress: &Progress) -> Result<Opened, String> {
    let path = input.lasting_path();
    let content = input.open(progress).map_err(|error| error.cause.to_string())?;
    let survey = match &content {
        Content::Folder(dumps) if dumps.read.is_empty() => {
            return Err("it holds no dump with a device in it".into());
        }
        Content::Folder(dumps) => Survey::of(dumps, path.as_deref()),
        _ => Survey::default(),
    };
    Ok(Opened { title: input.title(), path, content, survey, reason })
}

/// Makes a file of a whole paste, once it has turned out to be of use. A paste that is no dump is never written.
fn keep(opened: &mut Opened, text: &str, pastes: &Pastes, progress: &Progress) -> Result<(), String> {
    let subject = match &opened.content {
        Content::Devices(profile) => {
            // People know a machine by its GPU.
            let first = profile.devices().min_by_key(|at| at.device.class() != Some(Class::GPU));
            first.map_or("no device".into(), |at| at.device.display_name())
        }
        Content::Folder(dumps) => counted(dumps.read.len(), "machine"),
        Content::Needs(needs) => needs.title().into(),
        // It opens as an unsaved set, which the user is asked about.
        Content::Set(_) => return Ok(()),
    };
    let file = Input::File(pastes.keep(text, &subject).map_err(|error| error.to_string())?);
    match opened.content {
        // Its parts are named after the file that holds them.
        Content::Folder(_) => *opened = read(&file, opened.reason, progress)?,
        _ => (opened.title, opened.path) = (file.title(), file.lasting_path()),
    }
    Ok(())
}
