//! clscope: a desktop inspector for OpenCL devices. `docs/architecture.md` is the map.

// A double-click opens no console. `gui::startup::console` finds the one that a command was typed in.
#![cfg_attr(feature = "gui", windows_subsystem = "windows")]

use clscope::probe::WorkerTask;
use clscope::{cli, measure, probe};

fn main() -> std::process::ExitCode {
    probe::Task::serve_if_asked();
    measure::Task::serve_if_asked();
    #[cfg(all(windows, feature = "gui"))]
    clscope::gui::startup::console::attach();
    cli::run()
}
