//! The comparison that the table and the chart show. A task makes it, so it can be a moment behind the
//! ticks.

use std::collections::HashSet;
use std::sync::Arc;

use crate::compare::{Comparison, TooLarge};
use crate::gui::workspace::{DeviceKey, Devices};

pub struct Compared {
    pub devices: Devices,
    /// The devices behind each column, as indexes into `devices`.
    pub members: Vec<Vec<usize>>,
    /// Empty if it was refused.
    pub comparison: Comparison,
    pub refusal: Option<TooLarge>,
    /// Two of the devices have one name, so that they might share a column.
    pub has_namesakes: bool,
}

impl Compared {
    pub fn new(devices: Devices, baseline: usize, grouped: bool) -> Self {
        let (labelled, mut names) = (devices.labelled(), HashSet::new());
        let has_namesakes = !labelled.iter().all(|(_, at)| names.insert(at.device.display_name()));
        let ((comparison, members), refusal) = match Comparison::in_order(&labelled, baseline, grouped) {
            Ok(made) => (made, None),
            Err(refusal) => (Default::default(), Some(refusal)),
        };
        Self { devices, members, comparison, refusal, has_namesakes }
    }

    pub fn keys(&self, column: usize) -> impl Iterator<Item = DeviceKey> {
        let members = self.members[column].iter().map(|index| &self.devices.0[*index]);
        members.map(|(source, position)| source.key(*position))
    }

    /// The first device of the column.
    pub fn key(&self, column: usize) -> DeviceKey {
        let (source, position) = &self.devices.0[self.members[column][0]];
        source.key(*position)
    }
}

/// A cache key that is equal only for the very same comparison, which is quick to tell.
pub struct ByIdentity(pub Arc<Compared>);

impl PartialEq for ByIdentity {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
