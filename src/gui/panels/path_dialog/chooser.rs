//! The window's own file chooser. It never touches the disk on the UI thread, since a mount can stall.

use std::io;
use std::path::{Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Atom, Button, Context, Frame, Id, Key, Label, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use crate::gui::host::{PathAnswer, PathQuestion, Wanted};
use crate::gui::task::Task;
use crate::gui::theme::{CONTROL_RADIUS, Palette, font};
use crate::gui::typed_path::path_from;
use crate::gui::widgets::{Widgets, field};
use crate::source::file_title;
use crate::text::printable;

const LIST_HEIGHT: f32 = 240.0;
const ENTRY_HEIGHT: f32 = 26.0;

pub struct Chooser {
    wanted: Wanted,
    folder: PathBuf,
    entries: Result<Vec<Entry>, String>,
    listing: Task<Vec<Entry>>,
    looking_up: Task<Lookup>,
    /// A name in `folder`, or a whole path.
    name: String,
    problem: Option<String>,
    /// An existing file that the user has yet to agree to replace.
    to_replace: Option<PathBuf>,
    take_focus: bool,
}

struct Entry {
    is_folder: bool,
    path: PathBuf,
}

/// What is on disk at a submitted path.
struct Lookup {
    path: PathBuf,
    is_folder: io::Result<bool>,
    has_parent: bool,
}

fn suggested_name(wanted: &Wanted) -> String {
    if let Wanted::NewFile(name) = wanted { name.clone() } else { String::new() }
}

/// Folders first, without hidden files.
fn list(folder: &Path) -> io::Result<Vec<Entry>> {
    let paths = std::fs::read_dir(folder)?.filter_map(|entry| Some(entry.ok()?.path()));
    let shown = paths.filter(|path| !file_title(path).starts_with('.'));
    let mut entries: Vec<Entry> = shown.map(|path| Entry { is_folder: path.is_dir(), path }).collect();
    entries.sort_by_cached_key(|entry| (!entry.is_folder, file_title(&entry.path).to_lowercase()));
    Ok(entries)
}

impl Chooser {
    pub fn new(ctx: &Context, question: &PathQuestion) -> Self {
        let mut chooser = Self {
            wanted: question.wanted.clone(),
            folder: PathBuf::new(),
            entries: Ok(Vec::new()),
            listing: Task::default(),
            looking_up: Task::default(),
            name: suggested_name(&question.wanted),
            problem: None,
            to_replace: None,
            take_focus: true,
        };
        chooser.enter(ctx, question.folder.clone());
        chooser
    }

    fn enter(&mut self, ctx: &Context, folder: PathBuf) {
        (self.folder, self.entries, self.problem, self.to_replace) =
            (folder.clone(), Ok(Vec::new()), None, None);
        self.listing = Task::start(ctx, "Listing the folder", move |_| {
            list(&folder).map_err(|error| format!("This folder cannot be listed: {error}"))
        });
    }

    fn typed_path(&self) -> PathBuf {
        self.folder.join(path_from(&self.name))
    }

    fn submit(&mut self, ctx: &Context, path: PathBuf) {
        self.looking_up = Task::start(ctx, "Looking up the path", |_| {
            let is_folder = std::fs::metadata(&path).map(|found| found.is_dir());
            Ok(Lookup { is_folder, has_parent: path.parent().is_some_and(Path::is_dir), path })
        });
    }

    /// Gives the submitted path if it is what was wanted. Otherwise enters it, or says what is wrong.
    fn accept(&mut self, ctx: &Context, Lookup { path, is_folder, has_parent }: Lookup) -> Option<PathBuf> {
        match (&self.wanted, is_folder) {
            (Wanted::Folder, Ok(true)) | (Wanted::Files, Ok(false)) => return Some(path),
            (Wanted::NewFile(_), Err(_)) if has_parent => return Some(path),
            (Wanted::NewFile(_), Ok(false)) => self.to_replace = Some(path),
            (_, Ok(true)) => {
                (self.name, self.take_focus) = (suggested_name(&self.wanted), true);
                self.enter(ctx, path);
            }
            (Wanted::Folder, Ok(false)) => {
                self.problem = Some(format!("{} is not a folder.", path.display()))
            }
            (_, Err(error)) => self.problem = Some(format!("{}: {error}", path.display())),
        }
        None
    }

    /// Polls the tasks. Gives the submitted path once it has been accepted.
    fn update(&mut self, ctx: &Context) -> Option<PathBuf> {
        if let Some(entries) = self.listing.outcome() {
            self.entries = entries.map_err(|failure| failure.to_string());
        }
        let lookup =
            self.looking_up.outcome()?.inspect_err(|failure| self.problem = Some(failure.to_string()));
        self.accept(ctx, lookup.ok()?)
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<PathAnswer> {
        let accepted = self.update(ui.ctx());
        self.show_folder(ui);
        self.show_entries(ui);
        let submitted = self.show_name(ui);
        let palette = Palette::of(ui);
        if let Some(problem) = &self.problem {
            ui.banner(palette.bad, &printable(problem), |_| {});
        }
        if let Some(path) = &self.to_replace {
            ui.banner(palette.caution, &format!("{} exists already.", printable(&file_title(path))), |_| {});
        }
        let mut answer = None;
        ui.button_row(|ui| {
            if let Some(path) = &self.to_replace {
                answer =
                    ui.primary_button("Replace").clicked().then(|| PathAnswer::Chosen(vec![path.clone()]));
            } else {
                let verb = if matches!(self.wanted, Wanted::NewFile(_)) { "Save" } else { "Open" };
                if ui.primary_button(verb).clicked() || submitted {
                    self.submit(ui.ctx(), self.typed_path());
                }
            }
            if ui.action_button("Cancel").clicked() {
                answer = Some(PathAnswer::Cancelled);
            }
        });
        answer.or(accepted.map(|path| PathAnswer::Chosen(vec![path])))
    }

    fn show_folder(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let up = ui.icon_button(Icon::ArrowUp, "Parent folder").clicked();
            let home = ui.icon_button(Icon::House, "Home folder").clicked();
            ui.add(Label::new(RichText::new(printable(&self.folder.to_string_lossy())).weak()).truncate());
            let parent = self.folder.parent().filter(|_| up).map(Path::to_owned);
            if let Some(folder) = parent.or(std::env::home_dir().filter(|_| home)) {
                self.enter(ui.ctx(), folder);
            }
        });
    }

    fn show_entries(&mut self, ui: &mut Ui) {
        let palette = Palette::of(ui);
        let mut clicked = None;
        Frame::NONE.fill(palette.page).corner_radius(CONTROL_RADIUS).inner_margin(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.set_height(LIST_HEIGHT);
            ui.take_available_width();
            let entries = match &self.entries {
                Ok(entries) => entries,
                Err(error) => return drop(ui.weak(error)),
            };
            let area =
                ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false).max_height(LIST_HEIGHT);
            area.show_rows(ui, ENTRY_HEIGHT, entries.len(), |ui, visible| {
                for entry in &entries[visible] {
                    let name = printable(&file_title(&entry.path)).into_owned();
                    let icon = char::from(if entry.is_folder { Icon::Folder } else { Icon::FileText });
                    let icon = RichText::new(icon).font(font::icon()).color(palette.weak);
                    let button = Button::selectable(name == self.name, (icon, name.as_str(), Atom::grow()));
                    let size = vec2(ui.available_width(), ENTRY_HEIGHT);
                    let response = ui.add(button.truncate().min_size(size)).accessible_name(name);
                    if response.clicked() {
                        clicked = Some((entry.is_folder, entry.path.clone(), response.double_clicked()));
                    }
                }
            });
        });
        match clicked {
            Some((true, folder, _)) => self.enter(ui.ctx(), folder),
            Some((false, file, true)) => self.submit(ui.ctx(), file),
            Some((false, file, false)) => (self.name, self.to_replace) = (file_title(&file), None),
            None => {}
        }
    }

    /// Returns whether Enter was pressed in it.
    fn show_name(&mut self, ui: &mut Ui) -> bool {
        let id = Id::unique("chooser name");
        let length = self.name.chars().count();
        let mut output = field(ui, &mut self.name, id, self.problem.is_some())
            .hint_text("A name, or a whole path")
            .show(ui);
        let response = output.response.response.clone().accessible_name("File name");
        if self.take_focus && !ui.is_sizing_pass() {
            self.take_focus = false;
            response.request_focus();
            output
                .state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(length))));
            output.state.store(ui.ctx(), id);
        }
        if response.changed() {
            (self.problem, self.to_replace) = (None, None);
        }
        response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }
}
