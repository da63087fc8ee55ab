//! The comparison that the table and the chart show. A task makes it, so it can be a moment behind the
//! ticks.

use crate::compare::Comparison;
use crate::gui::workspace::DeviceKey;

pub struct Compared {
    /// The device behind each column.
    pub keys: Vec<DeviceKey>,
    pub comparison: Comparison,
}
