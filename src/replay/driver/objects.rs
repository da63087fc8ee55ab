//! Handles, and the objects behind them that a program retains and releases.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::api::{Handle, Outcome, Status};
use super::dispatch::DISPATCH;

/// The address of a word that points to the dispatch table, as `cl_khr_icd` demands. The word is never freed,
/// because the loader reads it before the driver can say that the object was released.
pub fn new_handle() -> Handle {
    Handle(std::ptr::from_mut(Box::leak(Box::new(&DISPATCH))).expose_provenance())
}

/// An object that outlives the lock is dropped outside it, so its `Drop` may call the program or release others.
pub struct Objects<T> {
    live: Mutex<BTreeMap<Handle, Counted<T>>>,
    /// The error for a handle that is none of these.
    invalid: Status,
}

struct Counted<T> {
    references: u32,
    object: Arc<T>,
}

impl<T> Objects<T> {
    pub const fn new(invalid: Status) -> Self {
        Self { live: Mutex::new(BTreeMap::new()), invalid }
    }

    fn live(&self) -> MutexGuard<'_, BTreeMap<Handle, Counted<T>>> {
        self.live.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, object: T) -> Handle {
        let handle = new_handle();
        self.live().insert(handle, Counted { references: 1, object: Arc::new(object) });
        handle
    }

    pub fn get(&self, handle: Handle) -> Outcome<Arc<T>> {
        self.live().get(&handle).map(|counted| Arc::clone(&counted.object)).ok_or(self.invalid)
    }

    pub fn references(&self, handle: Handle) -> Outcome<u32> {
        self.live().get(&handle).map(|counted| counted.references).ok_or(self.invalid)
    }

    pub fn retain(&self, handle: Handle) -> Outcome {
        let mut live = self.live();
        let counted = live.get_mut(&handle).ok_or(self.invalid)?;
        counted.references = counted.references.saturating_add(1);
        Ok(())
    }

    pub fn release(&self, handle: Handle) -> Outcome {
        let mut live = self.live();
        let counted = live.get_mut(&handle).ok_or(self.invalid)?;
        counted.references -= 1;
        if counted.references == 0 {
            let last = live.remove(&handle);
            drop(live);
            drop(last);
        }
        Ok(())
    }
}
