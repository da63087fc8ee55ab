//! Keeps a save from replacing what another program wrote to a set's file after it was opened here.

use std::path::Path;

use egui::Context;

use super::Tailor;
use super::draft::Draft;
use crate::gui::commands::{Command, View};
use crate::gui::requests::Requests;
use crate::gui::widgets::{Widgets, dialog};
use crate::progress::Progress;
use crate::source::file_title;
use crate::store;
use crate::tailor::TailoringSet;
use crate::text::{decode, printable, shortened};

enum Answer {
    SaveAs,
    Replace,
    Cancel,
}

/// Whether the file holds anything but one of the `known` sets. One that is gone has nothing to lose.
pub fn holds_other_work(path: &Path, known: &[String]) -> bool {
    let is_known = |text: &str| {
        let as_saved = |set| Draft::from(set).to_set().to_json();
        known.iter().any(|it| it == text)
            || TailoringSet::from_json(text).is_ok_and(|set| known.contains(&as_saved(set)))
    };
    path.is_file() && !store::read(path, &Progress::default()).is_ok_and(|bytes| is_known(&decode(&bytes)))
}

impl Tailor {
    /// Asks what to do with the set whose save was held back.
    pub fn ask_about_conflict(&mut self, id: u64, requests: &mut Requests) {
        self.conflict = Some(id);
        requests.push(Command::Show(View::Tailor));
    }

    pub(super) fn show_conflict(&mut self, ctx: &Context, requests: &mut Requests) {
        let Some(editor) = self.conflict.and_then(|id| self.sets.get_mut(id)) else { return };
        let name = editor.path.as_deref().map(file_title).unwrap_or_default();
        let mut answer = None;
        let shown = dialog(ctx, "The file has changed", 420.0, |ui| {
            ui.label(format!(
                "“{}” has changed on disk since it was opened or saved here. Replacing it loses those changes.",
                shortened(&printable(&name), 80)
            ));
            ui.button_row(|ui| {
                let buttons = [
                    (ui.primary_button("Save under another name…"), Answer::SaveAs),
                    (ui.action_button("Cancel"), Answer::Cancel),
                    (ui.action_button("Replace it"), Answer::Replace),
                ];
                answer = buttons.into_iter().find(|(button, _)| button.clicked()).map(|(_, answer)| answer);
            });
        });
        let Some(answer) = answer.or(shown.should_close().then_some(Answer::Cancel)) else { return };
        let (id, path, then_close) = (editor.id, editor.path.clone(), editor.close_once_saved.take());
        self.conflict = None;
        self.sets.turn_to(id);
        match answer {
            Answer::SaveAs => self.save_to(None, then_close, requests),
            Answer::Replace => {
                if let Some(save) = self.saving(path, then_close, requests) {
                    requests.push(save);
                }
            }
            Answer::Cancel => {}
        }
        ctx.request_repaint();
    }
}
