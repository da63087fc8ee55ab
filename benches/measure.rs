//! `clscope measure` on PoCL, beside plain C and clpeak. `docs/performance.md` has the figures.
//!
//! The programs take turns, so that a change in the machine's load hits all. It needs Linux, a C compiler
//! with OpenMP, and clpeak. `CLPEAK` names another build of that than the one on the PATH.

#[path = "../tests/common/mod.rs"]
mod common;

use std::collections::BTreeMap;
use std::process::Command;
use std::time::Instant;

use common::{Driver, Machine, devices, needs_program, run};

const TURNS: usize = 15;
/// clpeak and a cold start take far longer than the others, so they come once in this many turns.
const SLOW_TURN: usize = 5;
/// Each figure's key, and the line under which clpeak prints it.
const FIGURES: [(&str, &str); 4] = [
    ("fp32", "Single-precision compute"),
    ("fp64", "Double-precision compute"),
    ("int32", "Integer compute ("),
    ("memory_bandwidth", "Global memory bandwidth"),
];

/// By program and figure.
type Results = BTreeMap<(&'static str, &'static str), Vec<f64>>;

fn clscope(machine: &Machine, cache: &str, name: &'static str, results: &mut Results) {
    let mut command = machine.clscope();
    command.args(["measure", "--format", "json"]).env("POCL_CACHE_DIR", machine.path(cache));
    let started = Instant::now();
    let ran = run(command.env_remove("POCL_MEMORY_LIMIT"));
    results.entry((name, "seconds")).or_default().push(started.elapsed().as_secs_f64());
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let profile = ran.json();
    for (key, _) in FIGURES {
        results
            .entry((name, key))
            .or_default()
            .extend(devices(&profile)[0]["measurements"][key]["value"].as_f64());
    }
}

/// The largest figure in the paragraph under `title`.
fn best_under(title: &str, output: &str) -> Option<f64> {
    let lines = output.split_once(title)?.1.lines().skip(1).take_while(|line| !line.trim().is_empty());
    lines.filter_map(|line| line.rsplit(':').next()?.trim().parse().ok()).reduce(f64::max)
}

fn main() {
    let Some(machine) = Machine::with(&[Driver::Pocl]) else { return };
    let flags = ["-O2", "-march=native", "-ffp-contract=fast", "-fopenmp"];
    let Some(plain) = machine.compile("plain_rates.c", &flags) else { return };
    let Some(clpeak) = std::env::var_os("CLPEAK").map(Into::into).or_else(|| needs_program("clpeak")) else {
        return;
    };
    let mut results = Results::new();
    for turn in 0..TURNS {
        let cache = format!("cache-{}", turn / SLOW_TURN);
        if turn % SLOW_TURN == 0 {
            clscope(&machine, &cache, "clscope, cold", &mut results);
        }
        clscope(&machine, &cache, "clscope", &mut results);
        let output = run(&mut Command::new(&plain)).stdout;
        for key in ["fp32", "memory_bandwidth", "gigahertz"] {
            let value = output.lines().find_map(|line| line.strip_prefix(key)?.trim().parse::<f64>().ok());
            results.entry(("plain C", key)).or_default().extend(value);
        }
        if turn % SLOW_TURN == SLOW_TURN / 2 {
            let (mut command, started) = (machine.prepare(Command::new(&clpeak)), Instant::now());
            let output = run(command.env_remove("POCL_MEMORY_LIMIT")).stdout;
            results.entry(("clpeak", "seconds")).or_default().push(started.elapsed().as_secs_f64());
            for (key, title) in FIGURES {
                results.entry(("clpeak", key)).or_default().extend(best_under(title, &output));
            }
        }
    }
    println!("{:18} {:14} {:>8} {:>8} {:>8}", "", "", "median", "least", "most");
    for key in FIGURES.map(|(key, _)| key).into_iter().chain(["seconds", "gigahertz"]) {
        for ((name, _), values) in
            results.iter_mut().filter(|((_, of), values)| *of == key && !values.is_empty())
        {
            values.sort_by(f64::total_cmp);
            let [median, least, most] = [values.len() / 2, 0, values.len() - 1].map(|at| values[at]);
            println!("{key:18} {name:14} {median:8.2} {least:8.2} {most:8.2}");
        }
    }
}
