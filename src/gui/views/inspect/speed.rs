//! The line of a device's headline that says how fast it is, and whether that was measured or estimated.

use egui::{Margin, RichText, Sides, Ui, vec2};

use crate::catalog::Metric;
use crate::gui::commands::{Command, View};
use crate::gui::requests::Requests;
use crate::gui::theme::{CONTROL_HEIGHT, font};
use crate::gui::widgets::{Chip, Widgets, surface};
use crate::profile::display::amount;
use crate::profile::measured::{Figure, TestOutcome};
use crate::profile::{Device, Measured};

/// Draws nothing for a device that has no figure and cannot be measured.
pub fn show(ui: &mut Ui, device: &Device, is_live: bool, requests: &mut Requests) {
    let measured = &device.measured;
    let estimate = device.estimated_fp32().filter(|_| measured.rate(Metric::Fp32).is_none());
    if measured.is_empty() && estimate.is_none() && !is_live {
        return;
    }
    let figures = |ui: &mut Ui| {
        if let Some(failed) = failed(measured) {
            ui.horizontal(|ui| ui.add(Chip::bad(&failed)));
        }
        match estimate {
            Some(estimate) => {
                let text = format!("≈ {}", amount(estimate.gflops, Metric::Fp32.unit()));
                figure(ui, Metric::Fp32, &text, Chip::muted("estimated"), &estimate.formula);
            }
            None if measured.rate(Metric::Fp32).is_none() => {
                let has_failed = matches!(measured.figures.get(&Metric::Fp32), Some(Figure::Failed(_)));
                let why = if has_failed { "Measuring FP32 failed" } else { "No FP32 rate has been measured" };
                ui.horizontal(|ui| ui.weak(why));
            }
            None => {}
        }
        let is_tailored = device.tailored || measured.run.as_ref().is_some_and(|run| run.tailored);
        let by_other = format!("by {}", measured.other_program().unwrap_or_default());
        for metric in [Metric::Fp32, Metric::MemoryBandwidth] {
            let Some(rate) = measured.rate(metric) else { continue };
            let (mark, why) = match (rate.busy, is_tailored) {
                (true, _) => (Chip::caution("measured, busy"), " The machine was too busy to trust it."),
                (_, true) => {
                    (Chip::caution("measured"), " It is the real hardware's, whatever the tailoring.")
                }
                _ if measured.other_program().is_some() => {
                    (Chip::muted(&by_other), " It was read from that program's output, and is unchecked.")
                }
                _ => (Chip::muted("measured"), ""),
            };
            figure(ui, metric, &amount(rate.value, metric.unit()), mark, &format!("{}{why}", metric.help));
        }
    };
    let is_roomy = ui.available_width() > if measured.has_failure() { 930.0 } else { 700.0 };
    let figures = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = vec2(20.0, 0.0);
        if is_roomy { ui.horizontal(figures) } else { ui.vertical(figures) }
    };
    let link = match (measured.is_empty(), is_live) {
        (true, true) => "Measure it",
        (true, false) => "Among others",
        (false, _) => "All figures",
    };
    let link = |ui: &mut Ui| {
        if ui.text_button(&format!("{link} →")).accessible_name(link).clicked() {
            requests.push(Command::Show(View::Measure));
        }
    };
    surface(ui, Margin { left: 12, right: 6, top: 6, bottom: 6 }, |ui| {
        ui.spacing_mut().interact_size.y = CONTROL_HEIGHT;
        Sides::new().shrink_left().truncate().show(ui, figures, link);
    });
}

fn figure(ui: &mut Ui, metric: Metric, text: &str, mark: Chip, hover: &str) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        let label = ui.aside(metric.label);
        let value = ui.label(RichText::new(text).font(font::strong(15.0)));
        for response in [label, value, ui.add(mark)] {
            response.on_hover_text(hover);
        }
    });
}

fn failed(measured: &Measured) -> Option<String> {
    let tests = measured.tests.iter().filter(|(_, result)| result.outcome == TestOutcome::Failed);
    let figures = measured.figures.iter().filter(|(_, figure)| matches!(figure, Figure::Failed(_)));
    match (&tests.map(|(test, _)| test.label).collect::<Vec<_>>()[..], figures.count()) {
        ([], 0) => None,
        ([], _) => Some("× A measurement failed".into()),
        ([test], _) => Some(format!("× Self-test failed: {test}")),
        (tests, _) => Some(format!("× {} self-tests failed", tests.len())),
    }
}
