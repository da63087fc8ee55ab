//! The dialog that changes one device's ID and TYPE, and saves the set. It writes the rule itself.

use egui::{Context, Key, Ui};

use super::Tailor;
use super::draft::{Draft, Entry};
use super::editors;
use crate::gui::commands::{Command, View};
use crate::gui::glossary;
use crate::gui::requests::Requests;
use crate::gui::widgets::{Widgets, dialog};
use crate::gui::workspace::{DeviceKey, Workspace};
use crate::profile::naming::short_name;
use crate::profile::{Class, Located};
use crate::source::file_title;
use crate::tailor::{Field, Override};
use crate::text::{joined, printable};

pub struct IdentityChange {
    device: DeviceKey,
    /// The ID of the set that is being changed, and a copy of it which Cancel throws away.
    set: u64,
    draft: Draft,
    rule: u64,
    is_new: bool,
}

enum Answer {
    Save,
    GoOn,
    Cancel,
}

impl Tailor {
    pub fn ask_for_identity(&mut self, device: DeviceKey, at: Located) {
        let editor = self.sets.current();
        let mut draft = editor.history.now().clone();
        let rule = draft.rule_for(at).key;
        self.identity = Some(IdentityChange { device, set: editor.id, draft, rule, is_new: true });
    }

    pub fn show_identity_dialog(&mut self, ctx: &Context, workspace: &Workspace, requests: &mut Requests) {
        let Some(mut change) = self.identity.take().filter(|it| it.set == self.sets.current().id) else {
            return;
        };
        let Some(at) = workspace.device(change.device) else { return };
        let editor = self.sets.current_mut();
        let destination = match &editor.path {
            Some(path) => format!("This is added to the open set, {}.", printable(&file_title(path))),
            None if editor.history.now().rules.is_empty() => "This is saved as a small JSON file.".into(),
            None => "This is added to the set that is open in Tailor.".into(),
        };
        let save = if editor.path.is_some() { "Save set" } else { "Save set…" };
        let shown = dialog(ctx, "Change ID or TYPE", 500.0, |ui| change.form(ui, at, &destination, save));
        match shown.inner.as_ref().or(shown.should_close().then_some(&Answer::Cancel)) {
            None => self.identity = Some(change),
            Some(Answer::Cancel) => {}
            Some(answer) => {
                if change.draft.name.is_empty() && change.draft.rules.len() == 1 && editor.path.is_none() {
                    change.draft.name = format!("{}, tailored", short_name(&at.device.display_name(), 40));
                }
                editor.closed_rules.remove(&change.rule);
                editor.history.record(change.draft, None);
                self.runner.make_way_for_the_sets();
                requests.push(Command::Show(View::Tailor));
                if matches!(answer, Answer::Save) {
                    requests.push(Command::SaveSet);
                }
            }
        }
    }
}

impl IdentityChange {
    fn form(&mut self, ui: &mut Ui, at: Located, destination: &str, save: &str) -> Option<Answer> {
        let rule = self.draft.rules.iter_mut().find(|rule| rule.key == self.rule)?;
        ui.label(format!("What should {} report?", at.device.display_name()));
        let (mut is_changed, mut is_faulty) = (false, false);
        let is_new = std::mem::take(&mut self.is_new);
        let is_submitted = ui.text_edit_focused() && ui.input(|input| input.key_pressed(Key::Enter));
        for field in rule.fields.iter_mut().filter(|field| field.is_always_offered()) {
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                editors::field_row(ui, field, Some(at), is_new && field.field == Field::ID);
                editors::remark(ui, &format!("Now {}.", present_value(at, field.field)))
                    .on_hover_text(glossary::meaning(field.label()));
                if matches!(field.entry, Entry::Chosen(Override::Type(class @ Class::Slot(_))) if ![Class::CPU, Class::GPU].contains(&class)) {
                    editors::remark(ui, &glossary::meaning("Slots"));
                }
            });
            is_changed |= field.entry != Entry::Unchanged;
            is_faulty |= field.value().is_err();
        }
        ui.add_space(2.0);
        ui.weak(format!(
            "{destination} The driver stays as it is: the new values show in clscope, and in programs that \
             you start from Tailor."
        ));
        let mut answer = None;
        ui.button_row(|ui| {
            let save = ui.add_enabled_ui(is_changed && !is_faulty, |ui| ui.primary_button(save)).inner;
            let buttons = [
                (save, Answer::Save),
                (ui.action_button("Cancel"), Answer::Cancel),
                (ui.text_button("Change more in Tailor"), Answer::GoOn),
            ];
            answer = buttons.into_iter().find(|(button, _)| button.clicked()).map(|(_, answer)| answer);
        });
        answer.or((is_submitted && is_changed && !is_faulty).then_some(Answer::Save))
    }
}

fn present_value(at: Located, field: Field) -> String {
    let prop = field.prop();
    let value = match field {
        Field::Type => at.device.class().map(|class| class.to_string()),
        _ => at.record(prop).value(prop).map(|value| joined([Some(value.human(prop)), value.exact(prop)])),
    };
    value.unwrap_or_else(|| "not known".into())
}
