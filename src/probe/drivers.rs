//! Entries, which tell a loader of a driver, and the choices of drivers that a worker can be given.

use std::path::PathBuf;
use std::process::Command;

use serde::{Deserialize, Serialize};

use super::loader::{NOWHERE, only_driver, only_folder, only_layer};

pub const SYSTEM_FOLDER: &str = "/etc/OpenCL/vendors";
/// Holds the libraries of [`Load::Except`], as a JSON list.
pub(super) const LEFT_OUT_VARIABLE: &str = "CLSCOPE_LEFT_OUT";

/// What tells the loader of one driver or layer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub place: Place,
    /// The error completes "The driver entry …".
    pub library: Result<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    File(PathBuf),
    Variable(String),
    /// A value under one of Khronos's keys in the Windows registry.
    Registry {
        key: String,
        enabled: bool,
    },
    /// The registry key of the Windows device with this name.
    Adapter(String),
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Variable(name) | Self::Registry { key: name, .. } => f.write_str(name),
            Self::Adapter(name) => write!(f, "OpenCLDriverName of {name}"),
        }
    }
}

/// Which drivers a worker loads.
#[derive(Clone, Debug)]
pub enum Load {
    /// Those that any other program would get.
    Installed,
    /// The same but for these libraries, announcing each of the others. Only on Windows.
    Except(Vec<String>),
    WithoutLayers(Box<Load>),
    /// No driver and no layer.
    Nothing,
    Alone(String),
    /// Those with an entry in this folder.
    Folder(PathBuf),
    /// Only opens the library, for where the loader cannot be told what to load.
    WithoutLoader(String),
}

impl Load {
    pub(super) fn library(&self) -> Option<String> {
        match self {
            Self::Alone(library) | Self::WithoutLoader(library) => Some(library.clone()),
            Self::WithoutLayers(load) => load.library(),
            _ => None,
        }
    }

    pub fn instruct(&self, worker: &mut Command) {
        match self {
            Self::Installed | Self::WithoutLoader(_) => {}
            Self::Except(libraries) => {
                _ = worker.env(LEFT_OUT_VARIABLE, serde_json::json!(libraries).to_string())
            }
            Self::WithoutLayers(load) => load.instruct(worker.envs(only_layer(None))),
            Self::Nothing => _ = worker.envs(only_driver(NOWHERE)).envs(only_layer(None)),
            Self::Alone(library) => {
                // To sort platforms ocl-icd asks for their devices, and a crash there would cost the driver.
                worker.envs(only_driver(library)).env("OCL_ICD_PLATFORM_SORT", "none");
            }
            Self::Folder(folder) => _ = worker.envs(only_folder(folder)),
        }
    }
}
