//! Buttons, labels, banners and inputs in the house style. Most are methods of [`Widgets`], which extends
//! egui's `Ui`.

use std::fmt::Display;
use std::time::Duration;

use egui::{
    Align, Button, Color32, Frame, Id, Key, Label, Layout, Margin, ProgressBar, Response, RichText,
    ScrollArea, Sides, Stroke, TextEdit, Ui, vec2,
};
use lucide_icons::Icon;

use super::direction::in_drawing_order;
use super::paint;
use crate::gui::theme::{CONTROL_HEIGHT, CONTROL_RADIUS, PAGE_MARGIN, Palette, RADIUS, Tint, font};
use crate::text::{printable, shortened};

pub trait Widgets {
    fn ui(&mut self) -> &mut Ui;

    fn action_button(&mut self, label: &str) -> Response {
        self.ui().add(Button::new(label).min_size(vec2(0.0, CONTROL_HEIGHT)))
    }

    fn primary_button(&mut self, label: &str) -> Response {
        let ui = self.ui();
        let button = Button::new(RichText::new(label).color(Color32::WHITE)).fill(Palette::of(ui).accent);
        ui.add(button.min_size(vec2(0.0, CONTROL_HEIGHT)))
    }

    fn tab(&mut self, selected: bool, label: &str) -> Response {
        let ui = self.ui();
        let palette = Palette::of(ui);
        let text = RichText::new(label).color(if selected { palette.text } else { palette.weak });
        ui.add(Button::selectable(selected, text).stroke(Stroke::NONE).min_size(vec2(0.0, CONTROL_HEIGHT)))
    }

