//! Recognises a device when its machine has been read again, and its position may have changed.

use crate::catalog::Prop::*;
use crate::profile::{Located, Position, Profile};

/// Where the same device, behind the same driver, stands in another reading of its machine. Devices that
/// nothing tells apart are taken in order, unless their number has changed.
pub fn counterpart(at: Located, other: &Profile) -> Option<Position> {
    let telling = [CL_PLATFORM_NAME, CL_PLATFORM_VERSION, CL_DEVICE_NAME, CL_DRIVER_VERSION, CL_DEVICE_UUID];
    let alike = |profile: &Profile| -> Vec<Position> {
        let is_alike = |it: &Located| {
            telling.into_iter().all(|prop| it.record(prop).get(prop) == at.record(prop).get(prop))
                && it.device.pci_address() == at.device.pci_address()
        };
        profile.devices().filter(is_alike).map(|it| it.position).collect()
    };
    let (here, there) = (alike(at.profile), alike(other));
    let index = here.iter().position(|position| *position == at.position)?;
    (here.len() == there.len()).then(|| there[index])
}
