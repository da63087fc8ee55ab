//! Where opened files and chosen paths go, and how files are written. Writing happens in a task.

use std::path::PathBuf;

use super::{App, PathUse};
use crate::gui::commands::View;
use crate::gui::export::{Destination, Subject};
use crate::gui::requests::{AfterSave, Request, Requests, Save};
use crate::gui::services::opening::{OpenReason, Opened};
use crate::gui::views::tailor::CloseReason;
use crate::gui::workspace::{LoadedSource, Place, Selection};
use crate::report::Format;
use crate::source::Content;
use crate::source::file_holding;
use crate::store::inputs::Spared;
use crate::store::{self, file_name};
use crate::text::counted;

impl App {
    /// Hands what was opened to the workspace or to its view, and shows it unless it is being restored.
    pub(super) fn receive(&mut self, Opened { title, path, content, survey, reason }: Opened) {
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
                let id = self.workspace.put_folder(&title, path, dumps, survey);
                (Some(Selection::Folder(id)), self.workspace.folder(id).map_or(0, |it| it.devices.len()))
            }
            (Content::Devices(profile), _) => {
                let devices = profile.devices().count();
                let id = self.workspace.put(path.map_or(Place::Text, Place::File), &title, *profile);
                (self.workspace.source(id).map(LoadedSource::front_page), devices)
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
            (PathUse::RunFolder, Some(path)) => self.tailor.set_run_folder(path),
            (PathUse::Collection, Some(path)) => self.connect.set_folder(path),
            (_, None) => {}
        }
    }

    pub(super) fn write(&mut self, path: PathBuf, Save { content, objection, after, .. }: Save) {
        let spared = self.files_spared_by(&after);
        self.start("Saving", move || {
            if let Some(instead) = objection() {
                return Ok(instead);
            }
            store::save_sparing(&path, &content(), &spared).map_err(|error| format!("Not saved: {error}"))?;
            Ok(Request::Saved(path, after))
        });
    }

    /// Every open file, but for those whose place the saved set or needs would take in the window too.
    fn files_spared_by(&self, after: &AfterSave) -> Vec<Spared> {
        let saved_set =
            if let AfterSave::MarkSetSaved(id, _) = after { self.tailor.file_of(*id) } else { None };
        let sets = self.tailor.files().filter(|path| Some(*path) != saved_set);
        let needs = self.check.files().filter(|_| !matches!(after, AfterSave::ListNeeds(_)));
        let dumps = self.workspace.sources().filter_map(|source| source.place.path());
        dumps.map(file_holding).chain(sets).chain(needs).map(|path| Spared::Open(path.into())).collect()
    }

    pub(super) fn export(&mut self, subject: Subject, destination: Destination) {
        let anonymous = self.anonymous;
        match destination {
            Destination::File(format) => {
                let name = file_name(&subject.name(anonymous), format.extension());
                self.act(Save::new("Export a report", name, move || {
                    subject.report(format, anonymous).into_bytes()
                }));
            }
            Destination::Clinfo(form) => {
                let name = file_name(&format!("{} clinfo", subject.name(anonymous)), form.extension());
                self.act(Save::new("Export a report", name, move || {
                    subject.into_clinfo(form, anonymous).into_bytes()
                }));
            }
            Destination::Clipboard => self.start("Writing the report", move || {
                let what = if anonymous { "Markdown, without names and UUIDs" } else { "Markdown" };
                Ok(Request::Copy(what, subject.report(Format::Markdown, anonymous)))
            }),
        }
    }
}
