//! A chip for each self-test, and what went wrong in the tests and figures that failed.

use egui::{Frame, Margin, RichText, Role, Ui, WidgetInfo, vec2};

use crate::catalog::SelfTest;
use crate::gui::theme::{Palette, RADIUS, font};
use crate::gui::widgets::{Chip, Widgets};
use crate::profile::measured::{Figure, MemoryFault, TestOutcome};
use crate::profile::{Device, Measured, Support};
use crate::text::{printable, shortened};

const MOST_FAULTS: usize = 16;
/// More would push the figures out of sight. Each chip and tile has its own reason on hover.
const MOST_REASONS: usize = 3;

/// While `is_running`, the tests still to come have chips too, so that the page does not jump.
pub fn chips(ui: &mut Ui, device: &Device, measured: &Measured, is_running: bool) {
    if measured.tests.is_empty() && !is_running {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(5.0, 6.0);
        for test in SelfTest::all() {
            let (label, result) = (test.label, measured.tests.get(&test));
            let outcome = result.map(|result| result.outcome);
            let chip = match outcome {
                Some(TestOutcome::Passed) => ui.add(Chip::answer(label, Support::Yes)),
                Some(TestOutcome::Failed) => ui.add(Chip::bad(&format!("× {label}"))),
                Some(TestOutcome::Skipped) if device.properties.offers(test) == Support::No => {
                    ui.add(Chip::muted(&format!("– {label} not offered")))
                }
                Some(TestOutcome::Skipped) => ui.add(Chip::muted(&format!("– {label} skipped"))),
                None if is_running && test != SelfTest::Memory => {
                    ui.add(Chip::answer(label, Support::Unknown))
                }
                None => continue,
            };
            let state = outcome.map_or("to come", TestOutcome::word);
            chip.widget_info(|| {
                WidgetInfo::labeled(Role::Label, true, format!("{label} self-test: {state}"))
            });
            chip.on_hover_ui(|ui| {
                ui.label(test.help);
                if let Some(detail) = result.and_then(|result| result.detail.as_deref()) {
                    ui.aside(&brief(detail));
                }
            });
        }
    });
    ui.add_space(2.0);
}

pub fn brief(detail: &str) -> String {
    shortened(&printable(detail), 400).into()
}

/// Those that failed for the same reason share an entry.
pub fn failures(ui: &mut Ui, measured: &Measured) {
    let tests = measured.tests.iter().filter(|(_, result)| result.outcome == TestOutcome::Failed);
    let tests =
        tests.map(|(test, result)| (test.label.to_owned(), result.detail.as_deref().unwrap_or_default()));
    let figures = measured.figures.iter().filter_map(|(metric, figure)| match figure {
        Figure::Failed(reason) => Some((format!("{} (timed)", metric.label), reason.detail.as_str())),
        _ => None,
    });
    let mut reasons: Vec<(String, &str)> = Vec::new();
    for (name, why) in tests.chain(figures) {
        match reasons.iter_mut().find(|(_, known)| *known == why) {
            Some((names, _)) => *names += &format!(", {name}"),
            None => reasons.push((name, why)),
        }
    }
    if reasons.is_empty() {
        return;
    }
    let tint = Palette::of(ui).bad;
    Frame::NONE.fill(tint.fill).corner_radius(RADIUS).inner_margin(Margin::symmetric(14, 10)).show(
        ui,
        |ui| {
            ui.take_available_width();
            let memory = measured.tests.get(&SelfTest::Memory).filter(|it| !it.faults.is_empty());
            let of_memory = |why: &str| memory.filter(|it| it.detail.as_deref().unwrap_or_default() == why);
            reasons.sort_by_key(|(_, why)| of_memory(why).is_none());
            let rest = reasons.split_off(MOST_REASONS.min(reasons.len()));
            for (names, why) in reasons {
                ui.label(RichText::new(format!("Failed: {names}")).font(font::heading()).color(tint.text));
                ui.add_space(-5.0);
                ui.label(if why.is_empty() { "No reason was saved.".into() } else { brief(why) });
                if let Some(memory) = of_memory(why) {
                    memory_faults(ui, &memory.faults);
                }
            }
            if !rest.is_empty() {
                let names: Vec<String> = rest.into_iter().map(|(names, _)| names).collect();
                ui.label(format!("These failed too, and give their reasons on hover: {}.", names.join(", ")));
            }
        },
    );
}

fn memory_faults(ui: &mut Ui, faults: &[MemoryFault]) {
    egui::Grid::new("memory faults").spacing(vec2(28.0, 0.0)).min_row_height(18.0).show(ui, |ui| {
        ui.aside("Offset").on_hover_text("From the start of the memory under test, and no physical address");
        for title in ["Written", "Read back", "Wrong bits"] {
            ui.aside(title);
        }
        for &MemoryFault { offset, expected, found } in faults.iter().take(MOST_FAULTS) {
            ui.end_row();
            ui.monospace(format!("{offset:#012x}"));
            for word in [expected, found, expected ^ found] {
                ui.monospace(format!("{word:#010x}"));
            }
        }
        ui.end_row();
    });
}
