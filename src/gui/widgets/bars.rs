//! Horizontal bars with the best on top. A dashed bar is an estimate, and a row without a value has no bar,
//! so that it cannot pass for zero.

use egui::{Align2, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};

use super::paint::line_of_text;
use crate::catalog::Better;
use crate::gui::theme::{GAP, Palette, font};
use crate::profile::{Mark, bracketed};

pub const BAR_ROW_HEIGHT: f32 = 25.0;
const THICKNESS: f32 = 13.0;
const WIDEST_LABEL: f32 = 280.0;
const SHORTEST: f32 = 3.0;

/// Its texts must be printable already.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bar {
    pub label: String,
    pub marks: Vec<Mark>,
    pub value: Option<f64>,
    /// The value in words, or why there is none.
    pub text: String,
    pub estimated: bool,
    /// The one that the reader is looking for.
    pub highlighted: bool,
    /// Shown on hover, under the label.
    pub detail: String,
}

/// Puts the best first, and those without a value last. Equals keep their order.
pub fn sort_bars(bars: &mut [Bar], better: Better) {
    let sign = if better == Better::Less { 1.0 } else { -1.0 };
    let rank = |bar: &Bar| bar.value.map_or(f64::INFINITY, |value| sign * value);
    bars.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
}

/// Sorts the bars and draws them across the available width. They start at zero.
pub fn bars(ui: &mut Ui, mut bars: Vec<Bar>, better: Better) {
    sort_bars(&mut bars, better);
    let (palette, width) = (Palette::of(ui), ui.available_width());
    let widest = |text: fn(&Bar) -> String| {
        let width = |bar| ui.painter().layout_no_wrap(text(bar), font::strong(12.5), palette.text).size().x;
        bars.iter().map(width).fold(0.0, f32::max).ceil()
    };
    let labels = widest(|bar| bar.label.clone() + &bracketed(&bar.marks)).min(0.42 * width).min(WIDEST_LABEL);
    let longest = (width - labels - widest(|bar| bar.text.clone()) - 2.0 * GAP).max(SHORTEST);
    let most = bars.iter().filter_map(|bar| bar.value).fold(f64::MIN_POSITIVE, f64::max);
    let (all, _) = ui.allocate_exact_size(vec2(width, BAR_ROW_HEIGHT * bars.len() as f32), Sense::hover());
    for (index, bar) in bars.iter().enumerate() {
        let corner = all.min + vec2(0.0, BAR_ROW_HEIGHT * index as f32);
        let row = Rect::from_min_size(corner, vec2(width, BAR_ROW_HEIGHT));
        bar.paint(ui, row, labels, bar.value.map(|value| (longest * (value / most) as f32).max(SHORTEST)));
        let name = format!("{}{}: {}", bar.label, bracketed(&bar.marks), bar.text);
        let response = ui.interact(row, ui.auto_id_with(("bar", index)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &name));
        response.on_hover_ui(|ui| {
            ui.label(&name);
            if !bar.detail.is_empty() {
                ui.weak(&bar.detail);
            }
        });
    }
}

impl Bar {
    fn paint(&self, ui: &Ui, row: Rect, label_width: f32, length: Option<f32>) {
        let palette = Palette::of(ui);
        let (font, colour) = match self.highlighted {
            true => (font::strong(12.5), palette.series(0)),
            false => (egui::FontId::proportional(12.5), palette.bar),
        };
        // The marks are placed first, so that a long name cannot push them out.
        let mut room = row.with_max_x(row.left() + label_width);
        if !self.marks.is_empty() {
            let (marks, tint) = (Mark::words(&self.marks).join(", "), palette.caution.text);
            let half = room.with_min_x(room.center().x);
            room.max.x = line_of_text(ui, half, Align2::RIGHT_CENTER, &marks, font::SMALL, tint).left() - 5.0;
        }
        line_of_text(ui, room, Align2::RIGHT_CENTER, &self.label, font.clone(), palette.text);

        let mut room = row.with_min_x(row.left() + label_width + GAP);
        if let Some(length) = length {
            let bar = Align2::LEFT_CENTER.align_size_within_rect(vec2(length, THICKNESS), room);
            if self.estimated {
                let stroke = Stroke::new(1.0, if self.highlighted { colour } else { palette.weak });
                let it = bar.shrink(0.5);
                let outline = [it.left_top(), it.right_top(), it.right_bottom(), it.left_bottom(), it.min];
                ui.painter().extend(Shape::dashed_line(&outline, stroke, 3.0, 2.5));
            } else {
                ui.painter().rect_filled(bar, 3, colour);
            }
            room.min.x = bar.right() + GAP - 1.0;
        }
        let tint = if length.is_some() { palette.text } else { palette.weak };
        line_of_text(ui, room, Align2::LEFT_CENTER, &self.text, font, tint);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_comes_first_and_the_unknown_last() {
        for (better, order) in
            [(Better::More, [Some(9.0), Some(2.0)]), (Better::Less, [Some(2.0), Some(9.0)])]
        {
            let mut bars = [Some(2.0), None, Some(9.0)].map(|value| Bar { value, ..Bar::default() });
            sort_bars(&mut bars, better);
            assert_eq!(bars.map(|bar| bar.value), [order[0], order[1], None]);
        }
    }
}
