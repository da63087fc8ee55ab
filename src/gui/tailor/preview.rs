//! What a set does to the selected source: before and after, with the ACK or NACK of each change.

use std::sync::Arc;

use egui::{Frame, Label, Margin, RichText, Ui};

use crate::gui::commands::{Request, Requests};
use crate::gui::theme::{Palette, font};
use crate::gui::widgets::{Chip, Widgets, columns, striped_row, surface};
use crate::gui::workspace::Source;
use crate::profile::{Change, Outcome, Position, Profile, Support};
use crate::report::overview::joined;
use crate::report::receipt::{before_and_after, field_label};
use crate::report::text;
use crate::tailor::{self, TailoringSet};
use crate::text::{printable, shortened};

const MOST_DEVICES: usize = 40;
const MOST_CHARACTERS: usize = 300;

pub struct Preview {
    title: String,
    tailored: Arc<Profile>,
    devices: Vec<DeviceChanges>,
    summary: String,
    unmatched_rules: Vec<u64>,
}

struct DeviceChanges {
    position: Option<Position>,
    name: String,
    lines: Vec<Line>,
}

struct Line {
    label: String,
    rule: u64,
    /// The old and the new value, or why there is no change.
    outcome: Result<(String, String), String>,
}

impl Line {
    fn new(change: &Change) -> Self {
        let short = |text: &str| shortened(&printable(text), MOST_CHARACTERS).into_owned();
        let outcome = match (&change.outcome, before_and_after(change).unwrap_or_default()) {
            (Outcome::Nack { reason }, _) => Err(short(reason)),
            (_, (old, new)) => Ok((short(&old), short(&new))),
        };
        Self { label: field_label(change), rule: change.rule, outcome }
    }
}

impl Preview {
    pub fn new(base: &Profile, set: &TailoringSet) -> Self {
        let tailored = tailor::apply(base, set);
        let receipt = tailored.receipts.last().cloned().unwrap_or_default();
        let mut devices: Vec<DeviceChanges> = Vec::new();
        for change in &receipt.changes {
            let (position, name) = (change.position, printable(&change.device).into_owned());
            match devices.iter_mut().find(|device| device.position == position && device.name == name) {
                Some(device) => device.lines.push(Line::new(change)),
                None => devices.push(DeviceChanges { position, name, lines: vec![Line::new(change)] }),
            }
        }
        let refused = receipt.refusals();
        let applied = format!("{} applied", receipt.changes.len() - refused);
        let summary = joined([Some(applied), (refused > 0).then(|| format!("{refused} refused"))]);
        let (title, unmatched_rules) = (set.title().to_owned(), receipt.unmatched_rules);
        Self { title, tailored: Arc::new(tailored), devices, summary, unmatched_rules }
    }

    pub fn show(&self, ui: &mut Ui, source: &Source, selected: Option<Position>, requests: &mut Requests) {
        let inset = || Frame::NONE.inner_margin(Margin::symmetric(10, 5));
        surface(ui, Margin { left: 10, right: 10, top: 0, bottom: 8 }, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            inset().show(ui, |ui| {
                let title =
                    Label::new(RichText::new(format!("Preview: {}", source.title)).font(font::heading()));
                ui.title_bar(|ui| drop(ui.add(title.truncate())), |ui| drop(ui.weak(&self.summary)));
            });
            let mut devices: Vec<&DeviceChanges> = self.devices.iter().collect();
            devices.sort_by_key(|device| device.position != selected);
            for (index, device) in devices.iter().take(MOST_DEVICES).enumerate() {
                let name = RichText::new(&device.name).font(font::strong(12.0)).weak();
                inset().show(ui, |ui| ui.add(Label::new(name).truncate()));
                ui.push_id(index, |ui| {
                    device.lines.iter().enumerate().for_each(|(row, line)| show_line(ui, row, line))
                });
                ui.add_space(6.0);
            }
            let remarks = [
                (devices.len() > MOST_DEVICES)
                    .then(|| format!("The receipt has {} more devices.", devices.len() - MOST_DEVICES)),
                devices.is_empty().then(|| "Nothing changes here yet.".to_owned()),
            ];
            for remark in remarks.into_iter().flatten() {
                inset().show(ui, |ui| ui.weak(remark));
            }
            for rule in &self.unmatched_rules {
                let remark = format!("Rule {rule} matches no device here.");
                inset().show(ui, |ui| ui.colored_label(Palette::of(ui).caution.text, remark));
            }
        });
        ui.add_enabled_ui(!self.devices.is_empty(), |ui| self.buttons(ui, source, requests));
    }

    fn buttons(&self, ui: &mut Ui, source: &Source, requests: &mut Requests) {
        ui.horizontal_wrapped(|ui| {
            if ui
                .action_button("Inspect the result")
                .on_hover_text("Lists the tailored devices in the sidebar")
                .clicked()
            {
                requests.push(Request::Keep(self.title.clone(), self.tailored.clone()));
            }
            if ui.action_button("Save tailored profile…").clicked() {
                requests
                    .push(Request::SaveProfile(format!("{} tailored", source.title), self.tailored.clone()));
            }
            if ui.action_button("Copy receipt").clicked() {
                requests.push(Request::Copy(
                    "the receipt",
                    self.tailored.receipts.last().map(text::receipt).unwrap_or_default(),
                ));
            }
        });
    }
}

fn show_line(ui: &mut Ui, row: usize, line: &Line) {
    let palette = Palette::of(ui);
    striped_row(ui, row, |ui| {
        columns(ui, &[32.0, 49.0, 19.0], |ui, column| match (column, &line.outcome) {
            (0, _) => drop(ui.label(&line.label)),
            (1, Ok((old, new))) if old == new => drop(ui.weak(format!("{new}, as before"))),
            (1, Ok((old, new))) => {
                ui.label(RichText::new(old).weak().strikethrough());
                ui.weak("→");
                ui.colored_label(palette.caution.text, new);
            }
            (1, Err(reason)) => drop(ui.weak(reason)),
            (_, Ok(_)) => drop(
                ui.add(Chip::answer("ACK", Support::Yes))
                    .on_hover_text(format!("Applied by rule {}", line.rule)),
            ),
            (_, Err(_)) => {
                drop(ui.add(Chip::bad("× NACK")).on_hover_text(format!("Rule {} was refused", line.rule)))
            }
        });
    });
}
