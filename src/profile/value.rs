//! What a property can hold, and how it is read from and written to JSON.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Version;
use crate::catalog::names::{INTEL_QUEUE_CAPABILITIES, Names, QUEUE_PROPERTIES};
use crate::catalog::{Kind, Prop, Spelling, Unit, Width};
use crate::json::{self, Node, parse_boolean};
use crate::text::{parse_integer, shortened};

/// The variant always follows from the property's [`Kind`], which also names flags and choices.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Value {
    Bool(bool),
    Int(u64),
    Ints(Vec<u64>),
    Text(String),
    Words(Vec<String>),
    Versioned(Vec<NamedVersion>),
    Flags(u64),
    Choice(u64),
    Choices(Vec<u64>),
    QueueFamilies(Vec<QueueFamily>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NamedVersion {
    pub name: String,
    pub version: Version,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct QueueFamily {
    pub name: String,
    pub count: u64,
    pub properties: u64,
    /// Some dumps cannot be trusted on this.
    pub capabilities: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PciAddress {
    pub domain: u32,
    pub bus: u32,
    pub device: u32,
    pub function: u32,
}

impl fmt::Display for PciAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:04x}:{:02x}:{:02x}.{:x}", self.domain, self.bus, self.device, self.function)
    }
}

impl Serialize for PciAddress {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for PciAddress {
    type Err = String;

    /// Reads `0000:03:00.0`, or `03:00.0` in domain 0.
    fn from_str(text: &str) -> Result<Self, String> {
        let parts: Option<Vec<u32>> =
            text.trim().split([':', '.']).map(|part| u32::from_str_radix(part, 16).ok()).collect();
        match parts.as_deref() {
            Some(&[domain, bus, device, function]) => Ok(Self { domain, bus, device, function }),
            Some(&[bus, device, function]) => Ok(Self { domain: 0, bus, device, function }),
            _ => Err(not_a(text, "a PCI address such as 0000:03:00.0")),
        }
    }
}

pub(super) fn not_a(text: &str, what: &str) -> String {
    format!("\"{}\" is not {what}", shortened(text, 60))
}

/// Spells text as profiles hold it: trimmed, and identifiers in their one customary form.
pub fn spell(spelling: Spelling, text: &str) -> Result<String, String> {
    let groups: &[usize] = match spelling {
        Spelling::Plain => return Ok(text.trim().to_owned()),
        Spelling::PciKhr | Spelling::PciAmd => return text.parse::<PciAddress>().map(|pci| pci.to_string()),
        Spelling::Uuid => &[8, 4, 4, 4, 12],
        Spelling::Luid => &[4, 12],
    };
    let mut digits = text.trim().replace('-', "").to_ascii_lowercase();
    let length: usize = groups.iter().sum();
    if digits.len() != length || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return Err(not_a(text, &format!("an identifier of {length} hex digits")));
    }
    Ok(groups.iter().map(|group| digits.drain(..group).collect()).collect::<Vec<String>>().join("-"))
}

/// Reads a number as a person types it, with the unit that fits the property.
fn parse_quantity(text: &str, unit: Unit, width: Width) -> Result<u64, String> {
    let number = match (unit, parse_integer(text)) {
        (Unit::Version, _) => text.parse::<Version>()?.0.into(),
        (Unit::IpVersion, _) => text.parse::<super::IpVersion>()?.0.into(),
        (_, Some(number)) => number,
        // Programs that hold every number as a float write 4098 as 4098.0.
        (Unit::Hex, None) => {
            parse_with_unit(text, unit).map_err(|_| not_a(text, "a number such as 4098, 0x1002 or 1002h"))?
        }
        (_, None) => parse_with_unit(text, unit)?,
    };
    match number <= width.max() {
        true => Ok(number),
        false => Err(format!("{} is out of range; the most is {}", text.trim(), width.max())),
    }
}

