//! The log of what clscope has done. The window lists it, and `--verbose` prints it as it grows.

use std::collections::VecDeque;
use std::fmt::{self, Display};
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use jiff::Timestamp;

use crate::profile::{Profile, Receipt};
use crate::text::{counted, printable, shortened};

const MOST_ENTRIES: usize = 2000;

static LOG: Mutex<VecDeque<Entry>> = Mutex::new(VecDeque::new());
static VERBOSE: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Probe,
    Measure,
    Import,
    Apply,
    Save,
    Run,
}

#[derive(Clone)]
pub struct Entry {
    at: Timestamp,
    pub kind: Kind,
    pub subject: String,
    pub outcome: Result<String, String>,
}

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Probe => "probe",
            Self::Measure => "measure",
            Self::Import => "import",
            Self::Apply => "apply",
            Self::Save => "save",
            Self::Run => "run",
        }
    }
}

impl Entry {
    /// Local time.
    pub fn time(&self) -> String {
        self.at.to_zoned(jiff::tz::TimeZone::system()).strftime("%H:%M:%S").to_string()
    }

    pub fn outcome_text(&self) -> String {
        self.outcome.clone().unwrap_or_else(|why| format!("failed: {why}"))
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {:6} {}: {}", self.time(), self.kind.word(), self.subject, self.outcome_text())
    }
}

pub fn set_verbose(verbose: bool) {
    VERBOSE.store(verbose, Ordering::Relaxed);
}

/// Oldest first.
pub fn entries() -> Vec<Entry> {
    LOG.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
}

pub fn record(kind: Kind, subject: &str, outcome: Result<String, impl Display>) {
    let line = |text: &str| shortened(&printable(text), 400).into_owned();
    let outcome = outcome.map(|done| line(&done)).map_err(|error| line(&error.to_string()));
    let entry = Entry { at: Timestamp::now(), kind, subject: line(subject), outcome };
    if VERBOSE.load(Ordering::Relaxed) {
        let _ = writeln!(std::io::stderr(), "clscope: {entry}");
    }
    let mut log = LOG.lock().unwrap_or_else(PoisonError::into_inner);
    if log.len() == MOST_ENTRIES {
        log.pop_front();
    }
    log.push_back(entry);
}

pub fn devices_and_warnings(profile: &Profile) -> String {
    format!(
        "{}, {}",
        counted(profile.devices().count(), "device"),
        counted(profile.warnings.len(), "warning")
    )
}

pub fn probed(profile: &Profile, started: Instant) {
    let outcome = format!("{} in {} ms", devices_and_warnings(profile), started.elapsed().as_millis());
    record(Kind::Probe, "this machine", Ok::<_, String>(outcome));
}

pub fn applied(receipts: &[Receipt]) {
    for receipt in receipts {
        let (refused, idle) = (receipt.refusals(), counted(receipt.unmatched_rules.len(), "rule"));
        let outcome =
            format!("{} ACK, {refused} NACK, {idle} without a match", receipt.changes.len() - refused);
        record(Kind::Apply, &receipt.set, Ok::<_, String>(outcome));
    }
}

pub fn saved(path: &Path, written: Result<usize, impl Display>) {
    record(Kind::Save, &path.to_string_lossy(), written.map(|bytes| counted(bytes, "byte")));
}
