//! What stands around the Library's table: the title with its buttons, the notes on the library's files, and
//! the line about its folder.

use std::path::PathBuf;

use egui::{Label, RichText, Sides, Ui};

use super::folder::LibraryFolder;
use super::found::Found;
use crate::gui::export::Subject;
use crate::gui::requests::{AfterSave, Request, Requests, Save};
use crate::gui::theme::{Palette, font};
use crate::gui::widgets::{Widgets, export_menu_of};
use crate::gui::workspace::{Place, Selection, Workspace};
use crate::report::find;
use crate::source::file_title;
use crate::store::file_name;
use crate::text::{counted, printable, shortened};

const ADVICE: &str = "\
    Add this machine now, and after a driver upgrade clscope can show you what changed. Any device can \
    be added from its page.";
/// The settings keep every tick, and are looked through in every frame.
const MOST_COMPARED: usize = 1000;
const DAMAGED_SHOWN: usize = 4;

/// Without `found`, as while the query has a mistake, there is nothing for the buttons to act on. With
/// `shares`, those are exported in place of the list of devices.
pub fn title_bar(
    ui: &mut Ui,
    found: Option<&Found>,
    count: usize,
    shares: bool,
    anonymous: &mut bool,
    requests: &mut Requests,
) {
    let buttons = |ui: &mut Ui| {
        if found.is_none() {
            ui.disable();
        }
        let compare = ui.add_enabled_ui((1..=MOST_COMPARED).contains(&count), |ui| {
            ui.primary_button(&if count == 0 {
                "None to compare".into()
            } else {
                format!("Compare the {count}")
            })
        });
        if count > MOST_COMPARED {
            compare
                .inner
                .clone()
                .on_disabled_hover_text(format!("Narrow the query to {MOST_COMPARED} devices at most"));
        }
        if let Some(found) = found.filter(|_| compare.inner.clicked()) {
            requests.push(Request::Compare(found.meeting().filter_map(|row| row.key()).collect()));
        }
        let query = found.and_then(|found| found.question.query.as_ref());
        export_menu_of(ui, &find::FORMATS, anonymous, requests, || Subject::Found {
            devices: found.map(Found::devices).unwrap_or_default(),
            query: query.cloned().unwrap_or_default(),
            shares,
        });
        let needs = query.and_then(|query| query.to_needs(&shortened(&query.to_string(), 60)));
        let save = ui.add_enabled_ui(needs.is_some(), |ui| ui.action_button("Save as needs…")).inner;
        let save =
            save.on_hover_text("Keeps the query as a file that the Check view holds against any device");
        if let Some(needs) = needs.filter(|_| save.clicked()) {
            let json = needs.to_json();
            let save =
                Save::new("Save the query as needs", file_name("query needs", "json"), || json.into_bytes());
            requests.push(Save { after: AfterSave::ListNeeds(needs), ..save });
        }
    };
    ui.title_bar(|ui| drop(ui.title("Library")), buttons);
}

pub fn banners(ui: &mut Ui, folder: &mut LibraryFolder) {
    let palette = Palette::of(ui);
    let damaged = folder.damaged();
    if !damaged.is_empty() {
        let line = |(path, why): (&PathBuf, &String)| {
            let (title, why) = (file_title(path), shortened(why, 200));
            printable(&format!("{title} cannot be read, and is left as it is: {why}")).into_owned()
        };
        let mut lines: Vec<String> = damaged.iter().take(DAMAGED_SHOWN).map(line).collect();
        if damaged.len() > DAMAGED_SHOWN {
            lines.push(format!("And {} more.", damaged.len() - DAMAGED_SHOWN));
        }
        ui.banner(palette.caution, &lines.join("\n"), |_| {});
    }
    if let Some(title) = folder.last_deleted() {
        ui.banner(palette.neutral, &format!("“{}” was deleted.", shortened(title, 80)), |ui| {
            if ui.text_button("Undo").clicked() {
                folder.undo_delete(ui.ctx());
            }
        });
    }
}

pub fn footer(
    ui: &mut Ui,
    folder: &LibraryFolder,
    profiles: usize,
    workspace: &Workspace,
    requests: &mut Requests,
) {
    let left = |ui: &mut Ui| {
        let small = |text: String| RichText::new(text).font(font::CHIP);
        if profiles > 0 {
            ui.label(small(counted(profiles, "profile")));
        } else if !folder.is_scanning() {
            ui.label(small("You have kept no profile yet".into()));
        }
        if let Some(path) = folder.path() {
            let place = format!("Plain JSON files in {}", printable(&path.to_string_lossy()));
            ui.add(Label::new(small(place).weak()).truncate().selectable(true));
        }
    };
    Sides::new().height(26.0).shrink_left().truncate().show(ui, left, |ui| {
        if let Some(live) = workspace.at(&Place::Live)
            && ui.text_button("Add this machine").on_hover_text(ADVICE).clicked()
        {
            requests.push(Request::AddToLibrary(Selection::Source(live.id)));
        }
    });
}
