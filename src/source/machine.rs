//! This machine's devices, read and then perhaps measured.

use std::time::Instant;

use crate::activity::{self, Kind};
use crate::measure::{self, Plan, Target, Update};
use crate::probe::{self, Probed};
use crate::profile::{Measured, Position, Profile};
use crate::progress::{Cancelled, Progress};

#[derive(Clone)]
pub struct Machine(Probed);

impl Machine {
    /// `on_update` gets the profile so far, whenever there is more to show.
    pub fn probe(options: probe::Options, on_update: impl FnMut(Profile)) -> Self {
        let started = Instant::now();
        let probed = probe::probe(options, on_update);
        activity::probed(&probed.profile, started);
        Self(probed)
    }

    pub fn profile(&self) -> &Profile {
        &self.0.profile
    }

    pub fn into_profile(self) -> Profile {
        self.0.profile
    }

    /// Measures one device, and enters the result in the profile. `None` where there is no such device.
    pub fn measure(
        &mut self,
        position: Position,
        plan: &Plan,
        progress: &Progress,
        on_update: impl FnMut(Update),
    ) -> Result<Option<&Measured>, Cancelled> {
        let Probed { profile, addresses } = &mut self.0;
        let platform = profile.platforms.get_mut(position.platform);
        let Some(device) = platform.and_then(|platform| platform.devices.get_mut(position.device)) else {
            return Ok(None);
        };
        let target =
            Target { address: &addresses[position.platform], index: position.device, device, variables: &[] };
        let measured = measure::measure(target, plan, progress, on_update);
        let verdict =
            |measured: &Measured| if measured.has_failure() { "a test failed" } else { "no test failed" };
        activity::record(
            Kind::Measure,
            &device.display_name(),
            measured.as_ref().map(|it| verdict(it).into()),
        );
        device.measured = measured?;
        Ok(Some(&device.measured))
    }
}