fn parse_with_unit(text: &str, unit: Unit) -> Result<u64, String> {
    let text = text.trim();
    let (figure, suffix) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let suffix = suffix.trim().to_ascii_lowercase();
    let scale: u128 = match (unit, suffix.as_str()) {
        (_, "")
        | (Unit::Bytes, "b" | "byte" | "bytes")
        | (Unit::Kibibytes, "kib")
        | (Unit::Bits, "bit" | "bits")
        | (Unit::Megahertz, "mhz")
        | (Unit::Nanoseconds, "ns")
        | (Unit::Pixels, "px" | "pixels") => 1,
        (Unit::Bytes, "kib") => 1 << 10,
        (Unit::Bytes, "mib") => 1 << 20,
        (Unit::Bytes, "gib") => 1 << 30,
        (Unit::Bytes, "tib") => 1 << 40,
        (Unit::Megahertz, "ghz") => 1000,
        (Unit::Bytes, "k" | "kb" | "m" | "mb" | "g" | "gb" | "t" | "tb") => {
            let prefix = suffix[..1].to_ascii_uppercase();
            return Err(format!(
                "\"{text}\" could count in 1000s or 1024s; write {figure} {prefix}iB or the bytes"
            ));
        }
        (Unit::Bytes, _) => return Err(not_a(text, "a size such as 65536, 64 KiB or 2 GiB")),
        _ => return Err(not_a(text, "a whole number")),
    };
    let (whole, fraction) = figure.split_once('.').unwrap_or((figure, ""));
    let scaled =
        format!("{whole}{fraction}").parse::<u128>().ok().and_then(|digits| digits.checked_mul(scale));
    let divisor = u32::try_from(fraction.len()).ok().and_then(|places| 10u128.checked_pow(places));
    match scaled.zip(divisor) {
        Some((scaled, divisor)) if scale > 1 || scaled % divisor == 0 => {
            u64::try_from(scaled / divisor).map_err(|_| format!("{text} is out of range"))
        }
        _ => Err(not_a(text, "a whole number")),
    }
}

pub(super) fn parse_name(names: &Names, text: &str) -> Result<u64, String> {
    names.parse(text).ok_or_else(|| {
        let known: Vec<&str> = names.0.iter().map(|named| named.name).collect();
        not_a(text, &format!("one of {}", known.join(", ")))
    })
}

fn parse_named_version(text: &str) -> Result<NamedVersion, String> {
    let (name, version) = text.trim().rsplit_once(' ').ok_or_else(|| not_a(text, "a name and a version"))?;
    Ok(NamedVersion { name: name.trim().to_owned(), version: version.parse()? })
}

fn read_flags(names: &Names, node: Node) -> json::Result<u64> {
    node.items()?.try_fold(0, |bits, item| Ok(bits | item.parsed(|text| parse_name(names, text))?))
}

fn flag_names(names: &Names, bits: u64) -> serde_json::Value {
    names.split(bits).map(|bit| names.name(bit)).collect()
}

