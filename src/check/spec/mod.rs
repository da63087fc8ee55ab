//! The specification's rules. They see only exact values, so that doubt never becomes a finding.
//!
//! A device is in violation only where the edition for its version, the current edition and Khronos's
//! conformance tests all say so. A rule therefore gives a violation only by naming the test that fails it.

mod capabilities;
mod features;
mod formats;
mod identity;
mod minimums;
mod numbers;
mod oddities;
mod queries;

use super::{Citation, Finding, Severity};
use crate::catalog::Prop::{self, *};
use crate::catalog::Scope;
use crate::catalog::names::CL_DEVICE_TYPE_CUSTOM;
use crate::profile::{ApiVersion, Certainty, Located, RELEASED_VERSIONS, Reading, Support, Value};
use crate::text::shortened;

const DEVICE_QUERIES: Citation = Citation::Unified("Device Queries table");
const PLATFORM_QUERIES: Citation = Citation::Unified("Platform Queries table");
const EMBEDDED_PROFILE: Citation = Citation::Unified("OpenCL Embedded Profile");

/// Violations first, each kind in the catalogue's order. Those of the device's platform are included.
pub fn findings(at: Located) -> Vec<Finding> {
    // Its values come from different devices, and no rule binds such a mixture.
    if at.device.merged.is_some() {
        return Vec::new();
    }
    let mut audit = Audit::new(at);
    identity::check(&mut audit);
    queries::check(&mut audit);
    oddities::check(&mut audit);
    if audit.must_conform() {
        minimums::check(&mut audit);
        capabilities::check(&mut audit);
        numbers::check(&mut audit);
        features::check(&mut audit);
        formats::check(&mut audit);
    }
    audit.findings.sort_by_key(|finding| (finding.severity, finding.prop));
    audit.findings
}

