//! The views and the commands, with their labels and shortcuts. The menus, the keyboard and the palette
//! are all made from these lists.

use egui::{Context, Key, KeyboardShortcut, Modifiers, ThemePreference};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    Measure,
    Compare,
    Tailor,
    Check,
    Doctor,
    Library,
    #[default]
    #[serde(other)]
    Inspect,
}

impl View {
    pub const ALL: [Self; 7] =
        [Self::Inspect, Self::Measure, Self::Compare, Self::Tailor, Self::Check, Self::Doctor, Self::Library];

    /// What the search field looks through, in the views that have one.
    pub fn searches(self) -> Option<&'static str> {
        match self {
            Self::Inspect | Self::Compare => Some("properties"),
            Self::Library => Some("the library"),
            Self::Measure | Self::Tailor | Self::Check | Self::Doctor => None,
        }
    }

    /// A view keeps its key for good, wherever its tab stands.
    fn number_key(self) -> Key {
        match self {
            Self::Inspect => Key::Num1,
            Self::Compare => Key::Num2,
            Self::Tailor => Key::Num3,
            Self::Check => Key::Num4,
            Self::Doctor => Key::Num5,
            Self::Library => Key::Num6,
            Self::Measure => Key::Num7,
        }
    }
}

/// An action that needs no argument, and so can be in a menu and have a shortcut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Show(View),
    Open,
    OpenFolder,
    Connect,
    Paste,
    Close,
    Palette,
    NextDevice,
    PreviousDevice,
    Tick,
    TickAll,
    TickNone,
    AddToLibrary,
    CopyBugReport,
    SaveNeeds,
    Examine,
    Measure,
    MeasureFully,
    MeasureAll,
    TestMemory,
    CancelMeasuring,
    SaveDevice,
    SaveMachine,
    Refresh,
    OpenReference,
    Search,
    ActivityLog,
    ChangeIdentity,
    RunAs,
    NewSet,
    AddSet,
    AddSavedSet,
    CloseSet,
    RunProgram,
    SaveSet,
    SaveSetAs,
    Undo,
    Redo,
    Theme(ThemePreference),
    Help,
    About,
    Quit,
}

const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

