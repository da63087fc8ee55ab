//! "How this was measured": for each figure, the work that was timed and the shapes that were tried.

use egui::{Frame, Margin, RichText, Ui};

use super::self_tests::brief;
use crate::catalog::{Metric, SelfTest};
use crate::gui::theme::font;
use crate::gui::widgets::{Bar, Card, Widgets, bars, columns, striped_row};
use crate::profile::Measured;
use crate::profile::display::amount;
use crate::profile::measured::{Figure, Rate, TriedShape};
use crate::report::measured::FROM_ANOTHER_PROGRAM;
use crate::report::measured::spread;
use crate::text::{counted, joined};

const MOST_SHAPES: usize = 24;
const METHOD: &str = "\
    Several kernel shapes are tried briefly, and the fastest is then timed by the host's clock. A figure is \
    the median of its samples, and its spread is half the distance between their quartiles. The results of \
    every launch are checked, and wrong work gives no figure.";

pub fn show(ui: &mut Ui, measured: &Measured, open: &mut bool) {
    let summary = "kernel shapes tried, sizes, spread";
    let card = Card { title: "How this was measured", summary, caveat: None, open: *open };
    *open ^= card.show(ui, |_| {}, |ui| body(ui, measured)).clicked();
}

fn body(ui: &mut Ui, measured: &Measured) {
    let program = measured.run.as_ref().and_then(|run| run.program.as_deref());
    let program = program.map(|program| format!("\nMeasured with {}.", brief(program))).unwrap_or_default();
    let method = match measured.other_program() {
        Some(other) => format!("Measured by {other}. {FROM_ANOTHER_PROGRAM}"),
        None => format!("{METHOD}{program}"),
    };
    let margin = Margin { left: 10, right: 10, top: 0, bottom: 10 };
    Frame::NONE.inner_margin(margin).show(ui, |ui| ui.weak(&method));
    for (index, (metric, figure)) in measured.figures.iter().enumerate() {
        row(ui, index, metric.label, |ui| match figure {
            Figure::Measured(rate) => timing(ui, *metric, rate),
            Figure::Failed(reason) => drop(ui.weak(format!("Failed: {}", brief(&reason.detail)))),
            Figure::Skipped(reason) => drop(ui.weak(format!("Skipped: {}", brief(&reason.detail)))),
        });
    }
    if let Some(detail) = measured.tests.get(&SelfTest::Memory).and_then(|result| result.detail.as_deref()) {
        row(ui, measured.figures.len(), SelfTest::Memory.label, |ui| drop(ui.label(brief(detail))));
    }
}

fn row(ui: &mut Ui, index: usize, title: &str, mut content: impl FnMut(&mut Ui)) {
    striped_row(ui, index, |ui| {
        columns(ui, &[22.0, 78.0], |ui, column| {
            ui.vertical(|ui| {
                ui.add_space(4.0);
                match column {
                    0 => drop(ui.label(RichText::new(title).font(font::heading()))),
                    _ => content(ui),
                }
                ui.add_space(2.0);
            });
        });
    });
}

fn timing(ui: &mut Ui, metric: Metric, rate: &Rate) {
    let samples = rate.samples.map(|count| format!("median of {}", counted(count as usize, "sample")));
    let spread = Some(spread(rate)).filter(|spread| !spread.is_empty());
    ui.label(joined([Some(amount(rate.value, metric.unit())), spread, samples]));
    if rate.shape.is_some() || rate.detail.is_some() {
        ui.weak(brief(&joined([rate.shape.clone(), rate.detail.clone()])));
    }
    let bar = |tried: &TriedShape| Bar {
        label: brief(&tried.shape),
        value: Some(tried.value),
        text: amount(tried.value, metric.unit()),
        highlighted: rate.shape.as_ref() == Some(&tried.shape),
        ..Bar::default()
    };
    if rate.tried.len() > 1 {
        ui.aside("In the brief trials:");
        bars(ui, rate.tried.iter().take(MOST_SHAPES).map(bar).collect(), metric.better());
    }
}
