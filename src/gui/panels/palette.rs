//! The command palette. It finds a command, device, property or recent file from a few typed letters.

use std::path::PathBuf;

use egui::{Button, Context, Id, Key, Modifiers, RichText, Ui, vec2};

use crate::catalog::Prop;
use crate::gui::commands::{Command, View};
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::font;
use crate::gui::widgets::{Widgets, dialog, field};
use crate::gui::workspace::{LoadedSource, Selection, Workspace};
use crate::profile::naming::compact_marked_name;
use crate::source::file_title;
use crate::text::{Search, joined, printable, shortened};

const MOST_CHOICES: usize = 10;
const CHOICE_HEIGHT: f32 = 28.0;

#[derive(Default)]
pub struct CommandPalette {
    typed: String,
    cursor: usize,
}

struct Choice {
    label: String,
    aside: String,
    request: Request,
}

fn device_choices(source: &LoadedSource) -> impl Iterator<Item = Choice> {
    source.profile.devices().map(|at| Choice {
        label: compact_marked_name(at),
        aside: joined([
            Some(source.origin().into()).filter(|it: &String| !it.is_empty()),
            at.device.other_name(),
        ]),
        request: Request::Visit(Selection::Device(source.key(at.position))),
    })
}

impl CommandPalette {
    fn choices(&self, ui: &Ui, view: View, workspace: &Workspace, recent: &[PathBuf]) -> Vec<Choice> {
        let command = |command: Command| Choice {
            label: command.label().into(),
            aside: command.shortcut_text(ui, view),
            request: command.into(),
        };
        let devices = workspace.open_sources().flat_map(device_choices);
        let unopened = workspace.references().filter(|source| !workspace.is_open(source));
        let file = |path: &PathBuf| Choice {
            label: printable(&file_title(path)).into(),
            aside: "recent file".into(),
            request: Request::Open(path.clone()),
        };
        let find = |prop: Prop| Choice {
            label: prop.label.into(),
            aside: prop.name.into(),
            request: Request::Find(prop),
        };
        let change = |prop: Prop| Choice {
            label: format!("Override {}", prop.label),
            request: Request::Override(prop),
            ..find(prop)
        };
        let all = (Command::all().map(command).chain(devices).chain(recent.iter().map(file)))
            .chain(Prop::all().map(find))
            .chain(Prop::all().map(change))
            .chain(unopened.flat_map(device_choices));
        let search = Search::new(&self.typed);
        all.filter(|choice| search.fits(&[&choice.label, &choice.aside])).take(MOST_CHOICES).collect()
    }

    /// Returns whether it should close.
    pub fn show(
        &mut self,
        ctx: &Context,
        view: View,
        workspace: &Workspace,
        recent: &[PathBuf],
        requests: &mut Requests,
    ) -> bool {
        let shown = dialog(ctx, "Go to", 560.0, |ui| {
            let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
                .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
            let hint = "A command, device, property or recent file";
            let input = ui
                .add(field(ui, &mut self.typed, Id::unique("palette"), false).hint_text(hint))
                .accessible_name("Go to");
            input.request_focus();
            let choices = self.choices(ui, view, workspace, recent);
            let cursor = if input.changed() {
                0
            } else {
                (self.cursor + usize::from(down)).saturating_sub(usize::from(up))
            };
            self.cursor = cursor.min(choices.len().saturating_sub(1));
            ui.spacing_mut().item_spacing.y = 0.0;
            let bottom = ui.cursor().top() + CHOICE_HEIGHT * MOST_CHOICES as f32;
            if choices.is_empty() {
                ui.aside("Nothing matches.");
            }
            let mut chosen = None;
            for (index, Choice { label, aside, request }) in choices.into_iter().enumerate() {
                let aside = RichText::new(shortened(&aside, 44)).font(font::SMALL).weak();
                let button = Button::selectable(index == self.cursor, &label).right_text(aside).truncate();
                let response = ui
                    .add(button.min_size(vec2(ui.available_width(), CHOICE_HEIGHT)))
                    .accessible_name(&label);
                if response.clicked() || enter && index == self.cursor {
                    chosen = Some(request);
                }
            }
            // A dialog that shrank as one typed would jump about.
            ui.expand_to_include_y(bottom);
            chosen
        });
        let closed = shown.should_close();
        shown.inner.map(|request| requests.push(request)).is_some() || closed
    }
}
