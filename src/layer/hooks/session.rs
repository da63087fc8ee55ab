//! The layer's state from one loader's start to its end.
//!
//! A program may close OpenCL and open it again while this library stays loaded, and all handles are new then.

use std::ffi::OsString;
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
    pub strict: bool,
    /// Only in a run that records.
    pub usage_log: Option<OsString>,
    pub machine: OnceLock<Machine>,
}

static LATEST: AtomicPtr<Session> = AtomicPtr::new(null_mut());
static IS_OPEN: AtomicBool = AtomicBool::new(false);

impl Session {
    /// `None` while another loader's is open. A session is never freed, since a thread may still be in a hook.
    pub fn open(self) -> Option<&'static Self> {
        let was_open = IS_OPEN.swap(true, Ordering::AcqRel);
        (!was_open || Self::latest().is_some_and(|earlier| self.outlives(earlier))).then(|| {
            let session: &Self = Box::leak(Box::new(self));
            LATEST.store(ptr::from_ref(session).cast_mut(), Ordering::Release);
            session
        })
    }

    /// Most loaders leave without a word. Then their functions are gone, or this loader has taken their place.
    fn outlives(&self, earlier: &Self) -> bool {
        #[cfg(unix)]
        if earlier.next.iter().any(|function| *function != 0 && library_at(*function).is_none()) {
            return true;
        }
        self.next == earlier.next
    }

    pub fn close() {
        IS_OPEN.store(false, Ordering::Release);
    }

    pub fn latest() -> Option<&'static Self> {
        // SAFETY: it is null, or a session that is never freed or written to.
        unsafe { LATEST.load(Ordering::Acquire).as_ref() }
    }
}

/// Whether the run refuses all that the sets take away, and explains its refusals.
pub fn is_strict() -> bool {
    Session::latest().is_some_and(|session| session.strict)
}

/// Whether the run is strict or records.
pub fn is_watching() -> bool {
    Session::latest().is_some_and(|session| session.strict || session.usage_log.is_some())
}

/// The path of the library that holds this address, as it was given when the library was opened.
#[cfg(unix)]
pub fn library_at(address: usize) -> Option<Vec<u8>> {
    use std::ffi::{CStr, c_char, c_int};
    unsafe extern "C" {
        /// `Dl_info` is four pointers, of which the file's name is the first.
        fn dladdr(address: usize, info: *mut [*const c_char; 4]) -> c_int;
    }
    let mut info = [ptr::null(); 4];
    // SAFETY: the address is only compared, and on success the name is null or a C string.
    unsafe {
        let is_found = dladdr(address, &mut info) != 0 && !info[0].is_null();
        is_found.then(|| CStr::from_ptr(info[0]).to_bytes().into())
    }
}
