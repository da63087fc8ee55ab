//! Marks say that a device's figures are not simply what some hardware reported. Every view and
//! every export shows them beside the device's name.

use std::fmt;

use serde::{Serialize, Serializer};

use super::{Bound, Device, Limits, Located, Merged, Provenance};
use crate::json::Extra;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// One of the devices that come with clscope, or made from one.
    Reference,
    /// What earlier versions had in place of references.
    Sample,
    Tailored,
    Planned,
    Merged(Bound),
    /// Follows [`Self::Merged`], for readers who do not know what a floor or a union is.
    NotReal,
}

impl Mark {
    /// What a device's marks stand under in clinfo's formats, whose own additions also start with `_`.
    pub const CLINFO_KEY: &str = "_clscope_marks";

    pub fn word(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::Sample => "sample",
            Self::Tailored => "tailored",
            Self::Planned => "planned",
            Self::Merged(Bound::Floor) => "common floor",
            Self::Merged(Bound::Union) => "union",
            Self::NotReal => "not a real device",
        }
    }

    pub fn words(marks: &[Self]) -> Vec<&'static str> {
        marks.iter().map(|mark| mark.word()).collect()
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.word())
    }
}

impl Serialize for Mark {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.word())
    }
}

/// Marks as they follow a name: ` [reference] [tailored]`.
pub fn bracketed(marks: &[impl fmt::Display]) -> String {
    marks.iter().map(|mark| format!(" [{mark}]")).collect()
}

impl Device {
    /// Takes on the mark with this word, where a device can carry it by itself.
    pub fn mark_as(&mut self, word: &str) {
        self.tailored |= word == Mark::Tailored.word();
        self.planned |= word == Mark::Planned.word();
        if let Some(bound) =
            [Bound::Floor, Bound::Union].into_iter().find(|it| Mark::Merged(*it).word() == word)
        {
            self.merged =
                Some(Merged { bound, devices: Vec::new(), limits: Limits::default(), extra: Extra::new() });
        }
    }
}

impl Located<'_> {
    pub fn marks(self) -> Vec<Mark> {
        let bound = self.device.merged.as_ref().map(|merged| merged.bound);
        let marks = [
            (self.profile.origin.source == Some(Provenance::Reference) && !self.device.planned)
                .then_some(Mark::Reference),
            (self.profile.origin.source == Some(Provenance::Sample)).then_some(Mark::Sample),
            self.device.tailored.then_some(Mark::Tailored),
            self.device.planned.then_some(Mark::Planned),
            bound.map(Mark::Merged),
            bound.map(|_| Mark::NotReal),
        ];
        marks.into_iter().flatten().collect()
    }
}
