//! Messages for the user. The status bar shows the last success, and each failure is a banner above the
//! view until the user dismisses it or moves on.

use egui::{Event, Frame, Margin, Ui};
use lucide_icons::Icon;

use crate::gui::commands::View;
use crate::gui::theme::{PAGE_MARGIN, Palette};
use crate::gui::widgets::Widgets;
use crate::gui::workspace::Selection;
use crate::text::{printable, shortened};

const FAILURES_SHOWN: usize = 3;

#[derive(Default)]
pub struct Notices {
    latest: Option<String>,
    failures: Vec<Failure>,
    page: (View, Option<Selection>),
}

struct Failure {
    message: String,
    /// Whether the user has clicked or typed since it appeared. Until then nothing else can clear it, so
    /// one bad file among several good ones is not missed.
    is_passed: bool,
    /// It still holds wherever the user goes, and so is never passed.
    lasts: bool,
}

impl Notices {
    pub fn latest(&self) -> Option<&str> {
        self.latest.as_deref()
    }

    pub fn tell(&mut self, message: impl AsRef<str>) {
        self.latest = Some(printable(message.as_ref()).into());
        self.clear_passed();
    }

    /// Call it in every frame. Failures do not follow the user to another view or device.
    pub fn follow(&mut self, page: (View, Option<Selection>)) {
        if std::mem::replace(&mut self.page, page) != page {
            self.clear_passed();
        }
    }

    fn clear_passed(&mut self) {
        self.failures.retain(|failure| !failure.is_passed);
    }

    pub fn fail(&mut self, message: impl AsRef<str>) {
        self.add_failure(message.as_ref(), false);
    }

    pub fn fail_for_good(&mut self, message: impl AsRef<str>) {
        self.add_failure(message.as_ref(), true);
    }

    fn add_failure(&mut self, message: &str, lasts: bool) {
        let message = shortened(&printable(message), 600).into_owned();
        self.latest = None;
        self.failures.retain(|earlier| earlier.message != message && !earlier.is_passed);
        self.failures.push(Failure { message, is_passed: false, lasts });
    }

    /// Call it first in every frame, before shortcuts and pastes are taken out of the input.
    pub fn note_input(&mut self, events: &[Event]) {
        let is_action = |event: &Event| {
            matches!(
                event,
                Event::Key { pressed: true, .. }
                    | Event::PointerButton { pressed: true, .. }
                    | Event::Paste(_)
                    | Event::AccessKitActionRequest(_)
            )
        };
        if events.iter().any(is_action) {
            self.failures.iter_mut().for_each(|failure| failure.is_passed = !failure.lasts);
        }
    }

    pub fn show_failures(&mut self, ui: &mut Ui) {
        if self.failures.is_empty() {
            return;
        }
        Frame::NONE.inner_margin(Margin { top: 12, bottom: 0, ..PAGE_MARGIN }).show(ui, |ui| {
            let mut dismissed = None;
            for (index, failure) in self.failures.iter().enumerate().rev().take(FAILURES_SHOWN) {
                ui.banner(Palette::of(ui).bad, &failure.message, |ui| {
                    if ui.icon_button(Icon::X, "Dismiss").clicked() {
                        dismissed = Some(index);
                    }
                });
            }
            if let Some(index) = dismissed {
                self.failures.remove(index);
            }
            let count = self.failures.len();
            if count > FAILURES_SHOWN && ui.text_button(&format!("Dismiss all {count}")).clicked() {
                self.failures.clear();
            }
        });
    }
}
