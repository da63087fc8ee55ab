//! The Inspect view: one device in full, or a source's platforms and warnings.

mod device;
mod images;
mod page;
mod rows;
mod source;

use std::collections::BTreeSet;

use egui::Ui;

use super::cached::Cached;
use super::commands::Requests;
use super::widgets::Widgets;
use super::workspace::{DeviceKey, Selection, Workspace};
use crate::catalog::Panel;
use page::Page;

pub struct Inspect {
    /// By title, and the same for every device, so that one panel can be followed from device to device.
    pub open_panels: BTreeSet<String>,
    image_type: Option<u64>,
    page: Cached<(u64, DeviceKey, String), Page>,
}

impl Default for Inspect {
    fn default() -> Self {
        Self { open_panels: [Panel::Memory.title().into()].into(), image_type: None, page: Cached::default() }
    }
}

impl Inspect {
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, query: &str, requests: &mut Requests) {
        let Some((selection, source)) = workspace.selection().zip(workspace.selected_source()) else {
            let advice = "Meanwhile you can open, drop or paste a dump that someone sent you.";
            return ui.empty_state("Looking for OpenCL devices…", advice, |_| {});
        };
        ui.page((selection, query.is_empty()), |ui| match selection {
            Selection::Device(key) => {
                let Some(at) = workspace.device(key) else { return };
                let page = self.page.get((workspace.revision(), key, query.into()), || Page::new(at, query));
                let (open_panels, image_type) = (&mut self.open_panels, &mut self.image_type);
                device::DeviceView { at, source, page, open_panels, image_type, requests }.show(ui, query);
            }
            Selection::Platform(_, index) => source::empty_platform(ui, source, index, requests),
            Selection::Source(_) => source::overview(ui, source, requests),
        });
    }
}
