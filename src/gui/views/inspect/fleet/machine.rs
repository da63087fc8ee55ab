//! The panel of the machine that was chosen in the grid: why it is odd, and a way to each of its devices.

use egui::{Button, RichText, Ui};
use lucide_icons::Icon;

use super::rows::{CHIP_WIDTH, concern_chip, panel_title};
use crate::catalog::{Metric, Prop};
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::Palette;
use crate::gui::widgets::{Widgets, columns, differences, striped_row, surface};
use crate::gui::workspace::{Folder, LoadedSource, Selection, Workspace};
use crate::profile::Located;
use crate::profile::display::amount;
use crate::profile::naming::{compact_marked_name, opencl_version};
use crate::report::overview::brief_driver;
use crate::text::{joined, printable, shortened};

const MOST_ROWS: usize = 64;

/// Returns whether it is to stay open.
pub fn panel(
    ui: &mut Ui,
    workspace: &Workspace,
    folder: &Folder,
    index: usize,
    reveal: bool,
    requests: &mut Requests,
) -> bool {
    let (machine, mut stays) = (&folder.fleet.machines[index], true);
    surface(ui, 10, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        panel_title(ui, &machine.host, |ui| {
            stays = !ui.icon_button(Icon::X, "Close the machine").clicked();
            if let Some(source) = source_of(workspace, folder, index)
                && ui.text_button("Platforms and warnings").clicked()
            {
                requests.push(Request::Select(Selection::Source(source.id)));
            }
            let time = machine.time.map(|time| time.strftime("%Y-%m-%d %H:%M UTC").to_string());
            ui.weak(joined([Some(shortened(&machine.source, 40).into()), time]));
        });
        if reveal {
            ui.scroll_to_rect(ui.min_rect(), Some(egui::Align::Center));
        }
        for (line, reason) in machine.reasons.iter().enumerate().take(MOST_ROWS) {
            ui.push_id(("reason", line), |ui| {
                striped_row(ui, 0, |ui| {
                    columns(ui, &[CHIP_WIDTH, ui.available_width() - CHIP_WIDTH], |ui, column| match column {
                        0 => concern_chip(ui, reason.concern),
                        _ => drop(ui.label(&reason.text)),
                    })
                });
                ui.push_id("differences", |ui| differences(ui, &reason.differences));
                ui.add_space(4.0);
            });
        }
        devices(ui, workspace, folder, index, requests);
    });
    stays
}

fn source_of<'a>(workspace: &'a Workspace, folder: &Folder, index: usize) -> Option<&'a LoadedSource> {
    workspace.source(*folder.sources.get(folder.fleet.machines[index].dump?)?)
}

/// One row for each, which leads to its page.
pub fn devices(ui: &mut Ui, workspace: &Workspace, folder: &Folder, index: usize, requests: &mut Requests) {
    let Some(source) = source_of(workspace, folder, index) else { return };
    let (palette, reasons) = (Palette::of(ui), &folder.fleet.machines[index].reasons);
    for (row, at) in source.profile.devices().enumerate().take(MOST_ROWS) {
        striped_row(ui, row + 1, |ui| {
            let chip = if reasons.iter().all(|reason| reason.devices.is_empty()) { 0.0 } else { CHIP_WIDTH };
            let rest = ui.available_width() - chip;
            columns(ui, &[rest * 0.36, chip, rest * 0.64], |ui, column| match column {
                0 => {
                    let name = RichText::new(format!("{}   {}", at.position, compact_marked_name(at)));
                    if ui.add(Button::new(name.color(palette.link)).frame(false).truncate()).clicked() {
                        requests.push(Request::Select(Selection::Device(source.key(at.position))));
                    }
                }
                1 => {
                    let gravest = reasons.iter().find(|reason| reason.devices.contains(&at.position));
                    gravest.into_iter().for_each(|reason| concern_chip(ui, reason.concern));
                }
                _ => {
                    let words = facts(at);
                    ui.weak(shortened(&words, 200));
                }
            })
        });
    }
}

/// What tells the devices of one machine apart, as far as it is known.
fn facts(at: Located) -> String {
    let (record, memory) = (&at.device.properties, Prop::CL_DEVICE_GLOBAL_MEM_SIZE);
    let measured = &at.device.measured;
    let rate = |metric: Metric| Some(amount(measured.rate(metric)?.value, metric.unit()));
    joined([
        rate(Metric::Fp32),
        rate(Metric::MemoryBandwidth),
        at.device.pci_address().map(|address| address.to_string()),
        record.value(memory).and(record.get(memory)).map(|reading| reading.brief(memory)),
        opencl_version(at.device),
        record
            .text(Prop::CL_DRIVER_VERSION)
            .map(|version| format!("driver {}", brief_driver(&printable(version)))),
    ])
}
