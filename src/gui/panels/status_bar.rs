//! The line along the bottom. Its left counts what is open, and its right says what is under way or what
//! just happened.

use egui::{Button, Frame, Label, Margin, Panel, RichText, Sides, Ui};

use crate::gui::commands::{Command, View};
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{Palette, font};
use crate::gui::widgets::{Widgets, in_drawing_order};
use crate::gui::workspace::{Selection, Workspace};
use crate::text::{counted, printable, shortened};

const HEIGHT: f32 = 28.0;

pub struct StatusBar<'a> {
    pub workspace: &'a Workspace,
    /// How many of the library's files cannot be read.
    pub damaged_files: usize,
    /// The title of what is being opened, and its progress.
    pub reading: Option<(&'a str, f32)>,
    /// What is being measured or collected, and its progress.
    pub working: Option<(String, f32)>,
    pub probing: bool,
    pub notice: Option<&'a str>,
}

impl StatusBar<'_> {
    pub fn show(self, ui: &mut Ui, requests: &mut Requests) {
        let frame = Frame::NONE.fill(Palette::of(ui).surface).inner_margin(Margin::symmetric(14, 0));
        Panel::bottom("status bar").exact_size(HEIGHT).resizable(false).frame(frame).show(ui, |ui| {
            let sides = Sides::new().height(HEIGHT).shrink_right().truncate();
            sides.show(ui, |ui| self.contents(ui, requests), |ui| self.activity(ui));
        });
    }

    fn contents(&self, ui: &mut Ui, requests: &mut Requests) {
        let devices = self.workspace.open_sources().map(|source| source.profile.devices().count()).sum();
        ui.aside(&counted(devices, "device"));
        let mut caution = |text: String| {
            let text = RichText::new(text).font(font::SMALL).color(Palette::of(ui).caution.text);
            ui.add(Button::new(text).frame(false)).clicked()
        };
        if let Some(source) = self.workspace.selected_source().filter(|it| !it.profile.warnings.is_empty()) {
            let warnings = counted(source.profile.warnings.len(), "warning");
            if caution(format!("{warnings} from {}", shortened(&source.title, 40))) {
                requests.push(Request::Select(Selection::Source(source.id)));
                requests.push(Command::Show(View::Inspect));
            }
        }
        let damaged = self.damaged_files;
        if damaged > 0 && caution(format!("{} in the library", counted(damaged, "damaged file"))) {
            requests.push(Command::Show(View::Library));
        }
    }

    fn activity(&self, ui: &mut Ui) {
        if let Some((title, progress)) = self.reading {
            ui.progress_bar(progress, 140.0);
            ui.aside(&format!("Reading {}…", printable(title)));
        } else if let Some((doing, progress)) = &self.working {
            ui.still_progress_bar(*progress, 140.0);
            ui.aside(&format!("{doing}…"));
        } else if self.probing {
            ui.aside("Asking the drivers…");
        } else if let Some(notice) = self.notice {
            ui.add(Label::new(RichText::new(in_drawing_order(notice)).font(font::SMALL)).truncate());
        }
    }
}
