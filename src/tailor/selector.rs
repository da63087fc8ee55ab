//! Which devices a rule is for: its `match`.

use serde::Serialize;

use crate::catalog::{Prop, Spelling};
use crate::json::{self, Node};
use crate::profile::{Class, Located, PciAddress, Position, Value, spell};
use crate::text::{contains_ignoring_case, printable};

/// All the given parts must hold, so the default takes every device.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Selector {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub platform: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vendor_id: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uuid: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pci: Option<PciAddress>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
}

impl Selector {
    pub fn for_class(class: Class) -> Self {
        Self { class: Some(class), ..Self::default() }
    }

    /// Singles out one device, by the most lasting marks that do so. Positions shift when drivers
    /// come and go, so they are the last resort.
    pub fn for_device(at: Located) -> Self {
        let record = &at.device.properties;
        let named = Self { name: record.text(Prop::CL_DEVICE_NAME).map(String::from), ..Self::default() };
        let platform = at.platform.properties.text(Prop::CL_PLATFORM_NAME).map(String::from);
        let placed = Self { platform, ..named.clone() };
        let candidates = [
            named.clone(),
            placed.clone(),
            Self { uuid: record.text(Prop::CL_DEVICE_UUID).map(String::from), ..placed.clone() },
            Self { pci: at.device.pci_address(), ..placed },
        ];
        let singles_out = |selector: &Self| {
            *selector != Self::default()
                && at.profile.devices().filter(|other| selector.matches(*other)).count() == 1
        };
        candidates.into_iter().find(singles_out).unwrap_or(Self { position: Some(at.position), ..named })
    }

    pub fn matches(&self, at: Located) -> bool {
        let record = &at.device.properties;
        let contains = |prop, part: &Option<String>| {
            part.as_ref().is_none_or(|part| {
                at.record(prop).text(prop).is_some_and(|text| contains_ignoring_case(text, part))
            })
        };
        self.class.is_none_or(|class| at.device.class() == Some(class))
            && contains(Prop::CL_DEVICE_NAME, &self.name)
            && contains(Prop::CL_PLATFORM_NAME, &self.platform)
            && contains(Prop::CL_DEVICE_UUID, &self.uuid)
            && self.vendor_id.is_none_or(|id| record.int(Prop::CL_DEVICE_VENDOR_ID) == Some(id))
            && self.pci.is_none_or(|address| at.device.pci_address() == Some(address))
            && self.position.is_none_or(|position| at.position == position)
    }

    /// `Every CPU`, or `Name contains “llvmpipe”`.
    pub fn describe(&self) -> String {
        let parts = [
            self.class.map(|class| format!("every {class}")),
            self.name.as_ref().map(|name| format!("name contains “{}”", printable(name))),
            self.platform.as_ref().map(|name| format!("platform contains “{}”", printable(name))),
            self.vendor_id.map(|id| format!("vendor ID {id:#x}")),
            self.uuid.as_ref().map(|uuid| format!("UUID {uuid}")),
            self.pci.map(|address| format!("PCI address {address}")),
            self.position.map(|position| format!("position {position}")),
        ];
        let text = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        match text.split_at_checked(1) {
            Some((first, rest)) => first.to_uppercase() + rest,
            None => "Every device".into(),
        }
    }

    /// An unknown key is refused: passing over it would widen the rule to devices it was not meant for.
    pub(super) fn from_json(node: Node) -> json::Result<Self> {
        let vendor_id = |node| match Value::from_json(Prop::CL_DEVICE_VENDOR_ID, node)? {
            Value::Int(id) => Ok(id),
            _ => Err(node.expected("a vendor ID")),
        };
        let mut fields = node.fields()?;
        let selector = Self {
            class: fields.optional("class", |node| node.parsed(str::parse))?,
            name: fields.optional("name", Node::string)?,
            platform: fields.optional("platform", Node::string)?,
            vendor_id: fields.optional("vendor_id", vendor_id)?,
            uuid: fields.optional("uuid", |node| node.parsed(|text| spell(Spelling::Uuid, text)))?,
            pci: fields.optional("pci", |node| node.parsed(str::parse))?,
            position: fields.optional("position", |node| node.parsed(str::parse))?,
        };
        match fields.remaining().next() {
            Some((key, node)) => Err(node.error(format!(
                "\"{key}\" is not a match key; use class, name, platform, vendor_id, uuid, pci or position"
            ))),
            None => Ok(selector),
        }
    }
}
