//! What the user can ask for. Views only ask; the app acts once the frame is drawn.

use std::sync::Arc;

use egui::{Button, Key, KeyboardShortcut, Modifiers, ThemePreference, Ui};

use super::workspace::{Selection, SourceId};
use crate::profile::Profile;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Inspect,
    Tailor,
}

impl View {
    pub const ALL: [Self; 2] = [Self::Inspect, Self::Tailor];
}

/// A request that needs no argument, and so can stand in a menu and have a shortcut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Show(View),
    Open,
    Paste,
    SaveDevice,
    SaveMachine,
    Refresh,
    ShowSamples,
    Search,
    NewSet,
    SaveSet,
    SaveSetAs,
    Undo,
    Redo,
    Theme(ThemePreference),
    Quit,
}

pub enum Request {
    Run(Command),
    Select(Selection),
    Close(SourceId),
    /// What it is, for the status bar, and the text.
    Copy(&'static str, String),
    /// Lists a profile that a view made in the sidebar, under this title.
    Keep(String, Arc<Profile>),
    SaveProfile(String, Arc<Profile>),
}

#[derive(Default)]
pub struct Requests(Vec<Request>);

const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

impl Command {
    pub fn label(self) -> &'static str {
        match self {
            Self::Show(View::Inspect) => "Inspect",
            Self::Show(View::Tailor) => "Tailor",
            Self::Open => "Open…",
            Self::Paste => "Paste a dump",
            Self::SaveDevice => "Save this device…",
            Self::SaveMachine => "Save the whole machine…",
            Self::Refresh => "Refresh devices",
            Self::ShowSamples => "Show sample devices",
            Self::Search => "Search properties",
            Self::NewSet => "New set",
            Self::SaveSet => "Save set",
            Self::SaveSetAs => "Save set as…",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::Theme(ThemePreference::System) => "System theme",
            Self::Theme(ThemePreference::Light) => "Light theme",
            Self::Theme(ThemePreference::Dark) => "Dark theme",
            Self::Quit => "Quit",
        }
    }

    /// The shortcuts that hold in a view. egui lets a shortcut fire with Shift held too, so those with
    /// Shift come first.
    pub fn shortcuts(view: View) -> impl Iterator<Item = (Self, KeyboardShortcut)> {
        let own: &[_] = match view {
            View::Tailor => &[
                (Self::SaveSetAs, COMMAND_SHIFT, Key::S),
                (Self::SaveSet, Modifiers::COMMAND, Key::S),
                (Self::Redo, COMMAND_SHIFT, Key::Z),
                (Self::Redo, Modifiers::COMMAND, Key::Y),
                (Self::Undo, Modifiers::COMMAND, Key::Z),
                (Self::NewSet, Modifiers::COMMAND, Key::N),
            ],
            _ => {
                &[(Self::SaveMachine, COMMAND_SHIFT, Key::S), (Self::SaveDevice, Modifiers::COMMAND, Key::S)]
            }
        };
        let everywhere = [
            (Self::Open, Modifiers::COMMAND, Key::O),
            (Self::Search, Modifiers::COMMAND, Key::F),
            (Self::Refresh, Modifiers::NONE, Key::F5),
            (Self::Quit, Modifiers::COMMAND, Key::Q),
        ];
        let tabs = View::ALL.into_iter().zip([Key::Num1, Key::Num2, Key::Num3, Key::Num4]);
        let tabs = tabs.map(|(view, key)| (Self::Show(view), Modifiers::COMMAND, key));
        (own.iter().copied().chain(everywhere).chain(tabs))
            .map(|(command, modifiers, key)| (command, KeyboardShortcut::new(modifiers, key)))
    }

    pub fn shortcut_text(self, ui: &Ui, view: View) -> String {
        // The paste key reaches the app as a clipboard event, so it is not in the table.
        let paste = (Self::Paste, KeyboardShortcut::new(Modifiers::COMMAND, Key::V));
        let found = Self::shortcuts(view).chain([paste]).find(|(command, _)| *command == self);
        found.map(|(_, shortcut)| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default()
    }
}

impl Requests {
    pub fn push(&mut self, request: impl Into<Request>) {
        self.0.push(request.into());
    }

    pub fn take(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.0)
    }

    /// Asks for `command` when the button that `draw` makes from its label is clicked.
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
            ui.add(Button::new(label).shortcut_text(shortcut)).accessible_name(label)
        });
    }
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self::Run(command)
    }
}
