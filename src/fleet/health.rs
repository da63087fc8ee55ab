//! What measuring showed: tests that failed, and rates well below those of a device's peers.

use super::gathered;
use super::reason::{self, Concern, Reason, listed};
use crate::catalog::{Better, Metric};
use crate::compare::median;
use crate::profile::display::amount;
use crate::profile::{Located, Position, Profile};

/// A failure needs no peers. Devices that failed in the same way share a reason.
pub fn failures(profile: &Profile) -> Vec<Reason> {
    let failed = profile.devices().map(|at| (at.position, at.device.measured.failures()));
    let reason = |same: Vec<(Position, Vec<String>)>| {
        let devices: Vec<Position> = same.iter().map(|(position, _)| *position).collect();
        let text = format!("{} failed {}", reason::devices(&devices), listed(&same[0].1));
        Reason { devices, ..Reason::new(Concern::TestFailed, &text) }
    };
    gathered(failed.filter(|(_, what)| !what.is_empty()), |(_, what)| what.clone())
        .into_iter()
        .map(reason)
        .collect()
}

/// Among devices that report the same, each given with its machine. A faster one is not odd.
pub fn slow(peers: &[(usize, Located)]) -> Vec<(usize, Reason)> {
    let measured = peers.iter().filter(|(_, at)| !at.device.measured.is_empty());
    let mut reasons = Vec::new();
    // Programs measure in ways of their own.
    for peers in gathered(measured, |(_, at)| at.device.measured.other_program()) {
        for metric in Metric::all() {
            let rates = || {
                peers
                    .iter()
                    .filter_map(|(machine, at)| Some((*machine, at, at.device.measured.rate(metric)?)))
            };
            let Some(usual) = median(metric, rates().map(|(.., rate)| rate)) else { continue };
            for (machine, at, rate) in rates() {
                let is_worse = (rate.value < usual.value) != (metric.better() == Better::Less);
                if is_worse && rate.differs(usual, metric) {
                    let [own, usual] = [rate, usual].map(|rate| amount(rate.value, metric.unit()));
                    let by =
                        at.device.measured.other_program().map(|it| format!(", by {it}")).unwrap_or_default();
                    let text =
                        format!("Device {} {}; the median is {usual}{by}", at.position, deed(metric, &own));
                    reasons.push((
                        machine,
                        Reason { devices: vec![at.position], ..Reason::new(Concern::Slow, &text) },
                    ));
                }
            }
        }
    }
    reasons
}

fn deed(metric: Metric, amount: &str) -> String {
    match metric {
        Metric::ToDevice => format!("copies to the device at {amount}"),
        Metric::FromDevice => format!("copies from the device at {amount}"),
        Metric::MemoryBandwidth => format!("reads its memory at {amount}"),
        Metric::LocalBandwidth => format!("reads local memory at {amount}"),
        Metric::LaunchLatency => format!("takes {amount} to launch a kernel"),
        Metric::MemoryLatency => format!("waits {amount} for its memory"),
        _ => format!("reaches {amount} in {}", metric.label),
    }
}
