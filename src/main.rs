//! clscope: a desktop inspector for OpenCL devices. `docs/architecture.md` is the map.

// A double-click opens no console. `gui::startup::console` finds the one that a command was typed in.
#![cfg_attr(feature = "gui", windows_subsystem = "windows")]

use clscope::{cli, probe};

fn main() -> std::process::ExitCode {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == probe::WORKER_ARGUMENT) {
        probe::worker::run();
    }
    #[cfg(all(windows, feature = "gui"))]
    clscope::gui::startup::console::attach();
    cli::run()
}
