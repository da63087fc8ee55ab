mod conformance;
mod needs;
mod programs;
mod spec;

use crate::catalog::Prop::{self, *};
use crate::profile::tests::record;
use crate::profile::{Certainty, Device, Located, Platform, Profile, Reading, Value};

const CORE_EXTENSIONS: &str = "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics \
    cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics";

/// A profile with one device, to be changed step by step.
#[derive(Clone, Debug)]
pub(super) struct Subject(pub Profile);

impl Subject {
    pub fn blank() -> Self {
        let platform = Platform { devices: vec![Device::default()], ..Platform::default() };
        Self(Profile { platforms: vec![platform], ..Profile::default() })
    }

    /// A full-profile GPU of which little else is known.
    pub fn gpu(version: &str) -> Self {
        Self::blank().with(&[
            (CL_DEVICE_VERSION, &format!("OpenCL {version} test")),
            (CL_DEVICE_TYPE, "GPU"),
            (CL_DEVICE_PROFILE, "FULL_PROFILE"),
        ])
    }

    fn reading(mut self, prop: Prop, reading: Option<Reading>) -> Self {
        let platform = &mut self.0.platforms[0];
        let record = match prop.scope() {
            crate::catalog::Scope::Platform => &mut platform.properties,
            _ => &mut platform.devices[0].properties,
        };
        match reading {
            Some(reading) => record.insert(prop, reading),
            None => record.remove(prop),
        };
        self
    }

    pub fn with(self, values: &[(Prop, &str)]) -> Self {
        record(values).iter().fold(self, |it, (prop, reading)| it.reading(prop, Some(reading.clone())))
    }

    pub fn doubtful(self, prop: Prop, text: &str, certainty: Certainty) -> Self {
        self.reading(prop, Some(Reading::Known(Value::parse(prop, text).unwrap(), certainty)))
    }

    /// With the extensions that every version from 1.1 lists, and these.
    pub fn listing(self, extensions: &str) -> Self {
        self.with(&[(CL_DEVICE_EXTENSIONS, &format!("{CORE_EXTENSIONS} {extensions}"))])
    }

    pub fn at(&self) -> Located<'_> {
        self.0.devices().next().unwrap()
    }

    pub fn merged(subjects: &[&Self], bound: crate::profile::Bound) -> Self {
        let devices: Vec<_> = subjects.iter().map(|subject| ("", subject.at())).collect();
        Self(crate::compare::merge(&devices, bound))
    }
}

pub(super) fn any_subject() -> impl proptest::strategy::Strategy<Value = Subject> {
    use crate::profile::tests::{any_device_prop, any_value};
    use proptest::prelude::*;
    let reading =
        any_device_prop().prop_flat_map(|prop| any_value(prop).prop_map(move |value| (prop, value)));
    let version = prop::sample::select(vec!["1.0", "1.1", "1.2", "2.0", "2.1", "3.0", "3.1"]);
    (version, prop::collection::vec(reading, 0..200)).prop_map(|(version, readings)| {
        readings
            .into_iter()
            .fold(Subject::gpu(version), |it, (prop, value)| it.reading(prop, Some(value.into())))
    })
}
