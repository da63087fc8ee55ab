//! The Doctor view. It shows the chain from the hardware to an OpenCL device, which link is broken, and how
//! to fix it. The machine is examined when the view is first shown, and again on request.

use std::sync::Arc;

use egui::{
    Align2, Context, Frame, Label, Margin, Rect, RichText, Role, Sense, Spinner, Stroke, StrokeKind, Ui,
    WidgetInfo, vec2,
};
use lucide_icons::Icon;

use crate::doctor::diagnosis::{ChainLink, Diagnosis, DriverRow, Finding, Link, Severity, State};
use crate::doctor::{judge, judge_anonymously};
use crate::gui::commands::Command;
use crate::gui::host::Gather;
use crate::gui::requests::{Request, Requests};
use crate::gui::task::{Failure, Task};
use crate::gui::theme::{Palette, RADIUS, Tint, font};
use crate::gui::widgets::{
    Chip, Widgets, columns, command_to_copy, line_of_text, striped_row, surface, two_lines,
};
use crate::profile::Support;

const LINK_HEIGHT: f32 = 78.0;
const NARROW_LINK: f32 = 114.0;
const WIDE_LINK: f32 = 134.0;
const ARROW_WIDTH: f32 = 16.0;

pub struct Doctor {
    gather: Arc<Gather>,
    examining: Task<Examined>,
    /// It stays on screen while the machine is examined again.
    examined: Option<Examined>,
    /// Why the last examination gave no diagnosis.
    failure: Option<Failure>,
}

struct Examined {
    /// The view shows this one, since a fix needs the real paths.
    diagnosis: Diagnosis,
    to_post: Diagnosis,
}

impl Doctor {
    pub fn new(gather: Arc<Gather>) -> Self {
        Self { gather, examining: Task::default(), examined: None, failure: None }
    }

    pub fn has_examined(&self) -> bool {
        self.examined.is_some() || self.failure.is_some()
    }

    /// Does nothing while an examination is under way.
    pub fn examine(&mut self, ctx: &Context) {
        if !self.examining.is_pending() {
            let gather = self.gather.clone();
            self.examining = Task::start(ctx, "Examining this machine", move |_| {
                let facts = gather();
                Ok(Examined { diagnosis: judge(&facts), to_post: judge_anonymously(&facts) })
            });
            self.failure = None;
        }
    }

    pub fn update(&mut self) {
        match self.examining.outcome() {
            Some(Ok(examined)) => self.examined = Some(examined),
            Some(Err(failure)) => self.failure = Some(failure),
            None => {}
        }
    }

    pub fn show(&mut self, ui: &mut Ui, anonymous: &mut bool, requests: &mut Requests) {
        if !self.has_examined() {
            self.examine(ui.ctx());
        }
        if self.examined.is_none() && self.examining.is_pending() {
            let advice =
                "Each driver is tried alone and beside the others. Nothing on the system is changed.";
            return ui.empty_state("Examining this machine…", advice, |ui| drop(ui.add(Spinner::new())));
        }
        ui.page("doctor", |ui| {
            if self.failure.as_ref().is_some_and(|failure| ui.failure_with_retry(failure)) {
                requests.push(Command::Examine);
            }
            let Some(Examined { diagnosis, to_post }) = &self.examined else { return };
            let buttons = |ui: &mut Ui| {
                ui.add_enabled_ui(!self.examining.is_pending(), |ui| {
                    requests.button(ui, Command::Examine, Ui::action_button)
                });
                if ui.action_button("Copy for a bug report").clicked() {
                    requests.push(match anonymous {
                        true => Request::Copy("the diagnosis, without names", to_post.to_markdown()),
                        false => Request::Copy("the diagnosis", diagnosis.to_markdown()),
                    });
                }
                ui.check(anonymous, "Copy without names");
            };
            ui.title_bar(|ui| drop(ui.title("Where is my GPU?")), buttons);
            let palette = Palette::of(ui);
            let has_caution = diagnosis.chain.iter().any(|link| link.state == State::Caution);
            let tint = match diagnosis.is_healthy() {
                false => palette.bad,
                true if has_caution || diagnosis.usable_gpus == Some(0) => palette.caution,
                true => palette.good,
            };
            ui.banner(tint, &diagnosis.verdict, |_| {});
            ui.weak(
                "A program reaches a device through these steps, in order. Point at one to learn what it is.",
            );
            chain(ui, &diagnosis.chain);
            let (notes, faults): (Vec<_>, Vec<_>) =
                diagnosis.findings.iter().enumerate().partition(|(_, it)| it.severity == Severity::Note);
            let mut cards = |ui: &mut Ui, findings: Vec<(usize, &Finding)>| {
                for (index, found) in findings {
                    ui.push_id(index, |ui| {
                        surface(ui, Margin::symmetric(16, 12), |ui| finding(ui, found, requests))
                    });
                }
            };
            cards(ui, faults);
            if !diagnosis.drivers.is_empty() {
                surface(ui, Margin::symmetric(6, 10), |ui| drivers(ui, &diagnosis.drivers));
            }
            cards(ui, notes);
        });
    }
}

fn look(state: State, palette: &Palette) -> (Icon, Tint) {
    match state {
        State::Fine => (Icon::Check, Tint { text: palette.good.text, fill: palette.surface }),
        State::Caution => (Icon::TriangleAlert, palette.caution),
        State::Broken => (Icon::Unlink, palette.bad),
        State::NotChecked => (Icon::Minus, Tint { text: palette.weak, fill: palette.page }),
    }
}

