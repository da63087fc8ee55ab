//! The window.
//!
//! `app` is the shell, and the only module that knows all the others. `views`, `panels` and `services` each
//! hold their own state. They share the `workspace`, do slow work in a `task`, and use `requests` to ask the
//! shell for anything else.

pub mod app;
mod cached;
pub mod commands;
mod export;
mod glossary;
pub mod host;
mod panels;
pub mod requests;
mod services;
pub mod startup;
pub mod task;
mod theme;
mod typed_path;
mod views;
mod widgets;
mod workspace;

use std::time::Duration;

use egui::{Vec2, ViewportBuilder, vec2};
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};

use crate::source::Input;
use app::App;
use host::Host;
pub use services::settings::SettingsStore;

const SMALLEST: Vec2 = vec2(680.0, 480.0);
const LARGEST: Vec2 = vec2(7680.0, 4320.0);

/// Small, since it is decoded at every start. Only the Dock shows it larger.
#[cfg(not(target_os = "macos"))]
const ICON: &[u8] = include_bytes!("../../assets/icon/128.png");
#[cfg(target_os = "macos")]
const ICON: &[u8] = include_bytes!("../../assets/icon/512.png");

/// Runs the window until it is closed. An error says why there can be none.
pub fn run(inputs: Vec<Input>, timeout: Duration) -> Result<(), String> {
    let has = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(has)
    {
        return Err("there is no display".into());
    }
    let host = Host::real(timeout);
    let settings = SettingsStore::load(host.data_folder.as_deref());
    let viewport = ViewportBuilder::default()
        .with_title("clscope")
        .with_app_id("clscope")
        .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default())
        .with_inner_size(Vec2::from(settings.saved().window_size.map(f32::from)).clamp(SMALLEST, LARGEST))
        .with_min_inner_size(SMALLEST)
        .with_drag_and_drop(true);
    // There are no gradients to smooth, and without a GPU dithering slows every pixel.
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    startup::watch(host.data_folder.clone(), |opened| {
        let create = Box::new(|context: &eframe::CreationContext| {
            opened.set(true);
            // winit hears of dropped files everywhere but under Wayland.
            if context.display_handle().is_ok_and(|it| matches!(it.as_raw(), RawDisplayHandle::Wayland(_))) {
                widgets::never_offer_dropping(&context.egui_ctx);
            }
            Ok(Box::new(App::new(&context.egui_ctx, host, settings, inputs)) as Box<dyn eframe::App>)
        });
        eframe::run_native("clscope", options, create)
    })
}

#[cfg(test)]
mod tests;
