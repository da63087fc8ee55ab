//! How a device and its platform describe themselves: versions, profile, type, and lists given twice.

use std::collections::BTreeSet;

use super::{ApiVersion, Audit, Rule};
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
    for prop in [CL_DEVICE_PROFILE, CL_PLATFORM_PROFILE] {
        if audit.text(prop).is_some_and(|text| !["FULL_PROFILE", "EMBEDDED_PROFILE"].contains(&text)) {
            audit.report(Rule::must("profile-name").on(prop), prop, "FULL_PROFILE or EMBEDDED_PROFILE");
        }
    }
    device_type(audit);
    if audit.must_conform() && audit.int(CL_DEVICE_ADDRESS_BITS).is_some_and(|bits| bits != 32 && bits != 64)
    {
        audit.report(Rule::must("address-bits"), CL_DEVICE_ADDRESS_BITS, "32 or 64 bits");
    }
    let (parts, units) = (CL_DEVICE_PARTITION_MAX_SUB_DEVICES, audit.int(CL_DEVICE_MAX_COMPUTE_UNITS));
    if let Some(units) = units.filter(|units| audit.int(parts).is_some_and(|parts| parts > *units)) {
        audit.report(
            Rule::must("sub-devices"),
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
    let Some(stated) =
        pair.parse(audit.text(prop)?).filter(|text| text.is_well_formed).map(|text| text.version)
    else {
        let required = format!("\"{prefix} major.minor\", then a blank and the vendor's text");
        audit.report(Rule::must("version-format").on(prop), prop, required);
        return None;
    };
    if !RELEASED_VERSIONS.contains(&stated) {
        let expected = "one of 1.0 to 1.2, 2.0 to 2.2, 3.0 and 3.1, or a version newer than these rules";
        audit.report(Rule::note("version-unknown").on(prop), prop, expected);
    }
    let packed = audit.int(numeric).and_then(|packed| u32::try_from(packed).ok());
    if packed.is_some_and(|packed| Version(packed).major_minor() != stated) {
        let required = format!("{}.{}, as in {}", stated.0, stated.1, prop.name);
        audit.report(Rule::must("version-mismatch").on(prop), numeric, required);
    }
    Some(stated)
}

fn language(audit: &mut Audit) {
    const RULE: Rule = Rule::must("opencl-c-version");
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
    let missing: Vec<String> = (RELEASED_VERSIONS.into_iter().filter(is_due))
        .filter(|due| !listed.iter().any(|item| item.version.major_minor() == *due))
        .map(|(major, minor)| format!("{major}.{minor}"))
        .collect();
    if !missing.is_empty() && !listed.is_empty() {
        audit.report(RULE, all, format!("also OpenCL C {}{}", missing.join(", "), audit.for_version()));
    }
}

fn device_type(audit: &mut Audit) {
    let Some(Value::Flags(bits)) = audit.exact(CL_DEVICE_TYPE) else { return };
    let kinds = bits & DEVICE_TYPES.mask() & !CL_DEVICE_TYPE_DEFAULT;
    let (rule, required) = match (kinds, bits.count_ones()) {
        (1.., 1) => return,
        _ if *bits == 0 => (Rule::must("device-type"), "CPU, GPU, accelerator or custom"),
        _ if kinds & CL_DEVICE_TYPE_CUSTOM != 0 && kinds.count_ones() > 1 => {
            (Rule::must("device-type"), "no other type beside custom")
        }
        _ if audit.since((3, 1)) => (Rule::must("device-type"), "a single type, and not the default one"),
        _ => (
            Rule::note("several-device-types")
                .citing(Citation::Unified("Device Queries table, since 3.0.16")),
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
        audit.report_value(Rule::must("list-mismatch").on(plain), versioned, &value, required);
    }
}
