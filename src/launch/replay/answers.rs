//! Turns a profile into the replay driver's table, and decides which readings a program may be given.

use crate::catalog::{Kind, Prop, Scope};
use crate::layer::table::Reply;
use crate::probe::encode;
use crate::profile::{Certainty, Device, ImageFormat, Profile, Reading, Record, Support, Value};
use crate::replay::table::{self, Answer, Answers, Format, Table};

pub fn table(profile: &Profile) -> Table {
    let platforms = profile.platforms.iter().map(|platform| table::Platform {
        answers: answers(&platform.properties, Scope::Platform),
        devices: platform.devices.iter().map(device).collect(),
    });
    Table { platforms: platforms.collect() }
}

fn device(device: &Device) -> table::Device {
    let format = |(format, access): (ImageFormat, u64)| {
        Some(Format {
            image_type: format.image_type.try_into().ok()?,
            order: format.order.try_into().ok()?,
            channel_type: format.channel_type.try_into().ok()?,
            access,
        })
    };
    table::Device {
        answers: answers(&with_type(device), Scope::Device),
        formats: device.image_formats.as_ref().map(|formats| formats.iter().filter_map(format).collect()),
        build_error: device
            .properties
            .get(Prop::CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
            .and_then(error),
    }
}

/// A planned device may have a class and no `CL_DEVICE_TYPE`, which the class decides.
pub fn with_type(device: &Device) -> Record {
    let mut record = device.properties.clone();
    if let (None, Some(class)) = (record.get(Prop::CL_DEVICE_TYPE), device.class()) {
        record.insert(Prop::CL_DEVICE_TYPE, Value::Flags(class.type_bit()));
    }
    record
}

fn answers(record: &Record, scope: Scope) -> Answers {
    let props = Prop::all().filter(|prop| prop.scope() == scope);
    props.filter_map(|prop| Some((prop.code, answer(record, prop)?))).collect()
}

/// `None` for a query that the real driver would not know either.
pub fn answer(record: &Record, prop: Prop) -> Option<Answer> {
    let recorded = match record.get(prop) {
        None if record.applies(prop) == Support::No => return None,
        None => None,
        Some(Reading::Known(value, certainty)) if can_be_given(prop, *certainty) => reply(prop, value),
        Some(reading) => error(reading).map(Answer::Failed),
    };
    Some(recorded.unwrap_or_else(|| Answer::Unknown(prop.name.into())))
}

/// A rounded number is near the truth, and what is left of a text or a set is true. A number that may have lost
/// digits is neither, and an array of numbers that lacks some has the wrong size.
fn can_be_given(prop: Prop, certainty: Certainty) -> bool {
    matches!(certainty, Certainty::Exact | Certainty::Approximate)
        || !matches!(prop.kind, Kind::Bool | Kind::Int(_) | Kind::Ints(_) | Kind::Choice(_) | Kind::Peers)
}

/// A crash or a hang has no code, and so leaves the value unknown.
fn error(reading: &Reading) -> Option<i32> {
    if let Reading::Failed(failure) = reading { failure.code.filter(|code| *code != 0) } else { None }
}

fn reply(prop: Prop, value: &Value) -> Option<Answer> {
    let c_string = |text: String| [text.as_bytes(), &[0]].concat();
    Some(match encode(prop, value)? {
        Reply::Bytes(bytes) => Answer::Bytes(bytes),
        Reply::Text(text) => Answer::Bytes(c_string(text)),
        Reply::Texts(texts) => Answer::Texts(texts.into_iter().map(c_string).collect()),
        Reply::Peers(peers) => Answer::Peers(peers),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::Prop::*;
    use crate::profile::Failure;

    fn answer_to(prop: Prop, reading: Reading) -> Option<Answer> {
        let mut record = Record::default();
        record.insert(prop, reading);
        answer(&record, prop)
    }

    #[test]
    fn a_number_is_given_if_rounded_but_not_if_cut() {
        let prop = CL_DEVICE_GLOBAL_MEM_SIZE;
        let given = |certainty| answer_to(prop, Reading::Known(Value::Int(8), certainty));
        assert_eq!(given(Certainty::Approximate), Some(Answer::Bytes(8u64.to_ne_bytes().into())));
        assert_eq!(given(Certainty::PossiblyCut), Some(Answer::Unknown(prop.name.into())));
        let short = Reading::Known(Value::Ints(vec![1024]), Certainty::PARTIAL);
        assert!(matches!(answer_to(CL_DEVICE_MAX_WORK_ITEM_SIZES, short), Some(Answer::Unknown(_))));
    }

    #[test]
    fn a_failure_keeps_its_code_and_never_becomes_a_success() {
        let given = |failure| answer_to(CL_DEVICE_NAME, Reading::Failed(failure));
        assert_eq!(given(Failure::from_code(-5)), Some(Answer::Failed(-5)));
        for failure in [Failure::from_code(0), Failure::new("the driver crashed")] {
            assert!(matches!(given(failure), Some(Answer::Unknown(_))));
        }
    }

    #[test]
    fn a_query_of_a_later_version_is_missing_and_not_unknown() {
        let mut record = Record::default();
        record.insert(CL_DEVICE_VERSION, Value::Text("OpenCL 1.2".into()));
        assert_eq!(answer(&record, CL_DEVICE_PIPE_SUPPORT), None);
        assert!(matches!(answer(&record, CL_DEVICE_LINKER_AVAILABLE), Some(Answer::Unknown(_))));
    }
}
