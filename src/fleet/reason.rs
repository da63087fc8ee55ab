//! Why a machine is odd.

use std::sync::Arc;

use serde::Serialize;

use crate::compare::Difference;
use crate::profile::Position;
use crate::text::{printable, shortened};

#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub concern: Concern,
    /// In plain words, with no full stop.
    pub text: String,
    /// The devices that it is about, if they are there.
    pub devices: Vec<Position>,
    /// Where they report something else than their peers: all of it, from the usual value to theirs.
    pub differences: Arc<[Difference]>,
}

/// Gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Concern {
    NoDevice,
    DeviceMissing,
    TestFailed,
    Slow,
    Differs,
    ExtraDevice,
    Unreadable,
    NotReached,
}

/// How a machine is shown at a glance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Alike,
    /// It works, but not as its peers do.
    Doubtful,
    Broken,
    Unknown,
}

impl Reason {
    pub(super) fn new(concern: Concern, text: &str) -> Self {
        let text = printable(&shortened(text, 600)).into();
        Self { concern, text, devices: Vec::new(), differences: Arc::default() }
    }
}

impl Concern {
    pub fn label(self) -> &'static str {
        match self {
            Self::NoDevice => "no device",
            Self::DeviceMissing => "device missing",
            Self::TestFailed => "test failed",
            Self::Slow => "slow",
            Self::Differs => "differs",
            Self::ExtraDevice => "extra device",
            Self::Unreadable => "unreadable",
            Self::NotReached => "not reached",
        }
    }

    pub fn standing(self) -> Standing {
        match self {
            Self::NoDevice | Self::DeviceMissing | Self::TestFailed => Standing::Broken,
            Self::Slow | Self::Differs | Self::ExtraDevice => Standing::Doubtful,
            Self::Unreadable | Self::NotReached => Standing::Unknown,
        }
    }
}

impl Standing {
    /// Tells them apart without colour.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Alike => "",
            Self::Doubtful => "!",
            Self::Broken => "×",
            Self::Unknown => "?",
        }
    }
}

pub(super) fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// The first few, and how many more there are.
pub(super) fn listed(items: &[impl ToString]) -> String {
    const SHOWN: usize = 4;
    let shown: Vec<String> = items.iter().take(SHOWN).map(ToString::to_string).collect();
    let more = (items.len() > SHOWN).then(|| format!(" and {} more", items.len() - SHOWN));
    shown.join(", ") + &more.unwrap_or_default()
}

/// `Device 0:2`, or `Devices 0:1, 0:2`.
pub(super) fn devices(positions: &[Position]) -> String {
    format!("Device{} {}", if positions.len() == 1 { "" } else { "s" }, listed(positions))
}
