//! `list`, `measure` and the Doctor under each kind of loader: the system's ocl-icd, and stand-ins for the rest.
#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;
mod doctor;
mod listing;

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use common::loader::Loader;
use common::{Machine, run};
use serde_json::{Value, json};

/// A machine whose programs get this loader, with three drivers in `etc/OpenCL/vendors`.
struct Bench {
    machine: Machine,
    loader: Loader,
    folder: PathBuf,
}

type Variables<'a> = &'a [(&'a str, &'a str)];

const DRIVERS: [&str; 3] = ["a", "b", "z"];

impl Bench {
    fn new(loader: Loader) -> Option<Self> {
        let machine = Machine::empty();
        let bench = Self { folder: machine.loader(loader)?, machine, loader };
        for name in DRIVERS {
            let library = bench.driver(name, &[])?;
            bench.write(&format!("etc/OpenCL/vendors/{name}.icd"), format!("{library}\n"));
        }
        Some(bench)
    }

    /// Its platform has this name. It is sound unless the flags say otherwise.
    fn driver(&self, name: &str, flags: &[&str]) -> Option<String> {
        let flags = if flags.is_empty() { &["-DFAULT=NONE", "-DPLACE=0"] } else { flags };
        let library = self.machine.build(name, &[flags, &[&format!("-DNAME={name:?}")]].concat())?;
        Some(library.to_str()?.into())
    }

    fn path(&self, name: &str) -> String {
        self.machine.path(name).to_str().unwrap().into()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.machine.path(name).parent().unwrap()).unwrap();
        fs::write(self.machine.path(name), content).unwrap();
    }

    /// In the values, `@` stands for the machine's folder.
    fn command(&self, program: impl AsRef<OsStr>, variables: Variables) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("LD_LIBRARY_PATH", &self.folder).current_dir(self.machine.path(""));
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path))).env("HOME", self.machine.path(""));
        if self.loader == Loader::System {
            command.env("OPENCL_VENDOR_PATH", self.machine.path("etc/OpenCL/vendors"));
        }
        command.envs(variables.iter().map(|(name, value)| (name, value.replace('@', &self.path("")))));
        command
    }

    fn clscope(&self, variables: Variables, arguments: &[&str]) -> Value {
        let mut command = self.command(env!("CARGO_BIN_EXE_clscope"), variables);
        run(command.args(arguments).args(["--format", "json", "--timeout", "120"])).json()
    }

    /// A layer that crashes as it loads, with an entry at this path.
    fn install_crashing_layer(&self, entry: &str) -> Option<()> {
        let library = self.driver("crashing", &["-DFAULT=CRASH", "-DPLACE=ON_LOAD"])?;
        self.write(entry, library + "\n");
        Some(())
    }
}
