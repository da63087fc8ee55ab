//! The Doctor's conclusions, ready to draw. All text in here is printable, and on one line.

use serde::Serialize;

pub use super::cause::Cause;
use crate::text::printable;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnosis {
    pub verdict: String,
    /// The system and its architecture, for a bug report.
    pub system: String,
    pub usable_devices: usize,
    /// Those among them that are GPUs; `None` if some device does not say what it is.
    pub usable_gpus: Option<usize>,
    /// In the order of [`Link::ALL`].
    pub chain: [ChainLink; Link::ALL.len()],
    pub drivers: Vec<DriverRow>,
    /// Worst first, then in the chain's order.
    pub findings: Vec<Finding>,
}

impl Diagnosis {
    /// There is a usable device, and nothing is broken.
    pub fn is_healthy(&self) -> bool {
        self.usable_devices > 0 && self.findings.iter().all(|finding| finding.severity != Severity::Broken)
    }
}

/// One step of the chain that must hold for a program to get a device, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    Hardware,
    Loader,
    Entry,
    Library,
    Platform,
    Device,
    Kernel,
}

impl Link {
    pub const ALL: [Self; 7] = [
        Self::Hardware,
        Self::Loader,
        Self::Entry,
        Self::Library,
        Self::Platform,
        Self::Device,
        Self::Kernel,
    ];
    /// The links that are checked for each driver separately.
    pub const OF_A_DRIVER: [Self; 5] =
        [Self::Entry, Self::Library, Self::Platform, Self::Device, Self::Kernel];

    pub fn label(self) -> &'static str {
        match self {
            Self::Hardware => "Hardware",
            Self::Loader => "Loader",
            Self::Entry => "Driver entry",
            Self::Library => "Library",
            Self::Platform => "Platform",
            Self::Device => "Device",
            Self::Kernel => "Runs a kernel",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Fine,
    Caution,
    Broken,
    /// Nothing got this far, or it cannot be seen on this system.
    NotChecked,
}

impl State {
    pub fn word(self) -> &'static str {
        match self {
            Self::Fine => "fine",
            Self::Caution => "caution",
            Self::Broken => "broken",
            Self::NotChecked => "not checked",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ChainLink {
    pub link: Link,
    pub state: State,
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DriverRow {
    /// Its platform's name, or else its entry's or its library's.
    pub name: String,
    pub entry: Option<String>,
    pub library: Option<String>,
    /// The last link that it passed, up to [`Link::Device`], which scripts take for the end.
    pub reached: Option<Link>,
    /// Whether all its devices that were given a kernel ran it; `None` if none was given one.
    pub runs_a_kernel: Option<bool>,
    pub state: State,
    /// Where its caution or break is.
    pub fault: Option<Link>,
    pub summary: String,
    pub devices: Vec<String>,
}

impl DriverRow {
    /// The state of each of the driver's links. Those beyond the one that it reached are not checked.
    pub fn steps(&self) -> [(Link, State); 5] {
        Link::OF_A_DRIVER.map(|link| match Some(link) {
            at if at == self.fault => (link, self.state),
            at if at <= self.reached => (link, State::Fine),
            Some(Link::Kernel) if self.runs_a_kernel == Some(true) => (link, State::Fine),
            Some(Link::Kernel) if self.runs_a_kernel == Some(false) => (link, State::Broken),
            _ => (link, State::NotChecked),
        })
    }
}

/// The worst sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Broken,
    Caution,
    Note,
}

impl Severity {
    pub fn label(self) -> &'static str {
        match self {
            Self::Broken => "Broken",
            Self::Caution => "Caution",
            Self::Note => "Note",
        }
    }

    pub fn state(self) -> State {
        match self {
            Self::Broken => State::Broken,
            Self::Caution => State::Caution,
            Self::Note => State::Fine,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    #[serde(rename = "id")]
    pub cause: Cause,
    pub link: Link,
    pub severity: Severity,
    pub title: String,
    pub evidence: Vec<String>,
    pub advice: String,
    /// For a POSIX shell, or for PowerShell on Windows.
    pub command: Option<String>,
    pub otherwise: Option<Alternative>,
    /// Indexes into [`Diagnosis::drivers`].
    pub drivers: Vec<usize>,
}

/// What to do where the advice does not apply.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Alternative {
    pub advice: &'static str,
    pub command: String,
}

/// Whether a command can be shown exactly, which a path in it may prevent.
fn is_faithful(command: &str) -> bool {
    printable(command) == command && !command.contains(char::REPLACEMENT_CHARACTER)
}

impl Finding {
    pub(super) fn new(cause: Cause, severity: Severity, title: impl AsRef<str>) -> Self {
        Self {
            cause,
            link: cause.link(),
            severity,
            title: printable(title.as_ref()).into(),
            evidence: Vec::new(),
            advice: String::new(),
            command: None,
            otherwise: None,
            drivers: Vec::new(),
        }
    }

    pub(super) fn at(self, link: Link) -> Self {
        Self { link, ..self }
    }

    /// Names the drivers that the finding concerns.
    pub(super) fn about(mut self, drivers: impl IntoIterator<Item = usize>) -> Self {
        self.drivers.extend(drivers);
        self
    }

    /// Adds lines of evidence.
    pub(super) fn seen(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.evidence.extend(lines.into_iter().map(|line| printable(&line).into_owned()));
        self
    }

    pub(super) fn advise(self, advice: impl AsRef<str>) -> Self {
        Self { advice: printable(advice.as_ref()).into(), ..self }
    }

    /// Offers a command to copy, if it can be shown exactly.
    pub(super) fn suggest(self, command: impl Into<Option<String>>) -> Self {
        Self { command: command.into().filter(|it| is_faithful(it)), ..self }
    }

    pub(super) fn or_else(self, advice: &'static str, command: Option<String>) -> Self {
        let command = command.filter(|it| is_faithful(it));
        Self { otherwise: command.map(|command| Alternative { advice, command }), ..self }
    }

    /// The advice and then its alternative, each with its command.
    pub fn steps(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        let otherwise = self.otherwise.as_ref().map(|it| (it.advice, Some(it.command.as_str())));
        [(self.advice.as_str(), self.command.as_deref())].into_iter().chain(otherwise)
    }
}
