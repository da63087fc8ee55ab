//! Keeps copies of unsaved sets on disk while they are edited, and offers the copies that a crashed run
//! left behind.

use std::path::Path;
use std::sync::Arc;

use egui::{Context, Frame, Margin, Ui};

use super::sets::Sets;
use crate::gui::requests::Requests;
use crate::gui::task::{Failure, Task};
use crate::gui::theme::{PAGE_MARGIN, Palette};
use crate::gui::widgets::Widgets;
use crate::store::recovery::{Held, Recovery};
use crate::tailor::TailoringSet;
use crate::text::{printable, shortened};

/// The folders of crashed runs, each with its sets.
type Abandoned = Vec<(Held, Vec<TailoringSet>)>;

#[derive(Default)]
pub struct RecoveryCopies {
    /// `None` if there is no data folder, or it cannot be written to.
    store: Option<Arc<Recovery>>,
    /// The sets that were last sent to be copied.
    copied: Vec<TailoringSet>,
    copying: Task<()>,
    searching: Task<Abandoned>,
    offered: Abandoned,
    /// Folders whose sets the user has restored or discarded. They are removed only after this run's copies
    /// are written, so that a restored set is always on disk somewhere.
    to_remove: Vec<Held>,
}

impl RecoveryCopies {
    /// Starts looking for the copies of crashed runs.
    pub fn new(ctx: &Context, data_folder: Option<&Path>) -> Self {
        let Some(folder) = data_folder else { return Self::default() };
        let store = Arc::new(Recovery::within(folder));
        Self {
            store: Some(store.clone()),
            searching: Task::start(ctx, "Looking for unsaved sets", move |_| Ok(store.abandoned())),
            ..Self::default()
        }
    }

    /// Polls the tasks, and copies the unsaved sets if they have changed.
    pub fn update(&mut self, ctx: &Context, sets: &Sets, requests: &mut Requests) {
        match self.searching.outcome() {
            Some(Ok(found)) => {
                self.offered = found;
                ctx.request_repaint();
            }
            Some(Err(failure)) => requests.fail(failure),
            None => {}
        }
        if let Some(Err(failure)) = self.copying.outcome() {
            // A disk that refused once would bring the same message back with every key.
            self.store.take_if(|_| matches!(failure, Failure::Error(_)));
            requests.fail(failure);
        }
        let Some(store) = self.store.clone().filter(|_| !self.copying.is_pending()) else { return };
        let unsaved = sets.iter().filter(|editor| editor.is_unsaved());
        let unsaved: Vec<TailoringSet> = unsaved.map(|editor| editor.history.now().to_set()).collect();
        if unsaved == self.copied && self.to_remove.is_empty() {
            return;
        }
        self.copied = unsaved.clone();
        let to_remove = std::mem::take(&mut self.to_remove);
        self.copying = Task::start(ctx, "Copying the unsaved sets", move |_| {
            store
                .keep(&unsaved)
                .map_err(|error| format!("Unsaved sets will not survive a crash: {error}"))?;
            to_remove.into_iter().for_each(Held::remove);
            Ok(())
        });
    }

    /// Draws a banner if a crashed run left sets. Gives them once the user asks to restore them.
    pub fn offer(&mut self, ui: &mut Ui) -> Vec<TailoringSet> {
        if self.offered.is_empty() {
            return Vec::new();
        }
        let sets = self.offered.iter().flat_map(|(_, sets)| sets);
        let titles: Vec<String> = sets.map(|set| format!("“{}”", set.title())).collect();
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
        let mut restored = Vec::new();
        for (folder, sets) in self.offered.extract_if(.., |_| restore || discard) {
            self.to_remove.push(folder);
            restored.extend(sets.into_iter().filter(|_| restore));
        }
        restored
    }

    /// For a clean exit, after which there is nothing to recover.
    pub fn remove_all(&mut self) {
        self.to_remove.drain(..).for_each(Held::remove);
        self.store.iter().for_each(|store| store.end());
    }
}
