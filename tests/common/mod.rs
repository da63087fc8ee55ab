//! What the integration tests share: running clscope and clinfo against chosen drivers.
#![allow(dead_code, reason = "each test binary uses a different part")]

pub mod loader;
pub mod screen;
#[cfg(target_os = "linux")]
pub mod wayland;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.stdout, self.stderr))
    }
}

pub fn run(command: &mut Command) -> Ran {
    let output = command.output().expect("the program starts");
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    let status = output.status.code().expect("the program was not killed by a signal");
    Ran { status, stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// The built program, with no display.
pub fn clscope() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_clscope"));
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "OCL_ICD_FILENAMES", "OPENCL_DYLIB_PATH", "OPENCL_LAYERS"]
    {
        command.env_remove(variable);
    }
    command
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn devices(profile: &Value) -> Vec<&Value> {
    let platforms = profile["platforms"].as_array().expect("a profile has platforms");
    platforms
        .iter()
        .flat_map(|platform| platform["devices"].as_array().expect("a platform has devices"))
        .collect()
}

/// Passes `found` on. Where it is missing, says that the test cannot run, which in CI is a failure.
pub fn needs<T>(what: &str, found: Option<T>) -> Option<T> {
    if found.is_none() {
        assert!(std::env::var_os("CI").is_none(), "{what} is missing; .ci/test installs it");
        // Straight to standard error, which the test harness does not capture.
        let _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("SKIPPED: {what} is missing\n").as_bytes(),
        );
    }
    found
}

pub fn needs_program(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    needs(
        name,
        std::env::split_paths(&path).map(|folder| folder.join(name)).find(|program| program.is_file()),
    )
}

#[derive(Clone, Copy, Debug)]
pub enum Driver {
    Pocl,
    Rusticl,
    Clover,
    Oclgrind,
}

impl Driver {
    pub const WITH_DEVICES: [Self; 3] = [Self::Pocl, Self::Rusticl, Self::Oclgrind];

    pub fn library(self) -> Option<String> {
        let entry = |name| fs::read_to_string(format!("/etc/OpenCL/vendors/{name}.icd")).ok();
        let library = match self {
            Self::Pocl => entry("pocl"),
            Self::Rusticl => entry("rusticl"),
            Self::Clover => entry("mesa"),
            Self::Oclgrind => {
                Some("/usr/lib/oclgrind/liboclgrind-rt-icd.so".into()).filter(|path| Path::new(path).exists())
            }
        };
        needs(&format!("the {self:?} driver"), library.map(|library| library.trim().to_owned()))
    }
}

/// A scratch folder that stands for a machine with just the chosen drivers.
pub struct Machine {
    folder: TempDir,
}

impl Machine {
    pub fn empty() -> Self {
        let folder = TempDir::new().expect("a scratch folder");
        fs::create_dir(folder.path().join("vendors")).expect("a vendors folder");
        Self { folder }
    }

    /// `None` if a driver is not installed.
    pub fn with(drivers: &[Driver]) -> Option<Self> {
        let machine = Self::empty();
        for driver in drivers {
            machine.install(&format!("{driver:?}"), &driver.library()?);
        }
        Some(machine)
    }

    pub fn install(&self, name: &str, library: &str) {
        fs::write(self.path(&format!("vendors/{name}.icd")), format!("{library}\n")).expect("a driver entry");
    }

    /// Compiles `unruly_driver.c` with these flags. `None` if there is no C compiler.
    pub fn build(&self, name: &str, flags: &[&str]) -> Option<PathBuf> {
        let library = self.path(&format!("lib{name}.so"));
        let mut compiler = Command::new(needs_program("cc")?);
        compiler.args(["-shared", "-fPIC", "-Wl,-Bsymbolic", "-o"]).arg(&library);
        let built = run(compiler.arg(fixture("unruly_driver.c")).args(flags));
        assert_eq!(built.status, 0, "{}", built.stderr);
        Some(library)
    }

    /// Compiles a C file from the fixtures. `None` if the compiler or the OpenCL headers are missing.
    pub fn compile(&self, source: &str, flags: &[&str]) -> Option<PathBuf> {
        needs("the OpenCL headers", Path::new("/usr/include/CL/cl_layer.h").exists().then_some(()))?;
        let output = self.path(source.trim_end_matches(".c"));
        let built =
            run(Command::new(needs_program("cc")?).arg(fixture(source)).args(flags).arg("-o").arg(&output));
        assert_eq!(built.status, 0, "{}", built.stderr);
        Some(output)
    }

    /// For `OPENCL_LAYERS`. `faulty_layer.c` lists what the variable `FAULT` can ask of it.
    pub fn faulty_layer(&self) -> Option<PathBuf> {
        self.compile("faulty_layer.c", &["-shared", "-fPIC"])
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn prepare(&self, mut command: Command) -> Command {
        command.env("OCL_ICD_VENDORS", self.path("vendors")).env("RUSTICL_ENABLE", "llvmpipe");
        // PoCL otherwise derives its sizes from the memory that is free at the moment.
        command.env("POCL_MEMORY_LIMIT", "1");
        command
    }

    pub fn clscope(&self) -> Command {
        self.prepare(clscope())
    }

    /// `None` if clinfo is not installed.
    pub fn clinfo(&self) -> Option<Command> {
        Some(self.prepare(Command::new(needs_program("clinfo")?)))
    }

    /// The live profile.
    pub fn probe(&self) -> Value {
        run(self.clscope().args(["show", "--format", "json"])).json()
    }
}