    fn icon_button(&mut self, icon: Icon, name: &str) -> Response {
        let ui = self.ui();
        let glyph = RichText::new(char::from(icon)).font(font::icon()).color(Palette::of(ui).weak);
        let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, vec2(5.0, 3.0));
        let response = ui.add(Button::new(glyph).frame_when_inactive(false));
        ui.spacing_mut().button_padding = padding;
        response.accessible_name(name).on_hover_text(name)
    }

    /// A quiet button that looks like a link.
    fn text_button(&mut self, label: &str) -> Response {
        let ui = self.ui();
        let text = RichText::new(label).color(Palette::of(ui).link);
        ui.add(Button::new(text).frame_when_inactive(false))
    }

    fn check(&mut self, ticked: &mut bool, label: &str) -> Response {
        paint::labelled_tick_box(self.ui(), ticked, label)
    }

    fn title(&mut self, text: &str) -> Response {
        self.ui().add(Label::new(RichText::new(in_drawing_order(text)).font(font::title())).truncate())
    }

    fn small_heading(&mut self, text: &str) -> Response {
        self.ui().label(RichText::new(in_drawing_order(text)).font(font::heading()))
    }

    /// Small, weak text.
    fn aside(&mut self, text: &str) -> Response {
        self.ui().label(RichText::new(text).font(font::SMALL).weak())
    }

    /// A message on a tinted background, with room for buttons at its right.
    fn banner(&mut self, tint: Tint, text: &str, buttons: impl FnOnce(&mut Ui)) {
        let frame = Frame::NONE.fill(tint.fill).corner_radius(RADIUS).inner_margin(Margin::symmetric(12, 8));
        frame.show(self.ui(), |ui| {
            let message = |ui: &mut Ui| ui.add(Label::new(RichText::new(text).color(tint.text)).wrap());
            Sides::new().shrink_left().wrap().show(ui, message, buttons);
        });
    }

    /// A banner that says why a task failed. Returns whether the user asked to try again.
    fn failure_with_retry(&mut self, failure: impl Display) -> bool {
        let (ui, mut retry) = (self.ui(), false);
        ui.banner(Palette::of(ui).bad, &shortened(&printable(&failure.to_string()), 600), |ui| {
            retry = ui.text_button("Try again").clicked();
        });
        retry
    }

    /// Keeps asking for frames while it is drawn, so that it moves.
    fn progress_bar(&mut self, progress: f32, width: f32) {
        self.still_progress_bar(progress, width);
        self.ui().ctx().request_repaint_after(Duration::from_millis(60));
    }

    /// Moves only when something else causes a frame.
    fn still_progress_bar(&mut self, progress: f32, width: f32) {
        let ui = self.ui();
        let bar = ProgressBar::new(progress).desired_width(width).desired_height(6.0);
        ui.scope(|ui| {
            // The track, which would otherwise have the page's colour.
            ui.visuals_mut().extreme_bg_color = Palette::of(ui).line;
            ui.add(bar.fill(Palette::of(ui).accent)).accessible_name("Progress");
        });
    }

    /// A view's title at the left, and its buttons from the right.
    fn title_bar(&mut self, title: impl FnOnce(&mut Ui), buttons: impl FnOnce(&mut Ui)) {
        Sides::new().height(CONTROL_HEIGHT).shrink_left().truncate().show(self.ui(), title, buttons);
    }

    /// What a view says when it has nothing to show, and what to do next.
    fn empty_state(&mut self, heading: &str, advice: &str, buttons: impl FnOnce(&mut Ui)) {
        let ui = self.ui();
        ui.add_space((ui.available_height() * 0.2).clamp(12.0, 140.0));
        ui.vertical_centered(|ui| {
            ui.set_max_width(ui.available_width().min(500.0));
            ui.label(RichText::new(heading).font(font::strong(17.0)));
            ui.weak(advice);
            ui.add_space(4.0);
            buttons(ui);
        });
    }

    /// The scrolling body of a view. Each `subject` keeps its own scroll position.
    fn page(&mut self, subject: impl egui::AsIdSalt, body: impl FnOnce(&mut Ui)) {
        ScrollArea::vertical().id_salt(subject).auto_shrink(false).show(self.ui(), |ui| {
            Frame::NONE.inner_margin(PAGE_MARGIN).show(ui, body);
            scroll_by_keys(ui);
        });
    }

    /// A dialog's buttons, from the right.
    fn button_row(&mut self, buttons: impl FnOnce(&mut Ui)) {
        let ui = self.ui();
        ui.add_space(6.0);
        let size = vec2(ui.available_width(), CONTROL_HEIGHT);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), buttons);
    }
}

impl Widgets for Ui {
    fn ui(&mut self) -> &mut Ui {
        self
    }
}

/// A one-line input. Give its response an accessible name.
pub fn field<'t>(ui: &Ui, text: &'t mut String, id: Id, faulty: bool) -> TextEdit<'t> {
    let palette = Palette::of(ui);
    let outline = match (faulty, ui.memory(|memory| memory.has_focus(id))) {
        (true, _) => palette.bad.text,
        (false, true) => palette.link,
        (false, false) => palette.line,
    };
    let frame = (Frame::NONE.fill(palette.field).stroke(Stroke::new(1.0, outline)))
        .corner_radius(CONTROL_RADIUS)
        .inner_margin(Margin::symmetric(9, 5));
    TextEdit::singleline(text).id(id).frame(frame).desired_width(f32::INFINITY)
}

/// Page Up and Page Down move the scroll area that `ui` is in; with Shift, sideways.
pub fn scroll_by_keys(ui: &Ui) {
    if ui.memory(|memory| memory.top_modal_layer().is_some()) {
        return;
    }
    let (pages, sideways) = ui.input(|input| {
        (
            input.num_presses(Key::PageUp) as f32 - input.num_presses(Key::PageDown) as f32,
            input.modifiers.shift,
        )
    });
    if pages != 0.0 {
        let page = ui.clip_rect().size() * pages;
        ui.scroll_with_delta(if sideways { vec2(page.x * 0.6, 0.0) } else { vec2(0.0, page.y * 0.8) });
    }
}
