//! Other programs, run under the layer against real drivers.
#![cfg(target_os = "linux")]

mod calls;
mod command;
#[path = "../common/mod.rs"]
mod common;
mod loaders;
mod programs;
mod record;
mod strict;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::{Driver, Machine, Ran, needs, needs_program, run};
use serde_json::{Value, json};

/// A machine with PoCL, and a set on it.
struct Bench {
    machine: Machine,
    set: PathBuf,
    /// As `POCL_DEVICES` takes them.
    pocl_devices: &'static str,
}

impl Bench {
    fn new(rules: Value) -> Option<Self> {
        Self::beside(&[], rules)
    }

    fn beside(others: &[Driver], rules: Value) -> Option<Self> {
        let machine = Machine::with(&[&[Driver::Pocl], others].concat())?;
        let bench = Self { set: machine.path("set.json"), machine, pocl_devices: "pthread" };
        bench.write_set("set.json", rules);
        Some(bench)
    }

    fn write_set(&self, name: &str, rules: Value) -> PathBuf {
        let set = json!({"format": "clscope-tailoring", "version": 1, "rules": rules});
        fs::write(self.machine.path(name), set.to_string()).unwrap();
        self.machine.path(name)
    }

    fn prepare(&self, command: Command) -> Command {
        let mut command = self.machine.prepare(command);
        command.env("CLSCOPE_DATA_DIR", self.machine.path("data")).env("TMPDIR", self.machine.path(""));
        command.env("POCL_DEVICES", self.pocl_devices).env("POCL_MAX_PTHREAD_COUNT", "4");
        command.env("POCL_MEMORY_LIMIT", "3").env_remove("OPENCL_LAYERS").env_remove("CLSCOPE_LAYER_TABLES");
        command
    }

    fn clscope(&self) -> Command {
        self.prepare(common::clscope())
    }

    /// `clscope run SET`, to be completed.
    fn run(&self) -> Command {
        let mut command = self.clscope();
        command.arg("run").arg(&self.set);
        command
    }

    fn under_layer(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Ran {
        succeeded(run(self.run().arg("--").arg(program).args(arguments)))
    }

    fn client(&self) -> Option<PathBuf> {
        self.machine.compile("layer_client.c", &["-pthread", "-ldl", "-l:libOpenCL.so.1"])
    }
}

#[track_caller]
fn succeeded(ran: Ran) -> Ran {
    assert_eq!(ran.status, 0, "{}\n{}", ran.stdout, ran.stderr);
    ran
}

/// Asserts that the client printed each of these lines.
#[track_caller]
fn assert_saw(ran: &Ran, facts: &[&str]) {
    let missing: Vec<_> =
        facts.iter().filter(|fact| !ran.stdout.lines().any(|line| line == **fact)).collect();
    assert!(missing.is_empty(), "{missing:?} not in\n{}\n{}", ran.stdout, ran.stderr);
}
