//! Draws differences and findings, so that they look the same in every view that shows them.

use egui::{RichText, Ui};

use super::card::{columns, striped_row};
use crate::check::{Finding, Severity};
use crate::compare::Difference;
use crate::gui::theme::{Palette, font};
use crate::text::shortened;

const MOST_DIFFERENCES: usize = 200;

/// Rows of the old value and the new.
pub fn differences(ui: &mut Ui, differences: &[Difference]) {
    for (index, difference) in differences.iter().enumerate().take(MOST_DIFFERENCES) {
        striped_row(ui, index, |ui| {
            columns(ui, &[20.0, 34.0, 46.0], |ui, column| match column {
                0 => drop(ui.weak(difference.topic.title())),
                1 => drop(ui.label(shortened(&difference.row.label, 120))),
                _ => {
                    ui.weak(shortened(&difference.before().describe(), 200));
                    ui.weak("→");
                    ui.colored_label(
                        Palette::of(ui).caution.text,
                        shortened(&difference.after().describe(), 200),
                    );
                }
            });
        });
    }
    if differences.len() > MOST_DIFFERENCES {
        ui.weak(format!("And {} more, which an export lists.", differences.len() - MOST_DIFFERENCES));
    }
}

/// A finding in one line, to be shown under its row.
pub fn finding_line(ui: &mut Ui, finding: &Finding) {
    let (palette, label) = (Palette::of(ui), finding.prop.label);
    let (lead, colour) = match finding.severity {
        Severity::Violation => ("⚠ Violation", palette.bad.text),
        Severity::Note => ("Note", palette.caution.text),
    };
    let text = RichText::new(format!("{lead} on {label}: {}", shortened(&finding.sentence(), 400)))
        .font(font::CHIP)
        .color(colour);
    ui.label(text).on_hover_text(finding.grounds());
}
