//! What each command does, whether it came from a menu, a key, a button or the palette.

use egui::ViewportCommand;

use super::{App, PathUse};
use crate::check::Needs;
use crate::gui::commands::{Command, View};
use crate::gui::export::{Destination, Subject};
use crate::gui::host::Wanted;
use crate::gui::panels::help::{Help, Topic};
use crate::gui::panels::palette::CommandPalette;
use crate::gui::panels::reference_picker::ReferencePicker;
use crate::gui::panels::top_bar;
use crate::gui::requests::{AfterSave, Request, Requests, Save};
use crate::gui::services::opening::OpenReason;
use crate::gui::views::tailor::{CloseReason, Original, Tailor};
use crate::gui::workspace::{DeviceKey, LoadedSource, Place, Selection};
use crate::measure::Effort;
use crate::profile::Located;
use crate::store::file_name;

const STILL_MEASURING: &str = "A device is being measured. Wait for that to end, or cancel it.";

impl App {
    pub(super) fn run(&mut self, command: Command, further: &mut Requests) {
        let mut ask_to_open =
            |title, wanted, reason| self.path_dialog.ask(&self.ctx, title, wanted, PathUse::Open(reason));
        match command {
            Command::Show(view) => self.view = view,
            Command::Open => {
                ask_to_open("Open a profile, dump or tailoring set", Wanted::Files, OpenReason::Asked)
            }
            Command::OpenFolder => ask_to_open("Open a folder of dumps", Wanted::Folder, OpenReason::Asked),
            Command::AddSavedSet => ask_to_open("Add a tailoring set", Wanted::Files, OpenReason::Added),
            Command::Connect => self.connect.open(),
            Command::Paste => self.ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::Close => match (self.workspace.selection(), self.workspace.selected_source()) {
                (Some(Selection::Folder(id)), _) => self.workspace.close_folder(id),
                (_, Some(source)) if source.place.can_be_closed() => self.workspace.close(source.id),
                _ => self.notices.tell("Only opened files and folders can be closed"),
            },
            Command::SaveDevice => self.act_on_device(|_, at| {
                Save::profile(&at.device.display_name(), at.profile.only(&[at.position]).into()).into()
            }),
            Command::SaveMachine => match self.workspace.selected_source() {
                Some(source) => {
                    further.push(Save::profile(&format!("{} profile", source.title), source.profile.clone()))
                }
                None => self.notices.fail("There is nothing to save yet."),
            },
            Command::SaveNeeds => self.act_on_device(|_, at| {
                let needs = Needs::from_device(at);
                let (name, json) = (file_name(&format!("{} needs", needs.title()), "json"), needs.to_json());
                let save = Save::new("Save a program's needs", name, || json.into_bytes());
                Save { after: AfterSave::ListNeeds(needs), ..save }.into()
            }),
            Command::AddToLibrary => self.act_on_device(|source, at| {
                Request::AddToLibrary(Selection::Device(source.key(at.position)))
            }),
            Command::CopyBugReport => self.act_on_device(|source, at| {
                Request::Export(Subject::Device(source.clone(), at.position), Destination::Clipboard)
            }),
            // Loading every driver again would disturb the figures, and could move the devices that wait.
            Command::Refresh if self.measure.progress().is_some() => self.notices.fail(STILL_MEASURING),
            Command::Refresh => {
                self.live.refresh(&self.ctx, &self.workspace);
                self.library.scan(&self.ctx);
                if self.doctor.has_examined() {
                    self.doctor.examine(&self.ctx);
                }
            }
            Command::Examine => {
                // After a fix, the list of devices and its warnings would otherwise contradict the Doctor.
                if self.doctor.has_examined() && self.measure.progress().is_none() {
                    self.live.refresh(&self.ctx, &self.workspace);
                }
                self.doctor.examine(&self.ctx);
                self.view = View::Doctor;
            }
            Command::Measure | Command::MeasureFully => {
                let effort = if command == Command::Measure { Effort::Quick } else { Effort::Full };
                if let Some(key) = self.device_to_measure() {
                    self.measure.start(&self.ctx, &self.workspace, vec![key], effort);
                }
            }
            Command::TestMemory => {
                if let Some(key) = self.device_to_measure() {
                    self.measure.ask_to_test_memory(key);
                }
            }
            Command::MeasureAll => self.measure_all(),
            Command::CancelMeasuring => self.measure.cancel(),
            Command::OpenReference => self.reference_picker = Some(ReferencePicker::default()),
            Command::NextDevice => self.sidebar.select_neighbour(&mut self.workspace, 1),
            Command::PreviousDevice => self.sidebar.select_neighbour(&mut self.workspace, -1),
            Command::Tick => {
                if let Some(key) = self.require_device() {
                    further.push(Request::Tick(key, !self.workspace.ticked.contains(&key)));
                }
            }
            Command::TickAll => {
                let listed = self.sidebar.listed_devices(&self.workspace);
                listed.into_iter().for_each(|key| further.push(Request::Tick(key, true)));
            }
            Command::TickNone => {
                self.settings.stop_restoring();
                self.workspace.ticked.clear();
            }
            Command::ChangeIdentity
                if self.workspace.selected_source().is_some_and(|it| it.is_tailored_copy()) =>
            {
                self.notices.fail("This is a tailored copy. Select the device that it was made from.");
            }
            Command::ChangeIdentity => {
                if let Some((key, at)) =
                    self.require_device().and_then(|key| Some((key, self.workspace.device(key)?)))
                {
                    self.tailor.ask_for_identity(key, at);
                }
            }
            Command::RunAs => {
                let Some(key) = self.require_device() else { return };
                let source = self.workspace.source(key.source);
                let original = source.and_then(|it| Original::new(&it.profile, key.position));
                self.switch_to_tailor().open_run_panel(original);
            }
            Command::Help | Command::About => {
                let topic = if command == Command::Help { Topic::Basics } else { Topic::About };
                self.help = Some(Help::new(&self.ctx, topic, self.data_folder.as_deref()));
            }
            Command::NewSet => self.tailor.close_set(CloseReason::StartAfresh, further),
            Command::CloseSet => self.tailor.close_set(CloseReason::Close, further),
            Command::SaveSet => self.tailor.save_set(further),
            Command::SaveSetAs => self.tailor.save_set_as(further),
            Command::AddSet => self.switch_to_tailor().add_set(Default::default(), None),
            Command::RunProgram => self.switch_to_tailor().open_run_panel(None),
            Command::Undo => self.switch_to_tailor().undo(),
            Command::Redo => self.switch_to_tailor().redo(),
            Command::Palette => self.palette = Some(CommandPalette::default()),
            Command::Search => {
                if self.view.searches().is_none() {
                    self.view = View::Inspect;
                }
                self.ctx.memory_mut(|memory| memory.request_focus(top_bar::search_id()));
            }
            Command::ActivityLog => self.shows_log = !self.shows_log,
            Command::Theme(theme) => self.ctx.set_theme(theme),
            Command::Quit => self.ctx.send_viewport_cmd(ViewportCommand::Close),
        }
    }

