//! The matrix of programs by devices. A click on a cell opens a dialog with every rule's answer.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Align2, Id, Rangef, Rect, Role, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use lucide_icons::Icon;

use crate::check::needs::CAVEAT;
use crate::check::{Needs, Verdict};
use crate::compare::Column;
use crate::gui::cached::CachedTask;
use crate::gui::theme::{CONTROL_RADIUS, Palette, font};
use crate::gui::widgets::{
    Chip, Grid, GridShape, Widgets, clipped, columns, device_header, dialog, focus_ring, line_of_text,
    striped_row, two_lines, ways_to_open,
};
use crate::gui::workspace::{DeviceKey, Devices, Workspace};
use crate::profile::Support;
use crate::text::{printable, shortened};

const HEADER_HEIGHT: f32 = 62.0;
const ROW_HEIGHT: f32 = 66.0;
const MOST_WARNINGS: usize = 3;

#[derive(Default)]
pub struct Matrix {
    judged: CachedTask<(u64, Vec<DeviceKey>, Vec<Needs>), Judged>,
    /// The matrix as it was when a cell was clicked, with that cell's row and column.
    explained: Option<(Arc<Judged>, usize, usize)>,
}

struct Judged {
    columns: Vec<Column>,
    /// The user's own come first.
    rows: Vec<(Needs, Vec<Verdict>)>,
}

impl Judged {
    fn new(own: Vec<Needs>, devices: &Devices) -> Self {
        let devices = devices.labelled();
        let judge = |needs: Needs| {
            let verdicts = devices.iter().map(|(_, at)| needs.judge(*at)).collect();
            (needs, verdicts)
        };
        let rows = own.into_iter().chain(Needs::bundled().iter().cloned()).map(judge).collect();
        let columns = (devices.iter())
            .map(|it| Column { failures: it.1.device.measured.failures(), ..Column::new(*it) });
        Self { columns: columns.collect(), rows }
    }
}

impl Matrix {
    pub fn show(&mut self, ui: &mut Ui, own: &mut Vec<(Needs, Option<PathBuf>)>, workspace: &Workspace) {
        let needs: Vec<Needs> = own.iter().map(|(needs, _)| needs.clone()).collect();
        let judged = self.judged.get(
            ui,
            "Checking the programs",
            (workspace.revision(), workspace.ticked.clone(), needs.clone()),
            || {
                let devices = if workspace.ticked.is_empty() {
                    workspace.all_devices()
                } else {
                    workspace.ticked_devices()
                };
                move || Judged::new(needs, &devices)
            },
        );
        ui.add_space(-6.0);
        ui.weak("Whether each program accepts the device when it starts; its kernels may still fail to build. Click a cell for the reasons. To add your own program, open a needs file.");
        let Some(judged) = judged else { return };
        if judged.columns.is_empty() {
            return ui.empty_state(
                "No devices to check",
                &format!(
                    "You can {} a dump, or open a reference device from the File menu.",
                    ways_to_open(ui.ctx())
                ),
                |_| {},
            );
        }
        for column in judged.columns.iter().filter(|column| !column.failures.is_empty()).take(MOST_WARNINGS) {
            let warning = format!(
                "{} failed when it was measured, so programs may not run on it, whatever it claims.",
                column.marked_name()
            );
            ui.colored_label(Palette::of(ui).bad.text, warning);
        }
        let scope = if workspace.ticked.is_empty() { "All devices" } else { "The ticked devices" };
        let (columns, body_height) = (judged.columns.len(), ROW_HEIGHT * judged.rows.len() as f32);
        Grid::show(
            ui,
            GridShape {
                name: "programs",
                columns,
                label_share: 0.16,
                header_height: HEADER_HEIGHT,
                body_height,
            },
            |ui, grid| {
                let corner = grid.label(grid.header()).shrink2(vec2(10.0, 5.0));
                line_of_text(ui, corner, Align2::LEFT_BOTTOM, scope, font::SMALL, Palette::of(ui).weak);
                let header = &clipped(ui, "header", grid.without_labels());
                for column in grid.visible.clone() {
                    device_header(header, grid.cell(grid.header(), column), &judged.columns[column], false);
                }
                let body = &mut clipped(ui, "body", grid.body());
                let cells = &clipped(body, "cells", grid.without_labels());
                for (index, (needs, verdicts)) in judged.rows.iter().enumerate() {
                    let row =
                        grid.row(Rangef::new(ROW_HEIGHT * index as f32, ROW_HEIGHT * (index + 1) as f32));
                    if index % 2 == 0 {
                        body.painter().rect_filled(row, CONTROL_RADIUS, Palette::of(ui).surface);
                    }
                    let own_index = own.iter().position(|(other, _)| other == needs);
                    if program(body, grid.label(row), index, needs, own_index.is_some()) {
                        own_index.map(|index| own.remove(index));
                    }
                    for column in grid.visible.clone() {
                        let name = format!("{} on {}", needs.title(), judged.columns[column].name);
                        if cell(
                            cells,
                            grid.cell(row, column),
                            Id::unique(("verdict", index, column)),
                            &name,
                            &verdicts[column],
                        ) {
                            self.explained = Some((judged.clone(), index, column));
                        }
                    }
                }
            },
        );
        self.explained.take_if(|(judged, row, column)| {
            explain(ui, &judged.rows[*row].0, &judged.columns[*column], &judged.rows[*row].1[*column])
        });
    }
}

