//! The sidebar. It lists every open device under its source, and is where devices are selected and ticked.

mod drawer;
mod entries;
mod rows;

use egui::{Frame, Id, Margin, Panel, Rect, ScrollArea, Ui, vec2};

use crate::gui::cached::Cached;
use crate::gui::requests::Requests;
use crate::gui::theme::{Palette, SIDEBAR_WIDTH};
use crate::gui::widgets::{Heights, field};
use crate::gui::workspace::{DeviceKey, Selection, Workspace};
use entries::Entry;

/// With more sources than this, a filter is offered.
const FEW_SOURCES: usize = 8;
/// In a narrower window the list is a drawer, which leaves the whole width to the view.
const ROOM_BESIDE_THE_VIEW: f32 = 900.0;

#[derive(Default)]
pub struct Sidebar {
    filter: String,
    entries: Cached<(u64, String), (Vec<Entry>, Heights)>,
    /// The selection that was last scrolled to.
    revealed: Option<Selection>,
    is_drawn_out: bool,
}

impl Sidebar {
    pub fn listed_devices(&self, workspace: &Workspace) -> Vec<DeviceKey> {
        let key = |entry| match entry {
            Entry::Item(entries::Item { selection: Selection::Device(key), .. }) => Some(key),
            _ => None,
        };
        entries::list(workspace, &self.filter).into_iter().filter_map(key).collect()
    }

    /// Selects the listed device that is `step` places from the selected one.
    pub fn select_neighbour(&self, workspace: &mut Workspace, step: isize) {
        let devices = self.listed_devices(workspace);
        let now = devices.iter().position(|key| Some(*key) == workspace.selected_device());
        if let Some(key) = devices.get(now.map_or(0, |index| index.saturating_add_signed(step))) {
            workspace.select(Selection::Device(*key));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, probing: bool, requests: &mut Requests) {
        if ui.available_width() < ROOM_BESIDE_THE_VIEW {
            return self.show_drawer(ui, workspace, probing, requests);
        }
        let frame = Frame::NONE.fill(Palette::of(ui).surface).inner_margin(Margin::symmetric(8, 4));
        let widths = 200.0..=ui.available_width() * 0.28;
        let panel = Panel::left("sidebar").default_size(SIDEBAR_WIDTH).size_range(widths).frame(frame);
        panel.show(ui, |ui| self.list(ui, workspace, probing, requests));
    }

    fn list(&mut self, ui: &mut Ui, workspace: &Workspace, probing: bool, requests: &mut Requests) {
        if workspace.open_sources().nth(FEW_SOURCES).is_some() || !self.filter.is_empty() {
            ui.add_space(6.0);
            let input = field(ui, &mut self.filter, Id::unique("device filter"), false);
            ui.add(input.hint_text("Filter devices")).accessible_name("Filter devices");
        }
        let (entries, heights) = self.entries.get((workspace.revision(), self.filter.clone()), || {
            let entries = entries::list(workspace, &self.filter);
            let height = |entry: &Entry| if let Entry::Item(_) = entry { 46.0 } else { 34.0 };
            let heights = entries.iter().map(height).collect();
            (entries, heights)
        });
        let selection = workspace.selection();
        let is_selected =
            |entry: &Entry| matches!(entry, Entry::Item(item) if Some(item.selection) == selection);
        ScrollArea::vertical().id_salt("devices").auto_shrink(false).show_viewport(ui, |ui, viewport| {
            let (_, all) = ui.allocate_space(vec2(ui.available_width(), heights.total()));
            let place =
                |row| Rect::from_x_y_ranges(all.x_range(), heights.span(row)).translate(vec2(0.0, all.top()));
            if std::mem::replace(&mut self.revealed, selection) != selection
                && let Some(row) = entries.iter().position(is_selected)
            {
                ui.scroll_to_rect(place(row).expand(34.0), None);
            }
            let mut rows = rows::Rows { workspace, probing, requests };
            for row in heights.within(viewport.y_range()) {
                match &entries[row] {
                    Entry::Heading(section, title) => rows.heading(ui, place(row), *section, title),
                    entry @ Entry::Item(item) => rows.item(ui, place(row), item, is_selected(entry)),
                }
            }
        });
    }
}
