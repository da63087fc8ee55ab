//! Paints one cell of the comparison table, and describes it for screen readers.

use egui::{Align2, Rect, Shape, Stroke, Ui, vec2};

use crate::catalog::Better;
use crate::compare::{Cell, Number, Row};
use crate::gui::theme::{Palette, font};
use crate::gui::widgets::{Chip, fits, line_of_text};
use crate::profile::Support;
use crate::text::shortened;

/// Of reported rows, only amounts that differ get bars. Equal amounts and identifiers do not.
fn has_bars(row: &Row) -> bool {
    let numbers = row.cells.iter().filter_map(|cell| cell.number()?.bar).take(2).count();
    let is_worth_it = if row.gauge.is_some() { numbers > 1 } else { row.differs && numbers > 0 };
    is_worth_it && matches!(row.better(), Better::More | Better::Less)
}

/// A figure's row has room for a label of two lines.
pub fn height(row: &Row) -> f32 {
    if has_bars(row) || row.gauge.is_some_and(|gauge| gauge.unit().is_some()) { 38.0 } else { 29.0 }
}

/// A figure's label ends by saying whether it was measured. Where that would be cut, it goes on a second line.
pub fn label(ui: &Ui, room: Rect, row: &Row) {
    let (palette, label) = (Palette::of(ui), shortened(&row.label, 120));
    let is_cut = |text: &str| !fits(ui, room, text, font::BODY);
    let parts = row.gauge.and_then(|gauge| gauge.unit()).and(label.rsplit_once(" ("));
    let Some((name, basis)) = parts.filter(|_| is_cut(&label)) else {
        line_of_text(ui, room, Align2::LEFT_CENTER, &label, font::BODY, palette.text);
        return;
    };
    let (upper, lower) = room.split_top_bottom_at_fraction(0.55);
    let font = if is_cut(name) { font::SMALL } else { font::BODY };
    line_of_text(ui, upper, Align2::LEFT_BOTTOM, name, font, palette.text);
    line_of_text(ui, lower, Align2::LEFT_TOP, basis.trim_end_matches(')'), font::SMALL, palette.weak);
}

pub fn describe(cell: &Cell) -> String {
    let Cell::Number(number) = cell else { return cell.describe() };
    let ratio = number.ratio_text().map(|ratio| format!(", {ratio}")).unwrap_or_default();
    format!("{}{ratio}{}", number.marked_text(), if number.best { ", best" } else { "" })
}

pub fn paint(ui: &Ui, room: Rect, row: &Row, cell: &Cell) {
    let palette = Palette::of(ui);
    let words = |room, text: &str, colour| {
        line_of_text(ui, room, Align2::LEFT_CENTER, &shortened(text, 120), font::BODY, colour)
    };
    let chip = |chip: Chip| chip.paint_within(ui, room, Align2::LEFT_CENTER);
    match cell {
        Cell::Yes(note) => {
            let after = room.with_min_x(chip(Chip::answer("yes", Support::Yes)).right() + 6.0);
            line_of_text(
                ui,
                after,
                Align2::LEFT_CENTER,
                note.as_deref().unwrap_or_default(),
                font::SMALL,
                palette.weak,
            )
        }
        Cell::No => chip(Chip::answer("no", Support::No)),
        Cell::Unknown => chip(Chip::answer("unknown", Support::Unknown)),
        Cell::Failed(_) => chip(Chip::bad("failed")),
        Cell::Passed => chip(Chip::answer("passed", Support::Yes)),
        Cell::NotApplicable | Cell::Skipped(_) | Cell::NotMeasured => words(room, cell.text(), palette.weak),
        Cell::Text(text) => words(room, text, palette.text),
        Cell::Number(number) if has_bars(row) => {
            bar(
                ui,
                Rect::from_min_size(room.left_bottom() - vec2(0.0, 10.0), vec2(room.width() - 14.0, 4.0)),
                number,
            );
            figure(ui, room.with_max_y(room.bottom() - 9.0), number)
        }
        Cell::Number(number) => figure(ui, room, number),
    };
}

/// The best is bold as well as green, for those who cannot tell the colour.
fn figure(ui: &Ui, room: Rect, number: &Number) -> Rect {
    let palette = Palette::of(ui);
    let (font, colour) =
        if number.best { (font::heading(), palette.good.text) } else { (font::BODY, palette.weak) };
    let place = line_of_text(ui, room, Align2::LEFT_CENTER, &number.text, font, palette.text);
    // The marks come before the ratio, so that a narrow column loses the ratio first.
    let after = |place: Rect| room.with_min_x(place.right() + 7.0);
    let mark = |place, mark| Chip::caution(mark).paint_within(ui, after(place), Align2::LEFT_CENTER);
    let place = number.marks().into_iter().fold(place, mark);
    let ratio = number.ratio_text().unwrap_or_default();
    line_of_text(ui, after(place), Align2::LEFT_CENTER, &ratio, font::CHIP, colour)
}

fn bar(ui: &Ui, track: Rect, number: &Number) {
    let palette = Palette::of(ui);
    let Some(share) = number.bar else { return };
    let filled = track.with_max_x(track.left() + (track.width() * share).max(2.0));
    let colour = if number.best { palette.best } else { palette.bar };
    if number.is_estimate() {
        let line = [filled.left_center(), filled.right_center()];
        ui.painter().extend(Shape::dashed_line(&line, Stroke::new(filled.height(), colour), 5.0, 3.0));
    } else {
        ui.painter().rect_filled(filled, 2, colour);
    }
}
