//! What can be done with a row of the Library's table. The actions show as icons under the pointer or the
//! keyboard focus, and as words in the row's menu.

use egui::{Align2, Id, Rect, Role, Sense, Ui, WidgetInfo};
use lucide_icons::Icon;

use super::listing::Row;
use super::options::Shelf;
use crate::gui::theme::{CONTROL_RADIUS, Palette, font};
use crate::gui::widgets::{focus_ring, line_of_text};
use crate::gui::workspace::{DeviceKey, Place};
use crate::text::shortened;

const ICON_WIDTH: f32 = 30.0;

#[derive(Clone, Copy)]
pub enum RowAction {
    Inspect,
    CompareWithMine(DeviceKey),
    AddToLibrary,
    WhatChanged,
    Rename,
    Delete,
}

fn offered(row: &Row) -> Vec<(Icon, String, RowAction)> {
    let mut offered = Vec::new();
    if let Some(key) = row.key().filter(|_| row.source.place != Place::Live) {
        offered.push((Icon::Scale, "Compare with mine".into(), RowAction::CompareWithMine(key)));
    }
    if row.shelf == Shelf::Mine {
        let title = shortened(&row.source.title, 80);
        offered.extend([
            (Icon::History, "What changed".into(), RowAction::WhatChanged),
            (Icon::Pencil, format!("Rename {title}"), RowAction::Rename),
            (Icon::Trash2, format!("Delete {title}"), RowAction::Delete),
        ]);
    } else {
        let label = format!("Add {} to the library", row.name);
        offered.push((Icon::BookmarkPlus, label, RowAction::AddToLibrary));
    }
    offered
}

/// Draws them in `room`, over what is there.
pub fn icons(ui: &Ui, room: Rect, row: &Row, is_hovered: bool) -> Option<RowAction> {
    let palette = Palette::of(ui);
    let button = |(index, (icon, label, action)): (usize, (Icon, String, RowAction))| {
        let left = room.left() + ICON_WIDTH * index as f32;
        let rect = Rect::from_x_y_ranges(left..=left + ICON_WIDTH, room.y_range()).shrink(2.0);
        let response = ui.interact(rect, Id::unique(("row action", row.page, index)), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
        (response.on_hover_text(label), icon, action)
    };
    let buttons: Vec<_> = offered(row).into_iter().enumerate().map(button).collect();
    if is_hovered || buttons.iter().any(|(response, ..)| response.has_focus()) {
        ui.painter().rect_filled(room, 0, palette.control);
        for (response, icon, _) in &buttons {
            if response.hovered() {
                ui.painter().rect_filled(response.rect, CONTROL_RADIUS, palette.control_hovered);
            }
            let glyph = char::from(*icon).to_string();
            line_of_text(ui, response.rect, Align2::CENTER_CENTER, &glyph, font::icon(), palette.text);
            focus_ring(ui, response);
        }
    }
    buttons.into_iter().find(|(response, ..)| response.clicked()).map(|(.., action)| action)
}

pub fn menu(ui: &mut Ui, row: &Row) -> Option<RowAction> {
    let open = (Icon::Eye, "Inspect".into(), RowAction::Inspect);
    let clicked = [open].into_iter().chain(offered(row)).filter(|(_, label, _)| ui.button(label).clicked());
    clicked.last().map(|(.., action)| action)
}
