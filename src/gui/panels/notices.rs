//! Messages for the user. The status bar shows the last success, and each failure is a banner above the
//! view until it is dismissed.

use egui::{Frame, Margin, Ui};
use lucide_icons::Icon;

use crate::gui::theme::{PAGE_MARGIN, Palette};
use crate::gui::widgets::Widgets;
use crate::text::{printable, shortened};

const FAILURES_SHOWN: usize = 3;

#[derive(Default)]
pub struct Notices {
    latest: Option<String>,
    failures: Vec<String>,
}

impl Notices {
    pub fn latest(&self) -> Option<&str> {
        self.latest.as_deref()
    }

    pub fn tell(&mut self, message: impl AsRef<str>) {
        self.latest = Some(printable(message.as_ref()).into());
    }

    pub fn fail(&mut self, message: impl AsRef<str>) {
        let message = shortened(&printable(message.as_ref()), 600).into_owned();
        self.latest = None;
        self.failures.retain(|earlier| *earlier != message);
        self.failures.push(message);
    }

    pub fn show_failures(&mut self, ui: &mut Ui) {
        if self.failures.is_empty() {
            return;
        }
        Frame::NONE.inner_margin(Margin { top: 12, bottom: 0, ..PAGE_MARGIN }).show(ui, |ui| {
            let mut dismissed = None;
            for (index, failure) in self.failures.iter().enumerate().rev().take(FAILURES_SHOWN) {
                ui.banner(Palette::of(ui).bad, failure, |ui| {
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
