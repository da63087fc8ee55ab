//! Draws the panel under the Tailor view, where the user starts a program and reads its output.

use egui::{Frame, Id, Key, Margin, Panel, Ui};
use lucide_icons::Icon;

use super::form::Mistake;
use super::{Ending, RunAction, Runner, results};
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{CONTROL_RADIUS, PAGE_MARGIN, Palette};
use crate::gui::widgets::{Chip, Widgets, field, popup_menu};
use crate::launch::Shell;
use crate::profile::Support;
use crate::text::{printable, shortened};

const UNDER_SETS: &str = "The program sees this machine's devices as the open sets tailor them. Try clinfo.";
const AS_A_DEVICE: &str = "\
    One of your devices imitates it, and refuses what it would refuse. Each refusal is listed here. Try clinfo.";
const REPLAYED: &str = "\
    The program lists that machine's platforms and devices, and no others. It needs no driver, and can run no kernel.";
const STRICT: &str =
    "Also refuse what the sets take away, such as double precision, and explain each refusal";
const RECORD: &str = "Note what the program uses, to find the devices that it can run on";

impl Runner {
    pub fn show(&mut self, ui: &mut Ui, requests: &mut Requests) -> Option<RunAction> {
        if !self.open {
            return None;
        }
        let frame = Frame::NONE.inner_margin(Margin { top: 8, bottom: 12, ..PAGE_MARGIN });
        if self.original.is_some() {
            return frame.inner_margin(PAGE_MARGIN).show(ui, |ui| self.body(ui, requests)).inner;
        }
        let heights = 250.0..=(ui.available_height() * 0.9).max(260.0);
        let panel = Panel::bottom("run").default_size(370.0).size_range(heights).resizable(true);
        panel.frame(frame.fill(Palette::of(ui).surface)).show(ui, |ui| self.body(ui, requests)).inner
    }

    fn body(&mut self, ui: &mut Ui, requests: &mut Requests) -> Option<RunAction> {
        let copy = self.heading(ui, requests).map(RunAction::CopyEnvironment);
        let start = self.form(ui, requests);
        if let Some(Err(why)) = &self.last_run {
            ui.banner(Palette::of(ui).bad, &printable(&format!("Not run: {why}")), |_| {});
        }
        if let Some(Ok(Ending { needs: Some(needs), .. })) = &self.last_run {
            results::needs(ui, needs.as_ref(), requests);
        }
        results::remarks(ui, &self.notes, &self.refusals);
        let ground = if self.original.is_some() { Palette::of(ui).surface } else { Palette::of(ui).page };
        Frame::NONE.fill(ground).corner_radius(CONTROL_RADIUS).inner_margin(8).show(ui, |ui| {
            match &self.process {
                Some(process) => results::output(ui, process),
                None => {
                    ui.take_available_space();
                    ui.weak(match &self.original {
                        Some(original) if original.is_replayed => REPLAYED,
                        Some(_) => AS_A_DEVICE,
                        None => UNDER_SETS,
                    });
                }
            }
        });
        copy.or(start.then_some(RunAction::Start))
    }

    /// Gives the shell that the user wants the environment lines for.
    fn heading(&mut self, ui: &mut Ui, requests: &mut Requests) -> Option<Shell> {
        let mut chosen = None;
        let title = |ui: &mut Ui| {
            match &self.original {
                Some(original) => drop(ui.title(&format!("Run as {}", shortened(&original.name, 60)))),
                None => drop(ui.small_heading("Run a tailored program")),
            }
            match &self.last_run {
                None if self.running.is_pending() => drop(ui.add(Chip::plain("running"))),
                Some(Ok(Ending { success: true, how, .. })) => drop(ui.add(Chip::answer(how, Support::Yes))),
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

    /// Returns whether the user asked to run the program.
    fn form(&mut self, ui: &mut Ui, requests: &mut Requests) -> bool {
        let (room, invocation) = (ui.available_width(), self.form.invocation());
        let input = |ui: &mut Ui, text, name: &str, hint: &str, width: f32, faulty| {
            let input = field(ui, text, Id::unique(name), faulty).hint_text(hint).desired_width(width);
            ui.add(input).accessible_name(name).lost_focus()
                && ui.input(|input| input.key_pressed(Key::Enter))
        };
        if std::mem::take(&mut self.just_opened) {
            ui.memory_mut(|memory| memory.request_focus(Id::unique("Command line")));
        }
        let (is_ready, mut asked) = (matches!(invocation, Ok(Some(_))) && !self.running.is_pending(), false);
        let mut stops = false;
        ui.horizontal(|ui| {
            let (hint, faulty) = (
                "Command line, such as python3 train.py",
                matches!(invocation, Err(Mistake::CommandLine(_))),
            );
            asked |= input(ui, &mut self.form.command_line, "Command line", hint, room - 96.0, faulty);
            if ui.icon_button(Icon::FileTerminal, "Choose a program").clicked() {
                requests.push(Request::ChooseProgram);
            }
            match self.running.is_pending() {
                true => stops = ui.action_button("Stop").clicked(),
                false => asked |= ui.add_enabled_ui(is_ready, |ui| ui.primary_button("Run")).inner.clicked(),
            }
        });
        ui.horizontal(|ui| {
            let (half, faulty) = ((room - 44.0) / 2.0, matches!(invocation, Err(Mistake::Variables(_))));
            asked |= input(ui, &mut self.form.folder, "Folder", "Folder to start in", half, false);
            if ui.icon_button(Icon::FolderOpen, "Choose a folder").clicked() {
                requests.push(Request::ChooseRunFolder);
            }
            asked |=
                input(ui, &mut self.form.variables, "Variables", "Variables, as NAME=value", half, faulty);
        });
        ui.horizontal(|ui| {
            match &mut self.original {
                Some(original) => {
                    for (is_replayed, label, help) in
                        [(false, "Imitate it", AS_A_DEVICE), (true, "Replay its machine", REPLAYED)]
                    {
                        if ui.tab(original.is_replayed == is_replayed, label).on_hover_text(help).clicked() {
                            original.is_replayed = is_replayed;
                        }
                    }
                }
                None => drop(ui.check(&mut self.is_strict, "Strict").on_hover_text(STRICT)),
            }
            if !self.is_replaying() {
                ui.check(&mut self.records, "Record its needs").on_hover_text(RECORD);
            }
        });
        match invocation {
            Err(Mistake::CommandLine(why)) => drop(ui.colored_label(Palette::of(ui).bad.text, why)),
            Err(Mistake::Variables(why)) => drop(ui.colored_label(Palette::of(ui).bad.text, printable(&why))),
            Ok(_) => {}
        }
        if stops {
            self.stop();
        }
        asked && is_ready
    }
}
