//! The short texts by which people know a device.
//!
//! [`Device::name`] is the driver's, and is for matching and for output that scripts read.
//! [`Device::display_name`] is for people. Its words all come from the device's own answers, so a chip is never
//! taken for a product. [`fitted`] shortens it without losing the model.

mod fit;
#[cfg(test)]
mod tests;
mod tidy;

use std::collections::HashSet;

pub use fit::{fitted, short_name};
pub use tidy::compact_name;

use super::{Device, Located, Outcome, Profile, VersionPair, bracketed};
use crate::catalog::{Prop, Scope};
use crate::text::printable;

impl Device {
    /// `Radeon RX 6800 XT` where the driver says `gfx1030`. It is printable, and never blank.
    pub fn display_name(&self) -> String {
        let name = compact_name(&printable(self.name()));
        let told_by = |prop| self.properties.text(prop).filter(|_| !self.renamed).map(printable);
        // AMD's drivers name the chip, in one word, and the product as the board.
        if self.name().split_whitespace().count() == 1
            && let Some(board) =
                told_by(Prop::CL_DEVICE_BOARD_NAME_AMD).and_then(|board| tidy::product(&board, &name))
        {
            return board;
        }
        // Qualcomm's gives the model only after the OpenCL version.
        if name == "Adreno"
            && let Some(version) = told_by(Prop::CL_DEVICE_VERSION)
            && let Some(model) = version.find("Adreno")
        {
            return compact_name(&version[model..]);
        }
        name
    }

    /// The driver's name, made printable, where it is not the display name.
    pub fn other_name(&self) -> Option<String> {
        Some(printable(self.name()).into_owned()).filter(|name| *name != self.display_name())
    }
}

impl Profile {
    /// Finds in the receipts which devices were given a name but no board name. The real board's must not
    /// show in its place.
    pub fn note_renamed_devices(&mut self) {
        let given = |prop: Prop| -> HashSet<&str> {
            let changes = self.receipts.iter().flat_map(|receipt| &receipt.changes);
            let values = changes.filter(|it| Prop::named(&it.field) == Some(prop)).filter_map(|it| match &it
                .outcome
            {
                Outcome::Ack { old, new } if old != new => new.as_str(),
                _ => None,
            });
            values.collect()
        };
        let (names, boards) = (given(Prop::CL_DEVICE_NAME), given(Prop::CL_DEVICE_BOARD_NAME_AMD));
        for device in self.platforms.iter_mut().flat_map(|platform| &mut platform.devices) {
            let Some(board) = device.properties.text(Prop::CL_DEVICE_BOARD_NAME_AMD) else { continue };
            device.renamed = device.tailored && names.contains(device.name()) && !boards.contains(board);
        }
    }
}

/// `Falcon 900 [tailored]`, for a place with room for one short line.
pub fn compact_marked_name(at: Located) -> String {
    at.device.display_name() + &bracketed(&at.marks())
}

/// One property in brief, or `unknown`.
pub fn figure(device: &Device, prop: Prop) -> String {
    device.properties.get(prop).map_or_else(|| "unknown".into(), |reading| reading.brief(prop))
}

pub fn opencl_version(device: &Device) -> Option<String> {
    device.properties.version(Scope::Device).map(|version| VersionPair::DEVICE.spell(version))
}