/// In one row where that fits, with more room for the last link's long name, and else in rows of equal links.
fn chain(ui: &mut Ui, links: &[ChainLink]) {
    let (palette, room) = (Palette::of(ui), ui.available_width() + ARROW_WIDTH);
    let in_one_row = (room - WIDE_LINK - ARROW_WIDTH) / (links.len() - 1) as f32 - ARROW_WIDTH;
    let fitting =
        if in_one_row >= NARROW_LINK { links.len() } else { (room / (WIDE_LINK + ARROW_WIDTH)) as usize };
    let across = links.len().div_ceil(links.len().div_ceil(fitting.max(1)));
    let equal = room / across as f32 - ARROW_WIDTH;
    let width = if across == links.len() { equal.min(in_one_row) } else { equal };
    for (row, links_of_row) in links.chunks(across).enumerate() {
        let (_, all) = ui.allocate_space(vec2(ui.available_width(), LINK_HEIGHT));
        for (index, link) in links_of_row.iter().enumerate() {
            let left = all.left() + (width + ARROW_WIDTH) * index as f32;
            let rect =
                all.with_min_x(left).with_max_x(if index + 1 == across { all.right() } else { left + width });
            chain_link(ui, rect, ui.scope_id().with((row, index)), link);
            if index + 1 < links_of_row.len() {
                let gap = rect.with_min_x(rect.right()).with_max_x(rect.right() + ARROW_WIDTH);
                let arrow = char::from(Icon::ChevronRight).to_string();
                line_of_text(ui, gap, Align2::CENTER_CENTER, &arrow, font::icon(), palette.weak);
            }
        }
    }
}

fn chain_link(ui: &Ui, rect: Rect, id: egui::Id, link: &ChainLink) {
    let palette = Palette::of(ui);
    let (icon, tint) = look(link.state, palette);
    let outline = if link.state == State::NotChecked { Stroke::new(1.0, palette.line) } else { Stroke::NONE };
    ui.painter().rect(rect, RADIUS, tint.fill, outline, StrokeKind::Inside);
    let room = rect.shrink(11.0);
    let sign =
        line_of_text(ui, room, Align2::LEFT_TOP, &char::from(icon).to_string(), font::icon(), tint.text);
    line_of_text(
        ui,
        room.with_min_x(sign.right() + 6.0),
        Align2::LEFT_TOP,
        if link.link == Link::Entry { "Entry" } else { link.link.label() },
        font::heading(),
        palette.text,
    );
    two_lines(ui, room.with_min_y(room.top() + 25.0), &link.summary, palette.weak);
    let response = ui.interact(rect, id, Sense::hover());
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Label, true, format!("{} link: {}", link.link.label(), link.state.word()))
    });
    response.on_hover_text(format!("{}\n{}: {}", meaning(link.link), link.state.word(), link.summary));
}

fn meaning(link: Link) -> &'static str {
    match link {
        Link::Hardware => "The graphics cards that the operating system sees.",
        Link::Loader => "The library that OpenCL programs call. It finds the drivers.",
        Link::Entry => "The file or registry value that tells the loader about a driver.",
        Link::Library => "The driver's own library, which the entry names.",
        Link::Platform => "The driver as OpenCL lists it, once it has loaded.",
        Link::Device => "The devices that the platform offers.",
        Link::Kernel => "Whether a small test program builds and runs on them.",
    }
}

fn drivers(ui: &mut Ui, rows: &[DriverRow]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    Frame::NONE
        .inner_margin(Margin { left: 10, right: 10, top: 2, bottom: 6 })
        .show(ui, |ui| ui.small_heading("Drivers"));
    for (index, driver) in rows.iter().enumerate() {
        let paths: Vec<&str> =
            [&driver.entry, &driver.library].into_iter().flatten().map(String::as_str).collect();
        striped_row(ui, index, |ui| {
            columns(ui, &[23.0, 46.0, 31.0], |ui, column| match column {
                0 => drop(ui.label(&driver.name).on_hover_text(paths.join("\n"))),
                1 => {
                    for (link, state) in driver.steps() {
                        let label = match link {
                            Link::Entry => "Entry",
                            Link::Kernel => "Kernel",
                            _ => link.label(),
                        };
                        let marked = format!("{} {}", if state == State::Broken { "×" } else { "⚠" }, label);
                        ui.add(match state {
                            State::Fine => Chip::answer(label, Support::Yes),
                            // It has a platform, so it was asked for devices.
                            State::NotChecked
                                if (link, driver.reached) == (Link::Device, Some(Link::Platform)) =>
                            {
                                Chip::answer(label, Support::No)
                            }
                            State::NotChecked => Chip::answer(label, Support::Unknown),
                            State::Caution => Chip::caution(&marked),
                            State::Broken => Chip::bad(&marked),
                        });
                    }
                }
                _ => drop(ui.weak(&driver.summary)),
            });
        });
    }
}

fn finding(ui: &mut Ui, finding: &Finding, requests: &mut Requests) {
    let word = finding.severity.label();
    ui.spacing_mut().item_spacing.y = 6.0;
    ui.horizontal_wrapped(|ui| {
        ui.add(match finding.severity {
            Severity::Broken => Chip::bad(word),
            Severity::Caution => Chip::caution(word),
            Severity::Note => Chip::plain(word),
        });
        ui.small_heading(&finding.title);
    });
    if !finding.evidence.is_empty() {
        ui.add(
            Label::new(RichText::new(finding.evidence.join("\n")).font(font::CHIP).weak()).selectable(true),
        );
    }
    for (advice, command) in finding.steps() {
        ui.label(advice);
        if let Some(command) = command
            && command_to_copy(ui, command, "Copy the fix")
        {
            requests.push(Request::Copy("the command", command.into()));
        }
    }
}
