//! Values in the words and units that people read.

use super::{Certainty, IpVersion, Reading, Value, Version};
use crate::catalog::names::{INTEL_QUEUE_CAPABILITIES, Names, QUEUE_PROPERTIES};
use crate::catalog::vendors::vendor_name;
use crate::catalog::{MetricUnit, Prop, Unit};
use crate::text::printable;

/// `64 KiB` where that is exact, else two decimals: `4.00 GiB` is a little off 4 GiB.
pub fn bytes(count: u64) -> String {
    const UNITS: [&str; 6] = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    if count < 1024 {
        return format!("{count} {}", if count == 1 { "byte" } else { "bytes" });
    }
    let power = count.ilog2() / 10;
    let (unit, size) = (UNITS[power as usize - 1], 1u64 << (10 * power));
    match count % size {
        0 => format!("{} {unit}", count / size),
        _ => format!("{:.2} {unit}", count as f64 / size as f64),
    }
}

pub fn quantity(number: u64, unit: Unit) -> String {
    match unit {
        Unit::Plain | Unit::Extent => number.to_string(),
        Unit::Bytes => bytes(number),
        Unit::Kibibytes => bytes(number.saturating_mul(1024)),
        Unit::Bits => format!("{number} bits"),
        Unit::Megahertz => format!("{number} MHz"),
        Unit::Nanoseconds => format!("{number} ns"),
        Unit::Pixels => format!("{number} px"),
        Unit::Celsius => format!("{number} °C"),
        Unit::Hex => format!("{number:#x}"),
        Unit::IpVersion => {
            u32::try_from(number).map_or_else(|_| number.to_string(), |packed| IpVersion(packed).to_string())
        }
        Unit::Version => {
            u32::try_from(number).map_or_else(|_| number.to_string(), |packed| Version(packed).to_string())
        }
    }
}

/// A measured or estimated figure to three digits, in the unit that suits its size: `12.6 TFLOPS`.
pub fn amount(value: f64, unit: MetricUnit) -> String {
    let [smaller, larger] = unit.neighbours();
    let (value, symbol) = match value {
        999.5.. => (value / 1000.0, larger),
        ..0.1 => (value * 1000.0, smaller),
        _ => (value, unit.symbol()),
    };
    format!("{} {symbol}", three_digits(value))
}

pub fn three_digits(value: f64) -> String {
    // The factor makes 9.996 read 10.0, and not 10.00.
    let places = (2.0 - (value * 1.0005).log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.places$}")
}

fn flag_labels(names: &Names, bits: u64) -> Vec<String> {
    names.split(bits).map(|bit| names.label(bit)).collect()
}

impl Value {
    /// The members of a list or flag set, each as people read it; a scalar is its own one member.
    pub fn members(&self, prop: Prop) -> Vec<String> {
        let names = prop.kind.names().unwrap_or(&Names(&[]));
        match self {
            Self::Bool(yes) => vec![if *yes { "Yes" } else { "No" }.into()],
            Self::Int(number) => vec![quantity(*number, prop.unit)],
            Self::Ints(numbers) => numbers.iter().map(|number| quantity(*number, prop.unit)).collect(),
            Self::Text(text) => (!text.is_empty()).then(|| printable(text).into()).into_iter().collect(),
            Self::Words(words) => words.iter().map(|word| printable(word).into()).collect(),
            Self::Versioned(items) => {
                items.iter().map(|item| format!("{} {}", printable(&item.name), item.version)).collect()
            }
            Self::Flags(bits) => flag_labels(names, *bits),
            Self::Choice(value) => vec![names.label(*value)],
            Self::Choices(values) => values.iter().map(|value| names.label(*value)).collect(),
            Self::QueueFamilies(families) => (families.iter())
                .map(|family| {
                    let mut traits = flag_labels(&QUEUE_PROPERTIES, family.properties);
                    traits.extend(flag_labels(&INTEL_QUEUE_CAPABILITIES, family.capabilities.unwrap_or(0)));
                    format!("{} × {} ({})", family.count, printable(&family.name), traits.join(", "))
                })
                .collect(),
        }
    }

    /// One line, safe for a terminal.
    pub fn human(&self, prop: Prop) -> String {
        match self.members(prop) {
            members if !members.is_empty() => {
                members.join(if prop.unit == Unit::Extent { " × " } else { ", " })
            }
            _ if matches!(self, Self::Text(_)) => "(empty)".into(),
            _ => "none".into(),
        }
    }

    /// The figure behind [`Self::human`], where that rounds it or spells it another way.
    pub fn exact(&self, prop: Prop) -> Option<String> {
        match (self, prop.unit) {
            (Self::Int(count @ 1024..), Unit::Bytes) => Some(format!("{count} bytes")),
            (Self::Int(id), Unit::Hex) => {
                match vendor_name(*id).filter(|_| prop == Prop::CL_DEVICE_VENDOR_ID) {
                    Some(vendor) => Some(format!("{id} · {vendor}")),
                    None => (*id > 9).then(|| id.to_string()),
                }
            }
            (Self::Int(packed), Unit::Version | Unit::IpVersion) => Some(format!("{packed:#x}")),
            (Self::Ints(sizes), Unit::Kibibytes) => {
                Some(sizes.iter().map(|size| format!("{size} KiB")).collect::<Vec<_>>().join(", "))
            }
            (Self::Choice(value), _) => prop.kind.names()?.get(*value).map(|named| named.name.into()),
            _ => None,
        }
    }
}

impl Reading {
    /// The value alone, with a mark where it is in doubt: for tiles and summaries.
    pub fn brief(&self, prop: Prop) -> String {
        match self {
            Self::Known(value, Certainty::Exact) => value.human(prop),
            Self::Known(value, Certainty::Approximate) => format!("≈ {}", value.human(prop)),
            Self::Known(value, _) if value.members(prop).is_empty() => "unknown".into(),
            Self::Known(value, _) => format!("{}…", value.human(prop)),
            Self::Failed(_) => "failed".into(),
        }
    }

    /// Why the value cannot be taken as it stands, in a word or two.
    pub fn caveat(&self, prop: Prop) -> Option<&'static str> {
        match self {
            _ if self.is_implausible(prop) => Some("implausible"),
            Self::Known(_, certainty) => certainty.remark(),
            Self::Failed(_) => None,
        }
    }

    /// Everything about the reading on one line.
    pub fn describe(&self, prop: Prop) -> String {
        match self {
            Self::Failed(failure) => format!("failed: {}", printable(&failure.to_string())),
            Self::Known(value, _) => {
                match self.caveat(prop).map(String::from).or_else(|| value.exact(prop)) {
                    Some(aside) => format!("{} ({aside})", self.brief(prop)),
                    None => self.brief(prop),
                }
            }
        }
    }
}