type Menu = (&'static str, &'static [&'static [Command]]);

/// Every command, by menu and by group within it. The palette lists the same.
pub const MENUS: [Menu; 5] = {
    use Command::*;
    use ThemePreference::{Dark, Light, System};
    [
        (
            "File",
            &[
                &[Open, OpenFolder, OpenReference, Connect, Paste, Close],
                &[SaveDevice, SaveMachine, AddToLibrary, CopyBugReport, SaveNeeds],
                &[Quit],
            ],
        ),
        (
            "Devices",
            &[
                &[Refresh, Examine],
                &[Measure, MeasureFully, MeasureAll, TestMemory, CancelMeasuring],
                &[NextDevice, PreviousDevice],
                &[Tick, TickAll, TickNone],
            ],
        ),
        (
            "Tailoring",
            &[
                &[ChangeIdentity],
                &[Undo, Redo],
                &[NewSet, AddSet, AddSavedSet, SaveSet, SaveSetAs, CloseSet],
                &[RunProgram, RunAs],
            ],
        ),
        (
            "View",
            &[
                &[
                    Show(View::Inspect),
                    Show(View::Measure),
                    Show(View::Compare),
                    Show(View::Tailor),
                    Show(View::Check),
                    Show(View::Doctor),
                    Show(View::Library),
                ],
                &[Search, ActivityLog],
                &[Theme(System), Theme(Light), Theme(Dark)],
            ],
        ),
        ("Help", &[&[Help, About]]),
    ]
};

impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        MENUS.into_iter().flat_map(|(_, groups)| groups.iter().copied().flatten().copied())
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Show(View::Inspect) => "Inspect",
            Self::Show(View::Tailor) => "Tailor",
            Self::Show(View::Compare) => "Compare",
            Self::Show(View::Library) => "Library",
            Self::Show(View::Check) => "Check",
            Self::Show(View::Doctor) => "Doctor",
            Self::Show(View::Measure) => "Measure",
            Self::Measure => "Measure this device",
            Self::MeasureFully => "Full run",
            Self::MeasureAll => "Measure all devices",
            Self::TestMemory => "Test memory…",
            Self::CancelMeasuring => "Cancel measuring",
            Self::Close => "Close the file",
            Self::Palette => "Go to…",
            Self::NextDevice => "Next device",
            Self::PreviousDevice => "Previous device",
            Self::Tick => "Tick or untick this device",
            Self::AddToLibrary => "Add to library",
            Self::CopyBugReport => "Copy for a bug report",
            Self::SaveNeeds => "Make needs…",
            Self::Examine => "Examine again",
            Self::Open => "Open…",
            Self::OpenFolder => "Open a folder…",
            Self::Connect => "Connect to machines…",
            Self::TickAll => "Tick all listed devices",
            Self::TickNone => "Untick all",
            Self::Paste => "Paste a dump",
            Self::SaveDevice => "Save this device…",
            Self::SaveMachine => "Save the whole machine…",
            Self::Refresh => "Refresh devices",
            Self::OpenReference => "Open a reference device…",
            Self::Search => "Search properties",
            Self::ActivityLog => "Activity log",
            Self::ChangeIdentity => "Change ID or TYPE…",
            Self::RunAs => "Run a program as this device…",
            Self::Help => "Help and glossary",
            Self::About => "About clscope",
            Self::NewSet => "Start afresh",
            Self::AddSet => "Add a set after this one",
            Self::AddSavedSet => "Add a saved set after this one…",
            Self::CloseSet => "Close this set",
            Self::RunProgram => "Run a program…",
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

    /// The shortcuts that work in a view. Those with Shift come first, because egui also fires a shortcut
    /// without Shift when Shift is held.
    pub fn shortcuts(view: View) -> impl Iterator<Item = (Self, KeyboardShortcut)> {
        let own: &[_] = match view {
            View::Tailor => &[
                (Self::SaveSetAs, COMMAND_SHIFT, Key::S),
                (Self::SaveSet, Modifiers::COMMAND, Key::S),
                (Self::Redo, COMMAND_SHIFT, Key::Z),
                (Self::Redo, Modifiers::COMMAND, Key::Y),
                (Self::Undo, Modifiers::COMMAND, Key::Z),
                (Self::NewSet, Modifiers::COMMAND, Key::N),
                (Self::RunProgram, Modifiers::COMMAND, Key::R),
            ],
            _ => {
                &[(Self::SaveMachine, COMMAND_SHIFT, Key::S), (Self::SaveDevice, Modifiers::COMMAND, Key::S)]
            }
        };
        let everywhere = [
            (Self::OpenFolder, COMMAND_SHIFT, Key::O),
            (Self::Open, Modifiers::COMMAND, Key::O),
            (Self::Search, Modifiers::COMMAND, Key::F),
            (Self::Palette, Modifiers::COMMAND, Key::K),
            (Self::Close, Modifiers::COMMAND, Key::W),
            (Self::NextDevice, Modifiers::ALT, Key::ArrowDown),
            (Self::PreviousDevice, Modifiers::ALT, Key::ArrowUp),
            (Self::Tick, Modifiers::COMMAND, Key::T),
            (Self::AddToLibrary, Modifiers::COMMAND, Key::D),
            (Self::CopyBugReport, Modifiers::COMMAND, Key::B),
            (Self::Measure, Modifiers::COMMAND, Key::E),
            (Self::ActivityLog, Modifiers::COMMAND, Key::L),
            (Self::ChangeIdentity, Modifiers::COMMAND, Key::I),
            (Self::Help, Modifiers::NONE, Key::F1),
            (Self::Refresh, Modifiers::NONE, Key::F5),
            (Self::Quit, Modifiers::COMMAND, Key::Q),
        ];
        let tabs = View::ALL.map(|view| (Self::Show(view), Modifiers::COMMAND, view.number_key()));
        (own.iter().copied().chain(everywhere).chain(tabs))
            .map(|(command, modifiers, key)| (command, KeyboardShortcut::new(modifiers, key)))
    }

    pub fn shortcut_text(self, ctx: &Context, view: View) -> String {
        // The paste key reaches the app as a clipboard event, so it is not in the table.
        let paste = (Self::Paste, KeyboardShortcut::new(Modifiers::COMMAND, Key::V));
        let found = Self::shortcuts(view).chain([paste]).find(|(command, _)| *command == self);
        found.map(|(_, shortcut)| ctx.format_shortcut(&shortcut)).unwrap_or_default()
    }
}
