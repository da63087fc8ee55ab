//! Notes what the program uses, in a run that records.

use std::fs::File;
use std::io::Write;
use std::sync::Mutex;

use super::super::usage::Use;
use super::locked;
use super::session::Session;

static SO_FAR: Mutex<Vec<Use>> = Mutex::new(Vec::new());

pub fn is_on() -> bool {
    Session::latest().is_some_and(|session| session.usage_log.is_some())
}

pub fn note(used: Use) {
    let Some(path) = Session::latest().and_then(|session| session.usage_log.as_ref()) else { return };
    if used.join(&mut locked(&SO_FAR)) {
        // Opened each time, since a program may close files that it does not know. One write keeps the line whole.
        let line = format!("{used}\n");
        let _ = File::options().append(true).open(path).and_then(|mut log| log.write_all(line.as_bytes()));
    }
}

pub fn amount(code: u32, amount: u64) {
    if amount > 0 {
        note(Use::Amount { code, amount });
    }
}

pub fn badge(label: &str) {
    if is_on() {
        note(Use::Badge(label.into()));
    }
}

pub fn has(used: &Use) -> bool {
    locked(&SO_FAR).contains(used)
}
