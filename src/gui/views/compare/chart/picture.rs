//! Draws widgets off the screen, as tall as they need, and keeps the shapes for a file. It needs no window and
//! no GPU, so it runs in a task.

use egui::epaint::ClippedShape;
use egui::epaint::text::FontInsert;
use egui::{Color32, Context, Frame, Pos2, RawInput, Rect, Theme, Ui, Vec2, vec2};

use crate::gui::theme::{self, PAGE_MARGIN, Palette};

const WIDTH: f32 = 1200.0;
/// More than any chart needs.
const ROOM: f32 = 100_000.0;
/// A taller picture gets one pixel for each point, and not two.
const TALLEST_IN_FINE: f32 = 6000.0;

/// What a picture takes over from the window.
pub struct Style {
    theme: Theme,
    /// The system's fonts that were needed for names in other scripts.
    fonts: Vec<FontInsert>,
}

impl Style {
    pub fn of(ui: &Ui) -> Self {
        Self { theme: ui.ctx().theme(), fonts: ui.ctx().fonts(|fonts| fonts.discovered_fonts().to_vec()) }
    }
}

pub struct Picture {
    /// It holds the glyphs that the shapes refer to.
    pub ctx: Context,
    pub shapes: Vec<ClippedShape>,
    /// In points.
    pub size: Vec2,
    pub pixels_per_point: f32,
    pub background: Color32,
}

impl Picture {
    pub fn new(Style { theme, fonts }: Style, draw: impl Fn(&mut Ui)) -> Self {
        let ctx = Context::default();
        theme::install(&ctx);
        ctx.set_theme(theme);
        fonts.into_iter().for_each(|font| ctx.add_font(font));
        let pass = |pixels_per_point| {
            let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(WIDTH, ROOM)));
            let mut input = RawInput { screen_rect, ..RawInput::default() };
            input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
                Some(pixels_per_point);
            let mut height = 0.0;
            let mut output = ctx.run_ui(input, |ui| {
                height = Frame::NONE.inner_margin(PAGE_MARGIN).show(ui, &draw).response.rect.bottom().ceil();
            });
            output.textures_delta.clear();
            (output.shapes, height)
        };
        let pixels_per_point = if pass(1.0).1 > TALLEST_IN_FINE { 1.0 } else { 2.0 };
        let (shapes, height) = pass(pixels_per_point);
        let background = Palette::for_theme(theme).page;
        Self { ctx, shapes, size: vec2(WIDTH, height), pixels_per_point, background }
    }
}
