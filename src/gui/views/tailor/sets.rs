//! Holds the open sets in the order that they are applied. One of them is current, and is the one being
//! edited.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::history::History;
use crate::tailor::{Field, TailoringSet};
use crate::text::printable;

/// Why the current set is being closed.
pub enum CloseReason {
    Quit,
    Close,
    StartAfresh,
    /// This set, from this file, was opened in its place.
    Replace(TailoringSet, Option<PathBuf>),
}

/// One open set.
#[derive(Default)]
pub struct Editor {
    pub id: u64,
    pub history: History,
    pub saved: TailoringSet,
    pub path: Option<PathBuf>,
    /// The closing that waits for the last save to succeed.
    pub close_once_saved: Option<CloseReason>,
    /// The keys of the collapsed rules.
    pub closed_rules: HashSet<u64>,
    /// A rule's field to bring into view.
    pub focus: Option<(u64, Field)>,
}

impl Editor {
    pub fn new(set: TailoringSet, path: Option<PathBuf>) -> Self {
        let draft = Draft::from(set);
        // A set without a file, such as a pasted one, counts as unsaved.
        let saved = if path.is_some() { draft.to_set() } else { TailoringSet::default() };
        Self { saved, history: History::starting_at(draft), path, ..Self::default() }
    }

    /// What it is called while it has no name.
    pub fn stand_in_title(&self) -> String {
        let stem = self.path.as_deref().and_then(Path::file_stem);
        stem.map_or("Untitled set".into(), |stem| printable(&stem.to_string_lossy()).into())
    }

    pub fn title(&self) -> String {
        let name = &self.history.now().name;
        if name.trim().is_empty() { self.stand_in_title() } else { printable(name).into() }
    }

    pub fn is_unsaved(&self) -> bool {
        self.history.now().is_faulty() || self.history.now().to_set() != self.saved
    }

    pub fn is_blank(&self) -> bool {
        self.path.is_none() && *self.history.now() == Draft::default()
    }
}

/// There is always at least one.
pub struct Sets {
    editors: Vec<Editor>,
    current: usize,
    last_id: u64,
    /// The IDs of the sets restored from the last run. `None` after [`Self::close_restored`].
    restored: Option<Vec<u64>>,
}

impl Default for Sets {
    fn default() -> Self {
        Self { editors: vec![Editor::default()], current: 0, last_id: 0, restored: Some(Vec::new()) }
    }
}

impl Sets {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Editor> {
        self.editors.iter()
    }

    pub fn in_order(&self) -> Vec<TailoringSet> {
        self.iter().map(|editor| editor.history.now().to_set()).collect()
    }

    pub fn current(&self) -> &Editor {
        &self.editors[self.current]
    }

    pub fn current_mut(&mut self) -> &mut Editor {
        &mut self.editors[self.current]
    }

    pub fn get_mut(&mut self, id: u64) -> Option<&mut Editor> {
        self.editors.iter_mut().find(|editor| editor.id == id)
    }

    pub fn turn_to(&mut self, id: u64) {
        self.current = self.editors.iter().position(|editor| editor.id == id).unwrap_or(self.current);
    }

    fn numbered(&mut self, editor: Editor) -> Editor {
        self.last_id += 1;
        Editor { id: self.last_id, ..editor }
    }

    pub fn replace_current(&mut self, editor: Editor) {
        *self.current_mut() = self.numbered(editor);
    }

    /// Puts it last, or in place of a blank set that stands alone. Gives its ID.
    pub fn append(&mut self, editor: Editor) -> u64 {
        if matches!(&self.editors[..], [only] if only.is_blank()) {
            self.editors.clear();
        }
        let editor = self.numbered(editor);
        self.editors.push(editor);
        self.last_id
    }

    pub fn restore(&mut self, editor: Editor) {
        if let Some(mut restored) = self.restored.take() {
            restored.push(self.append(editor));
            self.restored = Some(restored);
        }
    }

    /// Closes the last run's sets, and ignores any that arrive later. A set that is named on the command line
    /// must not be applied together with them.
    pub fn close_restored(&mut self) {
        for id in self.restored.take().unwrap_or_default() {
            if self.get_mut(id).is_some_and(|editor| !editor.is_unsaved()) {
                self.turn_to(id);
                self.close_current();
            }
        }
    }

    pub fn close_current(&mut self) {
        match self.editors.len() {
            1 => self.replace_current(Editor::default()),
            count => {
                self.editors.remove(self.current);
                self.current = self.current.min(count - 2);
            }
        }
    }

    pub fn neighbour(&self, step: isize) -> Option<usize> {
        self.current.checked_add_signed(step).filter(|index| *index < self.editors.len())
    }

    pub fn shift(&mut self, step: isize) {
        if let Some(other) = self.neighbour(step) {
            self.editors.swap(self.current, other);
            self.current = other;
        }
    }
}
