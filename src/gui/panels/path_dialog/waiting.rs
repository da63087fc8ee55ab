//! What the window shows while the system's dialog is asked.
//!
//! The system does not say whether its dialog opened, but one that opens takes the keyboard. So the window is
//! only dimmed, until it has kept the keyboard for a while or is clicked. Then it offers its own chooser, since a
//! desktop's dialog service can hang for good.

use egui::{Context, Event, Key, Modifiers, Ui};

use crate::gui::host::PathAnswer;
use crate::gui::widgets::{Widgets, dialog, dimmed};

/// In seconds. A dialog service that has to be started first takes about one.
const TIME_TO_OPEN: f64 = 2.0;

#[derive(Default)]
pub struct Waiting {
    /// By egui's clock. `None` while another window has the keyboard.
    focused_since: Option<f64>,
    has_lost_focus: bool,
    offers_way_out: bool,
}

impl Waiting {
    /// If so, an empty answer is the system giving up, and not the user cancelling.
    pub fn no_dialog_came(&self) -> bool {
        self.offers_way_out && !self.has_lost_focus
    }

    pub fn show(&mut self, ctx: &Context, title: &str) -> Option<PathAnswer> {
        self.follow_focus(ctx);
        let answer = if self.offers_way_out {
            dialog(ctx, title, 420.0, way_out).inner
        } else {
            self.offers_way_out = dimmed(ctx, title).clicked();
            None
        };
        // A click beside the message does not cancel: what is then chosen in the system's dialog would be lost.
        let escaped = ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        answer.or(escaped.then_some(PathAnswer::Cancelled))
    }

    fn follow_focus(&mut self, ctx: &Context) {
        let (now, is_focused) = ctx.input(|input| (input.time, input.focused));
        if ctx.input(|input| input.events.contains(&Event::WindowFocused(false))) {
            *self = Self { has_lost_focus: true, ..Self::default() };
        }
        self.focused_since = is_focused.then(|| self.focused_since.unwrap_or(now));
        match self.focused_since.map(|since| since + TIME_TO_OPEN - now) {
            Some(left) if left > 0.0 => ctx.request_repaint_after_secs(left as f32),
            Some(_) => self.offers_way_out = true,
            None => {}
        }
    }
}

fn way_out(ui: &mut Ui) -> Option<PathAnswer> {
    let mut answer = None;
    ui.weak("No file dialog in sight? It may be behind another window. You can also choose the path here.");
    ui.button_row(|ui| {
        if ui.action_button("Choose here").clicked() {
            answer = Some(PathAnswer::NoDialog);
        }
        if ui.action_button("Cancel").clicked() {
            answer = Some(PathAnswer::Cancelled);
        }
    });
    answer
}