/// Why fewer rules than usual were applied, so that "no findings" is not taken for more than it is.
pub fn exemption(at: Located) -> Option<&'static str> {
    let audit = Audit::new(at);
    Some(match audit.flag(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CUSTOM) {
        _ if at.device.merged.is_some() => "The specification does not bind a merged device.",
        Support::Yes => "The specification's minimums do not bind a custom device.",
        _ if !audit.must_conform() => "The type is not known, so no minimums were applied.",
        _ if audit.version.is_none() => "The version is not known, so the lowest minimums were applied.",
        _ if audit.profile.is_none() => "The profile is not known, so the embedded minimums were applied.",
        _ => return None,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ApiProfile {
    Full,
    Embedded,
}

/// A test of the conformance suite, as `folder/test`. `None` where no test would fail the device.
type Test = Option<&'static str>;

const EVERY_QUERY: Test = Some("computeinfo/computeinfo");
const VERSIONED_QUERIES: Test = Some("computeinfo/extended_versioning");
const DEMANDS_OF_3_1: Test = Some("api/get_device_info_31");
const MACROS_AGREE: Test = Some("compiler/features_macro");
const MACROS_COUPLED: Test = Some("compiler/features_macro_coupling");

/// A rule's identity, apart from the property that it is applied to.
#[derive(Clone, Copy)]
struct Rule {
    id: &'static str,
    test: Test,
    citation: Citation,
}

impl Rule {
    /// It gives a note, unless it is [`Self::tested_by`] some test.
    const fn new(id: &'static str) -> Self {
        Self { id, test: None, citation: DEVICE_QUERIES }
    }

    const fn tested_by(self, test: Test) -> Self {
        Self { test, ..self }
    }

    const fn failing(self, test: &'static str) -> Self {
        self.tested_by(Some(test))
    }

    /// For a test that skips some devices, or accepts some of the values that the text does not.
    fn only_if(self, test_fails: bool) -> Self {
        self.tested_by(self.test.filter(|_| test_fails))
    }

    const fn citing(self, citation: Citation) -> Self {
        Self { citation, ..self }
    }

    /// Cites the table that describes `prop`.
    fn on(self, prop: Prop) -> Self {
        self.citing(if prop.scope() == Scope::Platform { PLATFORM_QUERIES } else { DEVICE_QUERIES })
    }
}

struct Audit<'a> {
    at: Located<'a>,
    /// `None` also for a version that the specification does not define.
    version: Option<ApiVersion>,
    profile: Option<ApiProfile>,
    findings: Vec<Finding>,
}

impl<'a> Audit<'a> {
    fn new(at: Located<'a>) -> Self {
        let record = &at.device.properties;
        let profile = match record.text(CL_DEVICE_PROFILE) {
            Some("FULL_PROFILE") => Some(ApiProfile::Full),
            Some("EMBEDDED_PROFILE") => Some(ApiProfile::Embedded),
            _ => None,
        };
        let version = record.version(Scope::Device).filter(|version| RELEASED_VERSIONS.contains(version));
        Self { at, version, profile, findings: Vec::new() }
    }

    /// Custom devices, which came with 1.2, "may not support all of the required minimum device capabilities".
    fn must_conform(&self) -> bool {
        match self.flag(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CUSTOM) {
            Support::Unknown => self.version.is_some_and(|version| version < (1, 2)),
            custom => custom == Support::No,
        }
    }

    fn since(&self, first: ApiVersion) -> bool {
        self.version.is_some_and(|version| version >= first)
    }

    fn is_version_2(&self) -> bool {
        matches!(self.version, Some((2, _)))
    }

    /// Whether the tests of versioned lists and numeric versions run.
    fn has_versioning(&self) -> bool {
        self.since((3, 0)) || self.extension("cl_khr_extended_versioning") == Support::Yes
    }

    /// Whether the tests of the compiler's feature macros run.
    fn has_macros(&self) -> bool {
        self.since((3, 0)) && self.is_on(CL_DEVICE_COMPILER_AVAILABLE) != Support::No
    }

    /// Some tools ask every query and keep whatever comes back, so an answer that is not due means nothing.
    fn is_due(&self, prop: Prop) -> bool {
        self.at.record(prop).applies(prop) != Support::No
    }

    fn exact(&self, prop: Prop) -> Option<&'a Value> {
        match self.at.record(prop).get(prop)? {
            Reading::Known(value, Certainty::Exact) if self.is_due(prop) => Some(value),
            _ => None,
        }
    }

    fn int(&self, prop: Prop) -> Option<u64> {
        self.exact(prop).and(self.at.record(prop).int(prop))
    }

    fn text(&self, prop: Prop) -> Option<&'a str> {
        self.exact(prop).and(self.at.record(prop).text(prop))
    }

    /// Whether any of these flags is set.
    fn flag(&self, prop: Prop, bits: u64) -> Support {
        if self.is_due(prop) { self.at.record(prop).has_any_flag(prop, bits) } else { Support::Unknown }
    }

    fn is_on(&self, prop: Prop) -> Support {
        match self.exact(prop) {
            Some(_) => self.at.record(prop).is_on(prop),
            None => self.flag(prop, u64::MAX),
        }
    }

    fn extension(&self, name: &str) -> Support {
        self.at.device.properties.has_extension(Scope::Device, name)
    }

    /// `for OpenCL 1.2` or the like, to end what is required.
    fn for_version(&self) -> String {
        self.version.map(|(major, minor)| format!(" for OpenCL {major}.{minor}")).unwrap_or_default()
    }

    fn report(&mut self, rule: Rule, prop: Prop, required: impl Into<String>) {
        let value = match self.at.record(prop).get(prop) {
            Some(Reading::Known(value, Certainty::Exact)) => value.human(prop),
            Some(Reading::Known(value, _)) => {
                format!("{}, of those that the source gives", value.human(prop))
            }
            Some(failed) => failed.describe(prop),
            None => String::new(),
        };
        self.report_value(rule, prop, &value, required);
    }

    fn report_value(&mut self, rule: Rule, prop: Prop, value: &str, required: impl Into<String>) {
        let Rule { id, test: conformance_test, citation } = rule;
        let severity = if conformance_test.is_some() { Severity::Violation } else { Severity::Note };
        let value = shortened(&crate::text::printable(value), 300).into();
        self.findings.push(Finding {
            id,
            severity,
            prop,
            value,
            required: required.into(),
            citation,
            conformance_test,
        });
    }

    /// Reports those of the flags in `wanted` that are known to be missing.
    fn require_flags(&mut self, rule: Rule, prop: Prop, wanted: u64, because: &str) {
        let Some(names) = prop.kind.names() else { return };
        let missing = names.split(wanted).filter(|bit| self.flag(prop, *bit) == Support::No);
        let missing: Vec<String> = missing.map(|bit| names.name(bit)).collect();
        if !missing.is_empty() {
            self.report(rule, prop, format!("{}{because}", missing.join(", ")));
        }
    }

    /// Reports those of `wanted` that a list is known to lack.
    fn require_members(&mut self, rule: Rule, prop: Prop, wanted: &[&str], because: &str) {
        let has = |name: &str| match prop {
            CL_DEVICE_EXTENSIONS => self.extension(name),
            _ => self.at.record(prop).lists(prop, |listed| listed == name),
        };
        let missing: Vec<&str> = wanted.iter().copied().filter(|name| has(name) == Support::No).collect();
        if !missing.is_empty() {
            let missing = missing.join(", ");
            self.report_value(rule, prop, &format!("lacks {missing}"), format!("{missing}{because}"));
        }
    }
}
