//! The layer's state from one loader's start to its end.
//!
//! A program may close OpenCL and open it again while this library stays loaded, and all handles are new then.

use std::ptr::{self, null_mut};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

use super::super::table::Table;
use super::api::SLOTS;
use super::machine::Machine;

pub struct Session {
    /// The functions of the next layer, or of the loader. A missing one is 0.
    pub next: [usize; SLOTS],
    pub hooks: [usize; SLOTS],
    pub tables: Vec<Table>,
    pub machine: OnceLock<Machine>,
}

static LATEST: AtomicPtr<Session> = AtomicPtr::new(null_mut());
static IS_OPEN: AtomicBool = AtomicBool::new(false);

impl Session {
    /// `None` while another is open. A session is never freed, since a thread may still be in a hook.
    pub fn open(self) -> Option<&'static Self> {
        (!IS_OPEN.swap(true, Ordering::AcqRel)).then(|| {
            let session: &Self = Box::leak(Box::new(self));
            LATEST.store(ptr::from_ref(session).cast_mut(), Ordering::Release);
            session
        })
    }

    pub fn close() {
        IS_OPEN.store(false, Ordering::Release);
    }

    pub fn latest() -> Option<&'static Self> {
        // SAFETY: it is null, or a session that is never freed or written to.
        unsafe { LATEST.load(Ordering::Acquire).as_ref() }
    }
}
