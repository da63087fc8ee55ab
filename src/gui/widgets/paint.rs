//! Painting for rows that place their own parts in given rectangles, without egui's layout.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Color32, FontId, Id, Pos2, Rect, Response, Role, Sense, Shape, Stroke, StrokeKind, Ui,
    WidgetInfo, vec2,
};

use super::direction::in_drawing_order;
use crate::compare::Column;
use crate::gui::theme::{CONTROL_RADIUS, Palette, font};
use crate::profile::naming::fitted;
use crate::text::shortened;

/// Paints one line within `room`, with an ellipsis if it is too long, and returns its rectangle.
pub fn line_of_text(ui: &Ui, room: Rect, align: Align2, text: &str, font: FontId, colour: Color32) -> Rect {
    let mut job = LayoutJob::simple_singleline(in_drawing_order(text).into(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(room.width().max(0.0));
    // A saved SVG keeps the alignment, and so still lines up in another font.
    job.halign = if align.x() == Align::Max { Align::Max } else { Align::Min };
    let galley = ui.painter().layout_job(job);
    let place = align.align_size_within_rect(galley.size(), room);
    ui.painter().galley(place.min - galley.rect.min.to_vec2(), galley, colour);
    place
}

/// Whether [`line_of_text`] would show all of it.
pub fn fits(ui: &Ui, room: Rect, text: &str, font: FontId) -> bool {
    ui.painter().layout_no_wrap(text.into(), font, Color32::PLACEHOLDER).size().x <= room.width()
}

/// Small, weak or tinted words from the top of `room`, cut after two lines.
pub fn two_lines(ui: &Ui, room: Rect, text: &str, colour: Color32) {
    let mut job = LayoutJob::simple(shortened(text, 200).into(), font::SMALL, colour, room.width());
    job.wrap.max_rows = 2;
    ui.painter().galley(room.min, ui.painter().layout_job(job), colour);
}

/// A device's name and origin, above its column.
pub fn device_header(ui: &Ui, rect: Rect, column: &Column, is_baseline: bool) {
    let (palette, mut room) = (Palette::of(ui), rect.shrink2(vec2(10.0, 5.0)));
    let count = if column.count() > 1 { format!("{} × ", column.count()) } else { String::new() };
    let top = room.with_max_x(room.right() - 14.0);
    let name = fitted(&column.display_name, |name| fits(ui, top, &format!("{count}{name}"), font::heading()));
    line_of_text(ui, top, Align2::LEFT_TOP, &(count + &name), font::heading(), palette.text);
    line_of_text(
        ui,
        room.translate(vec2(0.0, 1.0)),
        Align2::LEFT_CENTER,
        &shortened(&column.subline, 120),
        font::SMALL,
        palette.weak,
    );
    let baseline = is_baseline.then_some(("baseline", palette.link));
    let marks = column.marks.iter().map(|mark| (mark.word(), palette.caution.text));
    for (words, colour) in marks.chain(baseline).chain([(column.source.as_str(), palette.weak)]) {
        if room.width() > 30.0 {
            room.min.x =
                line_of_text(ui, room, Align2::LEFT_BOTTOM, words, font::SMALL, colour).right() + 6.0;
        }
    }
}

/// Outlines the widget while it has the keyboard focus, and scrolls to it when it gains it.
pub fn focus_ring(ui: &Ui, response: &Response) {
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    if response.has_focus() {
        let stroke = Stroke::new(1.0, Palette::of(ui).link);
        ui.painter().rect_stroke(response.rect, CONTROL_RADIUS, stroke, StrokeKind::Inside);
    }
}

/// A check box in the middle of `room`, all of which takes the click.
pub fn tick_box(ui: &Ui, room: Rect, id: Id, ticked: bool, name: &str) -> Response {
    let response = ui.interact(room, id, Sense::click());
    paint_tick(ui, &response, room.center(), ticked, name);
    response
}

pub fn labelled_tick_box(ui: &mut Ui, ticked: &mut bool, label: &str) -> Response {
    let galley = ui.painter().layout_no_wrap(label.into(), font::BODY, Palette::of(ui).text);
    let (rect, mut response) = ui.allocate_exact_size(vec2(galley.size().x + 36.0, 26.0), Sense::click());
    if response.clicked() {
        *ticked = !*ticked;
        response.mark_changed();
    }
    paint_tick(ui, &response, rect.left_center() + vec2(15.0, 0.0), *ticked, label);
    ui.painter().galley(
        rect.left_center() + vec2(30.0, -galley.size().y / 2.0),
        galley,
        Color32::PLACEHOLDER,
    );
    response
}

fn paint_tick(ui: &Ui, response: &Response, centre: Pos2, ticked: bool, name: &str) {
    let palette = Palette::of(ui);
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, ui.is_enabled(), ticked, name));
    let square = Rect::from_center_size(centre, vec2(15.0, 15.0));
    if ticked {
        ui.painter().rect_filled(square, 4, palette.accent);
        let points = [vec2(-3.5, 0.0), vec2(-1.0, 2.8), vec2(3.8, -2.8)].map(|offset| centre + offset);
        ui.painter().add(Shape::line(points.to_vec(), Stroke::new(1.7, Color32::WHITE)));
    } else {
        let outline = if response.hovered() { palette.text } else { palette.bar };
        ui.painter().rect_stroke(square, 4, Stroke::new(1.0, outline), StrokeKind::Inside);
    }
    focus_ring(ui, response);
}
