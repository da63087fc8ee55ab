//! Draws the overlay that covers the window while files are dragged over it.

use egui::{Align2, Id, LayerId, Order, Stroke, StrokeKind, Ui};

use crate::gui::theme::{Palette, RADIUS, font};

pub fn show(ui: &Ui) {
    if ui.input(|input| input.raw.hovered_files.is_empty()) {
        return;
    }
    let (palette, window) = (Palette::of(ui), ui.ctx().content_rect());
    let painter = ui.ctx().layer_painter(LayerId::new(Order::Foreground, Id::unique("drop target")));
    painter.rect_filled(window, 0, palette.page.gamma_multiply(0.88));
    painter.rect_stroke(window.shrink(20.0), RADIUS, Stroke::new(2.0, palette.link), StrokeKind::Inside);
    painter.text(window.center(), Align2::CENTER_CENTER, "Drop to open", font::title(), palette.text);
}
