//! The Library view: saved profiles to search, rename and delete. It also keeps the library's profiles in
//! the workspace, where the sidebar and the other views find them.

mod editing;
mod folder;
mod rows;

use std::path::{Path, PathBuf};

use egui::{Context, Frame, Label, RichText, ScrollArea, Ui};

use crate::gui::cached::Cached;
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{PAGE_MARGIN, Palette};
use crate::gui::widgets::Widgets;
use crate::gui::workspace::{Place, Selection, Workspace};
use crate::profile::Profile;
use crate::source::file_title;
use crate::text::{counted, printable, shortened};
use editing::{Answer, Editing};
use folder::LibraryFolder;
use rows::{ROW_HEIGHT, Row, RowAction};

const ADVICE: &str = "\
    Add this machine now, and after a driver upgrade clscope can show you what changed. Any device can \
    be added from its page.";
const DAMAGED_SHOWN: usize = 4;

pub struct LibraryView {
    folder: LibraryFolder,
    rows: Cached<(u64, String), Vec<Row>>,
    editing: Option<Editing>,
}

impl LibraryView {
    pub fn new(data_folder: Option<&Path>) -> Self {
        Self { folder: LibraryFolder::within(data_folder), rows: Cached::default(), editing: None }
    }

    pub fn scan(&mut self, ctx: &Context) {
        self.folder.scan(ctx);
    }

    pub fn is_scanning(&self) -> bool {
        self.folder.is_scanning()
    }

    pub fn damaged_files(&self) -> usize {
        self.folder.damaged().len()
    }

    pub fn add(&mut self, ctx: &Context, workspace: &Workspace, selection: Selection) {
        if let Some(profile) = named_copy(workspace, selection) {
            self.folder.add(ctx, profile);
        }
    }

    pub fn update(&mut self, ctx: &Context, workspace: &mut Workspace, requests: &mut Requests) {
        self.editing = self.folder.update(ctx, workspace, requests).or(self.editing.take());
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, query: &str, requests: &mut Requests) {
        let rows = self.rows.get((workspace.revision(), query.into()), || rows::list(workspace, query));
        Frame::NONE.inner_margin(PAGE_MARGIN).show(ui, |ui| {
            heading(ui, &mut self.folder, workspace, rows.len(), requests);
            if rows.is_empty() && !query.is_empty() {
                ui.empty_state("No profile matches", "The search looks at names, notes and devices.", |_| {});
            } else if rows.is_empty() && !self.folder.is_scanning() {
                ui.empty_state("The library is empty", ADVICE, |_| {});
            }
            ui.spacing_mut().item_spacing.y = 6.0;
            ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, visible| {
                for row in &rows[visible] {
                    match rows::show(ui, row, requests).zip(workspace.source(row.source)) {
                        Some((RowAction::Rename, source)) => self.editing = Some(Editing::of(source)),
                        Some((RowAction::Delete, source)) => self.folder.delete(ui.ctx(), source),
                        None => {}
                    }
                }
            });
        });
        let Some(answer) = self.editing.as_mut().and_then(|editing| editing.show(ui)) else { return };
        if let (Some(editing), Answer::Save) = (self.editing.take(), answer)
            && let Some(source) = workspace.source(editing.source)
        {
            self.folder.edit(ui.ctx(), source, editing);
        }
    }
}

/// The selected device or source as a profile of its own, with the name that it gets in the library.
fn named_copy(workspace: &Workspace, selection: Selection) -> Option<Profile> {
    let source = workspace.source(selection.source()?)?;
    let (name, profile) = match selection {
        Selection::Device(key) => {
            (workspace.device(key)?.device.name().into(), source.profile.only(&[key.position]))
        }
        _ if source.place == Place::Live => {
            (format!("{}, {}", source.title, jiff::Zoned::now().date()), (*source.profile).clone())
        }
        _ => (source.profile.name.clone().unwrap_or(source.title.clone()), (*source.profile).clone()),
    };
    Some(Profile { name: Some(name), ..profile })
}

fn heading(
    ui: &mut Ui,
    folder: &mut LibraryFolder,
    workspace: &Workspace,
    count: usize,
    requests: &mut Requests,
) {
    let palette = Palette::of(ui);
    let title = |ui: &mut Ui| {
        ui.title("Library");
        ui.weak(counted(count, "profile"));
    };
    ui.title_bar(title, |ui| {
        if let Some(live) = workspace.at(&Place::Live)
            && ui.action_button("Add this machine").clicked()
        {
            requests.push(Request::AddToLibrary(Selection::Source(live.id)));
        }
    });
    if let Some(path) = folder.path() {
        ui.add_space(-6.0);
        let place = format!("Plain JSON files in {}", printable(&path.to_string_lossy()));
        ui.add(Label::new(RichText::new(place).weak()).truncate().selectable(true));
        ui.add_space(2.0);
    }
    let damaged = folder.damaged();
    if !damaged.is_empty() {
        let line = |(path, why): (&PathBuf, &String)| {
            let (title, why) = (file_title(path), shortened(why, 200));
            printable(&format!("{title} cannot be read, and is left as it is: {why}")).into_owned()
        };
        let mut lines: Vec<String> = damaged.iter().take(DAMAGED_SHOWN).map(line).collect();
        if damaged.len() > DAMAGED_SHOWN {
            lines.push(format!("And {} more.", damaged.len() - DAMAGED_SHOWN));
        }
        ui.banner(palette.caution, &lines.join("\n"), |_| {});
    }
    if let Some(title) = folder.last_deleted() {
        ui.banner(palette.neutral, &format!("“{}” was deleted.", shortened(title, 80)), |ui| {
            if ui.text_button("Undo").clicked() {
                folder.undo_delete(ui.ctx());
            }
        });
    }
}
