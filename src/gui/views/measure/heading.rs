//! The device's name, the view's buttons, and a line that says when it was measured or what is under way.

use egui::{Label, RichText, Ui, vec2};
use jiff::Zoned;
use lucide_icons::Icon;

use super::queue::Queue;
use crate::catalog::{Metric, Prop};
use crate::gui::commands::Command;
use crate::gui::host::Workload;
use crate::gui::requests::Requests;
use crate::gui::widgets::{Chip, Widgets, popup_menu};
use crate::profile::{Located, Measured};
use crate::report::measured::SHARED;
use crate::report::overview;
use crate::text::{joined, printable, shortened};

/// In a narrower view they would crowd out the name, and so go into a menu.
const ROOM_FOR_ALL_BUTTONS: f32 = 720.0;
const BUSY: &str = "\
    Other programs were using the machine, or the samples were far apart. The marked figures may be too \
    low, so measure again when it is quiet.";
const TAILORED: &str = "\
    It was measured under a tailoring set. The rates are the real hardware's, but a set can change which \
    tests run and how large a work-group is.";

pub struct Heading<'a> {
    pub at: Located<'a>,
    pub is_live: bool,
    /// Neither measuring nor probing is under way.
    pub is_idle: bool,
    pub live_devices: usize,
    pub queue: &'a Queue,
}

impl Heading<'_> {
    pub fn show(self, ui: &mut Ui, requests: &mut Requests) {
        let name = |ui: &mut Ui| {
            for mark in self.at.marks() {
                ui.add(Chip::caution(mark.word()));
            }
            ui.title(&self.at.device.display_name());
        };
        let is_roomy = ui.available_width() > ROOM_FOR_ALL_BUTTONS;
        ui.title_bar(name, |ui| self.buttons(ui, is_roomy, requests));
        ui.add_space(-4.0);
        ui.horizontal(|ui| {
            ui.set_min_size(vec2(0.0, 22.0));
            ui.spacing_mut().item_spacing.x = 6.0;
            let line = self.progress(ui).unwrap_or_else(|| self.byline(ui));
            ui.add(Label::new(RichText::new(shortened(&line, 300)).weak()).wrap());
        });
        ui.add_space(2.0);
    }

    fn buttons(&self, ui: &mut Ui, is_roomy: bool, requests: &mut Requests) {
        if self.queue.current().is_some() {
            if ui.action_button("Cancel").clicked() {
                requests.push(Command::CancelMeasuring);
            }
            return;
        }
        if !self.is_live {
            return;
        }
        if !self.is_idle {
            ui.disable();
        }
        ui.spacing_mut().item_spacing.x = 6.0;
        if !self.at.device.measured.figures.is_empty() && ui.primary_button("Measure again").clicked() {
            requests.push(Command::Measure);
        }
        let mut others = |ui: &mut Ui| {
            requests.button(ui, Command::MeasureFully, |ui, label| {
                ui.action_button(label).on_hover_text("Takes up to a minute, for steadier figures")
            });
            requests.button(ui, Command::TestMemory, Ui::action_button);
            if self.live_devices > 1 {
                requests.button(ui, Command::MeasureAll, |ui, label| {
                    let hint = format!("This machine's {} devices, one at a time", self.live_devices);
                    ui.action_button("Measure all").accessible_name(label).on_hover_text(hint)
                });
            }
        };
        if is_roomy {
            others(ui);
        } else {
            popup_menu(&ui.icon_button(Icon::Ellipsis, "More ways to measure")).show(others);
        }
    }

    /// Draws the bar, and gives the words that follow it.
    fn progress(&self, ui: &mut Ui) -> Option<String> {
        let ((doing, fraction), job) = self.queue.progress().zip(self.queue.current())?;
        ui.still_progress_bar(fraction, 160.0);
        Some(match job.workload {
            Workload::MemoryTest => format!("{:.0} % · {doing}", 100.0 * fraction),
            Workload::Figures(_) => joined([job.step.map(|step| step.describe()), Some(doing)]),
        })
    }

    /// Draws the caveats, and gives the words that follow them.
    fn byline(&self, ui: &mut Ui) -> String {
        let measured = &self.at.device.measured;
        if measured.is_empty() {
            return overview::brief_byline(self.at);
        }
        if Metric::all().filter_map(|metric| measured.rate(metric)).any(|rate| rate.busy) {
            ui.add(Chip::caution("machine was busy")).on_hover_text(BUSY);
        }
        if measured.is_shared() {
            ui.add(Chip::muted("virtual machine")).on_hover_text(SHARED);
        }
        if measured.run.as_ref().is_some_and(|run| run.tailored) {
            ui.add(Chip::caution("measured while tailored")).on_hover_text(TAILORED);
        }
        let ending = match measured.run.as_ref().and_then(|run| run.seconds) {
            _ if measured.other_program().is_some() => "read from its output, and unchecked",
            _ if !self.is_live => "saved with the profile",
            None => "cancelled before the end",
            _ if measured.has_failure() => "not everything works",
            _ => "every result was checked",
        };
        let driver = self.at.device.properties.text(Prop::CL_DRIVER_VERSION);
        joined([
            Some(
                measured
                    .other_program()
                    .map_or_else(|| when(measured, &Zoned::now()), |it| format!("Measured by {it}")),
            ),
            measured.run.as_ref().filter(|run| run.full).map(|_| "full run".into()),
            driver.map(|version| format!("driver {}", overview::brief_driver(&printable(version)))),
            Some(ending.into()),
            self.is_live.then(|| "save the profile to keep it".into()),
        ])
    }
}

/// `Measured today at 14:02 in 3.4 s`.
fn when(measured: &Measured, now: &Zoned) -> String {
    let run = measured.run.as_ref();
    let time = run.and_then(|run| run.time).map(|time| {
        let time = time.to_zoned(now.time_zone().clone());
        let format = if time.date() == now.date() { " today at %H:%M" } else { " on %-d %B %Y at %H:%M" };
        time.strftime(format).to_string()
    });
    let took = run.and_then(|run| run.seconds).map(|seconds| format!(" in {seconds:.1} s"));
    format!("Measured{}{}", time.unwrap_or_default(), took.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use jiff::tz::{TimeZone, offset};

    use super::*;
    use crate::profile::measured::Run;

    #[test]
    fn the_day_is_the_readers() {
        let mut measured = Measured::default();
        let time = |text: &str| text.parse::<jiff::Timestamp>().unwrap();
        let now = |text| time(text).to_zoned(TimeZone::fixed(offset(2)));
        assert_eq!(when(&measured, &now("2026-03-04T09:00Z")), "Measured");
        measured.run =
            Some(Run { time: Some(time("2026-03-03T23:02Z")), seconds: Some(3.42), ..Run::default() });
        assert_eq!(when(&measured, &now("2026-03-04T09:00Z")), "Measured today at 01:02 in 3.4 s");
        assert_eq!(when(&measured, &now("2026-03-04T22:00Z")), "Measured on 4 March 2026 at 01:02 in 3.4 s");
    }
}
