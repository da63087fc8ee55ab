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

/// A part of a selector that is typed as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Name,
    Platform,
    VendorId,
    Uuid,
    Pci,
    Position,
}

impl Condition {
    pub const ALL: [Self; 6] =
        [Self::Name, Self::Platform, Self::VendorId, Self::Uuid, Self::Pci, Self::Position];

    fn key(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Platform => "platform",
            Self::VendorId => "vendor_id",
            Self::Uuid => "uuid",
            Self::Pci => "pci",
            Self::Position => "position",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Name => "Name contains",
            Self::Platform => "Platform contains",
            Self::VendorId => "Vendor ID is",
            Self::Uuid => "UUID is",
            Self::Pci => "PCI address is",
            Self::Position => "Position is",
        }
    }
}

impl Selector {
    /// The text that [`Self::require`] reads back.
    pub fn typed(&self, condition: Condition) -> Option<String> {
        match condition {
            Condition::Name => self.name.clone(),
            Condition::Platform => self.platform.clone(),
            Condition::VendorId => self.vendor_id.map(|id| format!("{id:#x}")),
            Condition::Uuid => self.uuid.clone(),
            Condition::Pci => self.pci.map(|address| address.to_string()),
            Condition::Position => self.position.map(|position| position.to_string()),
        }
    }

    pub fn require(&mut self, condition: Condition, text: &str) -> Result<(), String> {
        match condition {
            Condition::Name => self.name = Some(text.into()),
            Condition::Platform => self.platform = Some(text.into()),
            Condition::VendorId => {
                if let Value::Int(id) = super::field::parse_id(text)? {
                    self.vendor_id = Some(id);
                }
            }
            Condition::Uuid => self.uuid = Some(spell(Spelling::Uuid, text)?),
            Condition::Pci => self.pci = Some(text.parse()?),
            Condition::Position => self.position = Some(text.parse()?),
        }
        Ok(())
    }

    pub fn for_class(class: Class) -> Self {
        Self { class: Some(class), ..Self::default() }
    }

    /// Every part that holds for this device.
    pub fn of(at: Located) -> Self {
        let text = |prop| at.record(prop).text(prop).map(String::from);
        Self {
            class: at.device.class(),
            name: text(Prop::CL_DEVICE_NAME),
            platform: text(Prop::CL_PLATFORM_NAME),
            vendor_id: at.device.properties.int(Prop::CL_DEVICE_VENDOR_ID),
            uuid: text(Prop::CL_DEVICE_UUID),
            pci: at.device.pci_address(),
            position: Some(at.position),
        }
    }

    /// A selector for just this device, by the most lasting identifiers that single it out. Positions shift
    /// when drivers come and go, so they are the last resort.
    pub fn for_device(at: Located) -> Self {
        let Self { name, platform, uuid, pci, position, .. } = Self::of(at);
        let named = Self { name, ..Self::default() };
        let placed = Self { platform, ..named.clone() };
        let candidates =
            [named.clone(), placed.clone(), Self { uuid, ..placed.clone() }, Self { pci, ..placed }];
        let singles_out = |selector: &Self| {
            *selector != Self::default()
                && at.profile.devices().filter(|other| selector.matches(*other)).take(2).count() == 1
        };
        candidates.into_iter().find(singles_out).unwrap_or(Self { position, ..named })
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
        let mut fields = node.fields()?;
        let class = fields.optional("class", |node| node.parsed(str::parse))?;
        let mut selector = Self { class, ..Self::default() };
        for condition in Condition::ALL {
            fields.optional(condition.key(), |node| node.parsed(|text| selector.require(condition, text)))?;
        }
        match fields.remaining().next() {
            Some((key, node)) => Err(node.error(format!(
                "\"{key}\" is not a match key; use class, name, platform, vendor_id, uuid, pci or position"
            ))),
            None => Ok(selector),
        }
    }
}
