//! Draws the Library's table. The header, the names and the answers stay in place while the rest scrolls,
//! and only the rows in view are drawn.

use egui::{Align2, Id, Rangef, Rect, Response, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, vec2};

use super::actions::{self, RowAction};
use super::column::{Cell, Column};
use super::found::Found;
use super::listing::Row;
use super::options::Options;
use crate::catalog::Metric;
use crate::check::query::SHARES_CAVEAT;
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{GAP, Palette, font};
use crate::gui::widgets::{
    Chip, clipped, context_menu, fits, focus_ring, line_of_text, scroll_by_keys, tick_box,
};
use crate::gui::workspace::{Selection, Workspace};
use crate::profile::bracketed;
use crate::profile::naming::fitted;
use crate::text::{joined, shortened};

const HEADER_HEIGHT: f32 = 28.0;
const ROW_HEIGHT: f32 = 30.0;
const TICK_WIDTH: f32 = 30.0;
const NAME_WIDTHS: Rangef = Rangef { min: 206.0, max: 400.0 };
const FROM_WIDTH: f32 = 124.0;
const ANSWER_WIDTH: f32 = 82.0;

pub struct Table<'a> {
    pub found: &'a Found,
    pub workspace: &'a Workspace,
    pub options: &'a mut Options,
    pub requests: &'a mut Requests,
}

/// A column, and where it is on screen in this frame.
struct Placed<'a> {
    column: &'a Column,
    title: String,
    span: Rangef,
    /// The part of the screen in which it shows.
    clip: Rangef,
}

impl Placed<'_> {
    fn room(&self, row: Rect) -> Rect {
        Rect::from_x_y_ranges(self.span, row.y_range())
    }

    fn align(&self) -> Align2 {
        match (self.column.is_number(), self.column.is_yes_or_no()) {
            (true, _) => Align2::RIGHT_CENTER,
            (_, true) => Align2::CENTER_CENTER,
            _ => Align2::LEFT_CENTER,
        }
    }

    fn clipped(&self, ui: &mut Ui) -> Ui {
        clipped(ui, &self.title, Rect::from_x_y_ranges(self.clip, ui.clip_rect().y_range()))
    }
}

