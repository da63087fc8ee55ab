//! Horizontal bars with the best on top. A dashed bar is an estimate, and a row without a value has no bar,
//! so that it cannot pass for zero.

use egui::{Align2, FontId, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};

use super::paint::{fits, line_of_text};
use crate::catalog::Better;
use crate::gui::theme::{GAP, Palette, font};
use crate::profile::naming::fitted;
use crate::profile::{Mark, bracketed};

pub const BAR_ROW_HEIGHT: f32 = 25.0;
const THICKNESS: f32 = 13.0;
const WIDEST_LABEL: f32 = 320.0;
const SPACE: f32 = 5.0;
const SHORTEST: f32 = 3.0;

/// Its texts must be printable already.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bar {
    pub label: String,
    /// Follows the label, and tells it from others that read the same.
    pub note: String,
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
    bars.sort_by(|a, b| a.order(b, better));
}

/// Sorts the bars and draws them across the available width. They start at zero. Gives the rank of the one
/// that was clicked.
pub fn bars(ui: &mut Ui, mut bars: Vec<Bar>, better: Better) -> Option<usize> {
    sort_bars(&mut bars, better);
    let (palette, width) = (Palette::of(ui), ui.available_width());
    let wide = |text: &str, font| match text {
        "" => 0.0,
        _ => ui.painter().layout_no_wrap(text.into(), font, palette.text).size().x.ceil() + SPACE,
    };
    let widest = |of: &dyn Fn(&Bar) -> f32| bars.iter().map(of).fold(0.0, f32::max);
    let labels = widest(&|bar| {
        wide(&bar.label, bar.font()) + wide(&bar.note, font::SMALL) + wide(&bar.mark_words(), font::SMALL)
    });
    let labels = labels.min(0.5 * width).min(WIDEST_LABEL);
    let most = bars.iter().filter_map(|bar| bar.value).fold(f64::MIN_POSITIVE, f64::max);
    // As long as leaves room for each bar's text after it.
    let allowed = |bar: &Bar| {
        Some((width - labels - wide(&bar.text, bar.font()) - 2.0 * GAP) * (most / bar.value?) as f32)
    };
    let longest = bars.iter().filter_map(allowed).fold(width, f32::min).max(SHORTEST);
    let (all, _) = ui.allocate_exact_size(vec2(width, BAR_ROW_HEIGHT * bars.len() as f32), Sense::hover());
    let mut clicked = None;
    for (index, bar) in bars.iter().enumerate() {
        let corner = all.min + vec2(0.0, BAR_ROW_HEIGHT * index as f32);
        let row = Rect::from_min_size(corner, vec2(width, BAR_ROW_HEIGHT));
        if !ui.is_rect_visible(row) {
            continue;
        }
        let response = ui.interact(row, ui.auto_id_with(("bar", index)), Sense::CLICK);
        if response.hovered() {
            ui.painter().rect_filled(row.expand2(vec2(6.0, 0.0)), 4, palette.stripe);
        }
        bar.paint(ui, row, labels, bar.value.map(|value| (longest * (value / most) as f32).max(SHORTEST)));
        let label = format!("{} {}", bar.label, bar.note);
        let name = format!("{}{}: {}", label.trim_end(), bracketed(&bar.marks), bar.text);
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &name));
        clicked = clicked.or(response.clicked().then_some(index));
        response.on_hover_ui(|ui| {
            ui.label(&name);
            if !bar.detail.is_empty() {
                ui.weak(&bar.detail);
            }
        });
    }
    clicked
}

impl Bar {
    /// The order of [`sort_bars`].
    pub fn order(&self, other: &Self, better: Better) -> std::cmp::Ordering {
        let sign = if better == Better::Less { 1.0 } else { -1.0 };
        let rank = |bar: &Self| bar.value.map_or(f64::INFINITY, |value| sign * value);
        rank(self).total_cmp(&rank(other))
    }

    fn font(&self) -> FontId {
        if self.highlighted { font::strong(font::BAR.size) } else { font::BAR }
    }

    fn mark_words(&self) -> String {
        Mark::words(&self.marks).join(", ")
    }

    fn paint(&self, ui: &Ui, row: Rect, label_width: f32, length: Option<f32>) {
        let (palette, font) = (Palette::of(ui), self.font());
        let colour = if self.highlighted { palette.series(0) } else { palette.bar };
        // The marks and the note are placed first, so that a long name cannot push them out.
        let mut room = row.with_max_x(row.left() + label_width);
        let tint = if self.marks == [Mark::Reference] { palette.weak } else { palette.caution.text };
        for (words, tint) in [(&self.mark_words(), tint), (&self.note, palette.weak)] {
            if !words.is_empty() {
                let part = room.with_min_x(room.left() + (room.width() / 2.0).min(70.0));
                room.max.x =
                    line_of_text(ui, part, Align2::RIGHT_CENTER, words, font::SMALL, tint).left() - SPACE;
            }
        }
        let label = fitted(&self.label, |name| fits(ui, room, name, font.clone()));
        line_of_text(ui, room, Align2::RIGHT_CENTER, &label, font.clone(), palette.text);

        let mut room = row.with_min_x(row.left() + label_width + GAP);
        if let Some(length) = length {
            let bar = Align2::LEFT_CENTER.align_size_within_rect(vec2(length, THICKNESS), room);
            if self.estimated {
                let stroke = Stroke::new(1.0, if self.highlighted { colour } else { palette.weak });
                let it = bar.shrink(0.5);
                ui.painter().rect_filled(
                    it,
                    0,
                    if self.highlighted { palette.selected } else { palette.stripe },
                );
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
