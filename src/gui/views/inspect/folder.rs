//! Draws the page of a folder of dumps. It lists the groups of identical devices, with the odd ones first.

use egui::{Button, Frame, Label, Margin, RichText, Ui};

use crate::compare::Cluster;
use crate::gui::commands::{Command, View};
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{Palette, font};
use crate::gui::widgets::{Chip, Widgets, differences, surface};
use crate::gui::workspace::{Folder, FolderId, Selection, Workspace};
use crate::report::overview::byline;
use crate::text::{counted, printable, shortened};

const MOST_GROUPS: usize = 60;
const MOST_MEMBERS: usize = 40;
const MOST_SKIPPED: usize = 20;

pub fn show(ui: &mut Ui, workspace: &Workspace, id: FolderId, requests: &mut Requests) {
    let Some(folder) = workspace.folder(id) else { return };
    ui.title_bar(
        |ui| drop(ui.title(&folder.title)),
        |ui| {
            if ui.action_button("Close").clicked() {
                requests.push(Request::CloseFolder(id));
            }
            if ui.action_button("Compare the groups").clicked() {
                requests.push(Command::TickNone);
                folder
                    .clusters
                    .iter()
                    .for_each(|cluster| requests.push(Request::Tick(folder.representative(cluster), true)));
                requests.push(Command::Show(View::Compare));
            }
        },
    );
    ui.add_space(-6.0);
    let odd: usize = folder.clusters.iter().filter(|it| it.odd.is_some()).map(|it| it.members.len()).sum();
    let counts = [
        (folder.sources.len(), "dump"),
        (folder.devices.len(), "device"),
        (folder.clusters.len(), "group"),
        (odd, "odd one"),
    ];
    ui.weak(counts.map(|(count, noun)| counted(count, noun)).join(" · "));
    for (index, cluster) in folder.odd_ones_first().take(MOST_GROUPS).enumerate() {
        ui.push_id(index, |ui| surface(ui, 10, |ui| group(ui, workspace, folder, cluster, requests)));
    }
    if folder.clusters.len() > MOST_GROUPS {
        ui.weak(format!("The sidebar lists the other {} groups.", folder.clusters.len() - MOST_GROUPS));
    }
    if !folder.skipped.is_empty() {
        surface(ui, Margin::symmetric(20, 12), |ui| {
            ui.small_heading(&format!("{} passed over", counted(folder.skipped.len(), "file")));
            for why in folder.skipped.iter().take(MOST_SKIPPED) {
                ui.add(Label::new(RichText::new(printable(why)).weak()).truncate());
            }
        });
    }
}

fn group(ui: &mut Ui, workspace: &Workspace, folder: &Folder, cluster: &Cluster, requests: &mut Requests) {
    let Some(at) = workspace.device(folder.representative(cluster)) else { return };
    ui.spacing_mut().item_spacing.y = 0.0;
    Frame::NONE.inner_margin(Margin::symmetric(10, 2)).show(ui, |ui| {
        let name = |ui: &mut Ui| {
            at.marks().into_iter().for_each(|mark| drop(ui.add(Chip::caution(mark.word()))));
            ui.add(Label::new(RichText::new(at.device.display_name()).font(font::heading())).truncate());
        };
        ui.title_bar(name, |ui| {
            ui.weak(counted(cluster.members.len(), "device"));
            if let Some(odd) = &cluster.odd {
                ui.add(Chip::caution(&format!(
                    "differs from the other {}",
                    folder.clusters[odd.usual].members.len()
                )));
            }
        });
        ui.aside(&shortened(&byline(at), 300));
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 14.0;
            for key in cluster.members.iter().take(MOST_MEMBERS).map(|member| folder.devices[*member]) {
                let Some(source) = workspace.source(key.source) else { continue };
                let has_several = source.profile.devices().nth(1).is_some();
                let name = if has_several {
                    format!("{} (device {})", source.title, key.position)
                } else {
                    source.title.clone()
                };
                let text = RichText::new(name).color(Palette::of(ui).link);
                if ui.add(Button::new(text).frame(false).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                    requests.push(Request::Select(Selection::Device(key)));
                }
            }
            if cluster.members.len() > MOST_MEMBERS {
                ui.weak(format!(
                    "and {} more, which the sidebar's filter finds",
                    cluster.members.len() - MOST_MEMBERS
                ));
            }
        });
    });
    if let Some(odd) = &cluster.odd {
        ui.add_space(6.0);
        differences(ui, &odd.differences);
    }
}
