//! Builders of fleets, and the rules by which machines are named and judged.

mod changes;
mod naming;
mod verdicts;

use std::path::Path;

use super::*;
use crate::catalog::Prop::{self, *};
use crate::catalog::{Metric, SelfTest};
use crate::compare::tests::measuring::with_rate;
use crate::compare::tests::{device, machine};
use crate::profile::measured::{TestOutcome, TestResult};
use crate::profile::{Device, Profile, Value};

pub type Nodes = Vec<(String, Profile)>;

/// As NVIDIA's are, each with a driver UUID of its own.
fn card(name: &str, node: usize, slot: usize) -> Device {
    let uuid = format!("{node:08x}-0000-4000-8000-{slot:012x}");
    let card = device(&[
        (CL_DEVICE_NAME, name),
        (CL_DEVICE_TYPE, "CL_DEVICE_TYPE_GPU"),
        (CL_DRIVER_VERSION, "71.4"),
        (CL_DEVICE_GLOBAL_MEM_SIZE, "17179869184"),
        (CL_DEVICE_UUID, &uuid),
        (CL_DRIVER_UUID, &uuid),
        (CL_DEVICE_PCI_BUS_INFO_KHR, &format!("0000:a{slot}:00.0")),
    ]);
    with_rate(card, Metric::ToDevice, 12.1, false)
}

/// Each host of the list with so many cards.
pub fn nodes(list: &str, cards: usize, name: &str) -> Nodes {
    let node = |(number, host)| {
        (format!("{host}.json"), machine((0..cards).map(|slot| card(name, number, slot)).collect::<Vec<_>>()))
    };
    hosts::expand(list).unwrap().into_iter().enumerate().map(node).collect()
}

fn falcons(list: &str, cards: usize) -> Nodes {
    nodes(list, cards, "Falcon 900")
}

fn devices(node: &mut (String, Profile)) -> &mut Vec<Device> {
    &mut node.1.platforms[0].devices
}

fn set(devices: &mut [Device], prop: Prop, text: &str) {
    devices.iter_mut().for_each(|it| drop(it.properties.insert(prop, Value::parse(prop, text).unwrap())));
}

/// Forty nodes, of which five are odd.
pub fn troubled() -> Nodes {
    let mut all = falcons("node[01-40]", 4);
    set(devices(&mut all[6]), CL_DRIVER_VERSION, "70.9");
    devices(&mut all[11])[2] = with_rate(card("Falcon 900", 11, 2), Metric::ToDevice, 3.1, false);
    devices(&mut all[22]).remove(1);
    all[30].1.platforms.clear();
    all[35].1 = Profile::of_failed_host("node36", HostFailureKind::NotReached, "ssh: connection timed out");
    all
}

fn roster<'a>(nodes: &'a Nodes, skipped: &[&str]) -> Roster<'a> {
    let skipped = skipped.iter().map(|name| (Path::new(name), "it is empty".to_owned()));
    Roster::new(nodes.iter().map(|(name, profile)| (Path::new(name), profile)), skipped)
}

fn judge(nodes: &Nodes) -> Fleet {
    Fleet::judge(&roster(nodes, &[]))
}

fn odd(fleet: &Fleet) -> Vec<String> {
    let of_case = |case: &Case| {
        let words: Vec<&str> = fleet.reasons(case).iter().map(|reason| reason.text.as_str()).collect();
        format!("{}: {}", case.hosts, words.join(" / "))
    };
    fleet.cases.iter().map(of_case).collect()
}

fn groups(fleet: &Fleet) -> Vec<String> {
    fleet.groups.iter().map(|group| format!("{}: {}", group.hosts, group.description)).collect()
}

fn at_time(mut profile: Profile, host: &str, day: u8) -> Profile {
    profile.origin.host = Some(host.into());
    profile.origin.time = format!("2031-03-{day:02}T14:10:00Z").parse().ok();
    profile
}
