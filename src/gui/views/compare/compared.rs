//! The comparison that the table and the chart show.

use crate::compare::Comparison;
use crate::gui::workspace::DeviceKey;

pub struct Compared {
    /// The device behind each column.
    pub keys: Vec<DeviceKey>,
    pub comparison: Comparison,
}
