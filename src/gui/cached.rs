//! Values that a view derives from its inputs. Each is computed again only when its key changes, so the
//! key must hold everything that the value depends on.

use std::sync::Arc;

use egui::Ui;

use super::task::{Failure, Task};
use super::widgets::Widgets;

/// For quick work, which is done on the UI thread.
pub struct Cached<Key, Value>(Option<(Key, Value)>);

impl<Key, Value> Default for Cached<Key, Value> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Key: PartialEq, Value> Cached<Key, Value> {
    pub fn get(&mut self, key: Key, compute: impl FnOnce() -> Value) -> &Value {
        self.0.take_if(|(known, _)| *known != key);
        &self.0.get_or_insert_with(|| (key, compute())).1
    }
}

/// For slow work, which is done in a [`Task`]. The previous value is given until the next is ready.
pub struct CachedTask<Key, Value> {
    key: Option<Key>,
    task: Task<Arc<Value>>,
    latest: Option<Result<Arc<Value>, Failure>>,
}

impl<Key, Value> Default for CachedTask<Key, Value> {
    fn default() -> Self {
        Self { key: None, task: Task::default(), latest: None }
    }
}

impl<Key: PartialEq, Value: Send + Sync + 'static> CachedTask<Key, Value> {
    /// `prepare` copies what the work needs, and gives the work. One task runs at a time, so a burst of
    /// changes costs two at most. If the task failed, this draws the failure with a button to try again.
    pub fn get<Work: FnOnce() -> Value + Send + 'static>(
        &mut self,
        ui: &mut Ui,
        name: &'static str,
        key: Key,
        prepare: impl FnOnce() -> Work,
    ) -> Option<Arc<Value>> {
        self.latest = self.task.outcome().or(self.latest.take());
        if matches!(&self.latest, Some(Err(failure)) if ui.failure_with_retry(failure)) {
            (self.key, self.latest) = (None, None);
        }
        if !self.task.is_pending() && self.key.as_ref() != Some(&key) {
            let work = prepare();
            (self.key, self.task) = (Some(key), Task::start(ui.ctx(), name, |_| Ok(Arc::new(work()))));
        }
        self.latest.as_ref()?.as_ref().ok().cloned()
    }
}
