//! "Connect to machines": asks which, collects their profiles in a task, and opens the result.
//!
//! The dialog can be put away while the work goes on. It comes back if there is nothing to open.

mod collection;
mod form;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Context, Ui};

use crate::gui::host::{Collect, Host};
use crate::gui::requests::{Request, Requests};
use crate::gui::widgets::{Widgets, dialog};
use collection::Collection;
use form::Form;

/// How long quitting waits for `ssh` and `srun` to be stopped.
const LONGEST_EXIT: Duration = Duration::from_secs(10);

pub struct Connect {
    collect: Arc<Collect>,
    driver_timeout: Duration,
    is_open: bool,
    form: Form,
    /// The one under way, or the last if it gave nothing.
    collection: Option<Collection>,
}

impl Connect {
    pub fn new(host: &Host) -> Self {
        Self {
            collect: host.collect.clone(),
            driver_timeout: host.driver_timeout,
            is_open: false,
            form: Form::new(host.data_folder.as_deref()),
            collection: None,
        }
    }

    pub fn open(&mut self) {
        (self.is_open, self.form.wants_focus) = (true, true);
    }

    pub fn open_for(&mut self, hosts: String, measure: bool) {
        self.form.ask_again(hosts, measure);
        self.open();
    }

    pub fn set_folder(&mut self, folder: &Path) {
        self.form.set_folder(folder);
    }

    fn under_way(&self) -> Option<&Collection> {
        self.collection.as_ref().filter(|collection| collection.is_pending())
    }

    /// What is being done, and how far it has come.
    pub fn progress(&self) -> Option<(String, f32)> {
        self.under_way().map(|collection| (collection.doing(), collection.tally.fraction()))
    }

    pub fn update(&mut self, requests: &mut Requests) {
        let Some(collection) = &mut self.collection else { return };
        if !collection.update() {
            return;
        }
        let tally = &collection.tally;
        if tally.collected() == 0 {
            self.is_open |= !collection.is_cancelled();
            return;
        }
        requests.push(Request::Open(match &tally.arrivals[..] {
            [only] if tally.expected == Some(1) => only.file.clone(),
            _ => collection.folder.clone(),
        }));
        let mut troubles = tally.troubles();
        troubles.extend(collection.failure.iter().map(ToString::to_string));
        if collection.is_cancelled() {
            troubles.push("The rest was cancelled".into());
        }
        if !troubles.is_empty() {
            requests.fail(format!("Collected {}. {}.", tally.share(tally.collected()), troubles.join(". ")));
        }
        (self.collection, self.is_open) = (None, false);
    }

    pub fn show(&mut self, ctx: &Context, requests: &mut Requests) {
        if self.is_open {
            let shown = dialog(ctx, "Connect to machines", 560.0, |ui| match self.under_way() {
                Some(collection) => Self::show_progress(ui, collection),
                None => self.show_form(ui, requests),
            });
            self.is_open = !shown.inner && !shown.should_close();
        }
    }

    /// Returns whether the dialog should close.
    fn show_progress(ui: &mut Ui, collection: &Collection) -> bool {
        let mut hide = false;
        collection.show_progress(ui);
        ui.button_row(|ui| {
            if ui.add_enabled_ui(!collection.is_cancelled(), |ui| ui.action_button("Cancel")).inner.clicked()
            {
                collection.cancel();
            }
            hide = ui.action_button("Continue in the background").clicked();
        });
        hide
    }

    /// Returns whether the dialog should close.
    fn show_form(&mut self, ui: &mut Ui, requests: &mut Requests) -> bool {
        let (mut start, mut close) = (self.form.show(ui, requests), false);
        if let Some(last) = &self.collection {
            last.show_failure(ui);
        }
        ui.button_row(|ui| {
            start |=
                ui.add_enabled_ui(self.form.is_complete(), |ui| ui.primary_button("Connect")).inner.clicked();
            close = ui.action_button("Close").clicked();
        });
        if start && let Some(job) = self.form.job(self.driver_timeout) {
            self.collection = Some(Collection::start(ui.ctx(), self.collect.clone(), job));
        }
        close
    }

    /// Waits, since the end of the process would leave a job in Slurm's queue.
    pub fn on_exit(&mut self) {
        let Some(collection) = &mut self.collection else { return };
        collection.cancel();
        let started = Instant::now();
        while collection.is_pending() && !collection.update() && started.elapsed() < LONGEST_EXIT {
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}
