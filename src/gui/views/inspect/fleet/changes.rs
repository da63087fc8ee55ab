//! What changed since an earlier collection, which is another open folder.

use egui::{Label, RichText, Ui};
use lucide_icons::Icon;

use super::rows::{MOST_CASES, MOST_REASONS, panel_title, rest, widths};
use crate::fleet::{Change, Changes, Fate};
use crate::gui::cached::CachedTask;
use crate::gui::commands::Command;
use crate::gui::export::Subject;
use crate::gui::requests::Requests;
use crate::gui::theme::font;
use crate::gui::widgets::{Chip, Widgets, columns, export_menu, popup_menu, striped_row, surface};
use crate::gui::workspace::{FolderId, Workspace};
use crate::text::shortened;

#[derive(Default)]
pub struct Since {
    earlier: Option<FolderId>,
    changes: CachedTask<FolderId, Changes>,
}

impl Since {
    pub fn menu(&mut self, ui: &mut Ui, workspace: &Workspace, own: FolderId, requests: &mut Requests) {
        popup_menu(&ui.action_button("Changes since…")).show(|ui| {
            for (id, folder) in workspace.folders().filter(|(id, _)| *id != own) {
                if ui.button(format!("Since {}", folder.title)).clicked() {
                    *self = Self { earlier: Some(id), ..Self::default() };
                }
            }
            if workspace.folders().nth(1).is_none() {
                ui.weak("Open the earlier collection too, and then choose it here.");
                requests.button(ui, Command::OpenFolder, |ui, label| ui.button(label));
            }
        });
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        own: FolderId,
        anonymous: &mut bool,
        requests: &mut Requests,
    ) {
        let Some(id) = self.earlier else { return };
        let Some((old, new)) = workspace.folder(id).zip(workspace.folder(own)) else { return };
        let both = || (old.collection.clone(), new.collection.clone());
        let changes = self.changes.get(ui, "Comparing the collections", id, || {
            let (old, new) = both();
            move || Changes::new(&old.roster(), &new.roster())
        });
        surface(ui, 10, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            panel_title(ui, &format!("Changes since {}", old.title), |ui| {
                self.earlier.take_if(|_| ui.icon_button(Icon::X, "Close the changes").clicked());
                ui.push_id("changes", |ui| {
                    export_menu(ui, anonymous, requests, || Subject::FleetChanges(both().0, both().1));
                });
                ui.weak(changes.as_ref().map_or_else(|| "Comparing…".into(), |changes| changes.tally()));
            });
            let Some(changes) = changes else { return };
            let changed = || changes.entries.iter().filter(|entry| entry.fate != Fate::Unchanged);
            for (index, change) in changed().enumerate().take(MOST_CASES) {
                ui.push_id("change", |ui| striped_row(ui, index, |ui| row(ui, change)));
            }
            rest(ui, changed().count(), MOST_CASES);
        });
    }
}

fn row(ui: &mut Ui, change: &Change) {
    columns(ui, &widths(ui), |ui, column| match column {
        0 => drop(
            ui.add(Label::new(RichText::new(shortened(&change.hosts, 200)).font(font::heading())).truncate()),
        ),
        1 => {
            let chip = match change.fate {
                Fate::Lost => Chip::bad,
                Fate::Altered if change.lost_devices => Chip::bad,
                Fate::Altered | Fate::Removed => Chip::caution,
                Fate::Added | Fate::Back => Chip::plain,
                Fate::Unknown | Fate::Unchanged => Chip::muted,
            };
            ui.add(chip(change.fate.word()));
        }
        _ => {
            let more = change.lines.len().checked_sub(MOST_REASONS).filter(|more| *more > 0);
            let lines = change.lines.iter().take(MOST_REASONS).map(|line| shortened(line, 300).into_owned());
            ui.label(lines.chain(more.map(|more| format!("and {more} more"))).collect::<Vec<_>>().join("\n"));
        }
    });
}
