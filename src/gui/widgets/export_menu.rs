//! The Export button, whose menu offers each report format.

use egui::{PopupCloseBehavior, Ui};

use super::controls::Widgets;
use super::popups::popup_menu;
use crate::gui::export::{Destination, Subject};
use crate::gui::requests::{Request, Requests};
use crate::report::Format;

/// `subject` is called only when a format is chosen.
pub fn export_menu(
    ui: &mut Ui,
    anonymous: &mut bool,
    requests: &mut Requests,
    subject: impl Fn() -> Subject,
) {
    export_menu_of(ui, &Format::ALL, anonymous, requests, subject);
}

/// For a subject that has only these formats.
pub fn export_menu_of(
    ui: &mut Ui,
    formats: &[Format],
    anonymous: &mut bool,
    requests: &mut Requests,
    subject: impl Fn() -> Subject,
) {
    popup_menu(&ui.action_button("Export…")).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(
        |ui| {
            let mut offer = |ui: &mut Ui, label: &str, destination| {
                if ui.button(label).clicked() {
                    requests.push(Request::Export(subject(), destination));
                    ui.close();
                }
            };
            offer(ui, "Copy as Markdown", Destination::Clipboard);
            ui.separator();
            for &format in formats {
                offer(ui, &format!("{} file…", format.label()), Destination::File(format));
            }
            ui.separator();
            ui.check(anonymous, "Leave out names and UUIDs");
        },
    );
}
