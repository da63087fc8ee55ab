//! The window, driven by label as a user or a screen reader would.

mod chart;
mod check;
mod compare;
mod connect;
mod driver;
mod files;
mod find;
mod first_steps;
mod fleet;
mod inspect;
mod keyboard;
mod library;
mod measure;
mod nothing_lost;
mod overrides;
mod panics;
mod pastes;
mod references;
mod run;
mod settings;
mod tailor;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use egui::{Key, Modifiers, OutputCommand, Role};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, Node};
use tempfile::TempDir;

use super::app::App;
use super::host::{Host, PathAnswer};
use super::{SettingsStore, task};
use crate::profile::Profile;
use crate::profile::tests::FROZEN_V1;
use crate::source::Input;

/// The window on a made-up machine, whose system dialog gives the answer that the test has put ready.
struct Window {
    harness: Harness<'static, App>,
    folder: Arc<TempDir>,
    machine: Arc<Mutex<Profile>>,
    next_answer: Arc<Mutex<Option<PathAnswer>>>,
    driver: Arc<driver::Driver>,
    cluster: Arc<connect::Cluster>,
    clipboard: String,
}

fn test_machine() -> Profile {
    Profile::from_json(FROZEN_V1).unwrap()
}

fn fixture(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

impl Window {
    fn new() -> Self {
        Self::on(test_machine(), Vec::new())
    }

    fn on(machine: Profile, inputs: Vec<Input>) -> Self {
        Self::in_folder(Arc::new(TempDir::new().unwrap()), machine, inputs)
    }

    fn in_folder(folder: Arc<TempDir>, machine: Profile, inputs: Vec<Input>) -> Self {
        let (machine, next_answer) = (Arc::new(Mutex::new(machine)), Arc::new(Mutex::new(None)));
        let (probed, answer) = (machine.clone(), next_answer.clone());
        let driver = Arc::new(driver::Driver::default());
        let measuring = driver.clone();
        let cluster = Arc::new(connect::Cluster::default());
        let collecting = cluster.clone();
        let host = Host {
            probe: Arc::new(move |_| {
                let profile = probed.lock().unwrap().clone();
                crate::activity::probed(&profile, std::time::Instant::now());
                profile
            }),
            measure: Arc::new(move |at, workload, progress, on_update| {
                measuring.measure(at, workload, progress, on_update)
            }),
            dialog: Arc::new(move |_| answer.lock().unwrap().take().unwrap_or(PathAnswer::NoDialog)),
            launch: Arc::new(run::launcher),
            gather: Arc::new(check::recorded_facts),
            collect: Arc::new(move |job, progress, on_event| collecting.collect(job, progress, on_event)),
            driver_timeout: Duration::from_secs(10),
            data_folder: Some(folder.path().join(".data")),
        };
        let settings = SettingsStore::load(host.data_folder.as_deref());
        // Tall, so that nothing has to be scrolled to.
        let builder = Harness::builder().with_size([1400.0, 2600.0]);
        let mut theme = None;
        let mut harness = builder.build_eframe(|context| {
            let app = App::new(&context.egui_ctx, host, settings, inputs);
            theme = Some(context.egui_ctx.options(|options| options.theme_preference));
            app
        });
        // The harness has just replaced the app's theme with its own.
        harness.ctx.set_theme(theme.unwrap());
        harness.state_mut().set_last_folder(folder.path().into());
        let mut window =
            Self { harness, folder, machine, next_answer, driver, cluster, clipboard: String::new() };
        window.settle();
        window
    }

    /// Draws frames until all background work is in and the picture is still.
    fn settle(&mut self) {
        let (started, mut calm_frames) = (Instant::now(), 0);
        while calm_frames < 4 {
            self.harness.step();
            for command in &self.harness.output().platform_output.commands {
                if let OutputCommand::CopyText(text) = command {
                    self.clipboard = text.clone();
                }
            }
            calm_frames += 1;
            if task::was_busy(&self.harness.ctx) {
                calm_frames = 0;
                std::thread::sleep(Duration::from_millis(10));
            }
            assert!(started.elapsed() < Duration::from_secs(120), "a task never ended");
        }
    }

    fn app(&self) -> &App {
        self.harness.state()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Makes the system's dialog answer with this file of the test's folder.
    fn will_choose(&self, name: &str) -> PathBuf {
        *self.next_answer.lock().unwrap() = Some(PathAnswer::Chosen(vec![self.path(name)]));
        self.path(name)
    }

    /// The last of that name, which is the one on top.
    #[track_caller]
    fn get<'a>(&'a self, label: &'a str) -> Node<'a> {
        self.harness.get_all_by_label(label).last().unwrap()
    }

    #[track_caller]
    fn get_input<'a>(&'a self, label: &'a str) -> Node<'a> {
        let roles = [Role::TextInput, Role::MultilineTextInput];
        roles
            .into_iter()
            .flat_map(|role| self.harness.query_all_by_role_and_label(role, label))
            .last()
            .expect(label)
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.get(label).click();
        self.settle();
    }

    /// Where a label has the same words.
    #[track_caller]
    fn click_button(&mut self, label: &str) {
        self.harness.get_by_role_and_label(Role::Button, label).click();
        self.settle();
    }

    /// Clicks an entry of the menu on a device's page.
    #[track_caller]
    fn click_under_more(&mut self, label: &str) {
        self.click("More for this device");
        self.click(label);
    }

    #[track_caller]
    fn right_click(&mut self, label: &str) {
        self.get(label).click_secondary();
        self.settle();
    }

    /// Clicks the sidebar's entry for a device.
    #[track_caller]
    fn select(&mut self, name: &str) {
        let start = format!("{name}, ");
        self.harness.get_all_by_label_contains(&start).next().unwrap().click();
        self.settle();
    }

    #[track_caller]
    fn fill(&mut self, label: &str, text: &str) {
        self.get_input(label).focus();
        self.settle();
        self.press(Modifiers::COMMAND, Key::A);
        match text {
            "" => self.harness.key_press(Key::Backspace),
            _ => self.harness.event(egui::Event::Text(text.into())),
        }
        self.settle();
    }

    #[track_caller]
    fn pick(&mut self, list: &str, option: &str) {
        self.harness.get_all_by_role_and_label(Role::ComboBox, list).last().unwrap().click();
        self.settle();
        self.get(option).scroll_to_me();
        self.settle();
        self.click(option);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn has(&self, label: &str) -> bool {
        self.harness.query_all_by_label(label).next().is_some()
    }

    fn says(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }
}
