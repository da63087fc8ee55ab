//! What each request and command does, and where opened files and chosen paths go. Anything slow is
//! started as a task.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use egui::{Rect, ViewportCommand};

use super::{App, PathUse};
use crate::check::Needs;
use crate::compare::merge;
use crate::gui::commands::{Command, View};
use crate::gui::export::{self, Destination, Subject};
use crate::gui::host::Wanted;
use crate::gui::panels::palette::CommandPalette;
use crate::gui::panels::top_bar;
use crate::gui::requests::{AfterSave, Request, Requests, Save, SaveTarget};
use crate::gui::services::opening::{OpenReason, Opened};
use crate::gui::task::Task;
use crate::gui::views::tailor::{CloseReason, Tailor};
use crate::gui::workspace::{DeviceKey, Place, Selection, Source};
use crate::profile::Located;
use crate::report::Format;
use crate::source::{self, Content};
use crate::store::inputs::Spared;
use crate::store::{self, file_name};
use crate::text::counted;

impl App {
    pub(super) fn act_on_all(&mut self, requests: &mut Requests) {
        for request in requests.take() {
            self.act(request);
            self.ctx.request_repaint();
        }
    }

    /// Carries out the request, and then any that follow from it.
    pub fn act(&mut self, request: impl Into<Request>) {
        let further = &mut Requests::default();
        match request.into() {
            Request::Run(command) => self.run(command, further),
            Request::Tell(message) => self.notices.tell(message),
            Request::Fail(message) => self.notices.fail(message),
            Request::Copy(what, text) => {
                self.ctx.copy_text(text);
                self.notices.tell(format!("Copied {what}"));
            }
            Request::Select(selection) => self.workspace.select(selection),
            Request::Visit(selection) => {
                self.workspace.select(selection);
                if ![View::Tailor, View::Check].contains(&self.view) {
                    self.view = View::Inspect;
                }
            }
            Request::Reveal(source) => self.workspace.reveal(source),
            Request::Tick(key, ticked) => {
                self.settings.stop_restoring();
                self.workspace.tick(key, ticked);
            }
            Request::Find(prop) => {
                self.query = prop.name.into();
                if self.view != View::Compare {
                    self.view = View::Inspect;
                }
            }
            Request::Open(path) => self.open_files(vec![path], OpenReason::Asked),
            Request::Close(source) => self.workspace.close(source),
            Request::CloseFolder(folder) => self.workspace.close_folder(folder),
            Request::LoadSamples { reveal } => self.start("Loading the samples", move || {
                Ok(Request::AddSamples { samples: source::samples(), reveal })
            }),
            Request::AddSamples { samples, reveal } => {
                if let Some(first) = self.workspace.put_samples(samples).filter(|_| reveal) {
                    self.workspace.reveal(first);
                    self.view = View::Inspect;
                }
            }
            Request::AddProfile(title, profile) => {
                let id = self.workspace.put(Place::Made, &title, Arc::unwrap_or_clone(profile));
                self.workspace.reveal(id);
                self.view = View::Inspect;
            }
            Request::AddToLibrary(selection) => self.library.add(&self.ctx, &self.workspace, selection),
            Request::ChangesSince(source) => {
                self.compare.show_changes_since(source);
                self.view = View::Compare;
            }
            Request::Override(prop) => {
                if let Some(at) = self.require_device().and_then(|key| self.workspace.device(key)) {
                    self.tailor.override_property(at, prop);
                    self.view = View::Tailor;
                }
            }
            Request::ChooseProgram => {
                self.path_dialog.ask(&self.ctx, "Choose a program", Wanted::Files, PathUse::Program)
            }
            Request::Merge(bound) => {
                let devices = self.workspace.ticked_devices();
                self.start("Merging the devices", move || {
                    Ok(Request::AddProfile(bound.title().into(), merge(&devices.labelled(), bound).into()))
                });
            }
            Request::Export(subject, destination) => self.export(subject, destination),
            Request::SavePicture(part) => self.save_picture(part),
            Request::Save(save) => match &save.target {
                SaveTarget::Path(path) => self.write(path.clone(), save),
                SaveTarget::Ask { title, file_name } => {
                    let (title, wanted) = (*title, Wanted::NewFile(file_name.clone()));
                    self.path_dialog.ask(&self.ctx, title, wanted, PathUse::Save(save.into()));
                }
            },
            Request::Saved(path, after) => {
                self.notices.tell(format!("Saved {}", path.display()));
                match after {
                    AfterSave::Nothing => {}
                    AfterSave::ListNeeds(needs) => {
                        self.check.add(needs, Some(path));
                        self.view = View::Check;
                    }
                    AfterSave::MarkSetSaved(id, set) => self.tailor.mark_saved(id, set, path, further),
                }
            }
        }
        self.act_on_all(further);
    }

