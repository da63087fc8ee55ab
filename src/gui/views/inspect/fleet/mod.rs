//! Draws the page of a folder of dumps: a grid of its machines, the odd ones with their reasons, and the groups.

mod changes;
mod grid;
mod machine;
mod rows;

use std::collections::HashSet;

use egui::{Button, Label, Margin, RichText, Sides, TextWrapMode, Ui};

use crate::fleet::Fleet;
use crate::gui::cached::Cached;
use crate::gui::commands::{Command, View};
use crate::gui::export::Subject;
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{CONTROL_HEIGHT, Palette};
use crate::gui::widgets::{Card, Widgets, columns, export_menu, striped_row, surface};
use crate::gui::workspace::{Folder, FolderId, Workspace};
use crate::report::fleet::subtitle;
use crate::text::{contains_ignoring_case, counted, hosts, joined, shortened};
use rows::{MOST_CASES, MOST_REASONS, concern_chip, host_button, panel_title, rest, widths};

const MOST_GROUPS: usize = 60;
const MOST_PASSED_OVER: usize = 20;

#[derive(Default)]
pub struct FleetPage {
    /// The folder that the rest is about.
    folder: Option<FolderId>,
    /// An index into its machines.
    chosen: Option<usize>,
    /// The chosen machine's panel is to be scrolled to.
    reveal: bool,
    /// The search that last chose a machine.
    query: String,
    open_groups: HashSet<usize>,
    since: changes::Since,
    /// What takes a pass over all the machines: the title, the line below it and the grid's plan.
    outline: Cached<FolderId, (String, String, grid::Plan)>,
}

