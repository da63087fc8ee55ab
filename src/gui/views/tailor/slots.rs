//! The card that shows the 26 processing-unit slots, and gives consecutive IDs to the chosen ones.

use std::collections::BTreeSet;

use egui::{Align2, Frame, Id, Margin, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use super::draft::Draft;
use crate::catalog::Prop;
use crate::gui::glossary;
use crate::gui::theme::{CONTROL_RADIUS, Palette, font};
use crate::gui::widgets::{Card, Widgets, field, focus_ring, line_of_text};
use crate::profile::{Class, Device, Profile, Value};
use crate::tailor::{Action, Applied, Field, Override};
use crate::text::counted;

const TILE_HEIGHT: f32 = 42.0;
const TILE_GAP: f32 = 5.0;

pub struct Slots {
    open: bool,
    chosen: BTreeSet<Class>,
    first_id: String,
}

impl Default for Slots {
    fn default() -> Self {
        Self { open: false, chosen: BTreeSet::new(), first_id: "4101".into() }
    }
}

/// Rules match a device as it was, so a device stays in its first slot whatever its TYPE becomes.
struct Slot {
    class: Class,
    held: usize,
    tailored: bool,
    id: Option<u64>,
}

impl Slot {
    fn new(class: Class, base: &Profile, applied: &Applied) -> Self {
        let held: Vec<_> =
            base.devices().filter(|at| at.device.class() == Some(class)).map(|at| at.position).collect();
        let kept = held.iter().filter_map(|position| applied.profile.device(*applied.moves.get(position)?));
        let is_new = |position| !applied.moves.values().any(|moved| *moved == position);
        let planned =
            applied.profile.devices().filter(|at| at.device.class() == Some(class) && is_new(at.position));
        let now: Vec<&Device> = kept.chain(planned).map(|at| at.device).collect();
        let ids: BTreeSet<_> =
            now.iter().map(|device| device.properties.int(Prop::CL_DEVICE_VENDOR_ID)).collect();
        let id = ids.first().copied().flatten().filter(|_| ids.len() == 1);
        Self {
            class,
            held: held.len(),
            tailored: now.len() < held.len() || now.iter().any(|device| device.tailored),
            id,
        }
    }

    fn state(&self) -> String {
        match (self.held, self.tailored) {
            (0, false) => "empty".into(),
            (0, true) => "planned".into(),
            (count, false) => counted(count, "device"),
            (count, true) => format!("{}, tailored", counted(count, "device")),
        }
    }
}

impl Slots {
    pub fn show(&mut self, ui: &mut Ui, base: &Profile, applied: &Applied, draft: &mut Draft) {
        let slots: Vec<Slot> =
            (b'A'..=b'Z').map(|letter| Slot::new(Class::Slot(letter), base, applied)).collect();
        let count = |holds: fn(&&Slot) -> bool| slots.iter().filter(holds).count();
        let summary = format!(
            "IDs by class of device · {} in use · {} tailored",
            count(|slot| slot.held > 0),
            count(|slot| slot.tailored)
        );
        let card = Card { title: "Slots APU to ZPU", summary: &summary, caveat: None, open: self.open };
        let body = |ui: &mut Ui| {
            Frame::NONE.inner_margin(Margin::symmetric(10, 2)).show(ui, |ui| {
                ui.weak(
                    glossary::meaning("Slots")
                        + " A device keeps its slot here, even if its TYPE is changed.",
                );
                ui.add_space(8.0);
                self.tiles(ui, &slots);
                ui.add_space(6.0);
                ui.horizontal(|ui| self.give_ids(ui, &slots, draft));
            });
        };
        self.open ^= card.show(ui, |_| {}, body).clicked();
    }

    fn tiles(&mut self, ui: &mut Ui, slots: &[Slot]) {
        let across = if ui.available_width() > 800.0 { 13 } else { 7 };
        let step = vec2((ui.available_width() + TILE_GAP) / across as f32, TILE_HEIGHT + TILE_GAP);
        let (_, all) =
            ui.allocate_space(vec2(ui.available_width(), step.y * slots.len().div_ceil(across) as f32));
        for (index, slot) in slots.iter().enumerate() {
            let corner = all.min + step * vec2((index % across) as f32, (index / across) as f32);
            let rect = Rect::from_min_size(corner, step - vec2(TILE_GAP, TILE_GAP));
            if tile(ui, rect, slot, self.chosen.contains(&slot.class)) && !self.chosen.remove(&slot.class) {
                self.chosen.insert(slot.class);
            }
        }
    }

    fn give_ids(&mut self, ui: &mut Ui, slots: &[Slot], draft: &mut Draft) {
        let count = self.chosen.len() as u64;
        let first = Field::ID.parse(&self.first_id).and_then(|first| match first {
            Override::Value(_, Value::Int(first)) if first + count <= 1 << 32 => Ok(first),
            _ => Err("the last ID would be out of range".into()),
        });
        let input = field(ui, &mut self.first_id, Id::unique("first ID"), first.is_err());
        ui.add(input.prefix(egui::RichText::new("First ID ").weak()).desired_width(150.0))
            .accessible_name("First ID");
        let give = ui.add_enabled_ui(count > 0 && first.is_ok(), |ui| ui.action_button("Give IDs")).inner;
        match first {
            Err(fault) => drop(ui.colored_label(Palette::of(ui).bad.text, crate::text::printable(&fault))),
            Ok(_) if count == 0 => drop(ui.weak("Click the slots to number.")),
            Ok(first) if give.clicked() => {
                let chosen = std::mem::take(&mut self.chosen);
                for (id, slot) in (first..).zip(slots.iter().filter(|slot| chosen.contains(&slot.class))) {
                    draft.give_id(slot.class, id, if slot.held > 0 { Action::Set } else { Action::Init });
                }
            }
            Ok(first) => drop(
                ui.weak(format!("{first} to {}. An empty slot gets a planned device.", first + count - 1)),
            ),
        }
    }
}

/// Returns whether it was clicked.
fn tile(ui: &Ui, rect: Rect, slot: &Slot, chosen: bool) -> bool {
    let palette = Palette::of(ui);
    let response = ui.interact(rect, Id::unique(("slot", slot.class)), Sense::click());
    let description = || {
        format!(
            "{}: {}{}",
            slot.class,
            slot.state(),
            slot.id.map(|id| format!(", ID {id}")).unwrap_or_default()
        )
    };
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, chosen, description()));
    let (fill, text) = match (slot.tailored, slot.held) {
        (true, _) => (palette.caution.fill, palette.caution.text),
        (false, 0) => (palette.surface, palette.weak),
        (false, _) => (palette.control, palette.text),
    };
    let outline = match (chosen, response.hovered()) {
        (true, _) => Stroke::new(2.0, palette.link),
        (false, true) => Stroke::new(1.0, palette.bar),
        (false, false) => Stroke::new(1.0, palette.line),
    };
    ui.painter().rect(rect, CONTROL_RADIUS, fill, outline, StrokeKind::Inside);
    focus_ring(ui, &response);
    let room = rect.shrink2(vec2(2.0, 5.0));
    let detail = match (slot.tailored, slot.id) {
        (true, Some(id)) => format!("ID {id}"),
        (true, None) => "tailored".into(),
        (false, _) => slot.state(),
    };
    line_of_text(ui, room, Align2::CENTER_TOP, &slot.class.to_string(), font::strong(12.5), text);
    line_of_text(ui, room, Align2::CENTER_BOTTOM, &detail, font::SMALL, text);
    response.on_hover_text(description()).clicked()
}
