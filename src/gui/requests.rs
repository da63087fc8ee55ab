//! How a view or a panel asks for anything beyond its own state. It pushes a [`Request`], and the app
//! carries the requests out in order once the frame is drawn.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Button, Ui};

use super::commands::{Command, View};
use super::export::{Destination, Subject};
use super::workspace::{DeviceKey, FolderId, Selection, SourceId};
use crate::catalog::Prop;
use crate::check::Needs;
use crate::profile::{Bound, Profile};
use crate::store;
use crate::tailor::TailoringSet;

pub enum Request {
    Run(Command),
    /// Shows a success in the status bar.
    Tell(String),
    /// Shows a failure until the user dismisses it or moves on.
    Fail(String),
    /// Shows a failure that goes on, until the user dismisses it.
    FailForGood(String),
    /// Copies the text. The first field says what it is, for the status bar.
    Copy(&'static str, String),
    Select(Selection),
    /// Selects it, and switches to Inspect unless the current view also shows the selection.
    Visit(Selection),
    /// Selects the source's first device.
    Reveal(SourceId),
    Tick(DeviceKey, bool),
    /// Searches for the property.
    Find(Prop),
    Open(PathBuf),
    Close(SourceId),
    CloseFolder(FolderId),
    /// Lists a few reference devices in the sidebar.
    TourReferences,
    /// Lists a profile that was made in the window under this title, and shows it.
    AddProfile(String, Arc<Profile>),
    AddToLibrary(Selection),
    /// Ticks only these devices, and shows Compare.
    Compare(Vec<DeviceKey>),
    /// Ticks only this device and its nearest rival in this machine, which is the baseline, and shows Compare.
    CompareWithMine(DeviceKey),
    /// Compares the source with this machine.
    ChangesSince(SourceId),
    /// Starts a rule that overrides the property in the selected device.
    Override(Prop),
    /// Asks for the program to run under the open sets.
    ChooseProgram,
    /// Asks for the folder that it starts in.
    ChooseRunFolder,
    /// Shows the Library with this query.
    AskLibrary(String),
    /// Asks where to save the profiles of other machines.
    ChooseCollectionFolder,
    /// Opens "Connect to machines" with this host list.
    CollectAgain {
        hosts: String,
        measure: bool,
    },
    /// Merges the ticked devices.
    Merge(Bound),
    Export(Subject, Destination),
    Save(Save),
    /// Reports that a [`Save`] has been written.
    Saved(PathBuf, AfterSave),
    /// Reports that the open set with this ID was not saved, since its file has changed.
    SetChangedOnDisk(u64),
}

/// A file to write. The app asks where if it has to, writes it in a task, and says how it went.
pub struct Save {
    pub target: SaveTarget,
    /// Runs in the task, so it may be slow.
    pub content: Box<dyn FnOnce() -> Vec<u8> + Send>,
    /// Runs in the task first. If it gives a request, that is carried out and nothing is written.
    pub objection: Box<dyn FnOnce() -> Option<Request> + Send>,
    pub after: AfterSave,
}

pub enum SaveTarget {
    Path(PathBuf),
    /// Opens a file dialog with this title, which suggests this name.
    Ask {
        title: &'static str,
        file_name: String,
    },
}

/// What follows once the file is written. After a failure or a cancelled dialog, nothing does.
pub enum AfterSave {
    Nothing,
    /// Puts the profile among the recent files, as happens to needs and sets too.
    Remember,
    /// Lists these needs in the Check view.
    ListNeeds(Needs),
    /// Tells the Tailor view that the open set with this ID was saved in this state.
    MarkSetSaved(u64, TailoringSet),
}

impl Save {
    /// Asks for a path.
    pub fn new(
        title: &'static str,
        file_name: String,
        content: impl FnOnce() -> Vec<u8> + Send + 'static,
    ) -> Self {
        Self {
            target: SaveTarget::Ask { title, file_name },
            content: Box::new(content),
            objection: Box::new(|| None),
            after: AfterSave::Nothing,
        }
    }

    pub fn profile(name: &str, profile: Arc<Profile>) -> Self {
        let save =
            Self::new("Save profile", store::file_name(name, "json"), move || profile.to_json().into_bytes());
        Self { after: AfterSave::Remember, ..save }
    }
}

#[derive(Default)]
pub struct Requests(Vec<Request>);

impl Requests {
    pub fn push(&mut self, request: impl Into<Request>) {
        self.0.push(request.into());
    }

    pub fn tell(&mut self, message: impl Display) {
        self.push(Request::Tell(message.to_string()));
    }

    pub fn fail(&mut self, message: impl Display) {
        self.push(Request::Fail(message.to_string()));
    }

    pub fn take(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.0)
    }

    /// Has `draw` make a button from the command's label, and asks for the command when it is clicked.
    pub fn button(
        &mut self,
        ui: &mut Ui,
        command: Command,
        draw: impl FnOnce(&mut Ui, &str) -> egui::Response,
    ) {
        if draw(ui, command.label()).clicked() {
            self.push(command);
        }
    }

    pub fn menu_item(&mut self, ui: &mut Ui, view: View, command: Command) {
        let shortcut = command.shortcut_text(ui, view);
        self.button(ui, command, |ui, label| {
            let is_chosen = command == Command::Theme(ui.options(|options| options.theme_preference));
            ui.add(Button::new(label).selected(is_chosen).shortcut_text(shortcut)).accessible_name(label)
        });
    }
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self::Run(command)
    }
}

impl From<Save> for Request {
    fn from(save: Save) -> Self {
        Self::Save(save)
    }
}
