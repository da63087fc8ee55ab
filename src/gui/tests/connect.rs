//! "Connect to machines…". `tests/collect` has the real `ssh` and `srun`.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use egui::{Key, Modifiers};
use egui_kittest::kittest::NodeT;

use super::{Window, test_machine};
use crate::collect::{Arrival, Event, Job, Machines, Outcome};
use crate::gui::workspace::Selection;
use crate::profile::{HostFailureKind, Profile};
use crate::progress::Progress;

/// Stands in for the collector. The host `dead` fails, and `slow` waits until it is cancelled or let go.
#[derive(Default)]
pub struct Cluster {
    jobs: Mutex<Vec<Job>>,
    lets_go: AtomicBool,
    was_cancelled: AtomicBool,
}

impl Cluster {
    pub fn collect(&self, job: &Job, progress: &Progress, tell: &mut dyn FnMut(Event)) -> Result<(), String> {
        self.jobs.lock().unwrap().push(job.clone());
        let Machines::Ssh { hosts, .. } = &job.machines else {
            return Err("there is no srun on the PATH".into());
        };
        std::fs::create_dir_all(&job.folder).unwrap();
        tell(Event::Expecting(hosts.names().len()));
        for host in hosts.names() {
            while host == "slow" && !self.lets_go.load(SeqCst) {
                if progress.check().is_err() {
                    self.was_cancelled.store(true, SeqCst);
                    return Ok(());
                }
                std::thread::sleep(Duration::from_millis(2));
            }
            let profile = match host.as_str() {
                "dead" => Profile::of_failed_host(host, HostFailureKind::NotReached, "No route\x1b"),
                _ => test_machine(),
            };
            let outcome = match profile.origin.failure.clone() {
                Some(failure) => Outcome::Failed { failure, keeps_earlier: false },
                None => Outcome::Collected { devices: 2, lacks_clscope: false, fails_a_test: false },
            };
            let file = job.folder.join(format!("{host}.json"));
            std::fs::write(&file, profile.to_json()).unwrap();
            tell(Event::Arrived(Arrival { host: host.clone(), file, outcome }));
        }
        Ok(())
    }
}

impl Window {
    fn asked_for(hosts: &str) -> Self {
        let mut window = Self::new();
        window.open_connect();
        window.fill("Hosts", hosts);
        window
    }

    fn open_connect(&mut self) {
        self.press(Modifiers::COMMAND, Key::K);
        self.fill("Go to", "Connect to machines");
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// For as long as the collection is under way, the window never settles.
    fn click_and_wait_for(&mut self, label: &str, words: &str) {
        self.get(label).click();
        let started = Instant::now();
        while !self.says(words) {
            self.harness.step();
            assert!(started.elapsed() < Duration::from_secs(60), "the window never said: {words}");
        }
        self.harness.run_steps(4);
    }

    fn last_job(&self) -> Job {
        self.cluster.jobs.lock().unwrap().last().unwrap().clone()
    }

    fn shows_a_folder(&self) -> bool {
        matches!(self.app().workspace().selection(), Some(Selection::Folder(_)))
    }
}

#[test]
fn many_machines_open_as_a_folder_and_the_failed_ones_are_named() {
    let mut window = Window::asked_for("n[1-3] dead");
    assert!(window.says("4 machines."));
    let folder = window.will_choose("this week");
    window.click("Choose…");
    window.click("Measure too");
    window.click("Connect");
    let job = window.last_job();
    assert_eq!((job.folder, job.measure, job.node_timeout.as_secs()), (folder, true, 600));
    assert!(window.shows_a_folder() && !window.has("Connect"));
    assert!(window.has("Collected 3 of 4 machines. Not reached: dead."));

    for (button, measure) in [("Collect again…", false), ("Measure all…", true)] {
        window.click(button);
        window.click("Connect");
        let again = window.last_job();
        let Machines::Ssh { hosts, .. } = &again.machines else { panic!("{again:?}") };
        assert_eq!((hosts.names().join(" "), again.measure), ("dead n1 n2 n3".into(), measure));
        assert!(again.folder.starts_with(window.path(".data/collections")));
    }
}

#[test]
fn one_workstation_opens_as_its_profile_after_enter() {
    let mut window = Window::asked_for("me@desk");
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.last_job().folder.starts_with(window.path(".data/collections")));
    assert_eq!(window.app().workspace().selected_source().unwrap().title, "me@desk.json");
    assert!(!window.shows_a_folder() && !window.has("Dismiss"));
}

#[test]
fn mistakes_and_failures_stay_in_the_dialog() {
    let mut window = Window::asked_for("n1,-v");
    assert!(window.says("\"-v\" is not a host name") && window.get("Connect").accesskit_node().is_disabled());
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.cluster.jobs.lock().unwrap().is_empty());
    window.fill("Hosts", "dead");
    window.click("Connect");
    assert!(window.has("not reached: No route\\u{1b}") && window.has("Connect"));

    window.click("Through Slurm");
    window.fill("Options for srun", "-N2 --comment 'a b");
    assert!(window.has("A quotation mark is not closed."));
    window.fill("Options for srun", "-N2 --comment 'a b'");
    window.click("Connect");
    let options = ["-N2", "--comment", "a b"].map(String::from).into();
    assert_eq!(window.last_job().machines, Machines::Slurm { options });
    assert!(window.has("Nothing was collected: there is no srun on the PATH"));

    crate::gui::task::panic_in_next(&window.harness.ctx, "Collecting");
    window.click("Connect");
    assert!(window.says("Collecting stopped on a fault"));
}

#[test]
fn cancelling_opens_what_has_arrived() {
    let mut window = Window::asked_for("n1,n2,slow");
    window.click_and_wait_for("Connect", "Heard from 2 of 3 machines");
    assert!(window.has("Waiting for slow"));
    assert!(window.has("n2") && window.has("2 devices"));
    window.click("Cancel");
    assert!(window.shows_a_folder() && window.has("Collected 2 of 3 machines. The rest was cancelled."));
}

#[test]
fn the_work_goes_on_without_the_dialog_but_not_without_the_window() {
    let mut window = Window::asked_for("n1,slow");
    window.click_and_wait_for("Connect", "Heard from 1 of 2 machines");
    window.click_and_wait_for("Continue in the background", "Heard from");
    assert!(window.has("Heard from 1 of 2 machines…") && !window.has("Cancel"));
    window.cluster.lets_go.store(true, SeqCst);
    window.settle();
    assert!(window.shows_a_folder());

    window.cluster.lets_go.store(false, SeqCst);
    window.open_connect();
    window.click_and_wait_for("Connect", "Heard from 1 of 2 machines");
    eframe::App::on_exit(window.harness.state_mut(), None);
    assert!(window.cluster.was_cancelled.load(SeqCst));
}
