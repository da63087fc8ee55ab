//! Values that are computed again only when what they depend on has changed.

use std::sync::{Arc, OnceLock};

use super::jobs::Jobs;

/// For quick work, which is done on the spot.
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

/// For slow work, which is done on a thread. The last value stands in until the next is ready.
pub struct Background<Key, Value> {
    key: Option<Key>,
    awaited: Option<Arc<OnceLock<Arc<Value>>>>,
    latest: Option<Arc<Value>>,
}

impl<Key, Value> Default for Background<Key, Value> {
    fn default() -> Self {
        Self { key: None, awaited: None, latest: None }
    }
}

impl<Key: PartialEq, Value: Send + Sync + 'static> Background<Key, Value> {
    /// `prepare` gathers what the work needs. One piece of work runs at a time, so that a burst of
    /// changes costs two at most.
    pub fn get<Work: FnOnce() -> Value + Send + 'static>(
        &mut self,
        jobs: &mut Jobs,
        key: Key,
        prepare: impl FnOnce() -> Work,
    ) -> Option<Arc<Value>> {
        if let Some(done) = self.awaited.take_if(|slot| slot.get().is_some()) {
            self.latest = done.get().cloned();
        }
        if self.awaited.is_none() && self.key.as_ref() != Some(&key) {
            let (slot, work) = (Arc::new(OnceLock::new()), prepare());
            (self.key, self.awaited) = (Some(key), Some(slot.clone()));
            jobs.run(move || drop(slot.set(Arc::new(work()))), |_, ()| {});
        }
        self.latest.clone()
    }
}
