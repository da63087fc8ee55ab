//! Running programs under the open sets, and as another device.

use std::fs;
use std::process::Command;

use super::{Window, fixture, test_machine};
use crate::gui::host::{Disguise, Launcher};
use crate::launch::{Shell, Surroundings};
use crate::profile::Profile;
use crate::source::Input;
use crate::tailor::TailoringSet;

/// Tells the program what it was to see. The real layer is tested through `clscope run`.
struct StandIn(String);

pub fn launcher(disguise: &Disguise, _: &Profile) -> Result<Box<dyn Launcher>, String> {
    let told = match disguise {
        Disguise::Sets { sets, strict } => {
            sets.iter().map(TailoringSet::title).collect::<Vec<_>>().join("+")
                + if *strict { ", strictly" } else { "" }
        }
        Disguise::Like(_) => "a look-alike".into(),
        Disguise::Replay(machine) => format!("a replay of {} devices", machine.devices().count()),
    };
    if told == "Old loader" { Err("the loader has no layers".into()) } else { Ok(Box::new(StandIn(told))) }
}

impl Launcher for StandIn {
    fn command(&self, surroundings: &Surroundings, program: &str, arguments: &[String]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).env("SETS", &self.0).envs(surroundings.variables.clone());
        surroundings.folder.iter().for_each(|folder| _ = command.current_dir(folder));
        command
    }

    fn notes(&self) -> Vec<String> {
        vec!["Planned devices exist only in profiles.".into()]
    }

    fn environment_lines(&self, shell: Shell) -> String {
        format!("{} {}", shell.label(), self.0)
    }
}

fn with_panel() -> Window {
    let mut window = Window::on(test_machine(), vec![Input::File(fixture("set-v1.json"))]);
    window.click("Run a program…");
    window
}

#[test]
fn a_program_runs_with_its_output_and_exit_status_shown() {
    let mut window = with_panel();
    window.fill("Command line", "sh -c 'echo $SETS; echo \"$0\" >&2; exit 3' '$HOME; two words");
    assert!(window.has("A quote in the command line is not closed."));
    window.fill("Command line", "clinfo | grep Name");
    assert!(window.says("No shell reads this line."));
    window.fill("Command line", "sh -c 'echo under $SETS | cat; echo \"$0\" >&2; exit 3' '$HOME; two words'");
    window.click("Run");
    for label in
        ["under Stand-in", "$HOME; two words", "exit status 3", "Planned devices exist only in profiles."]
    {
        assert!(window.has(label), "{label}");
    }
    window.click("Copy environment lines");
    window.click("PowerShell");
    assert_eq!(window.clipboard, "PowerShell Stand-in");

    window.fill("Command line", "sh -c 'echo begun; sleep 600'");
    window.get("Run").click();
    while !window.has("begun") {
        window.harness.step();
    }
    window.click("Stop");
    assert!(window.has("stopped"));

    window.fill("Command line", "no-such-program");
    window.click("Run");
    assert!(window.says("Not run: cannot start no-such-program"));
    window.fill("Set name", "Old loader");
    window.click("Run");
    assert!(window.has("Not run: the loader has no layers"));
}

#[test]
fn a_program_gets_its_folder_and_variables() {
    let mut window = with_panel();
    let folder = window.will_choose("a folder");
    window.click("Choose a folder");
    window.fill("Command line", "B=2 sh -c 'echo \"$A $B in ${PWD##*/}\"'");
    window.fill("Variables", "A=1 oops");
    assert!(window.has("Write each variable as NAME=value, unlike \"oops\"."));
    window.fill("Variables", "A='one word'");
    window.click("Run");
    assert!(window.says("there is no folder"));
    fs::create_dir(folder).unwrap();
    window.click("Run");
    assert!(window.has("one word 2 in a folder"));
}

#[test]
fn the_preview_says_what_a_strict_run_enforces() {
    let mut window = with_panel();
    assert!(window.has("enforced if strict") && window.has("only reported"));
    window.click("Strict");
    assert!(!window.has("enforced if strict") && window.has("enforced"));
    window.fill("Command line", "sh -c 'echo $SETS'");
    window.click("Run");
    assert!(window.has("Stand-in, strictly"));
}

#[test]
fn a_program_runs_as_an_opened_device_and_its_refusals_are_listed() {
    let mut window = Window::on(test_machine(), vec![Input::File(fixture("dumps/key-value.txt"))]);
    window.click_under_more("Run a program as this device…");
    assert!(window.has("Run as Rocket 9000") && !window.has("Strict"));
    let line = "clscope: refused clSVMAlloc with null: it asked for shared memory, but the device has none.";
    window.fill("Command line", &format!("sh -c 'echo $SETS; echo \"{line}\" >> $CLSCOPE_LAYER_REFUSALS'"));
    window.click("Run");
    for label in [
        "a look-alike",
        "1 refusal",
        "clSVMAlloc",
        "It asked for shared memory, but the device has none. It got null.",
    ] {
        assert!(window.has(label), "{label}");
    }
    window.click("Replay its machine");
    window.click("Run");
    assert!(window.has("a replay of 2 devices") && !window.has("Record its needs"));
    window.click("Close this panel");
    assert!(window.has("No rules yet"));
}

#[test]
fn a_recorded_run_leads_to_the_library_and_to_a_needs_file() {
    let mut window = with_panel();
    window.click("Record its needs");
    window.fill("Command line", "true");
    window.click("Run");
    assert!(window.says("It used nothing that a device could lack"));
    window.fill("Command line", "sh -c 'echo \"badge FP64;\" >> $CLSCOPE_LAYER_USAGE; kill -9 $$'");
    window.click("Run");
    window.click("Which devices can run it?");
    assert_eq!(window.get_input("Query").value().as_deref(), Some("fp64"));
    window.click("Tailor");
    let file = window.will_choose("needs.json");
    window.click("Save its needs…");
    assert!(
        fs::read_to_string(file).unwrap().contains("\"badge\": \"fp64\"") && window.has("Ask the Library")
    );
}
