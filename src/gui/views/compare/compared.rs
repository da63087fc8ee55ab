//! The comparison that the table and the chart show. A task makes it, so it can be a moment behind the
//! ticks.

use crate::compare::{Comparison, Labelled, TooLarge, check_size};
use crate::gui::workspace::DeviceKey;

pub struct Compared {
    /// The device behind each column.
    pub keys: Vec<DeviceKey>,
    /// Empty if it was refused.
    pub comparison: Comparison,
    pub refusal: Option<TooLarge>,
}

impl Compared {
    pub fn new(keys: Vec<DeviceKey>, devices: &[Labelled], baseline: usize) -> Self {
        let refusal = check_size(devices).err();
        let comparison = Comparison::new(if refusal.is_none() { devices } else { &[] }, baseline);
        Self { keys, comparison, refusal }
    }
}
