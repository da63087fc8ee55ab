//! Tells the user, on standard error, why a call fails here that the real machine would have answered.

use std::collections::BTreeSet;
use std::env;
use std::io::{self, Write};
use std::sync::{Mutex, Once, PoisonError};

use super::api::Status;
use super::errors::{self, CL_INVALID_VALUE};
use super::table::QUIET_VARIABLE;

pub const ONLY_A_REPLAY: &str =
    "this is a replay of a recorded machine, whose devices cannot build kernels, run them or hold data";

pub fn tell(message: &str) {
    // One write, so that the lines of several processes do not mix.
    let _ = io::stderr().write_all(format!("clscope: {message}\n").as_bytes());
}

/// Gives `error` back. Only the first such call is explained, since the rest follow from it.
pub fn needs_hardware(call: &str, error: Status) -> Status {
    static EXPLAINED: Once = Once::new();
    EXPLAINED.call_once(|| tell(&format!("{call} gives {}: {ONLY_A_REPLAY}.", errors::name(error))));
    error
}

/// The error for something that the source does not hold. Each is named once, because a program seldom says
/// which query failed.
pub fn unknown(what: &str) -> Status {
    static NAMED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let is_quiet = env::var_os(QUIET_VARIABLE).is_some_and(|value| !value.is_empty());
    if !is_quiet && NAMED.lock().unwrap_or_else(PoisonError::into_inner).insert(what.into()) {
        tell(&format!("the replay does not know {what}, so the program gets CL_INVALID_VALUE."));
    }
    CL_INVALID_VALUE
}
