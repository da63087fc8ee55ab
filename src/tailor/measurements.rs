//! What was measured on the hardware must not pass for that of the device that it now looks like. So a device
//! that a set has changed loses its measurements, and the receipt says so.

use std::collections::BTreeMap;

use serde_json::json;

use crate::catalog::{Prop, Scope};
use crate::profile::{Change, Measured, Outcome, Position, Profile, Receipt};

/// `moves` leads from each device of `base` to its place in `tailored`.
pub fn drop_measurements(
    tailored: &mut Profile,
    base: &Profile,
    moves: &BTreeMap<Position, Position>,
    receipt: &mut Receipt,
) {
    // The first change to each device, and to each platform, which changes all of its devices.
    let (mut of_device, mut of_platform) = (BTreeMap::new(), BTreeMap::new());
    for change in receipt.changes.iter().filter(|change| matches!(change.outcome, Outcome::Ack { .. })) {
        let Some(position) = change.position else { continue };
        of_device.entry(position).or_insert(change);
        if Prop::named(&change.field).is_some_and(|prop| prop.scope() == Scope::Platform) {
            of_platform.entry(position.platform).or_insert(change);
        }
    }
    let mut lines = Vec::new();
    for before in base.devices().filter(|before| !before.device.measured.is_empty()) {
        let Some(now) = moves.get(&before.position) else { continue };
        let platform = &mut tailored.platforms[now.platform];
        let device = &mut platform.devices[now.device];
        let is_changed = device != before.device || platform.properties != before.platform.properties;
        let cause = of_device.get(&before.position).or(of_platform.get(&before.position.platform));
        let Some(cause) = cause.filter(|_| is_changed) else { continue };
        device.measured = Measured::default();
        lines.push(Change {
            rule: cause.rule,
            position: Some(before.position),
            device: before.device.name().into(),
            field: "measurements".into(),
            outcome: Outcome::Ack { old: json!("measured"), new: json!("dropped") },
            abridged: false,
            follows: Some(cause.field.clone()),
            caution: None,
            extra: Default::default(),
        });
    }
    receipt.changes.extend(lines);
}
