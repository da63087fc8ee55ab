//! Opening files, drops, pastes and standard input. The content says whether it is a dump or a set.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Align2, Event, Id, LayerId, Order, Stroke, StrokeKind, Ui};

use super::app::App;
use super::commands::View;
use super::folders::{self, ReadFolder};
use super::host::Wanted;

use super::theme::{Palette, RADIUS, font};
use super::top_bar;
use super::workspace::{Place, Selection};
use crate::check::needs::Needs;
use crate::import;
use crate::profile::Profile;
use crate::progress::Progress;
use crate::source;
pub use crate::source::{Input, file_title};
use crate::tailor::TailoringSet;
use crate::text::counted;

/// A longer paste into the search field is meant as a dump.
const LONGEST_QUERY: usize = 120;
const MOST_RECENT: usize = 12;

/// A load under way, for the status bar.
pub struct Load {
    pub title: String,
    pub progress: Arc<Progress>,
    pub arrival: Arrival,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    Asked,
    /// Named on the command line.
    Argument,
    /// A set goes after the open ones, where otherwise it would take the current one's place.
    Added,
    /// It was open in the last run, and comes back without taking the stage.
    Restored,
}

enum Content {
    Devices(Box<Profile>),
    Set(TailoringSet),
    Needs(Needs),
    Folder(ReadFolder),
}

fn read(input: &Input, progress: &Progress) -> Result<Content, import::Error> {
    Ok(match input.open(progress).map_err(|error| error.cause)? {
        source::Content::Devices(profile) => Content::Devices(profile),
        source::Content::Set(set) => Content::Set(set),
        source::Content::Needs(needs) => Content::Needs(needs),
        source::Content::Folder(dumps) => Content::Folder(folders::group(dumps)?),
    })
}

impl App {
    pub fn ask_what_to_open(&mut self, title: &'static str, wanted: Wanted, arrival: Arrival) {
        self.ask_path(title, wanted, move |app, paths| {
            app.open(paths.into_iter().map(Input::File).collect(), arrival);
        });
    }

    /// Reads the inputs one after another, so that they are listed in the order given.
    pub fn open(&mut self, inputs: Vec<Input>, arrival: Arrival) {
        let mut queue = Vec::new();
        for input in inputs {
            let progress = Arc::new(Progress::default());
            self.loads.push(Load { title: input.title(), progress: progress.clone(), arrival });
            queue.push((input, progress));
        }
        let post = self.jobs.post();
        let read_all = move || {
            let mut next = arrival;
            for (input, progress) in queue {
                let title = input.title();
                // A pipe, as from a shell's `<(…)`, cannot be opened a second time.
                let is_lasting = |path: &PathBuf| path.is_file() || path.is_dir();
                let path = if let Input::File(path) = &input {
                    std::path::absolute(path).ok().filter(is_lasting)
                } else {
                    None
                };
                let (content, arrival) = (read(&input, &progress), next);
                if let (Ok(Content::Set(_)), Arrival::Asked) = (&content, arrival) {
                    next = Arrival::Added;
                }
                post.send(move |app| {
                    app.loads.retain(|load| !Arc::ptr_eq(&load.progress, &progress));
                    match content {
                        Ok(content) => app.receive(&title, path, content, arrival),
                        Err(error) => app.notices.fail(format!("Cannot open {title}: {error}")),
                    }
                });
            }
        };
        self.jobs.run(read_all, |_, ()| {});
    }

    fn receive(&mut self, title: &str, path: Option<PathBuf>, content: Content, arrival: Arrival) {
        if let Some(path) = path.as_ref().filter(|_| arrival != Arrival::Restored) {
            self.recent.retain(|other| other != path);
            self.recent.insert(0, path.clone());
            self.recent.truncate(MOST_RECENT);
        }
        let (page, read) = match content {
            Content::Needs(needs) => {
                self.view = if arrival == Arrival::Restored { self.view } else { View::Check };
                return self.check.add(needs, path);
            }
            Content::Set(set) => return self.receive_set(set, path, arrival),
            Content::Folder(folder) => {
                let id = self.put_folder(path.unwrap_or_default(), folder);
                (
                    Some(Selection::Folder(id)),
                    self.workspace.folder(id).map_or(0, |folder| folder.devices.len()),
                )
            }
            Content::Devices(profile) => {
                let count = profile.devices().count();
                let id = self.workspace.put(path.map_or(Place::Text, Place::File), title, *profile);
                (self.workspace.source(id).map(|source| source.front_page()), count)
            }
        };
        if let Some(page) = page.filter(|_| arrival != Arrival::Restored) {
            self.notices.tell(format!("Read {} from {title}", counted(read, "device")));
            self.workspace.select(page);
            self.view = View::Inspect;
        }
    }

    pub fn take_drops_and_pastes(&mut self) {
        let is_typing = self.ctx.text_edit_focused();
        let is_searching = self.ctx.memory(|memory| memory.has_focus(top_bar::search_id()));
        let is_dump = |text: &str| !is_typing || is_searching && text.len() > LONGEST_QUERY;
        let inputs: Vec<Input> = self.ctx.input_mut(|input| {
            let pastes =
                input.events.extract_if(.., |event| matches!(event, Event::Paste(text) if is_dump(text)));
            let texts =
                pastes.filter_map(|event| if let Event::Paste(text) = event { Some(text) } else { None });
            let drops = input.raw.dropped_files.drain(..).map(|file| Input::File(file.path().to_owned()));
            texts.map(Input::Pasted).chain(drops).collect()
        });
        if !inputs.is_empty() {
            self.open(inputs, Arrival::Asked);
        }
    }

    pub fn show_drop_target(&self, ui: &Ui) {
        if self.ctx.input(|input| input.raw.hovered_files.is_empty()) {
            return;
        }
        let (palette, window) = (Palette::of(ui), self.ctx.content_rect());
        let painter = self.ctx.layer_painter(LayerId::new(Order::Foreground, Id::unique("drop target")));
        painter.rect_filled(window, 0, palette.page.gamma_multiply(0.88));
        painter.rect_stroke(window.shrink(20.0), RADIUS, Stroke::new(2.0, palette.link), StrokeKind::Inside);
        painter.text(window.center(), Align2::CENTER_CENTER, "Drop to open", font::title(), palette.text);
    }
}
