//! Lists and draws the rows of the Library view. There is one for each saved profile that fits the search.

use egui::{Align, Align2, Id, Layout, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use lucide_icons::Icon;

use crate::gui::commands::{Command, View};
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{Palette, RADIUS, font};
use crate::gui::widgets::{Widgets, focus_ring, line_of_text};
use crate::gui::workspace::{LoadedSource, Place, SourceId, Workspace};
use crate::profile::naming::compact_marked_name;
use crate::text::{Search, joined, printable, shortened};

pub const ROW_HEIGHT: f32 = 58.0;

pub struct Row {
    pub source: SourceId,
    title: String,
    devices: String,
    notes: String,
}

pub enum RowAction {
    Rename,
    Delete,
}

/// Sorted by title.
pub fn list(workspace: &Workspace, query: &str) -> Vec<Row> {
    let row = |source: &LoadedSource| {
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

pub fn show(ui: &mut Ui, row: &Row, requests: &mut Requests) -> Option<RowAction> {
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
    let delete = tools.icon_button(Icon::Trash2, &format!("Delete {}", row.title)).clicked();
    let rename = tools.icon_button(Icon::Pencil, &format!("Rename {}", row.title)).clicked();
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
    delete.then_some(RowAction::Delete).or(rename.then_some(RowAction::Rename))
}