    /// Turns to the Measure view. Gives false, and says why, if nothing can be started now.
    fn switch_to_measure(&mut self) -> bool {
        self.view = View::Measure;
        if self.measure.progress().is_some() {
            self.notices.fail(STILL_MEASURING);
        } else if self.live.is_probing() {
            self.notices.fail("The devices are still being read. Measure once they are all listed.");
        } else {
            return true;
        }
        false
    }

    fn device_to_measure(&mut self) -> Option<DeviceKey> {
        let key = self.switch_to_measure().then(|| self.require_device())??;
        if self.workspace.source(key.source)?.place != Place::Live {
            self.notices.fail("Only this machine's devices can be measured.");
            return None;
        }
        // It may be selected only for being the first, which a refresh can change.
        self.workspace.select(Selection::Device(key));
        Some(key)
    }

    fn measure_all(&mut self) {
        let live = self.workspace.at(&Place::Live).into_iter();
        let keys: Vec<DeviceKey> =
            live.flat_map(|live| live.profile.devices().map(|at| live.key(at.position))).collect();
        match (self.switch_to_measure(), keys.is_empty()) {
            (false, _) => {}
            (true, true) => self.notices.fail("This machine has no device to measure."),
            (true, false) => self.measure.start(&self.ctx, &self.workspace, keys, Effort::Quick),
        }
    }

    pub(super) fn switch_to_tailor(&mut self) -> &mut Tailor {
        self.view = View::Tailor;
        &mut self.tailor
    }

    /// The selected device. If there is none, tells the user to select one.
    pub(super) fn require_device(&mut self) -> Option<DeviceKey> {
        let selected = self.workspace.selected_device();
        if selected.is_none() {
            self.notices.fail("Select a device first.");
        }
        selected
    }

    fn act_on_device(&mut self, request: impl FnOnce(&LoadedSource, Located) -> Request) {
        let Some(key) = self.require_device() else { return };
        if let Some((source, at)) = self.workspace.source(key.source).zip(self.workspace.device(key)) {
            self.act(request(source, at));
        }
    }
}
