//! The Compare view: the ticked devices as a table or a chart, and what changed on a machine.

mod changes;
mod chart;
mod table;

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Frame, Margin, Ui};
use lucide_icons::Icon;
use serde::{Deserialize, Serialize};

use super::app::Scene;
use super::cached::Background;
use super::commands::{Command, Request};
use super::export::{self, Subject};
use super::theme::PAGE_MARGIN;
use super::widgets::{Widgets, popup_menu};
use super::workspace::{DeviceKey, SourceId, Workspace};
use crate::catalog::{HEADLINE, Prop};
use crate::compare::Comparison;
use crate::json::Extra;
use crate::profile::Bound;
use crate::text::counted;
pub use changes::differences;
pub use chart::png;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Chart,
    Changes,
    #[default]
    #[serde(other)]
    Table,
}

/// The part of the view's state that outlives the window.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub mode: Mode,
    pub differences_only: bool,
    /// By title.
    pub closed_groups: BTreeSet<String>,
    /// Registry names, so that those of a later version are kept.
    pub charted: Vec<String>,
    pub log_scale: bool,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Default for Options {
    fn default() -> Self {
        let charted = HEADLINE
            .iter()
            .chain(&[Prop::CL_DEVICE_MAX_MEM_ALLOC_SIZE])
            .map(|prop| prop.name.into())
            .collect();
        let (closed_groups, extra) = Default::default();
        Self { mode: Mode::Table, differences_only: false, closed_groups, charted, log_scale: true, extra }
    }
}

/// A comparison, and the devices behind its columns.
pub struct Compared {
    keys: Vec<DeviceKey>,
    comparison: Comparison,
}

#[derive(Default)]
pub struct Compare {
    pub options: Options,
    compared: Background<(u64, Vec<DeviceKey>, usize), Compared>,
    table: table::Table,
    changes: changes::ChangesView,
}

impl Compare {
    pub fn show_changes_since(&mut self, old: SourceId) {
        self.options.mode = Mode::Changes;
        (self.changes.old, self.changes.new) = (Some(old), None);
    }

    pub fn show(&mut self, ui: &mut Ui, mut scene: Scene) {
        Frame::NONE.inner_margin(Margin { bottom: 0, ..PAGE_MARGIN }).show(ui, |ui| {
            self.heading(ui, &mut scene);
            if self.options.mode == Mode::Changes {
                return self.changes.show(ui, &mut scene);
            }
            if scene.workspace.ticked.is_empty() {
                let advice = "Tick any number of devices in the sidebar: live, opened, saved or tailored.";
                return ui.empty_state("Nothing to compare yet", advice, |ui| {
                    scene.requests.button(ui, Command::TickAll, Ui::action_button);
                });
            }
            match (self.compared(&mut scene), self.options.mode) {
                (None, _) => {}
                (Some(compared), Mode::Chart) => {
                    chart::show(ui, &compared.comparison, &mut self.options, scene.requests)
                }
                (Some(compared), _) => self.table.show(ui, compared, &mut self.options, &mut scene),
            }
        });
    }

    fn compared(&mut self, scene: &mut Scene) -> Option<Arc<Compared>> {
        let workspace = &*scene.workspace;
        let baseline = baseline(workspace);
        self.compared.get(scene.jobs, (workspace.revision(), workspace.ticked.clone(), baseline), || {
            let (keys, devices) = (workspace.ticked.clone(), workspace.ticked_devices());
            move || Compared { keys, comparison: Comparison::new(&devices.labelled(), baseline) }
        })
    }

    fn heading(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let (count, mode) = (scene.workspace.ticked.len(), self.options.mode);
        let is_roomy = ui.available_width() > 760.0;
        let title = match count {
            _ if mode == Mode::Changes => "What changed".into(),
            0 => "Compare".into(),
            _ => counted(count, "device"),
        };
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;

            for (mode, label) in [(Mode::Changes, "Changes"), (Mode::Chart, "Chart"), (Mode::Table, "Table")]
            {
                if ui.tab(self.options.mode == mode, label).clicked() {
                    self.options.mode = mode;
                }
            }
            if mode != Mode::Changes {
                ui.add_space(12.0);
                ui.add_enabled_ui(count > 0, |ui| self.tools(ui, scene, is_roomy));
            }
        };
        ui.title_bar(|ui| drop(ui.title(&title)), buttons);
    }

    fn tools(&self, ui: &mut Ui, scene: &mut Scene, is_roomy: bool) {
        const FLOOR_HELP: &str = "What all these devices support, as a device that you can save and compare";
        popup_menu(&ui.icon_button(Icon::Ellipsis, "More for this comparison")).show(|ui| {
            if !is_roomy && ui.button("Common floor").on_hover_text(FLOOR_HELP).clicked() {
                scene.requests.push(Request::Merge(Bound::Floor));
            }
            if ui.button("Union").on_hover_text("What at least one of these devices supports").clicked() {
                scene.requests.push(Request::Merge(Bound::Union));
            }
            scene.requests.button(ui, Command::TickNone, |ui, label| ui.button(label));
        });
        export::menu(ui, scene.anonymous, scene.requests, || Subject::Comparison {
            devices: scene.workspace.ticked_devices(),
            baseline: baseline(scene.workspace),
            query: scene.query.into(),
            differences_only: self.options.differences_only,
        });
        if is_roomy && ui.action_button("Common floor").on_hover_text(FLOOR_HELP).clicked() {
            scene.requests.push(Request::Merge(Bound::Floor));
        }
    }
}

fn baseline(workspace: &Workspace) -> usize {
    workspace.ticked.iter().position(|key| Some(*key) == workspace.baseline).unwrap_or(0)
}
