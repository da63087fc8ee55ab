//! The comparison table. Headers and labels stay in place, and only the visible cells are drawn.

mod cells;
mod header;

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Align2, Id, Margin, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::compared::{ByIdentity, Compared};
use super::options::Options;
use super::summary::Duel;
use crate::compare::{Cell, Group, Row, Topic, UNRANKED, meanings_of_marks};
use crate::gui::cached::CachedTask;
use crate::gui::requests::Requests;
use crate::gui::theme::{Palette, font};
use crate::gui::widgets::{Grid, GridShape, Heights, Widgets, clipped, focus_ring, line_of_text, surface};
use crate::gui::workspace::Workspace;
use crate::text::{counted, shortened};

const HEADER_HEIGHT: f32 = 62.0;

#[derive(Default)]
pub struct Table {
    listing: CachedTask<(ByIdentity, String, bool, BTreeSet<String>), Listing>,
}

/// The lines to show, by their indexes in the comparison.
struct Listing {
    compared: Arc<Compared>,
    headline: Option<Group>,
    lines: Vec<Line>,
    heights: Heights,
    remarks: Vec<String>,
    footnotes: Vec<String>,
    duel: Option<Duel>,
    differences: usize,
}

enum Line {
    Group {
        title: &'static str,
        open: bool,
        summary: String,
    },
    /// The headline is no group of the comparison, and has no index.
    Row {
        group: Option<usize>,
        row: usize,
        striped: bool,
    },
}

impl Listing {
    fn new(compared: Arc<Compared>, query: &str, differences_only: bool, closed: &BTreeSet<String>) -> Self {
        let comparison = &compared.comparison;
        let headline = comparison.headline_for(query, differences_only);
        let of_headline = headline.iter().map(|it| (None, it, (0..it.rows.len()).collect()));
        let found = comparison.search(query, differences_only).into_iter();
        let found = found.map(|(index, rows)| (Some(index), &comparison.groups[index], rows));
        let found = found.filter(|(_, group, _)| !group.only_repeats(headline.as_ref()));
        let (mut lines, mut heights) = (Vec::new(), Vec::new());
        for (index, group, rows) in of_headline.chain(found) {
            let title = group.topic.title();
            let open = !query.is_empty() || !closed.contains(title);
            let summary = match rows.iter().filter(|row| group.rows[**row].differs).count() {
                count if count > 0 && group.topic != Topic::Headline => counted(count, "difference"),
                _ => String::new(),
            };
            lines.push(Line::Group { title, open, summary });
            heights.push(36.0);
            for (place, row) in rows.into_iter().enumerate().filter(|_| open) {
                lines.push(Line::Row { group: index, row, striped: place % 2 == 1 });
                heights.push(cells::height(&group.rows[row]));
            }
        }
        Self {
            heights: heights.into_iter().collect(),
            remarks: comparison.warnings(),
            footnotes: meanings_of_marks(comparison.rows()),
            duel: Duel::of(comparison),
            differences: comparison.rows().filter(|row| row.differs).count(),
            headline,
            lines,
            compared,
        }
    }

    fn row(&self, group: Option<usize>, row: usize) -> Option<&Row> {
        let group = group.map(|index| &self.compared.comparison.groups[index]).or(self.headline.as_ref());
        group?.rows.get(row)
    }

    fn show_summary(&self, ui: &mut Ui) {
        if self.duel.is_none() && self.remarks.is_empty() && self.footnotes.is_empty() {
            return;
        }
        surface(ui, Margin::symmetric(14, 10), |ui| {
            // Only a small window, or many remarks, make it scroll.
            let area = ScrollArea::vertical().id_salt("summary").auto_shrink([false, true]);
            area.max_height(ui.available_height() * 0.3).show(ui, |ui| {
                self.duel.iter().for_each(|duel| duel.show(ui));
                ui.spacing_mut().item_spacing.y = 4.0;
                self.remarks.iter().for_each(|line| drop(ui.label(shortened(line, 600))));
                self.footnotes.iter().for_each(|line| drop(ui.aside(line)));
            });
        });
    }
}

