//! JSON Schemas for the profile, the tailoring set and a program's needs, made from the catalogue.
//!
//! They describe the files as clscope writes them, and a set's values also as people type them. The
//! readers are more lenient.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::catalog::names::{
    CHANNEL_ORDERS, CHANNEL_TYPES, IMAGE_ACCESS, IMAGE_TYPES, INTEL_QUEUE_CAPABILITIES, Names,
    QUEUE_PROPERTIES,
};
use crate::catalog::vendors::VENDORS;
use crate::catalog::{Kind, Metric, Prop, Scope, SelfTest, Spelling, Width};
use crate::check::needs;
use crate::profile::badges::Badge;
use crate::profile::measured::TestOutcome;
use crate::profile::{self, Bound, CAVEAT_NAMES, Class};
use crate::tailor::{self, Field};

const DIALECT: &str = "https://json-schema.org/draft/2020-12/schema";
const POSITION: &str = "^[0-9]+:[0-9]+$";

fn text() -> Value {
    json!({ "type": "string" })
}

fn matching(pattern: &str) -> Value {
    json!({ "type": "string", "pattern": pattern })
}

fn count() -> Value {
    json!({ "type": "integer", "minimum": 0 })
}

fn list(items: Value) -> Value {
    json!({ "type": "array", "items": items })
}

fn map(values: Value) -> Value {
    json!({ "type": "object", "additionalProperties": values })
}

/// An object that allows unknown keys, since clscope keeps those when it opens and saves a file.
fn object(required: &[&str], properties: Value) -> Value {
    json!({ "type": "object", "required": required, "properties": properties })
}

