//! What stands in place of the figures of a device that has none: an offer to measure it, or why it cannot be.

use egui::{Label, Margin, RichText, Ui};
use lucide_icons::Icon;

use crate::catalog::MetricUnit;
use crate::gui::commands::Command;
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{Palette, font};
use crate::gui::widgets::{Widgets, surface};
use crate::gui::workspace::Place;
use crate::profile::Located;
use crate::profile::display::amount;

const OFFER: &str = "\
    A few seconds of small kernels show whether this device gives right answers, and what it reaches in \
    arithmetic, memory and transfers.";
const COMMAND: &str = "clscope measure --format json -o measured.json";

pub fn show(ui: &mut Ui, at: Located, place: &Place, can_start: bool, requests: &mut Requests) {
    let estimate = at.device.estimated_fp32();
    let peak = estimate.as_ref().map(|it| format!("≈ {}", amount(it.gflops, MetricUnit::Gflops)));
    let is_real = !at.device.planned && at.device.merged.is_none();
    let (heading, advice) = match (place, &peak) {
        (Place::Live, _) => ("How fast is it really?".into(), OFFER),
        (_, Some(peak)) => (format!("{peak} of FP32, estimated"), why_not(is_real, place)),
        (_, None) => ("No measurements, and no estimate".into(), why_not(is_real, place)),
    };
    surface(ui, Margin::symmetric(20, 32), |ui| {
        ui.vertical_centered(|ui| {
            ui.set_max_width(ui.available_width().min(500.0));
            let icon = RichText::new(char::from(Icon::Gauge)).font(font::icon()).size(40.0);
            ui.label(icon.color(Palette::of(ui).link));
            ui.label(RichText::new(heading).font(font::title()));
            if let Some(estimate) = estimate.as_ref().filter(|_| *place != Place::Live) {
                ui.label(&estimate.formula);
            }
            ui.weak(advice);
            ui.add_space(6.0);
            if *place == Place::Live {
                ui.add_enabled_ui(can_start, |ui| requests.button(ui, Command::Measure, Ui::primary_button));
                if let Some((peak, estimate)) = peak.zip(estimate) {
                    ui.aside(&format!("Its driver's figures suggest {peak} of FP32."))
                        .on_hover_text(estimate.formula);
                }
            } else if is_real && *place != Place::Made {
                ui.add(Label::new(RichText::new(COMMAND).font(font::CODE).size(12.5)).selectable(true));
                if ui.text_button("Copy the command").clicked() {
                    requests.push(Request::Copy("the command", COMMAND.into()));
                }
            }
        });
    });
}

fn why_not(is_real: bool, place: &Place) -> &'static str {
    match (is_real, place) {
        (false, _) => "It cannot be measured, because no hardware stands behind it.",
        (_, Place::Made) => {
            "It cannot be measured, because it was made in this window. Measure the device that it was made from."
        }
        _ => {
            "It cannot be measured from here, because this is only a description of it. Run this on the machine \
             that has it, and open the file:"
        }
    }
}