impl Table {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        compared: Arc<Compared>,
        options: &mut Options,
        workspace: &mut Workspace,
        query: &str,
        requests: &mut Requests,
    ) {
        let query = query.trim();
        let key = (
            ByIdentity(compared.clone()),
            query.into(),
            options.differences_only,
            options.closed_groups.clone(),
        );
        let listing = self.listing.get(ui, "Laying out the table", key, || {
            let (query, only, closed) =
                (query.to_owned(), options.differences_only, options.closed_groups.clone());
            move || Listing::new(compared, &query, only, &closed)
        });
        let Some(listing) = listing else { return };
        if query.is_empty() {
            listing.show_summary(ui);
        }
        let (columns, body_height) = (listing.compared.members.len(), listing.heights.total());
        Grid::show(
            ui,
            GridShape {
                name: "comparison",
                columns,
                label_share: 0.28,
                header_height: HEADER_HEIGHT,
                body_height,
            },
            |ui, grid| {
                let body = &mut clipped(ui, "body", grid.body());
                let cells = &clipped(body, "cells", grid.without_labels());
                for index in listing.heights.within(grid.visible_span()) {
                    let rect = grid.row(listing.heights.span(index));
                    match &listing.lines[index] {
                        Line::Group { title, open, summary } => {
                            group_line(body, rect, title, summary, *open, options);
                        }
                        Line::Row { group, row, striped } => {
                            if let Some(row) = listing.row(*group, *row) {
                                row_line(body, cells, rect, grid, row, *striped, Id::unique(("line", index)));
                            }
                        }
                    }
                }
                if listing.lines.is_empty() {
                    let (heading, advice) = match query.is_empty() {
                        true => (
                            "No differences",
                            "Unknown values, noise, and values that change from run to run never count.",
                        ),
                        false => {
                            ("Nothing matches", "The search looks at labels, registry names and values.")
                        }
                    };
                    body.empty_state(heading, advice, |_| {});
                }
                header::corner(ui, grid, listing.differences, options);
                header::columns(ui, grid, &listing.compared, workspace, requests);
            },
        );
    }
}

fn group_line(ui: &Ui, rect: Rect, title: &str, summary: &str, open: bool, options: &mut Options) {
    let palette = Palette::of(ui);
    let rect = rect.with_min_y(rect.top() + 4.0);
    let response = ui.interact(rect, Id::unique(("group", title)), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, open, title));
    ui.painter().rect_filled(
        rect,
        6,
        if response.hovered() { palette.control_hovered } else { palette.control },
    );
    focus_ring(ui, &response);
    let room = rect.shrink2(vec2(8.0, 0.0));
    let chevron = char::from(if open { Icon::ChevronDown } else { Icon::ChevronRight }).to_string();
    line_of_text(ui, room, Align2::LEFT_CENTER, &chevron, font::icon(), palette.weak);
    line_of_text(
        ui,
        room.with_min_x(room.left() + 20.0),
        Align2::LEFT_CENTER,
        title,
        font::heading(),
        palette.text,
    );
    line_of_text(ui, room.shrink2(vec2(6.0, 0.0)), Align2::RIGHT_CENTER, summary, font::CHIP, palette.weak);
    if response.clicked() && !options.closed_groups.remove(title) {
        options.closed_groups.insert(title.into());
    }
}

fn row_line(ui: &Ui, cells: &Ui, rect: Rect, grid: &Grid, row: &Row, striped: bool, id: Id) {
    let palette = Palette::of(ui);
    if striped {
        ui.painter().rect_filled(rect, 4, palette.surface);
    }
    if row.differs {
        ui.painter().circle_filled(rect.left_center() + vec2(15.0, 0.0), 2.5, palette.link);
    }
    let room = grid.label(rect).with_min_x(rect.left() + 28.0);
    cells::label(ui, room, row);
    for column in grid.visible.clone() {
        cells::paint(cells, grid.cell(rect, column).shrink2(vec2(10.0, 0.0)), row, &row.cells[column]);
    }
    let response = ui.interact(rect, id, Sense::hover());
    response.widget_info(|| {
        let values: Vec<String> = row.cells[grid.visible.clone()].iter().map(cells::describe).collect();
        WidgetInfo::labeled(Role::Label, true, format!("{}: {}", row.label, values.join(" | ")))
    });
    let pointer = response.hover_pos().filter(|pointer| grid.without_labels().contains(*pointer));
    let cell: Option<&Cell> = pointer.and_then(|pointer| row.cells.get(grid.column_at(pointer.x)));
    response.on_hover_ui_at_pointer(|ui| {
        ui.small_heading(&shortened(&row.label, 200));
        ui.label(shortened(&cell.map_or(row.help.into(), cells::describe), 600));
        if let Some(aside) = cell.and_then(|cell| cell.number()?.aside()) {
            ui.label(aside);
        }
        if row.is_unranked() {
            ui.weak(UNRANKED);
        }
        if let Some(name) = row.member.as_deref().or(row.prop.as_ref().map(|prop| prop.name)) {
            ui.aside(&shortened(name, 200));
        }
    });
}
