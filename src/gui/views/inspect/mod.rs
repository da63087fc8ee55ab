//! The Inspect view. It shows whatever is selected: a device in full, an empty platform, a whole source or
//! the machines of a folder of dumps.

mod device;
mod fleet;
mod images;
mod page;
mod rows;
mod source;
mod speed;

use std::collections::BTreeSet;

use egui::Ui;

use crate::gui::cached::Cached;
use crate::gui::commands::Command;
use crate::gui::requests::Requests;
use crate::gui::widgets::{Widgets, ways_to_open};
use crate::gui::workspace::{DeviceKey, Selection, Workspace};
use page::Page;

#[derive(Default)]
pub struct Inspect {
    /// The titles of the open panels. They stay open when another device is selected.
    open_panels: BTreeSet<String>,
    image_type: Option<u64>,
    page: Cached<(u64, DeviceKey, String), Page>,
    fleet: fleet::FleetPage,
}

impl Inspect {
    pub fn new(open_panels: BTreeSet<String>) -> Self {
        Self { open_panels, ..Self::default() }
    }

    pub fn open_panels(&self) -> &BTreeSet<String> {
        &self.open_panels
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        is_probing: bool,
        query: &str,
        anonymous: &mut bool,
        requests: &mut Requests,
    ) {
        let Some(selection) = workspace.selection() else {
            let advice =
                &format!("Meanwhile you can {} a dump that someone sent you.", ways_to_open(ui.ctx()));
            if !is_probing {
                let advice = "This machine's devices could not be read. You can still open or paste a dump.";
                return ui.empty_state("No devices", advice, |ui| {
                    requests.button(ui, Command::Refresh, Ui::primary_button)
                });
            }
            return ui.empty_state("Looking for OpenCL devices…", advice, |_| {});
        };
        ui.page((selection, query.is_empty()), |ui| match (selection, workspace.selected_source()) {
            (Selection::Folder(id), _) => self.fleet.show(ui, workspace, id, query, anonymous, requests),
            (_, None) => {}
            (Selection::Device(key), Some(source)) => {
                let Some(at) = workspace.device(key) else { return };
                let page = self.page.get((workspace.revision(), key, query.into()), || Page::new(at, query));
                let (open_panels, image_type) = (&mut self.open_panels, &mut self.image_type);
                device::DeviceView { at, source, page, open_panels, image_type, anonymous, requests }
                    .show(ui, query);
            }
            (Selection::Platform(_, index), Some(source)) => {
                source::empty_platform(ui, source, index, requests)
            }
            (Selection::Source(_), Some(source)) => source::overview(ui, source, anonymous, requests),
        });
    }
}
