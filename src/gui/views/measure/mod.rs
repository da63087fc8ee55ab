//! The Measure view: the selected device's self-tests and figures, and the means to measure this machine's.
//!
//! Nothing here animates. While a device is measured, a frame is drawn only when a step begins or the user
//! does something.

mod curve;
mod heading;
mod invitation;
mod memory_question;
mod method;
mod others;
mod queue;
mod self_tests;
mod tiles;

use std::sync::Arc;

use egui::{Context, Ui};

use crate::catalog::Metric;
use crate::gui::commands::Command;
use crate::gui::host::{self, Workload};
use crate::gui::requests::Requests;
use crate::gui::widgets::Widgets;
use crate::gui::workspace::{DeviceKey, Place, Workspace};
use crate::measure::Effort;
use heading::Heading;
use queue::Queue;

/// In a narrower view the charts go one below the other.
const ROOM_FOR_TWO_CHARTS: f32 = 760.0;

pub struct Measure {
    queue: Queue,
    others: others::Others,
    /// The device whose memory test the user is being asked to confirm.
    question: Option<DeviceKey>,
    shows_method: bool,
}

impl Measure {
    pub fn new(measure: Arc<host::Measure>) -> Self {
        Self { queue: Queue::new(measure), others: Default::default(), question: None, shows_method: false }
    }

    /// What is being measured, and how far that has come.
    pub fn progress(&self) -> Option<(String, f32)> {
        self.queue.progress()
    }

    pub fn start(&mut self, ctx: &Context, workspace: &Workspace, keys: Vec<DeviceKey>, effort: Effort) {
        self.queue.start(ctx, workspace, keys, Workload::Figures(effort));
    }

    pub fn ask_to_test_memory(&mut self, key: DeviceKey) {
        self.question = Some(key);
    }

    pub fn cancel(&self) {
        self.queue.cancel();
    }

    pub fn update(&mut self, ctx: &Context, workspace: &mut Workspace, requests: &mut Requests) {
        self.queue.update(ctx, workspace, requests);
    }

    /// Draws the question before a memory test, if it is open. It is shown above every view.
    pub fn show_question(&mut self, ctx: &Context, workspace: &Workspace) {
        let Some(key) = self.question else { return };
        let answer = workspace.device(key).map_or(Some(false), |at| memory_question::show(ctx, at.device));
        if let Some(agreed) = answer {
            self.question = None;
            if agreed {
                self.queue.start(ctx, workspace, vec![key], Workload::MemoryTest);
            }
            ctx.request_repaint();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, is_probing: bool, requests: &mut Requests) {
        let live_devices = workspace.at(&Place::Live).map_or(0, |live| live.profile.devices().count());
        let is_idle = !is_probing && self.queue.current().is_none();
        let selected = workspace.selected_device();
        let found =
            selected.and_then(|key| Some((key, workspace.source(key.source)?, workspace.device(key)?)));
        let Some((key, source, at)) = found else {
            let advice = "Select a device in the sidebar to measure it, or to see the figures saved with it.";
            return ui.empty_state("No device is selected", advice, |ui| {
                if self.queue.current().is_some() {
                    requests.button(ui, Command::CancelMeasuring, Ui::action_button);
                } else if live_devices > 0 && is_idle {
                    requests.button(ui, Command::MeasureAll, Ui::primary_button);
                }
            });
        };
        let job = self.queue.current().filter(|job| job.key == key && job.workload != Workload::MemoryTest);
        let measured = job.map_or(&at.device.measured, |job| &job.so_far);
        let has_figures = job.is_some() || !measured.figures.is_empty();
        ui.page(key, |ui| {
            let (is_live, queue) = (source.place == Place::Live, &self.queue);
            Heading { at, is_live, is_idle, live_devices, queue }.show(ui, requests);
            self_tests::chips(ui, at.device, measured, job.is_some());
            self_tests::failures(ui, measured);
            let own = others::bar(at, source, measured);
            if has_figures {
                tiles::show(ui, at.device, measured, job);
                let curve = |ui: &mut Ui| {
                    curve::show(ui, at.device, measured.rate(Metric::MemoryLatency), job.is_some())
                };
                if ui.available_width() > ROOM_FOR_TWO_CHARTS {
                    ui.columns_const(|[left, right]| {
                        left.vertical(curve);
                        right.vertical(|ui| self.others.show(ui, workspace, key, own, curve::HEIGHT));
                    });
                } else {
                    curve(ui);
                    self.others.show(ui, workspace, key, own, 0.0);
                }
                method::show(ui, measured, &mut self.shows_method);
            } else {
                invitation::show(ui, at, &source.place, is_idle, requests);
                self.others.show(ui, workspace, key, own, 0.0);
            }
        });
    }
}
