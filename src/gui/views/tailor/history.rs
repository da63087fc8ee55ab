//! Undo and redo. A run of typing in one field is one step.

use egui::{Context, Id};

use super::draft::Draft;

/// Marks a text field as part of a set. The undo keys then step through the set's history while it has
/// the focus, where in other fields they undo the typing.
pub fn claim_field(ctx: &Context, field: Id) {
    ctx.data_mut(|data| data.insert_temp(field.with("in a set"), ()));
}

pub fn is_typing_in_a_set(ctx: &Context) -> bool {
    let focused = ctx.memory(|memory| memory.focused());
    focused.is_some_and(|field| ctx.data(|data| data.get_temp::<()>(field.with("in a set")).is_some()))
}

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
