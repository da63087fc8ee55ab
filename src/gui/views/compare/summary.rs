//! Two devices at a glance: chips for what only one of them has, and their largest gaps.

use egui::{Align2, Rect, RichText, Role, Sense, Ui, WidgetInfo, vec2};

use crate::compare::{Column, Comparison, Gap};
use crate::gui::theme::{GAP, Palette, font};
use crate::gui::widgets::{Chip, Widgets, line_of_text};
use crate::profile::naming::short_name;
use crate::profile::{Support, bracketed};
use crate::text::{counted, shortened};

const MOST_GAPS: usize = 4;
const MOST_CHIPS: usize = 8;
const MOST_EXTENSIONS_ON_HOVER: usize = 30;
const LINE_HEIGHT: f32 = 22.0;
/// From this width on, the gaps stand beside the chips.
const WIDE: f32 = 720.0;

#[derive(Clone)]
pub struct Duel {
    /// The baseline first.
    sides: [Side; 2],
    gaps: Vec<Gap>,
    /// Why FP32 is not among the gaps. Without it, the device with more memory would pass for the better.
    no_faster: Option<String>,
}

#[derive(Clone)]
struct Side {
    name: String,
    capabilities: Vec<String>,
    extensions: Vec<String>,
}

impl Duel {
    /// `None` unless there are two columns.
    pub fn of(comparison: &Comparison) -> Option<Self> {
        let (summary, columns, first) =
            (comparison.summary.as_ref()?, &comparison.columns, comparison.baseline);
        let name = |column: &Column| short_name(&column.display_name, 36) + &bracketed(&column.marks);
        let is_one_name = name(&columns[0]) == name(&columns[1]);
        let side = |index: usize| Side {
            name: match is_one_name {
                true => format!("{} ({})", name(&columns[index]), shortened(&columns[index].place(), 40)),
                false => name(&columns[index]),
            },
            capabilities: summary.0[index].capabilities.clone(),
            extensions: summary.0[index].extensions.clone(),
        };
        let gaps = summary.gaps(first).into_iter().take(MOST_GAPS).collect();
        let order = [first, 1 - first];
        let (sides, rates) = (order.map(side), order.map(|index| comparison.fp32()?.cells[index].number()));
        let unknown_for = |name: &str| Some(format!("Speed is not compared: FP32 is not known for {name}."));
        let no_faster = match rates {
            [Some(a), Some(b)] if a.best || b.best => None,
            [Some(a), Some(b)] => {
                Some(format!("No winner in FP32: {} to {}.", a.marked_text(), b.marked_text()))
            }
            [None, Some(_)] => unknown_for(&sides[0].name),
            [Some(_), None] => unknown_for(&sides[1].name),
            [None, None] => unknown_for("either"),
        };
        Some(Self { sides, gaps, no_faster })
    }

    pub fn title(&self) -> String {
        format!("{} against {}", self.sides[0].name, self.sides[1].name)
    }

    pub fn show(&self, ui: &mut Ui) {
        let chips = |ui: &mut Ui| self.sides.iter().for_each(|side| side.show(ui));
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            if ui.available_width() < WIDE {
                chips(ui);
                return self.show_gaps(ui);
            }
            ui.columns_const(|[left, right]| {
                left.vertical(chips);
                right.vertical(|ui| self.show_gaps(ui));
            });
        });
    }

    fn show_gaps(&self, ui: &mut Ui) {
        ui.aside("Largest gaps");
        if let Some(why) = &self.no_faster {
            ui.label(RichText::new(why).font(font::BAR));
        }
        if self.gaps.is_empty() {
            ui.weak("None is known in speed or memory");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let palette = Palette::of(ui);
        for Gap { label, first, second, ratio, second_leads } in &self.gaps {
            let (row, response) =
                ui.allocate_exact_size(vec2(ui.available_width(), LINE_HEIGHT), Sense::hover());
            let values = format!("{first} to {second}");
            let words = format!("{label}: {values}, {ratio}");
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &words));
            let put =
                |room: Rect, align, text, colour| line_of_text(ui, room, align, text, font::BAR, colour);
            let tint = if *second_leads { palette.good.text } else { palette.weak };
            // Clear of the scroll bar that a small window has.
            let end = put(row.with_max_x(row.right() - GAP), Align2::RIGHT_CENTER, ratio, tint).left() - GAP;
            let (left, right) = row.split_left_right_at_fraction(0.4);
            put(left.with_max_x(left.right() - GAP), Align2::LEFT_CENTER, label, palette.text);
            put(right.with_max_x(end), Align2::LEFT_CENTER, &values, palette.text);
            response.on_hover_text(format!("{}\n{words}", self.title()));
        }
    }
}

impl Side {
    fn show(&self, ui: &mut Ui) {
        ui.aside(&format!("Only {}", self.name));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            let (shown, more) = self.capabilities.split_at(self.capabilities.len().min(MOST_CHIPS));
            shown.iter().for_each(|label| drop(ui.add(Chip::answer(label, Support::Yes))));
            if !more.is_empty() {
                ui.add(Chip::muted(&format!("{} more", more.len()))).on_hover_text(more.join("\n"));
            }
            if !self.extensions.is_empty() {
                ui.add(Chip::muted(&counted(self.extensions.len(), "extension"))).on_hover_ui(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    for name in self.extensions.iter().take(MOST_EXTENSIONS_ON_HOVER) {
                        ui.label(shortened(name, 80));
                    }
                    if self.extensions.len() > MOST_EXTENSIONS_ON_HOVER {
                        ui.aside("The table has the rest.");
                    }
                });
            } else if shown.is_empty() {
                ui.weak("No feature, as far as is known");
            }
        });
        ui.add_space(2.0);
    }
}
