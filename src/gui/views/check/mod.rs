//! The Check view. It shows which programs would accept each device, and where a device breaks the
//! specification. It holds the needs that the user has opened or made.

mod programs;
mod specification;

use std::path::{Path, PathBuf};

use egui::{Frame, Margin, Ui};

use crate::check::Needs;
use crate::check::query::Query;
use crate::gui::commands::Command;
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::PAGE_MARGIN;
use crate::gui::widgets::Widgets;
use crate::gui::workspace::Workspace;

#[derive(Default)]
pub struct Check {
    shows_specification: bool,
    /// For the needs that were added last, where they are a recording or a saved query.
    query: Option<String>,
    /// The needs that the user opened or made, newest first, each with its file.
    own: Vec<(Needs, Option<PathBuf>)>,
    programs: programs::Matrix,
    specification: specification::Findings,
}

impl Check {
    /// Replaces any needs from the same file.
    pub fn add(&mut self, needs: Needs, path: Option<PathBuf>) {
        self.own.retain(|(_, other)| path.is_none() || *other != path);
        self.query = Query::of_needs(&needs).map(|query| query.to_string());
        self.own.insert(0, (needs, path));
        self.shows_specification = false;
    }

    /// The files of the user's own needs, oldest first.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.own.iter().rev().filter_map(|(_, path)| path.as_deref())
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, requests: &mut Requests) {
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
                requests.button(ui, Command::SaveNeeds, |ui, label| {
                    ui.action_button(label).on_hover_text(
                        "Writes the selected device's figures as a program's needs, to edit and share",
                    )
                });
                if let Some(query) = self.query.as_ref().filter(|_| !self.own.is_empty())
                    && ui.action_button("Ask the Library").on_hover_text(query).clicked()
                {
                    requests.push(Request::AskLibrary(query.clone()));
                }
            };
            ui.title_bar(|ui| drop(ui.title(title)), buttons);
            match self.shows_specification {
                true => self.specification.show(ui, workspace, requests),
                false => self.programs.show(ui, &mut self.own, workspace),
            }
        });
    }
}
