//! The Compare view. It shows the ticked devices as a table or a chart, or what changed between two sources.

mod changes;
mod chart;
mod compared;
mod options;
mod summary;
mod table;

use std::sync::Arc;

use egui::{Frame, Margin, Ui};
use lucide_icons::Icon;

use crate::gui::cached::CachedTask;
use crate::gui::commands::Command;
use crate::gui::export::Subject;
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::PAGE_MARGIN;
use crate::gui::widgets::{Widgets, export_menu, popup_menu};
use crate::gui::workspace::{DeviceKey, SourceId, Workspace};
use crate::profile::Bound;
use crate::text::counted;
use compared::Compared;
use options::Mode;
pub use options::Options;

#[derive(Default)]
pub struct Compare {
    options: Options,
    compared: CachedTask<(u64, Vec<DeviceKey>, usize, bool), Compared>,
    /// The last comparison was too large, so an export of it would be too.
    is_refused: bool,
    /// Some devices of the last comparison have one name.
    has_namesakes: bool,
    table: table::Table,
    chart: chart::ChartView,
    changes: changes::ChangesView,
}

impl Compare {
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Leaves the Changes tab, which does not show the ticked devices.
    pub fn show_ticked(&mut self) {
        if self.options.mode == Mode::Changes {
            self.options.mode = Mode::Table;
        }
    }

    pub fn show_changes_since(&mut self, old: SourceId) {
        self.options.mode = Mode::Changes;
        self.changes.compare_with_this_machine(old);
    }

    /// The table changes the workspace when its columns are moved or removed.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        query: &str,
        anonymous: &mut bool,
        requests: &mut Requests,
    ) {
        Frame::NONE.inner_margin(Margin { bottom: 0, ..PAGE_MARGIN }).show(ui, |ui| {
            self.heading(ui, workspace, query, anonymous, requests);
            if self.options.mode == Mode::Changes {
                return self.changes.show(ui, workspace, anonymous, requests);
            }
            if workspace.ticked.is_empty() {
                let advice = "Tick any number of devices in the sidebar: live, opened, saved or tailored.";
                return ui.empty_state("Nothing to compare yet", advice, |ui| {
                    requests.button(ui, Command::TickAll, Ui::action_button);
                    requests.button(ui, Command::OpenReference, Ui::action_button);
                });
            }
            let compared = self.compared(ui, workspace);
            self.is_refused = compared.as_ref().is_some_and(|compared| compared.refusal.is_some());
            self.has_namesakes = compared.as_ref().is_some_and(|compared| compared.has_namesakes);
            match (compared, self.options.mode) {
                (None, _) => {}
                (Some(compared), _) if let Some(refusal) = compared.refusal => {
                    ui.empty_state("Too much for one table", &format!("Not compared: {refusal}."), |_| {})
                }
                (Some(compared), Mode::Chart) => self.chart.show(ui, compared, &mut self.options, requests),
                (Some(compared), _) => {
                    self.table.show(ui, compared, &mut self.options, workspace, query, requests)
                }
            }
        });
    }

    fn compared(&mut self, ui: &mut Ui, workspace: &Workspace) -> Option<Arc<Compared>> {
        let (baseline, grouped) = (baseline(workspace), self.options.group_identical);
        let key = (workspace.revision(), workspace.ticked.clone(), baseline, grouped);
        self.compared.get(ui, "Comparing the devices", key, || {
            let devices = workspace.ticked_devices();
            move || Compared::new(devices, baseline, grouped)
        })
    }

    fn heading(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        query: &str,
        anonymous: &mut bool,
        requests: &mut Requests,
    ) {
        let (count, mode) = (workspace.ticked.len(), self.options.mode);
        let is_roomy = ui.available_width() > 760.0;
        let title = match count {
            _ if mode == Mode::Changes => "What changed".into(),
            0 => "Compare".into(),
            _ => counted(count, "device"),
        };
        let Options { group_identical: grouped, differences_only, .. } = self.options;
        let subject = || Subject::Comparison {
            devices: workspace.ticked_devices(),
            baseline: baseline(workspace),
            grouped,
            query: query.into(),
            differences_only,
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
                ui.add_enabled_ui(count > 0, |ui| self.tools(ui, subject, anonymous, requests, is_roomy));
            }
        };
        ui.title_bar(|ui| drop(ui.title(&title)), buttons);
    }

    fn tools(
        &mut self,
        ui: &mut Ui,
        subject: impl Fn() -> Subject,
        anonymous: &mut bool,
        requests: &mut Requests,
        is_roomy: bool,
    ) {
        const FLOOR_HELP: &str = "What all these devices support, as a device that you can save and compare";
        popup_menu(&ui.icon_button(Icon::Ellipsis, "More for this comparison")).show(|ui| {
            if !is_roomy && ui.button("Common floor").on_hover_text(FLOOR_HELP).clicked() {
                requests.push(Request::Merge(Bound::Floor));
            }
            if !is_roomy {
                self.grouping(ui);
            }
            if ui.button("Union").on_hover_text("What at least one of these devices supports").clicked() {
                requests.push(Request::Merge(Bound::Union));
            }
            requests.button(ui, Command::TickNone, |ui, label| ui.button(label));
        });
        if !self.is_refused {
            export_menu(ui, anonymous, requests, subject);
        }
        if is_roomy && ui.action_button("Common floor").on_hover_text(FLOOR_HELP).clicked() {
            requests.push(Request::Merge(Bound::Floor));
        }
        if is_roomy {
            self.grouping(ui);
        }
    }

    fn grouping(&mut self, ui: &mut Ui) {
        if self.has_namesakes || self.options.group_identical {
            let help = "Devices that differ only in their addresses and UUIDs share a column";
            ui.check(&mut self.options.group_identical, "Group identical").on_hover_text(help);
        }
    }
}

fn baseline(workspace: &Workspace) -> usize {
    workspace.ticked.iter().position(|key| Some(*key) == workspace.baseline).unwrap_or(0)
}