impl Value {
    /// Reads a value as a person types it on one line.
    pub fn parse(prop: Prop, text: &str) -> Result<Self, String> {
        let items = |separators: &'static [char]| {
            text.split(separators).map(str::trim).filter(|item| !item.is_empty())
        };
        let numbers = |width| -> Result<Vec<u64>, String> {
            let separators: &[char] =
                if prop.unit == Unit::Extent { &[',', ' ', 'x', '×'] } else { &[',', ' '] };
            items(separators).map(|item| parse_quantity(item, prop.unit, width)).collect()
        };
        let named =
            |names| items(&[',', '|']).map(|item| parse_name(names, item)).collect::<Result<Vec<u64>, _>>();
        Ok(match prop.kind {
            Kind::Bool => Self::Bool(parse_boolean(text).ok_or_else(|| not_a(text, "true or false"))?),
            Kind::Int(width) => Self::Int(parse_quantity(text, prop.unit, width)?),
            Kind::Ints(width) => Self::Ints(numbers(width)?),
            Kind::Peers => Self::Ints(numbers(Width::U32)?),
            Kind::Text(spelling) => Self::Text(spell(spelling, text)?),
            Kind::Words(';') => Self::Words(items(&[';', ',']).map(str::to_owned).collect()),
            Kind::Words(_) | Kind::WordPointers => {
                Self::Words(items(&[' ', ',']).map(str::to_owned).collect())
            }
            Kind::Versioned => {
                Self::Versioned(items(&[',']).map(parse_named_version).collect::<Result<_, _>>()?)
            }
            Kind::Flags(names) | Kind::BoolStruct(names) => {
                Self::Flags(named(names)?.iter().fold(0, |a, b| a | b))
            }
            Kind::Choice(names) => Self::Choice(parse_name(names, text)?),
            Kind::Choices(names, _) => Self::Choices(named(names)?),
            Kind::QueueFamilies => return Err("queue families are written as a JSON list of objects".into()),
        })
    }

    pub fn from_json(prop: Prop, node: Node) -> json::Result<Self> {
        if !node.is_list() {
            let text = node.scalar().ok_or_else(|| node.expected(&expectation(prop)))?;
            return Self::parse(prop, text).map_err(|message| node.error(message));
        }
        let numbers = |width| node.list(|item| item.parsed(|text| parse_quantity(text, prop.unit, width)));
        Ok(match prop.kind {
            Kind::Ints(width) => Self::Ints(numbers(width)?),
            Kind::Peers => Self::Ints(numbers(Width::U32)?),
            Kind::Words(_) | Kind::WordPointers => {
                Self::Words(node.list(|item| Ok(item.text()?.trim().into()))?)
            }
            Kind::Flags(names) | Kind::BoolStruct(names) => Self::Flags(read_flags(names, node)?),
            Kind::Choices(names, _) => {
                Self::Choices(node.list(|item| item.parsed(|text| parse_name(names, text)))?)
            }
            Kind::Versioned => Self::Versioned(node.list(|item| {
                let mut fields = item.fields()?;
                let name = fields.required("name", Node::string)?;
                Ok(NamedVersion {
                    name,
                    version: fields.required("version", |node| node.parsed(str::parse))?,
                })
            })?),
            Kind::QueueFamilies => Self::QueueFamilies(node.list(|item| {
                let mut fields = item.fields()?;
                Ok(QueueFamily {
                    name: fields.required("name", Node::string)?,
                    count: fields.required("count", Node::integer)?,
                    properties: fields.required("properties", |node| read_flags(&QUEUE_PROPERTIES, node))?,
                    capabilities: fields
                        .optional("capabilities", |node| read_flags(&INTEL_QUEUE_CAPABILITIES, node))?,
                })
            })?),
            Kind::Bool | Kind::Int(_) | Kind::Text(_) | Kind::Choice(_) => {
                return Err(node.expected(&expectation(prop)));
            }
        })
    }

    pub fn to_json(&self, prop: Prop) -> serde_json::Value {
        let names = prop.kind.names().unwrap_or(&Names(&[]));
        match self {
            Self::Bool(yes) => json!(yes),
            Self::Int(number) => json!(number),
            Self::Ints(numbers) => json!(numbers),
            Self::Text(text) => json!(text),
            Self::Words(words) => json!(words),
            Self::Versioned(items) => {
                items.iter().map(|item| json!({ "name": item.name, "version": item.version.to_string() })).collect()
            }
            Self::Flags(bits) => flag_names(names, *bits),
            Self::Choice(value) => json!(names.name(*value)),
            Self::Choices(values) => values.iter().map(|value| names.name(*value)).collect(),
            Self::QueueFamilies(families) => (families.iter())
                .map(|family| {
                    json!({
                        "name": family.name,
                        "count": family.count,
                        "properties": flag_names(&QUEUE_PROPERTIES, family.properties),
                        "capabilities": family.capabilities.map(|bits| flag_names(&INTEL_QUEUE_CAPABILITIES, bits)),
                    })
                })
                .collect(),
        }
    }
}

fn expectation(prop: Prop) -> String {
    format!("a value of type {}", prop.kind.type_name().replace('_', " "))
}
