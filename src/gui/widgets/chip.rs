//! Pills for badges, flags and caveats. Yes, no and unknown differ in shape as well as colour.

use std::sync::Arc;

use egui::epaint::RoundedRect;
use egui::epaint::tessellator::path::rounded_rectangle;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, Galley, Rect, Response, Role, Sense, Shape, Stroke, Ui, Vec2, Widget, WidgetInfo, vec2,
};

use crate::gui::theme::{Palette, Tint, font};
use crate::profile::Support;

const HEIGHT: f32 = 22.0;
const PADDING: f32 = 9.0;

#[derive(Clone, Copy)]
enum Look {
    Answer(Support),
    Plain,
    Muted,
    Caution,
    Bad,
}

#[derive(Clone, Copy)]
pub struct Chip<'a> {
    label: &'a str,
    look: Look,
}

impl<'a> Chip<'a> {
    pub fn answer(label: &'a str, support: Support) -> Self {
        Self { label, look: Look::Answer(support) }
    }

    pub fn plain(label: &'a str) -> Self {
        Self { label, look: Look::Plain }
    }

    pub fn muted(label: &'a str) -> Self {
        Self { label, look: Look::Muted }
    }

    pub fn caution(label: &'a str) -> Self {
        Self { label, look: Look::Caution }
    }

    pub fn bad(label: &'a str) -> Self {
        Self { label, look: Look::Bad }
    }

    fn tint(self, palette: &Palette) -> Tint {
        match self.look {
            Look::Answer(Support::Yes) => palette.good,
            Look::Answer(Support::No) | Look::Muted => palette.neutral,
            Look::Answer(Support::Unknown) => Tint { text: palette.weak, fill: Color32::TRANSPARENT },
            Look::Plain => Tint { text: palette.text, fill: palette.neutral.fill },
            Look::Caution => palette.caution,
            Look::Bad => palette.bad,
        }
    }

    fn lay_out(self, ui: &Ui, widest: f32) -> (Arc<Galley>, Vec2) {
        let sign = match self.look {
            Look::Answer(Support::Yes) => "✓ ",
            Look::Answer(Support::No) => "× ",
            Look::Answer(Support::Unknown) => "? ",
            _ => "",
        };
        let colour = self.tint(Palette::of(ui)).text;
        let mut job = LayoutJob::simple_singleline(
            format!("{sign}{}", self.label).trim_end().into(),
            font::CHIP,
            colour,
        );
        job.wrap = TextWrapping::truncate_at_width((widest - 2.0 * PADDING).max(0.0));
        let galley = ui.painter().layout_job(job);
        let size = vec2((galley.size().x + 2.0 * PADDING).ceil(), HEIGHT);
        (galley, size)
    }

    fn paint(self, ui: &Ui, rect: Rect, galley: Arc<Galley>) {
        let tint = self.tint(Palette::of(ui));
        if matches!(self.look, Look::Answer(Support::Unknown)) {
            let mut outline = Vec::new();
            rounded_rectangle(&mut outline, RoundedRect::new(rect.shrink(0.5), HEIGHT / 2.0 - 1.0));
            outline.extend(outline.first().copied());
            ui.painter().extend(Shape::dashed_line(
                &outline,
                Stroke::new(1.0, Palette::of(ui).bar),
                3.0,
                2.5,
            ));
        } else {
            ui.painter().rect_filled(rect, HEIGHT / 2.0, tint.fill);
        }
        ui.painter().galley(rect.center() - galley.size() / 2.0, galley, tint.text);
    }

    /// For rows that place their own parts. Returns its rectangle.
    pub fn paint_within(self, ui: &Ui, room: Rect, align: Align2) -> Rect {
        let (galley, size) = self.lay_out(ui, room.width());
        let rect = align.align_size_within_rect(size, room);
        self.paint(ui, rect, galley);
        rect
    }
}

impl Widget for Chip<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let (galley, size) = self.lay_out(ui, ui.max_rect().width().max(120.0));
        let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
        if ui.is_rect_visible(rect) {
            self.paint(ui, rect, galley);
        }
        response.widget_info(|| match self.look {
            Look::Answer(support) => {
                WidgetInfo::labeled(Role::Label, true, format!("{}: {}", self.label, support.word()))
            }
            _ => WidgetInfo::labeled(Role::Label, true, self.label),
        });
        response
    }
}
