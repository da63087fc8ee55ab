//! Undo and redo. A run of typing in one field is one step.

use egui::Id;

use super::draft::Draft;

#[derive(Default)]
pub struct History {
    now: Draft,
    past: Vec<Draft>,
    undone: Vec<Draft>,
    typing_in: Option<Id>,
}

impl History {
    pub fn starting_at(now: Draft) -> Self {
        Self { now, ..Self::default() }
    }

    pub fn now(&self) -> &Draft {
        &self.now
    }

    /// `typing_in` is the text field that has the keyboard, if one has.
    pub fn record(&mut self, draft: Draft, typing_in: Option<Id>) {
        self.typing_in.take_if(|field| Some(*field) != typing_in);
        if draft == self.now {
            return;
        }
        let before = std::mem::replace(&mut self.now, draft);
        if std::mem::replace(&mut self.typing_in, typing_in).is_none() {
            self.past.push(before);
        }
        self.undone.clear();
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) {
        self.typing_in = None;
        self.undone.extend(self.past.pop().map(|draft| std::mem::replace(&mut self.now, draft)));
    }

    pub fn redo(&mut self) {
        self.typing_in = None;
        self.past.extend(self.undone.pop().map(|draft| std::mem::replace(&mut self.now, draft)));
    }
}
