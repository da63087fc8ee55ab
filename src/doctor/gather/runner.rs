//! Runs trials so that the drivers leave nothing in the user's caches.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use super::os;
use crate::probe::drivers::Load;
use crate::probe::loader::only_layer;
use crate::probe::trial::{Incident, Trial};
use crate::probe::{Options, Variable, rescue, try_out};
use crate::store::scratch::Scratch;

/// This also makes each trial run the compiler, which is where many drivers fail.
const NO_KERNEL_CACHES: [(&str, &str); 4] = [
    ("POCL_KERNEL_CACHE", "0"),
    ("MESA_SHADER_CACHE_DISABLE", "true"),
    ("CUDA_CACHE_DISABLE", "1"),
    ("NEO_CACHE_PERSISTENT", "0"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Listing,
    /// Also create a context and build a kernel on each device.
    Work,
}

pub struct TrialRunner {
    pub timeout: Duration,
    /// For PoCL, which writes files even with its cache off.
    scratch: Option<Scratch>,
    layers: Vec<Variable>,
}

impl TrialRunner {
    pub fn new(timeout: Duration) -> Self {
        // Where PoCL cannot write, it must fail here as it does in other programs.
        let can_write = pocl_cache().is_none_or(|cache| {
            cache
                .ancestors()
                .find(|path| path.exists())
                .is_none_or(|path| path.is_dir() && os::may_write(path))
        });
        Self { timeout, scratch: can_write.then(Scratch::new).and_then(Result::ok), layers: Vec::new() }
    }

    /// For all later trials.
    pub fn keep_only_layer(&mut self, library: Option<&str>) {
        self.layers = only_layer(library).into();
    }

    pub fn keep_all_layers(&mut self) {
        self.layers.clear();
    }

    pub fn variables(&self) -> Vec<Variable> {
        let mut variables: Vec<Variable> = NO_KERNEL_CACHES.map(|(name, value)| (name, value.into())).into();
        variables.extend(self.scratch.iter().map(|folder| ("POCL_CACHE_DIR", folder.path().into())));
        variables.extend(self.layers.iter().cloned());
        variables
    }

    pub fn try_all(&self, loads: impl IntoIterator<Item = Load>, depth: Depth) -> Vec<Trial> {
        try_out(loads, Options { timeout: self.timeout, contexts: depth == Depth::Work }, &self.variables())
    }

    /// Lists the devices, with one more variable set.
    pub fn try_with(&self, load: Load, variable: Variable) -> Trial {
        let variables = [self.variables(), vec![variable]].concat();
        try_out([load], Options { timeout: self.timeout, contexts: false }, &variables)
            .pop()
            .unwrap_or_default()
    }

    /// The libraries without which Windows' loader gets through its drivers, and what each did.
    pub fn find_breakers(&self) -> Vec<(String, Incident)> {
        let options = Options { timeout: self.timeout, contexts: false };
        rescue(options, &self.variables()).map(|rescue| rescue.left_out).unwrap_or_default()
    }

    pub fn try_one(&self, load: Load, depth: Depth) -> Trial {
        self.try_all([load], depth).pop().unwrap_or_default()
    }
}

fn pocl_cache() -> Option<PathBuf> {
    let under = |(name, rest): (&str, &str)| {
        Some(PathBuf::from(env::var_os(name).filter(|it| !it.is_empty())?).join(rest))
    };
    [("POCL_CACHE_DIR", "."), ("XDG_CACHE_HOME", "pocl"), ("HOME", ".cache/pocl")].into_iter().find_map(under)
}