    fn run(&mut self, command: Command, further: &mut Requests) {
        let mut ask_to_open =
            |title, wanted, reason| self.path_dialog.ask(&self.ctx, title, wanted, PathUse::Open(reason));
        match command {
            Command::Show(view) => self.view = view,
            Command::Open => {
                ask_to_open("Open a profile, dump or tailoring set", Wanted::Files, OpenReason::Asked)
            }
            Command::OpenFolder => ask_to_open("Open a folder of dumps", Wanted::Folder, OpenReason::Asked),
            Command::AddSavedSet => ask_to_open("Add a tailoring set", Wanted::Files, OpenReason::Added),
            Command::Paste => self.ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::Close => match (self.workspace.selection(), self.workspace.selected_source()) {
                (Some(Selection::Folder(id)), _) => self.workspace.close_folder(id),
                (_, Some(source)) if source.place.can_be_closed() => self.workspace.close(source.id),
                _ => self.notices.tell("Only opened files and folders can be closed"),
            },
            Command::SaveDevice => self.act_on_device(|_, at| {
                Save::profile(at.device.name(), at.profile.only(&[at.position]).into()).into()
            }),
            Command::SaveMachine => match self.workspace.selected_source() {
                Some(source) => {
                    further.push(Save::profile(&format!("{} profile", source.title), source.profile.clone()))
                }
                None => self.notices.fail("There is nothing to save yet."),
            },
            Command::SaveNeeds => self.act_on_device(|_, at| {
                let needs = Needs::from_device(at);
                let (name, json) = (file_name(&format!("{} needs", needs.title()), "json"), needs.to_json());
                let save = Save::new("Save a program's needs", name, || json.into_bytes());
                Save { after: AfterSave::ListNeeds(needs), ..save }.into()
            }),
            Command::AddToLibrary => self.act_on_device(|source, at| {
                Request::AddToLibrary(Selection::Device(source.key(at.position)))
            }),
            Command::CopyBugReport => self.act_on_device(|source, at| {
                Request::Export(Subject::Device(source.clone(), at.position), Destination::Clipboard)
            }),
            Command::Refresh => {
                self.live.refresh(&self.ctx, &self.workspace);
                self.library.scan(&self.ctx);
                if self.doctor.has_examined() {
                    self.doctor.examine(&self.ctx);
                }
            }
            Command::Examine => {
                self.doctor.examine(&self.ctx);
                self.view = View::Doctor;
            }
            Command::ShowSamples => further.push(Request::LoadSamples { reveal: true }),
            Command::NextDevice => self.sidebar.select_neighbour(&mut self.workspace, 1),
            Command::PreviousDevice => self.sidebar.select_neighbour(&mut self.workspace, -1),
            Command::Tick => {
                if let Some(key) = self.require_device() {
                    further.push(Request::Tick(key, !self.workspace.ticked.contains(&key)));
                }
            }
            Command::TickAll => {
                let listed = self.sidebar.listed_devices(&self.workspace);
                listed.into_iter().for_each(|key| further.push(Request::Tick(key, true)));
            }
            Command::TickNone => {
                self.settings.stop_restoring();
                self.workspace.ticked.clear();
            }
            Command::NewSet => self.tailor.close_set(CloseReason::StartAfresh, further),
            Command::CloseSet => self.tailor.close_set(CloseReason::Close, further),
            Command::SaveSet => self.tailor.save_set(further),
            Command::SaveSetAs => self.tailor.save_set_as(further),
            Command::AddSet => self.switch_to_tailor().add_set(Default::default(), None),
            Command::RunProgram => self.switch_to_tailor().open_run_panel(),
            Command::Undo => self.switch_to_tailor().undo(),
            Command::Redo => self.switch_to_tailor().redo(),
            Command::Palette => self.palette = Some(CommandPalette::default()),
            Command::Search => self.ctx.memory_mut(|memory| memory.request_focus(top_bar::search_id())),
            Command::ActivityLog => self.shows_log = !self.shows_log,
            Command::Theme(theme) => self.ctx.set_theme(theme),
            Command::Quit => self.ctx.send_viewport_cmd(ViewportCommand::Close),
        }
    }