impl FleetPage {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        id: FolderId,
        query: &str,
        anonymous: &mut bool,
        requests: &mut Requests,
    ) {
        let Some(folder) = workspace.folder(id) else { return };
        if self.folder != Some(id) {
            *self = Self { folder: Some(id), ..Self::default() };
        }
        let fleet = &folder.fleet;
        if self.query != query {
            self.query = query.into();
            (self.chosen, self.reveal) = (host_named(fleet, query.trim()), true);
        }
        let (title, subtitle, plan) = self.outline.get(id, || {
            let hosts = fleet.title();
            let from = hosts.is_some().then(|| format!("from {}", folder.title));
            (
                hosts.unwrap_or_else(|| folder.title.clone()),
                joined([Some(subtitle(fleet)), from]),
                grid::Plan::of(fleet),
            )
        });
        ui.title_bar(
            |ui| drop(ui.title(title)),
            |ui| {
                if ui.action_button("Close").clicked() {
                    requests.push(Request::CloseFolder(id));
                }
                let again = |measure| Request::CollectAgain {
                    hosts: hosts::fold(fleet.machines.iter().map(|machine| machine.host.as_str())),
                    measure,
                };
                if ui.primary_button("Collect again…").clicked() {
                    requests.push(again(false));
                }
                export_menu(ui, anonymous, requests, || Subject::Fleet(folder.collection.clone()));
                if ui.action_button("Measure all…").clicked() {
                    requests.push(again(true));
                }
            },
        );
        Sides::new().height(CONTROL_HEIGHT).shrink_left().wrap().show(
            ui,
            |ui| drop(ui.weak(subtitle)),
            |ui| {
                self.since.menu(ui, workspace, id, requests);
                if folder.clusters.len() > 1 && ui.action_button("Compare the groups").clicked() {
                    requests.push(Command::TickNone);
                    for cluster in &folder.clusters {
                        requests.push(Request::Tick(folder.representative(cluster), true));
                    }
                    requests.push(Command::Show(View::Compare));
                }
            },
        );
        if let Some(clicked) = surface(ui, 14, |ui| plan.show(ui, fleet, self.chosen)) {
            self.chosen = Some(clicked).filter(|_| self.chosen != Some(clicked));
        }
        if let Some(index) = self.chosen {
            let reveal = std::mem::take(&mut self.reveal);
            self.chosen.take_if(|_| !machine::panel(ui, workspace, folder, index, reveal, requests));
        }
        self.since.show(ui, workspace, id, anonymous, requests);
        if !fleet.cases.is_empty() {
            surface(ui, 10, |ui| self.attention(ui, fleet, requests));
        }
        self.groups(ui, workspace, folder, requests);
        passed_over(ui, fleet);
    }

    fn attention(&mut self, ui: &mut Ui, fleet: &Fleet, requests: &mut Requests) {
        ui.spacing_mut().item_spacing.y = 0.0;
        panel_title(ui, "Needs attention", |_| {});
        for (index, case) in fleet.cases.iter().enumerate().take(MOST_CASES) {
            let reasons = fleet.reasons(case);
            striped_row(ui, index, |ui| {
                ui.spacing_mut().item_spacing.y = 4.0;
                for (line, reason) in reasons.iter().enumerate().take(MOST_REASONS) {
                    ui.push_id(line, |ui| {
                        columns(ui, &widths(ui), |ui, column| match column {
                            0 if line == 0 && host_button(ui, &case.hosts).clicked() => {
                                (self.chosen, self.reveal) = (Some(case.members[0]), true);
                            }
                            0 => {}
                            1 => concern_chip(ui, reason.concern),
                            _ => {
                                ui.label(&reason.text);
                                if line + 1 == MOST_REASONS && reasons.len() > MOST_REASONS {
                                    ui.weak(format!("and {} more", reasons.len() - MOST_REASONS));
                                }
                                // A long host list is cut, so it is counted and can be copied.
                                if line == 0 && case.members.len() > 1 {
                                    let label = format!("Copy the {} hosts", case.members.len());
                                    let link = RichText::new(label).color(Palette::of(ui).link);
                                    ui.add_space(6.0);
                                    if ui
                                        .add(Button::new(link).frame(false).wrap_mode(TextWrapMode::Extend))
                                        .clicked()
                                    {
                                        requests.push(Request::Copy("the host list", case.hosts.clone()));
                                    }
                                }
                            }
                        })
                    });
                }
            });
        }
        rest(ui, fleet.cases.len(), MOST_CASES);
    }

    fn groups(&mut self, ui: &mut Ui, workspace: &Workspace, folder: &Folder, requests: &mut Requests) {
        let groups = &folder.fleet.groups;
        for (index, group) in groups.iter().enumerate().take(MOST_GROUPS) {
            let summary = format!("{} · {}", counted(group.members.len(), "machine"), group.description);
            let open = self.open_groups.contains(&index);
            let card = Card { title: &shortened(&group.hosts, 48), summary: &summary, caveat: None, open };
            let body = |ui: &mut Ui| {
                panel_title(ui, &format!("On {}", folder.fleet.machines[group.members[0]].host), |ui| {
                    if ui.text_button("Copy the host list").clicked() {
                        requests.push(Request::Copy("the host list", group.hosts.clone()));
                    }
                });
                machine::devices(ui, workspace, folder, group.members[0], requests);
            };
            let header = ui.push_id(("group", index), |ui| card.show(ui, |_| {}, body)).inner;
            if header.clicked() && !self.open_groups.remove(&index) {
                self.open_groups.insert(index);
            }
        }
        rest(ui, groups.len(), MOST_GROUPS);
    }
}

/// The machine of that name, or else the first whose name has it.
fn host_named(fleet: &Fleet, typed: &str) -> Option<usize> {
    let hosts = || fleet.machines.iter().map(|machine| &machine.host).filter(|_| !typed.is_empty());
    let exact = hosts().position(|host| host.eq_ignore_ascii_case(typed));
    exact.or_else(|| hosts().position(|host| contains_ignoring_case(host, typed)))
}

fn passed_over(ui: &mut Ui, fleet: &Fleet) {
    if fleet.passed_over.is_empty() {
        return;
    }
    surface(ui, Margin::symmetric(20, 12), |ui| {
        ui.small_heading(&format!("{} passed over", counted(fleet.passed_over.len(), "file")));
        for why in fleet.passed_over.iter().take(MOST_PASSED_OVER) {
            ui.add(Label::new(RichText::new(why).weak()).truncate());
        }
    });
}
