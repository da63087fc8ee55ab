//! Needs that ask for what one device offers, as a start for a program that is known to run on it.

use super::{Condition, Needs, Rule, Test, Threshold};
use crate::catalog::Prop::{self, *};
use crate::catalog::{Better, Panel, Scope, Unit};
use crate::profile::{Certainty, Located, Reading, Value};

impl Needs {
    pub fn from_device(at: Located) -> Self {
        let record = &at.device.properties;
        let version = record.version(Scope::Device).map(|(major, minor)| {
            let parts = vec![major.into(), minor.into()];
            Condition::Property(CL_DEVICE_VERSION, Test::AtLeast(Threshold::Version { parts, after: None }))
        });
        let limits = (record.meaningful().filter(|(prop, _)| decides_what_runs(*prop)))
            .filter_map(|(prop, reading)| Some(Condition::Property(prop, at_least_as_good(prop, reading)?)));
        let tailored = if at.device.tailored { " (tailored)" } else { "" };
        Self {
            name: format!("Like {}{tailored}", at.device.display_name()),
            source: Some(format!("The limits and features of {}{tailored}", at.device.display_name())),
            gate: Some(
                "Asks for all that this device offers; remove the rules that your program does not need."
                    .into(),
            ),
            rules: version.into_iter().chain(limits).map(Rule::from).collect(),
            ..Self::default()
        }
    }
}

/// Leaves out hints about speed, vendors' own queries, and lists that repeat another.
fn decides_what_runs(prop: Prop) -> bool {
    let is_aside = matches!(
        prop,
        CL_DEVICE_NUMERIC_VERSION
            | CL_DEVICE_MAX_COMPUTE_UNITS
            | CL_DEVICE_MAX_CLOCK_FREQUENCY
            | CL_DEVICE_GLOBAL_MEM_CACHE_SIZE
            | CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE
            | CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT
            | CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED
            | CL_DEVICE_EXTENSIONS_WITH_VERSION
            | CL_DEVICE_ILS_WITH_VERSION
            | CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION
    );
    let has_direction =
        matches!(prop.better, Better::More | Better::Superset) || prop == CL_DEVICE_ENDIAN_LITTLE;
    has_direction && prop.applies.since.is_some() && prop.panel != Panel::Partitioning && !is_aside
}

fn at_least_as_good(prop: Prop, reading: &Reading) -> Option<Test> {
    // The members of a list that is known in part are certain all the same.
    let Reading::Known(value, Certainty::Exact | Certainty::Partial { .. }) = reading else { return None };
    Some(match value {
        _ if value.members(prop).is_empty() || reading.is_implausible(prop) => return None,
        Value::Bool(true) => Test::Is(value.clone()),
        Value::Int(number @ 1..) => Test::AtLeast(Threshold::Number(*number)),
        Value::Ints(sizes) if prop.unit == Unit::Extent => Test::AtLeast(Threshold::Extent(sizes.clone())),
        Value::Flags(_) | Value::Words(_) | Value::Ints(_) => Test::Has(value.clone()),
        Value::Versioned(items) if prop.lists_each_version() => {
            let (major, minor) = items.iter().map(|item| item.version).max()?.major_minor();
            Test::AtLeast(Threshold::Version { parts: vec![major.into(), minor.into()], after: None })
        }
        Value::Versioned(items) => Test::Has(Value::Words(items.iter().map(|it| it.name.clone()).collect())),
        _ => return None,
    })
}
