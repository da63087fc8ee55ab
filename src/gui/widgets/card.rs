//! Draws rounded panels, and the striped rows inside them.

use egui::{
    Align, Align2, Color32, Frame, Layout, Margin, Rect, Response, Role, Sense, Shape, Ui, UiBuilder,
    WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;

use super::chip::Chip;
use super::paint::{focus_ring, line_of_text};
use crate::gui::theme::{GAP, Palette, RADIUS, font};

const HEADER_HEIGHT: f32 = 38.0;
const ROW_HEIGHT: f32 = 22.0;

/// A rounded background that takes the full width.
pub fn surface<R>(ui: &mut Ui, margin: impl Into<Margin>, body: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::NONE.fill(Palette::of(ui).surface).corner_radius(RADIUS).inner_margin(margin);
    let shown = frame.show(ui, |ui| {
        ui.take_available_width();
        body(ui)
    });
    shown.inner
}

/// A [`surface`] with a title, and a remark at its right such as a chart's key.
pub fn chart_panel(ui: &mut Ui, title: &str, remark: &str, body: impl FnOnce(&mut Ui)) {
    surface(ui, Margin::symmetric(14, 10), |ui| {
        let palette = Palette::of(ui);
        let (room, response) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, title));
        let title = line_of_text(ui, room, Align2::LEFT_CENTER, title, font::heading(), palette.text);
        let rest = room.with_min_x(title.right() + GAP);
        line_of_text(ui, rest, Align2::RIGHT_CENTER, remark, font::SMALL, palette.weak);
        body(ui);
    });
}

/// A collapsible panel with a summary in its header.
#[derive(Default)]
pub struct Card<'a> {
    pub title: &'a str,
    pub summary: &'a str,
    pub caveat: Option<&'a str>,
    pub open: bool,
}

impl Card<'_> {
    /// `tools` are drawn at the header's right. The caller flips `open` when the returned header is clicked.
    pub fn show(self, ui: &mut Ui, tools: impl FnOnce(&mut Ui), body: impl FnOnce(&mut Ui)) -> Response {
        surface(ui, Margin::ZERO, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let header = self.header(ui, tools);
            if self.open {
                Frame::NONE.inner_margin(Margin { left: 10, right: 10, top: 0, bottom: 10 }).show(ui, body);
            }
            header
        })
    }

    fn header(&self, ui: &mut Ui, tools: impl FnOnce(&mut Ui)) -> Response {
        let palette = Palette::of(ui);
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), HEADER_HEIGHT), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, self.open, self.title));
        if response.hovered() && !self.open {
            ui.painter().rect_filled(rect, RADIUS, palette.stripe);
        }
        focus_ring(ui, &response);
        let mut room = rect.shrink2(vec2(10.0, 0.0));
        let mut right =
            ui.new_child(UiBuilder::new().max_rect(room).layout(Layout::right_to_left(Align::Center)));
        right.spacing_mut().item_spacing.x = 2.0;
        tools(&mut right);
        room.max.x = right.min_rect().left().min(room.max.x) - 4.0;
        if let Some(caveat) = self.caveat {
            room.max.x = Chip::caution(caveat).paint_within(ui, room, Align2::RIGHT_CENTER).left() - GAP;
        }
        let chevron = char::from(if self.open { Icon::ChevronDown } else { Icon::ChevronRight }).to_string();
        room.min.x =
            line_of_text(ui, room, Align2::LEFT_CENTER, &chevron, font::icon(), palette.weak).right() + 5.0;
        // A long title gives way to a short summary, which is of no use once cut.
        let summary = ui.painter().layout_no_wrap(self.summary.into(), font::BODY, palette.weak).size().x;
        let kept = if summary < room.width() * 0.4 { summary + 2.0 * GAP + 1.0 } else { 0.0 };
        let for_title = room.with_max_x(room.right() - kept);
        let title =
            line_of_text(ui, for_title, Align2::LEFT_CENTER, self.title, font::heading(), palette.text);
        room.min.x = title.right() + 2.0 * GAP;
        if room.width() > summary.min(80.0) {
            line_of_text(ui, room, Align2::RIGHT_CENTER, self.summary, font::BODY, palette.weak);
        }
        response
    }
}

/// A full-width row, shaded when `index` is odd. Its response takes right clicks.
pub fn striped_row(ui: &mut Ui, index: usize, body: impl FnOnce(&mut Ui)) -> Response {
    let palette = Palette::of(ui);
    let ground = ui.painter().add(Shape::Noop);
    let row = ui.scope_builder(UiBuilder::new().id_salt(("row", index)).sense(Sense::CLICK), |ui| {
        Frame::NONE.inner_margin(Margin::symmetric(10, 3)).show(ui, |ui| {
            ui.take_available_width();
            body(ui);
        });
    });
    let fill = if index % 2 == 1 { palette.stripe } else { Color32::TRANSPARENT };
    ui.painter().set(ground, Shape::rect_filled(row.response.rect, 4, fill));
    row.response
}

/// Cells side by side, whose widths are these shares of the row. Their content wraps.
pub fn columns(ui: &mut Ui, shares: &[f32], mut cell: impl FnMut(&mut Ui, usize)) {
    let row = ui.available_rect_before_wrap();
    let (mut left, mut bottom) = (row.left(), row.top() + ROW_HEIGHT);
    for (index, share) in shares.iter().enumerate() {
        let width = row.width() * share / shares.iter().sum::<f32>();
        let gap = if index + 1 == shares.len() { 0.0 } else { 1.5 * GAP };
        let room = Rect::from_min_size(pos2(left, row.top()), vec2((width - gap).max(0.0), ROW_HEIGHT));
        let layout = Layout::left_to_right(Align::Center).with_main_wrap(true);
        let mut child = ui.new_child(UiBuilder::new().id_salt(("cell", index)).max_rect(room).layout(layout));
        child.spacing_mut().item_spacing = vec2(5.0, 4.0);
        cell(&mut child, index);
        (left, bottom) = (left + width, bottom.max(child.min_rect().bottom()));
    }
    ui.advance_cursor_after_rect(Rect::from_min_max(row.min, pos2(row.right(), bottom)));
}
