//! The line along the bottom: what is open, what is under way, and what just happened.

use std::time::Duration;

use egui::{Button, Frame, Label, Margin, Panel, ProgressBar, RichText, Sides, Ui};

use super::app::App;
use super::commands::{Command, Request, Requests, View};
use super::theme::{Palette, font};
use super::widgets::{Widgets, in_drawing_order};
use super::workspace::Selection;
use crate::text::{counted, printable, shortened};

const HEIGHT: f32 = 28.0;

pub fn show(ui: &mut Ui, app: &App, requests: &mut Requests) {
    let frame = Frame::NONE.fill(Palette::of(ui).surface).inner_margin(Margin::symmetric(14, 0));
    Panel::bottom("status bar").exact_size(HEIGHT).resizable(false).frame(frame).show(ui, |ui| {
        let sides = Sides::new().height(HEIGHT).shrink_right().truncate();
        sides.show(ui, |ui| contents(ui, app, requests), |ui| activity(ui, app));
    });
}

fn contents(ui: &mut Ui, app: &App, requests: &mut Requests) {
    let devices = app.workspace.sources().map(|source| source.profile.devices().count()).sum();
    ui.aside(&counted(devices, "device"));
    let mut caution = |text: String| {
        let text = RichText::new(text).font(font::SMALL).color(Palette::of(ui).caution.text);
        ui.add(Button::new(text).frame(false)).clicked()
    };
    if let Some(source) = app.workspace.selected_source().filter(|source| !source.profile.warnings.is_empty())
        && caution(format!(
            "{} from {}",
            counted(source.profile.warnings.len(), "warning"),
            shortened(&source.title, 40)
        ))
    {
        requests.push(Request::Select(Selection::Source(source.id)));
        requests.push(Command::Show(View::Inspect));
    }
    let damaged = app.shelf.damaged_files();
    if damaged > 0 && caution(format!("{} in the library", counted(damaged, "damaged file"))) {
        requests.push(Command::Show(View::Library));
    }
}

fn activity(ui: &mut Ui, app: &App) {
    if let Some(load) = app.loads.first() {
        let bar = ProgressBar::new(load.progress.get()).desired_width(140.0).desired_height(6.0);
        ui.add(bar.fill(Palette::of(ui).accent)).accessible_name("Progress");
        ui.aside(&format!("Reading {}…", printable(&load.title)));
        ui.ctx().request_repaint_after(Duration::from_millis(60));
    } else if app.probing {
        ui.aside("Asking the drivers…");
    } else if let Some(notice) = &app.notices.latest {
        ui.add(Label::new(RichText::new(in_drawing_order(notice)).font(font::SMALL)).truncate());
    }
}
