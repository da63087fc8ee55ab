//! What applying a tailoring set did, as kept in the tailored profile.

use serde::Serialize;

use super::Position;
use crate::json::{self, Extra, Node};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Receipt {
    /// The set's name.
    pub set: String,
    pub changes: Vec<Change>,
    /// Rules are numbered from 1.
    pub unmatched_rules: Vec<u64>,
    #[serde(flatten)]
    pub extra: Extra,
}

/// One field of one device.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    pub rule: u64,
    /// Where the device stood before the set; a planned device stood nowhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    pub device: String,
    /// `ID`, `TYPE`, a property name, `measurements`, or `hide` or `init` for the device as a whole.
    pub field: String,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// `old` and `new` hold only the members that were removed and added, and not the whole list.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub abridged: bool,
    /// Where no rule named this field: the one whose change it was brought in line with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caution: Option<Caution>,
    #[serde(flatten)]
    pub extra: Extra,
}

/// Values are in their profile form, and `null` where unknown. They stay JSON because a receipt is a
/// record to be shown, and may name properties that this version lacks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "status", rename_all = "UPPERCASE")]
pub enum Outcome {
    Ack { old: serde_json::Value, new: serde_json::Value },
    Nack { reason: String },
}

/// How an override claims more than the hardware has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Caution {
    /// A better figure than the hardware's, which is `null` where the property does not apply to it.
    Exceeds { hardware: serde_json::Value },
    /// Extensions, flags or other members that the hardware lacks.
    Adds { members: Vec<String> },
    /// A later version than the hardware's, which is given as `1.2`.
    NewerVersion { hardware: String },
    /// One that a later clscope wrote, kept as it is.
    #[serde(untagged)]
    Other(serde_json::Value),
}

impl Caution {
    fn from_json(node: Node) -> json::Result<Self> {
        let mut fields = node.fields()?;
        let known = match fields.required("kind", Node::text)? {
            "exceeds" => {
                Self::Exceeds { hardware: fields.take("hardware")?.map(Node::to_value).unwrap_or_default() }
            }
            "adds" => Self::Adds { members: fields.list("members", Node::string)? },
            "newer_version" => Self::NewerVersion { hardware: fields.required("hardware", Node::string)? },
            _ => return Ok(Self::Other(node.to_value())),
        };
        Ok(if fields.extra().is_empty() { known } else { Self::Other(node.to_value()) })
    }
}

impl Receipt {
    pub fn cautions(&self) -> usize {
        self.changes.iter().filter(|change| change.caution.is_some()).count()
    }

    pub fn refusals(&self) -> usize {
        self.changes.iter().filter(|change| matches!(change.outcome, Outcome::Nack { .. })).count()
    }

    pub(super) fn from_json(node: Node) -> json::Result<Self> {
        let mut fields = node.fields()?;
        Ok(Self {
            set: fields.required("set", Node::string)?,
            changes: fields.list("changes", Change::from_json)?,
            unmatched_rules: fields.list("unmatched_rules", Node::integer)?,
            extra: fields.extra(),
        })
    }
}

impl Change {
    fn from_json(node: Node) -> json::Result<Self> {
        let mut fields = node.fields()?;
        let status = fields.required("status", Ok)?;
        let outcome = match status.text()?.trim().to_ascii_uppercase().as_str() {
            "ACK" => Outcome::Ack {
                old: fields.take("old")?.map(Node::to_value).unwrap_or_default(),
                new: fields.take("new")?.map(Node::to_value).unwrap_or_default(),
            },
            "NACK" => Outcome::Nack { reason: fields.required("reason", Node::string)? },
            _ => return Err(status.expected("ACK or NACK")),
        };
        Ok(Self {
            rule: fields.required("rule", Node::integer)?,
            position: fields.optional("position", |node| node.parsed(str::parse))?,
            device: fields.required("device", Node::string)?,
            field: fields.required("field", Node::string)?,
            outcome,
            abridged: fields.optional("abridged", Node::boolean)?.unwrap_or(false),
            follows: fields.optional("follows", Node::string)?,
            caution: fields.optional("caution", Caution::from_json)?,
            extra: fields.extra(),
        })
    }
}
