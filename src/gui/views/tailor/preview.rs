//! Applies the open sets to the selected source, and shows each value before and after with its ACK or
//! NACK. The source itself is not changed.

use std::sync::Arc;

use egui::{Frame, Label, Margin, RichText, Ui};

use crate::activity;
use crate::check::{self, Finding};
use crate::gui::requests::{Request, Requests, Save};
use crate::gui::theme::{Palette, font};
use crate::gui::widgets::{Chip, Widgets, columns, finding_line, striped_row, surface};
use crate::gui::workspace::LoadedSource;
use crate::profile::{Change, Outcome, Position, Profile, Receipt, Support};
use crate::report::receipt::{before_and_after, caution_remark, field_label, follows_remark};
use crate::report::text;
use crate::tailor::{Applied, Enforcement, TailoringSet, apply_all};
use crate::text::{counted, joined, printable, shortened};

const ENFORCEMENT: &str =
    "A program that runs under the set is held to what is enforced. Of the rest it is only told.";
const RECEIPT: &str =
    "This list is the set's receipt. ACK means that a change was made, and NACK that it was refused.";
const FOLLOWS: &str = "A value that follows was changed to agree with one that you set.";
const MOST_DEVICES: usize = 40;
/// The old value is cut shorter than the new one.
const OLD_CHARACTERS: usize = 26;
const MOST_CHARACTERS: usize = 160;

pub struct Preview {
    pub applied: Applied,
    /// The receipts of the open sets, without those that the source already had.
    receipts: Vec<Receipt>,
    devices: Vec<DeviceChanges>,
    summary: String,
    unmatched: Vec<String>,
    /// For each device, what the sets have newly put at odds with the specification.
    findings: Vec<(String, Vec<Finding>)>,
}

struct DeviceChanges {
    /// The set's index, and the device's position before that set was applied.
    key: (usize, Option<Position>),
    heading: String,
    lines: Vec<Line>,
}

struct Line {
    label: String,
    rule: u64,
    /// The old and the new value, or why there is no change.
    outcome: Result<(String, String), String>,
    follows: Option<String>,
    caution: Option<String>,
    enforcement: Option<Enforcement>,
}

impl Line {
    fn new(change: &Change) -> Self {
        let short = |text: &str| shortened(&printable(text), MOST_CHARACTERS).into_owned();
        let outcome = match (&change.outcome, before_and_after(change).unwrap_or_default()) {
            (Outcome::Nack { reason }, _) => Err(short(reason)),
            (_, (old, new)) => Ok((short(&old), short(&new))),
        };
        let (follows, caution) = (follows_remark(change), caution_remark(change));
        Self {
            label: field_label(change),
            rule: change.rule,
            outcome,
            follows,
            caution,
            enforcement: Enforcement::of(change),
        }
    }
}

impl Preview {
    pub fn new(base: &Profile, sets: &[TailoringSet]) -> Self {
        let applied = apply_all(base, sets);
        let receipts = applied.profile.receipts[base.receipts.len()..].to_vec();
        let (mut devices, mut unmatched) = (Vec::<DeviceChanges>::new(), Vec::new());
        for (index, receipt) in receipts.iter().enumerate() {
            let set = if sets.len() > 1 { format!("Set {}: ", index + 1) } else { String::new() };
            for change in &receipt.changes {
                // A receipt has the driver's name for it, such as gfx1030.
                let known = change
                    .position
                    .and_then(|position| base.device(position))
                    .filter(|at| at.device.name() == change.device);
                let name =
                    known.map_or_else(|| printable(&change.device).into(), |at| at.device.display_name());
                let (key, heading) = ((index, change.position), format!("{set}{name}"));
                match devices.iter_mut().find(|device| device.key == key && device.heading == heading) {
                    Some(device) => device.lines.push(Line::new(change)),
                    None => devices.push(DeviceChanges { key, heading, lines: vec![Line::new(change)] }),
                }
            }
            unmatched.extend(
                receipt
                    .unmatched_rules
                    .iter()
                    .map(|rule| format!("{set}Rule {rule} matches no device here.")),
            );
        }
        let count =
            |holds: fn(&&Line) -> bool| devices.iter().flat_map(|device| &device.lines).filter(holds).count();
        let some = |count: usize| Some(count).filter(|count| *count > 0);
        let summary = joined([
            Some(format!("{} applied", count(|line| line.outcome.is_ok() && line.follows.is_none()))),
            some(count(|line| line.follows.is_some())).map(|count| format!("{count} following")),
            some(count(|line| line.outcome.is_err())).map(|count| format!("{count} refused")),
            some(count(|line| line.caution.is_some())).map(|count| counted(count, "caution")),
        ]);
        Self { findings: new_findings(base, &applied), applied, receipts, devices, summary, unmatched }
    }

    pub fn is_empty(&self) -> bool {
        self.devices.is_empty()
    }

