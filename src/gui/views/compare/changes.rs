//! The Changes tab. It compares a saved machine with this machine as it is now, or with any other source.

use egui::{Frame, Margin, RichText, Ui};

use crate::compare::{Changes, DeviceChange, Fate};
use crate::gui::cached::CachedTask;
use crate::gui::export::Subject;
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::font;
use crate::gui::widgets::{Chip, Widgets, choice, differences, export_menu, surface};
use crate::gui::workspace::{LoadedSource, Place, Selection, SourceId, Workspace};
use crate::profile::Support;
use crate::text::shortened;

const ADVICE: &str = "\
    Keep this machine in the library. After a driver upgrade, choose that profile here to see what was \
    added, removed or altered.";
const MOST_DEVICES: usize = 100;

#[derive(Default)]
pub struct ChangesView {
    old: Option<SourceId>,
    /// This machine, unless another is chosen.
    new: Option<SourceId>,
    changes: CachedTask<(u64, SourceId, SourceId), Changes>,
}

fn pick_source(ui: &mut Ui, name: &str, none: &str, chosen: &mut Option<SourceId>, workspace: &Workspace) {
    chosen.take_if(|id| workspace.source(*id).is_none());
    ui.weak(name);
    let others =
        workspace.open_sources().filter(|source| source.place != Place::Live).map(|source| source.id);
    let title =
        |id| workspace.source(id).map(|source| shortened(&source.title, 60).into_owned()).unwrap_or_default();
    choice(ui, name, none, chosen, others, title, ui.available_width().min(190.0));
}

impl ChangesView {
    pub fn compare_with_this_machine(&mut self, old: SourceId) {
        (self.old, self.new) = (Some(old), None);
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        anonymous: &mut bool,
        requests: &mut Requests,
    ) {
        let live = workspace.at(&Place::Live);
        if self.old.is_none() {
            let is_saved_machine =
                |it: &&LoadedSource| matches!(it.place, Place::Library(_)) && it.profile.origin.is_live();
            self.old = workspace.sources().filter(is_saved_machine).last().map(|source| source.id);
        }
        let sources = self
            .old
            .and_then(|id| workspace.source(id))
            .zip(self.new.and_then(|id| workspace.source(id)).or(live));
        let pickers = |ui: &mut Ui| {
            pick_source(ui, "Before", "Choose a profile", &mut self.old, workspace);
            ui.add_space(8.0);
            pick_source(ui, "After", "This machine", &mut self.new, workspace);
        };
        ui.title_bar(pickers, |ui| {
            if let Some((old, new)) = sources {
                export_menu(ui, anonymous, requests, || Subject::Changes(old.clone(), new.clone()));
            }
        });
        let Some((old, new)) = sources else {
            return ui.empty_state("Choose a saved profile", ADVICE, |ui| {
                if let Some(live) =
                    live.filter(|_| ui.action_button("Add this machine to the library").clicked())
                {
                    requests.push(Request::AddToLibrary(Selection::Source(live.id)));
                }
            });
        };
        let key = (workspace.revision(), old.id, new.id);
        let changes = self.changes.get(ui, "Looking for changes", key, || {
            let (old, new) = (old.clone(), new.clone());
            move || Changes::new((&old.title, &old.profile), (&new.title, &new.profile))
        });
        let Some(changes) = changes else { return };
        egui::ScrollArea::vertical().id_salt("changes").auto_shrink(false).show(ui, |ui| {
            ui.small_heading(&changes.tally());
            for remark in changes.remarks() {
                ui.weak(remark);
            }
            let (changed, unchanged): (Vec<_>, Vec<_>) =
                changes.devices.iter().partition(|device| device.is_changed());
            for (index, device) in changed.into_iter().chain(unchanged).enumerate().take(MOST_DEVICES) {
                ui.push_id(index, |ui| surface(ui, 10, |ui| show_device(ui, device)));
            }
            if changes.devices.len() > MOST_DEVICES {
                ui.weak(format!(
                    "And {} more devices, which an export lists.",
                    changes.devices.len() - MOST_DEVICES
                ));
            }
            ui.add_space(8.0);
        });
    }
}

fn show_device(ui: &mut Ui, change: &DeviceChange) {
    ui.spacing_mut().item_spacing.y = 0.0;
    Frame::NONE.inner_margin(Margin::symmetric(10, 2)).show(ui, |ui| {
        let status = match change.fate {
            Fate::Added => Chip::answer("added", Support::Yes),
            Fate::Removed => Chip::bad("removed"),
            Fate::Kept { .. } if change.is_changed() => Chip::caution("altered"),
            Fate::Kept { .. } => Chip::plain("unchanged"),
        };
        let name = RichText::new(shortened(&change.device.marked_name(), 200)).font(font::heading());
        ui.title_bar(|ui| drop(ui.add(egui::Label::new(name).truncate())), |ui| drop(ui.add(status)));
        let paired = if let Fate::Kept { paired_by, .. } = change.fate {
            format!(" · paired by {}", paired_by.label())
        } else {
            String::new()
        };
        ui.aside(&format!("{}{paired}", shortened(&change.device.subline, 200)));
        for twin in &change.twins {
            ui.aside(&format!("The same hardware as {} ({})", twin.display_name, twin.subline));
        }
    });
    if !change.differences().is_empty() {
        ui.add_space(6.0);
        differences(ui, change.differences());
    }
}
