//! A shell command to copy.

use egui::{Frame, Label, Margin, RichText, Sides, Ui};
use lucide_icons::Icon;

use super::controls::Widgets;
use crate::gui::theme::{CONTROL_RADIUS, Palette, font};

/// Returns whether its button, which has this name, was clicked.
pub fn command_to_copy(ui: &mut Ui, command: &str, button: &str) -> bool {
    let ground = Frame::NONE
        .fill(Palette::of(ui).page)
        .corner_radius(CONTROL_RADIUS)
        .inner_margin(Margin::symmetric(10, 6));
    let text =
        |ui: &mut Ui| ui.add(Label::new(RichText::new(command).font(font::CODE)).wrap().selectable(true));
    let row = |ui: &mut Ui| {
        Sides::new().shrink_left().wrap().show(ui, text, |ui| ui.icon_button(Icon::Copy, button))
    };
    ground.show(ui, row).inner.1.clicked()
}
