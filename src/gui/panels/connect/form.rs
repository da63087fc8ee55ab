//! What "Connect to machines" asks, and the job that the answers describe.

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{Align, Id, Key, Layout, RichText, Ui, vec2};

use crate::collect::{self, Hosts, Job, Machines, USUAL_PARALLEL};
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{CONTROL_HEIGHT, GAP, Palette, font};
use crate::gui::typed_path::path_from;
use crate::gui::widgets::{Widgets, field};
use crate::probe;
use crate::text::counted;

#[derive(Clone, Copy, Default, PartialEq)]
enum Way {
    #[default]
    Ssh,
    Slurm,
}

#[derive(Default)]
pub struct Form {
    way: Way,
    hosts: String,
    srun_options: String,
    folder: String,
    measure: bool,
    /// Where a new folder is made if the user names none.
    collections: Option<PathBuf>,
    /// The machines that the fields name, worked out when they change.
    machines: Option<Result<Machines, String>>,
    pub wants_focus: bool,
}

impl Form {
    pub fn new(data_folder: Option<&Path>) -> Self {
        Self { collections: data_folder.map(|folder| folder.join("collections")), ..Self::default() }
    }

    pub fn set_folder(&mut self, folder: &Path) {
        self.folder = folder.to_string_lossy().into();
    }

    /// Into a new folder, so that the earlier collection stays to be compared with.
    pub fn ask_again(&mut self, hosts: String, measure: bool) {
        (self.hosts, self.measure, self.folder) = (hosts, measure, String::new());
        self.machines = self.read_machines();
    }

    pub fn is_complete(&self) -> bool {
        matches!(self.machines, Some(Ok(_))) && (self.collections.is_some() || !self.folder.trim().is_empty())
    }

    pub fn job(&self, driver_timeout: Duration) -> Option<Job> {
        let mut folder = path_from(&self.folder);
        if folder.as_os_str().is_empty() {
            let now = probe::now().to_zoned(jiff::tz::TimeZone::system());
            folder = self.collections.as_ref()?.join(now.strftime("%Y-%m-%d-%H%M%S").to_string());
        }
        let (machines, measure) = (self.machines.clone()?.ok()?, self.measure);
        Some(Job {
            machines,
            folder,
            measure,
            node_timeout: collect::usual_node_timeout(measure),
            driver_timeout,
        })
    }

    /// `None` while no host is typed.
    fn read_machines(&self) -> Option<Result<Machines, String>> {
        Some(match self.way {
            Way::Ssh if self.hosts.trim().is_empty() => return None,
            Way::Ssh => Hosts::parse(&self.hosts)
                .map(|hosts| Machines::Ssh { hosts, parallel: USUAL_PARALLEL })
                .map_err(|error| error.to_string()),
            Way::Slurm => shlex::split(&self.srun_options)
                .map(|options| Machines::Slurm { options })
                .ok_or_else(|| "A quotation mark is not closed.".into()),
        })
    }

    /// Returns whether Enter was pressed in a field.
    pub fn show(&mut self, ui: &mut Ui, requests: &mut Requests) -> bool {
        ui.weak("Reads the devices of a workstation or a whole cluster. Nothing is installed or left there.");
        ui.horizontal(|ui| {
            for (way, label) in [(Way::Ssh, "Over SSH"), (Way::Slurm, "Through Slurm")] {
                if ui.tab(self.way == way, label).clicked() {
                    (self.way, self.wants_focus) = (way, true);
                    self.machines = self.read_machines();
                }
            }
        });
        let has_left_a_field = self.show_machines(ui) | self.show_folder(ui, requests);
        ui.add_space(GAP / 2.0);
        ui.check(&mut self.measure, "Measure too");
        ui.aside("Finds a device that is listed but wrong or slow. It needs clscope on the machine.");
        has_left_a_field && ui.input(|input| input.key_pressed(Key::Enter))
    }

    fn show_machines(&mut self, ui: &mut Ui) -> bool {
        let (name, hint, text) = match self.way {
            Way::Ssh => ("Hosts", "node[01-40], me@workstation", &mut self.hosts),
            Way::Slurm => {
                ("Options for srun", "--partition=gpu --nodes=40 --gpus-per-node=4", &mut self.srun_options)
            }
        };
        ui.label(name);
        let input = field(ui, text, Id::unique(name), matches!(self.machines, Some(Err(_))));
        let input = ui.add(input.hint_text(hint)).accessible_name(name);
        if std::mem::take(&mut self.wants_focus) {
            input.request_focus();
        }
        if input.changed() {
            self.machines = self.read_machines();
        }
        const KEYS: &str = "Your ssh must get in without asking for a password.";
        match &self.machines {
            None => ui.aside(KEYS),
            Some(Ok(Machines::Ssh { hosts, .. })) => {
                ui.aside(&format!("{}. {KEYS}", counted(hosts.names().len(), "machine")))
            }
            Some(Ok(Machines::Slurm { .. })) => {
                ui.aside("One task runs on each node. Ask for the GPUs, or Slurm may hide them.")
            }
            Some(Err(why)) => ui.label(RichText::new(why).font(font::SMALL).color(Palette::of(ui).bad.text)),
        };
        input.lost_focus()
    }

    fn show_folder(&mut self, ui: &mut Ui, requests: &mut Requests) -> bool {
        const NAME: &str = "Save in";
        let hint =
            if self.collections.is_some() { "A new folder in clscope's data folder" } else { "A folder" };
        ui.add_space(GAP / 2.0);
        ui.label(NAME);
        let size = vec2(ui.available_width(), CONTROL_HEIGHT);
        let row = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            if ui.action_button("Choose…").clicked() {
                requests.push(Request::ChooseCollectionFolder);
            }
            let input = field(ui, &mut self.folder, Id::unique(NAME), false);
            ui.add(input.hint_text(hint)).accessible_name(NAME).lost_focus()
        });
        row.inner
    }
}
