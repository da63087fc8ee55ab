//! Refuses the one kind of table that outgrows its input: many devices, each with list members of its own.

use std::collections::HashSet;

use super::Labelled;
use super::known::Known;
use super::members::{Members, is_set};
use crate::catalog::Prop;
use crate::profile::Value;

/// More than all known drivers' flags, extensions and image formats together.
const MOST_ROWS: usize = 2_000;
const MOST_CELLS: usize = 5_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the lists of these {columns} devices would make {rows} rows, and a table of more than {MOST_ROWS} such \
     rows is limited to {MOST_CELLS} cells; compare fewer devices"
)]
pub struct TooLarge {
    columns: usize,
    rows: usize,
}

/// Whether these devices can be laid side by side.
pub fn check_size(devices: &[Labelled]) -> Result<(), TooLarge> {
    let (mut members, mut formats, mut dimensions) = (HashSet::new(), HashSet::new(), 0);
    for (_, at) in devices {
        for (prop, _) in at.device.properties.iter().chain(at.platform.properties.iter()) {
            let known = Known::of(*at, prop);
            // The two lists of extensions share their rows.
            let list = if prop == Prop::CL_DEVICE_EXTENSIONS_WITH_VERSION {
                Prop::CL_DEVICE_EXTENSIONS
            } else {
                prop
            };
            match known.value() {
                _ if is_set(prop) => members.extend(Members::new(prop, known).iter().map(|it| (list, it))),
                Some(Value::Ints(sizes)) => dimensions = sizes.len().max(dimensions),
                _ => {}
            }
        }
        formats.extend(at.device.image_formats.iter().flat_map(|list| list.iter()).map(|(format, _)| format));
    }
    let (columns, rows) = (devices.len(), members.len() + formats.len() + dimensions);
    if rows > MOST_ROWS && rows * columns > MOST_CELLS { Err(TooLarge { columns, rows }) } else { Ok(()) }
}
