//! A collection that is under way or has ended, and its list of machines.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Context, Frame, Label, Margin, RichText, ScrollArea, Stroke, Ui, vec2};
use lucide_icons::Icon;

use crate::collect::{Arrival, Event, Job, Machines, Outcome, Tally};
use crate::gui::host::Collect;
use crate::gui::task::{Failure, Task, Update};
use crate::gui::theme::{CONTROL_RADIUS, GAP, Palette, font};
use crate::gui::widgets::Widgets;
use crate::progress::Progress;
use crate::text::{hosts, printable, shortened};

const ROW_HEIGHT: f32 = 22.0;
/// More are not named, since their list would be made in every frame.
const MOST_AWAITED: usize = 64;
/// Half a row shows that there is more.
const MOST_ROWS: f32 = 8.5;
/// Few enough for the smallest window.
const MOST_ROWS_UNDER_FORM: f32 = 4.5;

pub struct Collection {
    task: Task<(), Event>,
    /// Not the task's own, whose cancelling would end it at once, while files may still be on their way.
    stop: Arc<Progress>,
    pub folder: PathBuf,
    pub tally: Tally,
    /// The hosts that have not answered, where they are known beforehand.
    awaited: HashSet<String>,
    /// It sets the width of the first column.
    longest_host: String,
    /// The last line from `srun`.
    note: Option<String>,
    pub failure: Option<Failure>,
}

impl Collection {
    pub fn start(ctx: &Context, collect: Arc<Collect>, job: Job) -> Self {
        let (stop, folder) = (Arc::new(Progress::default()), job.folder.clone());
        let awaited = match &job.machines {
            Machines::Ssh { hosts, .. } => hosts.names().iter().cloned().collect(),
            Machines::Slurm { .. } => HashSet::new(),
        };
        let stopped = stop.clone();
        let task = Task::start(ctx, "Collecting", move |reporter| {
            collect(&job, &stopped, &mut |event| reporter.send(event))
        });
        Self {
            task,
            stop,
            folder,
            tally: Tally::default(),
            awaited,
            longest_host: String::new(),
            note: None,
            failure: None,
        }
    }

    pub fn is_pending(&self) -> bool {
        self.task.is_pending()
    }

    pub fn cancel(&self) {
        self.stop.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.stop.check().is_err()
    }

    /// Returns whether it has just ended.
    pub fn update(&mut self) -> bool {
        while let Some(update) = self.task.poll() {
            match update {
                Update::Partial(Event::Expecting(count)) => {
                    (self.tally.expected, self.note) = (Some(count), None)
                }
                Update::Partial(Event::Note(note)) => self.note = Some(note),
                Update::Partial(Event::Arrived(arrival)) => self.list(arrival),
                Update::Done(()) => return true,
                Update::Failed(failure) => {
                    self.failure = Some(failure);
                    return true;
                }
            }
        }
        false
    }

    /// Failures come first, where they stay in sight.
    fn list(&mut self, new: Arrival) {
        self.awaited.remove(&new.host);
        if new.host.len() > self.longest_host.len() {
            self.longest_host.clone_from(&new.host);
        }
        let is_before = |other: &Arrival| {
            let rank = |it: &Arrival| (it.outcome.is_collected(), is_sound(&it.outcome));
            let by_outcome = rank(other).cmp(&rank(&new));
            by_outcome.then_with(|| hosts::order(&other.host, &new.host)).is_lt()
        };
        let place = self.tally.arrivals.partition_point(is_before);
        self.tally.arrivals.insert(place, new);
    }

    pub fn doing(&self) -> String {
        match self.tally.expected {
            _ if self.is_cancelled() => "Stopping".into(),
            None => "Waiting for the machines".into(),
            Some(_) => format!("Heard from {}", self.tally.share(self.tally.arrivals.len())),
        }
    }

    pub fn show_progress(&self, ui: &mut Ui) {
        let awaited = (1..=MOST_AWAITED)
            .contains(&self.awaited.len())
            .then(|| format!("Waiting for {}", hosts::fold(self.awaited.iter().map(String::as_str))));
        ui.horizontal(|ui| {
            ui.label(format!("{}…", self.doing()));
            awaited.map(|words| ui.add(Label::new(RichText::new(words).weak()).truncate()));
        });
        ui.still_progress_bar(self.tally.fraction(), ui.available_width());
        if let Some(note) = &self.note {
            ui.aside(&printable(note));
        }
        // As high as it will get, so that Cancel stays under the pointer.
        self.show_machines(ui, self.tally.expected.unwrap_or_default(), MOST_ROWS);
        ui.aside("Each result is saved as it arrives, and stays if you cancel.");
    }

    /// Why there is nothing to open.
    pub fn show_failure(&self, ui: &mut Ui) {
        match &self.failure {
            Some(failure) => {
                let message = format!("Nothing was collected: {failure}");
                ui.banner(Palette::of(ui).bad, &shortened(&printable(&message), 600), |_| {});
            }
            None if self.tally.arrivals.is_empty() => {}
            None => {
                ui.add_space(GAP / 2.0);
                ui.colored_label(Palette::of(ui).bad.text, "Nothing was collected");
                self.show_machines(ui, self.tally.arrivals.len(), MOST_ROWS_UNDER_FORM);
            }
        }
    }

    fn show_machines(&self, ui: &mut Ui, room_for: usize, most_rows: f32) {
        if room_for == 0 {
            return;
        }
        let (arrivals, height) = (&self.tally.arrivals, (room_for as f32).min(most_rows) * ROW_HEIGHT);
        let palette = Palette::of(ui);
        let longest = ui.painter().layout_no_wrap(self.longest_host.clone(), font::BODY, palette.text);
        let host_width = (longest.size().x + GAP).min(ui.available_width() / 3.0);
        let well = Frame::NONE.fill(palette.field).stroke(Stroke::new(1.0, palette.line));
        well.corner_radius(CONTROL_RADIUS).inner_margin(Margin::symmetric(9, 5)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.spacing_mut().interact_size.y = ROW_HEIGHT;
            ui.spacing_mut().scroll.floating_allocated_width = GAP;
            let area = ScrollArea::vertical().auto_shrink(false);
            area.max_height(height).min_scrolled_height(height).show_rows(
                ui,
                ROW_HEIGHT,
                arrivals.len(),
                |ui, rows| {
                    arrivals[rows]
                        .iter()
                        .for_each(|arrival| _ = ui.horizontal(|ui| show_machine(ui, arrival, host_width)));
                },
            );
        });
    }
}

impl Drop for Collection {
    fn drop(&mut self) {
        self.cancel();
    }
}

fn is_sound(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Collected { devices: 1.., lacks_clscope: false, fails_a_test: false })
}

fn show_machine(ui: &mut Ui, Arrival { host, outcome, .. }: &Arrival, host_width: f32) {
    let palette = Palette::of(ui);
    let (icon, tint) = match outcome {
        _ if is_sound(outcome) => (Icon::Check, palette.good),
        Outcome::Collected { .. } => (Icon::TriangleAlert, palette.caution),
        Outcome::Failed { .. } | Outcome::NotSaved(_) => (Icon::X, palette.bad),
    };
    ui.label(RichText::new(char::from(icon)).font(font::icon()).color(tint.text));
    ui.allocate_ui(vec2(host_width, ROW_HEIGHT), |ui| {
        ui.set_min_width(host_width);
        ui.add(Label::new(printable(host)).truncate());
    });
    ui.add(Label::new(RichText::new(printable(&outcome.to_string())).weak()).truncate());
}
