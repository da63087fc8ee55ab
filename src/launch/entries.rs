//! Turns what sets did to this machine's profile into the layer's table.

use crate::catalog::Prop::{self, *};
use crate::catalog::Scope;
use crate::layer::table::{Answer, Call, Entry, Reply};
use crate::probe::encode;
use crate::profile::{Certainty, Located, Profile, Value};
use crate::tailor::Applied;

/// Properties that identify a device even after the order of devices changes or the driver is updated.
const LASTING_IDENTIFIERS: [Prop; 8] = [
    CL_PLATFORM_NAME,
    CL_DEVICE_NAME,
    CL_DEVICE_VENDOR,
    CL_DEVICE_UUID,
    CL_DEVICE_PCI_BUS_INFO_KHR,
    CL_DEVICE_TOPOLOGY_AMD,
    CL_DEVICE_PCI_BUS_ID_NV,
    CL_DEVICE_PCI_SLOT_ID_NV,
];
/// Used only where they tell apart two devices that the lasting identifiers do not.
const FURTHER_IDENTIFIERS: [Prop; 3] = [CL_DEVICE_TYPE, CL_PLATFORM_VERSION, CL_DRIVER_VERSION];

/// An entry for each device that is hidden or has something to answer.
pub fn of<'a>(live: &'a Profile, applied: &Applied) -> Vec<(Located<'a>, Entry)> {
    let entry = |at: Located<'a>| {
        let after = applied.moves.get(&at.position).and_then(|position| applied.profile.device(*position));
        // Sets leave platforms in their places, and a hidden device's platform may have changed too.
        let platform = &applied.profile.platforms[at.position.platform].properties;
        let records = after.map(|after| &after.device.properties).into_iter().chain([platform]);
        let answers: Vec<Answer> = (records
            .flat_map(|record| record.iter().map(|(prop, _)| (prop, record.value(prop)))))
        .filter(|(prop, value)| {
            *value != at.record(*prop).value(*prop) || applied.named.contains(&(at.position, *prop))
        })
        .filter_map(|(prop, value)| answer(prop, value?))
        .collect();
        let (hidden, (identifiers, ordinal)) = (after.is_none(), identify(at));
        (hidden || !answers.is_empty()).then_some((at, Entry { identifiers, ordinal, hidden, answers }))
    };
    live.devices().filter_map(entry).collect()
}

fn answer(prop: Prop, value: &Value) -> Option<Answer> {
    let call = match prop.scope() {
        Scope::Platform => Call::Platform,
        Scope::Device => Call::Device,
        Scope::Kernel => Call::Kernel,
    };
    Some(Answer { call, code: prop.code, reply: encode(prop, value)? })
}

/// The device's identifiers, and how many devices before it have the same ones.
fn identify(at: Located) -> (Vec<Answer>, usize) {
    let is_known = |prop: &Prop| at.record(*prop).certainty(*prop) == Some(Certainty::Exact);
    let agrees = |other: &Located, prop: Prop| other.record(prop).value(prop) == at.record(prop).value(prop);
    let mut props: Vec<Prop> = LASTING_IDENTIFIERS.into_iter().filter(is_known).collect();
    let mut alike: Vec<Located> = at.profile.devices().collect();
    alike.retain(|other| props.iter().all(|prop| agrees(other, *prop)));
    for prop in FURTHER_IDENTIFIERS.into_iter().filter(is_known) {
        if alike.extract_if(.., |other| !agrees(other, prop)).count() > 0 {
            props.push(prop);
        }
    }
    let identifier = |prop| {
        let mut identifier = answer(prop, at.record(prop).value(prop)?)?;
        if let (CL_DEVICE_TOPOLOGY_AMD, Reply::Bytes(bytes)) = (prop, &mut identifier.reply) {
            const BUS_DEVICE_FUNCTION: usize = 3;
            bytes.drain(..bytes.len() - BUS_DEVICE_FUNCTION);
        }
        Some(identifier)
    };
    let earlier = alike.iter().filter(|other| other.position < at.position).count();
    (props.into_iter().filter_map(identifier).collect(), earlier)
}
