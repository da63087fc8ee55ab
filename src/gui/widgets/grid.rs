//! Lays out a wide table whose labels and headers stay in place while the rest scrolls. It gives the
//! rectangles, and the caller paints in them.

use std::ops::Range;

use egui::{Rangef, Rect, ScrollArea, Stroke, Ui, UiBuilder, vec2};

use super::controls::scroll_by_keys;
use crate::gui::theme::Palette;

const COLUMN_WIDTHS: Rangef = Rangef { min: 136.0, max: 420.0 };

pub struct GridShape {
    /// Each name keeps a scroll position of its own.
    pub name: &'static str,
    pub columns: usize,
    /// The labels' share of the view's width.
    pub label_share: f32,
    pub header_height: f32,
    pub body_height: f32,
}

/// Where things are on screen in this frame.
pub struct Grid {
    view: Rect,
    /// The whole table, most of which may have scrolled away.
    all: Rect,
    label_width: f32,
    column_width: f32,
    header_height: f32,
    pub visible: Range<usize>,
}

impl Grid {
    pub fn show(ui: &mut Ui, shape: GridShape, draw: impl FnOnce(&mut Ui, &Self)) {
        let GridShape { name, columns, label_share, header_height, body_height } = shape;
        let label_width = (ui.available_width() * label_share).clamp(150.0, 300.0).floor();
        let room = ui.available_width() - label_width;
        // Where not all columns fit, half of the next one shows that there is more.
        let fitting = (room / COLUMN_WIDTHS.min).max(1.0);
        let across =
            if columns as f32 <= fitting { columns.max(1) as f32 } else { (fitting - 0.5).floor() + 0.5 };
        let column_width = COLUMN_WIDTHS.clamp(room / across).floor();
        let size = vec2(label_width + column_width * columns as f32, header_height + body_height + 16.0);
        ui.spacing_mut().scroll.fade.strength = 0.0;
        ScrollArea::both().id_salt(name).auto_shrink(false).show_viewport(ui, |ui, viewport| {
            let (_, all) = ui.allocate_space(size);
            scroll_by_keys(ui);
            let first = ((viewport.left() / column_width) as usize).min(columns);
            let visible =
                first..(((viewport.right() - label_width) / column_width) as usize + 1).clamp(first, columns);
            let view = viewport.translate(all.min.to_vec2());
            draw(ui, &Self { view, all, label_width, column_width, header_height, visible });
            if viewport.top() > 0.0 {
                ui.painter().hline(
                    view.x_range(),
                    view.top() + header_height,
                    Stroke::new(1.0, Palette::of(ui).line),
                );
            }
        });
    }

    /// The part of the body that is in view, counted from its first row.
    pub fn visible_span(&self) -> Rangef {
        let top = self.view.top() - self.all.top();
        Rangef::new(top, top + self.view.height() - self.header_height)
    }

    /// A full-width row, from its span within the body.
    pub fn row(&self, span: Rangef) -> Rect {
        Rect::from_x_y_ranges(self.view.x_range(), span)
            .translate(vec2(0.0, self.all.top() + self.header_height))
    }

    pub fn header(&self) -> Rect {
        self.view.with_max_y(self.view.top() + self.header_height - 2.0)
    }

    pub fn body(&self) -> Rect {
        self.view.with_min_y(self.view.top() + self.header_height)
    }

    pub fn label(&self, row: Rect) -> Rect {
        row.with_max_x(self.view.left() + self.label_width - 6.0)
    }

    pub fn cell(&self, row: Rect, column: usize) -> Rect {
        let left = self.all.left() + self.label_width + self.column_width * column as f32;
        Rect::from_x_y_ranges(left..=left + self.column_width, row.y_range())
    }

    pub fn column_at(&self, x: f32) -> usize {
        ((x - self.all.left() - self.label_width) / self.column_width).max(0.0) as usize
    }

    pub fn without_labels(&self) -> Rect {
        self.view.with_min_x(self.view.left() + self.label_width)
    }
}

pub fn clipped(ui: &mut Ui, name: &str, room: Rect) -> Ui {
    let mut child = ui.new_child(UiBuilder::new().id_salt(name).max_rect(room));
    child.shrink_clip_rect(room);
    child
}
