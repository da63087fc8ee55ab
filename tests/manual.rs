//! Completions and manual pages, read by the programs that they are for.

mod common;

use std::process::Command;

use common::{Machine, clscope, needs_program, run};

fn commands() -> Vec<String> {
    let help = run(clscope().arg("--help")).stdout;
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = lines.map_while(|line| line.split_whitespace().next());
    names.filter(|name| *name != "help").map(String::from).collect()
}

#[test]
fn every_command_has_a_page_that_man_reads() {
    let Some(man) = needs_program("man") else { return };
    let machine = Machine::empty();
    assert_eq!(run(clscope().args(["manual", "--folder"]).arg(machine.path("new/man1"))).status, 0);
    let read = |page: &str| {
        let mut man = Command::new(&man);
        let ran =
            run(man.env("MANPATH", machine.path("new")).env("MANWIDTH", "200").args(["--warnings", page]));
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{page}");
        ran.stdout
    };
    let main = read("clscope");
    assert!(
        main.contains("User Commands") && main.contains("NOTES") && main.contains("Exit status"),
        "{main}"
    );
    assert!(commands().len() >= 10);
    for command in commands() {
        assert!(main.contains(&format!("clscope-{command}(1)")), "{command}");
        assert!(read(&format!("clscope-{command}")).contains(&format!("clscope {command} ")), "{command}");
    }
    let written = std::fs::read_to_string(machine.path("new/man1/clscope-show.1")).unwrap();
    assert_eq!(run(clscope().args(["manual", "show"])).stdout, written);
}

#[test]
fn an_unknown_page_is_refused_with_the_choices() {
    let ran = run(clscope().args(["manual", "shew"]));
    assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
    assert!(ran.stderr.contains("`shew`") && ran.stderr.contains("list, show"), "{}", ran.stderr);
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let Some(bash) = needs_program("bash") else { return };
    let machine = Machine::empty();
    assert_eq!(run(clscope().args(["completions", "bash", "-o"]).arg(machine.path("script"))).status, 0);
    let press_tab = r#"source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _clscope clscope "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}""#;
    for (typed, completed) in [
        ("clscope tai", "tailor\n"),
        ("clscope show --anon", "--anonymous\n"),
        ("clscope compare --format ma", "markdown\n"),
    ] {
        let ran = run(Command::new(&bash)
            .args(["-c", press_tab])
            .arg(machine.path("script"))
            .args(typed.split(' ')));
        assert_eq!(ran.stdout, completed, "{}", ran.stderr);
    }
}

#[test]
fn every_shell_is_told_of_every_command() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = run(clscope().args(["completions", shell])).stdout;
        assert!(commands().iter().all(|command| script.contains(command)), "{shell}");
    }
}
