//! The Library view: saved profiles to search, rename and delete.

use egui::{
    Align, Align2, Frame, Id, Key, Label, Layout, RichText, Role, ScrollArea, Sense, TextEdit, Ui, UiBuilder,
    WidgetInfo, vec2,
};
use lucide_icons::Icon;

use super::{LibraryRequest, Shelf};
use crate::gui::cached::Cached;
use crate::gui::commands::{Command, Request, Requests, View};
use crate::gui::opening::file_title;
use crate::gui::theme::{PAGE_MARGIN, Palette, RADIUS, font};
use crate::gui::widgets::{Widgets, dialog, field, focus_ring, line_of_text};
use crate::gui::workspace::{Place, Selection, Source, SourceId, Workspace};
use crate::profile::naming::compact_marked_name;
use crate::text::{Search, counted, joined, printable, shortened};

const ADVICE: &str = "\
    Add this machine now, and after a driver upgrade clscope can show you what changed. Any device can \
    be added from its page.";
const ROW_HEIGHT: f32 = 58.0;
const DAMAGED_SHOWN: usize = 4;

#[derive(Default)]
pub struct LibraryView {
    rows: Cached<(u64, String), Vec<Row>>,
    pub editing: Option<Editing>,
}

struct Row {
    source: SourceId,
    title: String,
    devices: String,
    notes: String,
}

#[derive(Clone)]
pub struct Editing {
    pub source: SourceId,
    /// The name and notes as they were, and as they are typed.
    before: [String; 2],
    typed: [String; 2],
}

fn rows(workspace: &Workspace, query: &str) -> Vec<Row> {
    let row = |source: &Source| {
        let devices = joined(source.profile.devices().map(|at| Some(compact_marked_name(at))));
        let notes = source
            .profile
            .notes
            .as_deref()
            .unwrap_or_default()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        Row { source: source.id, title: source.title.clone(), devices, notes: printable(&notes).into() }
    };
    let search = Search::new(query);
    let fits = |row: &Row| search.fits(&[&row.title, &row.devices, &row.notes]);
    let kept = workspace.sources().filter(|source| matches!(source.place, Place::Library(_)));
    let mut rows: Vec<Row> = kept.map(row).filter(fits).collect();
    rows.sort_by_cached_key(|row| row.title.to_lowercase());
    rows
}

impl LibraryView {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        shelf: &Shelf,
        workspace: &Workspace,
        query: &str,
        requests: &mut Requests,
    ) {
        let rows = self.rows.get((workspace.revision(), query.into()), || rows(workspace, query));
        Frame::NONE.inner_margin(PAGE_MARGIN).show(ui, |ui| {
            heading(ui, shelf, workspace, rows.len(), requests);
            if rows.is_empty() && !query.is_empty() {
                ui.empty_state("No profile matches", "The search looks at names, notes and devices.", |_| {});
            } else if rows.is_empty() && !shelf.scanning {
                ui.empty_state("The library is empty", ADVICE, |_| {});
            }
            ui.spacing_mut().item_spacing.y = 6.0;
            ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, visible| {
                for row in &rows[visible] {
                    if show_row(ui, row, requests) {
                        let notes =
                            workspace.source(row.source).and_then(|source| source.profile.notes.clone());
                        let before = [row.title.clone(), notes.unwrap_or_default()];
                        self.editing = Some(Editing { source: row.source, typed: before.clone(), before });
                    }
                }
            });
        });
        self.editing.take_if(|editing| editing.show(ui, requests));
    }
}

fn heading(ui: &mut Ui, shelf: &Shelf, workspace: &Workspace, count: usize, requests: &mut Requests) {
    let palette = Palette::of(ui);
    let title = |ui: &mut Ui| {
        ui.title("Library");
        ui.weak(counted(count, "profile"));
    };
    ui.title_bar(title, |ui| {
        if let Some(live) = workspace.at(&Place::Live)
            && ui.action_button("Add this machine").clicked()
        {
            requests.push(LibraryRequest::Add(Selection::Source(live.id)));
        }
    });
    if let Some(library) = &shelf.library {
        ui.add_space(-6.0);
        let folder = format!("Plain JSON files in {}", printable(&library.folder().to_string_lossy()));
        ui.add(Label::new(RichText::new(folder).weak()).truncate().selectable(true));
        ui.add_space(2.0);
    }
    if !shelf.damaged.is_empty() {
        let line = |(path, why): (&std::path::PathBuf, &String)| {
            printable(&format!(
                "{} cannot be read, and is left as it is: {}",
                file_title(path),
                shortened(why, 200)
            ))
            .into_owned()
        };
        let mut lines: Vec<String> = shelf.damaged.iter().take(DAMAGED_SHOWN).map(line).collect();
        lines.extend(
            shelf.damaged.len().checked_sub(DAMAGED_SHOWN + 1).map(|more| format!("And {} more.", more + 1)),
        );
        ui.banner(palette.caution, &lines.join("\n"), |_| {});
    }
    if let Some((title, _)) = shelf.deleted.last() {
        ui.banner(palette.neutral, &format!("“{}” was deleted.", shortened(title, 80)), |ui| {
            if ui.text_button("Undo").clicked() {
                requests.push(LibraryRequest::UndoDelete);
            }
        });
    }
}

