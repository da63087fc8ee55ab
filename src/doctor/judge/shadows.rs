//! Drivers that fail only because a variable gives them other libraries than the system's.

use std::env;

use super::drivers::account;
use super::setup::Setup;
use crate::doctor::diagnosis::{Cause, Finding, Severity};
use crate::doctor::facts::Shadow;
use crate::doctor::fix::quoted;
use crate::doctor::linker::{file_name, lacking_version};
use crate::text::counted;

/// Puts one finding for each such setting in place of those that blame its drivers.
pub fn explain(setup: &Setup, findings: &mut Vec<Finding>) {
    let shadows = &setup.facts.shadows;
    findings.retain(|finding| !shadows.iter().any(|shadow| finding.drivers == [shadow.driver]));
    let is_alike = |a: &Shadow, b: &Shadow| (a.variable, &a.culprits) == (b.variable, &b.culprits);
    for (index, shadow) in shadows.iter().enumerate() {
        if !shadows[..index].iter().any(|earlier| is_alike(earlier, shadow)) {
            let alike: Vec<&Shadow> = shadows.iter().filter(|other| is_alike(other, shadow)).collect();
            findings.push(finding(setup, &alike));
        }
    }
}

fn finding(setup: &Setup, alike: &[&Shadow]) -> Finding {
    let (first, variable) = (alike[0], alike[0].variable.name());
    let driver = |shadow: &Shadow| &setup.facts.drivers[shadow.driver];
    let names: Vec<String> = alike.iter().map(|shadow| setup.offers[shadow.driver].name()).collect();
    let what = match (driver(first).load_error().and_then(lacking_version), &first.files[..]) {
        (Some((library, _)), _) => format!("an old {}", file_name(library)),
        (None, [only]) => format!("the wrong {}", file_name(&only.to_string_lossy())),
        _ => "the wrong libraries".into(),
    };
    let who = if let [only] = &names[..] { only.clone() } else { counted(names.len(), "driver") };
    let title = format!("{variable} gives {who} {what}");
    let mut finding = Finding::new(Cause::LibraryShadowed, Severity::Broken, title)
        .seen(first.culprits.iter().map(|it| format!("{variable} has {}.", it.display())));
    for (shadow, name) in alike.iter().zip(&names) {
        finding = (finding.about([shadow.driver]))
            .seen(shadow.files.iter().map(|file| format!("{name} gets {}.", file.display())))
            .seen(driver(shadow).load_error().map(|error| format!("Loading it gives: {error}")))
            .seen(driver(shadow).alone.fatal().into_iter().flat_map(|it| account(name, it)));
    }
    let command = match env::join_paths(&first.others) {
        Ok(rest) if rest.is_empty() => Some(setup.facts.unset(variable)),
        rest => rest.ok().map(|rest| format!("export {variable}={}", quoted(&rest.to_string_lossy()))),
    };
    finding
        .seen([format!("Without that in {variable}, the failure is gone.")])
        .advise(
            "Take that out of the variable, or update the library there. The variable is often set for a conda \
             environment, or for a program that brings its own libraries.",
        )
        .suggest(command)
}