impl Table<'_> {
    pub fn show(mut self, ui: &mut Ui) -> Option<(RowAction, Selection)> {
        let found = self.found;
        let titles = found.columns.iter().map(|(column, share)| match share {
            Some(share) => format!("{} · {} %", column.title(), share.percent()),
            None => column.title(),
        });
        let titles: Vec<String> = titles.collect();
        let least: Vec<f32> = (found.columns.iter().zip(&titles))
            .map(|((column, _), title)| least_width(ui, column, title))
            .collect();
        let answer_width = if found.question.query.is_some() { ANSWER_WIDTH } else { 0.0 };
        let free = ui.available_width() - answer_width - least.iter().sum::<f32>();
        let name_width = NAME_WIDTHS.clamp(free.min(0.33 * ui.available_width())).floor();
        let spare = ((free - name_width).max(0.0) / least.len() as f32).floor();
        let width = name_width + answer_width + least.iter().map(|it| it + spare).sum::<f32>();
        let size = vec2(width, HEADER_HEIGHT + ROW_HEIGHT * found.rows.len() as f32);

        ui.spacing_mut().scroll.fade.strength = 0.0;
        let area = ScrollArea::both().id_salt("library table").auto_shrink(false);
        let (id, count) = (Id::unique("library columns"), found.columns.len());
        let has_grown = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, count), count)) < count;
        let shown = area.show_viewport(ui, |ui, viewport| {
            let (_, all) = ui.allocate_space(size);
            scroll_by_keys(ui);
            // A new column stands at the right, where it may be out of sight.
            if has_grown {
                ui.scroll_with_delta(vec2((viewport.right() - width).min(0.0), 0.0));
            }
            let view = viewport.translate(all.min.to_vec2());
            let middle = Rangef::new(view.left() + name_width, view.right() - answer_width);
            let fixed = |column, span| Placed { title: Column::title(column), column, span, clip: span };
            let mut placed =
                vec![fixed(&Column::Device, Rangef::new(view.left() + TICK_WIDTH - GAP, middle.min))];
            let mut left = all.left() + name_width;
            for (((column, _), title), least) in found.columns.iter().zip(titles).zip(least) {
                let span = Rangef::new(left, left + least + spare);
                left = span.max;
                placed.extend(span.intersects(middle).then_some(Placed {
                    column,
                    title,
                    span,
                    clip: middle,
                }));
            }
            if found.question.query.is_some() {
                placed.push(fixed(&Column::Answer, Rangef::new(middle.max, view.right())));
            }
            let header = view.with_max_y(view.top() + HEADER_HEIGHT);
            placed.iter().for_each(|column| self.header(&column.clipped(ui), column, header));
            let line = Stroke::new(1.0, Palette::of(ui).line);
            ui.painter().hline(view.x_range(), header.bottom() - 0.5, line);

            let first = ((viewport.top() / ROW_HEIGHT) as usize).min(found.rows.len());
            let last = ((viewport.bottom() / ROW_HEIGHT) as usize + 1).min(found.rows.len());
            let body = &mut clipped(ui, "rows", view.with_min_y(header.bottom()));
            let cells: Vec<Ui> = placed.iter().map(|column| column.clipped(body)).collect();
            let mut asked = None;
            for index in first..last {
                let top = all.top() + HEADER_HEIGHT + ROW_HEIGHT * index as f32;
                let rect = Rect::from_x_y_ranges(view.x_range(), top..=top + ROW_HEIGHT);
                asked = self.row(body, rect, index, &placed, &cells).or(asked);
            }
            // These edges show that columns have scrolled under the fixed ones.
            for (edge, hides) in [(middle.min, viewport.left() > 0.5), (middle.max, left > middle.max + 0.5)]
            {
                if hides {
                    ui.painter().vline(edge, view.top()..=view.bottom().min(all.bottom()), line);
                }
            }
            asked
        });
        shown.inner
    }

    fn header(&mut self, ui: &Ui, placed: &Placed, row: Rect) {
        let (palette, column) = (Palette::of(ui), placed.column);
        let response = ui.interact(placed.room(row), Id::unique(("sort", column.name())), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Sort by {}", placed.title)));
        let is_sorted = self.options.sorted_by().unwrap_or(Column::Answer) == *column;
        let arrow = match (is_sorted, self.options.descending || self.options.sort.is_none()) {
            (false, _) => "",
            (true, true) => " ↓",
            (true, false) => " ↑",
        };
        let colour = if is_sorted || response.hovered() { palette.text } else { palette.weak };
        let room = response.rect.shrink2(vec2(GAP, 0.0));
        line_of_text(ui, room, placed.align(), &(placed.title.clone() + arrow), font::CHIP, colour);
        focus_ring(ui, &response);
        if response.clicked() {
            self.options.sort_by(column);
        }
        if !column.is_fixed() {
            context_menu(&response).show(|ui| {
                if ui.button("Remove this column").clicked() {
                    self.options.toggle(column);
                }
            });
        }
        if !column.help().is_empty() {
            response.on_hover_ui(|ui| {
                ui.label(column.title());
                ui.weak(column.help());
                if let Some((_, Some(share))) = self.found.columns.iter().find(|(it, _)| it == column) {
                    ui.label(format!("{} · {}", share.headline(), share.others()));
                    ui.weak(SHARES_CAVEAT);
                }
            });
        }
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        index: usize,
        columns: &[Placed],
        cells: &[Ui],
    ) -> Option<(RowAction, Selection)> {
        let (palette, (row, answer)) = (Palette::of(ui), self.found.row(index));
        let response = ui.interact(rect, Id::unique(("library", row.page)), Sense::click());
        let is_hovered = response.contains_pointer() || response.context_menu_opened();
        let ground = match (is_hovered, index % 2) {
            (true, _) => palette.control,
            (false, 1) => palette.stripe,
            _ => palette.surface,
        };
        if ground != palette.surface {
            ui.painter().rect_filled(rect, 4, ground);
        }
        let mut values = Vec::new();
        for (placed, ui) in columns.iter().zip(cells) {
            let room = placed.room(rect).shrink2(vec2(GAP, 0.0));
            match (placed.column, row.device()) {
                (Column::Device, _) => name(ui, room, row),
                (Column::From, _) => {
                    line_of_text(ui, room, Align2::LEFT_CENTER, &row.from, font::CHIP, palette.weak);
                }
                (column, Some(_)) => {
                    let cell = row.cell(column, answer);
                    paint(ui, room, placed.align(), &cell);
                    values.push(cell);
                }
                (_, None) => {}
            }
        }
        response.widget_info(|| {
            let values: Vec<&str> = values.iter().map(Cell::words).collect();
            let (name, marks) = (&row.name, bracketed(&row.marks));
            WidgetInfo::labeled(
                Role::Button,
                true,
                format!("{name}{marks} · {}: {}", row.from, values.join(" | ")),
            )
        });
        focus_ring(ui, &response);
        if let Some(key) = row.key() {
            let (room, ticked) =
                (rect.with_max_x(rect.left() + TICK_WIDTH), self.workspace.ticked.contains(&key));
            if tick_box(ui, room, response.id.with("tick"), ticked, &format!("Tick {}", row.name)).clicked() {
                self.requests.push(Request::Tick(key, !ticked));
            }
        }
        // They take the place of the first column that scrolls, which is at first the source.
        let left = columns[0].span.max;
        let right = columns.get(1).map_or(left, |it| it.span.max).max(left + FROM_WIDTH);
        let tools = Rect::from_x_y_ranges(left..=right, rect.y_range());
        let mut asked =
            actions::icons(ui, tools, row, is_hovered).or(response.clicked().then_some(RowAction::Inspect));
        context_menu(&response).show(|ui| asked = actions::menu(ui, row).or(asked));
        self.explain(response, row, columns, rect);
        asked.map(|action| (action, row.page))
    }

    /// Says what the cell under the pointer has no room for.
    fn explain(&self, response: Response, row: &Row, columns: &[Placed], rect: Rect) {
        let (Some(pointer), Some(at)) = (response.hover_pos(), row.device()) else { return };
        let under = columns.iter().find(|it| it.clip.contains(pointer.x) && it.room(rect).contains(pointer));
        let text = match under.map(|placed| placed.column) {
            Some(Column::Device | Column::From) => row.details(),
            Some(Column::Answer) => joined([self.found.question.query.as_ref().map(|it| it.explain(at))]),
            Some(Column::Badge(badge)) => badge.verdict(&at.device.properties).reason,
            Some(Column::Fp32) if at.device.measured.rate(Metric::Fp32).is_none() => {
                joined([at.device.estimated_fp32().map(|it| format!("Estimated: {}", it.formula))])
            }
            Some(Column::Property(prop)) => {
                joined([at.record(*prop).get(*prop).map(|it| it.describe(*prop))])
            }
            _ => String::new(),
        };
        if !text.is_empty() {
            response.on_hover_text_at_pointer(shortened(&text, 600));
        }
    }
}

