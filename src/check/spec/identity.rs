//! How a device and its platform describe themselves: versions, profile, type, and lists given twice.

use std::collections::BTreeSet;

use super::{ApiVersion, Audit, EVERY_QUERY, Rule, VERSIONED_QUERIES};
use crate::catalog::Prop::{self, *};
use crate::catalog::names::*;
use crate::check::Citation;
use crate::profile::{RELEASED_VERSIONS, Support, Value, Version, VersionPair};

pub(super) fn check(audit: &mut Audit) {
    version(audit, &VersionPair::DEVICE);
    version(audit, &VersionPair::PLATFORM);
    if audit.must_conform() && audit.is_on(CL_DEVICE_COMPILER_AVAILABLE) == Support::Yes {
        language(audit);
    }
    for (prop, test) in
        [(CL_DEVICE_PROFILE, "api/get_device_info"), (CL_PLATFORM_PROFILE, "api/get_platform_info")]
    {
        if audit.text(prop).is_some_and(|text| !["FULL_PROFILE", "EMBEDDED_PROFILE"].contains(&text)) {
            let rule = Rule::new("profile-name").failing(test).on(prop);
            audit.report(rule, prop, "FULL_PROFILE or EMBEDDED_PROFILE");
        }
    }
    device_type(audit);
    if audit.must_conform() && audit.int(CL_DEVICE_ADDRESS_BITS).is_some_and(|bits| bits != 32 && bits != 64)
    {
        let rule = Rule::new("address-bits").failing("api/min_max_address_bits");
        audit.report(rule, CL_DEVICE_ADDRESS_BITS, "32 or 64 bits");
    }
    let (parts, units) = (CL_DEVICE_PARTITION_MAX_SUB_DEVICES, audit.int(CL_DEVICE_MAX_COMPUTE_UNITS));
    if let Some(units) = units.filter(|units| audit.int(parts).is_some_and(|parts| parts > *units)) {
        audit.report(
            Rule::new("sub-devices"),
            parts,
            format!("at most {units}, the number of compute units"),
        );
    }
    same_names(audit, CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION);
    same_names(audit, CL_DEVICE_BUILT_IN_KERNELS, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION);
    same_names(audit, CL_DEVICE_IL_VERSION, CL_DEVICE_ILS_WITH_VERSION);
    same_names(audit, CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION);
}

fn version(audit: &mut Audit, pair: &VersionPair) -> Option<ApiVersion> {
    let VersionPair { text: prop, numeric, prefix } = *pair;
    let well_formed = |text: &str| pair.parse(text).filter(|it| it.is_well_formed).map(|it| it.version);
    let text = audit.text(prop)?;
    let Some(stated) = well_formed(text) else {
        let rule = Rule::new("version-format").on(prop);
        let rule = if prop == CL_DEVICE_OPENCL_C_VERSION {
            // This test allows any number of blanks.
            let respaced = text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
            rule.failing("api/min_max_language_version").only_if(well_formed(&respaced).is_none())
        } else {
            rule.tested_by(EVERY_QUERY)
        };
        audit.report(rule, prop, format!("\"{prefix} major.minor\", then a blank and the vendor's text"));
        return None;
    };
    if !RELEASED_VERSIONS.contains(&stated) {
        let expected = "one of 1.0 to 1.2, 2.0 to 2.2, 3.0 and 3.1, or a version newer than these rules";
        audit.report(Rule::new("version-unknown").on(prop), prop, expected);
    }
    let packed = audit.int(numeric).and_then(|packed| u32::try_from(packed).ok());
    if packed.is_some_and(|packed| Version(packed).major_minor() != stated) {
        let required = format!("{}.{}, as in {}", stated.0, stated.1, prop.name);
        let rule = Rule::new("version-mismatch").tested_by(VERSIONED_QUERIES).only_if(audit.has_versioning());
        audit.report(rule.on(prop), numeric, required);
    }
    Some(stated)
}