/// A rule such as "with AMD, driver 3000" reads best with its condition before the verb.
fn sentence(verb: &str, rule: &str) -> String {
    match rule.split_once(", ").filter(|_| rule.starts_with("with ")) {
        Some((condition, need)) => format!("{condition}, {verb} {need}"),
        None => format!("{verb} {rule}"),
    }
}

/// Returns whether the user wants it removed.
fn program(ui: &mut Ui, rect: Rect, index: usize, needs: &Needs, is_own: bool) -> bool {
    let (palette, title) = (Palette::of(ui), printable(needs.title()));
    let room = rect.shrink2(vec2(10.0, 16.0)).with_max_x(rect.right() - if is_own { 30.0 } else { 0.0 });
    let version = needs.program_version.as_deref().unwrap_or(if is_own { "your own" } else { "" });
    line_of_text(ui, room, Align2::LEFT_TOP, &title, font::heading(), palette.text);
    line_of_text(
        ui,
        room,
        Align2::LEFT_BOTTOM,
        &printable(version.split(" (").next().unwrap_or_default()),
        font::SMALL,
        palette.weak,
    );
    let corner = Rect::from_center_size(rect.right_center() - vec2(14.0, 0.0), vec2(26.0, 22.0));
    is_own
        && ui
            .new_child(UiBuilder::new().id_salt(index).max_rect(corner))
            .icon_button(Icon::X, &format!("Remove {title}"))
            .clicked()
}

/// Returns whether it was clicked.
fn cell(ui: &Ui, rect: Rect, id: Id, name: &str, verdict: &Verdict) -> bool {
    let (palette, word) = (Palette::of(ui), verdict.support.word());
    let response = ui.interact(rect, id, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{name}: {word}")));
    if response.hovered() {
        ui.painter().rect_filled(rect, CONTROL_RADIUS, palette.control);
    }
    focus_ring(ui, &response);
    let (remark, colour) = match (verdict.deciding(), verdict.warnings().next()) {
        (Some(answer), _) => (sentence("needs", &answer.rule), palette.weak),
        (None, Some(warning)) => (sentence("prefers", &warning.rule), palette.caution.text),
        (None, None) => (String::new(), palette.weak),
    };
    let room = rect.shrink2(vec2(10.0, 6.0));
    Chip::answer(word, verdict.support).paint_within(ui, room, Align2::LEFT_TOP);
    two_lines(ui, room.with_min_y(room.top() + 25.0), &remark, colour);
    response.on_hover_text(shortened(&verdict.reason(), 400)).clicked()
}

/// Returns whether the dialog was closed.
fn explain(ui: &Ui, needs: &Needs, device: &Column, verdict: &Verdict) -> bool {
    let title =
        format!("{} on {}", shortened(&printable(needs.title()), 40), shortened(&device.marked_name(), 70));
    let mut closed = false;
    let shown = dialog(ui.ctx(), &title, 720.0, |ui| {
        ui.weak(printable(needs.gate.as_deref().unwrap_or(CAVEAT)));
        ScrollArea::vertical().max_height(ui.ctx().content_rect().height() * 0.45).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, answer) in verdict.answers.iter().enumerate() {
                let chip = match (answer.warning, answer.support) {
                    (true, Support::No) => Chip::caution("warning"),
                    (_, support) => Chip::answer(support.word(), support),
                };
                striped_row(ui, index, |ui| {
                    columns(ui, &[15.0, 40.0, 45.0], |ui, column| {
                        match column {
                            0 => ui.add(chip),
                            1 => ui.label(shortened(&answer.rule, 300)),
                            _ => ui.weak(shortened(&answer.found, 300)),
                        };
                    });
                });
            }
        });
        if let Some(source) = &needs.source {
            let version = needs
                .program_version
                .as_ref()
                .map(|version| format!("Version {version}. "))
                .unwrap_or_default();
            ui.aside(&shortened(&printable(&format!("{version}Read from {source}")), 500));
        }
        ui.button_row(|ui| closed = ui.action_button("Close").clicked());
    });
    closed || shown.should_close()
}