    /// Hands what was opened to the workspace or to its view, and shows it unless it is being restored.
    pub(super) fn receive(&mut self, Opened { title, path, content, clusters, reason }: Opened) {
        let further = &mut Requests::default();
        let (page, devices) = match (content, reason) {
            (Content::Set(set), OpenReason::Restored) => return self.tailor.restore_set(set, path),
            (Content::Set(set), OpenReason::Asked) => {
                self.tailor.close_set(CloseReason::Replace(set, path), further);
                return self.act_on_all(further);
            }
            (Content::Set(set), OpenReason::Argument | OpenReason::Added) => {
                if reason == OpenReason::Argument {
                    self.tailor.close_restored_sets();
                }
                return self.switch_to_tailor().add_set(set, path);
            }
            (Content::Needs(needs), _) => {
                if reason != OpenReason::Restored {
                    self.view = View::Check;
                }
                return self.check.add(needs, path);
            }
            (Content::Folder(dumps), _) => {
                let id = self.workspace.put_folder(path.unwrap_or_default(), dumps, clusters);
                (Some(Selection::Folder(id)), self.workspace.folder(id).map_or(0, |it| it.devices.len()))
            }
            (Content::Devices(profile), _) => {
                let devices = profile.devices().count();
                let id = self.workspace.put(path.map_or(Place::Text, Place::File), &title, *profile);
                (self.workspace.source(id).map(Source::front_page), devices)
            }
        };
        if let Some(page) = page.filter(|_| reason != OpenReason::Restored) {
            self.notices.tell(format!("Read {} from {title}", counted(devices, "device")));
            self.workspace.select(page);
            self.view = View::Inspect;
        }
    }

    pub(super) fn use_paths(&mut self, path_use: PathUse, paths: Vec<PathBuf>) {
        match (path_use, paths.first()) {
            (PathUse::Open(reason), _) => self.open_files(paths, reason),
            (PathUse::Save(save), Some(path)) => self.write(path.clone(), *save),
            (PathUse::Program, Some(path)) => self.tailor.set_program(path),
            (_, None) => {}
        }
    }

    fn switch_to_tailor(&mut self) -> &mut Tailor {
        self.view = View::Tailor;
        &mut self.tailor
    }

    /// The selected device. If there is none, tells the user to select one.
    fn require_device(&mut self) -> Option<DeviceKey> {
        let selected = self.workspace.selected_device();
        if selected.is_none() {
            self.notices.fail("Select a device in the sidebar first.");
        }
        selected
    }

    fn act_on_device(&mut self, request: impl FnOnce(&Source, Located) -> Request) {
        let Some(key) = self.require_device() else { return };
        if let Some((source, at)) = self.workspace.source(key.source).zip(self.workspace.device(key)) {
            self.act(request(source, at));
        }
    }

    /// Does the work in a task, and then carries out the request that it gives.
    fn start(&mut self, name: &'static str, work: impl FnOnce() -> Result<Request, String> + Send + 'static) {
        self.tasks.push(Task::start(&self.ctx, name, |_| work()));
    }

    fn write(&mut self, path: PathBuf, Save { content, after, .. }: Save) {
        let spared = self.files_spared_by(&after);
        self.start("Saving", move || match store::save_sparing(&path, &content(), &spared) {
            Ok(()) => Ok(Request::Saved(path, after)),
            Err(error) => Err(format!("Not saved: {error}")),
        });
    }

    /// Every open file, but for those whose place the saved set or needs would take in the window too.
    fn files_spared_by(&self, after: &AfterSave) -> Vec<Spared> {
        let saved_set =
            if let AfterSave::MarkSetSaved(id, _) = after { self.tailor.file_of(*id) } else { None };
        let sets = self.tailor.files().filter(|path| Some(*path) != saved_set);
        let needs = self.check.files().filter(|_| !matches!(after, AfterSave::ListNeeds(_)));
        let dumps = self.workspace.sources().filter_map(|source| source.place.path());
        dumps.chain(sets).chain(needs).map(|path| Spared::Open(path.into())).collect()
    }

    fn export(&mut self, subject: Subject, destination: Destination) {
        let anonymous = self.anonymous;
        match destination {
            Destination::File(format) => {
                let name = file_name(subject.name(anonymous), format.extension());
                self.act(Save::new("Export a report", name, move || {
                    subject.report(format, anonymous).into_bytes()
                }));
            }
            Destination::Clipboard => self.start("Writing the report", move || {
                let what = if anonymous { "Markdown, without UUIDs and host names" } else { "Markdown" };
                Ok(Request::Copy(what, subject.report(Format::Markdown, anonymous)))
            }),
        }
    }

    /// Takes the picture before it asks for a path, since the dialog would be in it.
    fn save_picture(&mut self, part: Rect) {
        let (part, scale) = (part.intersect(self.ctx.content_rect()), self.ctx.pixels_per_point());
        let (sender, screenshot) = mpsc::channel();
        self.ctx.request_screenshot(move |screen| drop(sender.send(screen)));
        self.start("Taking the picture", move || {
            let screen = screenshot.recv().map_err(|_| "Not saved: the window gave no picture")?;
            let picture = move || export::png(&screen.region(&part, Some(scale)));
            Ok(Save::new("Save picture", "chart.png".into(), picture).into())
        });
    }
}
