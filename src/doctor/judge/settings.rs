//! Variables and registry values that this loader passes over, or takes otherwise than they were meant.

use super::loader::passed_over;
use super::setup::Setup;
use crate::doctor::diagnosis::Severity::*;
use crate::doctor::diagnosis::{Cause, Finding};
use crate::doctor::facts::Facts;
use crate::doctor::fix::quoted;
use crate::launch::Shell;
use crate::probe::drivers::{Entry, Place};
use crate::probe::loader::{Kind, Misreading, Setting};

pub fn findings(setup: &Setup) -> Vec<Finding> {
    let ignored = Setting::ALL.into_iter().filter_map(|setting| ignored(setup, setting));
    misread(setup).or_else(|| hidden(setup)).into_iter().chain(for_one_user(setup)).chain(ignored).collect()
}

/// The variable that stands in for the loader's own folder, and its value.
pub fn redirection(facts: &Facts) -> Option<(&'static str, &str)> {
    let heeded = [Setting::Vendors, Setting::VendorPath].into_iter().filter(|it| facts.rules.reads(*it));
    heeded.map(Setting::name).find_map(|name| {
        // Only ocl-icd takes an empty variable for an unset one.
        let value = facts.variables.get(name).filter(|it| !(it.is_empty() && facts.rules.is_ocl_icd()))?;
        Some((name, value.as_str()))
    })
}

fn unread(facts: &Facts) -> Vec<String> {
    passed_over(facts, facts.drivers.iter().map(|driver| &driver.entry))
}

fn misread(setup: &Setup) -> Option<Finding> {
    let facts = setup.facts;
    let (misreading, (name, value)) = facts.misreading.zip(redirection(facts))?;
    let (advice, command) = match misreading {
        Misreading::NoSlash => (
            "Add the slash, which suits every loader.",
            format!("export {name}={}", quoted(&format!("{value}/"))),
        ),
        Misreading::NotAFolder => (
            "Only ocl-icd takes a file there. Put the entry in a folder of its own and name that, or unset \
             the variable.",
            facts.unset(name),
        ),
        Misreading::Empty => ("Unset the variable.", facts.unset(name)),
    };
    let finding = Finding::new(Cause::VariableMisread, setup.loss_severity(), misreading.to_string());
    Some(
        finding
            .seen([format!("{name}={value}")])
            .seen(loader_evidence(facts))
            .advise(advice)
            .suggest(command),
    )
}

fn hidden(setup: &Setup) -> Option<Finding> {
    let (name, value) = redirection(setup.facts)?;
    let unread = unread(setup.facts);
    let severity = if setup.offers.is_empty() { Broken } else { setup.setting_severity() };
    (!unread.is_empty()).then(|| {
        Finding::new(Cause::EntriesHidden, severity, format!("{name} hides installed drivers"))
            .seen([format!("{name}={value}")])
            .seen(unread)
            .advise("It replaces the system's folder of entries. Unset it unless that is what you want.")
            .suggest(setup.facts.unset(name))
    })
}

fn for_one_user(setup: &Setup) -> Option<Finding> {
    let facts = setup.facts;
    let is_read = |entry: &Entry| facts.drivers.iter().any(|driver| driver.entry.library == entry.library);
    let (key, library) =
        facts.system_entries.iter().find_map(|entry| match (&entry.place, &entry.library) {
            (Place::Registry { key, enabled: true }, Ok(library)) if !is_read(entry) => Some((key, library)),
            _ => None,
        })?;
    let [machines_key, name] = [&key.replacen("HKCU", "HKLM", 1), library].map(|it| Shell::Pwsh.quoted(it));
    let command = format!("reg add {machines_key} /v {name} /t REG_DWORD /d 0");
    let severity = if setup.offers.is_empty() { Broken } else { setup.setting_severity() };
    let finding = Finding::new(Cause::EntriesHidden, severity, "A driver is registered for this user alone")
        .seen([format!("{key} names {library}.")])
        .advise("The loader reads only HKLM. To register it there, run this as administrator.");
    // PowerShell does not pass a double quote on to a program faithfully.
    Some(finding.suggest(Some(command).filter(|_| !library.contains('"'))))
}

fn ignored(setup: &Setup, setting: Setting) -> Option<Finding> {
    let (facts, name) = (setup.facts, setting.name());
    let is_known = facts.bare.loader.is_some() && facts.rules.kind != Kind::Other;
    let value = facts.variable(name).filter(|_| is_known && !facts.rules.reads(setting))?;
    let library = facts.bare.loader.as_ref().and_then(|loader| loader.library.as_deref());
    let advice = match (setting, facts.rules.kind) {
        (Setting::Layers, _) | (Setting::LayerPath, Kind::EarlyKhronos) => {
            facts.rules.advice_on_layers(library)
        }
        (Setting::LayerPath, _) => "Name the layers' libraries in OPENCL_LAYERS instead.".into(),
        (Setting::Filenames, Kind::Windows) => "It does so in a program that runs as administrator.".into(),
        (Setting::Filenames, _) => {
            "Only Khronos's loader reads it. For ocl-icd, give each of those libraries an .icd file.".into()
        }
        (_, Kind::Windows) => "On Windows, name the drivers' libraries in OCL_ICD_FILENAMES instead.".into(),
        _ => {
            "Only ocl-icd reads it. Every loader takes a folder in OCL_ICD_VENDORS, with a slash at its end."
                .into()
        }
    };
    let finding =
        Finding::new(Cause::VariableIgnored, setup.setting_severity(), format!("This loader ignores {name}"));
    Some(finding.seen([format!("{name}={value}")]).seen(loader_evidence(facts)).advise(advice))
}

fn loader_evidence(facts: &Facts) -> Option<String> {
    Some(format!("The loader is {}.", facts.bare.loader.as_ref()?.library.as_ref()?))
}
