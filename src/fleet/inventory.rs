//! How many devices of each model a machine has, and the words for what it lacks.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::kinds::Kind;
use super::reason::{Concern, Reason, listed};
use super::roster::Member;
use crate::compare::model;
use crate::profile::naming::{compact_marked_name, compact_name};
use crate::profile::{Class, Located, PciAddress, Position};
use crate::text::printable;

/// An index into [`Models`].
pub type Model = usize;
/// How many devices of each model.
pub type Counts = BTreeMap<Model, usize>;

/// A machine's devices by their model.
#[derive(Default)]
pub struct Inventory(pub BTreeMap<Model, Vec<Position>>);

impl Inventory {
    pub fn counts(&self) -> Counts {
        self.0.iter().map(|(model, devices)| (*model, devices.len())).collect()
    }

    pub fn of(&self, model: Model) -> &[Position] {
        self.0.get(&model).map_or(&[], Vec::as_slice)
    }
}

/// Every model in a fleet. A card that one machine offers under two drivers is two models.
#[derive(Default)]
pub struct Models(Vec<(String, Option<Class>)>);

impl Models {
    /// With each member's inventory.
    pub fn take(members: &[Member]) -> (Self, Vec<Inventory>) {
        // Drivers differ in how they spell a card's maker, and a fleet has few names.
        let mut names: HashMap<&str, String> = HashMap::new();
        let devices = || members.iter().flat_map(|member| member.profile.devices());
        for at in devices() {
            let name = || compact_name(model(at.device).unwrap_or(at.device.name()));
            names.entry(at.device.name()).or_insert_with(name);
        }
        let name = |at: Located| names[at.device.name()].as_str();
        let mut doubled = HashSet::new();
        for member in members {
            let mut drivers = HashMap::new();
            for at in member.profile.devices() {
                let first = *drivers.entry(name(at)).or_insert(at.platform.name());
                doubled.extend((first != at.platform.name()).then(|| name(at)));
            }
        }
        let (mut models, mut known, mut inventories) = (Self::default(), HashMap::new(), Vec::new());
        // Cards of one model may be sold under several names, and the commonest speaks for it.
        let mut labels: HashMap<(Model, String), usize> = HashMap::new();
        for member in members {
            let mut inventory = Inventory::default();
            for at in member.profile.devices() {
                let driver = doubled.contains(name(at)).then(|| at.platform.name());
                let model = *known.entry((name(at), driver, at.marks())).or_insert_with(|| {
                    models.0.push((String::new(), at.device.class()));
                    models.0.len() - 1
                });
                if inventory.of(model).is_empty() {
                    let under =
                        driver.map(|driver| format!(" under {}", printable(driver))).unwrap_or_default();
                    *labels.entry((model, compact_marked_name(at) + &under)).or_default() += 1;
                }
                inventory.0.entry(model).or_default().push(at.position);
            }
            inventories.push(inventory);
        }
        let mut labels: Vec<_> =
            labels.into_iter().map(|((model, label), count)| (count, label, model)).collect();
        labels.sort_unstable();
        labels.into_iter().for_each(|(_, label, model)| models.0[model].0 = label);
        (models, inventories)
    }

    pub fn name(&self, model: Model) -> &str {
        &self.0[model].0
    }

    pub fn is_processor(&self, model: Model) -> bool {
        self.0[model].1 == Some(Class::CPU)
    }

    pub fn describe(&self, inventory: &Inventory) -> String {
        self.describe_counts(&inventory.counts())
    }

    /// `4 × Falcon 900, 1 × Finch`, with the processors last.
    pub fn describe_counts(&self, counts: &Counts) -> String {
        let mut counts: Vec<_> = counts.iter().collect();
        counts.sort_by_key(|(model, _)| self.is_processor(**model));
        let each: Vec<String> =
            counts.iter().map(|(model, count)| format!("{count} × {}", self.name(**model))).collect();
        if each.is_empty() { "no device".into() } else { listed(&each) }
    }

    /// The devices that a machine has too few or too many of.
    pub fn differences(&self, member: &Member, own: &Inventory, kind: &Kind) -> Vec<Reason> {
        if own.0.is_empty() {
            let what = if member.profile.platforms.is_empty() { "No OpenCL platform" } else { "No device" };
            let others = (kind.is_typical && !kind.counts.is_empty())
                .then(|| format!("; the others have {}", self.describe_counts(&kind.counts)));
            return vec![Reason::new(Concern::NoDevice, &format!("{what}{}", others.unwrap_or_default()))];
        }
        let extra = own.0.keys().filter(|model| !kind.counts.contains_key(model));
        let reason = |model: &Model| {
            let (name, has, usual) =
                (self.name(*model), own.of(*model), kind.counts.get(model).copied().unwrap_or(0));
            let text = match (has.len(), usual) {
                (count, usual) if count == usual => return None,
                (0, _) => format!("No {name}; the others have {usual}"),
                (count, 0) => format!("{count} × {name}, which the others do not have"),
                (count, _) => format!(
                    "{count} × {name}, not {usual}{}",
                    empty_slots(member, has, kind.slots.get(model))
                ),
            };
            let concern = if has.len() < usual { Concern::DeviceMissing } else { Concern::ExtraDevice };
            Some(Reason::new(concern, &text))
        };
        kind.counts.keys().chain(extra).filter_map(reason).collect()
    }
}

/// In the order of the bus, if each of these devices has one.
pub fn addresses(member: &Member, devices: &[Position]) -> Option<Vec<PciAddress>> {
    let address = |position: &Position| member.profile.device(*position)?.device.pci_address();
    let mut all: Vec<PciAddress> = devices.iter().map(address).collect::<Option<_>>()?;
    all.sort_by_key(|it| (it.domain, it.bus, it.device, it.function));
    Some(all)
}

/// `: none at 0000:af:00.0`. Nothing is said of a machine whose bus is laid out in another way.
fn empty_slots(member: &Member, has: &[Position], usual: Option<&Vec<PciAddress>>) -> String {
    let Some((own, usual)) = addresses(member, has).zip(usual) else { return String::new() };
    let own: HashSet<PciAddress> = own.into_iter().collect();
    let empty: Vec<&PciAddress> = usual.iter().filter(|slot| !own.contains(slot)).collect();
    match !empty.is_empty() && empty.len() + has.len() == usual.len() {
        true => format!(": none at {}", listed(&empty)),
        false => String::new(),
    }
}
