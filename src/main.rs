//! clscope: a desktop inspector for OpenCL devices. `docs/architecture.md` is the map.

// Some of the shared code serves only the window.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]
// A double-click opens no console. `startup::console` finds the one that a command was typed in.
#![cfg_attr(all(feature = "gui", not(test)), windows_subsystem = "windows")]

mod activity;
mod catalog;
mod check;
mod cli;
mod compare;
mod doctor;
#[cfg(feature = "gui")]
mod gui;
mod import;
mod json;
mod layer;
mod probe;
mod profile;
mod report;
#[cfg(feature = "gui")]
mod startup;
mod store;
mod tailor;
mod text;

fn main() -> std::process::ExitCode {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == probe::WORKER_ARGUMENT) {
        probe::worker::run();
    }
    #[cfg(all(windows, feature = "gui"))]
    startup::console::attach();
    cli::run()
}
