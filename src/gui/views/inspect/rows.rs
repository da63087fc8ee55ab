//! Draws properties and extensions as rows. A right click on a row offers to copy or override it.

use egui::{Label, Response, RichText, Ui};

use super::page::{Row, Shown};
use crate::catalog::Prop;
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{Palette, font};
use crate::gui::widgets::{
    Chip, Widgets, columns, context_menu, finding_line, in_drawing_order, striped_row,
};

/// In a narrower panel the registry name is left to the tooltip.
const ROOM_FOR_NAMES: f32 = 720.0;

pub fn properties(ui: &mut Ui, rows: &[Row], requests: &mut Requests) {
    let is_wide = ui.available_width() > ROOM_FOR_NAMES && rows.iter().any(|row| row.prop.is_some());
    let shares: &[f32] = if is_wide { &[27.0, 41.0, 32.0] } else { &[34.0, 66.0] };
    for (index, row) in rows.iter().enumerate() {
        let response = striped_row(ui, index, |ui| {
            columns(ui, shares, |ui, column| match (column, row.prop) {
                (0, Some(prop)) => drop(ui.label(&row.label).on_hover_ui(|ui| explain(ui, prop))),
                (0, None) => drop(ui.label(&row.label)),
                (1, _) => value(ui, row),
                (_, Some(prop)) => {
                    drop(ui.add(Label::new(RichText::new(prop.name).font(font::CODE).weak()).truncate()))
                }
                (_, None) => {}
            });
            row.findings.iter().for_each(|finding| finding_line(ui, finding));
        });
        copy_menu(&response, row, requests);
    }
}

pub fn extensions(ui: &mut Ui, rows: &[Row], requests: &mut Requests) {
    for (index, row) in rows.iter().enumerate() {
        let response = striped_row(ui, index, |ui| {
            columns(ui, &[46.0, 9.0, 45.0], |ui, column| {
                match column {
                    0 => ui.label(&row.label),
                    1 => ui.aside(row.aside.as_deref().unwrap_or_default()),
                    _ => ui.weak(&row.text),
                };
            });
        });
        copy_menu(&response, row, requests);
    }
}

fn explain(ui: &mut Ui, prop: Prop) {
    ui.label(prop.help);
    ui.label(RichText::new(format!("{}  {:#06X}", prop.name, prop.code)).font(font::CODE).weak());
    ui.aside(&format!("Comes with {}.", prop.applies));
}

fn value(ui: &mut Ui, row: &Row) {
    match &row.shown {
        Shown::Text(text) => drop(ui.label(in_drawing_order(text))),
        Shown::Absent(why) => drop(ui.label(RichText::new(why).weak().italics())),
        Shown::Failed(error) => {
            ui.add(Chip::bad("failed"));
            ui.colored_label(Palette::of(ui).bad.text, error);
        }
        Shown::Answers(answers) => {
            for (label, support) in answers {
                ui.add(Chip::answer(label, *support));
            }
        }
        Shown::Members(members) => {
            for member in members {
                ui.add(Chip::plain(member));
            }
        }
    }
    if let Some(exact) = &row.aside {
        ui.add_space(4.0);
        ui.aside(exact);
    }
    if let Some(caveat) = row.caveat {
        ui.add(Chip::caution(caveat));
    }
}

fn copy_menu(response: &Response, row: &Row, requests: &mut Requests) {
    context_menu(response).show(|ui| {
        if let Some(prop) = row.overridable {
            if ui.button("Override…").clicked() {
                requests.push(Request::Override(prop));
            }
            ui.separator();
        }
        let name = row.prop.map_or(row.label.as_str(), |prop| prop.name);
        if ui.button("Copy row").clicked() {
            let named = row.prop.map(|prop| format!(" ({})", prop.name)).unwrap_or_default();
            requests.push(Request::Copy("the row", format!("{}{named}: {}", row.label, row.text)));
        }
        if ui.button("Copy value").clicked() {
            requests.push(Request::Copy("the value", row.text.clone()));
        }
        if ui.button("Copy name").clicked() {
            requests.push(Request::Copy("the name", name.into()));
        }
    });
}
