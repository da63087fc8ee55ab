//! The two cards above the table: how many devices meet the query, and where devices are looked for.

use egui::{Align2, Label, Margin, Rect, RichText, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};

use super::found::Found;
use super::options::Options;
use crate::check::query::{Counts, SHARES_CAVEAT};
use crate::gui::theme::{GAP, Palette, font};
use crate::gui::widgets::{Chip, focus_ring, line_of_text, surface};
use crate::profile::Support;
use crate::text::{counted, shortened};

const MARGIN: Margin = Margin::symmetric(14, 10);
const BODY_HEIGHT: f32 = 62.0;
const SHELVES_WIDTH: f32 = 300.0;

/// `mistake` may draw in the counts' place, so that the table does not jump as one types. It says if it did.
pub fn show(ui: &mut Ui, found: &Found, options: &mut Options, mistake: impl FnOnce(&mut Ui) -> bool) {
    let answer = |ui: &mut Ui| {
        ui.vertical(|ui| {
            ui.set_min_height(BODY_HEIGHT);
            if !mistake(ui) {
                tally(ui, found);
            }
        });
    };
    let width = ui.available_width();
    if width < 760.0 {
        return card(ui, width, |ui| {
            answer(ui);
            ui.horizontal(|ui| {
                ui.label(RichText::new("Look in").font(font::CHIP).weak());
                shelves(ui, options);
            });
        });
    }
    ui.horizontal_top(|ui| {
        card(ui, width - SHELVES_WIDTH - GAP, answer);
        card(ui, SHELVES_WIDTH, |ui| {
            ui.set_min_height(BODY_HEIGHT);
            ui.label(RichText::new("Look in").font(font::heading()));
            ui.add_space(4.0);
            ui.horizontal(|ui| shelves(ui, options));
        });
    });
}

fn card(ui: &mut Ui, width: f32, body: impl FnOnce(&mut Ui)) {
    ui.vertical(|ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing = vec2(5.0, 6.0);
        surface(ui, MARGIN, body);
    });
}

fn tally(ui: &mut Ui, found: &Found) {
    let (palette, outcome, counts) = (Palette::of(ui), &found.outcome, found.outcome.counts);
    let small =
        |ui: &mut Ui, text: &str| ui.add(Label::new(RichText::new(text).font(font::CHIP).weak()).truncate());
    if found.question.query.is_none() {
        ui.label(
            RichText::new(format!("{} in view", counted(counts.total(), "device"))).font(font::heading()),
        );
        small(ui, "Ask for badges, extensions and limits.");
        small(ui, "Combine them with “and”, “or” and “not”.");
        return;
    }
    let (room, response) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::hover());
    let (headline, others) = (counts.headline(), counts.others());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{headline} · {others}")));
    let left = line_of_text(ui, room, Align2::LEFT_CENTER, &headline, font::heading(), palette.text);
    line_of_text(
        ui,
        room.with_min_x(left.right() + GAP),
        Align2::RIGHT_CENTER,
        &others,
        font::CHIP,
        palette.weak,
    );
    let (_, bar) = ui.allocate_space(vec2(ui.available_width(), 12.0));
    share_bar(ui, bar, counts);
    let Some(lost) = outcome.most_lost() else {
        small(ui, SHARES_CAVEAT);
        return;
    };
    let label =
        Label::new(RichText::new(lost).font(font::CHIP).weak()).truncate().show_tooltip_when_elided(false);
    ui.add(label).on_hover_ui(|ui| {
        for loss in outcome.losses.iter().take(12) {
            ui.label(shortened(&loss.condition, 200));
            let others = Counts { yes: 0, no: loss.no, unknown: loss.unknown }.others();
            ui.weak(format!("{others} · {} more would meet the query without it", loss.gained_without));
        }
    });
}

/// Yes in green, no in grey, and those that do not say in a dashed outline.
pub fn share_bar(ui: &Ui, room: Rect, counts: Counts) {
    const SPACE: f32 = 2.0;
    const LEAST: f32 = 3.0;
    let palette = Palette::of(ui);
    let parts = [(counts.yes, Some(palette.best)), (counts.no, Some(palette.bar)), (counts.unknown, None)];
    let parts = parts.iter().filter(|(count, _)| *count > 0);
    let free = room.width() + SPACE - (LEAST + SPACE) * parts.clone().count() as f32;
    let mut left = room.left();
    for (count, fill) in parts {
        let right = left + LEAST + free * *count as f32 / counts.total() as f32;
        let part = Rect::from_x_y_ranges(left..=right, room.y_range());
        if let Some(fill) = fill {
            ui.painter().rect_filled(part, 2, *fill);
        } else {
            let it = part.shrink(0.5);
            let outline = [it.left_top(), it.right_top(), it.right_bottom(), it.left_bottom(), it.min];
            ui.painter().extend(Shape::dashed_line(&outline, Stroke::new(1.0, palette.weak), 3.0, 2.5));
        }
        left = right + SPACE;
    }
}

fn shelves(ui: &mut Ui, options: &mut Options) {
    for (is_on, label, help) in [
        (&mut options.mine, "Mine", "The profiles in your library"),
        (&mut options.open_files, "Open files", "This machine, and what you have opened, pasted or made"),
        (&mut options.references, "References", "The real devices that come with clscope"),
    ] {
        let chip = ui.add(Chip::answer(label, Support::from(Some(*is_on))));
        let response = ui.interact(chip.rect, chip.id.with("switch"), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, *is_on, label));
        focus_ring(ui, &response);
        *is_on ^= response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(help).clicked();
    }
}
