//! Keeps copies of unsaved sets while they are edited, and offers them back after a crash.

use std::path::Path;
use std::sync::Arc;

use egui::{Frame, Margin, Ui};

use super::sets::Editor;
use crate::gui::app::App;
use crate::gui::commands::View;
use crate::gui::theme::{PAGE_MARGIN, Palette};
use crate::gui::widgets::Widgets;
use crate::store::recovery::{Held, Recovery};
use crate::tailor::TailoringSet;
use crate::text::{printable, shortened};

#[derive(Default)]
pub struct Rescue {
    recovery: Option<Arc<Recovery>>,
    copied: Vec<TailoringSet>,
    copying: bool,
    offered: Vec<(Held, Vec<TailoringSet>)>,
    /// Folders whose sets the user has taken back or given up. They go once this run's copies are written.
    spent: Vec<Held>,
}

impl Rescue {
    pub fn within(data_folder: Option<&Path>) -> Self {
        Self { recovery: data_folder.map(|folder| Arc::new(Recovery::within(folder))), ..Self::default() }
    }

    pub fn end(&mut self) {
        self.spent.drain(..).for_each(Held::remove);
        self.recovery.iter().for_each(|recovery| recovery.end());
    }
}

impl App {
    pub fn look_for_rescued_sets(&mut self) {
        if let Some(recovery) = self.rescue.recovery.clone() {
            self.jobs.run(move || recovery.abandoned(), |app, found| app.rescue.offered = found);
        }
    }

    pub fn copy_unsaved_sets(&mut self) {
        let rescue = &mut self.rescue;
        let Some(recovery) = rescue.recovery.clone().filter(|_| !rescue.copying) else { return };
        let unsaved = self.tailor.sets.iter().filter(|editor| editor.is_unsaved());
        let sets: Vec<TailoringSet> = unsaved.map(|editor| editor.history.now().to_set()).collect();
        if sets == rescue.copied && rescue.spent.is_empty() {
            return;
        }
        (rescue.copied, rescue.copying) = (sets.clone(), true);
        let spent = std::mem::take(&mut rescue.spent);
        let copy = move || recovery.keep(&sets).map(|()| spent.into_iter().for_each(Held::remove));
        self.jobs.run(copy, |app, copied| {
            app.rescue.copying = false;
            if let Err(error) = copied {
                app.rescue.recovery = None;
                app.notices.fail(format!("Unsaved sets will not survive a crash: {error}"));
            }
        });
    }

    pub fn offer_rescued_sets(&mut self, ui: &mut Ui) {
        if self.rescue.offered.is_empty() {
            return;
        }
        let titles: Vec<String> = self
            .rescue
            .offered
            .iter()
            .flat_map(|(_, sets)| sets)
            .map(|set| format!("“{}”", set.title()))
            .collect();
        let message = format!(
            "clscope ended with unsaved changes to {}.",
            shortened(&printable(&titles.join(", ")), 200)
        );
        let (mut restore, mut discard) = (false, false);
        Frame::NONE.inner_margin(Margin { top: 12, bottom: 0, ..PAGE_MARGIN }).show(ui, |ui| {
            ui.banner(Palette::of(ui).caution, &message, |ui| {
                discard = ui.text_button("Discard them").clicked();
                restore = ui.text_button("Restore them").clicked();
            });
        });
        for (held, sets) in self.rescue.offered.extract_if(.., |_| restore || discard) {
            self.rescue.spent.push(held);
            for set in sets.into_iter().filter(|_| restore) {
                let id = self.tailor.sets.append(Editor::new(set, None));
                self.tailor.sets.turn_to(id);
                self.view = View::Tailor;
            }
        }
    }
}
