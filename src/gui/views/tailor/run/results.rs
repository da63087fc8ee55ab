//! Draws what came of a run: its needs, the launcher's notes, the refusals and the output.

use egui::{Label, RichText, ScrollArea, Ui};

use super::process::Process;
use crate::check::Needs;
use crate::check::query::Query;
use crate::gui::requests::{AfterSave, Request, Requests, Save};
use crate::gui::theme::{Palette, font};
use crate::gui::widgets::{Widgets, columns, striped_row};
use crate::launch::{Recording, Refusal};
use crate::store::file_name;
use crate::text::{counted, printable};

pub fn needs(ui: &mut Ui, needs: Option<&Needs>, requests: &mut Requests) {
    let Some(needs) = needs else {
        return drop(ui.weak("It used nothing that a device could lack, so there is nothing to record."));
    };
    let query = Query::of_needs(needs).map(|query| query.to_string());
    ui.horizontal(|ui| {
        if let Some(query) = query.clone().filter(|_| ui.action_button("Which devices can run it?").clicked())
        {
            requests.push(Request::AskLibrary(query));
        }
        if ui.action_button("Save its needs…").clicked() {
            let json = needs.to_json();
            let save =
                Save::new("Save the needs", file_name(&format!("{} needs", needs.name), "json"), || {
                    json.into()
                });
            requests.push(Save { after: AfterSave::ListNeeds(needs.clone()), ..save });
        }
        ui.add(Label::new(RichText::new(query.unwrap_or_default()).weak()).truncate());
    });
    if let Some(gaps) = Recording::gaps(needs) {
        ui.label(RichText::new(gaps).font(font::CHIP).color(Palette::of(ui).caution.text));
    }
}

/// The refusals come first, since they say why a program failed. All of it scrolls, so that the output keeps its room.
pub fn remarks(ui: &mut Ui, notes: &[String], refusals: &[Refusal]) {
    let palette = Palette::of(ui);
    let area = ScrollArea::vertical()
        .id_salt("remarks")
        .max_height(ui.available_height() * 0.45)
        .min_scrolled_height(20.0);
    area.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        if !refusals.is_empty() {
            ui.small_heading(&counted(refusals.len(), "refusal"));
        }
        for (index, Refusal { call, result, asked, limit }) in refusals.iter().enumerate() {
            striped_row(ui, index, |ui| {
                columns(ui, &[28.0, 72.0], |ui, column| match column {
                    0 => drop(
                        ui.label(RichText::new(printable(call)).font(font::CODE).color(palette.bad.text)),
                    ),
                    _ => drop(
                        ui.label(printable(&format!("It asked for {asked}, but {limit}. It got {result}."))),
                    ),
                });
            });
        }
        for note in notes {
            ui.add(
                Label::new(RichText::new(printable(note)).font(font::CHIP).color(palette.caution.text))
                    .wrap(),
            );
        }
    });
}

pub fn output(ui: &mut Ui, process: &Process) {
    let output = process.output();
    ui.spacing_mut().item_spacing.y = 2.0;
    if output.dropped > 0 {
        ui.aside(&format!("The first {} are not kept.", counted(output.dropped, "line")));
    }
    let area = ScrollArea::both()
        .id_salt("output")
        .auto_shrink(false)
        .stick_to_bottom(true)
        .min_scrolled_height(20.0);
    area.show_rows(
        ui,
        ui.text_style_height(&egui::TextStyle::Monospace),
        output.line_count(),
        |ui, visible| {
            for index in visible {
                ui.add(
                    Label::new(RichText::new(output.line(index)).font(font::CODE)).extend().selectable(true),
                );
            }
        },
    );
}
