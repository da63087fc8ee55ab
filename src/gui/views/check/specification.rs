//! The Specification tab. It lists where the selected device falls short of the OpenCL specification.

use egui::{Label, Margin, RichText, ScrollArea, Ui};

use crate::check::{self, Finding, Severity};
use crate::gui::cached::Cached;
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{Palette, font};
use crate::gui::widgets::{Chip, Widgets, surface};
use crate::gui::workspace::{DeviceKey, Workspace};
use crate::profile::naming::{compact_marked_name, opencl_version};
use crate::text::{joined, shortened};

const ALL_CLEAR: &str = "\
    Nothing that is known of this device falls below the specification's minimums or contradicts itself.";

#[derive(Default)]
pub struct Findings(Cached<(u64, DeviceKey), Vec<Finding>>);

impl Findings {
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, requests: &mut Requests) {
        let Some((key, at)) = workspace.selected_device().and_then(|key| Some((key, workspace.device(key)?)))
        else {
            return ui.empty_state("No device is selected", "Choose one in the sidebar.", |_| {});
        };
        let findings = self.0.get((workspace.revision(), key), || check::findings(at));
        let name = compact_marked_name(at);
        let subject = joined([Some(name), opencl_version(at.device), Some(check::tally(findings))]);
        ui.add_space(-6.0);
        ui.add(Label::new(RichText::new(&subject).weak()).wrap());
        if let Some(why) = check::exemption(at) {
            ui.banner(Palette::of(ui).neutral, why, |_| {});
        }
        if findings.is_empty() {
            return ui.empty_state("No findings", ALL_CLEAR, |_| {});
        }
        ScrollArea::vertical().id_salt(key).auto_shrink(false).show(ui, |ui| {
            findings
                .iter()
                .for_each(|finding| surface(ui, Margin::symmetric(16, 12), |ui| card(ui, finding)));
            if ui.action_button("Copy the findings").clicked() {
                let line = |it: &Finding| {
                    format!("{}: {} {} ({})\n", it.severity.word(), it.prop.name, it.sentence(), it.grounds())
                };
                requests.push(Request::Copy(
                    "the findings",
                    format!("{subject}\n{}", findings.iter().map(line).collect::<String>()),
                ));
            }
            ui.add_space(8.0);
        });
    }
}

fn card(ui: &mut Ui, finding: &Finding) {
    let (word, is_violation) = (finding.severity.word(), finding.severity == Severity::Violation);
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.horizontal_wrapped(|ui| {
        ui.add(if is_violation { Chip::bad(word) } else { Chip::caution(word) });
        ui.small_heading(finding.prop.label);
        ui.label(RichText::new(finding.prop.name).font(font::CODE).weak());
    });
    for (what, text) in [
        ("Reported:", &finding.value),
        (if is_violation { "Required:" } else { "Expected:" }, &finding.required),
    ] {
        ui.horizontal_wrapped(|ui| {
            ui.weak(what);
            ui.label(shortened(text, 400));
        });
    }
    ui.aside(&finding.grounds());
}
