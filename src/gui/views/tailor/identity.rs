//! The dialog that changes one device's ID and TYPE, and saves the set. It writes the rule itself.

use egui::{Context, Key, Popup, Ui};

use super::draft::{Entry, FieldDraft, RuleDraft};
use super::editors;
use super::sets::{Editor, Sets};
use crate::catalog::Prop;
use crate::gui::glossary;
use crate::gui::widgets::{Widgets, dialog};
use crate::gui::workspace::{DeviceKey, Place, Workspace};
use crate::profile::naming::short_name;
use crate::profile::{Class, Located};
use crate::tailor::{Action, Field, Override};
use crate::text::{joined, shortened};

const PROPS: [Prop; 2] = [Prop::CL_DEVICE_VENDOR_ID, Prop::CL_DEVICE_TYPE];

pub struct IdentityChange {
    device: DeviceKey,
    /// The ID of the set that was current when the dialog opened.
    set: u64,
    /// The ID and TYPE, which start as that set gives them to the device.
    fields: Vec<FieldDraft>,
    /// Whether it gave either, so that clearing both is a change too.
    was_set: bool,
    /// Whether they go into that set. Otherwise they start a new one.
    is_added: bool,
    is_new: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Save,
    GoOn,
    Cancel,
}

impl IdentityChange {
    pub fn new(device: DeviceKey, at: Located, sets: &Sets) -> Self {
        let editor = sets.current();
        let mut draft = editor.history.now().clone();
        let mut fields = draft.rule_for(at, &PROPS).fields.clone();
        fields.retain(FieldDraft::is_always_offered);
        // A set about other devices is not written to unasked, nor one that a later set could overrule. But a new
        // set would come after it, and so miss a device that it has renamed, or moved by hiding another.
        let bears_on_it = |rule: &RuleDraft| {
            rule.enabled && (rule.action == Action::Hide || rule.selector().is_some_and(|it| it.matches(at)))
        };
        let is_about_it = editor.history.now().rules.iter().any(bears_on_it);
        let is_added = editor.is_blank() || is_about_it && sets.neighbour(1).is_none();
        Self { device, set: editor.id, was_set: is_set(&fields), fields, is_added, is_new: true }
    }

    /// Gives an answer once the dialog is over. Unless that is Cancel, the current set then has the change.
    pub fn show(&mut self, ctx: &Context, workspace: &Workspace, sets: &mut Sets) -> Option<Answer> {
        let Some(at) = workspace.device(self.device).filter(|_| self.set == sets.current().id) else {
            return Some(Answer::Cancel);
        };
        let is_live = workspace.source(self.device.source).is_some_and(|it| it.place == Place::Live);
        let shown = dialog(ctx, "Change ID or TYPE", 500.0, |ui| self.form(ui, at, is_live, sets.current()));
        let answer = shown.inner.or(shown.should_close().then_some(Answer::Cancel))?;
        if answer != Answer::Cancel {
            self.write(at, sets);
        }
        Some(answer)
    }

    fn write(&self, at: Located, sets: &mut Sets) {
        if !self.is_added {
            let id = sets.append(Editor::default());
            sets.turn_to(id);
        }
        let editor = sets.current_mut();
        let mut draft = editor.history.now().clone();
        if editor.is_blank() {
            draft.name = format!("{}, tailored", short_name(&at.device.display_name(), 40));
        }
        let rule = draft.rule_for(at, &PROPS);
        let offered = rule.fields.iter_mut().filter(|field| field.is_always_offered());
        for field in offered {
            if let Some(edited) = self.fields.iter().find(|edited| edited.field == field.field) {
                field.entry = edited.entry.clone();
            }
        }
        editor.closed_rules.remove(&rule.key);
        editor.history.record(draft, None);
    }

    fn form(&mut self, ui: &mut Ui, at: Located, is_live: bool, open: &Editor) -> Option<Answer> {
        ui.label(format!("What should {} report?", at.device.display_name()));
        let is_new = std::mem::take(&mut self.is_new);
        // Enter belongs to a focused button or an open list.
        let is_free = ui.memory(|memory| memory.focused().is_none()) && !Popup::is_any_open(ui.ctx());
        let is_submitted =
            (is_free || ui.text_edit_focused()) && ui.input(|input| input.key_pressed(Key::Enter));
        for field in &mut self.fields {
            ui.scope(|ui| row(ui, field, at, is_new && field.field == Field::ID));
        }
        ui.add_space(2.0);
        if !open.is_blank() {
            let label = format!("Put it in the open set, “{}”", shortened(&open.title(), 36));
            ui.check(&mut self.is_added, &label);
        }
        let destination = match self.is_added && !open.is_blank() {
            true if open.is_unsaved() => "That set’s other unsaved changes are saved with it.",
            true => "That set’s file is updated.",
            false => "This is saved as a new tailoring set, a small JSON file.",
        };
        let effect = match is_live {
            true => "Tailor previews the new values, and programs that you start there see them.",
            false => "Tailor previews the new values, and can save a profile that has them.",
        };
        ui.weak(format!("{destination} The device and its page stay as they are. {effect}"));

        let can_save = self.fields.iter().all(|field| field.value().is_ok())
            && (is_set(&self.fields) || self.is_added && self.was_set);
        let save = if self.is_added && open.path.is_some() { "Save set" } else { "Save set…" };
        let mut answer = None;
        ui.button_row(|ui| {
            let buttons = [
                (ui.add_enabled_ui(can_save, |ui| ui.primary_button(save)).inner, Answer::Save),
                (ui.action_button("Cancel"), Answer::Cancel),
                (ui.text_button("Change more in Tailor"), Answer::GoOn),
            ];
            answer = buttons.into_iter().find(|(button, _)| button.clicked()).map(|(_, answer)| answer);
        });
        answer.or((is_submitted && can_save).then_some(Answer::Save))
    }
}

fn is_set(fields: &[FieldDraft]) -> bool {
    fields.iter().any(|field| field.entry != Entry::Unchanged)
}

fn row(ui: &mut Ui, field: &mut FieldDraft, at: Located, focus: bool) {
    ui.spacing_mut().item_spacing.y = 0.0;
    editors::field_row(ui, field, Some(at), focus);
    editors::remark(ui, &format!("Now {}.", present_value(at, field.field)))
        .on_hover_text(glossary::meaning(field.label()));
    if let Entry::Chosen(Override::Type(class @ Class::Slot(_))) = field.entry
        && ![Class::CPU, Class::GPU].contains(&class)
    {
        editors::remark(ui, &glossary::meaning("Slots"));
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