    pub fn show(
        &self,
        ui: &mut Ui,
        source: &LoadedSource,
        selected: Option<Position>,
        is_strict: bool,
        requests: &mut Requests,
    ) {
        surface(ui, Margin { left: 10, right: 10, top: 0, bottom: 8 }, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            inset(ui, |ui| {
                let title =
                    Label::new(RichText::new(format!("Preview: {}", source.title)).font(font::heading()));
                ui.title_bar(|ui| drop(ui.add(title.truncate())), |ui| drop(ui.weak(&self.summary)));
            });
            let mut devices: Vec<&DeviceChanges> = self.devices.iter().collect();
            devices.sort_by_key(|device| (device.key.0, device.key.1 != selected));
            for (index, device) in devices.iter().take(MOST_DEVICES).enumerate() {
                inset(ui, |ui| {
                    ui.add(
                        Label::new(RichText::new(&device.heading).font(font::strong(12.0)).weak()).truncate(),
                    )
                });
                ui.push_id(index, |ui| {
                    device
                        .lines
                        .iter()
                        .enumerate()
                        .for_each(|(row, line)| show_line(ui, row, line, is_strict))
                });
                ui.add_space(6.0);
            }
            if devices.len() > MOST_DEVICES {
                inset(ui, |ui| {
                    ui.weak(format!("The receipt has {} more devices.", devices.len() - MOST_DEVICES))
                });
            } else if devices.is_empty() {
                inset(ui, |ui| ui.weak("Nothing changes here yet."));
            }
            if !devices.is_empty() {
                let follows = devices.iter().flat_map(|device| &device.lines).any(|it| it.follows.is_some());
                let caption = if follows { format!("{RECEIPT} {FOLLOWS}") } else { RECEIPT.into() };
                inset(ui, |ui| ui.aside(&caption));
            }
            for (device, findings) in &self.findings {
                inset(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 4.0;
                    let heading = format!("Against the specification: {device}");
                    ui.add(Label::new(RichText::new(heading).font(font::strong(12.0)).weak()).truncate());
                    findings.iter().for_each(|finding| finding_line(ui, finding));
                });
            }
            for remark in &self.unmatched {
                inset(ui, |ui| ui.colored_label(Palette::of(ui).caution.text, remark));
            }
        });
        ui.add_enabled_ui(!self.is_empty(), |ui| {
            ui.horizontal_wrapped(|ui| self.buttons(ui, source, requests))
        });
    }

    fn buttons(&self, ui: &mut Ui, source: &LoadedSource, requests: &mut Requests) {
        let result = || {
            activity::applied(&self.receipts);
            Arc::new(self.applied.profile.clone())
        };
        if ui
            .action_button("Inspect the result")
            .on_hover_text("Lists the tailored devices in the sidebar")
            .clicked()
        {
            requests.push(Request::AddProfile(
                joined(self.receipts.iter().map(|receipt| Some(receipt.set.clone()))),
                result(),
            ));
        }
        if ui.action_button("Save tailored profile…").clicked() {
            requests.push(Save::profile(&format!("{} tailored", source.title), result()));
        }
        if ui.action_button("Copy receipt").on_hover_text("Copies the list above as text").clicked() {
            requests.push(Request::Copy("the receipt", self.receipts.iter().map(text::receipt).collect()));
        }
    }
}

fn new_findings(base: &Profile, applied: &Applied) -> Vec<(String, Vec<Finding>)> {
    let pairs =
        applied.moves.iter().filter_map(|(old, new)| base.device(*old).zip(applied.profile.device(*new)));
    let found = pairs.filter(|(_, after)| after.device.tailored).take(MOST_DEVICES).map(|(before, after)| {
        let (earlier, mut findings) = (check::findings(before), check::findings(after));
        findings.retain(|finding| !earlier.contains(finding));
        (before.device.display_name(), findings)
    });
    found.filter(|(_, findings)| !findings.is_empty()).collect()
}

fn inset<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) {
    Frame::NONE.inner_margin(Margin::symmetric(10, 5)).show(ui, content);
}

fn show_line(ui: &mut Ui, row: usize, line: &Line, is_strict: bool) {
    let palette = Palette::of(ui);
    let status = |ui: &mut Ui| match (&line.outcome, &line.follows) {
        (Err(_), _) => ui
            .add(Chip::bad("× NACK"))
            .on_hover_text(format!("Not acknowledged: rule {} could not apply it", line.rule)),
        (_, Some(follows)) => ui.add(Chip::plain("follows")).on_hover_text(format!("It {follows}")),
        _ => ui
            .add(Chip::answer("ACK", Support::Yes))
            .on_hover_text(format!("Acknowledged: rule {} applied it", line.rule)),
    };
    striped_row(ui, row, |ui| {
        columns(ui, &[33.0, 50.0, 17.0], |ui, column| match (column, &line.outcome) {
            (0, _) => drop(ui.vertical(|ui| {
                ui.label(&line.label);
                if let Some(enforcement) = line.enforcement {
                    ui.label(RichText::new(enforcement.label(is_strict)).font(font::SMALL).weak())
                        .on_hover_text(ENFORCEMENT);
                }
            })),
            (1, Ok((old, new))) if old == new => drop(ui.weak(format!("{new}, as before"))),
            (1, Ok((old, new))) => {
                ui.label(RichText::new(shortened(old, OLD_CHARACTERS)).weak().strikethrough())
                    .on_hover_text(old);
                ui.weak("→");
                ui.colored_label(palette.caution.text, new);
            }
            (1, Err(reason)) => drop(ui.weak(reason)),
            _ => drop(status(ui)),
        });
        if let Some(caution) = &line.caution {
            ui.label(
                RichText::new(format!("⚠ More than it can do: {caution}"))
                    .font(font::CHIP)
                    .color(palette.bad.text),
            );
        }
    });
}
