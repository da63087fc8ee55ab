//! A device's peak FP32 rate, estimated from what its driver reports: units × lanes × operations × clock.
//!
//! Each vendor's module recognises an architecture, and says how many lanes stand behind one unit as this
//! driver counts them. An architecture that is not in a table, or a figure that no such chip has, gives no
//! estimate. `docs/estimates.md` has the tables and how well they agree with measurements.

mod amd;
mod intel;
mod nvidia;
mod others;

use super::{Certainty, Device, Record};
use crate::catalog::Prop;
use crate::catalog::names::{CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU};

/// Above this, a clock is a placeholder or in another unit.
const MOST_MHZ: u64 = 4000;

#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    pub gflops: f64,
    /// `68 units × 64 lanes × 2 operations × 1545 MHz (NVIDIA Turing)`. It holds no text from the driver.
    pub formula: String,
}

/// What a driver counts as one compute unit. Two devices with the same kind do the same work in a unit and a clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnitKind {
    architecture: &'static str,
    lanes: u64,
}

/// One row of a vendor's table.
#[derive(Clone, Copy, Debug)]
struct Architecture {
    name: &'static str,
    /// FP32 lanes in one unit.
    lanes: u64,
    /// For each lane and clock. A multiply-add counts as two.
    operations: u64,
    /// The units of the largest chip. A driver that reports more is counting something else.
    most_units: u64,
    /// A slower clock is a placeholder, or the chip's idle state.
    least_mhz: u64,
    /// What a reader of the formula needs to know.
    remark: Option<&'static str>,
    /// The row stands for several architectures that cannot be told apart.
    is_vague: bool,
}

impl Architecture {
    const fn new(name: &'static str, lanes: u64, most_units: u64) -> Self {
        Self { name, lanes, operations: 2, most_units, least_mhz: 200, remark: None, is_vague: false }
    }

    const fn vague(self) -> Self {
        Self { is_vague: true, ..self }
    }

    const fn least_mhz(self, least_mhz: u64) -> Self {
        Self { least_mhz, ..self }
    }

    const fn remark(self, remark: &'static str) -> Self {
        Self { remark: Some(remark), ..self }
    }

    /// For lanes that can finish two multiply-adds in a clock, in the way that `how` says.
    const fn doubled(self, how: &'static str) -> Self {
        Self { operations: 4, ..self.remark(how) }
    }
}

/// A device's record, less the values that may have lost their end.
struct Reported<'a> {
    record: &'a Record,
    /// The device's name, or else its board's, in lower case and without trademark signs.
    name: String,
    /// Its words, with one space before and after each.
    words: String,
    /// Where each of them starts.
    starts: Vec<usize>,
}

impl<'a> Reported<'a> {
    fn new(record: &'a Record) -> Self {
        let mut reported = Self { record, name: String::new(), words: String::new(), starts: Vec::new() };
        let names = [Prop::CL_DEVICE_NAME, Prop::CL_DEVICE_BOARD_NAME_AMD].map(|prop| reported.text(prop));
        let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
        let name = name.replace("(r)", " ").replace("(tm)", " ");
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        reported.words = words.fold(" ".into(), |all, word| all + word + " ");
        reported.starts =
            (1..reported.words.len()).filter(|at| reported.words[..*at].ends_with(' ')).collect();
        reported.name = name;
        reported
    }

    fn is_whole(&self, prop: Prop) -> bool {
        matches!(self.record.certainty(prop), Some(Certainty::Exact | Certainty::Approximate))
    }

    fn int(&self, prop: Prop) -> Option<u64> {
        self.record.int(prop).filter(|_| self.is_whole(prop))
    }

    /// In lower case, and empty if unknown.
    fn text(&self, prop: Prop) -> String {
        self.record.text(prop).filter(|_| self.is_whole(prop)).unwrap_or_default().to_ascii_lowercase()
    }

    /// Whether the device's name has any of these words or phrases, which commas separate.
    fn is_named(&self, phrases: &str) -> bool {
        // A query may try hundreds of phrases on thousands of devices, so the first letter is tried first.
        phrases.split(',').map(|phrase| phrase.as_bytes().trim_ascii_start()).any(|phrase| {
            self.starts.iter().map(|at| &self.words.as_bytes()[*at..]).any(|rest| {
                rest.first() == phrase.first()
                    && rest.get(phrase.len()) == Some(&b' ')
                    && rest.starts_with(phrase)
            })
        })
    }

    /// The first row whose phrases fit the device's name.
    fn by_name<T: Copy>(&self, table: &[(&str, T)]) -> Option<T> {
        table.iter().find(|(phrases, _)| self.is_named(phrases)).map(|(_, found)| *found)
    }

    /// Whether the device's or the driver's version has this text.
    fn driver_says(&self, text: &str) -> bool {
        [Prop::CL_DEVICE_VERSION, Prop::CL_DRIVER_VERSION].iter().any(|prop| self.text(*prop).contains(text))
    }

    /// Whether OpenCL is emulated on Vulkan or Direct3D, which tell neither units nor clock.
    fn is_translated(&self) -> bool {
        self.is_named("zink") || self.driver_says("clvk") || self.driver_says("d3d12")
    }
}

impl Device {
    fn architecture(&self) -> Option<(Architecture, Reported<'_>)> {
        let kind = self.properties.flags(Prop::CL_DEVICE_TYPE);
        let is_no_gpu = |bits: u64| bits & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU) != CL_DEVICE_TYPE_GPU;
        if self.merged.is_some() || kind.is_some_and(is_no_gpu) {
            return None;
        }
        let reported = Reported::new(&self.properties);
        if reported.is_translated() {
            return None;
        }
        let vendors = [nvidia::architecture, amd::architecture, intel::architecture, others::architecture];
        Some((vendors.iter().find_map(|architecture| architecture(&reported))?, reported))
    }

    /// `None` where the tables do not know the architecture.
    pub fn unit_kind(&self) -> Option<UnitKind> {
        let (Architecture { name, lanes, is_vague, .. }, _) = self.architecture()?;
        (!is_vague).then_some(UnitKind { architecture: name, lanes })
    }

    /// The rate if every lane finished a multiply-add in every clock. It is neither reported nor measured.
    pub fn estimated_fp32(&self) -> Option<Estimate> {
        let (Architecture { name, lanes, operations, most_units, least_mhz, remark, .. }, reported) =
            self.architecture()?;
        let units = reported.int(Prop::CL_DEVICE_MAX_COMPUTE_UNITS)?;
        let mhz = reported.int(Prop::CL_DEVICE_MAX_CLOCK_FREQUENCY)?;
        if !(1..=most_units).contains(&units) || !(least_mhz..=MOST_MHZ).contains(&mhz) {
            return None;
        }
        let unit = if units == 1 { "unit" } else { "units" };
        let remark = remark.map(|remark| format!("; {remark}")).unwrap_or_default();
        Some(Estimate {
            gflops: (units * lanes * operations * mhz) as f64 / 1000.0,
            formula: format!(
                "{units} {unit} × {lanes} lanes × {operations} operations × {mhz} MHz ({name}{remark})"
            ),
        })
    }
}

#[cfg(test)]
mod tests;
