//! Says what a memory test will take, and asks whether to start it.

use egui::Context;

use crate::catalog::Prop::*;
use crate::catalog::names::CL_DEVICE_TYPE_CPU;
use crate::gui::widgets::{Widgets, dialog};
use crate::measure::MEMORY_TEST_PERCENT;
use crate::profile::display::bytes;
use crate::profile::{Device, Support};

const COST: &str = "\
    It takes from a few seconds to a few minutes. Meanwhile other programs may run short of memory, and the \
    desktop may stutter. You can cancel at any time, and the measured figures stay.";

/// Gives the answer, once there is one.
pub fn show(ctx: &Context, device: &Device) -> Option<bool> {
    let mut answer = None;
    let shown = dialog(ctx, "Test the memory?", 440.0, |ui| {
        ui.label(what_it_takes(device));
        ui.weak(COST);
        ui.button_row(|ui| {
            let (start, cancel) = (ui.primary_button("Start the test"), ui.action_button("Cancel"));
            answer = (start.clicked() || cancel.clicked()).then_some(start.clicked());
        });
    });
    answer.or(shown.should_close().then_some(false))
}

fn what_it_takes(device: &Device) -> String {
    let record = &device.properties;
    let size = record.int(CL_DEVICE_GLOBAL_MEM_SIZE).filter(|size| *size > 0);
    let amount = size.map(|size| format!(", up to {},", bytes(size / 100 * MEMORY_TEST_PERCENT)));
    let is_processor = record.has_any_flag(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU);
    let shared = match record.is_on(CL_DEVICE_HOST_UNIFIED_MEMORY).or(is_processor) {
        Support::Yes => " That is this machine's main memory, so only a share of what is free is taken.",
        _ => "",
    };
    format!(
        "This fills {MEMORY_TEST_PERCENT} % of the memory of {}{} with patterns, and checks every word.{shared}",
        device.display_name(),
        amount.unwrap_or_default()
    )
}
