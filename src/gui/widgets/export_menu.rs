//! The Export button, whose menu offers each report format.

use egui::{PopupCloseBehavior, Ui};

use super::controls::Widgets;
use super::popups::popup_menu;
use crate::gui::export::{Destination, Subject};
use crate::gui::requests::{Request, Requests};
use crate::report::Format;
use crate::report::clinfo::Form;

/// `subject` is called only when a format is chosen.
pub fn export_menu(
    ui: &mut Ui,
    anonymous: &mut bool,
    requests: &mut Requests,
    subject: impl Fn() -> Subject,
) {
    menu(ui, &Format::ALL, &[], anonymous, requests, subject);
}

/// For a device or a machine, which can also be written as clinfo would.
pub fn export_devices_menu(
    ui: &mut Ui,
    anonymous: &mut bool,
    requests: &mut Requests,
    subject: impl Fn() -> Subject,
) {
    menu(ui, &Format::ALL, &Form::ALL, anonymous, requests, subject);
}

/// For a subject that has only these formats.
pub fn export_menu_of(
    ui: &mut Ui,
    formats: &[Format],
    anonymous: &mut bool,
    requests: &mut Requests,
    subject: impl Fn() -> Subject,
) {
    menu(ui, formats, &[], anonymous, requests, subject);
}

fn menu(
    ui: &mut Ui,
    formats: &[Format],
    clinfo: &[Form],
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
            if !clinfo.is_empty() {
                ui.separator();
            }
            for &form in clinfo {
                offer(ui, &format!("As {}…", form.label()), Destination::Clinfo(form));
            }
            ui.separator();
            ui.check(anonymous, "Leave out names and UUIDs");
        },
    );
}
