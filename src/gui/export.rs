//! Reports from the window: to a file, or as Markdown to the clipboard.

use std::sync::Arc;

use egui::{PopupCloseBehavior, Rect, Ui};

use super::app::App;
use super::commands::{Request, Requests};
use super::compare::png;
use super::widgets::{Widgets, popup_menu};
use super::workspace::{Devices, Source, SourceId};
use crate::compare::{Changes, Comparison};
use crate::profile::Position;
use crate::report::{self, Format};
use crate::store::file_name;

pub enum Subject {
    Device(Source, Position),
    Machine(Source),
    /// The rows that the table shows.
    Comparison {
        devices: Devices,
        baseline: usize,
        query: String,
        differences_only: bool,
    },
    Changes(Source, Source),
}

pub enum Destination {
    File(Format),
    /// As Markdown, for a bug report.
    Clipboard,
}

/// The Export button and its menu.
pub fn menu(ui: &mut Ui, anonymous: &mut bool, requests: &mut Requests, subject: impl Fn() -> Subject) {
    popup_menu(&ui.action_button("Export…")).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(
        |ui| {
            let mut offer = |ui: &mut Ui, label: &str, destination| {
                if ui.button(label).clicked() {
                    requests.push(Request::Export(subject(), destination));
                    ui.close();
                }
            };
            offer(ui, "Copy as Markdown", Destination::Clipboard);
            ui.separator();
            for format in Format::ALL {
                offer(ui, &format!("{} file…", format.label()), Destination::File(format));
            }
            ui.separator();
            ui.check(anonymous, "Leave out UUIDs and host names");
        },
    );
}

impl Subject {
    fn name(&self, anonymous: bool) -> &str {
        match self {
            Self::Device(source, position) => {
                source.profile.device(*position).map_or("device", |at| at.device.name())
            }
            Self::Machine(_) if anonymous => "machine",
            Self::Machine(source) => &source.title,
            Self::Comparison { .. } => "comparison",
            Self::Changes(..) => "changes",
        }
    }

    /// A file's name is often its host's, so the titles go too.
    fn make_anonymous(&mut self) {
        let sources: Vec<&mut Source> = match self {
            Self::Device(source, _) | Self::Machine(source) => vec![source],
            Self::Comparison { devices, .. } => devices.0.iter_mut().map(|(source, _)| source).collect(),
            Self::Changes(old, new) => vec![old, new],
        };
        let mut seen: Vec<SourceId> = Vec::new();
        for source in sources {
            if !seen.contains(&source.id) {
                seen.push(source.id);
            }
            source.title = format!("source {}", 1 + seen.iter().take_while(|id| **id != source.id).count());
            source.profile = Arc::new(crate::source::anonymous(&source.profile));
        }
    }

    fn report(mut self, format: Format, anonymous: bool) -> String {
        if anonymous {
            self.make_anonymous();
        }
        match self {
            Self::Device(source, position) => {
                source.profile.device(position).map(|at| report::device(at, format)).unwrap_or_default()
            }
            Self::Machine(source) => report::machine(&source.profile, format),
            Self::Comparison { devices, baseline, query, differences_only } => report::comparison(
                &Comparison::new(&devices.labelled(), baseline).filtered(&query, differences_only),
                format,
            ),
            Self::Changes(old, new) => {
                report::changes(&Changes::new((&old.title, &old.profile), (&new.title, &new.profile)), format)
            }
        }
    }
}

impl App {
    pub fn export(&mut self, subject: Subject, destination: Destination) {
        let anonymous = self.anonymous;
        match destination {
            Destination::File(format) => {
                let name = file_name(subject.name(anonymous), format.extension());
                self.save_as("Export a report", name, move || subject.report(format, anonymous).into_bytes());
            }
            Destination::Clipboard => self.jobs.run(
                move || subject.report(Format::Markdown, anonymous),
                move |app, text| {
                    app.copy(
                        if anonymous { "Markdown, without UUIDs and host names" } else { "Markdown" },
                        text,
                    )
                },
            ),
        }
    }

    /// Takes the picture first, before a dialog can cover it.
    pub fn save_picture(&mut self, part: Rect) {
        let (post, part, scale) =
            (self.jobs.post(), part.intersect(self.ctx.content_rect()), self.ctx.pixels_per_point());
        self.ctx.request_screenshot(move |screen| {
            post.send(move |app| {
                app.save_as("Save picture", "chart.png".into(), move || {
                    png(&screen.region(&part, Some(scale)))
                });
            });
        });
    }
}
