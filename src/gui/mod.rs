//! The window. Views draw state and make requests; `app` acts on them; slow work goes to `jobs`.

mod app;
mod cached;
mod choose_path;
mod commands;
mod host;
mod inspect;
mod jobs;
mod notices;
mod opening;
mod samples;
mod saving;
mod sidebar;
mod status_bar;
mod tailor;
mod theme;
mod top_bar;
mod widgets;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use egui::ViewportBuilder;

use app::App;
use host::Host;
pub use opening::Input;

/// Runs the window until it is closed. An error says why there can be none.
pub fn run(inputs: Vec<Input>, timeout: Duration) -> Result<(), String> {
    let has = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(has)
    {
        return Err("there is no display".into());
    }
    let viewport = ViewportBuilder::default()
        .with_title("clscope")
        .with_app_id("clscope")
        .with_inner_size([1280.0, 820.0])
        .with_min_inner_size([820.0, 520.0])
        .with_drag_and_drop(true);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let opened = AtomicBool::new(false);
    let create = Box::new(|context: &eframe::CreationContext| {
        opened.store(true, Ordering::Relaxed);
        Ok(Box::new(App::new(&context.egui_ctx, Host::real(timeout), inputs)) as Box<dyn eframe::App>)
    });
    // The windowing crates panic where a system library is missing.
    match catch_unwind(AssertUnwindSafe(|| eframe::run_native("clscope", options, create))) {
        Ok(result) => result.map_err(|error| format!("the window cannot open ({error})")),
        Err(panic) if opened.load(Ordering::Relaxed) => std::panic::resume_unwind(panic),
        Err(_) => Err("the window cannot open".into()),
    }
}

#[cfg(test)]
mod tests;