fn closed(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn defined(name: &str) -> Value {
    json!({ "$ref": format!("#/$defs/{name}") })
}

/// A registry name, or hex for a value that has none.
fn constant(names: &Names) -> Value {
    json!({ "anyOf": [{ "enum": names.0.iter().map(|named| named.name).collect::<Value>() }, matching("^0x[0-9a-f]+$")] })
}

fn value(kind: Kind) -> Value {
    let integer = |width: Width| json!({ "type": "integer", "minimum": 0, "maximum": width.max() });
    match kind {
        Kind::Bool => json!({ "type": "boolean" }),
        Kind::Int(width) => integer(width),
        Kind::Ints(width) => list(integer(width)),
        Kind::Peers => list(integer(Width::U32)),
        Kind::Text(Spelling::Plain) => text(),
        Kind::Text(Spelling::Uuid) => matching("^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$"),
        Kind::Text(Spelling::Luid) => matching("^[0-9a-f]{4}-[0-9a-f]{12}$"),
        Kind::Text(Spelling::PciKhr | Spelling::PciAmd) => {
            matching("^[0-9a-f]{4,}(:[0-9a-f]{2,}){2}\\.[0-9a-f]+$")
        }
        Kind::Words(_) | Kind::WordPointers => list(text()),
        Kind::Versioned => list(object(
            &["name", "version"],
            json!({ "name": text(), "version": matching("^[0-9]+(\\.[0-9]+){2}$") }),
        )),
        Kind::Flags(names) | Kind::BoolStruct(names) | Kind::Choices(names, _) => list(constant(names)),
        Kind::Choice(names) => constant(names),
        Kind::QueueFamilies => list(object(
            &["name", "count", "properties"],
            json!({
                "name": text(),
                "count": count(),
                "properties": list(constant(&QUEUE_PROPERTIES)),
                "capabilities": { "anyOf": [list(constant(&INTEL_QUEUE_CAPABILITIES)), { "type": "null" }] },
            }),
        )),
    }
}

fn described(prop: Prop, mut schema: Value) -> Value {
    schema["description"] = format!("{}. {}", prop.label, prop.help).into();
    schema
}

/// The keys of a platform or a device: `own`, and those that hold its readings.
fn record(is_platform: bool, mut own: Value) -> Value {
    let props = Prop::all().filter(|prop| (prop.scope() == Scope::Platform) == is_platform);
    let values: Map<_, _> = props.map(|prop| (prop.name.into(), described(prop, value(prop.kind)))).collect();
    own["properties"] = json!({ "type": "object", "properties": values });
    own["caveats"] = map(json!({ "enum": CAVEAT_NAMES.map(|(name, _)| name) }));
    own["absent_flags"] = map(list(text()));
    own["failures"] = map(object(&["message"], json!({ "code": { "type": "integer" }, "message": text() })));
    object(&["properties"], own)
}

fn image_formats() -> Value {
    let word =
        IMAGE_ACCESS.0.iter().map(|named| named.label).chain(["0x[0-9a-f]+"]).collect::<Vec<_>>().join("|");
    [&CHANNEL_TYPES, &CHANNEL_ORDERS, &IMAGE_TYPES].iter().fold(
        matching(&format!("^({word})( ({word}))*$")),
        |inner, names| json!({ "type": "object", "propertyNames": constant(names), "additionalProperties": inner }),
    )
}

fn amount() -> Value {
    json!({ "type": "number", "minimum": 0 })
}

fn self_tests() -> Value {
    let fault = json!({ "offset": count(), "expected": count(), "found": count() });
    let faults = list(object(&["offset", "expected", "found"], fault));
    let keys = SelfTest::all().map(|test| (test.key.to_owned(), json!({ "description": test.help })));
    json!({
        "type": "object",
        "properties": Map::from_iter(keys),
        "patternProperties": {
            "": object(&["result"], json!({ "result": { "enum": TestOutcome::ALL }, "detail": text(), "faults": faults })),
        },
    })
}

fn measurements() -> Value {
    let figure = json!({
        "value": amount(), "unit": text(), "result": { "enum": TestOutcome::ALL }, "detail": text(),
        "spread": amount(), "samples": count(), "busy": value(Kind::Bool),
        "shared": value(Kind::Bool), "shape": text(),
        "tried": list(object(&["shape", "value"], json!({ "shape": text(), "value": amount() }))),
        "curve": list(object(&["bytes", "value"], json!({ "bytes": count(), "value": amount() }))),
    });
    let described =
        |metric: Metric| json!({ "description": format!("{} In {}.", metric.help, metric.unit().symbol()) });
    json!({
        "type": "object",
        "properties": Map::from_iter(Metric::all().map(|metric| (metric.key.to_owned(), described(metric)))),
        "patternProperties": { "": object(&["unit"], figure) },
    })
}

fn device() -> Value {
    let estimate = json!({ "value": amount(), "unit": text(), "formula": text() });
    let run = json!({
        "time": { "type": "string", "format": "date-time" }, "seconds": amount(), "program": text(),
        "full": value(Kind::Bool), "tailored": value(Kind::Bool),
    });
    let merged = json!({
        "bound": { "enum": [Bound::Floor, Bound::Union] },
        "devices": list(object(&["name"], json!({ "name": text(), "display_name": text(), "source": text() }))),
        "limits": map(object(&[], json!({ "set_by": list(count()), "unknown_for": list(count()) }))),
    });
    let own = json!({
        "class": { "enum": Class::all().collect::<Vec<_>>() },
        "tailored": value(Kind::Bool),
        "planned": value(Kind::Bool),
        "credit": text(),
        "image_formats": image_formats(),
        "merged": object(&["bound"], merged),
        "measured": object(&[], run),
        "self_test": self_tests(),
        "measurements": measurements(),
        (profile::ESTIMATES): object(&[], json!({ "fp32": object(&["value", "unit"], estimate) })),
        "unread_lines": list(object(&["line", "text"], json!({ "line": count(), "text": text() }))),
    });
    record(false, own)
}

fn receipt() -> Value {
    let mut change = object(
        &["rule", "device", "field", "status"],
        json!({
            "rule": count(), "position": matching(POSITION), "device": text(), "field": text(),
            "status": { "enum": ["ACK", "NACK"] }, "old": true, "new": true, "reason": text(),
            "abridged": { "type": "boolean" }, "follows": text(),
            "caution": object(&["kind"], json!({ "kind": text(), "hardware": true, "members": list(text()) })),
        }),
    );
    change["if"] = json!({ "properties": { "status": { "const": "NACK" } } });
    change["then"] = json!({ "required": ["reason"] });
    object(&["set"], json!({ "set": text(), "changes": list(change), "unmatched_rules": list(count()) }))
}

pub fn profile() -> Value {
    let loader: Value = ["name", "vendor", "version", "opencl_version", "library"]
        .map(|key| (key, text()))
        .into_iter()
        .collect();
    json!({
        "$schema": DIALECT,
        "title": "clscope profile",
        "type": "object",
        "required": ["format", "version", "platforms"],
        "properties": {
            "format": { "const": profile::FORMAT },
            "version": { "const": profile::VERSION },
            "name": text(),
            "notes": text(),
            "origin": object(&[], json!({
                "source": text(),
                "host": text(),
                "time": text(),
                "failure": object(&["kind", "message"], json!({
                    "kind": { "enum": ["not_reached", "unreadable"] },
                    "message": text(),
                })),
                "system": text(),
                "loader": object(&[], loader),
            })),
            "platforms": list(defined("platform")),
            "receipts": list(defined("receipt")),
            "warnings": list(text()),
        },
        "$defs": {
            "platform": record(true, json!({ "library": text(), "devices": list(defined("device")), "devices_unknown": { "type": "boolean" } })),
            "device": device(),
            "receipt": receipt(),
        },
    })
}

/// A value as a profile holds it, or as a person types it.
fn override_value(prop: Prop) -> Value {
    let typed = match prop.kind {
        Kind::Text(Spelling::Plain) | Kind::QueueFamilies => return described(prop, value(prop.kind)),
        _ if prop == Field::ID.prop() => {
            let names: BTreeSet<&str> = VENDORS.iter().map(|(_, name)| *name).collect();
            let names = Vec::from_iter(names).join("|");
            vec![defined("quantity"), matching(&format!("^({})$", any_case(&names)))]
        }
        Kind::Int(_) => vec![defined("quantity")],
        Kind::Bool => vec![matching(&format!("^({})$", any_case("true|false|yes|no")))],
        Kind::Words(_) | Kind::WordPointers => vec![text(), defined("edit")],
        Kind::Flags(_) | Kind::BoolStruct(_) | Kind::Choices(..) => vec![text(), list(text())],
        _ => vec![text()],
    };
    let ways = [vec![value(prop.kind)], typed].concat();
    described(prop, json!({ "anyOf": ways }))
}

/// JSON Schema's patterns have no flag for letter case.
fn any_case(pattern: &str) -> String {
    let either = |c: char| match c.is_ascii_alphabetic() {
        true => format!("[{}{}]", c.to_ascii_uppercase(), c.to_ascii_lowercase()),
        false => c.into(),
    };
    pattern.chars().map(either).collect()
}

fn overrides() -> Value {
    let same_as = |prop: Prop| defined(&format!("overrides/properties/{}", prop.name));
    let mut fields = Map::new();
    fields.insert(Field::ID.key().into(), same_as(Field::ID.prop()));
    fields.insert(Field::Type.key().into(), defined("class"));
    for prop in Prop::all() {
        fields.insert(prop.name.into(), override_value(prop));
        fields.extend(prop.aliases.iter().map(|alias| ((*alias).into(), same_as(prop))));
    }
    closed(fields.into())
}

pub fn tailoring() -> Value {
    let class =
        format!("^({})?([A-Za-z]{})$", any_case("CL_DEVICE_TYPE_"), any_case("PU|ACCELERATOR|CUSTOM"));
    let selector = closed(json!({
        "class": defined("class"),
        "name": text(),
        "platform": text(),
        "vendor_id": defined(&format!("overrides/properties/{}", Field::ID.key())),
        "uuid": matching("^(-?[0-9A-Fa-f]){32}$"),
        "pci": matching("^([0-9A-Fa-f]+:){1,2}[0-9A-Fa-f]+\\.[0-9A-Fa-f]+$"),
        "position": matching(POSITION),
    }));
    let actions = json!({
        "enabled": value(Kind::Bool), "match": selector,
        "set": defined("overrides"), "init": defined("overrides"), "hide": value(Kind::Bool),
    });
    let mut rule = object(&[], actions);
    rule["oneOf"] = json!([{ "required": ["set"] }, { "required": ["init"] }, object(&["hide"], json!({ "hide": { "const": true } }))]);
    let full = json!({
        "format": { "const": tailor::FORMAT },
        "version": { "const": tailor::VERSION },
        "name": text(),
        "rules": list(rule),
    });
    json!({
        "$schema": DIALECT,
        "title": "clscope tailoring set",
        "type": "object",
        "if": { "anyOf": [{ "required": ["format"] }, { "required": ["rules"] }] },
        "then": defined("full"),
        "else": defined("short"),
        "$defs": {
            "full": object(&["format", "version", "rules"], full),
            "short": { "propertyNames": defined("class"), "additionalProperties": defined("overrides") },
            "class": matching(&class),
            "quantity": matching("^(0[xX][0-9A-Fa-f]+|[0-9A-Fa-f]+[hH]|[0-9]+(\\.[0-9]+){0,2} ?[A-Za-z]*)$"),
            "edit": closed(json!({ "add": list(text()), "remove": list(text()) })),
            "overrides": overrides(),
        },
    })
}

pub fn needs() -> Value {
    let exactly = |keys: &[&str], properties: Value| {
        let mut shape = object(keys, properties);
        shape["propertyNames"] = json!({ "enum": ([keys, &["label", "warning", "after"]].concat()) });
        shape
    };
    let (one, filled) = (defined("condition"), matching("\\S"));
    let several = json!({ "type": "array", "items": one, "minItems": 1 });
    let limit = json!({ "anyOf": [{ "type": "number", "minimum": 0 }, filled, list(count())] });
    let operands = [
        ("is", json!({ "type": ["boolean", "integer", "string"] })),
        ("at_least", limit.clone()),
        ("at_most", limit),
        ("has", json!({ "type": ["string", "array"], "minItems": 1 })),
        ("contains", filled.clone()),
    ];
    let tests = operands.map(|(key, operand)| {
        let props = Prop::all().filter(|prop| needs::tests_for(*prop).contains(&key));
        let names: Value = props.flat_map(Prop::spellings).collect();
        exactly(&["property", key], json!({ "property": { "enum": names }, key: operand, "after": filled }))
    });
    let logic = [
        exactly(&["all"], json!({ "all": several })),
        exactly(&["any"], json!({ "any": several })),
        exactly(&["not"], json!({ "not": one })),
        exactly(&["if", "then"], json!({ "if": one, "then": one })),
    ];
    let figure = |key: &str| {
        let keys: Value = Metric::all().map(|metric| metric.key).collect();
        let limit = json!({ "anyOf": [{ "type": "number", "minimum": 0 }, filled] });
        exactly(&["figure", key], json!({ "figure": { "enum": keys }, key: limit }))
    };
    let badges: Value = Badge::all().map(Badge::key).collect();
    let derived = [
        exactly(&["badge"], json!({ "badge": { "enum": badges } })),
        exactly(&["class"], json!({ "class": { "enum": Class::all().collect::<Vec<_>>() } })),
        exactly(&["device_name"], json!({ "device_name": filled })),
        exactly(&["vendor"], json!({ "vendor": filled })),
        figure("at_least"),
        figure("at_most"),
    ];
    let rule =
        json!({ "$ref": "#/$defs/shape", "properties": { "label": text(), "warning": value(Kind::Bool) } });
    json!({
        "$schema": DIALECT,
        "title": "clscope needs",
        "type": "object",
        "required": ["format", "version", "name", "rules"],
        "properties": {
            "format": { "const": needs::FORMAT },
            "version": { "const": needs::VERSION },
            "name": filled,
            "title": text(),
            "program_version": text(),
            "source": text(),
            "gate": text(),
            "rules": list(rule),
        },
        "$defs": {
            "condition": { "$ref": "#/$defs/shape", "properties": { "label": false, "warning": false } },
            "shape": { "anyOf": tests.into_iter().chain(derived).chain(logic).collect::<Value>() },
        },
    })
}
