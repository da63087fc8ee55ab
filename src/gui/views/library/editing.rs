//! The dialog that edits a saved profile's name and notes. It only collects the text, and the view saves
//! it.

use egui::{Id, Key, ScrollArea, TextEdit, Ui, vec2};

use crate::gui::widgets::{Widgets, dialog, field};
use crate::gui::workspace::{LoadedSource, SourceId};

pub struct Editing {
    pub source: SourceId,
    /// The name and the notes when the dialog opened.
    before: [String; 2],
    typed: [String; 2],
}

pub enum Answer {
    Save,
    Cancel,
}

impl Editing {
    pub fn of(source: &LoadedSource) -> Self {
        let before = [source.title.clone(), source.profile.notes.clone().unwrap_or_default()];
        Self { source: source.id, typed: before.clone(), before }
    }

    /// The name and the notes, each only if the user changed it.
    pub fn changes(&self) -> [Option<String>; 2] {
        [0, 1].map(|it| (self.typed[it] != self.before[it]).then(|| self.typed[it].trim().to_owned()))
    }

    pub fn show(&mut self, ui: &Ui) -> Option<Answer> {
        let (mut save, mut cancel) = (false, false);
        let shown = dialog(ui.ctx(), "Name and notes", 460.0, |ui| {
            let [name, notes] = &mut self.typed;
            let has_name = !name.trim().is_empty();
            let response = ui
                .add(field(ui, name, Id::unique("profile name"), !has_name).hint_text("Name"))
                .accessible_name("Name");
            let submitted = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if ui.memory(|memory| memory.focused().is_none()) && !submitted {
                response.request_focus();
            }
            ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
                let input = TextEdit::multiline(notes).hint_text("Notes").margin(vec2(9.0, 6.0));
                ui.add(input.desired_width(f32::INFINITY)).accessible_name("Notes");
            });
            ui.button_row(|ui| {
                save = (ui.add_enabled_ui(has_name, |ui| ui.primary_button("Save")).inner.clicked()
                    || submitted)
                    && has_name;
                cancel = ui.action_button("Cancel").clicked();
            });
        });
        // A stray click beside the dialog must not discard what was typed.
        cancel |= shown.should_close() && !shown.backdrop_response.clicked();
        save.then_some(Answer::Save).or(cancel.then_some(Answer::Cancel))
    }
}
