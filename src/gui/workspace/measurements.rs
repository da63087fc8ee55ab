//! Keeps what was measured in this machine's profile, so that it is saved, exported and compared with it.
//!
//! Results stay with a device when the machine is read again, but never pass to other hardware or to another
//! version of its driver.

use std::sync::Arc;

use super::identity::counterpart;
use super::{DeviceKey, Place, Workspace};
use crate::profile::{Measured, Position, Profile};

const LIVE_TITLE: &str = "This machine";

impl Workspace {
    pub fn put_live(&mut self, mut profile: Profile) {
        let earlier = self.at(&Place::Live).into_iter().flat_map(|live| live.profile.devices());
        for at in earlier.filter(|at| !at.device.measured.is_empty()) {
            if let Some(measured) = counterpart(at, &profile).and_then(|now| measured_mut(&mut profile, now))
            {
                *measured = at.device.measured.clone();
            }
        }
        self.put(Place::Live, LIVE_TITLE, profile);
    }

    pub fn change_measured(&mut self, key: DeviceKey, change: impl FnOnce(&mut Measured)) {
        let profile = self.sources.get_mut(&key.source).map(|it| Arc::make_mut(&mut it.profile));
        if let Some(measured) = profile.and_then(|profile| measured_mut(profile, key.position)) {
            change(measured);
            self.revision += 1;
        }
    }
}

fn measured_mut(profile: &mut Profile, at: Position) -> Option<&mut Measured> {
    Some(&mut profile.platforms.get_mut(at.platform)?.devices.get_mut(at.device)?.measured)
}
