//! The table's device headers. A click opens a column's menu, and a drag moves the column.

use std::collections::{HashMap, HashSet};

use egui::{
    Align, Align2, Button, CursorIcon, Id, Layout, Response, Role, Sense, Stroke, Ui, UiBuilder, WidgetInfo,
    vec2,
};
use lucide_icons::Icon;

use crate::compare::Column;
use crate::gui::commands::{Command, View};
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{CONTROL_RADIUS, Palette, font};
use crate::gui::views::compare::compared::Compared;
use crate::gui::views::compare::options::Options;
use crate::gui::widgets::{Grid, Widgets, clipped, device_header, focus_ring, line_of_text, popup_menu};
use crate::gui::workspace::{DeviceKey, Selection, Workspace};
use crate::text::{counted, shortened};

/// The cell above the labels.
pub fn corner(ui: &mut Ui, grid: &Grid, differences: usize, options: &mut Options) {
    let corner = grid.label(grid.header()).shrink2(vec2(0.0, 6.0));
    let corner = &mut ui
        .new_child(UiBuilder::new().id_salt("corner").max_rect(corner).layout(Layout::top_down(Align::Min)));
    corner.spacing_mut().item_spacing.y = 0.0;
    corner.check(&mut options.differences_only, "Differences only");
    corner.horizontal(|ui| {
        ui.add_space(30.0);
        let count = ui.aside(&counted(differences, "difference"));
        // The key to the dots beside the rows.
        ui.painter().circle_filled(count.rect.left_center() - vec2(15.0, 0.0), 2.5, Palette::of(ui).link);
    });
}

pub fn columns(
    ui: &mut Ui,
    grid: &Grid,
    compared: &Compared,
    workspace: &mut Workspace,
    requests: &mut Requests,
) {
    let ui = &clipped(ui, "header", grid.without_labels());
    let comparison = &compared.comparison;
    for index in grid.visible.clone() {
        let (key, column, is_baseline) =
            (compared.key(index), &comparison.columns[index], index == comparison.baseline);
        let response = ui.interact(
            grid.cell(grid.header(), index),
            Id::unique(("column", key)),
            Sense::click_and_drag(),
        );
        response.widget_info(|| {
            WidgetInfo::labeled(
                Role::Button,
                true,
                format!("Column {}: {}", index + 1, column.counted_name()),
            )
        });
        paint(ui, &response, column, is_baseline);
        let target = response
            .interact_pointer_pos()
            .map(|pointer| grid.column_at(pointer.x).min(comparison.columns.len() - 1));
        match target {
            Some(target) if response.drag_stopped() => move_column(workspace, compared, index, target),
            Some(target) if response.dragged() => {
                let place = grid.cell(grid.header(), target);
                let edge = if target > index { place.right() } else { place.left() + 1.0 };
                ui.painter().vline(
                    edge,
                    grid.without_labels().y_range(),
                    Stroke::new(2.0, Palette::of(ui).link),
                );
                ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            }
            _ => {}
        }
        popup_menu(&response).show(|ui| menu(ui, compared, index, workspace, requests));
        response.on_hover_ui(|ui| {
            let own_name =
                (column.name != column.display_name).then(|| format!("Its driver calls it {}", column.name));
            let lines =
                [Some(column.marked_name()), own_name, Some(column.subline.clone()), Some(column.place())];
            ui.label(shortened(&lines.into_iter().flatten().collect::<Vec<_>>().join("\n"), 500));
        });
    }
}

fn paint(ui: &Ui, response: &Response, column: &Column, is_baseline: bool) {
    let palette = Palette::of(ui);
    let room = response.rect.shrink2(vec2(10.0, 5.0));
    if response.hovered() || response.dragged() {
        ui.painter().rect_filled(response.rect, CONTROL_RADIUS, palette.surface);
        line_of_text(
            ui,
            room,
            Align2::RIGHT_TOP,
            &char::from(Icon::ChevronDown).to_string(),
            font::icon(),
            palette.weak,
        );
    }
    focus_ring(ui, response);
    device_header(ui, response.rect, column, is_baseline);
}

fn menu(ui: &mut Ui, compared: &Compared, index: usize, workspace: &mut Workspace, requests: &mut Requests) {
    let (key, is_baseline) = (compared.key(index), index == compared.comparison.baseline);
    let mut chosen = |label, enabled| ui.add_enabled(enabled, Button::new(label)).clicked();
    if chosen("Make it the baseline", !is_baseline) {
        workspace.baseline = Some(key);
    }
    if chosen("Move left", index > 0) {
        move_column(workspace, compared, index, index - 1);
    }
    if chosen("Move right", index + 1 < compared.members.len()) {
        move_column(workspace, compared, index, index + 1);
    }
    if chosen("Inspect this device", true) {
        requests.push(Request::Select(Selection::Device(key)));
        requests.push(Command::Show(View::Inspect));
    }
    if chosen("Remove this column", true) {
        let removed: HashSet<DeviceKey> = compared.keys(index).collect();
        workspace.ticked.retain(|key| !removed.contains(key));
    }
}

fn move_column(workspace: &mut Workspace, compared: &Compared, from: usize, to: usize) {
    // The first column is the baseline by default. Pin it, so that the move does not change the baseline.
    workspace.baseline =
        workspace.baseline.filter(|it| workspace.ticked.contains(it)).or(workspace.ticked.first().copied());
    let mut columns: Vec<usize> = (0..compared.members.len()).filter(|column| *column != from).collect();
    columns.insert(to, from);
    let keys = columns.into_iter().flat_map(|column| compared.keys(column));
    let places: HashMap<DeviceKey, usize> = keys.zip(0..).collect();
    workspace.ticked.sort_by_key(|key| places.get(key).copied().unwrap_or(usize::MAX));
}
