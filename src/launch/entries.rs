//! Turns what sets did to this machine's profile into the layer's table.

use super::Preview;
use crate::catalog::Prop::{self, *};
use crate::catalog::Scope;
use crate::layer::table::{Answer, Call, Entry, Reply};
use crate::probe::encode;
use crate::profile::{Certainty, ImageFormats, Located, Record, Support, Value};
use crate::tailor::{CEILINGS, StandIn};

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
pub fn of<'a>(preview: &Preview<'a>) -> Vec<(Located<'a>, Entry)> {
    let Preview { live, applied, .. } = preview;
    let entry = |at: Located<'a>| {
        let after = applied.moves.get(&at.position).and_then(|position| applied.profile.device(*position));
        // Sets leave platforms in their places, and a hidden device's platform may have changed too.
        let platform = &applied.profile.platforms[at.position.platform].properties;
        let records = after.map(|after| &after.device.properties).into_iter().chain([platform]);
        let mut answers: Vec<Answer> = (records
            .flat_map(|record| record.iter().map(|(prop, _)| (prop, record.value(prop)))))
        .filter(|(prop, value)| {
            *value != at.record(*prop).value(*prop) || applied.named.contains(&(at.position, *prop))
        })
        .filter_map(|(prop, value)| answer(prop, value?))
        .collect();
        if let Some(after) = after.filter(|_| preview.is_strict) {
            let is_named = |prop: &Prop| applied.named.contains(&(at.position, *prop));
            let unnamed = Prop::all().filter(|prop| !is_named(prop));
            answers.extend(unnamed.filter_map(|prop| withheld(prop, at.record(prop), after.record(prop))));
            if let Some(stand_in) = &preview.stand_in {
                answers.extend(ceilings(stand_in, &after.device.properties));
                answers.extend(stand_in.image_formats.iter().flat_map(formats));
            }
        }
        let (hidden, (identifiers, ordinal)) = (after.is_none(), identify(at));
        (hidden || !answers.is_empty()).then_some((at, Entry { identifiers, ordinal, hidden, answers }))
    };
    live.devices().filter_map(entry).collect()
}

fn answer(prop: Prop, value: &Value) -> Option<Answer> {
    Some(Answer { call: call(prop), code: prop.code, reply: encode(prop, value)? })
}

fn call(prop: Prop) -> Call {
    match prop.scope() {
        Scope::Platform => Call::Platform,
        Scope::Device => Call::Device,
        Scope::Kernel => Call::Kernel,
    }
}

/// For a query that came with a version or an extension which the sets took away.
fn withheld(prop: Prop, real: &Record, tailored: &Record) -> Option<Answer> {
    let is_lost = real.applies(prop) == Support::Yes && tailored.applies(prop) == Support::No;
    (is_lost && prop.scope() != Scope::Kernel).then(|| {
        let reply = Reply::Withheld(format!("{} that query needs {}", prop.name, prop.applies));
        Answer { call: call(prop), code: prop.code, reply }
    })
}

/// The original's limits, where the program is told the real device's lower ones. What the original allows is
/// then left to the driver, and never refused in the original's name.
fn ceilings(stand_in: &StandIn, tailored: &Record) -> impl Iterator<Item = Answer> {
    const LANGUAGES: [Prop; 2] = [CL_DEVICE_OPENCL_C_VERSION, CL_DEVICE_OPENCL_C_ALL_VERSIONS];
    (stand_in.shortfalls.iter())
        .filter(|it| CEILINGS.contains(&it.prop) || LANGUAGES.contains(&it.prop))
        .filter(|it| tailored.value(it.prop) == it.shown.as_ref())
        .filter_map(|it| Some(Answer { call: Call::Ceiling, ..answer(it.prop, &it.original)? }))
}

fn formats(formats: &ImageFormats) -> Vec<Answer> {
    let of_type = |image_type: u64| {
        let own = formats.iter().filter(|(format, _)| format.image_type == image_type);
        let words = own.flat_map(|(format, access)| [format.order, format.channel_type, access]);
        let reply = Reply::Bytes(words.flat_map(|word| (word as u32).to_ne_bytes()).collect());
        Answer { call: Call::Formats, code: image_type as u32, reply }
    };
    formats.distinct(|format| format.image_type).into_iter().map(of_type).collect()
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
