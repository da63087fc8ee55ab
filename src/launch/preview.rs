//! What a program would see, worked out without starting anything.

use super::{Error, Note, Options, notes};
use crate::profile::{Located, Position, Profile, Receipt};
use crate::tailor::{Applied, StandIn, TailoringSet, apply_all};

/// A device for one of this machine's to stand in for.
#[derive(Clone, Debug, PartialEq)]
pub struct Like {
    /// Holds just that device.
    original: Profile,
    host: Option<Position>,
}

impl Like {
    /// Without a `host`, the device that lacks least stands in.
    pub fn new(original: Located, host: Option<Position>) -> Self {
        Self { original: original.profile.only(&[original.position]), host }
    }

    fn stand_in(&self, live: &Profile) -> Result<StandIn, Error> {
        let original = self.original.devices().next().expect("`new` keeps one device");
        match self.host {
            Some(host) => Ok(StandIn::new(original, live.device(host).ok_or(Error::NoSuchHost(host))?)),
            None => StandIn::best(original, live).ok_or(Error::NoHost),
        }
    }
}

pub struct Preview<'a> {
    pub(super) live: &'a Profile,
    pub(super) applied: Applied,
    pub(super) is_strict: bool,
    pub stand_in: Option<StandIn>,
}

impl<'a> Preview<'a> {
    pub fn new(sets: &[TailoringSet], live: &'a Profile, options: &Options) -> Result<Self, Error> {
        let stand_in = options.like.as_ref().map(|like| like.stand_in(live)).transpose()?;
        let sets: Vec<TailoringSet> = stand_in.iter().map(|it| &it.set).chain(sets).cloned().collect();
        Ok(Self { live, applied: apply_all(live, &sets), is_strict: options.is_strict(), stand_in })
    }

    /// The devices as the program would see them.
    pub fn profile(&self) -> &Profile {
        &self.applied.profile
    }

    /// The stand-in's first, and then one for each set. `tailor::Enforcement::of` judges their changes.
    pub fn receipts(&self) -> &[Receipt] {
        &self.applied.profile.receipts[self.live.receipts.len()..]
    }

    pub fn notes(&self) -> Vec<Note> {
        notes::of(self)
    }
}