fn language(audit: &mut Audit) {
    const RULE: Rule = Rule::new("opencl-c-version").failing("compiler/opencl_c_versions");
    let prop = CL_DEVICE_OPENCL_C_VERSION;
    // A compiler may take only an intermediate language.
    if audit.text(prop) == Some("") {
        return;
    }
    let stated = version(audit, &VersionPair::LANGUAGE);
    let Some(version) = audit.version else { return };
    let least = if audit.is_version_2() { (2, 0) } else { version.min((1, 2)) };
    if stated.is_some_and(|stated| stated < least) {
        audit.report(RULE, prop, format!("at least OpenCL C {}.{}{}", least.0, least.1, audit.for_version()));
    }
    let all = CL_DEVICE_OPENCL_C_ALL_VERSIONS;
    let Some(Value::Versioned(listed)) = audit.exact(all) else { return };
    let is_due = |it: &ApiVersion| *it <= version && it.0 != 2 || Some(*it) == stated;
    let missing: Vec<ApiVersion> = (RELEASED_VERSIONS.into_iter().filter(is_due))
        .filter(|due| !listed.iter().any(|item| item.version.major_minor() == *due))
        .collect();
    if !missing.is_empty() && !listed.is_empty() {
        // The test looks for the device's own version, and for all up to the one in the text.
        let rule = RULE.only_if(missing.iter().any(|due| *due == version || Some(*due) <= stated));
        let missing: Vec<String> = missing.iter().map(|(major, minor)| format!("{major}.{minor}")).collect();
        audit.report(rule, all, format!("also OpenCL C {}{}", missing.join(", "), audit.for_version()));
    }
}

fn device_type(audit: &mut Audit) {
    const RULE: Rule = Rule::new("device-type");
    const SINGLE: Rule = RULE.failing("api/create_context_from_type_device_type_all");
    let Some(Value::Flags(bits)) = audit.exact(CL_DEVICE_TYPE) else { return };
    let kinds = bits & DEVICE_TYPES.mask() & !CL_DEVICE_TYPE_DEFAULT;
    let (rule, required) = match (kinds, bits.count_ones()) {
        (1.., 1) => return,
        _ if *bits == 0 => (RULE.failing("api/create_context_from_type"), "CPU, GPU, accelerator or custom"),
        _ if kinds & CL_DEVICE_TYPE_CUSTOM != 0 && kinds.count_ones() > 1 => {
            (SINGLE, "no other type beside custom")
        }
        _ if audit.since((3, 1)) => (SINGLE, "a single type, and not the default one"),
        _ => (
            Rule::new("several-device-types").citing(Citation::Unified("Device Queries table, since 3.0.16")),
            "a single type, and not the default one; programs that compare for equality miss this device",
        ),
    };
    audit.report(rule, CL_DEVICE_TYPE, required);
}

fn same_names(audit: &mut Audit, plain: Prop, versioned: Prop) {
    let (Some(Value::Words(words)), Some(Value::Versioned(items))) =
        (audit.exact(plain), audit.exact(versioned))
    else {
        return;
    };
    let spelled = items.iter().map(|item| match item.version.major_minor() {
        (major, minor) if versioned.lists_each_version() => format!("{}_{major}.{minor}", item.name),
        _ => item.name.clone(),
    });
    let (plain_names, versioned_names): (BTreeSet<String>, BTreeSet<String>) =
        (words.iter().cloned().collect(), spelled.collect());
    let part = |verb: &str, these: &BTreeSet<String>, those| {
        let names: Vec<&str> = these.difference(those).map(String::as_str).collect();
        (!names.is_empty()).then(|| format!("{verb} {}", names.join(", ")))
    };
    let parts = [part("lacks", &plain_names, &versioned_names), part("adds", &versioned_names, &plain_names)];
    let value = parts.into_iter().flatten().collect::<Vec<_>>().join(" and ");
    if !value.is_empty() {
        let required = format!("the same names as {}", plain.name);
        let rule = Rule::new("list-mismatch").tested_by(VERSIONED_QUERIES).only_if(audit.has_versioning());
        audit.report_value(rule.on(plain), versioned, &value, required);
    }
}
