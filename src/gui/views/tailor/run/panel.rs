//! Draws the panel under the Tailor view, where the user starts a program and reads its output.

use egui::{Frame, Id, Key, Label, Margin, Panel, RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use super::process::Process;
use super::{Ending, RunAction, Runner};
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{CONTROL_RADIUS, PAGE_MARGIN, Palette, font};
use crate::gui::widgets::{Chip, Widgets, field, popup_menu};
use crate::launch::Shell;
use crate::profile::Support;
use crate::text::{counted, printable};

const ADVICE: &str = "\
    The program sees this machine's devices as the open sets tailor them. Try clinfo.";
const NOTES_SHOWN: usize = 2;

impl Runner {
    pub fn show(&mut self, ui: &mut Ui, requests: &mut Requests) -> Option<RunAction> {
        if !self.open {
            return None;
        }
        let mut action = None;
        let frame = Frame::NONE.fill(Palette::of(ui).surface).inner_margin(Margin {
            top: 8,
            bottom: 12,
            ..PAGE_MARGIN
        });
        let heights = 190.0..=(ui.available_height() * 0.75).max(200.0);
        Panel::bottom("run").default_size(310.0).size_range(heights).resizable(true).frame(frame).show(
            ui,
            |ui| {
                let copy = self.heading(ui, requests).map(RunAction::CopyEnvironment);
                let start = ui.horizontal(|ui| self.command_line(ui, requests)).inner;
                action = copy.or(start.then_some(RunAction::Start));
                self.messages(ui);
                let ground =
                    Frame::NONE.fill(Palette::of(ui).page).corner_radius(CONTROL_RADIUS).inner_margin(8);
                ground.show(ui, |ui| match &self.process {
                    Some(process) => output(ui, process),
                    None => {
                        ui.take_available_space();
                        ui.weak(ADVICE);
                    }
                });
            },
        );
        action
    }

    /// Gives the shell that the user wants the environment lines for.
    fn heading(&mut self, ui: &mut Ui, requests: &mut Requests) -> Option<Shell> {
        let mut chosen = None;
        let title = |ui: &mut Ui| {
            ui.small_heading("Run a tailored program");
            match &self.last_run {
                None if self.running.is_pending() => drop(ui.add(Chip::plain("running"))),
                Some(Ok(Ending { success: true, how })) => drop(ui.add(Chip::answer(how, Support::Yes))),
                Some(Ok(Ending { how, .. })) => drop(ui.add(Chip::bad(how))),
                None | Some(Err(_)) => {}
            }
        };
        ui.title_bar(title, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            self.open &= !ui.icon_button(Icon::X, "Close this panel").clicked();
            if let Some(process) = &self.process
                && ui.icon_button(Icon::Copy, "Copy the output").clicked()
            {
                let output = process.output();
                requests.push(Request::Copy(
                    "the output",
                    (0..output.line_count()).map(|line| output.line(line) + "\n").collect(),
                ));
            }
            let button = ui
                .text_button("Copy environment lines")
                .on_hover_text("For a script, a launcher or a CI job");
            popup_menu(&button).show(|ui| {
                for shell in Shell::ALL.into_iter().filter(|shell| ui.button(shell.label()).clicked()) {
                    chosen = Some(shell);
                }
            });
        });
        chosen
    }

    /// Returns whether the user asked to run it.
    fn command_line(&mut self, ui: &mut Ui, requests: &mut Requests) -> bool {
        let (room, has_open_quote) = (ui.available_width() - 98.0, self.split_arguments().is_none());
        let input = |ui: &mut Ui, text, name: &str, share: f32, faulty| {
            let input = field(ui, text, Id::unique(name), faulty).hint_text(name).desired_width(room * share);
            ui.add(input).accessible_name(name).lost_focus()
                && ui.input(|input| input.key_pressed(Key::Enter))
        };
        if std::mem::take(&mut self.just_opened) {
            ui.memory_mut(|memory| memory.request_focus(Id::unique("Program")));
        }
        let mut submitted = input(ui, &mut self.program, "Program", 0.4, false);
        if ui.icon_button(Icon::FolderOpen, "Choose a program").clicked() {
            requests.push(Request::ChooseProgram);
        }
        submitted |= input(ui, &mut self.arguments, "Arguments", 0.6, has_open_quote);
        let is_ready = !self.program.trim().is_empty() && !has_open_quote;
        if self.running.is_pending() {
            if ui.action_button("Stop").clicked() {
                self.stop();
            }
            return false;
        }
        ui.add_enabled_ui(is_ready, |ui| ui.primary_button("Run")).inner.clicked() || submitted && is_ready
    }

    fn messages(&self, ui: &mut Ui) {
        let palette = Palette::of(ui);
        if self.split_arguments().is_none() {
            ui.colored_label(palette.bad.text, "A quote in the arguments is not closed.");
        }
        if let Some(Err(why)) = &self.last_run {
            ui.banner(palette.bad, &printable(&format!("Not run: {why}")), |_| {});
        }
        let notes: Vec<String> = self.notes.iter().map(|note| printable(note).into()).collect();
        for note in notes.iter().take(NOTES_SHOWN) {
            ui.add(Label::new(RichText::new(note).font(font::CHIP).color(palette.caution.text)).truncate());
        }
        if notes.len() > NOTES_SHOWN {
            ui.aside(&counted(notes.len() - NOTES_SHOWN, "more note"))
                .on_hover_text(notes[NOTES_SHOWN..].join("\n"));
        }
    }
}

fn output(ui: &mut Ui, process: &Process) {
    let output = process.output();
    ui.spacing_mut().item_spacing.y = 2.0;
    if output.dropped > 0 {
        ui.aside(&format!("The first {} are not kept.", counted(output.dropped, "line")));
    }
    let area = ScrollArea::both()
        .id_salt("output")
        .auto_shrink(false)
        .stick_to_bottom(true)
        .min_scrolled_height(20.0);
    area.show_rows(
        ui,
        ui.text_style_height(&egui::TextStyle::Monospace),
        output.line_count(),
        |ui, visible| {
            for index in visible {
                ui.add(
                    Label::new(RichText::new(output.line(index)).font(font::CODE)).extend().selectable(true),
                );
            }
        },
    );
}
