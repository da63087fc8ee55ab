//! What a common floor or a union was made from, and which device sets each limit.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use crate::catalog::Prop;
use crate::json::{self, Extra, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    /// What all the devices offer.
    Floor,
    /// What at least one of them offers.
    Union,
}

impl Bound {
    pub fn title(self) -> &'static str {
        match self {
            Self::Floor => "Common floor",
            Self::Union => "Union",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Merged {
    pub bound: Bound,
    pub devices: Vec<MergedDevice>,
    /// Only for the properties on which the devices are not known to be equal.
    pub limits: Limits,
    #[serde(flatten)]
    pub extra: Extra,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MergedDevice {
    pub name: String,
    /// Only where it is not `name`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub display_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(flatten)]
    pub extra: Extra,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Limits {
    #[serde(flatten)]
    pub known: BTreeMap<Prop, Limit>,
    /// Entries for properties that this version does not know.
    #[serde(flatten)]
    pub foreign: Extra,
}

/// Both lists hold indexes into [`Merged::devices`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Limit {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub set_by: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unknown_for: Vec<usize>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl MergedDevice {
    fn shown_name(&self) -> &str {
        self.display_name.as_ref().unwrap_or(&self.name)
    }

    fn title(&self, index: usize, has_namesake: bool) -> String {
        let name = crate::text::printable(self.shown_name());
        if has_namesake { format!("{name} #{}", index + 1) } else { name.into() }
    }
}

impl Merged {
    /// `set by Heron 8-core; unknown for Falcon 900`, where there is anything to say.
    pub fn explain(&self, prop: Prop) -> Option<String> {
        let limit = self.limits.known.get(&prop)?;
        let parts = [("set by", &limit.set_by), ("unknown for", &limit.unknown_for)];
        let told = parts.iter().filter(|(_, indexes)| !indexes.is_empty());
        Some(
            told.map(|(how, indexes)| format!("{how} {}", self.names(indexes)))
                .collect::<Vec<_>>()
                .join("; "),
        )
    }

    /// Each device's name, with its number where another has the same name.
    pub fn device_names(&self) -> Vec<String> {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        self.devices.iter().for_each(|device| *counts.entry(device.shown_name()).or_default() += 1);
        let name =
            |(index, device): (usize, &MergedDevice)| device.title(index, counts[device.shown_name()] > 1);
        self.devices.iter().enumerate().map(name).collect()
    }

    /// One of [`Self::device_names`].
    fn name(&self, index: usize) -> String {
        let Some(device) = self.devices.get(index) else { return format!("#{}", index + 1) };
        device.title(
            index,
            self.devices.iter().filter(|other| other.shown_name() == device.shown_name()).nth(1).is_some(),
        )
    }

    fn names(&self, indexes: &[usize]) -> String {
        const SHOWN: usize = 3;
        let names = indexes.iter().take(SHOWN).map(|index| self.name(*index)).collect::<Vec<_>>().join(", ");
        match indexes.len().saturating_sub(SHOWN) {
            0 => names,
            more => format!("{names} and {more} more"),
        }
    }

    pub(super) fn from_json(node: Node) -> json::Result<Self> {
        let mut fields = node.fields()?;
        let bound =
            fields.required("bound", |node| match node.text()?.trim().to_ascii_lowercase().as_str() {
                "floor" => Ok(Bound::Floor),
                "union" => Ok(Bound::Union),
                _ => Err(node.expected("floor or union")),
            })?;
        let devices = fields.list("devices", |node| {
            let mut fields = node.fields()?;
            let name = fields.required("name", Node::string)?;
            let display_name = fields.optional("display_name", Node::string)?;
            Ok(MergedDevice {
                name,
                display_name,
                source: fields.optional("source", Node::string)?,
                extra: fields.extra(),
            })
        })?;
        let limits = fields.optional("limits", |node| read_limits(node, devices.len()))?.unwrap_or_default();
        Ok(Self { bound, devices, limits, extra: fields.extra() })
    }
}

fn read_limits(node: Node, devices: usize) -> json::Result<Limits> {
    let index = |node: Node| {
        let index = usize::try_from(node.integer()?).ok().filter(|index| *index < devices);
        index.ok_or_else(|| node.expected(&format!("the index of one of the {devices} merged devices")))
    };
    let mut limits = Limits::default();
    for (key, node) in node.fields()?.remaining() {
        let Some(prop) = Prop::named(key) else {
            limits.foreign.insert(key.into(), node.to_value());
            continue;
        };
        let mut fields = node.fields()?;
        let (set_by, unknown_for) = (fields.list("set_by", index)?, fields.list("unknown_for", index)?);
        limits.known.insert(prop, Limit { set_by, unknown_for, extra: fields.extra() });
    }
    Ok(limits)
}