/// Says whether the user wants to edit it.
fn show_row(ui: &mut Ui, row: &Row, requests: &mut Requests) -> bool {
    let palette = Palette::of(ui);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    let response = ui.interact(rect, Id::unique(("library", row.source)), Sense::click());
    response.widget_info(|| {
        WidgetInfo::labeled(
            Role::Button,
            true,
            joined([&row.title, &row.notes].map(|it| Some(it.clone()).filter(|it| !it.is_empty()))),
        )
    });
    ui.painter().rect_filled(
        rect,
        RADIUS,
        if response.contains_pointer() { palette.stripe } else { palette.surface },
    );
    focus_ring(ui, &response);
    if response.clicked() {
        requests.push(Request::Reveal(row.source));
        requests.push(Command::Show(View::Inspect));
    }
    let room = rect.shrink2(vec2(14.0, 10.0));
    let tools = &mut ui.new_child(
        UiBuilder::new().id_salt(row.source).max_rect(room).layout(Layout::right_to_left(Align::Center)),
    );
    tools.spacing_mut().item_spacing.x = 4.0;
    if tools.icon_button(Icon::Trash2, &format!("Delete {}", row.title)).clicked() {
        requests.push(LibraryRequest::Delete(row.source));
    }
    let edit = tools.icon_button(Icon::Pencil, &format!("Rename {}", row.title)).clicked();
    if tools.text_button("What changed").on_hover_text("Compares it with this machine as it is now").clicked()
    {
        requests.push(Request::ChangesSince(row.source));
    }
    let room = room.with_max_x(tools.min_rect().left() - 8.0);
    let title =
        line_of_text(ui, room, Align2::LEFT_TOP, &shortened(&row.title, 200), font::heading(), palette.text);
    line_of_text(
        ui,
        room.with_min_x(title.right() + 12.0),
        Align2::LEFT_TOP,
        &shortened(&row.notes, 300),
        font::BODY,
        palette.weak,
    );
    line_of_text(ui, room, Align2::LEFT_BOTTOM, &shortened(&row.devices, 300), font::CHIP, palette.weak);
    edit
}

impl Editing {
    /// The name and the notes, each only if the user changed it.
    pub fn changes(&self) -> [Option<String>; 2] {
        [0, 1].map(|it| (self.typed[it] != self.before[it]).then(|| self.typed[it].trim().to_owned()))
    }

    /// Says whether it is over.
    fn show(&mut self, ui: &Ui, requests: &mut Requests) -> bool {
        let (mut save, mut cancel) = (false, false);
        let shown = dialog(ui.ctx(), "Name and notes", 460.0, |ui| {
            let [name, notes] = &mut self.typed;
            let has_name = !name.trim().is_empty();
            let response = ui
                .add(field(ui, name, Id::unique("profile name"), !has_name).hint_text("Name"))
                .accessible_name("Name");
            let submitted = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if ui.memory(|memory| memory.focused().is_none()) && !submitted {
                response.request_focus();
            }
            ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
                let input = TextEdit::multiline(notes).hint_text("Notes").margin(vec2(9.0, 6.0));
                ui.add(input.desired_width(f32::INFINITY)).accessible_name("Notes");
            });
            ui.button_row(|ui| {
                save = (ui.add_enabled_ui(has_name, |ui| ui.primary_button("Save")).inner.clicked()
                    || submitted)
                    && has_name;
                cancel = ui.action_button("Cancel").clicked();
            });
        });
        if save {
            requests.push(LibraryRequest::Edit(self.clone()));
        }
        // A stray click beside the dialog must not cost what was typed.
        save || cancel || shown.should_close() && !shown.backdrop_response.clicked()
    }
}
