//! How many of some devices have each badge and extension, and how each limit is spread among them.

use std::cmp::{Ordering, Reverse};
use std::collections::HashMap;
use std::fmt;

use rayon::prelude::*;

use super::Counts;
use super::vocabulary::name_of;
use crate::catalog::Prop::{self, *};
use crate::catalog::{Better, Kind, Metric, Scope, Unit};
use crate::check::needs;
use crate::profile::badges::Badge;
use crate::profile::display::amount;
use crate::profile::{ApiVersion, Certainty, Located, Support, Value};
use crate::text::printable;

/// To be shown with any share.
pub const SHARES_CAVEAT: &str = "These are shares of the devices in view, not of the market.";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shares {
    pub devices: usize,
    /// Every badge, in the usual order.
    pub badges: Vec<Share>,
    /// Each that some device lists, the most common first.
    pub extensions: Vec<Share>,
    /// Each that some device gives.
    pub limits: Vec<Distribution>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Share {
    /// What a query calls it. This and the label are safe to print.
    pub name: String,
    pub label: String,
    pub counts: Counts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limit {
    OpenCl,
    /// Measured, or for FP32 else estimated.
    Figure(Metric),
    Property(Prop),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    pub limit: Limit,
    /// Each value that occurs, from the lowest.
    pub steps: Vec<Step>,
    /// The devices to which the limit does not apply.
    pub without: usize,
    /// With those whose value no hardware has, such as a clock of 1 MHz.
    pub unknown: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub amount: Amount,
    /// The devices with just this value.
    pub devices: usize,
    /// Of those, the ones whose value is rounded or estimated.
    pub approximate: usize,
}

/// It is displayed in people's units, and amounts of one limit are ordered by size.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Amount {
    Version(ApiVersion),
    Figure(Metric, f64),
    Number(Prop, u64),
    Sizes(Prop, Vec<u64>),
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&match self {
            Self::Version((major, minor)) => format!("{major}.{minor}"),
            Self::Figure(metric, value) => amount(*value, metric.unit()),
            Self::Number(prop, number) => Value::Int(*number).human(*prop),
            Self::Sizes(prop, sizes) => Value::Ints(sizes.clone()).human(*prop),
        })
    }
}

impl Limit {
    pub fn all() -> impl Iterator<Item = Self> {
        let is_limit = |prop: &Prop| {
            let is_amount =
                matches!(prop.kind, Kind::Int(_)) && prop.unit != Unit::Version || prop.unit == Unit::Extent;
            is_amount && matches!(prop.better, Better::More | Better::Less)
                || matches!(
                    prop,
                    CL_DEVICE_MAX_COMPUTE_UNITS
                        | CL_DEVICE_MAX_CLOCK_FREQUENCY
                        | CL_DEVICE_MAX_WORK_GROUP_SIZE
                )
        };
        let props = Prop::all().filter(is_limit).map(Self::Property);
        [Self::OpenCl].into_iter().chain(Metric::all().map(Self::Figure)).chain(props)
    }

    /// What a query calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::OpenCl => name_of(CL_DEVICE_VERSION),
            Self::Figure(metric) => metric.key,
            Self::Property(prop) => name_of(prop),
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::OpenCl => "OpenCL version",
            Self::Figure(metric) => metric.label,
            Self::Property(prop) => prop.label,
        }
    }

    /// The amount and whether it is approximate, or else no where the limit does not apply, or unknown.
    fn read(self, at: Located) -> Result<(Amount, bool), Support> {
        let prop = match self {
            Self::OpenCl => {
                let version = at.device.properties.version(Scope::Device).ok_or(Support::Unknown)?;
                return Ok((Amount::Version(version), false));
            }
            Self::Figure(metric) => {
                let value = needs::figure(at.device, metric)?;
                return Ok((Amount::Figure(metric, value), at.device.measured.rate(metric).is_none()));
            }
            Self::Property(prop) => prop,
        };
        let (value, certainty) = needs::reading(at, prop)?;
        let amount = match (value, certainty) {
            (_, Certainty::PossiblyCut | Certainty::Partial { .. }) => return Err(Support::Unknown),
            (Value::Int(number), _) => Amount::Number(prop, *number),
            (Value::Ints(sizes), _) => Amount::Sizes(prop, sizes.clone()),
            _ => return Err(Support::Unknown),
        };
        Ok((amount, certainty == Certainty::Approximate))
    }
}

