//! Draws the activity log as a panel above the status bar. The entries come from `crate::activity`.

use egui::{Align2, Frame, Margin, Panel, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use crate::activity::{self, Entry};
use crate::gui::commands::Command;
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{Palette, font};
use crate::gui::widgets::{Widgets, line_of_text};

const LINE_HEIGHT: f32 = 22.0;

pub fn show(ui: &mut Ui, requests: &mut Requests) {
    let entries = activity::entries();
    let frame = Frame::NONE.fill(Palette::of(ui).surface).inner_margin(Margin::symmetric(14, 6));
    Panel::bottom("activity")
        .default_size(190.0)
        .size_range(110.0..=420.0)
        .resizable(true)
        .frame(frame)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.title_bar(
                |ui| drop(ui.small_heading("Activity log")),
                |ui| {
                    requests
                        .button(ui, Command::ActivityLog, |ui, _| ui.icon_button(Icon::X, "Close the log"));
                    if ui.icon_button(Icon::Copy, "Copy the log").clicked() {
                        requests.push(Request::Copy(
                            "the log",
                            entries.iter().map(|entry| format!("{entry}\n")).collect(),
                        ));
                    }
                },
            );
            let area = ScrollArea::vertical().id_salt("log").auto_shrink(false).stick_to_bottom(true);
            area.show_rows(ui, LINE_HEIGHT, entries.len(), |ui, visible| {
                entries[visible].iter().for_each(|entry| line(ui, entry))
            });
        });
}

fn line(ui: &mut Ui, entry: &Entry) {
    let palette = Palette::of(ui);
    let (mut room, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), LINE_HEIGHT), Sense::hover());
    let verdict = if entry.outcome.is_ok() { palette.weak } else { palette.bad.text };
    let cells = [
        (entry.time(), 72.0, palette.weak),
        (entry.kind.word().into(), 64.0, palette.link),
        (entry.subject.clone(), (room.width() - 136.0) * 0.45, palette.text),
        (entry.outcome_text(), (room.width() - 136.0) * 0.55, verdict),
    ];
    for (text, width, colour) in cells {
        line_of_text(
            ui,
            room.with_max_x(room.left() + width - 8.0),
            Align2::LEFT_CENTER,
            &text,
            font::CHIP,
            colour,
        );
        room.min.x += width;
    }
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, entry));
    response.on_hover_text_at_pointer(entry.to_string());
}
