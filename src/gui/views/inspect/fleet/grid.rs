//! The grid with one cell for each machine. Only the rows in view are drawn, however large the fleet.

use egui::{Align2, Rect, Role, ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

use crate::fleet::{Fleet, Machine, Standing};
use crate::gui::theme::{Palette, Tint, font};
use crate::gui::widgets::{focus_ring, line_of_text};
use crate::text::hosts;

/// With more machines than this, the cells are small and bear only a sign.
const MOST_LABELLED: usize = 240;
const TALLEST: f32 = 270.0;

pub struct Plan {
    cell: Vec2,
    gap: f32,
    label: Label,
}

#[derive(Clone, Copy, PartialEq)]
enum Label {
    /// Where the names differ in nothing else.
    Number,
    /// Without a domain.
    Name,
    Sign,
}

impl Label {
    fn of(self, host: &str) -> &str {
        match self {
            Self::Number => hosts::numbered(host).map_or(host, |(_, number, _)| number),
            Self::Name if host.starts_with(char::is_numeric) => host,
            Self::Name => host.split('.').next().unwrap_or(host),
            Self::Sign => "",
        }
    }
}

impl Plan {
    pub fn of(fleet: &Fleet) -> Self {
        if fleet.machines.len() > MOST_LABELLED {
            return Self { cell: Vec2::splat(15.0), gap: 3.0, label: Label::Sign };
        }
        let names = || fleet.machines.iter().map(|machine| machine.host.as_str());
        let around = |host| hosts::numbered(host).map(|(stem, _, end)| (stem, end));
        let first = names().next().and_then(around);
        let label = if first.is_some() && names().all(|host| around(host) == first) {
            Label::Number
        } else {
            Label::Name
        };
        let longest = names().map(|host| label.of(host).chars().count()).max().unwrap_or(0);
        Self { cell: vec2(24.0 + 7.0 * longest.clamp(2, 16) as f32, 26.0), gap: 4.0, label }
    }

    /// Gives the machine that was clicked.
    pub fn show(&self, ui: &mut Ui, fleet: &Fleet, chosen: Option<usize>) -> Option<usize> {
        let step = self.cell + Vec2::splat(self.gap);
        let across = (((ui.available_width() + self.gap) / step.x) as usize).max(1);
        let rows = fleet.machines.len().div_ceil(across);
        let height = rows as f32 * step.y - self.gap;
        let area = ScrollArea::vertical().id_salt("nodes").auto_shrink([false, true]).max_height(TALLEST);
        let shown = area.min_scrolled_height(TALLEST).show_viewport(ui, |ui, view| {
            let (_, all) = ui.allocate_space(vec2(ui.available_width(), height));
            let (first, last) = ((view.top() / step.y) as usize, (view.bottom() / step.y) as usize);
            let mut clicked = None;
            for (index, machine) in
                fleet.machines.iter().enumerate().take((last + 1) * across).skip(first * across)
            {
                let corner = all.min + step * vec2((index % across) as f32, (index / across) as f32);
                if self.cell(
                    ui,
                    Rect::from_min_size(corner, self.cell),
                    index,
                    machine,
                    chosen == Some(index),
                ) {
                    clicked = Some(index);
                }
            }
            clicked
        });
        shown.inner
    }

    fn cell(&self, ui: &Ui, rect: Rect, index: usize, machine: &Machine, is_chosen: bool) -> bool {
        let (palette, standing) = (Palette::of(ui), machine.standing());
        // The Tab key would never get past thousands of cells.
        let sense =
            if self.label == Label::Sign && !machine.is_odd() { Sense::CLICK } else { Sense::click() };
        let response = ui.interact(rect, ui.scope_id().with(index), sense);
        let name = || format!("{}: {}", machine.host, machine.status());
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, name()));
        let tint = match standing {
            Standing::Alike => palette.good,
            Standing::Doubtful => palette.caution,
            Standing::Broken => palette.bad,
            Standing::Unknown => Tint { text: palette.weak, fill: palette.surface },
        };
        ui.painter().rect_filled(rect, if self.label == Label::Sign { 3 } else { 4 }, tint.fill);
        if is_chosen || response.hovered() {
            let stroke = if is_chosen { Stroke::new(2.0, palette.link) } else { Stroke::new(1.0, tint.text) };
            ui.painter().rect_stroke(rect, 4, stroke, StrokeKind::Inside);
        } else if standing == Standing::Unknown {
            let edge = rect.shrink(0.5);
            let outline =
                [edge.left_top(), edge.right_top(), edge.right_bottom(), edge.left_bottom(), edge.left_top()];
            ui.painter().extend(Shape::dashed_line(&outline, Stroke::new(1.0, palette.bar), 3.0, 2.5));
        }
        let words = [standing.sign(), self.label.of(&machine.host)].concat();
        if !words.is_empty() {
            line_of_text(ui, rect.shrink(2.0), Align2::CENTER_CENTER, &words, font::CHIP, tint.text);
        }
        focus_ring(ui, &response);
        let hint = |ui: &mut Ui| {
            ui.label(name());
            ui.weak(
                machine.reasons.first().map(|it| &it.text).or(machine.devices.as_ref()).map_or("", |it| it),
            );
        };
        response.on_hover_ui(hint).clicked()
    }
}
