use std::collections::{HashMap, HashSet};

use super::*;
use crate::text::parse_integer;

#[test]
fn every_row_is_complete_and_distinct() {
    let (mut codes, mut labels) = (HashSet::new(), HashSet::new());
    for prop in Prop::all() {
        assert!(codes.insert((prop.scope(), prop.code)), "{prop:?} repeats a code");
        assert!(labels.insert(prop.label), "{prop:?} repeats a label");
        assert!(prop.help.ends_with('.'), "{prop:?}");
        assert!(
            prop.applies.since.is_some() || !prop.applies.extensions.is_empty(),
            "{prop:?} never applies"
        );
        assert_eq!(prop.scope() == Scope::Platform, prop.name.starts_with("CL_PLATFORM_"));
        assert!(prop.spellings().all(|name| Prop::named(&name.to_lowercase()) == Some(prop)));
    }
}

/// The Khronos registry is not part of the project; `docs/architecture.md` says where this looks.
#[test]
fn the_catalogue_agrees_with_the_registry() {
    const HANDLES: [&str; 4] = [
        "CL_DEVICE_PLATFORM",
        "CL_DEVICE_PARENT_DEVICE",
        "CL_DEVICE_PARENT_DEVICE_EXT",
        "CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR",
    ];
    let Ok(xml) = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/registry/cl.xml"))
    else {
        let _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            b"SKIPPED: the registry, cl.xml, is not there\n",
        );
        return;
    };
    let registry = roxmltree::Document::parse(&xml).unwrap();
    let tagged = |tag| registry.descendants().filter(move |node| node.has_tag_name(tag));
    let value = |node: roxmltree::Node| {
        let bit = node.attribute("bitpos").and_then(parse_integer).map(|position| 1 << position);
        bit.or_else(|| parse_integer(node.attribute("value")?))
    };
    let values: HashMap<&str, u64> =
        tagged("enum").filter_map(|node| Some((node.attribute("name")?, value(node)?))).collect();

    let mut queries = HashSet::new();
    for block in tagged("require") {
        let comment = block.attribute("comment").unwrap_or_default();
        if !comment.contains("cl_device_info") && !comment.contains("cl_platform_info") {
            continue;
        }
        let owner = block.parent().unwrap();
        for name in
            block.children().filter_map(|node| node.attribute("name")).filter(|name| !HANDLES.contains(name))
        {
            let prop = Prop::named(name).unwrap_or_else(|| panic!("{name} is not in the catalogue"));
            assert_eq!(u64::from(prop.code), values[name], "{name}");
            match owner.attribute("number") {
                Some(version) => assert!(
                    prop.applies.since.is_some_and(|(a, b)| format!("{a}.{b}").as_str() <= version),
                    "{name}"
                ),
                None => {
                    assert!(prop.applies.extensions.contains(&owner.attribute("name").unwrap()), "{name}")
                }
            }
            queries.insert(prop);
        }
    }
    assert!(queries.len() >= 222, "{}", queries.len());

    let image_tables =
        [&names::IMAGE_TYPES, &names::IMAGE_ACCESS, &names::CHANNEL_ORDERS, &names::CHANNEL_TYPES];
    for named in
        Prop::all().filter_map(|prop| prop.kind.names()).chain(image_tables).flat_map(|names| names.0)
    {
        assert!(
            !named.name.starts_with("CL_") || values.get(named.name) == Some(&named.value),
            "{}",
            named.name
        );
    }
    for (code, name) in errors::ALL {
        let listed = tagged("enum").find(|node| node.attribute("name") == Some(name));
        assert_eq!(listed.and_then(|node| node.attribute("value")?.parse().ok()), Some(*code), "{name}");
    }
    for name in tagged("extension").filter_map(|node| node.attribute("name")) {
        assert!(extensions::describe(name).1.is_some(), "{name} has no note");
    }
}
