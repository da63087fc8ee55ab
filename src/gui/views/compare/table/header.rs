//! The table's device headers. A click opens a column's menu, and a drag moves the column.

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
        ui.aside(&counted(differences, "difference"));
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
    let (keys, comparison) = (&compared.keys, &compared.comparison);
    for index in grid.visible.clone() {
        let (key, column, is_baseline) =
            (keys[index], &comparison.columns[index], index == comparison.baseline);
        let response = ui.interact(
            grid.cell(grid.header(), index),
            Id::unique(("column", key)),
            Sense::click_and_drag(),
        );
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Button, true, format!("Column {}: {}", index + 1, column.name))
        });
        paint(ui, &response, column, is_baseline);
        let target =
            response.interact_pointer_pos().map(|pointer| grid.column_at(pointer.x).min(keys.len() - 1));
        match target {
            Some(target) if response.drag_stopped() => move_column(workspace, key, target),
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
        popup_menu(&response).show(|ui| menu(ui, key, index, is_baseline, workspace, requests));
        response.on_hover_text(shortened(
            &format!("{}\n{}\n{}", column.marked_name(), column.subline, column.place()),
            500,
        ));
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

fn menu(
    ui: &mut Ui,
    key: DeviceKey,
    index: usize,
    is_baseline: bool,
    workspace: &mut Workspace,
    requests: &mut Requests,
) {
    let mut chosen = |label, enabled| ui.add_enabled(enabled, Button::new(label)).clicked();
    if chosen("Make it the baseline", !is_baseline) {
        workspace.baseline = Some(key);
    }
    if chosen("Move left", index > 0) {
        move_column(workspace, key, index - 1);
    }
    if chosen("Move right", index + 1 < workspace.ticked.len()) {
        move_column(workspace, key, index + 1);
    }
    if chosen("Inspect this device", true) {
        requests.push(Request::Select(Selection::Device(key)));
        requests.push(Command::Show(View::Inspect));
    }
    if chosen("Remove this column", true) {
        workspace.tick(key, false);
    }
}

fn move_column(workspace: &mut Workspace, key: DeviceKey, target: usize) {
    // The first column is the baseline by default. Pin it, so that the move does not change the baseline.
    workspace.baseline =
        workspace.baseline.filter(|it| workspace.ticked.contains(it)).or(workspace.ticked.first().copied());
    if workspace.ticked.contains(&key) {
        workspace.tick(key, false);
        workspace.ticked.insert(target.min(workspace.ticked.len()), key);
    }
}