/// Room for the title with its arrow, and for the usual values.
fn least_width(ui: &Ui, column: &Column, title: &str) -> f32 {
    let title = ui.painter().layout_no_wrap(title.into(), font::CHIP, Palette::of(ui).weak).size().x;
    let values = match column {
        Column::From => FROM_WIDTH,
        Column::Class | Column::OpenCl => 0.0,
        Column::Fp32 | Column::Measured(_) => 114.0,
        _ if column.is_yes_or_no() => 0.0,
        _ if column.is_number() => 96.0,
        _ => 190.0,
    };
    (title.min(260.0) + 2.0 * GAP + 14.0).max(values).ceil()
}

fn name(ui: &Ui, mut room: Rect, row: &Row) {
    let palette = Palette::of(ui);
    // The marks are placed first, so that a long name cannot push them out.
    if !row.marks.is_empty() {
        let (half, marks) = (room.with_min_x(room.center().x), row.marks.join(", "));
        let marks = line_of_text(ui, half, Align2::RIGHT_CENTER, &marks, font::SMALL, palette.caution.text);
        room.max.x = marks.left() - GAP;
    }
    let colour = if row.key().is_some() { palette.text } else { palette.weak };
    let name = fitted(&row.name, |name| fits(ui, room, name, font::strong(13.0)));
    line_of_text(ui, room, Align2::LEFT_CENTER, &name, font::strong(13.0), colour);
}

fn paint(ui: &Ui, room: Rect, align: Align2, cell: &Cell) {
    let palette = Palette::of(ui);
    let (text, colour) = match cell {
        Cell::Answer(support) => {
            Chip::answer("", *support).paint_within(ui, room, align);
            return;
        }
        Cell::Number(_, text) | Cell::Text(text) => (text.as_str(), palette.text),
        Cell::Implausible(text) => (text.as_str(), palette.caution.text),
        Cell::Void => ("none", palette.weak),
        Cell::Unknown => ("?", palette.weak),
    };
    line_of_text(ui, room, align, text, egui::FontId::proportional(13.0), colour);
}