impl Distribution {
    pub fn of(limit: Limit, devices: &[Located]) -> Self {
        let (mut amounts, mut without, mut unknown) = (Vec::new(), 0, 0);
        for at in devices {
            match limit.read(*at) {
                Ok(amount) => amounts.push(amount),
                Err(Support::No) => without += 1,
                Err(_) => unknown += 1,
            }
        }
        amounts.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
        let step = |same: &[(Amount, bool)]| Step {
            amount: same[0].0.clone(),
            devices: same.len(),
            approximate: same.iter().filter(|(_, is_approximate)| *is_approximate).count(),
        };
        Self { limit, steps: amounts.chunk_by(|a, b| a.0 == b.0).map(step).collect(), without, unknown }
    }

    /// The devices that give a value.
    pub fn known(&self) -> usize {
        self.steps.iter().map(|step| step.devices).sum()
    }

    /// The step of the device that stands this far up among those that give a value: 0 is the lowest, 50
    /// the median and 100 the highest. Between two devices, it is the lower.
    pub fn percentile(&self, percent: usize) -> Option<&Step> {
        let (rank, mut passed) = (self.known().checked_sub(1)? * percent.min(100) / 100, 0);
        self.steps.iter().find(|step| {
            passed += step.devices;
            passed > rank
        })
    }
}

impl Share {
    pub fn of_badge(badge: &Badge, devices: &[Located]) -> Self {
        let counts = devices.iter().map(|at| badge.offered_by(at.device)).collect();
        Self { name: badge.key(), label: badge.label.into(), counts }
    }

    /// One pass over the lists, since thousands of devices may have hundreds of extensions.
    fn of_extensions(devices: &[Located]) -> Vec<Self> {
        // For each name: the devices that list it, and those of them whose list is whole.
        let mut listed: HashMap<&str, (usize, usize)> = HashMap::new();
        let mut whole = 0;
        for record in devices.iter().map(|at| &at.device.properties) {
            let list = needs::fuller_list(record, CL_DEVICE_EXTENSIONS);
            let is_whole = usize::from(record.certainty(list) == Some(Certainty::Exact));
            whole += is_whole;
            let mut names: Vec<&str> = record.words(list).collect();
            names.sort_unstable();
            names.dedup();
            for name in names {
                let (yes, in_whole) = listed.entry(name).or_default();
                (*yes, *in_whole) = (*yes + 1, *in_whole + is_whole);
            }
        }
        let share = |(name, (yes, in_whole)): (&str, (usize, usize))| {
            let (name, no) = (printable(name).into_owned(), whole - in_whole);
            Self { label: name.clone(), name, counts: Counts { yes, no, unknown: devices.len() - yes - no } }
        };
        let mut shares: Vec<Self> = listed.into_iter().map(share).collect();
        shares.sort_by(|a, b| (Reverse(a.counts.yes), &a.name).cmp(&(Reverse(b.counts.yes), &b.name)));
        shares
    }
}

impl Shares {
    /// This reads all that each device has, so for thousands of devices it takes longer than a frame.
    pub fn of(devices: &[Located]) -> Self {
        let limits: Vec<Limit> = Limit::all().collect();
        Self {
            devices: devices.len(),
            badges: Badge::all().map(|badge| Share::of_badge(badge, devices)).collect(),
            extensions: Share::of_extensions(devices),
            limits: (limits.into_par_iter().map(|limit| Distribution::of(limit, devices)))
                .filter(|distribution| !distribution.steps.is_empty())
                .collect(),
        }
    }
}
