//! The Check view: which programs would take each device, and where a device breaks the specification.

mod programs;
mod specification;

use std::path::PathBuf;

use egui::{Frame, Margin, Ui};

use super::app::{App, Scene};
use super::commands::{Command, View};
use super::theme::PAGE_MARGIN;
use super::widgets::Widgets;
use crate::check::Needs;
use crate::store::file_name;
pub use specification::finding_line;

#[derive(Default)]
pub struct Check {
    shows_specification: bool,
    /// The user's own requirements, and their files.
    pub own: Vec<(Needs, Option<PathBuf>)>,
    programs: programs::Matrix,
    specification: specification::Findings,
}

impl Check {
    pub fn add(&mut self, needs: Needs, path: Option<PathBuf>) {
        self.own.retain(|(_, other)| path.is_none() || *other != path);
        self.own.insert(0, (needs, path));
        self.shows_specification = false;
    }

    pub fn show(&mut self, ui: &mut Ui, mut scene: Scene) {
        Frame::NONE.inner_margin(Margin { bottom: 0, ..PAGE_MARGIN }).show(ui, |ui| {
            let title = if self.shows_specification { "Findings" } else { "Will it run?" };
            let buttons = |ui: &mut Ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                for (specification, label) in [(true, "Specification"), (false, "Programs")] {
                    if ui.tab(self.shows_specification == specification, label).clicked() {
                        self.shows_specification = specification;
                    }
                }
                ui.add_space(12.0);
                scene.requests.button(ui, Command::SaveNeeds, |ui, label| {
                    ui.action_button(label).on_hover_text(
                        "Writes the selected device's figures as a program's needs, to edit and share",
                    )
                });
            };
            ui.title_bar(|ui| drop(ui.title(title)), buttons);
            match self.shows_specification {
                true => self.specification.show(ui, &mut scene),
                false => self.programs.show(ui, &mut self.own, &mut scene),
            }
        });
    }
}

impl App {
    pub fn save_needs_of_selected_device(&mut self) {
        let Some(at) = self.selected_or_complain().and_then(|key| self.workspace.device(key)) else { return };
        let needs = Needs::from_device(at);
        self.ask_new_file(
            "Save a program's needs",
            file_name(&format!("{} needs", needs.title()), "json"),
            |app, path| {
                let json = needs.to_json();
                app.write(
                    path,
                    || json.into_bytes(),
                    |app, path| {
                        app.check.add(needs, Some(path));
                        app.view = View::Check;
                    },
                );
            },
        );
    }
}
