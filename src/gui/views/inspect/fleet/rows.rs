//! What the panels of the fleet's page share, so that their rows line up.

use egui::{Button, Label, Margin, Response, RichText, Ui};

use crate::fleet::{Concern, Standing};
use crate::gui::theme::font;
use crate::gui::widgets::{Chip, Widgets, striped_row};
use crate::profile::Support;
use crate::text::shortened;

pub const MOST_CASES: usize = 50;
pub const MOST_REASONS: usize = 4;
/// Enough for the longest chip.
pub const CHIP_WIDTH: f32 = 150.0;

/// The widths of the hosts, the chip and the words in a row.
pub fn widths(ui: &Ui) -> [f32; 3] {
    let hosts = ui.available_width() * 0.18;
    [hosts, CHIP_WIDTH, ui.available_width() - hosts - CHIP_WIDTH]
}

/// In line with the words of the striped rows below it.
pub fn panel_title(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) {
    egui::Frame::NONE.inner_margin(Margin { left: 10, right: 0, top: 0, bottom: 4 }).show(ui, |ui| {
        ui.title_bar(
            |ui| drop(ui.add(Label::new(RichText::new(title).font(font::heading())).truncate())),
            buttons,
        );
    });
}

pub fn host_button(ui: &mut Ui, hosts: &str) -> Response {
    let text = RichText::new(shortened(hosts, 200)).font(font::heading());
    ui.add(Button::new(text).frame(false).truncate()).on_hover_cursor(egui::CursorIcon::PointingHand)
}

pub fn concern_chip(ui: &mut Ui, concern: Concern) {
    let signed = format!("{} {}", concern.standing().sign(), concern.label());
    ui.add(match concern.standing() {
        Standing::Unknown => Chip::answer(concern.label(), Support::Unknown),
        Standing::Broken => Chip::bad(&signed),
        Standing::Alike | Standing::Doubtful => Chip::caution(&signed),
    });
}

/// Says how many of a list were not drawn.
pub fn rest(ui: &mut Ui, count: usize, most: usize) {
    if count > most {
        striped_row(ui, 2 * most, |ui| {
            drop(ui.weak(format!("And {} more, which an export lists.", count - most)))
        });
    }
}
